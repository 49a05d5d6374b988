//! Made-up runs, whose truth is known, and real ones on whatever adapter there is.

mod comparing;
mod drawing;
mod files;
mod reporting;

use fastrand::Rng;
use moodroom_benches::{Condition, Frame, Run, Span};

const PASSES: [(&str, f64); 5] =
    [("geometry", 50.0), ("lighting", 30.0), ("exposure", 0.05), ("bloom", 3.0), ("finish", 15.0)];

/// A machine, by its kinds of noise. Each is a standard deviation, as a share.
#[derive(Clone, Copy)]
struct Machine {
    /// Of each pass in each frame.
    jitter: f64,
    /// Of all passes together, lasting several frames.
    wander: f64,
    /// Of all passes together, lasting the run.
    drift: f64,
    /// Of each pass, lasting the run, as from where its memory lies.
    luck: f64,
    /// The chance that a pass is interrupted, and takes up to three times as long.
    hiccups: f64,
}

const PERFECT: Machine = Machine { jitter: 0.0, wander: 0.0, drift: 0.0, luck: 0.0, hiccups: 0.0 };
const IDLE: Machine = Machine { jitter: 0.015, wander: 0.005, drift: 0.015, luck: 0.005, hiccups: 0.02 };

impl Machine {
    /// Thirty frames of an orbit, along which the work swings by a third. `factor` scales a pass's time.
    fn run(self, random: &mut Rng, factor: impl Fn(&str) -> f64) -> Run {
        let normal = |random: &mut Rng| (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
        let (drift, luck) = (self.drift * normal(random), PASSES.map(|_| self.luck * normal(random)));
        let (mut wander, mut start_ms) = (self.wander * normal(random), 0.0);
        let mut frame = |number: u32| {
            wander = 0.8 * wander + 0.6 * self.wander * normal(random);
            let mut frame = Frame { start_ms, update_ms: 0.1, record_ms: 0.4, submit_ms: 0.5, ..Frame::default() };
            let mut end = 0.0;
            for (index, (name, usual_ms)) in PASSES.into_iter().enumerate() {
                let view = 1.0 + 0.33 * (f64::from(number) / 5.0 + index as f64).sin();
                let hiccup = if random.f64() < self.hiccups { 1.0 + 2.0 * random.f64() } else { 1.0 };
                let noise = (drift + luck[index] + wander + self.jitter * normal(random)).exp() * hiccup;
                let ms = usual_ms * view * noise * factor(name);
                frame.spans.push(Span { name: name.into(), start_ms: end, ms, ..Span::default() });
                end += ms;
            }
            frame.ms = 1.0 + end;
            start_ms += frame.ms;
            frame
        };
        let size = Condition { name: "size".into(), value: "640x360".into(), must_match: true };
        Run { frames: (0..30).map(&mut frame).collect(), conditions: vec![size], ..Run::default() }
    }
}

fn plain_run() -> Run {
    PERFECT.run(&mut Rng::with_seed(0), |_| 1.0)
}
