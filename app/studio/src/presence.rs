//! The visitor in a headset: where their real room lies, what their hands are doing, and all that is drawn for them.
//!
//! What is drawn is made of movable ornaments, which the baker, the pickers and the navigation mesh never see.

mod bristles;
mod cards;
mod carrying;
mod controls;
mod eyelids;
mod gear;
mod kit;
mod leap;
mod limb;
mod mannequin;
mod menu;
mod palette;
mod stage;
mod tracked;

pub(crate) use self::{
    bristles::Contact,
    cards::{Cards, Lesson},
    carrying::{Carrying, Thing},
    controls::{Control, Page, Status},
    leap::Leap,
    limb::{Aim, Limb, Pointing, Task},
    stage::Stage,
};
use eyelids::Eyelids;
use gear::{Gear, Trail};
use glam::Vec3;
use kit::Kit;
use menu::Menu;
use moodroom_assets::{ObjectId, Picker, Scene};
use moodroom_scenery::Lettering;
use palette::HandPalette;
use std::collections::HashMap;
pub use tracked::{Controller, Pose, Pulse, Side, Tracked};

pub(crate) struct Presence {
    pub stage: Stage,
    pub eyelids: Eyelids,
    pub limbs: [Limb; 2],
    /// The hand with the brush. The other has the palette.
    pub painter: Option<Side>,
    pub menu: Menu,
    pub palette: HandPalette,
    pub cards: Cards,
    pub pulses: Vec<Pulse>,
    /// Whether the landmarks must be told again.
    pub has_news: bool,
    /// The name of what each hand was last said to point at.
    pub pointed: [Option<String>; 2],
    /// For each shape that has been pointed at, the thing that is lifted with it.
    pub things: HashMap<ObjectId, Option<ObjectId>>,
    gear: [Gear; 2],
    trail: Trail,
    kit: Kit,
}

/// What is felt in a hand: its strength, and its seconds.
#[derive(Clone, Copy)]
pub(crate) struct Feel(pub f32, pub f32);

impl Feel {
    pub const HOVER: Self = Self(0.12, 0.008);
    pub const TOUCH: Self = Self(0.35, 0.015);
    pub const CLICK: Self = Self(0.55, 0.025);
    pub const REFUSAL: Self = Self(0.3, 0.15);

    pub fn scaled(self, factor: f32) -> Self {
        Self(self.0 * factor, self.1)
    }
}

impl Presence {
    pub fn new(scene: &mut Scene, lettering: &mut Lettering, stage: Stage) -> Self {
        let mut kit = Kit::default();
        Self {
            stage,
            eyelids: Eyelids::default(),
            limbs: Default::default(),
            painter: None,
            menu: Menu::default(),
            palette: HandPalette::new(scene, lettering, &mut kit),
            cards: Cards::default(),
            pulses: Vec::new(),
            has_news: true,
            pointed: Default::default(),
            things: HashMap::new(),
            gear: Gear::pair(scene, &mut kit),
            trail: Trail::new(scene, &mut kit),
            kit,
        }
    }

    pub fn feel(&mut self, side: Side, Feel(strength, seconds): Feel) {
        self.pulses.retain(|pulse| pulse.side != side || pulse.strength > strength);
        if strength > 0.0 && self.pulses.iter().all(|pulse| pulse.side != side) {
            self.pulses.push(Pulse { side, strength, seconds });
        }
    }

    /// With no page, it closes.
    pub fn turn_menu_to(&mut self, page: Option<Page>) {
        self.menu.turn_to(page);
        self.has_news = true;
    }

    /// Where the palette is held. It would hide an arc or a load, so it is gone while its hand has either.
    pub fn world_from_palette(&self) -> Option<glam::Affine3A> {
        let limb = &self.limbs[self.painter?.other() as usize];
        limb.controller.as_ref().filter(|_| limb.task == Task::Idle).map(HandPalette::held_by)
    }

    /// The buttons that are pointed at.
    pub fn hovered(&self) -> Vec<Control> {
        let aims = self.limbs.iter().filter_map(|limb| Some(limb.pointing?.aim));
        aims.filter_map(|aim| if let Aim::Panel(control) = aim { control } else { None }).collect()
    }

    /// Brings all that is drawn up to date. `paints` are the ready colours.
    pub fn show(&mut self, scene: &mut Scene, mut setting: Setting, paints: &crate::Palette) {
        let (hovered, world_from_palette) = (self.hovered(), self.world_from_palette());
        for side in Side::BOTH {
            let brush = (self.painter == Some(side)).then_some(paints);
            let palette = world_from_palette.filter(|_| brush.is_none());
            self.gear[side as usize].show(scene, &self.limbs[side as usize], brush, palette, setting.stage.eye());
        }
        self.trail.show(scene, self.limbs.iter().find_map(|limb| limb.leap));
        self.palette.show(scene, &mut setting, world_from_palette, paints, &hovered);
        self.menu.show(scene, &mut setting, &mut self.kit, &hovered);
        self.cards.show(scene, &mut setting, &mut self.kit, self.menu.is_open());
    }

    /// Takes all that was drawn out of the scene.
    pub fn remove(self, scene: &mut Scene) {
        self.kit.remove(scene);
    }
}

/// What the panels go by.
pub(crate) struct Setting<'a> {
    pub stage: Stage,
    pub picker: &'a Picker,
    pub lettering: &'a mut Lettering,
    pub status: &'a Status,
}

impl Setting<'_> {
    /// Where something that is `size` metres large should float: `distance` metres from the eye along `way`, or if the
    /// room is in the way, nearer and as much smaller. Gives its middle and its scale.
    fn clear_of_the_room(&self, way: Vec3, distance: f32, size: glam::Vec2) -> (Vec3, f32) {
        /// No nearer than the eyes can bear, in metres, and this share of the way to the room.
        const NEAREST: f32 = 0.3;
        const CLEARANCE: f32 = 0.9;
        const SHARES: [f32; 5] = [-0.5, -0.25, 0.0, 0.25, 0.5];
        let (origin, turn) = (self.stage.eye(), Pose::looking_at(Vec3::ZERO, way).orientation);
        let points = SHARES.iter().flat_map(|x| SHARES.map(|y| turn * Vec3::new(x * size.x, y * size.y, -distance)));
        let room = points.filter_map(|point| {
            let (direction, length) = point.normalize_and_length();
            Some(self.picker.cast(moodroom_assets::Ray { origin, direction }, length / CLEARANCE)?.distance / length)
        });
        let scale = room.fold(1.0, |least: f32, share| least.min(share * CLEARANCE)).max(NEAREST / distance);
        (origin + way * distance * scale, scale)
    }
}
