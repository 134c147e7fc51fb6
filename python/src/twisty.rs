//! The requests of `deosil.twisty`.

use std::ops::ControlFlow;
use std::sync::Arc;

use deosil::twisty::{
    Animation, ApplyRequest, CensusRequest, CheckRequest, ConvertRequest, Definition, DrawRequest, Format,
    Holding, InfoRequest, Metric, Positions, ScrambleRequest, Solutions, SolveEvent, SolveRequest,
};
use deosil::{Error, Input};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::input_error;
use crate::job::{Event, Work, keeping, reporting, reporting_all};
use crate::keywords::{FileOrText, Keywords, missing, no_such_verb};

const METRICS: [(&str, Metric); 4] =
    [("turn", Metric::Turn), ("step", Metric::Step), ("htm", Metric::Turn), ("qtm", Metric::Step)];
const FORMATS: [(&str, Format); 4] =
    [("toml", Format::Toml), ("tws", Format::Tws), ("kpuzzle", Format::KPuzzle), ("json", Format::KPuzzle)];

#[pyclass(frozen, module = "deosil._native")]
pub(crate) struct Puzzle(Arc<deosil::twisty::Puzzle>);

#[pymethods]
impl Puzzle {
    #[new]
    fn new(
        py: Python<'_>,
        name: &str,
        moves: Vec<(String, Vec<usize>)>,
        goal: Vec<String>,
    ) -> PyResult<Self> {
        let goal: Vec<&str> = goal.iter().map(String::as_str).collect();
        let puzzle = py.detach(|| deosil::twisty::Puzzle::from_permutations(name, moves, Some(&goal)));
        Ok(Self(Arc::new(puzzle.map_err(input_error)?)))
    }
}

/// It is empty until the verb `solver` has filled it.
#[pyclass(frozen, module = "deosil._native")]
#[derive(Default)]
pub(crate) struct Solver(Arc<Mutex<Option<deosil::twisty::Solver>>>);

#[pymethods]
impl Solver {
    #[new]
    fn new() -> Self {
        Self::default()
    }
}

#[derive(FromPyObject)]
enum GivenPuzzle {
    Built(Py<Puzzle>),
    Named(FileOrText),
}

#[derive(FromPyObject)]
enum Rotations {
    Own(bool),
    These(String),
}

pub(crate) fn work(verb: &str, given: &Keywords<'_>) -> PyResult<Work> {
    Ok(match verb {
        "solve" => {
            let request = solve(positions(given)?, given)?;
            reporting_all(move |context| request.run(context))
        }
        "solutions" => solutions(solve(positions(given)?, given)?),
        "solver" => new_solver(given)?,
        "solve again" => solve_again(given)?,
        "apply" => {
            let mut request = ApplyRequest::new(definition(given)?, given.need::<String>("alg")?);
            request.state = given.get("state")?;
            reporting(move |context| request.run(context))
        }
        "census" => census(given)?,
        "info" => {
            let request = InfoRequest::new(definition(given)?);
            reporting(move |context| request.run(context))
        }
        "scramble" => {
            let mut request = ScrambleRequest::new(definition(given)?);
            request.metric = metric(given)?;
            request.count = given.need("count")?;
            request.as_moves = given.or_default("as_moves")?;
            reporting_all(move |context| request.run(context))
        }
        "check" => check(given)?,
        "convert" => {
            let mut request = ConvertRequest::new(definition(given)?);
            request.to = given.choice("to", &FORMATS)?;
            request.output = given.get("output")?;
            reporting(move |context| request.run(context))
        }
        "draw" => draw(given)?,
        "list" => reporting_all(|_| Ok(deosil::twisty::list())),
        _ => return Err(no_such_verb(verb)),
    })
}

fn definition(given: &Keywords<'_>) -> PyResult<Definition> {
    let mut definition = match given.need("puzzle")? {
        GivenPuzzle::Built(puzzle) => Definition::from(puzzle.get().0.clone()),
        GivenPuzzle::Named(FileOrText::File(name)) => name.into(),
        GivenPuzzle::Named(text) => Input::from(text).into(),
    };
    given.at_most_one(&["fixed", "any_way_up"])?;
    definition.holding = match (given.or_default("fixed")?, given.get("any_way_up")?) {
        (true, _) => Holding::Fixed,
        (_, Some(Rotations::Own(true))) => Holding::AnyWayUp(None),
        (_, Some(Rotations::These(rotations))) => Holding::AnyWayUp(Some(rotations)),
        _ => Holding::Usual,
    };
    definition.moves = given.get("moves")?;
    definition.goal = given.get("goal")?;
    definition.adjust = given.get("adjust")?;
    definition.santa_type = given.get("type")?;
    Ok(definition)
}

fn metric(given: &Keywords<'_>) -> PyResult<Metric> {
    Ok(given.choice("metric", &METRICS)?.unwrap_or_default())
}

fn positions(given: &Keywords<'_>) -> PyResult<Positions> {
    let all = [
        given.input("positions")?.map(Positions::Read),
        given.get("labels")?.map(Positions::Labels),
        given.get("alg")?.map(Positions::Alg),
        given.get("state")?.map(Positions::State),
    ];
    let mut all = all.into_iter().flatten();
    all.next().filter(|_| all.next().is_none()).ok_or_else(|| missing("just one of positions, alg and state"))
}

fn solve(positions: Positions, given: &Keywords<'_>) -> PyResult<SolveRequest> {
    for others in [["up_to", "slack"], ["up_to", "max_length"], ["up_to", "enough"]] {
        given.at_most_one(&others)?;
    }
    for other in ["optimal", "all", "slack"] {
        given.at_most_one(&["enough", other])?;
    }
    let mut request = SolveRequest::new(definition(given)?, positions);
    request.metric = metric(given)?;
    request.optimal = given.or_default("optimal")?;
    request.slack = given.get("slack")?.or(given.or_default::<bool>("all")?.then_some(0));
    request.up_to = given.get("up_to")?;
    request.max_length = given.get("max_length")?;
    request.enough = given.get("enough")?;
    request.known = given.get("known")?;
    request.shard = given.parsed("shard")?;
    request.checkpoint = given.get("checkpoint")?;
    request.output = given.get("output")?;
    Ok(request)
}

fn solutions(request: SolveRequest) -> Work {
    Box::new(move |worker| {
        request.run_each(&worker.context, |event| {
            let is_heard = match event {
                SolveEvent::Solution(moves, _) => worker.tell(Event::Solution(moves.to_vec())),
                SolveEvent::Report(report) => worker.tell(Event::Report(report.clone().into())),
                _ => true,
            };
            if is_heard { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    })
}

fn new_solver(given: &Keywords<'_>) -> PyResult<Work> {
    let kept = given.need::<Py<Solver>>("solver")?.get().0.clone();
    let request = solve(Positions::Labels(Vec::new()), given)?;
    Ok(Box::new(move |worker| {
        *kept.lock() = Some(request.solver(&worker.context)?);
        Ok(())
    }))
}

fn solve_again(given: &Keywords<'_>) -> PyResult<Work> {
    let kept = given.need::<Py<Solver>>("solver")?.get().0.clone();
    let positions = positions(given)?;
    Ok(reporting_all(move |context| {
        let mut kept = kept.lock();
        // A panic must not leave tables that are half changed.
        let mut solver = kept.take().ok_or_else(|| Error::new("this solver has failed, so make another"))?;
        let reports = solver.solve(positions, context);
        *kept = Some(solver);
        reports
    }))
}

fn census(given: &Keywords<'_>) -> PyResult<Work> {
    let mut request = CensusRequest::new(definition(given)?);
    request.metric = metric(given)?;
    request.max_depth = given.get("max_depth")?;
    request.farthest = given.get("farthest")?;
    request.chart = given.get("chart")?;
    request.checkpoint = given.get("checkpoint")?;
    Ok(keeping(move |context| request.run_keeping_report(context)))
}

fn check(given: &Keywords<'_>) -> PyResult<Work> {
    given.at_most_one(&["solution", "solutions"])?;
    let solutions =
        given.get("solution")?.map(Solutions::Moves).or(given.input("solutions")?.map(Solutions::Read));
    let solutions = solutions.ok_or_else(|| missing("solution or solutions"))?;
    let mut request = CheckRequest::new(definition(given)?, positions(given)?, solutions);
    request.metric = metric(given)?;
    Ok(reporting_all(move |context| request.run(context)))
}

fn draw(given: &Keywords<'_>) -> PyResult<Work> {
    given.at_most_one(&["solution", "solve"])?;
    let mut request = DrawRequest::new(definition(given)?);
    request.state = given.get("state")?;
    request.alg = given.or_default("alg")?;
    request.animation = match (given.get("solution")?, given.or_default("solve")?) {
        (Some(moves), _) => Animation::Moves(moves),
        (None, true) => Animation::Solve,
        (None, false) => Animation::Still,
    };
    request.metric = metric(given)?;
    request.output = given.get("output")?;
    Ok(reporting(move |context| request.run(context)))
}
