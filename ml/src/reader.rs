//! Reads pictures with a model.

use crate::classifier::Classifier;
use crate::{Emotion, Error, HeatMap, Model, Reading, canvas::Canvas, picture};
use image::DynamicImage;
use tract_onnx::prelude::Framework;

/// Made by `model/train.py`.
const BUILTIN: &[u8] = include_bytes!("../model/builtin.onnx");

/// A loaded model. Any number of threads may read with one at once.
pub struct Reader {
    name: String,
    classifier: Classifier,
}

impl Reader {
    /// Loads a model that needs no download, and checks its input and output. SigLIP is loaded by
    /// [`Models::load`](crate::Models::load).
    pub fn new(model: &Model) -> Result<Self, Error> {
        match model {
            Model::Builtin => {
                let classifier = Classifier::load("builtin".into(), |onnx| onnx.model_for_read(&mut &*BUILTIN), Ok)?;
                Ok(Self::with("builtin".into(), classifier))
            }
            Model::Siglip => Err(Error::NoSiglip),
            Model::File(path) => {
                let label = path.display().to_string();
                moodroom_files::open(path)
                    .map_err(|error| Error::Model { model: label.clone(), cause: error.to_string() })?;
                let classifier = Classifier::load(label, |onnx| onnx.model_for_path(path), Ok)?;
                Ok(Self::with(path.file_name().unwrap_or_default().to_string_lossy().into(), classifier))
            }
        }
    }

    pub(crate) fn with(name: String, classifier: Classifier) -> Self {
        Self { name, classifier }
    }

    /// The model's name, as readings give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reads an sRGB picture of any shape and depth. What is transparent counts as white, and a blank or barely
    /// touched canvas is [`Emotion::Other`].
    ///
    /// One reading is shared among rayon's threads. On one of those threads, it stays on that one.
    pub fn read(&self, picture: &DynamicImage) -> Result<Reading, Error> {
        let flat = picture::flatten(picture);
        let (blankness, mut scores) = (Canvas::survey(&flat).blankness, [0.0; Emotion::ALL.len()]);
        if blankness < 1.0 {
            let input = picture::stretch(&flat, self.classifier.size);
            scores = self.classifier.classify(&input)?.map(|score| score * (1.0 - blankness));
        }
        scores[Emotion::Other as usize] += blankness;
        Ok(Reading { model: self.name.clone(), scores })
    }

    /// Finds which parts of a picture speak for an emotion. It takes up to 37 readings, on rayon's threads, and gives
    /// up with `None` once `is_wanted` says no.
    pub fn explain(
        &self,
        picture: &DynamicImage,
        emotion: Emotion,
        is_wanted: impl Fn() -> bool + Sync,
    ) -> Result<Option<HeatMap>, Error> {
        let flat = picture::flatten(picture);
        let canvas = Canvas::survey(&flat);
        if canvas.blankness == 1.0 {
            return Ok(Some(HeatMap::cold(emotion)));
        }
        let score = |input: &_| is_wanted().then(|| self.classifier.classify(input)).transpose();
        HeatMap::by_wiping(&picture::stretch(&flat, self.classifier.size), &canvas, emotion, score)
    }
}
