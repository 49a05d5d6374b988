//! Which object of the scene each saved likeness stands for.

use super::{Mark, Notice};
use crate::identity::{Found, Identities, Key, Likeness};
use moodroom_assets::{ObjectId, Scene};
use rustc_hash::FxHashMap;
use std::{collections::BTreeSet, sync::Arc};
use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Clone, Default)]
pub(crate) struct Bindings(FxHashMap<Key, Option<Found>>);

/// What decides the texels of a list of marks.
pub(crate) struct Tally {
    /// One for each beginning of the list, from none of it to all.
    pub fingerprints: Vec<u64>,
    /// In the order that the marks first name them.
    pub objects: Vec<ObjectId>,
}

impl Bindings {
    pub fn get(&self, likeness: &Likeness) -> Option<Found> {
        *self.0.get(&likeness.key())?
    }

    pub fn set(&mut self, likeness: &Likeness, object: ObjectId) {
        self.0.insert(likeness.key(), Some(Found::unchanged(object, likeness)));
    }

    /// Looks for each object that has not been looked for, as the latest of the marks knew it.
    pub fn bind<'a>(&mut self, identities: &Identities, marks: impl DoubleEndedIterator<Item = &'a Arc<Mark>>) {
        for likeness in marks.rev().flat_map(|mark| mark.targets().chain(&mark.behind)) {
            self.0.entry(likeness.key()).or_insert_with(|| identities.find(likeness));
        }
    }

    /// Forgets all but the objects that are still there with the same geometry, however they have been moved or named.
    pub fn loosen(&mut self, scene: &Scene, identities: &Identities) {
        let holds = |found: Found| match identities.get(found.object) {
            Some(entry) => entry.geometry == found.geometry,
            None => scene.object(found.object).is_some(),
        };
        self.0.retain(|_, found| found.is_some_and(holds));
    }

    /// Forgets the objects that are hidden, and so cannot be painted.
    pub fn forget_hidden(&mut self, identities: &Identities) {
        self.0.retain(|_, found| found.is_some_and(|found| identities.get(found.object).is_some()));
    }

    pub fn shows(&self, mark: &Mark) -> bool {
        mark.targets().any(|likeness| self.get(likeness).is_some())
    }

    pub fn notices(&self, marks: &[Arc<Mark>]) -> impl Iterator<Item = Notice> + use<> {
        let names = |counts: fn(Option<Found>) -> bool| {
            let targets = marks.iter().flat_map(|mark| mark.targets()).filter(|it| counts(self.get(it)));
            let names = BTreeSet::from_iter(targets.map(|it| it.name.as_str()));
            (!names.is_empty()).then(|| Vec::from_iter(names.into_iter().map(String::from)))
        };
        let (missing, reshaped) = (names(|it| it.is_none()), names(|it| it.is_some_and(|it| it.is_reshaped)));
        missing.map(Notice::Unmatched).into_iter().chain(reshaped.map(Notice::Reshaped))
    }

    /// What hid an object is left out, so that a snapshot still shows what the painter saw once that has gone.
    pub fn tally(&self, marks: &[Arc<Mark>], seed: u64) -> Tally {
        let (mut tally, mut ranks) = (Tally { fingerprints: vec![seed], objects: Vec::new() }, FxHashMap::default());
        let mut hash = seed;
        for mark in marks {
            hash = xxh3_64_with_seed(&mark.id.to_le_bytes(), hash);
            for found in mark.targets().map(|likeness| self.get(likeness)) {
                let Some(Found { object, geometry, then_from_now, .. }) = found else {
                    hash = xxh3_64_with_seed(&[], hash);
                    continue;
                };
                let rank = *ranks.entry(object).or_insert_with(|| {
                    tally.objects.push(object);
                    tally.objects.len() as u64
                });
                hash = xxh3_64_with_seed(bytemuck::bytes_of(&[rank, geometry]), hash);
                hash = xxh3_64_with_seed(bytemuck::bytes_of(&then_from_now.to_cols_array()), hash);
            }
            tally.fingerprints.push(hash);
        }
        tally
    }
}
