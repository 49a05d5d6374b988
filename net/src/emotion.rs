//! What to ask a catalogue for, for each emotion.

pub(crate) struct Taste {
    pub english: &'static str,
    pub chinese: &'static str,
    /// In lower case. Each also matches a genre that has it in its name.
    pub genres: &'static [&'static str],
}

const fn taste(english: &'static str, chinese: &'static str, genres: &'static [&'static str]) -> Taste {
    Taste { english, chinese, genres }
}

static TASTES: [Taste; 8] = [
    taste("awe", "敬畏", &["classical", "soundtrack", "orchestral", "choral", "post-rock", "new age"]),
    taste("amusement", "娱乐", &["pop", "funk", "swing", "ska", "comedy", "disco"]),
    taste("contentment", "满足", &["folk", "acoustic", "jazz", "bossa", "easy listening", "chill"]),
    taste("excitement", "兴奋", &["dance", "electronic", "house", "techno", "rock"]),
    taste("anger", "愤怒", &["metal", "punk", "hardcore"]),
    taste("disgust", "厌恶", &["industrial", "noise", "grunge", "experimental"]),
    taste("fear", "恐惧", &["dark", "horror", "gothic", "drone", "doom"]),
    taste("sadness", "悲伤", &["blues", "ballad", "piano", "slowcore", "fado"]),
];
/// For no emotion in particular: "light music".
static NEUTRAL: Taste = taste("moodroom", "轻音乐", &[]);

impl Taste {
    pub fn of(emotion: &str) -> &'static Self {
        TASTES.iter().find(|taste| taste.english == emotion).unwrap_or(&NEUTRAL)
    }

    /// Whether a playlist is named for this emotion. "Awesome mix" is not named for awe.
    pub fn names(&self, playlist: &str) -> bool {
        let mut words = playlist.split(|letter: char| !letter.is_ascii_alphabetic());
        playlist.contains(self.chinese) || words.any(|word| word.eq_ignore_ascii_case(self.english))
    }

    pub fn likes(&self, genre: &str) -> bool {
        let lower = genre.to_lowercase();
        self.names(genre) || self.genres.iter().any(|liked| lower.contains(liked))
    }
}
