//! M3U and PLS playlists.

use crate::{Error, Media, Provider, Query, Track, Tracks, file, text};
use percent_encoding::percent_decode_str;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

const MAX_BYTES: u64 = 32 << 20;
const MAX_LINES: usize = 1_000_000;

/// An M3U or PLS file as a [`Provider`]. It plays in its own order, whatever the mood.
#[derive(Clone)]
pub struct Playlist {
    path: PathBuf,
    streams: Option<Arc<dyn Provider>>,
}

impl Playlist {
    /// The file is read when its tracks are asked for.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), streams: None }
    }

    /// Entries that are addresses are opened by `streams`, as tracks whose id is the address.
    pub fn with_streams(self, streams: Arc<dyn Provider>) -> Self {
        Self { streams: Some(streams), ..self }
    }

    /// Whether a file's name says that it is a playlist.
    pub fn is_one(path: &Path) -> bool {
        path.extension().is_some_and(|own| ["m3u", "m3u8", "pls"].iter().any(|kind| own.eq_ignore_ascii_case(kind)))
    }

    /// The entries in a playlist's first million lines. Each id is the path or address as it was written.
    pub fn parse(bytes: &[u8]) -> Vec<Track> {
        let text = text::encoding(bytes).decode(bytes).0;
        let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).take(MAX_LINES);
        let first = lines.clone().find(|line| !line.starts_with([';', '#']));
        if first.is_some_and(|line| line.eq_ignore_ascii_case("[playlist]")) { pls(lines) } else { m3u(lines) }
    }

    fn read(&self) -> io::Result<Vec<Track>> {
        let bytes = moodroom_files::read_or_drain(&self.path, MAX_BYTES)?;
        if bytes.split(|byte| b"\r\n".contains(byte)).filter(|line| !matches!(line, [] | [0])).nth(MAX_LINES).is_some()
        {
            return Err(io::Error::other(format!("it has more than {MAX_LINES} lines")));
        }
        Ok(Self::parse(&bytes))
    }
}

fn m3u<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Track> {
    let (mut tracks, mut about) = (Vec::new(), None);
    for line in lines {
        if line.starts_with('#') {
            about = after(line, "#EXTINF:").and_then(length_and_name).or(about);
            continue;
        }
        let mut track = entry(line);
        if let Some((seconds, name)) = about.take() {
            track.rename(name);
            track.duration = length(seconds);
        }
        tracks.push(track);
    }
    tracks
}

/// Splits `4 group-title="Pop, Rock",Artist - Title`, in which any attributes are of no use.
fn length_and_name(about: &str) -> Option<(&str, &str)> {
    let mut is_quoted = false;
    let unquoted = about.split_once(|letter| {
        is_quoted ^= letter == '"';
        letter == ',' && !is_quoted
    });
    let (before, name) = unquoted.or_else(|| about.split_once(','))?;
    Some((before.split_whitespace().next().unwrap_or_default(), name))
}

/// Keys such as `File2`, `Title2` and `Length2` come in any order. One whose number no file has yet waits for it, and
/// a number that is used twice, as in a block that was pasted, means the later file from there on.
fn pls<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Track> {
    let (mut files, mut details) = (BTreeMap::new(), Vec::new());
    let mut repeats = HashMap::<Option<u64>, usize>::new();
    for (key, value) in lines.filter_map(|line| line.split_once('=')) {
        let kind = key.trim().trim_end_matches(|letter: char| letter.is_ascii_digit());
        let (number, value) = (key.trim()[kind.len()..].parse().ok(), value.trim());
        let value = value.strip_prefix('"').and_then(|value| value.strip_suffix('"')).unwrap_or(value);
        if kind.eq_ignore_ascii_case("File") {
            let repeat = *repeats.entry(number).and_modify(|repeat| *repeat += 1).or_default();
            files.insert((number, repeat), entry(value));
        } else {
            details.push(((number, repeats.get(&number).copied().unwrap_or(0)), kind, value));
        }
    }
    for (place, kind, value) in details {
        match files.get_mut(&place) {
            Some(track) if kind.eq_ignore_ascii_case("Title") => track.rename(value),
            Some(track) if kind.eq_ignore_ascii_case("Length") => track.duration = length(value),
            _ => {}
        }
    }
    files.into_values().collect()
}

/// A stream's is written as −1.
fn length(seconds: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds.trim().parse().ok().filter(|&seconds| seconds > 0.0)?).ok()
}

impl Provider for Playlist {
    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn tracks(&self, query: &Query) -> Tracks {
        let (path, query) = (self.path.clone(), query.clone());
        let mut tracks = match self.read() {
            Ok(tracks) => tracks,
            Err(cause) => return Box::new([Err(Error::Provider(Error::Open { path, cause }.to_string()))].into_iter()),
        };
        if let Query::Words(words) = &query {
            tracks.retain(|track| moodroom_files::has_words(&format!("{track} {}", track.id), words));
        }
        Box::new(tracks.into_iter().map(move |track| {
            let path = locate(&track.id, path.parent().unwrap_or(&path));
            Ok(file::described(Track { path, ..track }, &query))
        }))
    }

    fn open(&self, track: &Track) -> Result<Media, Error> {
        match (&track.path, &self.streams) {
            (Some(path), _) => {
                // Unlike a file that the user named, an entry may not be a pipe or a device.
                moodroom_files::open(path).map_err(|cause| Error::Open { path: path.clone(), cause })?;
                file::open(track)
            }
            (None, Some(streams)) => streams.open(track),
            (None, None) => {
                Err(Error::Unavailable { title: track.title.clone(), cause: "it is on the network".into() })
            }
        }
    }

    fn cover(&self, track: &Track) -> Option<Vec<u8>> {
        file::cover(track)
    }

    fn has_moods(&self) -> bool {
        false
    }
}

/// What follows `start`, which may be in any letter case.
fn after<'a>(line: &'a str, start: &str) -> Option<&'a str> {
    line.split_at_checked(start.len()).filter(|(own, _)| own.eq_ignore_ascii_case(start)).map(|(_, rest)| rest)
}

/// An entry, called by its file's name. An address's login and query are left out of that, as they may be secret.
fn entry(line: &str) -> Track {
    let id = line.trim_matches('"');
    let name = match id.split_once("://") {
        Some((_, rest)) => {
            let place = rest.rsplit('@').next().and_then(|rest| rest.split(['?', '#', ';']).next());
            percent_decode_str(place.unwrap_or_default()).decode_utf8_lossy()
        }
        None => id.into(),
    };
    let title = match name.trim_end_matches('/').rsplit_once(['/', '\\']) {
        None if id.contains("://") => name.trim_end_matches('/').into(),
        last => file::track(Path::new(last.map_or(&*name, |(_, last)| last))).title,
    };
    Track::new(id, title)
}

/// Where an entry is on this machine, unless it is on the network.
fn locate(entry: &str, folder: &Path) -> Option<PathBuf> {
    if let Some(address) = after(entry, "file://") {
        let path = percent_decode_str(after(address, "localhost").unwrap_or(address)).decode_utf8_lossy();
        let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
        return Some(folder.join(path.strip_prefix('/').filter(|_| has_drive).unwrap_or(&path)));
    }
    let as_written = (!entry.contains("://")).then(|| folder.join(entry))?;
    Some(if entry.contains('\\') && !as_written.exists() { folder.join(entry.replace('\\', "/")) } else { as_written })
}
