//! Takes a node's matrix apart. glTF forbids shear, but exporters write it, and flattened axes too.

use crate::Transform;
use glam::{Affine3A, DMat3, DQuat, DVec3, Quat};

/// A transform that equals the matrix; or, if it shears, one that does after a first turn.
pub(super) fn decompose(matrix: Affine3A) -> (Transform, Option<Quat>) {
    let columns = [0, 1, 2].map(|axis| matrix.matrix3.col(axis).as_dvec3());
    let (columns, turn) = square_up(columns);
    let axes = orthonormal(columns);
    let scale = DVec3::from_array([0, 1, 2].map(|axis| columns[axis].dot(axes[axis]))).as_vec3();
    let rotation = DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize().as_quat();
    let first_turn = (turn != DQuat::IDENTITY).then(|| turn.inverse().as_quat());
    (Transform { translation: matrix.translation.into(), rotation, scale }, first_turn)
}

/// Finds the turn that makes a matrix's columns perpendicular when applied before it (one-sided Jacobi).
fn square_up(mut columns: [DVec3; 3]) -> ([DVec3; 3], DQuat) {
    /// Cosines below this are rounding in the file.
    const SQUARE_ENOUGH: f64 = 1e-5;
    const SWEEPS: usize = 8;
    let mut turn = DQuat::IDENTITY;
    for axis in (0..3).cycle().take(3 * SWEEPS) {
        let (i, j) = ((axis + 1) % 3, (axis + 2) % 3);
        let (a, b) = (columns[i], columns[j]);
        if a.dot(b).abs() > SQUARE_ENOUGH * a.length() * b.length() {
            let angle = (2.0 * a.dot(b) / (a.length_squared() - b.length_squared())).atan() / 2.0;
            let (sin, cos) = angle.sin_cos();
            (columns[i], columns[j]) = (a * cos + b * sin, b * cos - a * sin);
            turn *= DQuat::from_axis_angle(DVec3::AXES[axis], angle);
        }
    }
    (columns, turn)
}

/// Right-handed unit axes along perpendicular columns, some of which may have no length.
fn orthonormal(columns: [DVec3; 3]) -> [DVec3; 3] {
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| columns[b].length_squared().total_cmp(&columns[a].length_squared()));
    let [longest, middle, shortest] = order;
    let mut axes = DVec3::AXES;
    axes[longest] = columns[longest].normalize_or(axes[longest]);
    let across = columns[middle].reject_from_normalized(axes[longest]).try_normalize();
    axes[middle] = across.unwrap_or_else(|| axes[longest].any_orthonormal_vector());
    axes[shortest] = axes[(shortest + 1) % 3].cross(axes[(shortest + 2) % 3]);
    axes
}
