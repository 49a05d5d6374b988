//! Brings a bake up to date with new paint, with no new bake of that quality.

use super::{floor_of, spots::spots, texels};
use crate::grid::{cell_centres, nearest_probe};
use glam::{Vec3, Vec4};
use moodroom_assets::{BakedLight, CubeMap, Lightmap, PackedColors, ProbeGrid, ReflectionProbe, Reflections, Spot};

/// The `fine` bake as it would be with other paint, from [coarse](crate::Baker::coarse) bakes of its scene `before`
/// and `after` the paint changed. One repainting may follow another without their errors adding up.
pub fn repaint(fine: &BakedLight, before: &BakedLight, after: &BakedLight) -> BakedLight {
    let (spots, width) = (spots(fine, before), before.lightmaps.first().map_or(0, |map| map.size[0]));
    let floors = [before, after].map(floor_of);
    let [had, has] = [(before, floors[0]), (after, floors[1])]
        .map(|(light, floor)| Vec::from_iter(texels(light).map(|light| (light + floor).extend(1.0))));
    let ratio = |spot: &Spot| {
        let read = |texels: &[Vec4]| spot.read(width, |index| texels.get(index).copied());
        Some((read(&has)? / read(&had)?).truncate())
    };
    let lightmap = |(map, spots): (&Lightmap, &Vec<Spot>)| {
        let texel = |at| map.light.get(at).unwrap_or_default() * ratio(&spots[at]).unwrap_or(Vec3::ONE);
        Lightmap { size: map.size, light: PackedColors::from_fn(spots.len(), texel), slope: map.slope.clone() }
    };
    let grid = |grid: &ProbeGrid| {
        let probe = |(probe, at): (&[Vec3; 4], Vec3)| {
            let mean = |light: &BakedLight, floor: f32| Some(nearest_probe(light.probes.as_ref()?, at)?[0] + floor);
            let means = mean(after, floors[1]).zip(mean(before, floors[0]));
            probe.map(|band| band * means.map_or(Vec3::ONE, |(has, had)| has / had))
        };
        ProbeGrid { probes: grid.probes.iter().zip(cell_centres(grid)).map(probe).collect(), ..*grid }
    };
    BakedLight {
        lighting: fine.lighting,
        lightmaps: fine.lightmaps.iter().zip(&spots).map(lightmap).collect(),
        places: fine.places.clone(),
        probes: fine.probes.as_ref().map(grid),
        reflections: fine.reflections.iter().map(|it| reflection(it, before, after).unwrap_or(it.clone())).collect(),
    }
}

/// Adds the difference. The paint itself is seen here, and a ratio would flare along its coarser edge.
fn reflection(room: &ReflectionProbe, before: &BakedLight, after: &BakedLight) -> Option<ReflectionProbe> {
    let same = |light| super::same_room(room, light).map(Reflections::surroundings);
    let (fine, had, has) = (room.reflections.surroundings(), same(before)?, same(after)?);
    let read = |cube: &CubeMap, index: usize| {
        let scaled = |index: usize| index * cube.side() / fine.side();
        cube.texels()[scaled(index / fine.side()) * cube.side() + scaled(index % fine.side())]
    };
    let texel = |(index, light): (usize, &Vec3)| (light + read(has, index) - read(had, index)).max(Vec3::ZERO);
    let cube = CubeMap::from_texels(fine.texels().iter().enumerate().map(texel).collect())?;
    Some(ReflectionProbe { reflections: Reflections::new(cube).into(), ..room.clone() })
}
