//! Reads materials and their textures.

use super::{
    error::{Result, invalid, lookup, require},
    schema::{self, Document, TextureInfo, TextureTransform, Whole},
    specular_glossiness::SpecularGlossiness,
};
use crate::{Alpha, ImageId, Mapping, Material, Sampler, Slot, Texture, Wrap};
use glam::{Affine2, Vec2, Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;

/// Which of a primitive's `TEXCOORD_n` become a mesh's first and second UVs.
pub(super) type UvSets = [usize; 2];

/// Above any real factor, and low enough that products of two stay finite.
const LARGEST: f32 = 1e18;

pub(super) const PBR: &str = "/pbrMetallicRoughness";
pub(super) const CLEARCOAT: &str = "/extensions/KHR_materials_clearcoat";
const GLOSSINESS: &str = "/extensions/KHR_materials_pbrSpecularGlossiness";
pub(super) const SHEEN: &str = "/extensions/KHR_materials_sheen";
pub(super) const SPECULAR: &str = "/extensions/KHR_materials_specular";
pub(super) const TRANSMISSION: &str = "/extensions/KHR_materials_transmission";
pub(super) const VOLUME: &str = "/extensions/KHR_materials_volume";

/// Where each slot's texture is in a material's JSON, most important first.
pub(super) const TEXTURES: [(Slot, &str, &str); 14] = [
    (Slot::BaseColor, PBR, "baseColorTexture"),
    (Slot::MetallicRoughness, PBR, "metallicRoughnessTexture"),
    (Slot::Normal, "", "normalTexture"),
    (Slot::Emissive, "", "emissiveTexture"),
    (Slot::Occlusion, "", "occlusionTexture"),
    (Slot::Transmission, TRANSMISSION, "transmissionTexture"),
    (Slot::Thickness, VOLUME, "thicknessTexture"),
    (Slot::Clearcoat, CLEARCOAT, "clearcoatTexture"),
    (Slot::ClearcoatRoughness, CLEARCOAT, "clearcoatRoughnessTexture"),
    (Slot::ClearcoatNormal, CLEARCOAT, "clearcoatNormalTexture"),
    (Slot::SheenColor, SHEEN, "sheenColorTexture"),
    (Slot::SheenRoughness, SHEEN, "sheenRoughnessTexture"),
    (Slot::Specular, SPECULAR, "specularTexture"),
    (Slot::SpecularColor, SPECULAR, "specularColorTexture"),
];

/// A material whose images are not decoded yet.
pub(super) struct Draft {
    /// With no textures.
    pub material: Material,
    /// Each with the index of its image in the file.
    pub textures: Vec<(Slot, usize, Texture)>,
    pub uv_sets: UvSets,
    /// If set, the first two slots hold its diffuse and its specular-glossiness texture.
    pub specular_glossiness: Option<SpecularGlossiness>,
}

/// Reads a material, or glTF's default one.
pub(super) fn read(document: &Document, index: Option<usize>) -> Result<Draft> {
    let Some(index) = index else { return Fields(&Value::Null).draft(document) };
    let fields = Fields(lookup(&document.materials, "material", index)?);
    fields.draft(document).map_err(|fault| fault.within("material", index))
}

/// A material's JSON. A field is named by a pointer to its object, and its key.
struct Fields<'a>(&'a Value);

impl<'a> Fields<'a> {
    fn get<T: Deserialize<'a>>(&self, object: &str, key: &str) -> Result<Option<T>> {
        let value = self.0.pointer(object).map_or(&Value::Null, |object| &object[key]);
        Option::deserialize(value).map_err(|cause| invalid(format!("{key}: {cause}")))
    }

    fn number(&self, object: &str, key: &str, default: f32) -> Result<f32> {
        Ok(self.get(object, key)?.unwrap_or(default).clamp(-LARGEST, LARGEST))
    }

    fn share(&self, object: &str, key: &str, default: f32) -> Result<f32> {
        Ok(self.number(object, key, default)?.clamp(0.0, 1.0))
    }

    fn color<T: From<[f32; N]>, const N: usize>(&self, object: &str, key: &str, default: f32) -> Result<T>
    where
        [f32; N]: Deserialize<'a>,
    {
        Ok(self.get(object, key)?.unwrap_or([default; N]).map(|channel| channel.clamp(0.0, LARGEST)).into())
    }

    fn factors(&self) -> Result<Material> {
        let strength = self.number("/extensions/KHR_materials_emissive_strength", "emissiveStrength", 1.0)?;
        let attenuation_distance = self.get(VOLUME, "attenuationDistance")?.filter(|&distance: &f32| distance > 0.0);
        Ok(Material {
            name: self.get("", "name")?.unwrap_or_default(),
            base_color: self.color(PBR, "baseColorFactor", 1.0)?,
            metallic: self.share(PBR, "metallicFactor", 1.0)?,
            roughness: self.share(PBR, "roughnessFactor", 1.0)?,
            emissive: self.color::<Vec3, 3>("", "emissiveFactor", 0.0)? * strength.max(0.0),
            alpha: match self.get("", "alphaMode")?.unwrap_or("OPAQUE") {
                "OPAQUE" => Alpha::Opaque,
                "MASK" => Alpha::Mask(self.number("", "alphaCutoff", 0.5)?),
                "BLEND" => Alpha::Blend,
                mode => return Err(invalid(format!("{mode:?} is no alpha mode"))),
            },
            double_sided: self.get("", "doubleSided")?.unwrap_or(false),
            unlit: self.0.pointer("/extensions/KHR_materials_unlit").is_some(),
            normal_scale: self.number("/normalTexture", "scale", 1.0)?,
            occlusion_strength: self.share("/occlusionTexture", "strength", 1.0)?,
            ior: self.number("/extensions/KHR_materials_ior", "ior", 1.5)?.max(0.0),
            specular: self.share(SPECULAR, "specularFactor", 1.0)?,
            specular_color: self.color(SPECULAR, "specularColorFactor", 1.0)?,
            clearcoat: self.share(CLEARCOAT, "clearcoatFactor", 0.0)?,
            clearcoat_roughness: self.share(CLEARCOAT, "clearcoatRoughnessFactor", 0.0)?,
            clearcoat_normal_scale: self.number(&format!("{CLEARCOAT}/clearcoatNormalTexture"), "scale", 1.0)?,
            sheen_color: self.color(SHEEN, "sheenColorFactor", 0.0)?,
            sheen_roughness: self.share(SHEEN, "sheenRoughnessFactor", 0.0)?,
            transmission: self.share(TRANSMISSION, "transmissionFactor", 0.0)?,
            thickness: self.number(VOLUME, "thicknessFactor", 0.0)?.max(0.0),
            attenuation_color: self.color(VOLUME, "attenuationColor", 1.0)?,
            attenuation_distance: attenuation_distance.unwrap_or(f32::INFINITY),
            ..Material::default()
        })
    }

    fn draft(&self, document: &Document) -> Result<Draft> {
        let mut places = TEXTURES;
        let mut specular_glossiness = None;
        if self.0.pointer(GLOSSINESS).is_some() {
            places[0] = (Slot::BaseColor, GLOSSINESS, "diffuseTexture");
            places[1] = (Slot::MetallicRoughness, GLOSSINESS, "specularGlossinessTexture");
            let specular: Vec3 = self.color(GLOSSINESS, "specularFactor", 1.0)?;
            specular_glossiness = Some(SpecularGlossiness {
                diffuse: self.color::<Vec4, 4>(GLOSSINESS, "diffuseFactor", 1.0)?,
                specular: specular.extend(self.share(GLOSSINESS, "glossinessFactor", 1.0)?),
            });
        }
        let mut found = Vec::new();
        for (slot, object, key) in places {
            if let Some(info) = self.get(object, key)? {
                found.extend(texture(document, &info)?.map(|(image, set, texture)| (slot, image, set, texture)));
            }
        }
        let uv_sets = choose_uv_sets(found.iter().map(|&(_, _, set, _)| set));
        let textures = found.into_iter().filter_map(|(slot, image, set, texture)| {
            let mapping = [Mapping::Uv, Mapping::SecondUv][uv_sets.iter().position(|&chosen| chosen == set)?];
            Some((slot, image, Texture { mapping, ..texture }))
        });
        Ok(Draft { material: self.factors()?, textures: textures.collect(), uv_sets, specular_glossiness })
    }
}

/// The first two sets that are wanted. Sets 0 and 1 keep their places.
fn choose_uv_sets(wanted: impl Iterator<Item = usize> + Clone) -> UvSets {
    let first = wanted.clone().next().unwrap_or(0);
    let second = wanted.clone().find(|&set| set != first).unwrap_or(usize::from(first != 1));
    if first == 1 || second == 0 { [second, first] } else { [first, second] }
}

/// A texture's image, its UV set and its layout, unless it has no image that can be read.
fn texture(document: &Document, info: &TextureInfo) -> Result<Option<(usize, usize, Texture)>> {
    let texture = lookup(&document.textures, "texture", info.index.0)?;
    let source_in = |name| texture.extensions.get::<schema::Texture>(name).map(|other| other?.source);
    let (webp, basisu) = (source_in(schema::WEBP)?, source_in(schema::BASISU)?);
    let preferred = webp.or(basisu.filter(|_| cfg!(feature = "basisu")));
    let Some(Whole(image)) = preferred.or(texture.source).or(basisu) else { return Ok(None) };

    let sampler = texture.sampler.map(|index| lookup(&document.samplers, "sampler", index.0)).transpose()?;
    let TextureTransform { offset, rotation, scale, tex_coord } =
        info.extensions.get(schema::TEXTURE_TRANSFORM)?.unwrap_or_default();
    // glTF turns UVs anticlockwise in a space where v runs down.
    let transform =
        Affine2::from_scale_angle_translation(scale.map_or(Vec2::ONE, Vec2::from), -rotation, offset.into());
    require!(transform.is_finite(), "a texture's transform is not finite");
    let layout =
        Texture { transform, sampler: sampler.map(read_sampler).unwrap_or_default(), ..ImageId::default().into() };
    Ok(Some((image, tex_coord.unwrap_or(info.tex_coord).0, layout)))
}

fn read_sampler(sampler: &schema::Sampler) -> Sampler {
    const NEAREST: Whole = Whole(9728);
    const CLAMP_TO_EDGE: Whole = Whole(33071);
    const MIRRORED_REPEAT: Whole = Whole(33648);
    let wrap = |code| match code {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Sampler { wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap), nearest: sampler.mag_filter == NEAREST }
}
