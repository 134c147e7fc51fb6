//! Files with one scramble a line, as timers and competitions give them.

use deosil_base::{Allowance, Result, Source};

use super::{content_lines, push_position};
use crate::model::{Position, Puzzle, State, words_of};

const REMARK: &str = "//";
/// No sticker is written with one of these, but nearly every scramble has one.
const SIGNS_OF_MOVES: &str = "'’‘′´`+0123456789";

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

    /// Each line is a scramble or a whole state.
    pub(super) fn read_scrambles(&self, source: &Source, allowance: &Allowance) -> Result<Vec<Position>> {
        let mut positions = Vec::new();
        for line in content_lines(source).filter(|line| !line.starts_with(REMARK) || self.is_move(line)) {
            self.afford_states(source, positions.len(), allowance)?;
            let locate = |error| source.locate(line, error);
            let name = (positions.len() + 1).to_string();
            let state = self.state(&Source::new(source.name(), line));
            let position = match (state, self.scramble_on(line)) {
                (Ok(state), _) => self.position(&name, state).map_err(locate)?,
                (Err(_), Some(moves)) => self.position_after_part(&name, source, moves, allowance)?,
                (Err(error), None) if State::words(line).count() == self.slots() => {
                    return Err(locate(error));
                }
                (Err(_), None) => {
                    let first = words_of(self.unnumbered(line)).next().unwrap_or(line);
                    let error = self.unknown_move(source, first);
                    return Err(error.with_help(
                        "each line of this file is a scramble or a whole state; `#` starts a comment",
                    ));
                }
            };
            push_position(&mut positions, position).map_err(locate)?;
        }
        Ok(positions)
    }

    /// The moves on `line`, if it starts with one and is not made of labels.
    fn scramble_on<'a>(&self, line: &'a str) -> Option<&'a str> {
        let moves = self.unnumbered(line);
        let first = words_of(moves).next()?;
        let is_label = |word: &str| self.labels.find(word.split(':').next().unwrap_or(word)).is_some();
        let is_state = || 2 * State::words(line).count() > self.slots() && State::words(line).all(is_label);
        (self.is_move(first) && !is_state()).then_some(moves)
    }

    /// `line` without a number before it, such as `12.`, `12)` or `12`.
    fn unnumbered<'a>(&self, line: &'a str) -> &'a str {
        let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_number =
            rest.len() < line.len() && !words_of(line).next().is_some_and(|word| self.is_move(word));
        match rest.strip_prefix(['.', ')', ':', ',', ';', ' ', '\t']) {
            Some(moves) if is_number => moves.trim_start(),
            _ => line,
        }
    }
}
