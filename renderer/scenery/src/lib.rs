//! Things of the open air, made of ordinary meshes and custom materials. `docs/scenery.md` is the manual.

mod chart;
mod climate;
mod daylight;
mod errand;
mod garden;
mod label;
mod lamps;
mod lettering;
mod meadow;
mod panel;
mod pond;
mod precipitation;
mod scattering;
mod weather;

pub use self::{
    climate::Climate,
    daylight::Daylight,
    garden::{Garden, GardenError},
    label::Label,
    lamps::Lamps,
    lettering::{Lettering, TextStyle},
    panel::{Cell, Panel, PanelHit},
    precipitation::Precipitation,
    weather::Weather,
};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/weather.md")]
struct Manual;
