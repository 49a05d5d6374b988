// The built-in material: glTF's metallic-roughness model and its extensions.
// Each NAME_MAP is defined, as the texture's mapping, only if the material has that texture.

#import moodroom::interface::{Point, Surface}
#import moodroom::mapping::{Placement, Tangents, read_map, read_normal_map}

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    metallic: f32,
    // Before `specular` scales it.
    reflectance: vec3f,
    roughness: f32,
    sheen_color: vec3f,
    sheen_roughness: f32,
    // Per metre.
    absorption: vec3f,
    ior: f32,
    alpha_cutoff: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    specular: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_scale: f32,
    transmission: f32,
    padding: vec3f,
    thickness: f32,
    // In the order of `Slot`.
    placements: array<Placement, 14>,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_color_map: texture_2d<f32>;
@group(1) @binding(2) var base_color_sampler: sampler;
@group(1) @binding(3) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var emissive_map: texture_2d<f32>;
@group(1) @binding(8) var emissive_sampler: sampler;
@group(1) @binding(9) var occlusion_map: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;
@group(1) @binding(11) var transmission_map: texture_2d<f32>;
@group(1) @binding(12) var transmission_sampler: sampler;
@group(1) @binding(13) var thickness_map: texture_2d<f32>;
@group(1) @binding(14) var thickness_sampler: sampler;
@group(1) @binding(15) var clearcoat_map: texture_2d<f32>;
@group(1) @binding(16) var clearcoat_sampler: sampler;
@group(1) @binding(17) var clearcoat_roughness_map: texture_2d<f32>;
@group(1) @binding(18) var clearcoat_roughness_sampler: sampler;
@group(1) @binding(19) var clearcoat_normal_map: texture_2d<f32>;
@group(1) @binding(20) var clearcoat_normal_sampler: sampler;
@group(1) @binding(21) var sheen_color_map: texture_2d<f32>;
@group(1) @binding(22) var sheen_color_sampler: sampler;
@group(1) @binding(23) var sheen_roughness_map: texture_2d<f32>;
@group(1) @binding(24) var sheen_roughness_sampler: sampler;
@group(1) @binding(25) var specular_map: texture_2d<f32>;
@group(1) @binding(26) var specular_sampler: sampler;
@group(1) @binding(27) var specular_color_map: texture_2d<f32>;
@group(1) @binding(28) var specular_color_sampler: sampler;

fn standard_surface(point: Point, tangents: Tangents) -> Surface {
    var color = material.base_color * point.color;
#ifdef BASE_COLOR_MAP
    color *= read_map(base_color_map, base_color_sampler, material.placements[0], #{BASE_COLOR_MAP}, point);
#endif
    var s = Surface(
        color.rgb, color.a, point.normal, material.metallic, material.roughness, 1.0, material.emissive,
        material.reflectance, material.specular, material.clearcoat, material.clearcoat_roughness, point.normal,
        material.sheen_color, material.sheen_roughness, material.transmission, material.thickness,
    );
#ifdef METALLIC_ROUGHNESS_MAP
    let packed = read_map(
        metallic_roughness_map, metallic_roughness_sampler, material.placements[1], #{METALLIC_ROUGHNESS_MAP}, point);
    s.roughness *= packed.g;
#ifdef METALLIC_IN_RED
    s.metallic *= packed.r;
#else
    s.metallic *= packed.b;
#endif
#endif
#ifdef NORMAL_MAP
    s.normal = read_normal_map(
        normal_map, normal_sampler, material.placements[2], #{NORMAL_MAP}, point, tangents, material.normal_scale);
#endif
#ifdef EMISSIVE_MAP
    s.emissive *= read_map(emissive_map, emissive_sampler, material.placements[3], #{EMISSIVE_MAP}, point).rgb;
#endif
#ifdef OCCLUSION_MAP
    let open = read_map(occlusion_map, occlusion_sampler, material.placements[4], #{OCCLUSION_MAP}, point).r;
    s.occlusion = mix(1.0, open, material.occlusion_strength);
#endif
#ifdef TRANSMISSION_MAP
    s.transmission *= read_map(
        transmission_map, transmission_sampler, material.placements[5], #{TRANSMISSION_MAP}, point).r;
#endif
#ifdef THICKNESS_MAP
    s.thickness *= read_map(thickness_map, thickness_sampler, material.placements[6], #{THICKNESS_MAP}, point).g;
#endif
#ifdef CLEARCOAT_MAP
    s.clearcoat *= read_map(clearcoat_map, clearcoat_sampler, material.placements[7], #{CLEARCOAT_MAP}, point).r;
#endif
#ifdef CLEARCOAT_ROUGHNESS_MAP
    s.clearcoat_roughness *= read_map(
        clearcoat_roughness_map, clearcoat_roughness_sampler, material.placements[8],
        #{CLEARCOAT_ROUGHNESS_MAP}, point).g;
#endif
#ifdef CLEARCOAT_NORMAL_MAP
    s.clearcoat_normal = read_normal_map(
        clearcoat_normal_map, clearcoat_normal_sampler, material.placements[9], #{CLEARCOAT_NORMAL_MAP}, point,
        tangents, material.clearcoat_normal_scale);
#endif
#ifdef SHEEN_COLOR_MAP
    s.sheen_color *= read_map(
        sheen_color_map, sheen_color_sampler, material.placements[10], #{SHEEN_COLOR_MAP}, point).rgb;
#endif
#ifdef SHEEN_ROUGHNESS_MAP
    s.sheen_roughness *= read_map(
        sheen_roughness_map, sheen_roughness_sampler, material.placements[11], #{SHEEN_ROUGHNESS_MAP}, point).a;
#endif
#ifdef SPECULAR_MAP
    s.specular *= read_map(specular_map, specular_sampler, material.placements[12], #{SPECULAR_MAP}, point).a;
#endif
#ifdef SPECULAR_COLOR_MAP
    s.reflectance *= read_map(
        specular_color_map, specular_color_sampler, material.placements[13], #{SPECULAR_COLOR_MAP}, point).rgb;
#endif
    s.reflectance = min(s.reflectance, vec3(1.0)) * s.specular;
    return s;
}
