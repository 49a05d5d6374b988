//! `moodroom music`: the player, the composer and the music servers, without the room.

mod play;
mod search;

use anyhow::Result;
use clap::Subcommand;
use moodroom_studio::{Home, Logins, MusicSource};
use std::path::Path;

const SOURCES: &str = "A SOURCE is one of:
  composer                                  endless music for the mood
  ~/Music, song.flac, evening.m3u           a folder, a file or a playlist
  netease:http://127.0.0.1:3000             a NeteaseCloudMusicApi server (login: MOODROOM_NETEASE_COOKIE)
  subsonic:https://USER:PASSWORD@HOST       a Subsonic server (or USER@HOST, and MOODROOM_SUBSONIC_PASSWORD)
  https://HOST/radio.mp3                    a stream, a file or a playlist on the web";

/// Find and play music.
#[derive(Subcommand)]
pub enum Music {
    /// Play music, or write what would be heard to a WAV file.
    #[command(after_help = SOURCES)]
    Play(play::Play),
    /// List the tracks or the playlists that some words find.
    #[command(after_help = SOURCES)]
    Search(search::Search),
}

impl Music {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Play(play) => play.run(),
            Self::Search(search) => search.run(),
        }
    }
}

/// Reads a `--source`, with the logins of the environment.
pub fn source(argument: &Path) -> Result<MusicSource, moodroom_audio::Error> {
    MusicSource::parse(argument, &Logins::from_environment(), &Home::find())
}
