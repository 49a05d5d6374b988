//! Materials whose WGSL the user writes.

mod program;
#[cfg(feature = "hot-reload")]
mod watch;

pub use program::{Program, PropertyInfo, PropertyKind, SAMPLER_BINDING};

use crate::Problem;
use moodroom_assets::CustomShader;
use rustc_hash::FxHashMap;
use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

type Loaded = Result<Arc<Program>, Problem>;

/// Each custom shader, as it was last read.
#[derive(Default)]
pub struct Programs {
    loaded: FxHashMap<CustomShader, Loaded>,
    #[cfg(feature = "hot-reload")]
    watcher: watch::Watcher,
}

impl Programs {
    pub fn get(&mut self, shader: &CustomShader) -> Loaded {
        let load = |shader: &CustomShader| match shader {
            CustomShader::Code(code) => Program::compile(code, Path::new("<code>")).map(Arc::new),
            CustomShader::File(path) => {
                #[cfg(feature = "hot-reload")]
                self.watcher.watch(path);
                read(path)
            }
        };
        self.loaded.entry(shader.clone()).or_insert_with_key(load).clone()
    }

    pub fn has_reloaded(&self) -> bool {
        #[cfg(feature = "hot-reload")]
        return self.watcher.has_saved();
        #[cfg(not(feature = "hot-reload"))]
        false
    }

    /// The shaders whose files were saved since the last call.
    pub fn take_reloaded(&mut self) -> Vec<CustomShader> {
        #[cfg(feature = "hot-reload")]
        let saved: Vec<_> = self.watcher.saved().map(|(path, loaded)| (CustomShader::File(path), loaded)).collect();
        #[cfg(not(feature = "hot-reload"))]
        let saved: Vec<(CustomShader, Loaded)> = Vec::new();
        self.loaded.extend(saved.iter().cloned());
        saved.into_iter().map(|(shader, _)| shader).collect()
    }

    pub fn is_current(&self, program: &Arc<Program>) -> bool {
        self.loaded.values().flatten().any(|loaded| loaded == program) || *program == fallback()
    }
}

fn read(path: &Path) -> Loaded {
    let unreadable =
        |cause: std::io::Error| Problem::Shader { file: path.into(), line: None, cause: cause.to_string() };
    Program::compile(&std::fs::read_to_string(path).map_err(unreadable)?, path).map(Arc::new)
}

/// What a material draws while its own shader is broken.
pub fn fallback() -> Arc<Program> {
    static FALLBACK: LazyLock<Arc<Program>> = LazyLock::new(|| {
        let program = Program::compile(include_str!("custom/fallback.wgsl"), Path::new("fallback.wgsl"));
        Arc::new(program.unwrap_or_else(|problem| unreachable!("a built-in shader is broken: {problem}")))
    });
    FALLBACK.clone()
}
