//! The hand of an artist's wooden mannequin, and the brush that it holds. Lengths are in metres.
//!
//! It is a right hand around the origin: the fingers point along −z, the palm faces −x and the thumb is up.

use super::kit::{colored, joined, srgb, turned};
use glam::{Affine3A, Quat, Vec3};
use moodroom_assets::Mesh;

const WOOD: u32 = 0xc99d68;
const JOINT: u32 = 0x93663a;
/// From the index to the little finger: the knuckle, and the size.
const FINGERS: [([f32; 3], f32); 4] = [
    ([0.03, 0.029, -0.02], 1.0),
    ([0.032, 0.009, -0.023], 1.06),
    ([0.03, -0.011, -0.02], 0.99),
    ([0.027, -0.029, -0.013], 0.82),
];
const BONES: [f32; 3] = [0.038, 0.025, 0.019];
const FINGER_RADIUS: f32 = 0.0092;
const CURLED: [f32; 3] = [1.15, 1.45, 0.85];

/// How the fingers lie. As a number, it is its place in [`Self::ALL`].
#[derive(Clone, Copy)]
pub(super) enum Gesture {
    Pointing,
    Pinching,
    Fist,
    Brush,
    Palette,
}

impl Gesture {
    pub const ALL: [Self; 5] = [Self::Pointing, Self::Pinching, Self::Fist, Self::Brush, Self::Palette];

    /// The radians that each joint of the index and of the other fingers bends by, and the thumb's joints.
    fn joints(self) -> ([f32; 3], [f32; 3], [[f32; 3]; 3]) {
        let resting = [[0.002, 0.043, 0.02], [-0.012, 0.044, -0.008], [-0.018, 0.04, -0.031]];
        match self {
            Self::Pointing => ([0.12, 0.16, 0.1], [0.8, 1.1, 0.6], resting),
            Self::Pinching => ([0.75, 1.0, 0.5], [0.9, 1.2, 0.7], resting),
            Self::Fist => (CURLED, CURLED, [[0.0, 0.04, 0.02], [-0.02, 0.036, -0.004], [-0.032, 0.022, -0.018]]),
            Self::Brush => (
                [0.1, 0.32, 0.3],
                [0.85, 1.2, 0.7],
                [[-0.004, 0.036, 0.016], [-0.014, 0.036, -0.016], [-0.011, 0.036, -0.042]],
            ),
            Self::Palette => (
                [0.1, 0.1, 0.05],
                [0.1, 0.12, 0.08],
                [[-0.008, 0.034, 0.034], [-0.026, 0.034, 0.018], [-0.027, 0.03, -0.006]],
            ),
        }
    }

    pub fn hand(self) -> Mesh {
        let (index, others, thumb) = self.joints();
        let mut pieces = vec![palm(), ball(Vec3::new(0.03, 0.0, 0.08), 0.021)];
        pieces.push(bone([0.095, 0.135].map(|z| Vec3::new(0.03, 0.0, z)), 0.021, 0.025));
        for (finger, (knuckle, size)) in FINGERS.into_iter().enumerate() {
            let (mut at, mut angle, mut radius) = (Vec3::from(knuckle), 0.0, FINGER_RADIUS * size.sqrt());
            for (length, bend) in BONES.into_iter().zip(if finger == 0 { index } else { others }) {
                angle += bend;
                let end = at + Quat::from_rotation_y(angle) * Vec3::NEG_Z * length * size;
                pieces.extend([ball(at, radius * 0.92), bone([at.lerp(end, 0.12), end], radius, radius * 0.9)]);
                (at, radius) = (end, radius * 0.92);
            }
        }
        let mut at = Vec3::new(0.022, 0.024, 0.052);
        for (end, radius) in thumb.map(Vec3::from).into_iter().zip([0.0145, 0.0112, 0.0102]) {
            pieces.extend([ball(at, radius * 0.92), bone([at.lerp(end, 0.12), end], radius, radius * 0.85)]);
            at = end;
        }
        joined(pieces)
    }
}

/// A ball that is squared off, and narrows toward the wrist.
fn palm() -> (Mesh, Affine3A) {
    const SQUARENESS: f32 = 3.6;
    let mut mesh = Mesh::sphere(1.0, 28, 18);
    for (position, normal) in mesh.positions.iter_mut().zip(&mut mesh.normals) {
        *position /= position.abs().powf(SQUARENESS).element_sum().powf(1.0 / SQUARENESS);
        *normal = (position.abs().powf(SQUARENESS - 1.0) * position.signum()).normalize();
        position.y *= 0.88 - 0.14 * position.z;
    }
    let (size, middle) = (Vec3::new(0.0145, 0.043, 0.046), Vec3::new(0.03, 0.0, 0.027));
    (colored(mesh, srgb(WOOD)), Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, middle))
}

fn ball(at: Vec3, radius: f32) -> (Mesh, Affine3A) {
    (colored(Mesh::sphere(radius, 12, 8), srgb(JOINT)), Affine3A::from_translation(at))
}

/// A rod with rounded ends, whose radius goes from `first` to `last`.
fn bone([start, end]: [Vec3; 2], first: f32, last: f32) -> (Mesh, Affine3A) {
    let (way, length) = (end - start).normalize_and_length();
    let tip = [(0.0, 0.45), (0.55, 0.33), (0.9, 0.0), (1.0, -0.4)].map(|(r, y)| (r * last, length + y * last));
    let root = [(1.0, 0.3), (0.85, 0.0), (0.0, -0.2)].map(|(r, y)| (r * first, y * first));
    let profile = Vec::from_iter(tip.into_iter().chain(root).map(|(r, y)| (r, y, srgb(WOOD).extend(1.0))));
    (turned(&profile), Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, way), start))
}

/// A round brush with its tip at the origin, pointing along −z: its handle, its ferrule and its hairs.
pub(super) fn brush() -> [Mesh; 3] {
    let handle = [(0.0056, 0.074), (0.0072, 0.11), (0.0068, 0.15), (0.0034, 0.285), (0.0024, 0.292), (0.0, 0.294)];
    let ferrule = [
        (0.0, 0.039),
        (0.0058, 0.039),
        (0.0059, 0.041),
        (0.006, 0.066),
        (0.0053, 0.068),
        (0.0062, 0.07),
        (0.0062, 0.076),
        (0.0, 0.076),
    ];
    let hairs = [(0.0, 0.0), (0.0018, 0.005), (0.0052, 0.015), (0.0075, 0.025), (0.0074, 0.032), (0.0055, 0.04)];
    let along_z = Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Y, Vec3::NEG_Z));
    [(&handle[..], 0x24424a), (&ferrule, 0xe2bd72), (&hairs, 0xffffff)].map(|(profile, color)| {
        let profile = Vec::from_iter(profile.iter().map(|&(radius, back)| (radius, -back, srgb(color).extend(1.0))));
        joined([(turned(&profile), along_z)])
    })
}
