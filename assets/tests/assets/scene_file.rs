//! Hand-written scenes.

mod editing;
mod faults;
mod garden;
mod loft;
mod models;
mod prefabs;

use crate::assert_near;
use glam::{Vec2, Vec3};
use moodroom_assets::{
    Content, CustomShader, LoadOptions, Material, Mesh, Object, Property, Scene,
    scene_file::{SceneError, SceneFile, SceneSource, Texts, Usage},
};
use std::{fs, path::Path};
use tempfile::TempDir;

/// Reads texts that are on no disk. The first is the scene's own.
fn read(texts: &[(&str, &str)]) -> Result<SceneFile, SceneError> {
    SceneSource::built_in(Path::new("/nowhere"), texts, &LoadOptions::default()).open(&Texts::new())
}

fn scene(body: &str) -> Result<SceneFile, SceneError> {
    read(&[("scene.toml", &format!("version = 1\n{body}"))])
}

fn own_text(file: &SceneFile) -> &str {
    &file.texts()[file.source().path()]
}

fn place_of(scene: &Scene, name: &str) -> Vec3 {
    scene.world_from_object(scene.find(name).unwrap()).unwrap().translation.into()
}

/// A folder with `models/chair.glb`, whose nodes are a seat and two legs.
fn folder_with_chair() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("models")).unwrap();
    write_chair(folder.path(), &["seat", "leg", "leg"]);
    folder
}

fn write_chair(folder: &Path, nodes: &[&str]) {
    let mut chair = Scene::new();
    let (mesh, material) = (chair.add_mesh(Mesh::cuboid(Vec3::ONE)).unwrap(), chair.add_material(Material::default()));
    for (x, name) in nodes.iter().enumerate() {
        chair.add(Object::shape(mesh, material).named(*name).at(Vec3::X * x as f32));
    }
    chair.export(&folder.join("models/chair.glb")).unwrap();
}

#[test]
fn the_manuals_examples_make_what_it_says() {
    let folder = folder_with_chair();
    image::RgbaImage::new(2, 2).save(folder.path().join("froth.png")).unwrap();
    let manual = include_str!("../../../docs/scenes.md").replace('\r', "");
    let examples = Vec::from_iter(manual.split("```toml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0));
    let name = |example: &str| folder.path().join(example.lines().next().unwrap().trim_start_matches("# "));
    examples.iter().for_each(|example| fs::write(name(example), example).unwrap());
    let files = examples.iter().map(|example| SceneFile::open(name(example), &LoadOptions::default()).unwrap());
    let [yard, _lamps, pond, tidied] = &Vec::from_iter(files)[..] else { panic!("an example is not checked") };

    let lighting = yard.scene().lighting();
    assert!(lighting.lamps.iter().map(|lamp| lamp.light.intensity).eq([400.0, 50.0]));
    assert_near!(lighting.lamps[0].position(), Vec3::new(2.1, 2.1, -1.0));
    assert_near!(lighting.sun.unwrap().illuminance, Vec3::splat(20000.0), 0.1);
    assert_eq!(lighting.sky.radiance(Vec3::Y), Vec3::new(1500.0, 2000.0, 3000.0));
    assert!(yard.marks().usable.iter().map(|it| it.usage).eq([Usage::Canvas, Usage::Brush]));
    assert_eq!(yard.scene().cameras().next().unwrap().eye(), Vec3::new(0.0, 1.6, 4.0));

    let (marks, scene) = (pond.marks(), pond.scene());
    assert_eq!(marks.unwalkable[0].outline[2], Vec2::new(2.0, -1.5));
    assert_near!(Vec2::from(marks.unwalkable[0].heights), Vec2::new(-0.99, 1.01));
    assert_eq!(Some(marks.usable[0].body), scene.find("bench"));
    assert_near!(
        scene.world_from_object(marks.usable[0].object).unwrap().transform_point3(Vec3::Z),
        Vec3::new(0.0, 0.45, -1.0)
    );
    assert_eq!((scene.grading().grade.temperature, scene.grading().grade.saturation), (7200.0, 1.0));
    let water = scene.materials().find(|(_, material)| material.name == "water").unwrap().1;
    assert_eq!(water.shader, Some(CustomShader::File(folder.path().join("ripples.wgsl"))));
    assert!(
        water.properties["height"] == Property::Number(0.02) && matches!(water.properties["froth"], Property::Image(_))
    );

    assert_eq!(place_of(tidied.scene(), "seat"), Vec3::new(0.0, 0.5, 0.0));
}

#[test]
fn solids_face_outward_and_have_their_volume() {
    use std::f32::consts::PI;
    let solids = [
        ("box = [1, 2, 3]", 6.0),
        ("box = [1, 1, 1], at = [2, 0, 0], mirror = ['x'], repeat = { count = 3, step = [0, 2, 0] }", 6.0),
        ("panel = [2, 1, 0.5]", 1.0),
        ("wall = [4, 3, 0.5], openings = [[-1, 1, 1, 2], [1.2, 0, 1.7, 2]]", 4.5),
        ("lathe = [[0, 0], [1, 0], [0, 3]]", PI),
        ("cylinder = [1, 2]", 2.0 * PI),
        ("sphere = 1", 4.0 / 3.0 * PI),
        // A regular decagon's area.
        ("tube = [[0, 0, 0], [3, 0, 4]], radius = 1", 5.0 * 5.0 * (PI / 5.0).sin()),
        ("cushion = [1, 2, 3], round = 0.05", 6.0),
    ];
    for (text, expected) in solids {
        let file = scene(&format!("objects = [{{ {text} }}]")).unwrap();
        let mesh = file.scene().shapes().next().unwrap().mesh;
        let cone = |triangle| {
            // From a point off every face, so that a missing one shows.
            let [a, b, c] = mesh.triangle_positions(triangle).map(|corner| corner + Vec3::new(3.0, 5.0, 7.0));
            a.dot(b.cross(c)) / 6.0
        };
        let volume: f32 = (0..mesh.triangles().len()).map(cone).sum();
        assert!((volume / expected - 1.0).abs() < 0.02, "{text}: {volume}");
    }
}

#[test]
fn a_crowd_of_instances_shares_its_meshes() {
    let prefabs = "[prefabs]\nstool = [{ box = [1, 1, 1] }, { sphere = 1 }]\nrow = [{ prefab = 'stool', repeat = { count = 300, step = [2, 0, 0] } }]";
    let file =
        scene(&format!("objects = [{{ prefab = 'row', repeat = {{ count = 5, step = [0, 0, 2] }} }}]\n{prefabs}"))
            .unwrap();
    let shapes = Vec::from_iter(file.scene().shapes());
    assert!(shapes.len() == 1500 && shapes.iter().all(|placed| placed.shape.mesh == shapes[0].shape.mesh));
    assert_near!(file.scene().bounds().max, Vec3::new(599.0, 1.0, 9.0), 1e-3);
}

#[test]
fn so_does_one_in_which_each_has_a_colour_of_its_own() {
    let object = |index| format!("{{ prefab = 'toy', overrides.ball.color = '#{index:06x}' }},");
    let objects = String::from_iter((0..1000).map(object));
    let file = scene(&format!(
        "objects = [{objects}]\nprefabs.toy = [{{ name = 'ball', sphere = 1 }}, {{ box = [1, 1, 1] }}]"
    ));
    let (scene, mut meshes) = (file.as_ref().unwrap().scene(), std::collections::BTreeSet::new());
    meshes.extend(scene.shapes().map(|placed| placed.shape.mesh));
    assert_eq!((scene.shapes().count(), meshes.len()), (2000, 2));
    let blue = scene.shapes().nth(2 * 0xff).unwrap();
    assert_eq!((blue.material.base_color * blue.mesh.colors[0]).truncate(), Vec3::Z);
}

#[test]
fn hidden_things_are_neither_used_nor_in_the_way() {
    let prefabs = "[prefabs]\npool = [{ use = 'seat' }, { unwalkable = [[0, 0], [1, 0], [0, 1]] }, { light = 'Point', intensity = 1 }]";
    let file =
        scene(&format!("objects = [{{ prefab = 'pool', hidden = true }}, {{ prefab = 'pool' }}]\n{prefabs}")).unwrap();
    let lights = file.scene().objects().filter(|(_, object)| matches!(object.content, Content::Light(_)));
    assert_eq!((lights.count(), file.scene().lighting().lamps.len()), (2, 1));
    assert_eq!((file.marks().usable.len(), file.marks().unwalkable.len()), (1, 1));
}
