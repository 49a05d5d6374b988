//! A start from a snapshot cannot be told from one that paints everything again.

use super::*;
use moodroom_painting::Tool;

/// Colour and relief.
fn layers(scene: &Scene) -> impl PartialEq + use<> {
    let relief = |(id, layer): (ObjectId, &PaintLayer)| {
        let raised = layer.relief.iter().filter(|(_, tile)| tile.iter().any(|&height| height > 0));
        Vec::from_iter(raised.map(|(&at, tile)| ((scene.object(id).unwrap().name.clone(), at), tile.clone())))
    };
    (texels(scene), BTreeMap::from_iter(scene.paint_layers().flat_map(relief)))
}

fn any_tool(rng: &mut Rng) -> Stroke {
    let mut stroke = scribble(rng);
    stroke.brush = Tool::ALL[rng.usize(..Tool::ALL.len())].brush(stroke.brush.color, stroke.brush.radius / 3.0);
    stroke.points.truncate(3);
    stroke
}

fn snapshots(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|it| it == "snapshot")).collect()
}

#[test]
fn undo_and_redo_reach_across_starts_and_snapshots_with_every_tool() {
    let (folder, mut rng) = (tempdir().unwrap(), Rng::with_seed(3));
    let mut states = vec![layers(&still_life())];
    for count in [50, 100] {
        let (mut scene, mut painter, _) = start(still_life(), folder.path());
        while states.len() <= count {
            let marked = painter.paint(&mut scene, any_tool(&mut rng)).unwrap();
            states.extend(marked.then(|| layers(&scene)));
        }
    }
    let (mut scene, mut painter, restored) = start(still_life(), folder.path());
    assert!(restored.strokes == 100 && restored.replayed < 40, "{restored:?}");
    for state in states[1..].iter().rev() {
        assert!(layers(&scene) == *state && painter.undo(&mut scene));
    }
    assert!(layers(&scene) == states[0] && !painter.undo(&mut scene));
    drop(painter);

    let (mut scene, mut painter, _) = start(still_life(), folder.path());
    for state in &states[1..10] {
        assert!(painter.redo(&mut scene) && layers(&scene) == *state);
    }
    painter.paint(&mut scene, dab(0)).unwrap();
    drop(painter);
    let (mut again, mut painter, _) = start(still_life(), folder.path());
    assert!(layers(&again) == layers(&scene) && !painter.redo(&mut again));
}

#[test]
fn a_damaged_snapshot_or_one_of_another_shape_costs_only_time() {
    let folder = tempdir().unwrap();
    let painted =
        session(folder.path(), (0..45).map(|step| stroke(Vec3::X, 0.004, [Vec3::new(step as f32 * 0.003, 0.1, 0.0)])));
    let [snapshot] = &snapshots(folder.path())[..] else { panic!("45 strokes make one snapshot") };
    let whole = fs::read(snapshot).unwrap();
    let flipped = Vec::from_iter(whole.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at == whole.len() / 2)));
    for (bytes, replayed) in [(&whole[..], 5), (&flipped, 45), (&whole[..100], 45), (&[], 45)] {
        snapshots(folder.path()).iter().for_each(|file| fs::remove_file(file).unwrap());
        fs::write(snapshot, bytes).unwrap();
        let (scene, _, restored) = start(still_life(), folder.path());
        assert!(restored.notices.is_empty() && texels(&scene) == texels(&painted));
        assert_eq!(restored.replayed, replayed);
    }
    let mut wider = Scene::new();
    add(&mut wider, "wall", wall(0.4, 0.3), Vec3::ZERO);
    assert_eq!(start(wider, folder.path()).2.replayed, 45);
}

#[test]
fn a_long_repainting_is_left_to_another_thread_and_ends_as_one_done_at_once() {
    let (folder, mut rng) = (tempdir().unwrap(), Rng::with_seed(8));
    let mut spot = || Vec3::new(rng.f32() * 0.2 - 0.1, 0.1, 0.0);
    let strokes = Vec::from_iter((0..130).map(|_| stroke(spot().abs(), 0.004, [spot()])));
    let whole = session(folder.path(), strokes.clone());
    let without_last = session(tempdir().unwrap().path(), strokes[..129].iter().cloned());
    // This leaves one snapshot, of all the strokes.
    snapshots(folder.path()).iter().for_each(|file| fs::remove_file(file).unwrap());
    drop(start(still_life(), folder.path()));
    let (mut scene, mut painter, _) = start(still_life(), folder.path());
    painter.repaint_in_background();

    assert!(painter.undo(&mut scene) && painter.is_repainting() && texels(&scene) == texels(&whole));
    while painter.follow(&mut scene).replayed == 0 {
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(!painter.is_repainting() && texels(&scene) == texels(&without_last));
    assert!(painter.redo(&mut scene) && texels(&scene) == texels(&whole));

    // A second edit overtakes the first, and a stroke waits for what is under it.
    let object = scene.find("wall").unwrap();
    for width in [0.35, 0.4] {
        let mesh = scene.placed(object).unwrap().shape.mesh;
        scene.set_mesh(mesh, wall(width, 0.3)).unwrap();
        assert!(painter.follow(&mut scene).replayed == 0 && painter.is_repainting());
    }
    assert!(painter.paint(&mut scene, dab(1)).unwrap() && painter.follow(&mut scene).replayed == 130);
    drop(painter);
    snapshots(folder.path()).iter().for_each(|file| fs::remove_file(file).unwrap());
    let mut wider = Scene::new();
    add(&mut wider, "wall", wall(0.4, 0.3), Vec3::ZERO);
    assert!(texels(&start(wider, folder.path()).0) == texels(&scene));
}
