//! Reads the emotion of a picture, with an ONNX model run by tract.
//!
//! ```
//! use image::{Rgb, RgbImage};
//! use moodroom_ml::{Emotion, Model, Reader};
//!
//! let reader = Reader::new(&Model::Builtin)?;
//! let blank = RgbImage::from_pixel(400, 300, Rgb([245, 241, 232]));
//! assert_eq!(reader.read(&blank.into())?.emotion(), Emotion::Other);
//!
//! let sky_and_meadow = |_, y| if y < 150 { Rgb([160, 205, 235]) } else { Rgb([130, 190, 120]) };
//! let reading = reader.read(&RgbImage::from_fn(400, 300, sky_and_meadow).into())?;
//! assert_eq!(reading.emotion(), Emotion::Contentment);
//! # Ok::<(), moodroom_ml::Error>(())
//! ```
//!
//! The built-in model's weights are fitted in part to the votes that Jana Machajdik and Allan Hanbury collected for
//! *Affective Image Classification using Features Inspired by Psychology and Art Theory* (ACM Multimedia 2010).

mod canvas;
mod classifier;
mod emotion;
mod error;
mod picture;
mod reader;

pub use emotion::{Emotion, Reading};
pub use error::Error;
pub use picture::open_picture;
pub use reader::{Model, Reader};
