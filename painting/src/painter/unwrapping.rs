//! Laying an object out on another thread, so that no frame waits for a large mesh.

use super::Painter;
use crate::{
    Density,
    sheet::{Sheet, stretch_of},
};
use glam::Vec3;
use moodroom_assets::{Mesh, ObjectId, Scene};
use std::sync::Arc;

/// The slow part of [`Painter::prepare`], for any thread to do.
pub struct Unwrapping {
    object: ObjectId,
    mesh: Arc<Mesh>,
    stretch: Vec3,
    density: Density,
    sheet: Option<Sheet>,
}

impl Unwrapping {
    /// Does the work. If it fails, the first stroke on the object says why.
    pub fn run(self) -> Self {
        Self { sheet: Sheet::unwrap(&self.mesh, self.stretch, self.density).ok(), ..self }
    }
}

impl Painter {
    /// The work that a first stroke on an object would wait for, if there is any.
    pub fn unwrapping(&mut self, scene: &Scene, object: ObjectId, density: Density) -> Option<Unwrapping> {
        if !self.is_painting() {
            self.picker.follow(scene);
        }
        let (mesh, place) = self.picker.shape(object).filter(|_| self.is_bare(scene, object))?;
        Some(Unwrapping { object, mesh: mesh.clone(), stretch: stretch_of(&place), density, sheet: None })
    }

    /// Takes in work that has been run, unless a stroke or an edit has got there first.
    pub fn adopt(&mut self, scene: &Scene, Unwrapping { object, mesh, sheet, .. }: Unwrapping) {
        let is_current = self.picker.shape(object).is_some_and(|(now, _)| Arc::ptr_eq(now, &mesh));
        if let Some(sheet) = sheet.filter(|_| is_current && self.is_bare(scene, object)) {
            self.sheets.start_blank(object, sheet);
        }
    }

    fn is_bare(&self, scene: &Scene, object: ObjectId) -> bool {
        self.sheets.get(object).is_none() && scene.paint(object).is_none()
    }
}
