// Each line is a ribbon. Its UVs are the metres along it and from its middle, and the red and green of its colour are
// the way outward along x and z, from -2 to 2.

struct Paint {
    /// @color
    color: vec3f,
    /// In metres.
    width: f32,
    /// The metres of each dash and each gap.
    dashes: vec2f,
}
@group(2) @binding(0) var<uniform> paint: Paint;

// The ribbon is wider than its paint by this many radians, which is a pixel of a small picture, up to so many metres.
const MARGIN: f32 = 0.004;
const MOST_MARGIN: f32 = 1.0;

fn vertex(given: Vertex) -> Vertex {
    let outward = vec3(given.color.x - 0.5, 0.0, given.color.y - 0.5) * 4.0;
    let to_eye = given.eye_position - given.world_from_object * vec4(given.position, 1.0);
    let foreshortening = length(cross(normalize(outward), normalize(to_eye)));
    let margin = min(length(to_eye) * MARGIN / max(foreshortening, 1e-3), MOST_MARGIN);
    var v = given;
    v.position += (outward - vec3(0.0, dot(outward, given.normal) / max(given.normal.y, 0.5), 0.0)) * margin;
    v.uv.y += sign(given.uv.y) * margin;
    return v;
}

// The metres of dash from the line's start to a place along it.
fn dashed_until(along: f32) -> f32 {
    let period = max(paint.dashes.x + paint.dashes.y, 1e-3);
    return floor(along / period) * paint.dashes.x + min(fract(along / period) * period, paint.dashes.x);
}

fn surface(point: Point, standard: Surface) -> Surface {
    // A box filter, as wide as a pixel.
    let pixel = max(abs(dpdx(point.uv)) + abs(dpdy(point.uv)), vec2(1e-3));
    let low = point.uv - pixel / 2.0;
    let high = point.uv + pixel / 2.0;
    let across = (min(high.y, paint.width / 2.0) - max(low.y, -paint.width / 2.0)) / pixel.y;
    let along = select(1.0, (dashed_until(high.x) - dashed_until(low.x)) / pixel.x, paint.dashes.y > 0.0);
    var s = standard;
    s.base_color = paint.color;
    s.alpha = saturate(across) * saturate(along);
    return s;
}
