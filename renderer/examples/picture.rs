//! Draws a glTF file, or else a ball, to a PNG: `picture [room.glb [room.png]]`.

use moodroom_renderer::{Gpu, Renderer, assets::*, glam::vec4};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (file, png) = (std::env::args().nth(1), std::env::args().nth(2).unwrap_or("picture.png".into()));
    let mut scene = file.as_ref().map_or(Ok(Scene::new()), Scene::load)?;
    if file.is_none() {
        let lacquer = Material { base_color: vec4(0.02, 0.2, 0.3, 1.0), clearcoat: 1.0, ..Material::default() };
        let ball = Object::shape(scene.add_mesh(Mesh::sphere(1.0, 96, 48))?, scene.add_material(lacquer));
        scene.add(ball);
    }
    let mut renderer = Renderer::new(&Gpu::headless()?, &scene)?;
    Ok(renderer.picture(&Camera::framing(&scene), [1280, 720])?.save(png)?)
}
