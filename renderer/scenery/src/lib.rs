//! Things of the open air, made of ordinary meshes and custom materials. `docs/scenery.md` is the manual.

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
#[doc = include_str!("../../../docs/weather.md")]
struct Manual;
