// The scene's light, as one view sees it. Light is pre-exposed and positions are relative to the eye.

struct Cascades {
    // The axes of the sun's space; the third points toward the sun.
    axis_u: vec3f,
    depth_scale: f32,
    axis_v: vec3f,
    depth_offset: f32,
    // One lane for each cascade, nearest first.
    uv_scales: vec4f,
    u_offsets: vec4f,
    v_offsets: vec4f,
    // How far from the focus each one serves, along u or v.
    reaches: vec4f,
    focus: vec2f,
    // Texels along a side.
    resolution: f32,
    padding: f32,
}

struct Environment {
    box_min: vec3f,
    // Multiplies the cube's texels.
    scale: f32,
    box_max: vec3f,
    sharpest_mip: f32,
    centre: vec3f,
    // How far outside its box a probe still counts.
    fade: f32,
}

// `open_air.rs` describes each field.
struct OpenAir {
    toward_sun: vec3f,
    cloud_cover: f32,
    sun: vec3f,
    stars: f32,
    toward_moon: vec3f,
    moon: f32,
    cloud_light: vec3f,
    snow: f32,
    cloud_shade: vec3f,
    wet: f32,
    cloud_drift: vec2f,
    cloud_opacity: f32,
    dusk: f32,
}

struct Lights {
    toward_sun: vec3f,
    lightmap_scale: f32,
    sun_illuminance: vec3f,
    panorama_scale: f32,
    // Black if the sky is a panorama.
    uniform_sky: vec3f,
    roughest_mip: f32,
    fog_color: vec3f,
    padding: f32,
    grid_scale: vec3f,
    fog_falloff: f32,
    grid_offset: vec3f,
    environment_count: u32,
    // A depth d is in slice sqrt(d·x + y), from 0 to 1.
    slicing: vec2f,
    lamp_words: u32,
    sun_diffuse_share: f32,
    open_air: OpenAir,
    cascades: Cascades,
    // The sky, then the reflection probes.
    environments: array<Environment, 9>,
}

struct Lamp {
    position: vec3f,
    inverse_range_squared: f32,
    intensity: vec3f,
    kind: u32,
    direction: vec3f,
    // The first of its shadow maps, or -1.
    shadow_layer: i32,
    axis_u: vec3f,
    // Half a shadow map's width, one metre ahead. Negative if there are six, in a cube.
    shadow_slope: f32,
    // A spot's scale and offset for its cosine, or a rectangle's half size.
    shape: vec2f,
    shadow_near: f32,
    // 0 if its diffuse light is baked.
    diffuse_share: f32,
}

@group(0) @binding(3) var<uniform> lights: Lights;
@group(0) @binding(4) var<storage> lamps: array<Lamp>;
@group(0) @binding(5) var<storage> lamp_masks: array<u32>;
@group(0) @binding(6) var albedo_table: texture_2d<f32>;
@group(0) @binding(7) var environment_cubes: texture_cube_array<f32>;
@group(0) @binding(8) var trilinear: sampler;
@group(0) @binding(9) var sun_shadows: texture_depth_2d_array;
@group(0) @binding(10) var lamp_shadows: texture_depth_2d_array;
@group(0) @binding(11) var shadow_test: sampler_comparison;
@group(0) @binding(12) var lightmaps: texture_2d_array<f32>;
@group(0) @binding(13) var lightmap_slopes: texture_2d_array<f32>;
@group(0) @binding(14) var probe_grid: texture_3d<f32>;
@group(0) @binding(15) var<storage> paint_pages: array<u32>;
@group(0) @binding(16) var paint_tiles: texture_2d_array<f32>;
#ifdef MULTIVIEW
@group(0) @binding(17) var backdrop: texture_2d_array<f32>;
#else
@group(0) @binding(17) var backdrop: texture_2d<f32>;
#endif
