//! A scene's sky and grading in a glTF file: the `MOODROOM_look` extension, which `docs/scenes.md` describes.

use super::{
    baked_light::StoredSky,
    error::{Result, invalid, require},
    file::File,
    patch::Patch,
};
use crate::{Grading, Scene, Sky};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const EXTENSION: &str = "MOODROOM_look";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Look {
    version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sky: Option<StoredSky>,
    #[serde(default)]
    grade: Grading,
}

/// Writes nothing if there is nothing to say.
pub(super) fn write(patch: &mut Patch, sky: Option<&Sky>, &grade: &Grading) -> Result<()> {
    if sky.is_some() || grade != Grading::default() {
        let sky = sky.map(|sky| StoredSky::of(sky, patch)).transpose()?;
        patch.set_extension(EXTENSION, serde_json::to_value(Look { version: VERSION, sky, grade }).map_err(invalid)?);
    }
    Ok(())
}

/// For a file that is to hold its sky with its baked light.
pub(super) fn remove_sky(patch: &mut Patch) {
    let Ok(Some(Look { sky: Some(sky), .. })) = look_of(&patch.source) else { return };
    sky.blob().into_iter().for_each(|view| patch.discard_view(view));
    patch.json["extensions"][EXTENSION].as_object_mut().map(|look| look.shift_remove("sky"));
}

pub(super) fn read(file: &File, scene: &mut Scene) -> Result<()> {
    let Some(Look { sky, grade, .. }) = look_of(file)? else { return Ok(()) };
    let fields = json!(grade);
    for &(keys, least, most) in Grading::RANGES {
        // As far as 32 bits can tell.
        let fits =
            |number: &Value| number.as_f64().is_some_and(|it| (least as f32..=most as f32).contains(&(it as f32)));
        for (key, value) in keys.iter().map(|&key| (key, &fields[key])) {
            let is_sound = value.as_array().map_or_else(|| fits(value), |numbers| numbers.iter().all(fits));
            require!(is_sound, "its grading's {key} is not from {least} to {most}");
        }
    }
    scene.set_grading(grade);
    if let Some(sky) = sky {
        scene.set_sky(sky.restore(file)?);
    }
    Ok(())
}

/// The file's extension, unless it has none or a newer one.
fn look_of(file: &File) -> Result<Option<Look>> {
    let is_known = file.document.extensions.get::<Value>(EXTENSION)?.is_some_and(|look| look["version"] == VERSION);
    if is_known { file.document.extensions.get(EXTENSION) } else { Ok(None) }
}
