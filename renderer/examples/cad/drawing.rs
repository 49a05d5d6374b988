//! A scene dressed as a technical drawing. Everything here is a plain edit of the scene.

use crate::drafting;
use anyhow::Result;
use moodroom_renderer::{
    assets::{Alpha, CustomShader, Hit, Material, MaterialId, Mesh, MeshId, Object, ObjectId, Picker, Ray, Scene},
    glam::{Vec3, vec3},
};

const INK: Vec3 = vec3(0.01, 0.012, 0.02);
const HIGHLIGHT: Vec3 = vec3(0.8, 0.16, 0.0);
const OUTLINE_PIXELS: f32 = 4.0;
/// For plain edges, and for selected ones, which win where parts touch.
const LIFT_PIXELS: [f32; 2] = [2.0, 3.0];
/// Hatch lines across the whole model.
const HATCH_LINES: f32 = 60.0;
const ROUNDING: f32 = 4e-6;

pub struct Drawing {
    pub scene: Scene,
    picker: Picker,
    parts: Vec<Part>,
    /// The materials that the section cuts.
    cut: Vec<MaterialId>,
    section: f32,
    /// Metres by which a point may miss the surface that it is on.
    margin: f32,
    /// For edges: plain, and selected.
    inks: [MaterialId; 2],
    outline: (ObjectId, MeshId, MaterialId),
}

struct Part {
    object: ObjectId,
    solid: Mesh,
    /// Its edges, and those of its cut face.
    lines: [ObjectId; 2],
    face: ObjectId,
    /// What the section replaces: the cut face, and its edges.
    section: [MeshId; 2],
}

impl Drawing {
    pub fn new(mut scene: Scene) -> Result<Self> {
        let shader = CustomShader::Code(include_str!("drawing.wgsl").into());
        let drafted = |material| Material { shader: Some(shader.clone()), alpha: Alpha::Mask(0.5), ..material };
        let mut cut: Vec<_> = scene.materials().map(|(id, _)| id).collect();
        cut.iter().for_each(|&id| scene.edit_material(id, |material| *material = drafted(material.clone())));
        let [ink, highlight, outline] = [INK, HIGHLIGHT, HIGHLIGHT]
            .map(|color| scene.add_material(drafted(Material { unlit: true, ..Material::matte(color) })));
        cut.extend([ink, highlight, outline]);

        let (model, bounds) = (scene.clone(), scene.bounds());
        let spacing = bounds.size().length() / HATCH_LINES;
        let mut parts = Vec::new();
        for placed in model.shapes() {
            let solid = drafting::welded(&placed);
            let hatched = drafted(Material::matte(placed.material.base_color.truncate().lerp(Vec3::ONE, 0.25)));
            let hatched = hatched.with_property("hatch", spacing);
            let (edges, hatched) = (scene.add_mesh(drafting::edges(&solid))?, scene.add_material(hatched));
            let section = [scene.add_mesh(Mesh::default())?, scene.add_mesh(Mesh::default())?];
            let lines = [edges, section[1]].map(|mesh| scene.add(Object::shape(mesh, ink)));
            let face = scene.add(Object::shape(section[0], hatched));
            parts.push(Part { object: placed.id, solid, lines, face, section });
        }
        let hull = scene.add_mesh(Mesh::default())?;
        let outline = (scene.add(Object::shape(hull, outline)), hull, outline);
        let margin = ROUNDING * bounds.min.abs().max(bounds.max.abs()).length();
        let (picker, inks) = (Picker::new(&scene), [ink, highlight]);
        Ok(Self { scene, picker, parts, cut, section: f32::MAX, margin, inks, outline })
    }

    /// Keeps lines and the outline the same on the screen, where a pixel is `pixel` metres wide.
    pub fn face(&mut self, toward_eye: Vec3, pixel: f32) {
        for (ink, lift) in self.inks.into_iter().zip(LIFT_PIXELS) {
            self.scene.set_property(ink, "lift", toward_eye * pixel * lift);
        }
        self.scene.set_property(self.outline.2, "swell", pixel * OUTLINE_PIXELS);
    }

    /// Cuts away all that has a greater z.
    pub fn cut_at(&mut self, z: f32) -> Result<()> {
        self.section = z + self.margin;
        self.cut.iter().for_each(|&id| self.scene.set_property(id, "section", self.section));
        for part in &self.parts {
            for (id, mesh) in part.section.into_iter().zip(drafting::section(&part.solid, z)) {
                self.scene.set_mesh(id, mesh)?;
            }
        }
        self.picker.follow(&self.scene);
        Ok(())
    }

    /// Selects the part that a ray meets first, or nothing, and says which and where.
    pub fn select(&mut self, ray: Ray) -> Result<String> {
        let hit = self.cast(ray);
        let is_hit = |part: &Part| hit.is_some_and(|hit| [part.object, part.face].contains(&hit.object));
        for part in &self.parts {
            let ink = self.inks[usize::from(is_hit(part))];
            for id in part.lines {
                self.scene.edit(id, |lines| lines.as_shape_mut().into_iter().for_each(|shape| shape.material = ink));
            }
        }
        let part = self.parts.iter().find(|part| is_hit(part));
        self.scene.set_mesh(self.outline.1, part.map(|part| drafting::hull(&part.solid)).unwrap_or_default())?;

        let Some((part, hit)) = part.zip(hit) else { return Ok("nothing".into()) };
        let name = self.scene.object(part.object).map_or("", |object| &object.name);
        let place = if hit.object == part.face { "cut face".into() } else { format!("triangle {}", hit.triangle) };
        Ok(format!("{name}, {place}, at {:.4}", hit.position))
    }

    /// The picker knows nothing of shaders, so hits on what is cut away are passed over.
    fn cast(&self, ray: Ray) -> Option<Hit> {
        let from = |origin| self.picker.cast_where(Ray { origin, ..ray }, f32::INFINITY, |id| id != self.outline.0);
        let mut hits = std::iter::successors(from(ray.origin), |hit| from(hit.position + ray.direction * self.margin));
        hits.find(|hit| hit.position.z <= self.section)
    }
}
