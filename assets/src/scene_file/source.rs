//! Where a scene's texts are kept.

use super::{
    SceneError, SceneFile, Texts, VERSION,
    files::{read_text, tidied},
    memo::Made,
};
use crate::{LoadOptions, write_atomically};
use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

/// A scene file's place on disk, what it is trusted to read, and what stands in for it until it is first saved.
#[derive(Clone, Debug)]
pub struct SceneSource {
    pub(super) path: PathBuf,
    pub(super) options: LoadOptions,
    /// A model that it may read wherever that is.
    pub(super) model: Option<PathBuf>,
    originals: Texts,
}

impl SceneSource {
    /// A file that someone wrote.
    pub fn file(path: &Path, options: &LoadOptions) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        // The system takes `..` from where a link leads.
        let goes_up = path.components().any(|component| component == std::path::Component::ParentDir);
        let folder = path.parent().filter(|_| goes_up).and_then(|folder| folder.canonicalize().ok());
        let path = folder.zip(path.file_name()).map_or_else(|| tidied(&path), |(folder, name)| folder.join(name));
        Self { path, options: options.clone(), model: None, originals: Texts::new() }
    }

    /// A scene that a program carries as named texts, the scene's own first. Files in `folder` take their place.
    pub fn built_in(folder: &Path, texts: &[(&str, &str)], options: &LoadOptions) -> Self {
        let source = Self::file(&folder.join(texts.first().map_or("", |(name, _)| name)), options);
        let originals = texts.iter().map(|&(name, text)| (source.path.with_file_name(name), text.into())).collect();
        Self { originals, ..source }
    }

    /// A glTF model by itself. What is changed in it goes to a scene file in `folder`, which is found again by the
    /// model's path.
    pub fn around(model: &Path, folder: &Path, options: &LoadOptions) -> Self {
        let real = model.canonicalize().unwrap_or_else(|_| model.into());
        let hash = xxhash_rust::xxh3::xxh3_64(real.as_os_str().as_encoded_bytes());
        let stem = String::from_iter(real.file_stem().unwrap_or_default().to_string_lossy().chars().take(40));
        // Its buffers are beside the link, if it is one.
        let model = std::path::absolute(model).ok().filter(|_| model.is_symlink()).unwrap_or(real);
        let text = format!("version = {VERSION}\nbase = {}\n", toml_edit::Value::from(&*model.to_string_lossy()));
        Self { model: Some(model), ..Self::built_in(folder, &[(&format!("{stem}-{hash:016x}.toml"), &text)], options) }
    }

    /// Reads the scene, with `drafts` in place of those files.
    pub fn open(self, drafts: &Texts) -> Result<SceneFile, SceneError> {
        SceneFile::read(Arc::new(self), drafts, &Made::default())
    }

    /// The scene's own file; absolute.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The model that it is [around](Self::around).
    pub fn model(&self) -> Option<&Path> {
        self.model.as_deref()
    }

    /// What stands in for files that are not there.
    pub fn originals(&self) -> &Texts {
        &self.originals
    }

    pub(super) fn stored_text(&self, path: &Path) -> io::Result<Arc<str>> {
        match (read_text(path), self.originals.get(path)) {
            (Err(cause), Some(original)) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Ok(original.clone())
            }
            (text, _) => text,
        }
    }

    /// Writes the `texts` that differ from their files, each whole or not at all. If they are the originals, their
    /// files are removed instead.
    ///
    /// A file that no longer says what it did in `read` was changed by someone else, and is first copied to a name
    /// of its own. Returns those copies.
    pub fn save(&self, texts: &Texts, read: &Texts) -> io::Result<Vec<PathBuf>> {
        let is_original = self.originals.iter().all(|(path, text)| texts.get(path) == Some(text));
        let mut copies = Vec::new();
        // The scene's own file goes last, since what it says may need the others.
        let (own, included): (Vec<_>, Vec<_>) = texts.iter().partition(|(path, _)| **path == self.path);
        for (path, text) in included.into_iter().chain(own) {
            let name =
                |cause: io::Error| io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()));
            let (stored, is_built_in) =
                (fs::read(path).ok().map(moodroom_files::text), self.originals.contains_key(path));
            let says =
                |text: Option<&Arc<str>>| stored.as_ref().map(|it| it.as_deref().ok()) == text.map(|it| Some(&**it));
            let is_edited = read.get(path) != Some(text);
            if is_edited && stored.is_some() && !says(read.get(path)) && !says(Some(text)) {
                copies.push(keep_copy(path).map_err(name)?);
            }
            if is_built_in && is_original {
                if stored.is_some() && (is_edited || says(Some(text))) {
                    fs::remove_file(path).map_err(name)?;
                }
            } else if !says(Some(text)) && (is_edited || stored.is_none()) {
                write(path, text).map_err(name)?;
            }
        }
        Ok(copies)
    }
}

/// Writes through a link.
fn write(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    if fs::metadata(&path).is_ok_and(|about| about.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write_atomically(&path, |file| file.write_all(text.as_bytes()))
}

fn keep_copy(path: &Path) -> io::Result<PathBuf> {
    let names = (1..).map(|number| path.with_added_extension(format!("{number}.bak")));
    let copy = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
    fs::copy(path, &copy).map(|_| copy)
}
