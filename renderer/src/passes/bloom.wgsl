#import moodroom::eye::{bilinear, eye}
#import moodroom::film::color_around
#import moodroom::post::{blooming, source}
#import moodroom::screen::{Screen, enter}

// Four bilinear taps, `apart` texels from `uv` along both axes, in a picture that takes `size` texels of the source.
fn corners(uv: vec2f, size: vec2f, apart: f32) -> mat4x3f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    let low = (uv * size - apart) * texel;
    let high = min(uv * size + apart, size - 0.5) * texel;
    return mat4x3(
        color_around(source, bilinear, low, 0.0).rgb,
        color_around(source, bilinear, high, 0.0).rgb,
        color_around(source, bilinear, vec2(high.x, low.y), 0.0).rgb,
        color_around(source, bilinear, vec2(low.x, high.y), 0.0).rgb,
    );
}

fn mean_of_corners(screen: Screen, apart: f32) -> vec4f {
    enter(screen);
    return vec4(corners(screen.uv, vec2f(textureDimensions(source)), apart) * vec4(0.25), 1.0);
}

// To a quarter of the size; every pixel counts once.
@fragment
fn gather_bright(screen: Screen) -> @location(0) vec4f {
    enter(screen);
    let taps = corners(screen.uv, eye.picture_size, 1.0);
    return vec4((blooming(taps[0]) + blooming(taps[1]) + blooming(taps[2]) + blooming(taps[3])) / 4.0, 1.0);
}

// To half the size, with weights 1, 3, 3, 1 along each axis.
@fragment
fn shrink(screen: Screen) -> @location(0) vec4f {
    return mean_of_corners(screen, 0.75);
}

@fragment
fn enlarge(screen: Screen) -> @location(0) vec4f {
    return mean_of_corners(screen, 0.5);
}

// A picture that takes only a part of the source, over all of the target.
@fragment
fn stretch(screen: Screen) -> @location(0) vec4f {
    enter(screen);
    let texel = min(screen.uv * eye.picture_size, eye.picture_size - 0.5);
    return color_around(source, bilinear, texel / vec2f(textureDimensions(source)), 0.0);
}
