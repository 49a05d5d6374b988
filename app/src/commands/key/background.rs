//! What `--over` puts behind the subject.

use super::controls::color;
use anyhow::{Context, Result};
use image::RgbaImage;
use moodroom_video::{Clip, Error, Frame};
use std::{path::Path, time::Duration};

pub enum Background {
    Still(Frame),
    Moving(Clip),
}

/// A background's frames, over and over, each with the time at which it stops showing.
pub struct Scenery {
    frames: Box<dyn Iterator<Item = Result<(Frame, Duration), Error>>>,
    shown: Option<(Frame, Duration)>,
}

impl Background {
    /// A picture or a video is scaled to cover `size`.
    pub fn open(name: &Path, size: [u32; 2]) -> Result<Self> {
        if let Some([red, green, blue]) = name.to_str().and_then(|text| color(text).ok()).filter(|_| !name.exists()) {
            return Ok(Self::Still(RgbaImage::from_pixel(size[0], size[1], [red, green, blue, 255].into()).into()));
        }
        let clip = Clip::open(name)?.covering(size);
        let mut frames = clip.frames(Duration::ZERO)?;
        let first = frames.next().with_context(|| format!("{} has no frames", name.display()))??;
        Ok(if matches!(frames.next(), Some(Ok(_))) { Self::Moving(clip) } else { Self::Still(first) })
    }

    pub fn start(self) -> Scenery {
        let clip = match self {
            Self::Still(frame) => {
                return Scenery { frames: Box::new(std::iter::empty()), shown: Some((frame, Duration::MAX)) };
            }
            Self::Moving(clip) => clip,
        };
        let rate = clip.frame_rate();
        let laps = std::iter::repeat_with(move || clip.frames(Duration::ZERO)).flat_map(|lap| {
            let (frames, error) = lap.map_or_else(|error| (None, Some(error)), |frames| (Some(frames), None));
            // A decoder's complaint about a lap that ran to its end is no reason to stop.
            frames.into_iter().flatten().filter(|it| !matches!(it, Err(Error::Damaged { .. }))).chain(error.map(Err))
        });
        let frames =
            laps.zip(1u32..).map(move |(frame, count)| Ok((frame?, Duration::from_secs_f64(f64::from(count) / rate))));
        Scenery { frames: Box::new(frames), shown: None }
    }
}

impl Scenery {
    /// Times must not go back.
    pub fn at(&mut self, time: Duration) -> Result<&Frame> {
        while self.shown.as_ref().is_none_or(|(_, until)| *until <= time) {
            self.shown = Some(self.frames.next().context("the background has ended")??);
        }
        Ok(&self.shown.as_ref().expect("the loop ends on a frame").0)
    }
}
