//! Fills a database by a breadth-first search, a run at a time.
//!
//! The four levels are all that the search needs: what is done, the frontier, the new layer and the rest. A turn carries
//! a row onto a row and a run onto a run. So a run of the frontier is a set of at most 128 entries, which is permuted
//! by a few lookups and merged into its new place at once.

use deosil_base::{Budget, Stop};
use parking_lot::Mutex;

use super::design::{Design, ENTRY, Outline, ROW, RUN};
use super::entries::{BLOCK_ENTRIES, Block, Database, RUN_BLOCKS, row_bytes};
use super::estimate::Layers;
use super::index::Index;
use super::pieces::Pieces;
use crate::tables::prefetch_to_write;

/// About the nanoseconds that one thread takes to carry a run by one turn, to find where a turn carries a row, to pass
/// over a byte once for each layer, and to index a row. If they are too high, databases are built late.
const RUN_WORK: f64 = 7.0;
const ROW_WORK: f64 = 150.0;
const BYTE_WORK: f64 = 0.3;
const INDEX_WORK: f64 = 200.0;
/// Threads take rows of about so many bytes at a time. With more, they notice a stop later and finish less evenly.
const TASK_BYTES: usize = 1 << 20;
/// A row is fetched whole before so many runs for each of its cache lines are merged into it.
const DENSE_RUNS_A_LINE: f64 = 0.5;
const LINE_BLOCKS: usize = 4;

/// A bit for each entry of a run.
type EntrySet = u128;
/// The number of a run, and the bytes of a set of its entries.
type Run = (u32, [u8; size_of::<EntrySet>()]);
/// For each value of one byte of a set, what becomes of those entries.
type ByteImages = [EntrySet; 256];

/// What filling takes beside the database.
pub(super) fn scratch_bytes(pieces: &Pieces, rows: usize, symmetries: usize, entries: usize) -> usize {
    pieces.turns().len() * symmetries * entries.div_ceil(8) * size_of::<ByteImages>()
        + rows * (size_of::<Mutex<Row<'_>>>() + 1)
}

/// About the nanoseconds that it takes to fill these layers.
pub(super) fn work(pieces: &Pieces, outline: Outline, layers: &Layers) -> f64 {
    let [runs, entries] = [outline.patterns[RUN], outline.patterns[ENTRY]];
    let turns = pieces.turns().len() as f64;
    let layer_work = |&part: &f64| {
        // The part of the sets of so many entries that have one in the layer.
        let reached = |entries: f64| -(-part * entries).exp_m1();
        let row_work = turns * ROW_WORK + row_bytes((runs * entries) as usize) as f64 * BYTE_WORK;
        reached(runs * entries) * row_work + reached(entries) * runs * turns * RUN_WORK
    };
    let frontiers = &layers.0[..layers.0.len() - 1];
    outline.stored_rows() * frontiers.iter().map(layer_work).sum::<f64>() + index_work(outline)
}

/// About the nanoseconds that it takes to make the index, which a load does too.
pub(super) fn index_work(outline: Outline) -> f64 {
    outline.patterns[ROW] * INDEX_WORK
}

struct Row<'a> {
    blocks: &'a mut [Block],
    /// Whether any entry has been reached. Until then the row is passed over.
    is_reached: bool,
}

struct Filling<'a> {
    index: &'a Index,
    turns: usize,
    rows: Vec<Mutex<Row<'a>>>,
    are_symmetric: Vec<bool>,
    /// For each turn, symmetry and byte of a run.
    images: Vec<ByteImages>,
    run_bytes: usize,
    budget: &'a Budget,
}

impl Database {
    /// Fills a database on all threads, if it fits in `most_bytes`. `report` is told each distance as it is begun.
    pub(crate) fn fill(
        pieces: &Pieces,
        design: &Design,
        most_bytes: usize,
        budget: &Budget,
        report: impl Fn(usize),
    ) -> Result<Self, Stop> {
        let index = Index::new(pieces, design, budget)?;
        let rows = &index.stored_rows;
        let scratch = scratch_bytes(pieces, rows.count, rows.symmetries(), index.entries.count);
        let mut database = Self::unfilled(index, most_bytes.saturating_sub(scratch))?;
        let Self { index, blocks, layers } = &mut database;
        let filling = Filling::new(pieces, index, blocks, budget);
        filling.begin()?;
        let entries = (index.stored_rows.count * index.width()) as f64;
        layers.0.push(1.0 / entries);
        loop {
            report(layers.0.len());
            filling.each_row(|row, runs| filling.expand(row, runs))?;
            layers.0.push(filling.count_new()? as f64 / entries);
            if layers.are_enough(pieces) {
                break;
            }
            filling.age()?;
        }
        drop(filling);
        Ok(database)
    }
}

impl<'a> Filling<'a> {
    fn new(pieces: &Pieces, index: &'a Index, blocks: &'a mut [Block], budget: &'a Budget) -> Self {
        let turns = pieces.turns().len();
        let run_bytes = index.entries.count.div_ceil(8);
        let mut images = Vec::new();
        for turn in 0..turns {
            for symmetry in 0..index.stored_rows.symmetries() {
                let carried = index.entries.carried(turn, symmetry);
                let image = |entry: usize| if entry < index.entries.count { 1 << carried(entry) } else { 0 };
                images.extend((0..run_bytes).map(|byte| byte_images(|bit| image(8 * byte + bit))));
            }
        }
        let rows = blocks.chunks_mut(row_bytes(index.width()) / size_of::<Block>());
        Self {
            index,
            turns,
            rows: rows.map(|blocks| Mutex::new(Row { blocks, is_reached: false })).collect(),
            are_symmetric: (0..index.stored_rows.count)
                .map(|row| index.stored_rows.is_symmetric(row))
                .collect(),
            images,
            run_bytes,
            budget,
        }
    }

    /// Calls `visit` on all threads, with the number of each row and room for its runs.
    fn each_row(&self, visit: impl Fn(usize, &mut Vec<Run>) + Sync) -> Result<(), Stop> {
        let rows = TASK_BYTES.div_ceil(row_bytes(self.index.width()));
        self.budget.share(self.rows.len().div_ceil(rows), |task| {
            self.budget.check()?;
            let mut runs = Vec::new();
            (task * rows..self.rows.len().min((task + 1) * rows)).for_each(|row| visit(row, &mut runs));
            Ok(())
        })
    }

    /// Makes the goal the frontier.
    fn begin(&self) -> Result<(), Stop> {
        self.each_row(|row, _| self.rows[row].lock().blocks.fill([!0; 2]))?;
        let mut first = self.rows[0].lock();
        first.blocks[0][1] = !1;
        first.is_reached = true;
        Ok(())
    }

    /// Puts the unreached neighbours of one row's frontier in the new layer.
    fn expand(&self, row: usize, runs: &mut Vec<Run>) {
        self.read_frontier(&self.rows[row].lock(), runs);
        if runs.is_empty() {
            return;
        }
        let mut pattern = Vec::new();
        for turn in 0..self.turns {
            let (target, symmetry) = self.index.neighbour(row, turn);
            // A symmetric row has several entries for one state, and a probe may read any.
            if self.are_symmetric[target] {
                self.index.stored_rows.after(row, turn, &mut pattern);
                for symmetry in self.index.stored_rows.symmetries_onto(target, &pattern) {
                    self.carry(runs, turn, symmetry, target);
                }
            } else {
                self.carry(runs, turn, symmetry, target);
            }
        }
    }

    /// Lists the runs that have entries in the frontier, with those entries.
    fn read_frontier(&self, row: &Row<'_>, runs: &mut Vec<Run>) {
        runs.clear();
        if !row.is_reached {
            return;
        }
        let entries = self.index.entries.count;
        let whole_run = EntrySet::MAX >> (EntrySet::BITS as usize - entries);
        let mut next_run = 0;
        for (at, _) in row.blocks.iter().enumerate().filter(|(_, [low, high])| low & !high != 0) {
            let first_run = next_run.max(at * BLOCK_ENTRIES / entries);
            next_run = ((at + 1) * BLOCK_ENTRIES).div_ceil(entries).min(self.index.runs.count);
            for run in first_run..next_run {
                let (first, shift) = (run * entries / BLOCK_ENTRIES, run * entries % BLOCK_ENTRIES);
                let frontier = |nth: usize| {
                    let [low, high] = row.blocks[first + nth];
                    EntrySet::from(low & !high)
                };
                let set =
                    (frontier(0) >> shift | (frontier(1) | frontier(2) << 64) << (64 - shift)) & whole_run;
                if set != 0 {
                    runs.push((run as u32, set.to_le_bytes()));
                }
            }
        }
    }

    fn carry(&self, runs: &[Run], turn: usize, symmetry: usize, target: usize) {
        let pair = turn * self.index.stored_rows.symmetries() + symmetry;
        let images = &self.images[pair * self.run_bytes..][..self.run_bytes];
        let carried = self.index.runs.carried(turn, symmetry);
        let entries = self.index.entries.count;
        let mut row = self.rows[target].lock();
        row.is_reached = true;
        let blocks = &mut *row.blocks;
        if runs.len() as f64 > DENSE_RUNS_A_LINE * (blocks.len() / LINE_BLOCKS) as f64 {
            (0..blocks.len()).step_by(LINE_BLOCKS).for_each(|block| prefetch_to_write(blocks, block));
        } else {
            runs.iter().for_each(|&(run, _)| {
                prefetch_to_write(blocks, carried(run as usize) * entries / BLOCK_ENTRIES)
            });
        }
        for (run, bytes) in runs {
            let set =
                bytes.iter().zip(images).fold(0, |all, (&byte, images)| all | images[usize::from(byte)]);
            let place = carried(*run as usize) * entries;
            let shift = place % BLOCK_ENTRIES;
            let (first, second) = (set as u64, (set >> 64) as u64);
            let spilled = |word: u64| word >> 1 >> (63 - shift);
            let words: [u64; RUN_BLOCKS] =
                [first << shift, second << shift | spilled(first), spilled(second)];
            for ([low, high], word) in blocks[place / BLOCK_ENTRIES..][..RUN_BLOCKS].iter_mut().zip(words) {
                *low &= !(*high & word);
            }
        }
    }

    fn count_new(&self) -> Result<u64, Stop> {
        let count = Mutex::new(0);
        self.each_row(|row, _| {
            let row = self.rows[row].lock();
            if row.is_reached {
                let new: u64 =
                    row.blocks.iter().map(|[low, high]| u64::from((high & !low).count_ones())).sum();
                *count.lock() += new;
            }
        })?;
        Ok(count.into_inner())
    }

    /// The frontier is done, and the new layer becomes the frontier.
    fn age(&self) -> Result<(), Stop> {
        self.each_row(|row, _| {
            let mut row = self.rows[row].lock();
            if row.is_reached {
                row.blocks.iter_mut().for_each(|block| *block = [block[1], block[1] & block[0]]);
            }
        })
    }
}

/// `image` gives what becomes of each bit.
fn byte_images(image: impl Fn(usize) -> EntrySet) -> ByteImages {
    let mut images = [0; 256];
    for byte in 1..images.len() {
        images[byte] = images[byte & (byte - 1)] | image(byte.trailing_zeros() as usize);
    }
    images
}
