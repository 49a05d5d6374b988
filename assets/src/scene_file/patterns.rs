//! Textures made from a formula. All but paintings, rugs and leaves tile.

mod garden;

use super::{
    library::Color,
    noise::{Noise, ramp, signed},
    painting::{Layer, paint, stain},
};
use crate::{Image, Slot, srgb8_from_linear};
use fastrand::Rng;
use glam::{FloatExt, Vec2, Vec3};
use rayon::prelude::*;
use serde::Deserialize;
use std::f32::consts::TAU;

/// A texture as the data has it.
#[derive(Deserialize)]
pub struct Swatch {
    pattern: Pattern,
    pub pixels: [u32; 2],
    /// The metres that it covers. If it has none, it fits a panel or a leaf once.
    pub size: Option<Vec2>,
    /// The colours of paint that was spilt on it.
    #[serde(default)]
    stains: Vec<Color>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Pattern {
    /// The grain runs along u.
    Wood {
        early: Color,
        late: Color,
    },
    Brick {
        bricks: [usize; 2],
        clays: Vec<Color>,
        mortar: Color,
    },
    /// Plaster, gravel or grass: clouds of two colours, with a share of fine grit.
    Mottle {
        light: Color,
        dark: Color,
        grit: f32,
    },
    Weave {
        threads: usize,
        contrast: f32,
    },
    /// A flat-woven rug: stepped diamonds inside a border.
    Kilim {
        diamonds: Vec2,
        ground: Color,
        yarns: Vec<Color>,
    },
    /// The midrib runs along v.
    Leaf {
        blade: Color,
        vein: Color,
    },
    /// A spray of small leaves, with nothing between them.
    Sprig {
        light: Color,
        dark: Color,
    },
    /// Flowering twigs that hang down a long card.
    Blossom {
        light: Color,
        dark: Color,
    },
    /// A whole bough, for trees that are seen from afar.
    Foliage {
        light: Color,
        dark: Color,
        /// The more there are, the smaller each is.
        leaves: Option<u16>,
    },
    Stone {
        color: Color,
        lichen: Color,
        #[serde(default)]
        folds: u8,
        /// From dressed stone to a crag, with cracks, crystals and spots of lichen.
        #[serde(default)]
        rough: f32,
    },
    /// Shingle, or a dry-stone wall.
    Cobbles {
        across: u8,
        colors: Vec<Color>,
        earth: Color,
    },
    Painting(Vec<Layer>),
}

#[derive(Clone, Copy)]
pub struct Texel {
    pub color: Vec3,
    /// In metres.
    height: f32,
    /// Multiplies the material's.
    roughness: f32,
    is_solid: bool,
}

impl From<Vec3> for Texel {
    fn from(color: Vec3) -> Self {
        Self { color, height: 0.0, roughness: 1.0, is_solid: true }
    }
}

/// A drawn texture.
pub struct Texels {
    pub pixels: [u32; 2],
    pub size: Vec2,
    pub rows: Vec<Texel>,
}

impl Texels {
    /// Where a texel is in `rows`. It wraps around.
    pub fn index(&self, x: i32, y: i32) -> usize {
        let [width, height] = self.pixels.map(|side| side as i32);
        (y.rem_euclid(height) * width + x.rem_euclid(width)) as usize
    }

    /// The normal map, the roughness map, or else the colour.
    pub fn map(&self, slot: Slot) -> Image {
        let [width, height] = self.pixels;
        let spacing = self.size / Vec2::new(width as f32, height as f32);
        let byte = |share: f32| (share * 255.0 + 0.5) as u8;
        Image::from_fn(self.pixels, |x, y| {
            let texel = self.rows[(y * width + x) as usize];
            let rise =
                |right: i32, down: i32| self.rows[self.index(x as i32 + right, y as i32 + down)].height - texel.height;
            let [red, green, blue] = match slot {
                Slot::Normal => {
                    let normal = (Vec2::new(-rise(1, 0), rise(0, 1)) / spacing).extend(1.0).normalize();
                    (normal * 0.5 + 0.5).to_array().map(byte)
                }
                Slot::MetallicRoughness => [u8::MAX, byte(texel.roughness), u8::MAX],
                _ => texel.color.to_array().map(srgb8_from_linear),
            };
            [red, green, blue, byte(texel.is_solid.into())]
        })
    }
}

impl Swatch {
    /// How many stains and patches it has. Each may cost a pass over its pixels.
    pub fn marks(&self) -> usize {
        self.stains.len() + if let Pattern::Painting(layers) = &self.pattern { layers.len() } else { 0 }
    }

    pub fn draw(&self, rng: &mut Rng) -> Texels {
        let mut texels = match &self.pattern {
            Pattern::Wood { early, late } => self.fill(wood(rng, early.0, late.0)),
            Pattern::Brick { bricks, clays, mortar } => self.fill(brick(rng, *bricks, clays, mortar.0)),
            Pattern::Mottle { light, dark, grit } => self.fill(mottle(rng, light.0, dark.0, *grit)),
            Pattern::Weave { threads, contrast } => self.fill(weave(rng, *threads, *contrast)),
            Pattern::Kilim { diamonds, ground, yarns } => self.fill(kilim(rng, *diamonds, ground.0, yarns)),
            Pattern::Leaf { blade, vein } => self.fill(leaf(blade.0, vein.0)),
            Pattern::Sprig { light, dark } => self.fill(sprig(rng, light.0, dark.0)),
            Pattern::Blossom { light, dark } => self.fill(garden::blossom(rng, light.0, dark.0)),
            Pattern::Foliage { light, dark, leaves } => self.fill(garden::foliage(rng, light.0, dark.0, *leaves)),
            Pattern::Stone { color, lichen, folds, rough } => {
                self.fill(garden::stone(rng, color.0, lichen.0, *folds, rough.clamp(0.0, 1.0)))
            }
            Pattern::Cobbles { across, colors, earth } => {
                self.fill(garden::cobbles(rng, *across, colors, earth.0, self.size.unwrap_or(Vec2::ONE)))
            }
            Pattern::Painting(layers) => paint(rng, self.fill(|uv| Layer::flatten(layers, uv).into())),
        };
        stain(rng, &mut texels, &self.stains);
        texels
    }

    fn fill(&self, texel: impl Fn(Vec2) -> Texel + Sync) -> Texels {
        let [width, height] = self.pixels;
        let step = Vec2::new(width as f32, height as f32).recip();
        let at = |i: u32| texel((Vec2::new((i % width) as f32, (i / width) as f32) + 0.5) * step);
        let rows = (0..width * height).into_par_iter().map(at).collect();
        Texels { pixels: self.pixels, size: self.size.unwrap_or(Vec2::ONE), rows }
    }
}

fn wood(rng: &mut Rng, early: Vec3, late: Vec3) -> impl Fn(Vec2) -> Texel + use<> {
    const RINGS: f32 = 44.0;
    let (sway, fibres) = (Noise::new(rng, [2, 7], 2), Noise::new(rng, [14, 220], 1));
    let (streaks, wear) = (Noise::new(rng, [2, 26], 2), Noise::new(rng, [6, 5], 1));
    move |uv| {
        let (fibre, streak) = (fibres.at(uv), streaks.at(uv));
        // Late wood darkens slowly through each year's ring, and ends at once.
        let year = (uv.y * RINGS + 4.5 * sway.at(uv) + 0.12 * fibre + RINGS).fract();
        let ring = ramp(0.3, 0.85, year) * ramp(1.0, 0.85, year);
        let lateness = (0.3 + 0.27 * ring + 0.17 * fibre + 0.25 * streak).clamp(0.0, 1.0);
        let roughness = 0.72 + 0.2 * lateness + 0.1 * wear.at(uv);
        Texel { height: -1.5e-4 * lateness, roughness, ..early.lerp(late, lateness).into() }
    }
}

fn brick(rng: &mut Rng, [columns, rows]: [usize; 2], clays: &[Color], mortar: Vec3) -> impl Fn(Vec2) -> Texel + use<> {
    /// A brick with its joints, in metres.
    const BRICK: Vec2 = Vec2::new(0.225, 0.075);
    let fire = |rng: &mut Rng| {
        let [one, other] = [(); 2].map(|()| rng.choice(clays).map_or(mortar, |clay| clay.0));
        (one.lerp(other, 0.35) * (1.0 + 0.12 * signed(rng)), Vec2::new(signed(rng), signed(rng)))
    };
    let bricks: Vec<_> = (0..columns * rows).map(|_| fire(rng)).collect();
    let courses: Vec<_> = (0..rows).map(|row| 1.0 + (row % 2) as f32 / 2.0 + 0.07 * signed(rng)).collect();
    let (pits, lime) = (Noise::new(rng, [110, 140], 2), Noise::new(rng, [9, 14], 3));
    move |uv| {
        let row = (uv.y * rows as f32) as usize;
        let at = Vec2::new(uv.x * columns as f32 + courses[row], uv.y * rows as f32);
        let (clay, tilt) = bricks[row * columns + at.x as usize % columns];
        let (within, pit, lime) = (at - at.as_uvec2().as_vec2() - 0.5, pits.at(uv), lime.at(uv));
        let inset = ((0.5 - within.abs()) * BRICK).min_element() + 0.0016 * pit + 0.001 * tilt.x;
        let face = ramp(0.003, 0.0075, inset);
        let clay = clay.lerp(mortar, 0.3 * ramp(0.0, 1.3, lime + 0.5 * pit));
        let color = mortar.lerp(clay, face) * (1.0 + 0.13 * pit) * (1.0 - 1.2 * face * (1.0 - face));
        Texel { height: face * (0.004 + 0.002 * tilt.dot(within)) + 0.0009 * pit, ..color.into() }
    }
}

fn mottle(rng: &mut Rng, light: Vec3, dark: Vec3, grit: f32) -> impl Fn(Vec2) -> Texel + use<> {
    let (clouds, grains) = (Noise::new(rng, [7, 7], 4), Noise::new(rng, [150, 150], 1));
    move |uv| light.lerp(dark, ramp(-1.3, 1.3, clouds.at(uv).lerp(grains.at(uv), grit))).into()
}

fn weave(rng: &mut Rng, threads: usize, contrast: f32) -> impl Fn(Vec2) -> Texel + use<> {
    let (warp, weft) = (Noise::new(rng, [threads, 9], 1), Noise::new(rng, [9, threads], 1));
    move |uv| {
        let over = (uv * threads as f32 * TAU / 2.0).map(f32::sin).element_product();
        let relief = 0.4 * over + 0.3 * (warp.at(uv) + weft.at(uv));
        Texel { height: 4e-4 * relief, ..Vec3::splat(1.0 - contrast * (1.0 - relief) / 2.0).into() }
    }
}

fn kilim(rng: &mut Rng, diamonds: Vec2, ground: Vec3, yarns: &[Color]) -> impl Fn(Vec2) -> Texel {
    const BORDER: f32 = 0.42;
    const STEPS: f32 = 28.0;
    // Each batch of yarn took the dye differently, which streaks the rug from side to side.
    let (dye, fading, knots) =
        (Noise::new(rng, [90, 3], 2), Noise::new(rng, [6, 5], 2), Noise::new(rng, [300, 200], 1));
    move |uv| {
        let yarn = |index: usize| yarns.get(index % yarns.len().max(1)).map_or(ground, |yarn| yarn.0);
        let span = diamonds + 2.0 * BORDER;
        let at = ((uv * span - BORDER) * STEPS).round() / STEPS;
        let from_middle = |at: Vec2| (at - at.floor() - 0.5).abs().element_sum();
        let outside = (-at).max(at - diamonds).max_element() / BORDER;
        let color = match (outside, (from_middle(at) * 14.0 + 0.01) as usize) {
            (0.8.., _) => yarn(0),
            (0.7.. | 0.0..0.1, _) => yarn(1),
            (0.2..0.6, _) if from_middle(at * 4.0) < 0.4 => yarn(2),
            (0.0.., _) | (_, 2 | 5 | 6 | 8 | 9 | 10 | 12) => ground,
            (_, ring) => yarn(ring),
        };
        let faded = color.lerp(ground, 0.14 + 0.1 * fading.at(uv) + 0.07 * dye.at(uv));
        (faded * (0.9 + 0.05 * dye.at(uv) + 0.12 * knots.at(uv))).into()
    }
}

fn leaf(blade: Vec3, vein: Vec3) -> impl Fn(Vec2) -> Texel {
    move |uv| {
        let out = (uv.x - 0.5).abs();
        let side_vein = ramp(0.1, 0.0, (((uv.y - 0.5 * out + 1.0) * 9.0).fract() - 0.5).abs());
        blade.lerp(vein, ramp(0.035, 0.01, out).max(0.35 * side_vein)).into()
    }
}

fn sprig(rng: &mut Rng, light: Vec3, dark: Vec3) -> impl Fn(Vec2) -> Texel + use<> {
    const LEAF: Vec2 = Vec2::new(0.075, 0.034);
    let grow = |rng: &mut Rng| {
        let middle = 0.5 + Vec2::from_angle(rng.f32() * TAU) * rng.f32().sqrt() * (0.5 - LEAF.x);
        (middle, Vec2::from_angle(rng.f32() * TAU), light.lerp(dark, rng.f32()))
    };
    let leaves: Vec<_> = (0..60).map(|_| grow(rng)).collect();
    move |uv| {
        let covering = leaves.iter().find(|(middle, turn, _)| {
            let at = turn.rotate(uv - middle) / LEAF;
            at.y.abs() < 1.0 - at.x * at.x
        });
        Texel { is_solid: covering.is_some(), ..covering.map_or(light.midpoint(dark), |leaf| leaf.2).into() }
    }
}
