//! Which folder holds the paint of which scene. A scene is known by its contents as much as by its path, so that its
//! file may move, and another scene may take its name.

use super::{Notice, parts::names_in, read_whole};
use crate::{
    identity::{Entry, Identities, paint_hash},
    sheet::stretch_of,
};
use moodroom_assets::Scene;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub(super) const LABEL: &str = "scene.json";
/// A label keeps this many hashes of each kind: the least, which are a fair sample (Broder 1997).
const SAMPLE: usize = 512;
/// Sizes are told apart by this many metres.
const SIZE_STEP: f32 = 1e-3;
/// The share of its shapes that a scene keeps when its file is edited in place, is moved too, and is copied.
const EDITED: f32 = 0.25;
const MOVED: f32 = 0.5;
const COPIED: f32 = 0.9;
const LONGEST_STEM: usize = 40;

type Hashes = BTreeSet<u64>;

/// What a scene is like.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Label {
    file: String,
    /// A hash of the paint that the file itself holds. An export has the paint, and must not get it twice.
    paint: u64,
    /// Of each shape: its id if it has a name, its geometry, its size, and its name with its size.
    ids: Hashes,
    geometries: Hashes,
    sizes: Hashes,
    named_sizes: Hashes,
}

/// How a folder's scene stands to another. The later is the closer.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Kinship {
    Copied(f32),
    Moved(f32),
    Edited(f32),
}

impl Label {
    pub fn of(scene: &Scene, identities: &Identities, file: &Path) -> Self {
        let sample = |hash: &dyn Fn(&Entry) -> Option<u64>| {
            Hashes::from_iter(identities.entries().filter_map(hash)).into_iter().take(SAMPLE).collect()
        };
        Self {
            file: fs::canonicalize(file).unwrap_or_else(|_| file.into()).to_string_lossy().into(),
            paint: paint_hash(scene),
            ids: sample(&|shape| (!shape.name.is_empty()).then_some(shape.id)),
            geometries: sample(&|shape| Some(shape.geometry)),
            sizes: sample(&|shape| Some(size_hash(shape))),
            named_sizes: sample(&|shape| Some(xxh3_64_with_seed(shape.name.as_bytes(), size_hash(shape)))),
        }
    }

    fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&read_whole(&folder.join(LABEL)).ok()?).ok()
    }

    pub(super) fn is_on(&self, folder: &Path) -> bool {
        Self::read(folder).as_ref() == Some(self)
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        serde_json::json!(self).to_string().into()
    }

    fn kinship_to(&self, old: &Self) -> Option<Kinship> {
        let [ids, geometries, sizes, named] = [
            (&self.ids, &old.ids),
            (&self.geometries, &old.geometries),
            (&self.sizes, &old.sizes),
            (&self.named_sizes, &old.named_sizes),
        ]
        .map(|(a, b)| Overlap::of(a, b));
        let likeness = ids.of_larger + geometries.of_larger + sizes.of_larger + named.of_larger;
        if self.file == old.file {
            let is_kin = ids.of_smaller > MOVED || geometries.of_smaller.max(sizes.of_smaller) >= EDITED;
            is_kin.then_some(Kinship::Edited(likeness))
        } else if self.paint != old.paint {
            None
        } else if Path::new(&old.file).exists() {
            (named.of_larger >= COPIED).then_some(Kinship::Copied(likeness))
        } else {
            let is_kin = |it: Overlap| it.of_smaller > MOVED && it.of_larger >= EDITED;
            (is_kin(geometries) || is_kin(named)).then_some(Kinship::Moved(likeness))
        }
    }

    /// The scene's folder on a shelf. It need not exist.
    pub fn folder_on(&self, shelf: &Path, notices: &mut Vec<Notice>) -> PathBuf {
        let names = names_in(shelf).map_err(|cause| notices.push(Notice::Unreadable { path: shelf.into(), cause }));
        let folders = BTreeSet::from_iter(names.unwrap_or_default().iter().map(|name| shelf.join(name)));
        let labelled = Vec::from_iter(folders.iter().filter_map(|folder| Some((folder, Self::read(folder)?))));
        let kin = labelled.iter().filter_map(|(folder, old)| Some((self.kinship_to(old)?, *folder)));
        let closest = kin.reduce(|best, next| if next.0 > best.0 { next } else { best });
        if let Some((Kinship::Edited(_) | Kinship::Moved(_), folder)) = closest {
            return folder.clone();
        }

        // Two programs that open one scene must choose one name, and it must be no other scene's.
        let (prefix, mut hash) = (self.prefix(), xxh3_64(&self.bytes()));
        let own = loop {
            let folder = shelf.join(format!("{prefix}{:08x}", hash as u32));
            if labelled.iter().all(|(taken, _)| **taken != folder) {
                break folder;
            }
            hash = hash.wrapping_add(1);
        };
        let is_orphan = |folder: &&PathBuf| {
            let has_prefix = folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix));
            has_prefix && labelled.iter().all(|(known, _)| known != folder)
        };
        match (folders.iter().find(is_orphan), closest) {
            // Its label is damaged, but its name says that it was made for this path.
            (Some(orphan), _) => return orphan.clone(),
            (None, Some((_, original))) => {
                let unreadable = |cause| Notice::Unreadable { path: original.clone(), cause };
                notices.extend(self.copy(original, shelf, &own).map_err(unreadable).err());
            }
            (None, None) => {
                let displaced = labelled.iter().find(|(_, old)| old.file == self.file);
                notices.extend(displaced.map(|(folder, _)| Notice::OtherScene(folder.into())));
            }
        }
        own
    }

    /// For people and for a folder whose label is lost: the file's name, and a hash of its path.
    fn prefix(&self) -> String {
        let stem = Path::new(&self.file).file_stem().unwrap_or_default().to_string_lossy();
        let plain = stem.chars().take(LONGEST_STEM).map(|letter| if letter.is_alphanumeric() { letter } else { '-' });
        format!("{}-{:08x}", String::from_iter(plain), xxh3_64(self.file.as_bytes()) as u32)
    }

    /// A copy of a scene starts with the original's paint, and then goes its own way.
    fn copy(&self, original: &Path, shelf: &Path, own: &Path) -> io::Result<()> {
        let draft = tempfile::Builder::new().prefix(".").tempdir_in(shelf)?;
        let is_work = |name: &&String| name.ends_with(".journal") || name.ends_with(".png") || *name == super::CURRENT;
        for name in names_in(original)?.iter().filter(is_work) {
            fs::copy(original.join(name), draft.path().join(name))?;
            fs::File::options().append(true).open(draft.path().join(name))?.sync_all()?;
        }
        fs::rename(draft.path(), own)?;
        fs::write(own.join(LABEL), self.bytes())
    }
}

/// The same however the shape is moved, turned by right angles or triangulated.
fn size_hash(shape: &Entry) -> u64 {
    let size = shape.frame.size() * stretch_of(&shape.world_from_object);
    let mut steps = (size / SIZE_STEP).round().as_ivec3().to_array();
    steps.sort_unstable();
    xxh3_64(bytemuck::bytes_of(&steps))
}

/// What two sets have in common, as a share of each.
#[derive(Clone, Copy)]
struct Overlap {
    of_smaller: f32,
    of_larger: f32,
}

impl Overlap {
    fn of(a: &Hashes, b: &Hashes) -> Self {
        // Past the end of a full sample, nothing is known of its set.
        let end = [a, b].into_iter().filter(|it| it.len() >= SAMPLE).filter_map(Hashes::last).min();
        let [a_count, b_count] = [a, b].map(|it| it.range(..=end.unwrap_or(&u64::MAX)).count().max(1) as f32);
        let common = a.intersection(b).count() as f32;
        Self { of_smaller: common / a_count.min(b_count), of_larger: common / a_count.max(b_count) }
    }
}
