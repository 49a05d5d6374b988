//! A scene file as an editor shows it: its objects, their parts, and what each overrides.

use super::{
    SceneFile,
    part::{Form, turn_of},
    prefabs::Instance,
    value::{Field, Value},
};
use crate::{Content, Light, MaterialId, ObjectId};
use glam::{Affine3A, Vec3};
use std::sync::Arc;

/// Names one of a file's objects, a part within it, or a node of a model. The default is the file's base model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Address {
    /// An index into the file's objects, unless it is in the base model.
    pub object: Option<usize>,
    /// The labels of the parts down to it, with `/` between. Empty for the object itself.
    pub part: Arc<str>,
    /// The label of a node, if that part is a model.
    pub node: Option<Arc<str>>,
}

impl Address {
    /// One of the file's objects.
    pub fn object(index: usize) -> Self {
        Self { object: Some(index), ..Self::default() }
    }

    /// A part of this one.
    pub fn part(&self, label: &str) -> Self {
        Self { part: joined(&self.part, label).into(), ..self.clone() }
    }

    /// Its key among its object's overrides. Empty for the object itself.
    pub fn path(&self) -> String {
        joined(&self.part, self.node.as_deref().unwrap_or_default())
    }
}

fn joined(outer: &str, inner: &str) -> String {
    if outer.is_empty() || inner.is_empty() { [outer, inner].concat() } else { [outer, inner].join("/") }
}

/// An object, a part or a node, as it stands once all overrides are made.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// For people to read.
    pub name: String,
    /// `prefab`, `model`, `node`, `light`, `box` and so on.
    pub kind: &'static str,
    /// The prefab that it is an instance of.
    pub prefab: Option<String>,
    /// In its holder's space, in metres.
    pub at: Vec3,
    /// Degrees about x, y and z.
    pub turn: Vec3,
    /// Along x, y and z.
    pub scale: Vec3,
    /// Whether it is left out of the picture.
    pub hidden: bool,
    /// Its own colour, if it has one; linear.
    pub color: Option<Vec3>,
    /// What it shines with, if it is a light.
    pub light: Option<Light>,
    /// Where the space of `at` is. If there are copies, it is the first one's.
    pub world_from_holder: Affine3A,
    /// The object of [`SceneFile::scene`] that it is, or is joined into.
    pub object: Option<ObjectId>,
    /// What it lies within.
    pub holder: Option<Address>,
    /// What lies within it, each with its name.
    pub inner: Vec<(String, Address)>,
}

/// One field in which an instance differs from its prefab or its model.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    /// An index into the file's objects, unless it is of the base model.
    pub object: Option<usize>,
    /// Which part or node; see [`Address::path`].
    pub path: String,
    /// Which of its fields.
    pub field: String,
    /// As TOML.
    pub value: String,
    /// Whether there is a prefab to apply it to. A model is never rewritten.
    pub can_apply: bool,
}

impl SceneFile {
    /// The topmost nodes of the base model and then the file's objects, each with its name.
    pub fn entries(&self) -> Vec<(String, Address)> {
        let roots = self.scene().objects().filter(|(_, object)| object.parent.is_none()).map(|(id, _)| id);
        let objects = self.stage.objects.iter().enumerate();
        let mut entries = self.nodes_among(roots);
        entries.extend(objects.map(|(index, object)| (object.part.name().into(), Address::object(index))));
        entries
    }

    /// The entry that an object of [`Self::scene`] was made for.
    pub fn address_of(&self, object: ObjectId) -> Option<&Address> {
        self.stage.addresses.get(&object)
    }

    /// What stands at an address.
    pub fn entry(&self, address: &Address) -> Option<Entry> {
        let made_for =
            |address: &Address| self.stage.addresses.iter().filter(|(_, it)| *it == address).map(|(&id, _)| id).min();
        if let Some(label) = &address.node {
            return self.node_entry(made_for(address)?, label);
        }
        let index = address.object?;
        let (mut instance, mut world_from_holder) =
            (self.stage.objects.get(index)?, self.stage.world_from_holders[index]);
        let mut trail = vec![Address::object(index)];
        for label in address.part.split('/').filter(|_| !address.part.is_empty()) {
            world_from_holder *= instance.part.holder_from_part;
            instance = instance.inner.list.iter().find(|inner| *inner.label == *label)?;
            trail.push(trail[trail.len() - 1].part(label));
        }
        let (part, object) = (&instance.part, trail.iter().rev().find_map(made_for));
        let name = |inner: &Instance| match &inner.part.placing.name {
            Some(name) => name.clone(),
            None => format!("{} {}", inner.part.name(), inner.label),
        };
        let inner = match (&part.form, object) {
            (Form::Model, Some(object)) => self.nodes_among(self.scene().children(object)),
            _ => instance.inner.list.iter().map(|inner| (name(inner), address.part(&inner.label))).collect(),
        };
        Some(Entry {
            name: if address.part.is_empty() { part.name().into() } else { name(instance) },
            kind: part.kind,
            prefab: instance.prefab().map(String::from),
            at: part.placing.at,
            turn: part.placing.turn,
            scale: part.placing.scale.0,
            hidden: part.placing.hidden,
            color: part.colors.first().map(|color| color.1),
            light: if let Form::Light(light) = part.form { Some(light) } else { None },
            holder: trail.into_iter().nth_back(1),
            world_from_holder,
            object,
            inner,
        })
    }

    fn node_entry(&self, id: ObjectId, label: &str) -> Option<Entry> {
        let object = self.scene().object(id)?;
        let light = if let Content::Light(light) = object.content { Some(light) } else { None };
        Some(Entry {
            name: node_name(label),
            kind: "node",
            prefab: None,
            at: object.transform.translation,
            turn: turn_of(object.transform.rotation),
            scale: object.transform.scale,
            hidden: !object.visible,
            color: light.map(|light| light.color),
            world_from_holder: object
                .parent
                .and_then(|parent| self.scene().world_from_object(parent))
                .unwrap_or_default(),
            object: Some(id),
            holder: object.parent.and_then(|parent| self.address_of(parent)).cloned(),
            inner: self.nodes_among(self.scene().children(id)),
            light,
        })
    }

    fn nodes_among(&self, objects: impl Iterator<Item = ObjectId>) -> Vec<(String, Address)> {
        let addresses = objects.filter_map(|id| self.address_of(id));
        addresses.filter_map(|address| Some((node_name(address.node.as_ref()?), address.clone()))).collect()
    }

    /// What the object at an address overrides, in that entry and in all within it.
    pub fn overrides(&self, address: &Address) -> Vec<Override> {
        let object = address.object.and_then(|index| self.stage.objects.get(index));
        let written = object.map_or(&self.stage.own.root, |object| &object.part.value).get("overrides");
        let (own, can_apply) = (address.path(), object.is_some_and(|object| object.prefab().is_some()));
        let is_within = |path: &str| {
            path.strip_prefix(&own).is_some_and(|rest| own.is_empty() || rest.is_empty() || rest.starts_with('/'))
        };
        let changes = written.map_or(&[][..], Value::fields).iter().filter(|change| is_within(&change.key));
        let describe = |change: &Field, field: &Field| Override {
            object: address.object,
            path: change.key.to_string(),
            field: field.key.to_string(),
            value: field.value.to_string(),
            can_apply,
        };
        changes.flat_map(|change| change.value.fields().iter().map(move |field| describe(change, field))).collect()
    }

    /// The materials that the file defines, by name, as [`Self::scene`] has them.
    pub fn materials(&self) -> impl Iterator<Item = (&str, MaterialId)> {
        self.stage.library.materials.0.keys().map(|name| (&**name, self.stage.materials[&**name]))
    }
}

fn node_name(label: &str) -> String {
    if label.starts_with('#') { format!("node {label}") } else { label.into() }
}
