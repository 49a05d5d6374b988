//! Changes to a scene file's text, which leave its comments, its order and its layout as they are.

use super::{
    Address, Override, SceneError, SceneFile, Stamps, Texts,
    error::{Fault, Result},
    excerpt::Excerpt,
    files::BYTE_ORDER_MARK,
    layout::carried_over,
};
use crate::srgb8_from_linear;
use glam::Vec3;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

/// A change to a scene file.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Gives a field a value. In a part or a node, that is an override in the object that holds it.
    Set(Subject, String, Setting),
    /// Removes an override.
    Revert(Override),
    /// Moves an override into the object's prefab, where it reaches every instance.
    Apply(Override),
}

/// What has fields.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// An object, a part or a node.
    Entry(Address),
    /// The `[sun]`.
    Sun,
    /// The `[grade]`.
    Grade,
    /// The material of this name.
    Material(String),
    /// The properties of the custom material of this name.
    Properties(String),
}

/// A field's value.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// On or off.
    Flag(bool),
    /// A number.
    Number(f32),
    /// A point, a turn or a vector.
    Numbers(Vec<f32>),
    /// A linear colour, which is written as sRGB.
    Color(Vec3),
    /// A name.
    Text(String),
}

impl Setting {
    fn toml(&self) -> String {
        // Five digits and no more than five decimals, so that a drag leaves no noise in the file.
        let number = |&number: &f32| {
            let decimals = (4 - number.abs().max(0.1).log10().floor() as i32).clamp(3, 5) as usize;
            (format!("{number:.decimals$}").parse().unwrap_or(number) + 0.0).to_string()
        };
        match self {
            Self::Flag(flag) => flag.to_string(),
            Self::Number(one) => number(one),
            Self::Numbers(all) => format!("[{}]", Vec::from_iter(all.iter().map(number)).join(", ")),
            Self::Color(color) => {
                let [red, green, blue] = color.to_array().map(srgb8_from_linear);
                format!("\"#{red:02x}{green:02x}{blue:02x}\"")
            }
            Self::Text(text) => Value::from(text).to_string(),
        }
    }
}

/// One step down into a document.
#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}
use Step::{Index, Key};

/// The way to the table of an object, or of what it overrides at `path`.
fn way_to(object: Option<usize>, path: &str) -> Vec<Step<'_>> {
    let object = object.into_iter().flat_map(|index| [Key("objects"), Index(index)]);
    object.chain([Key("overrides"), Key(path)].into_iter().filter(|_| !path.is_empty())).collect()
}

impl SceneFile {
    /// The scene after some edits. Nothing is written: see [`Self::texts`]. If they make no scene, none is made.
    pub fn edited(&self, edits: &[Edit]) -> Result<Self, SceneError> {
        let mut texts = self.texts().clone();
        let refuse = |fault: Fault| SceneError { place: None, cause: fault.cause, stamps: Stamps::default() };
        edits.iter().try_for_each(|edit| self.write(edit, &mut texts)).map_err(refuse)?;
        self.with_texts(&texts)
    }

    fn write(&self, edit: &Edit, texts: &mut Texts) -> Result<()> {
        let library = &self.stage.library;
        match edit {
            Edit::Set(subject, field, setting) => {
                let path;
                let (file, way) = match subject {
                    Subject::Entry(address) => {
                        path = address.path();
                        (0, way_to(address.object, &path))
                    }
                    Subject::Sun => (0, vec![Key("sun")]),
                    Subject::Grade => (0, vec![Key("grade")]),
                    Subject::Material(name) | Subject::Properties(name) => {
                        let properties = matches!(subject, Subject::Properties(_)).then_some(Key("properties"));
                        let way = [Key("materials"), Key(name)].into_iter().chain(properties).collect();
                        (library.materials.find("material", name)?.at.file, way)
                    }
                };
                self.rewrite(file, &way, texts, |root, way| set(root, way, field, &setting.toml()))
            }
            Edit::Revert(Override { object, path, field, .. }) => {
                self.rewrite(0, &way_to(*object, path), texts, |root, way| remove(root, way, field))
            }
            Edit::Apply(change @ Override { object, path, field, value, .. }) => {
                let instance = object.and_then(|index| self.stage.objects.get(index));
                let found = instance.and_then(|instance| {
                    let (label, rest) = path.split_once('/').unwrap_or((path, ""));
                    Some((instance.prefab()?, instance.inner.list.iter().position(|it| *it.label == *label)?, rest))
                });
                let (prefab, index, rest) = found.ok_or_else(|| Fault::new("only a prefab takes an override"))?;
                // What lies deeper becomes an override in that prefab, so that other users of the inner one keep theirs.
                let way = [vec![Key("prefabs"), Key(prefab), Index(index)], way_to(None, rest)].concat();
                let file = library.prefabs.find("prefab", prefab)?.at.file;
                self.rewrite(file, &way, texts, |root, way| set(root, way, field, value))?;
                self.write(&Edit::Revert(change.clone()), texts)
            }
        }
    }

    /// Makes a `change` at the end of a `way`. If that is within an object, only the object's text is parsed.
    fn rewrite(
        &self,
        file: u32,
        way: &[Step],
        texts: &mut Texts,
        change: impl Fn(&mut Item, &[Step]) -> Option<()>,
    ) -> Result<()> {
        let path = &self.order[file as usize];
        let text = &texts[path];
        let body = text.trim_start_matches(BYTE_ORDER_MARK);
        let changed = |text: &str, way: &[Step]| -> Result<String> {
            let mut document: DocumentMut = text.parse().map_err(Fault::new)?;
            let no_entry = || Fault::new(format!("{} has no such entry", path.display()));
            let before = document.to_string();
            change(document.as_item_mut(), way).ok_or_else(no_entry)?;
            Ok(carried_over(text, &before, &document.to_string()))
        };
        let in_object = || {
            let [Key("objects"), Index(index), rest @ ..] = way else { return None };
            let now = self.stage.own.changed_to(text.clone()).ok()?;
            let excerpt = Excerpt::of(&now, *index..index.checked_add(1)?)?;
            let way = [&[Key("objects"), Index(0)], rest].concat();
            let document = changed(&excerpt.wrapped(&body[excerpt.span.clone()]), &way).ok()?;
            Some((excerpt.unwrapped(&document)?.to_owned(), excerpt.span))
        };
        let (new, span) = match in_object() {
            Some(part) => part,
            None => (changed(body, way)?, 0..body.len()),
        };
        let start = text.len() - body.len() + span.start;
        texts.insert(path.clone(), [&text[..start], &new, &body[span.end..]].concat().into());
        Ok(())
    }
}

fn set(root: &mut Item, way: &[Step], field: &str, toml: &str) -> Option<()> {
    let mut item = root;
    for (depth, &step) in way.iter().enumerate() {
        item = match step {
            Index(index) => item.get_mut(index)?,
            Key(key) => {
                if item.get(key).is_none() {
                    append(item, key, if depth == 0 { Table::new().into() } else { InlineTable::new().into() })?;
                }
                item.get_mut(key)?
            }
        };
    }
    let value: Value = toml.parse().ok()?;
    match item.as_table_like_mut()?.get_mut(field) {
        Some(Item::Value(old)) => replace(old, value),
        Some(table) => *table = value.into(),
        None => append(item, field, value.into())?,
    }
    Some(())
}

/// Keeps the comments around a value, and those among the items of a list that spans lines.
fn replace(old: &mut Value, mut new: Value) {
    match (&mut *old, &new) {
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() && spans_lines(items) => {
            items.iter_mut().zip(others).for_each(|(item, other)| replace(item, other.clone()));
        }
        _ => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

fn spans_lines(list: &Array) -> bool {
    list.to_string().trim().contains('\n')
}

/// Adds a field at the end of a table. In an inline one, the space before the `}` stays there.
fn append(table: &mut Item, key: &str, mut item: Item) -> Option<()> {
    if let (Some(inline), Some(value)) = (table.as_inline_table_mut(), item.as_value_mut()) {
        value.decor_mut().clear();
        if let Some((_, last)) = inline.iter_mut().last().filter(|(_, last)| !has_comment(last)) {
            value.decor_mut().set_suffix(last.decor().suffix().cloned().unwrap_or_else(|| " ".into()));
            last.decor_mut().set_suffix("");
        }
    }
    table.as_table_like_mut()?.insert(key, item);
    Some(())
}

fn has_comment(value: &Value) -> bool {
    value.decor().suffix().and_then(|suffix| suffix.as_str()).is_some_and(|suffix| suffix.contains('#'))
}

/// Removes a field, and the tables that this leaves empty, unless they have a header that may carry a comment.
fn remove(item: &mut Item, way: &[Step], field: &str) -> Option<()> {
    let key = match *way {
        [] => field,
        [Index(index), ref rest @ ..] => return remove(item.get_mut(index)?, rest, field),
        [Key(key), ref rest @ ..] => {
            let inner = item.as_table_like_mut()?.get_mut(key)?;
            remove(inner, rest, field)?;
            let has_header = inner.as_table().is_some_and(|table| !table.is_implicit() && !table.is_dotted());
            if has_header || inner.as_table_like().is_none_or(|table| !table.is_empty()) {
                return Some(());
            }
            key
        }
    };
    let was_last = item.as_table_like()?.iter().last().is_some_and(|(last, _)| last == key);
    let removed = item.as_table_like_mut()?.remove(key)?;
    let last = item.as_inline_table_mut().and_then(|inline| inline.iter_mut().last()).filter(|_| was_last);
    if let (Some((_, last)), Some(suffix)) = (last, removed.as_value().and_then(|value| value.decor().suffix()))
        && !has_comment(last)
    {
        last.decor_mut().set_suffix(suffix.clone());
    }
    Some(())
}
