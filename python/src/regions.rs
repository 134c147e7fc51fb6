//! The requests of `deosil.regions`.

use deosil::Input;
use deosil::regions::{
    CheckRequest, CountRequest, Decimal, InfoRequest, MapChoice, Sizes, SolveRequest, Wanted,
};
use pyo3::prelude::*;

use crate::input_error;
use crate::job::{Work, keeping, reporting};
use crate::keywords::{FileOrText, Keywords, missing, no_such_verb};

pub(crate) fn work(verb: &str, given: &Keywords<'_>) -> PyResult<Work> {
    let map = map(given)?;
    Ok(match verb {
        "solve" => {
            given.at_most_one(&["from_", "compact"])?;
            let mut request = SolveRequest::new(map, wanted(given)?);
            request.compact = given.or_default("compact")?;
            request.from = given.input("from_")?;
            request.output = given.or_default("output")?;
            if matches!(request.wanted.sizes, Sizes::Unstated) && request.from.is_none() {
                return Err(missing("parts, sizes or from_"));
            }
            keeping(move |context| request.run_keeping_report(context))
        }
        "count" => {
            let request = CountRequest::new(map, given.need("parts")?);
            reporting(move |context| request.run(context))
        }
        "info" => {
            let mut request = InfoRequest::new(map);
            request.output = given.get("output")?;
            reporting(move |context| request.run(context))
        }
        "check" => {
            let mut request = CheckRequest::new(map, given.needed_input("assignment")?);
            request.wanted = wanted(given)?;
            reporting(move |context| request.run(context))
        }
        _ => return Err(no_such_verb(verb)),
    })
}

fn map(given: &Keywords<'_>) -> PyResult<MapChoice> {
    let mut map = match given.need("map")? {
        FileOrText::File(size_or_file) => MapChoice::from(size_or_file),
        text => Input::from(text).into(),
    };
    map.weight = given.get("weight")?;
    map.id = given.get("id")?;
    map.nodes = given.input("nodes")?;
    map.join_islands = given.or_default("join_islands")?;
    Ok(map)
}

fn wanted(given: &Keywords<'_>) -> PyResult<Wanted> {
    given.at_most_one(&["parts", "sizes"])?;
    let size = |text: &String| text.parse::<Decimal>().map_err(input_error);
    let mut wanted = Wanted::from(match (given.get("parts")?, given.get::<Vec<String>>("sizes")?) {
        (Some(parts), _) => Sizes::Equal(parts),
        (None, Some(sizes)) => Sizes::Decimals(sizes.iter().map(size).collect::<PyResult<_>>()?),
        (None, None) => Sizes::Unstated,
    });
    wanted.tolerance = given.parsed("tolerance")?;
    wanted.pin = given.or_default("pin")?;
    wanted.pins = given.input("pins")?;
    Ok(wanted)
}
