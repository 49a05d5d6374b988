// In clip space: the first eye's in xy, and the second's in zw.
@group(1) @binding(0) var<storage> corners: array<vec4f>;

@vertex
fn on_near_plane(
    @builtin(vertex_index) index: u32,
#ifdef MULTIVIEW
    @builtin(view_index) view: u32,
#endif
) -> @builtin(position) vec4f {
#ifdef MULTIVIEW
    return vec4(select(corners[index].xy, corners[index].zw, view == 1u), 1.0, 1.0);
#else
    return vec4(corners[index].xy, 1.0, 1.0);
#endif
}

@fragment
fn hide() -> @location(0) vec4u {
    return vec4(0u);
}
