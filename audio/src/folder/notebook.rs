//! What is known of each file, kept between runs: one line of JSON for each, added as soon as it is learnt.

use crate::Character;
use crate::decoder::Names;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

/// Part of every key. Raise it when the analysis changes, and old lines age out.
const VERSION: u64 = 1;
/// Room for about 100,000 tracks. A full notebook is cut to three quarters when it is next opened.
const MAX_BYTES: usize = 24 << 20;
/// How much of a file's start, middle and end stands for its content.
const SAMPLED_BYTES: u64 = 16 << 10;

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Entry {
    /// Finds it without opening the file, and finds it again when the file has been moved or copied.
    pub stamp: u64,
    pub content: u64,
    pub names: Names,
    pub character: Option<Character>,
}

pub(super) fn stamp(path: &Path) -> io::Result<u64> {
    let (about, mut hash) = (path.metadata()?, Xxh3::with_seed(VERSION));
    hash.update(path.as_os_str().as_encoded_bytes());
    hash.update(&about.len().to_le_bytes());
    hash.update(&about.modified()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default().as_nanos().to_le_bytes());
    Ok(hash.digest())
}

pub(super) fn content(path: &Path) -> io::Result<u64> {
    let (mut file, mut hash) = (File::open(path)?, Xxh3::with_seed(VERSION));
    let length = file.metadata()?.len();
    let mut bytes = length.to_le_bytes().to_vec();
    for start in [0, length / 2, length.saturating_sub(SAMPLED_BYTES)] {
        file.seek(SeekFrom::Start(start))?;
        (&file).take(SAMPLED_BYTES).read_to_end(&mut bytes)?;
    }
    hash.update(&bytes);
    Ok(hash.digest())
}

/// It is only a cache: where it cannot be read or written, files are analysed again.
#[derive(Default)]
pub(super) struct Notebook {
    path: Option<PathBuf>,
    room: usize,
    /// Each under both of its keys.
    entries: HashMap<u64, Arc<Entry>>,
}

impl Notebook {
    /// `stamps` are the files in use, whose lines are the last to be dropped.
    pub fn open(folder: &Path, stamps: &HashSet<u64>) -> Self {
        Self::open_within(folder, stamps, MAX_BYTES)
    }

    fn open_within(folder: &Path, stamps: &HashSet<u64>, max_bytes: usize) -> Self {
        let (path, mut text) = (folder.join("tracks.jsonl"), Vec::new());
        let _ = File::open(&path).and_then(|file| file.take(2 * max_bytes as u64).read_to_end(&mut text));
        let parsed = |line| Some((line, serde_json::from_slice::<Entry>(line).ok()?));
        let mut lines: Vec<(&[u8], Entry)> = text.split(|&byte| byte == b'\n').filter_map(parsed).collect();
        let mut size = text.len();
        if size >= max_bytes {
            lines.sort_by_key(|(_, entry)| stamps.contains(&entry.stamp));
            size = 0;
            let kept = lines.iter().rev().take_while(|(line, _)| {
                size += line.len() + 1;
                size <= max_bytes / 4 * 3
            });
            lines.drain(..lines.len() - kept.count());
            let _ = tempfile::NamedTempFile::new_in(folder).and_then(|mut draft| {
                draft.write_all(&lines.iter().map(|(line, _)| *line).collect::<Vec<_>>().join(&b'\n'))?;
                Ok(draft.persist(&path)?)
            });
        }
        let mut notebook = Self { path: Some(path), room: max_bytes.saturating_sub(size), entries: HashMap::new() };
        lines.into_iter().for_each(|(_, entry)| drop(notebook.remember(entry)));
        notebook
    }

    pub fn get(&self, key: u64) -> Option<Arc<Entry>> {
        self.entries.get(&key).cloned()
    }

    pub fn add(&mut self, entry: Entry) -> Arc<Entry> {
        if let (Some(path), Ok(json), 1..) = (&self.path, serde_json::to_string(&entry), self.room) {
            // The line break comes first, so that a line cut short by a crash spoils no other.
            let line = format!("\n{json}");
            self.room = self.room.saturating_sub(line.len());
            let _ = path.parent().map(fs::create_dir_all);
            let _ =
                File::options().create(true).append(true).open(path).map(|mut file| file.write_all(line.as_bytes()));
        }
        self.remember(entry)
    }

    fn remember(&mut self, entry: Entry) -> Arc<Entry> {
        let entry = Arc::new(entry);
        self.entries.extend([entry.stamp, entry.content].map(|key| (key, entry.clone())));
        entry
    }
}

#[test]
fn a_full_notebook_keeps_what_is_in_use_and_what_is_newest() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Notebook::open_within(folder.path(), &HashSet::from([0]), 4000);
    let size = || folder.path().join("tracks.jsonl").metadata().unwrap().len();
    let (mut notebook, mut last_written) = (open(), 0);
    for stamp in 0..200 {
        last_written = if notebook.room > 0 { stamp } else { last_written };
        notebook.add(Entry { stamp, content: 1000 + stamp, names: Names::default(), character: None });
    }
    assert!((4000..4200).contains(&size()));
    for notebook in [open(), open()] {
        assert_eq!([0, 1, last_written].map(|stamp| notebook.get(stamp).is_some()), [true, false, true]);
    }
    assert!(size() <= 3000);
}
