
struct Sway {
    /// Metres a second along x and z. @default(2.0, 0.8)
    wind: vec2f,
    /// The metres that a breeze swings the bottom of the texture by.
    swing: f32,
}
@group(2) @binding(0) var<uniform> sway: Sway;

fn vertex(given: Vertex) -> Vertex {
    // A breeze pushes with about a quarter of a storm's force.
    const BREEZE: f32 = 0.25;
    var v = given;
    let m = v.world_from_object;
    let at = (m * vec4(v.position, 1.0)).xz;
    let swung = push(sway.wind, at, v.time, 0.4 * (at.x + at.y)) * (sway.swing / BREEZE * saturate(v.uv.y));
    v.position += vec3(swung.x, 0.0, swung.y) * mat3x3(m[0], m[1], m[2]) / dot(m[0], m[0]);
    return v;
}

fn surface(point: Point, standard: Surface) -> Surface {
    // Light passes through petals and leaves, so both sides are lit much as if they faced the sky.
    var s = standard;
    s.normal = 0.75 * s.normal + vec3(0.0, 1.0, 0.0);
    // A card that is seen from its edge would be a streak, so it fades out.
    let facet = normalize(cross(dpdx(point.position), dpdy(point.position)) + 1e-20);
    s.alpha *= smoothstep(0.0, 0.5, abs(dot(facet, point.toward_eye)));
    return s;
}
