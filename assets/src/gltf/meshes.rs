//! Turns a primitive into a [`Mesh`].

use super::{
    accessor::Elements,
    error::{Result, require},
    file::File,
    geometry::Geometry,
    materials::UvSets,
    schema::Primitive,
};
use crate::{Mesh, MorphTarget};
use glam::{Vec3, Vec4};

/// A primitive's mesh; an empty one if it has no positions.
pub(super) fn read(file: &File, primitive: &Primitive, uv_sets: UvSets) -> Result<Mesh> {
    let geometry = Geometry::new(file, primitive)?;
    let Some(positions) = geometry.attribute("POSITION")? else { return Ok(Mesh::default()) };
    let count = positions.count;
    let (topology, mut indices) = geometry.corners(count)?;
    let used = keep_used_vertices(&mut indices, count);
    let trim = |name: &str, elements: Option<_>| {
        let Some(elements): Option<Elements> = elements else { return Ok(None) };
        require!(elements.count == count, "it has {} of {name} for {count} positions", elements.count);
        if let Some(used) = &used { elements.pick(used).map(Some) } else { Ok(Some(elements)) }
    };
    let attribute = |name: &str| trim(name, geometry.attribute(name)?);

    let mut mesh = Mesh { topology, indices, ..Mesh::default() };
    mesh.positions = trim("POSITION", Some(positions))?.map_or(Ok(Vec::new()), |positions| positions.floats())?;
    mesh.normals = finite(attribute("NORMAL")?)?;
    mesh.tangents = finite(attribute("TANGENT")?)?;
    for (uvs, set) in mesh.uvs.iter_mut().zip(uv_sets) {
        *uvs = finite(attribute(&format!("TEXCOORD_{set}"))?)?;
    }
    mesh.colors = match attribute("COLOR_0")? {
        Some(rgb) if rgb.format.width == 3 => rgb.finite()?.into_iter().map(|rgb: Vec3| rgb.extend(1.0)).collect(),
        rgba => finite(rgba)?,
    };
    for set in 0.. {
        let (joints, weights) = (attribute(&format!("JOINTS_{set}"))?, attribute(&format!("WEIGHTS_{set}"))?);
        let (Some(joints), Some(weights)) = (joints, weights) else { break };
        add_influences(&mut mesh, joints.finite()?, weights.finite()?);
    }
    for weights in &mut mesh.joint_weights {
        let positive = weights.max(Vec4::ZERO);
        *weights = Some(positive / positive.element_sum()).filter(|weights| weights.is_finite()).unwrap_or(Vec4::X);
    }
    for target in &primitive.targets {
        let offsets = |name| finite(trim(name, geometry.offsets(target, name)?)?);
        let (positions, normals, tangents) = (offsets("POSITION")?, offsets("NORMAL")?, offsets("TANGENT")?);
        mesh.morph_targets.push(MorphTarget { positions, normals, tangents });
    }
    mend_normals(&mut mesh);
    mend_tangents(&mut mesh);
    Ok(mesh)
}

fn finite<T: From<[f32; N]>, const N: usize>(elements: Option<Elements>) -> Result<Vec<T>> {
    elements.map_or(Ok(Vec::new()), |elements| elements.finite())
}

/// Renumbers the indices of a primitive that uses only part of its attributes, and lists the vertices that it uses.
///
/// Some exporters give all primitives one huge set of attributes, which would spoil each one's bounds and take
/// memory for each.
fn keep_used_vertices(indices: &mut [u32], vertices: usize) -> Option<Vec<u32>> {
    let (least, most) = indices.iter().fold((u32::MAX, 0), |(least, most), &index| (least.min(index), most.max(index)));
    let spans_all = least == 0 && most as usize + 1 == vertices && indices.len() >= vertices;
    if spans_all || most as usize >= vertices {
        return None;
    }
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices.iter_mut().for_each(|index| *index = used.partition_point(|vertex| vertex < index) as u32);
    Some(used)
}

/// Adds four more joints to each vertex, and keeps the strongest four.
fn add_influences(mesh: &mut Mesh, joints: Vec<[f32; 4]>, weights: Vec<Vec4>) {
    let joints = joints.into_iter().map(|joints| joints.map(|joint| joint as u16));
    if mesh.joints.is_empty() {
        (mesh.joints, mesh.joint_weights) = (joints.collect(), weights);
        return;
    }
    let kept = mesh.joints.iter_mut().zip(&mut mesh.joint_weights);
    for ((kept_joints, kept_weights), (joints, weights)) in kept.zip(joints.zip(weights)) {
        for (joint, weight) in joints.into_iter().zip(weights.to_array()) {
            let weakest = kept_weights.min_position();
            if weight > kept_weights[weakest] {
                (kept_joints[weakest], kept_weights[weakest]) = (joint, weight);
            }
        }
    }
}

/// Makes normals unit. One with no direction takes a triangle's; if none has a direction, the mesh has no normals.
fn mend_normals(mesh: &mut Mesh) {
    let mut normals = std::mem::take(&mut mesh.normals);
    normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
    if normals.iter().all(|&normal| normal == Vec3::ZERO) {
        return;
    }
    if normals.contains(&Vec3::ZERO) {
        for corners in mesh.triangles().iter().map(|triangle| triangle.map(|index| index as usize)) {
            let [Some(&a), Some(&b), Some(&c)] = corners.map(|index| mesh.positions.get(index)) else { continue };
            for index in corners {
                normals[index] = normals[index].normalize_or((b - a).cross(c - a).normalize_or_zero());
            }
        }
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
    }
    mesh.normals = normals;
}

/// Makes tangents unit. They mean nothing without normals.
fn mend_tangents(mesh: &mut Mesh) {
    if mesh.normals.is_empty() || mesh.tangents.iter().all(|tangent| tangent.truncate() == Vec3::ZERO) {
        mesh.tangents = Vec::new();
    }
    for (tangent, normal) in mesh.tangents.iter_mut().zip(&mesh.normals) {
        let direction = tangent.truncate().try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
        *tangent = direction.extend(tangent.w.signum());
    }
}
