//! Writes a scene that no glTF file stands behind: what can be seen of it, as it stands now.

use super::{
    LoadError, LoadOptions,
    error::{Result, invalid},
    habits::Habits,
    look,
    materials::{CLEARCOAT, PBR, SHEEN, SPECULAR, TEXTURES, TRANSMISSION, VOLUME},
    patch::Patch,
    schema::{LIGHTS, TEXTURE_TRANSFORM, WEBP},
};
use crate::{
    Alpha, Camera, ImageId, Lamp, Light, LightKind, Mapping, Material, Mesh, ObjectId, Projection, Scene, Sky, Slot,
    Texture, Wrap,
};
use glam::{Affine2, Affine3A, Mat4, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::{
    collections::BTreeSet,
    f32::consts::FRAC_PI_2,
    io,
    path::{Path, PathBuf},
};

/// Why a scene cannot be exported.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The scene is more than glTF, or the loader's limits, can hold.
    #[error(transparent)]
    Unfit(#[from] LoadError),
    /// The file cannot be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

impl Scene {
    /// Writes the visible shapes, in their present pose, with the lights, cameras, sky and grading, as a `.glb`.
    ///
    /// Returns the scene that the file loads as, with this one's sun and paint, so that
    /// [`Self::save_baked`] and [`Self::save_painted`] can add to the file. glTF has no custom shaders and no
    /// rectangular lights: the first are left out, and the second become glowing sheets. A texture that is mapped by
    /// world or screen position follows the first UVs instead.
    pub fn export(&self, path: &Path) -> Result<Scene, ExportError> {
        let (patch, shapes) = write(self).map_err(|fault| fault.in_file(path))?;
        patch.save(path).map_err(|cause| ExportError::Write(path.into(), cause))?;
        let mut copy = Self::load_with(path, &LoadOptions::default())?;
        self.daylight().0.into_iter().for_each(|sun| copy.set_sun(sun));
        for (id, origin) in copy.origins.clone() {
            copy.set_paint(id, shapes.get(origin.node).and_then(|&original| self.paint(original)).cloned());
        }
        Ok(copy)
    }
}

/// The file, and the shapes that its first nodes stand for.
fn write(scene: &Scene) -> Result<(Patch, Vec<ObjectId>)> {
    let mut writer = Writer::new(scene)?;
    let (mut materials, mut primitives, mut meshes) =
        (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
    let mut shapes = Vec::new();
    for placed in scene.shapes().filter(|placed| !placed.mesh.indices.is_empty()) {
        let material = *materials.entry(placed.shape.material).or_insert_with(|| writer.material(placed.material));
        let mesh = match scene.deformed(&placed) {
            Some(posed) => {
                let primitive = writer.primitive(posed);
                writer.mesh(primitive, material)
            }
            None => *meshes.entry((placed.shape.mesh, material)).or_insert_with(|| {
                let own =
                    primitives.entry(placed.shape.mesh).or_insert_with(|| writer.primitive((**placed.mesh).clone()));
                writer.mesh(own.clone(), material)
            }),
        };
        let name = scene.object(placed.id).map_or("", |object| &object.name);
        let mut node = json!({"name": name, "mesh": mesh});
        let habits = Habits { movable: placed.movable, shadowless: !placed.shape.casts_shadow, mode: None };
        habits.write(&mut node, &mut writer.patch);
        writer.node(node, placed.world_from_object)?;
        shapes.push(placed.id);
    }

    let lighting = scene.lighting();
    let has_own_sun = scene.daylight().0.is_some() || scene.lights().next().is_some();
    let sun = lighting.sun.filter(|_| has_own_sun).map(|sun| Lamp {
        light: Light {
            color: sun.illuminance,
            casts_shadow: sun.casts_shadow,
            mode: sun.mode,
            ..Light::new(LightKind::Directional, 1.0)
        },
        world_from_light: Camera::looking_at(Vec3::ZERO, -sun.toward).world_from_view,
    });
    sun.iter().chain(&lighting.lamps).try_for_each(|lamp| writer.lamp(lamp))?;
    scene.cameras().try_for_each(|camera| writer.camera(camera))?;
    // A file with lights and no sky is read as under a black one, and a file with neither gets daylight.
    let is_implied = if writer.lights.is_empty() { !has_own_sun } else { lighting.sky == Sky::Uniform(Vec3::ZERO) };
    let sky = scene.daylight().1.or(Some(&lighting.sky).filter(|_| !is_implied));
    look::write(&mut writer.patch, sky, scene.grading())?;
    if !writer.lights.is_empty() {
        writer.patch.set_extension(LIGHTS, json!({"lights": writer.lights}));
    }
    Ok((writer.patch, shapes))
}

struct Writer {
    patch: Patch,
    images: FxHashMap<ImageId, usize>,
    lights: Vec<Value>,
}

impl Writer {
    fn new(scene: &Scene) -> Result<Self> {
        let textures = scene.shapes().flat_map(|placed| placed.material.textures.values());
        let used: BTreeSet<_> = textures.map(|texture| texture.image).collect();
        let files: Vec<_> = used.into_par_iter().filter_map(|id| Some((id, scene.image(id)?.to_file()))).collect();
        let (mut patch, mut images) = (Patch::empty()?, FxHashMap::default());
        for (id, file) in files {
            images.insert(id, patch.add_image(file.map_err(invalid)?)?);
        }
        Ok(Self { patch, images, lights: Vec::new() })
    }

    fn node(&mut self, mut node: Value, world_from_node: Affine3A) -> Result<()> {
        node["matrix"] = json!(Mat4::from(world_from_node).to_cols_array());
        self.patch.add_node(node, None).map(drop)
    }

    fn primitive(&mut self, mesh: Mesh) -> Value {
        let (joints, joint_weights, morph_targets) = Default::default();
        self.patch.add_primitive(&Mesh { joints, joint_weights, morph_targets, ..mesh })
    }

    fn mesh(&mut self, mut primitive: Value, material: usize) -> usize {
        primitive["material"] = material.into();
        self.patch.push("meshes", json!({"primitives": [primitive]}))
    }

    fn material(&mut self, material: &Material) -> usize {
        let strength = material.emissive.max_element().max(1.0);
        let (mode, cutoff) = match material.alpha {
            Alpha::Opaque => ("OPAQUE", None),
            Alpha::Mask(cutoff) => ("MASK", Some(cutoff)),
            Alpha::Blend => ("BLEND", None),
        };
        let (has_coat, has_sheen) = (material.clearcoat > 0.0, material.sheen_color != Vec3::ZERO);
        let (has_volume, distance) = (material.thickness > 0.0, material.attenuation_distance);
        let mut fields = vec![
            (true, "", "name", json!(material.name)),
            (true, "", "alphaMode", json!(mode)),
            (cutoff.is_some(), "", "alphaCutoff", json!(cutoff)),
            (material.double_sided, "", "doubleSided", json!(true)),
            (true, "", "emissiveFactor", json!(material.emissive / strength)),
            (strength > 1.0, "/extensions/KHR_materials_emissive_strength", "emissiveStrength", json!(strength)),
            (material.unlit, "/extensions", "KHR_materials_unlit", json!({})),
            (material.ior != 1.5, "/extensions/KHR_materials_ior", "ior", json!(material.ior)),
            (true, PBR, "baseColorFactor", json!(material.base_color)),
            (true, PBR, "metallicFactor", json!(material.metallic)),
            (true, PBR, "roughnessFactor", json!(material.roughness)),
            (material.specular != 1.0, SPECULAR, "specularFactor", json!(material.specular)),
            (material.specular_color != Vec3::ONE, SPECULAR, "specularColorFactor", json!(material.specular_color)),
            (has_coat, CLEARCOAT, "clearcoatFactor", json!(material.clearcoat)),
            (has_coat, CLEARCOAT, "clearcoatRoughnessFactor", json!(material.clearcoat_roughness)),
            (has_sheen, SHEEN, "sheenColorFactor", json!(material.sheen_color)),
            (has_sheen, SHEEN, "sheenRoughnessFactor", json!(material.sheen_roughness)),
            (material.transmission > 0.0, TRANSMISSION, "transmissionFactor", json!(material.transmission)),
            (has_volume, VOLUME, "thicknessFactor", json!(material.thickness)),
            (has_volume, VOLUME, "attenuationColor", json!(material.attenuation_color)),
            (has_volume && distance.is_finite(), VOLUME, "attenuationDistance", json!(distance)),
        ];
        for (slot, object, key) in TEXTURES {
            let Some(mut info) = material.textures.get(&slot).and_then(|it| self.texture(it)) else { continue };
            match slot {
                Slot::Normal => info["scale"] = material.normal_scale.into(),
                Slot::ClearcoatNormal => info["scale"] = material.clearcoat_normal_scale.into(),
                Slot::Occlusion => info["strength"] = material.occlusion_strength.into(),
                _ => {}
            }
            fields.push((true, object, key, info));
        }
        let mut json = json!({});
        for (_, object, key, value) in fields.into_iter().filter(|&(is_used, ..)| is_used) {
            object.split('/').skip(1).fold(&mut json, |outer, name| &mut outer[name])[key] = value;
        }
        let extensions = json["extensions"].as_object().into_iter().flat_map(|all| all.keys());
        extensions.for_each(|name| self.patch.declare_extension(name));
        self.patch.push("materials", json)
    }

    fn texture(&mut self, texture: &Texture) -> Option<Value> {
        let source = *self.images.get(&texture.image)?;
        let [wrap_s, wrap_t] = texture.sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 10497,
            Wrap::Mirror => 33648,
            Wrap::Clamp => 33071,
        });
        let filter = if texture.sampler.nearest { 9728 } else { 9729 };
        let sampler = self.patch.push("samplers", json!({"magFilter": filter, "wrapS": wrap_s, "wrapT": wrap_t}));
        let entry = if self.patch.json["images"][source]["mimeType"] == "image/webp" {
            // It has no PNG or JPEG to fall back on.
            self.patch.require_extension(WEBP);
            json!({"sampler": sampler, "extensions": {WEBP: {"source": source}}})
        } else {
            json!({"sampler": sampler, "source": source})
        };
        let set = usize::from(texture.mapping == Mapping::SecondUv);
        let mut info = json!({"index": self.patch.push("textures", entry), "texCoord": set});
        if texture.transform != Affine2::IDENTITY {
            let (scale, angle, offset) = texture.transform.to_scale_angle_translation();
            self.patch.declare_extension(TEXTURE_TRANSFORM);
            info["extensions"][TEXTURE_TRANSFORM] = json!({"scale": scale, "rotation": -angle, "offset": offset});
        }
        Some(info)
    }

    fn lamp(&mut self, &Lamp { light, world_from_light }: &Lamp) -> Result<()> {
        let mut json = match light.kind {
            LightKind::Directional => json!({"type": "directional"}),
            LightKind::Point => json!({"type": "point"}),
            LightKind::Spot { inner, outer } => {
                json!({"type": "spot", "spot": {"innerConeAngle": inner, "outerConeAngle": outer}})
            }
            LightKind::Rectangle { size } => {
                let glow = Material { emissive: light.color * light.intensity, ..Material::matte(Vec3::ZERO) };
                let (sheet, glow) = (self.primitive(Mesh::plane(size)), self.material(&glow));
                let mesh = self.mesh(sheet, glow);
                return self.node(json!({"mesh": mesh}), world_from_light * Affine3A::from_rotation_x(-FRAC_PI_2));
            }
        };
        // glTF's colours end at 1.
        let peak = light.color.max_element().max(1.0);
        (json["color"], json["intensity"]) = (json!(light.color / peak), json!(light.intensity * peak));
        if light.range.is_finite() {
            json["range"] = light.range.into();
        }
        self.lights.push(json);
        let mut node = json!({"extensions": {LIGHTS: {"light": self.lights.len() - 1}}});
        Habits::of_light(&light).write(&mut node, &mut self.patch);
        self.node(node, world_from_light)
    }

    fn camera(&mut self, camera: Camera) -> Result<()> {
        let lens = match camera.projection {
            Projection::Perspective { fov, near } => {
                json!({"type": "perspective", "perspective": {"yfov": fov.to_radians(), "znear": near}})
            }
            Projection::Orthographic { height, near, far } => {
                let lens = json!({"xmag": height / 2.0, "ymag": height / 2.0, "znear": near, "zfar": far});
                json!({"type": "orthographic", "orthographic": lens})
            }
            Projection::Frustum { .. } | Projection::Matrix(_) => return Ok(()),
        };
        let index = self.patch.push("cameras", lens);
        self.node(json!({"camera": index}), camera.world_from_view)
    }
}
