//! The navigation mesh, rebuilt in the background as the scene changes and as the visitor moves on.

use crate::{
    Event,
    background::{self, Urgency},
};
use glam::Vec3;
use moodroom_assets::{NavMesh, NavOptions, Picker, Scene};
use std::sync::mpsc::{self, Receiver, TryRecvError};

/// Seconds without an edit after which the mesh is rebuilt. Around things that never rest, it is rebuilt on a click.
const QUIET: f32 = 0.3;
/// The mesh moves with a visitor who has gone this many metres from its centre.
const STRAYING: f32 = 16.0;

#[derive(Default)]
pub(super) struct Map {
    mesh: NavMesh,
    /// That of the newest mesh, built or not.
    centre: Option<Vec3>,
    job: Option<Receiver<NavMesh>>,
    /// Seconds until the next build, if one is needed.
    due_in: Option<f32>,
}

impl Map {
    /// It is empty until the first build ends.
    pub fn mesh(&self) -> &NavMesh {
        &self.mesh
    }

    pub fn outdate(&mut self) {
        self.due_in = Some(if self.due_in == Some(0.0) { 0.0 } else { QUIET });
    }

    /// Has any edit taken in without delay.
    pub fn hurry(&mut self) {
        self.due_in = self.due_in.map(|_| 0.0);
    }

    /// Whether a better mesh is on its way.
    pub fn is_awaited(&self) -> bool {
        self.job.is_some() || self.due_in == Some(0.0)
    }

    /// Gives the mesh if it is new.
    pub fn update(
        &mut self,
        scene: &Scene,
        picker: &Picker,
        feet: Vec3,
        rules: &NavOptions,
        dt: f32,
        events: &mut Vec<Event>,
    ) -> Option<&NavMesh> {
        self.due_in = self.due_in.map(|seconds| (seconds - dt).max(0.0));
        if let Some(job) = &self.job {
            let news = job.try_recv();
            self.job.take_if(|_| !matches!(news, Err(TryRecvError::Empty)));
            self.mesh = news.ok()?;
            events.push(Event::Walkable { area: self.mesh.area() });
            return Some(&self.mesh);
        }
        if self.due_in == Some(0.0) || self.centre.is_none_or(|centre| centre.distance(feet) > STRAYING) {
            let (old, scene, picker, rules) = (self.mesh.clone(), scene.clone(), picker.clone(), rules.clone());
            let (sender, job) = mpsc::channel();
            let build = move || _ = sender.send(old.updated(&scene, &picker, feet, &rules));
            if let Err(cause) = background::spawn("navigation", Urgency::Awaited, build) {
                events.push(Event::notice(format!("cannot work out where one can walk: {cause}")));
            }
            (self.centre, self.job, self.due_in) = (Some(feet), Some(job), None);
        }
        None
    }
}
