//! The panel that sets the hour and the weather by hand.

use super::{widgets::named_slider, words::tr};
use egui::Ui;
use moodroom_scenery::Weather;
use moodroom_studio::{Action, Forecast, WeatherFace};

const SLIDER_WIDTH: f32 = 130.0;

pub fn show(ui: &mut Ui, face: &WeatherFace, actions: &mut Vec<Action>) {
    let mut forecast = face.forecast;
    ui.radio_value(&mut forecast, Forecast::Mood, tr("Follow the mood"));
    ui.radio_value(&mut forecast, Forecast::ByHand(face.weather), tr("Set by hand"));
    if face.has_own_light {
        ui.radio_value(&mut forecast, Forecast::Own, tr("The scene's own light"));
    }
    ui.separator();
    let weather = sliders(ui, face.weather);
    if weather != face.weather {
        let is_new_hour = weather.hour != face.weather.hour;
        forecast = Forecast::ByHand(if is_new_hour { weather.at_hour(weather.hour) } else { weather });
    }
    actions.extend((forecast != face.forecast).then_some(Action::Weather(forecast)));
}

fn sliders(ui: &mut Ui, mut weather: Weather) -> Weather {
    const LAST_MINUTE: f32 = 24.0 - 1.0 / 60.0;
    let Weather { hour, cloud, wind, fog, rain, snow, lamps } = &mut weather;
    ui.spacing_mut().slider_width = SLIDER_WIDTH;
    let clock =
        named_slider("Hour", hour, 0.0..=LAST_MINUTE).custom_formatter(|hour, _| time_of(hour)).custom_parser(hour_of);
    ui.add(clock.smart_aim(false));
    for (value, name) in
        [(cloud, "Cloud"), (wind, "Wind"), (fog, "Fog"), (rain, "Rain"), (snow, "Snow"), (lamps, "Lamps")]
    {
        ui.add(named_slider(name, value, 0.0..=1.0).custom_formatter(|value, _| format!("{value:.2}")));
    }
    weather
}

fn time_of(hour: f64) -> String {
    let minutes = (hour * 60.0).round() as u32;
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}

fn hour_of(text: &str) -> Option<f64> {
    crate::options::hour(text).ok().map(f64::from)
}
