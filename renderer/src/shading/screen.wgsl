// One triangle that covers the picture, at the far plane.

#import moodroom::eye::{SPACER, clip_from_uv}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
#ifdef MULTIVIEW
    @builtin(view_index) view: u32,
#endif
}

fn cover_screen(corner: u32, is_spacer: bool) -> Corner {
    let uv = vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Corner(select(vec4(clip_from_uv(uv), 0.0, 1.0), SPACER, is_spacer), uv);
}

// Every pass starts with this, which picks the eye. It returns the pixel.
fn enter(screen: Screen) -> vec2i {
#ifdef MULTIVIEW
    moodroom::eye::look_through(screen.view);
#endif
    return vec2i(screen.pixel.xy);
}
