use crate::*;
use fastrand::Rng;
use glam::{Affine3A, DMat3, Quat, Vec2, Vec3};
use std::{collections::BTreeSet, sync::Arc};

fn point(rng: &mut Rng, spread: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * spread))
}

/// Turned, stretched, half of the time mirrored, and now and then squashed flat.
fn place(rng: &mut Rng) -> Transform {
    let mut scale = point(rng, 1.0).map(|side| side + 0.3_f32.copysign(side));
    scale.x *= if rng.u8(..8) == 0 { 0.0 } else { 1.0 };
    Transform { translation: point(rng, 2.0), rotation: Quat::from_scaled_axis(point(rng, 3.0)), scale }
}

fn every_triangle(scene: &Scene) -> Vec<PlacedTriangle> {
    let mut all = Vec::new();
    for placed in scene.shapes() {
        let mesh = scene.deformed(&placed).unwrap_or_else(|| Mesh::clone(placed.mesh));
        all.extend((0..mesh.triangles().len()).map(|triangle| PlacedTriangle {
            object: placed.id,
            triangle: triangle as u32,
            corners: mesh.triangle_positions(triangle).map(|at| placed.world_from_object.transform_point3(at)),
        }));
    }
    all
}

fn solve(ray: Ray, corners: [Vec3; 3]) -> Option<f32> {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    let system = DMat3::from_cols(b - a, c - a, -ray.direction.as_dvec3());
    let found = (system.determinant().abs() > 1e-9).then(|| system.inverse() * (ray.origin.as_dvec3() - a))?;
    (found.min_element() >= 0.0 && found.x + found.y <= 1.0).then_some(found.z as f32)
}

/// Calls `check` after each of many random edits to a scene that one picker follows.
fn while_editing(mut check: impl FnMut(&mut Rng, &Picker, &[PlacedTriangle])) {
    let (mut rng, mut scene, mut picker) = (Rng::with_seed(5), Scene::new(), Picker::default());
    let mut morphing = Mesh::sphere(0.7, 6, 4);
    let positions = morphing.positions.iter().map(|at| Vec3::Y * at.x).collect();
    morphing.morph_targets.push(MorphTarget { positions, ..MorphTarget::default() });
    let meshes = [Mesh::cuboid(Vec3::ONE), morphing].map(|mesh| scene.add_mesh(mesh).unwrap());
    let (material, mut ids) = (scene.add_material(Material::default()), Vec::new());
    for _ in 0..120 {
        let (parent, transform) = (rng.choice(&ids).copied().filter(|_| rng.u8(..4) == 0), place(&mut rng));
        match (rng.u8(..9), rng.choice(&ids).copied()) {
            (0, Some(id)) => scene.remove(id),
            (1, Some(id)) => scene.edit(id, |object| object.transform = transform),
            (2, Some(id)) => scene.edit(id, |object| object.visible ^= true),
            (3, Some(id)) => scene.edit(id, |object| object.as_shape_mut().unwrap().morph_weights = vec![0.8]),
            (4, _) => scene.set_mesh(meshes[0], Mesh::cuboid(point(&mut rng, 1.0).abs() + 0.2)).unwrap(),
            (5, _) if rng.bool() => scene = scene.clone(),
            _ => {
                ids.push(scene.add(Object { parent, ..Object::shape(meshes[rng.usize(..2)], material).at(transform) }))
            }
        }
        picker.follow(&scene);
        check(&mut rng, &picker, &every_triangle(&scene));
    }
}

#[test]
fn rays_hit_what_brute_force_hits() {
    let mut hits = 0;
    while_editing(|rng, picker, triangles| {
        for _ in 0..30 {
            let (origin, end) = (point(rng, 3.0), point(rng, 2.0));
            let (direction, limit) = (end - origin).normalize_and_length();
            let ray = Ray { origin, direction };
            let distances = triangles.iter().filter_map(|triangle| solve(ray, triangle.corners));
            let (truth, hit) = (distances.filter(|&far| far < limit).min_by(f32::total_cmp), picker.cast(ray, limit));
            assert_eq!([hit.is_some(), picker.is_occluded(origin, end)], [truth.is_some(); 2]);
            let narrowed = picker.narrowed(Capsule { start: origin, end, radius: 0.1 }, usize::MAX, |_| true).unwrap();
            assert_eq!(narrowed.cast(ray, limit).map(|hit| hit.distance), hit.map(|hit| hit.distance));
            if let Some((hit, truth)) = hit.zip(truth) {
                let found = triangles.iter().find(|it| (it.object, it.triangle) == (hit.object, hit.triangle));
                let [a, b, c] = found.unwrap().corners;
                assert!((hit.distance - truth).abs() < 1e-3 && hit.position.distance(ray.at(truth)) < 1e-3);
                assert!((glam::Mat3::from_cols(a, b, c) * hit.barycentrics).distance(hit.position) < 1e-4);
                assert!(hit.normal.dot(direction) <= 0.0 && hit.normal.dot(b - a).abs() < 1e-3);
                hits += 1;
            }
        }
    });
    assert!(hits > 500, "only {hits} rays hit anything");
}

#[test]
fn overlaps_agree_with_points_sampled_on_every_triangle() {
    const STEPS: u32 = 12;
    let mut found = 0;
    while_editing(|rng, picker, triangles| {
        let capsule = Capsule { start: point(rng, 2.0), end: point(rng, 2.0), radius: rng.f32() * 0.6 };
        let bounds = Aabb::around([capsule.start, capsule.end]);
        let (mut in_capsule, mut in_box) = (BTreeSet::new(), BTreeSet::new());
        picker.triangles_in_capsule(capsule, |_| true, |it| assert!(in_capsule.insert((it.object, it.triangle))));
        picker.triangles_in_box(bounds, |_| true, |it| assert!(in_box.insert((it.object, it.triangle))));
        for &PlacedTriangle { object, triangle, corners: [a, b, c] } in triangles {
            let (right, up) = ((b - a) / STEPS as f32, (c - a) / STEPS as f32);
            let samples =
                || (0..=STEPS).flat_map(|i| (0..=STEPS - i).map(move |j| a + right * i as f32 + up * j as f32));
            let past_capsule = samples().map(|at| at.distance(capsule.nearest_on_axis(at)) - capsule.radius);
            let past_box = samples().map(|at| (bounds.min - at).max(at - bounds.max).max_element());
            for (set, gap) in [(&in_capsule, past_capsule.reduce(f32::min)), (&in_box, past_box.reduce(f32::min))] {
                let (gap, slack) = (gap.unwrap(), right.length() + up.length());
                assert!(if set.contains(&(object, triangle)) { gap <= slack + 1e-5 } else { gap > -1e-5 });
            }
        }
        found += in_capsule.len().min(in_box.len());
    });
    assert!(found > 500, "only {found} triangles were in reach");
}

fn scene_of(mesh: Mesh, material: Material) -> (Scene, ObjectId) {
    let mut scene = Scene::new();
    let (mesh, material) = (scene.add_mesh(mesh).unwrap(), scene.add_material(material));
    let id = scene.add(Object::shape(mesh, material));
    (scene, id)
}

fn down_at(x: f32) -> Ray {
    Ray { origin: Vec3::new(x, 1.0, 0.0), direction: Vec3::NEG_Y }
}

#[test]
fn no_ray_leaves_a_closed_mesh_through_a_vertex_or_an_edge() {
    let mesh = Mesh::sphere(30.0, 24, 12);
    let picker = Picker::new(&scene_of(mesh.clone(), Material::default()).0);
    for [a, b, _] in (0..mesh.triangles().len()).map(|triangle| mesh.triangle_positions(triangle)) {
        for direction in [a, a.midpoint(b)].map(Vec3::normalize) {
            assert!(picker.cast(Ray { origin: Vec3::ZERO, direction }, f32::INFINITY).is_some_and(|hit| !hit.front));
        }
    }
}

#[test]
fn a_mirrored_object_keeps_its_front_and_a_filter_passes_through_it() {
    let (mut scene, id) = scene_of(Mesh::plane(Vec2::ONE), Material::default());
    scene.edit(id, |plane| plane.transform.scale.x = -2.0);
    let picker = Picker::new(&scene);
    assert!(picker.cast(down_at(0.9), 2.0).is_some_and(|hit| hit.front && hit.normal == Vec3::Y));
    assert_eq!(picker.cast_where(down_at(0.9), 2.0, |object| object != id), None);
    assert_eq!(picker.cast(down_at(f32::NAN), 2.0), None);
}

#[test]
fn rays_pass_where_a_mask_cuts_the_surface_away() {
    let (mut scene, id) = scene_of(Mesh::plane(Vec2::ONE), Material::default());
    let half = |solid| Image::from_fn([2, 1], |x, _| [255, 255, 255, if x == solid { 255 } else { 0 }]);
    let (image, mut picker) = (scene.add_image(half(0)), Picker::new(&scene));
    let mut stops = |scene: &Scene| {
        picker.follow(scene);
        [-0.25, 0.25].map(|x| picker.cast(down_at(x), 2.0).is_some())
    };
    assert_eq!(stops(&scene), [true, true]);
    let masked = Material { alpha: Alpha::Mask(0.5), ..Material::default() }.with_texture(Slot::BaseColor, image);
    scene.edit_material(scene.placed(id).unwrap().shape.material, |material| *material = masked);
    assert_eq!(stops(&scene), [true, false]);
    scene.set_image(image, half(1));
    assert_eq!(stops(&scene), [false, true]);
}

#[test]
fn a_skin_follows_its_joints() {
    let mesh = Mesh { joints: vec![[0; 4]; 4], joint_weights: vec![glam::Vec4::X; 4], ..Mesh::plane(Vec2::ONE) };
    let (mut scene, id) = scene_of(mesh, Material::default());
    let joint = scene.add(Object::new(Content::Group));
    let skin = Skin { joints: vec![joint], joint_from_mesh: vec![Affine3A::IDENTITY] };
    scene.edit(id, |object| object.as_shape_mut().unwrap().skin = Some(Arc::new(skin)));
    let mut picker = Picker::new(&scene);
    scene.edit(joint, |joint| joint.transform.translation.y = 0.75);
    picker.follow(&scene);
    assert_eq!(picker.cast(down_at(0.1), 2.0).map(|hit| hit.distance), Some(0.25));
}

#[test]
fn an_empty_mesh_is_hit_once_it_is_filled() {
    let (mut scene, object) = scene_of(Mesh::default(), Material::default());
    let mut picker = Picker::new(&scene);
    scene.set_mesh(scene.placed(object).unwrap().shape.mesh, Mesh::cuboid(Vec3::ONE)).unwrap();
    picker.follow(&scene);
    assert_eq!(picker.cast(down_at(0.0), f32::INFINITY).map(|hit| hit.object), Some(object));
}

#[test]
fn a_removed_shape_is_forgotten_even_if_it_had_no_triangles() {
    let line = Mesh { topology: Topology::Lines, ..Mesh::new(vec![Vec3::ZERO, Vec3::X], vec![0, 1]) };
    for mesh in [line, Mesh::cuboid(Vec3::ONE)] {
        let (mut scene, id) = scene_of(mesh, Material::default());
        let (cause, mut picker) = (Change::Mesh(scene.placed(id).unwrap().shape.mesh), Picker::new(&scene));
        assert_eq!(Vec::from_iter(picker.dependants.of(cause)), [id]);
        scene.remove(id);
        picker.follow(&scene);
        assert_eq!(picker.dependants.of(cause).count(), 0);
    }
}
