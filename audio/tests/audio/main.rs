//! The crate from outside: files and the composer in, WAV out.

mod composer;
mod files;
mod folder;
mod loudness;
mod playlist;
mod providers;
mod sound_loop;
mod soundtrack;

use moodroom_audio::{Error, Event, Frame, Programme, record};
use std::io::Cursor;
use std::time::{Duration, Instant};

#[derive(Debug, Default)]
struct Heard {
    frames: Vec<Frame>,
    titles: Vec<String>,
    problems: Vec<String>,
}

fn listen(programme: Programme, seconds: Option<f64>) -> Result<Heard, Error> {
    let (mut wav, mut heard) = (Cursor::new(Vec::new()), Heard::default());
    record(programme, seconds.map(Duration::from_secs_f64), &mut wav, |event| match event {
        Event::Track(track) => heard.titles.push(track.title),
        Event::Problem(problem) => heard.problems.push(problem.to_string()),
        Event::DeviceFound | Event::Finished => {}
    })?;
    let samples = hound::WavReader::new(&wav.get_ref()[..]).unwrap().into_samples::<i16>();
    let samples: Vec<f32> = samples.map(|sample| f32::from(sample.unwrap()) / 32768.0).collect();
    heard.frames = samples.as_chunks().0.to_vec();
    Ok(heard)
}

fn peak(frames: &[Frame]) -> f32 {
    frames.iter().flatten().fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn rms(frames: &[Frame], side: usize) -> f32 {
    (frames.iter().map(|frame| f64::from(frame[side]).powi(2)).sum::<f64>() / frames.len() as f64).sqrt() as f32
}

fn until(mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}
