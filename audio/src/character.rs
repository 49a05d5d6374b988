//! What a track sounds like (its tempo, mode, energy and brightness), and how well that suits a mood.

use crate::loudness::Meter;
use crate::{Decoder, Frame, Mood};
use realfft::RealFftPlanner;
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

/// Where a track is listened to, as shares of its length. One place alone may be in another key.
const EXCERPTS: [f64; 3] = [0.1, 0.35, 0.7];
/// In seconds: the length of each, and the least sound that says anything.
const EXCERPT: f64 = 10.0;
const SHORTEST: f32 = 0.5;
/// Sound is averaged down to about this rate, in hertz, and its spectrum is used up to `HIGHEST`.
const ANALYSIS_RATE: u32 = 22_050;
const HIGHEST: f32 = 8_000.0;
/// Spectra a second for finding onsets, and the bands that they are summed into.
const ONSET_RATE: f32 = 86.0;
const BANDS: usize = 32;
/// The [`Character::attack`] of music that is neither still nor busy.
const USUAL_ATTACK: f32 = 45.0;
/// How well each degree fits a major and a minor key (Krumhansl and Kessler, 1982).
const KEY_PROFILES: [[f32; 12]; 2] = [
    [6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88],
    [6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17],
];

/// What a stretch of music sounds like.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Character {
    /// Beats a minute.
    pub tempo: f32,
    /// From -1 (clearly minor) to 1 (clearly major).
    pub mode: f32,
    /// In LUFS.
    pub loudness: f32,
    /// How much new sound sets in, in decibels a second averaged over the spectrum. It does not depend on the level.
    pub attack: f32,
    /// The centroid of the spectrum, in hertz.
    pub brightness: f32,
}

impl Character {
    /// Listens to half a minute, from three places in a track. Silence has no character.
    pub fn of_track(mut decoder: Decoder) -> Option<Self> {
        let length = decoder.track().duration.unwrap_or_default().as_secs_f64();
        let (mut heard, mut frames, mut rate) = (Vec::new(), Vec::new(), None);
        for (count, share) in (1..).zip(EXCERPTS) {
            if length > 4.0 * EXCERPT {
                decoder.skip_near(share * length);
            }
            while let Ok(Some(own_rate)) = decoder.read(&mut frames)
                && *rate.get_or_insert(own_rate) == own_rate
                && (heard.len() as f64) < f64::from(count) * EXCERPT * f64::from(own_rate)
            {
                heard.extend_from_slice(&frames);
            }
        }
        Self::of(&heard, rate?)
    }

    /// Measures sound at `rate` hertz. Silence, or less than half a second, has no character.
    pub fn of(frames: &[Frame], rate: u32) -> Option<Self> {
        let mut meter = Meter::new(rate);
        meter.add(frames);
        let loudness = meter.loudness().filter(|_| rate >= 1000 && frames.len() as f32 > SHORTEST * rate as f32)?.lufs;
        let step = (rate / ANALYSIS_RATE).max(1) as usize;
        // At one level, so that the measures below do not depend on it.
        let scale = 10f32.powf(-loudness / 20.0) / (2 * step) as f32;
        let mono: Vec<f32> = frames.chunks(step).map(|run| scale * run.as_flattened().iter().sum::<f32>()).collect();
        let rate = rate as f32 / step as f32;
        let hop = (rate / ONSET_RATE).round();
        let (onsets, brightness) = onsets_and_brightness(&mono, rate, hop as usize);
        let attack = onsets.iter().sum::<f32>() / onsets.len().max(1) as f32 * rate / hop;
        Some(Self { tempo: tempo(&onsets, rate / hop, attack), mode: mode(&mono, rate), loudness, attack, brightness })
    }

    /// How far the music is from what suits `mood`: 0 is a perfect fit, and 1 a poor one.
    pub fn distance(&self, mood: Mood) -> f32 {
        // Each from -1 to 1: pace, mode, energy and brightness.
        let ideal: [f32; 4] = match mood {
            Mood::Awe => [-0.7, 0.6, 0.0, -0.3],
            Mood::Amusement => [0.4, 0.8, 0.2, 0.3],
            Mood::Contentment => [-0.4, 0.8, -0.6, -0.4],
            Mood::Excitement => [0.8, 0.7, 0.8, 0.7],
            Mood::Anger => [0.8, -0.7, 0.8, 0.6],
            Mood::Disgust => [0.0, -0.4, 0.1, 0.0],
            Mood::Fear => [0.2, -0.8, -0.4, -0.4],
            Mood::Sadness => [-0.8, -0.8, -0.8, -0.6],
            Mood::Other => [0.0; 4],
        };
        let busyness = ((self.attack / USUAL_ATTACK).max(1e-3).log2() / 0.7).clamp(-1.0, 1.0);
        // A beat is easily taken for one of twice or half its speed, so the onsets have a say in the pace.
        let pace = 0.6 * ((self.tempo / 100.0).log2() / 0.6).clamp(-1.0, 1.0) + 0.4 * busyness;
        let energy = 0.6 * ((self.loudness + 18.0) / 8.0).clamp(-1.0, 1.0) + 0.4 * busyness;
        let own = [pace, self.mode, energy, (self.brightness / 1100.0).max(1e-3).log2().clamp(-1.0, 1.0)];
        let weighted = own.iter().zip(ideal).zip([0.3, 0.25, 0.3, 0.15]);
        weighted.map(|((own, ideal), weight)| weight * (own - ideal).powi(2)).sum::<f32>().sqrt()
    }
}

/// Gives `each` the magnitude spectrum of every window of about `seconds`, and the hertz between its bins.
fn spectra(mono: &[f32], rate: f32, seconds: f32, hop: usize, mut each: impl FnMut(&[f32], f32)) {
    let size = 1 << (rate * seconds).log2().round() as u32;
    let transform = RealFftPlanner::<f32>::new().plan_fft_forward(size);
    let hann: Vec<f32> = (0..size).map(|n| (PI * n as f32 / size as f32).sin().powi(2) * 4.0 / size as f32).collect();
    let (mut input, mut bins) = (transform.make_input_vec(), transform.make_output_vec());
    let (mut scratch, spacing) = (transform.make_scratch_vec(), rate / size as f32);
    let mut magnitudes = vec![0.0; bins.len().min((HIGHEST / spacing) as usize)];
    for window in mono.windows(size).step_by(hop) {
        input.iter_mut().zip(window).zip(&hann).for_each(|((input, sample), weight)| *input = sample * weight);
        transform.process_with_scratch(&mut input, &mut bins, &mut scratch).expect("the buffers are its own");
        magnitudes.iter_mut().zip(&bins).for_each(|(magnitude, bin)| *magnitude = bin.norm_sqr().sqrt());
        each(&magnitudes, spacing);
    }
}

/// The mean rise of the bands at each hop, in decibels, and the centroid of the whole spectrum.
fn onsets_and_brightness(mono: &[f32], rate: f32, hop: usize) -> (Vec<f32>, f32) {
    let (mut onsets, mut before, mut moment, mut total) = (Vec::new(), None::<[f32; BANDS]>, 0.0, 0.0);
    spectra(mono, rate, 0.046, hop, |magnitudes, spacing| {
        // Bands widen with frequency, as the ear's do. The floor keeps noise from counting.
        let edge = |band: usize| band * band * magnitudes.len() / (BANDS * BANDS);
        let bands: [f32; BANDS] = std::array::from_fn(|band| {
            20.0 * (magnitudes[edge(band)..edge(band + 1)].iter().sum::<f32>() + 0.02).log10()
        });
        if let Some(before) = before.replace(bands) {
            onsets.push(
                bands.iter().zip(before).map(|(now, before)| (now - before).max(0.0)).sum::<f32>() / BANDS as f32,
            );
        }
        moment += spacing * (0u16..).zip(magnitudes).map(|(bin, level)| f32::from(bin) * level).sum::<f32>();
        total += magnitudes.iter().sum::<f32>();
    });
    (onsets, moment / total.max(1e-9))
}

/// The beat whose multiples the onsets repeat at most, with a leaning to the tempos that people tap (Ellis, 2007).
/// Busier music is likelier to be fast.
fn tempo(onsets: &[f32], rate: f32, attack: f32) -> f32 {
    let likeliest = (110.0 * attack / USUAL_ATTACK).clamp(95.0, 150.0);
    let mean = onsets.iter().sum::<f32>() / onsets.len().max(1) as f32;
    // Smoothed, since a beat is seldom a whole number of hops.
    let pulse: Vec<f32> = onsets.windows(3).map(|three| (three[0] + 2.0 * three[1] + three[2]) / 4.0 - mean).collect();
    let likeness: Vec<f32> = (0..(5.0 * rate) as usize)
        .map(|lag| pulse.iter().zip(pulse.iter().skip(lag)).map(|(early, late)| early * late).sum())
        .collect();
    let score = |tempo: f32| {
        let at = |beats: f32| likeness[(beats * 60.0 * rate / tempo).round() as usize];
        (at(1.0) + 0.5 * at(2.0) + 0.25 * at(3.0) + 0.25 * at(4.0)) * (-0.5 * (tempo / likeliest).log2().powi(2)).exp()
    };
    (50..=200u8).map(f32::from).max_by(|a, b| score(*a).total_cmp(&score(*b))).unwrap_or_default()
}

/// By how much the best major key fits the spectrum's peaks better than the best minor one.
fn mode(mono: &[f32], rate: f32) -> f32 {
    let mut chroma = [0.0; 12];
    spectra(mono, rate, 0.37, (0.25 * rate) as usize, |magnitudes, spacing| {
        for (bin, three) in magnitudes.windows(3).enumerate() {
            let hertz = (bin + 1) as f32 * spacing;
            if (60.0..2000.0).contains(&hertz) && three[1] > three[0].max(three[2]) {
                chroma[(12.0 * (hertz / 440.0).log2() + 69.0).round() as usize % 12] += three[1];
            }
        }
    });
    let centred = |values: [f32; 12]| {
        let deviations = values.map(|value| value - values.iter().sum::<f32>() / 12.0);
        let size = deviations.iter().map(|deviation| deviation * deviation).sum::<f32>().sqrt().max(1e-9);
        deviations.map(|deviation| deviation / size)
    };
    let chroma = centred(chroma);
    let [major, minor] = KEY_PROFILES.map(centred).map(|profile| {
        let fit = |tonic: usize| (0..12).map(|degree| profile[degree] * chroma[(tonic + degree) % 12]).sum::<f32>();
        (0..12).map(fit).fold(-1.0, f32::max)
    });
    ((major - minor) / 0.2).clamp(-1.0, 1.0)
}
