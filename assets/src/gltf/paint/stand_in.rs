//! What other viewers show in place of a layer of paint: a see-through skin just above the painted surface.
//!
//! A layer is mostly empty and may be far larger than any texture. So the painted tiles are packed into pages, and the
//! triangles are cut along the tiles' edges.

use super::png;
use crate::{
    Alpha, BaseColor, Mesh, PaintLayer, PaintTile, Placed, Scene, TILE_SIDE, TileAt,
    gltf::{Origin, error::Result, import::Imported, nodes, patch::Patch},
    srgb8_from_linear,
};
use glam::{IVec2, Mat3, U16Vec2, U16Vec4, UVec2, Vec2, Vec3, Vec4};
use image::{DynamicImage, Rgb, RgbImage, RgbaImage};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

/// A tile on a page, with a border of its neighbours' texels for filtering.
const CELL: u32 = TILE_SIDE as u32 + 2;
/// So that a page fits 2,048 × 2,048 texels, which every viewer takes.
const CELLS_PER_PAGE: usize = 31 * 31;
/// The skin's height in metres on an object a metre wide. It grows with the root of the width, as larger things are
/// seen from farther off, where depth buffers are coarser.
const LIFT: f32 = 3e-4;
/// As the renderer shades paint.
const ROUGHNESS: f32 = 0.6;
const GLOSSY_ROUGHNESS: f32 = 0.3;
/// glTF's code for bilinear filtering. Mips would blend neighbouring cells.
const LINEAR: u32 = 9729;

/// Adds a node under the object's own, unless there is nothing to show. `tiles` is sorted.
pub(super) fn add(
    patch: &mut Patch,
    scene: &Scene,
    placed: &Placed,
    origin: Origin,
    layer: &PaintLayer,
    tiles: &[TileAt],
) -> Result<Option<usize>> {
    let posed = scene.deformed(placed);
    let skin = Skin::new(scene, placed, posed.as_ref().unwrap_or(placed.mesh), layer);
    let pages = tiles.par_chunks(CELLS_PER_PAGE).map(|tiles| (tiles, skin.page(tiles)));
    let pages = pages.filter(|(_, (mesh, _))| !mesh.indices.is_empty()).map(|(tiles, (mesh, colors))| {
        let relief = skin.relief_maps(tiles).into_iter().flatten().map(DynamicImage::from);
        Ok((mesh, [colors.into()].into_iter().chain(relief).map(|image| png(&image)).collect::<Result<Vec<_>>>()?))
    });
    let mut primitives = Vec::new();
    for (mesh, pngs) in pages.collect::<Result<Vec<_>>>()? {
        let sampler = patch.push("samplers", json!({"magFilter": LINEAR, "minFilter": LINEAR}));
        let add_texture = |png| {
            let image = patch.add_image(png)?;
            Ok(json!({"index": patch.push("textures", json!({"source": image, "sampler": sampler}))}))
        };
        let textures = pngs.into_iter().map(add_texture).collect::<Result<Vec<_>>>()?;
        let surface = json!({"baseColorTexture": textures[0], "metallicFactor": 0, "roughnessFactor": ROUGHNESS});
        let mut material = json!({"name": "Paint", "alphaMode": "BLEND", "pbrMetallicRoughness": surface});
        if let [_, normals, roughness] = &textures[..] {
            material["normalTexture"] = normals.clone();
            material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = roughness.clone();
        }
        if placed.material.unlit {
            patch.declare_extension("KHR_materials_unlit");
            material["extensions"] = json!({"KHR_materials_unlit": {}});
        }
        let mut primitive = patch.add_primitive(&mesh);
        primitive["material"] = patch.push("materials", material).into();
        primitives.push(primitive);
    }
    if primitives.is_empty() {
        return Ok(None);
    }
    let mut node = json!({"name": "Paint", "mesh": patch.push("meshes", json!({"primitives": primitives}))});
    let parent = patch.source.document.nodes.get(origin.node);
    let instances = parent.map(|parent| nodes::instances(&patch.source, parent)).transpose()?.flatten();
    if let Some(place) = instances.as_ref().and_then(|instances| instances.get(origin.instance)) {
        (node["translation"], node["rotation"], node["scale"]) =
            (json!(place.translation), json!(place.rotation), json!(place.scale));
    }
    patch.add_node(node, Some(origin.node)).map(Some)
}

/// Empties a stand-in from an earlier painting. Indices may not change, so its parts stay, shrunk to next to nothing.
pub(super) fn retire(patch: &mut Patch, node: usize) -> Result<()> {
    let index = |number: &Value| number.as_u64().map(|index| index as usize);
    let mesh = patch.item("nodes", node)?.as_object_mut().and_then(|node| node.shift_remove("mesh"));
    let Some(mesh) = mesh.as_ref().and_then(index) else { return Ok(()) };
    let primitives = patch.item("meshes", mesh)?["primitives"].as_array().cloned().unwrap_or_default();
    for (primitive, old) in primitives.iter().enumerate() {
        let speck = patch.add_primitive(&Mesh::plane(Vec2::ONE));
        patch.replace_primitive(mesh, primitive, speck)?;
        let material = index(&old["material"]).map(|material| &patch.json["materials"][material]);
        let textures = material.into_iter().flat_map(|material| {
            let surface = &material["pbrMetallicRoughness"];
            [&surface["baseColorTexture"], &surface["metallicRoughnessTexture"], &material["normalTexture"]]
        });
        let images = textures.filter_map(|texture| index(&patch.json["textures"][index(&texture["index"])?]["source"]));
        for image in Vec::from_iter(images) {
            let blank = patch.add_view(png(&RgbaImage::new(1, 1).into())?);
            let view = std::mem::replace(&mut patch.item("images", image)?["bufferView"], blank.into());
            index(&view).into_iter().for_each(|view| patch.discard_view(view));
        }
    }
    Ok(())
}

/// Takes a stand-in out of a scene that has the true layer.
pub(super) fn remove(scene: &mut Scene, imported: &Imported, node: usize) {
    for &(_, id) in imported.shapes_of(node) {
        let Some(shape) = scene.object(id).and_then(|object| object.as_shape().cloned()) else { continue };
        let textures = scene.material(shape.material).map(|material| material.textures.clone()).unwrap_or_default();
        textures.values().for_each(|texture| scene.remove_image(texture.image));
        scene.remove_material(shape.material);
        scene.remove_mesh(shape.mesh);
    }
    imported.nodes.get(node).copied().flatten().into_iter().for_each(|id| scene.remove(id));
}

struct Skin<'a> {
    mesh: &'a Mesh,
    layer: &'a PaintLayer,
    /// For each corner of each triangle, the way up to the skin in object space.
    lifts: Vec<[Vec3; 3]>,
    /// +1 for the front, and −1 too if the back is drawn.
    sides: &'static [f32],
    mask: Option<(BaseColor, f32)>,
    /// The mean width of a texel, in metres.
    texel_size: f32,
}

impl<'a> Skin<'a> {
    fn new(scene: &Scene, placed: &Placed, mesh: &'a Mesh, layer: &'a PaintLayer) -> Self {
        let (material, place) = (placed.material, Mat3::from(placed.world_from_object.matrix3));
        let world_from_object = if place.determinant().is_normal() { place } else { Mat3::IDENTITY };
        let object_from_world = world_from_object.inverse();
        let height = LIFT * (world_from_object.abs() * mesh.bounds().size()).length().sqrt();
        let triangles = || (0..mesh.triangles().len()).map(|triangle| mesh.triangle_positions(triangle));
        let normal = |[a, b, c]: [Vec3; 3]| (object_from_world.transpose() * (b - a).cross(c - a)).normalize_or_zero();
        // Corners in one place rise together, or the skin would crack along every crease.
        let mut around = FxHashMap::<_, Vec3>::default();
        for corners in triangles() {
            corners.into_iter().for_each(|corner| *around.entry(bits(corner)).or_default() += normal(corners));
        }
        let lift = |corner: Vec3, own: Vec3| {
            let shared = around[&bits(corner)].normalize_or_zero();
            object_from_world * if shared.dot(own) > 0.2 { shared } else { own } * height
        };
        let lifts = triangles().map(|corners| corners.map(|corner| lift(corner, normal(corners)))).collect();
        let mask = if let Alpha::Mask(cutoff) = material.alpha {
            Some((BaseColor::of(scene, material), cutoff))
        } else {
            None
        };
        let texels = U16Vec2::from(layer.size).as_vec2() * TILE_SIDE as f32;
        let perimeter = |[a, b, c]: [Vec3; 3]| f64::from(a.distance(b) + b.distance(c) + c.distance(a));
        let in_world: f64 = triangles().map(|corners| perimeter(corners.map(|at| world_from_object * at))).sum();
        let flat = layer.uvs.as_chunks().0.iter().map(|uvs: &[Vec2; 3]| uvs.map(|uv| (uv * texels).extend(0.0)));
        let texel_size = (in_world / flat.map(perimeter).sum::<f64>()) as f32;
        Self { mesh, layer, lifts, sides: if material.double_sided { &[1.0, -1.0] } else { &[1.0] }, mask, texel_size }
    }

    fn page(&self, tiles: &[TileAt]) -> (Mesh, RgbaImage) {
        let (size, corner_of) = cells(tiles.len());
        let (mut skin, mut image) = (Welded::default(), RgbaImage::new(size.x, size.y));
        tiles.iter().enumerate().for_each(|(cell, &at)| self.draw_tile(at, &mut image, corner_of(cell)));

        for (triangle, uvs) in self.layer.uvs.as_chunks::<3>().0.iter().enumerate() {
            let in_tiles @ [a, b, c] = uvs.map(|uv| uv * U16Vec2::from(self.layer.size).as_vec2());
            let [low, high] = [a.min(b).min(c), a.max(b).max(c)].map(Vec2::as_u16vec2);
            let first = tiles.partition_point(|at| at[0] < low.x);
            let in_columns = tiles.iter().enumerate().skip(first).take_while(|(_, at)| at[0] <= high.x);
            for (cell, &at) in in_columns.filter(|(_, at)| (low.y..=high.y).contains(&at[1]) && a != b) {
                let in_tile = in_tiles.map(|corner| corner - U16Vec2::from(at).as_vec2());
                let on_page = in_tile.map(|corner| corner_of(cell).as_vec2() + 1.0 + corner * TILE_SIDE as f32);
                let piece = clip_to_unit_square(in_tile);
                self.add_piece(&mut skin, triangle, &piece, on_page.map(|corner| corner / size.as_vec2()));
                if !piece.is_empty() {
                    self.cut_away(&mut image, corner_of(cell), triangle, on_page);
                }
            }
        }
        (skin.mesh, image)
    }

    /// A page's normal map and its metallic-roughness map, if it has thick paint.
    fn relief_maps(&self, tiles: &[TileAt]) -> Option<[RgbImage; 2]> {
        tiles.iter().find(|at| self.layer.relief.contains_key(*at))?;
        let (size, corner_of) = cells(tiles.len());
        let [mut normals, mut roughness] =
            [[128, 128, 255], [0, 255, 0]].map(|flat| RgbImage::from_pixel(size.x, size.y, Rgb(flat)));
        for (cell, slopes) in tiles.iter().enumerate().filter_map(|(cell, &at)| Some((cell, self.layer.slopes(at)?))) {
            for in_cell in cell_texels() {
                let within = in_cell.clamp(UVec2::ONE, UVec2::splat(TILE_SIDE as u32)) - 1;
                let (slope, at) =
                    (slopes[within.y as usize * TILE_SIDE + within.x as usize], corner_of(cell) + in_cell);
                // In a glTF normal map, green points toward the row above.
                let normal = Vec3::new(-slope.rise.x, slope.rise.y, self.texel_size).normalize_or(Vec3::Z);
                normals[at.into()] = Rgb((normal * 127.5 + 128.0).as_u8vec3().into());
                roughness[at.into()][1] = (255.0 * (1.0 - slope.gloss * (1.0 - GLOSSY_ROUGHNESS / ROUGHNESS))) as u8;
            }
        }
        Some([normals, roughness])
    }

    fn draw_tile(&self, at: TileAt, image: &mut RgbaImage, corner: UVec2) {
        const SIDE: IVec2 = IVec2::splat(TILE_SIDE as i32);
        let neighbour = |step: IVec2| {
            self.layer.tiles.get(&U16Vec2::try_from(U16Vec2::from(at).as_ivec2() + step).ok()?.to_array())
        };
        let own: &PaintTile = &self.layer.tiles[&at];
        // Viewers filter colour and alpha apart, so a clear texel takes the tile's colour: black would make a fringe.
        let usual: Vec4 = own.iter().map(|&texel| U16Vec4::from(texel).as_vec4()).sum();
        for in_cell in cell_texels() {
            let (step, within) = ((in_cell.as_ivec2() - 1).div_euclid(SIDE), (in_cell.as_ivec2() - 1).rem_euclid(SIDE));
            let tile = if step == IVec2::ZERO { Some(own) } else { neighbour(step).map(|tile| &**tile) };
            let texel = tile.map_or([0; 4], |tile| tile[(within.y * SIDE.x + within.x) as usize]);
            let paint = if texel[3] > 0 { U16Vec4::from(texel).as_vec4() } else { usual };
            let [r, g, b] = (paint.truncate() / paint.w).to_array().map(srgb8_from_linear);
            image[(corner + in_cell).into()] = [r, g, b, ((u32::from(texel[3]) + 128) / 257) as u8].into();
        }
    }

    /// Clears the paint over a triangle wherever its material's mask leaves a hole.
    fn cut_away(&self, image: &mut RgbaImage, corner: UVec2, triangle: usize, on_page: [Vec2; 3]) {
        let Some((color, cutoff)) = &self.mask else { return };
        let [a, b, c] = on_page.map(|corner| (corner - on_page[0]).extend(1.0));
        let weights_from_page = Mat3::from_cols(a, b, c).inverse();
        for at in cell_texels().map(|in_cell| corner + in_cell) {
            let weights = weights_from_page * (at.as_vec2() + 0.5 - on_page[0]).extend(1.0);
            if weights.cmpge(Vec3::splat(-1e-3)).all() && color.at(self.mesh, triangle, weights).w < *cutoff {
                image[at.into()][3] = 0;
            }
        }
    }

    /// `piece` is a convex polygon on the triangle, in barycentric weights.
    fn add_piece(&self, skin: &mut Welded, triangle: usize, piece: &[Vec3], uvs: [Vec2; 3]) {
        let has_normals = !self.mesh.normals.is_empty();
        let normals = has_normals.then(|| self.mesh.triangles()[triangle].map(|i| self.mesh.normals[i as usize]));
        for &side in self.sides {
            let vertex = |&weights: &Vec3| {
                let blend = |corners: [Vec3; 3]| Mat3::from_cols(corners[0], corners[1], corners[2]) * weights;
                let position = blend(self.mesh.triangle_positions(triangle)) + blend(self.lifts[triangle]) * side;
                let normal = normals.map(|normals| blend(normals).normalize_or(Vec3::Y) * side);
                skin.vertex(position, normal, blend(uvs.map(|uv| uv.extend(0.0))).truncate())
            };
            let corners: Vec<_> = piece.iter().map(vertex).collect();
            let fan = (2..piece.len()).map(|i| if side > 0.0 { [0, i - 1, i] } else { [0, i, i - 1] });
            let fan = fan.map(|triangle| triangle.map(|corner| corners[corner]));
            skin.mesh.indices.extend(fan.filter(|[a, b, c]| a != b && b != c && c != a).flatten());
        }
    }
}

/// A mesh that holds each vertex once.
#[derive(Default)]
struct Welded {
    mesh: Mesh,
    known: FxHashMap<[[u32; 3]; 3], u32>,
}

impl Welded {
    fn vertex(&mut self, position: Vec3, normal: Option<Vec3>, uv: Vec2) -> u32 {
        *self.known.entry([position, normal.unwrap_or_default(), uv.extend(0.0)].map(bits)).or_insert_with(|| {
            self.mesh.positions.push(position);
            self.mesh.normals.extend(normal);
            self.mesh.uvs[0].push(uv);
            self.mesh.positions.len() as u32 - 1
        })
    }
}

/// Adding zero turns −0 into 0.
fn bits(vector: Vec3) -> [u32; 3] {
    (vector + 0.0).to_array().map(f32::to_bits)
}

/// The size of a page with so many cells, and where each begins.
fn cells(count: usize) -> (UVec2, impl Fn(usize) -> UVec2) {
    let columns = (count as f32).sqrt().ceil() as u32;
    let size = UVec2::new(columns, (count as u32).div_ceil(columns)) * CELL;
    (size, move |cell| UVec2::new(cell as u32 % columns, cell as u32 / columns) * CELL)
}

fn cell_texels() -> impl Iterator<Item = UVec2> {
    (0..CELL).flat_map(|y| (0..CELL).map(move |x| UVec2::new(x, y)))
}

/// The part of a triangle from (0, 0) to (1, 1), in barycentric weights (Sutherland and Hodgman 1974).
fn clip_to_unit_square([a, b, c]: [Vec2; 3]) -> Vec<Vec3> {
    let (xs, ys) = (Vec3::new(a.x, b.x, c.x), Vec3::new(a.y, b.y, c.y));
    let mut polygon = Vec3::AXES.to_vec();
    for depths in [xs, 1.0 - xs, ys, 1.0 - ys] {
        let old = std::mem::take(&mut polygon);
        for (&from, &to) in old.iter().zip(old.iter().cycle().skip(1)) {
            let (here, there) = (from.dot(depths), to.dot(depths));
            polygon.extend((here >= 0.0).then_some(from));
            polygon.extend((here * there < 0.0).then(|| from.lerp(to, here / (here - there))));
        }
    }
    if polygon.len() < 3 { Vec::new() } else { polygon }
}
