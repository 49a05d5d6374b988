//! What one hand does in one update: it begins a task, carries it on or ends it.

use crate::{
    Controller, Event, Pose, Side, Studio, Transport,
    easel::{Dab, Reach},
    presence::{Aim, Contact, Control, Feel, Leap, Limb, Page, Presence, Task, Thing},
    studio::site::Site,
};
use moodroom_assets::{ObjectId, Ray};

/// The drag of bristles over a surface is felt in full at this many metres an update.
const BRISK: f32 = 0.01;
/// A stroke that is lifted off thins to this pressure.
const PARTING: f32 = 0.2;

impl Studio {
    pub(super) fn handle(&mut self, presence: &mut Presence, side: Side) {
        let limb = presence.limbs[side as usize];
        let Some(controller) = limb.controller else {
            self.tell_of_aim(presence, side, None);
            return self.end_task(presence, side);
        };
        if limb.task != Task::Idle && !limb.holds_on() {
            // The hand moved before it let go. A jump, though, goes where its arc was last seen to end.
            if matches!(limb.task, Task::Carrying { .. })
                || matches!(limb.task, Task::Painting { .. }) && self.site.easel.is_touching()
            {
                self.carry_on_task(presence, side, &controller);
            }
            self.end_task(presence, side);
            if let Some(leap) = limb.leap {
                return self.jump(presence, side, leap);
            }
        }
        let shortcuts = [(limb.primary, Control::Undo), (limb.secondary, Control::Redo)];
        let menu = (limb.menu, if presence.menu.is_open() { Control::Close } else { Control::Page(Page::Studio) });
        for (_, control) in shortcuts.into_iter().chain([menu]).filter(|(button, _)| button.is_pressed()) {
            self.press(presence, side, control);
        }
        if presence.limbs[side as usize].task == Task::Idle {
            self.begin_task(presence, side, &controller);
        }
        self.carry_on_task(presence, side, &controller);
    }

    fn carry_on_task(&mut self, presence: &mut Presence, side: Side, controller: &Controller) {
        let Limb { task, pressure, .. } = presence.limbs[side as usize];
        match task {
            Task::Idle => {}
            Task::Painting { by_touch: true } => self.paint_by_touch(presence, side, controller.aim, pressure),
            Task::Painting { by_touch: false } => {
                self.point(presence, side, controller);
                self.dab(presence, side, Dab { ray: controller.aim.ray(), range: f32::INFINITY, pressure });
            }
            Task::Aiming { by_stick } => {
                let aim = if by_stick { Leap::thrown } else { Leap::pointed };
                let leap = aim(controller.aim.ray(), presence.stage.feet(), &self.site.walker, &self.site.picker);
                presence.limbs[side as usize].leap = Some(leap);
                self.tell_of_aim(
                    presence,
                    side,
                    Some(if leap.landing.is_some() { "landing" } else { "no landing" }.into()),
                );
            }
            Task::Carrying { .. } => {
                let Site { wearer, scene, .. } = &mut self.site;
                wearer.iter().for_each(|wearer| wearer.carrying.follow(scene, side, controller.grip));
            }
        }
    }

    fn begin_task(&mut self, presence: &mut Presence, side: Side, controller: &Controller) {
        let aim = self.point(presence, side, controller);
        let is_on_canvas = self.site.easel.canvas().is_some_and(|canvas| aim == Aim::Surface(canvas));
        if is_on_canvas && presence.painter.is_none() && presence.limbs[side as usize].trigger.is_pressed() {
            self.give_brush(presence, side, None);
        }
        let has_brush = presence.painter == Some(side);
        let is_on_panel = matches!(aim, Aim::Panel(_) | Aim::Sign(_));
        let (site, limb) = (&mut self.site, &mut presence.limbs[side as usize]);
        let reach = Reach { picker: &site.picker, intangibles: &site.intangibles() };
        let contact = || Contact::find(controller.aim, presence.stage.eye(), limb.contact, reach);
        let contact = (has_brush && !is_on_panel).then(contact).flatten();
        let has_landed = std::mem::replace(&mut limb.contact, contact).is_none() && contact.is_some();
        let limb = *limb;
        if has_landed {
            presence.feel(side, Feel::TOUCH);
        }
        if let (Aim::Surface(object), true) = (aim, has_brush) {
            site.easel.expect_stroke_on(&site.scene, contact.map_or(object, |contact| contact.object));
        }
        let is_at_tip = has_brush && limb.pointing.is_some_and(|it| Contact::is_at_tip(controller.aim, it.at));
        let dipped = is_at_tip.then_some(aim);
        let has_dipped = std::mem::replace(&mut presence.limbs[side as usize].dipped, dipped) != dipped && is_at_tip;
        let (by_trigger, stick) = (limb.trigger.is_pressed(), controller.stick);
        let task = match aim {
            _ if limb.stick.is_pressed() && stick.y > stick.x.abs() => Task::Aiming { by_stick: true },
            _ if limb.stick.is_pressed() && stick.x.abs() > -stick.y => {
                return self.press(presence, side, Control::Turn(stick.x.signum() as i8));
            }
            Aim::Panel(Some(paint @ (Control::Color(_) | Control::Shade(_)))) if has_dipped => {
                return self.press(presence, side, paint);
            }
            _ if !by_trigger && !limb.squeeze.is_pressed() => return,
            Aim::Brush(index) => return self.give_brush(presence, side, Some(index)),
            Aim::Thing(object) => return self.pick_up(presence, side, object, by_trigger),
            _ if !by_trigger => return,
            Aim::Panel(control) => return control.into_iter().for_each(|control| self.press(presence, side, control)),
            Aim::Sign(button) => return self.press(presence, side, Control::Music(button)),
            Aim::Player => return self.press(presence, side, Control::Music(Transport::PlayOrPause)),
            Aim::Gallery(sight) => {
                presence.feel(side, Feel::CLICK);
                return self.use_gallery(sight);
            }
            _ if has_brush => Task::Painting { by_touch: contact.is_some() },
            Aim::Surface(_) | Aim::Nothing => Task::Aiming { by_stick: false },
        };
        let limb = &mut presence.limbs[side as usize];
        (limb.task, limb.is_refused) = (task, false);
        limb.contact = contact.filter(|_| matches!(task, Task::Painting { .. }));
    }

    /// A stroke is kept, a thing is put down, and a jump is called off.
    pub(super) fn end_task(&mut self, presence: &mut Presence, side: Side) {
        let (site, limb) = (&mut self.site, &mut presence.limbs[side as usize]);
        (limb.leap, limb.pointing) = (None, None);
        match (std::mem::take(&mut limb.task), &mut site.wearer) {
            (Task::Painting { .. }, _) => site.easel.lift(&site.scene, &mut self.events),
            (Task::Carrying { .. }, Some(wearer)) => {
                wearer.carrying.put_down(&mut site.scene, &site.picker, side, presence.stage.eye());
                self.events.push(Event::Held { side, name: None });
                presence.feel(side, Feel::TOUCH);
            }
            _ => {}
        }
    }

    /// While the trigger stays down, the brush may leave a surface and come back, for another stroke.
    fn paint_by_touch(&mut self, presence: &mut Presence, side: Side, aim: Pose, pressure: f32) {
        let (site, before) = (&self.site, presence.limbs[side as usize].contact);
        let reach = Reach { picker: &site.picker, intangibles: &site.intangibles() };
        let contact = match before.filter(|_| site.easel.is_touching_canvas()) {
            Some(before) => before.slide(aim),
            None => Contact::find(aim, presence.stage.eye(), before, reach),
        };
        presence.limbs[side as usize].contact = contact;
        let dab = |ray: Ray, pressure: f32| Dab { ray, range: Contact::RANGE, pressure };
        match (before, contact) {
            (_, Some(now)) => {
                let speed = before.map_or(0.0, |before| (before.at.distance(now.at) / BRISK).min(1.0));
                presence.feel(side, Feel::HOVER.scaled(speed * pressure));
                self.dab(presence, side, dab(now.ray(), pressure));
            }
            (Some(before), None) if site.easel.is_touching() => {
                self.dab(presence, side, dab(before.parting(aim).ray(), pressure.min(PARTING)));
                self.site.easel.lift(&self.site.scene, &mut self.events);
            }
            _ => {}
        }
    }

    /// Begins the stroke if need be.
    fn dab(&mut self, presence: &mut Presence, side: Side, dab: Dab) {
        let site = &mut self.site;
        let reach = Reach { picker: &site.picker, intangibles: &site.intangibles() };
        if site.easel.is_touching() {
            site.easel.carry_on(&mut site.scene, dab, reach, &mut self.events);
        } else if !presence.limbs[side as usize].is_refused {
            site.easel.touch_down(&mut site.scene, dab, presence.stage.eye(), reach, &mut self.events);
            let has_begun = site.easel.is_touching();
            presence.limbs[side as usize].is_refused = !has_begun;
            presence.feel(side, if has_begun { Feel::TOUCH } else { Feel::REFUSAL });
            self.events.extend(has_begun.then_some(Event::Touched { side }));
        }
    }

    fn jump(&mut self, presence: &mut Presence, side: Side, leap: Leap) {
        presence.feel(side, if leap.landing.is_some() { Feel::CLICK } else { Feel::REFUSAL });
        if let Some(floor) = leap.landing {
            presence.stage.teleport(floor);
            presence.eyelids.blink();
            self.site.walker.put(floor, presence.stage.heading());
            self.events.push(Event::Teleported { at: floor.into() });
        }
    }

    /// One from a jar, or else one with the colour that was last used.
    pub(super) fn give_brush(&mut self, presence: &mut Presence, side: Side, jar: Option<usize>) {
        presence.painter.into_iter().for_each(|painter| self.end_task(presence, painter));
        presence.painter = Some(side);
        presence.feel(side, Feel::CLICK);
        match jar {
            Some(index) => self.take_brush(index),
            None => self.events.push(Event::Brush { name: self.site.easel.palette.color_name() }),
        }
    }

    fn pick_up(&mut self, presence: &mut Presence, side: Side, object: ObjectId, by_trigger: bool) {
        let (Site { wearer, scene, .. }, limb) = (&mut self.site, &mut presence.limbs[side as usize]);
        let (Some(wearer), Some(controller)) = (wearer, limb.controller) else { return };
        if Thing::liftable(scene, object).is_some_and(|thing| wearer.carrying.take(scene, side, controller.grip, thing))
        {
            limb.task = Task::Carrying { by_trigger };
            self.events.push(Event::Held { side, name: scene.object(object).map(|it| it.name.clone()) });
            presence.feel(side, Feel::CLICK);
        }
    }
}
