//! A request's use of the host's files. It remembers the inputs, so that no output replaces one.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use deosil_base::{Allowance, Error, Result, Source};

use super::output::Output;
use crate::host::{FileContent, Files, Host};
use crate::input::Input;

pub(crate) struct JobFiles<'a> {
    host: &'a dyn Host,
    files: &'a dyn Files,
    allowance: Allowance,
    /// The files on disk that have been read, or that hold a checkpoint.
    inputs: RefCell<Vec<PathBuf>>,
    outputs: RefCell<Vec<PathBuf>>,
}

impl<'a> JobFiles<'a> {
    pub(super) fn new(host: &'a dyn Host, allowance: Allowance) -> Self {
        Self { host, files: host.files(), allowance, inputs: RefCell::default(), outputs: RefCell::default() }
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.files.exists(path)
    }

    pub(crate) fn read(&self, input: &Input) -> Result<Source> {
        match input {
            Input::File(path) => self.read_file(path),
            Input::Text(source) => Ok(source.clone()),
        }
    }

    pub(crate) fn read_file(&self, path: &Path) -> Result<Source> {
        let file = self.read_bytes(path)?;
        Source::from_bytes(file.name, file.bytes)
    }

    pub(crate) fn read_bytes(&self, path: &Path) -> Result<FileContent> {
        // A device or a pipe, such as a terminal, can be both read and written.
        if let Some(input) = self.files.on_disk(path).filter(|input| input.is_file()) {
            self.inputs.borrow_mut().push(input);
        }
        let file = self.files.read_up_to(path, self.allowance.bytes_left().min(Source::MAX_BYTES))?;
        self.allowance.afford(&format!("reading {}", file.name), Source::bytes_to_decode(&file.bytes))?;
        Ok(file)
    }

    /// The place on disk of a checkpoint. No later output may replace it.
    pub(super) fn claim_checkpoint(&self, path: &Path) -> Result<PathBuf> {
        let on_disk = self
            .files
            .on_disk(path)
            .filter(|_| path != Path::new("-"))
            .ok_or_else(|| Error::new("--checkpoint needs a file on disk"))?;
        self.inputs.borrow_mut().push(on_disk.clone());
        // Messages give the name as it was typed. But replacing a link would leave its target behind.
        let is_plain = !path.is_symlink() && crate::store::resolved(path) == on_disk;
        Ok(if is_plain { path.to_owned() } else { on_disk })
    }

    pub(crate) fn create_folder(&self, path: &Path) -> Result<()> {
        self.files.create_folder(path)
    }

    /// Begins a file, which may replace an input.
    pub(crate) fn replace(&self, path: &Path) -> Result<Output<'a>> {
        if path == Path::new("-") {
            return Err(Error::new("--output needs a file, not `-`: standard output carries the answer"));
        }
        Output::begin(self.host, path)
    }

    /// Begins a file, unless that would replace an input.
    pub(crate) fn output(&self, path: &Path) -> Result<Output<'a>> {
        let output = self.replace(path)?;
        let Some(target) = self.files.on_disk(path) else { return Ok(output) };
        // A device or a pipe can take several outputs.
        if self.outputs.borrow().contains(&target) && (target.is_file() || !target.exists()) {
            return Err(Error::new(format!("{} is named for two outputs", path.display())));
        }
        if self.inputs.borrow().contains(&target) {
            return Err(Error::new(format!("writing {} would replace an input", path.display())));
        }
        self.outputs.borrow_mut().push(target);
        Ok(output)
    }

    pub(crate) fn optional_output(&self, path: Option<&Path>) -> Result<Option<Output<'a>>> {
        path.map(|path| self.output(path)).transpose()
    }

    pub(crate) fn optional_svg(&self, path: Option<&Path>) -> Result<Option<Output<'a>>> {
        if let Some(path) = path
            && path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("svg"))
        {
            return Err(Error::new(format!("the picture is SVG, so {} should end in .svg", path.display())));
        }
        self.optional_output(path)
    }
}
