use crate::*;

fn bake_in(home: &Path) -> (Vec<Event>, bool) {
    let mut scene = Scene::new();
    block(&mut scene, [0.2; 3], [0.0; 3]);
    let mut studio = Studio::open(scene, Options { bake: true, ..options(home) });
    let was_cached = studio.scene().baked_light().is_some();
    let events = wait_for(&mut studio, |event| *event == Event::Baked);
    assert!(studio.scene().baked_light().is_some());
    (events, was_cached)
}

#[test]
fn light_is_baked_once_and_again_if_its_cache_is_damaged() {
    let home = tempfile::tempdir().unwrap();
    assert!(!bake_in(home.path()).1);
    assert!(bake_in(home.path()).1);

    let entry = Home::at(home.path()).baked_light().read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::File::options().write(true).open(&entry).unwrap().set_len(100).unwrap();
    let (events, was_cached) = bake_in(home.path());
    assert!(!was_cached && has_notice(&events, &entry.display().to_string()));
    assert!(bake_in(home.path()).1);
}

#[test]
fn a_cache_that_cannot_be_written_is_reported() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(has_notice(&bake_in(file.path()).0, "cannot keep the baked light"));
}

#[test]
fn the_room_is_lit_warmly_from_its_first_frame() {
    let home = tempfile::tempdir().unwrap();
    let studio = Studio::open(moodroom_studio::Room::studio(), Options { bake: true, ..options(home.path()) });
    let [mean, ..] = studio.scene().baked_light().unwrap().probes.as_ref().unwrap().probes[0];
    assert!(mean.x > mean.z && studio.interface().bake.is_some());
}
