//! A short sequence for every 3-cycle of one orbit.
//!
//! The cycles that were found are the *bases*. Every other is a setup, a base, and the setup undone. Dijkstra's search
//! finds the setups, one turn at a time.

use deosil_base::{Budget, Stop};

use crate::board::{Board, Orbit};
use crate::perm::Perm;
use crate::short::words::{Algebra, Word, product};

/// About the most conjugates that one table tries, unless single steps alone need more. More allow further powers as
/// setups, which shortens the cycles of large orbits and delays the first solution.
const MAX_CONJUGATES: usize = 12_000_000;
/// The clock is looked at once in so many cycles. More is slower to stop, and less reads the clock more.
const CHECK_INTERVAL: usize = 1024;
/// What each entry takes while the table is built: itself, and about as much again in the queue.
const ENTRY_BYTES: usize = 2 * size_of::<Entry>();

/// `[a, b, c]` brings the piece at point `b` to `a`, that at `c` to `b`, and that at `a` to `c`.
pub(super) type Cycle = [u16; 3];

pub(super) struct CycleTable {
    pub(super) orbit: Orbit,
    /// Its number among the board's orbits.
    pub(super) orbit_number: usize,
    /// What each turn does to the orbit's points.
    pub(super) turns: Vec<Perm>,
    pub(super) mean_length: f64,
    /// One for each point, to spare a division.
    places: Vec<Place>,
    bases: Vec<Word>,
    /// By [`CycleTable::index`].
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Place {
    piece: u16,
    twist: u16,
}

/// The shortest way that is known to make one cycle.
#[derive(Clone, Copy)]
struct Entry {
    length: u16,
    /// The first turn of its setup, or [`Entry::BASE`] and the number of the base that it is.
    code: u16,
}

impl Entry {
    const BASE: u16 = 1 << 15;
    const UNREACHED: Self = Self { length: u16::MAX, code: 0 };

    fn base(self) -> Option<usize> {
        (self.code & Self::BASE != 0).then_some(usize::from(self.code & !Self::BASE))
    }
}

/// The cycles that wait to be conjugated, by their length.
type Queue = Vec<Vec<Cycle>>;

impl CycleTable {
    pub(super) fn bytes(orbit: &Orbit) -> usize {
        orbit.points.len().saturating_pow(2).saturating_mul(ENTRY_BYTES * orbit.pieces())
    }

    /// Whether an entry has room for the numbers and the lengths of these cycles, with those of their setups.
    pub(super) fn can_take(cycles: &[Word]) -> bool {
        let most = usize::from(Entry::BASE);
        2 * cycles.len() < most && cycles.iter().all(|word| word.len() < most)
    }

    /// The cycles that it was made from.
    pub(super) fn found(&self) -> &[Word] {
        &self.bases[..self.bases.len() / 2]
    }

    /// `None` unless the conjugates of `cycles` and their inverses are all the cycles that there could be.
    pub(super) fn new(
        board: &Board,
        algebra: &Algebra,
        orbit_number: usize,
        cycles: &[Word],
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        if cycles.is_empty() {
            return Ok(None);
        }
        let orbit = &board.orbits[orbit_number];
        let points = orbit.points.len();
        let pieces = orbit.pieces();
        let twists = orbit.twists as u16;
        let mut bases = cycles.to_vec();
        bases.extend(cycles.iter().map(|word| algebra.inverse(word)));
        let mut table = Self {
            orbit: orbit.clone(),
            orbit_number,
            turns: board.turns.iter().map(|turn| orbit.local(turn)).collect(),
            mean_length: 0.0,
            places: (0..points as u16)
                .map(|point| Place { piece: point / twists, twist: point % twists })
                .collect(),
            bases,
            entries: vec![Entry::UNREACHED; pieces * points * points],
        };
        let queue = table.enter_bases();
        let reached = table.enter_conjugates(algebra, queue, budget)?;
        // Three pieces in order and a twist for two of them name each cycle three times.
        let possible = pieces * (pieces - 1) * (pieces - 2) * orbit.twists.pow(2) / 3;
        Ok((reached == possible).then_some(table))
    }

    fn enter_bases(&mut self) -> Queue {
        let mut queue = Queue::new();
        for number in 0..self.bases.len() {
            let perm = product(&self.turns, &self.bases[number]);
            let Some(a) = (0..perm.len() as u16).find(|&point| perm[usize::from(point)] != point) else {
                continue;
            };
            let b = perm[usize::from(a)];
            let c = perm[usize::from(b)];
            self.offer([a, b, c], self.bases[number].len(), Entry::BASE | number as u16, &mut queue);
        }
        queue
    }

    /// Conjugates every cycle by every setup turn, shortest first, and sets the mean length. It gives the number of
    /// cycles that were reached.
    fn enter_conjugates(
        &mut self,
        algebra: &Algebra,
        mut queue: Queue,
        budget: &Budget,
    ) -> Result<usize, Stop> {
        let setups = self.setup_turns(algebra);
        let mut reached = 0usize;
        let mut total_length = 0;
        let mut length = 0;
        while length < queue.len() {
            for cycle in std::mem::take(&mut queue[length]) {
                let entry = self.entries[self.index(cycle)];
                // A shorter way was found after this one was queued.
                if usize::from(entry.length) != length {
                    continue;
                }
                reached += 1;
                total_length += length as u64;
                if reached.is_multiple_of(CHECK_INTERVAL) {
                    budget.check()?;
                }
                let ends = self.ends(entry);
                for &turn in &setups {
                    // The turn and its inverse add two, unless one merges with an end of the sequence.
                    let merges = ends.iter().any(|&end| algebra.merges(turn, end));
                    let added = if merges { 1 } else { 2 };
                    let image = cycle.map(|point| self.turns[usize::from(turn)][usize::from(point)]);
                    self.offer(image, length + added, turn, &mut queue);
                }
            }
            length += 1;
        }
        self.mean_length = total_length as f64 / reached as f64;
        Ok(reached)
    }

    /// The turns that move this orbit. A large one cannot afford every power: single steps are enough, and the others
    /// only shorten. Powers of two come next, since a few of them make any power.
    fn setup_turns(&self, algebra: &Algebra) -> Vec<u16> {
        let is_identity = |turn: u16| self.turns[usize::from(turn)].is_sorted();
        let mut setups: Vec<u16> = algebra.all_turns().filter(|&turn| !is_identity(turn)).collect();
        setups.sort_by_key(|&turn| {
            let power = algebra.power_of(turn);
            (power != 1, power.unsigned_abs().count_ones(), power.abs())
        });
        let steps = setups.iter().filter(|&&turn| algebra.power_of(turn) == 1).count();
        // About a third of the entries are cycles.
        let affordable = 3 * MAX_CONJUGATES / self.entries.len();
        setups.truncate(steps.max(affordable));
        setups
    }

    /// A turn on the axis of each end of an entry's sequence.
    fn ends(&self, entry: Entry) -> [u16; 2] {
        match entry.base() {
            Some(number) => {
                let base = &self.bases[number];
                [base[0], base[base.len() - 1]]
            }
            None => [entry.code; 2],
        }
    }

    /// Enters a way to make `cycle`, if it is the shortest so far.
    #[inline]
    fn offer(&mut self, cycle: Cycle, length: usize, code: u16, queue: &mut Queue) {
        let index = self.index(cycle);
        if length < self.entries[index].length.into() {
            self.entries[index] = Entry { length: length as u16, code };
            if queue.len() <= length {
                queue.resize_with(length + 1, Vec::new);
            }
            queue[length].push(cycle);
        }
    }

    /// A cycle is the same from any of its pieces, and from any point of that. So it is written from the first point of
    /// its least piece.
    #[inline]
    fn index(&self, [a, b, c]: Cycle) -> usize {
        let [a, b, c] = if a < b.min(c) {
            [a, b, c]
        } else if b < c {
            [b, c, a]
        } else {
            [c, a, b]
        };
        let Place { piece, twist } = self.places[usize::from(a)];
        let twisted_back = |point: u16| {
            let wraps = self.places[usize::from(point)].twist < twist;
            let wrap = if wraps { self.orbit.twists } else { 0 };
            usize::from(point) + wrap - usize::from(twist)
        };
        let points = self.places.len();
        (usize::from(piece) * points + twisted_back(b)) * points + twisted_back(c)
    }

    /// The turns of one mean cycle for each piece of the orbit.
    pub(super) fn turns_for_all_pieces(&self) -> f64 {
        self.mean_length * self.orbit.pieces() as f64
    }

    #[inline]
    pub(super) fn length(&self, cycle: Cycle) -> usize {
        self.entries[self.index(cycle)].length.into()
    }

    pub(super) fn word(&self, algebra: &Algebra, mut cycle: Cycle) -> Word {
        let mut setup = Vec::new();
        loop {
            let entry = self.entries[self.index(cycle)];
            if let Some(number) = entry.base() {
                return algebra.conjugate(&setup, &self.bases[number]);
            }
            setup.push(entry.code);
            let undo = &self.turns[usize::from(algebra.undo(entry.code))];
            cycle = cycle.map(|point| undo[usize::from(point)]);
        }
    }

    /// Makes `cycle` in a colouring of the orbit.
    pub(super) fn apply(&self, cycle: Cycle, colours: &mut [u16]) {
        for twist in 0..self.orbit.twists {
            let [a, b, c] = cycle.map(|point| self.twisted(point, twist));
            colours.swap(a, b);
            colours.swap(b, c);
        }
    }

    /// The point that is so many places further round the same piece.
    fn twisted(&self, point: u16, by: usize) -> usize {
        let twist = usize::from(self.places[usize::from(point)].twist);
        usize::from(point) - twist + (twist + by) % self.orbit.twists
    }
}
