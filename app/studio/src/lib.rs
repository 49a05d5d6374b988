//! The moodroom experience, independent of any window or headset.
//!
//! A shell turns its devices into an [`Input`], calls [`Studio::update`], and draws the scene, the camera and the
//! [`Interface`] that result.
//!
//! ```
//! use glam::Vec2;
//! use moodroom_studio::{Action, Home, Input, Mode, Options, Room, Studio};
//!
//! let folder = tempfile::tempdir()?;
//! let mut studio = Studio::open(Room::studio(), Options { bake: false, ..Options::new(Home::at(folder.path())) });
//!
//! for _ in 0..100 {
//!     studio.update(&Input { walk: Vec2::Y, ..Input::default() }, 0.1);
//! }
//! assert_eq!(studio.interface().prompt.as_deref(), Some("paint"));
//!
//! studio.update(&Input { actions: vec![Action::Use], ..Input::default() }, 0.1);
//! assert_eq!(studio.mode(), Mode::Painting);
//! # Ok::<(), std::io::Error>(())
//! ```

mod atmosphere;
mod background;
mod baking;
mod body;
mod critic;
mod detail;
mod drawing;
mod easel;
mod editor;
mod film;
mod gallery;
mod glances;
mod grounds;
mod guide;
mod hand;
mod home;
mod input;
mod interface;
mod language;
mod light_cache;
mod mood;
mod music;
mod notices;
mod place;
mod preferences;
mod presence;
mod room;
mod signs;
mod studio;
mod walker;

pub use self::{
    atmosphere::{Forecast, Outdoors, WeatherFace, emotion_color, emotion_grade, emotion_weather},
    critic::{Critique, Heat, MoodAction, Siglip},
    detail::{Detail, FrameBudget, Resolution},
    drawing::Drawing,
    easel::{Paint, Palette},
    editor::{Inspect, Inspector, Selection, graded},
    film::{Projector, Venue, VideoAction, VideoFace, VideoSettings, VideoTool},
    guide::GuideStep,
    home::Home,
    input::{Action, Clearing, Input},
    interface::{Event, Interface, Mode, Panel},
    language::Language,
    light_cache::{CacheError, LightCache},
    mood::Mood,
    music::{Browse, Cover, Listing, Logins, MusicSource, NowPlaying, Shelf, Transport},
    place::{Place, Seat},
    preferences::{Comfort, PictureQuality, Preferences},
    presence::{Controller, Pose, Pulse, Side, Tracked},
    room::{Brush, Room},
    studio::{Options, Studio},
    walker::Move,
};
