//! Keeps each object's sheet in step with its layer.

use crate::{
    Density, PaintError,
    sheet::{Sheet, stretch_of},
    surface::Target,
};
use glam::Vec3;
use moodroom_assets::{ObjectId, PaintLayer, Picker, Scene};
use std::{collections::BTreeMap, sync::Arc};

#[derive(Clone, Default)]
pub(super) struct Sheets {
    /// The densities that objects get when they are laid out.
    pub planned: BTreeMap<ObjectId, Density>,
    /// Each with the layer that its object had before this painter touched it.
    sheets: BTreeMap<ObjectId, (Arc<Sheet>, PaintLayer)>,
}

impl Sheets {
    /// Lays an object out anew, unless it has paint. `stretch` is its scale, if not the one that it has now.
    pub fn lay_out(
        &mut self,
        scene: &Scene,
        picker: &Picker,
        id: ObjectId,
        stretch: Option<Vec3>,
        density: Density,
    ) -> Result<(), PaintError> {
        let (mesh, world_from_object) = picker.shape(id).ok_or(PaintError::NoSurface)?;
        let stretch = stretch.unwrap_or(stretch_of(&world_from_object));
        match scene.paint(id).filter(|layer| layer.uvs.len() == mesh.indices.len() && !layer.tiles.is_empty()) {
            Some(layer) if self.get(id).is_some_and(|sheet| sheet.describes(layer)) => {}
            Some(layer) => drop(self.sheets.insert(id, (Sheet::of(layer, stretch).into(), layer.clone()))),
            None => {
                let object = scene.object(id).map_or_else(String::new, |object| object.name.clone());
                let sheet =
                    Sheet::unwrap(mesh, stretch, density).map_err(|cause| PaintError::Unwrap { object, cause })?;
                self.start_blank(id, sheet);
            }
        }
        Ok(())
    }

    pub fn start_blank(&mut self, id: ObjectId, sheet: Sheet) {
        let blank = sheet.blank_layer();
        self.sheets.insert(id, (sheet.into(), blank));
    }

    /// Takes over an object's sheet from a copy of these.
    pub fn adopt(&mut self, id: ObjectId, copy: &mut Self) {
        self.sheets.extend(copy.sheets.remove_entry(&id));
    }

    /// Whether the object's sheet fits its mesh, and any paint that it has.
    pub fn is_ready(&self, scene: &Scene, picker: &Picker, id: ObjectId) -> bool {
        let Some((sheet, (mesh, _))) = self.get(id).zip(picker.shape(id)) else { return false };
        let fits = |layer: &PaintLayer| {
            sheet.describes(layer) || layer.tiles.is_empty() || layer.uvs.len() != mesh.indices.len()
        };
        sheet.uvs.len() == mesh.indices.len() && scene.paint(id).is_none_or(fits)
    }

    pub fn make_ready(&mut self, scene: &Scene, picker: &Picker, id: ObjectId) -> Result<(), PaintError> {
        if self.is_ready(scene, picker, id) {
            return Ok(());
        }
        self.lay_out(scene, picker, id, None, self.planned.get(&id).copied().unwrap_or_default())
    }

    /// Puts the sheet's layer on its object, if it is not there yet.
    pub fn give_layer(&self, scene: &mut Scene, id: ObjectId) {
        if let Some(sheet) = self.get(id).filter(|sheet| !scene.paint(id).is_some_and(|layer| sheet.describes(layer))) {
            scene.set_paint(id, Some(sheet.blank_layer()));
        }
    }

    pub fn get(&self, id: ObjectId) -> Option<&Sheet> {
        self.sheets.get(&id).map(|(sheet, _)| &**sheet)
    }

    pub fn target<'a>(&'a self, scene: &Scene, picker: &'a Picker, id: ObjectId) -> Option<Target<'a>> {
        let (mesh, world_from_object) = picker.shape(id)?;
        Some(Target { mesh, world_from_object, double_sided: is_double_sided(scene, id), sheet: self.get(id)? })
    }

    pub fn restore_originals(&self, scene: &mut Scene) {
        for (&id, (sheet, original)) in &self.sheets {
            if scene.paint(id).is_some_and(|layer| sheet.describes(layer)) {
                scene.set_paint(id, Some(original.clone()));
            }
        }
    }
}

pub(super) fn is_double_sided(scene: &Scene, id: ObjectId) -> bool {
    scene.placed(id).is_some_and(|placed| placed.material.double_sided)
}
