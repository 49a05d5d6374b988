//! The guide's card over the view, and the notices over that. They stand still in the room, and come along in one jump
//! when the visitor has turned or gone away.

use super::{
    Pose, Setting, Stage,
    kit::{Kit, put},
};
use crate::{Event, Language, signs};
use glam::Vec3;
use moodroom_assets::{Scene, Transform};
use moodroom_scenery::{Label, TextStyle};

/// In metres: the type, a card's width, and its distance from the eye.
const TYPE: f32 = 0.034;
const WIDTH: f32 = 0.85;
const DISTANCE: f32 = 1.4;
/// Radians over the horizon, of the first card and the second. Lower down they would hide the canvas or an arc.
const RISES: [f32; 2] = [0.34, 0.52];
/// A card is left behind by a turn of this many radians, or by this many metres.
const TURNED_AWAY: f32 = 0.8;
const GONE_AWAY: f32 = 0.5;
const MOST_ROWS: usize = 6;

/// What the first minute asks for, in order.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) enum Lesson {
    #[default]
    Jump,
    Brush,
    Paint,
    Menu,
    Done,
}

impl Lesson {
    /// Doing a later one passes the earlier ones too, but the menu is there from the start.
    pub fn follow(&mut self, events: &[Event], has_brush: bool, is_menu_open: bool) {
        let passed = [
            (events.iter().any(|event| matches!(event, Event::Teleported { .. })), Self::Brush),
            (has_brush, Self::Paint),
            (events.contains(&Event::Stroke), Self::Menu),
            (is_menu_open && *self == Self::Menu, Self::Done),
        ];
        *self = passed.into_iter().rfind(|&(is_done, next)| is_done && next > *self).map_or(*self, |(_, next)| next);
    }

    pub fn words(self, has_jars: bool) -> Option<&'static str> {
        Some(match self {
            Self::Jump => "Welcome. Push a stick forward, or hold the trigger at the floor, and let go to jump there.",
            Self::Brush if has_jars => "Reach for a brush, or point at one, and pull the trigger.",
            Self::Brush => "Press the menu button, and take a brush.",
            Self::Paint => "Touch or point, and pull the trigger to paint. The colours are on your other hand.",
            Self::Menu => "The room answers with music and light. Press the menu button for all the rest.",
            Self::Done => return None,
        })
    }
}

/// Pale letters on a dark plate, as the room's other signs have.
pub(super) fn smoky(style: TextStyle) -> TextStyle {
    TextStyle { ink: signs::INK, plate: signs::SMOKE, ..style }
}

struct Card {
    label: Label,
    /// What it says, in English, and in what language.
    says: (String, Language),
    /// Where the visitor was when it was put up.
    seen_from: Option<Stage>,
}

#[derive(Default)]
pub(crate) struct Cards {
    pub lesson: Lesson,
    /// In English, a line each: the guide's, and the notices.
    pub texts: [String; 2],
    cards: [Option<Card>; 2],
}

impl Cards {
    /// The guide gives way to the menu, and the notices take its place.
    pub(super) fn show(&mut self, scene: &mut Scene, setting: &mut Setting, kit: &mut Kit, is_menu_open: bool) {
        let (stage, language) = (setting.stage, setting.status.language);
        let texts = if is_menu_open || self.texts[0].is_empty() {
            [&self.texts[1], ""]
        } else {
            [&self.texts[0], self.texts[1].as_str()]
        };
        for ((card, text), rise) in self.cards.iter_mut().zip(texts).zip(RISES) {
            if text.is_empty() {
                if let Some(card) = card {
                    put(scene, card.label.object(), None);
                    card.seen_from = None;
                }
                continue;
            }
            let card = card.get_or_insert_with(|| {
                let style =
                    smoky(TextStyle { height: TYPE, width: Some(WIDTH), rows: MOST_ROWS, ..Default::default() });
                let label = Label::new(scene, setting.lettering, "", style);
                kit.adopt(label.object());
                Card { label, says: Default::default(), seen_from: None }
            });
            if (card.says.0.as_str(), card.says.1) != (text, language) {
                let lines = Vec::from_iter(text.lines().map(|line| language.translate(line)));
                card.label.set_text(scene, setting.lettering, &lines.join("\n"));
                (card.says, card.seen_from) = ((text.into(), language), None);
            }
            let is_in_view = |then: Stage| {
                then.eye().distance(stage.eye()) < GONE_AWAY
                    && then.ahead(0.0).angle_between(stage.ahead(0.0)) < TURNED_AWAY
            };
            if !card.seen_from.is_some_and(is_in_view) {
                let way = stage.ahead(rise);
                let (at, scale) = setting.clear_of_the_room(way, DISTANCE, card.label.size());
                let place = Transform { scale: Vec3::splat(scale), ..Pose::looking_at(at, at + way).matrix().into() };
                put(scene, card.label.object(), Some(place));
                card.seen_from = Some(stage);
            }
        }
    }
}
