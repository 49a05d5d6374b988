//! Damage that keeps a document's syntax, so that it gets past the JSON or TOML parser.

use crate::{Target, join, split};
use fastrand::Rng;
use serde_json::{Value, json};

/// What an input's document is written in.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Json,
    Toml,
    Bytes,
}

/// Makes damaged copies of a target's inputs.
pub struct Mutator {
    syntax: Syntax,
    /// Each field of the seeds' documents, at any depth, with the name of the field that it is in.
    fields: Vec<(String, String, Value)>,
    odd: Vec<Value>,
}

impl Mutator {
    /// Learns the format's words from the target's seeds.
    pub fn new(target: &Target) -> Self {
        let numbers = json!([-1, 0, 0.5, 1e-40, 1e-9, 1e-3, 255, 65536, 1e9, -1e9, 3e38, 1e300, u32::MAX, i64::MAX]);
        let others = json!([null, true, [], {}, u64::MAX, "", "é", "\u{1b}[2J\u{9b}", "../..", "%00%ff", "data:,"]);
        let odd = [numbers, others].iter().flat_map(Value::as_array).flatten().cloned().collect();
        let mut mutator = Self { syntax: target.syntax, fields: Vec::new(), odd };
        for document in target.seeds().iter().filter_map(|seed| target.syntax.read(split(seed).0)) {
            mutator.learn("", &document);
        }
        mutator
    }

    fn learn(&mut self, within: &str, value: &Value) {
        value.as_array().into_iter().flatten().for_each(|item| self.learn(within, item));
        for (key, value) in value.as_object().into_iter().flatten() {
            self.fields.push((within.into(), key.clone(), value.clone()));
            self.learn(key, value);
        }
    }

    /// The input with one change, which `seed` decides.
    pub fn mutated(&self, input: &[u8], seed: u64) -> Vec<u8> {
        let (mut random, (document, attachment)) = (Rng::with_seed(seed), split(input));
        match self.syntax.read(document) {
            Some(_) if !attachment.is_empty() && random.u8(..3) == 0 => join(document, &scratched(attachment, random)),
            Some(mut tree) => {
                self.change("", &mut tree, &mut random);
                self.syntax.write(&tree).map_or_else(|| scratched(input, random), |text| join(&text, attachment))
            }
            None => scratched(input, random),
        }
    }

    fn change(&self, name: &str, value: &mut Value, random: &mut Rng) {
        let (choice, at) = (random.u8(..12), random.usize(..));
        match value {
            Value::Array(items) if !items.is_empty() && choice > 0 => match (choice, at % items.len()) {
                (1, at) => drop(items.remove(at)),
                (2, at) => items.push(items[at].clone()),
                (_, at) => self.change(name, &mut items[at], random),
            },
            Value::Object(fields) if !fields.is_empty() && choice > 0 => {
                let key = fields.keys().nth(at % fields.len()).cloned().unwrap_or_default();
                match choice {
                    1 => drop(fields.shift_remove(&key)),
                    2 | 3 => fields.extend(self.field(random, |within, _| within == name)),
                    _ => self.change(&key, &mut fields[&key], random),
                }
            }
            _ => {
                let other = match random.u8(..8) {
                    0 | 1 => self.field(random, |_, key| key == name).map(|(_, value)| value),
                    2 => self.field(random, |_, _| true).map(|(key, _)| key.into()),
                    3 | 4 if value.is_number() => Some(random.u8(..13).into()),
                    _ => None,
                };
                *value = other.unwrap_or_else(|| self.odd[at % self.odd.len()].clone());
            }
        }
    }

    /// A field that `suits`, by the name of its holder and its own, if there is one. Otherwise any.
    fn field(&self, random: &mut Rng, suits: impl Fn(&str, &str) -> bool) -> Option<(String, Value)> {
        let suitable = Vec::from_iter(self.fields.iter().filter(|(within, key, _)| suits(within, key)));
        let (_, key, value) = random.choice(suitable).or_else(|| random.choice(&self.fields))?;
        Some((key.clone(), value.clone()))
    }
}

impl Syntax {
    fn read(self, document: &[u8]) -> Option<Value> {
        match self {
            Self::Json => serde_json::from_slice(document).ok(),
            Self::Toml => toml::from_slice(document).ok(),
            Self::Bytes => None,
        }
    }

    fn write(self, tree: &Value) -> Option<Vec<u8>> {
        if self == Self::Toml { toml::to_string(tree).ok() } else { Some(tree.to_string()) }.map(String::into_bytes)
    }
}

/// Headers come first and matter most, so early bytes are hit more often.
fn scratched(bytes: &[u8], mut random: Rng) -> Vec<u8> {
    let (mut bytes, reach) = (bytes.to_vec(), random.usize(..=bytes.len()));
    let at = random.usize(..=reach);
    let stretch = at..bytes.len().min(at + random.usize(1..=4));
    match random.u8(..16) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(stretch)),
        2..8 => bytes[stretch].fill([0, 0x1b, 0x7f, 0xff, b'9'][random.usize(..5)]),
        _ => bytes[stretch].iter_mut().take(1).for_each(|byte| *byte = random.u8(..)),
    }
    bytes
}
