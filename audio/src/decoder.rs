//! Turns the bytes of an audio file or stream into stereo samples.

use crate::playlist::Sound;
use crate::{Error, Frame, Track, tags};
use std::f32::consts::FRAC_1_SQRT_2;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::ops::RangeInclusive;
use std::path::Path;
use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP3, CODEC_ID_OPUS};
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as MediaError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

/// Sample rates outside these, in hertz, come from a damaged header.
const RATES: RangeInclusive<u32> = 1_000..=768_000;
/// This many undecodable packets in a row end a track.
const MAX_BAD_PACKETS: usize = 200;
/// Float files may go past full scale, but a sample beyond this is damage.
const MAX_SAMPLE: f32 = 16.0;

/// Decodes MP3, FLAC, Vorbis, AAC, ALAC or WAV to stereo, at the file's own rate.
pub struct Decoder {
    name: String,
    format: Box<dyn FormatReader>,
    codec: Codec,
    track: Track,
    interleaved: Vec<f32>,
    has_sounded: bool,
}

struct Codec {
    decoder: Box<dyn AudioDecoder>,
    track_id: u32,
    /// For MP3, the frames of encoder padding still to be dropped. Left to itself, symphonia drops everything
    /// past the length it expects, which is a guess for a file with no Xing header.
    mp3_padding: Option<usize>,
}

impl Decoder {
    /// Opens a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|cause| Error::Open { path: path.into(), cause })?;
        Self::new(file, &path.to_string_lossy())
    }

    /// Reads bytes that cannot seek. An M4A file whose index is at its end cannot be played this way.
    pub fn stream(bytes: impl Read + Send + Sync + 'static, name: &str) -> Result<Self, Error> {
        Self::new(ReadOnlySource::new(bytes), name)
    }

    /// Reads from any byte source. `name` appears in errors, and its last part is the title if there is no tag.
    pub fn new(mut bytes: impl MediaSource + 'static, name: &str) -> Result<Self, Error> {
        let failed = |cause| Error::Decode { name: name.into(), cause };
        let title = Path::new(name).file_stem().map_or(name.into(), |stem| stem.to_string_lossy().into());
        let mut track = Track { title, artist: None };
        if bytes.is_seekable() {
            tags::read_wav(&mut bytes, &mut track).map_err(|error| failed(error.to_string()))?;
        }
        let stream = MediaSourceStream::new(Box::new(bytes), Default::default());
        let mut format = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(|error| failed(explain(&error)))?;
        let codec = Codec::of(&*format).map_err(failed)?;
        tags::read(format.metadata(), &mut track);
        Ok(Self { name: name.into(), format, codec, track, interleaved: Vec::new(), has_sounded: false })
    }

    /// The title and artist. They change on the way through a chained Ogg stream.
    pub fn track(&self) -> &Track {
        &self.track
    }

    /// Replaces `frames` with the next few, and returns their rate in hertz, or `None` at the end.
    pub fn read(&mut self, frames: &mut Vec<Frame>) -> Result<Option<u32>, Error> {
        frames.clear();
        let rate = self.decode(frames).map_err(|cause| Error::Decode { name: self.name.clone(), cause })?;
        if rate.is_none() && !self.has_sounded {
            return Err(Error::Decode { name: self.name.clone(), cause: "it holds no sound".into() });
        }
        self.has_sounded = true;
        Ok(rate)
    }

    fn decode(&mut self, frames: &mut Vec<Frame>) -> Result<Option<u32>, String> {
        let mut bad_packets = 0;
        while bad_packets < MAX_BAD_PACKETS {
            let packet = match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.codec.track_id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return Ok(None),
                // Recordings of streams, and WAV files written to a pipe, end wherever they end.
                Err(MediaError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
                Err(MediaError::ResetRequired) => {
                    self.codec = Codec::of(&*self.format)?;
                    tags::read(self.format.metadata(), &mut self.track);
                    continue;
                }
                Err(error) => return Err(explain(&error)),
            };
            let Ok(audio) = self.codec.decoder.decode(&packet) else {
                bad_packets += 1;
                continue;
            };
            let (rate, weights) = (audio.spec().rate(), downmix(audio.spec().channels()));
            if !RATES.contains(&rate) || weights.is_empty() {
                return Err(format!("its header is damaged: {} channels at {rate} Hz", weights.len()));
            }
            audio.copy_to_vec_interleaved(&mut self.interleaved);
            frames.extend(self.interleaved.chunks_exact(weights.len()).map(|samples| mix(samples, &weights)));
            if let Some(padding) = &mut self.codec.mp3_padding {
                let dropped = (packet.trim_end.get() as usize).min(*padding).min(frames.len());
                *padding -= dropped;
                frames.truncate(frames.len() - dropped);
                frames.drain(..(packet.trim_start.get() as usize).min(frames.len()));
            }
            if !frames.is_empty() {
                return Ok(Some(rate));
            }
        }
        Err("its audio is damaged".into())
    }
}

impl Sound for Decoder {
    fn track(&self) -> &Track {
        self.track()
    }

    fn read(&mut self, frames: &mut Vec<Frame>) -> Result<Option<u32>, Error> {
        self.read(frames)
    }
}

impl Codec {
    fn of(format: &dyn FormatReader) -> Result<Self, String> {
        let track = format.default_track(TrackType::Audio).ok_or("it has no audio track")?;
        let parameters = track.codec_params.as_ref().and_then(|all| all.audio()).ok_or("its codec is unknown")?;
        if parameters.codec == CODEC_ID_OPUS {
            return Err("Opus is not supported yet".into());
        }
        let mp3_padding = (parameters.codec == CODEC_ID_MP3).then_some(track.padding.unwrap_or(0) as usize);
        let options = AudioDecoderOptions::default().gapless(mp3_padding.is_none());
        let decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &options);
        Ok(Self { decoder: decoder.map_err(|error| explain(&error))?, track_id: track.id, mp3_padding })
    }
}

fn explain(error: &MediaError) -> String {
    match error {
        MediaError::Unsupported(detail) => format!("it is not MP3, FLAC, Vorbis, AAC, ALAC or WAV audio ({detail})"),
        MediaError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            "it is cut short, or is not audio".into()
        }
        _ => error.to_string(),
    }
}

fn mix(samples: &[f32], weights: &[Frame]) -> Frame {
    samples.iter().zip(weights).fold([0.0; 2], |[left, right], (&sample, weight)| {
        let sample = if sample.abs() <= MAX_SAMPLE { sample } else { 0.0 };
        [left + sample * weight[0], right + sample * weight[1]]
    })
}

/// How much of each channel goes left and right: the centre and surrounds at -3 dB, scaled to keep the power.
fn downmix(channels: &Channels) -> Vec<Frame> {
    use Position as P;
    let left = P::REAR_LEFT | P::SIDE_LEFT | P::FRONT_LEFT_CENTER | P::TOP_FRONT_LEFT | P::TOP_REAR_LEFT;
    let right = P::REAR_RIGHT | P::SIDE_RIGHT | P::FRONT_RIGHT_CENTER | P::TOP_FRONT_RIGHT | P::TOP_REAR_RIGHT;
    let weight = |position: Position| match position {
        P::FRONT_LEFT => [1.0, 0.0],
        P::FRONT_RIGHT => [0.0, 1.0],
        P::LFE1 | P::LFE2 => [0.5; 2],
        _ if left.contains(position) => [FRAC_1_SQRT_2, 0.0],
        _ if right.contains(position) => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    };
    let weights: Vec<Frame> = match (channels, channels.count()) {
        (_, 1) => vec![[1.0; 2]],
        (Channels::Positioned(positions), 3..) => positions.iter().map(weight).collect(),
        (_, count) => [[1.0, 0.0], [0.0, 1.0]].into_iter().cycle().take(count).collect(),
    };
    let scale = weights.iter().map(|[left, _]| left * left).sum::<f32>().max(1.0).sqrt().recip();
    weights.into_iter().map(|weight| weight.map(|side| side * scale)).collect()
}
