//! Edits that were neither saved nor given up, kept in the data folder until they are asked for.

use crate::Home;
use moodroom_assets::{scene_file::Texts, write_atomically};
use serde::{Deserialize, Serialize};
use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::{SystemTime, UNIX_EPOCH},
};

#[derive(Serialize, Deserialize)]
struct Bundle {
    scene: PathBuf,
    texts: Texts,
}

pub struct Aside {
    folder: PathBuf,
    scene: PathBuf,
    /// Each with its file, oldest first.
    kept: Vec<(PathBuf, Texts)>,
}

impl Aside {
    pub fn find(home: &Home, scene: &Path) -> Self {
        let folder = home.data.join("unsaved");
        let read = |path: PathBuf| {
            let bundle: Bundle = toml::from_str(&fs::read_to_string(&path).ok()?).ok()?;
            (bundle.scene == scene).then_some((path, bundle.texts))
        };
        let mut kept =
            Vec::from_iter(fs::read_dir(&folder).into_iter().flatten().flatten().filter_map(|it| read(it.path())));
        kept.sort();
        Self { folder, scene: scene.into(), kept }
    }

    pub fn latest(&self) -> Option<&Texts> {
        self.kept.last().map(|(_, texts)| texts)
    }

    /// If they cannot be written, they are still offered until the scene is closed.
    pub fn keep(&mut self, texts: Texts) -> io::Result<()> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let path = self.folder.join(format!("{}.toml", now.as_nanos()));
        self.kept.push((path.clone(), texts.clone()));
        let text = toml::to_string(&Bundle { scene: self.scene.clone(), texts }).map_err(io::Error::other)?;
        fs::create_dir_all(&self.folder)?;
        write_atomically(&path, |file| file.write_all(text.as_bytes()))
    }

    pub fn forget_latest(&mut self) {
        // One that cannot be removed is merely offered again.
        _ = self.kept.pop().map(|(path, _)| fs::remove_file(path));
    }
}
