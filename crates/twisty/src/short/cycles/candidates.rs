//! Which 3-cycles would help one orbit, whatever they cost.

use fastrand::Rng;

use super::table::{Cycle, CycleTable};

/// The cycles that are tried at each insertion point. More find better cancellations, and each takes its time at
/// every point.
const MAX_CANDIDATES: usize = 256;
/// The most cycles that they are chosen from. Identical pieces allow a vast number, and only some place three at once.
const MAX_CHAINS: usize = 64 * MAX_CANDIDATES;
/// When a third piece must be drawn in, each is tried with so many pairs. More widen the choice, and take longer.
const MAX_PAIRS: usize = 64;
/// A cycle that prepares another may leave one piece fewer in place. More loss than that is not searched.
const LEAST_GAIN: i32 = -1;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) cycle: Cycle,
    /// How many more pieces are in place after it.
    pub(super) gain: i32,
}

/// Cycles that bring the `colours` of the table's orbit nearer to its `goal`, those of most gain first.
pub(super) fn candidates(table: &CycleTable, colours: &[u16], goal: &[u16], rng: &mut Rng) -> Vec<Candidate> {
    let state = OrbitState { colours, goal, twists: table.orbit.twists as u16 };
    let mut wrong = state.wrong_points();
    rng.shuffle(&mut wrong);
    let mut found = state.chains(&wrong);
    if found.is_empty() {
        // What is left are swaps and twists.
        found = state.with_any_third(&wrong);
        if found.iter().any(|candidate| candidate.gain > 0) {
            found.retain(|candidate| candidate.gain > 0);
        } else {
            found.retain(|&candidate| candidate.gain >= LEAST_GAIN && state.pays_off_next(table, candidate));
        }
    }
    rng.shuffle(&mut found);
    found.sort_by_key(|candidate| -candidate.gain);
    found.truncate(MAX_CANDIDATES);
    found
}

#[derive(Clone, Copy)]
struct OrbitState<'a> {
    colours: &'a [u16],
    goal: &'a [u16],
    twists: u16,
}

impl OrbitState<'_> {
    fn points(self) -> std::ops::Range<u16> {
        0..self.goal.len() as u16
    }

    /// Whether the piece at `from` belongs at `to`. The colour of one point tells those of the whole piece.
    fn fits(self, to: u16, from: u16) -> bool {
        self.goal[usize::from(to)] == self.colours[usize::from(from)]
    }

    fn is_right(self, point: u16) -> bool {
        self.fits(point, point)
    }

    fn wrong_points(self) -> Vec<u16> {
        self.points().filter(|&point| !self.is_right(point)).collect()
    }

    /// Those of `points` that are the first of their piece.
    fn firsts(self, points: &[u16]) -> impl Iterator<Item = u16> {
        points.iter().copied().filter(move |point| point.is_multiple_of(self.twists))
    }

    /// Those of `points` whose piece belongs at `to`.
    fn sources(self, points: &[u16], to: u16) -> impl Iterator<Item = u16> {
        points.iter().copied().filter(move |&from| self.fits(to, from))
    }

    fn are_three_pieces(self, cycle: Cycle) -> bool {
        let [a, b, c] = cycle.map(|point| point / self.twists);
        a != b && b != c && c != a
    }

    fn candidate(self, cycle: Cycle) -> Candidate {
        let [a, b, c] = cycle;
        let gain = |to: u16, from: u16| i32::from(self.fits(to, from)) - i32::from(self.is_right(to));
        Candidate { cycle, gain: gain(a, b) + gain(b, c) + gain(c, a) }
    }

    /// Cycles of three `wrong` pieces that place at least two.
    fn chains(self, wrong: &[u16]) -> Vec<Candidate> {
        let mut found = Vec::new();
        for a in self.firsts(wrong) {
            for b in self.sources(wrong, a) {
                for c in self.sources(wrong, b) {
                    if self.are_three_pieces([a, b, c]) {
                        found.push(self.candidate([a, b, c]));
                        if found.len() == MAX_CHAINS {
                            return found;
                        }
                    }
                }
            }
        }
        found
    }

    /// Cycles of a `wrong` piece, one that is wrong too or belongs in its place, and any third.
    fn with_any_third(self, wrong: &[u16]) -> Vec<Candidate> {
        let seconds = |a: u16| self.points().filter(move |&b| self.fits(a, b) || !self.is_right(b));
        let pairs = self.firsts(wrong).flat_map(|a| seconds(a).map(move |b| [a, b]));
        let mut found = Vec::new();
        for [a, b] in pairs.take(MAX_PAIRS) {
            for c in self.points() {
                if self.are_three_pieces([a, b, c]) {
                    found.push(self.candidate([a, b, c]));
                }
            }
        }
        found
    }

    /// Whether a second cycle would make a gain of the two together.
    fn pays_off_next(self, table: &CycleTable, first: Candidate) -> bool {
        let mut colours = self.colours.to_vec();
        table.apply(first.cycle, &mut colours);
        let next = OrbitState { colours: &colours, ..self };
        let wrong = next.wrong_points();
        for &a in &wrong {
            for b in next.sources(&wrong, a) {
                for c in next.sources(&wrong, b) {
                    if next.are_three_pieces([a, b, c]) && first.gain + next.candidate([a, b, c]).gain > 0 {
                        return true;
                    }
                }
            }
        }
        false
    }
}
