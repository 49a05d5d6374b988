// Step 2: with the rough backdrop to compare with, picks the cells that are bare backdrop, folds and shadows included,
// and those that are likely subject.

@group(0) @binding(2) var cells: texture_2d<f32>;
@group(0) @binding(3) var rough_near: texture_2d<f32>;
@group(0) @binding(4) var rough_wide: texture_2d<f32>;
@group(0) @binding(5) var rough_far: texture_2d<f32>;

// How far from the rough backdrop, in `unit` colour, the bare one strays.
const TOLERANCE = 0.012;
// The share of the backdrop's screenness below which a cell is subject alone, and mostly subject; and how gradually.
const SUBJECT_BELOW = vec2f(0.18, 0.42);
const SUBJECT_RAMP = vec2f(0.49, 0.14);

struct Sorted {
    // The colour times its weight as bare backdrop, and that weight.
    @location(0) plate: vec4f,
    // How surely it is subject alone, and how likely mostly subject; its noise times the weight above, and that weight.
    @location(1) cover: vec4f,
}

@fragment
fn plate(@builtin(position) position: vec4f) -> Sorted {
    let at = position.xy;
    let sum = tap(rough_near, at / 4.0) + 0.1 * tap(rough_wide, at / 16.0) + 0.01 * tap(rough_far, at / 64.0)
        + TRACE * vec4f(given.key, 1.0);
    let rough = sum.rgb / sum.a;

    let cell = textureLoad(cells, vec2i(at), 0);
    let diagonal = tap(cells, at - 0.5) + tap(cells, at + 0.5);
    let around = (diagonal + tap(cells, at + vec2f(0.5, -0.5)) + tap(cells, at + vec2f(-0.5, 0.5))).rgb / 4.0;
    let is_screen = sqrt(likeness(cell.rgb, rough, TOLERANCE) * likeness(around, rough, TOLERANCE));
    let weight = WHOLE * is_screen * plainness(cell);
    let share = screenness(cell.rgb) / max(screenness(rough), 0.1);
    let is_subject = saturate((SUBJECT_BELOW - share) / SUBJECT_RAMP);
    let stray = unit(cell.rgb) - unit(rough);
    let noise = square(cell.a) + 0.2 * dot(stray, stray) * dot(cell.rgb, cell.rgb);
    return Sorted(vec4f(cell.rgb, 1.0) * weight, vec4f(is_subject, noise * weight, weight));
}
