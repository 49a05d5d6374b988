//! Lights and spheres that are added to a scene to load the renderer.

use glam::{DVec3, Vec3};
use moodroom_assets::{Aabb, Light, LightKind, LightMode, Material, Mesh, Object, Scene};

const LIGHT_COLORS: [[f32; 3]; 3] = [[1.0, 0.4, 0.2], [0.2, 1.0, 0.4], [0.4, 0.2, 1.0]];

/// Point `n` of Roberts' R3 sequence, within the middle nine tenths of the box.
fn scattered(bounds: &Aabb, n: f64) -> Vec3 {
    let unit = (0.5 + n * DVec3::new(0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9)).fract_gl().as_vec3();
    bounds.centre() + 0.9 * bounds.size() * (unit - 0.5)
}

pub fn add_point_lights(scene: &mut Scene, bounds: &Aabb, count: u32) {
    let range = 0.1 * bounds.size().length();
    for k in 1..=count {
        let (color, intensity) = (LIGHT_COLORS[k as usize % 3].into(), range * range / 4.0);
        let light =
            Light { kind: LightKind::Point, color, intensity, range, casts_shadow: false, mode: LightMode::Live };
        scene.add(Object::light(light).at(scattered(bounds, k.into())));
    }
}

pub fn add_spheres(scene: &mut Scene, bounds: &Aabb, count: u32) {
    let sphere = Mesh { uvs: Default::default(), ..Mesh::sphere(0.002 * bounds.size().length(), 12, 6) };
    let Ok(mesh) = scene.add_mesh(sphere) else { return };
    let material = scene.add_material(Material { roughness: 0.5, ..Material::matte(Vec3::new(0.8, 0.3, 0.1)) });
    for m in 1..=count {
        scene.add(Object::shape(mesh, material).at(scattered(bounds, -f64::from(m))));
    }
}
