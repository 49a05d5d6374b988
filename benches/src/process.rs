//! What the system says of this process. Linux alone says it.

use std::fs::{read_dir, read_to_string};

/// Under this many ticks of 10 ms, their rounding would pass for other programs' work.
const FEWEST_TICKS: f64 = 40.0;

pub fn peak_rss_mb() -> Option<f64> {
    let status = read_to_string("/proc/self/status").ok()?;
    let kib = *numbers(status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?).first()?;
    Some((kib / 1024.0).round())
}

/// Where the cores' time has gone so far.
pub struct Usage {
    /// Ticks of all cores: in all, at work, and at work for this process.
    ticks: [f64; 3],
    /// Nanoseconds that this process's threads ran, and that they waited for a core.
    threads: [f64; 2],
}

impl Usage {
    pub fn now() -> Option<Self> {
        let cores = numbers(read_to_string("/proc/stat").ok()?.lines().next()?);
        let (all, idle) = (cores.get(..8)?.iter().sum(), cores[3] + cores[4]);
        let own = numbers(read_to_string("/proc/self/stat").ok()?.rsplit_once(')')?.1).get(10..12)?.iter().sum();
        let threads = read_dir("/proc/self/task")
            .ok()?
            .filter_map(|thread| read_to_string(thread.ok()?.path().join("schedstat")).ok())
            .filter_map(|text| numbers(&text).first_chunk().copied())
            .fold([0.0; 2], |sum, [ran, waited]| [sum[0] + ran, sum[1] + waited]);
        Some(Self { ticks: [all, all - idle, own], threads })
    }

    /// The share of the CPU that this process has lost to others since `earlier`. It takes both that others ran and
    /// that this one waited: others may be on cores that it does not need, and its own threads wait for each other.
    pub fn contention_since(&self, earlier: &Self) -> Option<f64> {
        let [all, busy, own] = std::array::from_fn(|index| self.ticks[index] - earlier.ticks[index]);
        let [ran, waited] = std::array::from_fn(|index| self.threads[index] - earlier.threads[index]);
        (all >= FEWEST_TICKS && ran > 0.0).then(|| ((busy - own) / all).min(waited / (ran + waited)).clamp(0.0, 1.0))
    }
}

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn contention_needs_other_work_and_waiting() {
    let since =
        |ticks, threads| Usage { ticks, threads }.contention_since(&Usage { ticks: [0.0; 3], threads: [0.0; 2] });
    assert_eq!(since([200.0, 200.0, 100.0], [1e9, 1e9]), Some(0.5));
    assert_eq!(since([200.0, 200.0, 100.0], [1e9, 0.0]), Some(0.0));
    assert_eq!(since([200.0, 200.0, 200.0], [2e9, 2e9]), Some(0.0));
    assert_eq!(since([4.0, 4.0, 2.0], [2e7, 2e7]), None);
}
