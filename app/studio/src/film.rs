//! A video in the room: what plays, where it shows, and how it is keyed.

mod projector;
mod reel;
mod stand;

pub use projector::Projector;

use crate::Event;
use glam::{Vec2, Vec3};
use moodroom_assets::{Camera, ImageId, MaterialId, ObjectId, Picker, Ray, Scene};
use moodroom_video::{Backdrop, Clip, Controls, Error, Frame, Matte};
use reel::Reel;
use stand::Stand;
use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
    time::Duration,
};

/// The longest side of a frame, in pixels. Larger footage is scaled down as it is decoded.
const LONGEST_SIDE: u32 = 1920;
/// A clip may fade in for this long before its lack of a backdrop is mentioned.
const FADE_IN: Duration = Duration::from_secs(1);

/// Where a video shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Venue {
    /// On a card that stands in the room.
    #[default]
    Figure,
    /// Over the view.
    Overlay,
    /// As the base colour of a material.
    Material(MaterialId),
}

/// What the next click is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VideoTool {
    /// Picks the key colour. Meanwhile the footage shows whole.
    Eyedropper,
    /// Stands the figure there.
    Place,
    /// Shows the video on that material.
    Surface,
}

/// All that the visitor can set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VideoSettings {
    /// Where it shows.
    pub venue: Venue,
    /// How it is keyed.
    pub controls: Controls,
    /// The card's height, and that of its lower edge over the floor, in metres.
    pub height: f32,
    /// See `height`.
    pub lift: f32,
    /// The overlay's height, as a share of the view's.
    pub overlay_height: f32,
    /// Whether the card turns to the visitor.
    pub faces_visitor: bool,
    /// Whether it starts again when it ends.
    pub loops: bool,
    /// From 0 to 1.
    pub volume: f32,
    /// What the next click is for.
    pub tool: Option<VideoTool>,
}

impl Default for VideoSettings {
    fn default() -> Self {
        Self {
            venue: Venue::Figure,
            controls: Controls::default(),
            height: 1.9,
            lift: 0.0,
            overlay_height: 0.45,
            faces_visitor: true,
            loops: true,
            volume: 1.0,
            tool: None,
        }
    }
}

/// Something done to the video.
#[derive(Clone, Debug, PartialEq)]
pub enum VideoAction {
    /// Shows a file, in place of any other, once it has been read.
    Open(PathBuf, Venue),
    /// Takes it away.
    Close,
    /// Pauses it, or else plays.
    PlayOrPause,
    /// Goes to a time.
    Seek(Duration),
    /// Changes the settings.
    Set(Box<VideoSettings>),
    /// Takes the key colour from this point of the picture, from 0 to 1 from its top left.
    Pick(Vec2),
    /// A [`Projector`] says how it keyed the frame.
    Keyed(Matte),
}

/// What the interface shows of the video.
#[derive(Clone, Debug, PartialEq)]
pub struct VideoFace {
    /// The file's name.
    pub name: String,
    /// Its width over its height.
    pub aspect: f32,
    /// Whether it is running.
    pub is_playing: bool,
    /// The time and the length, unless it has no length or the panel is closed.
    pub progress: Option<(Duration, Duration)>,
    /// How it was last keyed.
    pub matte: Option<Matte>,
    /// As they stand.
    pub settings: VideoSettings,
}

/// The frame of the moment, for a [`Projector`].
#[derive(Clone)]
pub(crate) struct Showing {
    pub frame: Arc<Frame>,
    pub controls: Controls,
    /// What stands for it in the scene.
    pub image: Option<ImageId>,
    /// Another for each clip.
    pub clip: Arc<Clip>,
}

#[derive(Default)]
pub(crate) struct Film {
    opening: Option<(mpsc::Receiver<Result<Clip, Error>>, Venue)>,
    reel: Option<Reel>,
    stand: Stand,
    settings: VideoSettings,
    matte: Option<Matte>,
    /// Whether it has had a backdrop or alpha, or the visitor was told that it has not.
    is_explained: bool,
}

impl Film {
    pub fn act(&mut self, action: &VideoAction, events: &mut Vec<Event>) {
        match (action, &mut self.reel) {
            (VideoAction::Open(path, venue), _) => {
                let ((sender, clip), path) = (mpsc::channel(), path.clone());
                std::thread::spawn(move || sender.send(Clip::open(path).map(|clip| clip.at_most(LONGEST_SIDE))));
                self.opening = Some((clip, *venue));
            }
            (VideoAction::Close, _) => (self.opening, self.reel) = (None, None),
            (_, None) => {}
            (VideoAction::PlayOrPause, Some(reel)) => {
                reel.play_or_pause();
                events.push(reel.event());
            }
            (VideoAction::Seek(time), Some(reel)) => reel.seek(*time),
            (VideoAction::Set(settings), _) => self.settings = **settings,
            (VideoAction::Pick(at), Some(reel)) => {
                match reel.frame.as_ref().and_then(|frame| Backdrop::of_color(color_around(frame, *at))) {
                    Some(key) => (self.settings.controls.key, self.settings.tool) = (Some(key), None),
                    None => events.push(Event::notice("a backdrop needs a hue: white, grey and black cannot be keyed")),
                }
            }
            (VideoAction::Keyed(matte), _) => self.matte = Some(*matte),
        }
    }

    /// Uses the tool in hand along a ray, and says whether there was one.
    pub fn press(&mut self, ray: Ray, scene: &Scene, picker: &Picker, events: &mut Vec<Event>) -> bool {
        let Some(tool) = self.settings.tool.filter(|_| self.reel.is_some()) else { return false };
        let hit = picker.cast_where(ray, f32::INFINITY, |id| Some(id) != self.card());
        match (tool, hit) {
            (VideoTool::Eyedropper, _) => {
                self.stand
                    .point_on_card(scene, ray)
                    .into_iter()
                    .for_each(|at| self.act(&VideoAction::Pick(at), events));
            }
            (VideoTool::Place, Some(hit)) => {
                self.stand.move_to(hit.position + 0.05 * hit.normal.with_y(0.0), picker);
                (self.settings.venue, self.settings.tool) = (Venue::Figure, None);
            }
            (VideoTool::Surface, Some(hit)) => {
                let material = scene.placed(hit.object).map(|placed| Venue::Material(placed.shape.material));
                (self.settings.venue, self.settings.tool) = (material.unwrap_or_default(), None);
            }
            (_, None) => {}
        }
        true
    }

    pub fn update(&mut self, scene: &mut Scene, picker: &Picker, camera: &Camera, dt: f32, events: &mut Vec<Event>) {
        if let Some((clip, venue)) =
            self.opening.as_ref().and_then(|(clip, venue)| Some((clip.try_recv().ok()?, *venue)))
        {
            self.opening = None;
            match clip {
                Ok(clip) => {
                    self.settings = VideoSettings { venue, controls: Controls::default(), tool: None, ..self.settings };
                    (self.reel, self.matte, self.is_explained) = (Some(Reel::new(clip)), None, false);
                }
                Err(problem) => events.push(Event::notice(format!("the video cannot be shown: {problem}"))),
            }
        }
        self.reel.take_if(|reel| !reel.update(dt, self.settings.loops, events));
        let size = self.reel.as_ref().and_then(|reel| reel.frame.as_ref()).map(|frame| frame.size());
        self.stand.update(scene, picker, camera, size, &self.settings);
        let Some(reel) = &mut self.reel else { return };
        let speaker = self.stand.middle(scene).map(|at| camera.view_from_world().transform_point3(at));
        reel.set_sound(self.settings.volume, speaker);

        let is_due = reel.position() > FADE_IN || reel.clip.duration().is_none_or(|length| length < 2 * FADE_IN);
        if self.matte == Some(Matte::NoBackdrop) && is_due && !self.is_explained {
            let name = reel.name();
            events.push(Event::notice(format!("found no backdrop in {name}, so it shows whole; press V to pick one")));
        }
        self.is_explained |= self.matte.is_some_and(|matte| is_due || matte != Matte::NoBackdrop);
    }

    /// What is for adjusting the key ends with the panel.
    pub fn put_tools_down(&mut self) {
        (self.settings.tool, self.settings.controls.show_matte) = (None, false);
    }

    /// The figure's card, which is no obstacle and no target.
    pub fn card(&self) -> Option<ObjectId> {
        self.stand.card()
    }

    pub fn is_playing(&self) -> bool {
        self.reel.as_ref().is_some_and(Reel::is_playing)
    }

    pub fn showing(&self) -> Option<Showing> {
        let (reel, VideoSettings { mut controls, tool, .. }) = (self.reel.as_ref()?, self.settings);
        let is_picking = tool == Some(VideoTool::Eyedropper);
        controls.keep_backdrop |= is_picking || self.stand.is_opaque();
        controls.show_matte &= !is_picking;
        Some(Showing { frame: reel.frame.clone()?, controls, image: self.stand.image(), clip: reel.clip.clone() })
    }

    pub fn face(&self, is_panel_open: bool) -> Option<VideoFace> {
        let reel = self.reel.as_ref()?;
        let [width, height] = reel.clip.size();
        let tenths = Duration::from_millis(reel.position().as_millis() as u64 / 100 * 100);
        Some(VideoFace {
            name: reel.name(),
            aspect: width as f32 / height as f32,
            is_playing: reel.is_playing(),
            progress: reel.clip.duration().filter(|_| is_panel_open).map(|length| (tenths.min(length), length)),
            matte: self.matte,
            settings: self.settings,
        })
    }
}

/// The mean of 5 × 5 pixels, since one alone is noisy.
fn color_around(frame: &Frame, at: Vec2) -> [u8; 3] {
    let corner = (at * glam::UVec2::from(frame.size()).as_vec2() - 2.0).clamp(Vec2::ZERO, Vec2::splat(1e6)).as_uvec2();
    let pixels = (0..25).map(|index| frame.pixel(corner.x + index % 5, corner.y + index / 5));
    let sum: Vec3 = pixels.map(|[red, green, blue, _]| Vec3::from([red, green, blue].map(f32::from))).sum();
    (sum / 25.0).round().as_u8vec3().into()
}
