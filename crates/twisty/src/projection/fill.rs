//! Fills a table by a breadth-first search, a row at a time.
//!
//! A move carries a row onto a row. So each row finds its own states of the next distance, from bitmaps of the last
//! layers. Threads then share nothing that is written, and the work on one row stays in the processor's cache.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use deosil_base::{Budget, Stop};
use parking_lot::Mutex;

use super::frame::{Frame, GOAL, members};
use super::index::{Index, Shape};
use super::table::Table;
use crate::perm::{Perm, inverse};
use crate::tables::{Huge, prefetch};

/// The entry of a state that is at least so far from the goal, or cannot reach it.
pub(super) const FAR: u8 = u8::MAX;
/// A layer is shared out in so many tasks. Fewer would leave threads idle at its end, and notice a stop later.
const TASKS: usize = 128;
/// The row of unreachable states and that of the goal are cleared at once. The tasks of the first layer clear the others,
/// since the first touch of so much memory takes long.
const CLEARED_ROWS: usize = 2;
/// So much of a neighbour's row is prefetched. The processor finds the rest by itself.
const PREFETCHED_WORDS: usize = 64;

/// The states at one distance.
struct Layer {
    bits: Huge<u64>,
    /// How many each stored row has. The bits of a row that has none are left over from an earlier layer.
    counts: Vec<u32>,
}

impl Layer {
    fn empty(rows: usize, words: usize) -> Result<Self, Stop> {
        Ok(Self { bits: Huge::zeroed(rows * words)?, counts: vec![0; rows] })
    }

    fn is_empty(&self) -> bool {
        self.counts.iter().all(|&count| count == 0)
    }
}

/// Consecutive stored rows, with their part of the new layer.
struct Task<'a> {
    distances: &'a mut [u8],
    bits: &'a mut [u64],
    counts: &'a mut [u32],
    unfilled: &'a mut [u32],
    is_done: &'a mut bool,
}

/// A table that is being filled. It can be paused and taken up again.
pub(crate) struct Filling {
    table: Table,
    sources: Sources,
    /// The distance that is being filled, its layer, and whether each task has done its part of that.
    distance: u8,
    layer: Layer,
    are_done: Vec<bool>,
    /// How many entries of each stored row are still to be filled.
    unfilled: Vec<u32>,
    /// No further layer is begun once more than this part of the entries is filled.
    enough_part: f64,
    bytes: usize,
}

/// All that tasks only read.
struct Sources {
    costs: Vec<u8>,
    /// The entries of a row, and with its padding.
    width: usize,
    stride: usize,
    /// The words of one row of a layer.
    words: usize,
    /// For each move, what it makes of each column, and the reverse.
    moved: Vec<[Perm; 2]>,
    /// For each symmetry, likewise.
    mirrored: Vec<[Perm; 2]>,
    /// For each stored row and move, the stored row and the symmetry that it leads to.
    targets: Vec<(u32, u8)>,
    /// As many as the dearest move costs, with the latest first.
    layers: VecDeque<Layer>,
}

/// Where one move leads from a row, in the layer from which that move reaches the present distance.
struct Neighbour<'a> {
    bits: &'a [u64],
    count: usize,
    moved: &'a [Perm; 2],
    mirrored: &'a [Perm; 2],
}

impl Filling {
    /// Begins a table, unless filling it would take more than so much `memory`.
    pub(crate) fn new(frame: &Frame, shape: &Shape, memory: usize) -> Result<Self, Stop> {
        let index = Index::new(frame, shape)?;
        let rows = index.examples.len();
        let dearest = frame.costs.into_iter().max().map_or(0, usize::from);
        let layer_bytes = 8 * index.width.div_ceil(64) + 4;
        let scratch = rows * (layer_bytes * (dearest + 1) + 8 * frame.moves.len());
        let mut table = Table::unfilled(shape, index, memory.saturating_sub(scratch))?;
        let mut sources = Sources::new(frame, &table.index);
        for _ in 0..dearest.max(1) {
            sources.layers.push_back(Layer::empty(rows, sources.words)?);
        }
        let mut unfilled = vec![sources.width as u32; rows];
        unfilled[0] = 0;
        table.distances[..CLEARED_ROWS * sources.stride].fill(FAR);

        let (goal_row, _) = table.index.stored(table.index.row(&GOAL));
        table.distances[goal_row * sources.stride] = 0;
        sources.layers[0].bits[goal_row * sources.words] = 1;
        sources.layers[0].counts[goal_row] = 1;
        unfilled[goal_row] -= 1;
        let layer = Layer::empty(rows, sources.words)?;
        let bytes = table.bytes() + scratch;
        let are_done = vec![false; TASKS];
        Ok(Self { table, sources, distance: 1, layer, are_done, unfilled, enough_part: 1.0, bytes })
    }

    /// Makes it end with the layer that fills more than this `part` of the entries. All others are one further at least.
    pub(crate) fn ending_at(self, part: f64) -> Self {
        Self { enough_part: part, ..self }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Goes on with the budget's threads, and gives itself back if the budget ends first. `report` is told the part of
    /// the entries to fill that is filled, before each layer.
    pub(crate) fn run(mut self, budget: &Budget, report: impl Fn(f64)) -> ControlFlow<Table, Self> {
        while self.distance < FAR && !self.sources.layers.iter().all(Layer::is_empty) {
            let left: f64 = self.unfilled.iter().map(|&count| f64::from(count)).sum();
            let filled_part = 1.0 - left / ((self.unfilled.len() - 1) * self.sources.width) as f64;
            if filled_part > self.enough_part && self.distance > 1 && !self.are_done.contains(&true) {
                self.table.horizon = self.distance;
                break;
            }
            report((filled_part / self.enough_part).min(1.0));
            if self.fill_layer(budget).is_err() {
                return ControlFlow::Continue(self);
            }
            // The oldest layer makes room for the next.
            self.sources.layers.rotate_right(1);
            std::mem::swap(&mut self.sources.layers[0], &mut self.layer);
            self.are_done.fill(false);
            self.distance += 1;
        }
        ControlFlow::Break(self.table)
    }

    fn fill_layer(&mut self, budget: &Budget) -> Result<(), Stop> {
        let Self { table, sources, distance, layer, are_done, unfilled, .. } = self;
        let rows = unfilled.len().div_ceil(TASKS);
        let entries = table
            .distances
            .chunks_mut(rows * sources.stride)
            .zip(layer.bits.chunks_mut(rows * sources.words));
        let counts = layer.counts.chunks_mut(rows).zip(unfilled.chunks_mut(rows));
        let mut tasks = Vec::new();
        for (((distances, bits), (counts, unfilled)), is_done) in entries.zip(counts).zip(are_done) {
            tasks.push(Mutex::new(Task { distances, bits, counts, unfilled, is_done }));
        }
        budget.share(tasks.len(), |at| {
            let mut task = tasks[at].lock();
            if !*task.is_done {
                budget.check()?;
                sources.advance(at * rows, &mut task, *distance);
                *task.is_done = true;
            }
            Ok(())
        })
    }
}

impl Sources {
    fn new(frame: &Frame, index: &Index) -> Self {
        let both_ways = |map: Perm| {
            let back = inverse(&map);
            [map, back]
        };
        let column = &frame.coordinates[index.column_coordinate];
        let by_move =
            |number: usize| (0..index.width).map(|value| column.after(value as u16)[number]).collect();
        let mut targets = Vec::with_capacity(index.examples.len() * frame.moves.len());
        for &example in &index.examples {
            let children = frame.children(example);
            for number in 0..frame.moves.len() {
                let (stored, symmetry) = index.stored(index.row(&children.get(number)));
                targets.push((stored as u32, symmetry as u8));
            }
        }
        Self {
            costs: frame.costs[..frame.moves.len()].to_vec(),
            width: index.width,
            stride: index.stride,
            targets,
            words: index.width.div_ceil(64),
            moved: (0..frame.moves.len()).map(by_move).map(both_ways).collect(),
            mirrored: index.column_maps().map(<[u16]>::to_vec).map(both_ways).collect(),
            layers: VecDeque::new(),
        }
    }

    /// Finds the states at `distance` in the rows of a task, which begin at `first_row`.
    fn advance(&self, first_row: usize, task: &mut Task<'_>, distance: u8) {
        let mut neighbours = Vec::new();
        let mut columns = Vec::new();
        task.counts.fill(0);
        for (at, row) in task.distances.chunks_mut(self.stride).enumerate() {
            if distance == 1 && first_row + at >= CLEARED_ROWS {
                row.fill(FAR);
            }
            let unfilled = task.unfilled[at] as usize;
            if unfilled == 0 {
                continue;
            }
            self.find_neighbours(first_row + at, &mut neighbours);
            let arrivals: usize = neighbours.iter().map(|neighbour| neighbour.count).sum();
            if arrivals == 0 {
                continue;
            }
            // An unfilled state tries moves until one leads into a layer.
            let tries = (neighbours.len() * self.width / arrivals).min(neighbours.len());
            if arrivals < unfilled * tries + self.width {
                spread(&neighbours, row, distance, &mut columns);
            } else {
                gather(&neighbours, row, self.width, distance);
            }
            let count = mark(row, distance, &mut task.bits[at * self.words..][..self.words]);
            task.counts[at] = count;
            task.unfilled[at] -= count;
        }
    }

    fn find_neighbours<'s>(&'s self, row: usize, neighbours: &mut Vec<Neighbour<'s>>) {
        neighbours.clear();
        let targets = &self.targets[row * self.moved.len()..];
        for ((moved, &(stored, symmetry)), &cost) in self.moved.iter().zip(targets).zip(&self.costs) {
            let Some(layer) = self.layers.get(usize::from(cost) - 1) else { continue };
            let count = layer.counts[stored as usize] as usize;
            if count > 0 {
                let bits = &layer.bits[stored as usize * self.words..][..self.words];
                for word in (0..self.words.min(PREFETCHED_WORDS)).step_by(8) {
                    prefetch(bits, word);
                }
                neighbours.push(Neighbour {
                    bits,
                    count,
                    moved,
                    mirrored: &self.mirrored[usize::from(symmetry)],
                });
            }
        }
    }
}

/// Carries each state of the neighbours' layers back into `row`. That is quicker while those are few. `columns` is only
/// room to work in.
fn spread(neighbours: &[Neighbour<'_>], row: &mut [u8], distance: u8, columns: &mut Vec<u16>) {
    for Neighbour { bits, count, moved: [_, unmoved], mirrored: [_, unmirrored] } in neighbours {
        // Where loads may not pass a store whose address is unknown, it pays to find all addresses first.
        columns.resize(columns.len().max(*count), 0);
        let mut found = 0;
        for (at, &word) in bits.iter().enumerate() {
            for bit in members(word) {
                columns[found] = unmoved[usize::from(unmirrored[64 * at + bit])];
                found += 1;
            }
        }
        let mut reach = |column: u16| row[usize::from(column)] = distance.min(row[usize::from(column)]);
        let (fours, rest) = columns[..found].as_chunks::<4>();
        for &[first, second, third, fourth] in fours {
            reach(first);
            reach(second);
            reach(third);
            reach(fourth);
        }
        rest.iter().copied().for_each(reach);
    }
}

/// Looks for each unfilled state of `row`, among its first `width`, in the neighbours' layers.
fn gather(neighbours: &[Neighbour<'_>], row: &mut [u8], width: usize, distance: u8) {
    for (at, entries) in row.chunks_mut(64).enumerate() {
        let unfilled = equal_to(FAR, entries) & u64::MAX >> (64 * (at + 1)).saturating_sub(width);
        let mut open = unfilled;
        for Neighbour { bits, moved: [moved, _], mirrored: [mirrored, _], .. } in neighbours {
            for bit in members(open) {
                let there = usize::from(mirrored[usize::from(moved[64 * at + bit])]);
                open ^= (bits[there / 64] >> (there % 64) & 1) << bit;
            }
            if open == 0 {
                break;
            }
        }
        for bit in members(unfilled ^ open) {
            entries[bit] = distance;
        }
    }
}

/// Sets the bit of each entry of `row` that is `distance`, and counts them.
fn mark(row: &[u8], distance: u8, bits: &mut [u64]) -> u32 {
    for (word, entries) in bits.iter_mut().zip(row.chunks(64)) {
        *word = equal_to(distance, entries);
    }
    bits.iter().map(|word| word.count_ones()).sum()
}

/// A bit for each of up to 64 `entries` that is `wanted`. They are compared eight at a time.
#[inline]
fn equal_to(wanted: u8, entries: &[u8]) -> u64 {
    const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    /// Multiplying by this collects the top bit of each byte in the top byte.
    const COLLECT: u64 = 0x0002_0408_1020_4081;
    let mut bits = 0;
    for (at, &eight) in entries.as_chunks::<8>().0.iter().enumerate() {
        let differences = u64::from_le_bytes(eight) ^ u64::from_le_bytes([wanted; 8]);
        let matches = !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
        bits |= matches.wrapping_mul(COLLECT) >> 56 << (8 * at);
    }
    bits
}
