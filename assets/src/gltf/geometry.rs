//! A primitive's attributes and indices, whichever way they are stored.

use super::{
    accessor::Elements,
    error::{Result, invalid},
    file::File,
    schema::{Attributes, Primitive, Whole},
};
use crate::Topology;

pub(super) struct Geometry<'a> {
    file: &'a File<'a>,
    pub primitive: &'a Primitive,
    #[cfg(feature = "draco")]
    draco: Option<super::draco::Decoded>,
}

impl<'a> Geometry<'a> {
    pub fn new(file: &'a File, primitive: &'a Primitive) -> Result<Self> {
        #[cfg(feature = "draco")]
        let draco = primitive.extensions.get(super::schema::DRACO)?;
        Ok(Self {
            file,
            primitive,
            #[cfg(feature = "draco")]
            draco: draco.map(|extension| super::draco::Decoded::new(file, extension)).transpose()?,
        })
    }

    pub fn attribute(&self, name: &str) -> Result<Option<Elements<'a>>> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(None) };
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.draco
            && let Some(elements) = draco.attribute(self.file, name, accessor)?
        {
            return Ok(Some(elements));
        }
        self.file.accessor(accessor.0).map(Some)
    }

    /// What a morph target adds to an attribute.
    pub fn offsets(&self, target: &Attributes, name: &str) -> Result<Option<Elements<'a>>> {
        target.get(name).map(|accessor| self.file.accessor(accessor.0)).transpose()
    }

    /// The vertex at each corner of each whole triangle, line or point, with strips, fans and loops unrolled.
    pub fn corners(&self, vertices: usize) -> Result<(Topology, Vec<u32>)> {
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.draco {
            return Ok((Topology::Triangles, draco.indices()));
        }
        let mut indices = match self.primitive.indices {
            Some(accessor) => self.file.accessor(accessor.0)?.indices()?,
            None => self.file.spend(vertices, size_of::<u32>()).map(|()| (0..vertices as u32).collect())?,
        };
        let whole = |mut indices: Vec<u32>, corners: usize| {
            indices.truncate(indices.len() / corners * corners);
            indices
        };
        let joined = |indices: &[u32]| indices.windows(2).flatten().copied().collect();
        // Strips are stitched together with triangles that repeat a vertex.
        let has_area = |[a, b, c]: &[u32; 3]| a != b && b != c && c != a;
        Ok(match self.primitive.mode.unwrap_or(Whole(4)).0 {
            0 => (Topology::Points, indices),
            1 => (Topology::Lines, whole(indices, 2)),
            2 => {
                indices.extend(indices.first().copied());
                (Topology::Lines, joined(&indices))
            }
            3 => (Topology::Lines, joined(&indices)),
            4 => (Topology::Triangles, whole(indices, 3)),
            5 => {
                let strip = indices.windows(3).enumerate().map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]);
                (Topology::Triangles, strip.filter(has_area).flatten().collect())
            }
            6 => (Topology::Triangles, indices.windows(3).flat_map(|run| [run[1], run[2], indices[0]]).collect()),
            mode => return Err(invalid(format!("{mode} is no primitive mode"))),
        })
    }
}
