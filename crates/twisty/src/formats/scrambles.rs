//! Files with one scramble a line, as timers and competitions give them.

use std::collections::BTreeSet;

use deosil_base::wording::{counted, quoted};
use deosil_base::{Allowance, Result, Source};

use super::{content_lines, push_position};
use crate::model::{Position, Puzzle, State, words_of};

const REMARK: &str = "//";
/// No sticker is written with one of these, but nearly every scramble has one.
const SIGNS_OF_MOVES: &str = "'’‘′´`+0123456789";
/// A competition prints a megaminx scramble in so many rows of so many moves.
const MEGAMINX_ROWS: usize = 7;
const MOVES_A_MEGAMINX_ROW: usize = 11;
/// Stickers, however badly copied, are more than so many letters of no more than so many kinds.
const LEAST_STICKERS: usize = 16;
const MOST_COLOURS: usize = 8;

impl Puzzle {
    /// Whether some line of `source` is a sequence of moves. Where stickers have the names of moves, a line of plain
    /// letters alone does not show that, unless the file is far too short for a state.
    pub(super) fn holds_scrambles(&self, source: &Source) -> bool {
        let mut scrambles = content_lines(source).filter_map(|line| self.scramble_on(line));
        let Some(net) = &self.net else { return scrambles.next().is_some() };
        let letters = || content_lines(source).flat_map(str::chars).filter(|c| c.is_alphabetic());
        let is_short = letters().nth(net.places.len() / 2).is_none();
        let is_wide = |word: &str| word.ends_with('w') && self.is_move(word);
        scrambles.any(|moves| {
            is_short || moves.contains(|c| SIGNS_OF_MOVES.contains(c)) || words_of(moves).any(is_wide)
        })
    }

    /// Below any title, each line is a scramble or a whole state.
    pub(super) fn read_scrambles(&self, source: &Source, allowance: &Allowance) -> Result<Vec<Position>> {
        let mut positions = Vec::new();
        let mut lines = self.entries(source).skip_while(|line| self.is_title(line)).peekable();
        while let Some(line) = lines.next() {
            let allowance = &allowance.renewed();
            self.afford_states(source, positions.len(), allowance)?;
            let locate = |error| source.locate(line, error);
            let name = (positions.len() + 1).to_string();
            let state = self.state(&Source::new(source.name(), line));
            let position = match (state, self.scramble_on(line)) {
                (Ok(state), _) => self.position(&name, state).map_err(locate)?,
                (Err(_), Some(moves)) if is_megaminx_row(moves) => {
                    let more = std::iter::from_fn(|| lines.next_if(|line| is_megaminx_row(line)));
                    let rows: Vec<&str> =
                        std::iter::once(moves).chain(more.take(MEGAMINX_ROWS - 1)).collect();
                    self.position_after(&name, &Source::new(source.name(), rows.join(" ")), allowance)
                        .map_err(locate)?
                }
                (Err(_), Some(moves)) => self.position_after_part(&name, source, moves, allowance)?,
                (Err(error), None) if State::words(line).count() == self.slots() => {
                    return Err(locate(error));
                }
                (Err(_), None) => {
                    let first = words_of(self.without_figures(line)).next().unwrap_or(line);
                    let help = "each line of this file is a scramble or a whole state; `#` starts a comment";
                    return Err(self.unknown_move(source, first).with_help(help));
                }
            };
            push_position(&mut positions, position).map_err(locate)?;
        }
        Ok(positions)
    }

    /// What [`Puzzle::read_scrambles`] skips or joins.
    pub(super) fn notes_on_scrambles(&self, source: &Source) -> Vec<String> {
        let mut notes = Vec::new();
        let titles: Vec<&str> = self.entries(source).take_while(|line| self.is_title(line)).collect();
        if let Some(first) = titles.first() {
            let lines = counted(titles.len(), "line");
            notes.push(format!("skipped {lines} above the scrambles, from {} on", quoted(first)));
        }
        if self.entries(source).skip(titles.len() + 1).any(is_megaminx_row) {
            notes.push(format!("up to {MEGAMINX_ROWS} rows are one scramble, as competitions print it; a number begins another"));
        }
        notes
    }

    fn entries<'a>(&self, source: &'a Source) -> impl Iterator<Item = &'a str> {
        content_lines(source).filter(|line| !line.starts_with(REMARK) || self.is_move(line))
    }

    /// Whether `line` is prose, and no mistyped scramble or state.
    fn is_title(&self, line: &str) -> bool {
        let is_known = |word: &&str| self.is_move(word) || self.labels.find(word).is_some();
        let letters = || line.chars().filter(|c| c.is_alphanumeric());
        let is_like_stickers =
            letters().count() > LEAST_STICKERS && letters().collect::<BTreeSet<char>>().len() <= MOST_COLOURS;
        2 * words_of(line).filter(is_known).count() < words_of(line).count()
            && !is_like_stickers
            && self.scramble_on(line).is_none()
            && self.state(&Source::new("a line", line)).is_err()
    }

    /// The moves on `line`, if it starts with one and is not made of labels.
    fn scramble_on<'a>(&self, line: &'a str) -> Option<&'a str> {
        let moves = self.without_figures(line);
        let first = words_of(moves).next()?;
        let is_label = |word: &str| self.labels.find(word.split(':').next().unwrap_or(word)).is_some();
        let is_state = || 2 * State::words(line).count() > self.slots() && State::words(line).all(is_label);
        (self.is_move(first) && !is_state()).then_some(moves)
    }

    /// `line` without a number such as `12.` or `12)` before it, and without the time and the `@` date of a timer's export.
    fn without_figures<'a>(&self, line: &'a str) -> &'a str {
        let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_number =
            rest.len() < line.len() && !words_of(line).next().is_some_and(|word| self.is_move(word));
        let Some(rest) = rest.strip_prefix(['.', ')', ':', ',', ';', ' ', '\t']).filter(|_| is_number) else {
            return line;
        };
        match rest.trim_start().split_once(char::is_whitespace) {
            Some((time, moves)) if is_time(time) && !self.is_move(time) => {
                moves.split('@').next().unwrap_or(moves).trim()
            }
            _ => rest.trim_start(),
        }
    }
}

/// Such as `12.34`, `1:02.50+`, `(9.87)` or `DNF(12.34)`.
fn is_time(word: &str) -> bool {
    let time = word.trim_start_matches(['(', 'D', 'N', 'F']).trim_end_matches([')', '+']);
    word.starts_with("DNF")
        || time.contains('.') && time.chars().all(|c| c.is_ascii_digit() || ".:".contains(c))
}

fn is_megaminx_row(line: &str) -> bool {
    let is_long_turn = |word: &str| word.ends_with("++") || word.ends_with("--");
    line.split_whitespace().count() == MOVES_A_MEGAMINX_ROW
        && line.split_whitespace().take(MOVES_A_MEGAMINX_ROW - 1).all(is_long_turn)
}

#[cfg(test)]
mod tests {
    use deosil_base::Budget;

    use super::*;

    fn states(name: &str, text: &str) -> Result<Vec<State>> {
        let positions = Puzzle::builtin(name)?.positions(&Source::new("test", text), &Budget::default())?;
        Ok(positions.into_iter().map(|position| position.state).collect())
    }

    fn after(name: &str, moves: &str) -> State {
        let puzzle = Puzzle::builtin(name).unwrap();
        puzzle.apply(puzzle.goal(), &Source::new("moves", moves)).unwrap()
    }

    #[test]
    fn numbers_times_titles_and_remarks_change_nothing() {
        let cube = Puzzle::builtin("3x3x3").unwrap();
        let expected = vec![after("3x3x3", "R U' F2"), after("3x3x3", "F R U")];
        for text in [
            "R U' F2\nF R U".to_owned(),
            "1. R U' F2 // easy\n\n// the next\n2) F R U".to_owned(),
            "1\tR U' F2\n2\tF R U".to_owned(),
            "Generated By csTimer\nbest: 12.34\n\nTime List:\n1. 12.34   R U' F2   @2024-01-01 10:00:00\n2. DNF(1:02.50)   F R U".to_owned(),
            format!("{}\nF R U // 2", cube.stickers(&expected[0]).unwrap()),
        ] {
            assert_eq!(states("3x3x3", &text).as_ref(), Ok(&expected), "{text}");
        }
        assert_eq!(cube.notes_on(&Source::new("test", "My scrambles\nR U'")).len(), 1);
        assert_eq!(
            states("rings", "L R\n2. L' R2").unwrap(),
            [after("rings", "L R"), after("rings", "L' R2")]
        );
    }

    #[test]
    fn a_mistyped_line_is_an_error_wherever_it_stands() {
        for (text, line) in [("Q U' F2\nR U'", 1), ("R U'\nR Q", 2), ("R U'\nthe end", 2)] {
            assert_eq!(states("3x3x3", text).unwrap_err().place().unwrap().line, line, "{text}");
        }
    }

    #[test]
    fn the_rows_of_a_megaminx_scramble_are_one() {
        let row = "R++ D-- R-- D++ R++ D++ R-- D-- R++ D-- U'\n";
        let whole = after("megaminx", &row.repeat(7));
        assert_eq!(states("megaminx", &row.repeat(14)).unwrap(), [whole.clone(), whole]);
        assert_eq!(states("megaminx", &format!("1. {row}2. {row}")).unwrap().len(), 2);
    }
}
