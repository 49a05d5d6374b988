//! Edits under a visitor's feet.

use super::*;
use moodroom_assets::{Material, Mesh, Object, Ornament};

struct Visit {
    scene: Scene,
    picker: Picker,
    walker: Walker,
}

fn block(scene: &mut Scene, size: [f32; 3], at: [f32; 3]) -> ObjectId {
    let (mesh, material) =
        (scene.add_mesh(Mesh::cuboid(size.into())).unwrap(), scene.add_material(Material::default()));
    scene.add(Object::shape(mesh, material).at(Vec3::from(at)))
}

impl Visit {
    /// The visitor stands at the origin on the floor that is given, with a thin wall 30 cm to their left.
    fn new() -> (Self, ObjectId) {
        let mut scene = Scene::new();
        let floor = block(&mut scene, [12.0, 0.2, 12.0], [0.0, -0.1, 0.0]);
        block(&mut scene, [0.001, 3.0, 12.0], [-0.3, 1.5, 0.0]);
        let (picker, eye) = (Picker::new(&scene), Vec3::Y * EYE_HEIGHT);
        let walker = Walker::new(&Camera::looking_at(eye, eye - Vec3::Z), &scene, &picker, Vec::new(), Vec::new());
        (Self { scene, picker, walker }, floor)
    }

    /// Gives the feet after a second.
    fn walk(&mut self, walk: Vec2) -> Vec3 {
        self.picker.follow(&self.scene);
        self.walker.follow(&self.scene, &self.picker, BTreeSet::new(), 1.0, &mut Vec::new());
        self.walker.walk(&Input { walk, ..Input::default() }, 1.0, &self.picker, None, &mut Vec::new());
        self.walker.stance.feet
    }

    fn wait_for_map(&mut self) -> f32 {
        while self.walk(Vec2::ZERO).is_finite() && self.walker.map.is_awaited() {
            std::thread::yield_now();
        }
        self.walker.map.mesh().area()
    }
}

#[test]
fn whatever_is_put_on_the_visitor_they_end_up_free_and_on_their_side_of_the_wall() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let (mut visit, _) = Visit::new();
        let size = [4.0, 3.0, 4.0].map(|most| 0.01 + most * random.f32());
        let at = Vec3::from(size) * Vec3::new(random.f32() - 0.5, 0.5, random.f32() - 0.5);
        block(&mut visit.scene, size, at.into());
        let feet = visit.walk(Vec2::ZERO);
        let gap = ((feet - at).abs() - Vec3::from(size) / 2.0).xz().max(Vec2::ZERO).length();
        let is_free = gap > 0.245 && feet.y.abs() < 1e-3 || (feet.y - size[1]).abs() < 1e-3;
        assert!(is_free && feet.x > -0.06 && feet.length() < 4.0, "{feet} after {size:?} at {at}");
    }
}

#[test]
fn without_their_floor_they_sink_to_the_next_or_stand_on_air_until_it_is_back() {
    let (mut visit, floor) = Visit::new();
    let cellar = block(&mut visit.scene, [12.0, 0.2, 12.0], [0.0, -3.1, 0.0]);
    visit.scene.remove(floor);
    assert!(visit.walk(Vec2::ZERO).distance(Vec3::Y * -3.0) < 1e-3);

    visit.scene.remove(cellar);
    let feet = visit.walk(Vec2::Y);
    assert!((feet.y + 3.0).abs() < 1e-3 && feet.z < -1.0, "{feet}");
    block(&mut visit.scene, [12.0, 0.2, 12.0], [0.0, -5.1, 0.0]);
    assert!((visit.walk(Vec2::ZERO).y + 5.0).abs() < 1e-3);
}

#[test]
fn an_area_that_is_barred_under_them_is_left_and_the_map_follows_it_and_the_furniture() {
    let (mut visit, _) = Visit::new();
    let bare = visit.wait_for_map();
    block(&mut visit.scene, [2.0, 1.0, 0.2], [3.0, 0.5, 3.0]);
    let furnished = visit.wait_for_map();
    assert!((1.5..2.5).contains(&(bare - furnished)), "{bare} and then {furnished}");

    let outline = [[-1.0, -2.0], [1.0, -2.0], [1.0, 2.0], [-1.0, 2.0]].map(Vec2::from).into();
    visit.walker.remark(Vec::new(), vec![Area { outline, heights: [0.0, 1.0] }]);
    assert!((1.0..1.4).contains(&visit.walk(Vec2::ZERO).x));
    assert!(furnished - visit.wait_for_map() > 5.0);
}

#[test]
fn ornaments_come_and_go_without_a_new_map_but_a_solid_that_becomes_one_is_walked_through() {
    let (mut visit, floor) = Visit::new();
    let bare = visit.wait_for_map();
    let (scene, walker) = (&mut visit.scene, &mut visit.walker);
    let (mesh, material) =
        (scene.add_mesh(Mesh::cuboid(Vec3::ONE)).unwrap(), scene.placed(floor).unwrap().shape.material);
    let ornament = Ornament { bounds: scene.mesh(mesh).unwrap().bounds(), drawn_within: 9.0 };
    let grass = scene.add(Object::ornament(mesh, material, ornament));
    assert!(walker.changed_objects(scene).is_empty());
    scene.remove(grass);
    scene.remove_mesh(mesh);
    assert!(walker.changed_objects(scene).is_empty() && !walker.is_unsure);

    let hedge = block(scene, [2.0, 1.0, 0.2], [3.0, 0.5, 3.0]);
    assert!(visit.wait_for_map() < bare);
    visit.scene.edit(hedge, |it| it.as_shape_mut().unwrap().ornament = Some(ornament));
    assert_eq!(visit.wait_for_map(), bare);
}

#[test]
fn going_back_to_the_entrance_needs_no_new_map() {
    let (mut visit, _) = Visit::new();
    visit.wait_for_map();
    assert!(visit.walk(Vec2::Y).z < -1.0);
    visit.walker.act(Move::Return, &visit.picker, &mut Vec::new());
    assert!(visit.walk(Vec2::ZERO).length() < 1e-3);
    assert!(!visit.walker.map.is_awaited());
}
