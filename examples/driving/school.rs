//! The whole game, from the menu through a drive to its result. It needs no window and no device.

use crate::{
    attempt::Attempt,
    bodywork::Bodywork,
    cameras::Seat,
    menu::{self, Choice, Chosen, Menu},
    yard::Yard,
};
use anyhow::Result;
use glam::{Vec3, vec3};
use moodroom_assets::{Camera, Scene};
use moodroom_renderer::{Exposure, Settings};
use moodroom_scenery::{Elements, Lettering, Weather};
use moodroom_window::{Input, KeyCode as Key};

/// Where the menu hangs, in view space.
const MENU_AT: Vec3 = vec3(-0.112, 0.0, -0.4);
/// Metres from the driver's eye to the far side of the cabin.
const CABIN: f32 = 1.8;
const DIGITS: [Key; 5] = [Key::Digit1, Key::Digit2, Key::Digit3, Key::Digit4, Key::Digit5];

pub struct School {
    pub scene: Scene,
    pub camera: Camera,
    pub elements: Elements,
    pub attempt: Attempt,
    /// The courses or the result card. While there is one, nobody drives.
    pub menu: Option<Menu>,
    pub is_closed: bool,
    pub yard: Yard,
    bodywork: Bodywork,
    lettering: Lettering,
    chosen: Chosen,
    seat: Seat,
    headlights: bool,
}

impl School {
    pub fn open() -> Result<Self> {
        let (yard, mut scene) = Yard::open()?;
        let mut school = Self {
            camera: Camera::framing(&scene),
            elements: Elements::new(&mut scene, Weather::default()).dry_within(CABIN),
            attempt: Attempt::new(&yard.syllabus.courses[0], false, &yard.ground),
            menu: None,
            is_closed: false,
            bodywork: Bodywork::find(&mut scene)?,
            lettering: Lettering::new(),
            chosen: Chosen::default(),
            seat: Seat::Chase,
            headlights: false,
            scene,
            yard,
        };
        school.change_weather();
        school.choose(Choice::Courses);
        Ok(school)
    }

    pub fn update(&mut self, input: &Input, dt: f32) {
        let chased_from = self.menu.is_none().then(|| self.camera.eye());
        input.presses().iter().for_each(|&key| self.press(key));
        let Self { scene, attempt, yard, .. } = self;
        if let Some(menu) = &mut self.menu {
            attempt.advance(&Input::default(), &yard.ground, dt);
            if let Some(choice) = menu.point(scene, input.ray(&self.camera), input.clicked, dt) {
                self.choose(choice);
            }
        } else {
            attempt.advance(input, &yard.ground, dt);
            if attempt.is_over() {
                let card = menu::card(scene, &mut self.lettering, attempt);
                self.show_menu(Some(card));
            }
        }

        let Self { scene, attempt, yard, camera, menu, .. } = self;
        let seat = if menu.is_some() { Seat::Showroom } else { self.seat };
        *camera = seat.camera(&attempt.car, chased_from, input.size(), dt);
        if let Some(menu) = menu {
            menu.plate().face(scene, camera.world_from_view.transform_point3(MENU_AT), camera);
        }
        yard.hint(scene, (menu.is_none() && !attempt.is_exam).then_some([self.chosen.course, attempt.tasks_done]));
        self.bodywork.show(scene, &attempt.car, self.headlights);
        self.elements.update(scene, &yard.ground, camera.eye(), dt);
    }

    pub fn seen_with(&self, settings: Settings) -> Settings {
        // The dark cabin would make the meter wash the yard out.
        let compensation = if self.menu.is_none() && self.seat == Seat::Driver { -0.7 } else { -0.2 };
        self.elements.seen_with(Settings { exposure: Exposure::Automatic { compensation }, ..settings })
    }

    fn has_courses(&self) -> bool {
        self.menu.as_ref().is_some_and(|menu| menu.object_of(Choice::Mode).is_some())
    }

    fn press(&mut self, key: Key) {
        let has_courses = self.has_courses();
        match (key, &mut self.menu) {
            (Key::Escape, _) if has_courses => self.is_closed = true,
            (Key::Escape, _) => self.choose(Choice::Courses),
            (Key::KeyC, None) => self.seat = if self.seat == Seat::Chase { Seat::Driver } else { Seat::Chase },
            (Key::KeyL, _) => self.headlights = !self.headlights,
            (Key::KeyH, _) => self.choose(Choice::Hour),
            (Key::KeyT, _) => self.choose(Choice::Sky),
            (Key::KeyM, Some(menu)) => menu.press(&self.scene, Choice::Mode, self.camera.eye()),
            (Key::Enter, Some(menu)) => menu.press(&self.scene, Choice::Again, self.camera.eye()),
            (_, Some(menu)) if let Some(course) = DIGITS.iter().position(|&digit| digit == key) => {
                menu.press(&self.scene, Choice::Course(course), self.camera.eye());
            }
            _ => {}
        }
    }

    fn choose(&mut self, choice: Choice) {
        let (chosen, syllabus) = (&mut self.chosen, &self.yard.syllabus);
        match choice {
            Choice::Course(course) => chosen.course = course,
            Choice::Mode => chosen.is_exam = !chosen.is_exam,
            Choice::Hour => chosen.hour = (chosen.hour + 1) % syllabus.hours.len(),
            Choice::Sky => chosen.sky = (chosen.sky + 1) % syllabus.skies.len(),
            _ => {}
        }
        match choice {
            Choice::Course(_) | Choice::Again => {
                self.attempt = Attempt::new(&syllabus.courses[chosen.course], chosen.is_exam, &self.yard.ground);
                return self.show_menu(None);
            }
            Choice::Hour | Choice::Sky => self.change_weather(),
            _ => {}
        }
        if self.has_courses() || choice == Choice::Courses {
            let courses = menu::courses(&mut self.scene, &mut self.lettering, &self.yard.syllabus, &self.chosen);
            self.show_menu(Some(courses));
        }
    }

    fn change_weather(&mut self) {
        let syllabus = &self.yard.syllabus;
        let weather = syllabus.skies[self.chosen.sky].1.at_hour(syllabus.hours[self.chosen.hour].1);
        self.elements.cut_to(&mut self.scene, weather);
        self.headlights = weather.lamps > 0.0;
    }

    /// A menu parks the car where it is.
    fn show_menu(&mut self, menu: Option<Menu>) {
        if let Some(old) = std::mem::replace(&mut self.menu, menu) {
            old.remove(&mut self.scene);
        }
        (self.attempt.car.speed, self.attempt.car.handbrake) = (0.0, true);
    }
}
