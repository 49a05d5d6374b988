//! The built-in material's numbers and switches, as `material.wgsl` takes them.

use crate::{
    defs::Defs,
    shaders::{Maps, SLOTS},
};
use glam::{Vec3, Vec4};
use moodroom_assets::{Alpha, Mapping, Material, Slot};

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct MaterialUniform {
    pub base_color: Vec4,
    pub emissive: Vec3,
    pub metallic: f32,
    pub reflectance: Vec3,
    pub roughness: f32,
    pub sheen_color: Vec3,
    pub sheen_roughness: f32,
    pub absorption: Vec3,
    pub ior: f32,
    pub alpha_cutoff: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub specular: f32,
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub clearcoat_normal_scale: f32,
    pub transmission: f32,
    pub padding: Vec3,
    pub thickness: f32,
    pub placements: [[Vec4; 2]; SLOTS.len()],
}

impl From<&Material> for MaterialUniform {
    fn from(material: &Material) -> Self {
        let placement = |(slot, _): (Slot, _)| {
            let matrix = material.textures.get(&slot).map_or(glam::Mat3::IDENTITY, |texture| texture.transform.into());
            [0, 1].map(|row| matrix.row(row).extend(0.0))
        };
        let unit = |factor: f32| factor.clamp(0.0, 1.0);
        // glTF's index of 0 stands for one that is endlessly high.
        let ior = if material.ior == 0.0 { 1e6 } else { material.ior.max(1.0) };
        Self {
            base_color: material.base_color,
            emissive: material.emissive,
            metallic: unit(material.metallic),
            reflectance: material.specular_color * ((ior - 1.0) / (ior + 1.0)).powi(2),
            roughness: unit(material.roughness),
            sheen_color: material.sheen_color,
            sheen_roughness: unit(material.sheen_roughness),
            absorption: -material.attenuation_color.max(Vec3::splat(1e-6)).ln()
                / material.attenuation_distance.max(1e-9),
            ior,
            alpha_cutoff: if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { 0.5 },
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            specular: unit(material.specular),
            clearcoat: unit(material.clearcoat),
            clearcoat_roughness: unit(material.clearcoat_roughness),
            clearcoat_normal_scale: material.clearcoat_normal_scale,
            transmission: unit(material.transmission),
            padding: Vec3::ZERO,
            thickness: material.thickness,
            placements: SLOTS.map(placement),
        }
    }
}

/// What a material does, and the attributes that it can use.
pub fn defs_of(material: &Material, maps: &Maps) -> Defs {
    let is_mapped = |mapping| maps.contains(&Some(mapping));
    let bumpy = maps[Slot::Normal as usize].is_some();
    let layers = Defs::CLEARCOAT.when(material.clearcoat > 0.0)
        | Defs::SHEEN.when(material.sheen_color != Vec3::ZERO)
        | Defs::TRANSMISSION.when(material.transmission > 0.0);
    (if material.unlit { Defs::UNLIT } else { layers })
        | Defs::CUTOUT.when(matches!(material.alpha, Alpha::Mask(_)))
        | Defs::BLEND.when(material.alpha == Alpha::Blend)
        | Defs::BUMPY.when(bumpy)
        | Defs::TANGENTS.when(bumpy || maps[Slot::ClearcoatNormal as usize].is_some())
        | Defs::UVS.when(is_mapped(Mapping::Uv))
        | Defs::SECOND_UVS.when(is_mapped(Mapping::SecondUv))
        | Defs::POSITIONS.when(is_mapped(Mapping::World))
}

/// Whether a slim G-buffer holds all that the lighting pass needs of it.
pub fn is_plain(material: &Material) -> bool {
    let usual = Material::default();
    material.shader.is_none()
        && material.emissive == Vec3::ZERO
        && !material.textures.contains_key(&Slot::Occlusion)
        && (material.ior, material.specular, material.specular_color)
            == (usual.ior, usual.specular, usual.specular_color)
}
