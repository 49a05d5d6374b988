//! Light for things that move, and what shiny things reflect.

use crate::{
    bounce::Bounce,
    denoise::brightness,
    grid::Grid,
    quality::Budget,
    rooms::Room,
    sequence::{any_direction, points},
    sight::Sight,
    sources::{Direct, Receiver},
    stage::Stage,
};
use glam::{IVec3, UVec3, Vec3, Vec3A};
use moodroom_assets::{Aabb, CubeMap, ProbeGrid, ReflectionProbe, Reflections};
use rayon::prelude::*;
use std::sync::Arc;

/// A probe that sees more back faces than this is inside or behind something.
const BEHIND: f32 = 0.3;
/// The grid covers only the rooms if the whole scene has this many times their volume.
const MOSTLY_OUTDOORS: f32 = 30.0;
/// Even a flat scene's grid is at least this high, as a share of its length.
const LEAST_HEIGHT: f32 = 0.1;
const MAX_CELLS_PER_SIDE: u32 = 128;
const MAX_REFLECTIONS: usize = 4;
/// A room with less than this share of the brightest one's light is a gap between walls.
const UNLIT: f32 = 0.01;

type Probe = [Vec3A; 4];

impl Stage {
    pub fn probe_grid(&self, bounce: &Bounce, budget: &Budget) -> Option<ProbeGrid> {
        let bounds = self.grid_bounds()?;
        let spacing = (bounds.size().element_product() / budget.probes as f32).cbrt();
        let size = (bounds.size() / spacing).as_uvec3().clamp(UVec3::ONE, UVec3::splat(MAX_CELLS_PER_SIDE));
        let grid = Grid { bounds, size };
        let measure = |sight: &mut Sight, index| self.probe(sight, bounce, grid.centre(index).into(), budget);
        let mut probes: Vec<_> =
            (0..size.element_product()).into_par_iter().map_init(|| Sight::new(self), measure).collect();

        // Probes inside walls take their neighbours' light, from the open inward.
        let steps = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];
        loop {
            let fill = |index: u32| {
                let beside = steps
                    .iter()
                    .map(|&step| (grid.cell(index).as_ivec3() + step).as_uvec3())
                    .filter(|at| at.cmplt(size).all());
                let open = beside.map(|at| probes[grid.index(at)]).filter(|probe| probe.1);
                // The darkest, so that daylight does not creep in through a wall.
                Some((index, open.min_by(|a, b| a.0[0].element_sum().total_cmp(&b.0[0].element_sum()))?))
            };
            let filled: Vec<_> =
                (0..probes.len() as u32).filter(|&index| !probes[index as usize].1).filter_map(fill).collect();
            if filled.is_empty() {
                break;
            }
            filled.into_iter().for_each(|(index, probe)| probes[index as usize] = probe);
        }
        let probes = probes.into_iter().map(|(probe, _)| probe.map(Vec3::from)).collect();
        Some(ProbeGrid { bounds: self.in_scene(bounds), size: size.into(), probes })
    }

    fn grid_bounds(&self) -> Option<Aabb> {
        let mut all = Some(self.world.bounds).filter(|bounds| !bounds.is_empty())?;
        let rooms = self.rooms.iter().map(|room| room.bounds).reduce(Aabb::union);
        all.max = all.max.max(all.min + LEAST_HEIGHT * all.size().max_element());
        let volume = |bounds: &Aabb| bounds.size().element_product();
        Some(rooms.filter(|rooms| volume(&all) > MOSTLY_OUTDOORS * volume(rooms)).unwrap_or(all))
    }

    /// A probe, and whether it stands in the open.
    fn probe(&self, sight: &mut Sight, bounce: &Bounce, position: Vec3A, budget: &Budget) -> (Probe, bool) {
        let (mut probe, mut backs) = (Probe::default(), 0.0);
        // The clamped cosine's first two bands are ¼ + ½ cos (Ramamoorthi and Hanrahan, 2001).
        let mut add = |toward: Vec3A, light: Vec3A| {
            let bands = [0.25, 0.5 * toward.x, 0.5 * toward.y, 0.5 * toward.z];
            probe.iter_mut().zip(bands).for_each(|(sum, band)| *sum += light * band);
        };
        // All probes look in the same directions, so that a moving thing does not flicker from one to the next.
        let share = 1.0 / budget.probe_rays as f32;
        sight.look(points(0, budget.probe_rays, 5).map(|point| (position, any_direction(point))));
        bounce.add_to(sight);
        for glance in &sight.glances {
            add(glance.toward, glance.radiance * 4.0 * share);
            backs += if glance.is_back { share } else { 0.0 };
        }
        let receiver =
            Receiver { position, normal: Vec3A::ZERO, extent: [Vec3A::ZERO; 2], ambient: 0.0, turn: 0, seed: 6 };
        self.sources.shine(&mut sight.tracer, Direct::Baked, &receiver, budget.probe_rays / 4, |arrival| {
            add(arrival.toward, arrival.light)
        });
        (probe, backs < BEHIND)
    }

    /// One for each of the first few rooms that are lit, the smallest first, as it wins where two overlap.
    pub fn reflection_probes(&self, bounce: &Bounce, budget: &Budget) -> Vec<ReflectionProbe> {
        let of_room = |room: &Room| {
            let surroundings = CubeMap::from_fn(budget.reflection_side, |toward| {
                let mut radiance = Vec3A::ZERO;
                let to_sky = self.world.tracer().follow(room.lookout, toward.into(), f32::MAX, |hit, share| {
                    let glow = if hit.glows() { self.world.point_of(hit).emission() } else { Vec3A::ZERO };
                    radiance += share * (bounce.reflected(self.samples.at_hit(hit), self.samples.is_back(hit)) + glow);
                });
                Vec3::from(radiance) + Vec3::from(to_sky) * self.sources.sky.whole.radiance(toward)
            });
            let (position, reflections) =
                ((room.lookout + self.world.centre).into(), Arc::new(Reflections::new(surroundings)));
            ReflectionProbe { position, bounds: self.in_scene(room.bounds), reflections }
        };
        let level = |room: &Room| brightness(self.probe(&mut Sight::new(self), bounce, room.lookout, budget).0[0]);
        let levels: Vec<f32> = self.rooms.iter().map(level).collect();
        let brightest = levels.iter().copied().fold(0.0, f32::max);
        let lit = self.rooms.iter().zip(levels).filter(|&(_, level)| level >= UNLIT * brightest);
        let mut probes: Vec<_> = lit.take(MAX_REFLECTIONS).map(|(room, _)| of_room(room)).collect();
        probes.sort_by(|a, b| a.bounds.size().element_product().total_cmp(&b.bounds.size().element_product()));
        probes
    }

    fn in_scene(&self, bounds: Aabb) -> Aabb {
        Aabb { min: bounds.min + Vec3::from(self.world.centre), max: bounds.max + Vec3::from(self.world.centre) }
    }
}
