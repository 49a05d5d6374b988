//! What each tool leaves on a point of a surface. All is a function of world space, so no seam can show.

use crate::{
    Brush, Stroke, Tool,
    curve::Sweep,
    noise::{self, smoothstep},
};
use glam::{Vec2, Vec3, Vec4};
use moodroom_assets::MAX_RELIEF;

/// The weave that catches dry paint and pigment, and a spray's droplets, in metres. A huge brush has coarser ones.
const GRAIN: f32 = 0.0013;
const MOST_GRAINS_PER_RADIUS: f32 = 60.0;
/// The thickest single stroke, in radii.
const IMPASTO: f32 = 0.12;

/// What one pass of a tool leaves on a texel, all from 0 to 1.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    /// For a wash, how deep in its puddle the texel lies.
    pub cover: f32,
    /// The height, as a share of [`MAX_RELIEF`]. For a wash, how much pigment settles.
    pub body: f32,
    /// What the hairs lay down, premultiplied.
    pub load: Vec4,
}

/// A point as the brush sees it. Lengths are in the radius that it has there.
struct Touch {
    position: Vec3,
    distance: f32,
    /// From −1 to 1 along the row of hairs.
    across: f32,
    /// How far past the stroke's end.
    beyond: f32,
    travelled: f32,
    pressure: f32,
}

/// A brush, with the chance that makes one stroke differ from the next.
#[derive(Clone, Copy)]
pub(crate) struct Tip {
    pub brush: Brush,
    seed: u32,
    grains_per_metre: f32,
}

impl Tip {
    pub fn of(stroke: &Stroke) -> Self {
        let (brush, first) = (stroke.brush, stroke.points.first().map_or(Vec3::ZERO, |point| point.position));
        let numbers = [first.x, first.y, first.z, brush.radius, brush.color.element_sum()];
        let seed = xxhash_rust::xxh3::xxh3_64(numbers.map(|it| (it + 0.0).to_le_bytes()).as_flattened()) as u32;
        Self { brush, seed, grains_per_metre: (1.0 / GRAIN).min(MOST_GRAINS_PER_RADIUS / brush.radius) }
    }

    /// What distances are multiplied by at a point, to make the edge ragged: from 1 to 2.
    pub fn raggedness(&self, position: Vec3) -> f32 {
        if self.brush.noise == 0.0 {
            return 1.0;
        }
        let octave = |per_radius: f32| noise::solid(position * (per_radius / self.brush.radius), self.seed);
        1.0 + self.brush.noise * (0.6 * octave(1.3) + 0.28 * octave(4.1) + 0.12 * octave(13.0))
    }

    /// The basic brush's cover, at a distance in radii.
    pub fn profile(&self, distance: f32) -> f32 {
        smoothstep((1.0 - distance) / (1.0 - self.brush.hardness).max(f32::MIN_POSITIVE))
    }

    pub fn mark(&self, sweep: &Sweep, position: Vec3) -> Option<Mark> {
        let [from, to] = &sweep.ends;
        let (past_start, past_end) =
            ((position - from.position).dot(from.ahead), (position - to.position).dot(to.ahead));
        let (share, beyond) = match (past_start >= 0.0, past_end >= 0.0) {
            (true, false) => (past_start / (past_start - past_end), 0.0),
            (false, _) if sweep.caps[0] => (0.0, past_start),
            (_, true) if sweep.caps[1] => (1.0, past_end),
            _ => return None,
        };
        let between = |from: f32, to: f32| from + (to - from) * share;
        let pressure = between(from.pressure, to.pressure);
        let (offset, radius) = (position - from.position.lerp(to.position, share), self.brush.radius * pressure);
        if offset.length_squared() >= radius * radius {
            return None;
        }
        let (distance, beyond) = (offset.length() / radius, beyond / radius);
        let side = offset.dot(from.hairs.side.lerp(to.hairs.side, share));
        let across = (distance * distance - beyond * beyond).max(0.0).sqrt().copysign(side);
        let (distance, travelled) = (distance * self.raggedness(position), between(from.travelled, to.travelled));
        if distance >= 1.0 {
            return None;
        }
        let touch = Touch { position, distance, across, beyond, travelled: travelled + beyond, pressure };
        let load = || from.hairs.load(across).lerp(to.hairs.load(across), share);
        Some(match self.brush.tool {
            Tool::Round => self.round(&touch, load()),
            Tool::Bristle => self.bristle(&touch, load()),
            Tool::Smudge => self.smudge(&touch, load()),
            Tool::Spray => self.spray(&touch),
            Tool::Wash => self.wash(&touch),
            Tool::Basic | Tool::Eraser | Tool::Fill => {
                Mark { cover: self.profile(distance) * self.flow(&touch), ..Mark::default() }
            }
        })
    }

    /// A round brush is so full that a light hand thins its line long before it fades.
    fn flow(&self, touch: &Touch) -> f32 {
        let slack = (1.0 - touch.pressure / if self.brush.tool == Tool::Round { 0.5 } else { 1.0 }).max(0.0);
        self.brush.strength * (1.0 - slack * slack * slack)
    }

    fn height(&self, touch: &Touch) -> f32 {
        self.brush.thickness * (IMPASTO * self.brush.radius / MAX_RELIEF).min(0.5) * touch.pressure
    }

    /// The furrows of single hairs, and of the tufts that they cling together in.
    fn streaks(&self, touch: &Touch) -> [f32; 2] {
        let hairs = (self.brush.radius * self.grains_per_metre * 0.8).clamp(2.5, 14.0);
        let along = |across: f32, ahead: f32| Vec2::new(touch.across * across + 0.37, touch.travelled * ahead);
        [noise::flat(along(hairs, 0.45), self.seed), noise::flat(along(hairs * 0.31, 0.2), !self.seed)]
    }

    fn round(&self, touch: &Touch, load: Vec4) -> Mark {
        let [hair, tuft] = self.streaks(touch);
        let body = smoothstep((1.0 - touch.distance) / 0.45) * (0.7 + 0.1 * hair + 0.2 * tuft) * self.height(touch);
        Mark { cover: self.profile(touch.distance) * self.flow(touch), body, load }
    }

    fn bristle(&self, touch: &Touch, load: Vec4) -> Mark {
        /// Over how many radii the brush gives up half of the paint that it can lose.
        const RUNS_DRY: f32 = 20.0;
        let [hair, tuft] = self.streaks(touch);
        let streak = 0.5 * (hair + tuft);
        // Each tuft lands and lifts in its own place.
        let early = touch.beyond / (0.15 + 0.85 * streak);
        let distance = (touch.distance * touch.distance - touch.beyond * touch.beyond + early * early).max(0.0).sqrt();
        let supply = (0.75 + 0.25 * RUNS_DRY / (RUNS_DRY + touch.travelled.max(0.0))) * self.flow(touch);
        let supply = supply * (0.7 + 0.3 * touch.pressure);
        let weave = noise::solid(touch.position * self.grains_per_metre, 0);
        let needed = 0.85 * (1.0 - supply) + 0.3 * distance * distance * distance;
        let caught = smoothstep((streak + 0.3 * (weave - 0.5) - needed) * 5.0 + 0.5) * (supply * 8.0).min(1.0);
        let ridge = smoothstep((1.0 - distance) / 0.25) * (0.25 + 0.3 * hair + 0.45 * tuft);
        let shade = 1.0 + 0.22 * (streak - 0.5);
        let load = (load.truncate() * shade).min(Vec3::ONE).extend(1.0);
        Mark { cover: self.profile(distance) * caught, body: ridge * supply * self.height(touch), load }
    }

    fn smudge(&self, touch: &Touch, load: Vec4) -> Mark {
        let [hair, _] = self.streaks(touch);
        // Nothing is dragged backward from where the finger came down.
        let started = smoothstep(touch.travelled + 0.5);
        let cover = self.profile(touch.distance) * self.flow(touch) * (0.85 + 0.15 * hair) * started;
        Mark { cover, body: 0.0, load }
    }

    fn spray(&self, touch: &Touch) -> Mark {
        let density = self.profile(touch.distance) * self.flow(touch);
        let droplet = noise::solid(touch.position * (1.7 * self.grains_per_metre), self.seed);
        let landed = smoothstep((droplet - 0.9 + 0.55 * density.sqrt()) * 8.0) * (density * 30.0).min(1.0);
        let mist = 0.85 * density * density;
        Mark { cover: mist + (1.0 - mist) * landed * (0.5 + 0.5 * self.brush.strength), ..Mark::default() }
    }

    fn wash(&self, touch: &Touch) -> Mark {
        let paper = noise::solid(touch.position * (0.7 * self.grains_per_metre), 0);
        let cloud = |per_radius: f32| noise::solid(touch.position * (per_radius / self.brush.radius), !self.seed);
        let settled = 0.42 + 0.14 * paper + 0.32 * cloud(0.7) + 0.12 * cloud(2.9);
        Mark { cover: 1.0 - touch.distance, body: settled * self.flow(touch), load: Vec4::ZERO }
    }
}
