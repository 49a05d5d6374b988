//! What is kept beside a painting in the gallery. It is read by a studio, which then frames and labels the painting.

use crate::{assert_inert, put};
use moodroom_assets::{
    Camera, Content, Material, Mesh, Object, Scene,
    glam::{Affine3A, Vec3},
};
use moodroom_studio::{Event, Home, Input, Options, Place, Studio};
use std::{fs, path::Path, time::Duration};

pub fn seeds() -> Vec<Vec<u8>> {
    vec![b"mood = 'awe'\ndate = '2027-01-31'\nsize = [1.0, 0.75]\n".into()]
}

fn easel_and_wall() -> Place {
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(Mesh::cuboid(Vec3::new(0.8, 0.6, 0.02))).expect("a box is a mesh");
    let material = scene.add_material(Material::default());
    let canvas = Some(scene.add(Object::shape(mesh, material)));
    let gallery = Some(scene.add(Object::new(Content::Group).at(Affine3A::from_scale(Vec3::new(3.0, 2.0, 1.0)))));
    Place { scene, canvas, gallery, start: Some(Camera::looking_at(Vec3::Z * 2.0, Vec3::ZERO)), ..Place::default() }
}

pub fn read(input: &[u8], home: &Path) -> bool {
    let folder = home.join("paintings/gallery");
    fs::create_dir_all(&folder).expect("the temporary folder has room");
    put(&folder, "1.toml", input);
    image::RgbImage::new(4, 3).save(folder.join("1.jpg")).expect("the temporary folder has room");
    let mut studio =
        Studio::open(easel_and_wall(), Options { volume: 0.0, bake: false, ..Options::new(Home::at(home)) });
    loop {
        // No time passes, so no mood is read and no music starts.
        for event in studio.update(&Input::default(), 0.0) {
            match event {
                Event::Hung { date, .. } => {
                    assert_inert(&date);
                    return true;
                }
                Event::Notice { text } if text.contains("cannot be shown") => return false,
                _ => {}
            }
        }
        std::thread::sleep(Duration::from_micros(200));
    }
}
