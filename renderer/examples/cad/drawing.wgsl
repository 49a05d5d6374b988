// Every material of the drawing: parts, cut faces, edges and the outline. All but parts are in world space.

struct Drawing {
    /// Whatever has a greater z is cut away. @default(1e30)
    section: f32,
    /// Metres along the normal, for the outline.
    swell: f32,
    /// Metres from one hatch line to the next, or 0 for none.
    hatch: f32,
    /// Toward the eye, so that an edge is not lost in its own faces.
    lift: vec3f,
}

@group(2) @binding(0) var<uniform> drawing: Drawing;

fn vertex(given: Vertex) -> Vertex {
    var v = given;
    v.position += v.normal * drawing.swell + drawing.lift;
    return v;
}

fn surface(point: Point, standard: Surface) -> Surface {
    var s = standard;
    s.alpha = f32(point.position.z - drawing.lift.z <= drawing.section);
    if drawing.hatch != 0.0 {
        let lines = (point.position.x + point.position.y) / drawing.hatch;
        s.base_color *= mix(0.3, 1.0, saturate(abs(fract(lines) - 0.5) / fwidth(lines)));
    }
    return s;
}
