//! Files that commands write.

use anyhow::{Result, ensure};
use signal_hook::{consts, flag};
use std::path::{Path, PathBuf};
use std::sync::{Arc, atomic::AtomicBool};

/// A parser for the name of a file of one of these kinds, in any letter case.
pub fn named(extensions: &'static [&str]) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let is_known = |own: &std::ffi::OsStr| extensions.iter().any(|known| own.eq_ignore_ascii_case(known));
        let path = Some(PathBuf::from(text)).filter(|path| path.extension().is_some_and(is_known));
        path.ok_or_else(|| format!("its name must end in .{}", extensions.join(" or .")))
    }
}

/// Call it before the work, so that none is done in vain and no input is lost. An input that is a folder stands for
/// every file in it.
pub fn check_output(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let (folder, name) = (std::path::absolute(output)?.with_file_name(""), output.display());
    ensure!(folder.is_dir(), "cannot write {name}: there is no such folder");
    ensure!(!output.is_dir(), "cannot write {name}: it is a folder");
    if let Ok(existing) = output.canonicalize() {
        let mut inputs = inputs.into_iter().filter_map(|input| input.as_ref().canonicalize().ok());
        ensure!(!inputs.any(|input| existing.starts_with(input)), "cannot write {name}: it is also an input");
    }
    Ok(())
}

/// Ctrl+C then sets this flag, so that the work can end in good order and remove its unfinished files. A second one
/// ends the program at once.
pub fn catch_interruption() -> Result<Arc<AtomicBool>> {
    let is_interrupted = Arc::<AtomicBool>::default();
    for signal in [consts::SIGINT, consts::SIGTERM] {
        flag::register_conditional_default(signal, is_interrupted.clone())?;
        flag::register(signal, is_interrupted.clone())?;
    }
    Ok(is_interrupted)
}
