//! The panel that the menu button brings up within reach. It stays where it is in the real room.

use super::{
    Control::{self, *},
    Page, Pose, Setting, Status,
    kit::{Kit, mark, put},
};
use crate::{Language::*, Transport::*};
use glam::{Affine3A, Vec2, Vec3};
use moodroom_assets::{Ray, Scene, Transform};
use moodroom_ml::Emotion::*;
use moodroom_scenery::{Cell, Panel, PanelHit, TextStyle};

/// In metres: its width, the height of its type and of its tallest page, and its distance from the eye.
const WIDTH: f32 = 0.56;
const TYPE: f32 = 0.019;
const HEIGHT: f32 = 0.34;
const DISTANCE: f32 = 0.6;
/// Radians under the horizon.
const DIP: f32 = 0.28;

const TABS: &[Control] = &[Page(Page::Studio), Page(Page::Mood), Page(Page::Weather), Page(Page::Comfort), Close];
/// The rows of each page, under the tabs.
const PAGES: [&[&[Control]]; 4] = [
    &[
        &[Feeling],
        &[Undo, Redo],
        &[Brush, Hang],
        &[Leaf(-1), NewCanvas, Leaf(1)],
        &[Title],
        &[Music(Quieter), Music(Previous), Music(PlayOrPause), Music(Next), Music(Louder)],
    ],
    &[
        &[Feeling],
        &[Mood(Some(Awe)), Mood(Some(Amusement)), Mood(Some(Contentment))],
        &[Mood(Some(Excitement)), Mood(Some(Anger)), Mood(Some(Disgust))],
        &[Mood(Some(Fear)), Mood(Some(Sadness)), Mood(None)],
    ],
    &[
        &[Heading("the hour and the weather")],
        &[FollowMood, OwnLight],
        &[Sky(0), Sky(1), Sky(2), Sky(3)],
        &[Sky(4), Sky(5), Sky(6), Sky(7)],
    ],
    &[
        &[Heading("the view moves only when you ask")],
        &[Turn(-1), Recentre, Turn(1)],
        &[Heading("each turn"), TurnAngle(15), TurnAngle(30), TurnAngle(45), TurnAngle(90)],
        &[Seated(false), Seated(true)],
        &[Language(English), Language(Chinese)],
        &[Vibration, Guide],
    ],
];

fn rows(page: Page) -> impl Iterator<Item = &'static [Control]> {
    std::iter::once(TABS).chain(PAGES[page as usize].iter().copied())
}

fn is_button(control: Control) -> bool {
    !matches!(control, Feeling | Title | Heading(_))
}

#[derive(Default)]
pub(crate) struct Menu {
    open: Option<Page>,
    /// The way from the eye to it, in stage space, and the stage and the middle of its top edge when it was placed.
    way: Option<Vec3>,
    placed: Option<(Affine3A, Affine3A)>,
    /// Each is made when it is first shown, and has the status that it last showed.
    pages: [Option<(Panel<Control>, Option<Status>)>; PAGES.len()],
}

impl Menu {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn turn_to(&mut self, page: Option<Page>) {
        self.open = page;
        if page.is_none() {
            self.recall();
        }
    }

    /// Has it come before the eyes again.
    pub fn recall(&mut self) {
        (self.way, self.placed) = (None, None);
    }

    fn panel(&self) -> Option<&Panel<Control>> {
        self.pages[self.open? as usize].as_ref().map(|(panel, _)| panel)
    }

    /// Also gives its normal.
    pub fn pick(&self, scene: &Scene, ray: Ray) -> Option<(PanelHit<Control>, Vec3)> {
        Some((self.panel()?.pick(scene, ray)?, self.placed?.1.z_axis.normalize().into()))
    }

    /// Each button of the open page, and where it is in world space.
    pub fn buttons(&self, scene: &Scene) -> Vec<(Control, Vec3)> {
        let at = |control| Some(scene.world_from_object(self.panel()?.object_of(control)?)?.translation.into());
        let controls = self.open.into_iter().flat_map(rows).flatten().copied().filter(|&it| is_button(it));
        controls.filter_map(|control| Some((control, at(control)?))).collect()
    }

    pub(super) fn show(&mut self, scene: &mut Scene, setting: &mut Setting, kit: &mut Kit, hovered: &[Control]) {
        let others =
            self.pages.iter().enumerate().filter(|&(index, _)| self.open.is_none_or(|it| it as usize != index));
        others.flat_map(|(_, page)| page).for_each(|(panel, _)| put(scene, panel.plate().object(), None));
        let Some(page) = self.open else { return };
        let world_from_top = self.place(setting);
        let (panel, shown) = self.pages[page as usize].get_or_insert_with(|| {
            let words = Vec::from_iter(
                rows(page).map(|row| Vec::from_iter(row.iter().map(|&it| (it, it.words(setting.status))))),
            );
            let cells = words.iter().map(|row| {
                let cells = row
                    .iter()
                    .map(|(it, words)| if is_button(*it) { Cell::Button(*it, words) } else { Cell::Text(*it, words) });
                Vec::from_iter(cells)
            });
            let (cells, style) = (Vec::from_iter(cells), TextStyle { height: TYPE, ..TextStyle::default() });
            let panel =
                Panel::new(scene, setting.lettering, &Vec::from_iter(cells.iter().map(Vec::as_slice)), WIDTH, style);
            kit.adopt(panel.plate().object());
            (panel, None)
        });
        let down = Affine3A::from_translation(Vec3::NEG_Y * panel.plate().size().y / 2.0);
        put(scene, panel.plate().object(), Some(Transform::from(world_from_top * down)));
        if shown.as_ref() != Some(setting.status) {
            rows(page)
                .flatten()
                .for_each(|&it| panel.set_text(scene, setting.lettering, it, &it.words(setting.status)));
            *shown = Some(setting.status.clone());
        }
        // A wide button that grew would run into its neighbour.
        for (&control, cell) in rows(page).flatten().filter_map(|it| Some((it, panel.object_of(*it)?))) {
            mark(scene, cell, control.is_chosen(setting.status) || control == Page(page), hovered.contains(&control));
        }
    }

    /// It goes along on a jump or a turn, and then finds room again.
    fn place(&mut self, setting: &Setting) -> Affine3A {
        let stage = setting.stage.world_from_stage();
        if let Some((_, world_from_top)) = self.placed.filter(|&(then, _)| then == stage) {
            return world_from_top;
        }
        let way = self.way.get_or_insert_with(|| stage.inverse().transform_vector3(setting.stage.ahead(-DIP)));
        let way = stage.transform_vector3(*way);
        let (middle, scale) = setting.clear_of_the_room(way, DISTANCE, Vec2::new(WIDTH, HEIGHT));
        let world_from_middle =
            Pose::looking_at(middle, middle + way).matrix() * Affine3A::from_scale(Vec3::splat(scale));
        self.placed.insert((stage, world_from_middle * Affine3A::from_translation(Vec3::Y * HEIGHT / 2.0))).1
    }
}
