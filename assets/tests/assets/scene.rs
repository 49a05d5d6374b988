use moodroom_assets::{
    Change, Content, Light, LightKind, Material, Mesh, Object, ObjectId, Revision, Scene,
    glam::{Affine3A, Vec3},
};

fn add_box(scene: &mut Scene, parent: Option<ObjectId>, at: Vec3) -> ObjectId {
    let (mesh, material) = (scene.add_mesh(Mesh::cuboid(Vec3::ONE)).unwrap(), scene.add_material(Material::default()));
    scene.add(Object { parent, ..Object::shape(mesh, material).at(at) })
}

/// A parent, its child, and an object that has nothing to do with them.
fn family() -> (Scene, [ObjectId; 3]) {
    let mut scene = Scene::new();
    let parent = add_box(&mut scene, None, Vec3::X);
    let ids = [parent, add_box(&mut scene, Some(parent), Vec3::Y), add_box(&mut scene, None, Vec3::Z)];
    (scene, ids)
}

#[test]
fn an_edit_logs_the_object_and_its_descendants_alone() {
    let (mut scene, [parent, child, _]) = family();
    let before = scene.revision();
    assert_eq!(scene.changes_since(before), Some(&[][..]));
    scene.edit(parent, |parent| parent.transform.scale = Vec3::splat(2.0));
    assert_eq!(scene.changes_since(before).unwrap(), [parent, child].map(Change::Object));
    assert_eq!(scene.world_from_object(child).unwrap().transform_point3(Vec3::ZERO), Vec3::new(1.0, 2.0, 0.0));
}

#[test]
fn a_foreign_or_forgotten_revision_says_that_anything_may_have_changed() {
    let (mut scene, [_, child, _]) = family();
    let long_ago = scene.revision();
    assert_eq!(scene.clone().changes_since(long_ago), None);
    assert_eq!(scene.changes_since(Revision::default()), None);
    for _ in 0..600_000 {
        let before = scene.revision();
        scene.edit(child, |_| ());
        assert_eq!(scene.changes_since(before).unwrap(), [Change::Object(child)]);
    }
    assert_eq!(scene.changes_since(long_ago), None);
}

#[test]
fn a_light_changes_the_lighting_when_its_parent_moves_hides_or_goes() {
    let (mut scene, [parent, ..]) = family();
    scene.add(Object { parent: Some(parent), ..Object::light(Light::new(LightKind::Point, 5.0)) });
    let mut lamps_after = |edit: &dyn Fn(&mut Scene)| {
        let before = scene.revision();
        edit(&mut scene);
        assert!(scene.changes_since(before).unwrap().contains(&Change::Lighting));
        scene.lighting().lamps.iter().map(|lamp| lamp.position()).collect::<Vec<_>>()
    };
    assert_eq!(lamps_after(&|scene| scene.edit(parent, |parent| parent.transform.translation = Vec3::Z)), [Vec3::Z]);
    assert_eq!(lamps_after(&|scene| scene.edit(parent, |parent| parent.visible = false)), []);
    assert_eq!(lamps_after(&|scene| scene.remove(parent)), []);
    assert_eq!(scene.lights().count(), 0);
}

#[test]
fn an_object_cannot_become_its_own_ancestor() {
    let (mut scene, [parent, child, _]) = family();
    for new_parent in [parent, child] {
        scene.edit(parent, |object| object.parent = Some(new_parent));
        assert_eq!(scene.object(parent).unwrap().parent, None);
    }
}

#[test]
fn a_stale_handle_names_nothing_even_when_its_slot_is_used_again() {
    let (mut scene, [parent, child, other]) = family();
    let shape = scene.placed(other).unwrap().shape.clone();
    scene.remove(parent);
    let orphan = scene.add(Object { parent: Some(child), ..Object::new(Content::Group) });
    for stale in [parent, child] {
        scene.edit(stale, |_| panic!("a removed object was edited"));
        scene.remove(stale);
        assert!(scene.object(stale).is_none() && scene.world_from_object(stale).is_none());
    }
    assert_eq!(scene.object(orphan).unwrap().parent, None);

    scene.remove_mesh(shape.mesh);
    scene.add_mesh(Mesh::cuboid(Vec3::ONE)).unwrap();
    scene.set_mesh(shape.mesh, Mesh::cuboid(Vec3::ONE)).unwrap();
    assert!(scene.placed(other).is_none() && scene.bounds().is_empty());
}

#[test]
fn a_clone_keeps_handles_and_goes_its_own_way() {
    let (mut scene, [parent, child, _]) = family();
    let snapshot = scene.clone();
    scene.remove(parent);
    assert!(snapshot.placed(child).is_some() && scene.placed(child).is_none());
}

#[test]
fn after_any_edits_each_object_follows_its_ancestors() {
    let mut random = fastrand::Rng::with_seed(3);
    let (mut scene, ids) = family();
    let mut ids = Vec::from(ids);
    for _ in 0..600 {
        let [id, other] = [(); 2].map(|()| *random.choice(&ids).unwrap());
        let place = Vec3::splat(random.i8(..).into());
        match random.u8(..20) {
            0 => scene.remove(id),
            1..6 => ids.push(add_box(&mut scene, Some(id), place)),
            6..12 => scene.edit(id, |object| object.parent = Some(other).filter(|_| random.u8(..4) > 0)),
            _ => scene.edit(id, |object| {
                (object.transform, object.visible, object.movable) = (place.into(), random.u8(..5) > 0, random.bool());
            }),
        }
        for (id, object) in scene.objects() {
            let line: Vec<_> = std::iter::successors(Some(object), |object| scene.object(object.parent?)).collect();
            let place = Affine3A::from_translation(line.iter().map(|object| object.transform.translation).sum());
            let movable = line.iter().all(|object| object.visible).then(|| line.iter().any(|object| object.movable));
            assert_eq!(
                (scene.world_from_object(id), scene.placed(id).map(|placed| placed.movable)),
                (Some(place), movable)
            );
            assert!(object.parent.is_none_or(|parent| scene.children(parent).any(|child| child == id)));
        }
    }
}

#[test]
fn objects_are_found_in_the_order_of_their_names_and_a_missing_one_is_named() {
    let mut scene = Scene::new();
    let [hub, rim] = ["hub", "rim"].map(|name| scene.add(Object::new(Content::Group).named(name)));
    assert_eq!(scene.find_each(["rim", "hub"]), Ok([rim, hub]));
    assert_eq!(scene.find_each(["hub", "tyre"]).unwrap_err().to_string(), "the scene has nothing named \"tyre\"");
}
