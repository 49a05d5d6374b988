// Reads a sparse layer of paint through its page table. `stage/paint.rs` describes the layout.

#import moodroom::eye::bilinear
#import moodroom::interface::Surface
#import moodroom::scene::{paint_pages, paint_tiles}

const TILE: f32 = 64.0;
const SLOT: f32 = 65.0;
const SLOTS_ACROSS: u32 = 16u;
const COARSEST: u32 = 3u;
const PAINT_ROUGHNESS: f32 = 0.6;

fn read_level(table: u32, tiles: vec2u, level: u32, uv: vec2f) -> vec4f {
    let extent = vec2f(tiles) * TILE / f32(1u << level);
    let texel = clamp(uv * extent - 0.5, vec2(0.0), extent - 1.0);
    let tile = vec2u(texel / TILE);
    let columns = ((tiles.x - 1u) >> level) + 1u;
    let page = paint_pages[paint_pages[table + 1u + level] + tile.y * columns + tile.x];
    let slot = max(page, 1u) - 1u;
    let corner = vec2f(vec2(slot, slot / SLOTS_ACROSS) % SLOTS_ACROSS) * SLOT;
    let at = (corner + texel - vec2f(tile) * TILE + 0.5) / (SLOT * f32(SLOTS_ACROSS));
    return textureSampleLevel(paint_tiles, bilinear, at, slot / (SLOTS_ACROSS * SLOTS_ACROSS), 0.0) * f32(page != 0u);
}

fn with_paint(bare: Surface, table: u32, uv: vec2f) -> Surface {
    let tiles = (vec2(paint_pages[table]) >> vec2(0u, 16u)) & vec2(0xffffu);
#ifdef SHOW_ALBEDO
    let paint = read_level(table, tiles, 0u, uv);
#else
    // Not the derivative of a product with `tiles`: a buffer may read as zero outside the triangle.
    let sides = mat2x2(dpdx(uv) * vec2f(tiles) * TILE, dpdy(uv) * vec2f(tiles) * TILE);
    // The mean of the pixel's two sides in the log, so that paint seen at a slant stays sharp.
    let footprint = log2(max(dot(sides[0], sides[0]) * dot(sides[1], sides[1]), 1.0)) / 4.0;
    let level = clamp(footprint - 0.5, 0.0, f32(COARSEST));
    let finer = min(u32(level), COARSEST - 1u);
    let paint = mix(read_level(table, tiles, finer, uv), read_level(table, tiles, finer + 1u, uv), level - f32(finer));
#endif

    var s = bare;
    let showing = 1.0 - paint.a;
    s.base_color = s.base_color * showing + paint.rgb;
    s.roughness = mix(PAINT_ROUGHNESS, s.roughness, showing);
    s.metallic *= showing;
    s.emissive *= showing;
    s.transmission *= showing;
    return s;
}
