//! Lines that are painted on the ground.

use glam::{Vec2, Vec3, Vec3Swizzles};
use moodroom_assets::{Aabb, Alpha, CustomShader, Material, Mesh, Object, ObjectId, Ornament, Picker, Ray, Scene};

/// In metres: the longest straight piece of an arc or a painted line, the height of paint above the ground, and how far
/// the shader may widen a line.
const PIECE: f32 = 0.4;
const LIFT: f32 = 0.008;
const MOST_MARGIN: f32 = 1.0;
/// Of one stretch between two points. A longer one has longer pieces.
const MOST_PIECES: f32 = 4096.0;
/// The most that a corner widens a line by.
const LONGEST_MITRE: f32 = 2.0;

/// A path on the ground, of straight stretches and arcs, in metres along x and z.
///
/// As data it is a list of `[x, z]`. A point `[x, z, degrees]` is reached by an arc that turns so far to the left.
///
/// ```
/// use moodroom_assets::glam::vec2;
/// use moodroom_scenery::GroundLine;
///
/// let bend = GroundLine::starting_at(vec2(5.0, 9.0)).to(vec2(5.0, 0.0)).arc_to(vec2(0.0, -5.0), 90.0);
/// assert!((bend.distance_to(vec2(0.0, 0.0)) - 5.0).abs() < 0.01);
/// ```
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(try_from = "Vec<Vec<f32>>")]
pub struct GroundLine(Vec<Vec2>);

impl GroundLine {
    /// A line of no length yet.
    pub fn starting_at(point: Vec2) -> Self {
        Self(vec![point])
    }

    /// Goes straight on to a point.
    pub fn to(self, point: Vec2) -> Self {
        self.arc_to(point, 0.0)
    }

    /// Goes to a point by an arc that turns `degrees` to the left, or to the right if they are negative.
    pub fn arc_to(mut self, point: Vec2, degrees: f32) -> Self {
        let (start, half) = (self.0[self.0.len() - 1], degrees.clamp(-359.0, 359.0).to_radians() / 2.0);
        // The chord to a share of an arc is shorter than the whole's, and turned toward the first tangent.
        let chord = |share: f32| if half.abs() > 1e-4 { (half * share).sin() / half.sin() } else { share };
        let length = start.distance(point) * chord(1e-3) * 1e3;
        let pieces = (length / PIECE).max(half.abs() * 8.0).ceil().min(MOST_PIECES);
        let at = |share: f32| start + Vec2::from_angle(half * (1.0 - share)).rotate(point - start) * chord(share);
        if length.is_finite() && length > 0.0 {
            self.0.extend((1..pieces as u32).map(|piece| at(piece as f32 / pieces)).chain([point]));
        }
        self
    }

    /// Its points, with arcs and long stretches cut into short pieces.
    pub fn points(&self) -> &[Vec2] {
        &self.0
    }

    /// From a point to the nearest place on it.
    pub fn distance_to(&self, point: Vec2) -> f32 {
        let to_piece = |&[from, to]: &[Vec2; 2]| {
            let share = (point - from).dot(to - from) / from.distance_squared(to);
            point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
        };
        self.0.array_windows().map(to_piece).fold(point.distance(self.0[0]), f32::min)
    }

    /// At each point, the way to one edge of a line that is two metres wide.
    fn mitres(&self) -> impl Iterator<Item = Vec2> {
        let (points, last) = (&self.0, self.0.len() - 1);
        let is_closed = last > 1 && points[0] == points[last];
        let across = move |piece: usize| (points[piece + 1] - points[piece]).normalize_or_zero().perp();
        (0..=last).filter(move |_| last > 0).map(move |at| {
            let before = across(at.checked_sub(1).unwrap_or(if is_closed { last - 1 } else { 0 }));
            let after = across(if at < last { at } else { usize::from(!is_closed) * (last - 1) });
            let between = (before + after).normalize_or(before);
            between / between.dot(before).max(LONGEST_MITRE.recip())
        })
    }
}

impl TryFrom<Vec<Vec<f32>>> for GroundLine {
    type Error = &'static str;

    fn try_from(points: Vec<Vec<f32>>) -> Result<Self, Self::Error> {
        let extend = |line: Option<Self>, point: &Vec<f32>| match (line, &point[..]) {
            _ if !point.iter().all(|number| number.is_finite()) => Err("a line's numbers must be finite"),
            (None, &[x, z]) => Ok(Some(Self::starting_at(Vec2::new(x, z)))),
            (Some(line), &[x, z]) => Ok(Some(line.to(Vec2::new(x, z)))),
            (Some(line), &[x, z, degrees]) => Ok(Some(line.arc_to(Vec2::new(x, z), degrees))),
            _ => Err("a line's first point is [x, z], and each other is [x, z] or [x, z, degrees]"),
        };
        points.iter().try_fold(None, extend)?.ok_or("a line needs a point")
    }
}

/// Paint for roads and pitches. Each pixel shows the share of it that a line covers, so lines are smooth at any angle
/// and fade with distance instead of breaking up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoadPaint {
    /// Linear.
    pub color: Vec3,
    /// In metres.
    pub width: f32,
    /// The length of each dash and each gap, in metres. With no gap the line is solid.
    pub dashes: [f32; 2],
}

impl Default for RoadPaint {
    /// A solid white line, 12 cm wide.
    fn default() -> Self {
        Self { color: Vec3::splat(0.8), width: 0.12, dashes: [1.0, 0.0] }
    }
}

impl RoadPaint {
    /// Adds the lines as one ornament, laid over the highest surface that `ground` has under them, or at y = 0.
    pub fn paint<'a>(
        &self,
        scene: &mut Scene,
        ground: &Picker,
        lines: impl IntoIterator<Item = &'a GroundLine>,
    ) -> ObjectId {
        let (mut mesh, top) = (Mesh::default(), scene.bounds().max.y.max(0.0) + 1.0);
        lines.into_iter().for_each(|line| self.lay(&mut mesh, line, ground, top));
        let Aabb { min, max } = mesh.bounds();
        let margin = MOST_MARGIN * LONGEST_MITRE;
        let ornament = Ornament { bounds: Aabb { min: min - margin, max: max + margin }, drawn_within: f32::INFINITY };
        let material = scene.add_material(Material {
            name: "road paint".into(),
            shader: Some(CustomShader::Code(include_str!("road_paint.wgsl").into())),
            alpha: Alpha::Blend,
            roughness: 0.7,
            ..Material::default()
        });
        scene.set_property(material, "color", self.color);
        scene.set_property(material, "width", self.width);
        scene.set_property(material, "dashes", Vec2::from(self.dashes));
        let mesh = scene.add_mesh(mesh).expect("points that are no numbers were left out");
        scene.add(Object::ornament(mesh, material, ornament).named("road paint"))
    }

    /// The shader says what each vertex holds.
    fn lay(&self, mesh: &mut Mesh, line: &GroundLine, ground: &Picker, top: f32) {
        let (first, mut along, mut before) = (mesh.positions.len() as u32, 0.0, line.0[0]);
        for (&point, mitre) in line.0.iter().zip(line.mitres()) {
            along += point.distance(std::mem::replace(&mut before, point));
            for side in [-1.0, 1.0] {
                let at = (point + mitre * side * self.width / 2.0).extend(top).xzy();
                let hit = ground.cast(Ray { origin: at, direction: Vec3::NEG_Y }, f32::INFINITY);
                let laid = at.with_y(hit.map_or(0.0, |hit| hit.position.y) + LIFT);
                mesh.positions.push(if laid.is_finite() { laid } else { Vec3::ZERO });
                mesh.normals.push(hit.map_or(Vec3::Y, |hit| hit.normal));
                mesh.uvs[0].push(Vec2::new(along, side * self.width / 2.0));
                mesh.colors.push((mitre * side / (2.0 * LONGEST_MITRE) + 0.5).extend(1.0).extend(1.0));
            }
        }
        let pieces = (first..(mesh.positions.len() as u32).saturating_sub(2)).step_by(2);
        mesh.indices.extend(pieces.flat_map(|piece| [0, 1, 2, 2, 1, 3].map(|corner| piece + corner)));
    }
}
