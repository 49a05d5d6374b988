//! When to open the GPU afresh after a fault, and when to give up.

use std::time::{Duration, Instant};

/// Before each try. A driver that is resetting offers no device for a few seconds.
const PAUSES: [Duration; 5] = [
    Duration::ZERO,
    Duration::from_millis(500),
    Duration::from_secs(1),
    Duration::from_secs(2),
    Duration::from_secs(4),
];
/// A device that has worked for this long was sound, and its fault is a new one.
const PROBATION: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Recovery {
    /// Since a device was last sound.
    tries: usize,
    latest_try: Option<Instant>,
}

impl Recovery {
    /// Notes a fault, and says whether there will be another try.
    pub fn plan(&mut self, now: Instant) -> bool {
        if self.latest_try.is_some_and(|then| now > then + PROBATION) {
            self.tries = 0;
        }
        self.latest_try = PAUSES.get(self.tries).map(|pause| now + *pause);
        self.tries += 1;
        self.latest_try.is_some()
    }

    /// Whether the pause before the planned try is over.
    pub fn is_due(&self, now: Instant) -> bool {
        self.latest_try.is_some_and(|at| at <= now)
    }
}

#[test]
fn tries_slow_down_and_end_unless_a_device_lasts() {
    let after = |gap: Duration| {
        let (mut recovery, start) = (Recovery::default(), Instant::now());
        (0..20).take_while(|fault| recovery.plan(start + gap * *fault)).count()
    };
    assert_eq!([after(Duration::from_secs(5)), after(2 * PROBATION)], [PAUSES.len(), 20]);

    let (mut recovery, now) = (Recovery::default(), Instant::now());
    assert!(!recovery.is_due(now) && recovery.plan(now) && recovery.is_due(now));
    assert!(recovery.plan(now) && !recovery.is_due(now) && recovery.is_due(now + PAUSES[1]));
}
