// Each drop is a quad that faces the eye. Its position's x and z are where its line crosses the object's y = 0, and its
// y is where that line ends. Its UVs are its corner, and its colour its phase, its rank, and whether it is snow.

struct Fall {
    /// Metres along x and z for each metre of fall.
    slant: vec2f,
    /// Metres that rain and snow have fallen.
    fallen: vec2f,
    /// From 0 to 1, of rain and of snow.
    amounts: vec2f,
    /// As displayed.
    brightness: f32,
    /// Metres from the eye.
    dry_within: f32,
}
@group(2) @binding(0) var<uniform> fall: Fall;

// A line's drops repeat after this many metres, and start this far below the eye.
const PERIOD: f32 = 12.0;
const BELOW: f32 = 4.0;
// Half the width and half the length of a streak of rain, and of a flake, in metres.
const STREAK: vec2f = vec2(0.0022, 0.2);
const FLAKE: vec2f = vec2(0.014);
// Radians. A drop that would be thinner is drawn this wide and fainter, so that it does not flicker.
const THINNEST: f32 = 0.0011;
// Metres that a flake flutters aside, which is less than a wall is thick.
const FLUTTER: f32 = 0.09;

fn vertex(given: Vertex) -> Vertex {
    let is_snow = given.color.z > 0.5;
    let eye = given.eye_position - given.world_from_object[3];
    let lowest = eye.y - BELOW;
    let height = lowest + PERIOD * fract(given.color.x - (select(fall.fallen.x, fall.fallen.y, is_snow) + lowest) / PERIOD);
    let down = vec3(fall.slant.x, -1.0, fall.slant.y);
    let turn = height * 2.1 + given.color.y * 400.0;
    let flutter = vec3(sin(turn), 0.0, cos(turn * 0.7)) * FLUTTER * given.color.z;
    let centre = vec3(given.position.x, 0.0, given.position.z) - down * height + flutter;

    let away = distance(centre, eye);
    let size = select(STREAK, FLAKE * (0.6 + 0.8 * fract(given.color.y * 37.0)), is_snow);
    let drawn = max(size, vec2(away * THINNEST * (1.0 + given.color.z)));
    let side = normalize(cross(down, centre - eye));
    let along = normalize(select(down, cross(side, centre - eye), is_snow));
    let falls = given.color.y < select(fall.amounts.x, fall.amounts.y, is_snow) && height - size.y > given.position.y;
    let nearest = max(fall.dry_within, 0.4);
    let opacity = select(0.55, 1.0, is_snow) * pow(size.x / drawn.x, 0.25) * smoothstep(nearest, nearest + 0.8, away);

    var v = given;
    v.position = centre + (side * given.uv.x * drawn.x + along * given.uv.y * drawn.y) * f32(falls);
    // Rain is grey, so that it shows against a window's glare too.
    v.color = vec4(vec3(select(0.7, 1.0, is_snow)), opacity * smoothstep(0.0, 0.2 * PERIOD, lowest + PERIOD - height));
    return v;
}

fn surface(point: Point, standard: Surface) -> Surface {
    var s = standard;
    s.base_color = vec3(0.92, 0.96, 1.0) * fall.brightness * point.color.rgb;
    s.alpha = point.color.a * saturate(1.4 - 1.4 * length(point.uv));
    return s;
}
