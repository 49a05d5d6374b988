// Reads a sparse layer of paint through its page table. `stage/paint/pages.rs` describes the layout.

#import moodroom::eye::bilinear
#import moodroom::interface::Surface
#import moodroom::mesh::Located
#import moodroom::scene::{paint_pages, paint_tiles}

const TILE: f32 = 64.0;
const PAGE: f32 = 32.0;
const SLOT: f32 = 33.0;
const SLOTS_ACROSS: u32 = 32u;
const COARSEST: u32 = 6u;
// The words of a table's header.
const RELIEF_TABLE: u32 = 1u;
const LIMITS: u32 = 2u;
const FINEST: u32 = 3u;
const LEVELS: u32 = 4u;
// The metres that relief rises from one texel to the next, where it reads 1.
const STEEPEST: f32 = 0.004;
const PAINT_ROUGHNESS: f32 = 0.6;
const GLOSSY_ROUGHNESS: f32 = 0.3;

fn read_level(table: u32, tiles: vec2u, level: u32, uv: vec2f) -> vec4f {
    let extent = vec2f(tiles) * TILE / f32(1u << level);
    let texel = clamp(uv * extent - 0.5, vec2(0.0), extent - 1.0);
    let place = vec2u(texel / PAGE);
    // A block is 4 pages wide, which is 2 tiles at the finest level.
    let columns = ((tiles.x - 1u) >> (level + 1u)) + 1u;
    let block = paint_pages[paint_pages[table + LEVELS + level] + place.y / 4u * columns + place.x / 4u];
    let page = paint_pages[block + place.y % 4u * 4u + place.x % 4u];
    let slot = max(page, 1u) - 1u;
    let corner = vec2f(vec2(slot, slot / SLOTS_ACROSS) % SLOTS_ACROSS) * SLOT;
    let at = (corner + texel - vec2f(place) * PAGE + 0.5) / (SLOT * f32(SLOTS_ACROSS));
    return textureSampleLevel(paint_tiles, bilinear, at, slot / (SLOTS_ACROSS * SLOTS_ACROSS), 0.0) * f32(page != 0u);
}

fn read(table: u32, tiles: vec2u, level: f32, uv: vec2f) -> vec4f {
    let finer = min(u32(level), COARSEST - 1u);
    return mix(read_level(table, tiles, finer, uv), read_level(table, tiles, finer + 1u, uv), level - f32(finer));
}

// The coarsest level that takes in nothing from beside this UV island. See `stage/paint/shores.rs`.
fn seamless_level(table: u32, tiles: vec2u, uv: vec2f) -> f32 {
    let cell = min(vec2u(uv * vec2f(tiles) * 4.0), tiles * 4u - 1u);
    let word = paint_pages[paint_pages[table + LIMITS] + cell.y / 4u * tiles.x + cell.x / 4u];
    let shortfall = (word >> (cell.y % 4u * 8u + cell.x % 4u * 2u)) & 3u;
    return f32(select(5u - shortfall, COARSEST, shortfall == 0u));
}

fn with_paint(bare: Surface, at: Located, table: u32, uv: vec2f) -> Surface {
    let tiles = (vec2(paint_pages[table]) >> vec2(0u, 16u)) & vec2(0xffffu);
    // Not the derivative of a product with `tiles`: a buffer may read as zero outside the triangle.
    let sides = mat2x2(dpdx(uv) * vec2f(tiles) * TILE, dpdy(uv) * vec2f(tiles) * TILE);
    // The mean of the pixel's two sides in the log, so that paint seen at a slant stays sharp.
    let footprint = log2(max(dot(sides[0], sides[0]) * dot(sides[1], sides[1]), 1.0)) / 4.0;
    let finest = paint_pages[table + FINEST];
    let level = clamp(footprint - 0.5, f32(finest), seamless_level(table, tiles, uv));
#ifdef SHOW_ALBEDO
    let paint = read_level(table, tiles, finest, uv);
#else
    let paint = read(table, tiles, level, uv);
#endif

    var s = bare;
    var roughness = PAINT_ROUGHNESS;
#ifdef RELIEF
    let relief = read(paint_pages[table + RELIEF_TABLE], tiles, level, uv);
    roughness = mix(PAINT_ROUGHNESS, GLOSSY_ROUGHNESS, relief.a);
    // The height's gradient along the surface, from its rise to the next pixel each way (Mikkelsen 2010).
    let rises = ((relief.rg - relief.b) * STEEPEST) * sides;
    let across = mat2x3(cross(at.tangents.along_y, at.point.normal), cross(at.point.normal, at.tangents.along_x));
    let area = dot(at.tangents.along_x, across[0]);
    // Thick paint fills in the bumps of what is under it.
    let smoothed = mix(s.normal, at.point.normal, relief.a * paint.a);
    s.normal = normalize(smoothed * max(abs(area), 1e-18) - across * rises * sign(area));
#endif
    let showing = 1.0 - paint.a;
    s.base_color = s.base_color * showing + paint.rgb;
    s.roughness = mix(roughness, s.roughness, showing);
    s.metallic *= showing;
    s.emissive *= showing;
    s.transmission *= showing;
    return s;
}
