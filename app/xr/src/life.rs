//! A session's life: what the runtime has said, and what follows from it.

use moodroom_studio::{Controller, Pose, Tracked};
use openxr::{self as xr, SessionState as State};

/// What a runtime announces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum News {
    State(State),
    /// Whether someone wears the headset.
    Worn(bool),
    /// From when on.
    Recentred(xr::Time),
    /// The parts of the picture that the lenses hide have changed.
    Lenses,
}

impl News {
    pub fn of(event: xr::Event) -> Option<Self> {
        Some(match event {
            xr::Event::SessionStateChanged(change) => Self::State(change.state()),
            xr::Event::InstanceLossPending(_) => Self::State(State::LOSS_PENDING),
            xr::Event::UserPresenceChangedEXT(change) => Self::Worn(change.is_user_present()),
            xr::Event::ReferenceSpaceChangePending(change) => Self::Recentred(change.change_time()),
            xr::Event::VisibilityMaskChangedKHR(_) => Self::Lenses,
            _ => return None,
        })
    }
}

/// What must be done about news.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Duty {
    Begin,
    End,
    Leave,
    AskForLenses,
}

#[derive(Debug, Default)]
pub struct Life {
    is_running: bool,
    has_focus: bool,
    /// Never, with a runtime that cannot tell.
    is_taken_off: bool,
    recentres_at: Option<xr::Time>,
}

impl Life {
    pub fn hear(&mut self, news: News) -> Option<Duty> {
        match news {
            News::State(state) => return self.enter(state),
            News::Lenses => return Some(Duty::AskForLenses),
            News::Worn(is_worn) => self.is_taken_off = !is_worn,
            News::Recentred(time) => self.recentres_at = Some(time),
        }
        None
    }

    fn enter(&mut self, state: State) -> Option<Duty> {
        self.has_focus = state == State::FOCUSED;
        let duty = match state {
            State::READY => Duty::Begin,
            State::STOPPING => Duty::End,
            State::EXITING | State::LOSS_PENDING => Duty::Leave,
            _ => return None,
        };
        self.is_running = duty == Duty::Begin;
        Some(duty)
    }

    /// Whether the runtime expects frames.
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// What the studio is told of a frame that will be seen at `time`.
    pub fn tracked(&mut self, time: xr::Time, head: Option<Pose>, hands: [Option<Controller>; 2]) -> Tracked {
        // Until there is a head, there is nothing to centre on.
        let is_due = |at: &mut xr::Time| head.is_some() && at.as_nanos() <= time.as_nanos();
        let recentred = self.recentres_at.take_if(is_due).is_some();
        Tracked { head, hands, recentred, focused: self.has_focus && !self.is_taken_off }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tracked(life: &mut Life, nanoseconds: i64, head: Option<Pose>) -> Tracked {
        life.tracked(xr::Time::from_nanos(nanoseconds), head, [None; 2])
    }

    #[test]
    fn a_headset_that_sleeps_and_wakes_begins_again() {
        let mut life = Life::default();
        let day = [
            (State::IDLE, None, false, false),
            (State::READY, Some(Duty::Begin), true, false),
            (State::SYNCHRONIZED, None, true, false),
            (State::VISIBLE, None, true, false),
            (State::FOCUSED, None, true, true),
            (State::VISIBLE, None, true, false),
            (State::SYNCHRONIZED, None, true, false),
            (State::STOPPING, Some(Duty::End), false, false),
        ];
        for (state, duty, is_running, is_focused) in day.into_iter().chain(day) {
            assert_eq!(life.hear(News::State(state)), duty);
            assert_eq!((life.is_running(), tracked(&mut life, 0, None).focused), (is_running, is_focused), "{state:?}");
        }
        for last in [State::EXITING, State::LOSS_PENDING] {
            assert_eq!(life.hear(News::State(last)), Some(Duty::Leave));
        }
    }

    #[test]
    fn a_headset_that_is_taken_off_has_no_focus_whatever_the_runtime_says() {
        let mut life = Life::default();
        for (news, is_focused) in
            [(News::Worn(false), false), (News::State(State::FOCUSED), false), (News::Worn(true), true)]
        {
            life.hear(news);
            assert_eq!(tracked(&mut life, 0, None).focused, is_focused);
        }
    }

    #[test]
    fn recentring_is_told_once_when_its_time_has_come_and_the_head_is_tracked() {
        let (mut life, head) = (Life::default(), Some(Pose::default()));
        life.hear(News::Recentred(xr::Time::from_nanos(10)));
        let told =
            [(9, head), (10, None), (11, head), (12, head)].map(|(at, head)| tracked(&mut life, at, head).recentred);
        assert_eq!(told, [false, false, true, false]);
    }
}
