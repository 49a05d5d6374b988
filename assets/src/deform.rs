//! Morph targets and skins. They are applied on the CPU, so that drawing, shadows and picking all see one shape.

use crate::{Mesh, Placed, Scene, Skin};
use glam::{Affine3A, Mat3A, Mat4, Vec3};
use rayon::prelude::*;

impl Scene {
    /// A shape's mesh in its present pose, in its object's space, or `None` if it is at rest.
    pub fn deformed(&self, placed: &Placed) -> Option<Mesh> {
        let (rest, weights) = (placed.mesh, &placed.shape.morph_weights);
        let skin = placed.shape.skin.as_ref().filter(|_| !rest.joints.is_empty() && !rest.joint_weights.is_empty());
        let mut morphs = rest.morph_targets.iter().zip(weights).filter(|(_, weight)| weight.is_normal()).peekable();
        if skin.is_none() && morphs.peek().is_none() {
            return None;
        }
        let mut mesh = Mesh {
            topology: rest.topology,
            normals: rest.normals.clone(),
            tangents: rest.tangents.clone(),
            uvs: rest.uvs.clone(),
            colors: rest.colors.clone(),
            ..Mesh::new(rest.positions.clone(), rest.indices.clone())
        };
        for (target, &weight) in morphs {
            mesh.positions.iter_mut().zip(&target.positions).for_each(|(own, &offset)| *own += offset * weight);
            mesh.normals.iter_mut().zip(&target.normals).for_each(|(own, &offset)| *own += offset * weight);
            mesh.tangents
                .iter_mut()
                .zip(&target.tangents)
                .for_each(|(own, &offset)| *own += offset.extend(0.0) * weight);
        }
        if let Some(skin) = skin {
            bend(&mut mesh, rest, &self.joint_matrices(skin, placed.world_from_object.inverse()));
        }
        mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        mesh.positions.iter().all(|position| position.is_finite()).then_some(mesh)
    }

    fn joint_matrices(&self, skin: &Skin, object_from_world: Affine3A) -> Vec<Mat4> {
        let matrix = |(&joint, &joint_from_mesh)| match self.world_from_object(joint) {
            Some(world_from_joint) => Mat4::from(object_from_world * world_from_joint * joint_from_mesh),
            None => Mat4::IDENTITY,
        };
        skin.joints.iter().zip(&skin.joint_from_mesh).map(matrix).collect()
    }
}

fn bend(mesh: &mut Mesh, rest: &Mesh, joints: &[Mat4]) {
    const VERTICES_PER_JOB: usize = 8192;
    let blend = |vertex: usize| -> Mat4 {
        let joint = |i: usize| *joints.get(usize::from(rest.joints[vertex][i])).unwrap_or(&Mat4::IDENTITY);
        (0..4).map(|i| joint(i) * rest.joint_weights[vertex][i]).sum()
    };
    let blends: Vec<Mat4> =
        (0..mesh.positions.len()).into_par_iter().with_min_len(VERTICES_PER_JOB).map(blend).collect();
    for (position, blend) in mesh.positions.iter_mut().zip(&blends) {
        *position = blend.transform_point3(*position);
    }
    for (normal, blend) in mesh.normals.iter_mut().zip(&blends) {
        *normal = Mat3A::from_mat4(*blend).inverse().transpose() * *normal;
    }
    for (tangent, blend) in mesh.tangents.iter_mut().zip(&blends) {
        *tangent = blend.transform_vector3(tangent.truncate()).extend(tangent.w);
    }
}
