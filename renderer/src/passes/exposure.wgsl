// Meters the picture. It judges the light that falls on things more than the light they return, so that dark things
// stay dark, and painting a canvas black does not brighten the room. Of two eyes it meters the left, for both.

#import moodroom::deferred::picture
#import moodroom::eye::{Exposure, SURFACE_ALPHA, luminance}
#import moodroom::film::color_at

struct Metering {
    pre_exposure: f32,
    // Multiplies the result.
    compensation: f32,
    // How much of the way to the new exposure this frame goes.
    adaptation: f32,
    // In nits; see `OpenAir::dusk`.
    dusk: f32,
    picture_size: vec2f,
}

@group(0) @binding(0) var<uniform> metering: Metering;
@group(0) @binding(1) var<storage, read_write> result: Exposure;

// What a white matte surface in the picture's typical light is exposed to.
const TYPICAL_WHITE: f32 = 0.85;
const SKY_ALBEDO: f32 = 0.5;
const SKY_WEIGHT: f32 = 0.02;
// A sky with weather in it is a part of the picture, and a sunset must keep its colour.
const OPEN_SKY_WEIGHT: f32 = 0.5;
// Below dusk, the picture loses this many stops for each that the light does.
const NIGHT_FALL: f32 = 0.36;
const GRID: u32 = 64u;

var<workgroup> sums: array<vec2f, GRID>;

@compute @workgroup_size(GRID)
fn meter(@builtin(local_invocation_index) column: u32) {
    let sky_weight = select(SKY_WEIGHT, OPEN_SKY_WEIGHT, metering.dusk > 0.0);
    var sum = vec2(0.0);
    for (var row = 0u; row < GRID; row++) {
        let unit = (vec2f(vec2(column, row)) + 0.5) / f32(GRID);
        let seen = color_at(picture, vec2i(unit * metering.picture_size));
        let is_surface = seen.a >= SURFACE_ALPHA;
        // Not all the way to black, which still has highlights.
        let albedo = mix(select(SKY_ALBEDO, seen.a - SURFACE_ALPHA, is_surface), 1.0, 0.1);
        let white = luminance(seen.rgb) / albedo;
        let central = 1.2 - 2.0 * dot(unit - 0.5, unit - 0.5);
        let weight = central * select(sky_weight, 1.0, is_surface) * f32(white > 0.0);
        // A mean of square roots: a patch of sun counts for more than in a mean of logs, but does not rule.
        sum += vec2(sqrt(white), 1.0) * weight;
    }
    sums[column] = sum;
    workgroupBarrier();
    if column == 0u {
        for (var i = 1u; i < GRID; i++) {
            sum += sums[i];
        }
        let root = select(0.5, sum.x / sum.y, sum.x > 0.0);
        let nits = root * root / metering.pre_exposure;
        let wanted = TYPICAL_WHITE / nits * metering.compensation * pow(nits / max(nits, metering.dusk), NIGHT_FALL);
        let before = select(wanted, result.of_nits, result.of_nits > 0.0);
        result.of_nits = before * pow(wanted / before, metering.adaptation);
        result.multiplier = result.of_nits / metering.pre_exposure;
    }
}
