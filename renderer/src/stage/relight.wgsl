// Multiplies each texel of a lightmap by the coarse ratios around its spot, as `Relight::texel` does on the CPU.

struct Relight {
    unit: vec4f,
    typical: vec3f,
    floor: f32,
    low: vec3f,
    most_detail: f32,
    // Nits in a unit of the baked lightmaps, and of the relit ones.
    baked_scale: f32,
    relit_scale: f32,
    // The coarse texels in a row, and in all.
    width: u32,
    count: u32,
}

struct Page {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) layer: u32,
}

const LUMINANCE = vec3(0.2126, 0.7152, 0.0722);
const LARGEST_HALF: f32 = 65504.0;

@group(0) @binding(0) var<uniform> relight: Relight;
@group(0) @binding(1) var baked: texture_2d_array<f32>;
@group(0) @binding(2) var spots: texture_2d_array<u32>;
@group(0) @binding(3) var ratios: texture_2d<f32>;

// `ROW` in `relight.rs`.
const ROW: u32 = 4096u;

@vertex
fn cover(@builtin(vertex_index) corner: u32, @builtin(instance_index) layer: u32) -> Page {
    return Page(vec4(vec2f(vec2(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0), layer);
}

fn weighted(index: u32) -> vec4f {
    let ratio = textureLoad(ratios, vec2(index % ROW, index / ROW), 0) * relight.unit;
    return vec4(ratio.rgb, 1.0) * ratio.a;
}

@fragment
fn multiply(page: Page) -> @location(0) vec4f {
    let at = vec2u(page.pixel.xy);
    let light = textureLoad(baked, at, page.layer, 0).rgb * relight.baked_scale + relight.floor;
    let spot = textureLoad(spots, at, page.layer, 0).r;
    let is_somewhere = (spot & 0xffffffu) + relight.width + 1u < relight.count;
    let upper = select(0u, spot & 0xffffffu, is_somewhere);
    let lower = upper + relight.width;
    let share = vec2f(vec2(spot >> 24u, spot >> 28u) & vec2(15u)) / 16.0;
    let sum = mix(
        mix(weighted(upper), weighted(upper + 1u), share.x),
        mix(weighted(lower), weighted(lower + 1u), share.x),
        share.y,
    );
    let ratio = sum.rgb / max(sum.a, 1e-30);
    let explained = min(relight.most_detail * sum.a / max(dot(light, LUMINANCE), 1e-30), 1.0);
    let relit = light * select(relight.typical, mix(min(ratio, relight.low), ratio, explained), is_somewhere);
    return vec4(min(relit / relight.relit_scale, vec3(LARGEST_HALF)), 1.0);
}
