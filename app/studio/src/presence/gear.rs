//! What is seen of a hand: the hand itself, its brush, its beam, and the arc to where it would jump.

use super::{
    Aim, Contact, Leap, Limb, Pointing, Pose, Side, Task,
    kit::{Kit, colored, glowing, joined, lit, put, reshape, srgb, tint, turned},
    mannequin::{self, Gesture},
};
use crate::Palette;
use glam::{Affine3A, Quat, Vec3, Vec4};
use moodroom_assets::{Material, Mesh, MeshId, ObjectId, Scene, Transform};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

/// In sRGB: a beam, one that is on something to use, a place to land, and no such place.
const IDLE: u32 = 0xfff6e6;
const EAGER: u32 = 0xffb347;
const WELCOME: u32 = 0x5fe3d0;
const REFUSED: u32 = 0xf0503c;
/// In metres: the beam's radius, its length where it is on nothing to use, and how far marks stand off a surface.
const BEAM_RADIUS: f32 = 0.0016;
const IDLE_BEAM: f32 = 0.6;
const LIFT: f32 = 0.003;
/// The dot's radius in metres, and what is added for each metre from the eye.
const DOT: [f32; 2] = [0.001, 0.005];
/// The aim's line runs over the fist's middle by this many metres, and the hand leans inward by this many radians.
const OVER_FIST: f32 = 0.036;
const LEAN: f32 = 0.45;
const BEADS: usize = 30;
/// The radius of the mark on the floor, in metres.
const FOOTPRINT: f32 = 0.24;

pub(super) struct Gear {
    side: Side,
    gestures: [MeshId; Gesture::ALL.len()],
    hand: ObjectId,
    brush: ObjectId,
    hairs: ObjectId,
    beam: ObjectId,
    dot: ObjectId,
    /// How wide the brush paints.
    rim: ObjectId,
}

impl Gear {
    pub fn pair(scene: &mut Scene, kit: &mut Kit) -> [Self; 2] {
        let gestures = Gesture::ALL.map(|gesture| kit.mesh(scene, gesture.hand()));
        let [handle, ferrule, hairs] = mannequin::brush().map(|mesh| kit.mesh(scene, mesh));
        let fading = [(1.0, 0.25), (0.6, 0.55), (0.1, 0.85), (0.0, 0.0)];
        let beam = kit.mesh(scene, turned(&fading.map(|(along, alpha)| (1.0, along, Vec4::ONE.with_w(alpha)))));
        // A dark edge shows on a white canvas, and a bright middle on all else.
        let (bright, dark) = (Vec4::ONE, Vec4::new(0.02, 0.02, 0.02, 0.6));
        let dot = kit.mesh(scene, disc(&[(0.0, bright), (0.75, bright), (0.8, dark), (1.1, dark)]));
        let rim = kit.mesh(scene, disc(&[(0.92, bright), (1.0, bright), (1.01, dark), (1.06, dark)]));
        Side::BOTH.map(|side| {
            let mut add = |name: &str, mesh, look, on| kit.add(scene, name, mesh, look, on);
            let brush = add("held brush", handle, lit(0.25), None);
            add("ferrule", ferrule, Material { metallic: 0.8, ..lit(0.35) }, Some(brush));
            Self {
                side,
                gestures,
                brush,
                hand: add(["left hand", "right hand"][side as usize], gestures[0], lit(0.55), None),
                hairs: add("hairs", hairs, lit(0.35), Some(brush)),
                beam: add("beam", beam, glowing(Vec3::ONE), None),
                dot: add("dot", dot, glowing(Vec3::ONE), None),
                rim: add("rim", rim, glowing(Vec3::ONE), None),
            }
        })
    }

    /// The hand holds a brush that is loaded as `brush` says, or the palette, or neither.
    pub fn show(&self, scene: &mut Scene, limb: &Limb, brush: Option<&Palette>, palette: Option<Affine3A>, eye: Vec3) {
        let Some(controller) = limb.controller else {
            return [self.hand, self.brush, self.beam, self.dot, self.rim]
                .into_iter()
                .for_each(|id| put(scene, id, None));
        };
        let (ray, tip) = (controller.aim.ray(), Contact::tip_of(controller.aim));
        // It is seen to stop at a surface that the real hand has gone through.
        let stopped = limb.contact.map_or(Vec3::ZERO, |contact| contact.at - tip);
        let way = (tip - controller.grip.position).normalize_or(ray.direction);
        let orientation = Quat::from_rotation_arc(ray.direction, way) * controller.aim.orientation;
        let fist = Pose { position: controller.grip.position + stopped, orientation };

        let gesture = match (brush, palette) {
            (Some(_), _) => Gesture::Brush,
            (_, Some(_)) => Gesture::Palette,
            _ if limb.squeeze.is_down() => Gesture::Fist,
            _ if limb.trigger.is_down() => Gesture::Pinching,
            _ => Gesture::Pointing,
        };
        let mirror = Affine3A::from_scale(Vec3::new(if self.side == Side::Left { -1.0 } else { 1.0 }, 1.0, 1.0));
        let holding = Affine3A::from_rotation_z(LEAN) * Affine3A::from_translation(Vec3::NEG_Y * OVER_FIST);
        let hand =
            palette.map_or(fist.matrix() * mirror * holding, |it| it * mirror * super::palette::palette_from_hand());
        reshape(scene, self.hand, self.gestures[gesture as usize]);
        put(scene, self.hand, Some(hand.into()));
        put(scene, self.brush, brush.map(|_| Pose { position: tip + stopped, orientation }.matrix().into()));
        if let Some(brush) = brush {
            tint(scene, self.hairs, if brush.tool.has_color() { brush.color } else { srgb(IDLE) });
        }

        // The hand with the palette would sweep its beam over the painting all the while.
        let is_wanted = |it: &Pointing| {
            palette.is_none() || matches!(it.aim, Aim::Panel(_) | Aim::Sign(_) | Aim::Brush(_) | Aim::Gallery(_))
        };
        let pointing = limb.pointing.filter(|_| matches!(limb.task, Task::Idle | Task::Painting { by_touch: false }));
        let start = if brush.is_some() { tip } else { ray.at(super::bristles::TIP / 3.0) };
        self.point(scene, pointing.filter(is_wanted), (start, ray.direction), brush, eye);
    }

    fn point(&self, scene: &mut Scene, at: Option<Pointing>, from: (Vec3, Vec3), brush: Option<&Palette>, eye: Vec3) {
        let Some(Pointing { aim, at, normal }) = at else {
            return [self.beam, self.dot, self.rim].into_iter().for_each(|id| put(scene, id, None));
        };
        let (start, way) = from;
        let paints = brush.filter(|_| matches!(aim, Aim::Surface(_)));
        let is_usable = !matches!(aim, Aim::Surface(_) | Aim::Nothing | Aim::Panel(None));
        let is_idle = aim == Aim::Nothing || matches!(aim, Aim::Surface(_)) && paints.is_none();
        let length = (at - start).dot(way).min(if is_idle { IDLE_BEAM } else { f32::INFINITY });
        let scale = Vec3::new(BEAM_RADIUS, length, BEAM_RADIUS);
        let beam = Transform { translation: start, rotation: Quat::from_rotation_arc(Vec3::Y, way), scale };
        put(scene, self.beam, (length > LIFT).then_some(beam));
        let rotation = Quat::from_rotation_arc(Vec3::Y, normal);
        let mark = |radius: f32| Transform { translation: at + normal * LIFT, rotation, scale: Vec3::splat(radius) };
        put(scene, self.dot, (aim != Aim::Nothing).then(|| mark(DOT[0] + DOT[1] * eye.distance(at))));
        put(scene, self.rim, paints.map(|brush| mark(brush.radius)));
        [self.beam, self.dot].into_iter().for_each(|id| tint(scene, id, srgb(if is_usable { EAGER } else { IDLE })));
    }
}

/// Flat rings that face +y. Each point, from the middle out, is a radius and a colour.
fn disc(rings: &[(f32, Vec4)]) -> Mesh {
    turned(&Vec::from_iter(rings.iter().map(|&(radius, color)| (radius, 0.0, color))))
}

/// A string of beads that ends in a ring where one may land, and in a cross where one may not.
pub(super) struct Trail {
    beads: Vec<ObjectId>,
    ring: ObjectId,
    cross: ObjectId,
}

impl Trail {
    pub fn new(scene: &mut Scene, kit: &mut Kit) -> Self {
        let glow =
            [(0.0, 0.9), (0.08, 0.9), (0.1, 0.12), (0.84, 0.4), (0.86, 1.0), (1.0, 1.0), (1.02, 0.35), (1.25, 0.0)];
        let ring = kit.mesh(scene, disc(&glow.map(|(radius, alpha)| (radius, Vec4::ONE.with_w(alpha)))));
        let bar =
            |angle| (colored(Mesh::cuboid(Vec3::new(1.0, 0.16, 0.16)), Vec3::ONE), Affine3A::from_rotation_z(angle));
        let cross = kit.mesh(scene, joined([FRAC_PI_4, FRAC_PI_4 + FRAC_PI_2].map(bar)));
        let (bead, solid) =
            (kit.mesh(scene, Mesh::sphere(1.0, 10, 6)), Material { unlit: true, ..Material::default() });
        let first = kit.add(scene, "bead", bead, solid.clone(), None);
        // They share a material, and so a draw.
        let copy = scene.object(first).expect("it was just added").clone();
        let beads = std::iter::once(first).chain((1..BEADS).map(|_| kit.adopt(scene.add(copy.clone())))).collect();
        Self {
            beads,
            ring: kit.add(scene, "landing", ring, glowing(srgb(WELCOME)), None),
            cross: kit.add(
                scene,
                "no landing",
                cross,
                Material { base_color: srgb(REFUSED).extend(1.0), ..solid },
                None,
            ),
        }
    }

    pub fn show(&self, scene: &mut Scene, leap: Option<Leap>) {
        let sized = |at: Vec3, size: f32| Transform { scale: Vec3::splat(size), ..at.into() };
        for (index, &bead) in self.beads.iter().enumerate() {
            // They lie closer and are smaller near the hand, where they are seen from near.
            let share = ((index + 2) as f32 / (BEADS + 2) as f32).powf(1.4);
            let size = |leap: Leap| DOT[1] * (0.7 + 0.6 * leap.at(share).distance(leap.at(0.0)));
            put(scene, bead, leap.map(|leap| sized(leap.at(share), size(leap))));
        }
        let landing = leap.and_then(|leap| leap.landing);
        put(scene, self.ring, landing.map(|floor| sized(floor + Vec3::Y * 6.0 * LIFT, FOOTPRINT)));
        let cross = leap.filter(|_| landing.is_none()).map(|leap| {
            let at = leap.at(1.0).move_towards(leap.at(0.0), FOOTPRINT / 2.0);
            Transform { scale: Vec3::splat(FOOTPRINT / 2.0), ..Pose::looking_at(at, leap.at(0.0)).matrix().into() }
        });
        put(scene, self.cross, cross);
        if leap.is_some() {
            tint(scene, self.beads[0], srgb(if landing.is_some() { WELCOME } else { REFUSED }));
        }
    }
}
