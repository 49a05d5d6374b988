use crate::*;
use glam::{Affine3A, Quat};
use moodroom_assets::{Change, linear_from_srgb8, srgb_from_linear};
use moodroom_painting::{Density, MAX_TILES, PaintError, Painter, paint_all};

fn distance_to(stroke: &Stroke, point: Vec3) -> f32 {
    let to_piece = |ends: &[Point]| {
        let (start, along) = (ends[0].position, ends[1].position - ends[0].position);
        point.distance(start + along * ((point - start).dot(along) / along.length_squared()).clamp(0.0, 1.0))
    };
    stroke.points.windows(2).map(to_piece).fold(f32::INFINITY, f32::min)
}

fn formula(stroke: &Stroke, point: Vec3) -> f32 {
    let Brush { radius, hardness, strength, .. } = stroke.brush;
    let t = ((distance_to(stroke, point) - radius * hardness) / (radius - radius * hardness)).clamp(0.0, 1.0);
    (1.0 - t * t * (3.0 - 2.0 * t)) * strength
}

/// Paints a 3 cm stroke as the command does, and compares every shape with the formula, over white and in sRGB.
fn assert_matches_formula(mut scene: Scene, points: impl IntoIterator<Item = Vec3>) {
    let stroke = stroke([0xd0, 0x30, 0x20].map(linear_from_srgb8).into(), 0.03, points);
    assert_eq!(paint_all(&mut scene, std::slice::from_ref(&stroke)), Ok(vec![true]));
    for shape in scene.shapes() {
        let mut in_stroke = 0;
        for (point, paint) in samples(&scene, shape.id) {
            let truth = Vec3::ONE.lerp(stroke.brush.color, formula(&stroke, point));
            let error = (paint.truncate() + 1.0 - paint.w).map(srgb_from_linear) - truth.map(srgb_from_linear);
            assert!(error.abs().max_element() * 255.0 < 2.0, "off by {} at {point}", error * 255.0);
            assert!(paint == Vec4::ZERO || distance_to(&stroke, point) < 0.031, "stray paint at {point}");
            in_stroke += usize::from(paint.w > 0.5);
        }
        assert!(in_stroke > 300, "only {in_stroke} samples were painted");
    }
}

fn scene_of(mesh: Mesh) -> (Scene, ObjectId) {
    let mut scene = Scene::new();
    let id = add(&mut scene, "it", mesh, Vec3::ZERO);
    (scene, id)
}

#[test]
fn a_stroke_round_a_sphere_and_over_its_pole_has_no_seam() {
    let ring = (0..=40).map(|i| Quat::from_rotation_x(i as f32 * 0.157) * Vec3::new(0.05, 1.0, 0.0).normalize() * 0.2);
    assert_matches_formula(scene_of(Mesh::sphere(0.2, 48, 24)).0, ring);
}

#[test]
fn a_stroke_over_a_cubes_edges_and_corner_has_no_seam() {
    let points = [[-0.1, 0.0, 0.2], [0.2, 0.05, 0.2], [0.2, 0.2, 0.19], [0.2, 0.2, -0.1], [-0.1, 0.2, -0.2]];
    assert_matches_formula(scene_of(Mesh::cuboid(Vec3::splat(0.4))).0, points.map(Vec3::from));
}

#[test]
fn mirrored_tiled_and_missing_uvs_repeat_no_paint() {
    let remaps: [fn(Vec2) -> Option<Vec2>; 3] = [|uv| Some((uv - 0.5).abs()), |uv| Some(uv * 8.0), |_| None];
    for remap in remaps {
        let mut mesh = Mesh::grid([4, 4], |uv| (Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0) * 0.6, Vec3::Z));
        mesh.uvs[0] = mesh.uvs[0].iter().copied().filter_map(remap).collect();
        assert_matches_formula(scene_of(mesh).0, [Vec3::new(-0.25, 0.1, 0.0), Vec3::new(0.05, 0.2, 0.0)]);
    }
}

#[test]
fn a_stroke_crosses_to_a_stretched_and_mirrored_copy_of_a_mesh() {
    let (mut scene, first) = scene_of(wall(0.4, 0.4));
    let place = Affine3A::from_scale_rotation_translation(Vec3::new(-2.0, 0.5, 1.0), Quat::IDENTITY, Vec3::X * 0.6);
    scene.add(scene.object(first).unwrap().clone().at(place));
    assert_matches_formula(scene, [Vec3::ZERO, Vec3::new(0.6, 0.05, 0.01)]);
}

#[test]
fn paint_stays_on_the_side_of_a_thin_wall_that_the_eye_sees() {
    for (double_sided, mirror) in [(false, 1.0), (true, 1.0), (false, -1.0)] {
        let (mut scene, id) = scene_of(Mesh::cuboid(Vec3::new(0.2, 0.2, 0.0005)));
        scene.edit(id, |wall| wall.transform.scale.x = mirror);
        scene.edit_material(scene.placed(id).unwrap().shape.material, |it| it.double_sided = double_sided);
        let line = Stroke { from: Some(Vec3::Z), ..stroke(Vec3::X, 0.03, [Vec3::X * -0.05, Vec3::X * 0.05]) };
        Painter::new(&scene).paint(&mut scene, line.clone()).unwrap();
        for (point, paint) in samples(&scene, id) {
            let truth = if point.z > 0.0 { formula(&line, point) } else { 0.0 };
            assert!((paint.w - truth).abs() < 0.01, "{} at {point}", paint.w);
        }
    }
}

#[test]
fn what_stands_in_the_way_casts_a_clean_shadow_even_if_it_takes_no_paint() {
    for cells in [1, 100] {
        assert_casts_shadow(Mesh::grid([cells; 2], |uv| ((uv - 0.5).extend(0.0) * 0.1, Vec3::NEG_Z)));
    }
}

fn assert_casts_shadow(card: Mesh) {
    let (mut scene, back) = scene_of(wall(0.4, 0.4));
    let card = add(&mut scene, "card", card, Vec3::Z * 0.02);
    let line = stroke(Vec3::X, 0.08, [Vec3::X * -0.2, Vec3::X * 0.2]);
    let line = Stroke { from: Some(Vec3::Z * 0.22), only: Some(vec![back]), ..line };
    Painter::new(&scene).paint(&mut scene, line.clone()).unwrap();
    assert_eq!(scene.paint(card), None);
    for (point, paint) in samples(&scene, back) {
        let past_shadow = point.abs().max_element() - 0.055;
        let truth = if past_shadow > 0.0 { formula(&line, point) } else { 0.0 };
        assert!(past_shadow.abs() < 0.0015 || (paint.w - truth).abs() < 0.01, "{} at {point}", paint.w);
    }
}

#[test]
fn a_crowd_of_splinters_hides_just_what_rays_say() {
    let (mut rng, eye) = (Rng::with_seed(9), Vec3::new(0.02, 0.1, 0.3));
    let (mut scene, ball) = scene_of(Mesh::sphere(0.1, 24, 12));
    let mut anywhere = |reach: f32| Vec3::from_array([(); 3].map(|()| (rng.f32() - 0.5) * reach));
    let corners = (0..200).flat_map(|_| [anywhere(0.6); 3].map(|centre| centre + anywhere(0.1)));
    add(&mut scene, "splinters", Mesh::new(corners.collect(), (0..600).collect()), Vec3::Z * 0.1);
    let flood = Stroke { from: Some(eye), only: Some(vec![ball]), ..stroke(Vec3::X, 1.0, [Vec3::ZERO]) };
    Painter::new(&scene).paint(&mut scene, flood).unwrap();
    let (picker, mut counts) = (moodroom_assets::Picker::new(&scene), [[0; 2]; 2]);
    // A sample between a painted texel and a clean one says nothing.
    for (point, paint) in
        samples(&scene, ball).into_iter().filter(|(point, paint)| point.z > 0.06 && paint.w % 1.0 == 0.0)
    {
        counts[usize::from(picker.is_occluded(eye, point * 1.0001))][usize::from(paint.w == 0.0)] += 1;
    }
    let [[painted, missed], [leaked, clean]] = counts;
    assert!(painted > 1000 && clean > 1000 && missed + leaked < 20, "{counts:?}");
}

#[test]
fn a_corner_between_two_walls_gets_no_clean_line() {
    let (mut scene, back) = scene_of(wall(0.2, 0.2));
    let floor = add(&mut scene, "floor", Mesh::plane(Vec2::splat(0.2)), Vec3::new(0.0, -0.1, 0.1));
    let line = stroke(Vec3::X, 0.03, [Vec3::new(-0.05, -0.1, 0.0), Vec3::new(0.05, -0.1, 0.0)]);
    Painter::new(&scene).paint(&mut scene, Stroke { from: Some(Vec3::new(0.3, 0.5, 0.7)), ..line.clone() }).unwrap();
    for (point, paint) in [back, floor].into_iter().flat_map(|id| samples(&scene, id)) {
        assert!((paint.w - formula(&line, point)).abs() < 0.01, "{} at {point}", paint.w);
    }
}

#[test]
fn the_texels_do_not_depend_on_how_the_points_are_batched() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..12 {
        let (whole, mut at_once, mut by_frames) = (scribble(&mut rng), still_life(), still_life());
        Painter::new(&at_once).paint(&mut at_once, whole.clone()).unwrap();
        let mut painter = Painter::new(&by_frames);
        painter.begin(&mut by_frames, Stroke { points: Vec::new(), ..whole.clone() }).unwrap();
        for frame in whole.points.chunks(rng.usize(1..4)) {
            painter.extend(&mut by_frames, frame.iter().chain(frame.last()).copied()).unwrap();
        }
        assert!(painter.finish(&by_frames) && texels(&at_once) == texels(&by_frames));
    }
}

fn densest(scene: &Scene) -> [u16; 4] {
    texels(scene).values().flat_map(|tile| **tile).max_by_key(|texel| texel[3]).unwrap()
}

#[test]
fn a_stroke_never_darkens_itself_but_many_reach_the_brushs_colour() {
    let (mut scene, _) = scene_of(wall(0.1, 0.1));
    let mut scrub = stroke(Vec3::new(0.2, 0.4, 1.0), 0.01, (0..20).map(|i| Vec3::X * (i % 2) as f32 * 0.01));
    scrub.brush.strength = 0.2;
    let mut painter = Painter::new(&scene);
    painter.paint(&mut scene, scrub.clone()).unwrap();
    assert_eq!(densest(&scene), [2621, 5243, 13107, 13107]);
    (0..60).for_each(|_| _ = painter.paint(&mut scene, scrub.clone()));
    assert!(U16Vec4::from(densest(&scene)).chebyshev_distance(U16Vec4::new(13107, 26214, 65535, 65535)) <= 2);
}

#[test]
fn pressure_scales_the_size_and_the_flow() {
    let (mut scene, id) = scene_of(wall(0.2, 0.2));
    let mut light = stroke(Vec3::X, 0.06, [Vec3::X * -0.03, Vec3::X * 0.03]);
    let same = Stroke { brush: Brush { radius: 0.03, strength: 0.5, ..light.brush }, ..light.clone() };
    light.points.iter_mut().for_each(|point| point.pressure = 0.5);
    Painter::new(&scene).paint(&mut scene, light).unwrap();
    assert!(samples(&scene, id).iter().all(|&(point, paint)| (paint.w - formula(&same, point)).abs() < 0.005));
}

#[test]
fn a_thin_line_on_a_long_wall_is_crisp_and_touches_few_tiles() {
    let (mut scene, id) = scene_of(wall(37.0, 15.0));
    let mut painter = Painter::new(&scene);
    painter.prepare(&mut scene, id, Density::default()).unwrap();
    let before = scene.revision();
    painter.paint(&mut scene, stroke(Vec3::X, 0.0025, [Vec3::ZERO, Vec3::X * 0.3])).unwrap();
    let changes = scene.changes_since(before).unwrap();
    assert!(changes.len() <= 12 && changes.iter().all(|change| matches!(change, Change::PaintTile(..))));
    assert_eq!(densest(&scene)[3], u16::MAX);
}

#[test]
fn a_canvas_gets_the_texels_that_it_asks_for() {
    let (mut scene, id) = scene_of(Mesh::cuboid(Vec3::new(0.8, 0.6, 0.02)));
    Painter::new(&scene).prepare(&mut scene, id, Density::Across(2048)).unwrap();
    let layer = scene.paint(id).unwrap();
    let front = scene.placed(id).unwrap().mesh.triangles().len() - 4;
    let [a, b, c] = layer.uvs.as_chunks().0[front].map(|uv| uv * U16Vec2::from(layer.size).as_vec2() * 64.0);
    assert_eq!([a.distance(b).round(), a.distance(c).round()], [2048.0, 2731.0]);
}

#[test]
fn a_huge_brush_is_refused_live_and_made_coarse_by_a_plan() {
    let (mut scene, id) = scene_of(wall(60.0, 60.0));
    let flood = stroke(Vec3::X, 100.0, [Vec3::ZERO]);
    assert_eq!(Painter::new(&scene).paint(&mut scene, flood.clone()), Err(PaintError::TooMuchPaint));
    assert_eq!(scene.paint(id), None);

    assert_eq!(paint_all(&mut scene, &[flood]), Ok(vec![true]));
    assert!((MAX_TILES / 5..MAX_TILES / 3).contains(&scene.paint(id).unwrap().tiles.len()));
    assert!(samples(&scene, id).iter().all(|&(_, paint)| paint.w > 0.9999));
}

#[test]
fn a_bad_point_ends_the_stroke_and_takes_it_back() {
    let mut scene = still_life();
    let mut painter = Painter::new(&scene);
    painter.begin(&mut scene, stroke(Vec3::X, 0.02, [Vec3::ZERO])).unwrap();
    let error = painter.extend(&mut scene, [Vec3::NAN]).unwrap_err();
    assert!(error.to_string().starts_with("a coordinate of point 2 is NaN"));
    assert!(texels(&scene).is_empty() && !painter.is_painting() && !painter.undo(&mut scene));
}

#[test]
fn a_full_scene_refuses_more_paint_loses_none_and_can_still_be_erased() {
    let (mut scene, id) = scene_of(wall(9.0, 9.0));
    let mut painter = Painter::new(&scene);
    painter.paint(&mut scene, stroke(Vec3::X, 0.05, [Vec3::ZERO])).unwrap();
    let mut layer = scene.paint(id).unwrap().clone();
    let (tile, [columns, rows]) = (Arc::new([[9; 4]; _]), layer.size);
    let far_from_middle = |&[x, y]: &TileAt| x.abs_diff(columns / 2).max(y.abs_diff(rows / 2)) > 10;
    let places = (0..columns).flat_map(|x| (0..rows).map(move |y| [x, y])).filter(far_from_middle);
    layer.tiles.extend(places.take(MAX_TILES + 100).map(|at| (at, Arc::clone(&tile))));
    scene.set_paint(id, Some(layer.clone()));

    let line = stroke(Vec3::Z, 0.02, [Vec3::ZERO, Vec3::X * 0.4]);
    assert_eq!(painter.paint(&mut scene, line.clone()), Err(PaintError::TooMuchPaint));
    assert!(scene.paint(id) == Some(&layer));
    let eraser = Stroke { brush: moodroom_painting::Tool::Eraser.brush(Vec3::ZERO, 0.1), ..line };
    assert!(painter.paint(&mut scene, eraser).unwrap() && scene.paint(id).unwrap().tiles.len() < layer.tiles.len());
}

#[test]
fn what_strokes_pass_through_takes_no_paint_and_keeps_none_off() {
    let (mut scene, id) = scene_of(wall(0.3, 0.3));
    let card = add(&mut scene, "card", wall(0.3, 0.3), Vec3::Z * 0.01);
    let mut painter = Painter::new(&scene);
    painter.pass_through(&[card]);
    painter.paint(&mut scene, Stroke { from: Some(Vec3::Z), ..stroke(Vec3::X, 0.05, [Vec3::ZERO]) }).unwrap();
    assert_eq!(Vec::from_iter(scene.paint_layers().map(|(painted, _)| painted)), [id]);
}
