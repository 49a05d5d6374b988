//! Reads the hierarchy, and what stands in it besides meshes.

use super::{
    accessor::Elements,
    error::{Result, invalid, lookup, require},
    file::File,
    matrix::decompose,
    schema::{self, Document, Instancing, Node, Whole},
};
use crate::{Light, LightKind, ObjectId, Projection, Skin, Transform};
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

/// A node of the default scene.
pub(super) struct Visit {
    pub node: usize,
    pub parent: Option<usize>,
}

/// The default scene's nodes, depth first. A file with no scenes shows every node.
pub(super) fn walk(document: &Document) -> Result<Vec<Visit>> {
    let roots = if document.scenes.is_empty() {
        let children: rustc_hash::FxHashSet<_> = document.nodes.iter().flat_map(|node| &node.children).collect();
        (0..document.nodes.len()).map(Whole).filter(|node| !children.contains(node)).collect()
    } else {
        lookup(&document.scenes, "scene", document.scene.unwrap_or_default().0)?.nodes.clone()
    };
    let mut waiting: Vec<_> = roots.iter().rev().map(|root| Visit { node: root.0, parent: None }).collect();
    let (mut visits, mut seen) = (Vec::new(), vec![false; document.nodes.len()]);
    while let Some(visit @ Visit { node, .. }) = waiting.pop() {
        let children = &lookup(&document.nodes, "node", node)?.children;
        require!(!std::mem::replace(&mut seen[node], true), "node {node} has two parents, or is its own ancestor");
        waiting.extend(children.iter().rev().map(|child| Visit { node: child.0, parent: Some(node) }));
        visits.push(visit);
    }
    Ok(visits)
}

/// A node's transform and, if its matrix shears, a turn that comes before it.
pub(super) fn transform(node: &Node) -> Result<(Transform, Option<Quat>)> {
    let Some(matrix) = node.matrix else {
        let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
        return Ok((checked(node.translation.into(), node.rotation.into(), scale)?, None));
    };
    let (Transform { translation, rotation, scale }, turn) =
        decompose(Affine3A::from_mat4(Mat4::from_cols_array(&matrix)));
    Ok((checked(translation, rotation.into(), scale)?, turn))
}

fn checked(translation: Vec3, rotation: Vec4, scale: Vec3) -> Result<Transform> {
    require!(translation.is_finite() && rotation.is_finite() && scale.is_finite(), "its transform is not finite");
    Ok(Transform { translation, rotation: Quat::from_vec4(rotation.normalize_or(Vec4::W)), scale })
}

/// Where a node's GPU instances stand within it, if it has any.
pub(super) fn instances(file: &File, node: &Node) -> Result<Option<Vec<Transform>>> {
    let Some(Instancing { attributes }) = node.extensions.get(schema::INSTANCING)? else { return Ok(None) };
    let Some(any) = attributes.values().next() else { return Ok(None) };
    let count = file.accessor(any.0)?.count;
    file.spend(count, size_of::<Transform>())?;
    let attribute = |name: &str| -> Result<Option<Elements>> {
        let elements = attributes.get(name).map(|accessor| file.accessor(accessor.0)).transpose()?;
        require!(elements.as_ref().is_none_or(|elements| elements.count == count), "its instances differ in count");
        Ok(elements)
    };
    let translations = attribute("TRANSLATION")?.map_or_else(|| Ok(vec![Vec3::ZERO; count]), |all| all.floats())?;
    let rotations = attribute("ROTATION")?.map_or_else(|| Ok(vec![Vec4::W; count]), |all| all.floats())?;
    let scales = attribute("SCALE")?.map_or_else(|| Ok(vec![Vec3::ONE; count]), |all| all.floats())?;
    (0..count).map(|at| checked(translations[at], rotations[at], scales[at])).collect::<Result<_>>().map(Some)
}

pub(super) fn camera(document: &Document, index: usize) -> Result<Projection> {
    /// Metres; for a lens that says 0, which has no projection.
    const STAND_IN_NEAR: f32 = 0.01;
    let camera = lookup(&document.cameras, "camera", index)?;
    // Some exporters write the largest double for no far plane.
    let far = |lens: &schema::Lens| lens.zfar.min(1e30) as f32;
    match (&camera.perspective, &camera.orthographic) {
        (Some(lens), _) if lens.yfov > 0.0 && lens.yfov < PI && lens.znear.is_finite() => {
            let near = if lens.znear > 0.0 { lens.znear } else { STAND_IN_NEAR };
            Ok(Projection::Perspective { fov: lens.yfov.to_degrees(), near })
        }
        (_, Some(lens)) if (2.0 * lens.ymag).is_normal() && (far(lens) - lens.znear).is_normal() => {
            Ok(Projection::Orthographic { height: 2.0 * lens.ymag.abs(), near: lens.znear, far: far(lens) })
        }
        _ => Err(invalid(format!("camera {index} has no usable lens"))),
    }
}

pub(super) fn light(light: &schema::Light) -> Result<Light> {
    let kind = match light.r#type.as_str() {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => {
            let outer = light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
            LightKind::Spot { inner: light.spot.inner_cone_angle.clamp(0.0, outer), outer }
        }
        other => return Err(invalid(format!("{other:?} is no type of light"))),
    };
    let color = light.color.map_or(Vec3::ONE, Vec3::from).max(Vec3::ZERO);
    let intensity = light.intensity.unwrap_or(1.0).max(0.0);
    require!((color * intensity).is_finite(), "its light is not finite");
    let range = light.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY);
    Ok(Light { color, range, ..Light::new(kind, intensity) })
}

/// A skin, given each node's object. A joint outside the default scene stays at rest.
pub(super) fn skin(file: &File, index: usize, objects: &[Option<ObjectId>]) -> Result<Skin> {
    let skin = lookup(&file.document.skins, "skin", index)?;
    let read = || {
        let joint = |node: &Whole| Ok(lookup(objects, "node", node.0)?.unwrap_or_default());
        let joints = skin.joints.iter().map(joint).collect::<Result<Vec<_>>>()?;
        let matrices = match skin.inverse_bind_matrices {
            Some(accessor) => file.accessor(accessor.0)?.floats()?,
            None => vec![Mat4::IDENTITY.to_cols_array(); joints.len()],
        };
        require!(matrices.len() >= joints.len(), "it has {} matrices for {} joints", matrices.len(), joints.len());
        let affine = |matrix| Affine3A::from_mat4(Mat4::from_cols_array(matrix));
        let joint_from_mesh: Vec<_> = matrices[..joints.len()].iter().map(affine).collect();
        require!(joint_from_mesh.iter().all(Affine3A::is_finite), "a matrix is not finite");
        Ok(Skin { joints, joint_from_mesh })
    };
    read().map_err(|fault| fault.within("skin", index))
}
