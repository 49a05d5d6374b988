use super::*;
use glam::{Vec2, Vec3};
use moodroom_assets::{Light, LightKind, Material, Mesh, Object, ObjectId, PaintLayer, Picker, Sky, Sun};

fn block(scene: &mut Scene, size: Vec3, at: Vec3) -> ObjectId {
    let mesh = scene.add_mesh(Mesh::cuboid(size)).unwrap();
    let material = scene.add_material(Material::matte(Vec3::splat(0.5)));
    scene.add(Object::shape(mesh, material).at(at))
}

fn finish(baking: &mut Baking, scene: &mut Scene) -> Arc<BakedLight> {
    let mut events = Vec::new();
    while events.is_empty() {
        std::thread::sleep(std::time::Duration::from_millis(2));
        baking.update(scene, Scene::clone, false, 0.1, &mut events);
    }
    assert_eq!(events, [Event::Baked]);
    scene.baked_light().unwrap().clone()
}

#[test]
fn only_what_the_baker_sees_is_an_edit() {
    let mut scene = Scene::new();
    let [still, moving] = [Vec3::ZERO, Vec3::X].map(|at| block(&mut scene, Vec3::ONE, at));
    scene.edit(moving, |it| it.movable = true);
    let [of_still, of_moving] = [still, moving].map(|id| scene.placed(id).unwrap().shape.material);
    let mut watch = Watch::new(&scene);
    let mut is_edit = |edit: &dyn Fn(&mut Scene)| {
        edit(&mut scene);
        watch.follow(&scene) == Some(Alteration::Edit)
    };
    assert!(!is_edit(&|scene| scene.edit(moving, |it| it.transform.translation.y = 1.0)));
    assert!(!is_edit(&|scene| scene.edit(still, |it| it.name = "renamed".into())));
    assert!(!is_edit(&|scene| scene.edit_material(of_moving, |it| it.metallic = 1.0)));
    assert!(!is_edit(&|scene| scene.set_property(of_still, "time", 1.0)));
    assert!(!is_edit(&|scene| scene.set_baked_light(None)));
    assert!(is_edit(&|scene| scene.edit(still, |it| it.transform.translation.y = 1.0)));
    assert!(is_edit(&|scene| scene.edit_material(of_still, |it| it.base_color.x = 1.0)));
    assert!(is_edit(&|scene| _ = scene.add(Object::light(Light::new(LightKind::Point, 1.0)))));
    assert!(is_edit(&|scene| scene.edit(moving, |it| it.movable = false)));
    assert!(is_edit(&|scene| scene.remove(still)));
}

#[test]
fn the_old_light_stays_until_edits_pause_and_painting_ends_and_then_the_last_edit_is_baked() {
    let (home, mut scene) = (tempfile::tempdir().unwrap(), Scene::new());
    let id = block(&mut scene, Vec3::splat(0.2), Vec3::ZERO);
    let options = Options { quality: Quality::Draft, ..Options::new(Home::at(home.path())) };
    let mut baking = Baking::start(&mut scene, |_| None, &options, &mut Vec::new());
    let old = finish(&mut baking, &mut scene);
    for step in 1..20 {
        scene.set_sun(Sun::new(Vec3::Y, step as f32));
        baking.update(&mut scene, Scene::clone, false, 0.1, &mut Vec::new());
    }
    baking.update(&mut scene, Scene::clone, true, 9.0, &mut Vec::new());
    assert!(baking.percent().is_none() && Arc::ptr_eq(scene.baked_light().unwrap(), &old));

    baking.update(&mut scene, Scene::clone, false, 0.1, &mut Vec::new());
    assert!(baking.percent().is_some());
    scene.edit(id, |it| it.transform.translation.x = 1.0);
    let new = finish(&mut baking, &mut scene);
    assert!(new.lighting == scene.lighting().fingerprint() && new.place_of(&scene.placed(id).unwrap()).is_some());
}

#[test]
fn a_glimpse_inside_a_glowing_box_is_the_sum_of_its_bounces_and_outside_there_is_none() {
    let mut scene = Scene::new();
    let id = block(&mut scene, Vec3::splat(4.0), Vec3::ZERO);
    scene.edit_material(scene.placed(id).unwrap().shape.material, |it| it.emissive = Vec3::ONE);
    scene.set_sky(Sky::Uniform(Vec3::Z));
    let light = |eye| Glimpse::from(eye, &scene, &Picker::new(&scene)).light(&scene);
    let [mean, ..] = light(Vec3::ONE).unwrap().probes.unwrap().probes[0];
    assert!(mean.abs_diff_eq(Vec3::ONE / (1.0 - 0.5), 0.1), "{mean}");
    assert!(light(Vec3::splat(9.0)).is_none());
}

#[test]
fn dabs_of_paint_leave_the_light_alone_until_together_they_would_show() {
    let (home, mut scene) = (tempfile::tempdir().unwrap(), Scene::new());
    let (mesh, white) =
        (scene.add_mesh(Mesh::plane(Vec2::ONE)).unwrap(), scene.add_material(Material::matte(Vec3::ONE)));
    let sheet = scene.add(Object::shape(mesh, white));
    block(&mut scene, Vec3::splat(0.1), Vec3::Y * 0.1);
    let options = Options { quality: Quality::Draft, ..Options::new(Home::at(home.path())) };
    let mut baking = Baking::start(&mut scene, |_| None, &options, &mut Vec::new());
    let bare = finish(&mut baking, &mut scene);

    let mesh = scene.placed(sheet).unwrap().mesh;
    let uvs = mesh.indices.iter().map(|&index| mesh.uvs[0][index as usize]).collect();
    scene.set_paint(sheet, Some(PaintLayer::blank(uvs, [16, 16])));
    // Each tile is 39 square centimetres.
    let is_relit = [7, 8, 9].map(|column| {
        scene.paint_tile_mut(sheet, [column, 8]).unwrap().fill([0, 0, 0, u16::MAX]);
        let light = finish(&mut baking, &mut scene);
        assert!(light.is_laid_out_as(&bare));
        !Arc::ptr_eq(&light, &bare)
    });
    assert_eq!(is_relit, [false, false, true]);
}
