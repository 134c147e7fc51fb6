//! `deosil._native`: it turns keywords into a request of the library, and runs that beside the interpreter.
//!
//! The package's Python files have the signatures, and make Python's values plain before they come here.

mod codes;
mod dice;
mod job;
mod keywords;
mod others;
mod regions;
mod report;
mod twisty;

use std::ffi::OsString;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::job::{Job, Work};
use crate::keywords::Keywords;

pyo3::import_exception!(deosil._result, InputError);

fn input_error(error: impl ToString) -> PyErr {
    InputError::new_err(error.to_string())
}

fn work_of(verb: &str, given: &Keywords<'_>) -> PyResult<Work> {
    match verb.split_once(' ') {
        Some(("twisty", verb)) => twisty::work(verb, given),
        Some(("codes", verb)) => codes::work(verb, given),
        Some(("dice", verb)) => dice::work(verb, given),
        Some(("regions", verb)) => regions::work(verb, given),
        _ => others::work(verb, given),
    }
}

/// The flags of every command, once they are read.
#[pyclass(frozen, module = "deosil._native")]
struct Limits(Arc<deosil_command::Limits>);

#[pymethods]
impl Limits {
    #[new]
    fn new(flags: Vec<String>) -> PyResult<Self> {
        Ok(Self(Arc::new(deosil_command::Limits::parse(flags).map_err(input_error)?)))
    }
}

/// Starts `verb`, such as `twisty solve`. It takes the entries out of `keywords`.
#[pyfunction]
fn start(verb: &str, keywords: Bound<'_, PyDict>, limits: &Limits, wants_progress: bool) -> PyResult<Job> {
    let given = Keywords::new(keywords);
    let work = work_of(verb, &given)?;
    given.refuse_others(verb)?;
    Job::start(work, limits.0.clone(), wants_progress)
}

/// Runs the `deosil` command, and gives its exit code. `program` starts it again.
#[pyfunction]
fn command(py: Python<'_>, arguments: Vec<OsString>, program: Vec<OsString>) -> u8 {
    py.detach(|| deosil_command::run(arguments, Some(program)))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(start, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)?;
    module.add_class::<Job>()?;
    module.add_class::<Limits>()?;
    module.add_class::<report::Report>()?;
    module.add_class::<twisty::Puzzle>()?;
    module.add_class::<twisty::Solver>()
}
