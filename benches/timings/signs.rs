//! Setting the text of a label, and translating the interface.

use crate::stopwatch::{Feature, Stopwatch};
use anyhow::Result;
use moodroom_scenery::{Lettering, TextStyle};
use moodroom_studio::Language;

pub const ALL: &[Feature] = &[
    Feature { name: "signs/label", small: (20, "letters"), time: label },
    Feature { name: "signs/translate", small: (100, "texts"), time: translate },
];

fn label(letters: u32, watch: &mut Stopwatch) -> Result<()> {
    let (mut lettering, text) =
        (Lettering::new(), String::from_iter("a quiet sea ".chars().cycle().take(letters as usize)));
    while watch.wants_more() {
        watch.time(|| lettering.picture(&text, &TextStyle::default()));
    }
    Ok(())
}

fn translate(count: u32, watch: &mut Stopwatch) -> Result<()> {
    let texts = ["Undo", "to take the red brush", "not in the phrasebook"].into_iter().cycle().take(count as usize);
    while watch.wants_more() {
        watch.time(|| texts.clone().map(|text| Language::Chinese.translate(text).len()).sum::<usize>());
    }
    Ok(())
}
