//! The palette on the hand that has no brush: colours round its rim, and shades, tools and sizes within.

mod board;

use super::{
    Control, Controller, Setting, Status,
    kit::{Kit, mark, put, srgb, tint},
};
use crate::{Paint, Palette};
use glam::{Affine3A, FloatExt, Mat3, Vec2, Vec3};
use moodroom_assets::{Material, MeshId, ObjectId, Ray, Scene, Slot, Transform, linear_from_srgb, srgb_from_linear};
use moodroom_painting::Tool;
use moodroom_scenery::{Label, Lettering, PanelHit, TextStyle};

/// How far it leans back from upright in a level hand, in radians.
const LEAN: f32 = 0.8;
/// The colours lie on this oval, in metres, from the first of these angles to the second. There is room for so many.
const RIM: Vec2 = Vec2::new(0.166, 0.119);
const RIM_ANGLES: [f32; 2] = [3.62, -0.48];
const MOST_COLORS: usize = 24;
/// How far each shade goes toward black or white, to the eye.
const SHADES: [f32; 5] = [-0.55, -0.28, 0.0, 0.32, 0.62];
/// The brush's radii, in metres.
const SIZES: [f32; 6] = [0.003, 0.007, 0.014, 0.024, 0.045, 0.09];
const TOOLS: [Tool; 8] =
    [Tool::Round, Tool::Bristle, Tool::Wash, Tool::Spray, Tool::Basic, Tool::Smudge, Tool::Fill, Tool::Eraser];
/// In metres: a tag's type and width, and how far it stands off the wood.
const TYPE: f32 = 0.0118;
const TAG: f32 = 0.058;
const RELIEF: f32 = 0.0015;
const IVORY: u32 = 0xf4ecdc;

/// A place to press, and half its size.
#[derive(Clone, Copy)]
struct Spot {
    control: Control,
    at: Vec2,
    reach: Vec2,
}

fn spots(colors: usize) -> impl Iterator<Item = Spot> {
    let row = |index: usize, count: usize, stride: f32, y: f32| {
        Vec2::new((index as f32 - (count - 1) as f32 / 2.0) * stride, y)
    };
    let spot = |control, at, reach| Spot { control, at, reach };
    let (colors, tag) = (colors.min(MOST_COLORS), Vec2::new(TAG / 2.0, 0.013));
    let paints = (0..colors).map(move |index| {
        let angle = RIM_ANGLES[0].lerp(RIM_ANGLES[1], (index as f32 + 0.5) / colors as f32);
        // Even steps of angle would crowd the ends of an oval.
        let at = Vec2::from_angle(angle + 0.08 * (2.0 * angle).sin()) * RIM;
        spot(Control::Color(index), at, Vec2::splat((0.27 / colors as f32).min(0.0225)))
    });
    let shades =
        (0..SHADES.len()).map(move |it| spot(Control::Shade(it), row(it, 5, 0.034, 0.062), Vec2::splat(0.0155)));
    let tools = TOOLS.into_iter().enumerate().map(move |(index, tool)| {
        spot(Control::Tool(tool), row(index % 4, 4, TAG + 0.004, 0.022 - 0.027 * (index / 4) as f32), tag)
    });
    let sizes = (0..SIZES.len()).map(move |it| spot(Control::Size(it), row(it, 6, 0.034, -0.044), Vec2::splat(0.0155)));
    let history = [(Control::Undo, -0.075), (Control::Redo, 0.075)].map(|(it, x)| spot(it, Vec2::new(x, -0.092), tag));
    paints.chain(shades).chain(tools).chain(sizes).chain(history)
}

/// A right hand lies palm up under it, with its thumb through the hole.
pub(super) fn palette_from_hand() -> Affine3A {
    let turn = Mat3::from_cols(Vec3::NEG_Z, Vec3::X, Vec3::NEG_Y);
    Affine3A::from_mat3_translation(turn, (board::HOLE + Vec2::new(-0.034, 0.026)).extend(-0.017))
}

pub(crate) struct HandPalette {
    board: ObjectId,
    paints: (ObjectId, MeshId),
    shades: Vec<ObjectId>,
    /// Around the chosen colour, shade and size.
    rings: [ObjectId; 3],
    tags: Vec<(Control, Label)>,
    /// The ready colours that it shows, and the one that the shades are of.
    colors: Vec<Vec3>,
    base: Vec3,
    shown: Option<Status>,
}

impl HandPalette {
    pub(super) fn new(scene: &mut Scene, lettering: &mut Lettering, kit: &mut Kit) -> Self {
        let unlit = Material { unlit: true, ..Material::default() };
        let wood = unlit.clone().with_texture(Slot::BaseColor, scene.add_image(board::grain()));
        let [board, paints, dollop, ring] =
            [board::board(), board::dollop(0, Vec3::ONE), board::dollop(1, Vec3::ONE), board::ring()]
                .map(|mesh| kit.mesh(scene, mesh));
        let board = kit.add(scene, "palette", board, wood, None);
        let (mut shades, mut tags) = (Vec::new(), Vec::new());
        let caption = |control, y| Spot { control, at: Vec2::new(0.0, y), reach: Vec2::ZERO };
        for Spot { control, at, reach } in
            spots(0).chain([caption(Control::Feeling, 0.194), caption(Control::Title, 0.168)])
        {
            let style = TextStyle { height: TYPE, rows: 1, ..TextStyle::default() };
            let style = match control {
                Control::Size(_) => continue,
                Control::Shade(_) => {
                    shades.push(kit.add(scene, "shade", dollop, unlit.clone(), Some(board)));
                    put(scene, shades[shades.len() - 1], Some(marking(at, 0.78 * reach.x)));
                    continue;
                }
                Control::Feeling | Control::Title => super::cards::smoky(style),
                _ => TextStyle { width: Some(TAG), ..style },
            };
            let label = Label::new(scene, lettering, "", style);
            scene.edit(label.object(), |it| (it.parent, it.transform) = (Some(board), at.extend(RELIEF).into()));
            tags.push((control, label));
        }
        let ivory = Material { unlit: true, ..Material::matte(srgb(IVORY)) };
        Self {
            board,
            paints: (kit.add(scene, "paints", paints, unlit, Some(board)), paints),
            shades,
            rings: [(); 3].map(|()| kit.add(scene, "ring", ring, ivory.clone(), Some(board))),
            tags,
            colors: Vec::new(),
            base: Vec3::ZERO,
            shown: None,
        }
    }

    /// Gives `world_from_palette`. The thumb's hole is over the fist.
    pub fn held_by(controller: &Controller) -> Affine3A {
        let fist = Affine3A::from_rotation_translation(controller.aim.orientation, controller.grip.position);
        fist * Affine3A::from_rotation_x(-LEAN) * Affine3A::from_translation((-board::HOLE).extend(0.03))
    }

    /// Where a ray meets its face.
    pub fn pick(&self, world_from_palette: Affine3A, ray: Ray) -> Option<PanelHit<Control>> {
        let palette_from_world = world_from_palette.inverse();
        let (origin, way) =
            (palette_from_world.transform_point3(ray.origin), palette_from_world.transform_vector3(ray.direction));
        let distance = -origin.z / way.z;
        let met = (origin + way * distance).truncate();
        let under = spots(self.colors.len()).filter(|spot| (met - spot.at).abs().cmple(spot.reach).all());
        let button = under.min_by(|a, b| a.at.distance(met).total_cmp(&b.at.distance(met))).map(|spot| spot.control);
        let is_on = origin.z > 0.0 && way.z < 0.0 && (met / board::HALF_SIZE).length() <= 1.03;
        is_on.then_some(PanelHit { button, distance })
    }

    /// Each button, and where it is on the palette.
    pub fn buttons(&self) -> impl Iterator<Item = (Control, Vec3)> {
        spots(self.colors.len()).map(|spot| (spot.control, spot.at.extend(0.0)))
    }

    /// What a button of its own does.
    pub fn order(&mut self, control: Control) -> Option<Paint> {
        match control {
            Control::Color(index) => {
                self.base = *self.colors.get(index)?;
                Some(Paint::Color(self.base))
            }
            Control::Shade(index) => Some(Paint::Color(self.shade(index))),
            Control::Size(index) => Some(Paint::Radius(SIZES[index])),
            Control::Tool(tool) => Some(Paint::Tool(tool)),
            _ => None,
        }
    }

    fn shade(&self, index: usize) -> Vec3 {
        let (share, seen) = (SHADES[index], self.base.map(srgb_from_linear));
        let mixed = seen.lerp(Vec3::splat(f32::from(share > 0.0)), share.abs()).map(linear_from_srgb);
        if share == 0.0 { self.base } else { mixed.clamp(Vec3::ZERO, Vec3::ONE) }
    }

    pub(super) fn show(
        &mut self,
        scene: &mut Scene,
        setting: &mut Setting,
        world_from_palette: Option<Affine3A>,
        paints: &Palette,
        hovered: &[Control],
    ) {
        put(scene, self.board, world_from_palette.map(Transform::from));
        if !self.colors.iter().eq(paints.brushes.iter().map(|(_, color)| color)) {
            self.colors = paints.brushes.iter().map(|&(_, color)| color).collect();
            self.lay_out_paints(scene);
        }
        if world_from_palette.is_none() {
            return;
        }
        if (0..SHADES.len()).all(|index| self.shade(index) != paints.color) {
            self.base = paints.color;
        }
        self.shades.iter().enumerate().for_each(|(index, &shade)| tint(scene, shade, self.shade(index)));
        let ratio = |index: &usize| (SIZES[*index] / paints.radius).ln().abs();
        let chosen = [
            self.colors.iter().position(|&color| color == self.base).map(Control::Color),
            (0..SHADES.len()).find(|&index| self.shade(index) == paints.color).map(Control::Shade),
            (0..SIZES.len()).min_by(|a, b| ratio(a).total_cmp(&ratio(b))).map(Control::Size),
        ];
        for (ring, chosen) in self.rings.into_iter().zip(chosen) {
            let spot = spots(self.colors.len()).find(|spot| Some(spot.control) == chosen);
            put(scene, ring, spot.map(|spot| marking(spot.at, spot.reach.x)));
        }
        let is_news = self.shown.as_ref() != Some(setting.status);
        for (control, tag) in &mut self.tags {
            if is_news {
                tag.set_text(scene, setting.lettering, &control.words(setting.status));
            }
            mark(scene, tag.object(), control.is_chosen(setting.status), hovered.contains(control));
        }
        if is_news {
            self.shown = Some(setting.status.clone());
        }
    }

    /// The sizes are drops of ivory, in the same mesh.
    fn lay_out_paints(&self, scene: &mut Scene) {
        let dollops =
            board::dollops(spots(self.colors.len()).filter_map(|Spot { control, at, reach }| match control {
                Control::Color(index) => Some((at, 0.8 * reach.x, self.colors[index])),
                Control::Size(index) => Some((at, 0.0026 + 0.0018 * index as f32, srgb(IVORY))),
                _ => None,
            }));
        let ((object, mesh), bounds) = (self.paints, dollops.bounds());
        // A colour that is no number leaves the old paints there.
        if scene.set_mesh(mesh, dollops).is_ok() {
            scene.edit(object, |it| {
                it.as_shape_mut().into_iter().flat_map(|it| &mut it.ornament).for_each(|it| it.bounds = bounds)
            });
        }
    }
}

fn marking(at: Vec2, radius: f32) -> Transform {
    Transform { scale: Vec3::splat(radius), ..at.extend(0.0).into() }
}
