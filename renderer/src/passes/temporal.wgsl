// Blends each jittered frame into a history, which is kept within the colours now around the pixel so that what has
// moved leaves no trail.

#import moodroom::eye::{bilinear, clip_from_uv, exposure, in_picture, luminance, of_this_eye, storable, uv_from_clip}
#import moodroom::film::{color_around, color_at, depth_at}
#import moodroom::post::{post, scene_depths, second, source}
#import moodroom::screen::{Screen, enter}

// Averaging after this curve (Karis 2014) keeps one bright sample from ruling an edge.
fn compress(light: vec4f) -> vec4f {
    return vec4(light.rgb / (1.0 + luminance(light.rgb) * exposure.multiplier), min(light.a, 1.0));
}

fn expand(light: vec4f) -> vec4f {
    return vec4(light.rgb / max(1.0 - luminance(light.rgb) * exposure.multiplier, 1e-4), light.a);
}

fn tap(uv: vec2f) -> vec4f {
    return color_around(second, bilinear, uv, 0.0);
}

// Catmull-Rom from five bilinear taps, so that the history does not blur as it moves.
fn history_at(uv: vec2f) -> vec4f {
    let centre = floor(uv * post.history_size - 0.5) + 0.5;
    let f = uv * post.history_size - centre;
    let before = f * (f * (1.0 - 0.5 * f) - 0.5);
    let next = f * (0.5 + f * (2.0 - 1.5 * f));
    let after = f * f * (0.5 * f - 0.5);
    let middle = 1.0 - before - after;
    let texel = 1.0 / vec2f(textureDimensions(second));
    let low = (centre - 1.0) * texel;
    let mid = min(centre + next / middle, post.history_size - 0.5) * texel;
    let high = min(centre + 2.0, post.history_size - 0.5) * texel;
    let weights = vec4(before.x * middle.y, after.x * middle.y, before.y * middle.x, after.y * middle.x);
    let arms = mat4x4(
        tap(vec2(low.x, mid.y)), tap(vec2(high.x, mid.y)), tap(vec2(mid.x, low.y)), tap(vec2(mid.x, high.y)),
    );
    let own = middle.x * middle.y;
    let sum = arms * weights + tap(mid) * own;
    return max(sum / (dot(weights, vec4(1.0)) + own), vec4(0.0));
}

@fragment
fn blend_history(screen: Screen) -> @location(0) vec4f {
    let texel = enter(screen);
    let now = compress(color_at(source, texel));
    var least = now;
    var most = now;
    var nearest = 0.0;
    for (var i = 0; i < 9; i++) {
        let at = in_picture(texel + vec2(i % 3, i / 3) - 1);
        let neighbour = compress(color_at(source, at));
        least = min(least, neighbour);
        most = max(most, neighbour);
        nearest = max(nearest, depth_at(scene_depths, at));
    }
    let previous_clip_from_clip = of_this_eye(post.previous_clip_from_clip[0], post.previous_clip_from_clip[1]);
    let was = uv_from_clip(previous_clip_from_clip * vec4(clip_from_uv(screen.uv), nearest, 1.0));
    let history = clamp(compress(history_at(was)), least, most);
    let blended = expand(select(now, mix(history, now, post.freshness), all(was == saturate(was))));
    return vec4(storable(blended.rgb), blended.a);
}
