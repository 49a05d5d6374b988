//! One frame of each tool, with its upload. The brush is 100 texels wide, has an eye, and moves 20 texels a frame over
//! thick, wet paint. The larger inputs are an atlas of 4,096² texels and a mesh of a million triangles.

use crate::stopwatch::{Feature, Stopwatch};
use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};
use moodroom_assets::{Material, Mesh, Object, Picker, Ray, Scene};
use moodroom_painting::{Density, PaintError, Painter, Stroke, Tool};
use moodroom_renderer::{Gpu, Renderer, wgpu};

const EYE: Vec3 = Vec3::new(0.0, 0.0, 3.0);
const ATLAS: (u32, &str) = (4096 * 4096 / 10, "texels");
const FRAMES: usize = 200;

macro_rules! features {
    ($($name:literal => $tool:ident),*) => {
        &[
            $(Feature { name: concat!("brush/", $name), small: ATLAS, time: |size, watch| frames(Tool::$tool, canvas(size)?, watch) },)*
            $(Feature { name: concat!("brush-3d/", $name), small: (100_000, "triangles"), time: |size, watch| frames(Tool::$tool, ball(size)?, watch) },)*
            Feature { name: "brush/whole-atlas", small: ATLAS, time: whole_atlas },
        ]
    };
}

pub const ALL: &[Feature] = features!(
    "basic" => Basic, "round" => Round, "bristle" => Bristle, "spray" => Spray,
    "wash" => Wash, "smudge" => Smudge, "eraser" => Eraser, "fill" => Fill
);

struct Easel {
    scene: Scene,
    picker: Picker,
    painter: Painter,
    gpu: Gpu,
    renderer: Renderer,
    /// In metres.
    texel: f32,
}

fn canvas(texels: u32) -> Result<Easel> {
    Easel::new(Mesh::grid([1, 1], |uv| (Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0), Vec3::Z)), (texels as f32).sqrt())
}

fn ball(triangles: u32) -> Result<Easel> {
    let stacks = (triangles / 4).isqrt() + 1;
    Easel::new(Mesh::sphere(0.5, 2 * stacks, stacks), 2048.0)
}

impl Easel {
    fn new(mesh: Mesh, density: f32) -> Result<Self> {
        let mut scene = Scene::new();
        let (mesh, material) = (scene.add_mesh(mesh)?, scene.add_material(Material::default()));
        let id = scene.add(Object::shape(mesh, material));
        let (picker, gpu) = (Picker::new(&scene), Gpu::headless()?);
        let mut painter = Painter::with_picker(picker.clone());
        painter.prepare(&mut scene, id, Density::PerMetre(density))?;
        Ok(Self { renderer: Renderer::new(&gpu, &scene)?, scene, picker, painter, gpu, texel: 1.0 / density })
    }

    /// Times some painting and its upload, but not the device's own copying.
    fn time(
        &mut self,
        watch: &mut Stopwatch,
        paint: impl FnOnce(&mut Painter, &mut Scene) -> Result<(), PaintError>,
    ) -> Result<()> {
        watch.time(|| {
            paint(&mut self.painter, &mut self.scene)?;
            self.renderer.update(&self.scene);
            self.gpu.queue.submit([]);
            anyhow::Ok(())
        })?;
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }
}

fn frames(tool: Tool, mut easel: Easel, watch: &mut Stopwatch) -> Result<()> {
    let (mut path, mut angle) = (Vec::new(), 0.0);
    for frame in 0..FRAMES {
        let spiral = 0.1 + 0.3 * frame as f32 / FRAMES as f32;
        angle += 20.0 * easel.texel / spiral;
        let direction = ((Vec2::from_angle(angle) * spiral).extend(0.0) - EYE).normalize();
        path.push(easel.picker.cast(Ray { origin: EYE, direction }, 10.0).context("the brush missed")?.position.into());
    }
    let radius = 50.0 * easel.texel;
    let stroke =
        |tool: Tool, color, points| Stroke { from: Some(EYE), points, ..Stroke::new(tool.brush(color, radius)) };
    let ground = stroke(Tool::Round, Vec3::new(0.9, 0.7, 0.0), path.clone());
    easel.time(watch, |painter, scene| painter.paint(scene, ground).map(drop))?;
    easel.painter.begin(&mut easel.scene, stroke(tool, Vec3::Z, Vec::new()))?;
    for (point, frame) in path.into_iter().zip(0..) {
        // A fill is over at once, so each frame has one of its own.
        let fill = stroke(tool, Vec3::AXES[frame % 3], vec![point]);
        easel.time(watch, |painter, scene| {
            if tool == Tool::Fill { painter.begin(scene, fill) } else { painter.extend(scene, [point]) }
        })?;
    }
    ensure!(easel.painter.finish(&easel.scene), "the stroke left no mark");
    Ok(())
}

/// What a frame would cost if the basic brush passed over every texel.
fn whole_atlas(texels: u32, watch: &mut Stopwatch) -> Result<()> {
    let (mut easel, mut colors) = (canvas(texels)?, Vec3::AXES.into_iter().cycle());
    while watch.wants_more() {
        let brush = Tool::Basic.brush(colors.next().unwrap_or_default(), 2.0);
        let dab = Stroke { points: vec![Vec3::ZERO.into()], ..Stroke::new(brush) };
        easel.time(watch, |painter, scene| painter.begin(scene, dab))?;
        easel.painter.cancel(&mut easel.scene);
    }
    Ok(())
}
