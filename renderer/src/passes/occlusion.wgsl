// Ambient occlusion from the depth buffer: how much of each point's sky nearby surfaces hide.

#import moodroom::deferred::{depths, gbuffer, picture}
#import moodroom::eye::{PI, eye, in_picture, relative_from_pixel}
#import moodroom::film::{color_at, depth_at, words_at}
#import moodroom::gbuffer::unpack_gbuffer
#import moodroom::screen::{Screen, enter}

// How far to look, as a share of the picture's height.
const RADIUS: f32 = 0.07;
const DIRECTIONS: i32 = 4;
const STEPS: i32 = 3;
// Lower horizons are taken for the facets of a smooth mesh.
const LOWEST_SINE: f32 = 0.12;
const SKY_DEPTH: f32 = 1e-12;

fn surface_at(texel: vec2i) -> vec3f {
    let inside = in_picture(texel);
    return relative_from_pixel(vec2f(inside) + 0.5, max(depth_at(depths, inside), SKY_DEPTH));
}

// Red is the open share; green grows with distance, for the blur: by its first term in perspective, and by its
// second with parallel rays.
@fragment
fn find_horizons(screen: Screen) -> @location(0) vec4f {
    let texel = enter(screen);
    let here = surface_at(texel);
    let normal = unpack_gbuffer(words_at(gbuffer, texel)).mesh_normal;
    let radius = RADIUS * eye.picture_size.y;
    let depth = max(depth_at(depths, texel), SKY_DEPTH);
    let reach = 2.0 * distance(here, relative_from_pixel(screen.pixel.xy + vec2(radius, 0.0), depth));
    // Sixteen patterns in each block of 4 × 4 pixels, which the blur averages.
    let pattern = f32((texel.x & 3) + 4 * (texel.y & 3));
    let turn = (pattern + eye.noise_shift) / 16.0;
    let stride = fract(pattern * 0.4375 + eye.noise_shift * 3.0);
    var hidden = 0.0;
    for (var direction = 0; direction < DIRECTIONS; direction++) {
        let angle = (f32(direction) + turn) * 2.0 * PI / f32(DIRECTIONS);
        var horizon = 0.0;
        for (var i = 0; i < STEPS; i++) {
            let out = (f32(i) + stride) / f32(STEPS);
            let offset = vec2(cos(angle), sin(angle)) * (2.0 + radius * out * out);
            let to_other = surface_at(vec2i(screen.pixel.xy + offset)) - here;
            let apart = max(length(to_other), 1e-9);
            let sine = (dot(to_other, normal) / apart - LOWEST_SINE) / (1.0 - LOWEST_SINE);
            horizon = max(horizon, sine * saturate(2.0 - 2.0 * apart / reach));
        }
        hidden += horizon;
    }
    return vec4(1.0 - hidden / f32(DIRECTIONS), log2(reach) + dot(here - eye.place, eye.forward) / reach, 0.0, 0.0);
}

@fragment
fn blur_horizons(screen: Screen) -> @location(0) vec4f {
    let texel = enter(screen);
    let own = color_at(picture, texel).g;
    var sum = vec2(0.0);
    for (var i = 0; i < 16; i++) {
        let other = color_at(picture, in_picture(texel + vec2(i & 3, i >> 2u) - 2));
        sum += vec2(other.r, 1.0) * saturate(1.0 - abs(other.g - own) * 12.0);
    }
    return vec4(sum.x / sum.y);
}
