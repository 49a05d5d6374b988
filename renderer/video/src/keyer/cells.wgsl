// Step 1: each cell's colour, and a rough idea of which cells are backdrop.

// How far from the key, in `unit` colour, the backdrop is first looked for.
const TOLERANCE = 0.05;

struct Cell {
    // The mean, and the standard deviation about it.
    @location(0) color: vec4f,
    // The mean times its weight as backdrop, and that weight.
    @location(1) rough: vec4f,
}

@fragment
fn cells(@builtin(position) at: vec4f) -> Cell {
    let side = i32(given.cell);
    let corner = vec2i(at.xy) * side / vec2i(4, 2);
    var sum = vec3f();
    var squares = 0.0;
    // Four blocks stand for the cell, and are all of the smallest one.
    for (var row = 0; row < 4; row++) {
        let halves = read_halves(corner + vec2i(row & 1, row) * side / 8);
        sum += halves[0] + halves[1];
        squares += dot(halves[0], halves[0]) + dot(halves[1], halves[1]);
    }
    let mean = sum / 8.0;
    let cell = vec4f(mean, sqrt(max(squares / 8.0 - dot(mean, mean), 0.0) / 3.0));
    let is_screen = saturate(5.0 * screenness(mean) - 1.0) * likeness(mean, given.key, TOLERANCE);
    return Cell(cell, vec4f(mean, 1.0) * WHOLE * is_screen * plainness(cell));
}
