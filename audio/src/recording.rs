//! Writes what would be heard to a WAV file, as fast as it can be mixed.

use crate::mixer::{Command, Mixer, PATIENCE, Pace};
use crate::{Error, Event, Programme, RATE};
use std::io::{Seek, Write};
use std::time::Duration;

/// WAV counts its bytes in 32 bits, which is 6.2 hours of this format.
pub(crate) const MAX_HOURS: u64 = 6;
const MAX_FRAMES: u64 = MAX_HOURS * 3600 * RATE as u64;
/// Where [`record`] ends a [live](crate::Track::is_live) track, if it is given no limit.
pub const LIVE_LIMIT: Duration = Duration::from_secs(600);
/// In frames: the fade that ends a recording cut in the middle of a track.
const FINAL_FADE: f32 = 480.0;

/// Records `programme` as 16-bit stereo WAV at [`RATE`], until its list ends or `limit` is reached, and returns
/// the length. With no limit, the composer plays one piece, a list plays once, and a station ends the recording after
/// [`LIVE_LIMIT`].
///
/// Tracks that are skipped go to `on_event`; it is an error if none plays.
pub fn record(
    programme: Programme,
    limit: Option<Duration>,
    output: impl Write + Seek,
    mut on_event: impl FnMut(Event),
) -> Result<Duration, Error> {
    let wanted = limit.map(|limit| (limit.as_secs_f64() * f64::from(RATE)).round() as u64);
    if wanted > Some(MAX_FRAMES) {
        return Err(Error::TooLong);
    }
    let patience = if programme.fall_back { PATIENCE } else { Duration::MAX };
    let repeat = programme.repeat && limit.is_some();
    let mut mixer = Mixer::new(Programme { repeat, ..programme }, Pace::Recording { patience }, limit.is_none());
    mixer.obey(Command::Play);

    let failed = |error: hound::Error| Error::Write(error.to_string());
    let format =
        hound::WavSpec { channels: 2, sample_rate: RATE, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut wav = hound::WavWriter::new(output, format).map_err(failed)?;
    let (mut block, mut written, mut wanted) = (Vec::new(), 0, wanted.unwrap_or(u64::MAX));
    let mut playing = None;
    // One more block follows the end of the list: the one that the limiter holds.
    let mut is_last = false;
    while written < wanted && !is_last {
        is_last = mixer.is_stopped();
        mixer.mix(&mut block);
        for event in mixer.events.drain(..) {
            // A station that changes its title keeps its id.
            if let (Event::Track(track), None) = (&event, limit)
                && playing.replace(track.id.clone()).as_ref() != Some(&track.id)
            {
                wanted = if track.is_live { written + LIVE_LIMIT.as_secs() * u64::from(RATE) } else { u64::MAX };
            }
            match event {
                Event::Problem(problem) if problem.is_fatal() && written == 0 => return Err(problem),
                event => on_event(event),
            }
        }
        block.truncate((wanted - written).min(block.len() as u64) as usize);
        let mut samples = wav.get_i16_writer(2 * block.len() as u32);
        for frame in &block {
            let scale = ((wanted - written) as f32 / FINAL_FADE).min(1.0) * -f32::from(i16::MIN);
            frame.iter().for_each(|sample| samples.write_sample((sample * scale).round() as i16));
            written += 1;
        }
        samples.flush().map_err(failed)?;
        if written > MAX_FRAMES {
            return Err(Error::TooLong);
        }
    }
    wav.finalize().map_err(failed)?;
    Ok(Duration::from_secs(written) / RATE)
}
