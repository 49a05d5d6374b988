//! Each reader, with its seeds and what must hold of its results.

mod gallery;
mod gltf;
mod light;
mod music;
mod paint;
mod pictures;
mod scene;
mod servers;

use crate::{
    Target, fixtures,
    mutation::Syntax::{Bytes, Json, Toml},
    put,
};
use moodroom_assets::CustomShader;
use moodroom_benches::{Comparison, Page, Report, Run, write_csv, write_trace};
use moodroom_studio::Preferences;
use std::{io, path::Path};

pub const ALL: &[Target] = &[
    Target { name: "gltf", syntax: Json, seeds: gltf::seeds, read: gltf::read },
    Target { name: "scene", syntax: Toml, seeds: scene::seeds, read: scene::read },
    Target { name: "shader", syntax: Bytes, seeds: || fixtures("fuzz/seeds/material.wgsl"), read: shader },
    Target { name: "light", syntax: Json, seeds: light::seeds, read: light::read },
    Target { name: "strokes", syntax: Json, seeds: || fixtures("fuzz/seeds/strokes.json"), read: paint::read_strokes },
    Target { name: "journal", syntax: Json, seeds: paint::journal_seeds, read: paint::read_journal },
    Target { name: "pictures", syntax: Bytes, seeds: pictures::seeds, read: pictures::read },
    Target { name: "probe", syntax: Json, seeds: || fixtures("fuzz/seeds/probes"), read: pictures::read_probe },
    Target { name: "music", syntax: Bytes, seeds: music::seeds, read: music::read },
    Target { name: "servers", syntax: Json, seeds: servers::seeds, read: servers::read },
    Target { name: "settings", syntax: Toml, seeds: || fixtures("app/studio/data/settings.toml"), read: settings },
    Target { name: "gallery", syntax: Toml, seeds: gallery::seeds, read: gallery::read },
    Target { name: "runs", syntax: Json, seeds: || fixtures("benches/tests/benches/released-run.json"), read: run },
];

fn shader(input: &[u8], folder: &Path) -> bool {
    let properties = moodroom_renderer::check_shader(&CustomShader::File(put(folder, "material.wgsl", input)));
    properties.inspect(|all| assert!(all.iter().all(|property| property.default.is_finite()))).is_ok()
}

fn settings(input: &[u8], folder: &Path) -> bool {
    let (preferences, problem) = Preferences::read(&put(folder, "settings.toml", input));
    assert!(Preferences::SENSITIVITIES.contains(&preferences.sensitivity));
    assert!(preferences.field_of_view.is_none_or(|degrees| Preferences::FIELDS_OF_VIEW.contains(&degrees)));
    problem.is_none()
}

fn run(input: &[u8], folder: &Path) -> bool {
    let Ok(run) = Run::load(&put(folder, "run.json", input)) else { return false };
    let mut slower = run.clone();
    slower.frames.iter_mut().for_each(|frame| frame.ms *= 2.0);
    let (report, comparison) = (Report::of(&run), Comparison::new(&run, &slower, Comparison::USUAL_THRESHOLD));
    format!("{report}{comparison}").lines().for_each(crate::assert_inert);
    assert!(!format!("{}{}", Page::of_report(&report), Page::of_comparison(&comparison)).contains("<script"));
    let runs = [run];
    write_csv(&runs, &mut io::sink()).and_then(|()| write_trace(&runs, &mut io::sink())).is_ok()
}
