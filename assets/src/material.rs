use crate::{Image, ImageId};
use glam::{Affine2, Vec2, Vec3, Vec4};
use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

/// A glTF metallic-roughness material, with its common extensions. Colours are linear.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// For people to read.
    pub name: String,
    /// Colour and alpha.
    pub base_color: Vec4,
    /// 0 for paint, wood and stone; 1 for bare metal.
    pub metallic: f32,
    /// 0 for a mirror; 1 for chalk.
    pub roughness: f32,
    /// The light it gives off, in nits.
    pub emissive: Vec3,
    /// What alpha does.
    pub alpha: Alpha,
    /// Whether its back is drawn.
    pub double_sided: bool,
    /// Shows the base colour whatever the light and the exposure.
    pub unlit: bool,
    /// Scales the normal map's slopes.
    pub normal_scale: f32,
    /// How much of the occlusion map applies.
    pub occlusion_strength: f32,
    /// The index of refraction.
    pub ior: f32,
    /// Scales a non-metal's reflection.
    pub specular: f32,
    /// Tints a non-metal's reflection, seen head on.
    pub specular_color: Vec3,
    /// How much varnish lies on top.
    pub clearcoat: f32,
    /// The varnish's roughness.
    pub clearcoat_roughness: f32,
    /// Scales the varnish's normal map.
    pub clearcoat_normal_scale: f32,
    /// The colour of cloth's soft rim; black for none.
    pub sheen_color: Vec3,
    /// How wide that rim is.
    pub sheen_roughness: f32,
    /// The share of unreflected light that passes through.
    pub transmission: f32,
    /// How far that light travels inside, in object space; 0 for a thin sheet.
    pub thickness: f32,
    /// What white light turns into after `attenuation_distance` inside.
    pub attenuation_color: Vec3,
    /// In metres.
    pub attenuation_distance: f32,
    /// Each multiplies the factor of the same name.
    pub textures: BTreeMap<Slot, Texture>,
    /// WGSL that moves the vertices, changes the surface, or both.
    pub shader: Option<CustomShader>,
    /// Values for that shader's properties, by name.
    pub properties: BTreeMap<String, Property>,
    /// Its shadow is not drawn again as time passes, which suits a shader that moves it only a little.
    pub keeps_shadow: bool,
}

impl Default for Material {
    /// White plastic, half rough.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            metallic: 0.0,
            roughness: 0.5,
            emissive: Vec3::ZERO,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            ior: 1.5,
            specular: 1.0,
            specular_color: Vec3::ONE,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            sheen_color: Vec3::ZERO,
            sheen_roughness: 0.0,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: Vec3::ONE,
            attenuation_distance: f32::INFINITY,
            textures: BTreeMap::new(),
            shader: None,
            properties: BTreeMap::new(),
            keeps_shadow: false,
        }
    }
}

impl Material {
    /// A fully rough non-metal.
    pub fn matte(color: Vec3) -> Self {
        Self { base_color: color.extend(1.0), roughness: 1.0, ..Self::default() }
    }

    /// The same material with a texture in `slot`.
    pub fn with_texture(mut self, slot: Slot, texture: impl Into<Texture>) -> Self {
        self.textures.insert(slot, texture.into());
        self
    }

    /// The same material with a value for one of its custom shader's properties.
    pub fn with_property(mut self, name: &str, value: impl Into<Property>) -> Self {
        self.properties.insert(name.into(), value.into());
        self
    }

    /// The same material with each of its images replaced.
    pub fn with_images(mut self, mut replace: impl FnMut(ImageId) -> ImageId) -> Self {
        self.textures.values_mut().for_each(|texture| texture.image = replace(texture.image));
        for property in self.properties.values_mut() {
            if let Property::Image(image) = property {
                *image = replace(*image);
            }
        }
        self
    }
}

/// What a material's alpha does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// Cuts the surface away where it is below this value.
    Mask(f32),
    /// Lets what is behind show through.
    Blend,
}

/// What a texture is for, most important first. Channels are as in glTF.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// sRGB colour, and alpha.
    BaseColor,
    /// Roughness in green, metallic in blue.
    MetallicRoughness,
    /// A tangent-space normal, green up.
    Normal,
    /// sRGB colour.
    Emissive,
    /// Red.
    Occlusion,
    /// Red.
    Transmission,
    /// Green.
    Thickness,
    /// Red.
    Clearcoat,
    /// Green.
    ClearcoatRoughness,
    /// A tangent-space normal, green up.
    ClearcoatNormal,
    /// sRGB colour.
    SheenColor,
    /// Alpha.
    SheenRoughness,
    /// Alpha.
    Specular,
    /// sRGB colour.
    SpecularColor,
}

impl Slot {
    /// Whether an image in this slot holds sRGB colour and not linear data.
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::BaseColor | Self::Emissive | Self::SheenColor | Self::SpecularColor)
    }
}

/// An image, and how it is laid on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texture {
    /// The image.
    pub image: ImageId,
    /// Where its coordinates come from.
    pub mapping: Mapping,
    /// Applied to those coordinates.
    pub transform: Affine2,
    /// How it repeats and is filtered.
    pub sampler: Sampler,
}

impl From<ImageId> for Texture {
    fn from(image: ImageId) -> Self {
        Self { image, mapping: Mapping::Uv, transform: Affine2::IDENTITY, sampler: Sampler::default() }
    }
}

impl Texture {
    /// The linear value of this texture's `image` at a mesh's `uv`, filtered as the GPU's finest mip is.
    pub fn sample(&self, image: &Image, uv: Vec2, srgb: bool) -> Vec4 {
        let [width, height] = image.size();
        let at = self.transform.transform_point2(uv) * Vec2::new(width as f32, height as f32) - 0.5;
        let [wrap_u, wrap_v] = self.sampler.wrap;
        let texel = |at: Vec2| image.linear(wrap_u.apply(at.x as i64, width), wrap_v.apply(at.y as i64, height), srgb);
        if self.sampler.nearest {
            return texel((at + 0.5).floor());
        }
        let (first, share) = (at.floor(), at - at.floor());
        let row = |start: Vec2| texel(start).lerp(texel(start + Vec2::X), share.x);
        row(first).lerp(row(first + Vec2::Y), share.y)
    }
}

/// Where a texture's coordinates come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mapping {
    /// The mesh's first set of UVs.
    Uv,
    /// The mesh's second set of UVs.
    SecondUv,
    /// World position in metres, projected along the three axes and blended by the normal (triplanar).
    World,
    /// Position in the picture, from 0 to 1.
    Screen,
}

/// How a texture repeats and is filtered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Along u and along v.
    pub wrap: [Wrap; 2],
    /// Shows magnified texels as squares.
    pub nearest: bool,
}

/// What lies past an image's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its last texel.
    Clamp,
}

impl Wrap {
    fn apply(self, texel: i64, side: u32) -> u32 {
        let side = i64::from(side);
        (match self {
            Self::Repeat => texel.rem_euclid(side),
            Self::Mirror => texel.rem_euclid(2 * side).min((!texel).rem_euclid(2 * side)),
            Self::Clamp => texel.clamp(0, side - 1),
        }) as u32
    }
}

/// Where a custom material's WGSL is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CustomShader {
    /// In a file, which is read again when it is saved.
    File(PathBuf),
    /// In memory.
    Code(Arc<str>),
}

/// A value for one of a custom shader's properties.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    /// For an `f32`.
    Number(f32),
    /// For a vector or a linear colour. A shorter one takes the first components.
    Vector(Vec4),
    /// For a texture.
    Image(ImageId),
}

impl From<f32> for Property {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<Vec2> for Property {
    fn from(vector: Vec2) -> Self {
        Self::Vector(vector.extend(0.0).extend(0.0))
    }
}

impl From<Vec3> for Property {
    fn from(vector: Vec3) -> Self {
        Self::Vector(vector.extend(1.0))
    }
}

impl From<Vec4> for Property {
    fn from(vector: Vec4) -> Self {
        Self::Vector(vector)
    }
}

impl From<ImageId> for Property {
    fn from(image: ImageId) -> Self {
        Self::Image(image)
    }
}
