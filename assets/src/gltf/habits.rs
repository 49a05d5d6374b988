//! How a node takes part in baking and shadows: the `MOODROOM_node` extension, which `docs/scenes.md` describes.

use super::{error::Result, patch::Patch, schema::Node};
use crate::{Light, LightMode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const EXTENSION: &str = "MOODROOM_node";

/// Each is left out where glTF's usual reading is right.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Habits {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub movable: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shadowless: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<LightMode>,
}

impl Habits {
    pub fn of_light(light: &Light) -> Self {
        let mode = (light.mode != Light::new(light.kind, 0.0).mode).then_some(light.mode);
        Self { movable: false, shadowless: !light.casts_shadow, mode }
    }

    pub fn read(node: &Node) -> Result<Self> {
        Ok(node.extensions.get(EXTENSION)?.unwrap_or_default())
    }

    pub fn write(self, node: &mut Value, patch: &mut Patch) {
        if self != Self::default() {
            patch.declare_extension(EXTENSION);
            node["extensions"][EXTENSION] = json!(self);
        }
    }

    pub fn given_to(self, light: Light) -> Light {
        Light { casts_shadow: !self.shadowless, mode: self.mode.unwrap_or(light.mode), ..light }
    }
}
