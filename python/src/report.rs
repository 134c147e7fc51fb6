//! A report of any verb. Its text and its picture are made only if they are asked for.

use deosil::{cache, codes, contest, dice, merge, regions, twisty};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde_json::Value;

/// What differs between the reports.
pub(crate) trait Shown: deosil::Report + Send + Sync + 'static {
    fn svg(&self) -> Option<String> {
        None
    }

    /// What the command writes to a file, and so is no field of its JSON.
    fn tree(&self) -> Option<&str> {
        None
    }
}

/// The same, with the type of the report forgotten.
trait AnyReport: Send + Sync {
    fn fields(&self) -> serde_json::Result<Value>;
    fn text(&self) -> String;
    fn json(&self) -> String;
    fn svg(&self) -> Option<String>;
}

impl<R: Shown> AnyReport for R {
    fn fields(&self) -> serde_json::Result<Value> {
        let mut fields = serde_json::to_value(self)?;
        if let Some(tree) = self.tree() {
            fields["tree"] = tree.into();
        }
        Ok(fields)
    }

    fn text(&self) -> String {
        deosil::Report::text(self)
    }

    fn json(&self) -> String {
        deosil::Report::json(self)
    }

    fn svg(&self) -> Option<String> {
        Shown::svg(self)
    }
}

#[pyclass(frozen, module = "deosil._native")]
pub(crate) struct Report(Box<dyn AnyReport>);

impl<R: Shown> From<R> for Report {
    fn from(report: R) -> Self {
        Self(Box::new(report))
    }
}

#[pymethods]
impl Report {
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let fields = self.0.fields().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        Ok(pythonize::pythonize(py, &fields)?)
    }

    fn text(&self) -> String {
        self.0.text()
    }

    fn json(&self) -> String {
        self.0.json()
    }

    fn svg(&self, py: Python<'_>) -> Option<String> {
        py.detach(|| self.0.svg())
    }
}

impl Shown for twisty::CensusReport {
    fn svg(&self) -> Option<String> {
        Some(self.chart())
    }
}

impl Shown for twisty::DrawReport {
    fn svg(&self) -> Option<String> {
        self.drawing.as_ref().map(|drawing| drawing.figure.svg())
    }
}

impl Shown for codes::StrategyReport {
    fn svg(&self) -> Option<String> {
        self.figures.as_ref().map(codes::TreeFigures::chart)
    }

    fn tree(&self) -> Option<&str> {
        self.tree()
    }
}

impl Shown for codes::CheckReport {
    fn svg(&self) -> Option<String> {
        self.figures.as_ref().map(codes::TreeFigures::chart)
    }
}

impl Shown for regions::SolveReport {
    fn svg(&self) -> Option<String> {
        String::from_utf8(self.write(regions::Format::Svg).ok()?).ok()
    }
}

impl Shown for merge::MergeReport {
    fn svg(&self) -> Option<String> {
        if let Self::Strategy(report) = self { Shown::svg(report) } else { None }
    }

    fn tree(&self) -> Option<&str> {
        if let Self::Strategy(report) = self { report.tree() } else { None }
    }
}

impl Shown for twisty::SolveReport {}
impl Shown for twisty::ApplyReport {}
impl Shown for twisty::InfoReport {}
impl Shown for twisty::ScrambleReport {}
impl Shown for twisty::CheckReport {}
impl Shown for twisty::ConvertReport {}
impl Shown for twisty::Builtin {}
impl Shown for codes::SolveReport {}
impl Shown for codes::ReviewReport {}
impl Shown for codes::PlayReport {}
impl Shown for dice::SolveReport {}
impl Shown for dice::GenerateReport {}
impl Shown for dice::DesignReport {}
impl Shown for dice::SpellReport {}
impl Shown for regions::CountReport {}
impl Shown for regions::CheckReport {}
impl Shown for regions::InfoReport {}
impl Shown for contest::StatementReport {}
impl Shown for contest::SolveReport {}
impl Shown for contest::CheckReport {}
impl Shown for contest::GenerateReport {}
impl Shown for cache::CacheReport {}
