//! The loop: input in; a scene, a camera, an interface and events out.

mod actions;
mod aiming;
mod editing;
mod exhibiting;
mod guiding;
mod moving;
mod painting;
mod screening;
mod site;
mod tracking;
mod viewing;
mod weathering;

use crate::{
    Event, Home, Input, Interface, Language, Mode, Panel, Place, atmosphere::Atmosphere, baking::Baking,
    critic::Critic, guide::Guide, music::Music, notices::Notices, preferences::Preferring,
};
use moodroom_assets::Scene;
use moodroom_baker::Quality;
use moodroom_ml::{Model, Models};
use moving::Moving;
use site::Site;

/// A longer gap between updates is a stall, and counts as this many seconds.
const LONGEST_UPDATE: f32 = 1.0;

/// How a studio is opened.
#[derive(Clone, Debug)]
pub struct Options {
    /// Where the painting and the baked light are kept.
    pub home: Home,
    /// Where music may come from. The first plays, or else the composer, and the browser offers them all.
    /// Those of the preferences follow.
    pub sources: Vec<crate::MusicSource>,
    /// It overrules the preferences, until another is chosen there.
    pub language: Option<Language>,
    /// From 0 to 1.
    pub volume: f32,
    /// Whether the light is baked, or taken from the cache.
    pub bake: bool,
    /// How well it is baked.
    pub quality: Quality,
    /// What a scene that is opened during the visit is trusted to do.
    pub trust: moodroom_assets::LoadOptions,
    /// The model that reads the painting. With none, it is SigLIP once that is downloaded. Naming SigLIP downloads it.
    pub model: Option<Model>,
    /// Where SigLIP is kept, and where it comes from.
    pub models: Models,
}

impl Options {
    /// The composer at full volume, and baked light.
    pub fn new(home: Home) -> Self {
        Self {
            sources: Vec::new(),
            language: None,
            volume: 1.0,
            bake: true,
            quality: Quality::Good,
            trust: Default::default(),
            model: None,
            models: Models::at(home.models()),
            home,
        }
    }
}

/// One visit. Only opening and dropping it wait for anything; dropping it saves the stroke in hand.
pub struct Studio {
    site: Site,
    moving: Moving,
    /// While the visitor wears a headset.
    presence: Option<crate::presence::Presence>,
    options: Options,
    panel: Option<Panel>,
    critic: Critic,
    music: Music,
    atmosphere: Atmosphere,
    preferring: Preferring,
    language: Language,
    guide: Guide,
    times_passes: bool,
    notices: Notices,
    events: Vec<Event>,
}

impl Studio {
    /// Reads the cached light and the saved painting. It cannot fail: what goes wrong becomes a notice.
    pub fn open(place: impl Into<Place>, mut options: Options) -> Self {
        let mut events = Vec::new();
        let preferring = Preferring::open(&options.home, &mut events);
        preferring.add_sources(&mut options, &mut events);
        let mut studio = Self {
            site: Site::open(place.into(), &options, &mut events),
            moving: Moving::default(),
            presence: None,
            options: options.clone(),
            panel: None,
            critic: Critic::new(&options.models, options.model.clone(), &mut events),
            music: Music::new(&options),
            atmosphere: Atmosphere::new(),
            preferring,
            language: Language::English,
            guide: Guide::default(),
            times_passes: false,
            notices: Notices::default(),
            events,
        };
        studio.choose_language();
        studio
    }

    /// Lets `dt` seconds pass, in which the visitor moved as `input` says and then did its actions.
    pub fn update(&mut self, input: &Input, dt: f32) -> Vec<Event> {
        let dt = if dt > 0.0 { dt.min(LONGEST_UPDATE) } else { 0.0 };
        self.move_on();
        self.change_shell(input.tracked.is_some());
        self.site.travel(input, dt, &mut self.events);
        input.tracked.iter().for_each(|tracked| self.track(tracked, dt));
        self.aim();
        input.actions.iter().for_each(|action| self.act(action));
        self.site.update(dt, &mut self.events);
        self.follow_weather(dt);
        self.curate();
        self.guide(input, dt);
        self.listen(dt);
        self.show_presence();
        std::mem::take(&mut self.events)
    }

    /// Shows a notice of the shell's own.
    pub fn tell(&mut self, text: impl ToString) {
        self.events.push(Event::notice(text));
    }

    /// Holds the music back while the app is put away. Afterwards it goes on where it was, if it was playing.
    pub fn hush(&mut self, is_hushed: bool) {
        self.music.hush(is_hushed);
    }

    /// What to draw.
    pub fn scene(&self) -> &Scene {
        &self.site.scene
    }

    /// What the visitor is doing.
    pub fn mode(&self) -> Mode {
        self.site.mode
    }

    /// The panel that is open. While there is one, the pointer is for it and not for looking.
    pub fn panel(&self) -> Option<Panel> {
        self.panel
    }

    /// What to show over the scene.
    pub fn interface(&self) -> Interface {
        let site = &self.site;
        Interface {
            mode: site.mode,
            prompt: site.prompt.clone(),
            destination: site.walker.destination(),
            panel: self.panel,
            palette: site.easel.palette.clone(),
            inspector: site
                .editor
                .as_ref()
                .filter(|_| self.panel == Some(Panel::Inspector))
                .map(|it| it.face(&site.scene)),
            mood: self.critic.mood(),
            critique: self.critic.face(),
            music: self.music.now_playing(self.panel == Some(Panel::Music)),
            video: site.film.face(self.panel == Some(Panel::Video)),
            preferences: (self.panel == Some(Panel::Settings)).then(|| self.preferences().clone()),
            guide: self.guide_step(),
            language: self.language,
            weather: (self.panel == Some(Panel::Weather)).then(|| site.outdoors.face()),
            bake: site.baking.as_ref().and_then(Baking::percent),
            notices: self.notices.texts(),
        }
    }

    /// Where the music comes from, in the camera's view space. With no player in the scene, it is plain stereo.
    pub fn speaker(&self) -> Option<glam::Vec3> {
        let player = self.site.scene.world_from_object(*self.site.player_parts.first()?)?;
        Some(self.camera().view_from_world().transform_point3(player.translation.into()))
    }

    /// Takes in what the model and the player have done meanwhile.
    fn listen(&mut self, dt: f32) {
        let subject = self.site.easel.subject();
        if let Some(emotion) = self.critic.update(&self.site.scene, subject, dt, &mut self.events) {
            self.events.push(Event::Mood { emotion });
            self.music.answer(emotion);
            self.atmosphere.drift_to(emotion);
        }
        self.music.update(self.speaker(), self.panel == Some(Panel::Music), &mut self.notices, &mut self.events);
        self.atmosphere.update(dt);
        self.notices.update(dt);
        for event in &self.events {
            if let Event::Notice { text } = event {
                self.notices.add(text);
            }
        }
    }
}
