//! Words in the room: the name of what the crosshair is on, and a panel over the music player.

use crate::{Language, Transport, place::bounds_of};
use glam::{Affine3A, Vec3, Vec4};
use moodroom_assets::{Camera, ObjectId, Picker, Ray, Scene};
use moodroom_scenery::{Cell, Label, Lettering, Panel, TextStyle};

/// The height of a name's type, in metres for each metre that it is from the eye.
const NAME_HEIGHT: f32 = 0.036;
/// In metres: the panel's width and type, its middle over the player's top, and how far it stands out toward the eye.
const PANEL_WIDTH: f32 = 0.6;
const PANEL_TYPE: f32 = 0.036;
const PANEL_LIFT: f32 = 0.13;
const PANEL_LEAD: f32 = 0.12;
/// On the desktop, the panel shows from this many metres away.
const NEAR: f32 = 3.0;
const BUTTONS: [Transport; 3] = [Transport::Previous, Transport::PlayOrPause, Transport::Next];
pub(crate) const INK: Vec3 = Vec3::new(0.94, 0.9, 0.84);
pub(crate) const SMOKE: Vec4 = Vec4::new(0.075, 0.062, 0.052, 1.0);

/// What the signs say, in English.
pub(crate) struct Wording<'a> {
    pub language: Language,
    /// What the crosshair is on, with its parts.
    pub name: Option<(String, Vec<ObjectId>)>,
    /// The player's parts, while one may use it.
    pub player: &'a [ObjectId],
    pub title: Option<&'a str>,
    pub is_playing: bool,
    pub hovered: Option<Transport>,
    /// Whether they are seen with two eyes, by a head that may tilt.
    pub is_tracked: bool,
}

/// Each is made when it is first needed.
#[derive(Default)]
pub(crate) struct Signs {
    lettering: Option<Lettering>,
    name: Option<Label>,
    /// The title is the cell with no control.
    player: Option<Panel<Option<Transport>>>,
}

impl Signs {
    pub fn lettering(&mut self) -> &mut Lettering {
        self.lettering.get_or_insert_default()
    }

    /// The player's button that a ray meets before anything else.
    pub fn button(&self, scene: &Scene, picker: &Picker, ray: Ray, intangibles: &[ObjectId]) -> Option<Transport> {
        self.pick(scene, picker, ray, intangibles)?.0
    }

    /// The same for the whole panel, with how far along the ray it is.
    pub fn pick(
        &self,
        scene: &Scene,
        picker: &Picker,
        ray: Ray,
        intangibles: &[ObjectId],
    ) -> Option<(Option<Transport>, f32)> {
        let hit = self.player.as_ref()?.pick(scene, ray)?;
        let is_clear = picker.cast_where(ray, hit.distance, |id| !intangibles.contains(&id)).is_none();
        is_clear.then_some((hit.button.flatten(), hit.distance))
    }

    /// Each with its place in world space.
    pub fn buttons(&self, scene: &Scene) -> impl Iterator<Item = (Transport, Vec3)> {
        let place = |button| scene.world_from_object(self.player.as_ref()?.object_of(Some(button))?);
        BUTTONS.into_iter().filter_map(move |button| Some((button, place(button)?.translation.into())))
    }

    pub fn update(&mut self, scene: &mut Scene, camera: &Camera, wording: &Wording, dt: f32) {
        self.show_name(scene, camera, wording);
        self.show_player(scene, camera.eye(), wording, dt);
    }

    fn show_name(&mut self, scene: &mut Scene, camera: &Camera, wording: &Wording) {
        let named = wording.name.as_ref().and_then(|(name, parts)| Some((name, top(scene, parts)?)));
        self.name.iter().for_each(|label| scene.set_visible(label.object(), named.is_some()));
        let Some((name, top)) = named else { return };
        let (name, lettering) = (wording.language.translate(name), self.lettering.get_or_insert_default());
        let style = TextStyle { height: NAME_HEIGHT, ink: INK, plate: SMOKE, rows: 1, ..TextStyle::default() };
        let label = self.name.get_or_insert_with(|| Label::new(scene, lettering, &name, style));
        label.set_text(scene, lettering, &name);
        // Half way to the eye it looks the same, and is clear of what stands around the thing. Two eyes would tell.
        let over = if wording.is_tracked { top } else { top.midpoint(camera.eye()) };
        let way = if wording.is_tracked { (over - camera.eye()).normalize_or_zero() } else { camera.forward() };
        let scale = Vec3::splat((over - camera.eye()).dot(way).max(0.1));
        if scene.object(label.object()).is_some_and(|it| it.transform.scale != scale) {
            scene.edit(label.object(), |it| it.transform.scale = scale);
        }
        let rise = label.size().y * scale;
        if wording.is_tracked {
            label.turn_to(scene, over + Vec3::Y * rise, camera.eye());
        } else {
            label.face(scene, over + camera.world_from_view.transform_vector3(Vec3::Y) * rise, camera);
        }
    }

    fn show_player(&mut self, scene: &mut Scene, eye: Vec3, wording: &Wording, dt: f32) {
        let top = top(scene, wording.player).filter(|top| wording.is_tracked || top.distance(eye) < NEAR);
        self.player.iter().for_each(|panel| scene.set_visible(panel.plate().object(), top.is_some()));
        let Some(top) = top else { return };
        let (lettering, say) = (self.lettering.get_or_insert_default(), |text| wording.language.translate(text));
        let controls = BUTTONS.map(Some);
        let panel = self.player.get_or_insert_with(|| {
            let style = TextStyle { height: PANEL_TYPE, ink: INK, plate: SMOKE, ..TextStyle::default() };
            let rows = [&[Cell::Text(None, "")][..], &controls.map(|control| Cell::Button(control, ""))];
            Panel::new(scene, lettering, &rows, PANEL_WIDTH, style)
        });
        panel.set_text(scene, lettering, None, &wording.title.map_or_else(|| say("Nothing playing"), String::from));
        for (control, word) in
            controls.into_iter().zip(["Back", if wording.is_playing { "Pause" } else { "Play" }, "Next"])
        {
            panel.set_text(scene, lettering, control, &say(word));
        }
        let lead = (eye - top).with_y(0.0).normalize_or_zero() * PANEL_LEAD;
        panel.plate().turn_to(scene, top + Vec3::Y * PANEL_LIFT + lead, eye);
        panel.hover(scene, &[wording.hovered], dt);
    }
}

/// The middle of the top of the box around some objects.
fn top(scene: &Scene, parts: &[ObjectId]) -> Option<Vec3> {
    let bounds = bounds_of(scene, parts, Affine3A::IDENTITY)?;
    Some(bounds.centre().with_y(bounds.max.y))
}
