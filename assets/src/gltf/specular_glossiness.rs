//! Converts `KHR_materials_pbrSpecularGlossiness` to metallic-roughness, by the method in Khronos' extension notes.

use super::{error::Result, file::File};
use crate::{Image, ImageId, Mapping, Material, Sampler, Scene, Slot, Texture, srgb8_from_linear};
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use std::collections::HashMap;

/// What a non-metal reflects, head on.
const DIELECTRIC: f32 = 0.04;
const SLOTS: [Slot; 2] = [Slot::BaseColor, Slot::MetallicRoughness];

/// Linear factors, or one texel.
#[derive(Clone, Copy)]
pub(super) struct SpecularGlossiness {
    /// Colour and alpha.
    pub diffuse: Vec4,
    /// Colour and glossiness.
    pub specular: Vec4,
}

impl SpecularGlossiness {
    /// The base colour, the metallic value and the roughness that reflect most nearly the same light.
    fn solve(self) -> (Vec4, f32, f32) {
        let brightness = |color: Vec3| (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt();
        let specular = self.specular.truncate().min(Vec3::ONE);
        let scattered = self.diffuse.truncate() * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
        let b = brightness(scattered) + brightness(specular) - 2.0 * DIELECTRIC;
        let c = DIELECTRIC - brightness(specular);
        let root = ((b * b - 4.0 * DIELECTRIC * c).sqrt() - b) / (2.0 * DIELECTRIC);
        let metallic = if c < 0.0 { root.clamp(0.0, 1.0) } else { 0.0 };
        let as_non_metal = scattered / (1.0 - metallic).max(1e-6);
        let as_metal = (specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-6);
        let base = as_non_metal.lerp(as_metal, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE);
        (base.extend(self.diffuse.w), metallic, 1.0 - self.specular.w)
    }
}

type Inputs = (SpecularGlossiness, [Option<Texture>; 2]);

/// [`Inputs`], with the floats as bits.
type Key = ([[u32; 4]; 2], [Option<(ImageId, Mapping, Sampler, [u32; 6])>; 2]);

fn key((factors, textures): Inputs) -> Key {
    let texture = |Texture { image, mapping, sampler, transform }| {
        (image, mapping, sampler, bytemuck::cast(transform.to_cols_array()))
    };
    ([factors.diffuse, factors.specular].map(bytemuck::cast), textures.map(|slot| slot.map(texture)))
}

/// Converts materials, and shares the images it makes between those that are alike.
#[derive(Default)]
pub(super) struct Converter {
    done: HashMap<Key, [Texture; 2]>,
}

impl Converter {
    /// `material` comes with the diffuse and specular-glossiness textures in its first two slots.
    pub fn convert(
        &mut self,
        file: &File,
        scene: &mut Scene,
        factors: SpecularGlossiness,
        material: &mut Material,
    ) -> Result<()> {
        let textures = SLOTS.map(|slot| material.textures.get(&slot).copied());
        let is_never_metal = factors.specular.truncate().max_element() <= DIELECTRIC;
        let layouts = match textures {
            [Some(diffuse), Some(specular)] => [diffuse, specular],
            [None, Some(only)] => [only; 2],
            [Some(only), None] if !is_never_metal => [only; 2],
            _ => {
                (material.base_color, material.metallic, material.roughness) = factors.solve();
                material.specular_color = (factors.specular.truncate() / DIELECTRIC).min(Vec3::ONE);
                return Ok(());
            }
        };
        let inputs = (factors, textures);
        let converted = match self.done.get(&key(inputs)) {
            Some(&converted) => converted,
            None => {
                let [base, mut metal] = bake(file, scene, inputs, &layouts[0])?;
                if !is_aligned(&layouts[0], &layouts[1]) {
                    [_, metal] = bake(file, scene, inputs, &layouts[1])?;
                }
                let converted = [(base, layouts[0]), (metal, layouts[1])]
                    .map(|(image, layout)| Texture { image: scene.add_image(image), ..layout });
                self.done.insert(key(inputs), converted);
                converted
            }
        };
        (material.base_color, material.metallic, material.roughness) = (Vec4::ONE, 1.0, 1.0);
        material.textures.extend(SLOTS.into_iter().zip(converted));
        Ok(())
    }

    /// The images that were added to the scene.
    pub fn images(&self) -> impl Iterator<Item = ImageId> {
        self.done.values().flat_map(|textures| textures.map(|texture| texture.image))
    }
}

fn is_aligned(a: &Texture, b: &Texture) -> bool {
    a.mapping == b.mapping && a.transform == b.transform
}

/// One of the two inputs, seen from the texels of the output.
enum Source<'a> {
    Uniform(Vec4),
    Image(&'a Image),
}

/// The base colour and metallic-roughness images for `layout`. A texture laid out otherwise counts as its mean.
fn bake(file: &File, scene: &Scene, (factors, textures): Inputs, layout: &Texture) -> Result<[Image; 2]> {
    let mut size = [1, 1];
    let sources =
        textures.map(|texture| match texture.and_then(|texture| Some((texture, scene.image(texture.image)?))) {
            None => Source::Uniform(Vec4::ONE),
            Some((texture, image)) if !is_aligned(&texture, layout) => Source::Uniform(mean(image)),
            Some((_, image)) => {
                size = [0, 1].map(|axis| size[axis].max(image.size()[axis]));
                Source::Image(image)
            }
        });
    SLOTS.iter().try_for_each(|_| file.spend_on_image(size))?;
    let [width, height] = size;
    let stretch = Texture { sampler: layout.sampler, ..layout.image.into() };
    let texel = |index: u32| {
        let (x, y) = (index % width, index / width);
        let uv = (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(width as f32, height as f32);
        let [diffuse, specular] = sources.each_ref().map(|source| match source {
            Source::Uniform(value) => *value,
            Source::Image(image) if image.size() == size => image.linear(x, y, true),
            Source::Image(image) => stretch.sample(image, uv, true),
        });
        let texel = SpecularGlossiness { diffuse: diffuse * factors.diffuse, specular: specular * factors.specular };
        let (base, metallic, roughness) = texel.solve();
        let byte = |share: f32| (share * 255.0 + 0.5) as u8;
        let [red, green, blue] = base.truncate().to_array().map(srgb8_from_linear);
        ([red, green, blue, byte(base.w)], [u8::MAX, byte(roughness), byte(metallic), u8::MAX])
    };
    let (base, metal): (Vec<_>, Vec<_>) = (0..width * height).into_par_iter().map(texel).unzip();
    Ok([base, metal]
        .map(|texels| image::RgbaImage::from_raw(width, height, texels.into_flattened()).unwrap_or_default().into()))
}

fn mean(image: &Image) -> Vec4 {
    let [width, height] = image.size();
    let row = |y| (0..width).map(|x| image.linear(x, y, true)).sum::<Vec4>() / width as f32;
    (0..height).map(row).sum::<Vec4>() / height as f32
}
