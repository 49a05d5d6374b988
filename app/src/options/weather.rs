use super::number;
use crate::{
    commands::bake::QualityOption,
    lighting::{light_at, light_quickly},
};
use anyhow::{Context, Result};
use moodroom_assets::{Camera, Picker, Projection};
use moodroom_ml::Emotion;
use moodroom_renderer::Settings;
use moodroom_scenery::{Precipitation, Weather};
use moodroom_studio::{Home, Outdoors, Place, emotion_grade, emotion_weather};

/// The hour and the weather of a picture. Each option overrides those before it.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Weather")]
#[command(group = clap::ArgGroup::new("forecast").multiple(true).conflicts_with_all(["sun", "sky"]))]
pub struct WeatherOptions {
    /// Take an emotion's hour, weather, lamps and grade, such as awe or sadness.
    #[arg(long, value_name = "EMOTION", group = "forecast")]
    mood: Option<Emotion>,
    /// A kind of weather.
    #[arg(long, value_enum, value_name = "KIND", ignore_case = true, group = "forecast")]
    weather: Option<Kind>,
    /// The time of day, as 21.5 or 21:30. The sun sets at 18, and lamps are lit while it is low.
    #[arg(long, value_parser = hour, group = "forecast")]
    hour: Option<f32>,
    /// From a clear sky to an overcast one.
    #[arg(long, value_name = "0..1", value_parser = share, group = "forecast")]
    cloud: Option<f32>,
    /// From calm to a gale.
    #[arg(long, value_name = "0..1", value_parser = share, group = "forecast")]
    wind: Option<f32>,
    /// From clear air to thick fog.
    #[arg(long, value_name = "0..1", value_parser = share, group = "forecast")]
    fog: Option<f32>,
    /// From none to a downpour.
    #[arg(long, value_name = "0..1", value_parser = share, group = "forecast")]
    rain: Option<f32>,
    /// From none to a heavy fall.
    #[arg(long, value_name = "0..1", value_parser = share, group = "forecast")]
    snow: Option<f32>,
    /// How bright the lights are that are named lamp, lantern or bulb.
    #[arg(long, value_name = "0..1", value_parser = share, group = "forecast")]
    lamps: Option<f32>,
    /// Bake the light for this very weather first, and keep it in the cache.
    #[arg(long, value_enum, value_name = "QUALITY", ignore_case = true)]
    bake: Option<QualityOption>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Kind {
    Clear,
    Fair,
    Overcast,
    Fog,
    Rain,
    Snow,
}

impl WeatherOptions {
    /// Lights the place, and gives what makes settings show its weather. With no weather asked for, only the built-in
    /// room gets one. If it `needs_bake`, it gets the cache's or a draft.
    pub fn apply(
        &self,
        place: &mut Place,
        camera: &Camera,
        needs_bake: bool,
    ) -> Result<impl Fn(Settings) -> Settings + use<>> {
        let outdoors = Outdoors::new(place, &Home::find());
        let (weather, scene) = (self.asked().or(outdoors.is_built_in().then(Weather::default)), &mut place.scene);
        match self.bake {
            Some(_) => scene.set_baked_light(None),
            None if needs_bake => light_quickly(scene)?,
            None => {}
        }
        let daylight =
            weather.map(|it| outdoors.set_at_once(scene, it)).transpose().context("cannot bake the light")?;
        if let Some(quality) = self.bake {
            light_at(scene, quality.into())?;
        }
        let (picker, eye) = (Picker::new(scene), camera.eye());
        if !matches!(camera.projection, Projection::Orthographic { .. }) {
            place.garden.see_from(scene, &picker, eye);
        }
        if let Some(weather) = weather {
            place.garden.blow(scene, weather.wind_velocity(), weather.rain);
            if weather.rain + weather.snow > 0.0 {
                Precipitation::add_to(scene, &picker, eye, &weather);
            }
        }
        let grade = self.mood.map(emotion_grade);
        Ok(move |settings: Settings| {
            let settings = Settings { grade: grade.unwrap_or(settings.grade), ..settings };
            daylight.as_ref().map_or(settings, |daylight| daylight.seen_with(settings))
        })
    }

    fn asked(&self) -> Option<Weather> {
        let Self { mood, weather: kind, hour, cloud, wind, fog, rain, snow, lamps, bake: _ } = *self;
        let mut weather = mood.map(emotion_weather).unwrap_or_default();
        if let Some(kind) = kind {
            [weather.cloud, weather.fog, weather.rain, weather.snow] = match kind {
                Kind::Clear => [0.0; 4],
                Kind::Fair => [Weather::default().cloud, 0.0, 0.0, 0.0],
                Kind::Overcast => [1.0, 0.0, 0.0, 0.0],
                Kind::Fog => [0.8, 0.7, 0.0, 0.0],
                Kind::Rain => [1.0, 0.2, 0.8, 0.0],
                Kind::Snow => [0.9, 0.1, 0.0, 0.8],
            };
        }
        let weather = hour.map_or(weather, |hour| weather.at_hour(hour));
        let is_asked = [hour, cloud, wind, fog, rain, snow, lamps].iter().any(Option::is_some);
        (is_asked || mood.is_some() || kind.is_some()).then_some(Weather {
            hour: weather.hour,
            cloud: cloud.unwrap_or(weather.cloud),
            wind: wind.unwrap_or(weather.wind),
            fog: fog.unwrap_or(weather.fog),
            rain: rain.unwrap_or(weather.rain),
            snow: snow.unwrap_or(weather.snow),
            lamps: lamps.unwrap_or(weather.lamps),
        })
    }
}

/// Parses a time of day.
pub fn hour(text: &str) -> Result<f32, &'static str> {
    let (hours, minutes) = text.split_once([':', '：']).unwrap_or((text, "0"));
    let minutes = number(minutes).ok().filter(|minutes| (0.0..60.0).contains(minutes));
    let hour = number(hours).ok().zip(minutes).map(|(hours, minutes)| hours + minutes / 60.0);
    hour.filter(|hour| (0.0..=24.0).contains(hour)).ok_or("expected a time from 0 to 24, as 21.5 or 21:30")
}

fn share(text: &str) -> Result<f32, &'static str> {
    number(text).ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}
