//! Cuts a few of a file's objects out as TOML of their own, so that a change among them need not parse all the rest.

use super::{
    error::Result,
    files::BYTE_ORDER_MARK,
    value::{Data, Field, Value},
};
use std::{ops::Range, sync::Arc};

/// The text from one object up to a later one.
pub struct Excerpt {
    /// In bytes, after any byte-order mark.
    pub span: Range<usize>,
    /// What makes a document of it. The closing holds one more object, which stands for the one after the span.
    opening: &'static str,
    closing: &'static str,
}

impl Excerpt {
    /// There is none for a range that holds the last object, as nothing tells where that ends.
    pub fn of(file: &Parsed, objects: Range<usize>) -> Option<Self> {
        let start = |index: usize| Some(file.objects().get(index)?.at.offset as usize);
        let span = start(objects.start)?..start(objects.end)?;
        let (opening, closing) = match [span.start, span.end].map(|at| file.body().as_bytes().get(at).copied()) {
            [Some(b'{'), Some(b'{')] => ("objects = [", "{}]"),
            [Some(b'['), Some(b'[')] => ("", "[[objects]]"),
            _ => return None,
        };
        Some(Self { span, opening, closing })
    }

    pub fn wrapped(&self, text: &str) -> String {
        [self.opening, text, self.closing].concat()
    }

    pub fn unwrapped<'a>(&self, document: &'a str) -> Option<&'a str> {
        document.strip_prefix(self.opening)?.trim_end().strip_suffix(self.closing)
    }

    /// The objects that `text` would be in the span's place, unless it would be anything else as well.
    fn objects_in(&self, text: &str, file: u32) -> Option<Vec<Value>> {
        let root = Value::parse(&self.wrapped(text), file).ok()?;
        let [Field { value, .. }] = root.fields() else { return None };
        let (next, objects) = value.list().ok()?.split_last()?;
        let placed = |object: &Value| object.moved(&|offset| offset + self.span.start - self.opening.len());
        (next.at.offset as usize == self.opening.len() + text.len()).then(|| objects.iter().map(placed).collect())
    }
}

/// A file's text, and what it says.
#[derive(Clone)]
pub struct Parsed {
    text: Arc<str>,
    pub root: Value,
}

impl Parsed {
    pub fn new(text: Arc<str>, file: u32) -> Result<Self> {
        Ok(Self { root: Value::parse(text.trim_start_matches(BYTE_ORDER_MARK), file)?, text })
    }

    /// The same as [`Self::new`] gives, but sooner if only some objects differ.
    pub fn changed_to(&self, text: Arc<str>) -> Result<Self> {
        if text == self.text {
            return Ok(self.clone());
        }
        match self.spliced(text.trim_start_matches(BYTE_ORDER_MARK)) {
            Some(root) => Ok(Self { text, root }),
            None => Self::new(text, self.root.at.file),
        }
    }

    fn body(&self) -> &str {
        self.text.trim_start_matches(BYTE_ORDER_MARK)
    }

    fn objects(&self) -> &[Value] {
        self.root.list_in("objects").unwrap_or_default()
    }

    fn spliced(&self, new: &str) -> Option<Value> {
        let (old, objects, file) = (self.body(), self.objects(), self.root.at.file);
        let same_start = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
        let [old_rest, new_rest] = [old, new].map(|text| text.as_bytes()[same_start..].iter().rev());
        let same_end = old_rest.zip(new_rest).take_while(|(old, new)| old == new).count();

        // Up to its first key the first object is as it was, and so is the place of a header that names the list.
        let is_begun = |object: &Value| object.fields().first().is_some_and(|it| it.at.offset as usize <= same_start);
        let first = objects.iter().rposition(is_begun)?;
        let end = objects.iter().position(|object| object.at.offset as usize >= old.len() - same_end)?;
        let excerpt = Excerpt::of(self, first..end).filter(|_| first < end)?;
        let (span, moved) = (&excerpt.span, |offset: usize| offset + new.len() - old.len());
        excerpt.objects_in(old.get(span.clone())?, file)?;
        let between = excerpt.objects_in(new.get(span.start..moved(span.end))?, file)?;

        let after = objects[end..].iter().map(|object| object.moved(&moved));
        let list = Data::List(objects[..first].iter().cloned().chain(between).chain(after).collect());
        let field = |field: &Field| match &*field.key {
            "objects" => Field { value: Value { at: field.value.at, data: list.clone() }, ..field.clone() },
            _ => field.moved(&|offset| if offset < span.end { offset } else { moved(offset) }),
        };
        Some(Value { at: self.root.at, data: Data::Table(self.root.fields().iter().map(field).collect()) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [&str; 2] = [
        "version = 1\ncolors.a = '#102030'\nobjects = [\n  { name = 'é', at = [1, 2, 3] }, # One.\n  {},\n  \
         { overrides.'a/b'.color = 'a' }, { box = [1, 1, 1] },\n  { name = 'last' }\n]\ncolors.b = '#405060'\n[sun]\nlux = 2\n",
        "\u{feff}version = 1\r\n[[objects]]\r\nname = 'é' # One.\r\n  [[objects]]\r\n[objects.overrides.a]\r\nhidden = true\r\n\
         [[objects]]\r\nat = [1, 2, 3]\r\n[colors]\r\na = '#102030'\r\n[[objects]]\r\nseed = 4\r\n[[objects]]\r\n[sun]\r\nlux = 2\r\n",
    ];
    const SCRAPS: &str =
        "| |\n|#|'|'''|1|è|,|{|}|[|]|{ a = 1 },|, b = 2|b = 2\n|[[objects]]\n|[sun]\n|[objects.c]\n|]\nc = [";

    /// Places too, and the very same fault where there is one.
    #[test]
    fn a_changed_text_reads_as_it_would_afresh() {
        let (mut rng, scraps) = (fastrand::Rng::with_seed(1), Vec::from_iter(SCRAPS.split('|')));
        for file in FILES {
            let (before, mut spliced) = (Parsed::new(file.into(), 0).unwrap(), 0);
            for _ in 0..5000 {
                let mut text = file.to_owned();
                for _ in 0..rng.u8(1..3) {
                    let start = text.floor_char_boundary(rng.usize(..text.len()));
                    let end = text.floor_char_boundary(start + [0, 0, 1, 3, 20][rng.usize(..5)]);
                    text.replace_range(start..end, scraps[rng.usize(..scraps.len())]);
                }
                spliced += usize::from(before.spliced(text.trim_start_matches(BYTE_ORDER_MARK)).is_some());
                let [changed, afresh] = [before.changed_to(text.as_str().into()), Parsed::new(text.as_str().into(), 0)]
                    .map(|parsed| format!("{:?}", parsed.map(|parsed| parsed.root)));
                assert_eq!(changed, afresh, "{text}");
            }
            assert!(spliced > 100, "only {spliced} were spliced");
        }
    }
}
