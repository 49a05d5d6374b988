// The camera. Shading happens in "relative" space: world space moved so that the eye, or the point between two, is at
// the origin, which keeps its precision however far from the world's origin a scene lies.

const PI: f32 = 3.14159265;
// Just below the largest half float.
const BRIGHTEST: f32 = 60000.0;
// Where every vertex of a spacer goes, in clip space; see `spacers.rs`.
const SPACER: vec4f = vec4(0.0, 0.0, 0.5, 1.0);

struct Eye {
    clip_from_relative: mat4x4f,
    relative_from_clip: mat4x4f,
    // Where the rays meet, homogeneous and relative: the eye, or a direction if they are parallel.
    viewer: vec4f,
    // The relative origin, in world space.
    position: vec3f,
    time: f32,
    forward: vec3f,
    // Light targets hold nits times this, so that they fit half floats.
    pre_exposure: f32,
    picture_size: vec2f,
    // From 0 to 1; changes each frame while frames are averaged.
    noise_shift: f32,
    // Negative. It is read only while frames are averaged, which can resolve finer texture.
    mip_bias: f32,
    // This eye, relative.
    place: vec3f,
    // Per metre, at this eye's height.
    fog_density: f32,
    padding: mat3x4f,
}

struct Exposure {
    // Turns a light target's values into those that the tone curve takes.
    multiplier: f32,
    // The same for nits; zero before the first frame.
    of_nits: f32,
    padding: vec2f,
}

#ifdef MULTIVIEW
@group(0) @binding(0) var<uniform> eyes: array<Eye, 2>;
// Every entry point first sets these, with `look_through`.
var<private> eye: Eye;
var<private> eye_index: u32;
#else
@group(0) @binding(0) var<uniform> eye: Eye;
const eye_index: u32 = 0u;
#endif
@group(0) @binding(1) var<uniform> exposure: Exposure;
@group(0) @binding(2) var bilinear: sampler;

fn of_this_eye(left: mat4x4f, right: mat4x4f) -> mat4x4f {
    let is_right = eye_index == 1u;
    return mat4x4(
        select(left[0], right[0], is_right), select(left[1], right[1], is_right),
        select(left[2], right[2], is_right), select(left[3], right[3], is_right),
    );
}

#ifdef MULTIVIEW
// Chosen and not indexed: a software driver cannot tell that the index is uniform, and would load for each pixel.
fn look_through(index: u32) {
    eye_index = index;
    eye = eyes[0];
    eye.clip_from_relative = of_this_eye(eye.clip_from_relative, eyes[1].clip_from_relative);
    eye.relative_from_clip = of_this_eye(eye.relative_from_clip, eyes[1].relative_from_clip);
    eye.viewer = select(eye.viewer, eyes[1].viewer, index == 1u);
    eye.forward = select(eye.forward, eyes[1].forward, index == 1u);
    eye.place = select(eye.place, eyes[1].place, index == 1u);
    eye.fog_density = select(eye.fog_density, eyes[1].fog_density, index == 1u);
}
#endif

fn clip_from_uv(uv: vec2f) -> vec2f {
    return uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0);
}

fn uv_from_clip(clip: vec4f) -> vec2f {
    return clip.xy / clip.w * vec2(0.5, -0.5) + 0.5;
}

fn in_picture(texel: vec2i) -> vec2i {
    return clamp(texel, vec2(0), vec2i(eye.picture_size) - 1);
}

fn relative_from_pixel(pixel: vec2f, depth: f32) -> vec3f {
    let relative = eye.relative_from_clip * vec4(clip_from_uv(pixel / eye.picture_size), depth, 1.0);
    return relative.xyz / relative.w;
}

fn toward_viewer(relative: vec3f) -> vec3f {
    return normalize(eye.viewer.xyz - relative * eye.viewer.w);
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// Light that a half float can hold. A NaN becomes black, so that no filter spreads it; the test is on the bits
// because compilers may assume that floats are never NaN.
fn storable(light: vec3f) -> vec3f {
    let is_nan_or_negative = bitcast<vec3u>(light) > vec3(0x7f800000u);
    return select(min(light, vec3(BRIGHTEST)), vec3(0.0), is_nan_or_negative);
}

// A light target's alpha is cover. Above 1 it also tells the exposure meter how dark the lit surface itself is.
const SURFACE_ALPHA: f32 = 2.0;

fn surface_alpha(base_color: vec3f) -> f32 {
    return SURFACE_ALPHA + luminance(saturate(base_color));
}

fn with_plain_alpha(light: vec4f) -> vec4f {
    return vec4(light.rgb, min(light.a, 1.0));
}

// Jimenez's interleaved gradient noise, from 0 to 1.
fn pixel_noise(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}
