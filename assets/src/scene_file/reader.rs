//! Lets serde read a [`Value`], so that each fault has the place of the very key or value that caused it.

use super::{
    error::{Fault, Result},
    value::{Data, Field, Value},
};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, Visitor,
    value::{MapAccessDeserializer, SeqDeserializer},
};

impl Value {
    /// Refuses fields that a `T` does not have.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        self.read_beside(&[])
    }

    /// The same, but for fields that something else reads.
    pub fn read_beside<T: DeserializeOwned>(&self, others: &[&str]) -> Result<T> {
        T::deserialize(Reader { value: self, others: Some(others) })
    }

    /// Reads the fields that a `T` has, and passes over the rest.
    pub fn read_some<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(Reader { value: self, others: None })
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    value: &'a Value,
    /// The keys that are not this reader's business. `None` stands for all that it does not know.
    others: Option<&'a [&'a str]>,
}

impl<'a> Reader<'a> {
    fn of(value: &'a Value) -> Self {
        Self { value, others: Some(&[]) }
    }
}

impl<'a> IntoDeserializer<'_, Fault> for Reader<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let read = match &self.value.data {
            &Data::Flag(flag) => visitor.visit_bool(flag),
            &Data::Number(number) if number.fract() == 0.0 => visitor.visit_i64(number as i64),
            &Data::Number(number) => visitor.visit_f64(number),
            Data::Text(text) => visitor.visit_str(text),
            Data::List(all) => {
                let mut items = SeqDeserializer::new(all.iter().map(Reader::of));
                let too_many = |_| Fault::new(format!("a list of {} is too long here", all.len()));
                visitor.visit_seq(&mut items).and_then(|read| items.end().map(|()| read).map_err(too_many))
            }
            Data::Table(fields) => visitor.visit_map(Fields::new(fields.iter())),
        };
        read.map_err(|fault| fault.or_at(self.value.at))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, own: &'static [&str], visitor: V) -> Result<V::Value> {
        self.others.map_or(Ok(()), |others| self.value.allow_only(&[own, others]))?;
        let fields = self.value.table()?.iter().filter(|field| own.contains(&&*field.key));
        visitor.visit_map(Fields::new(fields)).map_err(|fault| fault.or_at(self.value.at))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, kinds: &'static [&str], visitor: V) -> Result<V::Value> {
        let read = match &self.value.data {
            Data::Text(kind) => visitor.visit_enum(kind.to_lowercase().into_deserializer()),
            Data::Table(one) if one.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Fields::new(one.iter())))
            }
            _ => Err(Fault::custom(format!("expected one of {}", kinds.join(", ")))),
        };
        read.map_err(|fault| fault.or_at(self.value.at))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct seq
        tuple tuple_struct map identifier ignored_any
    }
}

struct Fields<'a, I> {
    rest: I,
    current: Option<&'a Field>,
}

impl<I> Fields<'_, I> {
    fn new(rest: I) -> Self {
        Self { rest, current: None }
    }
}

impl<'de, 'a, I: Iterator<Item = &'a Field>> MapAccess<'de> for Fields<'a, I> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.current = self.rest.next();
        let read =
            |field: &Field| seed.deserialize(field.key.into_deserializer()).map_err(|it: Fault| it.or_at(field.at));
        self.current.map(read).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let Field { key, value, .. } = self.current.expect("serde asks for a key before its value");
        seed.deserialize(Reader::of(value)).map_err(|fault| fault.or_at(value.at).in_field(key))
    }
}
