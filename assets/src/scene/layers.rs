//! What lies over a scene's surfaces: baked light and paint.

use crate::{
    BakedLight, Change, Lightmap, LightmapPlace, MeshId, ObjectId, PaintLayer, PaintTile, Placed, ReflectionProbe,
    ReliefTile, Relight, Scene, TILE_SIDE, TileAt,
};
use std::sync::Arc;

impl Scene {
    /// Sets or removes the baked light. It is shown as it was baked.
    pub fn set_baked_light(&mut self, baked: Option<Arc<BakedLight>>) {
        (self.baked_light, self.relight) = (baked, None);
        self.log.push(Change::BakedLight);
    }

    /// The baked light, unless it was baked under other lights than the scene has now and that is not
    /// [allowed](Self::keep_stale_baked_light).
    pub fn baked_light(&self) -> Option<&Arc<BakedLight>> {
        self.baked_light
            .as_ref()
            .filter(|baked| self.keeps_stale_light || baked.lighting == self.lighting().fingerprint())
    }

    /// Has the baked light shown as under other lights, or as it was baked.
    pub fn set_relight(&mut self, relight: Option<Arc<Relight>>) {
        self.relight = relight;
        self.log.push(Change::BakedLight);
    }

    /// What the baked light is shown as, if it is used at all.
    pub fn relight(&self) -> Option<&Arc<Relight>> {
        self.relight.as_ref().filter(|_| self.baked_light().is_some())
    }

    /// Has baked light used whatever the lights are now, as an editor wants while it bakes again.
    pub fn keep_stale_baked_light(&mut self, keeps: bool) {
        self.keeps_stale_light = keeps;
        self.log.push(Change::BakedLight);
    }

    /// Whether the scene holds baked light that is not used because its lights have changed.
    pub fn has_stale_baked_light(&self) -> bool {
        self.baked_light.is_some() && self.baked_light().is_none()
    }

    pub(super) fn forget_lightmaps_of(&mut self, mesh: MeshId) {
        let uses_mesh = |baked: &&mut Arc<BakedLight>| baked.places.values().any(|place| place.mesh == mesh);
        if let Some(baked) = self.baked_light.as_mut().filter(uses_mesh) {
            Arc::make_mut(baked).places.retain(|_, place| place.mesh != mesh);
            self.log.push(Change::BakedLight);
        }
    }

    /// Sets reflection probes, which are used in place of the baked ones. Where boxes overlap, the first wins.
    pub fn set_reflection_probes(&mut self, probes: Vec<ReflectionProbe>) {
        self.reflection_probes = probes;
        self.log.push(Change::BakedLight);
    }

    /// The reflection probes that were set, or else the baked ones.
    pub fn reflection_probes(&self) -> &[ReflectionProbe] {
        match self.baked_light() {
            Some(baked) if self.reflection_probes.is_empty() => {
                self.relight.as_ref().map_or(&baked.reflections, |relight| &relight.reflections)
            }
            _ => &self.reflection_probes,
        }
    }

    /// The paint on an object.
    pub fn paint(&self, id: ObjectId) -> Option<&PaintLayer> {
        self.paint.get(&id)
    }

    /// Every layer of paint.
    pub fn paint_layers(&self) -> impl Iterator<Item = (ObjectId, &PaintLayer)> {
        self.paint.iter().map(|(&id, layer)| (id, layer))
    }

    /// Sets or removes an object's whole layer of paint.
    pub fn set_paint(&mut self, id: ObjectId, layer: Option<PaintLayer>) {
        let had_paint = self.paint.remove(&id).is_some();
        self.paint.extend(layer.filter(|_| self.nodes.contains_key(id)).map(|layer| (id, layer)));
        if had_paint || self.paint.contains_key(&id) {
            self.log.push(Change::Paint(id));
        }
    }

    /// One tile of an object's layer, to paint on; a clear one if it was never touched.
    pub fn paint_tile_mut(&mut self, id: ObjectId, at: TileAt) -> Option<&mut PaintTile> {
        let layer = self.paint.get_mut(&id).filter(|layer| at[0] < layer.size[0] && at[1] < layer.size[1])?;
        self.log.push(Change::PaintTile(id, at));
        Some(Arc::make_mut(layer.tiles.entry(at).or_insert_with(|| Arc::new([[0; 4]; TILE_SIDE * TILE_SIDE]))))
    }

    /// The heights of one tile of an object's layer, to paint on; flat ones if it had none.
    pub fn relief_tile_mut(&mut self, id: ObjectId, at: TileAt) -> Option<&mut ReliefTile> {
        let layer = self.paint.get_mut(&id).filter(|layer| at[0] < layer.size[0] && at[1] < layer.size[1])?;
        self.log.push(Change::PaintTile(id, at));
        Some(Arc::make_mut(layer.relief.entry(at).or_insert_with(|| Arc::new([0; TILE_SIDE * TILE_SIDE]))))
    }

    /// Makes one tile of an object's layer flat, and frees its heights.
    pub fn remove_relief_tile(&mut self, id: ObjectId, at: TileAt) {
        if self.paint.get_mut(&id).is_some_and(|layer| layer.relief.remove(&at).is_some()) {
            self.log.push(Change::PaintTile(id, at));
        }
    }

    /// Makes one tile of an object's layer clear, and frees it.
    pub fn remove_paint_tile(&mut self, id: ObjectId, at: TileAt) {
        if self.paint.get_mut(&id).is_some_and(|layer| layer.tiles.remove(&at).is_some()) {
            self.log.push(Change::PaintTile(id, at));
        }
    }
}

impl BakedLight {
    /// Whether the two have the same UVs, lightmaps of one size, and probes in one box.
    pub fn is_laid_out_as(&self, other: &Self) -> bool {
        let outline = |map: &Lightmap| (map.size, map.light.len(), map.slope.len());
        let probed = |light: &Self| light.probes.as_ref().map(|grid| grid.bounds);
        let spot = |it: &LightmapPlace| {
            (Arc::as_ptr(&it.uvs), it.lightmap, it.scale, it.offset, it.mesh, it.world_from_object)
        };
        self.lightmaps.iter().map(outline).eq(other.lightmaps.iter().map(outline))
            && probed(self) == probed(other)
            && self.places.len() == other.places.len()
            && self.places.iter().all(|(id, place)| other.places.get(id).map(spot) == Some(spot(place)))
    }

    /// Where a shape lies in the lightmaps, if it is still what and where it was when they were baked.
    pub fn place_of(&self, placed: &Placed) -> Option<&LightmapPlace> {
        self.places.get(&placed.id).filter(|place| {
            place.mesh == placed.shape.mesh
                && place.uvs.len() == placed.mesh.indices.len()
                && place.world_from_object.abs_diff_eq(placed.world_from_object, 1e-5)
        })
    }
}
