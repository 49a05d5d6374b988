// Baked light: what a white matte surface returns, pre-exposed.

#import moodroom::eye::bilinear
#import moodroom::mesh::{Located, Varyings}
#import moodroom::scene::{lights, lightmaps, lightmap_slopes, probe_grid}

const MAX_SLOPE: f32 = 2.0;

// `bump` is the shading normal less the mesh's.
fn read_lightmap(uv: vec2f, layer: u32, bump: vec3f) -> vec3f {
    var light = textureSampleLevel(lightmaps, bilinear, uv, layer, 0.0).rgb * lights.lightmap_scale;
#ifdef BUMPY
    let slope = textureSampleLevel(lightmap_slopes, bilinear, uv, layer, 0.0).xyz * MAX_SLOPE;
    light *= max(1.0 + dot(slope, bump), 0.0);
#endif
    return light;
}

// The grid's red, green and blue are stacked along z, each texel holding one channel's four coefficients.
fn read_probes(relative: vec3f, normal: vec3f) -> vec3f {
    let margin = 1.5 / f32(textureDimensions(probe_grid).z);
    let unit = relative * lights.grid_scale + lights.grid_offset;
    let z = clamp(unit.z, margin, 1.0 - margin);
    let basis = vec4(1.0, normal);
    var light: vec3f;
    light.r = dot(basis, textureSampleLevel(probe_grid, bilinear, vec3(unit.xy, z / 3.0), 0.0));
    light.g = dot(basis, textureSampleLevel(probe_grid, bilinear, vec3(unit.xy, (z + 1.0) / 3.0), 0.0));
    light.b = dot(basis, textureSampleLevel(probe_grid, bilinear, vec3(unit.xy, (z + 2.0) / 3.0), 0.0));
    return max(light, vec3(0.0)) * lights.lightmap_scale;
}

// Alpha is 1 if the mesh has baked light, and 0 if not.
fn baked_light(given: Varyings, at: Located, normal: vec3f) -> vec4f {
#ifdef LIGHTMAP
    return vec4(read_lightmap(given.lightmap_uv.xy, u32(given.lightmap_uv.z + 0.5), normal - at.point.normal), 1.0);
#else ifdef PROBE_GRID
    return vec4(read_probes(at.relative, normal), 1.0);
#else
    return vec4(0.0);
#endif
}
