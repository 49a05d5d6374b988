//! A bake from its first preview to its last light.

use crate::{
    BakeError, Progress, Quality,
    quality::{Budget, COARSE, SKETCH},
    stage::Plan,
    work::Work,
};
use moodroom_assets::{BakedLight, Scene};
use std::{sync::Arc, time::Duration};

/// A bake of a scene as it was when this was made. As an iterator it gives ever better light, the first soon;
/// [`Self::finish`] goes straight to the last.
///
/// The work is done in those calls, on the rayon pool that they are made in. The last light depends on nothing but
/// the scene and the quality.
pub struct Baker {
    scene: Scene,
    budget: &'static Budget,
    progress: Progress,
    earlier: Option<Arc<BakedLight>>,
    state: State,
    statistics: Statistics,
}

/// Figures about a bake. They are whole once it has finished.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Statistics {
    /// The time that cutting and packing charts took.
    pub unwrapping: Duration,
    /// The texels that light was gathered for, which leaves out gutters and gaps.
    pub texels: usize,
    /// Texels a metre where they are densest.
    pub density: f32,
}

enum State {
    New,
    Sketched(Plan),
    Gathering(Box<Work>),
    Finished,
}

impl Baker {
    /// Takes a snapshot of the scene, which is cheap.
    pub fn new(scene: &Scene, quality: Quality) -> Self {
        let (scene, budget) = (scene.clone(), quality.budget());
        let (progress, statistics) = Default::default();
        Self { scene, budget, progress, earlier: None, state: State::New, statistics }
    }

    /// A bake with fewer texels than a draft, for a [`Mix`](crate::Mix).
    pub fn coarse(scene: &Scene) -> Self {
        Self { budget: &COARSE, ..Self::new(scene, Quality::Draft) }
    }

    /// Starts from light that was baked before the scene changed. The previews keep its detail, so that nothing
    /// turns rough again, and objects whose layout is the same keep its UVs.
    pub fn starting_from(self, earlier: Arc<BakedLight>) -> Self {
        Self { earlier: Some(earlier), ..self }
    }

    /// Has it watched and cancelled through a `progress` that was made before it, as for one of several bakes.
    pub fn reporting_to(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// For watching and cancelling from another thread.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// Figures about the bake.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Whether the last light has been given, or the bake has failed.
    pub fn is_finished(&self) -> bool {
        matches!(self.state, State::Finished)
    }

    /// Does all that is left, with no previews. After the last light, it bakes anew.
    pub fn finish(&mut self) -> Result<BakedLight, BakeError> {
        self.advance(false)
    }

    fn advance(&mut self, as_preview: bool) -> Result<BakedLight, BakeError> {
        let mut work = match std::mem::replace(&mut self.state, State::Finished) {
            State::New | State::Finished => {
                match Plan::new(&self.scene, self.budget, as_preview && self.earlier.is_none(), &self.progress)? {
                    (plan, Some(coarse)) => return self.sketch(plan, coarse),
                    (plan, None) => self.start(plan)?,
                }
            }
            State::Sketched(plan) => self.start(plan)?,
            State::Gathering(work) => work,
        };
        work.round()?;
        while !as_preview && !work.is_done() {
            work.round()?;
        }
        let light = work.light()?;
        if work.is_done() {
            self.progress.advance(1.0);
        } else {
            self.state = State::Gathering(work);
        }
        Ok(light)
    }

    /// A whole, quick bake on the coarse plan, in the layout of the real one.
    fn sketch(&mut self, plan: Plan, coarse: Plan) -> Result<BakedLight, BakeError> {
        let mut work = Work::new(&self.scene, coarse, &SKETCH, None, self.progress.aside())?;
        work.round()?;
        let sketch = work.light()?;
        let light = BakedLight { lightmaps: plan.resample(&sketch), places: plan.places(None), ..sketch };
        self.state = State::Sketched(plan);
        Ok(light)
    }

    fn start(&mut self, plan: Plan) -> Result<Box<Work>, BakeError> {
        let (unwrapping, density) = (plan.unwrapping, 1.0 / plan.layout.finest_texel);
        let work = Work::new(&self.scene, plan, self.budget, self.earlier.clone(), self.progress.clone())?;
        self.statistics = Statistics { unwrapping, texels: work.stage.samples.all.len(), density };
        Ok(Box::new(work))
    }
}

impl Iterator for Baker {
    type Item = Result<BakedLight, BakeError>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.is_finished()).then(|| self.advance(true))
    }
}
