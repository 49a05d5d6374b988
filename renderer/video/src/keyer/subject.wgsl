// Step 3: the clean plate, which is the backdrop as it would look with nobody there; and the subject's moments.

@group(0) @binding(2) var cells: texture_2d<f32>;
@group(0) @binding(3) var plate_here: texture_2d<f32>;
@group(0) @binding(4) var plate_near: texture_2d<f32>;
@group(0) @binding(5) var plate_wide: texture_2d<f32>;
@group(0) @binding(6) var plate_far: texture_2d<f32>;
@group(0) @binding(7) var cover_here: texture_2d<f32>;
@group(0) @binding(8) var cover_near: texture_2d<f32>;
@group(0) @binding(9) var cover_wide: texture_2d<f32>;

// The weights of the plate's three blurs, beside the cell's own.
const FILL = vec3f(1.5, 0.01, 0.0002);
// The cover from which a cell is inside the subject, and the weight of one that is not.
const INSIDE = 0.77;
const OUTLINE_WEIGHT = 0.04;
const CLOTH_WEIGHT = 0.6;

struct Gathered {
    @location(0) backdrop: vec4f,
    // Each of these is times the cell's weight as subject. YCC, and 1.
    @location(1) mean: vec4f,
    // Each channel squared, and the variance within the cell.
    @location(2) squares: vec4f,
    // Y × Cb, Y × Cr and Cb × Cr.
    @location(3) products: vec4f,
}

@fragment
fn subject(@builtin(position) position: vec4f) -> Gathered {
    let at = position.xy;
    // Wider blurs stand in where narrower ones have no weight.
    let plate = textureLoad(plate_here, vec2i(at), 0) + FILL.x * tap(plate_near, at / 4.0)
        + FILL.y * tap(plate_wide, at / 16.0) + FILL.z * tap(plate_far, at / 64.0) + TRACE * vec4f(given.key, 1.0);

    // Half-clear hair passes for subject too, so cells well inside the outline count for far more.
    let here = textureLoad(cover_here, vec2i(at), 0);
    let wide = tap(cover_wide, at / 16.0);
    let inside = saturate((vec2f(mix(tap(cover_near, at / 4.0).x, wide.x, 0.64), wide.y) - INSIDE) / (1.0 - INSIDE));
    // A smooth cell well inside is not hair, so if it has some of the backdrop's hue, that is spill.
    let cell = textureLoad(cells, vec2i(at), 0);
    let is_cloth = here.y * square(inside.y) * smoothness(cell);
    let weight = WHOLE * (square(here.x) * (OUTLINE_WEIGHT + square(inside.x)) + CLOTH_WEIGHT * is_cloth);

    let ycc = cell.rgb * TO_YCC;
    return Gathered(
        plate / plate.a,
        weight * vec4f(ycc, 1.0),
        weight * vec4f(ycc * ycc, square(cell.a)),
        weight * vec4f(ycc.xxy * ycc.yzz, 0.0),
    );
}
