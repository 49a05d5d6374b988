//! What a hand reaches for or points at.

use crate::{
    Controller, Event, Side, Studio,
    presence::{Aim, Contact, Feel, Pointing, Presence, Thing},
    studio::site::Site,
};
use moodroom_assets::{Capsule, ObjectId, Ray};

/// All in metres: how far a beam reaches, and how far it fetches brushes and things from.
const BEAM: f32 = 40.0;
const FETCH: f32 = 4.0;
/// What is this near the middle of the fist is in its grasp.
const GRASP: f32 = 0.06;
/// A brush may be this far behind what the beam is on, such as its jar.
const JAR_DEPTH: f32 = 0.1;

impl Studio {
    pub(super) fn point(&mut self, presence: &mut Presence, side: Side, controller: &Controller) -> Aim {
        let pointing = self.site.at_panel(presence, side, controller.aim.ray());
        let pointing = pointing.unwrap_or_else(|| self.site.in_room(presence, side, controller));
        let before = presence.limbs[side as usize].pointing.replace(pointing).map(|before| before.aim);
        if before != Some(pointing.aim) {
            if matches!(pointing.aim, Aim::Panel(Some(_)) | Aim::Sign(_) | Aim::Brush(_)) {
                presence.feel(side, Feel::HOVER);
            }
            self.tell_of_aim(presence, side, self.site.name_of(pointing.aim));
        }
        pointing.aim
    }

    pub(super) fn tell_of_aim(&mut self, presence: &mut Presence, side: Side, at: Option<String>) {
        if presence.pointed[side as usize] != at {
            presence.pointed[side as usize].clone_from(&at);
            self.events.push(Event::Pointed { side, at });
        }
    }
}

impl Site {
    /// The menu and the palette come before the room, so that a hand can work them from inside a table.
    fn at_panel(&self, presence: &Presence, side: Side, ray: Ray) -> Option<Pointing> {
        let held = presence.world_from_palette().filter(|_| presence.painter == Some(side));
        let palette = held.and_then(|held| Some((presence.palette.pick(held, ray)?, held.z_axis.into())));
        // A palette that hangs behind the canvas is no reason not to paint.
        let palette = palette.filter(|(hit, _)| self.picker.cast(ray, hit.distance - Contact::RANGE).is_none());
        let hits = palette.into_iter().chain(presence.menu.pick(&self.scene, ray));
        let (hit, normal) = hits.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))?;
        Some(Pointing { aim: Aim::Panel(hit.button), at: ray.at(hit.distance), normal })
    }

    fn in_room(&self, presence: &mut Presence, side: Side, controller: &Controller) -> Pointing {
        let (ray, fist, intangibles) = (controller.aim.ray(), controller.grip.position, self.intangibles());
        let in_the_air = |aim, at| Pointing { aim, at, normal: -ray.direction };
        if let Some((button, distance)) = self.signs.pick(&self.scene, &self.picker, ray, &intangibles) {
            return in_the_air(button.map_or(Aim::Panel(None), Aim::Sign), ray.at(distance));
        }
        let hit = self.picker.cast_where(ray, BEAM, |id| !intangibles.contains(&id));
        let (distance, has_brush) = (hit.map_or(BEAM, |hit| hit.distance), presence.painter == Some(side));
        let is_on_canvas = has_brush && hit.is_some_and(|hit| Some(hit.object) == self.easel.canvas());
        let in_grasp = self.hand.nearest(&self.scene, fist, GRASP).filter(|_| !is_on_canvas);
        let brush = in_grasp.or_else(|| {
            let reach = if is_on_canvas { distance } else { distance + JAR_DEPTH };
            let index = self.hand.aimed_at(&self.scene, ray, reach.min(FETCH))?;
            Some((index, self.hand.middle(&self.scene, index)?))
        });
        if let Some((index, at)) = brush {
            return in_the_air(Aim::Brush(index), ray.at((at - ray.origin).dot(ray.direction).max(0.0)));
        }
        let mut grasped = None;
        if !has_brush {
            let ball = Capsule { start: fist, end: fist, radius: GRASP };
            let mut near = Vec::new();
            self.picker.triangles_in_capsule(ball, |id| !intangibles.contains(&id), |it| near.push(it.object));
            near.dedup();
            grasped = near.into_iter().find_map(|part| self.thing_with(presence, part));
        }
        let Some(hit) = hit.filter(|_| grasped.is_none()) else {
            return grasped.map_or(in_the_air(Aim::Nothing, ray.at(BEAM)), |it| in_the_air(Aim::Thing(it), fist));
        };
        let aim = match (!has_brush).then(|| self.gallery_sight(ray)) {
            None => Aim::Surface(hit.object),
            Some(Some(sight)) => Aim::Gallery(sight),
            _ if self.player_parts.contains(&hit.object) => Aim::Player,
            _ if hit.distance > FETCH => Aim::Surface(hit.object),
            _ => self.thing_with(presence, hit.object).map_or(Aim::Surface(hit.object), Aim::Thing),
        };
        Pointing { aim, at: hit.position, normal: hit.normal }
    }

    /// The thing that can be lifted which a shape is part of. Measuring one is slow, so the answers are kept.
    fn thing_with(&self, presence: &mut Presence, part: ObjectId) -> Option<ObjectId> {
        *presence.things.entry(part).or_insert_with(|| {
            let thing = match &self.editor {
                Some(editor) => Thing::liftable(&self.scene, editor.whole_with(part)?),
                None => Thing::around(&self.scene, part),
            }?;
            let brushes = self.hand.brushes().map(|brush| brush.object);
            let mut fixtures = brushes.chain(self.easel.canvas()).chain(self.player_parts.first().copied());
            (!fixtures.any(|fixture| thing.parts.contains(&fixture))).then_some(thing.object)
        })
    }

    fn name_of(&self, aim: Aim) -> Option<String> {
        Some(match aim {
            Aim::Panel(control) => format!("button:{}", control?.name()),
            Aim::Sign(button) => format!("player:{}", crate::presence::Control::Music(button).name()),
            Aim::Brush(index) => format!("brush:{}", self.hand.brushes().nth(index)?.name),
            Aim::Player => "player".into(),
            Aim::Gallery(_) => "gallery".into(),
            Aim::Thing(thing) => format!("thing:{}", self.scene.object(thing)?.name),
            Aim::Surface(object) if Some(object) == self.easel.canvas() => "canvas".into(),
            Aim::Surface(_) | Aim::Nothing => return None,
        })
    }
}
