//! How the room looks in each mood, and its drift from one to the next.

use glam::FloatExt;
use moodroom_ml::Emotion;
use moodroom_renderer::Grade;
use serde::Deserialize;
use std::{collections::HashMap, sync::LazyLock};

/// Seconds from one mood's look to the next.
const DRIFT: f32 = 2.0;
/// The colour of the light on the canvas, as a [`Grade`] has it. Much of that light comes off the timber floor.
const EASEL_TEMPERATURE: f32 = 5500.0;
const EASEL_TINT: f32 = -1.5;
/// How far a mood's look gives way at the easel, where paint must keep its colour.
const EASEL_SHARE: f32 = 0.85;

static LOOKS: LazyLock<HashMap<Emotion, Look>> =
    LazyLock::new(|| toml::from_str(include_str!("../data/moods.toml")).expect("moods.toml is sound"));

#[derive(Deserialize)]
struct Look {
    color: [u8; 3],
    temperature: f32,
    saturation: f32,
    vignette: f32,
}

/// The sRGB colour that stands for an emotion.
pub fn emotion_color(emotion: Emotion) -> [u8; 3] {
    LOOKS[&emotion].color
}

fn grade_of(emotion: Emotion) -> Grade {
    let Look { temperature, saturation, vignette, .. } = LOOKS[&emotion];
    Grade { temperature, saturation, vignette, ..Grade::default() }
}

pub(crate) struct Atmosphere {
    from: Grade,
    to: Grade,
    share: f32,
}

impl Atmosphere {
    pub fn new() -> Self {
        Self { from: grade_of(Emotion::Other), to: grade_of(Emotion::Other), share: 1.0 }
    }

    pub fn drift_to(&mut self, emotion: Emotion) {
        if self.to != grade_of(emotion) {
            *self = Self { from: self.grade(0.0), to: grade_of(emotion), share: 0.0 };
        }
    }

    pub fn update(&mut self, dt: f32) {
        self.share = (self.share + dt / DRIFT).min(1.0);
    }

    /// `at_easel` goes from 0 where the visitor stands to 1 before the canvas.
    pub fn grade(&self, at_easel: f32) -> Grade {
        let true_colors = Grade { temperature: EASEL_TEMPERATURE, tint: EASEL_TINT, ..Grade::default() };
        blend(blend(self.from, self.to, self.share), true_colors, EASEL_SHARE * at_easel)
    }
}

fn blend(from: Grade, to: Grade, share: f32) -> Grade {
    Grade {
        temperature: from.temperature.lerp(to.temperature, share),
        tint: from.tint.lerp(to.tint, share),
        saturation: from.saturation.lerp(to.saturation, share),
        vignette: from.vignette.lerp(to.vignette, share),
        ..to
    }
}

#[test]
fn every_emotion_has_a_look_of_its_own() {
    assert_eq!(std::collections::HashSet::from(Emotion::ALL.map(emotion_color)).len(), Emotion::ALL.len());
}
