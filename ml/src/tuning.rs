//! Rewrites that make a transformer quicker to load and to run in tract.

use rayon::prelude::*;
use tract_onnx::prelude::*;
use tract_onnx::tract_core::internal::{TypedModelPatch, TypedOp};
use tract_onnx::tract_core::ops::binary::{BinMiniOp, TypedBinOp};
use tract_onnx::tract_core::ops::math::{Add, Mul};
use tract_onnx::tract_core::ops::{cast::cast, einsum::EinSum, konst::Const, nn::LayerNorm};

/// Matrices with fewer weights than this stay in float32.
const LARGE_MATRIX: usize = 1 << 19;

/// Weights that are still in their file are read here, on all threads, and none is held in two precisions for long.
pub(crate) fn tuned(mut graph: TypedModel) -> TractResult<TypedModel> {
    if multiplies_bfloat16() {
        halve_precision(&mut graph)?;
        graph.compact()?;
    }
    graph.nodes_mut().par_iter_mut().try_for_each(read_weights)?;
    graph.declutter()?;
    fuse_norms(&mut graph)?;
    graph.compact()?;
    Ok(graph)
}

fn read_weights(node: &mut TypedNode) -> TractResult<()> {
    if let Some(unread) = node.op_as::<Const>().map(Const::val).filter(|weights| !weights.has_plain_ram_storage()) {
        let read = Const::new(Tensor::clone(unread).into_plain_ram()?.into())?;
        node.outputs[0].fact = read.output_facts(&[])?.remove(0);
        node.op = Box::new(read);
    }
    Ok(())
}

/// Has each layer norm apply its own scale and bias, which as steps of their own take five times as long as it does.
fn fuse_norms(graph: &mut TypedModel) -> TractResult<()> {
    for id in 0..graph.nodes().len() {
        let node = graph.node(id);
        let Some(norm) = node.op_as::<LayerNorm>() else { continue };
        let Some((scaled, scale)) = step_after::<Mul>(graph, node) else { continue };
        let Some((shifted, bias)) = step_after::<Add>(graph, scaled) else { continue };
        let mut patch = TypedModelPatch::default();
        let tokens = patch.tap_model(graph, node.inputs[0])?;
        let scale = patch.add_const(format!("{}.scale", node.name), scale)?;
        let bias = patch.add_const(format!("{}.bias", node.name), bias)?;
        let output = patch.wire_node(format!("{}.fused", node.name), norm.clone(), &[tokens, scale, bias])?[0];
        patch.shunt_outside(graph, shifted.id.into(), output)?;
        patch.apply(graph)?;
    }
    Ok(())
}

/// The only user of a node's result, if it is this operation with a constant, and that constant as a vector.
fn step_after<'a, O: BinMiniOp>(graph: &'a TypedModel, node: &TypedNode) -> Option<(&'a TypedNode, Tensor)> {
    let [user] = node.outputs[0].successors[..] else { return None };
    let step = graph.node(user.node);
    step.op_as::<TypedBinOp>().filter(|operation| operation.0.is::<O>())?;
    let constant = graph.outlet_fact(step.inputs[1 - user.slot]).ok()?.konst.as_deref()?;
    Some((step, constant.clone().into_shape(&[constant.len()]).ok()?))
}

/// Has the large matrices multiplied in bfloat16, and summed in float32.
fn halve_precision(graph: &mut TypedModel) -> TractResult<()> {
    let large_product = |node: &TypedNode| {
        let (product, facts) = (node.op_as::<EinSum>()?, graph.node_input_facts(node.id).ok()?);
        let (slot, matrix) = facts.iter().enumerate().find_map(|(slot, fact)| Some((slot, fact.konst.clone()?)))?;
        (matrix.len() >= LARGE_MATRIX).then(|| (node.id, product.axes.clone(), slot, matrix))
    };
    let products: Vec<_> = graph.nodes().iter().filter_map(large_product).collect();
    let halve = |matrix: &Tensor| Ok(matrix.clone().into_plain_ram()?.cast_to::<bf16>()?.into_owned());
    let halved = products.par_iter().map(|(.., matrix)| halve(matrix)).collect::<TractResult<Vec<_>>>()?;
    for ((id, axes, slot, _), matrix) in products.into_iter().zip(halved) {
        let (node, mut patch) = (graph.node(id), TypedModelPatch::default());
        let tokens = patch.tap_model(graph, node.inputs[1 - slot])?;
        let mut inputs = [patch.wire_node(format!("{}.tokens", node.name), cast(DatumType::BF16), &[tokens])?[0]; 2];
        inputs[slot] = patch.add_const(format!("{}.matrix", node.name), matrix)?;
        let output = patch.wire_node(&node.name, EinSum::new(axes, DatumType::F32), &inputs)?[0];
        patch.shunt_outside(graph, id.into(), output)?;
        patch.apply(graph)?;
    }
    Ok(())
}

/// Whether this processor has a kernel for that. Without one, tract would widen the numbers again at every reading.
fn multiplies_bfloat16() -> bool {
    let query = tract_linalg::mmm::Query {
        weight: DatumType::BF16.into(),
        activation: DatumType::BF16,
        accumulators: tvec![DatumType::F32],
        store: Some(DatumType::F32),
        allow_extractor: false,
        m: None,
        k: None,
        n: None,
    };
    let kernels = tract_linalg::MmmDispatch::native();
    kernels.preferred(&query, &kernels.suitable(&query)).is_some()
}

#[test]
fn a_tuned_graph_gives_the_same_numbers() -> TractResult<()> {
    use tract_onnx::tract_core::ops::math::{add, mul};
    let mut rng = fastrand::Rng::with_seed(1);
    let mut noise = |shape: [usize; 2]| {
        Tensor::from_shape(&shape, &(0..shape[0] * shape[1]).map(|_| rng.f32() - 0.5).collect::<Vec<_>>())
    };
    let mut graph = TypedModel::default();
    let tokens = graph.add_source("tokens", f32::fact([7, 1024]))?;
    let mut last = graph.wire_node("norm", LayerNorm { axis: 1, eps: rctensor0(1e-6f32) }, &[tokens])?[0];
    for (name, operation) in [("scale", mul()), ("bias", add())] {
        let row = graph.add_const(format!("{name} row"), noise([1, 1024])?)?;
        last = graph.wire_node(name, operation, &[last, row])?[0];
    }
    let matrix = graph.add_const("matrix", noise([512, 1024])?)?;
    let product = graph.wire_node("product", EinSum::new("mk,nk->mn".parse()?, DatumType::F32), &[last, matrix])?;
    graph.select_output_outlets(&product)?;

    let quick = tuned(graph.clone())?;
    assert!(!quick.nodes().iter().any(|node| node.op_is::<TypedBinOp>()));
    let input = noise([7, 1024])?;
    let run = |graph: TypedModel| -> TractResult<Vec<f32>> {
        let outputs = graph.into_optimized()?.into_runnable()?.run(tvec![input.clone().into()])?;
        Ok(outputs[0].to_plain_array_view::<f32>()?.iter().copied().collect())
    };
    // The sums are about 4 in size.
    assert!(run(graph)?.iter().zip(run(quick)?).all(|(exact, quick)| (exact - quick).abs() < 0.06));
    Ok(())
}
