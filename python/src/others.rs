//! The requests of `deosil.contest`, `deosil.cache` and `deosil.merge`.

use std::path::PathBuf;

use deosil::contest::{CheckRequest, GenerateRequest, Problem, SolveRequest, StatementRequest};
use deosil::merge::MergeRequest;
use deosil::{Input, cache};
use pyo3::prelude::*;

use crate::job::{Work, reporting, reporting_all};
use crate::keywords::{FileOrText, Keywords, missing, no_such_verb};

pub(crate) fn work(verb: &str, given: &Keywords<'_>) -> PyResult<Work> {
    let problem = || given.parsed::<Problem>("problem")?.ok_or_else(|| missing("problem"));
    Ok(match verb {
        "contest statement" => {
            let request = StatementRequest::new(problem()?);
            reporting(move |_| Ok(request.run()))
        }
        "contest solve" => {
            let request = SolveRequest::new(problem()?, given.needed_input("input")?);
            reporting(move |context| request.run(context))
        }
        "contest check" => {
            let request =
                CheckRequest::new(problem()?, given.needed_input("input")?, given.needed_input("output")?);
            reporting(move |context| request.run(context))
        }
        "contest generate" => {
            let mut request = GenerateRequest::new(problem()?, given.need::<PathBuf>("output")?);
            request.count = given.need("count")?;
            request.force = given.or_default("force")?;
            reporting(move |context| request.run(context))
        }
        "cache list" => {
            Box::new(|worker| worker.limits.cache().map(|folder| worker.report(cache::list(&folder))))
        }
        "cache clear" => {
            Box::new(|worker| cache::clear(&worker.limits.cache()?).map(|report| worker.report(report)))
        }
        "merge" => {
            let mut request =
                MergeRequest::new(given.need::<Vec<FileOrText>>("shards")?.into_iter().map(Input::from));
            request.output = given.get("output")?;
            reporting_all(move |context| request.run(context))
        }
        _ => return Err(no_such_verb(verb)),
    })
}
