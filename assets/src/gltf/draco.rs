//! Primitives compressed with Draco.

use super::{
    accessor::{Component, Elements, Format},
    error::{Result, invalid, lookup},
    file::File,
    schema::{Draco, Whole},
};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointIndex};

/// About what the decoder's tables take for each.
const BYTES_PER_FACE: usize = 64;
const BYTES_PER_POINT: usize = 16;

pub(super) struct Decoded {
    mesh: draco_core::Mesh,
    extension: Draco,
}

impl Decoded {
    pub fn new(file: &File, extension: Draco) -> Result<Self> {
        let left = file.bytes_left();
        let limits = DecodeLimits::default()
            .with_max_decoded_bytes(left)
            .with_max_points(left / BYTES_PER_POINT as u64)
            .with_max_faces(left / BYTES_PER_FACE as u64);
        let mut encoded = DecoderBuffer::new(file.view(extension.buffer_view.0)?).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        let outcome = MeshDecoder::new().decode(&mut encoded, &mut mesh);
        outcome.map_err(|cause| invalid(format!("its Draco data cannot be decoded: {cause}")))?;
        file.spend(mesh.num_faces(), BYTES_PER_FACE)?;
        Ok(Self { mesh, extension })
    }

    /// Three for each triangle.
    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flat_map(|face| face.map(|point| point.0)).collect()
    }

    /// An attribute, if it is among the compressed ones. Its accessor says only whether it is normalised.
    pub fn attribute<'a>(&self, file: &'a File, name: &str, accessor: Whole) -> Result<Option<Elements<'a>>> {
        let Some(&Whole(id)) = self.extension.attributes.get(name) else { return Ok(None) };
        let attribute = u32::try_from(id).ok().and_then(|id| self.mesh.attribute_by_unique_id(id));
        let attribute = attribute.filter(|attribute| attribute.num_components() > 0);
        let attribute = attribute.ok_or_else(|| invalid(format!("its Draco data has no {name}")))?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Int32 | DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            other => return Err(invalid(format!("its Draco {name} is of type {other:?}"))),
        };
        let normalized = lookup(&file.document.accessors, "accessor", accessor.0)?.normalized;
        let format = Format { component, width: attribute.num_components().into(), normalized };
        let element = |point: usize| {
            let value = attribute.mapped_index(PointIndex(point as u32)).0 as usize;
            attribute.buffer().data().get(value.checked_mul(attribute.byte_stride() as usize)?..)?.get(..format.size())
        };
        Elements::gather(file, format, self.mesh.num_points(), element).map(Some)
    }
}
