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
//   y  shading normal (2 × 12), metallic (8); or, if bumpy, shading normal (2 × 8), the mesh's (2 × 6), metallic (4)

#import moodroom::interface::Surface

const HOLDS_EMISSION: u32 = 0u;
const HOLDS_BAKED_LIGHT: u32 = 1u;
// Emission plus the baked light that the surface returns.
const HOLDS_BOTH: u32 = 2u;
// A bumpy pixel's normal is as fine as an 8-bit normal map's. A smoother one's reflections would show the steps.
const BUMPY_FROM_ROUGHNESS: f32 = 0.25;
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

// One step is left unused, so that the axes are exact.
fn pack_normal(normal: vec3f, bits: u32) -> u32 {
    let n = normal / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    let folded = (1.0 - abs(n.yx)) * select(vec2(-1.0), vec2(1.0), n.xy >= vec2(0.0));
    let unit = select(folded, n.xy, n.z >= 0.0) * 0.5 + 0.5;
    let steps = f32((1u << bits) - 2u);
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

fn pack_gbuffer(stored: Stored) -> vec4u {
    let s = stored.surface;
    let is_bumpy = any(s.normal != stored.mesh_normal) && s.roughness >= BUMPY_FROM_ROUGHNESS;
    let bumpy = (pack_normal(stored.mesh_normal, 6u) << 16u) | (quantise(s.metallic, 15.0) << 28u);
    return vec4(
        pack_color(s.base_color) | (quantise(s.roughness, ROUGHNESS_STEPS) << 24u) | (u32(is_bumpy) << 31u),
        pack_normal(s.normal, select(12u, 8u, is_bumpy)) | select(quantise(s.metallic, 255.0) << 24u, bumpy, is_bumpy),
        0u,
        0u,
    );
}

fn unpack_gbuffer(words: vec4u) -> Stored {
    let is_bumpy = (words.x >> 31u) == 1u;
    var s: Surface;
    s.base_color = unpack_color(words.x);
    s.reflectance = vec3(PLAIN_REFLECTANCE);
    s.specular = 1.0;
    s.occlusion = 1.0;
    s.normal = unpack_normal(words.y, select(12u, 8u, is_bumpy));
    s.roughness = field(words.x, 24u, 7u) / ROUGHNESS_STEPS;
    s.metallic = select(field(words.y, 24u, 8u) / 255.0, field(words.y, 28u, 4u) / 15.0, is_bumpy);
    return Stored(s, select(s.normal, unpack_normal(words.y >> 16u, 6u), is_bumpy), vec3(0.0), HOLDS_EMISSION);
}

#else

fn pack_gbuffer(stored: Stored) -> vec4u {
    let s = stored.surface;
    return vec4(
        pack_color(s.base_color) | (quantise(s.occlusion, 255.0) << 24u),
        pack_normal(s.normal, 12u) | (quantise(s.roughness, 2.0 * ROUGHNESS_STEPS) << 24u),
        pack_normal(stored.mesh_normal, 8u) | (quantise(s.metallic, 63.0) << 16u) | (stored.holds << 22u)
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
