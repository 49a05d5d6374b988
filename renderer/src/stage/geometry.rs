//! A mesh in one GPU buffer: its positions, then its other attributes interleaved, then its indices. Shadow passes
//! read the positions alone.

use super::parts::{self, Part};
use crate::{Gpu, defs::Defs};
use glam::{Vec2, Vec3, Vec4};
use moodroom_assets::{Aabb, CornerUvs, Mesh, Topology};
use wgpu::{BufferUsages, IndexFormat, VertexFormat};

/// Bytes from which an upload is worth a submission of its own.
const LARGE: usize = 1 << 18;

/// The interleaved attributes, in order. Their shader locations start at 1.
const ATTRIBUTES: [(Defs, VertexFormat); 7] = [
    (Defs::NORMALS, VertexFormat::Snorm16x4),
    (Defs::TANGENTS, VertexFormat::Snorm16x4),
    (Defs::UVS, VertexFormat::Float32x2),
    (Defs::SECOND_UVS, VertexFormat::Float32x2),
    (Defs::COLORS, VertexFormat::Float16x4),
    (Defs::LIGHTMAP, VertexFormat::Float32x2),
    (Defs::PAINT, VertexFormat::Float32x2),
];

/// The stride of a buffer that holds `present`, and where in it the ones that a shader has `used` are.
pub fn vertex_attributes(present: Defs, used: Defs) -> (u64, Vec<wgpu::VertexAttribute>) {
    let (mut offset, mut attributes) = (0, Vec::new());
    for (shader_location, (def, format)) in (1..).zip(ATTRIBUTES).filter(|(_, (def, _))| present.contains(*def)) {
        attributes.extend(used.contains(def).then_some(wgpu::VertexAttribute { format, offset, shader_location }));
        offset += format.size();
    }
    (offset, attributes)
}

/// A mesh's layouts for its lightmap and its paint.
pub type Layers = [Option<CornerUvs>; 2];

pub struct Geometry {
    buffer: wgpu::Buffer,
    attributes_start: u64,
    indices_start: u64,
    index_format: IndexFormat,
    pub attributes: Defs,
    pub topology: Topology,
    pub parts: Vec<Part>,
    /// In object space.
    pub bounds: Aabb,
}

impl Geometry {
    /// `None` if it is more than one buffer can hold. A `spare` one's buffer is used again if it fits, and says
    /// that the mesh changes too often to be worth cutting into parts.
    pub fn new(gpu: &Gpu, mesh: &Mesh, layers: &Layers, spare: Option<&Self>) -> Option<Self> {
        let Vertices { sources, mut indices } = Vertices::split(mesh, layers);
        let positions: Vec<Vec3> = sources.iter().map(|source| mesh.positions[source.vertex]).collect();
        let bounds = Aabb::around(positions.iter().copied());
        let parts = match (mesh.topology, spare) {
            (Topology::Triangles, None) => parts::split(&mut indices, &positions),
            _ => vec![Part { indices: 0..indices.len() as u32, bounds }],
        };
        let (attributes, interleaved) = interleave(mesh, layers, &sources);
        let (index_format, indices) = narrowed(indices, positions.len());

        let sections: [&[u8]; 3] =
            [bytemuck::cast_slice(&positions), interleaved.as_flattened(), bytemuck::cast_slice(&indices)];
        let size: usize = sections.iter().map(|section| section.len()).sum();
        if size as u64 > gpu.device.limits().max_buffer_size {
            return None;
        }
        let buffer = spare.map(|spare| spare.buffer.clone()).filter(|buffer| buffer.size() == size as u64);
        let buffer = buffer.unwrap_or_else(|| gpu.buffer("mesh", size, BufferUsages::VERTEX | BufferUsages::INDEX));
        let starts = [0, sections[0].len() as u64, (sections[0].len() + sections[1].len()) as u64];
        starts.iter().zip(sections).for_each(|(&start, section)| gpu.queue.write_buffer(&buffer, start, section));
        if spare.is_none() && size > LARGE {
            gpu.flush_uploads();
        }
        let [_, attributes_start, indices_start] = starts;
        Some(Self {
            buffer,
            attributes_start,
            indices_start,
            index_format,
            attributes,
            topology: mesh.topology,
            parts,
            bounds,
        })
    }

    /// Sets vertex buffers 0 and 2; 1 is for instances.
    pub fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(0, self.buffer.slice(..self.attributes_start));
        if self.attributes_start < self.indices_start {
            pass.set_vertex_buffer(2, self.buffer.slice(self.attributes_start..self.indices_start));
        }
        pass.set_index_buffer(self.buffer.slice(self.indices_start..), self.index_format);
    }
}

/// Two to a word, if sixteen bits reach every vertex.
fn narrowed(indices: Vec<u32>, vertices: usize) -> (IndexFormat, Vec<u32>) {
    if vertices > usize::from(u16::MAX) {
        return (IndexFormat::Uint32, indices);
    }
    let word = |pair: &[u32]| bytemuck::cast([pair[0] as u16, pair[pair.len() - 1] as u16]);
    (IndexFormat::Uint16, indices.chunks(2).map(word).collect())
}

/// The mesh's vertices, split wherever a layer's UVs differ between the corners that share one. A point
/// becomes a square, as wgpu's own are one pixel wide.
struct Vertices {
    sources: Vec<Source>,
    indices: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Source {
    vertex: usize,
    corner: usize,
}

impl Vertices {
    fn split(mesh: &Mesh, layers: &Layers) -> Self {
        if mesh.topology == Topology::Points {
            let sources = mesh
                .indices
                .iter()
                .enumerate()
                .flat_map(|(corner, &vertex)| [Source { vertex: vertex as usize, corner }; 4]);
            let indices =
                (0..mesh.indices.len() as u32).flat_map(|point| [0, 1, 2, 2, 1, 3].map(|corner| 4 * point + corner));
            return Self { sources: sources.collect(), indices: indices.collect() };
        }
        if layers.iter().all(Option::is_none) {
            let sources = (0..mesh.positions.len()).map(|vertex| Source { vertex, corner: 0 }).collect();
            return Self { sources, indices: mesh.indices.clone() };
        }
        let (mut sources, mut known) = (Vec::new(), rustc_hash::FxHashMap::default());
        let mut index_of = |(corner, &vertex): (usize, &u32)| {
            let uvs = layers
                .each_ref()
                .map(|uvs| uvs.as_ref().map_or([0; 2], |uvs| uvs[corner].to_array().map(f32::to_bits)));
            *known.entry((vertex, uvs)).or_insert_with(|| {
                sources.push(Source { vertex: vertex as usize, corner });
                sources.len() as u32 - 1
            })
        };
        let indices = mesh.indices.iter().enumerate().map(&mut index_of).collect();
        Self { sources, indices }
    }
}

/// Every attribute takes eight bytes.
fn interleave(mesh: &Mesh, layers: &Layers, sources: &[Source]) -> (Defs, Vec<[u8; 8]>) {
    let snorm =
        |v: Vec4| bytemuck::cast((v.clamp(Vec4::NEG_ONE, Vec4::ONE) * 32767.0).round().to_array().map(|x| x as i16));
    let pair = |uv: Vec2| bytemuck::cast(uv);
    let layer = |index: usize| layers[index].as_deref().unwrap_or_default();
    type Read<'a> = &'a dyn Fn(Source) -> [u8; 8];
    let readers: [(usize, Read); ATTRIBUTES.len()] = [
        (mesh.normals.len(), &|at| snorm(mesh.normals[at.vertex].normalize_or_zero().extend(0.0))),
        (mesh.tangents.len(), &|at| snorm(mesh.tangents[at.vertex])),
        (mesh.uvs[0].len(), &|at| pair(mesh.uvs[0][at.vertex])),
        (mesh.uvs[1].len(), &|at| pair(mesh.uvs[1][at.vertex])),
        (mesh.colors.len(), &|at| bytemuck::cast(mesh.colors[at.vertex].to_array().map(half::f16::from_f32))),
        (layer(0).len(), &|at| pair(layer(0)[at.corner])),
        (layer(1).len(), &|at| pair(layer(1)[at.corner])),
    ];
    let present: Vec<_> = readers.into_iter().zip(ATTRIBUTES).filter(|((count, _), _)| *count > 0).collect();
    let bytes = sources.iter().flat_map(|&source| present.iter().map(move |((_, read), _)| read(source))).collect();
    (present.iter().map(|(_, (def, _))| *def).collect(), bytes)
}
