//! One audio track of a container: its decoder, and where its packets lie in time.

use super::edits::Edit;
use super::{downmix, explain};
use crate::Frame;
use std::ops::RangeInclusive;
use std::sync::LazyLock;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_MP3, CODEC_ID_OPUS};
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::codecs::registry::CodecRegistry;
use symphonia::core::formats::{FormatReader, TrackType, well_known::FORMAT_ID_OGG};
use symphonia::core::packet::Packet;

/// Sample rates outside these, in hertz, come from a damaged header.
const RATES: RangeInclusive<u32> = 1_000..=768_000;

static CODECS: LazyLock<CodecRegistry> = LazyLock::new(|| {
    let mut codecs = CodecRegistry::new();
    symphonia::default::register_enabled_codecs(&mut codecs);
    codecs.register_audio_decoder::<symphonia_adapter_libopus::OpusDecoder>();
    codecs
});

/// Times are in seconds from the first frame that is meant to be heard.
pub(super) struct Codec {
    pub decoder: Box<dyn AudioDecoder>,
    pub track_id: u32,
    /// As the header gives it.
    pub length: Option<f64>,
    /// The header's length is only a guess, as for an MP3 with no Xing header.
    pub is_length_guessed: bool,
    /// The track is AAC, and what lies outside its length is padding.
    pub is_padded: bool,
    /// For MP3, the frames of encoder padding still to be dropped. Left to itself, symphonia drops everything
    /// past the length it expects, even if that is a guess.
    mp3_padding: Option<usize>,
    /// The seconds in a tick of the container's clock, and the tick at time zero.
    tick: f64,
    origin: f64,
    interleaved: Vec<f32>,
}

impl Codec {
    /// `gapless` is iTunes' delay and length in frames.
    pub fn of(format: &dyn FormatReader, edits: &[Edit], gapless: Option<[u64; 2]>) -> Result<Self, String> {
        let track = format.default_track(TrackType::Audio).ok_or("it has no audio track")?;
        let parameters = track.codec_params.as_ref().and_then(|all| all.audio()).ok_or("its codec is unknown")?;
        let mp3_padding = (parameters.codec == CODEC_ID_MP3).then_some(track.padding.unwrap_or(0) as usize);
        let options = AudioDecoderOptions::default().gapless(mp3_padding.is_none());
        let decoder = CODECS.make_audio_decoder(parameters, &options).map_err(|error| explain(&error))?;

        let tick = track.time_base.map_or(0.0, |base| f64::from(base.numer.get()) / f64::from(base.denom.get()));
        let ticks = track.duration.map(|ticks| ticks.get()).or(track.num_frames).filter(|&ticks| ticks > 0);
        let whole = ticks.map(|ticks| ticks as f64 * tick).or_else(|| {
            let container = format.media_info();
            Some(container.time_base?.calc_duration(container.duration?)?.as_secs_f64()).filter(|&length| length > 0.0)
        });
        let edit = edits.iter().find(|edit| edit.track_id == track.id).map(|edit| (edit.start, edit.length));
        let heard = gapless.map(|[delay, length]| (delay, length as f64 * tick)).or(edit);
        let heard = heard.filter(|_| parameters.codec == CODEC_ID_AAC && tick > 0.0);
        let (origin, length) = match heard {
            // Ogg's clock counts the frames that an Opus decoder skips.
            None if parameters.codec == CODEC_ID_OPUS && format.format_info().format == FORMAT_ID_OGG => {
                let skipped = f64::from(track.delay.unwrap_or(0));
                (track.start_ts.get().max(0) as f64 + skipped, whole.map(|whole| whole - skipped * tick))
            }
            None => (track.start_ts.get().max(0) as f64, whole),
            Some((delay, length)) => {
                let rest = whole.map(|whole| whole - delay as f64 * tick);
                (delay as f64, rest.into_iter().chain([length]).filter(|&length| length > 0.0).reduce(f64::min))
            }
        };
        Ok(Self {
            decoder,
            track_id: track.id,
            length,
            is_length_guessed: mp3_padding.is_some() && track.delay.is_none(),
            is_padded: heard.is_some(),
            mp3_padding,
            tick,
            origin,
            interleaved: Vec::new(),
        })
    }

    /// When a packet's sound starts and ends.
    pub fn span(&self, packet: &Packet) -> [f64; 2] {
        let first = packet.pts.get() as f64 - self.origin;
        let [early, ticks, late] = [packet.trim_start, packet.dur, packet.trim_end].map(|ticks| ticks.get() as f64);
        // symphonia 0.6 counts what is to be trimmed in an MP3 packet's duration, and in no other's.
        let end = self.mp3_padding.map_or(early + ticks, |padding| ticks - late.min(padding as f64));
        [early, end].map(|ticks| (first + ticks) * self.tick)
    }

    pub fn tick_at(&self, seconds: f64) -> i64 {
        (seconds / self.tick + self.origin) as i64
    }

    /// Puts a packet's sound in `frames`, and returns its rate, or `None` for a damaged packet.
    pub fn decode(&mut self, packet: &Packet, frames: &mut Vec<Frame>) -> Result<Option<u32>, String> {
        let Ok(audio) = self.decoder.decode(packet) else { return Ok(None) };
        let (rate, weights) = (audio.spec().rate(), downmix::weights(audio.spec().channels()));
        if !RATES.contains(&rate) || weights.is_empty() {
            return Err(format!("its header is damaged: {} channels at {rate} Hz", weights.len()));
        }
        audio.copy_to_vec_interleaved(&mut self.interleaved);
        frames.extend(self.interleaved.chunks_exact(weights.len()).map(|samples| downmix::mix(samples, &weights)));
        if let Some(padding) = &mut self.mp3_padding {
            let dropped = (packet.trim_end.get() as usize).min(*padding).min(frames.len());
            *padding -= dropped;
            frames.truncate(frames.len() - dropped);
            frames.drain(..(packet.trim_start.get() as usize).min(frames.len()));
        }
        Ok(Some(rate))
    }
}
