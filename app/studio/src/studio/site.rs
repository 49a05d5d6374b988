//! All that belongs to the place being visited, and ends when the visitor leaves it.

use super::{aiming::Target, tracking::Wearer};
use crate::{
    Clearing, Event, Input, Mode, Options, Outdoors, Place,
    baking::{Baking, Glimpse},
    easel::Easel,
    editor::Editor,
    film::Film,
    gallery::Gallery,
    grounds::Grounds,
    hand::Hand,
    place::parts_of,
    signs::Signs,
    walker::Walker,
};
use moodroom_assets::{ObjectId, Picker, Projection, Scene};

/// Seconds to the easel, or back.
const GLIDE: f32 = 0.7;
/// Degrees, for a start whose lens has no field of view.
const USUAL_FOV: f32 = 60.0;

pub(super) struct Site {
    pub scene: Scene,
    pub picker: Picker,
    pub walker: Walker,
    /// While there is one, the view is theirs and the walker stands still.
    pub wearer: Option<Wearer>,
    /// In degrees: the one in use, and the scene's own.
    pub fov: f32,
    pub own_fov: f32,
    pub signs: Signs,
    pub mode: Mode,
    /// From 0 where the visitor stands to 1 at the easel.
    pub glide: f32,
    pub clearing: Clearing,
    pub target: Option<Target>,
    pub prompt: Option<String>,
    pub hand: Hand,
    pub easel: Easel,
    pub editor: Option<Editor>,
    pub film: Film,
    pub gallery: Gallery,
    pub grounds: Grounds,
    pub outdoors: Outdoors,
    pub player_parts: Vec<ObjectId>,
    pub baking: Option<Baking>,
}

impl Site {
    pub fn open(mut place: Place, options: &Options, events: &mut Vec<Event>) -> Self {
        events.extend(place.warnings().into_iter().map(Event::notice));
        let (picker, start) = place.receive(options.bake, events);
        let mut outdoors = Outdoors::new(&mut place, &options.home);
        let Place { mut scene, file, canvas, brushes, player, rough_light, seats, unwalkable, source, fault, .. } =
            place;
        let rough_light = |it: &Scene| rough_light.or_else(|| Glimpse::from(start.eye(), it, &picker).light(it));
        // Before the paint goes on, so that one cached bake is the start for every painting.
        let mut baking = options.bake.then(|| Baking::start(&mut scene, rough_light, options, events));
        outdoors.open(&mut scene);
        baking.iter_mut().for_each(|baking| baking.overlook(&scene));
        let fov = if let Projection::Perspective { fov, .. } = start.projection { fov } else { USUAL_FOV };
        let colors = brushes.iter().map(|brush| (brush.name.clone(), brush.color)).collect();
        let easel = Easel::new(&mut scene, &picker, (canvas, file), colors, &options.home, events);
        Self {
            walker: Walker::new(&start, &scene, &picker, seats, unwalkable),
            wearer: None,
            fov,
            own_fov: fov,
            signs: Signs::default(),
            mode: Mode::Walking,
            glide: 0.0,
            clearing: Clearing::default(),
            target: None,
            prompt: None,
            hand: Hand::new(&scene, brushes),
            gallery: Gallery::open(place.gallery, easel.folder()),
            easel,
            editor: source.map(|source| Editor::new(source, fault, &options.home, events)),
            film: Film::default(),
            grounds: Grounds::new(place.garden),
            player_parts: player.map_or_else(Vec::new, |player| parts_of(&scene, player)),
            scene,
            picker,
            baking,
            outdoors,
        }
    }

    /// Glides, or else walks.
    pub fn travel(&mut self, input: &Input, dt: f32, events: &mut Vec<Event>) {
        self.clearing = input.clearing;
        self.picker.follow(&self.scene);
        let brushes = self.hand.brushes().flat_map(|brush| parts_of(&self.scene, brush.object));
        self.walker.follow(&self.scene, &self.picker, brushes.chain(self.intangibles()).collect(), dt, events);
        if self.wearer.is_some() {
            return;
        }
        let goal = f32::from(self.mode == Mode::Painting);
        if self.glide != goal {
            self.glide = (self.glide + (dt / GLIDE).copysign(goal - self.glide)).clamp(0.0, 1.0);
            events.extend((self.glide == goal).then_some(Event::Mode { mode: self.mode }));
        } else if self.mode == Mode::Walking {
            self.walker.walk(input, dt, &self.picker, self.easel.canvas(), events);
        } else {
            self.pan_by_keys(input, dt);
        }
    }

    /// Moves what the visitor carries, and takes in what the disk and the baker have done meanwhile.
    pub fn update(&mut self, dt: f32, events: &mut Vec<Event>) {
        self.follow_file(events);
        self.outdoors.yield_to_edits(&mut self.scene);
        let world_from_view = self.camera_at(self.glide).world_from_view;
        match self.wearer {
            Some(_) => self.hand.hide(&mut self.scene),
            None => self.hand.follow(&mut self.scene, world_from_view, self.glide, dt),
        }
        self.easel.update(&mut self.scene, events);
        self.roll_film(dt, events);
        let camera = self.camera_at(self.glide);
        // A headset draws every frame anyway.
        let sees_weather = self.wearer.is_some() || self.outdoors.is_in_sight(&self.scene, &self.picker, &camera);
        self.grounds.tend(&mut self.scene, self.outdoors.lamps(), dt, events);
        self.grounds.update(&mut self.scene, &self.picker, &camera, sees_weather, dt);
        if let Some(baking) = &mut self.baking {
            let is_painting = self.mode == Mode::Painting || self.wearer.as_ref().is_some_and(Wearer::is_at_work);
            baking.update(&mut self.scene, |it| self.outdoors.unweathered(it), is_painting, dt, events);
        }
    }

    /// Saves the paint and lets go of it, and stops the bake. One can still walk.
    pub fn close(&mut self, events: &mut Vec<Event>) {
        self.easel.close(&mut self.scene, events);
        self.editor.take().into_iter().for_each(|editor| editor.close(events));
        (self.mode, self.baking) = (Mode::Walking, None);
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.close(&mut Vec::new());
    }
}
