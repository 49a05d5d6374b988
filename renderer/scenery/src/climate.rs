//! The drift from one weather to the next.

use crate::{Daylight, Weather, daylight::gain_for, errand::Errand};
use glam::{FloatExt, Vec2};
use moodroom_assets::{Lighting, Sky, luminance};
use moodroom_renderer::{OpenAir, Settings};
use std::sync::Arc;

/// Seconds. Steps come no faster than the first, and one that was longer in coming counts as the second.
const STEP: [f32; 2] = [1.0 / 30.0, 0.2];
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
    /// What its sky was drawn for.
    sky_of: State,
    /// The next of those three, and the seconds that the step covers.
    step: Errand<(State, Daylight, State, f32)>,
    cloud_drift: Vec2,
}

impl Climate {
    /// No step makes the daylight or the lamps brighter or dimmer by more than this factor.
    pub const LARGEST_STEP: f32 = 1.09;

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
            daylight,
            sky_of: now,
            step,
            cloud_drift: Vec2::ZERO,
        }
    }

    /// Sets out for a weather, or with `None` for the scene's own light. It takes longer than `seconds` if the change
    /// is great or the machine is slow.
    pub fn drift_to(&mut self, weather: Option<Weather>, seconds: f32) {
        let at_own = State(if self.own.is_some() { self.now.0 } else { Weather::default() }, self.own.is_none().into());
        let goal = weather.map_or(at_own, |weather| State(weather.clamped(), 1.0));
        if self.is_own() {
            self.now.0 = goal.0;
        }
        if goal != self.goal {
            (self.goal, self.seconds_left) = (goal, seconds);
        }
    }

    /// Lets `dt` seconds pass, and gives the next step's light if that is ready. It never waits.
    pub fn update(&mut self, dt: f32) -> Option<&Daylight> {
        self.waited += dt;
        if let Some((now, daylight, sky_of, seconds)) = self.step.take() {
            (self.now, self.daylight, self.sky_of) = (now, daylight, sky_of);
            self.seconds_left -= seconds;
            return Some(&self.daylight);
        }
        if !self.step.is_out() && self.now != self.goal && self.waited >= STEP[0] {
            let seconds = std::mem::take(&mut self.waited).min(STEP[1]);
            let left = self.seconds_left.max(seconds);
            let (now, goal, own, before) = (self.now, self.goal, self.own.clone(), self.daylight.clone());
            let sky_of = self.sky_of;
            self.step = Errand::start(move || {
                let (next, daylight, share) = now.toward(goal, seconds / left, own.as_ref(), &before);
                if next != goal && next.is_like(sky_of) {
                    return (next, daylight.under_sky_of(&before), sky_of, share * left);
                }
                if let Sky::Map(map, _) = &daylight.sky {
                    map.reflections();
                }
                (next, daylight, next, share * left)
            });
        }
        None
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

    /// Goes at most a `share` of the way to `goal`, and says how much of it.
    fn toward(
        self,
        goal: Self,
        mut share: f32,
        own: Option<&(Arc<Lighting>, f32)>,
        before: &Daylight,
    ) -> (Self, Daylight, f32) {
        const TRIES: u32 = 12;
        let dark = DARK_LUX * own.map_or(1.0, |own| own.1);
        let levels = |light: &Daylight| Vec2::new(luminance(light.level) + dark, light.weather.lamps + DARK_LAMPS);
        let mut tries = 0;
        loop {
            let next = if share < 1.0 { Self(self.0.lerp(goal.0, share), self.1.lerp(goal.1, share)) } else { goal };
            let daylight = next.daylight(own);
            let excess = (levels(&daylight) / levels(before)).ln().abs().max_element() / Climate::LARGEST_STEP.ln();
            tries += 1;
            if excess <= 1.0 || tries == TRIES {
                return (next, daylight, share);
            }
            share *= 0.85 / excess;
        }
    }
}
