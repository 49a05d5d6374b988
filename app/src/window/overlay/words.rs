//! The overlay's words in the visitor's language. Every text of the project's own goes through [`tr`], and none of
//! the user's does.

#[cfg(test)]
mod tests;

use moodroom_studio::Language;
use std::cell::Cell;

thread_local! {
    /// That of the frame being laid out, so that no widget has to be handed it.
    static LANGUAGE: Cell<Language> = const { Cell::new(Language::English) };
}

pub fn speak(language: Language) {
    LANGUAGE.set(language);
}

pub fn tr(english: impl AsRef<str>) -> String {
    LANGUAGE.get().translate(english.as_ref())
}
