// The G-buffer: one target, of four words a pixel.
//
//   x  base colour (square roots, 3 × 8 bits), occlusion (8)
//   y  shading normal (octahedral, 2 × 12), roughness (8)
//   z  the mesh's normal (octahedral, 2 × 8), metallic (6), what `w` holds (2), reflectance (square root, 8)
//   w  pre-exposed light, as three 9-bit mantissas and a shared exponent
//
// A scene with no baked light and only plain materials needs two words, and is SLIM.
//
//   x  base colour (as above), roughness (7), whether the pixel is bumpy (1)
//   y  shading normal, the mesh's normal, and metallic in the bits that they leave:
//        not bumpy         2 × 12   the same   8
//        bumpy and rough   2 × 8    2 × 6      4
//        bumpy and glossy  2 × 10   2 × 5      2

#import moodroom::interface::Surface

const HOLDS_EMISSION: u32 = 0u;
const HOLDS_BAKED_LIGHT: u32 = 1u;
// Emission plus the baked light that the surface returns.
const HOLDS_BOTH: u32 = 2u;
// In steps of roughness. Below it, reflections are sharp enough to need a finer normal.
const ROUGH_FROM: u32 = 32u;
// A normal that leans less, by the cosine, can stand for the mesh's: 1°, or on gloss the 4° that 5 bits may miss.
const ROUGH_LEAN: f32 = 0.99985;
const GLOSSY_LEAN: f32 = 0.9976;
const PLAIN_REFLECTANCE: f32 = 0.04;
// The full layout has twice as many, so that a surface keeps its gloss when baked light arrives.
const ROUGHNESS_STEPS: f32 = 126.0;

struct Stored {
    // Its `emissive` is left black.
    surface: Surface,
    mesh_normal: vec3f,
    light: vec3f,
    holds: u32,
}

fn quantise(value: f32, steps: f32) -> u32 {
    return u32(i32(saturate(value) * steps + 0.5));
}

fn field(word: u32, first: u32, bits: u32) -> f32 {
    return f32(i32((word >> first) & ((1u << bits) - 1u)));
}

// One step is left unused, so that the axes are exact. `dither` is in steps, within ±0.5.
fn pack_normal(normal: vec3f, bits: u32, dither: f32) -> u32 {
    let n = normal / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    let folded = (1.0 - abs(n.yx)) * select(vec2(-1.0), vec2(1.0), n.xy >= vec2(0.0));
    let steps = f32((1u << bits) - 2u);
    let unit = select(folded, n.xy, n.z >= 0.0) * 0.5 + (0.5 + dither / steps);
    return quantise(unit.x, steps) | (quantise(unit.y, steps) << bits);
}

fn unpack_normal(word: u32, bits: u32) -> vec3f {
    let folded = vec2(field(word, 0u, bits), field(word, bits, bits)) * (2.0 / f32((1u << bits) - 2u)) - 1.0;
    let z = 1.0 - abs(folded.x) - abs(folded.y);
    let fold = max(-z, 0.0);
    return normalize(vec3(folded + select(vec2(fold), vec2(-fold), folded >= vec2(0.0)), z));
}

// Float exponents from 2^-15 up are stored; a mantissa of 256 stands for the exponent's own value.
const LEAST_EXPONENT: u32 = 112u;

fn pack_light(light: vec3f) -> u32 {
    let exponent = max(bitcast<u32>(max(light.r, max(light.g, light.b))) >> 23u, LEAST_EXPONENT);
    let mantissas = vec3u(vec3i(min(light * bitcast<f32>((262u - exponent) << 23u) + 0.5, vec3(511.0))));
    return mantissas.r | (mantissas.g << 9u) | (mantissas.b << 18u) | ((exponent - LEAST_EXPONENT) << 27u);
}

fn unpack_light(word: u32) -> vec3f {
    let unit = bitcast<f32>(((word >> 27u) + LEAST_EXPONENT - 8u) << 23u);
    return vec3(field(word, 0u, 9u), field(word, 9u, 9u), field(word, 18u, 9u)) * unit;
}

fn pack_color(color: vec3f) -> u32 {
    let root = sqrt(saturate(color));
    return quantise(root.r, 255.0) | (quantise(root.g, 255.0) << 8u) | (quantise(root.b, 255.0) << 16u);
}

fn unpack_color(word: u32) -> vec3f {
    let root = vec3(field(word, 0u, 8u), field(word, 8u, 8u), field(word, 16u, 8u)) / 255.0;
    return root * root;
}

#ifdef SLIM

// How y is shared out. Normals take their bits twice.
struct Shares {
    normal: u32,
    mesh_normal: u32,
    metallic_from: u32,
    metallic_steps: f32,
}

fn shares_of(x: u32) -> Shares {
    let bumpy = select(vec3(10u, 5u, 3u), vec3(8u, 6u, 15u), ((x >> 24u) & 127u) >= ROUGH_FROM);
    let shares = select(vec3(12u, 0u, 255u), bumpy, (x >> 31u) == 1u);
    return Shares(shares.x, shares.y, 2u * (shares.x + shares.y), f32(i32(shares.z)));
}

// `noise`, from 0 to 1, hides the steps of a bumpy pixel's normal.
fn pack_gbuffer(stored: Stored, noise: f32) -> vec4u {
    let s = stored.surface;
    let roughness = quantise(s.roughness, ROUGHNESS_STEPS);
    let lean = dot(s.normal, stored.mesh_normal);
    let is_all_or_no_metal = abs(s.metallic - 0.5) > 0.47;
    let is_rough = roughness >= ROUGH_FROM;
    let is_bumpy = (lean < select(GLOSSY_LEAN, ROUGH_LEAN, is_rough)) && (is_rough || is_all_or_no_metal);
    let x = pack_color(s.base_color) | (roughness << 24u) | (u32(is_bumpy) << 31u);
    let shares = shares_of(x);
    let mesh_normal = pack_normal(stored.mesh_normal, max(shares.mesh_normal, 2u), 0.0);
    let y = pack_normal(s.normal, shares.normal, select(0.0, noise - 0.5, is_bumpy))
        | select(0u, mesh_normal << (2u * shares.normal), is_bumpy)
        | (quantise(s.metallic, shares.metallic_steps) << shares.metallic_from);
    return vec4(x, y, 0u, 0u);
}

fn unpack_gbuffer(words: vec4u) -> Stored {
    let shares = shares_of(words.x);
    var s: Surface;
    s.base_color = unpack_color(words.x);
    s.reflectance = vec3(PLAIN_REFLECTANCE);
    s.specular = 1.0;
    s.occlusion = 1.0;
    s.normal = unpack_normal(words.y, shares.normal);
    s.roughness = field(words.x, 24u, 7u) / ROUGHNESS_STEPS;
    s.metallic = f32(i32(words.y >> shares.metallic_from)) / shares.metallic_steps;
    let mesh_normal = unpack_normal(words.y >> (2u * shares.normal), max(shares.mesh_normal, 2u));
    return Stored(s, select(s.normal, mesh_normal, shares.mesh_normal > 0u), vec3(0.0), HOLDS_EMISSION);
}

#else

fn pack_gbuffer(stored: Stored, noise: f32) -> vec4u {
    let s = stored.surface;
    return vec4(
        pack_color(s.base_color) | (quantise(s.occlusion, 255.0) << 24u),
        pack_normal(s.normal, 12u, 0.0) | (quantise(s.roughness, 2.0 * ROUGHNESS_STEPS) << 24u),
        pack_normal(stored.mesh_normal, 8u, 0.0) | (quantise(s.metallic, 63.0) << 16u) | (stored.holds << 22u)
            | (quantise(sqrt(s.reflectance.g), 255.0) << 24u),
        pack_light(stored.light),
    );
}

fn unpack_gbuffer(words: vec4u) -> Stored {
    let root = field(words.z, 24u, 8u) / 255.0;
    var s: Surface;
    s.base_color = unpack_color(words.x);
    s.reflectance = vec3(root * root);
    s.specular = f32(root > 0.0);
    s.occlusion = field(words.x, 24u, 8u) / 255.0;
    s.normal = unpack_normal(words.y, 12u);
    s.roughness = field(words.y, 24u, 8u) / (2.0 * ROUGHNESS_STEPS);
    s.metallic = field(words.z, 16u, 6u) / 63.0;
    return Stored(s, unpack_normal(words.z, 8u), unpack_light(words.w), (words.z >> 22u) & 3u);
}

#endif
