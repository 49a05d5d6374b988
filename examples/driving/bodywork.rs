//! The parts of `data/car.toml` that move, light up or mirror.

use crate::car::{Car, GEARS, MAX_RPM};
use anyhow::{Context, Result};
use glam::Quat;
use moodroom_assets::{ObjectId, Scene};
use moodroom_renderer::Gpu;
use moodroom_scenery::LookingGlass;

const WHEEL_RADIUS: f32 = 0.32;
/// Radians, from the centre to either lock, and across a dial.
const STEERING_LOCK: f32 = 4.7;
const DIAL: f32 = 4.2;

pub struct Bodywork {
    car: ObjectId,
    wheels: [ObjectId; 4],
    /// The steering wheel and the two needles, each with its turn at rest.
    spindles: [(ObjectId, Quat); 3],
    lights: [ObjectId; 3],
}

impl Bodywork {
    pub fn find(scene: &mut Scene) -> Result<Self> {
        let [car] = scene.find_each(["car"])?;
        scene.set_visible(car, true);
        let at_rest = |id| (id, scene.object(id).map_or(Quat::IDENTITY, |it| it.transform.rotation));
        Ok(Self {
            car,
            wheels: scene.find_each(["front left", "front right", "rear left", "rear right"])?,
            spindles: scene.find_each(["steering wheel", "rev needle", "speed needle"])?.map(at_rest),
            lights: scene.find_each(["headlights", "brake lights", "reversing lights"])?,
        })
    }

    pub fn show(&self, scene: &mut Scene, car: &Car, headlights: bool) {
        scene.edit(self.car, |it| it.transform = car.world_from_car.into());
        let spin = Quat::from_rotation_x(-car.travelled / WHEEL_RADIUS);
        for (wheel, angle) in self.wheels.into_iter().zip(car.wheel_angles()) {
            scene.edit(wheel, |it| it.transform.rotation = Quat::from_rotation_y(angle) * spin);
        }
        let angles = [car.steering * STEERING_LOCK, -DIAL * car.rpm / MAX_RPM, -DIAL * car.speed.abs() / 20.0];
        for ((spindle, at_rest), angle) in self.spindles.into_iter().zip(angles) {
            scene.edit(spindle, |it| it.transform.rotation = at_rest * Quat::from_rotation_z(angle));
        }
        let are_lit = [headlights, car.brake > 0.0, GEARS[car.gear].pull < 0.0];
        self.lights.into_iter().zip(are_lit).for_each(|(light, is_lit)| scene.set_visible(light, is_lit));
    }
}

pub fn mirrors(gpu: &Gpu, scene: &mut Scene) -> Result<Vec<LookingGlass>> {
    const CURVATURES: [f32; 3] = [1.4, 1.4, 0.7];
    let glasses = scene.find_each(["left mirror", "right mirror", "rear mirror"])?.into_iter().zip(CURVATURES);
    let mirrors = glasses.map(|(glass, curvature)| Some(LookingGlass::new(gpu, scene, glass)?.convex(curvature)));
    mirrors.collect::<Option<_>>().context("a mirror must be a flat shape")
}
