//! Where every object lies in the lightmaps, and at what density.

mod density;
mod kept;
mod survey;

use crate::{
    BakeError, Progress,
    quality::Budget,
    rooms::Room,
    world::{Instance, World},
};
use density::Density;
use glam::{UVec2, Vec2};
use moodroom_assets::{
    CornerUvs,
    atlas::{Charts, Pages, Spacing, TexelTriangle},
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use survey::{Verdict, survey};

/// A mesh may take the largest texture that every GPU has; pages are that large only if one does.
pub const SPACING: Spacing = Spacing { gutter: 1, max_side: 8192, side_step: 1 };
const PAGE_SIDE: u32 = 4096;
const MAX_TEXELS: u64 = 1 << 27;
const SURVEY_POINTS: f32 = 8192.0;

pub struct Layout {
    pub blocks: Vec<Block>,
    /// For each instance, an index into `blocks`.
    pub block_of: Vec<usize>,
    /// Has a spot for each instance.
    pub pages: Pages,
    /// The side of a texel at full density, in metres.
    pub finest_texel: f32,
}

/// A rectangle of texels for a mesh. Each instance that has it at one size gets a copy.
pub struct Block {
    pub uvs: CornerUvs,
    pub size: [u32; 2],
    /// A UV is at `uv · scale + offset` texels.
    pub scale: Vec2,
    pub offset: Vec2,
    /// For each triangle, the side of a texel in metres.
    pub texel_sizes: Vec<f32>,
    /// For each triangle, whether its back is the side to bake.
    pub inside_out: Vec<bool>,
    /// For each triangle, whether it is in a speck: a chart so small that its two by two texels share one sample.
    pub in_speck: Vec<bool>,
    /// One triangle of each speck.
    pub specks: Vec<u32>,
}

impl Block {
    /// How far from a triangle, in texels, bilinear filtering gives a texel any weight that shows.
    pub const FILTER_REACH: f32 = 0.99;

    /// For each texel, row by row, how far away the nearest triangle within `reach` that `counts` is, and which.
    pub fn nearest_triangles(
        &self,
        instance: &Instance,
        reach: f32,
        counts: impl Fn(usize) -> bool,
    ) -> Vec<(f32, u32)> {
        let [width, height] = self.size;
        let mut nearest = vec![(f32::INFINITY, 0); (width * height) as usize];
        for triangle in
            (0..instance.triangle_count()).filter(|&triangle| self.texel_sizes[triangle] > 0.0 && counts(triangle))
        {
            self.triangle(instance, triangle).texels(reach).for_each(|texel| {
                let nearest = &mut nearest[(texel.at[1] * width + texel.at[0]) as usize];
                if texel.distance < nearest.0 {
                    *nearest = (texel.distance, triangle as u32);
                }
            });
        }
        nearest
    }

    /// One of an instance's triangles among the block's texels, with its corners as [`Instance::corners`] has them.
    pub fn triangle(&self, instance: &Instance, triangle: usize) -> TexelTriangle {
        let in_block = |corner: usize| (self.uvs[corner] * self.scale + self.offset) / UVec2::from(self.size).as_vec2();
        TexelTriangle::new(instance.corners(triangle).map(in_block), self.size)
    }
}

/// Instances of one mesh at one size.
struct Family<'a> {
    instances: Vec<&'a Instance>,
    charts: Charts,
    verdicts: Vec<Verdict>,
}

/// Every mesh, cut into charts that have been surveyed.
pub struct Cutting<'a> {
    families: Vec<Family<'a>>,
    family_of: Vec<usize>,
}

impl<'a> Cutting<'a> {
    pub fn new(world: &'a World, rooms: &[Room], progress: &Progress) -> Result<Self, BakeError> {
        let (members, family_of) = group(world);
        let cut = |instances: Vec<_>| progress.check().map(|()| Family::new(instances));
        let mut families: Vec<Family> = members.into_par_iter().map(cut).collect::<Result<_, _>>()?;
        let area: f32 = families.iter().flat_map(|family| family.charts.iter()).map(|chart| chart.area).sum();
        families.par_iter_mut().for_each(|family| family.survey(world, rooms, area / SURVEY_POINTS));
        progress.check().map(|()| Self { families, family_of })
    }

    pub fn lay_out(&self, budget: &Budget) -> Result<Layout, BakeError> {
        let (density, block_of) = (Density::choose(&self.families, budget), self.family_of.clone());
        let blocks: Vec<Block> =
            self.families.par_iter().map(|family| family.lay_out(density)).collect::<Result<_, _>>()?;
        let pages = Pages::pack(&block_of.iter().map(|&block| blocks[block].size).collect::<Vec<_>>(), PAGE_SIDE);
        let layout = Layout { blocks, block_of, pages, finest_texel: 1.0 / density.full };
        match layout.area() {
            ..=MAX_TEXELS => Ok(layout),
            count => Err(BakeError::TooLarge { what: "texels", count, limit: MAX_TEXELS }),
        }
    }
}

impl Layout {
    /// The texels in all pages.
    pub fn area(&self) -> u64 {
        u64::from(self.pages.count) * u64::from(self.pages.size[0]) * u64::from(self.pages.size[1])
    }

    pub fn block(&self, instance: usize) -> &Block {
        &self.blocks[self.block_of[instance]]
    }

    /// An instance's first column and row, with the pages one above another.
    pub fn corner(&self, instance: usize) -> UVec2 {
        let spot = self.pages.spots[instance];
        UVec2::from(spot.at) + UVec2::Y * spot.page * self.pages.size[1]
    }
}

/// The instances that can share a block, and each instance's group.
fn group(world: &World) -> (Vec<Vec<&Instance>>, Vec<usize>) {
    let (mut members, mut known) = (Vec::<Vec<_>>::new(), FxHashMap::default());
    let join = |instance| {
        let &Instance { mesh_id, world_from_object, .. } = instance;
        let stretch = [0, 1, 2].map(|axis| (2.0 * world_from_object.matrix3.col(axis).length().log2()).round() as i32);
        let group = *known.entry((mesh_id, stretch)).or_insert(members.len());
        members.resize_with(members.len().max(group + 1), Vec::new);
        members[group].push(instance);
        group
    };
    let groups = world.instances.iter().map(join).collect();
    (members, groups)
}

impl<'a> Family<'a> {
    fn new(instances: Vec<&'a Instance>) -> Self {
        let charts = Charts::new(&instances[0].mesh, &instances[0].world_from_object);
        Self { instances, charts, verdicts: Vec::new() }
    }

    fn survey(&mut self, world: &World, rooms: &[Room], area_per_point: f32) {
        let charts = self.charts.iter().collect::<Vec<_>>().into_par_iter();
        let judge = |tracer: &mut _, chart| survey(tracer, chart, &self.instances, rooms, area_per_point);
        self.verdicts = charts.map_init(|| world.tracer(), judge).collect();
    }

    fn lay_out(&self, density: Density) -> Result<Block, BakeError> {
        let count = self.instances[0].triangle_count();
        let (mut texel_sizes, mut inside_out, mut texels) = (vec![0.0; count], vec![false; count], 0.0);
        let (mut in_speck, mut specks) = (vec![false; count], Vec::new());
        for chart in self.charts.iter() {
            let (is_speck, density) = (density.is_speck(chart, self), density.of(chart, self));
            specks.extend(chart.triangles.first().filter(|_| is_speck));
            texels += chart.area * density * density;
            for &triangle in chart.triangles {
                texel_sizes[triangle as usize] = 1.0 / density;
                inside_out[triangle as usize] = self.verdicts[chart.index].is_inside_out;
                in_speck[triangle as usize] = is_speck;
            }
        }
        if let Some(block) = kept::second_uvs(self.instances[0], texels) {
            return Ok(Block { inside_out, ..block });
        }
        let layout = self
            .charts
            .lay_out(|chart| if density.is_speck(chart, self) { 0.0 } else { density.of(chart, self) }, SPACING)?;
        texel_sizes.iter_mut().for_each(|size| *size /= layout.density_kept);
        let scale = UVec2::from(layout.size).as_vec2();
        Ok(Block {
            uvs: layout.uvs,
            size: layout.size,
            scale,
            offset: Vec2::ZERO,
            texel_sizes,
            inside_out,
            in_speck,
            specks,
        })
    }
}
