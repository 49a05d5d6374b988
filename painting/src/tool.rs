//! The tools, and the settings that suit each.

use crate::{Brush, sheet::paint_on};
use glam::{Mat3, Vec3};
use moodroom_assets::{BaseColor, Hit, PaintLayer, Scene};
use serde::{Deserialize, Serialize};

/// What kind of mark a stroke makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    /// Straight segments of flat colour, blended in linear light. It ignores wetness and thickness.
    #[default]
    Basic,
    /// A soft brush full of wet paint.
    Round,
    /// Stiff hairs that leave furrows, drag wet paint along, and run dry under a light hand.
    Bristle,
    /// Droplets in a thin mist.
    Spray,
    /// Watercolour: clear, grainy, and darker where the puddle ends.
    Wash,
    /// Drags the paint that is there, and adds none.
    Smudge,
    /// Takes paint off.
    Eraser,
    /// Floods the patch of like colour around the first point, as far as the radius.
    Fill,
}

impl Tool {
    /// Every tool.
    pub const ALL: [Self; 8] =
        [Self::Basic, Self::Round, Self::Bristle, Self::Spray, Self::Wash, Self::Smudge, Self::Eraser, Self::Fill];

    /// What a file of strokes calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Basic => "basic",
            Self::Round => "round",
            Self::Bristle => "bristle",
            Self::Spray => "spray",
            Self::Wash => "wash",
            Self::Smudge => "smudge",
            Self::Eraser => "eraser",
            Self::Fill => "fill",
        }
    }

    /// The tool of that name, in any letter case. The wash is also `watercolour` and `watercolor`.
    pub fn named(name: &str) -> Option<Self> {
        match name.trim().to_lowercase().as_str() {
            "watercolour" | "watercolor" => Some(Self::Wash),
            name => Self::ALL.into_iter().find(|tool| tool.name() == name),
        }
    }

    /// Whether the brush's colour matters.
    pub fn has_color(self) -> bool {
        !matches!(self, Self::Smudge | Self::Eraser)
    }

    /// Whether it leaves streaks, and carries paint along.
    pub(crate) fn has_hairs(self) -> bool {
        matches!(self, Self::Round | Self::Bristle | Self::Smudge)
    }

    /// This tool as a painter would first set it, with a linear colour and a radius in metres.
    pub fn brush(self, color: Vec3, radius: f32) -> Brush {
        let [hardness, strength, noise, wetness, thickness] = match self {
            Self::Basic => [0.5, 1.0, 0.0, 0.0, 0.0],
            Self::Round => [0.8, 1.0, 0.0, 0.4, 0.3],
            Self::Bristle => [0.8, 1.0, 0.0, 0.35, 0.7],
            Self::Spray => [0.0, 1.0, 0.0, 0.0, 0.0],
            Self::Wash => [0.95, 0.6, 0.4, 0.2, 0.0],
            Self::Smudge => [0.3, 0.9, 0.0, 0.0, 0.0],
            Self::Eraser => [0.8, 1.0, 0.0, 0.0, 0.0],
            Self::Fill => [0.98, 1.0, 0.0, 0.0, 0.0],
        };
        Brush { tool: self, color, radius, hardness, strength, noise, wetness, thickness }
    }
}

/// The colour picker: the linear colour where a ray hit, paint over base colour, with no light on either.
///
/// Returns `None` if the scene no longer has what was hit.
pub fn pick_color(scene: &Scene, hit: &Hit) -> Option<Vec3> {
    let placed = scene.placed(hit.object).filter(|it| (hit.triangle as usize) < it.mesh.triangles().len())?;
    let bare = BaseColor::of(scene, placed.material).at(placed.mesh, hit.triangle as usize, hit.barycentrics);
    let paint = paint_on(scene, &placed).and_then(|layer| Some(layer.color_at(uv_of(layer, hit)?))).unwrap_or_default();
    Some((paint.truncate() + bare.truncate() * (1.0 - paint.w)).clamp(Vec3::ZERO, Vec3::ONE))
}

pub(crate) fn uv_of(layer: &PaintLayer, hit: &Hit) -> Option<glam::Vec2> {
    let [a, b, c] = layer.uvs.as_chunks().0.get(hit.triangle as usize)?.map(|uv| uv.extend(0.0));
    Some((Mat3::from_cols(a, b, c) * hit.barycentrics).truncate())
}
