// Anti-aliasing from one frame, after Lottes' FXAA: find which way an edge runs and how far, and from that how much
// of the pixel lies on its other side.

#import moodroom::eye::{exposure, in_picture, luminance, with_plain_alpha}
#import moodroom::film::color_at
#import moodroom::post::source

// Of the brightest neighbour, and absolute, in perceived brightness.
const LEAST_CONTRAST: f32 = 0.125;
const FAINTEST_EDGE: f32 = 0.04;
const FARTHEST_END: f32 = 20.0;
// Where nothing was drawn counts as darker than black, so that a black outline over the host's picture is an edge too.
const EMPTY_BELOW_BLACK: f32 = 0.3;

fn light_at(texel: vec2i) -> vec4f {
    return with_plain_alpha(color_at(source, in_picture(texel)));
}

fn brightness(light: vec4f) -> f32 {
    let exposed = luminance(light.rgb) * exposure.multiplier;
    return sqrt(exposed / (1.0 + exposed)) - EMPTY_BELOW_BLACK * (1.0 - light.a);
}

// The mean brightness of the two rows that the edge runs between.
fn brightness_astride(texel: vec2i, across: vec2i) -> f32 {
    return (brightness(light_at(texel)) + brightness(light_at(texel + across))) / 2.0;
}

fn smoothed(texel: vec2i) -> vec4f {
    let own = light_at(texel);
    let sides = mat4x4(
        light_at(texel - vec2(1, 0)), light_at(texel + vec2(1, 0)),
        light_at(texel - vec2(0, 1)), light_at(texel + vec2(0, 1)),
    );
    let here = brightness(own);
    let around = vec4(brightness(sides[0]), brightness(sides[1]), brightness(sides[2]), brightness(sides[3]));
    let most = max(here, max(max(around.x, around.y), max(around.z, around.w)));
    let contrast = most - min(here, min(min(around.x, around.y), min(around.z, around.w)));
    if contrast < max(most * LEAST_CONTRAST, FAINTEST_EDGE) {
        return own;
    }

    // At a stair's corner both axes bend alike, and the diagonal neighbours tell which way the edge runs.
    let corners = vec4(
        brightness(light_at(texel + vec2(-1, -1))), brightness(light_at(texel + vec2(1, -1))),
        brightness(light_at(texel + vec2(-1, 1))), brightness(light_at(texel + vec2(1, 1))),
    );
    let down = vec3(corners.x + corners.z, around.z + around.w, corners.y + corners.w);
    let sideways = vec3(corners.x + corners.y, around.x + around.y, corners.z + corners.w);
    let bend_down = abs(down - 2.0 * vec3(around.x, here, around.y));
    let bend_across = abs(sideways - 2.0 * vec3(around.z, here, around.w));
    let level = dot(bend_down - bend_across, vec3(1.0, 2.0, 1.0)) >= 0.0;
    let pair = select(around.xy, around.zw, level);
    let backward = abs(pair.x - here) >= abs(pair.y - here);
    let there = select(pair.y, pair.x, backward);
    let along = select(vec2(0, 1), vec2(1, 0), level);
    let across = along.yx * select(1, -1, backward);

    // Walk both ways, in growing strides, until the mean of the two rows changes.
    let mean = (here + there) / 2.0;
    let tolerance = abs(here - there) / 4.0;
    var reach = vec2(0.0);
    var change = vec2(0.0);
    for (var stride = 1.0; stride <= FARTHEST_END; stride = max(stride + 1.0, floor(stride * 1.5))) {
        let walking = abs(change) < vec2(tolerance);
        let offset = along * i32(stride);
        let ahead = vec2(brightness_astride(texel - offset, across), brightness_astride(texel + offset, across));
        change = select(change, ahead - mean, walking);
        reach = select(reach, vec2(stride - 0.5), walking);
        if all(abs(change) >= vec2(tolerance)) {
            break;
        }
    }
    let at_nearer_end = select(change.y, change.x, reach.x < reach.y);
    let cut = select(0.0, 0.5 - min(reach.x, reach.y) / (reach.x + reach.y), (at_nearer_end < 0.0) != (here < mean));
    // A speck has no edge to follow, and is softened by how much it stands out.
    let speck = smoothstep(0.0, 1.0, abs(dot(around * 2.0 + corners, vec4(1.0 / 12.0)) - here) / contrast);
    let share = max(cut, speck * speck * 0.5);

    // Weighted as the tone curve will see them, or the brighter side would win.
    let other = select(select(sides[1], sides[0], backward), select(sides[3], sides[2], backward), level);
    let weights = vec2((1.0 - share) * (1.0 - here * here), share * (1.0 - there * there)) + 1e-7;
    return (own * weights.x + other * weights.y) / (weights.x + weights.y);
}
