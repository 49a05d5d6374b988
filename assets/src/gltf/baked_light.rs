//! Baked light in a glTF file: the `MOODROOM_baked_light` extension, which `docs/baking.md` describes.

mod cache;
mod daylight;
mod stored;
mod uv_sets;

use super::{
    LoadError, LoadOptions, Origin,
    error::{Result, invalid, require},
    file::File,
    import::Imported,
    patch::Patch,
};
use crate::{BakedLight, Lightmap, Scene, write_atomically};
use daylight::Daylight;
pub(super) use daylight::StoredSky;
use serde::{Deserialize, Serialize};
use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};
use stored::Stored;

const EXTENSION: &str = "MOODROOM_baked_light";
const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Extension {
    version: u32,
    /// [`Scene::surfaces_fingerprint`] in hexadecimal, since JSON's readers may round a number.
    surfaces: String,
    #[serde(flatten)]
    daylight: Daylight,
    #[serde(flatten)]
    light: Stored<Source>,
}

/// An [`Origin`], as it is written.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Source {
    node: usize,
    primitive: usize,
    instance: usize,
}

/// Why a baked scene cannot be saved.
#[derive(Debug, thiserror::Error)]
pub enum SaveBakedError {
    /// The file that the scene came from cannot be read again, or does not fit the scene.
    #[error(transparent)]
    Source(#[from] LoadError),
    /// The new file cannot be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

impl Scene {
    /// Writes `source`, the file that this scene was loaded from, as a `.glb` with `light`, its lightmap UVs in
    /// `TEXCOORD_1`, and the sun and the sky that were set. Nothing else in it changes. `output` may be `source`.
    pub fn save_baked(
        &self,
        light: &BakedLight,
        source: &Path,
        options: &LoadOptions,
        output: &Path,
    ) -> Result<(), SaveBakedError> {
        let mut patch = Patch::open(source, options)?;
        write(&mut patch, self, light).map_err(|fault| fault.in_file(source))?;
        patch.save(output).map_err(|cause| SaveBakedError::Write(output.into(), cause))
    }
}

impl Lightmap {
    /// Writes its light as an OpenEXR picture.
    pub fn save_exr(&self, path: &Path) -> io::Result<()> {
        let light = Vec::from_iter(self.light.iter());
        write_atomically(path, |file| daylight::write_exr(file, self.size, &light).map_err(io::Error::other))
    }
}

/// The file's extension, unless it has none or a newer one.
fn extension_of(file: &File) -> Result<Option<Extension>> {
    let is_known = file.document.extensions.get(EXTENSION)?.is_some_and(|Versioned { version }| version == VERSION);
    if is_known { file.document.extensions.get(EXTENSION) } else { Ok(None) }
}

fn write(patch: &mut Patch, scene: &Scene, light: &BakedLight) -> Result<()> {
    require!(
        scene.still_shapes().all(|placed| scene.origin(placed.id).is_some()),
        "the scene has objects that are not in it"
    );
    // Light can be baked again, so an older or damaged bake is simply replaced.
    let old = extension_of(&patch.source).ok().flatten();
    old.iter().flat_map(|old| old.light.blobs().chain(old.daylight.blob())).for_each(|view| patch.discard_view(view));
    super::look::remove_sky(patch);

    let places = scene.still_shapes().filter_map(|placed| Some((scene.origin(placed.id)?, light.place_of(&placed)?)));
    let places: Vec<_> = places.collect();
    let in_meshes = uv_sets::write(patch, &places, old.is_some())?;
    let named = places.iter().zip(in_meshes).map(|(&(Origin { node, primitive, instance }, place), is_in_mesh)| {
        (Source { node, primitive, instance }, place, is_in_mesh)
    });
    let extension = Extension {
        version: VERSION,
        surfaces: format!("{:016x}", scene.surfaces_fingerprint()),
        daylight: Daylight::of(scene, patch)?,
        light: Stored::new(light, named, |blob| patch.add_view(blob)),
    };
    patch.set_extension(EXTENSION, serde_json::to_value(extension).map_err(invalid)?);
    Ok(())
}

/// Gives the scene its baked light, and the sun and the sky that it was baked under.
pub(super) fn read(file: &File, scene: &mut Scene, imported: &Imported) -> Result<()> {
    let Some(Extension { surfaces, daylight, light, .. }) = extension_of(file)? else { return Ok(()) };
    daylight.restore(file, scene)?;
    let light = if u64::from_str_radix(&surfaces, 16) == Ok(scene.surfaces_fingerprint()) {
        let placed = |&Source { node, primitive, instance }: &Source| {
            scene.placed(imported.shape_at(Origin { node, primitive, instance })?)
        };
        let mut of_meshes = uv_sets::Reader::new(file);
        let blob = |view| file.view(view).and_then(|bytes| file.overall_budget.spend(bytes.len(), 4).map(|()| bytes));
        file.afford(light.lightmap_bytes())?;
        light.restore(blob, placed, |source| of_meshes.uvs(source.node, source.primitive))?
    } else {
        // It is known to be stale, and nothing more.
        BakedLight { lighting: !scene.lighting().fingerprint(), ..BakedLight::default() }
    };
    scene.set_baked_light(Some(Arc::new(light)));
    Ok(())
}
