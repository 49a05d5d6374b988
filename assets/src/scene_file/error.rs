//! What is wrong with a scene file, and where.

use super::Stamps;
use serde::de::{Expected, Unexpected};
use std::{
    fmt::{self, Display},
    path::PathBuf,
};

pub(super) type Result<T, E = Fault> = std::result::Result<T, E>;

/// Why a scene file makes no scene. It reads as `room.toml:12:31: no prefab is named "lmap"; did you mean "lamp"?`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{cause}", place.as_ref().map_or(String::new(), |place| format!("{place}: ")))]
pub struct SceneError {
    /// Where it is written. If there is no such place, the cause names the file.
    pub place: Option<TextPlace>,
    /// What is wrong.
    pub cause: String,
    /// The files that were read on the way. It may be mended once one of them has changed.
    pub stamps: Stamps,
}

/// A character in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextPlace {
    /// The file.
    pub path: PathBuf,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl Display for TextPlace {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        write!(to, "{}:{}:{}", self.path.display(), self.line, self.column)
    }
}

/// A byte in one of a scene's texts, which are numbered in the order that they were read.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spot {
    pub file: u32,
    pub offset: u32,
}

impl Spot {
    pub fn fault(self, cause: impl Display) -> Fault {
        Fault { at: Some(self), ..Fault::new(cause) }
    }

    pub fn moved(self, to: impl Fn(usize) -> usize) -> Self {
        Self { offset: to(self.offset as usize) as u32, ..self }
    }
}

/// A [`SceneError`] whose line has not been counted yet.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub(super) struct Fault {
    pub at: Option<Spot>,
    pub cause: String,
    /// Whether the cause says which field it is about.
    pub names_field: bool,
}

impl Fault {
    pub fn new(cause: impl Display) -> Self {
        Self { at: None, cause: cause.to_string(), names_field: false }
    }

    pub fn or_at(self, spot: Spot) -> Self {
        Self { at: self.at.or(Some(spot)), ..self }
    }

    pub fn in_field(self, field: &str) -> Self {
        if self.names_field { self } else { Self { cause: format!("`{field}`: {self}"), names_field: true, ..self } }
    }

    /// Nothing of this `kind` has this name. Offers the nearest that is known.
    pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const ALIKE: f64 = 0.6;
        const FEW: usize = 12;
        const LONGEST_COMPARED: usize = 100;
        let known = Vec::from_iter(known);
        let likeness = |other: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), other);
        let comparable = known.iter().filter(|other| other.len().max(name.len()) <= LONGEST_COMPARED);
        let hint = match comparable.map(|other| (likeness(other), other)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((likeness, nearest)) if likeness >= ALIKE => format!("; did you mean {nearest:?}?"),
            _ if (1..=FEW).contains(&known.len()) => format!("; the choices are {}", known.join(", ")),
            _ => String::new(),
        };
        Self { names_field: true, ..Self::new(format!("no {kind} is named {name:?}{hint}")) }
    }
}

/// What serde expects, without Rust's names for numbers.
fn plainly(expected: &dyn Expected) -> String {
    match expected.to_string().as_str() {
        "f32" => "a number".into(),
        "u8" => "a whole number from 0 to 255".into(),
        "u16" => "a whole number from 0 to 65535".into(),
        "u32" | "u64" | "usize" => "a whole number from 0 up".into(),
        "a boolean" => "true or false".into(),
        "a string" => "text in quotes".into(),
        table if table.starts_with("struct ") => "a table, as in { key = value }".into(),
        other => other.replace("f32 values", "numbers").replace("sequence", "list"),
    }
}

impl serde::de::Error for Fault {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Float(number) => number.to_string(),
            Unexpected::Str(text) => format!("{text:?}"),
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "a table".into(),
            other => other.to_string(),
        };
        Self::new(format!("expected {}, not {found}", plainly(expected)))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::new(format!("expected {}, not {length}", plainly(expected)))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("kind", name, known.iter().copied())
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("field", name, known.iter().copied())
    }
}
