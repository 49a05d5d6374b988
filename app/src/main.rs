//! The `moodroom` command: thin shells that turn a window or a command line into calls.

mod commands;
mod lighting;
mod options;
mod window;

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
enum Command {
    Run(commands::run::Run),
    Bake(commands::bake::Bake),
    Render(commands::render::Render),
    Bench(Box<commands::bench::Bench>),
    Mood(commands::mood::Mood),
    #[command(subcommand)]
    Music(commands::music::Music),
    Paint(commands::paint::Paint),
    Key(commands::key::Key),
    Doctor(commands::doctor::Doctor),
}

fn main() -> ExitCode {
    let started = std::time::Instant::now();
    let Cli { command, offline } = Cli::parse();
    if offline {
        moodroom_net::go_offline();
    }
    let outcome: anyhow::Result<()> = match command {
        Some(Command::Bake(bake)) => bake.run(),
        Some(Command::Paint(paint)) => paint.run(),
        Some(Command::Key(key)) => key.run(),
        Some(Command::Mood(mood)) => mood.run(),
        Some(Command::Music(music)) => music.run(),
        Some(Command::Render(render)) => render.run(),
        Some(Command::Bench(bench)) => bench.run(started),
        Some(Command::Doctor(doctor)) => doctor.run(),
        Some(Command::Run(run)) => run.run(),
        None => commands::run::Run::default().run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("moodroom: {error:#}");
            ExitCode::FAILURE
        }
    }
}
