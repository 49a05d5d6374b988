//! The first minute: one thing to try at a time.

use crate::{Event, Input, Mode};

/// How far one must turn, in radians, and how long one must walk, in seconds.
const TURN: f32 = 0.5;
const WALK: f32 = 0.6;

/// What the guide asks for. Doing a later step passes the earlier ones too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GuideStep {
    /// Turn the view.
    Look,
    /// Take some steps.
    Walk,
    /// Start painting.
    Approach,
    /// Make a stroke.
    Paint,
    /// Hear the answer, and step back.
    Listen,
}

impl GuideStep {
    /// In order.
    pub const ALL: [Self; 5] = [Self::Look, Self::Walk, Self::Approach, Self::Paint, Self::Listen];
}

#[derive(Default)]
pub(crate) struct Guide {
    /// How many steps are done.
    done: usize,
    turned: f32,
    walked: f32,
}

impl Guide {
    /// It has none once all are done.
    pub fn step(&self) -> Option<GuideStep> {
        GuideStep::ALL.get(self.done).copied()
    }

    pub fn follow(&mut self, input: &Input, dt: f32, mode: Mode, events: &[Event]) {
        self.turned += input.turn.length();
        self.walked += input.walk.length().min(1.0) * dt;
        let is_done = |step: &GuideStep| match step {
            GuideStep::Look => self.turned >= TURN,
            GuideStep::Walk => self.walked >= WALK || events.iter().any(|it| matches!(it, Event::Arrived { .. })),
            GuideStep::Approach => mode == Mode::Painting,
            GuideStep::Paint => events.contains(&Event::Stroke),
            GuideStep::Listen => self.step() == Some(GuideStep::Listen) && mode == Mode::Walking,
        };
        self.done = self.done.max(GuideStep::ALL.iter().rposition(is_done).map_or(0, |last| last + 1));
        if self.step() == Some(GuideStep::Paint) && mode == Mode::Walking {
            self.done = GuideStep::Approach as usize;
        }
    }
}
