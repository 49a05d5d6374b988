//! How fine an object's paint is.

use crate::{Brush, MAX_TILES, Stroke, Tool, contact::Contact};
use moodroom_assets::{ObjectId, Picker, PlacedTriangle, TILE_SIDE, atlas::Charts};
use rustc_hash::FxHashMap;
use std::{collections::BTreeMap, f32::consts::PI};

/// Texels a metre at which a 5 mm line is crisp.
pub(crate) const CRISP: f32 = 1000.0;
/// Texels across a brush's soft rim. With fewer, bilinear filtering strays over 2/255 from the formula in dark paint.
const ACROSS_RIM: f32 = 48.0;
/// Texels a metre past which only a very fine brush, with `ACROSS_RADIUS` texels to its radius, asks for more.
const FINE_ENOUGH: f32 = 4000.0;
const ACROSS_RADIUS: f32 = 24.0;
/// The texels that a plan may cover. The rest of the limit is for gutters and for tiles that are only partly used.
pub(crate) const PLANNED_TEXELS: f32 = (MAX_TILES * TILE_SIDE * TILE_SIDE) as f32 / 4.0;

/// How fine a layer of paint is. A layer that would be over 65,536 texels wide gets less.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Density {
    /// Texels a metre.
    PerMetre(f32),
    /// Texels along the shorter side of the object's largest face.
    Across(u32),
}

impl Density {
    pub(crate) fn per_metre(self, charts: &Charts) -> f32 {
        match self {
            Self::PerMetre(texels) => texels,
            Self::Across(texels) => {
                let largest = charts.iter().max_by(|a, b| a.area.total_cmp(&b.area));
                largest.map_or(CRISP, |chart| texels as f32 / chart.size.min_element())
            }
        }
    }
}

impl Default for Density {
    /// A texel a millimetre.
    fn default() -> Self {
        Self::PerMetre(CRISP)
    }
}

fn wanted_by(brush: &Brush) -> f32 {
    if brush.tool != Tool::Basic {
        // Their finest detail is the grain, and no formula is to be matched.
        return (2.0 * CRISP).max(ACROSS_RADIUS / 3.0 / brush.radius);
    }
    let rim = brush.radius * (1.0 - brush.hardness);
    (ACROSS_RIM / rim).clamp(CRISP, FINE_ENOUGH.max(ACROSS_RADIUS / brush.radius))
}

/// For each object that the strokes reach, the density that its finest brush wants. Where that would take over
/// `budget` texels, the objects that would take the most get less.
pub(crate) fn plan(picker: &Picker, strokes: &[Stroke], budget: f32) -> BTreeMap<ObjectId, Density> {
    let (mut wanted, mut reached) = (BTreeMap::<ObjectId, f32>::new(), FxHashMap::<(ObjectId, u32), f32>::default());
    for stroke in strokes {
        // A fill stays on the object that it starts on, however large its radius.
        let fill = stroke.points.first().filter(|_| stroke.brush.tool == Tool::Fill);
        let start =
            fill.and_then(|at| Contact::nearest(picker, at.position, stroke.brush.radius, |id| stroke.may_paint(id)));
        let counts = |id| start.map_or(stroke.may_paint(id), |start| start.on.object == id);
        for end in 0..stroke.points.len() {
            let reach = stroke.segment(end).reach;
            let swept = reach.radius * if end == 0 { PI * reach.radius } else { 2.0 * reach.start.distance(reach.end) };
            let add = |PlacedTriangle { object, triangle, corners: [a, b, c] }| {
                let (density, area) = (wanted.entry(object).or_default(), reached.entry((object, triangle)));
                *density = density.max(wanted_by(&stroke.brush));
                let area = area.or_insert(PI * reach.radius * reach.radius);
                *area = (*area + swept).min((b - a).cross(c - a).length() / 2.0);
            };
            picker.triangles_in_capsule(reach, counts, add);
        }
    }
    let mut texels = BTreeMap::<ObjectId, f32>::new();
    for ((id, _), area) in reached {
        *texels.entry(id).or_default() += area * wanted[&id].powi(2);
    }
    let most = fair_share(texels.values().copied().collect(), budget);
    let afforded =
        |(id, density): (ObjectId, f32)| (id, Density::PerMetre(density * (most / texels[&id]).min(1.0).sqrt()));
    wanted.into_iter().map(afforded).collect()
}

/// The most that any one may have, so that together they fit `budget`.
fn fair_share(mut wants: Vec<f32>, mut budget: f32) -> f32 {
    wants.sort_by(f32::total_cmp);
    for (i, want) in wants.iter().enumerate() {
        let share = budget / (wants.len() - i) as f32;
        if *want > share {
            return share;
        }
        budget -= want;
    }
    f32::INFINITY
}
