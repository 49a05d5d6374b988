//! Tries every tool on a sheet: `cargo run --release -p moodroom-painting --example tools -- tools.png`.

use moodroom_assets::{Material, Mesh, Object, Scene, glam::Vec3, linear_from_srgb8};
use moodroom_painting::{Brush, Density, Painter, Picture, Point, Stroke, Tool};
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let output = std::env::args().nth(1).ok_or("name the picture to write")?;
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(Mesh::cuboid(Vec3::new(0.8, 0.4, 0.1)))?;
    let white = scene.add_material(Material::matte(Vec3::ONE));
    let sheet = scene.add(Object::shape(mesh, white).at(Vec3::new(0.4, -0.2, -0.05)));
    let mut painter = Painter::new(&scene);
    painter.prepare(&mut scene, sheet, Density::PerMetre(2000.0))?;
    let mut draw = |brush: Brush, points: &[[f32; 3]]| {
        let points = points.iter().map(|&[x, y, pressure]| Point { position: Vec3::new(x, -y, 0.0), pressure });
        painter.paint(&mut scene, Stroke { from: Some(Vec3::Z), points: points.collect(), ..Stroke::new(brush) })
    };

    let [yellow, red, blue] = [[250, 210, 20], [210, 40, 30], [20, 60, 200]].map(|it| it.map(linear_from_srgb8).into());
    draw(Tool::Round.brush(yellow, 0.035), &[[0.04, 0.13, 1.0], [0.76, 0.13, 1.0]])?;
    draw(Tool::Bristle.brush(red, 0.02), &[[0.04, 0.27, 1.0], [0.76, 0.27, 1.0]])?;
    for (tool, column) in Tool::ALL.into_iter().zip(0..) {
        let x = 0.06 + 0.096 * column as f32;
        if tool == Tool::Fill {
            let ring = [[x, 0.17], [x + 0.03, 0.23], [x, 0.36], [x - 0.03, 0.23], [x, 0.17]];
            draw(Tool::Round.brush(Vec3::ZERO, 0.003), &ring.map(|[x, y]| [x, y, 1.0]))?;
            draw(tool.brush(blue, 1.0), &[[x, 0.22, 1.0]])?;
        } else {
            let wave = [[x, 0.04, 1.0], [x + 0.015, 0.14, 1.0], [x - 0.015, 0.26, 0.9], [x + 0.01, 0.37, 0.35]];
            draw(tool.brush(blue, 0.026), &wave)?;
        }
    }
    Ok(Picture::of(&scene, sheet, [1600, 800]).ok_or("the sheet is gone")?.image.save(output)?)
}
