// One triangle that covers the picture, at the far plane.

#import moodroom::eye::{SPACER, clip_from_uv, eye}

struct Corner {
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) instance: u32,
#ifdef MULTIVIEW
    @builtin(view_index) view: u32,
#endif
}

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
#ifdef MULTIVIEW
    // What differs between the eyes is picked at the three corners, and not at every pixel.
    @location(1) @interpolate(flat) view: u32,
    @location(2) @interpolate(flat) viewer: vec4f,
    @location(3) @interpolate(flat) forward: vec3f,
    @location(4) @interpolate(flat) place_and_fog: vec4f,
    // The columns of `relative_from_clip`.
    @location(5) @interpolate(flat) from_x: vec4f,
    @location(6) @interpolate(flat) from_y: vec4f,
    @location(7) @interpolate(flat) from_z: vec4f,
    @location(8) @interpolate(flat) from_w: vec4f,
#endif
}

fn cover_screen(corner: Corner) -> Screen {
    var screen: Screen;
    screen.uv = vec2(f32(corner.index & 1u), f32(corner.index >> 1u)) * 2.0;
    screen.pixel = select(vec4(clip_from_uv(screen.uv), 0.0, 1.0), SPACER, corner.instance > 0u);
#ifdef MULTIVIEW
    moodroom::eye::look_through(corner.view);
    screen.view = corner.view;
    screen.viewer = eye.viewer;
    screen.forward = eye.forward;
    screen.place_and_fog = vec4(eye.place, eye.fog_density);
    screen.from_x = eye.relative_from_clip[0];
    screen.from_y = eye.relative_from_clip[1];
    screen.from_z = eye.relative_from_clip[2];
    screen.from_w = eye.relative_from_clip[3];
#endif
    return screen;
}

// Every pass starts with this, which picks the eye. It returns the pixel.
fn enter(screen: Screen) -> vec2i {
#ifdef MULTIVIEW
    moodroom::eye::look_through(screen.view);
    eye.viewer = screen.viewer;
    eye.forward = screen.forward;
    eye.place = screen.place_and_fog.xyz;
    eye.fog_density = screen.place_and_fog.w;
    eye.relative_from_clip = mat4x4(screen.from_x, screen.from_y, screen.from_z, screen.from_w);
#endif
    return vec2i(screen.pixel.xy);
}
