//! What a scene is dressed with: grass, water, weather, mirrors, road paint, labels and panels, and a flat overlay.
//! The manuals are `docs/scenery.md`, `docs/weather.md` and `docs/games.md`.
//!
//! ```
//! use moodroom_assets::Scene;
//! use moodroom_scenery::{Elements, Weather};
//!
//! let mut scene = Scene::new();
//! let elements = Elements::new(&mut scene, Weather::default().at_hour(21.0));
//! assert_eq!(elements.weather().lamps, 1.0);
//! ```

mod chart;
mod climate;
mod daylight;
mod elements;
mod errand;
mod garden;
mod hud;
mod label;
mod lamps;
mod lettering;
mod looking_glass;
mod meadow;
mod panel;
mod pond;
mod precipitation;
mod road_paint;
mod scattering;
mod shelter;
mod weather;

pub use self::{
    climate::Climate,
    daylight::Daylight,
    elements::Elements,
    garden::{Garden, GardenError},
    hud::Hud,
    label::Label,
    lamps::Lamps,
    lettering::{Lettering, TextStyle},
    looking_glass::LookingGlass,
    panel::{Cell, Panel, PanelHit},
    precipitation::Precipitation,
    road_paint::{GroundLine, RoadPaint},
    weather::Weather,
};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/scenery.md")]
#[doc = include_str!("../../../docs/weather.md")]
struct Manual;
