//! The weather, and what it does to a place's own light.

use crate::*;
use moodroom_assets::{Light, LightKind, Sky, Sun, luminance};
use moodroom_scenery::Weather;
use moodroom_studio::{Forecast, Room};

/// The light on a surface that faces the sun, and the mean of the bounced light.
fn levels(scene: &Scene) -> Vec2 {
    let (lighting, texels) = (scene.lighting(), &scene.baked_light().unwrap().lightmaps[0].light);
    let shown = |(texel, light)| scene.relight().map_or(light, |relight| relight.texel(0, texel, light));
    let some = texels.iter().enumerate().step_by(13);
    let bounced = luminance(some.clone().map(shown).sum()) / some.count() as f32;
    Vec2::new(bounced * std::f32::consts::PI + luminance(lighting.sun.unwrap().illuminance) / 2.0, bounced)
}

#[test]
fn a_scene_keeps_its_light_until_asked_then_drifts_with_no_flash_and_no_new_bake_and_gets_it_back() {
    let (home, mut scene) = (tempfile::tempdir().unwrap(), Scene::new());
    block(&mut scene, [4.0, 0.2, 4.0], [0.0, -0.1, 0.0]);
    block(&mut scene, [0.5; 3], [0.0, 1.0, -1.0]);
    scene.add(Object::light(Light::new(LightKind::Point, 0.05)).named("lamp").at(Vec3::Y * 2.0));
    scene.set_daylight(Some(Sun::new(Vec3::ONE, 100.0)), Some(Sky::Uniform(Vec3::splat(5.0))));
    let options = Options { bake: true, quality: moodroom_baker::Quality::Draft, ..options(home.path()) };
    let mut studio = Studio::open(scene, options);
    wait_for(&mut studio, |event| *event == Event::Baked);
    act(&mut studio, [Action::Mood(moodroom_studio::MoodAction::Overrule(Some(moodroom_ml::Emotion::Awe)))]);
    walk(&mut studio, Vec2::ZERO, 1);
    let (own, baked) = (studio.scene().lighting(), studio.scene().baked_light().unwrap().clone());
    assert!(own.sun.unwrap().illuminance.x == 100.0 && studio.settings().open_air.is_none());

    let mut drift = |forecast| {
        let (mut events, start) = (act(&mut studio, [Action::Weather(forecast)]), Instant::now());
        // The frames that each of the last three steps took. A step is shown while the next is worked out.
        let mut frames = [0; 3];
        while !events.contains(&Event::Relit) {
            assert!(start.elapsed() < Duration::from_secs(300), "it never came, after {events:?}");
            std::thread::sleep(Duration::from_millis(20));
            let (before, steps) = (levels(studio.scene()), studio.light_changes());
            events.extend(studio.update(&Input::default(), 1.0 / 30.0));
            frames[0] += 1;
            let (change, most) = (levels(studio.scene()) / before, *frames.iter().max().unwrap());
            // The sun may go faster than the whole, as the sky brightens while it clouds over.
            assert!(
                change.max(change.recip()).cmplt(Vec2::new(1.2, 1.11).powf(most as f32)).all(),
                "{change} in {frames:?}"
            );
            if studio.light_changes() != steps {
                frames = [0, frames[0], frames[1]];
            }
            assert_eq!(studio.interface().bake, None);
        }
        studio.scene().clone()
    };
    let rainy =
        drift(Forecast::ByHand(Weather { cloud: 1.0, rain: 1.0, hour: 16.5, lamps: 0.5, ..Weather::default() }));
    assert!(rainy.lighting().lamps[0].light.intensity == 0.025 && rainy.find("precipitation").is_some());
    let again = drift(Forecast::Own);
    assert!(levels(&rainy).y < 0.6 * levels(&again).y && again.find("precipitation").is_none());
    assert!(
        again.lighting() == own
            && again.relight().is_none()
            && std::sync::Arc::ptr_eq(again.baked_light().unwrap(), &baked)
    );
}

#[test]
fn the_room_opens_in_its_afternoon_with_the_lamps_out() {
    let (home, room) = (tempfile::tempdir().unwrap(), Room::studio());
    let written = room.scene.lighting();
    let shown = Studio::open(room, options(home.path())).scene().lighting();
    let [written_sun, sun] = [&written, &shown].map(|lighting| lighting.sun.unwrap());
    assert!(sun.toward.abs_diff_eq(written_sun.toward, 0.01));
    assert!((sun.illuminance / written_sun.illuminance).abs_diff_eq(Vec3::ONE, 0.02));
    assert!(shown.lamps.is_empty() && !written.lamps.is_empty());
}
