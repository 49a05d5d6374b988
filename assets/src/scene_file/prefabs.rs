//! The rules of prefabs: each instance shares its prefab's parts, except where it overrides them.

use super::{
    error::{Fault, Result},
    library::Library,
    part::{Form, Part},
    value::{Field, Value},
};
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// How many prefabs may lie one within another.
const DEEPEST: usize = 32;

/// A part, and what lies within it once all overrides are made.
#[derive(Clone)]
pub struct Instance {
    pub part: Part,
    /// What overrides call it: its name, or its number in its prefab, as in `#2`.
    pub label: Arc<str>,
    /// A prefab's parts.
    pub inner: Arc<Parts>,
    /// A model's overrides, by the label of their node. Later ones win.
    pub nodes: Vec<Field>,
}

#[derive(Clone, Default)]
pub struct Parts {
    pub list: Vec<Arc<Instance>>,
    /// Each label's place in the list.
    places: Arc<FxHashMap<Arc<str>, usize>>,
    extent: OnceLock<Extent>,
}

/// How much some parts come to, with all their copies and all that lies within them.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub parts: f64,
    depth: usize,
}

impl Parts {
    pub fn extent(&self) -> Extent {
        *self.extent.get_or_init(|| {
            self.list.iter().fold(Extent::default(), |sum, instance| Extent {
                parts: sum.parts + instance.size(),
                depth: sum.depth.max(instance.inner.extent().depth + usize::from(instance.prefab().is_some())),
            })
        })
    }
}

impl Instance {
    pub fn prefab(&self) -> Option<&str> {
        if let Form::Prefab(name) = &self.part.form { Some(name) } else { None }
    }

    /// The parts that all its copies come to.
    pub fn size(&self) -> f64 {
        f64::from(self.part.copy_count().max(1)) * (1.0 + self.inner.extent().parts)
    }
}

pub struct Prefabs<'a> {
    library: &'a Library,
    known: FxHashMap<&'a str, Arc<Parts>>,
    /// Those that are being read, each for a part of the one before.
    open: Vec<&'a str>,
    none: Arc<Parts>,
}

impl<'a> Prefabs<'a> {
    /// Reads them all, so that a slip shows even in one that is not used yet.
    pub fn new(library: &'a Library) -> Result<Self> {
        let mut prefabs = Self { library, known: FxHashMap::default(), open: Vec::new(), none: Arc::default() };
        library.prefabs.0.keys().try_for_each(|name| prefabs.parts(name).map(drop))?;
        Ok(prefabs)
    }

    /// The part that is written as `value`, at `index` in its list.
    pub fn instance(&mut self, value: &Value, index: usize) -> Result<Instance> {
        let part = Part::read(value.clone(), self.library)?;
        let label = part.placing.name.as_deref().map_or_else(|| format!("#{}", index + 1).into(), Arc::from);
        let at = part.value.spot_of("prefab");
        let inner = match &part.form {
            Form::Prefab(name) => self.parts(name).map_err(|fault| fault.or_at(at))?,
            _ => self.none.clone(),
        };
        let mut overrides = part.value.table_in("overrides")?.to_vec();
        // Outer parts first, since one that is given another prefab has other parts.
        overrides.sort_by_key(|change| change.key.matches('/').count());
        let mut instance = Instance { part, label, inner, nodes: Vec::new() };
        for change in &overrides {
            self.override_within(&mut instance, &change.key, change, 0)?;
        }
        if instance.inner.extent().depth >= DEEPEST {
            return Err(too_deep().or_at(at));
        }
        Ok(instance)
    }

    fn parts(&mut self, name: &str) -> Result<Arc<Parts>> {
        if let Some(parts) = self.known.get(name) {
            return Ok(parts.clone());
        }
        if let Some(first) = self.open.iter().position(|&open| open == name) {
            let ring = self.open[first..].join(" → ");
            return Err(Fault::new(format!("these prefabs hold each other in a cycle: {ring} → {name}")));
        }
        if self.open.len() == DEEPEST {
            return Err(too_deep());
        }
        let Field { key: name, value, .. } = self.library.prefabs.find("prefab", name)?;
        self.open.push(name);
        let (mut list, mut places) = (Vec::new(), FxHashMap::default());
        for (index, value) in value.list().map_err(|fault| fault.in_field(name))?.iter().enumerate() {
            let instance = self.instance(value, index)?;
            if instance.part.placing.on.is_some() {
                return Err(value.spot_of("on").fault("`on` is for the scene's objects, not for a prefab's parts"));
            }
            if instance.label.contains('/') || places.insert(instance.label.clone(), index).is_some() {
                return Err(value.spot_of("name").fault("each part of a prefab needs a name of its own, with no `/`"));
            }
            list.push(Arc::new(instance));
        }
        self.open.pop();
        Ok(self
            .known
            .entry(name)
            .or_insert(Arc::new(Parts { list, places: places.into(), ..Parts::default() }))
            .clone())
    }

    /// Changes the part at `path`. Only the parts on the way there stop being shared.
    fn override_within(&mut self, holder: &mut Instance, path: &str, change: &Field, depth: usize) -> Result<()> {
        let fields = change.value.table().map_err(|fault| fault.in_field(&change.key))?;
        let prefab = match &holder.part.form {
            Form::Prefab(_) if depth == DEEPEST => return Err(too_deep().or_at(change.at)),
            Form::Prefab(prefab) => prefab,
            Form::Model => {
                holder.nodes.push(Field { key: path.into(), ..change.clone() });
                return Ok(());
            }
            _ => {
                return Err(change.at.fault(format!("{:?} is a {}, and has no parts", holder.label, holder.part.kind)));
            }
        };
        let (label, rest) = path.split_once('/').map_or((path, None), |(label, rest)| (label, Some(rest)));
        let Some(&index) = holder.inner.places.get(label) else {
            let labels = holder.inner.list.iter().map(|inner| &*inner.label);
            return Err(Fault::unknown(&format!("part of {prefab:?}"), label, labels).or_at(change.at));
        };
        let parts = Arc::make_mut(&mut holder.inner);
        parts.extent.take();
        let inner = Arc::make_mut(&mut parts.list[index]);
        if let Some(rest) = rest {
            return self.override_within(inner, rest, change, depth + 1);
        }
        if let Some(fixed) = fields.iter().find(|field| matches!(&*field.key, "name" | "on" | "overrides")) {
            return Err(fixed.at.fault(format!("`{}` cannot be overridden", fixed.key)));
        }
        let part = Part::read(inner.part.value.with(fields), self.library)?;
        if let Form::Prefab(name) = &part.form
            && inner.prefab() != Some(name)
        {
            // What it overrode in the old prefab means nothing in the new one.
            inner.inner = self.parts(name).map_err(|fault| fault.or_at(part.value.spot_of("prefab")))?;
        }
        inner.part = part;
        Ok(())
    }
}

fn too_deep() -> Fault {
    Fault::new(format!("prefabs are nested more than {DEEPEST} deep"))
}
