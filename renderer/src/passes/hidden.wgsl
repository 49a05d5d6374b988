#import moodroom::eye::SPACER

// In clip space: the first eye's in xy, and the second's in zw.
@group(1) @binding(0) var<storage> corners: array<vec4f>;

@vertex
fn on_near_plane(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) instance: u32,
#ifdef MULTIVIEW
    @builtin(view_index) view: u32,
#endif
) -> @builtin(position) vec4f {
    var corner = corners[index].xy;
#ifdef MULTIVIEW
    corner = select(corner, corners[index].zw, view == 1u);
#endif
    return select(vec4(corner, 1.0, 1.0), SPACER, instance > 0u);
}

@fragment
fn hide() -> @location(0) vec4u {
    return vec4(0u);
}
