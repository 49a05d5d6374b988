//! Each slip is told with its file, line and column.

use super::{place_of, read, scene};
use glam::Vec3;
use moodroom_assets::{LoadOptions, scene_file::SceneFile};
use proptest::prelude::*;
use std::fs;

/// `^` marks where the fault is, and is taken out of the text.
fn assert_fault(marked: &str, words: &str) {
    let before = marked.split_once('^').unwrap().0;
    let error = scene(&marked.replace('^', "")).unwrap_err();
    let place = error.place.as_ref().unwrap();
    let wanted = (before.matches('\n').count() + 2, before.rsplit('\n').next().unwrap().chars().count() + 1);
    assert!((place.line, place.column) == wanted && error.cause.contains(words), "{marked}\n{error}, not {wanted:?}");
}

#[test]
fn a_mistyped_field_is_pointed_at() {
    for (marked, words) in [
        ("^objcts = []", "did you mean \"objects\"?"),
        ("objects = [{ name = 'é', box = [1, 1, 1], ^bevle = 0 }]", "did you mean \"bevel\"?"),
        ("objects = [{ box = [1, 1, 1], ^colour = 'red' }]", "did you mean \"color\"?"),
        ("[[objects]]\n^prefb = 'a'", "did you mean \"prefab\"?"),
        ("[[objects]]\nbox = [1, ^'tall', 1]", "`box`: expected a number, not \"tall\""),
        ("[[objects]]\nsphere = 1\nat = ^[1, 2]", "`at`: expected a list of 3 numbers, not 2"),
        ("[[objects]]\nsphere = 1\nat = ^[1, 2, 3, 4]", "too long"),
        ("[[objects]]\nsphere = 1\nat = [^nan, 0, 0]", "finite"),
        ("[[objects]]\nsphere = ^-1", "`sphere`: expected a number from"),
        ("[[objects]]\nsphere = 1\nscale = ^0", "cannot be zero"),
        ("[[objects]]\nsphere = 1\n^box = [1, 1, 1]", "both a `sphere` and a `box`"),
        ("[[objects]]\nsphere = 1\ncolor = ^'#12345'", "#d03020"),
        ("[[objects]]\nsphere = 1\nmaterial = ^'oka'\n[materials]\noak = {}", "no material is named \"oka\""),
        ("[[objects]]\nsphere = 1\non = ^'table'", "no earlier object"),
        ("[[objects]]\nsphere = 1\nuse = ^'canvas'", "a canvas is a `sheet`"),
        ("[[objects]]\nsphere = 1\nuse = ^'set'", "did you mean \"seat\"?"),
        ("[[objects]]\nsphere = 1\nrepeat = { count = 2, ^stp = [1, 0, 0] }", "did you mean \"step\"?"),
        ("objects = [^{ light = 'point' }]", "missing field `intensity`"),
        ("[materials]\nunused = { roughness = ^2 }", "from 0 to 1"),
        ("[textures]\nt = { pixels = [2, 2], pattern.wood = { early = '#ffffff', ^lat = '#000000' } }", "\"late\""),
        ("[grade]\ntemperature = ^20", "from 1667"),
        ("objects = [{ sphere = 1 } ^{ sphere = 2 }]", "not TOML"),
        ("objects = [{ prefab = 'a', overrides.^blub = {} }]\n[prefabs]\na = [{ name = 'bulb' }]", "no part of \"a\""),
        (
            "objects = [{ prefab = 'a', overrides.b.^tun = 1 }]\n[prefabs]\na = [{ name = 'b' }]",
            "did you mean \"turn\"?",
        ),
        ("[prefabs]\na = [{ name = 'b' }, { name = ^'b' }]", "a name of its own"),
    ] {
        assert_fault(marked, words);
    }
}

#[test]
fn cycles_are_named() {
    assert_fault("[prefabs]\na = [{ prefab = 'b' }]\nb = [{ prefab = ^'a' }]", "cycle: a → b → a");
    let swap =
        "[prefabs]\na = [{ prefab = 'b', overrides.x.prefab = ^'a' }]\nb = [{ name = 'x', prefab = 'c' }]\nc = []";
    assert_fault(swap, "cycle: a → a");
    let error =
        read(&[("a.toml", "version = 1\ninclude = ['b.toml']"), ("b.toml", "version = 1\n\ninclude = ['a.toml']")]);
    assert!(
        error
            .unwrap_err()
            .to_string()
            .ends_with("b.toml:3:12: these files include each other in a cycle: a.toml → b.toml → a.toml")
    );
}

#[test]
fn another_version_is_refused_before_its_fields_are() {
    assert!(read(&[("a.toml", "version = 2\nweather = 'rain'")]).unwrap_err().cause.contains("`version = 1`, not 2"));
    assert!(read(&[("a.toml", "")]).unwrap_err().cause.contains("starts with `version = 1`"));
}

#[test]
fn what_would_expand_without_end_is_refused() {
    let chain = |depth: usize, parts: &dyn Fn(usize) -> String| {
        let prefabs = String::from_iter((1..depth).map(|level| format!("p{level} = [{}]\n", parts(level - 1))));
        scene(&format!("objects = [{{ prefab = 'p{}' }}]\n[prefabs]\np0 = [{{ sphere = 1 }}]\n{prefabs}", depth - 1))
    };
    let once = |inner| format!("{{ prefab = 'p{inner}' }},");
    assert_eq!(chain(32, &once).unwrap().scene().shapes().count(), 1);
    assert!(chain(33, &once).unwrap_err().cause.contains("32 deep"));
    assert!(chain(5000, &once).unwrap_err().cause.contains("32 deep"));
    assert!(chain(30, &|inner| once(inner).repeat(10)).unwrap_err().cause.contains("more than 10000000 parts"));
    let copies = "objects = [{ prefab = 'row', repeat.count = 1000 }]";
    assert_fault(
        &format!("{copies}\nprefabs.row = [^{{ wall = [90, 90, 1], repeat.count = 900 }}]"),
        "places more than",
    );
    assert_fault("objects = [^{ wall = [90000, 90000, 1] }]", "triangles");
    assert_fault("objects = [^{ wall = [1, 1, 1], openings = [[0, 0, 1e9, 1]] }]", "triangles");
}

#[test]
fn paths_stay_in_the_scenes_folder_unless_allowed() {
    let outer = super::folder_with_chair();
    let inner = outer.path().join("inner");
    fs::create_dir(&inner).unwrap();
    fs::write(outer.path().join("more.toml"), "version = 1").unwrap();
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut bodies = vec![
        "include = ['../more.toml']".to_owned(),
        "base = '..\\models\\chair.glb'".into(),
        format!("objects = [{{ model = '{}' }}]", outer.path().join("models/chair.glb").display()),
        "materials.m.shader = '../m.wgsl'".into(),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outer.path().join("models"), inner.join("link")).unwrap();
        bodies.push("objects = [{ model = 'link/chair.glb' }]".into());
    }
    for body in bodies {
        fs::write(inner.join("scene.toml"), format!("version = 1\n{body}")).unwrap();
        let open = |allow_outside_folder| {
            SceneFile::open(inner.join("scene.toml"), &LoadOptions { allow_outside_folder, ..LoadOptions::default() })
        };
        assert!(open(false).unwrap_err().cause.contains("outside the scene's folder"), "{body}");
        open(true).unwrap();
    }
}

#[test]
fn a_file_from_windows_reads_the_same_and_a_look_alike_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = "\u{feff}version = 1\r\nobjects = [{ name = 'café', sphere = 1, at = [1, 2, 3] }]\r\n";
    for bytes in [Vec::from(text), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        fs::write(&file, bytes).unwrap();
        assert_eq!(
            place_of(SceneFile::open(&file, &LoadOptions::default()).unwrap().scene(), "café"),
            Vec3::new(1.0, 2.0, 3.0)
        );
    }
    assert!(scene("unique =\u{a0}true").unwrap_err().cause.contains("U+00A0"));
}

#[test]
fn pictures_are_paid_for_before_any_is_decoded() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.gif"), crate::gltf::HUGE_AND_CUT_SHORT).unwrap();
    let refusal = |body: &str| {
        fs::write(folder.path().join("a.toml"), format!("version = 1\n{body}")).unwrap();
        SceneFile::open(folder.path().join("a.toml"), &LoadOptions::default()).unwrap_err().cause
    };
    let texture = |name| format!("textures.{name}.image = 'a.gif'\nmaterials.{name}.texture = '{name}'\n");
    assert!(refusal(&String::from_iter(('a'..='i').map(texture))).contains("more than 8192 MiB"));
    assert!(refusal("sky.image = 'a.gif'").contains("limit of 50 megapixels"));
}

const EVERY_SHAPE: &str = "objects = [
  { box = [1, 1, 1], bevel = 0.1, repeat = { count = 2 } }, { cylinder = [1, 1], sides = 5 }, { plane = [1, 1] },
  { wall = [2, 2, 1], openings = [[0, 0, 1, 1]], patina = 1 }, { boards = [1, 1], planks = 2, spans = 2, vary = 1 },
  { lathe = [[1, 0], [1, 1]], flatten = 1 }, { tube = [[0, 0, 0], [0, 1, 0]], radius = 1, taper = 1, smooth = 1 },
  { cushion = [1, 1, 1], round = 0.1 }, { cloth = [[0, 0, 0], [0, 0, 1]], width = 1, folds = 1, depth = 1 },
  { books = [1, 1, 1], thickness = [0.5, 1], covers = [] }, { crown = [1, 1, 1], sprays = 2, spray = 1 },
  { shoots = 2, length = [1, 1], lean = [1, 1], droop = 1, stem = 1, leaves = 1, bare = 1, leaf = [1, 1] },
  { crown = [1, 1, 1], sprays = 2, spray = 1, lobes = 2, peak = 1 }, { tuft = [1, 1], blades = 2, width = 1, droop = 1 },
  { sweep = [[0, 0, 0], [1, 0, 0]], section = [[0, 0], [1, 0]], shades = [1], vary = 1, smooth = 1 },
  { boulder = [1, 1, 1], sides = 5, rough = 1, moss = 1, worn = 0.5 }, { weeping = [1, 1], limbs = 1, roots = 1 },
  { lathe = [[1, 0], [0, 0]], arc = 9, scatter = { count = 2, along = [[0, 0, 0], [1, 0, 0]], spread = 1, sizes = [1, 2], spin = 1 } },
]
[textures]
a = { pixels = [4, 4], size = [1, 1], stains = ['#ffffff'], pattern.brick = { bricks = [2, 2], clays = [], mortar = '#ffffff' } }
b = { pixels = [4, 4], pattern.kilim = { diamonds = [1, 1], ground = '#ffffff', yarns = [] } }
c = { pixels = [4, 4], pattern.weave = { threads = 2, contrast = 1 } }
d = { pixels = [4, 4], pattern.cobbles = { across = 2, colors = [], earth = '#ffffff' } }
e = { pixels = [4, 4], pattern.foliage = { leaves = 2, light = '#ffffff', dark = '#ffffff' } }
[materials]
d = { texture = 'd', maps = ['normal'] }
e = { texture = 'e' }
a = { texture = 'a', maps = ['normal'] }
b = { texture = 'b' }
c = { texture = 'c' }";

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_odd_number_gives_a_scene_or_a_placed_fault(
        which: prop::sample::Index,
        odd in prop::sample::select(&["0", "-1", "-1e9", "1e9", "1e-30", "255", "0.5", "[]", "{}"][..]),
    ) {
        let numbers = Vec::from_iter(EVERY_SHAPE.match_indices(|it: char| it.is_ascii_digit()).map(|(at, _)| at));
        let at = *which.get(&numbers);
        let outcome = scene(&format!("{}{odd}{}", &EVERY_SHAPE[..at], &EVERY_SHAPE[at + 1..]));
        prop_assert!(outcome.err().is_none_or(|error| error.place.is_some()));
    }
}

#[test]
fn the_text_that_is_mutated_is_sound() {
    assert_eq!(scene(EVERY_SHAPE).unwrap().scene().shapes().count(), 18);
}
