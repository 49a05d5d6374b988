//! Arguments that several commands share.

mod light;
mod output;
mod rewritten;
mod scene;
mod trust;
mod video;
mod view;
mod weather;

pub use self::{
    light::LightOptions,
    output::{check_output, named},
    rewritten::Rewritten,
    scene::SceneOptions,
    trust::TrustOptions,
    video::VideoOptions,
    view::{ViewOptions, size},
    weather::{WeatherOptions, hour},
};

/// Parses `N` finite numbers with commas between them.
pub fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let number = |word: &str| word.trim().parse().ok().filter(|number: &f32| number.is_finite());
    let numbers: Option<Vec<f32>> = text.split(',').map(number).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| match N {
        1 => "expected a number".into(),
        _ => format!("expected {N} numbers with commas between them"),
    })
}

/// Parses one finite number.
pub fn number(text: &str) -> Result<f32, String> {
    numbers(text).map(|[number]| number)
}
