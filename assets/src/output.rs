//! Files that are written whole or not at all.

use std::{
    fs::{self, File},
    io::{self, BufWriter},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// The unfinished files of every thread.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes a file so that it is either replaced whole or left as it was. One that is replaced keeps its permissions.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut listed = drafts();
    // `File::create_new` gives the user's usual permissions, where a temporary file would be private.
    let (file, draft) = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?.into_parts();
    let name = draft.to_path_buf();
    listed.push(name.clone());
    drop(listed);
    let finish = || {
        if let Some(old) = fs::metadata(path).ok().filter(fs::Metadata::is_file) {
            // Some file systems have none.
            _ = file.set_permissions(old.permissions());
        }
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        writer.into_inner()?.sync_all()?;
        Ok(draft.persist(path)?)
    };
    let outcome = finish();
    drafts().retain(|other| *other != name);
    outcome
}

/// For a program that is about to end without unwinding, as on Ctrl+C: removes what [`write_atomically`] has not
/// finished, on every thread. No call of it returns after this.
pub fn abandon_writing() {
    let drafts = drafts();
    drafts.iter().for_each(|draft| _ = fs::remove_file(draft));
    std::mem::forget(drafts);
}
