// What every material, built in or custom, is given and gives back. Directions are in world space.

struct Vertex {
    // Object space, in metres.
    position: vec3f,
    // Object space; zero if the mesh has no normals.
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
    // Read only.
    world_from_object: mat4x3f,
    // Read only: the camera, or the point between two eyes, in world space.
    eye_position: vec3f,
    // Read only: seconds, as set by `Renderer::set_time`.
    time: f32,
}

// The place on a surface that one pixel shows.
struct Point {
    // World space, in metres.
    position: vec3f,
    // The mesh's normal, on the side that is seen.
    normal: vec3f,
    toward_eye: vec3f,
    uv: vec2f,
    second_uv: vec2f,
    // From 0 to 1 across the picture, from the top left.
    screen_uv: vec2f,
    color: vec4f,
    front_facing: bool,
    time: f32,
}

// Each field means what the `Material` field of its name does. Colours are linear.
struct Surface {
    base_color: vec3f,
    alpha: f32,
    normal: vec3f,
    metallic: f32,
    roughness: f32,
    // The share of ambient light that reaches it.
    occlusion: f32,
    // In nits.
    emissive: vec3f,
    // What a non-metal reflects head on.
    reflectance: vec3f,
    // The rest count only if the material's own factor for that layer is above zero.
    specular: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal: vec3f,
    sheen_color: vec3f,
    sheen_roughness: f32,
    transmission: f32,
    thickness: f32,
}
