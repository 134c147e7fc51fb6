//! Reads twsearch's `.scr` files and ksolve+'s scramble files.
//!
//! They differ on `?`. In a `.scr` file it marks a piece whose twist never matters. In a ksolve+ file it
//! marks a slot that may end up holding anything, for this scramble alone.

use deosil_base::wording::quoted;
use deosil_base::{Allowance, Budget, Error, Result, Source};

use super::scanner::{Rows, Scanner};
use crate::formats::{COPIES_OF_A_GOAL, MAX_POSITION_SLOTS, content_lines, has_ending, push_position};
use crate::model::{Label, MAX_LENGTH, Metric, Piece, Position, Puzzle, State, words_of};
use crate::scramble::Scrambler;

const KEYWORDS: [&str; 12] = [
    "scramble",
    "scramblestate",
    "startstate",
    "solved",
    "scramblealg",
    "cpos",
    "randomscramble",
    "htm",
    "qtm",
    "slack",
    "maxdepth",
    "movelimits",
];

pub(crate) fn holds_positions(puzzle: &Puzzle, source: &Source) -> bool {
    let first = content_lines(source).next().and_then(|line| words_of(line).next()).unwrap_or_default();
    KEYWORDS.contains(&first.to_ascii_lowercase().as_str()) && puzzle.labels.find(first).is_none()
}

struct Reader<'a> {
    puzzle: &'a Puzzle,
    scanner: Scanner<'a>,
    is_scr: bool,
    allowance: Allowance,
}

impl<'a> Reader<'a> {
    fn new(puzzle: &'a Puzzle, source: &'a Source, allowance: &'a Allowance) -> Self {
        let is_scr = has_ending(source, "scr");
        Self { puzzle, scanner: Scanner::new(source, is_scr), is_scr, allowance: allowance.clone() }
    }

    /// The state that the entry `keyword` gives, with its rows if it has any. `None` for other keywords.
    fn state(
        &mut self,
        keyword: &'a str,
        base: &State,
        name: &'a str,
    ) -> Result<Option<(State, Vec<Rows<'a, 'a>>)>> {
        let source = self.scanner.source;
        let first = match keyword.to_ascii_lowercase().as_str() {
            "scramble" | "solved" => 1,
            "scramblestate" | "startstate" => 0,
            "cpos" => return Ok(Some((self.compact(name)?, Vec::new()))),
            "scramblealg" => return Ok(Some((self.alg(keyword, base)?, Vec::new()))),
            _ => return Ok(None),
        };
        let block = self.scanner.block(keyword, &self.puzzle.sets)?;
        if block.is_unclosed {
            return Err(source.error(keyword, format!("this {} lacks its `End`", quoted(keyword))));
        }
        let mut state = base.clone();
        self.scanner.fill(&mut state, &block.rows, first)?;
        Ok(Some((state, block.rows)))
    }

    fn alg(&mut self, keyword: &str, base: &State) -> Result<State> {
        let source = self.scanner.source;
        let words = self.scanner.until_end(keyword)?;
        // Brackets may span lines, so the words are joined. A bad move is still shown where it stands.
        let joined = Source::new(source.name(), words.join(" "));
        self.puzzle.apply_within(base, &joined, &self.allowance).map_err(|error| {
            let faulty = error.place().map_or("", |place| &place.excerpt[place.span.clone()]);
            source.locate(words.iter().find(|word| word.contains(faulty)).unwrap_or(&keyword), error.clone())
        })
    }

    /// Each slot is `label * twists + twist` in base 62: one digit, or two in a large set.
    fn compact(&self, text: &str) -> Result<State> {
        let digit = |c: char| ('0'..='9').chain('A'..='Z').chain('a'..='z').position(|digit| digit == c);
        let mut digits = text.chars().map(digit);
        let mut pieces = Vec::new();
        let fault = || {
            self.scanner.source.error(text, format!("{} is not a base-62 number for each slot", quoted(text)))
        };
        for set in &self.puzzle.sets {
            let width = if set.slots.len() * set.twists > 62 { 2 } else { 1 };
            for _ in set.slots.clone() {
                let mut value = 0;
                for _ in 0..width {
                    value = value * 62 + digits.next().flatten().ok_or_else(fault)?;
                }
                pieces.push(Piece::new(Label::numbered(value / set.twists + 1), value, set.twists));
            }
        }
        if digits.next().is_some() { Err(fault()) } else { Ok(State(pieces)) }
    }

    /// Turns ksolve+'s `?` into open slots of the goal. Where no value follows it, the state's own is unknown.
    fn position(&self, name: &str, state: State, block: &[Rows<'_, '_>]) -> Result<Position> {
        let puzzle = self.puzzle;
        let mut goals = puzzle.goals.clone();
        for rows in block {
            let has_unknown_piece = rows.labels.contains(&"?");
            let has_open_slot = rows.labels.iter().any(|label| label.starts_with('?'));
            if (has_open_slot && self.is_scr) || (has_unknown_piece && puzzle.bandages.any()) {
                let message = format!("the labels of {} must all be given", quoted(&rows.set.name));
                return Err(Error::new(message).with_help(
                    "only a ksolve+ file can leave a slot open, \
                     and with bandages it must name the piece, as in `?4`",
                ));
            }
            if self.is_scr {
                continue;
            }
            let guessed = puzzle.with_guesses(&state, rows.set);
            for (at, slot) in rows.set.slots.clone().enumerate() {
                let never_matters = || {
                    puzzle.start.0[rows.set.slots.clone()]
                        .iter()
                        .any(|own| own.label == guessed.0[slot].label && own.modulus == 1)
                };
                let opens_twist = rows.opens_twist(at) && !never_matters();
                for goal in &mut goals {
                    let wanted = &mut goal.0[slot];
                    if opens_twist {
                        *wanted = wanted.with_modulus(1);
                    }
                    if rows.opens_label(at) {
                        wanted.label = Label::ANY;
                    }
                }
            }
        }
        if self.is_scr {
            return puzzle.position(name, state);
        }
        puzzle.partly_known_position(name, &state, goals)
    }

    fn unknown(&self, keyword: &str) -> Error {
        self.scanner
            .source
            .error(keyword, format!("{} is no directive of a scramble file", quoted(keyword)))
            .with_help("an entry starts with `Scramble NAME` or `ScrambleAlg NAME`, and stops at `End`")
    }
}

pub(crate) fn read_positions(
    puzzle: &Puzzle,
    source: &Source,
    budget: &Budget,
    allowance: &Allowance,
) -> Result<Vec<Position>> {
    let mut reader = Reader::new(puzzle, source, allowance);
    let mut metric = None;
    let mut slack = None;
    let mut max_length = None;
    let mut positions = Vec::new();
    let mut scrambler = None;
    while let Some(keyword) = reader.scanner.word() {
        let locate = |error: Error| source.locate(keyword, error);
        reader.allowance = allowance.renewed();
        puzzle.afford_states(source, positions.len(), &reader.allowance)?;
        match keyword.to_ascii_lowercase().as_str() {
            "htm" => metric = Some(Metric::Turn),
            "qtm" => metric = Some(Metric::Step),
            "slack" => slack = Some(reader.scanner.number(keyword, "the slack", 0..=MAX_LENGTH)?),
            "maxdepth" => max_length = Some(reader.scanner.number(keyword, "the depth", 0..=usize::MAX)?),
            "movelimits" if reader.scanner.until_end(keyword)?.is_empty() => {}
            "movelimits" => {
                return Err(reader
                    .scanner
                    .unsupported(keyword)
                    .with_help("remove it, or choose the moves with --moves"));
            }
            entry => {
                let name = reader.scanner.rest_of_line();
                let (state, block) = if entry == "randomscramble" {
                    reader.scanner.until_end(keyword)?;
                    let scrambler = match &mut scrambler {
                        Some(scrambler) => scrambler,
                        empty => empty.insert(
                            Scrambler::new(puzzle, metric.unwrap_or_default(), budget).map_err(locate)?,
                        ),
                    };
                    let state = scrambler.draw().map_err(|stop| {
                        locate(Error::limit(format!("no random position was drawn: {stop}")))
                    })?;
                    (state, Vec::new())
                } else {
                    reader.state(keyword, &puzzle.start, name)?.ok_or_else(|| reader.unknown(keyword))?
                };
                let number = (positions.len() + 1).to_string();
                let position = reader
                    .position(if name.is_empty() { &number } else { name }, state, &block)
                    .map_err(locate)?;
                push_position(&mut positions, Position { metric, slack, max_length, ..position })
                    .map_err(locate)?;
            }
        }
    }
    Ok(positions)
}

/// Reads each entry as a goal, in which `?` leaves a label or a twist open.
pub(crate) fn read_goals(puzzle: &Puzzle, source: &Source, allowance: &Allowance) -> Result<Vec<State>> {
    let mut reader = Reader::new(puzzle, source, allowance);
    let mut goals = Vec::new();
    while let Some(keyword) = reader.scanner.word() {
        puzzle.afford_states(source, goals.len() * COPIES_OF_A_GOAL, allowance)?;
        let name = reader.scanner.rest_of_line();
        let (mut goal, block) =
            reader.state(keyword, &puzzle.home, name)?.ok_or_else(|| reader.unknown(keyword))?;
        for rows in &block {
            for (at, piece) in goal.0[rows.set.slots.clone()].iter_mut().enumerate() {
                if rows.opens_label(at) {
                    piece.label = Label::ANY;
                }
                if rows.opens_twist(at) {
                    *piece = piece.with_modulus(1);
                }
            }
        }
        puzzle.forget_ignored_twists(&mut goal);
        goals.push(goal);
        if goals.len() * puzzle.slots() > MAX_POSITION_SLOTS {
            let message = format!("the file goes beyond the limit of {} goals", goals.len() - 1);
            return Err(source.locate(keyword, Error::limit(message)));
        }
    }
    Ok(goals)
}
