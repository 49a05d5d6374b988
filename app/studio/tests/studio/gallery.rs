//! The gallery's rules, and its files when things go wrong.

use crate::{act, act_until, has_notice, look_at, options, place, wait_for, walk};
use glam::{Affine3A, Quat, Vec2, Vec3};
use moodroom_assets::{Content, Object, Slot};
use moodroom_studio::{Action, Event, Place, Studio};
use std::{fs, path::Path};

const WALL: Vec3 = Vec3::new(0.0, 1.5, 2.99);

/// It is on the wall behind the start.
fn place_with_gallery() -> Place {
    let mut place = place();
    let turn = Quat::from_rotation_y(std::f32::consts::PI);
    let world_from_mark = Affine3A::from_scale_rotation_translation(Vec3::new(3.0, 0.9, 1.0), turn, WALL);
    let gallery = Some(place.scene.add(Object::new(Content::Group).at(world_from_mark)));
    Place { gallery, ..place }
}

/// The visitor looks at the gallery.
pub fn enter(home: &Path) -> Studio {
    let mut studio = Studio::open(place_with_gallery(), options(home));
    look_at(&mut studio, WALL);
    studio
}

/// Paints the canvas all over, and hangs it at the wall's bare end.
fn hang_one(studio: &mut Studio, home: &Path) -> Vec<Event> {
    image::RgbImage::from_pixel(4, 3, [200, 30, 30].into()).save(home.join("red.png")).unwrap();
    studio.open_picture(&home.join("red.png"));
    wait_for(studio, |event| matches!(event, Event::Imported { .. }));
    look_at(studio, WALL + Vec3::X * 1.4);
    let events = act_until(studio, [Action::Use], |event| matches!(event, Event::Hung { .. }));
    assert!(events.contains(&Event::Cleared), "{events:?}");
    events
}

fn paintings(studio: &Studio) -> usize {
    studio.scene().objects().filter(|(_, object)| object.name == "painting").count()
}

#[test]
fn a_blank_canvas_cannot_be_hung_and_what_hangs_is_not_baked_or_painted() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = enter(home.path());
    act(&mut studio, [Action::Use]);
    assert_eq!(studio.interface().prompt, None);

    let shapes = studio.scene().shapes().count();
    hang_one(&mut studio, home.path());
    assert_eq!((paintings(&studio), studio.scene().shapes().count()), (1, shapes));
    look_at(&mut studio, WALL);
    assert!(act(&mut studio, [Action::Use]).contains(&Event::Canvas { number: 1 }));
    assert_eq!(paintings(&studio), 0);
    drop(studio);
    assert!(!home.path().join("paintings/gallery/1.toml").exists());
}

#[test]
fn a_damaged_entry_is_reported_and_the_others_hang() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = enter(home.path());
    (0..2).for_each(|_| _ = hang_one(&mut studio, home.path()));
    drop(studio);
    fs::write(home.path().join("paintings/gallery/1.toml"), "date = '2027-01-01'\nsize = [0, nan]").unwrap();
    let mut studio = enter(home.path());
    while paintings(&studio) == 0 {
        act(&mut studio, []);
    }
    assert!(studio.interface().notices.iter().any(|text| text.contains("1.toml cannot be shown")));
    assert_eq!(paintings(&studio), 1);
}

#[test]
fn an_entry_that_is_huge_or_has_no_day_for_its_date_is_refused() {
    let (home, padded) = (tempfile::tempdir().unwrap(), format!("date = '2027-01-01' #{}", "-".repeat(1 << 20)));
    let folder = home.path().join("paintings/gallery");
    fs::create_dir_all(&folder).unwrap();
    for (number, date) in (1..).zip(["date = '2027-02-30'", r#"date = "\u001b[2J""#, &padded, "date = '2027-01-31'"]) {
        image::RgbImage::new(4, 3).save(folder.join(format!("{number}.jpg"))).unwrap();
        fs::write(folder.join(format!("{number}.toml")), format!("{date}\nsize = [1, 0.75]")).unwrap();
    }
    let mut studio = Studio::open(place_with_gallery(), options(home.path()));
    let events = wait_for(&mut studio, |event| matches!(event, Event::Hung { .. }));
    assert!(events.contains(&Event::Hung { canvas: 4, emotion: None, date: "2027-01-31".into() }), "{events:?}");
    assert!((1..4).all(|number| has_notice(&events, &format!("{number}.toml cannot be shown"))), "{events:?}");
}

#[test]
fn a_gallery_that_cannot_be_saved_says_so_and_is_saved_once_it_can_be() {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("paintings")).unwrap();
    fs::write(home.path().join("paintings/gallery"), "in the way").unwrap();
    let mut studio = enter(home.path());
    assert!(has_notice(&hang_one(&mut studio, home.path()), "cannot save the gallery"));
    assert_eq!(paintings(&studio), 1);

    fs::remove_file(home.path().join("paintings/gallery")).unwrap();
    drop(studio);
    assert!(["1.toml", "1.jpg"].iter().all(|name| home.path().join("paintings/gallery").join(name).is_file()));
}

#[test]
fn a_crowded_wall_is_read_finely_only_while_one_stands_close() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("paintings/gallery");
    fs::create_dir_all(&folder).unwrap();
    for number in 2..20 {
        image::RgbImage::new(800, 600).save(folder.join(format!("{number}.jpg"))).unwrap();
        fs::write(folder.join(format!("{number}.toml")), "date = '2027-01-01'\nsize = [1, 0.75]").unwrap();
    }
    let widths = |studio: &Studio| {
        let scene = studio.scene();
        let hung = scene.objects().filter(|(_, it)| it.name == "painting").filter_map(|(id, _)| scene.drawn(id));
        Vec::from_iter(hung.map(|it| scene.image(it.material.textures[&Slot::BaseColor].image).unwrap().size()[0]))
    };
    let mut studio = enter(home.path());
    while paintings(&studio) < 18 {
        act(&mut studio, []);
    }
    let are_small = |widths: &[u32]| widths.iter().all(|&width| width < 250);
    let mut go = |way: Vec2, is_done: &dyn Fn(&[u32]) -> bool| {
        walk(&mut studio, way, 2);
        let begun = std::time::Instant::now();
        while !is_done(&widths(&studio)) {
            assert!(begun.elapsed().as_secs() < 60, "{:?} at {}", widths(&studio), studio.camera().eye());
            act(&mut studio, []);
        }
    };
    go(Vec2::ZERO, &are_small);
    go(Vec2::Y, &|widths| widths.iter().any(|&width| width > 500) && widths.iter().any(|&width| width < 300));
    go(Vec2::NEG_Y, &are_small);
}
