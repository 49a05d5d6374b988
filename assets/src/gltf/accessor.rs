//! Typed arrays in a file's buffers: strided, sparse, normalised or plain.

use super::{
    error::{Result, invalid, lookup, require},
    file::File,
    schema::{Accessor, Sparse, Whole},
};
use std::borrow::Cow;

/// How one number is stored. The values are glTF's codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Component {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl Component {
    fn from_code(Whole(code): Whole) -> Result<Self> {
        let all = [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32];
        all.into_iter()
            .find(|&known| known as usize == code)
            .ok_or_else(|| invalid(format!("{code} is no component type")))
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

/// glTF's names for elements, and how many numbers each holds.
pub(super) const WIDTHS: [(&str, usize); 7] =
    [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT2", 4), ("MAT3", 9), ("MAT4", 16)];

/// How one element is stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct Format {
    pub component: Component,
    /// Numbers in an element.
    pub width: usize,
    /// Whether integers stand for 0 to 1, or −1 to 1.
    pub normalized: bool,
}

impl Format {
    pub fn of(accessor: &Accessor) -> Result<Self> {
        let known = WIDTHS.into_iter().find(|&(name, _)| name == accessor.r#type);
        let (_, width) = known.ok_or_else(|| invalid(format!("{:?} is no accessor type", accessor.r#type)))?;
        Ok(Self { component: Component::from_code(accessor.component_type)?, width, normalized: accessor.normalized })
    }

    pub fn size(self) -> usize {
        self.component.size() * self.width
    }
}

/// An accessor's elements, all known to lie within `bytes`.
pub(super) struct Elements<'a> {
    pub format: Format,
    pub count: usize,
    file: &'a File<'a>,
    bytes: Cow<'a, [u8]>,
    stride: usize,
}

impl File<'_> {
    pub fn accessor(&self, index: usize) -> Result<Elements<'_>> {
        let accessor = lookup(&self.document.accessors, "accessor", index)?;
        self.elements(accessor).map_err(|fault| fault.within("accessor", index))
    }

    fn elements(&self, accessor: &Accessor) -> Result<Elements<'_>> {
        let (format, count) = (Format::of(accessor)?, accessor.count.0);
        let dense = match accessor.buffer_view {
            Some(view) => self.elements_in(view, accessor.byte_offset, format, count)?,
            None => Elements::gather(self, format, count, |_| Some(&[]))?,
        };
        let Some(Sparse { count, indices, values }) = &accessor.sparse else { return Ok(dense) };
        let index_format =
            Format { component: Component::from_code(indices.component_type)?, width: 1, normalized: false };
        let indices = self.elements_in(indices.buffer_view, indices.byte_offset, index_format, count.0)?.indices()?;
        let values = self.elements_in(values.buffer_view, values.byte_offset, format, count.0)?;
        let mut patched = match dense.bytes {
            Cow::Owned(_) => dense,
            Cow::Borrowed(_) => Elements::gather(self, format, dense.count, |at| dense.get(at))?,
        };
        for (value, index) in values.iter().zip(indices.into_iter().map(|index| index as usize)) {
            require!(index < patched.count, "sparse index {index} is past its {} elements", patched.count);
            patched.bytes.to_mut()[index * patched.stride..][..value.len()].copy_from_slice(value);
        }
        Ok(patched)
    }

    fn elements_in(&self, Whole(view): Whole, offset: Whole, format: Format, count: usize) -> Result<Elements<'_>> {
        let bytes = self.view(view)?.get(offset.0..).unwrap_or_default();
        let stride = Some(self.document.buffer_views[view].byte_stride.0).filter(|&stride| stride > 0);
        let stride = stride.unwrap_or(format.size());
        require!(stride >= format.size(), "its elements are longer than buffer view {view}'s stride");
        let room = bytes.len().checked_sub(format.size()).map_or(0, |spare| spare / stride + 1);
        require!(count <= room, "it has {count} elements, but buffer view {view} has room for {room}");
        Ok(Elements { format, count, file: self, bytes: bytes.into(), stride })
    }
}

impl<'a> Elements<'a> {
    /// Copies `count` elements together. One that is too short ends in zeros.
    pub fn gather<'b>(
        file: &'a File<'a>,
        format: Format,
        count: usize,
        element: impl Fn(usize) -> Option<&'b [u8]>,
    ) -> Result<Self> {
        let stride = format.size();
        file.spend(count, stride)?;
        let mut bytes = vec![0; count * stride];
        for (index, slot) in bytes.chunks_exact_mut(stride).enumerate() {
            let element = element(index).ok_or_else(|| invalid("an index is past the end of an attribute"))?;
            slot[..element.len()].copy_from_slice(element);
        }
        Ok(Self { format, count, file, bytes: bytes.into(), stride })
    }

    /// The elements at these indices.
    pub fn pick(&self, indices: &[u32]) -> Result<Self> {
        Self::gather(self.file, self.format, indices.len(), |at| self.get(indices[at] as usize))
    }

    fn get(&self, index: usize) -> Option<&[u8]> {
        (index < self.count).then(|| &self.bytes[index * self.stride..][..self.format.size()])
    }

    /// Each element's bytes.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        let size = self.format.size();
        self.bytes.chunks(self.stride).take(self.count).map(move |element| &element[..size])
    }

    /// Each element as an `f32` vector of `N`, such as a `Vec3`. The numbers may be infinite or NaN.
    pub fn floats<T: From<[f32; N]>, const N: usize>(&self) -> Result<Vec<T>> {
        let unit = |largest: f32| if self.format.normalized { (largest, -1.0) } else { (1.0, f32::MIN) };
        let scaled = |number: f32, (divisor, least): (f32, f32)| (number / divisor).max(least);
        match self.format.component {
            Component::F32 => self.convert(f32::from_le_bytes),
            Component::I8 => self.convert(|bytes| scaled(i8::from_le_bytes(bytes).into(), unit(127.0))),
            Component::U8 => self.convert(|bytes| scaled(u8::from_le_bytes(bytes).into(), unit(255.0))),
            Component::I16 => self.convert(|bytes| scaled(i16::from_le_bytes(bytes).into(), unit(32767.0))),
            Component::U16 => self.convert(|bytes| scaled(u16::from_le_bytes(bytes).into(), unit(65535.0))),
            Component::U32 => self.convert(|bytes| u32::from_le_bytes(bytes) as f32),
        }
    }

    /// [`Self::floats`], with 0 for any number that is not finite.
    pub fn finite<T: From<[f32; N]>, const N: usize>(&self) -> Result<Vec<T>> {
        let mend = |element: [f32; N]| element.map(|number| if number.is_finite() { number } else { 0.0 }).into();
        Ok(self.floats()?.into_iter().map(mend).collect())
    }

    /// Each element as one unsigned integer.
    pub fn indices(&self) -> Result<Vec<u32>> {
        let indices: Vec<[u32; 1]> = match self.format.component {
            Component::U8 => self.convert(|bytes| u32::from(u8::from_le_bytes(bytes))),
            Component::U16 => self.convert(|bytes| u32::from(u16::from_le_bytes(bytes))),
            Component::U32 => self.convert(u32::from_le_bytes),
            other => Err(invalid(format!("indices cannot be of component type {}", other as usize))),
        }?;
        Ok(indices.into_flattened())
    }

    fn convert<T: From<[U; N]>, U, const N: usize, const SIZE: usize>(
        &self,
        number: impl Fn([u8; SIZE]) -> U,
    ) -> Result<Vec<T>> {
        require!(self.format.width == N, "an accessor has {} numbers an element where {N} belong", self.format.width);
        self.file.spend(self.count, size_of::<T>())?;
        let convert = |element: &[u8]| {
            let numbers = &element.as_chunks().0[..N];
            std::array::from_fn(|at| number(numbers[at])).into()
        };
        Ok(self.iter().map(convert).collect())
    }
}
