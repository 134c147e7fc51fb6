//! The fields of one JSON object.

use std::borrow::Cow;

use deosil_base::{Error, Result};

use super::attributes::Record;
use super::raw_json::Document;
use crate::model::Meter;

/// One serves for many objects in turn, which spares an allocation for each.
pub(super) struct Object<'a> {
    pub(super) document: &'a Document<'a>,
    text: &'a str,
    pub(super) fields: Vec<(Cow<'a, str>, &'a str)>,
}

impl<'a> Object<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        Self { document, text: document.root(), fields: Vec::new() }
    }

    /// Becomes an object without fields, whose errors point at `text`.
    pub(super) fn clear(&mut self, text: &'a str) {
        self.text = text;
        self.fields.clear();
    }

    /// Becomes the object in `text`. Errors call it `what`.
    pub(super) fn fill(&mut self, text: &'a str, what: &str, meter: &mut Meter) -> Result<()> {
        let counted_already = self.fields.capacity();
        self.clear(text);
        self.document.each_field(text, what, |name, value| {
            let is_further = self.fields.len() >= counted_already;
            meter.step(if is_further { size_of::<(Cow<'_, str>, &str)>() + name.len() } else { 0 })?;
            self.fields.push((name, value));
            Ok(())
        })
    }

    /// Of two fields with one name the last counts, as in Python.
    pub(super) fn get(&self, name: &str) -> Option<&'a str> {
        self.fields.iter().rfind(|field| field.0 == name).map(|field| field.1)
    }

    pub(super) fn field(&self, name: &str) -> Result<&'a str> {
        self.get(name).ok_or_else(|| self.lacks(name))
    }
}

impl Record for Object<'_> {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| &*field.0)
    }

    fn text(&self, name: &str) -> Option<Cow<'_, str>> {
        Some(match self.get(name)? {
            "null" => "".into(),
            value if value.starts_with('"') => self.document.string(value).unwrap_or(value.into()),
            value => self.document.written(value).into(),
        })
    }

    fn locate(&self, name: Option<&str>, error: Error) -> Error {
        self.document.locate(name.and_then(|name| self.get(name)).unwrap_or(self.text), error)
    }
}
