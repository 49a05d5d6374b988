//! Audio files on this machine: one as a provider, and what folders and playlists share with it.

use crate::{Decoder, Error, Media, Provider, Query, Track, Tracks};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The names of an album's picture, best first, and the size past which a picture is not one.
const COVER_NAMES: [&str; 4] = ["cover", "folder", "front", "album"];
const MAX_COVER_BYTES: u64 = 16 << 20;

pub(crate) struct File(pub PathBuf);

impl Provider for File {
    fn name(&self) -> String {
        self.0.display().to_string()
    }

    fn tracks(&self, query: &Query) -> Tracks {
        Box::new([Ok(described(track(&self.0), query))].into_iter())
    }

    fn open(&self, track: &Track) -> Result<Media, Error> {
        open(track)
    }

    fn cover(&self, track: &Track) -> Option<Vec<u8>> {
        cover(track)
    }

    fn has_moods(&self) -> bool {
        false
    }
}

/// A file as a track, without opening it.
pub(crate) fn track(path: &Path) -> Track {
    let title = path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy();
    Track { path: Some(path.into()), ..Track::new(path.to_string_lossy(), title) }
}

/// A search's results show their tags and length. Other lists are only played, which reads those anyway.
pub(crate) fn described(track: Track, query: &Query) -> Track {
    let is_wanted = matches!(query, Query::Words(_)) && track.path.as_deref().is_some_and(Path::is_file);
    let decoder = is_wanted.then(|| Decoder::of(open(&track).ok()?, track.clone()).ok()).flatten();
    decoder.map_or(track, |decoder| decoder.with_true_length().track().clone())
}

pub(crate) fn open(track: &Track) -> Result<Media, Error> {
    Media::file(track.path.as_deref().unwrap_or(Path::new(&track.id)))
}

/// The album's picture that lies beside a track.
pub(crate) fn cover(track: &Track) -> Option<Vec<u8>> {
    let folder = std::path::absolute(track.path.as_ref()?).ok()?.parent()?.read_dir().ok()?;
    let pictures = folder.flatten().filter_map(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let (stem, _) = name.rsplit_once('.').filter(|(_, kind)| ["jpg", "jpeg", "png", "webp"].contains(kind))?;
        Some((COVER_NAMES.iter().position(|name| *name == stem)?, entry.path()))
    });
    BTreeSet::from_iter(pictures).iter().find_map(|(_, path)| moodroom_files::read(path, MAX_COVER_BYTES).ok())
}
