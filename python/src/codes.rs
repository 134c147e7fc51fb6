//! The requests of `deosil.codes`.

use std::num::NonZeroUsize;

use deosil::codes::{
    CheckRequest, GameChoice, GameKind, PlayRequest, Player, ReviewRequest, Side, SolveRequest,
    StrategyRequest,
};
use pyo3::prelude::*;

use crate::job::{Event, Work, Worker, keeping, reporting};
use crate::keywords::{Keywords, missing, no_such_verb};

const GAMES: [(&str, GameKind); 4] = [
    ("bulls", GameKind::Bulls),
    ("mastermind", GameKind::Mastermind),
    ("words", GameKind::Words),
    ("wordle", GameKind::Words),
];
const SIDES: [(&str, Side); 2] = [("breaker", Side::Breaker), ("maker", Side::Maker)];

pub(crate) fn work(verb: &str, given: &Keywords<'_>) -> PyResult<Work> {
    let game = game(given)?;
    let most_guesses = || PyResult::Ok(given.get::<NonZeroUsize>("max_guesses")?.map(usize::from));
    Ok(match verb {
        "solve" => {
            let mut request = SolveRequest::new(game, given.need::<Vec<String>>("clues")?);
            request.all = given.or_default("all")?;
            request.tree = given.input("tree")?;
            request.max_guesses = most_guesses()?;
            reporting(move |context| request.run(context))
        }
        "review" => {
            let mut request = ReviewRequest::new(game, given.need::<Vec<String>>("played")?);
            request.secret = given.get("secret")?;
            request.max_guesses = most_guesses()?;
            reporting(move |context| request.run(context))
        }
        "play" => play(game, given)?,
        "strategy" => strategy(game, given)?,
        "check" => {
            let mut request = CheckRequest::new(game, given.needed_input("tree")?);
            request.max_guesses = given.get("max_guesses")?;
            reporting(move |context| request.run(context))
        }
        _ => return Err(no_such_verb(verb)),
    })
}

fn game(given: &Keywords<'_>) -> PyResult<GameChoice> {
    let mut game = GameChoice::from(given.choice("game", &GAMES)?.ok_or_else(|| missing("game"))?);
    given.at_most_one(&["colours", "colors"])?;
    game.pegs = given.get("pegs")?;
    game.colours = given.get("colours")?.or(given.get("colors")?);
    game.symbols = given.get("symbols")?;
    game.no_leading_zero = given.or_default("no_leading_zero")?;
    game.answers = given.input("answers")?;
    game.guesses = given.input("guesses")?;
    game.hard = given.or_default("hard")?;
    game.ultra = given.or_default("ultra")?;
    game.fold_accents = given.or_default("fold_accents")?;
    Ok(game)
}

fn strategy(game: GameChoice, given: &Keywords<'_>) -> PyResult<Work> {
    let mut request = StrategyRequest::new(game);
    request.by = given.parsed("by")?.unwrap_or_default();
    request.first =
        given.get::<String>("first")?.iter().flat_map(|all| all.split(',')).map(String::from).collect();
    request.max_guesses = given.get("max_guesses")?;
    request.upper_bound = given.get("upper_bound")?;
    request.shard = given.parsed("shard")?;
    request.checkpoint = given.get("checkpoint")?;
    request.output = given.get("output")?;
    request.chart = given.get("chart")?;
    Ok(keeping(move |context| request.run_keeping_report(context)))
}

struct Person<'a>(&'a Worker);

impl Player for Person<'_> {
    fn hear(&mut self, text: &str) -> deosil::Result<()> {
        self.0.tell(Event::Say(text.to_owned()));
        Ok(())
    }

    fn type_line(&mut self) -> deosil::Result<Option<String>> {
        Ok(self.0.ask())
    }
}

fn play(game: GameChoice, given: &Keywords<'_>) -> PyResult<Work> {
    let mut request = PlayRequest::new(game, given.choice("as_", &SIDES)?.unwrap_or(Side::Breaker));
    request.secret = given.get("secret")?;
    request.tree = given.input("tree")?;
    Ok(Box::new(move |worker| {
        request.run(&worker.context, &mut Person(worker)).map(|report| worker.report(report))
    }))
}
