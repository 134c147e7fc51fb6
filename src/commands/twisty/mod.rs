//! `deosil twisty`.

mod inputs;
mod verbs;

use std::io::{self, IsTerminal};

use clap::Subcommand;
use deosil::Result;
use deosil::twisty::{InfoRequest, ScrambleRequest, list};

use crate::session::Session;
use verbs::{Apply, Census, Check, Convert, Draw, Info, Scramble, Solve};

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Find a short solution, and prove it shortest if time allows
    #[command(
        after_help = "Examples:\n  deosil twisty solve 3x3x3 --alg \"R F2 D' L B U2\" --goal cross:any\n  deosil twisty solve rings --alg \"L' R L R' L\"\n  deosil twisty solve 3x3x3 --alg \"R U R' U R U2 R'\" --moves R,U --slack 4"
    )]
    #[command(override_usage = "deosil twisty solve [OPTIONS] <PUZZLE> <FILE | --alg MOVES | --state STATE>")]
    Solve(Solve),
    /// Make moves, and show the state that results
    #[command(after_help = "Example:\n  deosil twisty apply rings \"[L, R] (R L2)3\"")]
    Apply(Apply),
    /// Count the positions at each distance from the goal
    #[command(after_help = "Example:\n  deosil twisty census 2x2x2 --farthest 3")]
    Census(Census),
    /// Show the group's order, the number of states, the orbits and the laws
    #[command(after_help = "Example:\n  deosil twisty info 3x3x3 --moves R,U")]
    Info(Info),
    /// Draw random states, each reachable one as likely as any other
    #[command(
        after_help = "Example:\n  deosil twisty scramble rings-numbered --count 20 | deosil twisty solve rings-numbered -"
    )]
    Scramble(Scramble),
    /// Replay a solution, without any of the solver's code
    #[command(after_help = "Example:\n  deosil twisty check rings --alg \"L R\" --solution \"R' L'\"")]
    #[command(
        override_usage = "deosil twisty check [OPTIONS] <PUZZLE> <FILE | --alg MOVES | --state STATE> <--solution MOVES | --solutions FILE>"
    )]
    Check(Check),
    /// Write a puzzle as native TOML, .tws or KPuzzle JSON
    #[command(after_help = "Example:\n  deosil twisty convert skewb --output skewb.tws")]
    Convert(Convert),
    /// Draw a state, or animate a solution, in SVG
    #[command(
        after_help = "Example:\n  deosil twisty draw rings --alg \"L' R L R' L\" --solve --output lock.svg"
    )]
    Draw(Draw),
    /// List the built-in puzzles
    #[command(after_help = "Example:\n  deosil twisty list")]
    List,
}

impl Verb {
    pub(crate) fn run(self, session: &mut Session) -> Result<()> {
        let Session { context, printer, .. } = session;
        match self {
            Self::Solve(verb) => {
                let request = verb.request();
                printer.has_output_file = request.output.is_some();
                request.run_each(context, |event| printer.next_event(event))?;
            }
            Self::Apply(verb) => printer.report(&verb.request().run(context)?),
            Self::Census(verb) => printer.kept_report(verb.request().run_keeping_report(context)?)?,
            Self::Info(verb) => printer.report(&InfoRequest::new(verb.definition).run(context)?),
            Self::Scramble(verb) => scramble(&verb.request(), session)?,
            Self::Check(verb) => verb.request().run_each(context, |report| printer.next_report(&report))?,
            Self::Convert(verb) => printer.report(&verb.request().run(context)?),
            Self::Draw(verb) => printer.report(&verb.request().run(context)?),
            Self::List => {
                for builtin in list() {
                    printer.report(&builtin);
                }
            }
        }
        Ok(())
    }
}

fn scramble(request: &ScrambleRequest, Session { context, printer, .. }: &mut Session) -> Result<()> {
    // In a file or a pipe there is just a state a line, which `solve` reads.
    let is_drawn = request.count == 1 && !printer.is_json && io::stdout().is_terminal();
    request.run_each(context, |report| {
        printer.report(&report);
        if is_drawn && let Some(state) = &report.state {
            printer.styled(&format!("\n{}", state.styled_picture()));
        }
        printer.flow()
    })
}
