//! All that parts call by name, gathered from a scene file and the files that it includes.

use super::{
    VERSION,
    error::{Fault, Result},
    excerpt::Parsed,
    files::Files,
    memo::Memo,
    value::{Data, Field, Value},
};
use crate::linear_from_srgb8;
use glam::Vec3;
use serde::Deserialize;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

/// What any file may hold, and what only the scene's own may.
const SHARED: &[&str] = &["version", "include", "colors", "textures", "materials", "prefabs"];
const OWN: &[&str] =
    &["objects", "base", "overrides", "start", "views", "sun", "sky", "grade", "rough_light", "unique"];
const MOST_FILES: usize = 1000;
const DEEPEST_INCLUDE: usize = 32;

/// Definitions of one kind, by name.
#[derive(Default)]
pub struct Named(pub BTreeMap<Arc<str>, Field>);

impl Named {
    pub fn find(&self, kind: &str, name: &str) -> Result<&Field> {
        self.0.get(name).ok_or_else(|| Fault::unknown(kind, name, self.0.keys().map(|known| &**known)))
    }
}

#[derive(Default)]
pub struct Library {
    colors: Named,
    pub textures: Named,
    pub materials: Named,
    pub prefabs: Named,
}

impl Library {
    /// Also gives the whole of the scene's own file.
    pub fn gather(path: &Path, files: &mut Files, memo: &Memo) -> Result<(Self, Arc<Parsed>)> {
        let mut library = Self::default();
        let own = library.include(&mut vec![path.into()], files, memo)?;
        library
            .colors
            .0
            .values()
            .try_for_each(|color| color.value.read::<Color>().map(drop).map_err(|it| it.or_at(color.value.at)))?;
        Ok((library, own))
    }

    /// Reads the last file of `trail`, each of which includes the next.
    fn include(&mut self, trail: &mut Vec<PathBuf>, files: &mut Files, memo: &Memo) -> Result<Arc<Parsed>> {
        let file = files.read(&trail[trail.len() - 1])?;
        let text = files.texts[file as usize].1.clone();
        let parsed = Arc::new(match memo.known::<Parsed>(file) {
            Some(before) => before.changed_to(text)?,
            None => Parsed::new(text, file)?,
        });
        memo.keep(file, parsed.clone());
        let top = &parsed.root;
        check_version(top)?;
        top.allow_only(&[SHARED, OWN])?;
        if let Some(field) = top.fields().iter().find(|field| file > 0 && OWN.contains(&&*field.key)) {
            return Err(field
                .at
                .fault(format!("an included file has no `{}`; it belongs in the scene's own", field.key)));
        }
        for name in top.list_in("include")? {
            let path = files.path(name)?;
            if let Some(first) = trail.iter().position(|open| *open == path) {
                let names = trail[first..].iter().chain([&path]).filter_map(|path| path.file_name());
                let ring = Vec::from_iter(names.map(|name| name.to_string_lossy())).join(" → ");
                return Err(name.at.fault(format!("these files include each other in a cycle: {ring}")));
            }
            if files.texts.iter().all(|(known, _)| *known != path) {
                if files.texts.len() == MOST_FILES || trail.len() > DEEPEST_INCLUDE {
                    return Err(name
                        .at
                        .fault(format!("a scene has at most {MOST_FILES} files, {DEEPEST_INCLUDE} deep")));
                }
                trail.push(path);
                self.include(trail, files, memo).map_err(|fault| fault.or_at(name.at))?;
                trail.pop();
            }
        }
        let Self { colors, textures, materials, prefabs } = self;
        for (key, named) in [("colors", colors), ("textures", textures), ("materials", materials), ("prefabs", prefabs)]
        {
            for field in top.table_in(key)? {
                if let Some(first) = named.0.insert(field.key.clone(), field.clone()) {
                    return Err(field.at.fault(format!(
                        "{:?} is already defined at {}",
                        field.key,
                        files.place(first.at)
                    )));
                }
            }
        }
        Ok(parsed)
    }

    /// The linear colour for a name or for `#rrggbb`.
    pub fn color(&self, written: &Value) -> Result<Vec3> {
        let color = match written.text() {
            Some(name) if !name.starts_with('#') => self.colors.find("colour", name).and_then(|it| it.value.read()),
            _ => written.read(),
        };
        color.map(|Color(color)| color).map_err(|fault| fault.or_at(written.at))
    }
}

fn check_version(top: &Value) -> Result<()> {
    match top.get("version") {
        Some(&Value { data: Data::Number(version), .. }) if version == f64::from(VERSION) => Ok(()),
        Some(other) => Err(other.at.fault(format!("this release reads `version = {VERSION}`, not {other}"))),
        None => Err(top.at.fault(format!("a scene file starts with `version = {VERSION}`"))),
    }
}

/// A linear colour, written as sRGB `#rrggbb`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Color(pub Vec3);

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let code = code.ok_or_else(|| format!("expected a colour such as \"#d03020\", not {text:?}"))?;
        let [_, channels @ ..] = code.to_be_bytes();
        Ok(Self(channels.map(linear_from_srgb8).into()))
    }
}
