//! A puzzle from lists in memory, with no file in between.

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result};

use super::{ONLY_SET, repeated_source};
use crate::model::{Draft, Piece, Puzzle, State, Transform};

impl Puzzle {
    /// A puzzle whose moves are named permutations. They count slots from 0, and a move `p` makes
    /// `new[i] = old[p[i]]`, as in the files of Santa 2023 and CayleyPy. Solutions may also use their inverses.
    ///
    /// `goal` has a label for each slot, and pieces with one label are identical. Without it the labels are
    /// `1`, `2`, `3` and so on, as in a file.
    ///
    /// ```
    /// use deosil_base::{Budget, Source};
    /// use deosil_twisty::{Puzzle, SolveOptions, Solver};
    ///
    /// let moves = [("shift", [1, 2, 3, 0]), ("swap", [1, 0, 2, 3])];
    /// let beads = Puzzle::from_permutations("beads", moves, Some(&["red", "red", "blue", "gold"]))?;
    /// let shifted = beads.apply(beads.goal(), &Source::new("moves", "shift"))?;
    /// assert_eq!(beads.labels(&shifted), ["red", "blue", "gold", "red"]);
    ///
    /// let state = beads.state_from_labels(&["gold", "red", "red", "blue"])?;
    /// let position = beads.position("example", state)?;
    /// let answer = Solver::new(&beads, SolveOptions::default()).solve(&position, &Budget::default())?;
    /// assert_eq!(answer.moves.unwrap(), ["shift"]);
    /// # Ok::<(), deosil_base::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no move, if one is no permutation, if the moves and the goal differ in length, or if a name
    /// or a label could not stand in a file. The kind is [`Limit`](deosil_base::ErrorKind::Limit) if there are
    /// more slots or moves than a file may have.
    pub fn from_permutations(
        name: &str,
        moves: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[usize]>)>,
        goal: Option<&[&str]>,
    ) -> Result<Self> {
        let mut draft = Draft::new(name);
        for (name, sources) in moves {
            add_generator(&mut draft, name.as_ref(), sources.as_ref())?;
        }
        // Without a move there are no slots to label, and `finish` says so.
        if let Some(labels) = goal
            && draft.slots() > 0
        {
            add_goal(&mut draft, labels)?;
        }
        draft.finish()
    }
}

/// The first move decides the number of slots.
fn add_generator(draft: &mut Draft, name: &str, sources: &[usize]) -> Result<()> {
    let error = |fault: &str| Error::new(format!("the move {} {fault}", quoted(name)));
    if sources.is_empty() {
        return Err(error("has no slots"));
    }
    if draft.slots() == 0 {
        draft.add_set(ONLY_SET, sources.len(), 1)?;
    }
    let slots = draft.slots();
    if sources.len() != slots {
        return Err(error(&format!("has {}, but the first has {slots}", counted(sources.len(), "slot"))));
    }
    if let Some(source) = sources.iter().find(|&&source| source >= slots) {
        let help = format!("the slots are counted from 0 to {}", slots - 1);
        return Err(error(&format!("lists slot {source}, which does not exist")).with_help(help));
    }
    if let Some(at) = repeated_source(sources) {
        return Err(error(&format!("lists slot {} twice", sources[at])));
    }
    let index = draft.add_move(name, Transform::untwisted(sources))?;
    draft.make_generator(index);
    Ok(())
}

fn add_goal(draft: &mut Draft, labels: &[&str]) -> Result<()> {
    if labels.len() != draft.slots() {
        return Err(Error::new(format!(
            "the goal has {}, but the moves have {}",
            counted(labels.len(), "label"),
            counted(draft.slots(), "slot")
        )));
    }
    let mut pieces = Vec::with_capacity(labels.len());
    for label in labels {
        pieces.push(Piece::new(draft.puzzle.labels.define(label)?, 0, 1));
    }
    draft.add_goal(State(pieces))
}

#[cfg(test)]
mod tests {
    use deosil_base::{ErrorKind, Source};

    use super::*;

    const MOVES: [(&str, [usize; 4]); 2] = [("l", [1, 2, 3, 0]), ("x", [1, 0, 2, 3])];

    #[test]
    fn it_equals_the_same_puzzle_in_a_file() {
        let santa = "puzzle_type,allowed_moves\nlx,\"{'l': [1, 2, 3, 0], 'x': [1, 0, 2, 3]}\"";
        let native = "goal = 'a a 0 b'\n[moves]\nl = '(4 3 2 1)'\nx = '(1 2)'";
        for (text, goal) in [(santa, None), (native, Some(&["a", "a", "0", "b"][..]))] {
            let read = Puzzle::read(&Source::new("lx", text)).unwrap();
            let made = Puzzle::from_permutations("lx", MOVES, goal).unwrap();
            assert_eq!(made.name(), read.name());
            assert_eq!(made.moves, read.moves);
            assert_eq!(made.goals, read.goals);
            assert_eq!(made.fingerprint(), read.fingerprint());
        }
    }

    #[test]
    fn bad_moves_are_named() {
        let refuses = |moves: &[(&str, &[usize])], message: &str| {
            let error =
                Puzzle::from_permutations("bad", moves.iter().copied(), Some(&["a", "b"])).unwrap_err();
            assert_eq!((error.kind(), error.message()), (ErrorKind::Invalid, message));
        };
        refuses(&[], "the definition has no moves, or no slots for them to move");
        refuses(&[("a", &[])], "the move `a` has no slots");
        refuses(&[("a", &[1, 2])], "the move `a` lists slot 2, which does not exist");
        refuses(&[("a", &[1, 1])], "the move `a` lists slot 1 twice");
        refuses(&[("a", &[1, 0]), ("b", &[0])], "the move `b` has 1 slot, but the first has 2");
        refuses(&[("a", &[1, 0]), ("a", &[0, 1])], "the move `a` is defined twice");
        refuses(
            &[("a b", &[1, 0])],
            "the move `a b` needs a name of one word, without brackets, commas or colons",
        );
        refuses(&[("a", &[1, 2, 0])], "the goal has 2 labels, but the moves have 3 slots");
    }

    #[test]
    fn a_label_must_be_one_that_a_file_can_hold() {
        for label in ["", "?", "#1", "dark red", "a:1", "a,b"] {
            let error = Puzzle::from_permutations("bad", MOVES, Some(&["a", "b", "c", label])).unwrap_err();
            assert_eq!(error.message(), format!("`{label}` cannot be a label"));
        }
    }

    #[test]
    fn the_limits_of_a_file_hold() {
        let wide = [("a", Vec::from_iter(0..70_000))];
        assert_eq!(Puzzle::from_permutations("wide", wide, None).unwrap_err().kind(), ErrorKind::Limit);
        let many = (0..1001).map(|number| (format!("m{number}"), [1, 0]));
        assert_eq!(Puzzle::from_permutations("many", many, None).unwrap_err().kind(), ErrorKind::Limit);
    }
}
