//! With each letter on one die, the puzzle is graph colouring: letters that share a word clash.
//!
//! The search places the letter with the fewest dice left (DSATUR), and opens new dice in order, so that it meets
//! each solution once, however the dice might be reordered.

use std::ops::ControlFlow;

use deosil_base::{Budget, Stop};

use crate::model::{Letters, Puzzle, members};

/// It trades a prompt stop against reading the clock.
const STEPS_A_CHECK: u64 = 1024;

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
            for &letter in &word.letters {
                clashes[letter] |= word.set & !(1 << letter);
            }
        }
        let letters = puzzle.letters();
        let dice = puzzle.dice;
        let faces = puzzle.capacity();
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
        let mut search = Search {
            graph: self,
            dice: Vec::with_capacity(self.dice),
            barred: Vec::with_capacity(self.dice),
            steps: 0,
            budget,
            visit,
        };
        search.place(self.letters).map(drop)
    }

    /// Up to `most` solutions.
    pub(crate) fn first_solutions(&self, most: usize, budget: &Budget) -> Result<Vec<Vec<Letters>>, Stop> {
        let mut found = Vec::new();
        self.each_solution(budget, |dice| {
            found.push(dice.to_vec());
            if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(found)
    }
}

impl<F: FnMut(&[Letters]) -> ControlFlow<()>> Search<'_, F> {
    /// Whether the faces that can still be used are enough for the letters that are `left`.
    #[inline]
    fn has_room_for(&self, left: Letters) -> bool {
        let graph = self.graph;
        let mut usable = (graph.dice - self.dice.len()) * graph.faces;
        for (die, barred) in self.dice.iter().zip(&self.barred) {
            let free_faces = graph.faces - die.count_ones() as usize;
            usable += free_faces.min((left & !barred).count_ones() as usize);
        }
        usable >= left.count_ones() as usize
    }

    /// A letter that the fewest open dice can take, where three or more count alike. Of those, one with the most clashes.
    #[inline]
    fn most_constrained(&self, left: Letters) -> Option<usize> {
        // The letters that at least one, two and three of the open dice can take.
        let [mut one, mut two, mut three]: [Letters; 3] = [0; 3];
        for barred in &self.barred {
            three |= two & !barred;
            two |= one & !barred;
            one |= !barred;
        }
        let by_freedom = [left & !one, left & !two, left & !three, left];
        let tightest = by_freedom.into_iter().find(|&letters| letters != 0)?;
        members(tightest).max_by_key(|&letter| (self.graph.clashes[letter] & left).count_ones())
    }

    fn place(&mut self, left: Letters) -> Result<ControlFlow<()>, Stop> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_A_CHECK) {
            self.budget.check()?;
        }
        if !self.has_room_for(left) {
            return Ok(ControlFlow::Continue(()));
        }
        let Some(letter) = self.most_constrained(left) else { return Ok((self.visit)(&self.dice)) };
        let graph = self.graph;
        let open = self.dice.len();
        for die in 0..graph.dice.min(open + 1) {
            if die == open {
                self.dice.push(0);
                self.barred.push(0);
            }
            let letters_before = self.dice[die];
            let barred_before = self.barred[die];
            if barred_before >> letter & 1 == 1 {
                continue;
            }
            self.dice[die] |= 1 << letter;
            let is_full = self.dice[die].count_ones() as usize == graph.faces;
            self.barred[die] |= if is_full { Letters::MAX } else { graph.clashes[letter] };
            if self.place(left ^ 1 << letter)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            self.dice[die] = letters_before;
            self.barred[die] = barred_before;
        }
        self.dice.truncate(open);
        self.barred.truncate(open);
        Ok(ControlFlow::Continue(()))
    }
}
