//! Blossom, distant leaves and weathered stones.

use super::Texel;
use crate::scene_file::{
    library::Color,
    noise::{Noise, ramp, signed},
};
use fastrand::Rng;
use glam::{FloatExt, IVec2, UVec2, Vec2, Vec3};
use std::f32::consts::TAU;

/// A petal or a leaf.
struct Fleck {
    middle: Vec2,
    /// Turns an offset from the middle into the fleck's own axes.
    turn: Vec2,
    radii: Vec2,
    color: Vec3,
}

/// Flecks on a card, the first on top. They are sorted into the squares of a grid, so that a texel looks at few.
struct Flecks(Vec<Vec<Fleck>>);

impl Flecks {
    const SIDE: u32 = 48;

    fn new(flecks: impl Iterator<Item = Fleck>) -> Self {
        let mut squares = Vec::from_iter((0..Self::SIDE * Self::SIDE).map(|_| Vec::new()));
        for fleck in flecks {
            let [first, last] = [-1.0, 1.0].map(|side| Self::square(fleck.middle + side * fleck.radii.max_element()));
            for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
                squares[(y * Self::SIDE + x) as usize].push(Fleck { ..fleck });
            }
        }
        Self(squares)
    }

    fn square(at: Vec2) -> UVec2 {
        (at * Self::SIDE as f32).as_uvec2().min(UVec2::splat(Self::SIDE - 1))
    }

    /// The colour there, and how far out in its fleck that is, from 0 to 1.
    fn at(&self, at: Vec2) -> Option<(Vec3, f32)> {
        let out = |fleck: &Fleck| (fleck.turn.rotate(at - fleck.middle) / fleck.radii).length_squared();
        let near = &self.0[Self::square(at).dot(UVec2::new(1, Self::SIDE)) as usize];
        near.iter().map(|fleck| (fleck.color, out(fleck))).find(|&(_, out)| out < 1.0)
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
pub(super) fn foliage(rng: &mut Rng, light: Vec3, dark: Vec3, leaves: Option<u16>) -> impl Fn(Vec2) -> Texel + use<> {
    const CLUMP: f32 = 0.062;
    const USUAL_LEAVES: u16 = 1200;
    let count = leaves.unwrap_or(USUAL_LEAVES);
    let radii = Vec2::new(0.018, 0.009) * (f32::from(USUAL_LEAVES) / f32::from(count.max(USUAL_LEAVES / 4))).sqrt();
    let in_disc = |rng: &mut Rng| Vec2::from_angle(rng.f32() * TAU) * rng.f32().sqrt();
    let clumps = [(); 64].map(|()| (0.5 + in_disc(rng) * (0.47 - CLUMP), rng.f32()));
    let leaf = |index: usize| {
        let ((middle, shade), within) = (clumps[index % clumps.len()], in_disc(rng) * rng.f32().powf(0.25));
        let color = light.lerp(dark, ramp(0.1, 0.9, 0.5 * shade + 0.15 * (1.0 + within.y) + 0.2 * rng.f32()));
        let turn = Vec2::from_angle(rng.f32() * TAU);
        Fleck { middle: middle + within * CLUMP, turn, radii, color }
    };
    let leaves = Flecks::new((0..count.into()).map(leaf));
    move |uv| leaves.at(uv).map_or(Texel { is_solid: false, ..light.midpoint(dark).into() }, |leaf| leaf.0.into())
}

/// Pitted stone with patches of lichen, and `folds` of carved drapery that run along u.
pub(super) fn stone(rng: &mut Rng, color: Vec3, lichen: Vec3, folds: u8, rough: f32) -> impl Fn(Vec2) -> Texel + use<> {
    const CRUST: Vec3 = Vec3::new(0.5, 0.52, 0.42);
    let (pits, dents) = (Noise::new(rng, [70, 70], 2), Noise::new(rng, [12, 12], 2));
    let (patches, sweep) = (Noise::new(rng, [4, 4], 4), Noise::new(rng, [2, 4], 1));
    let beds = Noise::new(rng, [3, 6], if rough > 0.0 { 4 } else { 0 });
    move |uv| {
        let (pit, dent, patch) = (pits.at(uv), dents.at(uv), patches.at(uv));
        let fold = if folds == 0 { 1.0 } else { ((uv.y * f32::from(folds) + sweep.at(uv)) * TAU / 2.0).sin().abs() };
        let color = color.lerp(lichen, 0.75 * ramp(0.1, 0.8, patch + 0.25 * pit));
        let color = color.lerp(CRUST, 0.55 * rough * ramp(0.62, 0.72, dent - 0.3 * patch + 0.15 * pit));
        // It flakes off in layers, and dirt lies under each one's edge.
        let layers = 2.2 * beds.at(uv) + 9.0;
        let (flake, edge) = (layers.floor() + ramp(0.0, 0.2, layers.fract()), ramp(0.25, 0.0, layers.fract()));
        let weathered = 1.0 + 0.2 * pit + 0.08 * (flake - 9.0) - 0.35 * edge * ramp(-0.5, 0.5, dent);
        let shade = (1.0 + 0.12 * pit + 0.1 * dent) * (0.72 + 0.28 * fold.sqrt()) * 1f32.lerp(weathered, rough);
        let height = 0.0011 * pit + 0.004 * dent + 0.017 * fold + 0.006 * rough * flake;
        Texel { height, ..(color * shade).into() }
    }
}

/// Rounded stones in a heap, so many `across` each side of a tile of this `size`.
pub(super) fn cobbles(
    rng: &mut Rng,
    across: u8,
    colors: &[Color],
    earth: Vec3,
    size: Vec2,
) -> impl Fn(Vec2) -> Texel + use<> {
    let side = i32::from(across.max(1));
    let stone = |rng: &mut Rng| {
        let color = rng.choice(colors).map_or(earth, |color| color.0) * (1.0 + 0.25 * signed(rng));
        let radii = Vec2::new(0.62 + 0.33 * rng.f32(), 0.45 + 0.22 * rng.f32());
        let middle = 0.5 + 0.36 * Vec2::new(signed(rng), signed(rng));
        (Fleck { middle, turn: Vec2::from_angle(rng.f32() * TAU), radii, color }, 0.7 + 0.3 * rng.f32())
    };
    let (stones, grain) = (Vec::from_iter((0..side * side).map(|_| stone(rng))), Noise::new(rng, [90, 90], 1));
    let thickness = 0.3 * size.min_element() / side as f32;
    move |uv| {
        let at = uv * side as f32;
        let dome = |neighbour: i32| {
            let cell = at.as_ivec2() + IVec2::new(neighbour % 3, neighbour / 3) - 1;
            let (stone, top) = &stones[cell.rem_euclid(IVec2::splat(side)).dot(IVec2::new(1, side)) as usize];
            let out = (stone.turn.rotate(at - cell.as_vec2() - stone.middle) / stone.radii).length_squared();
            (top * (1.0 - out * out), stone.color)
        };
        let [(height, color), (below, _)] = (0..9).map(dome).fold([(0.0, earth); 2], |[first, second], it| {
            if it.0 > first.0 { [it, first] } else { [first, if it.0 > second.0 { it } else { second }] }
        });
        let openness = ramp(-0.1, 0.45, height - below);
        let color = earth.lerp(color, openness) * (1.0 + 0.14 * grain.at(uv));
        Texel { height: thickness * height, ..color.into() }
    }
}
