//! Buffer views compressed with meshoptimizer's codecs.

use super::{
    error::{Result, invalid, require},
    file::File,
    schema::{CompressedView, MESHOPT},
};
use bytemuck::{cast_slice, cast_slice_mut, pod_collect_to_vec};
use std::sync::OnceLock;

/// Each buffer view, decoded when it is first read. Words keep the filters' data aligned.
pub(super) struct Views(Vec<OnceLock<Result<Vec<u32>, String>>>);

impl Views {
    pub fn new(count: usize) -> Self {
        Self(vec![OnceLock::new(); count])
    }

    /// A view's bytes, if it is compressed.
    pub fn get(&self, file: &File, index: usize) -> Result<Option<&[u8]>> {
        let extensions = &file.document.buffer_views[index].extensions;
        let Some(view) = MESHOPT.iter().find_map(|name| extensions.get::<CompressedView>(name).transpose()) else {
            return Ok(None);
        };
        let view = view?;
        let words = self.0[index].get_or_init(|| decode(file, &view).map_err(|fault| fault.to_string()));
        Ok(Some(&cast_slice(words.as_ref().map_err(invalid)?)[..view.count.0 * view.byte_stride.0]))
    }
}

fn decode(file: &File, view: &CompressedView) -> Result<Vec<u32>> {
    let encoded = file.stored(view.buffer, view.byte_offset, view.byte_length)?;
    let (count, stride) = (view.count.0, view.byte_stride.0);
    file.spend(count, stride)?;
    let narrow = |indices: Vec<u16>| pod_collect_to_vec(&indices);
    // The C++ aborts on what these patterns leave out.
    let decoded = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => DECODERS[stride / 4 - 1](encoded, count),
        ("TRIANGLES", 2) if count.is_multiple_of(3) => meshopt::decode_index_buffer(encoded, count).map(narrow),
        ("TRIANGLES", 4) if count.is_multiple_of(3) => meshopt::decode_index_buffer(encoded, count),
        ("INDICES", 2) => meshopt::decode_index_sequence(encoded, count).map(narrow),
        ("INDICES", 4) => meshopt::decode_index_sequence(encoded, count),
        (mode, _) => return Err(invalid(format!("meshopt's mode {mode:?} cannot hold {count} of {stride} bytes"))),
    };
    let mut words = decoded.map_err(|_| invalid("its meshopt data is damaged"))?;
    match (view.filter.as_deref().unwrap_or("NONE"), stride) {
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
        (filter, _) => require!(filter == "NONE", "meshopt has no filter {filter:?} for a stride of {stride}"),
    }
    Ok(words)
}

/// The safe decoder takes its stride from a type, so each stride has its own.
#[derive(Clone)]
struct Vertex<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Vertex<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

fn decode_vertices<const WORDS: usize>(encoded: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
    let vertices = meshopt::decode_vertex_buffer::<Vertex<WORDS>>(encoded, count)?;
    Ok(vertices.into_iter().map(|vertex| vertex.0).collect::<Vec<_>>().into_flattened())
}

type Decoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

macro_rules! decoders {
    ($($words:literal)*) => { [$(decode_vertices::<$words>),*] };
}

const DECODERS: [Decoder; 64] = decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);
