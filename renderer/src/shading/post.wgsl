// What the passes after lighting share.

#import moodroom::eye::{exposure, luminance}

struct Post {
    // For each eye.
    previous_clip_from_clip: array<mat4x4f, 2>,
    white_balance: mat3x3f,
    slope: vec3f,
    saturation: f32,
    offset: vec3f,
    vignette: f32,
    power: vec3f,
    // The size of one step of the target's encoding, or 0.
    dither: f32,
    // The pixels that the last frame drew.
    history_size: vec2f,
    bloom_threshold: f32,
    bloom_intensity: f32,
    // This frame's share in the temporal average.
    freshness: f32,
}

@group(1) @binding(0) var<uniform> post: Post;
// `second` is the bloom, or the last frame.
#ifdef MULTIVIEW
@group(1) @binding(1) var source: texture_2d_array<f32>;
@group(1) @binding(2) var second: texture_2d_array<f32>;
@group(1) @binding(3) var scene_depths: texture_depth_2d_array;
#else
@group(1) @binding(1) var source: texture_2d<f32>;
@group(1) @binding(2) var second: texture_2d<f32>;
@group(1) @binding(3) var scene_depths: texture_depth_2d;
#endif

// Exposed light above this blooms no more, so that a one-pixel glint does not make the picture flicker.
const BRIGHTEST_BLOOM: f32 = 64.0;

// The part of a light target's value that spreads.
fn blooming(light: vec3f) -> vec3f {
    let exposed = max(luminance(light) * exposure.multiplier, 1e-9);
    return light * (clamp(exposed - post.bloom_threshold, 0.0, BRIGHTEST_BLOOM) / exposed);
}
