use crate::Aabb;
use glam::{Vec2, Vec3, Vec4};
use std::sync::Arc;

/// What a file may put in a scene, with every instance counted.
pub(crate) const MOST_PLACED_TRIANGLES: f64 = 1e9;

/// Texture coordinates that are kept apart from their mesh: one for each entry of [`Mesh::indices`].
///
/// Lightmaps and paint each lay a mesh out in their own way, and neither has to split or change its vertices.
pub type CornerUvs = Arc<[Vec2]>;

/// What a mesh's indices join up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Topology {
    /// Three indices a triangle, anticlockwise from the front.
    #[default]
    Triangles,
    /// Two indices a line.
    Lines,
    /// One index a point.
    Points,
}

/// Geometry in object space. Each attribute is empty or has one value for each position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// What the indices join up.
    pub topology: Topology,
    /// Indices into the attributes.
    pub indices: Vec<u32>,
    /// In metres.
    pub positions: Vec<Vec3>,
    /// Of unit length. Without them the mesh is shaded flat.
    pub normals: Vec<Vec3>,
    /// As in glTF: w is the bitangent's sign. Without them a normal map follows its UVs.
    pub tangents: Vec<Vec4>,
    /// The first and second set of texture coordinates, with (0, 0) at an image's top left.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear colour and alpha, which multiply the material's.
    pub colors: Vec<Vec4>,
    /// Indices into a [`Skin`](crate::Skin)'s joints.
    pub joints: Vec<[u16; 4]>,
    /// How much each of those joints moves the vertex; they sum to 1.
    pub joint_weights: Vec<Vec4>,
    /// Shapes that the mesh can be blended toward.
    pub morph_targets: Vec<MorphTarget>,
}

/// What a morph target adds to each vertex at weight 1. An attribute that it leaves alone is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// Added to positions.
    pub positions: Vec<Vec3>,
    /// Added to normals.
    pub normals: Vec<Vec3>,
    /// Added to tangents.
    pub tangents: Vec<Vec3>,
}

/// Why a mesh cannot be used.
#[derive(Debug, thiserror::Error, PartialEq)]
pub enum MeshError {
    /// An attribute is neither empty nor as long as the positions.
    #[error("the mesh has {1} {0} for {2} positions")]
    Length(&'static str, usize, usize),
    /// An index names no vertex.
    #[error("index {0} is past the mesh's {1} vertices")]
    Index(u32, usize),
    /// The indices end in the middle of a triangle or a line.
    #[error("{0} indices do not make whole {1:?}")]
    Incomplete(usize, Topology),
    /// A position is infinite or not a number.
    #[error("position {0} is not a finite number")]
    Position(usize),
}

impl Mesh {
    /// A flat-shaded mesh of triangles.
    pub fn new(positions: Vec<Vec3>, indices: Vec<u32>) -> Self {
        Self { positions, indices, ..Self::default() }
    }

    /// The box around its positions.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.positions.iter().copied())
    }

    /// Each triangle's three indices; none for lines and points.
    pub fn triangles(&self) -> &[[u32; 3]] {
        if self.topology == Topology::Triangles { self.indices.as_chunks().0 } else { &[] }
    }

    /// The positions of one of [`Self::triangles`].
    #[inline]
    pub fn triangle_positions(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles()[triangle].map(|index| self.positions[index as usize])
    }

    pub(crate) fn check(&self) -> Result<(), MeshError> {
        let vertices = self.positions.len();
        let attributes = [
            ("normals", self.normals.len()),
            ("tangents", self.tangents.len()),
            ("UVs", self.uvs[0].len()),
            ("second UVs", self.uvs[1].len()),
            ("colours", self.colors.len()),
            ("joints", self.joints.len()),
            ("joint weights", self.joint_weights.len()),
        ];
        let offsets =
            self.morph_targets.iter().flat_map(|target| [&target.positions, &target.normals, &target.tangents]);
        let mut lengths = attributes.into_iter().chain(offsets.map(|offsets| ("morph offsets", offsets.len())));
        if let Some((name, length)) = lengths.find(|&(_, length)| length != 0 && length != vertices) {
            return Err(MeshError::Length(name, length, vertices));
        }
        let corners = match self.topology {
            Topology::Triangles => 3,
            Topology::Lines => 2,
            Topology::Points => 1,
        };
        if !self.indices.len().is_multiple_of(corners) {
            return Err(MeshError::Incomplete(self.indices.len(), self.topology));
        }
        if let Some(&index) = self.indices.iter().max().filter(|&&index| index as usize >= vertices) {
            return Err(MeshError::Index(index, vertices));
        }
        self.positions
            .iter()
            .position(|position| !position.is_finite())
            .map_or(Ok(()), |at| Err(MeshError::Position(at)))
    }
}
