//! NeteaseCloudMusicApi, the server that users run to reach NetEase Cloud Music.

mod replies;

use crate::address::{below, parse_server, server_name, take_parameter};
use crate::agent::Reply;
use crate::emotion::Taste;
use crate::service::{MAX_COVER, MAX_REPLY, paged};
use crate::stream::Opening;
use crate::{Agent, Error, Fault, Playlist, Service, Songs, Stream, parse_address, text};
use replies::{Address, Addresses, Found, HotSearches, PlaylistPage, SongPage, Verdict};
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use url::Url;

const USUAL_ADDRESS: &str = "127.0.0.1:3000";
const SONGS_A_PAGE: &str = "100";
const PLAYLISTS_LISTED: &str = "30";
/// How many of an emotion's playlists are tried, if none of the songs in one will play.
const PLAYLISTS_TRIED: usize = 3;
/// 320 kbit/s. NetEase gives less where the user may not have that.
const QUALITY: &str = "exhigh";
/// How long an audio address is used again, for seeking. NetEase's last for 20 minutes.
const ADDRESS_LIFE: Duration = Duration::from_secs(60);

/// A NeteaseCloudMusicApi server. Clones are the same session.
#[derive(Clone)]
pub struct Netease(Arc<Session>);

struct Session {
    agent: Agent,
    base: Url,
    /// Each is `name=value`.
    cookies: Vec<String>,
    /// A refusal that asking again would prolong, and when it is over.
    ban: Mutex<Option<(Error, Instant)>>,
    addresses: Mutex<HashMap<String, (Address, Instant)>>,
    songs_opened: AtomicUsize,
    last_song_timed_out: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Netease {
    /// Contacts nothing. An empty address means `127.0.0.1:3000`. The login is the address's `?cookie=`, or else
    /// `cookie`: either `MUSIC_U=…; …` or the bare value of `MUSIC_U`.
    pub fn new(address: &str, cookie: Option<&str>, agent: &Agent) -> Result<Self, Error> {
        let mut base = parse_server(if address.trim().is_empty() { USUAL_ADDRESS } else { address })?;
        if base.scheme() == "http" && base.host_str() == Some("localhost") {
            // NetEase answers 406 to a server that was reached over `::1`.
            _ = base.set_host(Some("127.0.0.1"));
        }
        let cookie = take_parameter(&mut base, "cookie").or(cookie.map(String::from)).unwrap_or_default();
        let named = |cookie: &str| if cookie.contains('=') { cookie.into() } else { format!("MUSIC_U={cookie}") };
        let cookies = cookie.split(';').map(str::trim).filter(|cookie| !cookie.is_empty()).map(named).collect();
        Ok(Self(Arc::new(Session {
            agent: agent.clone(),
            base,
            cookies,
            ban: Mutex::default(),
            addresses: Mutex::default(),
            songs_opened: AtomicUsize::new(0),
            last_song_timed_out: AtomicBool::new(false),
        })))
    }

    fn error(&self, fault: Fault) -> Error {
        Error::at(&self.0.base, fault)
    }

    fn ask<T: DeserializeOwned>(&self, path: &str, query: &[(&str, &str)]) -> Result<T, Error> {
        let Session { agent, base, cookies, ban, .. } = &*self.0;
        if let Some((refusal, _)) = lock(ban).as_ref().filter(|(_, until)| Instant::now() < *until) {
            return Err(refusal.clone());
        }
        // The server would give the same error, or the same dead address, for two minutes.
        let mut request = agent.get(&below(base, path, query)).header("x-apicache-bypass", "1");
        if !cookies.is_empty() {
            request = request.secret_header("cookie", cookies.join("; "));
        }
        // Refusals come with any status, and so does HTML.
        let mut reply = request.send()?;
        let body = reply.whole(MAX_REPLY)?;
        crate::service::admit(&body).map_err(|fault| self.error(fault))?;
        let foreign = || self.error(Fault::BadReply("did not answer as NeteaseCloudMusicApi does".into()));
        let Ok(verdict) = serde_json::from_slice::<Verdict>(&body) else {
            return Err(reply.successful().err().unwrap_or_else(foreign));
        };
        let pause = verdict.pause();
        if let Some(fault) = verdict.fault(&self.secrets()) {
            *lock(ban) = pause.map(|pause| (self.error(fault.clone()), Instant::now() + pause));
            return Err(self.error(fault));
        }
        serde_json::from_slice(&body).map_err(|_| foreign())
    }

    fn secrets(&self) -> Vec<String> {
        const SHORTEST: usize = 4;
        let values = self.0.cookies.iter().filter_map(|cookie| Some(cookie.split_once('=')?.1));
        values.filter(|value| value.len() >= SHORTEST).map(String::from).collect()
    }

    /// Where a song's audio is, and whether that was asked just now.
    fn address(&self, id: &str) -> Result<(Address, bool), Error> {
        lock(&self.0.addresses).retain(|_, (_, asked)| asked.elapsed() < ADDRESS_LIFE);
        if let Some((address, _)) = lock(&self.0.addresses).get(id) {
            return Ok((address.clone(), false));
        }
        let addresses: Addresses = self.ask("song/url/v1", &[("id", id), ("level", QUALITY)]).map_err(if_missing)?;
        let address = addresses.of(id).map_err(|why| self.error(Fault::Unavailable(why.into())))?;
        lock(&self.0.addresses).insert(id.into(), (address.clone(), Instant::now()));
        Ok((address, true))
    }

    /// Audio comes from other hosts, which get no cookie. An address that is refused has expired, and is renewed.
    fn audio(&self, id: &str, offset: u64) -> Result<Result<Reply, Error>, Error> {
        let mut renewals = 0..1;
        loop {
            let (address, is_new) = self.address(id)?;
            let reply = self.0.agent.get(&address.url).audio_from(offset).send().and_then(Reply::successful);
            let is_refused = matches!(&reply, Err(Error { fault: Fault::Status(401..=404 | 410), .. }));
            if is_refused {
                lock(&self.0.addresses).remove(id);
            }
            let has_expired = !is_new || matches!(&reply, Err(Error { fault: Fault::Status(403), .. }));
            if !(is_refused && has_expired && renewals.next().is_some()) {
                return Ok(reply);
            }
        }
    }
}

/// NetEase's "not found" is about one song or playlist.
fn if_missing(error: Error) -> Error {
    if matches!(error.fault, Fault::Refused { code: 404, .. }) { error.for_one_track() } else { error }
}

/// A number, or the link to a playlist that NetEase's apps share.
fn playlist_id(text: &str) -> Option<u64> {
    let after_key = ["?id=", "&id=", "playlist/"].iter().find_map(|key| Some(text.split_once(key)?.1));
    let in_link = after_key.and_then(|rest| rest.split(|letter: char| !letter.is_ascii_digit()).next());
    in_link.unwrap_or(text.trim()).parse().ok()
}

impl Service for Netease {
    fn name(&self) -> String {
        format!("NetEase at {}", server_name(&self.0.base))
    }

    fn search(&self, words: &str) -> Songs {
        let (server, words, mut total) = (self.clone(), words.trim().to_owned(), usize::MAX);
        paged(move |offset| {
            if words.is_empty() || offset >= total {
                return Ok(Vec::new());
            }
            let query =
                [("keywords", &*words), ("type", "1"), ("limit", SONGS_A_PAGE), ("offset", &offset.to_string())];
            let page = server.ask::<Found<SongPage>>("cloudsearch", &query)?.result.unwrap_or_default();
            total = page.song_count.unwrap_or(total);
            Ok(page.songs())
        })
    }

    /// The first playlist that the emotion's Chinese word finds, or the next if nothing in it plays.
    fn songs_for(&self, emotion: &str) -> Songs {
        let (server, emotion) = (self.clone(), emotion.to_owned());
        let lists = std::iter::once(()).flat_map(move |()| -> Songs {
            let playlists = match server.playlists_for(&emotion) {
                Ok(playlists) => playlists.into_iter().filter(|playlist| playlist.track_count != Some(0)),
                Err(error) => return Box::new(std::iter::once(Err(error))),
            };
            let (server, watcher, opened) = (server.clone(), server.clone(), server.0.songs_opened.load(Relaxed));
            let needed =
                playlists.take(PLAYLISTS_TRIED).take_while(move |_| watcher.0.songs_opened.load(Relaxed) == opened);
            Box::new(needed.flat_map(move |playlist| server.playlist(&playlist.id)))
        });
        Box::new(lists)
    }

    fn playlist(&self, id: &str) -> Songs {
        let (server, typed, id) = (self.clone(), text::printable(id), playlist_id(id));
        paged(move |offset| {
            let missing = || server.error(Fault::Unavailable(format!("there is no playlist `{typed}`")));
            let (id, offset) = (id.ok_or_else(missing)?.to_string(), offset.to_string());
            let query = [("id", &*id), ("limit", SONGS_A_PAGE), ("offset", &offset)];
            match server.ask::<SongPage>("playlist/track/all", &query) {
                Err(Error { fault: Fault::Refused { code: 404, .. }, .. }) if offset == "0" => Err(missing()),
                // NetEase may take the empty page past the end for a bad request.
                Err(Error { fault: Fault::Refused { code: 400 | 404, .. }, .. }) if offset != "0" => Ok(Vec::new()),
                page => Ok(page?.songs()),
            }
        })
    }

    fn playlists(&self, words: &str) -> Result<Vec<Playlist>, Error> {
        let query = [("keywords", words.trim()), ("type", "1000"), ("limit", PLAYLISTS_LISTED), ("offset", "0")];
        Ok(self.ask::<Found<PlaylistPage>>("search", &query)?.result.unwrap_or_default().playlists())
    }

    fn playlists_for(&self, emotion: &str) -> Result<Vec<Playlist>, Error> {
        self.playlists(Taste::of(emotion).chinese)
    }

    fn hot_searches(&self) -> Result<Vec<String>, Error> {
        Ok(self.ask::<Found<HotSearches>>("search/hot", &[])?.result.unwrap_or_default().words())
    }

    fn open(&self, id: &str) -> Result<Stream, Error> {
        let (server, song) = (self.clone(), id.to_owned());
        let fetch = Box::new(move |offset| server.audio(&song, offset)?);
        let stream = self.audio(id, 0)?.and_then(Opening::of).and_then(|opening| Stream::new(opening, fetch));
        let mut stream = crate::service::judge(stream, &self.0.last_song_timed_out)?;
        stream.excerpt = lock(&self.0.addresses).get(id).and_then(|(address, _)| address.excerpt);
        self.0.songs_opened.fetch_add(1, Relaxed);
        Ok(stream)
    }

    fn cover(&self, cover: &str) -> Result<Vec<u8>, Error> {
        self.0.agent.get(&parse_address(cover)?).send()?.successful()?.whole(MAX_COVER)
    }
}
