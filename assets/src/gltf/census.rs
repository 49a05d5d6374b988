//! Counts what a file's JSON asks for, so that one that is too large is refused before any of it is made.

use super::{
    error::{LoadFault, Result},
    nodes::Visit,
    schema::{self, Document, Instancing, Primitive, Whole},
};
use crate::mesh::MOST_PLACED_TRIANGLES;
use glam::Vec3;

pub(super) const MOST_OBJECTS: usize = 4_000_000;

/// Refuses too many objects, or too many triangles with every instance counted.
pub(super) fn admit(document: &Document, visits: &[Visit]) -> Result<()> {
    let of_mesh = |mesh: &schema::Mesh| mesh.primitives.iter().map(|it| triangles(document, it)).sum::<f64>();
    let of_meshes = Vec::from_iter(document.meshes.iter().map(of_mesh));
    let (mut objects, mut placed) = (0.0, 0.0);
    for node in visits.iter().map(|visit| &document.nodes[visit.node]) {
        let Some(Whole(mesh)) = node.mesh.filter(|mesh| mesh.0 < of_meshes.len()) else { continue };
        let instancing = node.extensions.get::<Instancing>(schema::INSTANCING).ok().flatten();
        let instances = instancing.and_then(|it| count(document, it.attributes.values().next())).unwrap_or(1.0);
        objects += instances * document.meshes[mesh].primitives.len() as f64;
        placed += instances * of_meshes[mesh];
    }
    if objects > MOST_OBJECTS as f64 {
        Err(LoadFault::TooLarge(format!("it places more than {MOST_OBJECTS} objects")))
    } else if placed > MOST_PLACED_TRIANGLES {
        Err(LoadFault::TooLarge(format!("it places more than {MOST_PLACED_TRIANGLES} triangles")))
    } else {
        Ok(())
    }
}

/// About what a primitive takes once it is decoded.
pub(super) fn bytes(document: &Document, primitive: &Primitive) -> f64 {
    let corners = corners(document, primitive);
    let vertices = count(document, primitive.attributes.get("POSITION")).unwrap_or(0.0).min(corners);
    let arrays = primitive.attributes.len() + primitive.targets.iter().map(|target| target.len()).sum::<usize>();
    // Zeros that have no buffer are laid out first, and then read like any others.
    let is_unstored = |index: &&Whole| document.accessors.get(index.0).is_some_and(|it| it.buffer_view.is_none());
    let arrays = arrays + primitive.attributes.values().filter(is_unstored).count();
    corners * size_of::<u32>() as f64 + vertices * (arrays * size_of::<Vec3>()) as f64
}

/// Three points, or three ends of lines, count as one.
fn triangles(document: &Document, primitive: &Primitive) -> f64 {
    let is_strip_or_fan = matches!(primitive.mode, Some(Whole(5 | 6)));
    corners(document, primitive) / if is_strip_or_fan { 1.0 } else { 3.0 }
}

fn corners(document: &Document, primitive: &Primitive) -> f64 {
    count(document, primitive.indices.as_ref().or(primitive.attributes.get("POSITION"))).unwrap_or(0.0)
}

/// A float, which cannot overflow. An accessor that is missing is reported when it is read.
fn count(document: &Document, accessor: Option<&Whole>) -> Option<f64> {
    Some(document.accessors.get(accessor?.0)?.count.0 as f64)
}
