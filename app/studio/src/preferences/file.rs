//! `settings.toml`. A save changes only the keys that were changed in the studio, so that comments and edits by hand
//! stay, and never touches a file with a mistake in it.

use super::{Comfort, PictureQuality, Preferences};
use crate::{Event, Language};
use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread::JoinHandle,
    time::Duration,
};
use toml_edit::{DocumentMut, Item, Value};

const VERSION: i64 = 1;
/// What stands in for a file that is not there.
const BLANK: &str = include_str!("../../data/settings.toml");
/// Bytes.
const LARGEST: u64 = 1 << 20;
/// Changes are saved once they have paused for this long, as a slider makes many.
const QUIET: Duration = Duration::from_millis(300);
/// Between tries to save, as on a full disk.
const RETRY: Duration = Duration::from_secs(1);
const AUTOMATIC: &str = "automatic";

type Changes = BTreeMap<&'static str, Value>;

impl Preferences {
    /// All that can be read of a file, and what is wrong with the rest.
    pub fn read(path: &Path) -> (Self, Option<String>) {
        let mut preferences = Self::default();
        let problem = load(path, &mut preferences).err();
        (preferences, problem)
    }
}

fn load(path: &Path, preferences: &mut Preferences) -> Result<DocumentMut, String> {
    let parse = |text: String| {
        let document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            // The error's own text quotes the line, which may hold a password.
            let at = error.span().map_or(0, |span| span.start);
            let line = text.get(..at).unwrap_or_default().matches('\n').count();
            format!("line {}: {}{}", line + 1, error.message().trim(), moodroom_files::look_alike_hint(&text, at))
        })?;
        if document.get("version").and_then(Item::as_integer).is_some_and(|version| version > VERSION) {
            return Err("it was saved by a newer version".into());
        }
        let mistakes = Vec::from_iter(document.iter().filter_map(|(key, item)| take(preferences, key, item).err()));
        mistakes.into_iter().next().map_or(Ok(document), Err)
    };
    let document = text_of(path).map_err(|cause| cause.to_string()).and_then(parse);
    document.map_err(|cause| format!("settings are not saved until {} is mended: {cause}", path.display()))
}

fn text_of(path: &Path) -> io::Result<String> {
    match moodroom_files::read(path, LARGEST) {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(BLANK.into())
        }
        bytes => Ok(moodroom_files::text(bytes?)?.trim_start_matches('\u{feff}').into()),
    }
}

fn take(preferences: &mut Preferences, key: &str, item: &Item) -> Result<(), String> {
    let word = item.as_str().map(|word| word.trim().to_lowercase()).unwrap_or_default();
    let expected = |what: &str| format!("`{key}` must be {what}");
    let flag = || item.as_bool().ok_or_else(|| expected("true or false"));
    let number = |range: RangeInclusive<f32>| {
        let number = item.as_float().or(item.as_integer().map(|it| it as f64)).map(|it| it as f32);
        let bounds = format!("a number from {} to {}", range.start(), range.end());
        number.filter(|number| range.contains(number)).ok_or_else(|| expected(&bounds))
    };
    match key.to_lowercase().as_str() {
        "version" => _ = item.as_integer().filter(|&it| it == VERSION).ok_or_else(|| expected("1"))?,
        "quality" => {
            let quality = PictureQuality::ALL.into_iter().find(|quality| quality.name() == word);
            preferences.quality = quality.ok_or_else(|| expected(r#""automatic", "low", "medium" or "high""#))?;
        }
        "sources" => {
            let sources = item.as_array().and_then(|all| all.iter().map(|it| it.as_str().map(String::from)).collect());
            preferences.sources = sources.ok_or_else(|| expected(r#"a list, such as ["~/Music"]"#))?;
        }
        "sensitivity" => preferences.sensitivity = number(Preferences::SENSITIVITIES)?,
        "invert_y" => preferences.invert_y = flag()?,
        "field_of_view" if word == AUTOMATIC => preferences.field_of_view = None,
        "field_of_view" => preferences.field_of_view = Some(number(Preferences::FIELDS_OF_VIEW)?),
        "language" if word == AUTOMATIC => preferences.language = None,
        "language" => {
            let language = Language::from_tag(&word).ok_or_else(|| expected(r#""automatic", "en" or "zh""#))?;
            preferences.language = Some(language);
        }
        "guide_seen" => preferences.guide_seen = flag()?,
        "seated" => preferences.comfort.seated = flag()?,
        "turn_angle" => preferences.comfort.turn_angle = number(Comfort::TURN_ANGLES)?,
        "vibration" => preferences.comfort.vibration = flag()?,
        "headset_guide_seen" => preferences.comfort.guide_seen = flag()?,
        _ => return Err(format!("there is no setting `{key}`")),
    }
    Ok(())
}

fn entries(preferences: &Preferences) -> Changes {
    let number = |number: f32| Value::from((f64::from(number) * 100.0).round() / 100.0);
    Changes::from([
        ("quality", preferences.quality.name().into()),
        ("sources", preferences.sources.iter().collect()),
        ("sensitivity", number(preferences.sensitivity)),
        ("invert_y", preferences.invert_y.into()),
        ("field_of_view", preferences.field_of_view.map_or(AUTOMATIC.into(), number)),
        ("language", preferences.language.map_or(AUTOMATIC, Language::tag).into()),
        ("guide_seen", preferences.guide_seen.into()),
        ("seated", preferences.comfort.seated.into()),
        ("turn_angle", number(preferences.comfort.turn_angle)),
        ("vibration", preferences.comfort.vibration.into()),
        ("headset_guide_seen", preferences.comfort.guide_seen.into()),
    ])
}

fn save(path: &Path, changes: &Changes) -> Result<(), String> {
    let mut document = load(path, &mut Preferences::default())?;
    document.entry("version").or_insert(VERSION.into());
    for (&key, value) in changes {
        let spelling = document.iter().map(|(own, _)| own).filter(|own| own.eq_ignore_ascii_case(key)).last();
        let (key, mut value) = (spelling.unwrap_or(key).to_owned(), value.clone());
        if let Some(old) = document.get(&key).and_then(Item::as_value) {
            *value.decor_mut() = old.decor().clone();
        }
        document[&key] = value.into();
    }
    // A link, as from a folder of dotfiles, stays a link.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = target.parent().map_or(Ok(()), fs::create_dir_all);
    let written = folder.and_then(|()| moodroom_assets::write_atomically(&target, |file| write!(file, "{document}")));
    written.map_err(|cause| format!("cannot save the settings in {}: {cause}", path.display()))
}

/// Saves on a thread of its own. Dropping it waits for the last save.
pub struct Keeper {
    changes: Option<Sender<Changes>>,
    outcomes: Receiver<Result<(), String>>,
    thread: Option<JoinHandle<()>>,
    /// The last problem that was told of.
    told: Option<String>,
}

impl Keeper {
    pub fn new(path: PathBuf, told: Option<String>) -> Self {
        let ((changes, waiting), (reports, outcomes)) = (mpsc::channel::<Changes>(), mpsc::channel());
        let keep = move || {
            let (mut unsaved, mut is_open) = (Changes::new(), true);
            while is_open {
                match waiting.recv_timeout(if unsaved.is_empty() { Duration::MAX } else { RETRY }) {
                    Ok(first) => unsaved.extend(first),
                    Err(silence) => is_open = silence == RecvTimeoutError::Timeout,
                }
                unsaved.extend(std::iter::from_fn(|| waiting.recv_timeout(QUIET).ok()).flatten());
                if !unsaved.is_empty() {
                    _ = reports.send(save(&path, &unsaved).map(|()| unsaved.clear()));
                }
            }
        };
        let thread = std::thread::Builder::new().name("settings".into()).spawn(keep).ok();
        Self { changes: Some(changes), outcomes, thread, told }
    }

    pub fn note(&self, before: &Preferences, after: &Preferences) {
        let (before, mut changes) = (entries(before), entries(after));
        changes.retain(|key, value| before[key].to_string() != value.to_string());
        _ = self.changes.as_ref().filter(|_| !changes.is_empty()).map(|sender| sender.send(changes));
    }

    pub fn news(&mut self) -> Option<Event> {
        let problem = self.outcomes.try_recv().ok()?.err();
        let is_new = std::mem::replace(&mut self.told, problem.clone()) != problem;
        problem.map_or(Some(Event::SettingsSaved), |problem| is_new.then(|| Event::notice(problem)))
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.changes = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}
