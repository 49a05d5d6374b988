//! What the studio tells a shell: what to show, and what happened.

use crate::{Mood, NowPlaying};
use moodroom_ml::Emotion;
use serde::Serialize;

/// All that the interface shows. While it compares equal, there is nothing new to draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Interface {
    /// What the visitor is doing.
    pub mode: Mode,
    /// What [`Action::Use`](crate::Action::Use) would do, in words that follow "Press E to".
    pub prompt: Option<String>,
    /// The point of the floor that the visitor is walking to.
    pub destination: Option<glam::Vec3>,
    /// The panel that is open.
    pub panel: Option<Panel>,
    /// The painter's tools.
    pub palette: crate::Palette,
    /// The inspector, while it is open on a scene that was read from a file.
    pub inspector: Option<std::sync::Arc<crate::Inspector>>,
    /// What the model last made of the painting.
    pub mood: Option<Mood>,
    /// How it is being read.
    pub critique: crate::Critique,
    /// The music player.
    pub music: NowPlaying,
    /// The video, if there is one.
    pub video: Option<crate::VideoFace>,
    /// The preferences, while their panel is open.
    pub preferences: Option<crate::Preferences>,
    /// What the guide asks for, on a first visit.
    pub guide: Option<crate::GuideStep>,
    /// What to translate all this into.
    pub language: crate::Language,
    /// The weather, while its panel is open.
    pub weather: Option<crate::WeatherFace>,
    /// How much of the bake is done, in percent, while there is one.
    pub bake: Option<u8>,
    /// What the visitor was lately told, oldest first.
    pub notices: Vec<String>,
}

/// What the visitor is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Walking and looking.
    Walking,
    /// Painting the canvas or what is in view, or gliding there.
    Painting,
}

/// A sheet of controls. One is open at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Panel {
    /// Sources, playlists and search.
    Music,
    /// The model, and how it came to its reading.
    Mood,
    /// The filmed figure and its key.
    Video,
    /// The things in the scene.
    Inspector,
    /// The hour and the weather.
    Weather,
    /// The preferences.
    Settings,
}

/// Something that happened. As JSON it is one line of `moodroom run --events`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// A shell has shown its first frame.
    Ready {
        /// Which kind of shell.
        shell: &'static str,
    },
    /// Something else is under the crosshair.
    Prompt {
        /// See [`Interface::prompt`].
        action: Option<String>,
    },
    /// The camera has arrived at the easel, or back from it.
    Mode {
        /// Which.
        mode: Mode,
    },
    /// A panel was opened or closed.
    Panel {
        /// The one that is open now.
        panel: Option<Panel>,
    },
    /// Another place has taken the old one's stead.
    Entered {
        /// Its file.
        file: String,
    },
    /// The navigation mesh was built, or has caught up with an edit.
    Walkable {
        /// In square metres.
        area: f32,
    },
    /// A walk to a place that was pointed at has run its course.
    Arrived {
        /// The feet.
        at: [f32; 3],
        /// Whether there was a way to the place.
        reached: bool,
    },
    /// The visitor has sat down, or got up.
    Seated {
        /// Which.
        seated: bool,
    },
    /// A visitor in a headset has jumped to another place.
    Teleported {
        /// The floor under their head.
        at: [f32; 3],
    },
    /// They have turned by a step.
    Turned {
        /// To the right.
        degrees: f32,
    },
    /// Their hand points at something else.
    Pointed {
        /// Which hand.
        side: crate::Side,
        /// Its name, if it is of any use; while a jump is aimed, `landing` or `no landing`.
        at: Option<String>,
    },
    /// Their brush has begun a stroke.
    Touched {
        /// In which hand.
        side: crate::Side,
    },
    /// Their hand has closed on a thing, or let it go.
    Held {
        /// Which hand.
        side: crate::Side,
        /// The thing's name.
        name: Option<String>,
    },
    /// Their real room has a new place in the scene, or their menu has opened, closed or changed its page.
    Landmarks {
        /// Where the things that a hand can use are, by name and in stage space.
        at: std::collections::BTreeMap<String, [f32; 3]>,
    },
    /// A brush was taken.
    Brush {
        /// Its name.
        name: String,
    },
    /// A tool was taken up.
    Tool {
        /// Its name, or `picker`.
        name: &'static str,
    },
    /// A colour was picked.
    Color {
        /// In sRGB, as `#rrggbb`.
        color: String,
    },
    /// Another of the saved canvases was put up.
    Canvas {
        /// Its number, from 1.
        number: u32,
    },
    /// A painting is on the gallery's wall: it has just been hung, or is back after a start.
    Hung {
        /// Its canvas's number.
        canvas: u32,
        /// The room's mood when it was hung.
        emotion: Option<Emotion>,
        /// The day, as 2027-01-31.
        date: String,
    },
    /// A painting has left the gallery for the easel.
    #[serde(rename = "taken_down")]
    TakenDown {
        /// Its canvas's number.
        canvas: u32,
    },
    /// A picture was laid on the canvas.
    Imported {
        /// Where it came from.
        file: String,
    },
    /// The canvas or the painted scene was written.
    Exported {
        /// Where to.
        file: String,
    },
    /// A stroke left a mark.
    Stroke,
    /// A stroke was taken back.
    Undo,
    /// It was painted again.
    Redo,
    /// A clean canvas was put up.
    Cleared,
    /// A stroke, picture, undo or redo is on disk.
    Saved,
    /// A model has been loaded, and reads the painting from now on.
    Model {
        /// `builtin`, `siglip`, or its file's name.
        name: String,
    },
    /// The heat map of the painting as it is now is shown.
    Explained {
        /// What it explains.
        emotion: Emotion,
    },
    /// The model has read the painting as it is now, or the room's mood has changed.
    Mood {
        /// See [`Mood::emotion`].
        emotion: Emotion,
    },
    /// A track began.
    Track {
        /// Its name.
        title: String,
    },
    /// The music browser has finished looking.
    Listed {
        /// How many playlists it shows.
        playlists: usize,
        /// How many tracks.
        tracks: usize,
    },
    /// A thing was picked in the inspector, or nothing.
    Picked {
        /// Its name.
        name: Option<String>,
    },
    /// The inspector has changed the scene.
    Edited,
    /// Its edits are on disk.
    #[serde(rename = "scene_saved")]
    SceneSaved,
    /// The scene has followed a change to its files.
    Reloaded,
    /// A video began, or was paused or played, or ended.
    Video {
        /// Its file's name.
        name: String,
        /// Whether it runs.
        playing: bool,
        /// Where it is.
        seconds: f32,
    },
    /// A headset has shown its first picture, or one of these has changed.
    Headset {
        /// Whether it is worn, with no menu of the system's over the studio.
        focused: bool,
        /// Whether the runtime knows where it is.
        tracked: bool,
        /// The same for the left controller and the right.
        controllers: [bool; 2],
        /// The pixels of each eye's picture, while there is one.
        size: Option<[u32; 2]>,
    },
    /// The preferences are on disk.
    #[serde(rename = "settings_saved")]
    SettingsSaved,
    /// A shell has saved a picture of the scene.
    Screenshot {
        /// Where.
        file: String,
    },
    /// The sky and the lamps have arrived at another weather.
    Weather {
        /// From 0 to 24, or none for the scene's own light.
        hour: Option<f32>,
    },
    /// So has the bounced light.
    Relit,
    /// The light is final, and cached if it can be.
    Baked,
    /// Something is missing or went wrong, and the studio carries on.
    Notice {
        /// For people to read.
        text: String,
    },
}

impl Event {
    pub(crate) fn notice(text: impl ToString) -> Self {
        Self::Notice { text: text.to_string() }
    }
}
