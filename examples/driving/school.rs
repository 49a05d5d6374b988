//! The whole game, from the menu through a drive to its result. It needs no window and no device.

use crate::{
    attempt::Attempt,
    bodywork::Bodywork,
    cameras::Seat,
    menu::{self, Choice, Chosen, Menu},
    yard::Yard,
};
use anyhow::{Result, ensure};
use glam::{Vec3, vec3};
use moodroom_assets::{Camera, Scene};
use moodroom_renderer::{Exposure, Settings};
use moodroom_scenery::{Elements, Lettering, Weather};
use moodroom_window::{Input, KeyCode as Key};

/// Where the menu hangs, in view space.
const MENU_AT: Vec3 = vec3(-0.112, 0.0, -0.4);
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
        let syllabus = &yard.syllabus;
        let lists = [syllabus.courses.len(), syllabus.hours.len(), syllabus.skies.len()];
        ensure!(!lists.contains(&0), "courses.toml needs a course, an hour and a sky");
        let mut school = Self {
            camera: Camera::framing(&scene),
            elements: Elements::new(&mut scene, Weather::default()),
            attempt: Attempt::new(&syllabus.courses[0], false, &yard.ground),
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
            if let Some(choice) = menu.point(scene, input.ray(&self.camera), input.clicked, dt).flatten() {
                self.choose(choice);
            }
        } else {
            attempt.advance(input, &yard.ground, dt);
            if attempt.is_over() {
                self.show_menu(Some(&menu::card(&self.attempt)));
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

    fn press(&mut self, key: Key) {
        let has_courses = self.menu.as_ref().is_some_and(|menu| menu.object_of(Some(Choice::Mode)).is_some());
        match (key, &mut self.menu) {
            (Key::Escape, _) if has_courses => self.is_closed = true,
            (Key::Escape, _) => self.choose(Choice::Courses),
            (Key::KeyC, None) => self.seat = if self.seat == Seat::Chase { Seat::Driver } else { Seat::Chase },
            (Key::KeyL, _) => self.headlights = !self.headlights,
            (Key::KeyH, _) => self.choose(Choice::Hour),
            (Key::KeyT, _) => self.choose(Choice::Sky),
            (Key::KeyM, Some(menu)) => menu.press(&self.scene, Some(Choice::Mode), self.camera.eye()),
            (Key::Enter, Some(menu)) => menu.press(&self.scene, Some(Choice::Again), self.camera.eye()),
            (_, Some(menu)) if let Some(course) = DIGITS.iter().position(|&digit| digit == key) => {
                menu.press(&self.scene, Some(Choice::Course(course)), self.camera.eye());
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
            Choice::Again | Choice::Courses => {}
        }
        match choice {
            Choice::Course(_) | Choice::Again => {
                self.attempt = Attempt::new(&syllabus.courses[chosen.course], chosen.is_exam, &self.yard.ground);
                return self.show_menu(None);
            }
            Choice::Hour | Choice::Sky => self.change_weather(),
            Choice::Mode | Choice::Courses => {}
        }
        if self.menu.is_some() || choice == Choice::Courses {
            self.show_menu(Some(&menu::courses(&self.yard.syllabus, &self.chosen)));
        }
    }

    fn change_weather(&mut self) {
        let syllabus = &self.yard.syllabus;
        let weather = syllabus.skies[self.chosen.sky].1.at_hour(syllabus.hours[self.chosen.hour].1);
        self.elements.cut_to(&mut self.scene, weather);
        self.headlights = weather.lamps > 0.0;
    }

    /// A menu parks the car where it is.
    fn show_menu(&mut self, rows: Option<&[menu::Row]>) {
        if let Some(old) = self.menu.take() {
            old.remove(&mut self.scene);
        }
        self.menu = rows.map(|rows| menu::open(&mut self.scene, &mut self.lettering, rows));
        (self.attempt.car.speed, self.attempt.car.handbrake) = (0.0, true);
    }
}
