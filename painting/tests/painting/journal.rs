mod edits;
mod full_disk;
mod snapshots;

use crate::*;
use moodroom_painting::{Notice, Painter, Restored, SaveEvent};
use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};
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
    let (folder, later) = (tempdir().unwrap(), "moodroom painting 3\nanything\n");
    fs::write(folder.path().join(FIRST_PART), later).unwrap();
    session(folder.path(), [dab(0)]);
    let (_, _, restored) = start(still_life(), folder.path());
    assert!(matches!(restored, Restored { strokes: 1, notices, .. } if matches!(notices[..], [Notice::Newer(_)])));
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

    let (mut scene, mut painter, _) = start(still_life(), folder.path());
    assert!(painter.redo(&mut scene) && painter.close(&scene).is_ok());
    assert_eq!(start(still_life(), folder.path()).2.strokes, 3);
    assert_eq!(fs::read_to_string(folder.path().join(FIRST_PART)).unwrap(), include_str!("version-1.journal"));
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
fn work_that_cannot_be_saved_by_the_end_is_put_where_it_can_be() {
    let home = tempdir().unwrap();
    let (folder, aside) = (home.path().join("painting"), home.path().join("aside"));
    let (mut scene, mut painter, _) = start(still_life(), &folder);
    fs::write(&folder, "a file in the folder's way").unwrap();
    (0..2).for_each(|number| _ = painter.paint(&mut scene, dab(number)));
    let unsaved = painter.close(&scene).unwrap_err();
    let refuge = unsaved.refuge.as_ref().unwrap();
    assert!(unsaved.count == 2 && unsaved.to_string().contains(refuge.to_str().unwrap()));
    fs::create_dir(&aside).unwrap();
    fs::copy(refuge.join(FIRST_PART), aside.join(FIRST_PART)).unwrap();
    fs::remove_dir_all(refuge).unwrap();
    assert!(texels(&start(still_life(), &aside).0) == texels(&scene));
}

#[test]
fn a_new_canvas_is_blank_and_the_old_one_comes_back_with_its_undo() {
    let folder = tempdir().unwrap();
    let (mut scene, mut painter, _) = start(still_life(), folder.path());
    painter.paint(&mut scene, dab(0)).unwrap();
    let old = texels(&scene);
    (0..3).for_each(|_| painter.new_canvas(&mut scene));
    assert!(texels(&scene).is_empty() && !painter.undo(&mut scene) && painter.canvases() == [1, 2]);
    drop(painter);
    let new = texels(&session(folder.path(), [dab(3)]));
    assert!(new != old && texels(&session(tempdir().unwrap().path(), [dab(3)])) == new);

    let (mut scene, mut painter, _) = start(still_life(), folder.path());
    for (number, painting) in [(1, &old), (2, &new), (1, &old)] {
        assert!(painter.open_canvas(&mut scene, number).notices.is_empty() && texels(&scene) == *painting);
    }
    drop(painter);
    let (mut scene, mut painter, _) = start(still_life(), folder.path());
    assert!(texels(&scene) == old && painter.undo(&mut scene) && texels(&scene).is_empty());
}

#[test]
fn a_canvas_that_is_put_away_holds_no_file_open_and_is_carried_on_later() {
    let folder = tempdir().unwrap();
    let (mut scene, mut painter, _) = start(still_life(), folder.path());
    painter.paint(&mut scene, dab(0)).unwrap();
    painter.new_canvas(&mut scene);
    painter.paint(&mut scene, dab(1)).unwrap();
    while painter.unsaved() > 0 {
        painter.save_events().for_each(drop);
        std::thread::yield_now();
    }
    // A process that another test starts has a copy of the lock for a moment.
    let is_free = |_| {
        std::thread::sleep(std::time::Duration::from_millis(1));
        std::fs::File::open(folder.path().join("canvas-0001.1.lock")).unwrap().try_lock().is_ok()
    };
    assert!((0..5000).any(is_free));

    painter.open_canvas(&mut scene, 1);
    painter.paint(&mut scene, dab(2)).unwrap();
    drop(painter);
    assert!(texels(&start(still_life(), folder.path()).0) == texels(&scene));
}

#[test]
fn a_picture_lies_upright_and_whole_and_is_saved_and_undone_like_a_stroke() {
    let folder = tempdir().unwrap();
    let (mut scene, mut painter, _) = start(still_life(), folder.path());
    let quarters = [[255, 0, 0, 255], [0, 128, 0, 255], [0, 0, 255, 255], [0; 4]];
    let picture = image::RgbaImage::from_fn(80, 40, |x, y| quarters[(x / 40 + y / 20 * 2) as usize].into());
    let wall = scene.find("wall").unwrap();
    assert!(painter.lay_picture(&mut scene, wall, picture).unwrap());
    let seen = moodroom_painting::Picture::fitting(&scene, wall, 100).unwrap().image;
    let colors = [(0, 30), (99, 30), (0, 70), (99, 70), (50, 20), (20, 80)].map(|at| seen[at].0);
    assert_eq!(colors, [[255, 0, 0], [0, 128, 0], [0, 0, 255], [255; 3], [255; 3], [255; 3]]);
    drop(painter);

    let (mut again, mut painter, _) = start(still_life(), folder.path());
    assert!(texels(&again) == texels(&scene) && painter.undo(&mut again) && texels(&again).is_empty());
    assert!(painter.redo(&mut again) && texels(&again) == texels(&scene));
}

#[cfg(unix)]
#[test]
fn a_pipe_among_the_saved_files_is_reported_and_not_waited_for() {
    let folder = tempdir().unwrap();
    let painted = session(folder.path(), [dab(0)]);
    let pipes = ["current", "canvas-0001.2.journal"].map(|name| folder.path().join(name));
    assert!(std::process::Command::new("mkfifo").args(&pipes).status().unwrap().success());
    let (again, _, restored) = start(still_life(), folder.path());
    assert!(matches!(&restored.notices[..], [Notice::Unreadable { path, .. }] if *path == pipes[1]));
    assert!(texels(&again) == texels(&painted));
}
