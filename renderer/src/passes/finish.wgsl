#import moodroom::edges::smoothed
#import moodroom::eye::{bilinear, exposure, luminance, pixel_noise, with_plain_alpha}
#import moodroom::film::{color_around, color_at}
#import moodroom::post::{blooming, post, second, source}
#import moodroom::screen::{Screen, enter}
#import moodroom::tone::tone_map

fn encode_srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, linear * 12.92, linear <= vec3(0.0031308));
}

fn decode_srgb(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, encoded <= vec3(0.04045));
}

// The ASC colour decision list: slope, offset and power, then saturation.
fn grade(encoded: vec3f) -> vec3f {
    let graded = pow(clamp(encoded * post.slope + post.offset, vec3(1e-10), vec3(1.0)), post.power);
    return saturate(mix(vec3(luminance(graded)), graded, post.saturation));
}

// Premultiplied by alpha.
@fragment
fn finish(screen: Screen) -> @location(0) vec4f {
    let texel = enter(screen);
#ifdef SMOOTH_EDGES
    let seen = smoothed(texel);
#else
    let seen = with_plain_alpha(color_at(source, texel));
#endif
    var light = seen.rgb;
#ifdef BLOOM
    light += (color_around(second, bilinear, screen.uv, 0.0).rgb - blooming(light)) * post.bloom_intensity;
#endif
    // 0 in the middle and 1 in the corners.
    let outward = 2.0 * dot(screen.uv - 0.5, screen.uv - 0.5);
    light *= exposure.multiplier * (1.0 - post.vignette * outward * outward) / max(seen.a, 1e-4);
    var color = tone_map(max(post.white_balance * light, vec3(0.0)));

#ifdef GRADE
    color = decode_srgb(grade(encode_srgb(color)));
#endif
    // Just under half a step either way, so that black, white and every exact value stay as they are.
    let dither = (pixel_noise(screen.pixel.xy) - 0.5) * 0.9 * post.dither;
#ifdef ENCODE_SRGB
    color = encode_srgb(color) + dither;
#else ifdef LINEAR_STEPS
    color += dither;
#else
    // The sRGB curve's slope, near enough, where the target encodes.
    color += dither * max(2.27 * sqrt(color) * (0.72 + 0.28 * sqrt(color)), vec3(1.0 / 12.92));
#endif
    return vec4(saturate(color) * seen.a, seen.a);
}
