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
//! [`Models`] downloads and loads SigLIP, which reads better. Both models are fitted in part to the votes that Jana
//! Machajdik and Allan Hanbury collected for *Affective Image Classification using Features Inspired by Psychology and
//! Art Theory* (ACM Multimedia 2010). The built-in one holds the first layers of timm's ResNet-18 (Apache-2.0).

mod canvas;
mod classifier;
mod emotion;
mod error;
mod heat_map;
mod models;
mod network;
mod picture;
mod reader;
mod tuning;

pub use emotion::{Emotion, Reading};
pub use error::Error;
pub use heat_map::HeatMap;
pub use models::{Model, Models};
pub use moodroom_net::{DownloadError, Progress, Stored};
pub use picture::open_picture;
pub use reader::Reader;
