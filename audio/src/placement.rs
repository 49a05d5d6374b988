//! Makes the music come from a loudspeaker's place in a room.

use crate::Frame;

/// In metres: within this distance the sound is at its full level.
const NEAR: f32 = 1.5;
/// The share that reaches the ears by way of the walls, which is as loud everywhere and keeps its stereo.
const DIFFUSE: f32 = 0.35;
/// How much of its power the head takes from the far ear.
const SHADOW: f32 = 0.9;
/// Per frame: a low-pass filter at 1.7 kHz, and a glide with a time constant of 50 ms.
const DULLING: f32 = 0.2;
const GLIDE: f32 = 4e-4;

/// For each ear: the gains of its own channel, of the direct sound, and of that sound without its treble.
type Gains = [[f32; 3]; 2];
const PLAIN: Gains = [[1.0, 0.0, 0.0]; 2];

pub(crate) struct Placement {
    gains: Gains,
    target: Gains,
    dulled: f32,
}

impl Placement {
    pub fn new() -> Self {
        Self { gains: PLAIN, target: PLAIN, dulled: 0.0 }
    }

    /// `place` is in the listener's view space.
    pub fn go(&mut self, place: Option<[f32; 3]>) {
        self.target = place.map_or(PLAIN, |[x, y, z]| {
            // Inside the head a sound has no side.
            let distance = x.hypot(y).hypot(z).max(0.3);
            let direct = (1.0 - DIFFUSE) * (NEAR / distance).min(1.0);
            [-x / distance, x / distance].map(|facing| {
                let level = direct * (1.0 + SHADOW * facing).sqrt();
                // Treble does not bend round the head, nor round the ears from behind.
                let hidden = (0.7 * (-facing).max(0.0) + 0.5 * (z / distance).max(0.0)).min(0.8);
                [DIFFUSE, level * (1.0 - hidden), level * hidden]
            })
        });
    }

    pub fn apply(&mut self, block: &mut [Frame]) {
        if self.gains == PLAIN && self.target == PLAIN {
            return;
        }
        for frame in block {
            let direct = (frame[0] + frame[1]) / 2.0;
            // The constant keeps silence out of the denormal numbers.
            self.dulled += DULLING * (direct + 1e-12 - self.dulled);
            for ((sample, gains), target) in frame.iter_mut().zip(&mut self.gains).zip(self.target) {
                for (gain, target) in gains.iter_mut().zip(target) {
                    *gain = if (target - *gain).abs() < 5e-4 { target } else { *gain + GLIDE * (target - *gain) };
                }
                *sample = gains[0] * *sample + gains[1] * direct + gains[2] * self.dulled;
            }
        }
    }
}

#[test]
fn sound_is_louder_on_the_speakers_side_and_quieter_far_away() {
    let heard = |place| {
        let (mut placement, mut block) = (Placement::new(), vec![[1.0; 2]; crate::RATE as usize]);
        placement.go(place);
        placement.apply(&mut block);
        assert!(block.windows(2).all(|pair| (pair[1][0] - pair[0][0]).abs() < 1e-3), "it steps");
        block[block.len() - 1]
    };
    let [left, right] = heard(Some([1.0, 0.0, 0.0]));
    assert!(right > 2.0 * left && heard(Some([-1.0, 0.0, 0.0])) == [right, left]);
    let ([near, _], [far, _]) = (heard(Some([0.0, 0.0, -1.0])), heard(Some([0.0, 0.0, -6.0])));
    assert!((near - 1.0).abs() < 1e-3 && (far - 0.5125).abs() < 1e-3);
    assert!(heard(None) == [1.0; 2] && heard(Some([0.0; 3]))[0].is_finite());
}
