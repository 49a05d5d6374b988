//! Materials whose WGSL the user writes.

mod nesting;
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

/// In bytes. It also bounds a chain of functions or constants that each need the next.
const LARGEST_FILE: u64 = 64 << 10;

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
        let watch_and_load = |shader: &CustomShader| {
            #[cfg(feature = "hot-reload")]
            if let CustomShader::File(path) = shader {
                self.watcher.watch(path);
            }
            load(shader)
        };
        self.loaded.entry(shader.clone()).or_insert_with_key(watch_and_load).clone()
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

/// Checks a custom shader with no GPU, and says what it lets a material set.
pub fn check_shader(shader: &CustomShader) -> Result<Vec<PropertyInfo>, Problem> {
    Ok(load(shader)?.properties().cloned().collect())
}

fn load(shader: &CustomShader) -> Loaded {
    match shader {
        CustomShader::Code(code) => Program::compile(code, Path::new("<code>")).map(Arc::new),
        CustomShader::File(path) => read(path),
    }
}

fn read(path: &Path) -> Loaded {
    let unreadable =
        |cause: std::io::Error| Problem::Shader { file: path.into(), line: None, cause: cause.to_string() };
    let code = moodroom_files::read(path, LARGEST_FILE).and_then(moodroom_files::text).map_err(unreadable)?;
    Program::compile(&code, path).map(Arc::new)
}

/// What a material draws while its own shader is broken.
pub fn fallback() -> Arc<Program> {
    static FALLBACK: LazyLock<Arc<Program>> = LazyLock::new(|| {
        let program = Program::compile(include_str!("custom/fallback.wgsl"), Path::new("fallback.wgsl"));
        Arc::new(program.unwrap_or_else(|problem| unreachable!("a built-in shader is broken: {problem}")))
    });
    FALLBACK.clone()
}

#[test]
fn a_long_sum_is_refused_before_it_overflows_the_stack() {
    let check = |terms| {
        let code = "fn surface(p: Point, s: Surface) -> Surface {\nvar t = s; t.alpha = SUM 1.0; return t; }";
        check_shader(&CustomShader::Code(code.replace("SUM", &"1.0 * s.alpha + ".repeat(terms)).into()))
    };
    assert_eq!(check(65).unwrap(), []);
    assert!(matches!(check(3000), Err(Problem::Shader { line: Some(2), .. })));
}
