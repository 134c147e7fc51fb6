//! With each letter on one die, the puzzle is graph colouring: letters that share a word clash.
//!
//! The search places the letter with the fewest dice left, and opens new dice in order, so that it meets
//! each solution once, however the dice might be reordered.

use std::ops::ControlFlow;

use deosil_base::{Budget, Stop};

use crate::model::{Letters, Puzzle, members};

#[derive(Clone)]
pub(crate) struct Graph {
    pub(super) letters: Letters,
    /// For each letter, those that cannot share its die.
    pub(crate) clashes: Vec<Letters>,
    pub(super) dice: usize,
    pub(super) faces: usize,
    /// A word repeats a letter, or the faces are too few.
    is_hopeless: bool,
}

struct Search<'a, F> {
    graph: &'a Graph,
    dice: Vec<Letters>,
    /// For each open die, the letters that it cannot take.
    barred: Vec<Letters>,
    steps: u64,
    budget: &'a Budget,
    visit: F,
}

impl Graph {
    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        let mut clashes = vec![0; puzzle.alphabet.len()];
        for word in &puzzle.words {
            word.letters.iter().for_each(|&letter| clashes[letter] |= word.set & !(1 << letter));
        }
        let (letters, dice, faces) = (puzzle.letters(), puzzle.dice, puzzle.capacity());
        let is_hopeless = letters.count_ones() as usize > dice * faces
            || puzzle.words.iter().any(|word| word.repeats_a_letter());
        Self { letters, clashes, dice, faces, is_hopeless }
    }

    /// Calls `visit` with the dice in use of each solution, until it breaks.
    pub(crate) fn each_solution(
        &self,
        budget: &Budget,
        visit: impl FnMut(&[Letters]) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        if self.is_hopeless {
            return Ok(());
        }
        Search {
            graph: self,
            dice: Vec::with_capacity(self.dice),
            barred: Vec::with_capacity(self.dice),
            steps: 0,
            budget,
            visit,
        }
        .place(self.letters)
        .map(drop)
    }
}

impl<F: FnMut(&[Letters]) -> ControlFlow<()>> Search<'_, F> {
    fn place(&mut self, left: Letters) -> Result<ControlFlow<()>, Stop> {
        self.steps += 1;
        if self.steps.is_multiple_of(1024) {
            self.budget.check()?;
        }
        let (graph, open) = (self.graph, self.dice.len());
        // The faces that can still be used must be enough for the letters that are left.
        let usable = |(die, barred): (&Letters, &Letters)| {
            (graph.faces - die.count_ones() as usize).min((left & !barred).count_ones() as usize)
        };
        if self.dice.iter().zip(&self.barred).map(usable).sum::<usize>() + (graph.dice - open) * graph.faces
            < left.count_ones() as usize
        {
            return Ok(ControlFlow::Continue(()));
        }
        // The letters that at least one, two and three of the open dice can take.
        let [one, two, three] = self.barred.iter().fold([0; 3], |[one, two, three]: [Letters; 3], barred| {
            [one | !barred, two | one & !barred, three | two & !barred]
        });
        let tightest = [one, two, three, 0]
            .into_iter()
            .map(|freer| left & !freer)
            .find(|&letters| letters != 0)
            .unwrap_or(0);
        let Some(letter) =
            members(tightest).max_by_key(|&letter| (graph.clashes[letter] & left).count_ones())
        else {
            return Ok((self.visit)(&self.dice));
        };
        for die in 0..graph.dice.min(open + 1) {
            if die == open {
                self.dice.push(0);
                self.barred.push(0);
            }
            let before = (self.dice[die], self.barred[die]);
            if before.1 >> letter & 1 == 0 {
                self.dice[die] |= 1 << letter;
                self.barred[die] |= if self.dice[die].count_ones() as usize == graph.faces {
                    Letters::MAX
                } else {
                    graph.clashes[letter]
                };
                if self.place(left ^ 1 << letter)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                (self.dice[die], self.barred[die]) = before;
            }
        }
        self.dice.truncate(open);
        self.barred.truncate(open);
        Ok(ControlFlow::Continue(()))
    }
}
