//! Chooses a model and reads pictures with it.

use crate::classifier::Classifier;
use crate::{Emotion, Error, Reading, canvas, picture};
use image::DynamicImage;
use std::convert::Infallible;
use std::path::PathBuf;
use std::str::FromStr;
use tract_onnx::prelude::Framework;

/// Made by `model/train.py`.
const BUILTIN: &[u8] = include_bytes!("../model/builtin.onnx");

/// A model to read with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Model {
    /// The small model inside this crate, which goes by colour, contrast and line.
    #[default]
    Builtin,
    /// SigLIP's image tower, which this build does not have: loading it gives [`Error::NoSiglip`].
    Siglip,
    /// A user's own ONNX classifier. It takes float32 `[1, 3, height, width]`, sRGB from 0 to 1, and gives logits or
    /// probabilities, `[1, 9]` in the order of [`Emotion::ALL`] or `[1, 8]` without `Other`.
    File(PathBuf),
}

/// Reads `builtin` or `siglip`, and takes anything else for a path.
impl FromStr for Model {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match text.trim().to_lowercase().as_str() {
            "builtin" => Self::Builtin,
            "siglip" => Self::Siglip,
            _ => Self::File(text.into()),
        })
    }
}

/// A loaded model. Any number of threads may read with one at once.
pub struct Reader {
    name: String,
    classifier: Classifier,
}

impl Reader {
    /// Loads a model, and checks its input and output.
    pub fn new(model: &Model) -> Result<Self, Error> {
        match model {
            Model::Builtin => {
                let classifier = Classifier::load("builtin".into(), |onnx| onnx.model_for_read(&mut &*BUILTIN))?;
                Ok(Self { name: "builtin".into(), classifier })
            }
            Model::Siglip => Err(Error::NoSiglip),
            Model::File(path) => {
                let label = path.display().to_string();
                path.metadata().map_err(|error| Error::Model { model: label.clone(), cause: error.to_string() })?;
                let classifier = Classifier::load(label, |onnx| onnx.model_for_path(path))?;
                Ok(Self { name: path.file_name().unwrap_or_default().to_string_lossy().into(), classifier })
            }
        }
    }

    /// The model's name, as readings give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reads an sRGB picture of any shape and depth. What is transparent counts as white, and a blank or barely
    /// touched canvas is [`Emotion::Other`].
    pub fn read(&self, picture: &DynamicImage) -> Result<Reading, Error> {
        let mut scores = [0.0; Emotion::ALL.len()];
        let mut blankness = 1.0;
        if picture.width() > 0 && picture.height() > 0 {
            let flat = picture::flatten(picture);
            let small = picture::stretch(&flat, canvas::SIZE);
            blankness = canvas::blankness(&small);
            let size = self.classifier.size;
            let input = if size == canvas::SIZE { small } else { picture::stretch(&flat, size) };
            scores = self.classifier.classify(&input)?.map(|score| score * (1.0 - blankness));
        }
        scores[Emotion::Other as usize] += blankness;
        Ok(Reading { model: self.name.clone(), scores })
    }
}
