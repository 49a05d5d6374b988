use super::*;
use crate::assert_near;
use moodroom_assets::{
    Alpha, Mapping, Sampler, Slot, Wrap,
    glam::{Vec2, Vec4},
    srgb8_from_linear,
};
use serde::Deserialize;
use std::f32::consts::FRAC_PI_2;

#[test]
fn no_material_means_rough_white_metal() {
    assert_eq!(
        Gltf::new(&TRIANGLE).loaded_material(),
        Material { metallic: 1.0, roughness: 1.0, ..Material::default() }
    );
}

#[test]
fn every_factor_lands_in_its_field() {
    let mut file = Gltf::new(&TRIANGLE);
    file.material(json!({
        "name": "all", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true, "emissiveFactor": [1, 0.5, 0],
        "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.6, "roughnessFactor": 7},
        "extensions": {
            "KHR_materials_unlit": {},
            "KHR_materials_emissive_strength": {"emissiveStrength": 8},
            "KHR_materials_ior": {"ior": 1.33},
            "KHR_materials_specular": {"specularFactor": 0.7, "specularColorFactor": [2, 1, 0]},
            "KHR_materials_clearcoat": {"clearcoatFactor": 0.8, "clearcoatRoughnessFactor": 0.15},
            "KHR_materials_sheen": {"sheenColorFactor": [0, 0, 1], "sheenRoughnessFactor": 0.35},
            "KHR_materials_transmission": {"transmissionFactor": 0.9},
            "KHR_materials_volume": {"thicknessFactor": 2, "attenuationDistance": 3, "attenuationColor": [0, 1, 0]},
        },
    }));
    let wanted = Material {
        name: "all".into(),
        base_color: Vec4::new(0.1, 0.2, 0.3, 0.4),
        metallic: 0.6,
        roughness: 1.0,
        emissive: Vec3::new(8.0, 4.0, 0.0),
        alpha: Alpha::Mask(0.25),
        double_sided: true,
        unlit: true,
        ior: 1.33,
        specular: 0.7,
        specular_color: Vec3::new(2.0, 1.0, 0.0),
        clearcoat: 0.8,
        clearcoat_roughness: 0.15,
        sheen_color: Vec3::Z,
        sheen_roughness: 0.35,
        transmission: 0.9,
        thickness: 2.0,
        attenuation_color: Vec3::Y,
        attenuation_distance: 3.0,
        ..Material::default()
    };
    assert_eq!(file.loaded_material(), wanted);
}

#[test]
fn a_texture_keeps_its_sampler_and_transform() {
    let mut file = Gltf::new(&TRIANGLE);
    let mut texture = file.texture(&png(&[[0; 4]]));
    file.json["textures"][0]["sampler"] =
        file.push("samplers", json!({"magFilter": 9728, "wrapS": 33648, "wrapT": 33071})).into();
    texture["scale"] = 0.5.into();
    texture["extensions"]["KHR_texture_transform"] =
        json!({"offset": [0, 1], "rotation": FRAC_PI_2, "scale": [2, 3], "texCoord": 1});
    file.material(json!({"normalTexture": texture}));
    let material = file.loaded_material();
    let texture = material.textures[&Slot::Normal];
    assert_eq!((material.normal_scale, texture.mapping), (0.5, Mapping::SecondUv));
    assert_eq!(texture.sampler, Sampler { wrap: [Wrap::Mirror, Wrap::Clamp], nearest: true });
    // A quarter turn anticlockwise, in an image whose v runs down, takes right to up and down to right.
    assert_near!(texture.transform.transform_point2(Vec2::ONE), Vec2::new(3.0, -1.0));
}

#[test]
fn whichever_two_uv_sets_a_material_uses_reach_it() {
    for sets in [[0, 0], [1, 1], [1, 0], [0, 3], [3, 0], [1, 2], [2, 1], [3, 2], [3, 3]] {
        let mut file = Gltf::new(&TRIANGLE);
        for set in 0..4 {
            file.attribute(&format!("TEXCOORD_{set}"), "VEC2", F32, &[[set as f32; 2]; 3]);
        }
        file.texture(&png(&[[0; 4]]));
        let [normal, emissive] = sets.map(|set| json!({"index": 0, "texCoord": set}));
        file.material(json!({"normalTexture": normal, "emissiveTexture": emissive}));
        let (mesh, textures) = (file.loaded_mesh(), file.loaded_material().textures);
        let found = [Slot::Normal, Slot::Emissive].map(|slot| mesh.uvs[textures[&slot].mapping as usize][0].x as i32);
        assert_eq!(found, sets);
    }
}

#[test]
fn an_image_is_decoded_once_and_only_if_used() {
    let mut file = Gltf::new(&TRIANGLE);
    let texture = file.texture(&png(&[[1, 2, 3, 4]]));
    let unused = file.texture(b"not an image");
    file.push("materials", json!({"normalTexture": unused}));
    file.material(json!({"occlusionTexture": texture, "emissiveTexture": texture}));
    let textures = file.loaded_material().textures;
    assert_eq!(textures[&Slot::Occlusion].image, textures[&Slot::Emissive].image);
}

#[test]
fn sixteen_bit_png_and_webp_give_the_same_texels() {
    let mut deep = Cursor::new(Vec::new());
    let texel = image::Rgba([10u16, 128, 255, 77].map(|channel| channel * 257));
    image::ImageBuffer::from_pixel(1, 1, texel).write_to(&mut deep, image::ImageFormat::Png).unwrap();
    let mut file = Gltf::new(&TRIANGLE);
    let deep = file.texture(deep.get_ref());
    let webp = file.texture(&encode(&[[10, 128, 255, 77]], image::ImageFormat::WebP));
    file.json["textures"][1] = json!({"extensions": {"EXT_texture_webp": {"source": 1}}});
    file.material(json!({"normalTexture": deep, "emissiveTexture": webp}));
    let scene = file.load();
    assert_eq!([Slot::Normal, Slot::Emissive].map(|slot| texels(&scene, slot)), [[[10, 128, 255, 77]]; 2]);
}

#[test]
fn an_export_requires_webp_if_a_texture_has_no_other_image() {
    let mut file = Gltf::new(&TRIANGLE);
    let webp = file.texture(&encode(&[[10, 128, 255, 77]], image::ImageFormat::WebP));
    file.material(json!({"emissiveTexture": webp}));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.glb");
    assert_eq!(texels(&file.load().export(&path).unwrap(), Slot::Emissive), [[10, 128, 255, 77]]);
    let glb = std::fs::read(path).unwrap();
    let json = Value::deserialize(&mut serde_json::Deserializer::from_slice(&glb[20..])).unwrap();
    assert_eq!(json["extensionsRequired"], json!(["EXT_texture_webp"]));
}

fn glossy(extension: Value) -> Value {
    json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": extension}})
}

#[test]
fn specular_glossiness_factors_give_back_the_metal_that_they_came_from() {
    let base = Vec3::new(0.9, 0.6, 0.2);
    for metallic in [0.0, 1.0] {
        let mut file = Gltf::new(&TRIANGLE);
        let (diffuse, specular) = ((base * (1.0 - metallic)).extend(0.5), Vec3::splat(0.04).lerp(base, metallic));
        file.material(glossy(json!({"diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.75})));
        let material = file.loaded_material();
        assert_near!(material.base_color, base.extend(0.5), 1e-3);
        assert_near!(Vec2::new(material.metallic, material.roughness), Vec2::new(metallic, 0.25), 1e-3);
    }
}

#[test]
fn specular_glossiness_is_converted_texel_by_texel() {
    let mut file = Gltf::new(&TRIANGLE);
    let plastic = srgb8_from_linear(0.04);
    let diffuse = file.texture(&png(&[[200, 30, 30, 255], [0, 0, 0, 128]]));
    let specular = file.texture(&png(&[[plastic, plastic, plastic, 55], [240, 200, 100, 205]]));
    file.material(glossy(json!({"diffuseTexture": diffuse, "specularGlossinessTexture": specular})));
    let scene = file.load();
    assert_eq!(texels(&scene, Slot::BaseColor), [[200, 30, 30, 255], [240, 200, 100, 128]]);
    assert_eq!(texels(&scene, Slot::MetallicRoughness), [[255, 200, 0, 255], [255, 50, 255, 255]]);
}

#[test]
fn variants_swap_materials_and_swap_back() {
    let mut file = Gltf::new(&TRIANGLE);
    file.material(json!({"name": "navy"}));
    file.push("materials", json!({"name": "pink"}));
    file.json["extensions"]["KHR_materials_variants"] = json!({"variants": [{"name": "Plain"}, {"name": "Pink"}]});
    file.primitive()["extensions"]["KHR_materials_variants"] = json!({"mappings": [{"material": 1, "variants": [1]}]});
    let mut scene = file.load();
    assert_eq!(scene.variants().collect::<Vec<_>>(), ["Plain", "Pink"]);
    let worn = |scene: &Scene| scene.shapes().next().unwrap().material.name.clone();
    for (variant, exists, material) in
        [("Pink", true, "pink"), ("Plaid", false, "pink"), ("Plain", true, "navy"), ("Pink", true, "pink")]
    {
        assert_eq!((scene.select_variant(variant), worn(&scene)), (exists, material.into()));
    }
    scene.clear_variant();
    assert_eq!(worn(&scene), "navy");
}
