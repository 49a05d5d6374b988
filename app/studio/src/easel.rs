//! Painting in the studio: on the canvas, and on anything else in view.

mod brushwork;
mod errands;
mod keeping;
mod palette;
mod stance;
mod still;
mod touch;

use crate::{Action, Event, Home, critic::Subject};
pub(crate) use brushwork::Dab;
use errands::{Done, Errands};
use glam::{Affine3A, Vec2, Vec3};
use moodroom_assets::{Camera, ObjectId, Picker, Ray, Scene};
use moodroom_painting::{Density, Painter, Stroke, Tool, Unwrapping, pick_color};
pub use palette::{Paint, Palette};
pub(crate) use stance::Standing;
use stance::{Face, Stance};
use std::{collections::HashSet, path::PathBuf};
pub(crate) use touch::Reach;
use touch::{Pen, Touch};

/// Along the canvas's shorter side.
const CANVAS_TEXELS: u32 = 2048;
/// Other objects get a texel a millimetre, and small ones more: this many across, up to so many a metre.
const LEAST_TEXELS: f32 = 512.0;
const DENSITIES: [f32; 2] = [1000.0, 4000.0];
/// The grid of rays that finds what is in view.
const LOOKOUTS: [u32; 2] = [48, 24];

/// The scene as the painter sees it.
#[derive(Clone, Copy)]
pub(crate) struct Outlook<'a> {
    pub reach: Reach<'a>,
    pub standing: Standing,
    /// Where the glide ends.
    pub camera: Camera,
}

pub(crate) struct Easel {
    pub palette: Palette,
    canvas: Option<ObjectId>,
    /// What the scene came from.
    file: Option<PathBuf>,
    painter: Painter,
    stance: Stance,
    pen: Option<Pen>,
    /// While the pointer is down.
    touch: Option<Touch>,
    errands: Errands,
    put_off: Vec<Done>,
    /// The last view that was searched for objects to lay out, and all that were found.
    looked_from: Option<Camera>,
    looked_over: HashSet<ObjectId>,
    /// What was last painted, and whether it has changed since the critic last asked.
    subject: Option<ObjectId>,
    has_changed: bool,
    /// Whether the visitor knows that the painting is being painted again.
    has_told_of_repainting: bool,
    /// Whether the last try at saving failed.
    is_failing: bool,
    /// Whether nothing more would be saved.
    pub is_closed: bool,
}

impl Easel {
    /// Puts the saved paint on the scene. `colors` are those of the place's brushes.
    pub fn new(
        scene: &mut Scene,
        picker: &Picker,
        (canvas, file): (Option<ObjectId>, Option<PathBuf>),
        colors: Vec<(String, Vec3)>,
        home: &Home,
        events: &mut Vec<Event>,
    ) -> Self {
        let mut easel = Self {
            palette: Palette::new(colors),
            canvas,
            file,
            painter: Painter::with_picker(picker.clone()),
            stance: Stance::new(None),
            pen: None,
            touch: None,
            errands: Errands::new(home.exports()),
            put_off: Vec::new(),
            looked_from: None,
            looked_over: HashSet::new(),
            subject: None,
            has_changed: false,
            has_told_of_repainting: false,
            is_failing: false,
            is_closed: false,
        };
        easel.restore(scene, home, events);
        easel
    }

    pub fn canvas(&self) -> Option<ObjectId> {
        self.canvas
    }

    /// Gets ready to paint the canvas, or else what is in view.
    pub fn take_stance(&mut self, scene: &Scene, at_canvas: bool) {
        self.stance = Stance::new(self.canvas.filter(|_| at_canvas).and_then(|canvas| Face::of(scene, canvas)));
    }

    /// Has what is in view laid out on another thread, from the middle outward, so that no stroke waits for that.
    pub fn look_over(&mut self, scene: &Scene, Outlook { reach, camera, .. }: Outlook) {
        if self.stance.face.is_some() || self.looked_from.replace(camera) == Some(camera) {
            return;
        }
        let (viewport, middle) = (camera.viewport(LOOKOUTS), glam::UVec2::from(LOOKOUTS).as_vec2() / 2.0);
        let mut pixels =
            Vec::from_iter((0..LOOKOUTS[0]).flat_map(|x| (0..LOOKOUTS[1]).map(move |y| Vec2::new(x as f32, y as f32))));
        pixels.sort_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
        let objects = pixels.into_iter().filter_map(|pixel| Some(reach.cast(viewport.ray(pixel))?.object));
        let work = objects.filter_map(|object| self.unwrapping(scene, object)).collect();
        self.errands.unwrap(work);
    }

    /// The work of laying an object out, the first time that it is asked for.
    fn unwrapping(&mut self, scene: &Scene, object: ObjectId) -> Option<Unwrapping> {
        let placed = scene.placed(object).filter(|_| self.looked_over.insert(object))?;
        let width = placed.mesh.bounds().transformed(&placed.world_from_object).size().max_element();
        let density = (LEAST_TEXELS / width).clamp(DENSITIES[0], DENSITIES[1]);
        self.painter.unwrapping(scene, object, Density::PerMetre(density))
    }

    /// The view for painting, and its field in degrees.
    pub fn view(&self, standing: &Standing) -> (Affine3A, f32) {
        self.stance.view(standing)
    }

    /// In halves of the view's height.
    pub fn pan(&mut self, drag: Vec2, standing: &Standing) {
        if self.touch.is_none() {
            self.stance.pan(drag, standing);
        }
    }

    /// The brush's rim where a ray meets a surface. The fill and the colour picker have none.
    pub fn outline(&self, reach: Reach, ray: Ray) -> Option<Vec<Vec3>> {
        let has_rim = !self.palette.is_picking && self.palette.tool != Tool::Fill;
        reach.outline(self.stance.face.as_ref(), Some(ray).filter(|_| has_rim)?, self.palette.radius)
    }

    /// Loads the brush with one of the palette's ready colours, and gives its name.
    pub fn dip(&mut self, index: usize) -> Option<String> {
        let (name, color) = self.palette.brushes.get(index)?.clone();
        self.palette.load(color);
        Some(name)
    }

    /// What the visitor does while painting.
    pub fn act(&mut self, scene: &mut Scene, action: &Action, outlook: Outlook, events: &mut Vec<Event>) {
        let is_mid_stroke = matches!(
            action,
            Action::Drag(_) | Action::Widen(_) | Action::Paint(Paint::Pen { .. } | Paint::Zoom(..) | Paint::Pan(_))
        );
        if !is_mid_stroke {
            self.lift(scene, events);
        }
        match *action {
            Action::Press(ray) if self.palette.is_picking => {
                self.palette.is_picking = false;
                self.sample(scene, outlook.reach, ray, events);
            }
            Action::Press(_) | Action::Undo | Action::Redo if self.is_busy(events) => {}
            Action::Press(ray) => self.press(scene, ray, outlook.camera.eye(), outlook.reach, events),
            Action::Drag(ray) => self.drag(scene, ray, outlook.reach, events),
            Action::Widen(steps) => self.palette.widen(steps),
            Action::Undo if self.painter.undo(scene) => self.changed(Event::Undo, events),
            Action::Redo if self.painter.redo(scene) => self.changed(Event::Redo, events),
            Action::NewCanvas => self.new_canvas(scene, events),
            Action::Paint(paint) => self.adjust(scene, paint, outlook, events),
            _ => {}
        }
    }

    fn adjust(&mut self, scene: &mut Scene, paint: Paint, outlook: Outlook, events: &mut Vec<Event>) {
        let palette = &mut self.palette;
        match paint {
            Paint::Tool(tool) => {
                (palette.tool, palette.is_picking) = (tool, false);
                events.push(Event::Tool { name: tool.name() });
            }
            Paint::Picker => {
                palette.is_picking = !palette.is_picking;
                events.push(Event::Tool { name: if palette.is_picking { "picker" } else { palette.tool.name() } });
            }
            Paint::Sample(ray) => self.sample(scene, outlook.reach, ray, events),
            Paint::Color(color) => palette.load(color),
            Paint::Radius(radius) => palette.set_radius(radius),
            Paint::Opacity(opacity) => palette.set_opacity(opacity),
            Paint::Thicken(by) => palette.set_opacity(palette.opacity + by),
            Paint::Pen { pressure, seconds } => self.pen = Some(Pen { pressure, seconds }),
            Paint::Zoom(factor, ray) if self.touch.is_none() => {
                self.stance.zoom(factor, ray, &outlook.camera, &outlook.standing)
            }
            Paint::Pan(drag) => self.pan(drag, &outlook.standing),
            Paint::Fit => self.stance = Stance::new(self.stance.face),
            Paint::Turn(steps) => self.turn(scene, steps, events),
            _ => {}
        }
    }

    fn sample(&mut self, scene: &Scene, reach: Reach, ray: Ray, events: &mut Vec<Event>) {
        if let Some(color) = reach.cast(ray).and_then(|hit| pick_color(scene, &hit)) {
            self.palette.load(color);
            events.push(Event::Color { color: self.palette.color_code() });
        }
    }

    /// At the easel only the canvas takes paint, and the easel's own ledge keeps none off it.
    fn press(&mut self, scene: &mut Scene, ray: Ray, eye: Vec3, reach: Reach, events: &mut Vec<Event>) {
        let canvas = self.stance.face.map(|face| face.object);
        let (from, only) = (canvas.is_none().then_some(eye), canvas.map(|canvas| vec![canvas]));
        let stroke = Stroke { from, only, ..Stroke::new(self.palette.brush()) };
        self.painter.pass_through(reach.intangibles);
        events.extend(self.painter.begin(scene, stroke).err().map(Event::notice));
        self.touch = Some(Touch::new(eye, self.palette.radius));
        // The room answers its canvas. Where there is none, it answers what is being painted.
        self.subject = self.canvas.or_else(|| reach.cast(ray).map(|hit| hit.object)).or(self.subject);
        self.drag(scene, ray, reach, events);
    }

    fn drag(&mut self, scene: &mut Scene, ray: Ray, reach: Reach, events: &mut Vec<Event>) {
        if let Some(touch) = &mut self.touch {
            // The basic brush is an even line, unless a pen says otherwise.
            let pen = self.pen.take().filter(|pen| pen.pressure.is_some() || self.palette.tool != Tool::Basic);
            let points = touch.move_to(ray, pen, self.stance.face.as_ref(), reach);
            events.extend(self.painter.extend(scene, points).err().map(Event::notice));
        }
    }

    /// Ends the stroke, if there is one.
    pub fn lift(&mut self, scene: &Scene, events: &mut Vec<Event>) {
        self.touch = None;
        if self.painter.finish(scene) {
            self.changed(Event::Stroke, events);
        }
    }

    fn changed(&mut self, event: Event, events: &mut Vec<Event>) {
        self.has_changed = true;
        events.push(event);
    }

    /// What the critic should look at.
    pub fn subject(&mut self) -> Option<Subject> {
        let (object, has_changed) = (self.subject?, std::mem::take(&mut self.has_changed));
        let is_canvas = self.canvas == Some(object);
        Some(Subject {
            object,
            is_canvas,
            has_changed,
            is_being_painted: self.painter.is_painting() || self.painter.is_repainting(),
        })
    }
}
