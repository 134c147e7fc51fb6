//! Where the entry of a state lies.
//!
//! A state whose row is not stored is looked up through the symmetry that makes its row from a stored one. That changes
//! its run and its entry too.

use deosil_base::{Budget, Stop};
use foldhash::{HashMap, HashMapExt};

use super::design::{Design, ENTRY, ROW, RUN};
use super::labelling::{Key, Labelling, Mirror};
use super::pieces::Pieces;
use super::ranking::Ranking;
use crate::perm::Perm;
use crate::tables::{Huge, prefetch};

/// The low bits of an item of [`Index::rows`] are the number of a symmetry, and the rest that of a stored row.
const SYMMETRY_BITS: u32 = 8;
/// A walk looks at the clock after so many patterns.
const PATTERNS_BETWEEN_CHECKS: usize = 4096;

/// The rank of a state's key in each labelling.
pub(super) type Ranks = [u32; 3];

/// The stored state that stands for one in a view, and the symmetry that makes that from it.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    /// As an item of [`Index::rows`].
    row: u32,
    run: u16,
    entry: u16,
}

impl Spot {
    #[inline]
    pub(super) fn symmetry(self) -> usize {
        self.row as usize % (1 << SYMMETRY_BITS)
    }

    #[inline]
    fn stored_row(self) -> usize {
        self.row as usize >> SYMMETRY_BITS
    }
}

pub(super) struct Index {
    rankings: [Ranking; 3],
    /// For each rank of a row, a stored one and the symmetry that makes it from that.
    rows: Huge<u32>,
    pub(super) runs: Numbers,
    pub(super) entries: Numbers,
    pub(super) stored_rows: Patterns,
    /// The entries from one stored row to the next.
    stride: usize,
    turns: usize,
    /// For each stored row and turn, the item of `rows` for what it makes.
    rows_after: Huge<u32>,
    /// For each two symmetries, the one that does the second and then the first.
    products: Vec<u8>,
}

/// The patterns of a labelling that the turns make, or one for all that symmetries connect. The goal's is first.
pub(super) struct Patterns {
    labelling: Labelling,
    place_values: Vec<(usize, u16)>,
    turns: Vec<Perm>,
    mirrors: Vec<Mirror>,
    /// End to end.
    labels: Vec<u16>,
    pub(super) count: usize,
}

/// The runs, or the entries of a run.
pub(super) struct Numbers {
    pub(super) count: usize,
    /// For each symmetry and rank, the number of the pattern of which the symmetry makes that rank.
    preimages: Vec<u16>,
    ranks: usize,
    /// For each turn and number, the rank after the turn.
    after: Vec<u32>,
    /// The same for each number and turn, since a search asks for all turns of one number.
    after_each: Vec<u32>,
}

impl Index {
    /// Fails with [`Stop::Memory`] if the keys cannot be ranked.
    pub(super) fn new(pieces: &Pieces, design: &Design, budget: &Budget) -> Result<Self, Stop> {
        let labellings = design.labellings();
        let mut stored_rows = Patterns::goal(pieces, design, labellings[ROW])?;
        let found = stored_rows.walk(stored_rows.mirrors.len(), budget)?;
        let row_ranking = Ranking::new(&found.keys().copied().collect::<Vec<_>>()).ok_or(Stop::Memory)?;
        let mut rows = Huge::zeroed(row_ranking.len())?;
        for (key, row) in found {
            rows[row_ranking.rank(key)] = row;
        }
        let (run_ranking, runs) = Numbers::new(Patterns::goal(pieces, design, labellings[RUN])?, budget)?;
        let (entry_ranking, entries) =
            Numbers::new(Patterns::goal(pieces, design, labellings[ENTRY])?, budget)?;
        let stride = 4 * super::entries::row_bytes(runs.count * entries.count);
        let turns = pieces.turns().len();
        let mut rows_after = Huge::zeroed(stored_rows.count * turns)?;
        let mut pattern = Vec::new();
        for (at, item) in rows_after.iter_mut().enumerate() {
            if at % PATTERNS_BETWEEN_CHECKS == 0 {
                budget.check()?;
            }
            stored_rows.after(at / turns, at % turns, &mut pattern);
            *item = rows[row_ranking.rank(stored_rows.key(&pattern))];
        }
        let own: Vec<usize> = design.symmetries().collect();
        let product =
            |a: usize, b: usize| own.iter().position(|&number| pieces.products[a][b] == Some(number));
        let products = own.iter().flat_map(|&a| own.iter().map(move |&b| Some(product(a, b)? as u8)));
        Ok(Self {
            products: products.collect::<Option<_>>().ok_or(Stop::Memory)?,
            rankings: [row_ranking, run_ranking, entry_ranking],
            rows,
            runs,
            entries,
            stored_rows,
            stride,
            turns,
            rows_after,
        })
    }

    /// The entries of a stored row, without its padding.
    pub(super) fn width(&self) -> usize {
        self.runs.count * self.entries.count
    }

    /// About what it takes itself.
    pub(super) fn bytes(&self) -> usize {
        let numbers = |own: &Numbers| size_of_val(&own.preimages[..]) + 2 * size_of_val(&own.after[..]);
        size_of_val(&self.rows[..])
            + size_of_val(&self.rows_after[..])
            + size_of_val(&self.stored_rows.labels[..])
            + numbers(&self.runs)
            + numbers(&self.entries)
    }

    #[inline]
    pub(super) fn ranks(&self, keys: [Key; 3]) -> Ranks {
        let [row, run, entry] = &self.rankings;
        [row.rank(keys[ROW]) as u32, run.rank(keys[RUN]) as u32, entry.rank(keys[ENTRY]) as u32]
    }

    #[inline]
    pub(super) fn spot(&self, [row, run, entry]: Ranks) -> Spot {
        self.spot_in(self.rows[row as usize], run, entry)
    }

    #[inline]
    fn spot_in(&self, row: u32, run: u32, entry: u32) -> Spot {
        let symmetry = row as usize % (1 << SYMMETRY_BITS);
        Spot { row, run: self.runs.preimage(symmetry, run), entry: self.entries.preimage(symmetry, entry) }
    }

    /// The spot after a turn, which is named as the stored state sees it.
    #[inline]
    pub(super) fn after(&self, spot: Spot, turn: usize) -> Spot {
        let row = self.rows_after[spot.stored_row() * self.turns + turn];
        let run = self.runs.after_each[usize::from(spot.run) * self.turns + turn];
        let entry = self.entries.after_each[usize::from(spot.entry) * self.turns + turn];
        let next = self.spot_in(row, run, entry);
        let symmetry = self.products[spot.symmetry() * self.stored_rows.symmetries() + next.symmetry()];
        Spot { row: row >> SYMMETRY_BITS << SYMMETRY_BITS | u32::from(symmetry), ..next }
    }

    /// Starts loading what [`Index::after`] will read.
    #[inline]
    pub(super) fn prefetch_after(&self, spot: Spot) {
        let first = spot.stored_row() * self.turns;
        prefetch(&self.rows_after, first);
        prefetch(&self.rows_after, first + self.turns - 1);
    }

    #[inline]
    pub(super) fn place(&self, spot: Spot) -> usize {
        spot.stored_row() * self.stride + usize::from(spot.run) * self.entries.count + usize::from(spot.entry)
    }

    /// The stored row that stands for the one that `turn` makes of stored row `row`, and a symmetry between them.
    pub(super) fn neighbour(&self, row: usize, turn: usize) -> (usize, usize) {
        let spot = Spot { row: self.rows_after[row * self.turns + turn], ..Spot::default() };
        (spot.stored_row(), spot.symmetry())
    }
}

impl Patterns {
    fn goal(pieces: &Pieces, design: &Design, labelling: &Labelling) -> Result<Self, Stop> {
        Ok(Self {
            labelling: labelling.clone(),
            place_values: labelling.place_values().ok_or(Stop::Memory)?,
            turns: pieces.turns().iter().map(|turn| labelling.orbit.local(turn)).collect(),
            mirrors: design.symmetries().filter_map(|at| labelling.mirror(&pieces.symmetries[at])).collect(),
            labels: Vec::new(),
            count: 0,
        })
    }

    /// Finds all patterns, up to the first so many `symmetries`. For each key it gives the number of a pattern, and a
    /// symmetry that makes the key from that.
    fn walk(&mut self, symmetries: usize, budget: &Budget) -> Result<HashMap<Key, u32>, Stop> {
        let mut found = HashMap::new();
        let (mut child, mut image) = (self.labelling.goal.clone(), Vec::new());
        let mut store = |patterns: &mut Self, pattern: &[u16]| {
            if found.contains_key(&patterns.key(pattern)) {
                return;
            }
            for (symmetry, mirror) in patterns.mirrors[..symmetries].iter().enumerate() {
                mirror.image(pattern, &mut image);
                found
                    .entry(patterns.key(&image))
                    .or_insert((patterns.count << SYMMETRY_BITS | symmetry) as u32);
            }
            patterns.labels.extend_from_slice(pattern);
            patterns.count += 1;
        };
        store(self, &child);
        let mut next = 0;
        while next < self.count {
            if next % PATTERNS_BETWEEN_CHECKS == 0 {
                budget.check()?;
            }
            for turn in 0..self.turns.len() {
                self.after(next, turn, &mut child);
                store(self, &child);
            }
            next += 1;
        }
        Ok(found)
    }

    fn pattern(&self, number: usize) -> &[u16] {
        let points = self.labelling.goal.len();
        &self.labels[number * points..][..points]
    }

    pub(super) fn after(&self, number: usize, turn: usize, child: &mut Vec<u16>) {
        let pattern = self.pattern(number);
        child.clear();
        child.extend(self.turns[turn].iter().map(|&source| pattern[usize::from(source)]));
    }

    fn key(&self, pattern: &[u16]) -> Key {
        let mut key = [0; 2];
        for point in (0..pattern.len()).step_by(self.labelling.orbit.twists) {
            let (half, value) = self.place_values[point];
            key[half] += value * pattern[point];
        }
        key
    }

    /// The symmetries that make `wanted` of a pattern.
    pub(super) fn symmetries_onto(&self, number: usize, wanted: &[u16]) -> impl Iterator<Item = usize> {
        let mut image = Vec::new();
        (0..self.mirrors.len()).filter(move |&symmetry| {
            self.mirrors[symmetry].image(self.pattern(number), &mut image);
            image == wanted
        })
    }

    /// Whether a pattern is its own image under some symmetry besides the identity.
    pub(super) fn is_symmetric(&self, number: usize) -> bool {
        self.symmetries_onto(number, self.pattern(number)).nth(1).is_some()
    }

    pub(super) fn symmetries(&self) -> usize {
        self.mirrors.len()
    }
}

impl Numbers {
    fn new(mut patterns: Patterns, budget: &Budget) -> Result<(Ranking, Self), Stop> {
        let keys: Vec<Key> = patterns.walk(1, budget)?.into_keys().collect();
        let ranking = Ranking::new(&keys).ok_or(Stop::Memory)?;
        let (count, ranks) = (patterns.count, ranking.len());
        let mut preimages = vec![0; patterns.mirrors.len() * ranks];
        let mut after = vec![0; patterns.turns.len() * count];
        let mut other = Vec::new();
        for number in 0..count {
            for (symmetry, mirror) in patterns.mirrors.iter().enumerate() {
                mirror.image(patterns.pattern(number), &mut other);
                preimages[symmetry * ranks + ranking.rank(patterns.key(&other))] = number as u16;
            }
            for turn in 0..patterns.turns.len() {
                patterns.after(number, turn, &mut other);
                after[turn * count + number] = ranking.rank(patterns.key(&other)) as u32;
            }
        }
        let turns = patterns.turns.len();
        let after_each = (0..after.len()).map(|at| after[at % turns * count + at / turns]).collect();
        Ok((ranking, Self { count, preimages, ranks, after, after_each }))
    }

    #[inline]
    fn preimage(&self, symmetry: usize, rank: u32) -> u16 {
        self.preimages[symmetry * self.ranks + rank as usize]
    }

    /// What `turn` makes of each number, if its row is then looked up through `symmetry`.
    #[inline]
    pub(super) fn carried(&self, turn: usize, symmetry: usize) -> impl Fn(usize) -> usize {
        let after = &self.after[turn * self.count..][..self.count];
        let preimages = &self.preimages[symmetry * self.ranks..][..self.ranks];
        move |number| preimages[after[number] as usize].into()
    }
}
