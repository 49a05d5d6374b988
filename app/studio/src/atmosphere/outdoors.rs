//! One place's weather, laid over the light that the place has of its own.

mod own_light;
mod still;
mod view;

use super::{
    DRIFT, DRIFT_BY_HAND, Forecast, WeatherFace,
    bounce::Bounce,
    emotion_weather,
    layers::{Order, baked_for},
};
use crate::{Event, Home, Place};
use glam::Vec3;
use moodroom_assets::{Lighting, Scene, Sky, Sun};
use moodroom_baker::Mix;
use moodroom_ml::Emotion;
use moodroom_scenery::{Climate, Daylight, Lamps, Precipitation, Weather};

type SunAndSky = (Option<Sun>, Option<Sky>);

/// The sun, the sky, the lamps and the bounced light of one place, under any weather.
pub struct Outdoors {
    home: Home,
    /// What the scene had set, and what it has now.
    own: SunAndSky,
    set: SunAndSky,
    /// All of its own light. The built-in room has none but the default weather's.
    own_lighting: Option<Lighting>,
    /// The level of that light, out of doors.
    own_level: Vec3,
    /// `None` until the visitor chooses, when a scene with no light follows the mood and any other keeps its own.
    forecast: Option<Forecast>,
    /// The weather that it is on its way to. There is no climate until there has been one.
    goal: Option<Weather>,
    climate: Option<Climate>,
    /// The light in the scene, and a newer one that waits for its bounce.
    shown: Option<Daylight>,
    next: Option<Daylight>,
    /// Seconds that the climate has not been told of, and since the bounce's last step began.
    waited: f32,
    since_step: f32,
    lamps: Lamps,
    bounce: Bounce,
    precipitation: Precipitation,
    /// Whether it has yet to be told that the weather has arrived, and that its bounce has.
    owes_arrival: bool,
    owes_relit: bool,
    changes: u32,
    /// What the clock showed when the clouds last drifted.
    time: f32,
}

impl Outdoors {
    /// Leaves the place as it is to be baked: under its own sun and sky, and in the built-in room with the lamps out.
    pub fn new(place: &mut Place, home: &Home) -> Self {
        let (scene, usual) = (&place.scene, Weather::default().toward_sun());
        let is_built_in = place.file.is_none()
            && scene.daylight().0.is_some_and(|sun| sun.toward.distance(usual) < 0.01)
            && place.source.as_ref().is_none_or(|file| file.scene().daylight() == scene.daylight());
        let mut outdoors = Self::over(scene, home);
        if is_built_in {
            outdoors.lamps.dim(&mut place.scene, 0.0);
            (outdoors.own_lighting, outdoors.forecast) = (None, Some(Forecast::Mood));
        }
        outdoors
    }

    fn over(scene: &Scene, home: &Home) -> Self {
        let has_light = scene.daylight() != (None, None) || scene.lights().next().is_some();
        Self {
            home: home.clone(),
            own: daylight_of(scene),
            set: daylight_of(scene),
            own_lighting: Some(scene.lighting()),
            own_level: Vec3::ONE,
            forecast: has_light.then_some(Forecast::Own),
            goal: None,
            climate: None,
            shown: None,
            next: None,
            waited: 0.0,
            since_step: 0.0,
            lamps: Lamps::default(),
            bounce: Bounce::default(),
            precipitation: Precipitation::default(),
            owes_arrival: false,
            owes_relit: false,
            changes: 0,
            time: 0.0,
        }
    }

    /// Gives the built-in room the default weather's sky, which its bake is near enough to.
    pub(crate) fn open(&mut self, scene: &mut Scene) {
        if self.own_lighting.is_none() {
            self.goal = Some(Weather::default());
            let daylight = self.climate().daylight().clone();
            self.show(daylight, scene);
        }
    }

    pub(crate) fn lamps(&mut self) -> &mut Lamps {
        &mut self.lamps
    }

    pub(crate) fn choose(&mut self, forecast: Forecast) {
        self.forecast = Some(forecast);
    }

    pub(crate) fn face(&self) -> WeatherFace {
        let (forecast, weather) = (self.forecast.unwrap_or(Forecast::Mood), self.goal.unwrap_or_default());
        WeatherFace { forecast, weather, has_own_light: self.own_lighting.is_some() }
    }

    fn climate(&mut self) -> &mut Climate {
        self.climate.get_or_insert_with(|| {
            let climate = self.own_lighting.clone().map_or_else(|| Climate::new(Weather::default()), Climate::over);
            self.own_level = climate.daylight().level;
            climate
        })
    }

    /// Takes the next step toward the weather that is wanted, and gives the weather of one that is shown.
    pub(crate) fn update(
        &mut self,
        scene: &mut Scene,
        emotion: Option<Emotion>,
        dt: f32,
        events: &mut Vec<Event>,
    ) -> Option<Weather> {
        if self.bounce.notice_bake(scene) {
            self.precipitation.forget_roofs();
        }
        self.aim(emotion);
        self.climate.as_ref()?;
        self.changes += u32::from(self.bounce.deliver(scene, events));
        self.order_layers(scene);
        self.waited += dt;
        if self.bounce.is_stepping() {
            return None;
        }
        // A step's sun and its bounce are shown together.
        let shown = self.next.take().map(|daylight| self.show(daylight, scene));
        let climate = self.climate.as_mut()?;
        let waited = std::mem::take(&mut self.waited);
        self.next = climate.update(waited).cloned();
        self.since_step += waited;
        let (is_settled, is_own) = (climate.is_settled(), climate.is_own());
        if self.next.is_some() || (is_settled && self.bounce.is_behind && self.since_step >= Climate::SHORTEST_STEP) {
            let (daylight, seconds) = (self.climate().daylight().clone(), std::mem::take(&mut self.since_step));
            self.bounce.start_step(self.mix(&daylight, is_own), seconds);
        } else if is_settled && !self.bounce.is_behind {
            self.since_step = 0.0;
            self.arrive(scene, is_own, events);
        }
        shown
    }

    fn aim(&mut self, emotion: Option<Emotion>) {
        let (goal, seconds) = match self.forecast {
            None => (emotion.map(emotion_weather), DRIFT),
            Some(Forecast::Mood) => (Some(emotion.map(emotion_weather).unwrap_or_default()), DRIFT),
            Some(Forecast::ByHand(weather)) => (Some(weather.clamped()), DRIFT_BY_HAND),
            Some(Forecast::Own) => (self.own_lighting.is_none().then(Weather::default), DRIFT_BY_HAND),
        };
        if goal != self.goal {
            (self.goal, self.owes_arrival, self.owes_relit) = (goal, true, true);
            self.climate().drift_to(goal, seconds);
        }
    }

    fn arrive(&mut self, scene: &mut Scene, is_own: bool, events: &mut Vec<Event>) {
        if std::mem::take(&mut self.owes_arrival) {
            events.push(Event::Weather { hour: self.goal.map(|goal| goal.hour) });
        }
        if is_own {
            self.withdraw(scene);
        }
        if !self.bounce.is_baking() && std::mem::take(&mut self.owes_relit) && self.bounce.fine.is_some() {
            events.push(Event::Relit);
        }
    }

    fn order_layers(&mut self, scene: &Scene) {
        let is_wanted = self.bounce.is_relit() && !self.bounce.is_baking();
        let Some(weather) = self.goal.map(baked_for).filter(|&it| is_wanted && self.bounce.ordered_for != Some(it))
        else {
            return;
        };
        let own = self.own_lighting.clone();
        self.bounce.order(self.order(scene), move || suited(weather, own.as_ref()));
        self.bounce.ordered_for = Some(weather);
    }

    fn order(&self, scene: &Scene) -> Order {
        let (scene, lamps) = self.under_own_light(scene);
        Order {
            home: self.home.clone(),
            scene,
            lamps,
            earlier: self.bounce.layers.clone(),
            progress: Default::default(),
        }
    }

    fn mix(&self, daylight: &Daylight, is_own: bool) -> Mix {
        match &self.bounce.layers {
            Some(layers) if !is_own => layers.mix(daylight),
            _ if self.own_level.min_element() > 0.0 => Mix::Scaled(daylight.level / self.own_level),
            _ => Mix::Scaled(Vec3::ONE),
        }
    }

    fn show(&mut self, daylight: Daylight, scene: &mut Scene) -> Weather {
        daylight.shine_on(scene);
        self.lamps.dim(scene, daylight.weather.lamps);
        (self.set, self.changes) = (daylight_of(scene), self.changes + 1);
        self.shown.insert(daylight).weather
    }

    /// Whether any of the light is not the scene's own.
    pub(crate) fn has_weather(&self) -> bool {
        self.shown.is_some()
    }

    /// Goes up whenever the weather changes the light.
    pub(crate) fn changes(&self) -> u32 {
        self.changes
    }
}

fn daylight_of(scene: &Scene) -> SunAndSky {
    (scene.daylight().0, scene.daylight().1.cloned())
}

fn suited(weather: Weather, own: Option<&Lighting>) -> Daylight {
    own.into_iter().fold(Daylight::new(weather), Daylight::suited_to)
}
