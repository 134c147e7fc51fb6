//! Reads `.tws` and `.def` definitions.

use std::borrow::Cow;
use std::collections::BTreeSet;

use deosil_base::wording::{listed, quoted};
use deosil_base::{Allowance, ErrorKind, Result, Source};

use super::scanner::{Rows, Scanner};
use crate::formats::names::is_tws_rotation;
use crate::formats::{content_lines, file_stem, has_ending, locate_if_unplaced, repeated_source};
use crate::model::{Derivation, Draft, Label, MAX_STICKERS, MAX_TWISTS, Puzzle, Set, State};

/// The directives that only one of the two programs knows.
const KSOLVE_ONLY: [&str; 7] =
    ["Block", "Ignore", "ForbiddenPairs", "ForbiddenGroups", "ParallelMoves", "Multiplicators", "MoveLimits"];
const TWSEARCH_ONLY: [&str; 5] = ["StartState", "MoveTransformation", "MoveSequence", "MoveAlias", "Illegal"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Twsearch,
    /// It reads words and not lines, and no name marks a rotation.
    Ksolve,
}

pub(crate) fn starts_definition(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next().is_some_and(|word| word.eq_ignore_ascii_case("Name"))
        && words.next().is_some_and(|word| !word.starts_with('='))
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    draft: Draft,
    dialect: Dialect,
    sequences: Vec<Derivation<'a>>,
}

pub(crate) fn read_definition(source: &Source, allowance: &Allowance) -> Result<Puzzle> {
    if let Some(dialect) = evident_dialect(source) {
        return read(source, dialect, allowance);
    }
    let mut puzzle = match read(source, Dialect::Twsearch, allowance) {
        Ok(puzzle) => puzzle,
        Err(error) if error.kind() != ErrorKind::Invalid => return Err(error),
        Err(error) => {
            let mut puzzle = read(source, Dialect::Ksolve, allowance).map_err(|_| error)?;
            puzzle.notes.push(format!(
                "{} is read as a ksolve+ definition, since its rows do not each fill one line",
                source.name()
            ));
            return Ok(puzzle);
        }
    };
    let rotations: Vec<String> = puzzle
        .moves
        .iter()
        .filter(|known| is_tws_rotation(&known.name))
        .map(|known| quoted(&known.name))
        .collect();
    if !rotations.is_empty() {
        puzzle.notes.push(format!(
            "taken for rotations as in twsearch, and so left out of solutions: {}. If {} is for ksolve+, end its name \
             in .def, or list the moves with --moves",
            listed(rotations),
            source.name()
        ));
    }
    Ok(puzzle)
}

/// The dialect that the ending of the file's name shows, or else its directives.
fn evident_dialect(source: &Source) -> Option<Dialect> {
    if has_ending(source, "def") {
        return Some(Dialect::Ksolve);
    }
    if has_ending(source, "tws") {
        return Some(Dialect::Twsearch);
    }
    let mut dialect = None;
    for word in content_lines(source).filter_map(|line| line.split_whitespace().next()) {
        if KSOLVE_ONLY.contains(&word) {
            return Some(Dialect::Ksolve);
        }
        if TWSEARCH_ONLY.contains(&word) {
            dialect = Some(Dialect::Twsearch);
        }
    }
    dialect
}

fn read(source: &Source, dialect: Dialect, allowance: &Allowance) -> Result<Puzzle> {
    let mut reader = Reader {
        scanner: Scanner::new(source, dialect == Dialect::Twsearch),
        // A name or a sequence may be copied.
        draft: Draft::new(&file_stem(source)).within(source, 2 * source.text().len(), allowance)?,
        dialect,
        sequences: Vec::new(),
    };
    while let Some(keyword) = reader.scanner.word() {
        reader.draft.check_time()?;
        reader.directive(keyword).map_err(|error| locate_if_unplaced(source, keyword, error))?;
    }
    reader.draft.derive(source, &reader.sequences)?;
    let end = &source.text()[source.text().trim_end().len()..];
    let mut puzzle = reader.draft.finish().map_err(|error| source.locate(end, error))?;
    if has_illegal_beyond_a_gap(&puzzle) {
        puzzle.notes.push(
            "`Illegal` is read as naming labels. twsearch differs where the labels of a set skip a number: it takes their ranks"
                .to_owned(),
        );
    }
    Ok(puzzle)
}

fn has_illegal_beyond_a_gap(puzzle: &Puzzle) -> bool {
    puzzle.sets.iter().any(|set| {
        let labels: BTreeSet<Label> =
            puzzle.home.0[set.slots.clone()].iter().map(|piece| piece.label).collect();
        let rules = puzzle.bandages.illegal.iter().filter(|(slot, _)| set.slots.contains(slot));
        let highest = rules.map(|&(_, label)| label).max();
        highest.is_some_and(|label| label.number() != Some(labels.range(..=label).count()))
    })
}

/// twsearch takes a comma between moves for a space. Within square brackets it stays that of a commutator.
fn without_separating_commas(moves: &str) -> Cow<'_, str> {
    if !moves.contains(',') {
        return moves.into();
    }
    let mut depth = 0usize;
    let replace = |c: char| {
        match c {
            '[' => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => return ' ',
            _ => {}
        }
        c
    };
    moves.chars().map(replace).collect()
}

impl<'a> Reader<'a> {
    fn directive(&mut self, keyword: &'a str) -> Result<()> {
        let source = self.scanner.source;
        match keyword.to_ascii_lowercase().as_str() {
            "name" => self.draft.puzzle.name = self.scanner.rest_of_line().to_owned(),
            "set" => {
                let name = self.scanner.argument(keyword, "a name")?;
                if name.starts_with(|c: char| c.is_ascii_digit() || c == '?') {
                    let message = format!("the set {} needs a name that starts with a letter", quoted(name));
                    return Err(source.error(name, message));
                }
                let slots = self.scanner.number(keyword, "the number of slots", 1..=MAX_STICKERS)?;
                let twists = self.scanner.number(keyword, "the number of twists", 1..=MAX_TWISTS)?;
                self.draft.add_set(name, slots, twists)?;
            }
            "solved" => self.goal(keyword, 1)?,
            "startstate" => self.goal(keyword, 0)?,
            "move" => self.move_block(keyword, true)?,
            "movetransformation" => self.move_block(keyword, false)?,
            "movesequence" => self.sequence(keyword, true)?,
            "movealias" => self.sequence(keyword, false)?,
            "illegal" => self.illegal(keyword)?,
            "block" => self.glued_block(keyword)?,
            // It only says which slots a scramble may leave open, and here a scramble may leave any.
            "ignore" => {
                self.block(keyword, &self.draft.puzzle.sets.clone())?;
            }
            "parallelmoves" | "multiplicators" | "movelimits" => {
                while self.scanner.word_before_end(keyword)?.is_some() {}
                self.draft.note(format!("{} has no effect in a definition, as in ksolve+", quoted(keyword)));
            }
            "forbiddenpairs" | "forbiddengroups" => {
                if self.scanner.word_before_end(keyword)?.is_some() {
                    return Err(self.scanner.unsupported(keyword).with_help(
                        "remove it to allow every order of moves; redundant orders are skipped anyway",
                    ));
                }
            }
            _ => {
                let message = format!("{} is no directive of a definition", quoted(keyword));
                return Err(source.error(keyword, message).with_help(
                    "a definition is native TOML, KPuzzle JSON, or a .tws or .def file with `Set`, `Solved` and `Move`",
                ));
            }
        }
        Ok(())
    }

    fn block<'s>(&mut self, keyword: &str, sets: &'s [Set]) -> Result<Vec<Rows<'a, 's>>> {
        let block = self.scanner.block(keyword, sets)?;
        if block.is_unclosed {
            self.draft.note(format!(
                "the file ends without the `End` of its last {}: see that it is whole",
                quoted(keyword)
            ));
        }
        Ok(block.rows)
    }

    fn goal(&mut self, keyword: &str, first: usize) -> Result<()> {
        let source = self.scanner.source;
        let sets = self.draft.puzzle.sets.clone();
        if !self.draft.puzzle.goals.is_empty() {
            return Err(source.error(keyword, "the goal is given twice"));
        }
        let block = self.block(keyword, &sets)?;
        if let Some(open) = block.iter().flat_map(|rows| &rows.labels).find(|label| label.starts_with('?')) {
            return Err(source.error(open, "the goal of a definition needs a label in every slot, not `?`"));
        }
        let mut goal = State::numbered(&sets);
        self.scanner.fill(&mut goal, &block, first)?;
        self.draft.add_goal(goal)
    }

    /// A `Move` counts slots from 1 and lists twists by source. A `MoveTransformation` counts from 0 and
    /// lists them by destination.
    fn move_block(&mut self, keyword: &str, by_source: bool) -> Result<()> {
        let source = self.scanner.source;
        let sets = self.draft.puzzle.sets.clone();
        let name = self.scanner.argument(keyword, "a name")?;
        let mut transform = self.draft.identity();
        let mut carried = Vec::new();
        let first = usize::from(by_source);
        for rows in self.block(keyword, &sets)? {
            let last = rows.labels.len() - 1 + first;
            let sources = rows
                .labels
                .iter()
                .map(|word| Ok(source.number(word, "a slot", first..=last)? - first))
                .collect::<Result<Vec<usize>>>()?;
            if let Some(at) = repeated_source(&sources) {
                return Err(source.error(
                    rows.labels[at],
                    format!("the move {} takes the piece of slot {} twice", quoted(name), rows.labels[at]),
                ));
            }
            for (at, &from) in sources.iter().enumerate() {
                let twist = rows.twists.get(if by_source { from } else { at });
                let twist = twist.map_or(Ok(0), |word| source.number(word, "a twist", 0..=MAX_STICKERS))?;
                let slot = rows.set.slots.start + at;
                transform.set(slot, rows.set.slots.start + from, twist);
                // ksolve+ files mark a centre as turning by a twist that comes to nothing.
                if twist > 0 && !transform.changes(slot) {
                    carried.push(slot);
                }
            }
        }
        carried.sort_unstable();
        let index = self.draft.add_move(name, transform)?;
        self.draft.puzzle.moves[index].carried = carried;
        if self.is_rotation(name) {
            self.draft.puzzle.rotations.push(name.to_owned());
        } else {
            self.draft.make_generator(index);
        }
        Ok(())
    }

    fn is_rotation(&self, name: &str) -> bool {
        self.dialect == Dialect::Twsearch && is_tws_rotation(name)
    }

    fn sequence(&mut self, keyword: &str, is_generator: bool) -> Result<()> {
        let name = self.scanner.argument(keyword, "a name")?;
        let moves = self.scanner.rest_of_line();
        if moves.is_empty() {
            return Err(self.scanner.source.error(name, format!("{} lacks its moves", quoted(keyword))));
        }
        let index = self.draft.add_move(name, self.draft.identity())?;
        self.sequences.push(Derivation { index, written: moves, text: without_separating_commas(moves) });
        if self.is_rotation(name) {
            self.draft.puzzle.rotations.push(name.to_owned());
        } else if is_generator {
            self.draft.make_generator(index);
        }
        Ok(())
    }

    fn illegal(&mut self, keyword: &str) -> Result<()> {
        let name = self.scanner.argument(keyword, "a set")?;
        let slots = self.draft.puzzle.sets[self.scanner.set(&self.draft.puzzle.sets, name)?].slots.clone();
        let slot = slots.start + self.scanner.number(keyword, "a slot", 1..=slots.len())? - 1;
        let first = self.scanner.argument(keyword, "a label")?;
        for word in std::iter::once(first).chain(self.scanner.rest_of_line().split_whitespace()) {
            self.draft.add_illegal(slot, self.scanner.label(word, 1)?)?;
        }
        Ok(())
    }

    fn glued_block(&mut self, keyword: &str) -> Result<()> {
        self.draft.add_block()?;
        let mut set = None;
        while let Some(word) = self.scanner.word_before_end(keyword)? {
            self.draft.check_time()?;
            match set {
                Some(set) if word.starts_with(|c: char| c.is_ascii_digit()) => {
                    self.draft.glue(set, self.scanner.label(word, 1)?)?;
                }
                _ => set = Some(self.scanner.set(&self.draft.puzzle.sets, word)?),
            }
        }
        Ok(())
    }
}
