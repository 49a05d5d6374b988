//! `moodroom paint`: lays a file of strokes on a scene.

use crate::options::{Rewritten, TrustOptions, check_output, named};
use crate::terminal::{busy, tell};
use anyhow::{Context, Result};
use clap::Args;
use moodroom_painting::{StrokesFile, paint_all};
use std::path::PathBuf;

/// Paint a file of strokes on a scene.
#[derive(Args)]
pub struct Paint {
    /// A .gltf or .glb file, or a .toml scene file. Paint that it already has stays under the new strokes.
    scene: PathBuf,
    /// Where to write the painted scene. It may be the scene itself.
    #[arg(short, long, value_name = "OUT.glb", value_parser = named(&["glb"]))]
    output: PathBuf,
    /// The strokes, in world space: {"strokes": [{"color": "#d03020", "radius": 0.03, "points": [[0, 1, 0], ...]}]}.
    ///
    /// A stroke may name a "tool": basic, round, bristle, spray, wash, smudge, eraser or fill.
    #[arg(long, value_name = "FILE.json")]
    strokes: PathBuf,
    #[command(flatten)]
    trust: TrustOptions,
}

impl Paint {
    pub fn run(self) -> Result<()> {
        check_output(&self.output, [&self.strokes])?;
        let (StrokesFile { strokes, unknown_keys }, file) = (StrokesFile::load(&self.strokes)?, self.strokes.display());
        for key in unknown_keys {
            tell(format!("{file}: the key {key:?} means nothing in a stroke, and is ignored"));
        }
        let options = self.trust.for_loading();
        let (mut scene, source) = busy("loading", || Rewritten::load(&self.scene, &options, &self.output))?;
        let marks =
            busy("painting", || paint_all(&mut scene, &strokes)).with_context(|| format!("cannot paint {file}"))?;
        for (number, _) in (1..).zip(marks).filter(|(_, marked)| !marked) {
            tell(format!("{file}: stroke {number} left no mark"));
        }
        Ok(busy("writing", || scene.save_painted(&source.path, &options, &self.output))?)
    }
}
