//! Makes a [`Scene`] of a file.

use super::{
    Address, Marks, SceneSource, Usable, Usage, covers, daylight,
    error::{Fault, Result},
    excerpt::Parsed,
    files::Files,
    library::Library,
    marks::viewpoint,
    materials::Materials,
    memo::Memo,
    models::{Loaded, NodeChange, dress, family},
    part::{Form, Outline},
    prefabs::{Instance, Prefabs},
    things::{MOST_OBJECTS, Meshes, Thing, Things, check_placed, too_many_objects},
    value::{Field, Value},
};
use crate::{Area, Content, Material, MaterialId, Mesh, MeshId, Object, ObjectId, Ornament, Scene, scene::Model};
use glam::{Affine3A, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How far an unwalkable outline reaches above and below itself, in metres, unless it says.
const USUAL_REACH: f32 = 1.0;
/// Each looks through all of its model's nodes for a like name.
const MOST_WARNINGS: usize = 20;

/// A scene, and all that tells where in the file each of its objects came from.
pub struct Stage {
    pub scene: Scene,
    pub marks: Marks,
    /// The scene's own file.
    pub own: Arc<Parsed>,
    pub library: Library,
    pub objects: Vec<Instance>,
    pub world_from_holders: Vec<Affine3A>,
    pub addresses: FxHashMap<ObjectId, Address>,
    pub materials: FxHashMap<String, MaterialId>,
    pub warnings: Vec<Fault>,
}

impl Stage {
    pub fn build(source: &SceneSource, files: &mut Files, memo: &Memo) -> Result<Self> {
        let (library, own) = Library::gather(&source.path, files, memo)?;
        let root = &own.root;
        let mut prefabs = Prefabs::new(&library)?;
        let objects = root.list_in("objects")?.iter().enumerate().map(|(index, value)| prefabs.instance(value, index));
        let objects = objects.collect::<Result<Vec<_>>>()?;
        let things = Things::of(&objects, &library, root.get("unique").map_or(Ok(false), Value::read)?)?;
        let (materials, marks) = (Materials::read(&library, files)?, Marks::read(root)?);

        let base = root.get("base").map(|name| {
            // A model that was opened by itself is not named in any file that its owner knows.
            Loaded::load(name, &source.options, files, memo)
                .map_err(|it| if source.model.is_some() { it } else { it.or_at(name.at) })
        });
        let base = base.transpose()?;
        let cook = || {
            things.recipes.par_iter().map(|(&key, recipe)| Ok((key, memo.get(key, || Ok(recipe.meshes()))?))).collect()
        };
        let (drawn, meshes): (_, Result<FxHashMap<u64, Arc<Meshes>>>) = rayon::join(|| materials.draw(memo), cook);

        let mut scene = base.as_ref().map_or_else(Scene::new, |base| Scene::clone(&base.scene));
        let materials = materials.add_to(&mut scene, &drawn?);
        let (addresses, warnings, models, shapes, tints) = Default::default();
        let mut builder = Builder {
            scene,
            marks,
            materials,
            addresses,
            warnings,
            models,
            shapes,
            tints,
            triangles: things.placed + base.as_ref().map_or(0.0, |base| base.triangles),
            library: &library,
            source,
            files,
            memo,
        };
        builder.override_base(base.as_deref(), root)?;
        builder.add_cameras(root)?;
        builder.add_things(&things, &meshes?)?;
        let Builder { mut scene, mut marks, materials, addresses, warnings, .. } = builder;
        daylight::set(&mut scene, root, &library, files, memo)?;
        marks.covers = covers::read(&library, files, memo)?;
        marks.usable.retain(|usable| is_shown(&scene, usable.object));
        if base.is_some_and(|base| {
            base.scene.baked_light().is_some() && base.scene.surfaces_fingerprint() != scene.surfaces_fingerprint()
        }) {
            scene.set_baked_light(None);
        }
        let world_from_holders = things.world_from_holders;
        Ok(Self { scene, marks, own, library, objects, world_from_holders, addresses, materials, warnings })
    }
}

fn is_shown(scene: &Scene, id: ObjectId) -> bool {
    std::iter::successors(scene.object(id), |object| scene.object(object.parent?)).all(|object| object.visible)
}

/// With its descendants. They still cast shadows.
fn make_ornament(scene: &mut Scene, id: ObjectId) {
    /// The share of its box's diagonal that a shader may move it by.
    const LEEWAY: f32 = 0.02;
    let ornament = |id| {
        let bounds = scene.mesh(scene.object(id)?.as_shape()?.mesh)?.bounds();
        Some((id, Ornament { bounds: bounds.grown(LEEWAY * bounds.size().length()), drawn_within: f32::INFINITY }))
    };
    scene.edit_each(Vec::from_iter(family(scene, id).filter_map(ornament)), |object, ornament| {
        object.as_shape_mut().into_iter().for_each(|shape| shape.ornament = Some(ornament));
    });
}

/// As it was loaded, and as the scene shares it.
type AddedModel = Arc<(Arc<Loaded>, Model)>;

struct Builder<'a, 'b> {
    scene: Scene,
    marks: Marks,
    materials: FxHashMap<String, MaterialId>,
    addresses: FxHashMap<ObjectId, Address>,
    warnings: Vec<Fault>,
    /// By the file that names them, and the name.
    models: FxHashMap<(u32, String), AddedModel>,
    /// By the key of their recipe.
    shapes: FxHashMap<u64, Vec<(MeshId, MaterialId)>>,
    tints: FxHashMap<(MaterialId, [u32; 3]), MaterialId>,
    /// So far, with every copy counted.
    triangles: f64,
    library: &'a Library,
    source: &'a SceneSource,
    files: &'a mut Files<'b>,
    memo: &'a Memo<'a>,
}

impl Builder<'_, '_> {
    fn override_base(&mut self, base: Option<&Loaded>, root: &Value) -> Result<()> {
        match (base, root.table_in("overrides")?) {
            (Some(base), changes) => self.override_nodes(base, changes, &Address::default(), |id| id),
            (None, []) => Ok(()),
            (None, [first, ..]) => {
                Err(first.at.fault("the file's own `overrides` are for a `base` model, and it has none"))
            }
        }
    }

    /// The start is the scene's camera if it has no other.
    fn add_cameras(&mut self, root: &Value) -> Result<()> {
        let views = root.list_in("views")?;
        for view in views.iter().chain(root.get("start").filter(|_| views.is_empty())) {
            let (name, camera) = viewpoint(view)?;
            self.scene.add(Object::new(Content::Camera(camera.projection)).named(name).at(camera.world_from_view));
        }
        Ok(())
    }

    fn add_things(&mut self, things: &Things, meshes: &FxHashMap<u64, Arc<Meshes>>) -> Result<()> {
        self.count_models(things)?;
        let mut ids = Vec::new();
        for thing in &things.list {
            let (part, placing) = (&thing.instance.part, &thing.instance.part.placing);
            let meshes = thing.recipe.map_or(&[][..], |key| &meshes[&key]);
            let mut shapes = self.shapes_of(thing.recipe, meshes).map_err(|fault| fault.or_at(part.value.at))?;
            if let Some(&(_, color)) = thing.color.filter(|_| things.is_crowd) {
                shapes.iter_mut().for_each(|(_, material)| *material = self.tinted(*material, color));
            }
            let whole = match (&part.form, &shapes[..]) {
                (&Form::Light(light), _) if !thing.is_group => Object::light(light),
                (_, &[(mesh, material)]) => Object::shape(mesh, material),
                _ => Object::new(Content::Group),
            };
            let (parent, name) = (thing.parent.map(|parent| ids[parent]), part.name());
            let movable = placing.movable || placing.usage == Some(Usage::Brush);
            let whole = Object { parent, movable, visible: !placing.hidden, ..whole.named(name) };
            let id = self.add(whole.at(thing.parent_from_thing), &thing.address);
            for (&(mesh, material), (material_name, _)) in shapes.iter().zip(meshes).filter(|_| shapes.len() > 1) {
                let shape = Object::shape(mesh, material).named(format!("{name}/{material_name}"));
                self.add(Object { parent: Some(id), ..shape }, &thing.address);
            }
            ids.push(id);
            if !thing.is_group {
                self.furnish(thing, id, parent)?;
            }
            if self.addresses.len() > MOST_OBJECTS {
                return Err(too_many_objects(part.value.at));
            }
        }
        let ornaments = things.list.iter().zip(ids).filter(|(thing, _)| thing.instance.part.placing.ornament);
        ornaments.for_each(|(_, id)| make_ornament(&mut self.scene, id));
        Ok(())
    }

    /// Refuses too many copies of models before any is made.
    fn count_models(&mut self, things: &Things) -> Result<()> {
        let mut objects = things.list.len();
        for name in things.list.iter().filter(|it| !it.is_group).filter_map(|it| it.instance.part.value.get("model")) {
            let (loaded, _) = &*self.model(name).map_err(|fault| fault.or_at(name.at))?;
            objects += loaded.labels.len();
            self.triangles += loaded.triangles;
            check_placed(self.triangles, name.at)?;
            if objects > MOST_OBJECTS {
                return Err(too_many_objects(name.at));
            }
        }
        Ok(())
    }

    fn tinted(&mut self, plain: MaterialId, color: Vec3) -> MaterialId {
        *self.tints.entry((plain, color.to_array().map(f32::to_bits))).or_insert_with(|| {
            let plain = self.scene.material(plain).cloned().unwrap_or_default();
            self.scene.add_material(Material { base_color: plain.base_color * color.extend(1.0), ..plain })
        })
    }

    fn add(&mut self, object: Object, address: &Address) -> ObjectId {
        let id = self.scene.add(object);
        self.addresses.insert(id, address.clone());
        id
    }

    fn shapes_of(&mut self, recipe: Option<u64>, meshes: &[(String, Arc<Mesh>)]) -> Result<Vec<(MeshId, MaterialId)>> {
        let Some(key) = recipe else { return Ok(Vec::new()) };
        if let Some(shapes) = self.shapes.get(&key) {
            return Ok(shapes.clone());
        }
        let mut shapes = Vec::new();
        for (material, mesh) in meshes {
            let plain = || self.scene.add_material(Material::default());
            let material = *self.materials.entry(material.clone()).or_insert_with(plain);
            let mesh = self.scene.share_mesh(mesh.clone());
            shapes.push((mesh.map_err(|cause| Fault::new(format!("this makes no shape: {cause}")))?, material));
        }
        Ok(self.shapes.entry(key).or_insert(shapes).clone())
    }

    /// Adds what a thing is or means, beside its shapes.
    fn furnish(&mut self, thing: &Thing, id: ObjectId, parent: Option<ObjectId>) -> Result<()> {
        let part = &thing.instance.part;
        let world_from_thing = self.scene.world_from_object(id).unwrap_or_default();
        if let Some(usage) = part.placing.usage {
            let is_unscaled = world_from_thing.to_scale_rotation_translation().0.abs_diff_eq(Vec3::ONE, 1e-3);
            if usage == Usage::Canvas && !(part.kind == "sheet" && is_unscaled) {
                return Err(part
                    .value
                    .spot_of("use")
                    .fault("a canvas is a `sheet` that is neither scaled nor mirrored"));
            }
            let body = parent.filter(|_| matches!(part.form, Form::Mark)).unwrap_or(id);
            self.marks.usable.push(Usable { usage, object: id, body, color: thing.color.cloned() });
        }
        match (&part.form, part.value.get("model")) {
            (Form::Unwalkable(outline), _) if is_shown(&self.scene, id) => {
                self.marks.unwalkable.push(prism(outline, &world_from_thing));
            }
            (_, Some(name)) => self.place_model(name, thing, id).map_err(|fault| fault.or_at(name.at))?,
            _ => {}
        }
        Ok(())
    }

    fn model(&mut self, name: &Value) -> Result<AddedModel> {
        let key = (name.at.file, name.text().unwrap_or_default().to_owned());
        if !self.models.contains_key(&key) {
            let loaded = Loaded::load(name, &self.source.options, self.files, self.memo)?;
            let model = self.scene.add_model(loaded.scene.clone());
            self.models.insert(key.clone(), Arc::new((loaded, model)));
        }
        Ok(self.models[&key].clone())
    }

    fn place_model(&mut self, name: &Value, thing: &Thing, id: ObjectId) -> Result<()> {
        let (loaded, model) = &*self.model(name)?;
        let copies = self.scene.place_model(model, Some(id));
        if let Some(material) = &thing.instance.part.placing.material {
            dress(&mut self.scene, id, self.materials[material]);
        }
        self.override_nodes(loaded, &thing.instance.nodes, &thing.address, |node| copies[&node])
    }

    fn override_nodes(
        &mut self,
        model: &Loaded,
        changes: &[Field],
        holder: &Address,
        copy: impl Fn(ObjectId) -> ObjectId,
    ) -> Result<()> {
        let address = |label: &Arc<str>| Address { node: Some(label.clone()), ..holder.clone() };
        self.addresses.extend(model.labels.iter().map(|(label, id)| (copy(*id), address(label))));
        for written in changes {
            let change = NodeChange::read(&written.value, self.library)?;
            if change.usage == Some(Usage::Canvas) {
                return Err(written.value.spot_of("use").fault("a canvas is a `sheet`, not a model's node"));
            }
            let is_known = |warning: &Fault| {
                warning.at.is_some_and(|at| (at.file, at.offset) == (written.at.file, written.at.offset))
            };
            // A model that is exported again may lose a node, and should still open.
            match model.find(&written.key).map(&copy) {
                Some(id) => {
                    change.make(&mut self.scene, id, &self.materials);
                    let usable = |usage| Usable { usage, object: id, body: id, color: change.color };
                    self.marks.usable.extend(change.usage.map(usable));
                }
                None if self.warnings.len() == MOST_WARNINGS || self.warnings.iter().any(is_known) => {}
                None => self.warnings.push(model.miss(written)),
            }
        }
        Ok(())
    }
}

fn prism(outline: &Outline, world_from_outline: &Affine3A) -> Area {
    let reach = outline.height.unwrap_or(USUAL_REACH);
    let corners = outline.corners.iter().map(|it| world_from_outline.transform_point3(Vec3::new(it.x, 0.0, it.y)));
    let widen = |[low, high]: [f32; 2], corner: Vec3| [low.min(corner.y - reach), high.max(corner.y + reach)];
    Area { heights: corners.clone().fold([f32::MAX, f32::MIN], widen), outline: corners.map(Vec3::xz).collect() }
}
