#import moodroom::eye::bilinear
#import moodroom::post::{blooming, source}
#import moodroom::screen::Screen

// Four bilinear taps, `apart` texels of the source from the centre along both axes.
fn corners(uv: vec2f, apart: f32) -> mat4x3f {
    let d = apart / vec2f(textureDimensions(source));
    return mat4x3(
        textureSampleLevel(source, bilinear, uv - d, 0.0).rgb,
        textureSampleLevel(source, bilinear, uv + d, 0.0).rgb,
        textureSampleLevel(source, bilinear, uv + vec2(d.x, -d.y), 0.0).rgb,
        textureSampleLevel(source, bilinear, uv + vec2(-d.x, d.y), 0.0).rgb,
    );
}

// To a quarter of the size; every pixel counts once.
@fragment
fn gather_bright(screen: Screen) -> @location(0) vec4f {
    let taps = corners(screen.uv, 1.0);
    return vec4((blooming(taps[0]) + blooming(taps[1]) + blooming(taps[2]) + blooming(taps[3])) / 4.0, 1.0);
}

// To half the size, with weights 1, 3, 3, 1 along each axis.
@fragment
fn shrink(screen: Screen) -> @location(0) vec4f {
    return vec4(corners(screen.uv, 0.75) * vec4(0.25), 1.0);
}

@fragment
fn enlarge(screen: Screen) -> @location(0) vec4f {
    return vec4(corners(screen.uv, 0.5) * vec4(0.25), 1.0);
}
