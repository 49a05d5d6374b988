//! Grass. Its blades are sorted into tiers, each with half as many as the one before, and seen from further. Each tier
//! is cut into square cells, which are ornaments, so the renderer draws only those that are near and in view.

mod ground;

use crate::{
    GardenError,
    garden::{Added, shader},
};
use fastrand::Rng;
use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use ground::Ground;
use moodroom_assets::{Aabb, Content, Material, MaterialId, Mesh, Object, Ornament, Scene, scene_file::Grass};
use std::collections::{BTreeMap, BTreeSet};

/// Metres. No blade is seen from further.
const FARTHEST: f32 = 50.0;
/// The blades a square metre that are left at a distance d are this over d³. As blades also widen with d, and are seen
/// more and more from the side, they go on hiding the same share of the ground.
const THINNING: f32 = 130_000.0;
/// Metres. About this much is added to d, so that the many near blades go sooner.
const HEAD_START: f32 = 3.3;
/// How many cells lie between the eye and the last blades of a tier.
const CELLS_IN_REACH: f32 = 3.0;
/// Cells lie at multiples of this many metres, so that the shader can round away the error in their places.
const SNAP: f32 = 0.125;
/// A blade's corners, across it from −1 to 1 and up it from 0 to 1, and its triangles.
type Outline = (&'static [Vec2], &'static [u32]);
const BENT: Outline = (&[Vec2::ZERO, Vec2::new(1.0, 0.45), Vec2::Y, Vec2::new(-1.0, 0.45)], &[0, 1, 3, 3, 1, 2]);
const STRAIGHT: Outline = (&[Vec2::NEG_X, Vec2::X, Vec2::Y], &[0, 1, 2]);
/// A flower at a blade's tip. The shader knows its corners by their being above 1.
const HEAD: Outline =
    (&[Vec2::new(-1.0, 3.0), Vec2::new(1.0, 3.0), Vec2::new(1.0, 5.0), Vec2::new(-1.0, 5.0)], &[0, 1, 3, 3, 1, 2]);
/// Every third blade below this rank may flower.
const FLOWERING: f32 = 36.0;
/// Wild grass is stiff: it leans no further than a blade that is this many times as tall as the mown ones.
const MOST_SUPPLE: f32 = 1.5;
/// Blades that are seen from further than this many metres are straight.
const BENT_WITHIN: f32 = 6.5;
/// How far a tip may be from above its root, in heights, and half the widest blade, in metres.
const MOST_LEAN: f32 = 1.8;
const MOST_WIDTH: f32 = 0.12;

/// The metres within which a blade is seen. One of a given `rank` is among that many a square metre that last longest.
fn reach(rank: f32) -> f32 {
    let metres = (THINNING / rank).cbrt();
    (metres / (1.0 + HEAD_START / metres)).min(FARTHEST)
}

/// The blades whose ranks lie between two.
#[derive(Clone, Copy)]
struct Tier {
    least: f32,
    most: f32,
}

impl Tier {
    fn all(density: f32) -> impl Iterator<Item = Self> {
        let below = |most: f32| Self { least: if reach(most / 2.0) < FARTHEST { most / 2.0 } else { 0.0 }, most };
        std::iter::successors(Some(below(density)), move |tier| (tier.least > 0.0).then(|| below(tier.least)))
    }

    /// A cell's, in metres.
    fn side(self) -> f32 {
        (reach(self.least) / CELLS_IN_REACH / SNAP).ceil() * SNAP
    }

    fn cell_at(self, at: Vec2) -> IVec2 {
        (at / self.side()).floor().as_ivec2()
    }

    fn corner(self, cell: IVec2) -> Vec3 {
        (cell.as_vec2() * self.side()).extend(0.0).xzy()
    }

    /// One cell's blades, evenly but not regularly spread. Every cell of the tier is an instance of it.
    fn patch(self, rng: &mut Rng, has_flowers: bool) -> Mesh {
        // Roberts's R2 sequence.
        const STRIDE: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
        let count = ((self.most - self.least) * self.side().powi(2)).round();
        let blade = |index: u32| {
            let stray = Vec2::new(rng.f32(), rng.f32()) / count.sqrt();
            let root = (STRIDE * index as f32 + stray).fract() * self.side();
            (root.extend(0.0).xzy(), self.least + (self.most - self.least) * (index as f32 + 0.5) / count)
        };
        blades((0..count as u32).map(blade), has_flowers)
    }
}

/// From each one's root and rank. All of a blade's corners lie at its root, until the shader unfolds it.
fn blades(roots: impl Iterator<Item = (Vec3, f32)>, has_flowers: bool) -> Mesh {
    let mut mesh = Mesh::default();
    for (index, (root, rank)) in roots.enumerate() {
        let flowers = has_flowers && rank < FLOWERING && index % 3 == 0;
        let blade = if reach(rank) < BENT_WITHIN { BENT } else { STRAIGHT };
        for (corners, triangles) in std::iter::once(blade).chain(flowers.then_some(HEAD)) {
            let first = mesh.uvs[0].len() as u32;
            mesh.indices.extend(triangles.iter().map(|corner| first + corner));
            mesh.uvs[0].extend(corners);
        }
        mesh.positions.resize(mesh.uvs[0].len(), root);
        mesh.normals.resize(mesh.uvs[0].len(), Vec3::Y);
        mesh.colors.resize(mesh.uvs[0].len(), Vec4::new(reach(rank), flowers.into(), 0.0, 1.0));
    }
    mesh
}

/// Cells that share a mesh.
struct Bed {
    tier: Tier,
    mesh: Mesh,
    /// Each with the box around its roots, in world space.
    cells: Vec<(IVec2, Aabb)>,
}

fn by_rule(ground: &Ground, grass: &Grass) -> Vec<Bed> {
    let rng = &mut Rng::with_seed(0);
    let has_flowers = grass.wild.is_some() && !grass.flowers.is_empty();
    let bed = |tier: Tier| Bed { tier, mesh: tier.patch(rng, has_flowers), cells: ground.cells(tier.side()) };
    Tier::all(grass.density).map(bed).collect()
}

fn from_points(points: &[Vec3]) -> Vec<Bed> {
    let square_metres = BTreeSet::from_iter(points.iter().map(|point| point.xz().floor().as_ivec2().to_array()));
    let density = points.len() as f32 / square_metres.len() as f32;
    let (tiers, mut cells) = (Vec::from_iter(Tier::all(density)), BTreeMap::<_, Vec<_>>::new());
    for &point in points {
        let [x, z] = point.xz().to_array().map(|along| u64::from(along.to_bits()));
        let rank = density * Rng::with_seed(x << 32 | z).f32();
        let tier = tiers.partition_point(|tier| tier.least > rank);
        let cell = tiers[tier].cell_at(point.xz());
        cells.entry((tier, cell.to_array())).or_default().push((point - tiers[tier].corner(cell), rank));
    }
    let bed = |((tier, cell), roots): ((usize, [i32; 2]), Vec<_>)| {
        let mesh = blades(roots.into_iter(), false);
        let roots = mesh.bounds().transformed(&Affine3A::from_translation(tiers[tier].corner(cell.into())));
        Bed { tier: tiers[tier], mesh, cells: vec![(cell.into(), roots)] }
    };
    cells.into_iter().map(bed).collect()
}

/// Gives the blades' material and their number, if there are any.
pub fn sow(
    scene: &mut Scene,
    turf: MaterialId,
    grass: &Grass,
    added: &mut Added,
) -> Result<Option<(MaterialId, u64)>, GardenError> {
    let shader = shader(include_str!("meadow/blade.wgsl"));
    // With any gloss, far blades would glint, and stand out from the ground.
    let blade = Material { roughness: 1.0, ior: 1.0, double_sided: true, keeps_shadow: true, ..Material::default() };
    let blade = Material { name: "blades of grass".into(), shader, ..blade }
        .with_property("height", grass.height)
        .with_property("green", grass.color)
        .with_property("dry", grass.dry);
    let (blade, beds, count) = match &grass.points {
        Some(points) => (blade, from_points(points), points.len() as u64),
        None => {
            let Some(ground) = Ground::of(scene, turf)? else { return Ok(None) };
            let kinds = ["first_flower", "second_flower", "third_flower"].into_iter().zip(grass.flowers.iter().cycle());
            let blade = kinds
                .fold(blade, |blade, (name, &color)| blade.with_property(name, color))
                .with_property("wild", grass.wild.unwrap_or(0.0))
                .with_property("ground", added.image(scene, ground.image(&grass.mown)))
                .with_property("chart", ground.chart.place())
                .with_property("levels", ground.levels);
            (blade, by_rule(&ground, grass), (ground.area() * f64::from(grass.density)).round() as u64)
        }
    };
    let (blade, meadow) = (scene.add_material(blade), scene.add(Object::new(Content::Group).named("meadow")));
    added.materials.push(blade);
    added.objects.push(meadow);

    let tallest = grass.wild.map_or(grass.height, |wild| wild.max(grass.height) + MOST_WIDTH);
    let margin = Vec3::splat(MOST_LEAN * tallest.min(MOST_SUPPLE * grass.height) + MOST_WIDTH).with_y(tallest);
    for Bed { tier, mesh, cells } in beds {
        let Ok(mesh) = scene.add_mesh(mesh) else { continue };
        added.meshes.push(mesh);
        for (cell, Aabb { min, max }) in cells {
            let bounds =
                Aabb { min: min - margin.with_y(0.0) - tier.corner(cell), max: max + margin - tier.corner(cell) };
            let object = Object::ornament(mesh, blade, Ornament { bounds, drawn_within: reach(tier.least) });
            scene.add(Object { parent: Some(meadow), ..object.at(tier.corner(cell)) });
        }
    }
    Ok(Some((blade, count)))
}
