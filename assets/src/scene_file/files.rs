//! The files that a scene is made from: which may be read, what they said, and when.

use super::{
    SceneError, SceneSource, TextPlace, Texts,
    error::{Fault, Result, Spot},
    value::Value,
};
use moodroom_files::Extent;
use std::{
    collections::BTreeMap,
    fs, io,
    path::{Component, Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

const LARGEST_TEXT: u64 = 64 << 20;
const LONGEST_TEXT: Extent = Extent { objects: 1_000_000, values: 8_000_000 };
pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// When a file was last written and how long it is, if it is there.
pub type Stamp = Option<(SystemTime, u64)>;

/// How some files stood. They have changed if [`Self::now`] gives something else.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamps(BTreeMap<PathBuf, Stamp>);

impl Stamps {
    /// The files, whether or not they were there.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// How the same files stand now.
    pub fn now(&self) -> Self {
        Self(self.paths().map(|path| (path.into(), stamp(path))).collect())
    }
}

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).and_then(|about| Ok((about.modified()?, about.len()))).ok()
}

pub(super) struct Files<'a> {
    source: &'a SceneSource,
    drafts: &'a Texts,
    /// In the order of [`Spot::file`].
    pub texts: Vec<(PathBuf, Arc<str>)>,
    pub stamps: Stamps,
}

impl<'a> Files<'a> {
    pub fn new(source: &'a SceneSource, drafts: &'a Texts) -> Self {
        Self { source, drafts, texts: Vec::new(), stamps: Stamps::default() }
    }

    /// Reads a text, and gives its number.
    pub fn read(&mut self, path: &Path) -> Result<u32> {
        self.stamp(path);
        let text = self.drafts.get(path).cloned().map_or_else(|| self.source.stored_text(path), Ok);
        let text = text.map_err(|cause| Fault::new(format!("cannot read {}: {cause}", path.display())))?;
        self.texts.push((path.into(), text));
        Ok(self.texts.len() as u32 - 1)
    }

    /// A text without its byte-order mark.
    fn text(&self, file: u32) -> &str {
        self.texts[file as usize].1.trim_start_matches(BYTE_ORDER_MARK)
    }

    /// Notes that the scene depends on a file.
    pub fn stamp(&mut self, path: &Path) -> Stamp {
        *self.stamps.0.entry(path.into()).or_insert_with(|| stamp(path))
    }

    /// The file that a value names, from the folder of the text that it is written in, if it may be read.
    pub fn path(&self, name: &Value) -> Result<PathBuf> {
        let written = name.text().ok_or_else(|| name.at.fault("expected a file's name, in quotes"))?;
        let from = self.texts[name.at.file as usize].0.parent().unwrap_or(Path::new(""));
        let real = |path: &Path| path.canonicalize().ok();
        let is_same = |model: &&PathBuf| {
            model.to_string_lossy() == written || real(model).is_some_and(|model| Some(model) == real(written.as_ref()))
        };
        if let Some(model) = self.source.model.as_ref().filter(is_same) {
            return Ok(model.clone());
        }
        let path = tidied(&from.join(written.replace('\\', "/")));
        let folder = self.source.path.parent().unwrap_or(Path::new(""));
        // By name first, so that the error does not tell what exists outside; then by where links lead.
        let leads_out =
            || path.canonicalize().is_ok_and(|real| !folder.canonicalize().is_ok_and(|it| real.starts_with(it)));
        if !self.source.options.allow_outside_folder && (!path.starts_with(folder) || leads_out()) {
            return Err(name
                .at
                .fault(format!("{written:?} is outside the scene's folder, and reading from there was not allowed")));
        }
        Ok(path)
    }

    /// The same for a picture or a model, with what tells one of its versions from another.
    pub fn asset(&mut self, name: &Value) -> Result<(PathBuf, Stamp)> {
        let path = self.path(name)?;
        let stamp = self.stamp(&path);
        // A pipe or a device might never end.
        if stamp.is_some() && !path.is_file() {
            return Err(name.at.fault(format!("cannot load {}: it is not a regular file", path.display())));
        }
        Ok((path, stamp))
    }

    pub fn place(&self, Spot { file, offset }: Spot) -> TextPlace {
        let text = self.text(file);
        let before = &text[..text.floor_char_boundary(offset as usize)];
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        TextPlace { path: self.texts[file as usize].0.clone(), line: before.matches('\n').count() + 1, column }
    }

    pub fn error(&self, fault: Fault) -> SceneError {
        SceneError { place: fault.at.map(|spot| self.place(spot)), cause: fault.cause, stamps: self.stamps.clone() }
    }
}

pub(super) fn read_text(path: &Path) -> io::Result<Arc<str>> {
    let bytes = moodroom_files::read(path, LARGEST_TEXT)?;
    LONGEST_TEXT.admit(&bytes)?;
    Ok(moodroom_files::text(bytes)?.into())
}

/// The same absolute path with no `.` or `..` in it.
pub(super) fn tidied(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, component| {
        match component {
            Component::ParentDir => _ = tidy.pop(),
            Component::CurDir => {}
            name => tidy.push(name),
        }
        tidy
    })
}
