// Blends each jittered frame into a history, which is kept within the colours now around the pixel so that what has
// moved leaves no trail.

#import moodroom::eye::{bilinear, clip_from_uv, exposure, eye, in_picture, luminance, storable, uv_from_clip}
#import moodroom::post::{post, scene_depths, second, source}
#import moodroom::screen::Screen

// Averaging after this curve (Karis 2014) keeps one bright sample from ruling an edge.
fn compress(light: vec4f) -> vec4f {
    return vec4(light.rgb / (1.0 + luminance(light.rgb) * exposure.multiplier), min(light.a, 1.0));
}

fn expand(light: vec4f) -> vec4f {
    return vec4(light.rgb / max(1.0 - luminance(light.rgb) * exposure.multiplier, 1e-4), light.a);
}

// Catmull-Rom from five bilinear taps, so that the history does not blur as it moves.
fn history_at(uv: vec2f) -> vec4f {
    let centre = floor(uv * eye.picture_size - 0.5) + 0.5;
    let f = uv * eye.picture_size - centre;
    let before = f * (f * (1.0 - 0.5 * f) - 0.5);
    let next = f * (0.5 + f * (2.0 - 1.5 * f));
    let after = f * f * (0.5 * f - 0.5);
    let middle = 1.0 - before - after;
    let low = (centre - 1.0) / eye.picture_size;
    let mid = (centre + next / middle) / eye.picture_size;
    let high = (centre + 2.0) / eye.picture_size;
    let weights = vec4(before.x * middle.y, after.x * middle.y, before.y * middle.x, after.y * middle.x);
    let arms = mat4x4(
        textureSampleLevel(second, bilinear, vec2(low.x, mid.y), 0.0),
        textureSampleLevel(second, bilinear, vec2(high.x, mid.y), 0.0),
        textureSampleLevel(second, bilinear, vec2(mid.x, low.y), 0.0),
        textureSampleLevel(second, bilinear, vec2(mid.x, high.y), 0.0),
    );
    let own = middle.x * middle.y;
    let sum = arms * weights + textureSampleLevel(second, bilinear, mid, 0.0) * own;
    return max(sum / (dot(weights, vec4(1.0)) + own), vec4(0.0));
}

@fragment
fn blend_history(screen: Screen) -> @location(0) vec4f {
    let texel = vec2i(screen.pixel.xy);
    let now = compress(textureLoad(source, texel, 0));
    var least = now;
    var most = now;
    var nearest = 0.0;
    for (var i = 0; i < 9; i++) {
        let at = in_picture(texel + vec2(i % 3, i / 3) - 1);
        let neighbour = compress(textureLoad(source, at, 0));
        least = min(least, neighbour);
        most = max(most, neighbour);
        nearest = max(nearest, textureLoad(scene_depths, at, 0));
    }
    let was = uv_from_clip(post.previous_clip_from_clip * vec4(clip_from_uv(screen.uv), nearest, 1.0));
    let history = clamp(compress(history_at(was)), least, most);
    let blended = expand(select(now, mix(history, now, post.freshness), all(was == saturate(was))));
    return vec4(storable(blended.rgb), blended.a);
}
