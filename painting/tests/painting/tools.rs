//! What every tool promises, and what each does.

use crate::*;
use moodroom_assets::{LoadOptions, MAX_RELIEF, Picker, Ray, ReliefTile, srgb8_from_linear};
use moodroom_painting::{Painter, StrokesFile, Taper, Tool, mix_pigments, paint_all, pick_color};
use std::f32::consts::TAU;

const YELLOW: Vec3 = Vec3::new(1.0, 1.0, 0.0);

type State = BTreeMap<(String, TileAt), (Arc<PaintTile>, Option<Arc<ReliefTile>>)>;

/// Every tile with its relief. It checks that none is kept for nothing.
fn state(scene: &Scene) -> State {
    let relief = |(name, at): &(String, TileAt)| scene.paint(scene.find(name)?)?.relief.get(at).cloned();
    let state = State::from_iter(texels(scene).into_iter().map(|(key, tile)| (key.clone(), (tile, relief(&key)))));
    assert_eq!(state.len(), scene.paint_layers().map(|(_, layer)| layer.tiles.len()).sum::<usize>());
    state
}

fn scribble_with(tool: Tool, rng: &mut Rng) -> Stroke {
    let mut stroke = scribble(rng);
    let [noise, wetness, thickness] = [(); 3].map(|()| (rng.f32() * 1.4 - 0.4).max(0.0));
    stroke.brush = Brush { tool, noise, wetness, thickness, radius: stroke.brush.radius / 2.0, ..stroke.brush };
    // A pointer also rests, and creeps.
    for _ in 0..8 {
        let index = rng.usize(1..=stroke.points.len());
        let position = stroke.points[index - 1].position + Vec3::new(rng.f32(), rng.f32(), 0.0) * rng.f32() * 0.006;
        stroke.points.insert(index, Point { position, pressure: rng.f32() });
    }
    stroke
}

/// A board, 20 cm square, at a texel a millimetre.
struct Board {
    scene: Scene,
    painter: Painter,
}

impl Board {
    fn new() -> Self {
        let mut scene = Scene::new();
        add(&mut scene, "board", wall(0.2, 0.2), Vec3::ZERO);
        Self { painter: Painter::new(&scene), scene }
    }

    fn draw(&mut self, brush: Brush, centimetres: &[[f32; 2]]) -> bool {
        let points = centimetres.iter().map(|&at| (Vec2::from(at).extend(0.0) / 100.0).into()).collect();
        self.painter.paint(&mut self.scene, Stroke { points, ..Stroke::new(brush) }).unwrap()
    }

    fn color(&self, x: f32, y: f32) -> Vec3 {
        let ray = Ray { origin: Vec3::new(x / 100.0, y / 100.0, 1.0), direction: Vec3::NEG_Z };
        pick_color(&self.scene, &Picker::new(&self.scene).cast(ray, 2.0).unwrap()).unwrap()
    }

    fn samples(&self) -> Vec<(Vec3, Vec4)> {
        samples(&self.scene, self.scene.find("board").unwrap())
    }

    fn highest(&self) -> f32 {
        let heights = self.scene.paint_layers().flat_map(|(_, layer)| layer.relief.values()).flat_map(|tile| **tile);
        f32::from(heights.max().unwrap_or(0)) / 65535.0 * MAX_RELIEF
    }
}

const ACROSS: [[f32; 2]; 2] = [[-8.0, 0.0], [8.0, 0.0]];
const DOWN: [[f32; 2]; 2] = [[0.0, 8.0], [0.0, -8.0]];

fn assert_green(color: Vec3) {
    let [r, g, b] = color.to_array().map(|it| i32::from(srgb8_from_linear(it)));
    assert!(g > 100 && g > r + 35 && g > b + 35, "{r} {g} {b} is not green");
}

#[test]
fn every_tool_undoes_redoes_and_replays_exactly_however_its_points_were_batched() {
    for seed in 0..3 {
        let (folder, mut rng, mut scene) = (tempfile::tempdir().unwrap(), Rng::with_seed(seed), still_life());
        let (mut painter, mut states, mut tools) = (Painter::new(&scene), vec![State::new()], [Tool::ALL; 2].concat());
        rng.shuffle(&mut tools);
        painter.keep_in(&mut scene, folder.path());
        for tool in tools {
            let whole = scribble_with(tool, &mut rng);
            painter.begin(&mut scene, whole.clone()).unwrap();
            let at_once = state(&scene);
            painter.cancel(&mut scene);
            assert!(Some(&state(&scene)) == states.last(), "a cancelled {tool:?} left a mark");

            painter.begin(&mut scene, Stroke { points: Vec::new(), ..whole.clone() }).unwrap();
            for frame in whole.points.chunks(rng.usize(1..4)) {
                painter.extend(&mut scene, frame.iter().copied()).unwrap();
            }
            assert!(state(&scene) == at_once, "{tool:?} depends on its batches");
            assert_eq!(painter.finish(&scene), Some(&at_once) != states.last());
            states.push(at_once);
        }
        states.dedup();
        assert!(states.len() > 12);
        states.iter().rev().skip(1).for_each(|old| assert!(painter.undo(&mut scene) && state(&scene) == *old));
        assert!(scene.paint_layers().all(|(_, layer)| layer.relief.is_empty()));
        states.iter().skip(1).for_each(|new| assert!(painter.redo(&mut scene) && state(&scene) == *new));
        drop(painter);

        let mut replayed = still_life();
        Painter::new(&replayed).keep_in(&mut replayed, folder.path());
        assert!(state(&replayed) == state(&scene));
    }
}

#[test]
fn no_tool_paints_beyond_its_radius_or_what_the_eye_cannot_see() {
    for tool in Tool::ALL {
        let mut board = Board::new();
        board.draw(Tool::Round.brush(Vec3::X, 0.07), &[[-10.0, 0.0], [-7.0, 0.0]]);
        let before = board.samples();
        add(&mut board.scene, "card", wall(0.02, 0.02), Vec3::new(0.0, 0.02, 0.01));
        let line = stroke(Vec3::ZERO, 0.0, [Vec3::X * -0.01, Vec3::X * 0.04]);
        let line = Stroke { brush: tool.brush(Vec3::Z, 0.03), from: Some(Vec3::Z * 10.0), ..line };
        assert!(board.painter.paint(&mut board.scene, line).unwrap());
        for ((point, now), (_, was)) in board.samples().into_iter().zip(before) {
            let is_hidden = (point - Vec3::Y * 0.02).abs().max_element() < 0.0085;
            let is_far = point.distance(Vec3::X * point.x.clamp(-0.01, 0.04)) > 0.0315;
            assert!(now == was || !(is_hidden || is_far), "{tool:?} strayed to {point}");
        }
    }
}

#[test]
fn every_tool_marks_a_mesh_in_pieces_as_it_marks_a_whole_one() {
    for tool in Tool::ALL {
        let (mut whole, mut pieces) = (Board::new(), Board { scene: Scene::new(), ..Board::new() });
        // Two halves that share no vertex, a hair's breadth apart, are two islands.
        let (mut mesh, half) = (Mesh::default(), wall(0.1, 0.2));
        for shift in [-0.05001, 0.05001] {
            mesh.indices.extend(half.indices.iter().map(|index| index + mesh.positions.len() as u32));
            mesh.positions.extend(half.positions.iter().map(|&at| at + Vec3::X * shift));
        }
        add(&mut pieces.scene, "board", mesh, Vec3::ZERO);
        for board in [&mut whole, &mut pieces] {
            board.draw(Brush { color: YELLOW, radius: 0.06, ..Brush::default() }, &ACROSS);
            assert!(board.draw(tool.brush(Vec3::Z, 0.03), &[[-1.0, 1.0], [2.0, 2.5], [6.0, 1.0]]));
        }
        for x in [-0.7, -0.1, 0.1, 0.7] {
            let [whole, pieces] = [&whole, &pieces]
                .map(|board| (0..160).map(|y| board.color(x, y as f32 * 0.05 - 3.01)).sum::<Vec3>() / 160.0);
            assert!(whole.abs_diff_eq(pieces, 0.04), "{tool:?} at {x}: {whole} and {pieces}");
        }
    }
}

#[test]
fn wet_blue_on_wet_yellow_is_green_and_so_is_yellow_on_blue() {
    for (tool, blue) in [Tool::Round, Tool::Bristle, Tool::Wash]
        .into_iter()
        .flat_map(|tool| [Vec3::Z, Vec3::new(0.01, 0.05, 0.55)].map(|blue| (tool, blue)))
    {
        for (first, second) in [(YELLOW, blue), (blue, YELLOW)] {
            let mut board = Board::new();
            board.draw(tool.brush(first, 0.02), &ACROSS);
            board.draw(tool.brush(second, 0.02), &DOWN);
            println!("{tool:?}: {:?}", board.color(0.1, -0.5).to_array().map(srgb8_from_linear));
            assert_green(board.color(0.1, -0.5));
        }
    }
}

#[test]
fn pigments_mix_as_a_painter_expects() {
    let shown = |first, second| mix_pigments(first, second, 0.5).to_array().map(srgb8_from_linear);
    assert_green(mix_pigments(Vec3::Z, YELLOW, 0.5));
    assert!(matches!(shown(Vec3::X, YELLOW), [220..=255, 80..170, ..40]), "orange: {:?}", shown(Vec3::X, YELLOW));
    assert!(matches!(shown(Vec3::X, Vec3::Z), [50..=255, ..35, 50..=255]), "purple: {:?}", shown(Vec3::X, Vec3::Z));
    assert!(matches!(shown(Vec3::X, Vec3::ZERO), [75..150, ..45, ..45]), "dark: {:?}", shown(Vec3::X, Vec3::ZERO));
    let mut rng = Rng::with_seed(1);
    for _ in 0..1000 {
        let [first, second] = [(); 2].map(|()| Vec3::new(rng.f32(), rng.f32(), rng.f32()).powf(2.2));
        let share = rng.f32();
        assert!(mix_pigments(first, first, share).abs_diff_eq(first, 1e-5));
        assert!(mix_pigments(first, second, share).abs_diff_eq(mix_pigments(second, first, 1.0 - share), 1e-4));
        assert!(mix_pigments(first, second, 1e-8).abs_diff_eq(first, 0.002));
    }
}

#[test]
fn a_circle_is_round_from_eight_points_or_from_a_thousand() {
    for count in [8, 30, 1000] {
        let (mut board, brush) = (Board::new(), Brush { hardness: 0.0, ..Tool::Round.brush(Vec3::X, 0.02) });
        let circle = (0..=count).map(|i| (Vec2::from_angle(i as f32 / count as f32 * TAU) * 7.0).to_array());
        board.draw(brush, &Vec::from_iter(circle));
        for (point, paint) in board.samples() {
            let depth = (1.0 - (point.length() - 0.07).abs() / 0.02).max(0.0);
            assert!((paint.w - depth * depth * (3.0 - 2.0 * depth)).abs() < 0.025, "{count}: {} at {point}", paint.w);
        }
    }
}

#[test]
fn scrubbing_and_sharp_turns_leave_no_hole() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..20 {
        let (mut board, reach) = (Board::new(), rng.f32() * 6.0);
        let mut path = Vec::from_iter((0..10).map(|_| [(); 2].map(|()| (rng.f32() - 0.5) * reach)));
        path.extend([path[8], path[9]]);
        board.draw(Tool::Round.brush(Vec3::X, 0.03), &path);
        for (point, paint) in board.samples() {
            let is_near = path.iter().any(|&at| point.truncate().distance(Vec2::from(at) / 100.0) < 0.01);
            assert!(!is_near || paint.w > 0.99, "{} at {point} in {path:?}", paint.w);
        }
    }
}

#[test]
fn speed_thins_a_stroke_alike_at_any_rate() {
    let pressure = |speed: f32, rate: u32| {
        let mut taper = Taper::seen_from(Vec3::Z * 2.0);
        let times = (0..=rate / 10).map(|step| step as f32 / rate as f32);
        times.fold(0.0, |_, time| taper.point(Vec3::X * speed * time, time.into()).pressure)
    };
    assert!(pressure(0.1, 60) > 0.9 && pressure(8.0, 60) < 0.45);
    assert!([0.1, 2.0, 8.0].into_iter().all(|speed| (pressure(speed, 30) - pressure(speed, 1000)).abs() < 0.01));
}

#[test]
fn a_noisy_edge_wanders_between_half_the_radius_and_all_of_it() {
    let mut board = Board::new();
    board.draw(Brush { radius: 0.02, hardness: 1.0, noise: 1.0, ..Brush::default() }, &[[-20.0, 0.0], [20.0, 0.0]]);
    let heights = |covered: bool| {
        board.samples().into_iter().filter(move |(_, paint)| (paint.w > 0.5) == covered).map(|(point, _)| point.y.abs())
    };
    let (widest, narrowest) = (heights(true).fold(0.0, f32::max), heights(false).fold(1.0, f32::min));
    assert!(narrowest > 0.0095 && widest < 0.0205 && widest - narrowest > 0.003, "{narrowest} to {widest}");
}

#[test]
fn a_smudge_drags_paint_forward_and_adds_none() {
    let (mut board, finger) = (Board::new(), Tool::Smudge.brush(Vec3::Z, 0.015));
    assert!(!board.draw(finger, &DOWN));
    board.draw(Tool::Round.brush(Vec3::X, 0.02), &ACROSS);
    board.draw(finger, &DOWN);
    assert!(board.color(0.0, -3.0).y < 0.7 && board.color(0.0, -3.0).x > 0.99);
    assert_eq!(board.color(0.0, 3.0), Vec3::ONE);
}

#[test]
fn thick_paint_stands_up_and_the_eraser_takes_all_of_it_off() {
    let (mut board, eraser) = (Board::new(), Tool::Eraser.brush(Vec3::ZERO, 0.05));
    assert!(!board.draw(eraser, &ACROSS) && board.scene.paint_layers().count() == 0);
    board.draw(Brush { thickness: 0.0, ..Tool::Bristle.brush(Vec3::X, 0.02) }, &ACROSS);
    assert_eq!(board.highest(), 0.0);
    board.draw(Brush { thickness: 1.0, ..Tool::Round.brush(Vec3::X, 0.02) }, &ACROSS);
    assert!((0.0017..0.0024).contains(&board.highest()));
    board.draw(eraser, &ACROSS);
    assert!(state(&board.scene).is_empty() && board.highest() == 0.0);
}

#[test]
fn a_fill_stops_at_a_line_and_leaves_no_halo() {
    let mut board = Board::new();
    let square = [[-5.0, -5.0], [5.0, -4.0], [5.0, 5.0], [-5.0, 5.0], [-5.0, -5.0]];
    board.draw(Brush { radius: 0.004, hardness: 0.2, ..Brush::default() }, &square);
    for color in [Vec3::X, Vec3::Y] {
        board.draw(Tool::Fill.brush(color, 10.0), &[[1.0, 1.0]]);
        assert_eq!(
            [board.color(-4.0, 4.0), board.color(5.0, 0.0), board.color(6.0, 0.0)],
            [color, Vec3::ZERO, Vec3::ONE]
        );
    }
    let is_inside = |point: Vec3| point.x.abs() < 0.0495 && (-0.04..0.0495).contains(&point.y);
    for (point, paint) in board.samples().into_iter().filter(|&(point, _)| is_inside(point)) {
        assert!(paint.w > 0.99, "{} at {point}", paint.w);
    }
}

#[test]
fn a_fill_crosses_seams_but_not_a_line_round_a_cube() {
    let mut scene = Scene::new();
    let cube = add(&mut scene, "cube", Mesh::cuboid(Vec3::splat(0.1)), Vec3::ZERO);
    let belt =
        [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|[x, z]| Vec3::new(x, 0.0, z) * 0.05);
    let mut painter = Painter::new(&scene);
    painter.paint(&mut scene, stroke(Vec3::ZERO, 0.003, belt)).unwrap();
    let flood = Stroke { brush: Tool::Fill.brush(Vec3::X, 10.0), ..stroke(Vec3::X, 0.0, [Vec3::Y * 0.05]) };
    painter.paint(&mut scene, flood).unwrap();
    for (point, paint) in samples(&scene, cube).into_iter().filter(|(point, _)| point.y.abs() > 0.004) {
        assert!((paint.x - f32::from(point.y > 0.0)).abs() < 0.001, "{paint} at {point}");
    }
}

#[test]
fn tools_named_in_a_file_paint_a_model_that_keeps_its_relief() {
    let folder = tempfile::tempdir().unwrap();
    let [marks, model] = ["marks.json", "board.glb"].map(|name| folder.path().join(name));
    let text = r##"{"strokes": [
        {"tool": "Bristle", "color": "#f00", "radius": 0.02, "thickness": 1, "points": [[-0.05, 0, 0], [0.05, 0, 0]]},
        {"tool": "eraser", "radius": 0.01, "points": [[0, 0, 0]]}]}"##;
    std::fs::write(&marks, text).unwrap();
    let strokes = StrokesFile::load(marks).unwrap().strokes;
    assert_eq!(strokes[0].brush, Brush { thickness: 1.0, ..Tool::Bristle.brush(Vec3::X, 0.02) });
    let mut scene = Board::new().scene.export(&model).unwrap();
    for _ in 0..2 {
        assert_eq!(paint_all(&mut scene, &strokes), Ok(vec![true; 2]));
        scene.save_painted(&model, &LoadOptions::default(), &model).unwrap();
        let loaded = Scene::load(&model).unwrap();
        assert!(state(&loaded) == state(&scene) && state(&loaded).values().any(|(_, relief)| relief.is_some()));
    }
}

#[test]
fn extreme_strokes_end_without_a_panic() {
    for tool in Tool::ALL {
        for (radius, reach, pressure) in [(1e-6, 0.1, 1.0), (1e6, 0.1, 1.0), (0.01, 1e9, 1.0), (0.01, 1e-30, 0.0)] {
            let (mut board, brush) = (Board::new(), Brush { hardness: 1.0, noise: 1.0, ..tool.brush(Vec3::X, radius) });
            let points = [Vec3::ZERO, Vec3::X, Vec3::ZERO, Vec3::Z].map(|at| Point { position: at * reach, pressure });
            board.painter.paint(&mut board.scene, Stroke { points: points.into(), ..Stroke::new(brush) }).unwrap();
            let tiles = texels(&board.scene);
            assert!(
                tiles.values().flat_map(|tile| tile.iter()).all(|texel| texel[..3].iter().all(|&it| it <= texel[3]))
            );
        }
    }
}
