//! Music services, streams and downloads.
//!
//! [`Netease`] and [`Subsonic`] are each a [`Service`] with a catalogue, and a [`Link`] is a radio station, a file
//! or a playlist. All give a [`Stream`] of bytes to decode. Calls block, so make them off a frame loop. No
//! error holds a password or a cookie, and nothing is contacted until something is asked for.
//!
//! ```
//! use moodroom_net::{Agent, Fault, Service, Subsonic, go_offline};
//!
//! let server = Subsonic::new("http://alice:sesame@127.0.0.1:4533", None, &Agent::default())?;
//! assert_eq!(server.name(), "Subsonic at 127.0.0.1:4533");
//!
//! go_offline(); // Without this line, it lists the server's songs.
//! for song in server.search("hungarian dance").take(20) {
//!     match song {
//!         Ok(song) => println!("{}: {:?} bytes", song.title, server.open(&song.id)?.length()),
//!         Err(error) => assert_eq!(error.fault, Fault::Offline),
//!     }
//! }
//! # Ok::<(), moodroom_net::Error>(())
//! ```

mod address;
mod agent;
mod certificates;
mod download;
mod emotion;
mod error;
mod link;
mod netease;
mod service;
mod shoutcast;
mod stream;
mod subsonic;
mod text;

pub use address::parse_address;
pub use agent::{Agent, go_offline, is_offline};
pub use download::{Download, DownloadError, Progress, Stored};
pub use error::{Error, Fault};
pub use link::{Content, Link};
pub use netease::Netease;
pub use service::{Playlist, Service, Song, Songs};
pub use stream::Stream;
pub use subsonic::Subsonic;
pub use url::Url;
