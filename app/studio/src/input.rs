//! What a shell tells the studio.

use crate::Panel;
use glam::Vec2;
use moodroom_assets::Ray;
use std::path::PathBuf;

/// What the visitor did since the last update, whatever they did it with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    /// The way they want to go: x to the right and y ahead, each from −1 to 1.
    pub walk: Vec2,
    /// Whether they hurry.
    pub hurry: bool,
    /// How far they turned, in radians: x to the right and y up.
    pub turn: Vec2,
    /// Where the canvas should appear while they paint.
    pub clearing: Clearing,
    /// Their head and hands, while they wear a headset. These take the place of `walk` and `turn`.
    pub tracked: Option<crate::Tracked>,
    /// In the order they happened.
    pub actions: Vec<Action>,
}

/// The part of the view that the interface leaves free. The view's middle is 0, its top y = 1 and its right edge
/// x = its width over its height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clearing {
    /// The lower left corner.
    pub min: Vec2,
    /// The upper right corner.
    pub max: Vec2,
}

impl Default for Clearing {
    fn default() -> Self {
        Self { min: Vec2::splat(-0.9), max: Vec2::splat(0.9) }
    }
}

/// One thing that the visitor did. One that makes no sense at the moment does nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Does what the prompt offers.
    Use,
    /// Closes the panel, or else steps back from the easel.
    Leave,
    /// Opens a panel in place of any other, or closes it.
    Toggle(Panel),
    /// Opens a file, such as one dropped on the window, as its kind suggests.
    Open(PathBuf),
    /// Touches the brush, or the open panel's pointer, down along a ray in world space.
    Press(Ray),
    /// Carries the stroke on. Send one for every position that the pointer reports.
    Drag(Ray),
    /// Ends the stroke.
    Lift,
    /// Takes a brush, counted from 0.
    TakeBrush(usize),
    /// Makes the brush this many steps wider, or narrower.
    Widen(f32),
    /// Takes back the last stroke.
    Undo,
    /// Paints it again.
    Redo,
    /// Puts up a clean canvas, and keeps the old one.
    NewCanvas,
    /// Works the painter's tools and view.
    Paint(crate::Paint),
    /// Walks somewhere, or stops.
    Walk(crate::Move),
    /// Works the inspector.
    Inspect(crate::Inspect),
    /// Asks something of the painting's reading.
    Mood(crate::MoodAction),
    /// Chooses the hour and the weather.
    Weather(crate::Forecast),
    /// Works the video.
    Video(crate::VideoAction),
    /// Works the music player.
    Music(crate::Transport),
    /// Changes the preferences, and keeps them for the next visit.
    Prefer(crate::Preferences),
    /// Puts the guide away.
    SkipGuide,
    /// Has each pass of the frame timed, or no longer.
    TimePasses,
    /// Chooses music.
    Browse(crate::Browse),
}
