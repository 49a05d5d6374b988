//! `moodroom key`

mod background;
mod controls;

use crate::{
    interruption::undisturbed,
    options::check_output,
    terminal::{bar, tell},
};
use anyhow::{Result, bail, ensure};
use background::Background;
use clap::{Args, builder::TypedValueParser};
use controls::ControlOptions;
use indicatif::ProgressBar;
use moodroom_renderer::Gpu;
use moodroom_video::{Backdrop, Clip, Controls, Error, Keyer, Matte, Output, Reading, Writer};
use std::{
    io::{IsTerminal, stdout},
    path::PathBuf,
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    time::Duration,
};

/// Where to look for a backdrop, as shares of a clip's length, if its first frame has none.
const GLANCES: [f64; 5] = [0.5, 0.25, 0.75, 0.1, 0.9];

/// Cut the backdrop out of green-screen footage, or of a still.
#[derive(Args)]
pub struct Key {
    /// A video, an animation or a still.
    #[arg(value_name = "IN", allow_hyphen_values = true)]
    input: PathBuf,
    /// A .png; frames such as a-%04d.png; a .webm; a ProRes .mov; an .mp4, with --over; or - for raw RGBA.
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true, value_parser = output())]
    output: Output,
    /// Lay the subject over a picture, a video or a colour such as '#ffffff'.
    #[arg(long, value_name = "BACKGROUND", allow_hyphen_values = true)]
    over: Option<PathBuf>,
    /// If IN is cut short, write the frames that it has and do not fail.
    #[arg(long)]
    salvage: bool,
    #[command(flatten)]
    controls: ControlOptions,
}

fn output() -> impl TypedValueParser<Value = Output> {
    let named = |path: PathBuf| Output::named(path).ok_or("its name must end in .png, .webm, .mov or .mp4, or be -");
    clap::builder::PathBufValueParser::new().try_map(named)
}

impl Key {
    pub fn run(self) -> Result<()> {
        let controls = self.controls.controls();
        self.check_output(&controls)?;
        let (gpu, clip) = std::thread::scope(|scope| {
            let clip = scope.spawn(|| Clip::open(&self.input));
            (Gpu::headless(), clip.join().expect("opening a clip does not panic"))
        });
        let (clip, gpu) = (clip?, gpu?);
        let background = self.over.as_deref().map(|name| Background::open(name, clip.size())).transpose()?;
        let writer = undisturbed(|scratch| {
            self.output.start(&clip).inspect(|it| scratch.extend(it.drafts().map(PathBuf::from)))
        })?;

        // Decoding, keying and writing overlap.
        let (keyed, to_write) = sync_channel(1);
        let (writer, remarks) = gpu.guard(|| {
            std::thread::scope(|scope| {
                let writing = scope.spawn(|| write(to_write, writer, background, self.progress_bar(&clip)));
                let keying = self.key(&clip, Keyer::new(&gpu.device, &gpu.queue), &controls, keyed);
                anyhow::Ok((writing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?, keying?))
            })
        })?;
        // All of a sequence appears, or none.
        undisturbed(|_| writer.finish())?;
        remarks.iter().for_each(tell);
        Ok(())
    }

    fn check_output(&self, controls: &Controls) -> Result<()> {
        let Some(path) = self.output.path() else {
            ensure!(!stdout().is_terminal(), "raw frames would fill this terminal: send them to a pipe or a file");
            return Ok(());
        };
        let is_opaque = self.over.is_some() || controls.show_matte;
        let name = path.display();
        ensure!(is_opaque || self.output.keeps_alpha(), "{name} cannot hold alpha: use .webm or .mov, or add --over");
        let inputs = || [&self.input].into_iter().chain(&self.over);
        check_output(path, inputs())?;
        // A sequence's pattern is not the name of any file that it writes.
        let spellings = Vec::from_iter(inputs().cloned().chain(inputs().flat_map(|input| input.canonicalize())));
        let names = spellings.iter().filter_map(|input| input.file_name()?.to_str());
        names
            .filter(|name| self.output.could_write(name))
            .try_for_each(|name| check_output(&path.with_file_name(name), inputs()))
    }

    fn progress_bar(&self, clip: &Clip) -> ProgressBar {
        match clip.duration() {
            _ if self.output.is_still() => ProgressBar::hidden(),
            Some(length) => {
                let frames = (length.as_secs_f64() * clip.frame_rate()).round() as u64;
                bar(Some(frames), "keying {wide_bar} frame {pos} of {len}, {eta} left")
            }
            None => bar(None, "keying frame {pos}"),
        }
    }

    /// Gives what the user should know about the result.
    fn key(
        &self,
        clip: &Clip,
        mut keyer: Keyer,
        controls: &Controls,
        keyed: SyncSender<(Reading, Duration)>,
    ) -> Result<Vec<String>> {
        let (name, mut remarks, mut left_whole) = (self.input.display(), Vec::new(), 0);
        for (index, frame) in clip.frames(Duration::ZERO)?.enumerate() {
            let frame = match frame {
                Err(cut @ Error::CutShort { .. }) if !self.salvage => bail!("{cut}. To keep that much, add --salvage"),
                Err(damage @ (Error::CutShort { .. } | Error::Damaged { .. })) => {
                    remarks.push(damage.to_string());
                    break;
                }
                Ok(_) if index > 0 && self.output.is_still() => {
                    remarks.push(format!(
                        "only the first frame of {name} was written; for all, use a name like a-%04d.png"
                    ));
                    break;
                }
                frame => frame?,
            };
            let reading =
                keyer.read(&frame, controls).map_err(|cause| anyhow::anyhow!("cannot key {name}: {cause}"))?;
            if reading.matte == Matte::NoBackdrop {
                if index == 0 && (self.output.is_still() || !has_backdrop_later(clip)) {
                    bail!("found no backdrop in {name}. If it has one, give its colour, as in --key '#30a040'");
                }
                left_whole += 1;
            }
            // If the writer has gone, it has an error of its own to give.
            if keyed.send((reading, frame.time())).is_err() {
                break;
            }
        }
        remarks
            .extend((left_whole > 0).then(|| format!("frames of {name} with no backdrop, left whole: {left_whole}")));
        Ok(remarks)
    }
}

fn has_backdrop_later(clip: &Clip) -> bool {
    let backdrop_at = |time| Backdrop::find(&clip.frames(time).ok()?.next()?.ok()?);
    clip.duration().is_some_and(|length| GLANCES.iter().any(|&share| backdrop_at(length.mul_f64(share)).is_some()))
}

fn write(
    keyed: Receiver<(Reading, Duration)>,
    mut writer: Writer,
    background: Option<Background>,
    bar: ProgressBar,
) -> Result<Writer> {
    let mut background = background.map(Background::start);
    for (reading, time) in keyed {
        if let Some(behind) = &mut background {
            let mut picture = reading.into_image()?;
            behind.at(time)?.put_behind(&mut picture);
            writer.write(&picture)?;
        } else {
            reading.with_pixels(|rgba| writer.write(rgba))??;
        }
        bar.inc(1);
    }
    Ok(writer)
}
