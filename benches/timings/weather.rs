//! One step of a drift: its sky, and its bounced light. And the lines that rain falls along.

use crate::stopwatch::{Feature, Stopwatch};
use anyhow::Result;
use glam::{Vec2, Vec3};
use moodroom_assets::{Material, Mesh, Object, Picker, Scene, Sky};
use moodroom_baker::{Baker, Mix, Quality, Relighting, bake};
use moodroom_scenery::{Daylight, Precipitation, Weather};
use std::sync::Arc;

pub const ALL: &[Feature] = &[
    Feature { name: "weather/sky", small: (1, "skies"), time: sky },
    Feature { name: "weather/relight", small: (100, "square metres"), time: relight },
    Feature { name: "weather/rain", small: (100, "square metres"), time: rain },
];

/// With a post for every four square metres.
fn yard(area: u32) -> Result<Scene> {
    let (mut scene, side, mut random) = (Scene::new(), (area as f32).sqrt(), fastrand::Rng::with_seed(1));
    let stone = scene.add_material(Material::matte(Vec3::splat(0.5)));
    let (floor, post) = (scene.add_mesh(Mesh::plane(Vec2::splat(side)))?, scene.add_mesh(Mesh::cuboid(Vec3::ONE))?);
    scene.add(Object::shape(floor, stone));
    for _ in 0..area / 4 {
        scene.add(Object::shape(post, stone).at(Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * side));
    }
    Ok(scene)
}

fn sky(count: u32, watch: &mut Stopwatch) -> Result<()> {
    let with_reflections =
        |step: u32| match Daylight::new(Weather { hour: 8.0 + step as f32, ..Weather::default() }).sky {
            Sky::Map(map, _) => Some(map.reflections()),
            Sky::Uniform(_) => None,
        };
    while watch.wants_more() {
        watch.time(|| (0..count).map(with_reflections).collect::<Vec<_>>());
    }
    Ok(())
}

fn relight(area: u32, watch: &mut Stopwatch) -> Result<()> {
    let scene = yard(area)?;
    let (own, mut relighting) =
        (Arc::new(Baker::coarse(&scene).finish()?), Relighting::new(bake(&scene, Quality::Draft)?.into()));
    let mix = Mix::Layered { layers: vec![(own.clone(), Vec3::splat(0.5)); 2], own };
    while watch.wants_more() {
        watch.time(|| relighting.relight(&mix, 1.1));
    }
    Ok(())
}

fn rain(area: u32, watch: &mut Stopwatch) -> Result<()> {
    let (scene, weather) = (yard(area)?, Weather { rain: 1.0, ..Weather::default() });
    let picker = Picker::new(&scene);
    while watch.wants_more() {
        let mut scene = scene.clone();
        watch.time(|| Precipitation::add_to(&mut scene, &picker, Vec3::Y * 1.6, &weather));
    }
    Ok(())
}
