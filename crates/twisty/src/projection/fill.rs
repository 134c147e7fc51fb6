//! Fills a table by a breadth-first search, a row at a time.
//!
//! A move carries a row onto a row. So each row finds its own states of the next distance, from bitmaps of the last
//! layers. Threads then share nothing that is written, and the work on one row stays in the processor's cache.

use std::collections::VecDeque;

use deosil_base::{Budget, Stop};
use parking_lot::Mutex;

use super::frame::{Frame, GOAL, members};
use super::index::Index;
use crate::perm::{Perm, inverse};

/// The entry of a state that is at least so far from the goal, or cannot reach it.
pub(super) const FAR: u8 = u8::MAX;
/// A layer is shared out in so many tasks. Fewer would leave threads idle at its end, and notice a stop later.
const TASKS: usize = 128;

/// The states at one distance.
struct Layer {
    bits: Vec<u64>,
    /// How many each stored row has.
    counts: Vec<u32>,
}

/// Consecutive stored rows, with their part of the new layer.
struct Task<'a> {
    distances: &'a mut [u8],
    bits: &'a mut [u64],
    counts: &'a mut [u32],
    unfilled: &'a mut [u32],
}

struct Filler<'a> {
    frame: &'a Frame,
    index: &'a Index,
    /// The words of one row of a layer.
    words: usize,
    /// For each move, what it makes of each column, and the reverse.
    moved: Vec<[Perm; 2]>,
    /// For each symmetry, likewise.
    mirrored: Vec<[Perm; 2]>,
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

/// The bytes that filling takes beside a table of so many `entries`.
pub(super) fn scratch_bytes(frame: &Frame, entries: usize) -> usize {
    entries / 8 * (dearest(frame) + 1)
}

fn dearest(frame: &Frame) -> usize {
    frame.costs.into_iter().max().unwrap_or(0).into()
}

/// `report` is told the part of the entries that is filled, after each layer.
pub(super) fn fill(
    frame: &Frame,
    index: &Index,
    distances: &mut [u8],
    budget: &Budget,
    report: impl Fn(f64),
) -> Result<(), Stop> {
    let mut filler = Filler::new(frame, index);
    let rows = index.examples.len();
    let mut unfilled = vec![index.width as u32; rows];
    unfilled[0] = 0;
    distances.fill(FAR);

    let (goal_row, _) = index.stored(index.row(GOAL));
    let mut layer = filler.empty_layer();
    distances[goal_row * index.stride] = 0;
    layer.bits[goal_row * filler.words] = 1;
    layer.counts[goal_row] = 1;
    unfilled[goal_row] -= 1;

    let task_rows = rows.div_ceil(TASKS);
    for distance in 1..FAR {
        filler.layers.push_front(layer);
        filler.layers.truncate(dearest(frame));
        if filler.layers.iter().flat_map(|layer| &layer.counts).all(|&count| count == 0) {
            break;
        }
        layer = filler.empty_layer();
        let tasks: Vec<Mutex<Task<'_>>> = (distances.chunks_mut(task_rows * index.stride))
            .zip(layer.bits.chunks_mut(task_rows * filler.words))
            .zip(layer.counts.chunks_mut(task_rows).zip(unfilled.chunks_mut(task_rows)))
            .map(|((distances, bits), (counts, unfilled))| {
                Mutex::new(Task { distances, bits, counts, unfilled })
            })
            .collect();
        budget.share(tasks.len(), |at| {
            filler.advance(at * task_rows, &mut tasks[at].lock(), distance);
            budget.check()
        })?;
        let left: f64 = unfilled.iter().map(|&count| f64::from(count)).sum();
        report(1.0 - left / (rows * index.width) as f64);
    }
    Ok(())
}

impl<'a> Filler<'a> {
    fn new(frame: &'a Frame, index: &'a Index) -> Self {
        let both_ways = |map: Perm| {
            let back = inverse(&map);
            [map, back]
        };
        let column = &frame.coordinates[index.column_coordinate];
        let by_move =
            |number: usize| (0..index.width).map(|value| column.after(value as u16)[number]).collect();
        Self {
            frame,
            index,
            words: index.width.div_ceil(64),
            moved: (0..frame.moves.len()).map(by_move).map(both_ways).collect(),
            mirrored: index.column_maps().map(<[u16]>::to_vec).map(both_ways).collect(),
            layers: VecDeque::new(),
        }
    }

    fn empty_layer(&self) -> Layer {
        let rows = self.index.examples.len();
        Layer { bits: vec![0; rows * self.words], counts: vec![0; rows] }
    }

    /// Finds the states at `distance` in the rows of a task, which begin at `first_row`.
    fn advance(&self, first_row: usize, task: &mut Task<'_>, distance: u8) {
        let mut neighbours = Vec::new();
        let mut open = Vec::new();
        for (at, row) in task.distances.chunks_mut(self.index.stride).enumerate() {
            let unfilled = task.unfilled[at] as usize;
            if unfilled == 0 {
                continue;
            }
            neighbours.clear();
            neighbours.extend(self.neighbours(first_row + at));
            let arrivals: usize = neighbours.iter().map(|neighbour| neighbour.count).sum();
            if arrivals == 0 {
                continue;
            }
            // An unfilled state tries moves until one leads into a layer.
            let tries = (neighbours.len() * self.index.width / arrivals).min(neighbours.len());
            if arrivals < unfilled * tries + self.index.width {
                spread(&neighbours, row, distance);
            } else {
                gather(&neighbours, &mut row[..self.index.width], distance, &mut open);
            }
            let count = mark(row, distance, &mut task.bits[at * self.words..][..self.words]);
            task.counts[at] = count;
            task.unfilled[at] -= count;
        }
    }

    fn neighbours(&self, row: usize) -> impl Iterator<Item = Neighbour<'_>> {
        let children = self.frame.children(self.index.examples[row]);
        self.moved.iter().enumerate().filter_map(move |(number, moved)| {
            let layer = self.layers.get(usize::from(self.frame.costs[number]) - 1)?;
            let (stored, symmetry) = self.index.stored(self.index.row(children.get(number)));
            let count = layer.counts[stored] as usize;
            let bits = &layer.bits[stored * self.words..][..self.words];
            (count > 0).then(|| Neighbour { bits, count, moved, mirrored: &self.mirrored[symmetry] })
        })
    }
}

/// Carries each state of the neighbours' layers back into `row`. That is quicker while those are few.
fn spread(neighbours: &[Neighbour<'_>], row: &mut [u8], distance: u8) {
    for Neighbour { bits, moved: [_, unmoved], mirrored: [_, unmirrored], .. } in neighbours {
        for (at, &word) in bits.iter().enumerate() {
            for bit in members(word) {
                let entry = &mut row[usize::from(unmoved[usize::from(unmirrored[64 * at + bit])])];
                *entry = distance.min(*entry);
            }
        }
    }
}

/// Looks for each unfilled state of `row` in the neighbours' layers. `open` is only room to work in.
fn gather(neighbours: &[Neighbour<'_>], row: &mut [u8], distance: u8, open: &mut Vec<u16>) {
    // The lists are shortened without branches, which could not be predicted.
    open.resize(row.len(), 0);
    let mut count = 0;
    for (column, entry) in row.iter_mut().enumerate() {
        open[count] = column as u16;
        count += usize::from(*entry == FAR);
        *entry = distance.min(*entry);
    }
    for Neighbour { bits, moved: [moved, _], mirrored: [mirrored, _], .. } in neighbours {
        for at in 0..std::mem::take(&mut count) {
            let column = open[at];
            let there = usize::from(mirrored[usize::from(moved[usize::from(column)])]);
            open[count] = column;
            count += usize::from(bits[there / 64] >> (there % 64) & 1 == 0);
        }
    }
    for &column in &open[..count] {
        row[usize::from(column)] = FAR;
    }
}

/// Sets the bit of each entry of `row` that is `distance`, eight at a time, and counts them.
fn mark(row: &[u8], distance: u8, bits: &mut [u64]) -> u32 {
    const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    /// Multiplying by this collects the top bit of each byte in the top byte.
    const COLLECT: u64 = 0x0002_0408_1020_4081;
    let wanted = u64::from_le_bytes([distance; 8]);
    for (word, entries) in bits.iter_mut().zip(row.as_chunks::<8>().0.chunks(8)) {
        for (at, &eight) in entries.iter().enumerate() {
            let differences = u64::from_le_bytes(eight) ^ wanted;
            let matches = !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
            *word |= matches.wrapping_mul(COLLECT) >> 56 << (8 * at);
        }
    }
    bits.iter().map(|word| word.count_ones()).sum()
}
