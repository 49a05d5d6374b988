//! `moodroom completions`

use crate::terminal::print;
use anyhow::Result;
use clap_complete::Shell;

/// Print the script that lets a shell complete commands and options.
#[derive(clap::Args)]
pub struct Completions {
    /// The shell.
    #[arg(value_enum, ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: clap::Command) -> Result<()> {
        let (name, mut script) = (program.get_name().to_owned(), Vec::new());
        clap_complete::generate(self.shell, &mut program, name, &mut script);
        print(String::from_utf8(script)?.trim_end()).map(drop)
    }
}
