//! Baked light, kept on disk under a hash of all that it depends on.

use crate::{Home, background};
use moodroom_assets::{BakedLight, Scene, write_atomically};
use moodroom_baker::{BakeError, Baker, Progress, Quality, cache_key};
use std::{
    cmp::Reverse,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

/// Past this, the files that were used longest ago are removed.
const MAX_BYTES: u64 = 512 << 20;

/// Why the cache is of no use. Baking still works.
#[derive(Debug, thiserror::Error)]
pub enum CacheError {
    /// The file is unreadable or damaged.
    #[error("the cached light in {} cannot be used, so it is baked again: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The file cannot be written.
    #[error("cannot keep the baked light in {}, so the next start bakes it again: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

/// One scene's entry in the cache, for the scene as it was when this was made.
pub struct LightCache {
    scene: Scene,
    /// A [coarse](Baker::coarse) bake has none.
    quality: Option<Quality>,
    key: u64,
    folder: PathBuf,
    path: PathBuf,
}

impl LightCache {
    /// Finds the entry's name. It does not touch the disk.
    pub fn new(home: &Home, scene: &Scene, quality: Quality) -> Self {
        Self::under(cache_key(scene, quality), home, scene, Some(quality))
    }

    /// The entry of a [coarse](Baker::coarse) bake.
    pub(crate) fn coarse(home: &Home, scene: &Scene) -> Self {
        Self::under(!cache_key(scene, Quality::Draft), home, scene, None)
    }

    fn under(key: u64, home: &Home, scene: &Scene, quality: Option<Quality>) -> Self {
        let folder = home.baked_light();
        Self { scene: scene.clone(), quality, key, path: folder.join(format!("{key:016x}.light")), folder }
    }

    pub(crate) fn key(&self) -> u64 {
        self.key
    }

    /// The light, if it was kept.
    pub fn read(&self) -> Result<Option<BakedLight>, CacheError> {
        let unusable = |cause: &dyn ToString| CacheError::Read { path: self.path.clone(), cause: cause.to_string() };
        let bytes = match fs::read(&self.path) {
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            bytes => bytes.map_err(|cause| unusable(&cause))?,
        };
        // Marks it as used. A read-only cache is as good without.
        _ = File::options().write(true).open(&self.path).and_then(|file| file.set_modified(SystemTime::now()));
        BakedLight::from_bytes(&bytes, &self.scene).map(Some).map_err(|cause| unusable(&cause))
    }

    /// The kept light, or else a bake that is then kept. What is wrong with the cache is told of by the fine bake.
    pub(crate) fn read_or_bake(&self, progress: &Progress) -> Result<BakedLight, BakeError> {
        let read = || self.read().ok().flatten();
        let bake = || self.baker().reporting_to(progress.clone()).finish().inspect(|light| _ = self.write(light));
        // Whoever had the turn before may have baked the same.
        read().map_or_else(|| background::in_turn(|| read().map_or_else(bake, Ok)), Ok)
    }

    /// A baker whose last light is what this entry should hold.
    pub fn baker(&self) -> Baker {
        self.quality.map_or_else(|| Baker::coarse(&self.scene), |quality| Baker::new(&self.scene, quality))
    }

    /// Keeps the light.
    pub fn write(&self, light: &BakedLight) -> Result<(), CacheError> {
        fs::create_dir_all(&self.folder)
            .and_then(|()| write_atomically(&self.path, |file| file.write_all(&light.to_bytes(&self.scene))))
            .and_then(|()| trim(&self.folder, MAX_BYTES))
            .map_err(|cause| CacheError::Write { path: self.path.clone(), cause })
    }
}

/// Keeps the newest file, and as many more as fit.
fn trim(folder: &Path, max_bytes: u64) -> io::Result<()> {
    let describe = |entry: fs::DirEntry| {
        let about = entry.metadata().ok()?;
        Some((Reverse(about.modified().ok()?), about.len(), entry.path()))
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(describe).collect();
    files.sort();
    let mut total = 0;
    for (rank, (_, bytes, path)) in files.into_iter().enumerate() {
        total += bytes;
        if rank > 0 && total > max_bytes {
            // Another copy of the program may have got there first.
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[test]
fn the_files_used_longest_ago_go_first_and_the_newest_never() {
    let folder = tempfile::tempdir().unwrap();
    for (name, age) in [("old", 30), ("new", 10), ("middle", 20)] {
        let file = File::create(folder.path().join(name)).unwrap();
        file.set_len(100).unwrap();
        file.set_modified(SystemTime::now() - std::time::Duration::from_secs(age)).unwrap();
    }
    let left_by = |max_bytes| {
        trim(folder.path(), max_bytes).unwrap();
        ["old", "middle", "new"].map(|name| folder.path().join(name).exists())
    };
    assert_eq!(left_by(300), [true, true, true]);
    assert_eq!(left_by(299), [false, true, true]);
    assert_eq!(left_by(1), [false, false, true]);
}
