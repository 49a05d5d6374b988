//! The scenery, as data and as the renderer draws it.

mod garden;
mod road;
mod text;
mod weather;
