//! The keywords of one call.

use std::path::PathBuf;
use std::str::FromStr;

use deosil::{Input, Source};
use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::input_error;

/// A file, or a name for messages and a text.
#[derive(FromPyObject)]
pub(crate) enum FileOrText {
    Text(String, String),
    File(PathBuf),
}

impl From<FileOrText> for Input {
    fn from(given: FileOrText) -> Self {
        match given {
            FileOrText::Text(name, text) => Self::Text(Source::new(name, text)),
            FileOrText::File(path) => Self::File(path),
        }
    }
}

/// Each keyword is taken once. `None` counts as not given.
pub(crate) struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub(crate) fn new(keywords: Bound<'py, PyDict>) -> Self {
        Self(keywords)
    }

    pub(crate) fn get<T: FromPyObjectOwned<'py>>(&self, key: &str) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(key)? else { return Ok(None) };
        self.0.del_item(key)?;
        if value.is_none() {
            return Ok(None);
        }
        value.extract::<T>().map(Some).map_err(|cause| {
            let text = value.repr().map(|text| text.to_string()).unwrap_or_default();
            let error = input_error(format!("{key} cannot be {}", deosil::base::wording::quoted(&text)));
            error.set_cause(value.py(), Some(cause.into()));
            error
        })
    }

    pub(crate) fn need<T: FromPyObjectOwned<'py>>(&self, key: &str) -> PyResult<T> {
        self.get(key)?.ok_or_else(|| missing(key))
    }

    /// False, or empty, if it is not given.
    pub(crate) fn or_default<T: FromPyObjectOwned<'py> + Default>(&self, key: &str) -> PyResult<T> {
        Ok(self.get(key)?.unwrap_or_default())
    }

    pub(crate) fn parsed<T: FromStr<Err: ToString>>(&self, key: &str) -> PyResult<Option<T>> {
        self.get::<String>(key)?.map(|text| text.parse().map_err(input_error)).transpose()
    }

    /// The one of `choices` that is named, in any case.
    pub(crate) fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> PyResult<Option<T>> {
        let Some(name) = self.get::<String>(key)? else { return Ok(None) };
        let chosen =
            choices.iter().find(|(own, _)| own.eq_ignore_ascii_case(&name)).map(|&(_, choice)| choice);
        chosen.map(Some).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
            input_error(format!(
                "{key} is one of {}, and not {}",
                names.join(", "),
                deosil::base::wording::quoted(&name)
            ))
        })
    }

    pub(crate) fn input(&self, key: &str) -> PyResult<Option<Input>> {
        Ok(self.get::<FileOrText>(key)?.map(Input::from))
    }

    pub(crate) fn needed_input(&self, key: &str) -> PyResult<Input> {
        self.need::<FileOrText>(key).map(Input::from)
    }

    /// Fails if more than one of `keys` is given, and is not false.
    pub(crate) fn at_most_one(&self, keys: &[&str]) -> PyResult<()> {
        let mut given = Vec::new();
        for &key in keys {
            let value = self.0.get_item(key)?;
            if value.is_some_and(|value| !value.is_none() && !matches!(value.extract(), Ok(false))) {
                given.push(key);
            }
        }
        match given[..] {
            [first, second, ..] => Err(input_error(format!("{first} cannot be used with {second}"))),
            _ => Ok(()),
        }
    }

    pub(crate) fn refuse_others(&self, verb: &str) -> PyResult<()> {
        match self.0.keys().iter().next() {
            Some(key) => Err(PyTypeError::new_err(format!(
                "{verb} got an unexpected keyword argument {}",
                key.repr()?
            ))),
            None => Ok(()),
        }
    }
}

pub(crate) fn missing(what: &str) -> PyErr {
    input_error(format!("{what} must be given"))
}

pub(crate) fn no_such_verb(verb: &str) -> PyErr {
    PyTypeError::new_err(format!("there is no verb {verb}"))
}
