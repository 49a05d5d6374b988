struct Properties {
    /// How far it swings. @default(0.1) @range(0, 1)
    reach: f32,
    /// @color @default(1, 0.5, 0.25)
    tint: vec3f,
}
@group(2) @binding(0) var<uniform> properties: Properties;
/// @color
@group(2) @binding(1) var cloth: texture_2d<f32>;

fn vertex(given: Vertex) -> Vertex {
    var moved = given;
    moved.position.y += properties.reach;
    return moved;
}

fn surface(point: Point, given: Surface) -> Surface {
    var changed = given;
    changed.roughness = textureSample(cloth, smooth_sampler, point.uv).r * properties.tint.g;
    return changed;
}
