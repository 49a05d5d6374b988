//! Rows of text and buttons in a scene, worked by a ray.

use crate::{Label, Lettering, TextStyle, lettering::plate};
use glam::{Vec2, Vec3, Vec4};
use moodroom_assets::{ObjectId, Ray, Scene, linear_from_srgb, srgb_from_linear};

/// In heights of the type: between cells and around them, and from the panel's face to theirs.
const GAP: f32 = 0.5;
const RELIEF: f32 = 0.1;
/// A button under the ray grows by this share, in this many seconds.
const GROWTH: f32 = 0.12;
const GROWING: f32 = 0.1;
/// A button that is pressed flies this share of the way to the viewer, in this many seconds.
const FLIGHT: f32 = 0.7;
const FLYING: f32 = 0.3;
/// How far a button's plate is from the panel's colour toward the ink's, to the eye.
const BUTTON_SHADE: f32 = 0.16;

/// One place in a row of a [`Panel`]. `Key` is whatever you know your cells by.
#[derive(Clone, Copy, Debug)]
pub enum Cell<'a, Key> {
    /// Only to be read.
    Text(Key, &'a str),
    /// To be picked.
    Button(Key, &'a str),
}

/// Where a ray meets a [`Panel`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PanelHit<Key> {
    /// The button there, if there is one.
    pub button: Option<Key>,
    /// Along the ray, in lengths of its direction.
    pub distance: f32,
}

#[derive(Debug)]
struct Tile<Key> {
    key: Key,
    is_button: bool,
    label: Label,
    middle: Vec2,
    /// From 0 at rest to 1.
    grown: f32,
}

/// A plate with rows of text and buttons, made of [`Label`]s. The cells of a row share its width, and each has one
/// line. Any ray works it: a pointer's, a gaze or a controller's.
///
/// ```
/// use moodroom_assets::{Ray, Scene, glam::Vec3};
/// use moodroom_scenery::{Cell, Lettering, Panel, TextStyle};
///
/// let (mut scene, mut lettering) = (Scene::new(), Lettering::new());
/// let row = [Cell::Button(true, "Yes"), Cell::Button(false, "No")];
/// let mut panel = Panel::new(&mut scene, &mut lettering, &[&row], 0.4, TextStyle::default());
///
/// let ray = Ray { origin: Vec3::new(-0.1, 0.0, 1.0), direction: Vec3::NEG_Z };
/// let button = panel.pick(&scene, ray).and_then(|hit| hit.button);
/// assert_eq!(button, Some(true));
/// panel.hover(&mut scene, button.as_slice(), 1.0 / 60.0);
/// ```
#[derive(Debug)]
pub struct Panel<Key> {
    back: Label,
    tiles: Vec<Tile<Key>>,
    flight: Option<Flight>,
}

/// A pressed button on its way. Its places are in the panel's space.
#[derive(Debug)]
struct Flight {
    tile: usize,
    home: Vec3,
    viewer: Vec3,
    /// From 0 to 1.
    flown: f32,
}

impl<Key: Copy + PartialEq> Panel<Key> {
    /// Adds it at the origin, facing +z and `width` metres wide.
    pub fn new(
        scene: &mut Scene,
        lettering: &mut Lettering,
        rows: &[&[Cell<Key>]],
        width: f32,
        style: TextStyle,
    ) -> Self {
        let (gap, style) = (GAP * style.height, TextStyle { plate: style.plate.with_w(1.0), rows: 1, ..style });
        let (mut tiles, mut height) = (Vec::new(), gap);
        for row in rows.iter().filter(|row| !row.is_empty()) {
            let (stride, top) = ((width - gap) / row.len() as f32, height);
            for (column, cell) in row.iter().enumerate() {
                let (Cell::Text(key, text) | Cell::Button(key, text), is_button) =
                    (*cell, matches!(cell, Cell::Button(..)));
                let plate = if is_button { shaded(&style) } else { style.plate };
                let label = Label::new(scene, lettering, text, TextStyle { plate, width: Some(stride - gap), ..style });
                let middle =
                    Vec2::new((gap - width) / 2.0 + stride * (column as f32 + 0.5), -top - label.size().y / 2.0);
                height = height.max(top + label.size().y + gap);
                tiles.push(Tile { key, is_button, label, middle, grown: 0.0 });
            }
        }
        let size = Vec2::new(width, height);
        let back = Label::showing(scene, plate(size, &style), size, style);
        for tile in &mut tiles {
            tile.middle.y += height / 2.0;
            let at = tile.middle.extend(RELIEF * style.height);
            scene.edit(tile.label.object(), |it| (it.parent, it.transform) = (Some(back.object()), at.into()));
        }
        Self { back, tiles, flight: None }
    }

    /// The plate that the cells are on. Place or turn it, and they follow.
    pub fn plate(&self) -> &Label {
        &self.back
    }

    /// The object that shows a cell.
    pub fn object_of(&self, key: Key) -> Option<ObjectId> {
        self.tiles.iter().find(|tile| tile.key == key).map(|tile| tile.label.object())
    }

    /// Changes the words of a cell. The same words again change nothing.
    pub fn set_text(&mut self, scene: &mut Scene, lettering: &mut Lettering, key: Key, text: &str) {
        let tiles = self.tiles.iter_mut().filter(|tile| tile.key == key);
        tiles.for_each(|tile| tile.label.set_text(scene, lettering, text));
    }

    /// Where a ray in world space meets its front, unless it is hidden. What stands in between is yours to test for.
    pub fn pick(&self, scene: &Scene, ray: Ray) -> Option<PanelHit<Key>> {
        let mut lineage = std::iter::successors(scene.object(self.back.object()), |it| scene.object(it.parent?));
        let world_from_panel = scene.world_from_object(self.back.object()).filter(|_| lineage.all(|it| it.visible))?;
        let panel_from_world = world_from_panel.inverse();
        let (origin, way) =
            (panel_from_world.transform_point3(ray.origin), panel_from_world.transform_vector3(ray.direction));
        let distance = -origin.z / way.z;
        let met = (origin + distance * way).truncate();
        let is_on = |middle: Vec2, size: Vec2| (met - middle).abs().cmple(size / 2.0).all();
        let button = self.tiles.iter().find(|it| it.is_button && is_on(it.middle, it.label.size() * it.scale()));
        let hit = PanelHit { button: button.map(|tile| tile.key), distance };
        (origin.z > 0.0 && way.z < 0.0 && is_on(Vec2::ZERO, self.back.size())).then_some(hit)
    }

    /// Lets `dt` seconds pass, in which the `hovered` buttons grow and the others shrink back. Once all have their
    /// size, the scene is left alone.
    pub fn hover(&mut self, scene: &mut Scene, hovered: &[Key], dt: f32) {
        for tile in self.tiles.iter_mut().filter(|tile| tile.is_button) {
            let way = if hovered.contains(&tile.key) { 1.0 } else { -1.0 };
            let grown = (tile.grown + way * dt.max(0.0) / GROWING).clamp(0.0, 1.0);
            if std::mem::replace(&mut tile.grown, grown) != grown {
                scene.edit(tile.label.object(), |it| it.transform.scale = Vec3::splat(tile.scale()));
            }
        }
    }

    /// Works it with one pointer for `dt` seconds: the button under the `ray` grows, and if it is `clicked` it flies
    /// toward the ray's origin. Gives that button as it arrives, and puts it back. Meanwhile clicks are ignored.
    pub fn point(&mut self, scene: &mut Scene, ray: Option<Ray>, clicked: bool, dt: f32) -> Option<Key> {
        let button = ray.and_then(|ray| self.pick(scene, ray)?.button);
        self.hover(scene, button.as_slice(), dt);
        let arrived = self.fly(scene, dt);
        if let (Some(key), Some(ray), true) = (button, ray, clicked) {
            self.press(scene, key, ray.origin);
        }
        arrived
    }

    /// Sends a button flying toward a point of the world, as a click does, unless one is on its way. For a key that
    /// stands for it.
    pub fn press(&mut self, scene: &Scene, key: Key, viewer: Vec3) {
        self.flight = self.flight.take().or_else(|| {
            let tile = self.tiles.iter().position(|tile| tile.is_button && tile.key == key)?;
            let home = scene.object(self.tiles[tile].label.object())?.transform.translation;
            let viewer = scene.world_from_object(self.back.object())?.inverse().transform_point3(viewer);
            viewer.is_finite().then_some(Flight { tile, home, viewer, flown: 0.0 })
        });
    }

    fn fly(&mut self, scene: &mut Scene, dt: f32) -> Option<Key> {
        let flight = self.flight.as_mut()?;
        flight.flown += dt.max(0.0) / FLYING;
        let (tile, share) = (&self.tiles[flight.tile], if flight.flown < 1.0 { flight.flown.powi(2) } else { 0.0 });
        let at = flight.home.lerp(flight.viewer, FLIGHT * share);
        scene.edit(tile.label.object(), |it| it.transform.translation = at);
        self.flight.take_if(|flight| flight.flown >= 1.0).map(|_| tile.key)
    }

    /// Takes it out of the scene.
    pub fn remove(self, scene: &mut Scene) {
        self.tiles.into_iter().for_each(|tile| tile.label.remove(scene));
        self.back.remove(scene);
    }
}

fn shaded(style: &TextStyle) -> Vec4 {
    let [plate, ink] = [style.plate.truncate(), style.ink].map(|color| color.map(srgb_from_linear));
    plate.lerp(ink, BUTTON_SHADE).map(linear_from_srgb).extend(1.0)
}

impl<Key> Tile<Key> {
    fn scale(&self) -> f32 {
        1.0 + GROWTH * self.grown * (2.0 - self.grown)
    }
}
