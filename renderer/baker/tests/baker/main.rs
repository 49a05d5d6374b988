//! Bakes small scenes whose light is known, and reads the lightmaps as a renderer does.

mod faults;
mod files;
mod progressive;
mod relighting;
mod truth;

use glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
use moodroom_assets::{BakedLight, Material, Mesh, Object, ObjectId, Picker, Ray, Scene, Sky, Transform};
use moodroom_baker::{Quality, bake};

/// A scene with no light but this sky.
fn under(sky: f32) -> Scene {
    let mut scene = Scene::new();
    scene.set_sky(Sky::Uniform(Vec3::splat(sky)));
    scene
}

fn grey(albedo: f32) -> Material {
    Material::matte(Vec3::splat(albedo))
}

fn add(scene: &mut Scene, mesh: Mesh, material: Material, at: impl Into<Transform>) -> ObjectId {
    let (mesh, material) = (scene.add_mesh(mesh).unwrap(), scene.add_material(material));
    scene.add(Object::shape(mesh, material).at(at))
}

/// A square that faces up.
fn square(side: f32) -> Mesh {
    Mesh::plane(Vec2::splat(side))
}

/// A box whose walls face inward.
fn room(size: Vec3) -> Mesh {
    let Mesh { positions, mut indices, .. } = Mesh::cuboid(size);
    indices.reverse();
    Mesh::new(positions, indices)
}

fn turned(rotation: Quat, translation: Vec3) -> Affine3A {
    Affine3A::from_rotation_translation(rotation, translation)
}

struct Baked {
    light: BakedLight,
    picker: Picker,
}

impl Baked {
    fn draft(scene: &Scene) -> Self {
        Self::new(scene, bake(scene, Quality::Draft).unwrap())
    }

    fn new(scene: &Scene, light: BakedLight) -> Self {
        Self { light, picker: Picker::new(scene) }
    }

    /// The light and the slope where a ray ends.
    fn with_slope(&self, origin: Vec3, toward: Vec3) -> (Vec3, Vec3) {
        let hit = self.picker.cast(Ray { origin, direction: toward.normalize() }, 1e6).unwrap();
        let place = &self.light.places[&hit.object];
        let map = &self.light.lightmaps[place.lightmap as usize];
        let uv: Vec2 = (0..3).map(|i| place.uvs[3 * hit.triangle as usize + i] * hit.barycentrics[i]).sum();
        let at = (uv * place.scale + place.offset) * UVec2::from(map.size).as_vec2() - 0.5;
        let (first, share) = ((at.y as u32 * map.size[0] + at.x as u32) as usize, at.fract());
        let row = |first: usize| map.light.get(first).unwrap().lerp(map.light.get(first + 1).unwrap(), share.x);
        let [x, y, z, _] = map.slope[first].map(|part| f32::from(part) / 127.0 * moodroom_assets::Lightmap::MAX_SLOPE);
        (row(first).lerp(row(first + map.size[0] as usize), share.y), Vec3::new(x, y, z))
    }

    fn seen(&self, origin: Vec3, toward: Vec3) -> Vec3 {
        self.with_slope(origin, toward).0
    }

    /// The green light on what lies at height 0.
    fn on_floor(&self, x: f32, z: f32) -> f32 {
        self.seen(Vec3::new(x, 0.01, z), Vec3::NEG_Y).y
    }

    /// The green light in many directions from a point.
    fn all_around(&self, origin: Vec3) -> impl Iterator<Item = f32> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..20_000).map(move |_| self.seen(origin, Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5).y)
    }

    /// What the nearest probe gives a normal.
    fn probe(&self, position: Vec3, normal: Vec3) -> f32 {
        let grid = self.light.probes.as_ref().unwrap();
        let size = glam::UVec3::from(grid.size);
        let cell = ((position - grid.bounds.min) / grid.bounds.size() * size.as_vec3()).as_uvec3().min(size - 1);
        let [constant, x, y, z] = grid.probes[(cell.x + size.x * (cell.y + size.y * cell.z)) as usize];
        (constant + x * normal.x + y * normal.y + z * normal.z).y
    }
}

#[track_caller]
fn assert_near(value: f32, truth: f32, share: f32) {
    assert!((value - truth).abs() <= share * truth.abs(), "{value} is not within {share} of {truth}");
}
