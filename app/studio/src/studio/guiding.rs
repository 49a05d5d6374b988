//! The preferences, the language, the guide and the signs, in the visit.

use super::{Studio, aiming::Target};
use crate::{
    Action, Browse, GuideStep, Home, Input, Language, Mode, Move, Preferences, guide::Guide, place::parts_of,
    presence::Aim, signs::Wording,
};

/// Letters that only a font for simplified Chinese has all of.
const CHINESE_SAMPLE: &str = "画室设置";

impl Studio {
    /// What the visitor has chosen. [`Action::Prefer`] changes it.
    pub fn preferences(&self) -> &Preferences {
        self.preferring.get()
    }

    /// The language to show the interface in. Its texts are English until [`Language::translate`] has had them.
    pub fn language(&self) -> Language {
        self.language
    }

    /// Where this visit keeps its things.
    pub fn home(&self) -> &Home {
        &self.options.home
    }

    pub(super) fn choose_language(&mut self) {
        self.language = self.options.language.or(self.preferences().language).unwrap_or_else(Language::of_system);
        if self.language == Language::Chinese && !self.site.signs.lettering().can_write(CHINESE_SAMPLE) {
            self.language = Language::English;
            self.tell(
                "no font here has Chinese, so the interface is in English; install one, such as fonts-wqy-microhei",
            );
        }
    }

    pub(super) fn guide_step(&self) -> Option<GuideStep> {
        self.guide.step().filter(|_| !self.preferences().guide_seen && self.presence.is_none())
    }

    /// Says whether it took the action.
    pub(super) fn act_on_interface(&mut self, action: &Action) -> bool {
        match action {
            Action::Prefer(wanted) => {
                let is_other_language = wanted.language != self.preferences().language;
                self.preferring.change(|preferences| preferences.clone_from(wanted));
                if is_other_language {
                    self.options.language = None;
                    self.choose_language();
                }
            }
            Action::Browse(Browse::AddSource(source)) => {
                if self.music.open(source.trim().as_ref(), &mut self.events) {
                    self.preferring.remember(source, &mut self.events);
                }
            }
            Action::SkipGuide => self.preferring.change(|preferences| preferences.guide_seen = true),
            Action::TimePasses => self.times_passes ^= true,
            &Action::Walk(Move::To(ray)) => {
                let site = &self.site;
                let button = site.signs.button(&site.scene, &site.picker, ray, &site.intangibles());
                return button.map(|button| self.music.press(button)).is_some();
            }
            _ => return false,
        }
        true
    }

    pub(super) fn guide(&mut self, input: &Input, dt: f32) {
        if self.preferences().guide_seen {
            self.guide = Guide::default();
        } else if self.presence.is_none() {
            self.guide.follow(input, dt, self.site.mode, &self.events);
            self.preferring.change(|preferences| preferences.guide_seen = self.guide.step().is_none());
        }
        self.preferring.update(&mut self.events);
        self.site.fov = self.preferences().field_of_view.unwrap_or(self.site.own_fov);
        self.put_up_signs(dt);
    }

    fn put_up_signs(&mut self, dt: f32) {
        let (camera, music, site) = (self.camera(), self.music.now_playing(false), &mut self.site);
        let is_tracked = self.presence.is_some();
        let is_looking = is_tracked || site.mode == Mode::Walking && site.glide == 0.0 && self.panel.is_none();
        let mut aims = self.presence.iter().flat_map(|presence| &presence.limbs).filter_map(|limb| limb.pointing);
        let target = site.target.or(aims.find_map(|pointing| match pointing.aim {
            Aim::Brush(index) => Some(Target::Brush(index)),
            Aim::Sign(button) => Some(Target::Button(button)),
            _ => None,
        }));
        let named = match target.filter(|_| is_looking) {
            Some(Target::Canvas) => site.easel.canvas().map(|canvas| ("canvas".into(), canvas)),
            Some(Target::Brush(index)) => site.hand.brushes().nth(index).map(|it| (it.name.clone(), it.object)),
            Some(Target::Seat(seat)) => Some(("seat".into(), seat.object)),
            _ => None,
        };
        let wording = Wording {
            language: self.language,
            name: named.map(|(name, object)| (name, parts_of(&site.scene, object))),
            player: if is_looking { &site.player_parts } else { &[] },
            title: music.track.as_ref().map(|track| track.title.as_str()),
            is_playing: self.music.is_playing(),
            hovered: if let Some(Target::Button(button)) = target { Some(button) } else { None },
            is_tracked,
        };
        site.signs.update(&mut site.scene, &camera, &wording, dt);
    }
}
