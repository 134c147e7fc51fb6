//! Tries every way to mend a plan in so many moves.
//!
//! Each step takes one flaw, and tries the moves of which any cure holds at least one. A move that has been tried is
//! ruled out for the later ones, so each set of moves comes up once.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::bound::{Flaw, Survey, first_gains, first_losses, survey};
use super::state::State;
use crate::model::{GoOn, NONE, Problem};

/// The search recurses for each move, and keeps the pieces at each. It tries no more moves than this, nor than make so
/// many cells in all.
const MAX_MOVES: usize = 400;
const MAX_KEPT_CELLS: usize = 1 << 21;

/// The effort or the time has run out.
#[derive(Debug)]
pub(crate) struct Halt;

#[derive(Clone, Copy)]
enum Branch {
    /// The cell goes to any other part.
    Leave(u32),
    /// The cell goes to this part.
    Join(u32, u32),
}

pub(crate) struct Search<'a> {
    state: State<'a>,
    /// The moves that the pins force.
    forced: u64,
    /// The cells that it may still look at.
    looks: u64,
    go_on: GoOn<'a>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, homes: &[u32], looks: u64, go_on: GoOn<'a>) -> Self {
        let mut parts = homes.to_vec();
        let mut forced = 0;
        for (part, pins) in (0..).zip(&problem.pins) {
            for &cell in pins {
                forced += u64::from(std::mem::replace(&mut parts[cell as usize], part) != part);
            }
        }
        let is_settled = problem.graph.all().map(|cell| problem.is_pinned(cell)).collect();
        Self { state: State { problem, parts, is_settled, barred: HashSet::default() }, forced, looks, go_on }
    }

    /// A number of moves that no division beats.
    pub(crate) fn least_moves(&self) -> u64 {
        // The fewer moves are allowed, the more parts must stay where they are, and the higher is the bound.
        let mut too_few = 0;
        let mut enough = self.state.parts.len() + 1;
        while too_few < enough && (self.go_on)() {
            let allowed = (2 * too_few).min(too_few.midpoint(enough));
            if survey(&self.state, allowed).moves > allowed {
                too_few = allowed + 1;
            } else {
                enough = allowed;
            }
        }
        self.forced + too_few as u64
    }

    /// A division that moves at most so many cells, if there is one. After that or a halt, the search is spent.
    pub(crate) fn within(&mut self, moves: u64) -> Result<Option<Vec<u32>>, Halt> {
        let Some(allowed) = moves.checked_sub(self.forced) else { return Ok(None) };
        let allowed = allowed as usize;
        if allowed > MAX_MOVES.min(MAX_KEPT_CELLS / self.state.parts.len()) {
            return Err(Halt);
        }
        Ok(self.cure(allowed)?.then(|| self.state.parts.clone()))
    }

    fn survey(&mut self, allowed: usize) -> Result<Survey, Halt> {
        let survey = survey(&self.state, allowed);
        self.looks = self.looks.checked_sub(survey.passes * self.state.parts.len() as u64).ok_or(Halt)?;
        if (self.go_on)() { Ok(survey) } else { Err(Halt) }
    }

    /// Whether so many more moves make a division. If so they stay made, and otherwise all is as it was.
    fn cure(&mut self, allowed: usize) -> Result<bool, Halt> {
        let survey = self.survey(allowed)?;
        if survey.moves > allowed {
            return Ok(false);
        }
        let Some(flaw) = survey.flaw else { return Ok(true) };
        let branches = self.branches(flaw, &survey, allowed);
        let mut tried = 0;
        for &branch in &branches {
            let (cell, takers) = match branch {
                Branch::Leave(cell) => (cell, self.takers(cell, &survey.rootless, allowed)),
                Branch::Join(cell, part) => (cell, vec![part]),
            };
            let home = self.state.part(cell);
            self.state.is_settled[cell as usize] = true;
            for taker in takers {
                self.state.parts[cell as usize] = taker;
                if self.cure(allowed - 1)? {
                    return Ok(true);
                }
            }
            self.state.parts[cell as usize] = home;
            if let Branch::Join(cell, part) = branch {
                self.state.is_settled[cell as usize] = false;
                self.state.barred.insert((cell, part));
            }
            tried += 1;
            // The heaviest cells come first, and without them the rest may be too light.
            if tried < branches.len() && self.survey(allowed)?.moves > allowed {
                break;
            }
        }
        for &branch in &branches[..tried] {
            match branch {
                Branch::Leave(cell) => self.state.is_settled[cell as usize] = false,
                Branch::Join(cell, part) => drop(self.state.barred.remove(&(cell, part))),
            }
        }
        Ok(false)
    }

    fn branches(&self, flaw: Flaw, survey: &Survey, allowed: usize) -> Vec<Branch> {
        let state = &self.state;
        let heaviest_first = |mut cells: Vec<u32>, scale: usize| {
            cells.sort_by_key(|&cell| Reverse(state.problem.graph.weight_on(scale, cell)));
            cells.into_iter()
        };
        match flaw {
            Flaw::Homeless(cell) => vec![Branch::Leave(cell)],
            // Of two pieces, either one goes or the smaller grows.
            Flaw::InPieces(part) => {
                let own = &survey.pieces[part as usize];
                let (largest, smallest) = (&own[..1], &own[own.len() - 1..]);
                let vanishing =
                    [smallest, largest].into_iter().filter(|piece| state.may_vanish(piece, allowed));
                let growth =
                    state.frontier(&smallest[0], part).into_iter().map(|cell| Branch::Join(cell, part));
                vanishing.map(|piece| Branch::Leave(piece[0][0])).chain(growth).collect()
            }
            Flaw::Light(part, scale) => {
                let cells =
                    first_gains(state, &survey.pieces[part as usize], part, survey.rootless.contains(&part));
                heaviest_first(cells, scale).map(|cell| Branch::Join(cell, part)).collect()
            }
            Flaw::Heavy(part, scale) => {
                let cells = first_losses(state, &survey.pieces[part as usize], part, &survey.rootless);
                heaviest_first(cells, scale).map(Branch::Leave).collect()
            }
        }
    }

    /// The parts that could reach `cell` in so many moves, nearest first.
    fn takers(&self, cell: u32, rootless: &[u32], allowed: usize) -> Vec<u32> {
        let graph = self.state.problem.graph;
        let mut distances = vec![NONE; graph.cells()];
        let nearest_first = graph.measure(cell, &mut distances);
        let near =
            nearest_first.into_iter().take_while(|&other| distances[other as usize] as usize <= allowed);
        let mut is_listed = vec![false; self.state.problem.parts()];
        let parts = near.map(|other| self.state.part(other)).chain(rootless.iter().copied());
        parts
            .filter(|&part| part != NONE && !std::mem::replace(&mut is_listed[part as usize], true))
            .filter(|&part| self.state.may_join(cell, part))
            .collect()
    }
}
