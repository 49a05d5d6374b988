//! What a buffer's or an image's URI may reach: its own text, and files in the glTF file's folder.

use super::{
    budget::Budget,
    error::{LoadFault, Result, invalid, require},
};
use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use percent_encoding::percent_decode_str;
use std::{
    borrow::Cow,
    fs, io,
    path::{Component, Path, PathBuf},
};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Where relative URIs start.
pub(super) struct Folder {
    path: PathBuf,
    may_leave: bool,
}

impl Folder {
    pub fn of(file: &Path, may_leave: bool) -> Self {
        Self { path: Path::new(".").join(file.parent().unwrap_or(file)), may_leave }
    }

    /// The file that a URI names, unless it plainly may not be read.
    pub fn path_of(&self, uri: &str) -> Option<PathBuf> {
        let name = Some(uri).filter(|uri| !is_data(uri)).map(file_name)?;
        (!is_url(&name) && (self.may_leave || !leads_up(&name))).then(|| self.path.join(name))
    }

    fn read(&self, name: &str, budget: &Budget) -> Result<Vec<u8>> {
        let unreadable = |cause| LoadFault::Resource(name.into(), cause);
        let (path, real) = (self.path.join(name), |path: &Path| path.canonicalize().map_err(unreadable));
        // By name first, so that the error does not tell what exists outside; then by where links lead.
        if !self.may_leave && (leads_up(name) || !real(&path)?.starts_with(real(&self.path)?)) {
            return Err(LoadFault::OutsideFolder(name.into()));
        }
        read_file(&path, budget, unreadable)
    }
}

fn leads_up(name: &str) -> bool {
    let descend = |depth: usize, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    Path::new(name).components().try_fold(0, descend).is_none()
}

pub(super) fn read_file(path: &Path, budget: &Budget, unreadable: impl Fn(io::Error) -> LoadFault) -> Result<Vec<u8>> {
    let length = fs::metadata(path).map_err(&unreadable)?.len();
    budget.spend(usize::try_from(length).unwrap_or(usize::MAX), 1)?;
    moodroom_files::read(path, length).map_err(unreadable)
}

fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

fn is_url(name: &str) -> bool {
    name.contains("://") || name.starts_with("//")
}

fn file_name(uri: &str) -> String {
    percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/")
}

pub(super) fn read(uri: &str, folder: Option<&Folder>, budget: &Budget) -> Result<Vec<u8>> {
    if is_data(uri) {
        let (kind, text) = uri.split_once(',').ok_or_else(|| invalid("its data URI has no comma"))?;
        let bytes = Cow::from(percent_decode_str(text));
        if !kind.to_ascii_lowercase().ends_with(";base64") {
            return Ok(bytes.into_owned());
        }
        return BASE64.decode(bytes).map_err(|cause| invalid(format!("its data URI is not base64: {cause}")));
    }
    let name = file_name(uri);
    require!(!is_url(&name), "{uri:?} is a URL; only files and data URIs are read");
    folder.ok_or_else(|| invalid(format!("it refers to {name:?}, but has no folder to read from")))?.read(&name, budget)
}
