// Step 5: each pixel's alpha and colour. A pixel is taken to be alpha × subject + (1 − alpha) × backdrop.
// Every vec4f here is the four pixels of a row, and every mat3x4f their three channels.

@group(0) @binding(4) var model_axis: texture_2d<f32>;
@group(0) @binding(5) var model_backdrop: texture_2d<f32>;
@group(0) @binding(6) var model_subject: texture_2d<f32>;
@group(0) @binding(7) var model_levels: texture_2d<f32>;
@group(0) @binding(8) var last_upper: texture_2d<u32>;
@group(0) @binding(9) var last_lower: texture_2d<u32>;

// The squared distance in YCC from the nearest blend at which a pixel is as likely another colour altogether.
const MISS = 0.05;
// Squared distances in chroma: within the first of grey, and the second from every blend, a pixel is grey cloth.
const GREY = vec2f(0.005, 0.004);
// See `unmix`: for luma, and for chroma.
const LEANING = vec2f(0.01, 0.038);
// What is thin is lit from behind, on top of `Near::spill`.
const SPILL_IN_HAIR = 0.085;
// How much of the last frame's alpha a still pixel keeps, and the change in alpha that is surely not noise.
const MEMORY = 0.7;
const REAL_CHANGE = 0.2;

// See `Model`. Colours are YCC.
struct Near {
    axis: vec3f,
    detail: f32,
    backdrop: vec3f,
    backdrop_screenness: f32,
    subject: vec3f,
    spill: f32,
    stillness: f32,
    clear: f32,
    solid: f32,
}

fn look_around(block: vec2f) -> Near {
    let at = block * vec2f(4.0, 2.0) / given.cell;
    let axis = tap(model_axis, at);
    let backdrop = tap(model_backdrop, at);
    let subject = tap(model_subject, at);
    let levels = tap(model_levels, at);
    return Near(
        axis.xyz, axis.w, backdrop.rgb * TO_YCC, max(screenness(backdrop.rgb), 0.1), subject.rgb * TO_YCC,
        backdrop.a, subject.a, levels.x, levels.y,
    );
}

fn times(color: vec3f, amounts: vec4f) -> mat3x4f {
    return mat3x4f(color.x * amounts, color.y * amounts, color.z * amounts);
}

fn screenness_of(rgb: mat3x4f) -> vec4f {
    return min(rgb * given.planes[0], rgb * given.planes[1]);
}

// `away` is the pixel less the backdrop, in YCC. The further a pixel is from every blend of the backdrop and the
// local subject, the more it is judged by its own colour alone.
fn soft_alpha(rgb: mat3x4f, away: mat3x4f, near: Near) -> vec4f {
    let modelled = away * near.axis;
    let by_color = saturate(10.0 * (1.0 - screenness_of(rgb) * (1.0 / near.backdrop_screenness)));
    let miss = away - times(near.subject - near.backdrop, modelled);
    let chroma_miss = miss[1] * miss[1] + miss[2] * miss[2];
    let doubt = 0.2 * miss[0] * miss[0] + chroma_miss;
    let judged = mix(modelled, by_color, 1.2 * doubt / (doubt + MISS * dimness()));
    // Grey lies about halfway from the backdrop to most strong colours, yet few of their blends pass through it.
    let cb = away[1] + near.backdrop.y;
    let cr = away[2] + near.backdrop.z;
    let is_grey = saturate(1.5 - (cb * cb + cr * cr) * (1.5 / GREY.x)) * saturate(chroma_miss * (1.0 / GREY.y) - 0.2);
    let solid = mix(judged, vec4f(1.0), is_grey * saturate(5.0 * judged - 2.0));
    // The subject gives no less than black, so a pixel much darker than the backdrop is mostly covered.
    let by_darkness = -0.3 - away[0] * (1.5 / max(near.backdrop.x, 0.02));
    return max(solid, min(by_darkness, 4.0 * judged));
}

// One channel with the backdrop's share taken out. Where alpha is small that is mostly noise, so it leans on the mean.
fn unmix(away: vec4f, backdrop: f32, subject: f32, alpha: vec4f, leaning: f32) -> vec4f {
    let prior = leaning * (1.0 - alpha);
    return (alpha * (away + alpha * backdrop) + prior * subject) * (1.0 / (alpha * alpha + prior));
}

// First takes off the light that a backdrop throws on any outline, then whatever still has its hue.
fn despill(rgb: mat3x4f, spill: vec4f) -> mat3x4f {
    let light = given.key - min(given.key.r, min(given.key.g, given.key.b));
    // Greys show no sign of it, and would turn the opposite hue.
    let bounce = times(0.5 * light * light * given.despill, spill * saturate(-8.0 * screenness_of(rgb)));
    let unlit = rgb - mat3x4f(bounce[0] * (rgb[0] + 1.0), bounce[1] * (rgb[1] + 1.0), bounce[2] * (rgb[2] + 1.0));
    let excess = max(screenness_of(unlit), vec4f()) * given.despill;
    return unlit - times(light - given.despill_luminance * dot(light, TO_YCC[0]), excess);
}

// `lumas` are those of the rows above, at and below `y`.
fn key_row(block: i32, y: i32, lumas: mat3x4f, last: vec4u, near: Near) -> vec4u {
    let row = read_row(block, y);
    let rgb = mat3x4f(row[0], row[1], row[2]);
    let away = rgb * TO_YCC - times(near.backdrop, vec4f(1.0));
    let soft = soft_alpha(rgb, away, near);

    let blurred = lumas * vec3f(0.25, 0.5, 0.25);
    let detail = lumas[1] - (blurred.yxyz + 2.0 * blurred + blurred.yzwz) / 4.0;
    let is_edge = saturate(30.0 * (soft - 0.5 * near.clear)) * saturate(2.0 * (1.0 - soft) + 0.02);
    let alpha = stretch(soft + near.detail * is_edge * detail / (1.0 + 4.7 * abs(detail)), near.clear, near.solid);

    // Chroma is as blurred as the soft matte is, and so is unmixed by that one.
    let chroma_alpha = saturate(1.055 * soft);
    let subject = mat3x4f(
        unmix(away[0], near.backdrop.x, near.subject.x, alpha, LEANING.x),
        unmix(away[1], near.backdrop.y, near.subject.y, chroma_alpha, LEANING.y),
        unmix(away[2], near.backdrop.z, near.subject.z, chroma_alpha, LEANING.y),
    ) * TO_RGB;
    let color = mat3x4f(saturate(subject[0]), saturate(subject[1]), saturate(subject[2]));

    // Sure pixels keep less, so that rounding leaves no trail.
    let change = vec4f(vec4i(last >> vec4u(24u))) / 255.0 - alpha;
    let is_unsure = saturate(50.0 * alpha * (1.0 - alpha) + 0.3);
    let memory = MEMORY * near.stillness * is_unsure * saturate(1.0 - abs(change) / REAL_CHANGE);
    let spill = near.spill + SPILL_IN_HAIR * saturate(4.0 - 4.0 * soft);
    return write_row(block, y, despill(color, spill), (alpha + memory * change) * row[3]);
}

@fragment
fn matte(@builtin(position) position: vec4f) -> Block {
    let block = vec2i(position.xy);
    let y = 2 * block.y;
    let near = look_around(position.xy);
    let upper = read_luma(block.x, y);
    let lower = read_luma(block.x, y + 1);
    let above = read_luma(block.x, y - 1);
    let below = read_luma(block.x, y + 2);
    return Block(
        key_row(block.x, y, mat3x4f(above, upper, lower), textureLoad(last_upper, block, 0), near),
        key_row(block.x, y + 1, mat3x4f(upper, lower, below), textureLoad(last_lower, block, 0), near),
    );
}
