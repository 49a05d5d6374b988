use moodroom_assets::LoadOptions;

/// What a scene file is trusted to do.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct TrustOptions {
    /// Let the scene read files outside its own folder.
    #[arg(long)]
    allow_outside_files: bool,
}

impl TrustOptions {
    pub fn for_loading(&self) -> LoadOptions {
        LoadOptions { allow_outside_folder: self.allow_outside_files, ..LoadOptions::default() }
    }

    /// Names the option after a refusal that it would lift. A scene file's errors are only words, so it goes by those.
    pub fn with_remedy(error: String) -> String {
        match error.contains("reading from there was not allowed") {
            true => error + "; --allow-outside-files allows it",
            false => error,
        }
    }
}
