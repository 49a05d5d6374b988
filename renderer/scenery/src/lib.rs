//! Things of the open air, made of ordinary meshes and custom materials. `docs/scenery.md` is the manual.

mod chart;
mod garden;
mod label;
mod lettering;
mod meadow;
mod panel;
mod pond;

pub use self::{
    garden::{Garden, GardenError},
    label::Label,
    lettering::{Lettering, TextStyle},
    panel::{Cell, Panel, PanelHit},
};
