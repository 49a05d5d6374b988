//! Materials, and the textures that they share.

use super::{
    covers,
    error::{Fault, Result},
    files::{Files, Stamp},
    library::Library,
    memo::Memo,
    noise::rng_for,
    patterns::Swatch,
    value::{Data, Field, LARGEST, Ranges, Value},
};
use crate::{
    Alpha, CustomShader, Image, ImageId, Material, MaterialId, Property, Scene, Slot, Texture, gltf::MAX_BYTES,
};
use glam::{Affine2, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::Arc,
};

const MATERIAL_RANGES: Ranges = &[
    (&["roughness", "opacity", "transmission", "clearcoat"], 0.0, 1.0),
    (&["glow"], 0.0, LARGEST),
    (&["ior"], 1.0, 5.0),
];
const TEXTURE_RANGES: Ranges = &[
    (&["pixels"], 1.0, 2048.0),
    (&["size"], 0.01, 1e5),
    (&["bricks", "threads", "diamonds"], 1.0, 512.0),
    (&["grit", "contrast"], 0.0, 1.0),
];
/// Of all patterns together, and of one texture's stains or patches.
const MOST_PIXELS: u64 = 64 << 20;
const MOST_MARKS: usize = 64;

/// A material as it is written.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Finish {
    roughness: Option<f32>,
    texture: Option<String>,
    /// Which of a pattern's maps it reads beside the colour. Each costs a fetch at every pixel.
    maps: Vec<Map>,
    /// A texture that is a picture of normals.
    normals: Option<String>,
    metal: bool,
    /// A leaf or a cloth: lit and seen on both sides, and cut out by the texture's alpha.
    thin: bool,
    /// In nits, of its own colour.
    glow: f32,
    opacity: Option<f32>,
    transmission: f32,
    ior: Option<f32>,
    clearcoat: f32,
    unlit: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Map {
    Normal,
    Roughness,
}

/// Where a texture's images come from.
enum Drawing {
    Pattern(Swatch),
    Picture(PathBuf, Stamp),
}

#[derive(Deserialize)]
struct Picture {
    size: Option<Vec2>,
}

/// A material whose images are not drawn yet. Each is named by its texture, and by which of that one's maps it is.
struct Draft<'a> {
    material: Material,
    textures: Vec<(&'a Field, Slot)>,
    properties: Vec<(&'a str, &'a Field)>,
}

/// The library's materials, read and checked.
pub struct Materials<'a> {
    drafts: Vec<Draft<'a>>,
    /// Each texture, with the metres that it covers.
    drawings: BTreeMap<&'a str, (&'a Value, Drawing, Vec2)>,
}

/// The maps that were asked of each texture.
pub type Drawn<'a> = BTreeMap<&'a str, Arc<BTreeMap<Slot, Arc<Image>>>>;

impl<'a> Materials<'a> {
    pub fn read(library: &'a Library, files: &mut Files) -> Result<Self> {
        let (mut drawings, mut pixels) = (BTreeMap::new(), 0);
        for Field { key, value, .. } in library.textures.0.values() {
            value.check(TEXTURE_RANGES)?;
            let (size, drawing) = if let Some(image) = value.get("image") {
                let (path, stamp) = files.asset(image)?;
                (value.read_beside::<Picture>(&["image"])?.size, Drawing::Picture(path, stamp))
            } else {
                let swatch: Swatch = value.read_beside(&["image"])?;
                pixels += u64::from(swatch.pixels[0] * swatch.pixels[1]);
                if pixels > MOST_PIXELS || swatch.marks() > MOST_MARKS {
                    let limits =
                        format!("{MOST_PIXELS} pixels in all, and each at most {MOST_MARKS} stains and patches");
                    return Err(value.at.fault(format!("patterns have at most {limits}")));
                }
                (swatch.size, Drawing::Pattern(swatch))
            };
            drawings.insert(&**key, (value, drawing, size.unwrap_or(Vec2::ONE)));
        }
        let drafts = library.materials.0.values().map(|field| Draft::read(field, library, files));
        Ok(Self { drafts: drafts.collect::<Result<_>>()?, drawings })
    }

    pub fn draw(&self, memo: &Memo) -> Result<Drawn<'a>> {
        let mut wanted = BTreeMap::<_, BTreeSet<_>>::new();
        for draft in &self.drafts {
            let of_properties = draft.properties.iter().map(|&(_, texture)| (texture, Slot::BaseColor));
            for (texture, slot) in draft.textures.iter().copied().chain(of_properties) {
                wanted.entry(&*texture.key).or_default().insert(slot);
            }
        }
        let mut bytes = 0;
        for (written, drawing, _) in wanted.keys().map(|name| &self.drawings[name]) {
            let Drawing::Picture(path, stamp) = drawing else { continue };
            bytes += *memo.get((path, stamp), || Ok(Image::cost(path).unwrap_or(0)))?;
            if bytes > MAX_BYTES {
                return Err(written.at.fault(format!("with this the pictures take more than {} MiB", MAX_BYTES >> 20)));
            }
        }
        let draw = |(name, slots): (&'a str, BTreeSet<Slot>)| {
            let maps = match &self.drawings[name] {
                (written, Drawing::Pattern(swatch), _) => memo.get((name, written, &slots), || {
                    let texels = swatch.draw(&mut rng_for(name));
                    Ok(slots.iter().map(|&slot| (slot, Arc::new(texels.map(slot)))).collect())
                }),
                (written, Drawing::Picture(path, stamp), _) => memo.get((path, stamp, &slots), || {
                    let image = Arc::new(Image::load(path).map_err(|cause| written.spot_of("image").fault(cause))?);
                    Ok(slots.iter().map(|&slot| (slot, image.clone())).collect())
                }),
            };
            Ok((name, maps?))
        };
        wanted.into_par_iter().map(draw).collect()
    }

    /// Gives their handles by name.
    pub fn add_to(self, scene: &mut Scene, drawn: &Drawn) -> FxHashMap<String, MaterialId> {
        let mut images = FxHashMap::<_, ImageId>::default();
        let mut add = |Draft { mut material, textures, properties }: Draft<'a>| {
            let mut image = |texture: &'a Field, slot| {
                let share = || scene.share_image(drawn[&*texture.key][&slot].clone());
                *images.entry((&texture.key, slot)).or_insert_with(share)
            };
            for (texture, slot) in textures {
                let transform = Affine2::from_scale(self.drawings[&*texture.key].2.recip());
                material.textures.insert(slot, Texture { transform, ..image(texture, slot).into() });
            }
            for (name, texture) in properties {
                material.properties.insert(name.into(), image(texture, Slot::BaseColor).into());
            }
            (material.name.clone(), scene.add_material(material))
        };
        self.drafts.into_iter().map(&mut add).collect()
    }
}

impl<'a> Draft<'a> {
    fn read(Field { key: name, value, .. }: &'a Field, library: &'a Library, files: &mut Files) -> Result<Self> {
        value.check(MATERIAL_RANGES)?;
        let finish: Finish = value.read_beside(&[&["color", "shader", "properties"], covers::KINDS].concat())?;
        let color = value.get("color").map_or(Ok(Vec3::ONE), |color| library.color(color))?;
        let mut draft = Self { material: finish.untextured(name, color), textures: Vec::new(), properties: Vec::new() };

        let texture =
            |name: &str, key| library.textures.find("texture", name).map_err(|it| it.or_at(value.spot_of(key)));
        if let Some(name) = &finish.texture {
            let texture = texture(name, "texture")?;
            if !finish.maps.is_empty() && texture.value.get("image").is_some() {
                return Err(value
                    .spot_of("maps")
                    .fault("only a pattern has `maps`; a picture of normals goes in `normals`"));
            }
            let slot = |map: &Map| if matches!(map, Map::Normal) { Slot::Normal } else { Slot::MetallicRoughness };
            draft.textures.extend(finish.maps.iter().map(slot).chain([Slot::BaseColor]).map(|slot| (texture, slot)));
        }
        if let Some(name) = &finish.normals {
            draft.textures.push((texture(name, "normals")?, Slot::Normal));
        }
        if let Some(shader) = value.get("shader") {
            // The renderer watches it, and says what is wrong in it.
            draft.material.shader = Some(CustomShader::File(files.path(shader)?));
        }
        for Field { key, value, .. } in value.table_in("properties")? {
            match value.text().and_then(|name| library.textures.0.get(name)) {
                Some(texture) => draft.properties.push((key, texture)),
                None => _ = draft.material.properties.insert(key.to_string(), property(value, library)?),
            }
        }
        Ok(draft)
    }
}

fn property(value: &Value, library: &Library) -> Result<Property> {
    match &value.data {
        &Data::Number(number) => Ok((number as f32).into()),
        Data::Text(name) if !name.starts_with('#') && library.color(value).is_err() => {
            Err(Fault::unknown("texture or colour", name, library.textures.0.keys().map(|it| &**it)).or_at(value.at))
        }
        Data::Text(_) => library.color(value).map(Property::from),
        Data::List(items) if items.len() == 2 => value.read::<Vec2>().map(Property::from),
        Data::List(items) if items.len() == 3 => value.read::<Vec3>().map(Property::from),
        Data::List(items) if items.len() == 4 => value.read::<Vec4>().map(Property::from),
        _ => Err(value.at.fault("a property is a number, a list of 2 to 4 numbers, a colour or a texture's name")),
    }
}

impl Finish {
    fn untextured(&self, name: &str, color: Vec3) -> Material {
        let (usual, opacity) = (Material::default(), self.opacity.unwrap_or(1.0));
        let alpha = match (opacity < 1.0, self.thin) {
            (true, _) => Alpha::Blend,
            (false, true) => Alpha::Mask(0.5),
            (false, false) => Alpha::Opaque,
        };
        Material {
            name: name.into(),
            base_color: color.extend(opacity),
            roughness: self.roughness.unwrap_or(usual.roughness),
            metallic: self.metal.into(),
            emissive: color * self.glow,
            double_sided: self.thin,
            transmission: self.transmission,
            ior: self.ior.unwrap_or(usual.ior),
            clearcoat: self.clearcoat,
            unlit: self.unlit,
            alpha,
            ..usual
        }
    }
}
