//! Walks through JSON without building a tree. Values stay slices of the text, so that errors can point at them.

use std::borrow::Cow;
use std::fmt;

use deosil_base::{Error, Result, Source};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::model::Meter;

/// What Python writes, and JSON lacks.
const NOT_NUMBERS: [&str; 3] = ["NaN", "Infinity", "-Infinity"];

pub(super) struct Document<'a> {
    source: &'a Source,
    /// The source's text, or a mended copy of the same length.
    text: Cow<'a, str>,
}

impl<'a> Document<'a> {
    pub(super) fn new(source: &'a Source, meter: &mut Meter) -> Result<Self> {
        let mut text = Cow::Borrowed(source.text());
        if NOT_NUMBERS[..2].iter().any(|word| text.contains(word)) {
            meter.step(text.len())?;
            text = Cow::Owned(without_nan(&text));
        }
        Ok(Self { source, text })
    }

    /// The whole of it, which is not yet known to be valid.
    pub(super) fn root(&self) -> &str {
        self.text.trim()
    }

    /// The same stretch of the source.
    pub(super) fn written(&self, value: &str) -> &'a str {
        &self.source.text()[self.offset(value)..][..value.len()]
    }

    fn offset(&self, value: &str) -> usize {
        value.as_ptr().addr() - self.text.as_ptr().addr()
    }

    pub(super) fn error(&self, value: &str, message: impl Into<String>) -> Error {
        self.locate(value, Error::new(message))
    }

    pub(super) fn locate(&self, value: &str, error: Error) -> Error {
        self.source.locate(self.written(value), error)
    }

    /// Shows `visit` each item of a list. Errors call the list `what`.
    pub(super) fn each_item<'v>(
        &self,
        list: &'v str,
        what: &str,
        mut visit: impl FnMut(&'v str) -> Result<()>,
    ) -> Result<()> {
        if !list.starts_with('[') {
            return Err(self.error(list, format!("expected {what}, as a list")));
        }
        self.walk(list, &mut |_, item| visit(item))
    }

    /// Shows `visit` the name and the value of each field of an object. Errors call the object `what`.
    pub(super) fn each_field<'v>(
        &self,
        object: &'v str,
        what: &str,
        mut visit: impl FnMut(Cow<'v, str>, &'v str) -> Result<()>,
    ) -> Result<()> {
        if !object.starts_with('{') {
            return Err(self.error(object, format!("expected {what}, as an object in braces")));
        }
        self.walk(object, &mut |name, value| visit(self.string(name)?, value))
    }

    /// What a string says. `value` begins with a quotation mark.
    pub(super) fn string<'v>(&self, value: &'v str) -> Result<Cow<'v, str>> {
        if !value.contains('\\') {
            return Ok(Cow::Borrowed(&value[1..value.len() - 1]));
        }
        serde_json::from_str(value).map(Cow::Owned).map_err(|error| self.syntax_error(value, &error))
    }

    fn walk<'v>(&self, value: &'v str, visit: Visit<'_, 'v>) -> Result<()> {
        let mut walker = Walker { visit, failure: None };
        let mut parser = serde_json::Deserializer::from_str(value);
        let ending = parser.deserialize_any(&mut walker).and_then(|()| parser.end());
        ending.map_err(|error| walker.failure.unwrap_or_else(|| self.syntax_error(value, &error)))
    }

    fn syntax_error(&self, value: &str, error: &serde_json::Error) -> Error {
        let line = value.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(value);
        let column = (0..error.column()).rfind(|&at| line.is_char_boundary(at)).unwrap_or(0);
        let cause = error.to_string();
        let cause = cause.split(" at line").next().unwrap_or("");
        self.error(&line[column..], format!("this is not valid JSON: {cause}"))
    }
}

/// Takes a name, which is empty in a list, and a value.
type Visit<'a, 'v> = &'a mut dyn FnMut(&'v str, &'v str) -> Result<()>;

struct Walker<'a, 'v> {
    visit: Visit<'a, 'v>,
    /// Serde passes on only errors of its own.
    failure: Option<Error>,
}

impl<'v> Walker<'_, 'v> {
    fn show<E: de::Error>(&mut self, name: &'v str, value: &'v RawValue) -> Result<(), E> {
        (self.visit)(name, value.get()).map_err(|failure| {
            self.failure = Some(failure);
            E::custom("refused")
        })
    }
}

impl<'v> Visitor<'v> for &mut Walker<'_, 'v> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'v>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.show("", item)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'v>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some((name, value)) = fields.next_entry::<&RawValue, _>()? {
            self.show(name.get(), value)?;
        }
        Ok(())
    }
}

/// Each of [`NOT_NUMBERS`] becomes an empty list of the same length.
fn without_nan(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let mut in_string = false;
    let mut at = 0;
    while at < bytes.len() {
        match bytes[at] {
            b'\\' if in_string => at += 1,
            b'"' => in_string = !in_string,
            b'N' | b'I' | b'-' if !in_string => {
                if let Some(word) = NOT_NUMBERS.iter().find(|word| bytes[at..].starts_with(word.as_bytes())) {
                    bytes[at..at + word.len()].fill(b' ');
                    bytes[at] = b'[';
                    bytes[at + word.len() - 1] = b']';
                }
            }
            _ => {}
        }
        at += 1;
    }
    String::from_utf8(bytes).expect("only ASCII was changed")
}
