//! What the visitor has chosen, from one visit to the next.

mod file;
mod sources;

use crate::{Event, Home, Language};
use file::Keeper;
use glam::Vec2;
use std::ops::RangeInclusive;

/// The contents of `settings.toml`.
#[derive(Clone, Debug, PartialEq)]
pub struct Preferences {
    /// How finely the window is drawn.
    pub quality: PictureQuality,
    /// Where music comes from, written as for `--source`. The first plays.
    pub sources: Vec<String>,
    /// How far a mouse or a stick turns the view, as a multiple of the usual.
    pub sensitivity: f32,
    /// Whether pushing either forward looks down.
    pub invert_y: bool,
    /// Vertical, in degrees. With none, it is the scene's own.
    pub field_of_view: Option<f32>,
    /// With none, it is the system's.
    pub language: Option<Language>,
    /// Whether the guide has been followed to its end, or skipped.
    pub guide_seen: bool,
    /// For a headset.
    pub comfort: Comfort,
}

/// What suits the visitor in a headset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comfort {
    /// Whether they sit, and are lifted to see as one who stands does.
    pub seated: bool,
    /// How far one snap turn goes, in degrees.
    pub turn_angle: f32,
    /// Whether the controllers vibrate.
    pub vibration: bool,
    /// Whether the headset's own guide has been followed to its end, or put away.
    pub guide_seen: bool,
}

impl Comfort {
    /// The bounds of [`Self::turn_angle`].
    pub(crate) const TURN_ANGLES: RangeInclusive<f32> = 5.0..=180.0;
}

impl Default for Comfort {
    fn default() -> Self {
        Self { seated: false, turn_angle: 30.0, vibration: true, guide_seen: false }
    }
}

/// How finely the window is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PictureQuality {
    /// As high at rest, and in motion as fine as the GPU keeps up with.
    #[default]
    Automatic,
    /// Half the width and height, with no bloom or ambient occlusion.
    Low,
    /// Three quarters of the width and height.
    Medium,
    /// Every pixel.
    High,
}

impl PictureQuality {
    /// In the order that they are offered.
    pub const ALL: [Self; 4] = [Self::Automatic, Self::Low, Self::Medium, Self::High];

    /// As in the file.
    pub fn name(self) -> &'static str {
        ["automatic", "low", "medium", "high"][self as usize]
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            quality: PictureQuality::Automatic,
            sources: Vec::new(),
            sensitivity: 1.0,
            invert_y: false,
            field_of_view: None,
            language: None,
            guide_seen: false,
            comfort: Comfort::default(),
        }
    }
}

impl Preferences {
    /// The bounds of [`Self::sensitivity`].
    pub const SENSITIVITIES: RangeInclusive<f32> = 0.1..=10.0;
    /// The bounds of [`Self::field_of_view`].
    pub const FIELDS_OF_VIEW: RangeInclusive<f32> = 30.0..=110.0;

    /// What a shell multiplies the movement of a mouse or a stick by.
    pub fn steering(&self) -> Vec2 {
        self.sensitivity * Vec2::new(1.0, if self.invert_y { -1.0 } else { 1.0 })
    }

    /// With numbers that are in their bounds, and no secrets.
    fn tidied(self) -> Self {
        let within = |value: f32, range: RangeInclusive<f32>| value.max(*range.start()).min(*range.end());
        Self {
            sources: self.sources.iter().filter_map(|source| sources::without_secrets(source)).collect(),
            sensitivity: within(self.sensitivity, Self::SENSITIVITIES),
            field_of_view: self.field_of_view.map(|degrees| within(degrees, Self::FIELDS_OF_VIEW)),
            comfort: Comfort { turn_angle: within(self.comfort.turn_angle, Comfort::TURN_ANGLES), ..self.comfort },
            ..self
        }
    }
}

/// The preferences, and their file.
pub(crate) struct Preferring {
    current: Preferences,
    keeper: Keeper,
}

impl Preferring {
    pub fn open(home: &Home, events: &mut Vec<Event>) -> Self {
        let (current, problem) = Preferences::read(&home.settings());
        events.extend(problem.clone().map(Event::notice));
        Self { current, keeper: Keeper::new(home.settings(), problem) }
    }

    pub fn get(&self) -> &Preferences {
        &self.current
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Preferences)) {
        let mut wanted = self.current.clone();
        change(&mut wanted);
        if wanted != self.current {
            let before = std::mem::replace(&mut self.current, wanted.tidied());
            self.keeper.note(&before, &self.current);
        }
    }

    pub fn update(&mut self, events: &mut Vec<Event>) {
        events.extend(self.keeper.news());
    }
}
