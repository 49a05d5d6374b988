// A flag that waves, and whose shadow waves with it. Save this file while the example runs, and see it change.

struct Flag {
    /// How far the free end swings, in metres. @default(0.1) @range(0, 0.4)
    swing: f32,
    /// Waves a second. @default(0.8) @range(0, 4)
    pace: f32,
    /// The cloth. @color @default(0.7, 0.05, 0.03)
    field: vec3f,
    /// The sun on it. @color @default(1.0, 0.62, 0.08)
    emblem: vec3f,
}

@group(2) @binding(0) var<uniform> flag: Flag;

const TAU = 6.2831853;

// Where the wind puts a point of the cloth, which lies in the xy plane and is held at x = 0.
fn blown(point: vec3f, time: f32) -> vec3f {
    let phase = point.x * 7.0 + point.y * 2.5 - time * flag.pace * TAU;
    let wave = sin(phase) + 0.25 * sin(phase * 2.0 - point.y * 9.0);
    return point + vec3(0.0, -0.06 * point.x, flag.swing * wave) * point.x;
}

fn vertex(given: Vertex) -> Vertex {
    const STEP = 0.005;
    var v = given;
    v.position = blown(given.position, v.time);
    let along = blown(given.position + vec3(STEP, 0.0, 0.0), v.time) - v.position;
    let up = blown(given.position + vec3(0.0, STEP, 0.0), v.time) - v.position;
    v.normal = normalize(cross(along, up));
    return v;
}

fn surface(point: Point, standard: Surface) -> Surface {
    let from_centre = (point.uv - 0.5) * vec2(1.6, 1.0);
    let rays = 0.27 + 0.045 * cos(16.0 * atan2(from_centre.y, from_centre.x));
    let outside = min(length(from_centre) - 0.17, max(length(from_centre) - rays, 0.2 - length(from_centre)));
    var s = standard;
    s.base_color = mix(flag.emblem, flag.field, saturate(outside / fwidth(outside) + 0.5));
    return s;
}
