// One triangle that covers the target, at the far plane.

#import moodroom::eye::clip_from_uv

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

fn cover_screen(corner: u32) -> Screen {
    let uv = vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Screen(vec4(clip_from_uv(uv), 0.0, 1.0), uv);
}
