//! What is chosen to play, and how far each list has been heard.

use crate::queue::{List, Queue};
use crate::{Mood, Programme, Provider, Query, Source};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Composer(Mood),
    Listed(Query),
}

pub(super) struct Bookmark {
    pub queue: Arc<Queue>,
    /// The track playing, or about to. `None` for a list not yet heard.
    pub position: Option<i64>,
}

pub(super) struct Selection {
    pub programme: Programme,
    provider: Option<Arc<dyn Provider>>,
    query: Query,
    /// The programme's own words or playlist are playing, which hold for every mood.
    is_pinned: bool,
    has_fallen_back: bool,
    bookmarks: HashMap<Key, Bookmark>,
}

impl Selection {
    pub fn new(programme: Programme) -> Self {
        let query = match &programme {
            Programme { playlist: Some(id), .. } => Query::Playlist(id.clone()),
            Programme { words, .. } if !words.trim().is_empty() => Query::Words(words.clone()),
            Programme { mood, .. } => Query::Mood(*mood),
        };
        let (provider, is_pinned) = (programme.source.provider(), !matches!(query, Query::Mood(_)));
        Self { programme, provider, query, is_pinned, has_fallen_back: false, bookmarks: HashMap::new() }
    }

    pub fn set_source(&mut self, source: Source) {
        let mut bookmarks = std::mem::take(&mut self.bookmarks);
        bookmarks.retain(|key, _| matches!(key, Key::Composer(_)));
        // A playlist's id means nothing to another source.
        *self = Self { bookmarks, ..Self::new(Programme { source, playlist: None, ..self.programme.clone() }) };
    }

    /// Returns whether the mood calls for other music.
    pub fn set_mood(&mut self, mood: Mood) -> bool {
        let before = self.key();
        if std::mem::replace(&mut self.programme.mood, mood) != mood {
            self.has_fallen_back = false;
            if !self.is_pinned && self.provider.as_ref().is_none_or(|provider| provider.has_moods()) {
                self.query = Query::Mood(mood);
            }
        }
        self.key() != before
    }

    pub fn choose(&mut self, query: Query) {
        if let Query::Mood(mood) = query {
            self.programme.mood = mood;
        }
        self.bookmarks.retain(|key, _| match key {
            Key::Listed(listed @ (Query::Words(_) | Query::Playlist(_))) => *listed == query,
            _ => true,
        });
        (self.query, self.is_pinned, self.has_fallen_back) = (query, false, false);
    }

    /// Forgets the list that failed, so that it is asked for again, and returns whether the composer takes over.
    pub fn fail(&mut self) -> bool {
        self.bookmarks.remove(&self.key());
        self.has_fallen_back = self.can_fall_back();
        self.has_fallen_back
    }

    pub fn can_fall_back(&self) -> bool {
        self.programme.fall_back && !self.is_composer()
    }

    pub fn is_composer(&self) -> bool {
        self.provider.is_none() || self.has_fallen_back
    }

    pub fn source_name(&self) -> String {
        self.provider.as_ref().map_or_else(|| "the composer".into(), |provider| provider.name())
    }

    pub fn bookmark(&mut self) -> &mut Bookmark {
        self.bookmarks.entry(self.key()).or_insert_with_key(|key| {
            let queue = match (key, &self.provider) {
                (Key::Listed(query), Some(provider)) => {
                    Queue::Listed(List::new(provider.clone(), query.clone(), &self.programme))
                }
                _ => Queue::Composer { mood: self.programme.mood, seed: self.programme.seed },
            };
            Bookmark { queue: Arc::new(queue), position: None }
        })
    }

    fn key(&self) -> Key {
        if self.is_composer() { Key::Composer(self.programme.mood) } else { Key::Listed(self.query.clone()) }
    }
}
