//! The buttons of the menu and the palette, and what they say.

use crate::{Comfort, Forecast, Language, Transport};
use moodroom_ml::Emotion;
use moodroom_painting::Tool;
use moodroom_scenery::Weather;

/// Each has a name, and its hour, cloud, wind, fog, rain, snow and lamps.
const SKIES: [(&str, [f32; 7]); 8] = [
    ("dawn", [6.6, 0.3, 0.1, 0.15, 0.0, 0.0, 0.5]),
    ("noon", [12.5, 0.15, 0.2, 0.0, 0.0, 0.0, 0.0]),
    ("sunset", [17.5, 0.4, 0.2, 0.0, 0.0, 0.0, 0.5]),
    ("night", [22.0, 0.1, 0.1, 0.0, 0.0, 0.0, 1.0]),
    ("cloud", [14.0, 0.9, 0.5, 0.0, 0.0, 0.0, 0.3]),
    ("rain", [15.0, 1.0, 0.5, 0.15, 0.8, 0.0, 0.8]),
    ("snow", [13.0, 0.9, 0.15, 0.2, 0.0, 0.8, 0.6]),
    ("fog", [9.0, 0.7, 0.05, 0.8, 0.0, 0.0, 0.6]),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Page {
    Studio,
    Mood,
    Weather,
    Comfort,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Control {
    /// These three are only read.
    Feeling,
    Title,
    Heading(&'static str),
    Page(Page),
    Close,
    Music(Transport),
    Undo,
    Redo,
    /// Puts the brush in the hand that presses it, or away.
    Brush,
    NewCanvas,
    /// To the canvas this many on.
    Leaf(i32),
    Hang,
    Mood(Option<Emotion>),
    FollowMood,
    OwnLight,
    Sky(usize),
    /// By a step to the right, or with −1 to the left.
    Turn(i8),
    TurnAngle(u8),
    Seated(bool),
    Recentre,
    Vibration,
    Language(Language),
    Guide,
    Tool(Tool),
    /// These are places on the palette.
    Color(usize),
    Shade(usize),
    Size(usize),
}

/// All that the words and the marks on the buttons go by.
#[derive(Clone, PartialEq)]
pub(crate) struct Status {
    pub language: Language,
    pub mood: Option<Emotion>,
    pub overruled: Option<Emotion>,
    pub title: Option<String>,
    pub is_playing: bool,
    pub forecast: Forecast,
    pub comfort: Comfort,
    pub has_brush: bool,
    pub tool: Tool,
}

impl Control {
    pub fn forecast(self) -> Option<Forecast> {
        match self {
            Self::FollowMood => Some(Forecast::Mood),
            Self::OwnLight => Some(Forecast::Own),
            Self::Sky(index) => {
                let [hour, cloud, wind, fog, rain, snow, lamps] = SKIES[index].1;
                Some(Forecast::ByHand(Weather { hour, cloud, wind, fog, rain, snow, lamps }))
            }
            _ => None,
        }
    }

    /// In English, and the same whatever the status. Landmarks go by it.
    pub fn name(self) -> String {
        let name = match self {
            Self::Feeling | Self::Title => "",
            Self::Heading(words) => words,
            Self::Page(page) => ["studio", "mood", "weather", "comfort"][page as usize],
            Self::Close => "close",
            Self::Music(Transport::Previous) => "previous",
            Self::Music(Transport::Next) => "next",
            Self::Music(Transport::Louder) => "louder",
            Self::Music(Transport::Quieter) => "quieter",
            Self::Music(_) => "pause",
            Self::Undo => "undo",
            Self::Redo => "redo",
            Self::Brush => "brush",
            Self::NewCanvas => "new canvas",
            Self::Leaf(..0) => "earlier canvas",
            Self::Leaf(_) => "later canvas",
            Self::Hang => "hang the painting",
            Self::Mood(emotion) => emotion.map_or("as read", Emotion::name),
            Self::FollowMood => "follow the mood",
            Self::OwnLight => "the scene's own light",
            Self::Sky(index) => SKIES[index].0,
            Self::Turn(..0) => "turn left",
            Self::Turn(_) => "turn right",
            Self::TurnAngle(degrees) => return format!("{degrees}°"),
            Self::Seated(true) => "seated",
            Self::Seated(false) => "standing",
            Self::Recentre => "recentre",
            Self::Vibration => "vibration",
            Self::Language(Language::English) => "English",
            Self::Language(Language::Chinese) => "Chinese",
            Self::Guide => "guide",
            Self::Tool(tool) => tool.name(),
            Self::Color(index) => return format!("colour {}", index + 1),
            Self::Shade(index) => return format!("shade {}", index + 1),
            Self::Size(index) => return format!("size {}", index + 1),
        };
        name.into()
    }

    /// What it says now, in the visitor's language.
    pub fn words(self, status: &Status) -> String {
        let english = match (self, status.mood, &status.title) {
            (Self::Title, _, Some(title)) => return title.clone(),
            (Self::Title, ..) => "nothing playing".into(),
            (Self::Feeling, None, _) => "nothing painted yet".into(),
            (Self::Feeling, Some(Emotion::Other), _) => "undecided".into(),
            (Self::Feeling, Some(emotion), _) => format!("the room feels {}", emotion.name()),
            (Self::Music(Transport::PlayOrPause), ..) if !status.is_playing => "play".into(),
            (Self::Brush, ..) => if status.has_brush { "put the brush away" } else { "take a brush" }.into(),
            _ => self.name(),
        };
        let mut words = status.language.translate(&english);
        words.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        words
    }

    pub fn is_chosen(self, status: &Status) -> bool {
        match self {
            Self::Mood(emotion) => status.overruled == emotion,
            Self::TurnAngle(degrees) => status.comfort.turn_angle == f32::from(degrees),
            Self::Seated(seated) => status.comfort.seated == seated,
            Self::Vibration => status.comfort.vibration,
            Self::Guide => !status.comfort.guide_seen,
            Self::Language(language) => status.language == language,
            Self::Tool(tool) => status.tool == tool,
            _ => self.forecast() == Some(status.forecast),
        }
    }
}
