//! Edits keep the text as it was written, and change only what they must in a running scene.

use super::{own_text, place_of, read, scene};
use glam::Vec3;
use moodroom_assets::{
    Change, LoadOptions,
    scene_file::{Address, Edit, Mirror, SceneFile, SceneSource, Setting, Subject, Texts},
};
use std::fs;

const WRITTEN: &str = "# My room.
version = 1

[[objects]] # The table.
at   = [1,0,0]  # By the wall.
name = 'table'
prefab = 'table'

# On it.
[[objects]]
name = 'ball'
sphere = 0.1
on = 'table'

[materials]
oak = { roughness = 0.4 } # Oiled.

[prefabs]
table = [
  # The top.
  { name = 'top', box = [1, 0.1, 1], material = 'oak' },
]
";

fn set(subject: Subject, field: &str, setting: Setting) -> Edit {
    Edit::Set(subject, field.into(), setting)
}

fn move_table(x: f32) -> Edit {
    set(Subject::Entry(Address::object(0)), "at", Setting::Numbers(vec![x, -0.0, 0.100_000_024]))
}

#[test]
fn edits_keep_comments_order_and_line_endings() {
    let edits = [
        move_table(2.5),
        set(Subject::Entry(Address::object(0).part("top")), "color", Setting::Color(Vec3::X)),
        set(Subject::Properties("oak".into()), "knots", Setting::Number(3.0)),
        set(Subject::Grade, "vignette", Setting::Number(0.25)),
    ];
    let wanted = WRITTEN
        .replace("[1,0,0]", "[2.5, 0, 0.1]")
        .replace("prefab = 'table'\n", "prefab = 'table'\noverrides = { top = { color = \"#ff0000\" } }\n")
        .replace("0.4 }", "0.4, properties = { knots = 3 } }")
        + "\n[grade]\nvignette = 0.25\n";
    for as_saved in [|text: &str| text.to_owned(), |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let file = read(&[("room.toml", &as_saved(WRITTEN))]).unwrap();
        assert_eq!(own_text(&file.edited(&edits).unwrap()), as_saved(&wanted));
    }
}

#[test]
fn an_edit_of_any_object_changes_its_own_line_alone_however_the_file_is_laid_out() {
    let inline = "version = 1\ncolors.red = '#ff0000'\nunique = true\r\ncolors.blue = '#0000ff'\nobjects = [\n  \
        { at = [1, 0, 0] }, { at = [2, 0, 0] }, # Two.\r\n  { at = [ # Where.\n 3, # Along.\n 0, 0 ] },\n  { at = [4, 0, 0] },\n]\n";
    let tables = "version = 1\r\n[[objects]]\nrepeat.count = 1\nat = [1, 0, 0]\r\nrepeat.turn = 0\n[colors]\nred = '#ff0000'\n\
        \n # Two.\n  [[objects]]\nat = [2, 0, 0]\n[[objects]]\nat = [3, 0, 0]\n[[objects]]\nrepeat.count = 1\nat = [4, 0, 0]\nrepeat.turn = 0";
    for text in [inline, tables] {
        let file = read(&[("room.toml", text)]).unwrap();
        let along = |index, x| set(Subject::Entry(Address::object(index)), "at", Setting::Numbers(vec![x, 0.0, 0.0]));
        let moved = |text: &str, index: usize| text.replace(&format!("{},", index + 1), "7.5,");
        for index in 0..4 {
            let edited = file.edited(&[along(index, 7.5)]).unwrap();
            assert_eq!(own_text(&edited), moved(text, index));
            assert_eq!(edited.entry(&Address::object(index)).unwrap().at.x, 7.5);
        }
        let all = file.edited(&[0, 2, 1, 3].map(|index| along(index, 7.5))).unwrap();
        assert_eq!(own_text(&all), (0..4).fold(text.to_owned(), |text, index| moved(&text, index)));
    }
}

#[test]
fn a_move_changes_only_what_moved_and_leaves_the_rest_as_it_runs() {
    let file = read(&[("room.toml", WRITTEN)]).unwrap();
    let (mut running, mut mirror) = (file.scene().clone(), Mirror::new(file.scene()));
    let [table, ball] = ["table", "ball"].map(|name| running.find(name).unwrap());
    running.edit(ball, |ball| ball.visible = false);

    let before = running.revision();
    mirror.follow(file.edited(&[move_table(3.0)]).unwrap().scene(), &mut running);
    assert_eq!(running.changes_since(before).unwrap(), [Change::Object(table), Change::Object(ball)]);
    assert!(place_of(&running, "ball").x == 3.0 && !running.object(ball).unwrap().visible);

    // A reading that shares nothing with the last.
    let before = running.revision();
    mirror.follow(read(&[("room.toml", WRITTEN)]).unwrap().edited(&[move_table(3.0)]).unwrap().scene(), &mut running);
    assert_eq!(running.changes_since(before).unwrap(), []);
}

#[test]
fn what_a_file_no_longer_has_leaves_the_running_scene() {
    let old = scene(
        "objects = [{ name = 'a', sphere = 1, material = 'm' }, { name = 'b', sphere = 2 }]\nsun.lux = 5\nmaterials.m = {}",
    );
    let old = old.unwrap();
    let (mut running, mut mirror) = (old.scene().clone(), Mirror::new(old.scene()));
    let (a, b) = (running.shapes().next().unwrap().shape.clone(), running.find("b"));
    mirror.follow(scene("objects = [{ name = 'b', sphere = 3 }]").unwrap().scene(), &mut running);
    assert!(running.mesh(a.mesh).is_none() && running.material(a.material).is_none() && running.daylight().0.is_none());
    assert_eq!((running.find("a"), running.find("b"), running.bounds().max.y), (None, b, 3.0));
}

#[test]
fn saving_over_someone_elses_change_keeps_a_copy_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("room.toml");
    fs::write(&path, WRITTEN).unwrap();
    let file = SceneFile::open(&path, &LoadOptions::default()).unwrap();
    let (first, second) = (file.edited(&[move_table(2.0)]).unwrap(), file.edited(&[move_table(3.0)]).unwrap());
    assert!(file.source().save(first.texts(), file.texts()).unwrap().is_empty());
    assert_ne!(file.stamps().now(), *file.stamps());

    let copies = file.source().save(second.texts(), file.texts()).unwrap();
    assert_eq!(fs::read_to_string(&copies[0]).unwrap(), own_text(&first));
    assert_eq!(fs::read_to_string(&path).unwrap(), own_text(&second));
}

#[test]
fn a_built_in_scene_is_saved_as_a_copy_which_goes_when_it_is_the_original_again() {
    let home = tempfile::tempdir().unwrap();
    let (folder, own) =
        (home.path().join("room"), WRITTEN.replace("version = 1", "version = 1\ninclude = ['more.toml']"));
    let texts = [("room.toml", &*own), ("more.toml", "version = 1")];
    let open = || SceneSource::built_in(&folder, &texts, &LoadOptions::default()).open(&Texts::new()).unwrap();
    let original = open();
    original.source().save(original.edited(&[move_table(2.0)]).unwrap().texts(), original.texts()).unwrap();
    assert_eq!((place_of(open().scene(), "table").x, fs::read_dir(&folder).unwrap().count()), (2.0, 2));

    original.source().save(original.source().originals(), open().texts()).unwrap();
    assert_eq!((place_of(open().scene(), "table").x, fs::read_dir(&folder).unwrap().count()), (1.0, 0));
}
