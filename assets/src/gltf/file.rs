//! An open glTF file: its JSON, its buffers, and checked access to their bytes.

use super::{
    LoadOptions,
    budget::Budget,
    census, container,
    error::{LoadFault, Result, invalid, lookup, require},
    schema::{self, Document, Fallback, Whole},
    uri::{self, Folder},
};
use moodroom_files::Extent;
use rayon::prelude::*;
use std::{
    borrow::Cow,
    ops::Range,
    path::{Path, PathBuf},
};

const LARGEST_JSON: Extent = Extent { objects: census::MOST_OBJECTS, values: 32_000_000 };

pub(super) struct File<'a> {
    pub document: Document,
    /// Pays for files and images.
    pub overall_budget: Budget,
    geometry_budget: Budget,
    pub bytes: Cow<'a, [u8]>,
    /// The files that its buffers and images name.
    pub neighbours: Vec<PathBuf>,
    folder: Option<Folder>,
    buffers: Vec<Buffer>,
    #[cfg(feature = "meshopt")]
    decompressed: super::meshopt::Views,
}

enum Buffer {
    Chunk(Range<usize>),
    Loaded(Vec<u8>),
    /// Stands for what compressed views decode to.
    Absent,
}

impl<'a> File<'a> {
    pub fn open(path: &Path, options: &LoadOptions, note: impl FnMut(&Path)) -> Result<Self> {
        let bytes = uri::read_file(path, &Budget::overall(options.max_bytes), LoadFault::Io)?;
        Self::parse(bytes.into(), Some(Folder::of(path, options.allow_outside_folder)), options, note)
    }

    /// `note` is told of each neighbour before it is read.
    pub fn parse(
        bytes: Cow<'a, [u8]>,
        folder: Option<Folder>,
        options: &LoadOptions,
        note: impl FnMut(&Path),
    ) -> Result<Self> {
        let (json, chunk) = container::split(&bytes)?;
        LARGEST_JSON.admit(json).map_err(|cause| LoadFault::TooLarge(cause.to_string()))?;
        let document: Document =
            serde_json::from_slice(json).map_err(|cause| invalid(format!("its JSON is not glTF 2.0: {cause}")))?;
        let version = &document.asset.version;
        require!(version.split('.').next() == Some("2"), "it is not glTF 2.0: its asset.version is {version:?}");
        document.extensions_required.iter().try_for_each(|name| check_supported(name))?;

        let overall_budget = Budget::overall(options.max_bytes);
        let path_of = |uri: &Option<String>| folder.as_ref()?.path_of(uri.as_ref()?);
        let mut neighbours = Vec::from_iter(document.buffers.iter().filter_map(|buffer| path_of(&buffer.uri)));
        overall_budget.afford(neighbours.iter().flat_map(|path| path.metadata()).map(|it| it.len() as f64).sum())?;
        neighbours.extend(document.images.iter().filter_map(|image| path_of(&image.uri)));
        neighbours.iter().map(PathBuf::as_path).for_each(note);
        let load = |index: usize, buffer: &schema::Buffer| -> Result<_> {
            let is_fallback = |name| matches!(buffer.extensions.get(name), Ok(Some(Fallback { fallback: true })));
            let (loaded, length) = match (&buffer.uri, &chunk) {
                _ if cfg!(feature = "meshopt") && schema::MESHOPT.into_iter().any(is_fallback) => {
                    return Ok((Buffer::Absent, 0));
                }
                (Some(uri), _) => uri::read(uri, folder.as_ref(), &overall_budget).map(|bytes| {
                    let length = bytes.len();
                    (Buffer::Loaded(bytes), length)
                })?,
                (None, Some(chunk)) if index == 0 => (Buffer::Chunk(chunk.clone()), chunk.len()),
                (None, _) => return Ok((Buffer::Absent, 0)),
            };
            require!(length >= buffer.byte_length.0, "it is cut short, at {length} of {} bytes", buffer.byte_length.0);
            Ok((loaded, length))
        };
        let loads = document.buffers.par_iter().enumerate();
        let (buffers, lengths): (Vec<_>, Vec<_>) = loads
            .map(|(index, buffer)| load(index, buffer).map_err(|fault| fault.within("buffer", index)))
            .collect::<Result<_>>()?;
        Ok(Self {
            geometry_budget: Budget::geometry(options.max_bytes, json.len() + lengths.iter().sum::<usize>()),
            #[cfg(feature = "meshopt")]
            decompressed: super::meshopt::Views::new(document.buffer_views.len()),
            overall_budget,
            document,
            bytes,
            neighbours,
            folder,
            buffers,
        })
    }

    /// Pays for `count` things of `size` bytes that are not images. Call it before allocating by a file's word.
    pub fn spend(&self, count: usize, size: usize) -> Result<()> {
        self.geometry_budget.spend(count, size)?;
        self.overall_budget.spend(count, size)
    }

    /// Refuses at once what [`Self::spend`] would refuse only after much of it had been made.
    pub fn afford(&self, bytes: f64) -> Result<()> {
        self.geometry_budget.afford(bytes)?;
        self.overall_budget.afford(bytes)
    }

    /// How much more [`Self::spend`] would allow.
    #[cfg(feature = "draco")]
    pub fn bytes_left(&self) -> u64 {
        self.geometry_budget.left().min(self.overall_budget.left())
    }

    /// Part of a buffer, as it is stored.
    pub fn stored(&self, buffer: Whole, offset: Whole, length: Whole) -> Result<&[u8]> {
        let bytes = match lookup(&self.buffers, "buffer", buffer.0)? {
            Buffer::Chunk(range) => &self.bytes[range.clone()],
            Buffer::Loaded(bytes) => bytes,
            Buffer::Absent => return Err(invalid(format!("buffer {} has no data", buffer.0))),
        };
        let part = bytes.get(offset.0..).and_then(|rest| rest.get(..length.0));
        part.ok_or_else(|| invalid(format!("it runs past the end of buffer {}", buffer.0)))
    }

    /// A buffer view's bytes, decompressed.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = lookup(&self.document.buffer_views, "buffer view", index)?;
        let read = || {
            #[cfg(feature = "meshopt")]
            if let Some(bytes) = self.decompressed.get(self, index)? {
                return Ok(bytes);
            }
            self.stored(view.buffer, view.byte_offset, view.byte_length)
        };
        read().map_err(|fault| fault.within("buffer view", index))
    }

    /// An image's bytes, still encoded.
    pub fn encoded_image(&self, index: usize) -> Result<Cow<'_, [u8]>> {
        let image = lookup(&self.document.images, "image", index)?;
        match (image.buffer_view, &image.uri) {
            (Some(view), _) => self.view(view.0).map(Cow::from),
            (None, Some(uri)) => uri::read(uri, self.folder.as_ref(), &self.overall_budget).map(Cow::from),
            (None, None) => Err(invalid("it has neither a URI nor a buffer view")),
        }
        .map_err(|fault| fault.within("image", index))
    }
}

fn check_supported(extension: &str) -> Result<()> {
    match schema::CODECS.into_iter().find(|&(name, ..)| name == extension) {
        Some((_, feature, false)) => Err(LoadFault::FeatureOff(feature)),
        None if !schema::ALWAYS_SUPPORTED.contains(&extension) => Err(LoadFault::UnknownExtension(extension.into())),
        _ => Ok(()),
    }
}
