use crate::*;
use moodroom_painting::{Notice, Painter, Picture, Restored, SaveEvent};
use std::{fs, path::Path, time::Duration};
use tempfile::tempdir;

const FIRST_PART: &str = "canvas-0001.1.journal";

fn start(mut scene: Scene, folder: &Path) -> (Scene, Painter, Restored) {
    let mut painter = Painter::new(&scene);
    let restored = painter.keep_in(&mut scene, folder);
    (scene, painter, restored)
}

/// Starts, paints, and quits.
fn session(folder: &Path, strokes: impl IntoIterator<Item = Stroke>) -> Scene {
    let (mut scene, mut painter, _) = start(still_life(), folder);
    strokes.into_iter().for_each(|stroke| assert!(painter.paint(&mut scene, stroke).unwrap()));
    scene
}

fn dab(number: u8) -> Stroke {
    stroke(Vec3::X, 0.004, [Vec3::new(f32::from(number) * 0.02, 0.1, 0.0)])
}

fn next_event(painter: &Painter) -> SaveEvent {
    let look = |_| {
        std::thread::sleep(Duration::from_millis(5));
        painter.save_events().next()
    };
    (0..6000).find_map(look).expect("the writer reports nothing")
}

#[test]
fn every_start_shows_the_same_texels_that_the_last_left() {
    let (folder, mut rng, mut left) = (tempdir().unwrap(), Rng::with_seed(6), BTreeMap::new());
    for _ in 0..4 {
        let (mut scene, mut painter, restored) = start(still_life(), folder.path());
        assert!(restored.notices.is_empty() && texels(&scene) == left);
        for _ in 0..12 {
            let (mover, place) = (scene.find(["ball", "wall"][rng.usize(..2)]).unwrap(), rng.f32() * 0.05);
            match rng.u8(..6) {
                0 | 1 => _ = painter.undo(&mut scene),
                2 => _ = painter.redo(&mut scene),
                _ => _ = painter.paint(&mut scene, scribble(&mut rng)).unwrap(),
            }
            scene.edit(mover, |object| {
                (object.transform.translation.x, object.transform.rotation) =
                    (place, glam::Quat::from_rotation_z(place))
            });
        }
        left = texels(&scene);
    }
    assert!(!left.is_empty() && !folder.path().join("canvas-0001.2.journal").exists());
}

#[test]
fn a_journal_cut_anywhere_keeps_its_whole_strokes_and_is_never_written_over() {
    let folder = tempdir().unwrap();
    let states =
        [texels(&still_life()), texels(&session(folder.path(), [dab(0)])), texels(&session(folder.path(), [dab(1)]))];
    let whole = fs::read(folder.path().join(FIRST_PART)).unwrap();
    let ends: Vec<_> = (0..whole.len()).filter(|&at| whole[at] == b'\n').collect();
    for length in (0..whole.len()).step_by(23).chain(ends.iter().flat_map(|&end| [end - 1, end, end + 1])) {
        let (folder, cut) = (tempdir().unwrap(), &whole[..length]);
        fs::write(folder.path().join(FIRST_PART), cut).unwrap();
        let (kept, is_torn) =
            (ends[1..].iter().filter(|&&end| end <= length).count(), cut.last().is_some_and(|&last| last != b'\n'));
        let (scene, _, restored) = start(still_life(), folder.path());
        assert!(texels(&scene) == states[kept]);
        assert_eq!(matches!(restored.notices[..], [Notice::Damaged { lost: 1, .. }]), is_torn);

        session(folder.path(), [dab(2)]);
        assert_eq!(fs::read(folder.path().join(FIRST_PART)).unwrap() == cut, is_torn);
        let (_, _, restored) = start(still_life(), folder.path());
        assert_eq!((restored.strokes, restored.notices.len()), (kept + 1, 0));
    }
}

#[test]
fn damage_in_the_middle_costs_one_stroke() {
    let folder = tempdir().unwrap();
    session(folder.path(), (0..3).map(dab));
    let mut bytes = fs::read(folder.path().join(FIRST_PART)).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(folder.path().join(FIRST_PART), &bytes).unwrap();
    let (scene, _, restored) = start(still_life(), folder.path());
    assert!(restored.notices[0].to_string().contains("canvas-0001.1.journal is damaged"));
    assert!(texels(&scene) == texels(&session(tempdir().unwrap().path(), [dab(0), dab(2)])));
}

#[test]
fn a_later_version_is_reported_and_left_alone() {
    let (folder, later) = (tempdir().unwrap(), "moodroom painting 2\nanything\n");
    fs::write(folder.path().join(FIRST_PART), later).unwrap();
    session(folder.path(), [dab(0)]);
    let (_, _, restored) = start(still_life(), folder.path());
    assert!(matches!(restored, Restored { strokes: 1, notices } if matches!(notices[..], [Notice::Newer(_)])));
    assert_eq!(fs::read_to_string(folder.path().join(FIRST_PART)).unwrap(), later);
}

#[test]
fn the_first_version_opens_for_good() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(FIRST_PART), include_str!("version-1.journal")).unwrap();
    let mut moved = Scene::new();
    add(&mut moved, "wall", wall(0.3, 0.3), Vec3::ONE);
    let (scene, _, restored) = start(moved, folder.path());
    assert!(restored.notices.is_empty());
    assert!(texels(&scene) == texels(&session(tempdir().unwrap().path(), [dab(0), dab(1)])));
}

#[test]
fn paint_follows_a_renamed_or_remeshed_object_and_waits_for_a_missing_one() {
    let folder = tempdir().unwrap();
    let painted = session(folder.path(), [stroke(Vec3::X, 0.03, [Vec3::new(0.1, 0.1, 0.0)])]);
    let covered = |scene: &Scene, name| Picture::of(scene, scene.find(name).unwrap(), [64, 64]).unwrap().covered;
    let start_with = |name, mesh, at| {
        let mut scene = Scene::new();
        add(&mut scene, name, mesh, at);
        let (scene, _, restored) = start(scene, folder.path());
        ((covered(&scene, name) / covered(&painted, "wall") * 20.0).round() / 20.0, restored.notices)
    };
    let finer = Mesh::grid([5, 5], |uv| (Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0) * 0.3, Vec3::Z));
    let (share, notices) = start_with("door", finer.clone(), Vec3::ZERO);
    assert!(share == 0.0 && matches!(&notices[..], [Notice::Unmatched(names)] if names == &["wall"]));
    let (share, notices) = start_with("wall", finer, Vec3::ONE);
    assert!(share == 1.0 && matches!(notices[..], [Notice::Reshaped(_)]));
    let (share, notices) = start_with("renamed", wall(0.3, 0.3), Vec3::ZERO);
    assert!(share == 1.0 && notices.is_empty());
}

#[test]
fn two_running_copies_both_keep_their_work() {
    let folder = tempdir().unwrap();
    session(folder.path(), [dab(0)]);
    let mut copies = [(); 2].map(|()| start(still_life(), folder.path()));
    for number in 1..5 {
        let (scene, painter, _) = &mut copies[usize::from(number) % 2];
        painter.paint(scene, dab(number)).unwrap();
        assert!(matches!(next_event(painter), SaveEvent::Saved));
    }
    let (scene, _, restored) = start(still_life(), folder.path());
    assert!(restored.notices.is_empty());
    assert!(texels(&scene) == texels(&session(tempdir().unwrap().path(), (0..5).map(dab))));
}

#[test]
fn strokes_wait_in_memory_until_they_can_be_written() {
    let home = tempdir().unwrap();
    let folder = home.path().join("painting");
    let (mut scene, mut painter, _) = start(still_life(), &folder);
    fs::write(&folder, "a file in the folder's way").unwrap();
    (0..2).for_each(|number| _ = painter.paint(&mut scene, dab(number)));
    assert!(matches!(next_event(&painter), SaveEvent::Failed { .. }));
    fs::remove_file(&folder).unwrap();
    assert!(matches!([(); 2].map(|()| next_event(&painter)), [SaveEvent::Saved, SaveEvent::Saved]));
    assert!(texels(&start(still_life(), &folder).0) == texels(&scene));
}

#[test]
fn a_new_canvas_is_blank_and_the_old_one_stays_on_disk() {
    let folder = tempdir().unwrap();
    let (mut scene, mut painter, _) = start(still_life(), folder.path());
    painter.paint(&mut scene, dab(0)).unwrap();
    let old = texels(&scene);
    painter.new_canvas(&mut scene);
    assert!(texels(&scene).is_empty() && !painter.undo(&mut scene));
    drop(painter);
    assert_eq!(texels(&session(folder.path(), [])).len(), 0);
    session(folder.path(), [dab(3)]);
    fs::remove_file(folder.path().join("canvas-0002.1.journal")).unwrap();
    assert!(texels(&session(folder.path(), [])) == old);
}
