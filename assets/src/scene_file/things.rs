//! Decides what becomes an object of the scene. The shapes within one are joined into one mesh for each material.

use super::{
    Address,
    error::{Fault, Result, Spot},
    library::Library,
    memo::digest,
    noise::rng_for,
    part::Form,
    prefabs::Instance,
    shapes::Solid,
};
use crate::{Mesh, mesh::MOST_PLACED_TRIANGLES};
use fastrand::Rng;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use std::{collections::BTreeMap, sync::Arc};

/// A prefab that comes to more parts than this is not joined: each of its parts becomes an object, and like ones
/// share their meshes.
const MOST_JOINED: f64 = 512.0;
/// Nor is anything joined in a crowd: a scene whose joined meshes come to more quads than this, and to so many times
/// those of its shapes, as when each of thousands of instances overrides something.
const CROWD_QUADS: f32 = 250e3;
const CROWD_WASTE: f32 = 4.0;
/// Limits on a whole scene. Only meshes that differ count toward the quads.
const MOST_PARTS: f64 = 10e6;
pub const MOST_OBJECTS: usize = 1_000_000;
const MOST_QUADS: f32 = 5e6;

/// An object to be.
pub struct Thing<'a> {
    pub instance: &'a Instance,
    /// An earlier thing.
    pub parent: Option<usize>,
    pub parent_from_thing: Affine3A,
    pub address: Address,
    /// It only holds the copies of its part.
    pub is_group: bool,
    pub color: Option<&'a (String, Vec3)>,
    /// The key of its recipe, if it has shapes.
    pub recipe: Option<u64>,
}

/// All that a thing's meshes depend on.
pub struct Recipe<'a> {
    seed: u64,
    pieces: Vec<Piece<'a>>,
}

struct Piece<'a> {
    solid: &'a dyn Solid,
    solid_key: u64,
    thing_from_piece: Affine3A,
    material: &'a str,
    tint: Vec3,
}

/// By the name of their material.
pub type Meshes = Vec<(String, Arc<Mesh>)>;

impl Recipe<'_> {
    pub fn meshes(&self) -> Meshes {
        let (mut rng, mut meshes) = (Rng::with_seed(self.seed), BTreeMap::<_, Mesh>::new());
        for piece in &self.pieces {
            let mut mesh = piece.solid.mesh(&mut rng);
            mesh.colors.iter_mut().for_each(|color| *color *= piece.tint.extend(1.0));
            meshes.entry(piece.material).or_default().append(&mesh, &piece.thing_from_piece);
        }
        meshes.into_iter().map(|(material, mesh)| (material.into(), mesh.into())).collect()
    }

    fn key(&self) -> u64 {
        let key = |piece: &Piece| {
            let numbers = [piece.thing_from_piece.to_cols_array().as_slice(), &piece.tint.to_array()].concat();
            let seed = piece.solid_key ^ xxhash_rust::xxh3::xxh3_64(piece.material.as_bytes());
            xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::cast_slice(&numbers), seed)
        };
        digest((self.seed, Vec::from_iter(self.pieces.iter().map(key))))
    }
}

/// What a part takes from what holds it.
#[derive(Clone, Copy)]
struct Holder<'a> {
    thing: Option<usize>,
    thing_from_holder: Affine3A,
    material: &'a str,
    color: Option<&'a (String, Vec3)>,
    seed: u64,
    joins: bool,
}

pub struct Things<'a> {
    pub list: Vec<Thing<'a>>,
    pub recipes: FxHashMap<u64, Recipe<'a>>,
    /// Where the space is that each of the scene's objects is placed in.
    pub world_from_holders: Vec<Affine3A>,
    /// Whether each shape is a thing, whose colour is left for its material to give.
    pub is_crowd: bool,
    /// About how many triangles the shapes come to, with every copy counted.
    pub placed: f64,
    library: &'a Library,
    /// The object at hand, and the labels down to the part at hand.
    object: usize,
    path: Vec<&'a str>,
    quads: f32,
}

impl<'a> Things<'a> {
    /// If they are `unique`, each object's chance is seeded by its name.
    pub fn of(objects: &'a [Instance], library: &'a Library, unique: bool) -> Result<Self> {
        let mut parts = 0.0;
        let is_too_many = |object: &&Instance| {
            parts += object.size();
            parts > MOST_PARTS
        };
        if let Some(object) = objects.iter().find(is_too_many) {
            return Err(object.part.value.at.fault(format!("with this the scene has more than {MOST_PARTS} parts")));
        }
        let joined = Self::gather(objects, library, unique, false);
        let quads = joined.as_ref().map_or(f32::INFINITY, |joined| joined.quads);
        let crowd = (quads > CROWD_QUADS).then(|| Self::gather(objects, library, unique, true).ok()).flatten();
        crowd.filter(|crowd| crowd.quads * CROWD_WASTE < quads).map_or(joined, Ok)
    }

    fn gather(objects: &'a [Instance], library: &'a Library, unique: bool, is_crowd: bool) -> Result<Self> {
        let (list, recipes, world_from_holders, path) = Default::default();
        let mut things =
            Self { list, recipes, world_from_holders, is_crowd, placed: 0.0, library, object: 0, path, quads: 0.0 };
        let mut places = FxHashMap::<&str, Affine3A>::default();
        for (index, object) in objects.iter().enumerate() {
            let part = &object.part;
            let place_of = |on: &str| {
                let unknown = || Fault::unknown("earlier object", on, places.keys().copied());
                places.get(on).copied().ok_or_else(|| unknown().or_at(part.value.spot_of("on")))
            };
            let world_from_holder = part.placing.on.as_deref().map_or(Ok(Affine3A::IDENTITY), place_of)?;
            places.insert(part.name(), world_from_holder * part.holder_from_part);
            things.world_from_holders.push(world_from_holder);
            things.object = index;
            things.add_object(object, world_from_holder, if unique { rng_for(part.name()).get_seed() } else { 0 })?;
        }
        Ok(things)
    }

    fn add_object(&mut self, object: &'a Instance, world_from_holder: Affine3A, seed: u64) -> Result<()> {
        let world =
            Holder { thing: None, thing_from_holder: world_from_holder, material: "", color: None, seed, joins: false };
        if object.part.copy_count() == 1 {
            return self.add_copies(object, world, &mut Vec::new());
        }
        let holder_from_group = object.part.holder_from_part;
        self.add_thing(object, Holder { thing_from_holder: world_from_holder * holder_from_group, ..world }, true)
    }

    /// Adds each copy of a part: as a thing, or to the `pieces` of the thing that holds it.
    fn add_copies(&mut self, instance: &'a Instance, holder: Holder<'a>, pieces: &mut Vec<Piece<'a>>) -> Result<()> {
        let (part, placing) = (&instance.part, &instance.part.placing);
        let is_special = placing.usage.is_some() || placing.movable || placing.hidden || placing.seed.is_some();
        let is_special = is_special || placing.ornament;
        let is_joined =
            holder.joins && !is_special && matches!(part.form, Form::Prefab(_) | Form::Shape(..) | Form::Mark);
        let material = placing.material.as_deref().unwrap_or(holder.material);
        let has_color = || self.library.materials.0.get(material).is_some_and(|it| it.value.get("color").is_some());
        let inherited = holder.color.filter(|_| !has_color());
        let (mut colors, seed) = (part.colors.iter().cycle(), placing.seed.map_or(holder.seed, u64::from));
        for holder_from_copy in part.copies() {
            let (thing_from_holder, color) = (holder.thing_from_holder * holder_from_copy, colors.next().or(inherited));
            let copy = Holder { thing_from_holder, material, color, seed, ..holder };
            if is_joined { self.add_contents(instance, copy, pieces) } else { self.add_thing(instance, copy, false) }?;
        }
        Ok(())
    }

    fn add_contents(&mut self, instance: &'a Instance, copy: Holder<'a>, pieces: &mut Vec<Piece<'a>>) -> Result<()> {
        if let Form::Shape(solid, solid_key) = &instance.part.form {
            let Holder { thing_from_holder: thing_from_piece, material, color, .. } = copy;
            let tint = color.filter(|_| !self.is_crowd).map_or(Vec3::ONE, |color| color.1);
            pieces.push(Piece { solid: &**solid, solid_key: *solid_key, thing_from_piece, material, tint });
        }
        for inner in &instance.inner.list {
            self.path.push(&inner.label);
            self.add_copies(inner, copy, pieces)?;
            self.path.pop();
        }
        Ok(())
    }

    fn add_thing(&mut self, instance: &'a Instance, copy: Holder<'a>, is_group: bool) -> Result<()> {
        let (index, at) = (self.list.len(), instance.part.value.at);
        if index == MOST_OBJECTS {
            return Err(too_many_objects(at));
        }
        let address = Address { object: Some(self.object), part: self.path.join("/").into(), node: None };
        let Holder { thing: parent, thing_from_holder: parent_from_thing, color, .. } = copy;
        self.list.push(Thing { instance, parent, parent_from_thing, address, is_group, color, recipe: None });

        let mut recipe = Recipe { seed: copy.seed, pieces: Vec::new() };
        let is_crowd = self.is_crowd;
        let within = |thing_from_holder, parts| Holder {
            thing: Some(index),
            thing_from_holder,
            joins: !is_crowd && parts <= MOST_JOINED,
            ..copy
        };
        if is_group {
            self.add_copies(
                instance,
                within(instance.part.holder_from_part.inverse(), instance.size()),
                &mut recipe.pieces,
            )?;
        } else {
            self.add_contents(instance, within(Affine3A::IDENTITY, instance.inner.extent().parts), &mut recipe.pieces)?;
        }
        if !recipe.pieces.is_empty() {
            let key = *self.list[index].recipe.insert(recipe.key());
            let quads = recipe.pieces.iter().map(|piece| piece.solid.quads()).sum::<f32>();
            self.placed += 2.0 * f64::from(quads);
            self.recipes.entry(key).or_insert_with(|| {
                self.quads += quads;
                recipe
            });
        }
        if self.quads > MOST_QUADS {
            return Err(at.fault(format!("with this the scene's shapes have more than {} triangles", 2.0 * MOST_QUADS)));
        }
        check_placed(self.placed, at)
    }
}

pub fn check_placed(triangles: f64, at: Spot) -> Result<()> {
    let refusal = || at.fault(format!("with this the scene places more than {MOST_PLACED_TRIANGLES} triangles"));
    if triangles > MOST_PLACED_TRIANGLES { Err(refusal()) } else { Ok(()) }
}

pub fn too_many_objects(at: Spot) -> Fault {
    at.fault(format!("with this the scene has more than {MOST_OBJECTS} objects"))
}
