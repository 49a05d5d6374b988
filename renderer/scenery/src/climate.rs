//! The drift from one weather to the next.

use crate::{Daylight, Weather, daylight::gain_for, errand::Errand};
use glam::{FloatExt, Vec2};
use moodroom_assets::{Lighting, Sky, luminance};
use moodroom_renderer::{OpenAir, Settings};
use std::sync::Arc;

/// The steps in a second that [`Climate::LARGEST_STEP`] is for.
const STEP_RATE: f32 = 30.0;
/// Seconds. After a longer stall, the light changes by no more than it may in these.
const LONGEST_STEP: f32 = 0.5;
/// The share of the greatest pace that a step aims for, so that it seldom has to be tried again.
const MARGIN: f32 = 0.85;
/// Lamps that are out count as this bright when their change is judged, as does a scene with no daylight.
const DARK_LAMPS: f32 = 0.05;
const DARK_LUX: f32 = 1.0;
/// On the way, a sky serves for states this near to its own, in hours and in all else. Its reflections cost the most.
const ALIKE: f32 = 0.06;
/// Cloud heights that clouds drift for each metre of wind, and the metres a second that they have on a calm day.
const CLOUD_PACE: f32 = 0.004;
const HIGH_WIND: Vec2 = Vec2::new(0.3, -0.8);

/// A weather, and how much of the light is that weather's and not the scene's own.
#[derive(Clone, Copy, PartialEq)]
struct State(Weather, f32);

struct Step {
    state: State,
    daylight: Daylight,
    /// What it was a step toward, with the levels there.
    goal: (State, Vec2),
}

/// Works out the daylight on the way from one weather to the next, in the background and in steps too small to flash.
pub struct Climate {
    /// The scene's own light, and what the weather's is multiplied by to suit it.
    own: Option<(Arc<Lighting>, f32)>,
    now: State,
    goal: State,
    seconds_left: f32,
    /// Since the last step began.
    waited: f32,
    /// That of `now`.
    daylight: Daylight,
    /// The next of those two, and the goal's levels once they are known.
    step: Errand<Step>,
    goal_levels: Option<Vec2>,
    /// The latest light whose sky has its reflections, and the next. Steps on the way borrow it, as it takes longer.
    sky: (State, Daylight),
    next_sky: Errand<(State, Daylight)>,
    cloud_drift: Vec2,
}

impl Climate {
    /// In a thirtieth of a second, the daylight and the lamps get brighter or dimmer by no more than this factor.
    pub const LARGEST_STEP: f32 = 1.09;
    /// Seconds. Steps come no faster.
    pub const SHORTEST_STEP: f32 = 0.025;

    /// The factor that [`Self::LARGEST_STEP`] comes to, for a step that was so many `seconds` in coming.
    pub fn largest_step(seconds: f32) -> f32 {
        Self::LARGEST_STEP.powf(STEP_RATE * seconds.clamp(Self::SHORTEST_STEP, LONGEST_STEP))
    }

    /// Starts at a weather.
    pub fn new(weather: Weather) -> Self {
        Self::at(State(weather.clamped(), 1.0), None)
    }

    /// Starts at a scene's own light. Its weathers are [suited](Daylight::suited_to) to that.
    pub fn over(own: Lighting) -> Self {
        let gain = gain_for(&own);
        Self::at(State(Weather::default(), 0.0), Some((own.into(), gain)))
    }

    fn at(now: State, own: Option<(Arc<Lighting>, f32)>) -> Self {
        let (daylight, step) = (now.daylight(own.as_ref()), Errand::default());
        Self {
            own,
            now,
            goal: now,
            seconds_left: 0.0,
            waited: 0.0,
            sky: (now, daylight.clone()),
            next_sky: Errand::default(),
            daylight,
            step,
            goal_levels: None,
            cloud_drift: Vec2::ZERO,
        }
    }

    /// Sets out for a weather, or with `None` for the scene's own light. It takes longer than `seconds` only if the
    /// light may not change that fast. A slow machine takes fewer steps.
    pub fn drift_to(&mut self, weather: Option<Weather>, seconds: f32) {
        let at_own = State(if self.own.is_some() { self.now.0 } else { Weather::default() }, self.own.is_none().into());
        let goal = weather.map_or(at_own, |weather| State(weather.clamped(), 1.0));
        if self.is_own() {
            self.now.0 = goal.0;
        }
        if goal != self.goal {
            (self.goal, self.seconds_left, self.goal_levels) = (goal, seconds, None);
        }
    }

    /// Lets `dt` seconds pass, and gives the next step's light if that is ready. It never waits.
    pub fn update(&mut self, dt: f32) -> Option<&Daylight> {
        let step = self.step.take();
        let has_stepped = step.is_some();
        if let Some(Step { state, daylight, goal: (goal, levels) }) = step {
            self.goal_levels = Some(levels).filter(|_| goal == self.goal);
            (self.now, self.daylight) = (state, self.with_ready_sky(state, daylight, state == goal));
        }
        self.waited = if self.is_settled() { 0.0 } else { self.waited + dt };
        if !self.step.is_out() && self.waited >= Self::SHORTEST_STEP {
            self.start_step();
        }
        has_stepped.then_some(&self.daylight)
    }

    fn start_step(&mut self) {
        let seconds = std::mem::take(&mut self.waited);
        let (now, goal, own, before) = (self.now, self.goal, self.own.clone(), self.daylight.clone());
        let (left, goal_levels) = (self.seconds_left, self.goal_levels);
        self.seconds_left -= seconds;
        self.step = Errand::start(move || {
            let own = own.as_ref();
            let goal_levels = goal_levels.unwrap_or_else(|| levels(&goal.daylight(own), own));
            // Time is kept in hand for the light's change, nearly all of which may come in a short twilight.
            let pace = MARGIN * STEP_RATE * Self::LARGEST_STEP.ln();
            let spare = left - way_between(levels(&before, own), goal_levels) / pace;
            let (state, daylight) =
                now.toward(goal, seconds / spare.max(seconds), Self::largest_step(seconds), own, &before);
            let daylight = if state == goal { with_reflections(daylight) } else { daylight };
            Step { state, daylight, goal: (goal, goal_levels) }
        });
    }

    /// Unless it is the last, a step's light gets the newest sky that is ready, and its own is made ready for later.
    fn with_ready_sky(&mut self, state: State, daylight: Daylight, is_last: bool) -> Daylight {
        if is_last {
            (self.sky, self.next_sky) = ((state, daylight.clone()), Errand::default());
            return daylight;
        }
        self.next_sky.take().into_iter().for_each(|sky| self.sky = sky);
        if !self.next_sky.is_out() && !state.is_like(self.sky.0) {
            let daylight = daylight.clone();
            self.next_sky = Errand::start_aside(move || (state, with_reflections(daylight)));
        }
        daylight.under_sky_of(&self.sky.1)
    }

    /// Lets the clouds drift for `dt` seconds.
    pub fn blow(&mut self, dt: f32) {
        let drift = self.cloud_drift + (self.now.0.wind_velocity() + HIGH_WIND) * CLOUD_PACE * dt;
        self.cloud_drift = drift % OpenAir::CLOUD_PERIOD;
    }

    /// The latest step's light.
    pub fn daylight(&self) -> &Daylight {
        &self.daylight
    }

    /// Whether it has arrived.
    pub fn is_settled(&self) -> bool {
        self.now == self.goal && !self.step.is_out()
    }

    /// Whether the light is all the scene's own.
    pub fn is_own(&self) -> bool {
        self.now.1 == 0.0
    }

    /// The same settings with the fog and the open air of `daylight`, and the clouds where they have drifted to.
    pub fn seen_with(&self, daylight: &Daylight, settings: Settings) -> Settings {
        let open_air = Some(OpenAir { cloud_drift: self.cloud_drift, ..daylight.open_air });
        Settings { open_air, ..daylight.seen_with(settings) }
    }
}

/// What is judged for flashing: the daylight and the lamps.
fn levels(light: &Daylight, own: Option<&(Arc<Lighting>, f32)>) -> Vec2 {
    Vec2::new(luminance(light.level) + DARK_LUX * own.map_or(1.0, |own| own.1), light.weather.lamps + DARK_LAMPS)
}

/// The log of the greater of the two changes.
fn way_between(one: Vec2, other: Vec2) -> f32 {
    (one / other).ln().abs().max_element()
}

fn with_reflections(daylight: Daylight) -> Daylight {
    if let Sky::Map(map, _) = &daylight.sky {
        map.reflections();
    }
    daylight
}

impl State {
    fn daylight(self, own: Option<&(Arc<Lighting>, f32)>) -> Daylight {
        match (Daylight::new(self.0), own) {
            (daylight, Some((own, gain))) if self.1 < 1.0 => daylight.times(*gain).over(own, self.1),
            (daylight, Some((_, gain))) => daylight.times(*gain),
            (daylight, None) => daylight,
        }
    }

    fn is_like(self, other: Self) -> bool {
        let of_sky = |Self(Weather { hour, cloud, fog, rain, snow, .. }, share)| [hour, cloud, fog, rain, snow, share];
        of_sky(self).into_iter().zip(of_sky(other)).all(|(own, other)| (own - other).abs() < ALIKE)
    }

    /// Goes at most a `share` of the way to `goal`, and changes the light by at most the factor `largest_step`.
    fn toward(
        self,
        goal: Self,
        mut share: f32,
        largest_step: f32,
        own: Option<&(Arc<Lighting>, f32)>,
        before: &Daylight,
    ) -> (Self, Daylight) {
        const TRIES: u32 = 12;
        let mut tries = 0;
        loop {
            let next = if share < 1.0 { Self(self.0.lerp(goal.0, share), self.1.lerp(goal.1, share)) } else { goal };
            let daylight = next.daylight(own);
            let excess = way_between(levels(&daylight, own), levels(before, own)) / largest_step.ln();
            tries += 1;
            if excess <= 1.0 || tries == TRIES {
                return (next, daylight);
            }
            share *= MARGIN / excess;
        }
    }
}
