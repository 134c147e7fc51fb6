//! The best valid division that an annealer has passed.

use super::anneal::Annealer;

/// The cells that are away from home, and then the cut.
type Score = (u64, u64);
const NO_SCORE: Score = (u64::MAX, u64::MAX);

pub(crate) struct Record {
    parts: Vec<u32>,
    score: Score,
    /// The cells in which the present division may differ from the best.
    moved: Vec<usize>,
    has_moved: Vec<bool>,
}

fn score(annealer: &Annealer<'_>) -> Score {
    if annealer.miss == 0 { (annealer.away, annealer.cut) } else { NO_SCORE }
}

impl Record {
    pub(crate) fn new(annealer: &Annealer<'_>) -> Self {
        let parts = annealer.parts.clone();
        Self { has_moved: vec![false; parts.len()], parts, score: score(annealer), moved: Vec::new() }
    }

    /// Hears that `cell` has moved.
    #[inline]
    pub(crate) fn note(&mut self, now: &Annealer<'_>, cell: u32) {
        if !std::mem::replace(&mut self.has_moved[cell as usize], true) {
            self.moved.push(cell as usize);
        }
        if score(now) < self.score {
            self.score = score(now);
            for cell in self.moved.drain(..) {
                self.parts[cell] = now.parts[cell];
                self.has_moved[cell] = false;
            }
        }
    }

    /// `u64::MAX` while there is none.
    pub(super) fn cut(&self) -> u64 {
        self.score.1
    }

    pub(crate) fn into_parts(self) -> Option<Vec<u32>> {
        (self.score < NO_SCORE).then_some(self.parts)
    }
}
