// What the passes after lighting share.

#import moodroom::eye::{exposure, luminance}

struct Post {
    previous_clip_from_clip: mat4x4f,
    white_balance: mat3x3f,
    slope: vec3f,
    saturation: f32,
    offset: vec3f,
    vignette: f32,
    power: vec3f,
    // The size of one step of the target's encoding, or 0.
    dither: f32,
    bloom_threshold: f32,
    bloom_intensity: f32,
    // This frame's share in the temporal average.
    freshness: f32,
    padding: f32,
}

@group(1) @binding(0) var<uniform> post: Post;
@group(1) @binding(1) var source: texture_2d<f32>;
// The bloom, or the last frame.
@group(1) @binding(2) var second: texture_2d<f32>;
@group(1) @binding(3) var scene_depths: texture_depth_2d;

// Exposed light above this blooms no more, so that a one-pixel glint does not make the picture flicker.
const BRIGHTEST_BLOOM: f32 = 64.0;

// The part of a light target's value that spreads.
fn blooming(light: vec3f) -> vec3f {
    let exposed = max(luminance(light) * exposure.multiplier, 1e-9);
    return light * (clamp(exposed - post.bloom_threshold, 0.0, BRIGHTEST_BLOOM) / exposed);
}
