// What every pass shares. Colours are sRGB as stored, from 0 to 1, since that is where cameras and codecs blur them.
// The numbers in these passes were fitted to composites whose true mattes are known; see docs/keying.md.
// "YCC" is BT.601 luma and chroma, whatever the video's own standard. Positions are in the target's texels.

struct Parameters {
    rgb_from_stored: mat3x4f,
    // See `screenness`.
    planes: mat2x3f,
    key: vec3f,
    // Pixels along a cell's side.
    cell: f32,
    tint: vec3f,
    // 1 if the last frame's cells and matte are those of the frame before this one.
    steadying: f32,
    // Left, top, right and bottom, in pixels.
    kept: vec4f,
    cutoff: f32,
    color_feathering: f32,
    despill: f32,
    despill_luminance: f32,
    shrink: f32,
    mask_feathering: f32,
    sharpening: f32,
    show_matte: f32,
}

@group(0) @binding(0) var<uniform> given: Parameters;
@group(0) @binding(1) var bilinear: sampler;

// Colours go on the left of these.
const TO_YCC = mat3x3f(0.299, 0.587, 0.114, -0.168736, -0.331264, 0.5, 0.5, -0.418688, -0.081312);
const TO_RGB = mat3x3f(1.0, 0.0, 1.402, 1.0, -0.344136, -0.714136, 1.0, 1.772, 0.0);
// Weights are stored times this, so that small ones fit half floats.
const WHOLE = 1024.0;
// The weight of a last resort, which counts only where there is nothing else.
const TRACE = 1e-6 * WHOLE;

@vertex
fn cover_target(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn tap(picture: texture_2d<f32>, at: vec2f) -> vec4f {
    return textureSampleLevel(picture, bilinear, at / vec2f(textureDimensions(picture)), 0.0);
}

// How much of the backdrop's colour a colour has: 1 for the key, and 0 or less for greys and unlike hues.
fn screenness(color: vec3f) -> f32 {
    let sides = color * given.planes;
    return min(sides.x, sides.y);
}

// A colour with its brightness taken out, so that light and shade give the same.
fn unit(color: vec3f) -> vec3f {
    return color * inverseSqrt(dot(color, color) + 1e-5);
}

// 1 for colours that differ only in brightness, and about a fifth when their units are `tolerance` apart.
fn likeness(one: vec3f, other: vec3f, tolerance: f32) -> f32 {
    let apart = unit(one) - unit(other);
    return square(1.0 / square(1.0 + 0.5 * dot(apart, apart) / square(tolerance)));
}

// 1 for a cell, as `cells` gives it, that is all one colour.
fn smoothness(cell: vec4f) -> f32 {
    const ROUGH = 0.008;
    return 1.0 / square(1.0 + square(cell.a / ROUGH));
}

// Whether a cell is smooth and bright enough to be bare backdrop.
fn plainness(cell: vec4f) -> f32 {
    let is_lit = saturate(16.0 * dot(cell.rgb, cell.rgb) / dot(given.key, given.key) - 0.5);
    return is_lit * smoothness(cell);
}

// What variances in colour are scaled by in a dim shot.
fn dimness() -> f32 {
    return square(min(max(given.key.r, max(given.key.g, given.key.b)) / 0.6, 1.0));
}

fn square(value: f32) -> f32 {
    return value * value;
}
