//! How the room looks in each mood, and its drift from one to the next.

mod bounce;
mod illuminant;
mod layers;
mod outdoors;

use glam::{FloatExt, Vec3};
pub(crate) use illuminant::illuminant;
use moodroom_ml::Emotion;
use moodroom_renderer::Grade;
use moodroom_scenery::Weather;
pub use outdoors::Outdoors;
use serde::Deserialize;
use std::{collections::HashMap, sync::LazyLock};

/// Seconds from one mood's look to the next, and to a weather that is set by hand.
const DRIFT: f32 = 6.0;
const DRIFT_BY_HAND: f32 = 1.0;
/// The colour of the light on the canvas, as a [`Grade`] has it, where there is no weather to change it.
const EASEL_TEMPERATURE: f32 = 5500.0;
const EASEL_TINT: f32 = -1.5;
/// How far a mood's look gives way at the easel, where paint must keep its colour.
const EASEL_SHARE: f32 = 0.9;
/// Seconds in which the eye gets used to the light on the canvas, and the change in its colour that is not noticed.
const ADAPTATION: f32 = 0.2;
const UNNOTICED: f32 = 0.01;

static LOOKS: LazyLock<HashMap<Emotion, Look>> =
    LazyLock::new(|| toml::from_str(include_str!("../data/moods.toml")).expect("moods.toml is sound"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Look {
    color: [u8; 3],
    weather: Weather,
    temperature: f32,
    #[serde(default)]
    tint: f32,
    gain: Option<Vec3>,
    saturation: f32,
    vignette: f32,
}

/// The sRGB colour that stands for an emotion.
pub fn emotion_color(emotion: Emotion) -> [u8; 3] {
    LOOKS[&emotion].color
}

/// An emotion's hour, weather and lamps.
pub fn emotion_weather(emotion: Emotion) -> Weather {
    LOOKS[&emotion].weather
}

/// An emotion's grade.
pub fn emotion_grade(emotion: Emotion) -> Grade {
    let Look { temperature, tint, gain, saturation, vignette, .. } = LOOKS[&emotion];
    Grade { temperature, tint, gain: gain.unwrap_or(Vec3::ONE), saturation, vignette, ..Grade::default() }
}

/// Where the hour and the weather come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Forecast {
    /// The painting's mood.
    Mood,
    /// The visitor.
    ByHand(Weather),
    /// Nowhere: the scene has its own sun, sky and lamps.
    Own,
}

/// What the weather panel shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeatherFace {
    /// What is chosen.
    pub forecast: Forecast,
    /// The weather that it is, or is becoming.
    pub weather: Weather,
    /// Whether [`Forecast::Own`] is a light of its own here.
    pub has_own_light: bool,
}

pub(crate) struct Atmosphere {
    emotion: Option<Emotion>,
    from: Grade,
    share: f32,
    /// The light on the canvas that the eye is used to, and the grade that makes that white.
    adapted: Option<(Vec3, Grade)>,
}

impl Atmosphere {
    pub fn new() -> Self {
        Self { emotion: None, from: emotion_grade(Emotion::Other), share: 1.0, adapted: None }
    }

    pub fn drift_to(&mut self, emotion: Emotion) {
        if self.goal() != emotion_grade(emotion) {
            (self.from, self.share) = (self.grade(0.0), 0.0);
        }
        self.emotion = Some(emotion);
    }

    pub fn update(&mut self, dt: f32) {
        self.share = (self.share + dt / DRIFT).min(1.0);
    }

    /// Follows the colour of the light on the canvas, while it is known.
    pub fn adapt_to(&mut self, illuminant: Option<Vec3>, dt: f32) {
        self.adapted = illuminant.map(|light| match self.adapted {
            Some(adapted) if adapted.0.abs_diff_eq(light, UNNOTICED) => adapted,
            before => {
                let light = before.map_or(light, |(before, _)| light.lerp(before, (-dt / ADAPTATION).exp()));
                (light, Grade::for_light(light))
            }
        });
    }

    /// The mood, once there has been one.
    pub fn emotion(&self) -> Option<Emotion> {
        self.emotion
    }

    /// `at_easel` goes from 0 where the visitor stands to 1 before the canvas.
    pub fn grade(&self, at_easel: f32) -> Grade {
        let usual = Grade { temperature: EASEL_TEMPERATURE, tint: EASEL_TINT, ..Grade::default() };
        let true_colors = self.adapted.map_or(usual, |(_, grade)| grade);
        blend(blend(self.from, self.goal(), self.share), true_colors, EASEL_SHARE * at_easel)
    }

    fn goal(&self) -> Grade {
        emotion_grade(self.emotion.unwrap_or(Emotion::Other))
    }
}

fn blend(from: Grade, to: Grade, share: f32) -> Grade {
    Grade {
        // Equal steps of its inverse look equal.
        temperature: from.temperature.recip().lerp(to.temperature.recip(), share).recip(),
        tint: from.tint.lerp(to.tint, share),
        gain: from.gain.lerp(to.gain, share),
        saturation: from.saturation.lerp(to.saturation, share),
        vignette: from.vignette.lerp(to.vignette, share),
        ..to
    }
}

#[test]
fn every_emotion_has_a_look_of_its_own_with_light_to_paint_by() {
    assert_eq!(std::collections::HashSet::from(Emotion::ALL.map(emotion_color)).len(), Emotion::ALL.len());
    assert_eq!(emotion_weather(Emotion::Other), Weather::default());
    for (index, weather) in Emotion::ALL.map(emotion_weather).iter().enumerate() {
        assert!(Emotion::ALL[..index].iter().all(|&other| emotion_weather(other) != *weather));
        assert_eq!(weather.clamped(), *weather);
        assert!(weather.lamps >= 0.3 || weather.toward_sun().y > 0.1, "{weather:?}");
    }
}
