//! Writes glTF by changing a file's own JSON, so that what we do not understand survives. No index ever changes.

mod primitives;
mod save;
#[cfg(test)]
mod tests;

use super::{
    LoadOptions, container,
    error::{LoadError, LoadFault, Result, invalid, require},
    file::File,
    images::KTX2_MAGIC,
    schema::MESHOPT,
};
use serde_json::{Value, json};
use std::{collections::BTreeSet, path::Path};

/// A glTF file on its way to becoming one self-contained `.glb`.
pub(super) struct Patch {
    /// Free to change, except for `buffers` and `bufferViews`, which [`Self::save`] lays out.
    pub json: Value,
    /// The file as it was.
    pub source: File<'static>,
    /// The bytes of the buffer views that come after the source's.
    added_views: Vec<Vec<u8>>,
    discarded_views: BTreeSet<usize>,
    discarded_accessors: BTreeSet<usize>,
}

impl Patch {
    pub fn open(path: &Path, options: &LoadOptions) -> Result<Self, LoadError> {
        File::open(path, options, |_| {}).and_then(Self::new).map_err(|fault| fault.in_file(path))
    }

    /// A file with nothing in it yet.
    pub fn empty() -> Result<Self> {
        let json = br#"{"asset": {"version": "2.0", "generator": "moodroom"}}"#;
        File::parse(json.into(), None, &LoadOptions::default(), |_| {}).and_then(Self::new)
    }

    fn new(source: File<'static>) -> Result<Self> {
        let json: Value = serde_json::from_slice(container::split(&source.bytes)?.0).map_err(invalid)?;
        // serde reads a struct from an array too, and writing a key into one of those would panic.
        let views = items(&json["bufferViews"]);
        let compressed = views.iter().flat_map(|view| MESHOPT.map(|name| &view["extensions"][name]));
        let has_array = views
            .iter()
            .chain(compressed)
            .chain(items(&json["images"]))
            .chain(items(&json["scenes"]))
            .any(Value::is_array);
        require!(!has_array, "it has an array where an object belongs");
        let (discarded_views, discarded_accessors) = Default::default();
        let mut patch = Self { json, source, added_views: Vec::new(), discarded_views, discarded_accessors };
        (0..patch.source.document.images.len()).try_for_each(|image| patch.embed_image(image))?;
        Ok(patch)
    }

    fn embed_image(&mut self, index: usize) -> Result<()> {
        if self.source.document.images[index].buffer_view.is_some() {
            return Ok(());
        }
        let bytes = match self.source.encoded_image(index) {
            // The scene loaded without it, so it is an unused one.
            Err(LoadFault::Resource(..) | LoadFault::OutsideFolder(_)) => return Ok(()),
            bytes => bytes?.into_owned(),
        };
        let stated = self.json["images"][index]["mimeType"].as_str();
        if let Some(mime_type) = mime_type(&bytes).or(stated).map(Value::from) {
            let view = self.add_view(bytes);
            let image = &mut self.json["images"][index];
            remove(image, "uri");
            (image["bufferView"], image["mimeType"]) = (view.into(), mime_type);
        }
        Ok(())
    }

    /// Appends to one of the top-level lists, such as `"materials"`, `"meshes"` or `"samplers"`. Returns its index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    /// Appends a buffer view, which [`File::view`] reads back. It starts on a multiple of four bytes.
    pub fn add_view(&mut self, mut bytes: Vec<u8>) -> usize {
        // glTF has no empty views.
        bytes.resize(bytes.len().max(1), 0);
        self.added_views.push(bytes);
        self.push("bufferViews", json!({}))
    }

    /// Appends an encoded PNG, JPEG, WebP or KTX2 image, which [`File::image`] reads back.
    pub fn add_image(&mut self, encoded: Vec<u8>) -> Result<usize> {
        let mime_type = mime_type(&encoded).ok_or_else(|| invalid("an image is in no known format"))?;
        let view = self.add_view(encoded);
        Ok(self.push("images", json!({"bufferView": view, "mimeType": mime_type})))
    }

    /// Appends a node, under another or at the top of the default scene.
    pub fn add_node(&mut self, node: Value, parent: Option<usize>) -> Result<usize> {
        let index = self.push("nodes", node);
        if let Some(parent) = parent {
            append(&mut self.item("nodes", parent)?["children"], index.into());
        } else if self.json["scenes"][0].is_object() {
            let scene = self.source.document.scene.unwrap_or_default().0;
            append(&mut self.item("scenes", scene)?["nodes"], index.into());
        } else if self.source.document.nodes.is_empty() {
            // Not if there are others: with no scenes, they all show.
            self.json["scene"] = self.push("scenes", json!({"nodes": [index]})).into();
        }
        Ok(index)
    }

    /// An object in one of the top-level lists, to change.
    pub fn item(&mut self, list: &str, index: usize) -> Result<&mut Value> {
        let item = self.json.get_mut(list).and_then(|list| list.get_mut(index)).filter(|item| item.is_object());
        item.ok_or_else(|| invalid(format!("there is no {index} among its {list}")))
    }

    /// Says that the file uses an extension, which readers may ignore.
    pub fn declare_extension(&mut self, name: &str) {
        list_once(&mut self.json["extensionsUsed"], name);
    }

    /// Says that the file cannot be shown without an extension.
    pub fn require_extension(&mut self, name: &str) {
        self.declare_extension(name);
        list_once(&mut self.json["extensionsRequired"], name);
    }

    /// Declares an extension and sets its top-level object.
    pub fn set_extension(&mut self, name: &str, extension: Value) {
        self.declare_extension(name);
        self.json["extensions"][name] = extension;
    }

    /// Leaves a view's bytes out of the saved file, unless a `"bufferView"` key anywhere still names it.
    pub fn discard_view(&mut self, view: usize) {
        self.discarded_views.insert(view);
    }

    /// Leaves an accessor's bytes out of the saved file, unless a primitive still uses it.
    pub fn discard_accessor(&mut self, accessor: usize) {
        self.discarded_accessors.insert(accessor);
    }
}

fn mime_type(encoded: &[u8]) -> Option<&'static str> {
    let usual = image::guess_format(encoded).ok().map(|format| format.to_mime_type());
    usual.or(encoded.starts_with(KTX2_MAGIC).then_some("image/ktx2"))
}

/// Appends to a JSON array, which is made if there is none. Returns the index.
fn append(list: &mut Value, item: Value) -> usize {
    let mut all = if let Value::Array(all) = list.take() { all } else { Vec::new() };
    all.push(item);
    let index = all.len() - 1;
    *list = all.into();
    index
}

fn list_once(list: &mut Value, name: &str) {
    if !items(list).iter().any(|known| known == name) {
        append(list, name.into());
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn remove(object: &mut Value, key: &str) -> Option<Value> {
    object.as_object_mut()?.shift_remove(key)
}

fn as_index(number: &Value) -> Option<usize> {
    number.as_f64().map(|number| number as usize)
}
