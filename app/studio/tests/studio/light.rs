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

#[test]
fn red_paint_makes_the_shelf_below_it_blush_once_the_painter_steps_back() {
    let open = |home: &Path| {
        let mut scene = Scene::new();
        block(&mut scene, [1.0, 0.2, 4.0], [0.0, -0.1, -0.5]);
        let canvas = block(&mut scene, [0.8, 0.6, 0.02], CANVAS);
        let shelf = block(&mut scene, [0.8, 0.02, 0.2], CANVAS + Vec3::new(0.0, -0.31, 0.1));
        let brush = block(&mut scene, [0.01; 3], BRUSHES[0]);
        scene.edit(brush, |brush| brush.movable = true);
        // With a light of its own, the scene's weather does not follow the painting's mood.
        let daylight = scene.lighting();
        daylight.sun.into_iter().for_each(|sun| scene.set_sun(sun));
        scene.set_sky(daylight.sky);
        let brushes = vec![Brush { object: brush, name: "red".into(), color: Vec3::X }];
        let place = Place { scene, canvas: Some(canvas), brushes, player: None, ..place() };
        (Studio::open(place, Options { bake: true, ..options(home) }), shelf)
    };
    let redness_when_baked = |studio: &mut Studio, shelf| {
        wait_for(studio, |event| *event == Event::Baked);
        let light = studio.scene().baked_light().unwrap();
        let place = &light.places[&shelf];
        let map = &light.lightmaps[place.lightmap as usize];
        let texel = |uv: &Vec2| ((uv * place.scale + place.offset) * glam::UVec2::from(map.size).as_vec2()).as_uvec2();
        let top_face = &place.uvs[12..18];
        let sum: Vec3 =
            top_face.iter().map(texel).map(|at| map.light.get((at.y * map.size[0] + at.x) as usize).unwrap()).sum();
        sum.x / sum.y
    };
    let home = tempfile::tempdir().unwrap();
    let (mut studio, shelf) = open(home.path());
    let bare = redness_when_baked(&mut studio, shelf);
    walk(&mut studio, Vec2::Y, 3);
    act(&mut studio, [Action::Use]);
    for row in -10..=10 {
        act(&mut studio, painting::stroke(&[-0.38, 0.38].map(|x| [x, 0.028 * row as f32])));
    }
    assert_eq!(studio.interface().bake, None);
    act(&mut studio, [Action::Leave]);
    let painted = redness_when_baked(&mut studio, shelf);
    assert!(painted > 1.1 * bare, "{bare} before and {painted} after");
}

#[test]
fn a_later_start_with_a_blank_canvas_reads_its_light_only_once() {
    let home = tempfile::tempdir().unwrap();
    let open = || {
        let mut scene = Scene::new();
        let canvas = Some(block(&mut scene, [0.8, 0.6, 0.02], CANVAS));
        let place = Place { scene, canvas, start: place().start, ..Place::default() };
        Studio::open(place, Options { bake: true, ..options(home.path()) })
    };
    wait_for(&mut open(), |event| *event == Event::Baked);
    let mut studio = open();
    let light = studio.scene().baked_light().unwrap().clone();
    (0..2).for_each(|_| _ = wait_for(&mut studio, |event| *event == Event::Baked));
    assert!(std::sync::Arc::ptr_eq(&light, studio.scene().baked_light().unwrap()));
}
