//! The loop: input in; a scene, a camera, an interface and events out.

use crate::{
    Action, Clearing, Event, Home, Input, Interface, Mode, Mood, Palette, Place, Transport,
    atmosphere::Atmosphere,
    baking::Baking,
    easel::Easel,
    hand::Hand,
    music::Music,
    notices::Notices,
    place::{find_start, parts_of},
    walker::Walker,
};
use glam::{Affine3A, Vec3};
use moodroom_assets::{Camera, ObjectId, Picker, Projection, Ray, Scene};
use moodroom_audio::Source;
use moodroom_renderer::{Exposure, Settings};

/// How far the crosshair reaches, in metres.
const REACH: f32 = 2.0;
/// A brush may be this many metres behind what the crosshair is on, such as its jar.
const JAR_DEPTH: f32 = 0.1;
/// Seconds to the easel, or back.
const GLIDE: f32 = 0.7;
/// Stops added there, so that a bare canvas looks white and paint has its own lightness.
const EASEL_EXPOSURE: f32 = 0.25;
/// A longer gap between updates is a stall, and counts as this many seconds.
const LONGEST_UPDATE: f32 = 1.0;
/// Metres, and degrees for a start whose lens has no field of view.
const NEAR: f32 = 0.03;
const USUAL_FOV: f32 = 60.0;

/// How a studio is opened.
#[derive(Clone, Debug)]
pub struct Options {
    /// Where the painting and the baked light are kept.
    pub home: Home,
    /// Where the music comes from.
    pub source: Source,
    /// From 0 to 1.
    pub volume: f32,
    /// Whether the light is baked, or taken from the cache.
    pub bake: bool,
}

impl Options {
    /// The composer at full volume, and baked light.
    pub fn new(home: Home) -> Self {
        Self { home, source: Source::Composer, volume: 1.0, bake: true }
    }
}

/// What the crosshair is on.
#[derive(Clone, Copy)]
enum Target {
    Canvas,
    Brush(usize),
    Player,
}

/// One visit. Only opening and dropping it wait for anything; dropping it saves the stroke in hand.
pub struct Studio {
    scene: Scene,
    picker: Picker,
    walker: Walker,
    fov: f32,
    mode: Mode,
    /// From 0 where the visitor stands to 1 at the easel.
    glide: f32,
    clearing: Clearing,
    target: Option<Target>,
    prompt: Option<String>,
    hand: Hand,
    easel: Option<Easel>,
    player_parts: Vec<ObjectId>,
    music: Music,
    mood: Option<Mood>,
    atmosphere: Atmosphere,
    baking: Option<Baking>,
    notices: Notices,
    events: Vec<Event>,
}

impl Studio {
    /// Reads the cached light and the saved painting. It cannot fail: what goes wrong becomes a notice.
    pub fn open(place: impl Into<Place>, options: Options) -> Self {
        let Place { mut scene, start, canvas, brushes, player, rough_light } = place.into();
        let (picker, mut events) = (Picker::new(&scene), Vec::new());
        picker.build_all();
        let start = start.unwrap_or_else(|| find_start(&scene, &picker));
        // Before the paint goes on, so that one cached bake is the start for every painting.
        let baking = options.bake.then(|| Baking::start(&mut scene, rough_light, &options.home, &mut events));
        Self {
            walker: Walker::new(&start, &picker),
            fov: if let Projection::Perspective { fov, .. } = start.projection { fov } else { USUAL_FOV },
            mode: Mode::Walking,
            glide: 0.0,
            clearing: Clearing::default(),
            target: None,
            prompt: None,
            hand: Hand::new(&scene, brushes),
            easel: canvas.and_then(|canvas| Easel::new(&mut scene, &picker, canvas, &options.home, &mut events)),
            player_parts: player.map_or_else(Vec::new, |player| parts_of(&scene, player)),
            music: Music::new(options.source, options.volume),
            mood: None,
            atmosphere: Atmosphere::new(),
            notices: Notices::default(),
            scene,
            picker,
            baking,
            events,
        }
    }

    /// Lets `dt` seconds pass, in which the visitor moved as `input` says and then did its actions.
    pub fn update(&mut self, input: &Input, dt: f32) -> Vec<Event> {
        let dt = if dt > 0.0 { dt.min(LONGEST_UPDATE) } else { 0.0 };
        self.clearing = input.clearing;
        self.travel(input, dt);
        self.aim();
        input.actions.iter().for_each(|&action| self.act(action));
        let world_from_view = self.camera().world_from_view;
        self.hand.follow(&mut self.scene, world_from_view, self.glide, dt);
        self.listen(dt);
        std::mem::take(&mut self.events)
    }

    /// Shows a notice of the shell's own.
    pub fn tell(&mut self, text: impl ToString) {
        self.events.push(Event::notice(text));
    }

    /// What to draw.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Where to draw it from.
    pub fn camera(&self) -> Camera {
        self.camera_at(self.glide)
    }

    /// Where the glide to the easel ends. Aim a pointer through it, and a stroke begun on the way is still true.
    pub fn painting_camera(&self) -> Camera {
        self.camera_at(1.0)
    }

    /// How to draw it, without ever waiting for a shader.
    pub fn settings(&self) -> Settings {
        let exposure = Exposure::Automatic { compensation: EASEL_EXPOSURE * self.glide };
        Settings { exposure, grade: self.atmosphere.grade(self.glide), wait_for_shaders: false, ..Settings::default() }
    }

    /// What the visitor is doing.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Where the brush would touch along a ray, once the camera is at the easel.
    pub fn brush_point(&self, ray: Ray) -> Option<Vec3> {
        self.easel.as_ref().filter(|_| self.glide == 1.0)?.point_under(ray)
    }

    /// What to show over the scene.
    pub fn interface(&self) -> Interface {
        let palette = self.easel.as_ref().map(|easel| Palette {
            brushes: self.hand.brushes().map(|brush| (brush.name.clone(), brush.color)).collect(),
            chosen: self.hand.chosen(),
            radius: easel.radius,
            confirms_new_canvas: easel.confirms_new_canvas(),
        });
        Interface {
            mode: self.mode,
            prompt: self.prompt.clone(),
            palette,
            mood: self.mood.clone(),
            music: self.music.now_playing(),
            bake: self.baking.as_ref().and_then(Baking::percent),
            notices: self.notices.texts(),
        }
    }

    fn camera_at(&self, glide: f32) -> Camera {
        let mut world_from_view = self.walker.world_from_view();
        if let Some(easel) = self.easel.as_ref().filter(|_| glide > 0.0) {
            let eased = glide * glide * (3.0 - 2.0 * glide);
            let (_, turn, eye) = world_from_view.to_scale_rotation_translation();
            let (_, end_turn, end) = easel.world_from_view(self.clearing, self.fov).to_scale_rotation_translation();
            world_from_view = Affine3A::from_rotation_translation(turn.slerp(end_turn, eased), eye.lerp(end, eased));
        }
        Camera { world_from_view, projection: Projection::Perspective { fov: self.fov, near: NEAR } }
    }

    /// Glides, or else walks.
    fn travel(&mut self, input: &Input, dt: f32) {
        self.picker.follow(&self.scene);
        let goal = f32::from(self.mode == Mode::Painting);
        if self.glide != goal {
            self.glide = (self.glide + (dt / GLIDE).copysign(goal - self.glide)).clamp(0.0, 1.0);
            self.events.extend((self.glide == goal).then_some(Event::Mode { mode: self.mode }));
        } else if self.mode == Mode::Walking {
            let canvas = self.easel.as_ref().map(|easel| easel.canvas);
            self.walker.walk(input, dt, &self.picker, self.hand.carried(), canvas);
        }
    }

    fn aim(&mut self) {
        self.target = if self.mode == Mode::Walking { self.under_crosshair() } else { None };
        let prompt = self.target.and_then(|target| match target {
            Target::Canvas => Some("paint".into()),
            Target::Brush(index) => self.hand.brushes().nth(index).map(|it| format!("take the {} brush", it.name)),
            Target::Player => Some(if self.music.is_playing() { "pause the music" } else { "play music" }.into()),
        });
        if self.prompt != prompt {
            self.prompt.clone_from(&prompt);
            self.events.push(Event::Prompt { action: prompt });
        }
    }

    fn under_crosshair(&self) -> Option<Target> {
        let gaze = self.walker.gaze();
        let hit = self.picker.cast_where(gaze, REACH, |id| !self.hand.carried().contains(&id));
        match hit {
            Some(hit) if hit.front && self.easel.as_ref().is_some_and(|it| it.canvas == hit.object) => {
                Some(Target::Canvas)
            }
            Some(hit) if self.player_parts.contains(&hit.object) => Some(Target::Player),
            _ => {
                let reach = hit.map_or(REACH, |hit| REACH.min(hit.distance + JAR_DEPTH));
                self.hand.aimed_at(&self.scene, gaze, reach).map(Target::Brush)
            }
        }
    }

    fn act(&mut self, action: Action) {
        if let Some(easel) = self.easel.as_mut().filter(|_| self.mode == Mode::Painting) {
            let color = self.hand.brushes().nth(self.hand.chosen()).map_or(Vec3::ZERO, |brush| brush.color);
            easel.act(&mut self.scene, action, color, &mut self.events);
        }
        match (action, self.target) {
            (Action::Use, Some(Target::Canvas)) => {
                self.mode = Mode::Painting;
                self.walker.halt();
            }
            (Action::Leave, _) => self.mode = Mode::Walking,
            (Action::Use, Some(Target::Brush(index))) | (Action::TakeBrush(index), _) => {
                let taken = self.hand.take(&mut self.scene, index);
                self.events.extend(taken.map(|brush| Event::Brush { name: brush.name.clone() }));
            }
            (Action::Use, Some(Target::Player)) => self.music.press(Transport::PlayOrPause),
            (Action::Music(button), _) => self.music.press(button),
            _ => return,
        }
        self.aim();
    }

    /// Takes in what the disk, the model, the player and the baker have done meanwhile.
    fn listen(&mut self, dt: f32) {
        if let Some(reading) = self.easel.as_mut().and_then(|easel| easel.update(&self.scene, dt, &mut self.events)) {
            let mood = Mood::after(self.mood.as_ref(), reading);
            let emotion = self.mood.insert(mood).emotion;
            self.events.push(Event::Mood { emotion });
            self.music.answer(emotion);
            self.atmosphere.drift_to(emotion);
        }
        self.music.update(&mut self.notices, &mut self.events);
        if let Some(baking) = &mut self.baking {
            baking.update(&mut self.scene, self.mode == Mode::Painting, &mut self.events);
        }
        self.atmosphere.update(dt);
        self.notices.update(dt);
        for event in &self.events {
            if let Event::Notice { text } = event {
                self.notices.add(text);
            }
        }
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        if let Some(easel) = &mut self.easel {
            easel.lift(&self.scene, &mut self.events);
        }
    }
}
