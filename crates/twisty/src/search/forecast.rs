//! Guesses how hard the rest of a batch is, from its positions so far.

/// The part of a whole sweep that a position to come is expected to need, since its last sweep ends at the first
/// solution. If it is higher the pruning table grows sooner, and if it is lower, later.
const PART_SWEPT: f64 = 0.4;
/// Each position that has tried a length, the present one included, is evidence for at most so many sweeps to come.
/// With more, one hard position in a large batch calls up a table that the rest do not need. With fewer, a hard batch
/// gets its table late.
const MOST_SWEEPS_PER_POSITION: f64 = 4.0;

#[derive(Default)]
pub(crate) struct Forecast {
    /// For each length, how many positions so far had to try it or more.
    tried: Vec<usize>,
}

impl Forecast {
    /// Notes that a position was searched up to `length`.
    pub(super) fn record(&mut self, length: usize) {
        if self.tried.len() <= length {
            self.tried.resize(length + 1, 0);
        }
        for count in &mut self.tried[..=length] {
            *count += 1;
        }
    }

    /// How many sweeps of `length` to expect: the present one, and those of the positions `to_come`.
    pub(super) fn sweeps(&self, length: usize, to_come: usize) -> f64 {
        // The halves make the odds even before any position is done.
        let part_as_hard = (self.tried(length) + 0.5) / (self.tried(0) + 1.0);
        let expected = PART_SWEPT * to_come as f64 * part_as_hard;
        1.0 + expected.min(MOST_SWEEPS_PER_POSITION * (1.0 + self.tried(length)))
    }

    fn tried(&self, length: usize) -> f64 {
        self.tried.get(length).map_or(0.0, |&count| count as f64)
    }
}
