//! The fastest census: three bits for each cell of the table of [`Cosets`].
//!
//! Each row of the next layer is worked out by one thread from the rows that lead to it, so nothing is
//! shared but reads, and all that a row touches sits in the first-level cache. While the frontier is thin,
//! its cells are carried over. Once it is thick, it is cheaper for each unseen cell to look for a parent.

use std::io::{self, Read, Write};

use deosil_base::{Budget, Fingerprint, Stop};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use parking_lot::Mutex;

use super::cosets::{Cell, Cosets, Edge};
use super::layers::{Halt, Layers, count_bits, ends_at, is_subset, set_bits};
use crate::compile::Colouring;
use crate::space::Space;
use crate::tables::{Words, read_numbers, require, write_numbers};

/// What it costs to list an unseen cell and to carry a parent over, where one look for a parent costs 1. The higher the
/// first is, or the lower the second, the longer a row's parents are carried.
const LISTING_COST: f32 = 1.5;
const CARRYING_COST: f32 = 2.0;

/// A set of cells, and how many of them each row has.
struct Cells {
    bits: Words,
    counts: Vec<u32>,
}

pub(super) struct Rows<'a> {
    space: &'a Space,
    cosets: Cosets,
    words_per_row: usize,
    seen: Cells,
    frontier: Cells,
    next: Cells,
    /// The rows of `next` that are worked out.
    rows_done: usize,
    /// Rows that a thread takes from the queue at once.
    chunk_rows: usize,
}

/// Some rows of a set of cells, for one thread to change.
struct Chunk<'a> {
    bits: &'a mut [u64],
    counts: &'a mut [u32],
}

impl Cells {
    /// The rows from `first` on, so many at a time.
    fn chunks(&mut self, first: usize, rows: usize, words_per_row: usize) -> impl Iterator<Item = Chunk<'_>> {
        let bits = self.bits.exclusive()[first * words_per_row..].chunks_mut(rows * words_per_row);
        bits.zip(self.counts[first..].chunks_mut(rows)).map(|(bits, counts)| Chunk { bits, counts })
    }
}

/// What all threads read.
struct Parents<'a> {
    space: &'a Space,
    cosets: &'a Cosets,
    words_per_row: usize,
    bits: &'a [u64],
    counts: &'a [u32],
    level: Level,
}

/// One thread's buffers.
struct Scratch {
    unseen: Vec<u16>,
    /// A byte for each column. Setting one is a plain store, where a bit must first be loaded.
    reached: Box<[u8; 1 << 16]>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(space: &'a Space, cosets: Cosets, chunk_words: usize) -> Result<Self, Stop> {
        let words_per_row = cosets.columns.div_ceil(64);
        let cells = |goals: &[Cell]| -> Result<Cells, Stop> {
            let mut cells =
                Cells { bits: Words::zeroed(cosets.rows * words_per_row)?, counts: vec![0; cosets.rows] };
            for &Cell { row, column } in goals {
                cells.bits.exclusive()[row * words_per_row + column / 64] |= 1 << (column % 64);
                cells.counts[row] += 1;
            }
            Ok(cells)
        };
        Ok(Self {
            space,
            words_per_row,
            seen: cells(&cosets.goals)?,
            frontier: cells(&cosets.goals)?,
            next: cells(&[])?,
            rows_done: 0,
            chunk_rows: chunk_words.div_ceil(words_per_row),
            cosets,
        })
    }
}

impl Layers for Rows<'_> {
    fn advance(&mut self, budget: &Budget) -> Result<u64, Halt> {
        let Self { space, ref cosets, words_per_row, rows_done, chunk_rows, .. } = *self;
        let parents = Parents {
            space,
            cosets,
            words_per_row,
            bits: self.frontier.bits.exclusive(),
            counts: &self.frontier.counts,
            level: Level::new(),
        };
        let seen = self.seen.chunks(rows_done, chunk_rows, words_per_row);
        let next = self.next.chunks(rows_done, chunk_rows, words_per_row);
        let first_rows = (rows_done..).step_by(chunk_rows);
        let queue = Mutex::new(first_rows.zip(seen.zip(next)));
        let ending = budget.on_every_thread(|| -> Result<(), Stop> {
            let mut scratch = Scratch { unseen: vec![0; cosets.columns], reached: Box::new([0; 1 << 16]) };
            loop {
                budget.check()?;
                let Some((first_row, (seen, next))) = queue.lock().next() else { return Ok(()) };
                parents.fill_chunk(first_row, seen, next, &mut scratch);
            }
        });
        // A stop that comes after the last chunk was taken leaves a whole layer.
        let first_untaken = queue.into_inner().next().map(|(first_row, _)| first_row);
        self.rows_done = first_untaken.unwrap_or(0);
        if first_untaken.is_some() {
            ending?;
        }
        let count = self.next.counts.iter().map(|&count| u64::from(count)).sum();
        if count > 0 {
            std::mem::swap(&mut self.frontier, &mut self.next);
        }
        Ok(count)
    }

    fn examples(&mut self, most: usize) -> Vec<Colouring> {
        let bits_per_row = 64 * self.words_per_row;
        let cells = set_bits(self.frontier.bits.exclusive().iter().copied()).take(most);
        cells.map(|cell| self.cosets.state(self.space, cell / bits_per_row, cell % bits_per_row)).collect()
    }

    fn describe(&self, print: &mut Fingerprint) {
        let Cosets { edges, maps, goals, .. } = &self.cosets;
        print.bytes("rows").numbers(edges.iter().flat_map(|edge| [edge.row as usize, edge.map as usize]));
        print
            .bytes(bytemuck::cast_slice(maps))
            .numbers(goals.iter().flat_map(|goal| [goal.row, goal.column]));
    }

    fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        write_numbers(out, &[self.rows_done as u64])?;
        write_numbers(out, self.seen.bits.exclusive())?;
        write_numbers(out, self.frontier.bits.exclusive())?;
        write_numbers(out, &self.next.bits.exclusive()[..self.rows_done * self.words_per_row])
    }

    fn read(&mut self, input: &mut dyn Read, counts: &[u64], _most_bytes: usize) -> io::Result<()> {
        let [rows_done] = read_numbers(input)?;
        let all = self.cosets.rows;
        require(rows_done < all as u64)?;
        self.rows_done = rows_done as usize;
        for (cells, rows) in
            [(&mut self.seen, all), (&mut self.frontier, all), (&mut self.next, self.rows_done)]
        {
            let bits = &mut cells.bits.exclusive()[..rows * self.words_per_row];
            input.read_exact(bytemuck::cast_slice_mut(bits))?;
            for (count, row) in cells.counts.iter_mut().zip(bits.chunks(self.words_per_row)) {
                require(ends_at(row, self.cosets.columns))?;
                *count = count_bits(row) as u32;
            }
        }
        let [seen, frontier, next] =
            [&mut self.seen, &mut self.frontier, &mut self.next].map(|cells| &*cells.bits.exclusive());
        require(is_subset(frontier, seen) && counts.last() == Some(&count_bits(frontier)))?;
        require(is_subset(next, seen) && count_bits(seen) == counts.iter().sum::<u64>() + count_bits(next))
    }
}

impl Parents<'_> {
    fn edges(&self, row: usize) -> &[Edge] {
        &self.cosets.edges[row * self.space.turns.len()..][..self.space.turns.len()]
    }

    fn map(&self, edge: Edge) -> &[u16] {
        &self.cosets.maps[edge.map as usize * self.cosets.columns..][..self.cosets.columns]
    }

    fn row(&self, edge: Edge) -> &[u64] {
        &self.bits[edge.row as usize * self.words_per_row..][..self.words_per_row]
    }

    fn fill_chunk(&self, first_row: usize, seen: Chunk<'_>, next: Chunk<'_>, scratch: &mut Scratch) {
        let rows = seen.bits.chunks_mut(self.words_per_row).zip(next.bits.chunks_mut(self.words_per_row));
        for (at, (seen_row, next_row)) in rows.enumerate() {
            // It may still hold the layer before the frontier.
            if next.counts[at] > 0 {
                next_row.fill(0);
            }
            next.counts[at] = self.fill_row(first_row + at, seen_row, seen.counts[at], next_row, scratch);
            seen.counts[at] += next.counts[at];
        }
    }

    /// Puts the row's new cells in `next`, which is empty, and in `seen`. Returns their number.
    fn fill_row(
        &self,
        row: usize,
        seen: &mut [u64],
        seen_count: u32,
        next: &mut [u64],
        scratch: &mut Scratch,
    ) -> u32 {
        let edges = self.edges(row);
        let columns = self.cosets.columns as f32;
        let unseen_count = columns - seen_count as f32;
        let parents: u32 = edges.iter().map(|edge| self.counts[edge.row as usize]).sum();
        if parents == 0 || unseen_count == 0.0 {
            return 0;
        }
        let turns_until_found = (edges.len() as f32).min(edges.len() as f32 * columns / parents as f32);
        if unseen_count * (LISTING_COST + turns_until_found) < CARRYING_COST * parents as f32 {
            self.look_for_parents(edges, seen, next, &mut scratch.unseen);
        } else {
            self.carry_parents(edges, next, &mut scratch.reached);
        }
        let mut count = 0;
        for (next, seen) in next.iter_mut().zip(seen) {
            *next &= !*seen;
            *seen |= *next;
            count += next.count_ones();
        }
        count
    }

    /// Marks every cell of `next` that has a parent.
    fn carry_parents(&self, edges: &[Edge], next: &mut [u64], reached: &mut [u8; 1 << 16]) {
        for (turn, &edge) in self.space.turns.all.iter().zip(edges) {
            if self.counts[edge.row as usize] == 0 {
                continue;
            }
            let back = self.map(self.edges(edge.row as usize)[turn.inverse]);
            for (&word, back) in self.row(edge).iter().zip(back.chunks(64)) {
                let mut rest = word;
                while rest != 0 {
                    reached[usize::from(back[rest.trailing_zeros() as usize])] = u8::MAX;
                    rest &= rest - 1;
                }
            }
        }
        dispatch!(self.level, simd => {
            for (next, bytes) in next.iter_mut().zip(reached.as_chunks_mut::<64>().0) {
                *next = u8x64::from_slice(simd, bytes).simd_eq(u8::MAX).to_bitmask();
                *bytes = [0; 64];
            }
        });
    }

    /// Marks every cell of `next` but those unseen ones that have no parent.
    fn look_for_parents(&self, edges: &[Edge], seen: &[u64], next: &mut [u64], unseen: &mut [u16]) {
        let mut left = 0;
        for (at, (&word, next)) in seen.iter().zip(next.iter_mut()).enumerate() {
            *next = u64::MAX >> (64 * (at + 1)).saturating_sub(self.cosets.columns);
            let mut rest = !word & *next;
            while rest != 0 {
                unseen[left] = (64 * at) as u16 + rest.trailing_zeros() as u16;
                left += 1;
                rest &= rest - 1;
            }
        }
        for &edge in edges.iter().filter(|edge| self.counts[edge.row as usize] > 0) {
            let map = self.map(edge);
            let parents = self.row(edge);
            let mut kept = 0;
            for at in 0..left {
                let column = unseen[at];
                let parent = usize::from(map[usize::from(column)]);
                // Whether a parent is found cannot be predicted, so there is no branch on it.
                unseen[kept] = column;
                kept += (!parents[parent / 64] >> (parent % 64) & 1) as usize;
            }
            left = kept;
        }
        for &column in &unseen[..left] {
            next[usize::from(column) / 64] &= !(1 << (column % 64));
        }
    }
}
