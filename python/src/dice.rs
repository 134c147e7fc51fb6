//! The requests of `deosil.dice`.

use deosil::dice::{DesignRequest, GenerateRequest, Rules, SheetRequest, SolveRequest, SpellRequest};
use pyo3::prelude::*;

use crate::job::{Work, reporting, reporting_all};
use crate::keywords::{Keywords, no_such_verb};

pub(crate) fn work(verb: &str, given: &Keywords<'_>) -> PyResult<Work> {
    let groups = |key: &str| PyResult::Ok(Vec::from_iter(given.get::<String>(key)?));
    Ok(match verb {
        "solve" => {
            given.at_most_one(&["explain", "shared"])?;
            let mut request = SolveRequest::new(given.needed_input("words")?);
            request.rules = rules(given)?;
            request.all = given.or_default("all")?;
            request.explain = given.or_default("explain")?;
            reporting(move |context| request.run(context))
        }
        "generate" => {
            let mut request = GenerateRequest::default();
            request.words = given.input("words")?;
            request.dice = given.need("dice")?;
            request.faces = given.need("faces")?;
            request.include = groups("include")?;
            request.difficulty = given.parsed("difficulty")?;
            let mut sheet = SheetRequest::new(request, given.get("count")?.unwrap_or(1));
            sheet.title = given.get("title")?.unwrap_or(sheet.title);
            sheet.output = given.get("output")?;
            sheet.key = given.get("key")?;
            reporting_all(move |context| sheet.run(context))
        }
        "design" => {
            let mut request = DesignRequest::default();
            request.words = given.input("words")?;
            request.dice = given.need("dice")?;
            request.faces = given.need("faces")?;
            request.include = groups("include")?;
            request.same = groups("same")?;
            reporting(move |context| request.run(context))
        }
        "spell" => {
            let mut request = SpellRequest::new(given.need::<Vec<String>>("dice")?);
            request.words = given.input("words")?;
            request.same = groups("same")?;
            reporting(move |context| request.run(context))
        }
        _ => return Err(no_such_verb(verb)),
    })
}

/// Without `faces`, a die has any number.
fn rules(given: &Keywords<'_>) -> PyResult<Rules> {
    let mut rules = Rules::default().with_same(&given.or_default::<String>("same")?);
    rules = match given.get("faces")? {
        Some(faces) => rules.with_faces(faces),
        None => rules.with_any_faces(),
    };
    if let Some(dice) = given.get("dice")? {
        rules = rules.with_dice(dice);
    }
    if let Some(letters) = given.get::<String>("letters")? {
        rules = rules.with_letters(&letters);
    }
    Ok(if given.or_default("shared")? { rules.with_shared_letters() } else { rules })
}
