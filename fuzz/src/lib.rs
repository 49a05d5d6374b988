//! Feeds damaged input to each of moodroom's readers. `./dev test` tries a few seeded mutations on every [`Target`],
//! and `./dev fuzz` lets libFuzzer steer them.
//!
//! An input is a document, and after a zero byte, its attachment: a GLB's JSON and its binary chunk, say. The target
//! adds any lengths and checksums, so that a mutation reaches the code behind them.
//!
//! ```
//! let strokes = moodroom_fuzz::Target::named("strokes").unwrap();
//! assert!(strokes.accepts(br#"{"strokes": []}"#));
//! assert!(!strokes.accepts(br#"{"strokes": 7}"#));
//! ```

mod mutation;
mod targets;

pub use mutation::Mutator;
use mutation::Syntax;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// One reader, or a few that take the same input.
pub struct Target {
    /// What `./dev fuzz` calls it.
    pub name: &'static str,
    syntax: Syntax,
    seeds: fn() -> Vec<Vec<u8>>,
    /// Is given an empty folder too.
    read: fn(&[u8], &Path) -> bool,
}

impl Target {
    /// Every target.
    pub const ALL: &[Self] = targets::ALL;

    /// The target of that name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|target| target.name == name)
    }

    /// Sound inputs to start from.
    pub fn seeds(&self) -> Vec<Vec<u8>> {
        (self.seeds)()
    }

    /// Reads an input and uses what it holds. Says whether it was accepted, and panics at a fault.
    pub fn accepts(&self, input: &[u8]) -> bool {
        (self.read)(input, scratch().path())
    }
}

fn scratch() -> tempfile::TempDir {
    tempfile::tempdir().expect("there is a temporary folder")
}

/// An input's document and its attachment.
fn split(input: &[u8]) -> (&[u8], &[u8]) {
    input.iter().position(|&byte| byte == 0).map_or((input, &[]), |end| (&input[..end], &input[end + 1..]))
}

fn join(document: &[u8], attachment: &[u8]) -> Vec<u8> {
    if attachment.is_empty() { document.into() } else { [document, &[0], attachment].concat() }
}

/// A file of the repository, or each file in one of its folders.
fn fixtures(path: &str) -> Vec<Vec<u8>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    let mut files = fs::read_dir(&path).map_or(vec![path], |all| all.flatten().map(|it| it.path()).collect());
    files.sort();
    files.iter().map(|file| fs::read(file).expect("the fixture is there")).collect()
}

fn put(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::write(&path, bytes).expect("the temporary folder has room");
    path
}

/// Text that a terminal would only show.
#[track_caller]
fn assert_inert(text: &str) {
    assert!(!text.contains(char::is_control), "{text:?} holds a control character");
}
