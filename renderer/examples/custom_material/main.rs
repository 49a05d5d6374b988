//! A flag that a WGSL file moves and colours: `custom_material [flag.wgsl]`.
//!
//! Edit the file while it runs. While it is broken the flag is magenta, and the fault is printed.

#[path = "../kit/mod.rs"]
mod kit;

use anyhow::Result;
use kit::{Orbit, turned};
use moodroom_renderer::{
    Camera, Exposure, Gpu, Problem, Renderer, Scene, Settings, View,
    assets::{CustomShader, Material, Mesh, Object},
    glam::{Vec3, vec3},
};
use moodroom_window::{App, Frame, Window};

const SHADER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/custom_material/flag.wgsl");

struct Flag {
    scene: Scene,
    renderer: Renderer,
    view: View,
    orbit: Orbit,
    reported: Vec<Problem>,
}

impl App for Flag {
    type Error = anyhow::Error;

    fn new(gpu: &Gpu, _: &Window, _: wgpu::TextureFormat) -> Result<Self> {
        let mut scene = flagpole()?;
        let cloth = scene.add_material(Material {
            name: "cloth".into(),
            shader: Some(CustomShader::File(std::env::args_os().nth(1).unwrap_or(SHADER.into()).into())),
            double_sided: true,
            roughness: 0.7,
            ..Material::default()
        });
        scene.set_property(cloth, "swing", 0.12);
        scene.set_property(cloth, "field", vec3(0.02, 0.1, 0.5));
        let sheet = scene.add_mesh(Mesh::grid([64, 40], |uv| (vec3(uv.x * 1.2, uv.y * -0.75, 0.0), Vec3::Z)))?;
        scene.add(Object::shape(sheet, cloth).at(vec3(0.015, 1.45, 0.0)));

        let renderer = Renderer::new(gpu, &scene)?;
        for property in renderer.properties(cloth) {
            println!("{} ({:?}): {}", property.name, property.kind, property.description);
        }
        let (eye, target) = (vec3(0.9, 2.3, 3.7), vec3(0.85, 0.72, 0.0));
        let orbit = Orbit::new(Camera::looking_at(eye, target).with_fov(28.0), eye.distance(target));
        let bright = Settings { exposure: Exposure::Automatic { compensation: 0.25 }, ..Settings::default() };
        Ok(Self { scene, renderer, view: View::new(gpu, bright), orbit, reported: Vec::new() })
    }

    fn draw(&mut self, frame: &mut Frame) -> Result<()> {
        self.orbit.follow(frame.events);
        self.renderer.set_time(frame.seconds);
        self.renderer.update(&self.scene); // This is what picks up a saved file.
        self.renderer.draw(frame.encoder, &mut self.view, &self.orbit.camera(), frame.target)?;

        let problems = self.renderer.problems();
        problems.iter().filter(|problem| !self.reported.contains(problem)).for_each(|problem| eprintln!("{problem}"));
        self.reported = problems;
        Ok(())
    }
}

fn flagpole() -> Result<Scene> {
    let brass = Material { metallic: 1.0, roughness: 0.3, ..Material::matte(vec3(0.95, 0.7, 0.35)) };
    let pole = [[0.0, 1.5], [0.015, 1.5], [0.015, 0.08], [0.05, 0.04], [0.14, 0.03], [0.14, 0.0]];
    let things = [
        (turned(&[[0.0, 0.0], [15.0, 0.0]], 64), Material::matte(vec3(0.85, 0.75, 0.6)), Vec3::ZERO),
        (turned(&pole, 48), brass.clone(), Vec3::ZERO),
        (Mesh::sphere(0.04, 32, 16), brass, Vec3::Y * 1.53),
    ];
    let mut scene = Scene::new();
    for (mesh, material, position) in things {
        let shape = Object::shape(scene.add_mesh(mesh)?, scene.add_material(material));
        scene.add(shape.at(position));
    }
    kit::light_by_afternoon(&mut scene);
    Ok(scene)
}

fn main() -> Result<()> {
    kit::run::<Flag>("moodroom: custom_material")
}
