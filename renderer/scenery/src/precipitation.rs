//! Rain and snow. Each drop falls along a line that ends where a ray from the sky first hits, so none gets indoors.

use crate::{Weather, errand::Errand};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use moodroom_assets::{
    Aabb, Alpha, CustomShader, Material, MaterialId, Mesh, MeshId, Object, ObjectId, Ornament, Picker, Ray, Scene,
};
use std::{f32::consts::TAU, iter::repeat_n};

/// Metres between lines, and how far from the eye each such grid reaches.
const GRIDS: [(f32, f32); 3] = [(0.2, 5.0), (0.3, 10.0), (1.0, 24.0)];
/// Metres that the eye may go before the lines are laid again.
const STRAY: f32 = 2.5;
/// Metres above the eye from which roofs are looked for.
const CEILING: f32 = 300.0;
/// On each line.
const DROPS: usize = 2;
const FLAKES: usize = 4;
/// Metres a second, of rain and of snow.
const SPEEDS: Vec2 = Vec2::new(7.0, 1.0);
/// The metres after which a line's drops repeat, as in the shader.
const PERIOD: f32 = 12.0;
/// Metres sideways for each metre of fall, in a gale. It goes in steps, as each needs new lines.
const MOST_SLANT: f32 = 0.4;
const SLANT_STEPS: f32 = 4.0;
/// A place is indoors if over this many of eight ways slanting up from it are blocked.
const MOST_BLOCKED: usize = 4;

/// Where the lines were laid for.
#[derive(Clone, Copy, PartialEq)]
struct Stand {
    eye: Vec3,
    slant: Vec2,
    /// On each line: of rain, and of snow.
    drops: [usize; 2],
}

/// The rain and the snow around the eye, as one ornament in a scene. It is there only while something falls.
#[derive(Default)]
pub struct Precipitation {
    /// None is seen within so many metres of the eye. It stands in for a roof that moves, such as a car's.
    pub dry_within: f32,
    shown: Option<(ObjectId, MeshId, MaterialId)>,
    stand: Option<Stand>,
    lines: Errand<(Stand, Mesh)>,
    /// Metres, of rain and of snow.
    fallen: Vec2,
}

impl Precipitation {
    /// Adds one moment of it to a scene at once, for a still picture.
    pub fn add_to(scene: &mut Scene, picker: &Picker, eye: Vec3, weather: &Weather) {
        if weather.rain + weather.snow > 0.0 {
            let (mut still, stand) = (Self::default(), Stand::of(eye, weather));
            still.show(scene, stand, stand.lines(picker));
            still.fall(scene, weather, 0.0);
        }
    }

    /// Keeps it around the eye, in the background, and lets it fall for `dt` seconds. `picker` follows the scene.
    pub fn update(&mut self, scene: &mut Scene, picker: &Picker, eye: Vec3, weather: &Weather, dt: f32) {
        if weather.rain + weather.snow <= 0.0 {
            return self.remove_from(scene);
        }
        if let Some((stand, lines)) = self.lines.take() {
            self.show(scene, stand, lines);
        }
        let stand = Stand::of(eye, weather);
        let serves = self.stand.is_some_and(|old| Stand { eye, ..old } == stand && old.eye.distance(eye) < STRAY);
        if !serves && !self.lines.is_out() {
            let picker = picker.clone();
            (self.stand, self.lines) = (Some(stand), Errand::start(move || (stand, stand.lines(&picker))));
        }
        self.fall(scene, weather, dt);
    }

    /// Has the roofs looked for again, after the scene has changed.
    pub fn forget_roofs(&mut self) {
        self.stand = None;
    }

    /// Takes it out of the scene.
    pub fn remove_from(&mut self, scene: &mut Scene) {
        let afresh = Self { dry_within: self.dry_within, ..Self::default() };
        if let Some((object, mesh, material)) = std::mem::replace(self, afresh).shown {
            scene.remove(object);
            scene.remove_mesh(mesh);
            scene.remove_material(material);
        }
    }

    fn show(&mut self, scene: &mut Scene, stand: Stand, lines: Mesh) {
        let Ok(mesh) = scene.add_mesh(lines) else { return };
        let material = match self.shown {
            Some((object, old_mesh, material)) => {
                scene.remove(object);
                scene.remove_mesh(old_mesh);
                material
            }
            None => scene.add_material(Material {
                name: "precipitation".into(),
                shader: Some(CustomShader::Code(include_str!("precipitation.wgsl").into())),
                alpha: Alpha::Blend,
                unlit: true,
                double_sided: true,
                ..Material::default()
            }),
        };
        scene.set_property(material, "slant", stand.slant);
        let reach = Vec3::splat(GRIDS[2].1 + PERIOD);
        let ornament = Ornament { bounds: Aabb { min: -reach, max: reach }, drawn_within: f32::INFINITY };
        let object = Object::ornament(mesh, material, ornament).named("precipitation").at(stand.eye);
        self.shown = Some((scene.add(Object { movable: true, ..object }), mesh, material));
    }

    fn fall(&mut self, scene: &mut Scene, weather: &Weather, dt: f32) {
        let Some((.., material)) = self.shown else { return };
        self.fallen = (self.fallen + SPEEDS * dt) % PERIOD;
        // Drops are not lit, but shown as bright as the picture's light would make them. Snow stays white in twilight.
        let brightness = 0.12 + 0.78 * (weather.toward_sun().y * 6.0 + 0.6 + weather.snow).clamp(0.0, 1.0);
        scene.set_property(material, "fallen", self.fallen);
        scene.set_property(material, "amounts", Vec2::new(weather.rain, weather.snow));
        scene.set_property(material, "brightness", brightness);
        scene.set_property(material, "dry_within", self.dry_within);
    }
}

impl Stand {
    fn of(eye: Vec3, weather: &Weather) -> Self {
        let steepness = (weather.wind * SLANT_STEPS).round() / SLANT_STEPS * MOST_SLANT;
        let drops = [DROPS * usize::from(weather.rain > 0.0), FLAKES * usize::from(weather.snow > 0.0)];
        Self { eye, drops, slant: Weather { wind: 1.0, ..*weather }.wind_velocity().normalize() * steepness }
    }

    /// The drops on each line, with the eye as the origin. The shader says what each vertex holds.
    fn lines(&self, picker: &Picker) -> Mesh {
        let (mut mesh, down) = (Mesh::default(), Vec3::new(self.slant.x, -1.0, self.slant.y));
        // A line is named by where it crosses y = 0, so that it stays put as the eye moves.
        let centre = self.eye.xz() + self.slant * self.eye.y;
        for (grid, (spacing, reach)) in (0u64..).zip(GRIDS) {
            let (middle, cells) = ((centre / spacing).as_ivec2(), (reach / spacing) as i32);
            let offsets = (-cells..=cells).flat_map(|x| (-cells..=cells).map(move |z| IVec2::new(x, z)));
            for offset in offsets.filter(|offset| offset.length_squared() <= cells * cells) {
                let cell = middle.wrapping_add(offset);
                let mut random =
                    fastrand::Rng::with_seed(((cell.x as u64) << 34) ^ ((cell.y as u32 as u64) << 2) ^ grid);
                let across = (cell.as_vec2() + Vec2::new(random.f32(), random.f32())) * spacing - centre;
                let at = Vec3::new(across.x, 0.0, across.y);
                let Some(floor) = floor_of(picker, self.eye + at, down) else { continue };
                for is_snow in repeat_n(0.0, self.drops[0]).chain(repeat_n(1.0, self.drops[1])) {
                    let (first, phase) = (mesh.positions.len() as u32, random.f32() - self.eye.y / PERIOD);
                    mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
                    mesh.positions.extend([at.with_y(floor - self.eye.y); 4]);
                    mesh.uvs[0].extend([[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(Vec2::from));
                    mesh.colors.extend([Vec4::new(phase.rem_euclid(1.0), random.f32(), is_snow, 1.0); 4]);
                }
            }
        }
        mesh
    }
}

/// The height at which the line through a point ends, unless that is indoors, by way of a skylight or a window.
fn floor_of(picker: &Picker, through: Vec3, down: Vec3) -> Option<f32> {
    let ray = Ray { origin: through - down * CEILING, direction: down.normalize() };
    let Some(hit) = picker.cast(ray, (CEILING + PERIOD) * down.length()) else { return Some(through.y - PERIOD) };
    let from = hit.position - down * 0.05;
    let is_blocked = |step: &u8| {
        let level = Vec2::from_angle((f32::from(*step) + 0.5) / 8.0 * TAU);
        picker.is_occluded(from, from + Vec3::new(level.x, 0.8, level.y) * PERIOD)
    };
    ((0..8).filter(is_blocked).count() <= MOST_BLOCKED).then_some(hit.position.y)
}
