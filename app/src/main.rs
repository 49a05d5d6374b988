//! The `moodroom` command: thin shells that turn a window or a command line into calls.

mod allocator;
mod commands;
mod examples;
mod interruption;
mod lighting;
mod options;
mod terminal;
mod window;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use std::{process::ExitCode, time::Instant};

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
    Completions(commands::completions::Completions),
}

fn program() -> clap::Command {
    examples::with_examples(Cli::command())
}

fn main() -> ExitCode {
    let started = Instant::now();
    terminal::tell_gpu_panics_plainly();
    let Cli { command, offline } = Cli::from_arg_matches(&program().get_matches()).unwrap_or_else(|error| error.exit());
    // Painting frees and takes each tile's scratch, and ends soon. Giving it back each time costs a third of its time.
    if !matches!(command, Some(Command::Paint(_))) {
        allocator::tune();
    }
    if offline {
        moodroom_net::go_offline();
    }
    let outcome = run(command.unwrap_or_else(|| Command::Run(Default::default())), started);
    // Ctrl+C reaches ffmpeg too, whose end is then no failure to report.
    interruption::end_if_asked();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::tell(options::TrustOptions::with_remedy(format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command, started: Instant) -> anyhow::Result<()> {
    // The studio answers a signal by saving the painting.
    if !matches!(command, Command::Run(_)) {
        interruption::watch()?;
    }
    match command {
        Command::Run(run) => run.run(),
        Command::Bake(bake) => bake.run(),
        Command::Render(render) => render.run(),
        Command::Bench(bench) => bench.run(started),
        Command::Mood(mood) => mood.run(),
        Command::Music(music) => music.run(),
        Command::Paint(paint) => paint.run(),
        Command::Key(key) => key.run(),
        Command::Doctor(doctor) => doctor.run(),
        Command::Completions(completions) => completions.run(program()),
    }
}
