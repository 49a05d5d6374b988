//! Between the studio and a visitor in a headset.

mod aiming;
mod handling;
mod landmarks;
mod pressing;

use super::{Studio, site::Site};
use crate::{
    Controller, Event, Mode, Pulse, Side, Tracked,
    easel::Reach,
    presence::{Carrying, Lesson, Presence, Setting, Stage, Status, Task},
};
use glam::Affine3A;
use moodroom_assets::{Camera, Projection};

/// A headset's usual field of view, in degrees, and how near it draws, in metres.
const FOV: f32 = 96.0;
const NEAR: f32 = 0.03;
/// The baker waits until the hands have rested for this many seconds.
const LULL: f32 = 10.0;
/// One with a brush is at the easel within this many metres of the canvas's middle, and sees so after these seconds.
const AT_EASEL: f32 = 1.5;
const SETTLING: f32 = 1.5;

/// What the rest of a site must know of a visitor in a headset.
#[derive(Default)]
pub(super) struct Wearer {
    world_from_head: Affine3A,
    pub carrying: Carrying,
    /// Seconds until the hands count as resting.
    busy_for: f32,
    /// From 0 to 1, as the glide to the easel is on the desktop.
    pub at_easel: f32,
}

impl Wearer {
    pub fn camera(&self) -> Camera {
        Camera { world_from_view: self.world_from_head, projection: Projection::Perspective { fov: FOV, near: NEAR } }
    }

    pub fn is_at_work(&self) -> bool {
        self.busy_for > 0.0
    }
}

impl Studio {
    /// Where the real room of a visitor in a headset lies in the scene. It changes only in jumps that they ask for.
    pub fn world_from_stage(&self) -> Affine3A {
        let (feet, yaw) = self.site.walker.place();
        self.presence.as_ref().map_or(Stage::new(feet, yaw), |presence| presence.stage).world_from_stage()
    }

    /// The vibrations that the last update asked for, at most one for each hand.
    pub fn pulses(&self) -> &[Pulse] {
        self.presence.as_ref().filter(|_| self.preferences().comfort.vibration).map_or(&[], |it| &it.pulses)
    }

    /// Takes the visitor into the headset, or out of it.
    pub(super) fn change_shell(&mut self, is_tracked: bool) {
        // What was drawn in a place that has been left went with its scene.
        self.presence.take_if(|_| self.site.wearer.is_none());
        if is_tracked && self.presence.is_none() {
            let site = &mut self.site;
            site.easel.lift(&site.scene, &mut self.events);
            self.events.extend((site.glide > 0.0).then_some(Event::Mode { mode: Mode::Walking }));
            self.events.extend(site.prompt.take().map(|_| Event::Prompt { action: None }));
            (site.mode, site.glide, site.target, site.wearer) = (Mode::Walking, 0.0, None, Some(Wearer::default()));
            let (feet, yaw) = site.walker.place();
            site.walker.put(feet, yaw);
            let mut presence = Presence::new(&mut site.scene, site.signs.lettering(), Stage::new(feet, yaw));
            presence.painter = site.hand.held().map(|_| Side::Right);
            self.presence = Some(presence);
        } else if let Some(mut presence) = self.presence.take_if(|_| !is_tracked) {
            Side::BOTH.into_iter().for_each(|side| self.end_task(&mut presence, side));
            self.site.walker.put(presence.stage.feet(), presence.stage.heading());
            self.site.wearer = None;
            presence.remove(&mut self.site.scene);
        }
    }

    /// Does what the head and the hands ask.
    pub(super) fn track(&mut self, tracked: &Tracked, dt: f32) {
        let Some(mut presence) = self.presence.take() else { return };
        let before = presence.stage.world_from_stage();
        presence.pulses.clear();
        let is_present = presence.stage.follow(tracked, self.preferences().comfort.seated) && tracked.focused;
        if presence.stage.world_from_stage() != before {
            presence.menu.recall();
            self.after_jump(&mut presence, tracked.hands);
        }
        let hands = tracked.hands.map(|hand| hand.filter(|_| is_present));
        presence.limbs.iter_mut().zip(hands).for_each(|(limb, hand)| limb.follow(hand, &presence.stage));
        for side in Side::BOTH {
            let stage = presence.stage;
            self.handle(&mut presence, side);
            if presence.stage != stage {
                self.after_jump(&mut presence, hands);
                break;
            }
        }
        presence.has_news |= presence.stage.world_from_stage() != before;
        let is_busy = presence.limbs.iter().any(|it| matches!(it.task, Task::Painting { .. } | Task::Carrying { .. }));
        let (site, eye) = (&mut self.site, presence.stage.eye());
        presence.eyelids.follow(eye, Reach { picker: &site.picker, intangibles: &site.intangibles() }, dt);
        let canvas = presence.painter.and_then(|_| site.easel.canvas_front(&site.scene));
        let is_at_easel = canvas.is_some_and(|(middle, _)| middle.distance(eye) < AT_EASEL);
        if let Some(wearer) = &mut site.wearer {
            wearer.at_easel = (wearer.at_easel + if is_at_easel { dt } else { -dt } / SETTLING).clamp(0.0, 1.0);
            wearer.world_from_head = presence.stage.head().matrix();
            wearer.busy_for = if is_busy { LULL } else { (wearer.busy_for - dt).max(0.0) };
        }
        self.presence = Some(presence);
    }

    /// What is carried comes along, but no stroke may run from the old place to the new.
    fn after_jump(&mut self, presence: &mut Presence, hands: [Option<Controller>; 2]) {
        for (side, hand) in Side::BOTH.into_iter().zip(hands) {
            let limb = &mut presence.limbs[side as usize];
            limb.go_along(hand, &presence.stage);
            limb.contact = None;
            match (limb.task, limb.controller, &self.site.wearer) {
                (Task::Carrying { .. }, Some(hand), Some(it)) => {
                    it.carrying.follow(&mut self.site.scene, side, hand.grip)
                }
                _ => self.end_task(presence, side),
            }
        }
    }

    /// Draws the hands, the palette, the menu and the cards as things now stand.
    pub(super) fn show_presence(&mut self) {
        let Some(mut presence) = self.presence.take() else { return };
        self.teach(&mut presence);
        presence.cards.texts[1] = self.notices.texts().join("\n");
        let status = Status {
            language: self.language,
            mood: self.critic.mood().map(|mood| mood.emotion).or(self.critic.face().overruled),
            overruled: self.critic.face().overruled,
            title: self.music.now_playing(false).track.map(|track| track.title),
            is_playing: self.music.is_playing(),
            forecast: self.site.outdoors.face().forecast,
            comfort: self.preferences().comfort,
            has_brush: presence.painter.is_some(),
            tool: self.site.easel.palette.tool,
        };
        let Site { scene, picker, signs, easel, .. } = &mut self.site;
        let setting = Setting { stage: presence.stage, picker, lettering: signs.lettering(), status: &status };
        presence.show(scene, setting, &easel.palette);
        let has_new_floor = self.events.iter().any(|event| matches!(event, Event::Walkable { .. }));
        let is_news = std::mem::take(&mut presence.has_news) || has_new_floor;
        self.presence = Some(presence);
        if is_news {
            self.events.push(Event::Landmarks { at: self.landmarks() });
        }
    }

    fn teach(&mut self, presence: &mut Presence) {
        let cards = &mut presence.cards;
        if self.preferences().comfort.guide_seen {
            (cards.lesson, cards.texts[0]) = Default::default();
            return;
        }
        cards.lesson.follow(&self.events, presence.painter.is_some(), presence.menu.is_open());
        cards.texts[0] = cards.lesson.words(self.site.hand.brushes().next().is_some()).unwrap_or_default().into();
        if cards.lesson == Lesson::Done {
            self.preferring.change(|preferences| preferences.comfort.guide_seen = true);
        }
    }
}
