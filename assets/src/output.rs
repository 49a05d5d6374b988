use std::{
    fs::File,
    io::{self, BufWriter},
    path::Path,
};

/// Writes a file so that it is either replaced whole or left as it was.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // `File::create_new` gives the user's usual permissions, where a temporary file would be private.
    let (file, draft) = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?.into_parts();
    let mut writer = BufWriter::new(file);
    write(&mut writer)?;
    writer.into_inner()?.sync_all()?;
    Ok(draft.persist(path)?)
}
