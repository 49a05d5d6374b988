//! The place: `data/yard.toml`, with the courses painted on it.

use crate::course::Syllabus;
use anyhow::{Context, Result};
use glam::vec3;
use moodroom_assets::{ObjectId, Picker, Scene, scene_file::SceneFile};
use moodroom_scenery::RoadPaint;
use std::path::Path;

pub struct Yard {
    pub syllabus: Syllabus,
    /// All but the car, which is hidden at first.
    pub ground: Picker,
    /// The outline of each task's zone, by course and task.
    zones: Vec<([usize; 2], ObjectId)>,
}

impl Yard {
    pub fn open() -> Result<(Self, Scene)> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("driving/data");
        let mut scene = SceneFile::load(folder.join("yard.toml"))?;
        let path = folder.join("courses.toml");
        let (syllabus, ground) =
            (Syllabus::read(&path).with_context(|| path.display().to_string())?, Picker::new(&scene));

        let solid = RoadPaint::default();
        solid.paint(&mut scene, &ground, syllabus.courses.iter().flat_map(|course| &course.lines));
        let dashed = RoadPaint { color: vec3(0.85, 0.55, 0.03), dashes: [0.5, 0.35], ..solid };
        dashed.paint(&mut scene, &ground, &syllabus.guides);
        let (hint, mut zones) = (RoadPaint { color: vec3(0.05, 0.9, 0.35), width: 0.08, ..solid }, Vec::new());
        for (course, tasks) in syllabus.courses.iter().map(|course| &course.tasks).enumerate() {
            for (task, outline) in tasks.iter().map(|task| task.outline()).enumerate() {
                zones.push(([course, task], hint.paint(&mut scene, &ground, [&outline])));
            }
        }
        Ok((Self { syllabus, ground, zones }, scene))
    }

    /// Outlines the zone of one course's task, and no other.
    pub fn hint(&self, scene: &mut Scene, wanted: Option<[usize; 2]>) {
        self.zones.iter().for_each(|&(task, outline)| scene.set_visible(outline, Some(task) == wanted));
    }
}
