//! glTF models in scene files, and scene files as glTF.

use super::{folder_with_chair, place_of, scene, write_chair};
use crate::assert_near;
use glam::{Vec3, Vec4};
use moodroom_assets::{
    LoadOptions, Material, Mesh, Scene, Slot,
    scene_file::{Edit, Mirror, SceneFile, SceneSource, Setting, Subject, Texts},
};
use std::fs;

#[test]
fn a_models_nodes_are_overridden_through_a_prefab_and_follow_its_file() {
    let folder = folder_with_chair();
    let objects =
        "objects = [{ prefab = 'set', at = [0, 0, 5], overrides.'chair/leg#2'.at = [7, 0, 0] }, { prefab = 'set' }]";
    let prefabs = "prefabs.set = [{ name = 'chair', model = 'models/chair.glb', overrides.seat.hidden = true }]";
    fs::write(folder.path().join("scene.toml"), format!("version = 1\n{objects}\n{prefabs}")).unwrap();
    let file = SceneFile::open(folder.path().join("scene.toml"), &LoadOptions::default()).unwrap();
    let places = |scene: &Scene| Vec::from_iter(scene.shapes().map(|it| it.world_from_object.translation.to_array()));
    assert_eq!(places(file.scene()), [[1.0, 0.0, 5.0], [7.0, 0.0, 5.0], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]);
    assert!(file.scene().shapes().all(|placed| placed.shape.mesh == file.scene().shapes().next().unwrap().shape.mesh));

    let (mut running, mut mirror) = (file.scene().clone(), Mirror::new(file.scene()));
    let leg = running.shapes().next().map(|placed| (placed.id, placed.shape.mesh));
    write_chair(folder.path(), &["seat", "leg"]);
    assert_ne!(file.stamps().now(), *file.stamps());
    let file = file.with_texts(&Texts::new()).unwrap();
    mirror.follow(file.scene(), &mut running);
    assert_eq!(places(&running), [[1.0, 0.0, 5.0], [1.0, 0.0, 0.0]]);
    assert_eq!(running.shapes().next().map(|placed| (placed.id, placed.shape.mesh)), leg);
    assert!(
        matches!(file.warnings(), [only] if only.to_string().contains(":2:56: no node is named \"leg#2\"")),
        "{:?}",
        file.warnings()
    );
}

#[test]
fn a_model_by_itself_is_edited_in_a_file_of_its_own() {
    let (folder, home) = (folder_with_chair(), tempfile::tempdir().unwrap());
    let model = folder.path().join("models/chair.glb");
    let bytes = fs::read(&model).unwrap();
    let open = |model| SceneSource::around(model, home.path(), &LoadOptions::default()).open(&Texts::new()).unwrap();
    let file = open(&model);
    assert!(file.scene().objects().eq(Scene::load(&model).unwrap().objects()));

    let seat = file.address_of(file.scene().find("seat").unwrap()).unwrap().clone();
    let edited =
        file.edited(&[Edit::Set(Subject::Entry(seat.clone()), "at".into(), Setting::Numbers(vec![0.0, 4.0, 0.0]))]);
    file.source().save(edited.unwrap().texts(), file.texts()).unwrap();
    let another_way = folder.path().join("models/../models/chair.glb");
    let again = open(&another_way);
    assert_eq!(place_of(again.scene(), "seat"), Vec3::Y * 4.0);
    assert!(again.edited(&[Edit::Apply(again.overrides(&seat).remove(0))]).is_err());
    assert_eq!(fs::read(&model).unwrap(), bytes);
}

#[test]
fn an_exported_scene_has_the_same_shapes_materials_and_light() {
    let file = scene(
        "start = { eye = [1, 2, 3], target = [0, 0, 0] }
        objects = [
          { box = [1, 2, 3], material = 'oak', color = '#804020', at = [1, 2, 3], turn = [10, 20, 30], scale = [-1, 2, 1] },
          { sphere = 1, material = 'glass' }, { sphere = 1, hidden = true },
          { light = 'spot', intensity = 70, cone = [10, 20], range = 9, color = '#ff8000', at = [0, 3, 0], turn = [-90, 0, 0] },
        ]
        sun = { toward = [1, 2, 3], lux = 900, color = '#fff0e0' }
        textures.grain = { pixels = [8, 4], size = [2, 4], pattern.wood = { early = '#ffffff', late = '#000000' } }
        materials.oak = { texture = 'grain', maps = ['normal'], thin = true, glow = 40 }
        materials.glass = { transmission = 1, ior = 1.3, clearcoat = 0.5, opacity = 0.5 }",
    );
    let (original, folder) = (file.as_ref().unwrap().scene(), tempfile::tempdir().unwrap());
    original.export(&folder.path().join("out.glb")).unwrap();
    let copy = Scene::load(folder.path().join("out.glb")).unwrap();
    assert_eq!(copy.shapes().count(), 2);
    for (found, wanted) in copy.shapes().zip(original.shapes()) {
        let corners = |mesh: &Mesh| {
            let color = |index| mesh.colors.get(index).copied().unwrap_or(Vec4::ONE);
            Vec::from_iter(mesh.indices.iter().map(|&index| (mesh.positions[index as usize], color(index as usize))))
        };
        assert!(corners(found.mesh) == corners(wanted.mesh));
        assert_near!(found.world_from_object, wanted.world_from_object);
        let anywhere = |material: &Material| material.clone().with_images(|_| Default::default());
        assert_eq!(anywhere(found.material), anywhere(wanted.material));
        for slot in [Slot::BaseColor, Slot::Normal].iter().filter(|slot| wanted.material.textures.contains_key(slot)) {
            assert!(
                copy.image(found.material.textures[slot].image) == original.image(wanted.material.textures[slot].image)
            );
        }
    }
    let (found, wanted) = (copy.lighting(), original.lighting());
    assert_near!(found.sun.unwrap().toward, wanted.sun.unwrap().toward);
    assert_near!(found.sun.unwrap().illuminance, wanted.sun.unwrap().illuminance, 0.01);
    assert_eq!(found.lamps[0].light, wanted.lamps[0].light);
    assert_near!(found.lamps[0].direction(), Vec3::NEG_Y);
    assert_near!(copy.cameras().next().unwrap().eye(), Vec3::new(1.0, 2.0, 3.0));
}

#[test]
fn an_export_keeps_what_moves_and_how_each_light_is_baked() {
    let file = scene(
        "objects = [
          { box = [1, 1, 1] }, { sphere = 1, movable = true },
          { light = 'point', intensity = 1, mode = 'live' }, { light = 'point', intensity = 2, mode = 'mixed', shadow = false },
        ]
        sun = { lux = 900 }",
    );
    let (original, folder) = (file.as_ref().unwrap().scene(), tempfile::tempdir().unwrap());
    original.export(&folder.path().join("out.glb")).unwrap();
    let copy = Scene::load(folder.path().join("out.glb")).unwrap();
    assert_eq!(Vec::from_iter(copy.shapes().map(|it| it.movable)), [false, true]);
    let lights = |it: &Scene| Vec::from_iter(it.lighting().lamps.iter().map(|lamp| lamp.light));
    assert_eq!(lights(&copy), lights(original));
}

#[test]
fn an_export_is_lit_and_graded_as_its_scene_was() {
    let folder = tempfile::tempdir().unwrap();
    let [model, baked] = ["model.glb", "baked.glb"].map(|name| folder.path().join(name));
    for light in [
        "]",
        "]\nsky.nits = [1, 2, 3]\ngrade = { saturation = 0.5, gamma = [0.1, 1, 10] }",
        "]\nsun.lux = 500",
        "]\nsun.lux = 500\nsky = { zenith = [1, 2, 3], horizon = [3, 3, 3], land = [0, 1, 0] }",
        "{ light = 'point', intensity = 1 }]",
        "{ light = 'point', intensity = 1, hidden = true }]",
        "{ light = 'rectangle', intensity = 1 }]",
    ] {
        let file = scene(&format!("objects = [{{ box = [1, 1, 1] }}, {light}")).unwrap();
        let look = |it: &Scene| (it.lighting().sky, it.lighting().sun.is_some(), *it.grading());
        let copy = file.scene().export(&model).unwrap();
        copy.save_baked(&Default::default(), &model, &LoadOptions::default(), &baked).unwrap();
        for path in [&model, &baked] {
            assert!(look(&Scene::load(path).unwrap()) == look(file.scene()), "{light} in {}", path.display());
        }
        let [before, after] = [&model, &baked].map(|path| fs::metadata(path).unwrap().len());
        assert!(after < before + 5000, "the sky is stored twice");
    }
}

#[test]
fn a_scene_file_changes_single_fields_of_its_base_models_grading() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model.glb");
    scene("grade = { saturation = 0.5, tint = 3 }").unwrap().scene().export(&model).unwrap();
    let file = SceneSource::around(&model, folder.path(), &LoadOptions::default()).open(&Texts::new()).unwrap();
    let file = file.edited(&[Edit::Set(Subject::Grade, "tint".into(), Setting::Number(0.0))]).unwrap();
    assert_eq!((file.scene().grading().grade.saturation, file.scene().grading().grade.tint), (0.5, 0.0));

    let mut damaged = Scene::new();
    let grade = moodroom_assets::Grade { gamma: Vec3::ZERO, ..Default::default() };
    damaged.set_grading(moodroom_assets::Grading { grade, exposure: 0.0 });
    assert!(damaged.export(&model).unwrap_err().to_string().contains("gamma is not from 0.1 to 10"));
}

#[test]
fn a_model_of_any_depth_is_dressed_and_made_an_ornament() {
    const DEPTH: usize = 50_000;
    let (folder, mut chain) = (tempfile::tempdir().unwrap(), crate::gltf::Gltf::new(&crate::gltf::TRIANGLE));
    let link = |node| serde_json::json!({"mesh": 0, "children": Vec::from_iter((node < DEPTH).then_some(node))});
    chain.json["nodes"] = (1..=DEPTH).map(link).collect();
    fs::write(folder.path().join("chain.glb"), chain.glb()).unwrap();
    let text = "version = 1\nmaterials.tin = {}\nobjects = [{ prefab = 'far', ornament = true }]\n\
                prefabs.far = [{ model = 'chain.glb', material = 'tin' }]";
    fs::write(folder.path().join("a.toml"), text).unwrap();
    let file = SceneFile::open(folder.path().join("a.toml"), &LoadOptions::default()).unwrap();
    let tin = file.materials().next().unwrap().1;
    let shapes = file.scene().objects().filter_map(|(_, object)| object.as_shape());
    assert_eq!(shapes.filter(|shape| shape.material == tin && shape.ornament.is_some()).count(), DEPTH);
}

#[test]
fn a_model_is_read_again_when_its_buffer_comes_or_changes() {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), crate::gltf::Gltf::new(&crate::gltf::TRIANGLE));
    let (path, buffer) = (folder.path().join("a.toml"), folder.path().join("a.bin"));
    model.json["buffers"][0]["uri"] = "a.bin".into();
    fs::write(folder.path().join("a.gltf"), model.json.to_string()).unwrap();
    fs::write(&path, "version = 1\nbase = 'a.gltf'").unwrap();
    let stamps = SceneFile::open(&path, &LoadOptions::default()).unwrap_err().stamps;
    fs::write(&buffer, &model.binary).unwrap();
    assert_ne!(stamps.now(), stamps);
    let file = SceneFile::open(&path, &LoadOptions::default()).unwrap();
    fs::write(&buffer, bytemuck::cast_slice(&[Vec3::ZERO, Vec3::X * 2.0, Vec3::Y, Vec3::ZERO])).unwrap();
    let [before, after] = [&file, &file.with_texts(&Texts::new()).unwrap()].map(|file| file.scene().bounds().max.x);
    assert_eq!([before, after], [1.0, 2.0]);
}

#[test]
fn copies_of_a_model_are_counted_before_they_are_made() {
    let folder = folder_with_chair();
    write_chair(folder.path(), &["leg"; 1000]);
    let text = "version = 1\nobjects = [{ model = 'models/chair.glb', repeat.count = 1000, overrides.leg.at = 'up' }]";
    fs::write(folder.path().join("a.toml"), text).unwrap();
    let error = SceneFile::open(folder.path().join("a.toml"), &LoadOptions::default()).unwrap_err();
    assert!(error.cause.contains("more than 1000000 objects"), "{error}");
}
