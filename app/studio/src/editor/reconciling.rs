//! Reconciles the edits in hand with what the scene's files say.

use super::{Editor, clerk::Report};
use crate::Event;
use moodroom_assets::scene_file::{Address, SceneFile, Texts};

impl Editor {
    pub(super) fn unsaved(&self) -> Texts {
        let texts = self.file.texts().iter().filter(|&(path, text)| self.stored.get(path) != Some(text));
        texts.map(|(path, text)| (path.clone(), text.clone())).collect()
    }

    pub(super) fn hear(&mut self, report: Report, events: &mut Vec<Event>) {
        self.face.take();
        match report {
            Report::Saved(texts, copies) => {
                self.stored = texts;
                let tell = |copy: &std::path::PathBuf| {
                    format!("what another program had written there is in {}", copy.display())
                };
                events.extend(copies.iter().map(tell).map(Event::notice).chain([Event::SceneSaved]));
            }
            Report::NotSaved(cause) => events.push(Event::notice(cause)),
            Report::Read(Err(fault)) => events.push(Event::notice(self.fault.insert(fault.to_string()))),
            Report::Read(Ok(disk)) => self.reload(disk, events),
        }
    }

    /// The files on disk win. Unsaved edits of other files stay, and those that clash are set aside.
    fn reload(&mut self, disk: SceneFile, events: &mut Vec<Event>) {
        let unsaved = self.unsaved();
        let fits =
            unsaved.iter().all(|(path, mine)| [Some(mine), self.stored.get(path)].contains(&disk.texts().get(path)));
        let merged = (fits && !unsaved.is_empty()).then(|| disk.with_texts(&unsaved).ok()).flatten();
        if merged.is_none() {
            self.set_aside(
                "the scene's file was changed, so your unsaved edits were set aside: press Tab to restore them",
                events,
            );
        }
        (self.stored, self.fault, self.drag) = (disk.texts().clone(), None, None);
        let file = merged.unwrap_or(disk);
        // Objects may have been put before the one that is picked.
        if let Some(Address { object: Some(index), .. }) = &mut self.selection {
            let name = self.file.entry(&Address::object(*index)).map(|entry| entry.name);
            let namesakes = file.entries().into_iter().filter(|(other, _)| Some(other) == name.as_ref());
            *index =
                namesakes.filter_map(|(_, it)| it.object).min_by_key(|it| it.abs_diff(*index)).unwrap_or(usize::MAX);
        }
        events.extend(file.warnings().iter().map(Event::notice).chain([Event::Reloaded]));
        self.adopt(file, true);
    }

    pub(super) fn set_aside(&mut self, notice: &str, events: &mut Vec<Event>) {
        let unsaved = self.unsaved();
        if !unsaved.is_empty() {
            let kept = self.aside.keep(unsaved).map_err(|cause| format!("cannot keep your unsaved edits: {cause}"));
            events.push(Event::notice(kept.err().as_deref().unwrap_or(notice)));
        }
    }
}
