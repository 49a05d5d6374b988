//! Lays every buffer view out in one binary chunk, and writes the `.glb`.

use super::{Patch, append, as_index, items, list_once, primitives::accessors_of, remove};
use crate::{
    gltf::{
        container::{BINARY_CHUNK, CHUNK_HEADER_BYTES, HEADER_BYTES, JSON_CHUNK, MAGIC},
        error::Result,
        schema::{MESHOPT, View},
    },
    write_atomically,
};
use serde_json::{Value, json};
use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::Path,
};

/// Chunks, and views within them, start on a multiple of this many bytes.
const ALIGNMENT: usize = 4;

/// A buffer that is being laid out.
#[derive(Default)]
struct Layout<'a> {
    parts: Vec<&'a [u8]>,
    length: usize,
}

impl<'a> Layout<'a> {
    /// Makes room for `length` bytes, and says where in `range`'s JSON.
    fn reserve(&mut self, range: &mut Value, buffer: usize, length: usize) {
        (range["buffer"], range["byteOffset"], range["byteLength"]) =
            (buffer.into(), self.length.into(), length.into());
        self.length = self.length.saturating_add(length.checked_next_multiple_of(ALIGNMENT).unwrap_or(length));
    }

    fn store(&mut self, range: &mut Value, bytes: &'a [u8]) {
        self.reserve(range, 0, bytes.len());
        self.parts.push(bytes);
    }
}

impl Patch {
    /// Writes a `.glb`, whole or not at all. It may replace the source.
    pub fn save(mut self, path: &Path) -> io::Result<()> {
        self.drop_discarded();
        let mut json = self.json.take();
        let binary = self.lay_out(&mut json).map_err(|fault| io::Error::new(io::ErrorKind::InvalidData, fault))?;
        let mut text = serde_json::to_vec(&json)?;
        text.resize(text.len().next_multiple_of(ALIGNMENT), b' ');
        let binary_chunk = if binary.length == 0 { 0 } else { CHUNK_HEADER_BYTES + binary.length };
        let word = |number: usize| {
            let too_large = |_| io::Error::new(io::ErrorKind::FileTooLarge, "a .glb holds at most 4 GiB");
            u32::try_from(number).map(u32::to_le_bytes).map_err(too_large)
        };
        let length = word(HEADER_BYTES + CHUNK_HEADER_BYTES + text.len() + binary_chunk)?;
        write_atomically(path, |file| {
            file.write_all([MAGIC, word(2)?, length, word(text.len())?, JSON_CHUNK].as_flattened())?;
            file.write_all(&text)?;
            if binary_chunk > 0 {
                file.write_all([word(binary.length)?, BINARY_CHUNK].as_flattened())?;
            }
            binary.parts.iter().try_for_each(|part| {
                file.write_all(part)?;
                file.write_all(&[0; ALIGNMENT][..part.len().next_multiple_of(ALIGNMENT) - part.len()])
            })
        })
    }

    /// Empties the discarded accessors that nothing uses, and spares the discarded views that something does.
    fn drop_discarded(&mut self) {
        let primitives = items(&self.json["meshes"]).iter().flat_map(|mesh| items(&mesh["primitives"]));
        let used: BTreeSet<_> = primitives.flat_map(accessors_of).collect();
        for &index in self.discarded_accessors.difference(&used) {
            if let Some(accessor) = self.json.get_mut("accessors").and_then(|all| all.get_mut(index)) {
                find_views(accessor, &mut self.discarded_views);
                *accessor = json!({"componentType": 5126, "count": 1, "type": "SCALAR"});
            }
        }
        let mut used = BTreeSet::new();
        find_views(&self.json, &mut used);
        self.discarded_views.retain(|view| !used.contains(view));
    }

    fn lay_out(&self, json: &mut Value) -> Result<Layout<'_>> {
        // The second stands for what compressed views decode to, and has no bytes.
        let (mut binary, mut fallback, mut codecs) = (Layout::default(), Layout::default(), BTreeSet::new());
        let old_views = &self.source.document.buffer_views;
        let stored = |view: &View| self.source.stored(view.buffer, view.byte_offset, view.byte_length);
        let views = json.get_mut("bufferViews").and_then(Value::as_array_mut).into_iter().flatten();
        for (index, view) in views.enumerate() {
            if self.discarded_views.contains(&index) {
                *view = json!({});
                binary.store(view, &[0]);
                continue;
            }
            let Some(old) = old_views.get(index) else {
                binary.store(view, &self.added_views[index - old_views.len()]);
                continue;
            };
            let mut codec = None;
            for name in MESHOPT {
                if let Some(compressed) = old.extensions.get(name)? {
                    binary.store(&mut view["extensions"][name], stored(&compressed)?);
                    codec = Some(name);
                }
            }
            match (stored(old), codec) {
                (Err(_), Some(name)) => {
                    fallback.reserve(view, 1, old.byte_length.0);
                    codecs.insert(name);
                }
                (bytes, _) => binary.store(view, bytes.map_err(|fault| fault.within("buffer view", index))?),
            }
        }

        remove(json, "buffers");
        if binary.length > 0 {
            json["buffers"] = json!([{"byteLength": binary.length}]);
        }
        let mut buffer = json!({"byteLength": fallback.length});
        for name in codecs {
            buffer["extensions"][name] = json!({"fallback": true});
            list_once(&mut json["extensionsRequired"], name);
        }
        if fallback.length > 0 {
            append(&mut json["buffers"], buffer);
        }
        Ok(binary)
    }
}

/// Collects the value of every `"bufferView"` key. The parser has already limited the depth.
fn find_views(json: &Value, found: &mut BTreeSet<usize>) {
    found.extend(json.get("bufferView").and_then(as_index));
    let fields = json.as_object().into_iter().flat_map(|object| object.values());
    items(json).iter().chain(fields).for_each(|inner| find_views(inner, found));
}
