//! An ONNX graph from one picture to numbers, run by tract.

use image::RgbImage;
use tract_linalg::multithread::{Executor, multithread_tract_scope};
use tract_onnx::prelude::*;

pub(crate) struct Network(Arc<TypedSimplePlan>);

impl Network {
    pub fn new(graph: TypedModel) -> TractResult<Self> {
        Ok(Self(graph.into_optimized()?.into_runnable()?))
    }

    /// The first output. The work is shared among rayon's threads, unless one of them is the caller: then they have
    /// pictures of their own.
    pub fn run(&self, picture: &RgbImage) -> TractResult<Vec<f32>> {
        let planes = (0..3).flat_map(|channel| picture.pixels().map(move |pixel| f32::from(pixel[channel]) / 255.0));
        let shape = [1, 3, picture.height() as usize, picture.width() as usize];
        let input = Tensor::from_shape(&shape, &planes.collect::<Vec<_>>())?;
        let is_alone = rayon::current_thread_index().is_none() && rayon::current_num_threads() > 1;
        let threads = if is_alone { Executor::RayonGlobal } else { Executor::SingleThread };
        let outputs = multithread_tract_scope(threads, || self.0.run(tvec![input.into()]))?;
        Ok(outputs[0].cast_to::<f32>()?.to_plain_array_view::<f32>()?.iter().copied().collect())
    }
}
