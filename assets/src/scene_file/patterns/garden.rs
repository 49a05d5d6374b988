//! Blossom, distant leaves and weathered stone.

use super::Texel;
use crate::scene_file::noise::{Noise, ramp, signed};
use fastrand::Rng;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// A petal or a leaf.
struct Fleck {
    middle: Vec2,
    /// Turns an offset from the middle into the fleck's own axes.
    turn: Vec2,
    radii: Vec2,
    color: Vec3,
}

/// Flecks on a card, the first on top. They are sorted into bands along v, so that a texel looks at few.
struct Flecks(Vec<Vec<Fleck>>);

impl Flecks {
    const BANDS: f32 = 64.0;

    fn new(flecks: impl Iterator<Item = Fleck>) -> Self {
        let mut bands = Vec::from_iter((0..Self::BANDS as usize).map(|_| Vec::new()));
        for fleck in flecks {
            let [first, last] = [-1.0, 1.0].map(|side| Self::band(fleck.middle.y + side * fleck.radii.max_element()));
            bands[first..=last].iter_mut().for_each(|band| band.push(Fleck { ..fleck }));
        }
        Self(bands)
    }

    fn band(v: f32) -> usize {
        (v * Self::BANDS).clamp(0.0, Self::BANDS - 1.0) as usize
    }

    /// The colour there, and how far out in its fleck that is, from 0 to 1.
    fn at(&self, at: Vec2) -> Option<(Vec3, f32)> {
        let out = |fleck: &Fleck| (fleck.turn.rotate(at - fleck.middle) / fleck.radii).length_squared();
        self.0[Self::band(at.y)].iter().map(|fleck| (fleck.color, out(fleck))).find(|&(_, out)| out < 1.0)
    }
}

/// Three twigs that hang from the middle of the top edge of a card that is five times as long as wide.
pub(super) fn blossom(rng: &mut Rng, light: Vec3, dark: Vec3) -> impl Fn(Vec2) -> Texel + use<> {
    const WIDTH: f32 = 0.2;
    const WOOD: Vec3 = Vec3::new(0.12, 0.07, 0.06);
    /// Where each ends, across and down.
    const TWIGS: [Vec2; 3] = [Vec2::new(-0.066, 0.78), Vec2::new(0.004, 0.98), Vec2::new(0.066, 0.6)];
    let across = |twig: Vec2, down: f32| twig.x * ramp(-0.1, 0.3, down) + 0.005 * (down * 17.0 + twig.y * 9.0).sin();
    let flower = |index: usize| {
        let twig = TWIGS[index % TWIGS.len()];
        // They come in bunches.
        let down = (((rng.f32() * 22.0).floor() + 0.75 * rng.f32()) / 22.0 * twig.y).max(0.012);
        let middle = Vec2::new(across(twig, down) + 0.019 * signed(rng) * (1.2 - 0.7 * down / twig.y), down);
        let radii = Vec2::new(0.008, 0.005 + 0.003 * rng.f32());
        Fleck { middle, turn: Vec2::from_angle(rng.f32() * TAU), radii, color: light.lerp(dark, rng.f32().powi(2)) }
    };
    let flowers = Flecks::new((0..560).map(flower));
    move |uv| {
        let at = Vec2::new((uv.x - 0.5) * WIDTH, uv.y);
        let is_twig = || TWIGS.iter().any(|&twig| at.y < twig.y && (at.x - across(twig, at.y)).abs() < 0.0014);
        match flowers.at(at) {
            Some((color, out)) => dark.lerp(color, ramp(0.0, 0.3, out)).into(),
            None if is_twig() => WOOD.into(),
            None => Texel { is_solid: false, ..light.lerp(dark, 0.4).into() },
        }
    }
}

/// A bough as it looks from afar: clumps of many small leaves, each lighter at its top.
pub(super) fn foliage(rng: &mut Rng, light: Vec3, dark: Vec3) -> impl Fn(Vec2) -> Texel + use<> {
    const CLUMP: f32 = 0.062;
    let in_disc = |rng: &mut Rng| Vec2::from_angle(rng.f32() * TAU) * rng.f32().sqrt();
    let clumps = [(); 64].map(|()| (0.5 + in_disc(rng) * (0.47 - CLUMP), rng.f32()));
    let leaf = |index: usize| {
        let ((middle, shade), within) = (clumps[index % clumps.len()], in_disc(rng) * rng.f32().powf(0.25));
        let color = light.lerp(dark, ramp(0.1, 0.9, 0.5 * shade + 0.15 * (1.0 + within.y) + 0.2 * rng.f32()));
        let turn = Vec2::from_angle(rng.f32() * TAU);
        Fleck { middle: middle + within * CLUMP, turn, radii: Vec2::new(0.018, 0.009), color }
    };
    let leaves = Flecks::new((0..1200).map(leaf));
    move |uv| leaves.at(uv).map_or(Texel { is_solid: false, ..light.midpoint(dark).into() }, |leaf| leaf.0.into())
}

/// Pitted stone with patches of lichen, and `folds` of carved drapery that run along u.
pub(super) fn stone(rng: &mut Rng, color: Vec3, lichen: Vec3, folds: u8) -> impl Fn(Vec2) -> Texel + use<> {
    let (pits, dents) = (Noise::new(rng, [70, 70], 2), Noise::new(rng, [12, 12], 2));
    let (patches, sweep) = (Noise::new(rng, [4, 4], 4), Noise::new(rng, [2, 4], 1));
    move |uv| {
        let (pit, dent) = (pits.at(uv), dents.at(uv));
        let fold = if folds == 0 { 1.0 } else { ((uv.y * f32::from(folds) + sweep.at(uv)) * TAU / 2.0).sin().abs() };
        let color = color.lerp(lichen, 0.75 * ramp(0.1, 0.8, patches.at(uv) + 0.25 * pit));
        let shade = (1.0 + 0.12 * pit + 0.1 * dent) * (0.72 + 0.28 * fold.sqrt());
        Texel { height: 0.0011 * pit + 0.004 * dent + 0.017 * fold, ..(color * shade).into() }
    }
}
