//! TOML as a tree that remembers where each key and value was written, and whose branches can be shared.

use super::error::{Fault, Result, Spot};
use std::{
    hash::{Hash, Hasher},
    ops::Range,
    sync::Arc,
};
use toml_edit::{Document, Item, TableLike};

/// Above any length, angle or light, and low enough that products of a few stay finite.
pub const LARGEST: f64 = 1e9;

/// Fields, each with the least and the most that its numbers may be.
pub type Ranges = &'static [(&'static [&'static str], f64, f64)];

#[derive(Clone, Debug)]
pub struct Value {
    pub at: Spot,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub enum Data {
    Flag(bool),
    Number(f64),
    Text(Arc<str>),
    List(Arc<[Value]>),
    Table(Arc<[Field]>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: Arc<str>,
    /// Where the key is.
    pub at: Spot,
    pub value: Value,
}

impl Field {
    pub fn moved(&self, to: &impl Fn(usize) -> usize) -> Self {
        Self { key: self.key.clone(), at: self.at.moved(to), value: self.value.moved(to) }
    }
}

impl Value {
    pub fn parse(text: &str, file: u32) -> Result<Self> {
        let start = Spot { file, offset: 0 };
        let document = Document::parse(text).map_err(|error| {
            let (at, cause) = (spot(error.span(), start), error.message().trim().replace('\n', "; "));
            at.fault(format!("this is not TOML: {cause}{}", moodroom_files::look_alike_hint(text, at.offset as usize)))
        })?;
        Self::of_table(document.as_table(), start)
    }

    fn of_table(table: &dyn TableLike, at: Spot) -> Result<Self> {
        let field = |(key, item): (&str, &Item)| {
            let at = spot(table.key(key).and_then(toml_edit::Key::span), at);
            Ok(Field { key: key.into(), at, value: Self::of_item(item, at)? })
        };
        Ok(Self { at, data: Data::Table(table.iter().map(field).collect::<Result<_>>()?) })
    }

    fn of_item(item: &Item, near: Spot) -> Result<Self> {
        let of_table = |table: &toml_edit::Table| Self::of_table(table, spot(table.span(), near));
        match item {
            Item::Value(value) => Self::of_value(value, near),
            Item::Table(table) => of_table(table),
            Item::ArrayOfTables(tables) => {
                Ok(Self { at: near, data: Data::List(tables.iter().map(of_table).collect::<Result<_>>()?) })
            }
            Item::None => Err(near.fault("this key has no value")),
        }
    }

    fn of_value(value: &toml_edit::Value, near: Spot) -> Result<Self> {
        use toml_edit::Value::{Array, Boolean, Datetime, Float, InlineTable, Integer, String};
        let at = spot(value.span(), near);
        let data = match value {
            Boolean(flag) => Data::Flag(*flag.value()),
            Integer(number) => Data::Number(*number.value() as f64),
            Float(number) => Data::Number(*number.value()),
            String(text) => Data::Text(text.value().as_str().into()),
            Array(items) => Data::List(items.iter().map(|item| Self::of_value(item, at)).collect::<Result<_>>()?),
            InlineTable(table) => return Self::of_table(table, at),
            Datetime(_) => return Err(at.fault("no field takes a date; put text in quotes")),
        };
        match data {
            Data::Number(number) if !(-LARGEST..=LARGEST).contains(&number) => {
                Err(at.fault(format!("a number must be finite, and within {LARGEST:e} of zero")))
            }
            data => Ok(Self { at, data }),
        }
    }

    /// A table's fields. Anything else has none.
    pub fn fields(&self) -> &[Field] {
        if let Data::Table(fields) = &self.data { fields } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.fields().iter().find(|field| *field.key == *key).map(|field| &field.value)
    }

    /// Where a field's value is, or else where this table is.
    pub fn spot_of(&self, key: &str) -> Spot {
        self.get(key).unwrap_or(self).at
    }

    pub fn text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    /// The fields of what must be a table.
    pub fn table(&self) -> Result<&[Field]> {
        let Data::Table(fields) = &self.data else {
            return Err(self.at.fault("expected a table, as in { key = value }"));
        };
        Ok(fields)
    }

    /// The items of what must be a list.
    pub fn list(&self) -> Result<&[Self]> {
        if let Data::List(items) = &self.data { Ok(items) } else { Err(self.at.fault("expected a list, as in [a, b]")) }
    }

    /// The fields of the table under `key`, which may be left out.
    pub fn table_in(&self, key: &str) -> Result<&[Field]> {
        self.get(key).map_or(Ok(&[]), |table| table.table().map_err(|fault| fault.in_field(key)))
    }

    /// The items of the list under `key`, which may be left out.
    pub fn list_in(&self, key: &str) -> Result<&[Self]> {
        self.get(key).map_or(Ok(&[]), |list| list.list().map_err(|fault| fault.in_field(key)))
    }

    /// This table with some fields replaced or added.
    pub fn with(&self, changes: &[Field]) -> Self {
        let kept = self.fields().iter().filter(|own| changes.iter().all(|change| change.key != own.key));
        Self { at: self.at, data: Data::Table(kept.chain(changes).cloned().collect()) }
    }

    /// The same, written at other offsets.
    pub fn moved(&self, to: &impl Fn(usize) -> usize) -> Self {
        let data = match &self.data {
            Data::List(items) => Data::List(items.iter().map(|item| item.moved(to)).collect()),
            Data::Table(fields) => Data::Table(fields.iter().map(|field| field.moved(to)).collect()),
            plain => plain.clone(),
        };
        Self { at: self.at.moved(to), data }
    }

    /// Refuses a table that has any other keys.
    pub fn allow_only(&self, known: &[&[&str]]) -> Result<()> {
        let known = || known.iter().copied().flatten().copied();
        match self.table()?.iter().find(|field| known().all(|key| *key != *field.key)) {
            Some(field) => Err(Fault::unknown("field", &field.key, known()).or_at(field.at)),
            None => Ok(()),
        }
    }

    /// Checks the numbers under each field, in this table and in those within it.
    pub fn check(&self, ranges: Ranges) -> Result<()> {
        for Field { key, value, .. } in
            self.fields().iter().filter(|it| !matches!(&*it.key, "overrides" | "properties"))
        {
            if let Some(&(_, least, most)) = ranges.iter().find(|(keys, ..)| keys.contains(&&**key)) {
                value.check_numbers(least, most).map_err(|fault| fault.in_field(key))?;
            }
            value.check(ranges)?;
        }
        Ok(())
    }

    fn check_numbers(&self, least: f64, most: f64) -> Result<()> {
        match &self.data {
            Data::Number(number) if !(least..=most).contains(number) => {
                Err(self.at.fault(format!("expected a number from {least} to {most}, not {number}")))
            }
            Data::List(items) => items.iter().try_for_each(|item| item.check_numbers(least, most)),
            _ => Ok(()),
        }
    }
}

fn spot(span: Option<Range<usize>>, near: Spot) -> Spot {
    span.map_or(near, |span| Spot { offset: span.start as u32, ..near })
}

/// What it says, wherever it is written.
impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(&self.data).hash(state);
        match &self.data {
            Data::Flag(flag) => flag.hash(state),
            Data::Number(number) => number.to_bits().hash(state),
            Data::Text(text) => text.hash(state),
            Data::List(items) => items.hash(state),
            Data::Table(fields) => fields.hash(state),
        }
    }
}

impl Hash for Field {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.key, &self.value).hash(state);
    }
}

/// As TOML on one line.
impl std::fmt::Display for Value {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        let field = |field: &Field| format!("{} = {}", toml_edit::Key::new(&*field.key), field.value);
        match &self.data {
            Data::Flag(flag) => flag.fmt(to),
            Data::Number(number) => number.fmt(to),
            Data::Text(text) => toml_edit::Value::from(&**text).fmt(to),
            Data::List(items) => write!(to, "[{}]", Vec::from_iter(items.iter().map(Self::to_string)).join(", ")),
            Data::Table(fields) => write!(to, "{{ {} }}", Vec::from_iter(fields.iter().map(field)).join(", ")),
        }
    }
}
