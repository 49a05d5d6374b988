// The G-buffer: one target of four words a pixel.
//
//   x  base colour (square roots, 3 × 8 bits), occlusion (8)
//   y  shading normal (octahedral, 2 × 12), roughness (8)
//   z  the mesh's normal (octahedral, 2 × 8), metallic (6), what `w` holds (2), reflectance (square root, 8)
//   w  pre-exposed light, as three 9-bit mantissas and a shared exponent

#import moodroom::interface::Surface

const HOLDS_EMISSION: u32 = 0u;
const HOLDS_BAKED_LIGHT: u32 = 1u;
// Emission plus the baked light that the surface returns.
const HOLDS_BOTH: u32 = 2u;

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

fn pack_gbuffer(stored: Stored) -> vec4u {
    let s = stored.surface;
    let root = sqrt(saturate(s.base_color));
    return vec4(
        quantise(root.r, 255.0) | (quantise(root.g, 255.0) << 8u) | (quantise(root.b, 255.0) << 16u)
            | (quantise(s.occlusion, 255.0) << 24u),
        pack_normal(s.normal, 12u) | (quantise(s.roughness, 255.0) << 24u),
        pack_normal(stored.mesh_normal, 8u) | (quantise(s.metallic, 63.0) << 16u) | (stored.holds << 22u)
            | (quantise(sqrt(s.reflectance.g), 255.0) << 24u),
        pack_light(stored.light),
    );
}

fn unpack_gbuffer(words: vec4u) -> Stored {
    let color = vec3(field(words.x, 0u, 8u), field(words.x, 8u, 8u), field(words.x, 16u, 8u));
    let root = vec4(color, field(words.z, 24u, 8u)) / 255.0;
    var s: Surface;
    s.base_color = root.rgb * root.rgb;
    s.reflectance = vec3(root.a * root.a);
    s.specular = f32(root.a > 0.0);
    s.occlusion = field(words.x, 24u, 8u) / 255.0;
    s.normal = unpack_normal(words.y, 12u);
    s.roughness = field(words.y, 24u, 8u) / 255.0;
    s.metallic = field(words.z, 16u, 6u) / 63.0;
    return Stored(s, unpack_normal(words.z, 8u), unpack_light(words.w), (words.z >> 22u) & 3u);
}
