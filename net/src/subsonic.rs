//! Servers that speak the Subsonic API: Navidrome, gonic, Airsonic, supysonic and others.

mod login;
mod replies;

use crate::address::{below, parse_server, server_name};
use crate::agent::Request;
use crate::emotion::Taste;
use crate::service::{COVER_SIZE, MAX_COVER, MAX_REPLY, deferred, judge, paged};
use crate::stream::Opening;
use crate::{Agent, Error, Fault, Playlist, Service, Song, Songs, Stream, text};
use login::{Login, Method};
use moodroom_files::has_words;
use replies::{Answer, NOT_ALLOWED, NOT_FOUND};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use url::Url;

/// The API's own limit.
const SONGS_A_PAGE: &str = "500";
const GENRES_MIXED: usize = 4;

/// A Subsonic server. Clones are the same session.
#[derive(Clone)]
pub struct Subsonic(Arc<Session>);

struct Session {
    agent: Agent,
    base: Url,
    login: Login,
    /// The way of logging in that the server took.
    method: OnceLock<Method>,
    last_song_timed_out: AtomicBool,
}

impl Subsonic {
    /// Contacts nothing. The login is the address's `user:password@`, its `?u=…&p=…` or its `?apiKey=…`;
    /// `password` serves for an address that has only the user.
    ///
    /// The password goes as a salted token. A server that has no tokens gets the password itself only over HTTPS,
    /// on this machine, or if the address has `?allow-clear-password`.
    pub fn new(address: &str, password: Option<&str>, agent: &Agent) -> Result<Self, Error> {
        let mut base = parse_server(address)?;
        let login = Login::take_from(&mut base, password).map_err(|fault| Error::at(&base, fault))?;
        // People paste the address of the API, or of Navidrome's own page.
        let path = base.path().trim_end_matches('/');
        let root = ["/rest", "/app"].iter().find_map(|end| path.strip_suffix(end)).unwrap_or(path).to_owned();
        base.set_path(&root);
        let (method, last_song_timed_out) = (OnceLock::new(), AtomicBool::new(false));
        Ok(Self(Arc::new(Session { agent: agent.clone(), base, login, method, last_song_timed_out })))
    }

    fn request(&self, method: Method, call: &str, query: &[(&str, &str)]) -> Request<'_> {
        let query = [query, &[("v", method.version()), ("c", "moodroom"), ("f", "json")]].concat();
        self.0.login.sign(self.0.agent.get(&below(&self.0.base, &format!("rest/{call}.view"), &query)), method)
    }

    /// The file as it is, which can seek and has lost nothing.
    fn audio(&self, method: Method, id: &str, offset: u64) -> Request<'_> {
        self.request(method, "stream", &[("id", id), ("format", "raw")]).audio_from(offset)
    }

    /// Finds out, once, how the server lets us in.
    fn method(&self) -> Result<Method, Error> {
        if let Some(&method) = self.0.method.get() {
            return Ok(method);
        }
        let ping = |method| self.ask_by(method, "ping", &[]).map(|_| method);
        let method = ping(self.0.login.first_method()).or_else(|error| {
            ping(self.0.login.after(error.fault).map_err(|fault| Error { fault, server: error.server })?)
        })?;
        Ok(*self.0.method.get_or_init(|| method))
    }

    fn ask(&self, call: &str, query: &[(&str, &str)]) -> Result<Answer, Error> {
        self.ask_by(self.method()?, call, query)
    }

    fn ask_by(&self, method: Method, call: &str, query: &[(&str, &str)]) -> Result<Answer, Error> {
        let mut reply = self.request(method, call, query).send()?;
        match Answer::read(&reply.whole(MAX_REPLY)?, &self.0.login.secrets()) {
            Err(fault @ Fault::BadReply(_)) => Err(reply.successful()?.error(fault)),
            answer => answer.map_err(|fault| Error::at(&self.0.base, fault)),
        }
    }

    /// Errors come with status 200, even where audio or a picture was asked for.
    fn media(&self, request: &Request<'_>) -> Result<Opening, Error> {
        let mut opening = Opening::of(request.send()?.successful()?)?;
        if !opening.is_document() {
            return Ok(opening);
        }
        let refusal = Answer::read(&opening.whole(MAX_REPLY)?, &self.0.login.secrets()).err();
        Err(opening.reply.error(refusal.unwrap_or(Fault::BadReply("sent text instead of the file".into()))))
    }

    fn matches(&self, words: &str) -> Songs {
        let (server, words) = (self.clone(), words.to_owned());
        paged(move |offset| {
            let paging = [("songCount", SONGS_A_PAGE), ("songOffset", &offset.to_string())];
            let query = [&[("query", &*words), ("artistCount", "0"), ("albumCount", "0")], &paging[..]].concat();
            Ok(server.ask("search3", &query)?.songs())
        })
    }

    fn random_songs(&self, genre: Option<&str>) -> Result<Vec<Song>, Error> {
        let query: Vec<_> = [("size", SONGS_A_PAGE)].into_iter().chain(genre.map(|genre| ("genre", genre))).collect();
        Ok(self.ask("getRandomSongs", &query)?.songs())
    }

    /// A playlist named for the emotion, or else genres that suit it, or else anything.
    fn choose_songs(&self, taste: &Taste) -> Result<Vec<Song>, Error> {
        let is_fit = |playlist: &Playlist| taste.names(&playlist.name) && playlist.track_count != Some(0);
        if let Some(playlist) = optional(self.playlists(""))?.into_iter().find(is_fit) {
            return self.playlist(&playlist.id).collect();
        }
        let mut genres = optional(self.ask("getGenres", &[]).map(Answer::genres))?;
        genres.retain(|genre| taste.likes(genre));
        fastrand::shuffle(&mut genres);
        let mut songs = Vec::new();
        for genre in genres.iter().take(GENRES_MIXED) {
            songs.extend(optional(self.random_songs(Some(genre)))?);
        }
        fastrand::shuffle(&mut songs);
        if songs.is_empty() { self.random_songs(None) } else { Ok(songs) }
    }
}

/// A server need not have playlists or genres.
fn optional<T>(list: Result<Vec<T>, Error>) -> Result<Vec<T>, Error> {
    match list {
        Err(Error { fault: Fault::Status(404 | 501) | Fault::Refused { code: 0 | NOT_FOUND, .. }, .. }) => Ok(vec![]),
        list => list,
    }
}

impl Service for Subsonic {
    fn name(&self) -> String {
        format!("Subsonic at {}", server_name(&self.0.base))
    }

    /// Some servers match only a piece of the title, so if that finds nothing, the library's list is searched here.
    fn search(&self, words: &str) -> Songs {
        let (server, words) = (self.clone(), words.trim().to_owned());
        Box::new(std::iter::once(()).flat_map(move |()| -> Songs {
            let (mut found, words) = (server.matches(&words).peekable(), words.clone());
            if found.peek().is_some() || words.is_empty() {
                return Box::new(found);
            }
            let has_them = move |song: &Song| {
                let names = [Some(&song.title), song.artist.as_ref(), song.album.as_ref()];
                has_words(&names.into_iter().flatten().cloned().collect::<Vec<_>>().join(" "), &words)
            };
            // A server that refuses an empty query has still answered the search.
            Box::new(server.matches("").map_while(Result::ok).filter(has_them).map(Ok))
        }))
    }

    fn songs_for(&self, emotion: &str) -> Songs {
        let (server, taste) = (self.clone(), Taste::of(emotion));
        deferred(move || server.choose_songs(taste))
    }

    fn playlist(&self, id: &str) -> Songs {
        let (server, id) = (self.clone(), id.trim().to_owned());
        deferred(move || match server.ask("getPlaylist", &[("id", &id)]) {
            Err(Error { fault: Fault::Refused { code: 0 | NOT_FOUND, .. }, server }) => {
                let fault = Fault::Unavailable(format!("there is no playlist `{}`", text::printable(&id)));
                Err(Error { server, fault })
            }
            answer => Ok(answer?.songs()),
        })
    }

    fn playlists(&self, words: &str) -> Result<Vec<Playlist>, Error> {
        let all = self.ask("getPlaylists", &[])?.playlists();
        Ok(all.into_iter().filter(|playlist| has_words(&playlist.name, words)).collect())
    }

    /// All of them, those named for the emotion first.
    fn playlists_for(&self, emotion: &str) -> Result<Vec<Playlist>, Error> {
        let mut playlists = self.playlists("")?;
        playlists.sort_by_cached_key(|playlist| !Taste::of(emotion).names(&playlist.name));
        Ok(playlists)
    }

    fn hot_searches(&self) -> Result<Vec<String>, Error> {
        Ok(Vec::new())
    }

    fn open(&self, id: &str) -> Result<Stream, Error> {
        let (method, server, id) = (self.method()?, self.clone(), id.to_owned());
        let opening = self.media(&self.audio(method, &id, 0));
        let fetch = Box::new(move |offset| server.audio(method, &id, offset).send()?.successful());
        match opening.and_then(|opening| Stream::new(opening, fetch)) {
            Err(error @ Error { fault: Fault::Refused { code, .. }, .. })
                if ![0, NOT_ALLOWED, NOT_FOUND].contains(&code) =>
            {
                Err(error)
            }
            stream => judge(stream, &self.0.last_song_timed_out),
        }
    }

    fn cover(&self, cover: &str) -> Result<Vec<u8>, Error> {
        let query = [("id", cover), ("size", &COVER_SIZE.to_string())];
        self.media(&self.request(self.method()?, "getCoverArt", &query))?.whole(MAX_COVER)
    }
}
