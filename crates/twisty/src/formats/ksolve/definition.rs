//! Reads `.tws` and `.def` definitions.

use deosil_base::wording::quoted;
use deosil_base::{Result, Source};

use super::scanner::{Rows, Scanner};
use crate::formats::{
    content_lines, file_stem, has_ending, is_rotation, locate_if_unplaced, repeated_source,
};
use crate::model::{Draft, MAX_STICKERS, MAX_TWISTS, Puzzle, Set, State};

pub(crate) fn starts_definition(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next().is_some_and(|word| word.eq_ignore_ascii_case("Name"))
        && words.next().is_some_and(|word| !word.starts_with('='))
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    draft: Draft,
    /// In a ksolve+ file no name marks a rotation.
    is_ksolve: bool,
    sequences: Vec<(usize, &'a str)>,
}

pub(crate) fn read_definition(source: &Source) -> Result<Puzzle> {
    let is_ksolve = has_ending(source, "def")
        || !has_ending(source, "tws") && content_lines(source).any(|line| matches!(line, "Block" | "Ignore"));
    let mut reader = Reader {
        scanner: Scanner::new(source, !is_ksolve),
        draft: Draft::new(&file_stem(source)),
        is_ksolve,
        sequences: Vec::new(),
    };
    while let Some(keyword) = reader.scanner.word() {
        reader.directive(keyword).map_err(|error| locate_if_unplaced(source, keyword, error))?;
    }
    reader.draft.derive(source, &reader.sequences)?;
    reader
        .draft
        .finish()
        .map_err(|error| source.locate(&source.text()[source.text().trim_end().len()..], error))
}

impl<'a> Reader<'a> {
    fn directive(&mut self, keyword: &'a str) -> Result<()> {
        let source = self.scanner.source;
        match keyword.to_ascii_lowercase().as_str() {
            "name" => self.draft.puzzle.name = self.scanner.rest_of_line().to_owned(),
            "set" => {
                let name = self.scanner.argument(keyword, "a name")?;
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
                self.scanner.until_end(keyword)?;
                self.draft
                    .puzzle
                    .notes
                    .push(format!("{} has no effect in a definition, as in ksolve+", quoted(keyword)));
            }
            "forbiddenpairs" | "forbiddengroups" => {
                if !self.scanner.until_end(keyword)?.is_empty() {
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
            self.draft.puzzle.notes.push(format!(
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
        if self.is_ksolve || !is_rotation(name) {
            self.draft.make_generator(index);
        }
        Ok(())
    }

    fn sequence(&mut self, keyword: &str, is_generator: bool) -> Result<()> {
        let name = self.scanner.argument(keyword, "a name")?;
        let moves = self.scanner.rest_of_line();
        if moves.is_empty() {
            return Err(self.scanner.source.error(name, format!("{} lacks its moves", quoted(keyword))));
        }
        let index = self.draft.add_move(name, self.draft.identity())?;
        self.sequences.push((index, moves));
        if is_generator && !is_rotation(name) {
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
            self.draft.puzzle.bandages.illegal.push((slot, self.scanner.label(word, 1)?));
        }
        Ok(())
    }

    fn glued_block(&mut self, keyword: &str) -> Result<()> {
        let mut block = Vec::new();
        let mut set = None;
        for word in self.scanner.until_end(keyword)? {
            match set {
                Some(set) if word.starts_with(|c: char| c.is_ascii_digit()) => {
                    block.push((set, self.scanner.label(word, 1)?))
                }
                _ => set = Some(self.scanner.set(&self.draft.puzzle.sets, word)?),
            }
        }
        self.draft.puzzle.bandages.blocks.push(block);
        Ok(())
    }
}
