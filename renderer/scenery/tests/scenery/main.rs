//! The scenery, as data and as the renderer draws it.

mod garden;
mod text;
mod weather;
