//! Files that commands write.

use anyhow::{Context, Result, ensure};
use same_file::is_same_file;
use std::path::{Path, PathBuf};

/// A parser for the name of a file of one of these kinds, in any letter case.
pub fn named(extensions: &'static [&str]) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let path = Some(PathBuf::from(text)).filter(|path| ends_in(path, extensions));
        path.ok_or_else(|| format!("its name must end in .{}", extensions.join(" or .")))
    }
}

fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Call it before the work, so that none is done in vain and no input is lost. An input that is a folder stands for
/// every file in it.
pub fn check_output(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let check = || {
        let folder = std::path::absolute(output)?.with_file_name("");
        ensure!(folder.is_dir(), "there is no such folder");
        if let Ok(existing) = output.canonicalize() {
            ensure!(!existing.is_dir(), "it is a folder");
            ensure!(existing.is_file(), "it is not a regular file");
            ensure!(!inputs.into_iter().any(|input| holds(input.as_ref(), &existing)), "it is also an input");
        }
        // The error's own text would name the trial file.
        let trial = tempfile::tempfile_in(folder).map_err(|cause| std::io::Error::from(cause.kind()));
        Ok(trial.map(drop)?)
    };
    check().with_context(|| format!("cannot write {}", output.display()))
}

/// By what they are on the disk, whatever their spelling. A pipe is not opened, as that might never end.
fn holds(input: &Path, file: &Path) -> bool {
    let is_same = |other: &Path| is_same_file(input, other).unwrap_or(false);
    if input.is_dir() { file.ancestors().any(is_same) } else { input.is_file() && is_same(file) }
}
