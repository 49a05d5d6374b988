// The fine parts of weather: what is seen in front of the sky's panorama, and what lies on the ground.

#import moodroom::eye::eye
#import moodroom::interface::Surface
#import moodroom::scene::lights

// Radians. Both are drawn larger than life, as they are remembered.
const SUN_RADIUS: f32 = 0.009;
const MOON_RADIUS: f32 = 0.02;
// Cells along the radius of the sky, each of which may hold a star.
const STAR_CELLS: f32 = 70.0;
const SNOW_COLOR: vec3f = vec3(0.86, 0.88, 0.92);

fn scrambled(seed: u32) -> u32 {
    let mixed = (seed ^ (seed >> 15u)) * 0x2c1b3c6du;
    return (mixed ^ (mixed >> 13u)) * 0x297a2d39u;
}

// From 0 to 1. It repeats after 256, and so do its octaves.
fn value_noise(at: vec2f) -> f32 {
    let cell = bitcast<vec2u>(vec2i(floor(at)));
    let xs = (cell.x + vec4(0u, 1u, 0u, 1u)) & vec4(255u);
    let ys = (cell.y + vec4(0u, 0u, 1u, 1u)) & vec4(255u);
    var bits = (xs * 0x9e3779b1u) ^ (ys * 0x85ebca77u);
    bits = (bits ^ (bits >> vec4(15u))) * 0x2c1b3c6du;
    let corners = vec4f(bits >> vec4(8u)) / 16777216.0;
    let share = smoothstep(vec2(0.0), vec2(1.0), fract(at));
    let rows = mix(corners.xz, corners.yw, share.x);
    return mix(rows.x, rows.y, share.y);
}

// The next octave's place: turned, so that no grid shows, and by whole numbers, so that the period stays.
fn finer(at: vec2f) -> vec2f {
    return vec2(2.0 * at.x + at.y, 2.0 * at.y - at.x) + 0.37;
}

fn billows(at: vec2f) -> f32 {
    return 0.5 * value_noise(at) + 0.27 * value_noise(finer(at));
}

// Premultiplied by its cover.
fn clouds(toward: vec3f) -> vec4f {
    let air = lights.open_air;
    // They lie on a flattened dome, so they crowd toward the horizon.
    let at = toward.xz * 2.0 / (max(toward.y, 0.0) + 0.16) - air.cloud_drift;
    let small = finer(finer(at));
    let shape = billows(at);
    let fray = 0.27 * billows(small) + 0.03 * value_noise(finer(finer(small)));
    let depth = shape + fray - mix(0.7, 0.33, air.cloud_cover) + 0.2 * pow(air.cloud_cover, 8.0);
    // A cloud is bright where it is thin, and on the side that faces the light.
    let light = select(air.toward_moon, air.toward_sun, air.toward_sun.y > -0.15);
    let facing = shape - billows(at + light.xz * 0.22);
    let lit = saturate(1.0 + 3.2 * facing - mix(3.2, 1.7, air.cloud_cover * air.cloud_cover) * depth);
    let lining = 1.0 + 1.2 * pow(saturate(dot(toward, light)), 12.0) * lit;
    let cover = smoothstep(0.0, 0.17, depth) * smoothstep(0.0, 0.14, toward.y) * air.cloud_opacity;
    return vec4(mix(air.cloud_shade, air.cloud_light * lining, lit), 1.0) * cover;
}

// `pixel` is the angle that one spans. A star keeps its size in pixels, so that it does not twinkle as the view turns.
fn starlight(toward: vec3f, pixel: f32) -> vec3f {
    let cell = floor(toward * STAR_CELLS);
    let bits = scrambled(scrambled(bitcast<u32>(i32(dot(cell, vec3(1.0, 256.0, 65536.0))))));
    let chance = unpack4x8unorm(bits);
    let place = normalize(cell + 0.3 + 0.4 * chance.xyz);
    let away = distance(place, toward) / clamp(0.7 * pixel, 4e-4, 2e-3);
    let magnitude = 0.012 + 0.06 * pow(chance.w, 10.0) + pow(chance.w, 90.0);
    let is_there = all(floor(place * STAR_CELLS) == cell) && chance.w > 0.72;
    return mix(vec3(1.0, 0.85, 0.7), vec3(0.7, 0.85, 1.0), chance.x) * magnitude * exp(-away * away) * f32(is_there);
}

// Its light, and its cover.
fn moon_disc(toward: vec3f, pixel: f32) -> vec2f {
    let air = lights.open_air;
    let across = (toward - air.toward_moon) / MOON_RADIUS;
    let normal = across - air.toward_moon * sqrt(saturate(1.0 - dot(across, across)));
    let seas = mix(0.55, 1.0, smoothstep(0.25, 0.5, billows(across.yz * 2.2 + 9.0)));
    let lit = 0.004 + smoothstep(-0.03, 0.3, dot(normal, air.toward_sun));
    return vec2(air.moon * seas * lit, 1.0) * saturate((1.0 - length(across)) * MOON_RADIUS / pixel + 0.5);
}

// The panorama's `air`, with all that is seen through it and in it.
fn heavens(air: vec3f, toward: vec3f) -> vec3f {
    let pixel = max(length(dpdy(toward)), 1e-6);
    let moon = moon_disc(toward, pixel);
    let sun = lights.open_air.sun * saturate((SUN_RADIUS - distance(toward, lights.open_air.toward_sun)) / pixel + 0.5);
    let stars = starlight(toward, pixel) * lights.open_air.stars * smoothstep(0.02, 0.3, toward.y) * (1.0 - moon.y);
    let beyond = (sun + stars + moon.x * vec3(1.0, 0.97, 0.9)) * smoothstep(-0.004, 0.004, toward.y);
    let cloud = clouds(toward);
    return (air + beyond * pow(saturate(1.0 - cloud.a), 3.0)) * (1.0 - cloud.a) + cloud.rgb;
}

// Always 1, the sky being 0, but no compiler can tell. Where a branch or a loop depends on uniforms alone, Mesa 22's
// software driver builds the shader anew for every frame, and frees none of them.
fn first_room(relative: vec3f) -> u32 {
    return 1u + u32(relative.x > 1e30);
}

// The metres of the way from the eye to a point that lie in no room.
fn way_in_the_open(from_eye: vec3f) -> f32 {
    let inverse = 1.0 / select(from_eye, vec3(1e-9), abs(from_eye) < vec3(1e-9));
    var indoors = 0.0;
    for (var i = first_room(from_eye); i < lights.environment_count; i++) {
        let low = (lights.environments[i].box_min - eye.place) * inverse;
        let high = (lights.environments[i].box_max - eye.place) * inverse;
        let entries = min(low, high);
        let exits = max(low, high);
        indoors += saturate(saturate(min(exits.x, min(exits.y, exits.z))) - saturate(max(entries.x, max(entries.y, entries.z))));
    }
    return saturate(1.0 - indoors) * length(from_eye);
}

// Whether anything is wet or snowy. It asks for a point for the same reason as `first_room`.
fn is_weathering(relative: vec3f) -> bool {
    return (lights.open_air.snow + lights.open_air.wet) * f32(first_room(relative)) > 0.0;
}

// `openness` is the share of the sky that the surface sees.
fn weathered(dry: Surface, relative: vec3f, mesh_normal: vec3f, openness: f32) -> Surface {
    var exposed = smoothstep(0.2, 0.55, openness);
    for (var i = first_room(relative); i < lights.environment_count; i++) {
        exposed *= f32(any(relative < lights.environments[i].box_min) || any(relative > lights.environments[i].box_max));
    }
    let patches = value_noise((relative.xz + eye.position.xz) * 1.3);
    let level = smoothstep(0.25, 0.8, mesh_normal.y);
    // Water fills a surface's pores, which darkens it, and stands where it is level.
    let wet = lights.open_air.wet * exposed;
    // Open water is smooth, and takes no snow.
    let snow = saturate(lights.open_air.snow * 2.6 * level - 0.9 * patches) * exposed * step(0.15, dry.roughness);
    var s = dry;
    s.base_color = mix(s.base_color * (1.0 - 0.4 * wet * s.roughness), SNOW_COLOR, snow);
    s.roughness = mix(s.roughness * (1.0 - wet * level * (0.4 + 0.35 * patches)), 0.8, snow);
    s.metallic *= 1.0 - snow;
    s.normal = normalize(mix(s.normal, mesh_normal, 0.7 * snow));
    return s;
}
