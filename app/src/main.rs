//! The `moodroom` command: thin shells that turn a window or a command line into calls.

mod commands;
mod options;

use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// A sunlit 3D studio that answers your painting with music.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Never touch the network.
    #[arg(long, global = true)]
    offline: bool,
}

#[derive(Subcommand)]
enum Command {}

fn main() -> ExitCode {
    let outcome: anyhow::Result<()> = match Cli::parse().command {
        None => Ok(()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("moodroom: {error:#}");
            ExitCode::FAILURE
        }
    }
}
