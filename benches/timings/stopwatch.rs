//! Times a feature on a small input and on one ten times as large.

use anyhow::Result;
use moodroom_benches::median;
use std::{
    hint::black_box,
    time::{Duration, Instant},
};

const GROWTH: u32 = 10;
/// With the one that warms up, and is not counted.
const FEWEST_SAMPLES: usize = 4;
const MOST_SAMPLES: usize = 200;
const BUDGET: Duration = Duration::from_millis(500);

pub struct Feature {
    pub name: &'static str,
    /// The smaller input's size, and what that counts.
    pub small: (u32, &'static str),
    /// Makes an input of the given size, and times the work `while watch.wants_more()`.
    pub time: fn(u32, &mut Stopwatch) -> Result<()>,
}

#[derive(Default)]
pub struct Stopwatch {
    first_asked: Option<Instant>,
    samples_ms: Vec<f64>,
}

impl Stopwatch {
    pub fn wants_more(&mut self) -> bool {
        let (count, spent) = (self.samples_ms.len(), self.first_asked.get_or_insert_with(Instant::now).elapsed());
        count < FEWEST_SAMPLES || (count < MOST_SAMPLES && spent < BUDGET)
    }

    /// Takes one sample. What the caller does around it is not timed.
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = black_box(work());
        self.samples_ms.push(start.elapsed().as_secs_f64() * 1e3);
        result
    }
}

/// Whether the command line holds no word, or a word of this name.
pub fn is_wanted(name: &str) -> bool {
    let (flags, words): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word.starts_with('-'));
    // `cargo test --all-targets` starts this program too, without the flag.
    flags.iter().any(|flag| flag == "--bench")
        && (words.is_empty() || words.iter().any(|word| name.contains(&word.to_lowercase())))
}

/// Times those that are wanted.
pub fn time(lists: &[&[Feature]]) -> Result<()> {
    let all = || lists.iter().copied().flatten();
    if !all().any(|feature| is_wanted(feature.name)) {
        eprintln!("Passed over: {}", Vec::from_iter(all().map(|feature| feature.name)).join(", "));
        return Ok(());
    }
    println!("{:<18}{:>26}{:>12}{:>16}{:>9}", "median", "input", "ms", "ms at ten times", "growth");
    for &Feature { name, small: (size, unit), time } in all().filter(|feature| is_wanted(feature.name)) {
        let median_ms = |size| {
            let mut watch = Stopwatch::default();
            time(size, &mut watch).map(|()| median(watch.samples_ms.get(1..).unwrap_or_default()))
        };
        let (small, large) = (median_ms(size)?, median_ms(GROWTH * size)?);
        if small == 0.0 {
            println!("{name:<18}{:>26}", "nothing to time");
            continue;
        }
        println!("{name:<18}{:>26}{small:>12.3}{large:>16.3}{:>8.1}x", format!("{size} {unit}"), large / small);
    }
    Ok(())
}
