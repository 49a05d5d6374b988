//! An ONNX image classifier, checked against what a reader needs.

use crate::{Emotion, Error, network::Network};
use image::RgbImage;
use tract_onnx::prelude::*;
use tract_onnx::tract_hir::infer::Factoid;

/// In pixels: the side given to a model that takes any size, and the most that one may ask for.
const DEFAULT_SIDE: usize = 224;
pub(crate) const MAX_SIDE: usize = 4096;

pub(crate) struct Classifier {
    /// How errors name the model.
    label: String,
    network: Network,
    /// The input's width and height.
    pub size: [u32; 2],
}

impl Classifier {
    pub fn load(
        label: String,
        parse: impl FnOnce(tract_onnx::Onnx) -> TractResult<InferenceModel>,
        tune: fn(TypedModel) -> TractResult<TypedModel>,
    ) -> Result<Self, Error> {
        let failed = |error: TractError| Error::Model { model: label.clone(), cause: format!("{error:#}") };
        let misshapen = |found: String| Error::Shape { model: label.clone(), found };
        // Declared shapes may name a batch size, which would clash with the one picture that is given.
        let onnx = tract_onnx::onnx().with_ignore_output_shapes(true).with_ignore_value_info(true);
        let graph = parse(onnx).map_err(|error| failed(error.context("it is not an ONNX file that tract can read")))?;
        if graph.inputs.len() != 1 || graph.outputs.is_empty() {
            return Err(misshapen(format!("has {} inputs and {} outputs", graph.inputs.len(), graph.outputs.len())));
        }
        let input = graph.input_fact(0).map_err(failed)?;
        let [height, width] = input_size(input).ok_or_else(|| misshapen(format!("takes {}", describe(input))))?;
        let graph =
            graph.with_input_fact(0, f32::fact([1, 3, height, width]).into()).and_then(|graph| graph.into_typed());
        let graph = graph.map_err(failed)?;
        let output = graph.output_fact(0).map_err(failed)?;
        if !output.datum_type.is_float()
            || !matches!(output.shape.as_concrete(), Some([8 | 9] | [1, 8 | 9] | [1, 8 | 9, 1, 1]))
        {
            return Err(misshapen(format!("gives {}", describe(&output.into()))));
        }
        let network = tune(graph).and_then(Network::new).map_err(failed)?;
        Ok(Self { label, network, size: [width as u32, height as u32] })
    }

    /// The probability of each emotion, for a picture of [`Self::size`].
    pub fn classify(&self, picture: &RgbImage) -> Result<[f32; Emotion::ALL.len()], Error> {
        let failed = |cause| Error::Model { model: self.label.clone(), cause };
        let outputs = self.network.run(picture).map_err(|error| failed(format!("{error:#}")))?;
        probabilities(&outputs).ok_or_else(|| failed(format!("its scores are not all numbers: {outputs:?}")))
    }
}

/// Each dimension, where it is a fixed number.
fn dimensions(fact: &InferenceFact) -> Vec<Option<usize>> {
    fact.shape.dims().map(|size| size.concretize().and_then(|size| size.as_i64()?.try_into().ok())).collect()
}

/// The height and width, if the input is one RGB picture.
fn input_size(input: &InferenceFact) -> Option<[usize; 2]> {
    let [None | Some(1), None | Some(3), height, width] = dimensions(input)[..] else { return None };
    let size = [height, width].map(|side| side.unwrap_or(DEFAULT_SIDE));
    let is_float = input.datum_type.concretize().is_none_or(|kind| kind == DatumType::F32);
    (is_float && size.iter().all(|side| (1..=MAX_SIDE).contains(side))).then_some(size)
}

fn describe(fact: &InferenceFact) -> String {
    let sizes: Vec<String> =
        dimensions(fact).iter().map(|size| size.map_or("any".into(), |size| size.to_string())).collect();
    let kind = fact.datum_type.concretize().map_or("values".into(), |kind| format!("{kind:?}").to_lowercase());
    format!("{kind} of shape [{}]", sizes.join(", "))
}

/// Keeps outputs that are probabilities already, and takes any others for logits.
fn probabilities(outputs: &[f32]) -> Option<[f32; 9]> {
    let are_probabilities =
        outputs.iter().all(|&output| output >= 0.0) && (outputs.iter().sum::<f32>() - 1.0).abs() < 1e-2;
    let highest = outputs.iter().copied().fold(f32::MIN, f32::max);
    let weight = |&output: &f32| if are_probabilities { output } else { (output - highest).exp() };
    let weights: [f32; 9] = std::array::from_fn(|class| outputs.get(class).map_or(0.0, weight));
    let total: f32 = weights.iter().sum();
    total.is_normal().then(|| weights.map(|weight| weight / total))
}
