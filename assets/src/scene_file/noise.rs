//! Chance that is the same on every run.

use fastrand::Rng;
use glam::{FloatExt, Vec2, Vec3};

/// A generator that depends on the name alone.
pub fn rng_for(name: &str) -> Rng {
    Rng::with_seed(name.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into())))
}

/// From −1 to 1.
pub fn signed(rng: &mut Rng) -> f32 {
    2.0 * rng.f32() - 1.0
}

/// A point in the cube from −1 to 1.
pub fn in_cube(rng: &mut Rng) -> Vec3 {
    Vec3::new(signed(rng), signed(rng), signed(rng))
}

/// Eases from 0 at `from` to 1 at `to`.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Value noise from about −1 to 1, which repeats at every whole u and v.
pub struct Noise {
    octaves: Vec<Octave>,
}

struct Octave {
    cells: [usize; 2],
    /// The first column and row come again at the end, so that a look-up need not wrap.
    values: Vec<f32>,
}

impl Noise {
    /// Each octave has twice the `cells` of the one before, and about half its strength.
    pub fn new(rng: &mut Rng, cells: [usize; 2], octaves: u8) -> Self {
        const FALLOFF: f32 = 0.55;
        let octave = |octave: u8| {
            let ([columns, rows], strength) = (cells.map(|count| count << octave), FALLOFF.powi(octave.into()));
            let mut values = Vec::new();
            for _ in 0..rows {
                values.extend((0..columns).map(|_| signed(rng) * strength));
                values.push(values[values.len() - columns]);
            }
            values.extend_from_within(..=columns);
            Octave { cells: [columns, rows], values }
        };
        Self { octaves: (0..octaves).map(octave).collect() }
    }

    #[inline]
    pub fn at(&self, uv: Vec2) -> f32 {
        // Fixed point, whose low bits are the fraction: it wraps with no call to `floor`.
        const ONE: usize = 1 << 16;
        let [u, v] = uv.to_array().map(|along| (along * ONE as f32) as isize as usize % ONE);
        let value = |Octave { cells: [columns, rows], values }: &Octave| {
            let (x, y) = (u * columns, v * rows);
            let [across, down] = [x, y].map(|at| ramp(0.0, 1.0, (at % ONE) as f32 / ONE as f32));
            let row = |first: usize| values[first].lerp(values[first + 1], across);
            let first = y / ONE * (columns + 1) + x / ONE;
            row(first).lerp(row(first + columns + 1), down)
        };
        self.octaves.iter().map(value).sum()
    }
}

#[test]
fn noise_repeats_at_every_whole_step() {
    let noise = Noise::new(&mut rng_for("noise"), [3, 5], 3);
    assert_eq!(noise.at(Vec2::new(0.25, 0.5)), noise.at(Vec2::new(-1.75, 3.5)));
    assert_ne!(noise.at(Vec2::new(0.25, 0.5)), noise.at(Vec2::new(0.75, 0.5)));
}
