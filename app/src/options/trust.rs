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
}
