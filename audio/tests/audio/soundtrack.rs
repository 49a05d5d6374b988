use crate::until;
use moodroom_audio::{RATE, Soundtrack};
use std::io::{Read, pipe, repeat};
use std::time::Duration;

#[test]
fn the_clock_waits_for_the_sound_and_ends_with_it() {
    let (mut sound, (stalled, _writer)) = (Soundtrack::new(), pipe().unwrap());
    sound.start(stalled, Duration::from_secs(7));
    assert!(sound.position() == Duration::from_secs(7) && !sound.has_ended());

    sound.start(repeat(0).take(8 * u64::from(RATE) / 4), Duration::from_secs(60));
    let mut positions = Vec::new();
    until(|| {
        positions.push(sound.position());
        sound.has_ended()
    });
    assert_eq!([positions[0], sound.position()].map(|time| time.as_millis()), [60_000, 60_250]);
    assert!(positions.iter().all(|time| (60_000..=60_250).contains(&time.as_millis())), "{positions:?}");
}
