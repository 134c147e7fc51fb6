//! Numbers the reachable states as a table, such that a move carries each row onto a row.
//!
//! Some pieces are *placed*: a row is one way to place them, with the rest blank. Each row also fixes an
//! order of its blank stickers, by following one real path to it from the goal. A column is a way to colour
//! the blanks in that order. A move then reorders the blanks, so it permutes the columns, and few different
//! reorderings occur. Rows and columns are found by walking the moves, so the table has no holes, whatever
//! laws the puzzle has. Nothing needs to be ranked, and a move costs one small look-up.

use deosil_base::{Budget, Stop};

use super::splits::{Candidate, Split, candidates};
use crate::compile::Colouring;
use crate::group::{Chain, Effort};
use crate::kernel::Shuffles;
use crate::perm::{Perm, compose, inverse};
use crate::space::Space;
use crate::tables::KeySet;

/// Small column maps are quick to make and stay in the cache. So at first a split may have only one entry in its maps
/// for so many states, and some more. If this is too strict, the maps are made twice. If it is too lax, a split with
/// large maps is taken where another has small ones.
const STATES_PER_SMALL_ENTRY: usize = 16;
const SMALL_EXTRA_ENTRIES: usize = 100_000;
/// Failing that, it may have one entry for so many of the puzzle's edges. With more entries, making them is slower than
/// a plainer census.
const EDGES_PER_ENTRY: usize = 4;
/// Setting up looks at the clock after so many rows. More often costs time, and less often stops it later.
const ROWS_BETWEEN_CHECKS: usize = 256;
/// The reorderings from which their group is guessed. Too few may miss some of it, which leaves more maps. Changing it
/// can change the table, which makes old checkpoints foreign.
const SAMPLED_REORDERINGS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) row: usize,
    pub(super) column: usize,
}

/// Where a turn takes a row.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) row: u32,
    /// Which of the column maps applies.
    pub(super) map: u32,
}

pub(super) struct Cosets {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// For each row, an edge for each turn.
    pub(super) edges: Vec<Edge>,
    /// The column maps, end to end.
    pub(super) maps: Vec<u16>,
    pub(super) goals: Vec<Cell>,
    split: Split,
    /// Each row as a state in the terms of [`Split`].
    marked: Vec<u8>,
    /// The colours of the blanks, for each column.
    fillings: KeySet,
}

/// All rows, as walking the moves from the goal finds them.
struct FoundRows {
    keys: KeySet,
    marked: Vec<u8>,
    /// For each row, the row that each turn leads to.
    targets: Vec<u32>,
}

impl Cosets {
    /// `None` if no choice of placed pieces gives a table of a useful shape within `most_bytes`.
    pub(super) fn new(
        space: &Space,
        goals: &[Colouring],
        states: usize,
        most_bytes: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        if !space.kernel.fits_vectors() {
            return Ok(None);
        }
        let candidates = candidates(&space.layout, &goals[0], states, budget)?;
        let small_entries = states / STATES_PER_SMALL_ENTRY + SMALL_EXTRA_ENTRIES;
        let large_entries = states.saturating_mul(space.turns.len()) / EDGES_PER_ENTRY;
        for most_entries in [small_entries, large_entries] {
            for &Candidate { ref split, rows } in &candidates {
                let columns = states / rows;
                if rows >= KeySet::MAX_LEN {
                    continue;
                }
                let Some(room) = most_bytes.checked_sub(row_bytes(space, split, rows, columns)) else {
                    continue;
                };
                let most_maps = (room / bytes_per_map(split, columns))
                    .min(most_entries / columns)
                    .min(KeySet::MAX_LEN - 1);
                if let Some(cosets) = Self::build(space, goals, split.clone(), columns, most_maps, budget)? {
                    return Ok(Some(cosets));
                }
            }
        }
        Ok(None)
    }

    pub(super) fn state(&self, space: &Space, row: usize, column: usize) -> Colouring {
        let colour = |&mark: &u8| match usize::from(mark).checked_sub(self.split.placed.len()) {
            Some(blank) => self.fillings.key(column)[blank].into(),
            None => self.split.placed[usize::from(mark)],
        };
        self.marked[row * space.kernel.width..][..space.layout.stickers].iter().map(colour).collect()
    }

    fn build(
        space: &Space,
        goals: &[Colouring],
        split: Split,
        columns: usize,
        most_maps: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let Space { kernel, turns, .. } = space;
        let FoundRows { keys: row_keys, mut marked, targets } = walk_rows(space, &goals[0], &split, budget)?;
        let blank_stickers = tidy_blanks(space, &split, &mut marked, &targets, budget)?;
        let filling_width = split.blanks.next_multiple_of(8);
        let mut reorderings = KeySet::new(filling_width);
        let mut edges = Vec::with_capacity(targets.len());
        let mut children = Vec::new();
        let mut reordering = vec![0; filling_width];
        for (state, targets) in marked.chunks_exact(kernel.width).zip(targets.chunks_exact(turns.len())) {
            if edges.len() % (ROWS_BETWEEN_CHECKS * turns.len()) == 0 {
                budget.check()?;
            }
            children.clear();
            kernel.children(state, &space.shuffles, 0..turns.len(), &mut children);
            for (child, &row) in children.chunks_exact(kernel.width).zip(targets) {
                let stickers = &blank_stickers[row as usize * split.blanks..][..split.blanks];
                for (blank, &sticker) in reordering.iter_mut().zip(stickers) {
                    *blank = child[usize::from(sticker)] - split.placed.len() as u8;
                }
                let (map, _) = reorderings.insert(&reordering);
                edges.push(Edge { row, map: map as u32 });
                if reorderings.len() > most_maps {
                    return Ok(None);
                }
            }
        }
        // A goal's row, and the colours of its blanks.
        let locate = |goal: &Colouring| {
            let packed = kernel.pack(&split.coarse(goal));
            let row = row_keys.find(&packed[..kernel.key_width]).expect("the goals are connected");
            let stickers = &blank_stickers[row * split.blanks..][..split.blanks];
            let mut filling: Vec<u8> =
                stickers.iter().map(|&sticker| goal[usize::from(sticker)] as u8).collect();
            filling.resize(filling_width, 0);
            (row, filling)
        };
        let (_, first_filling) = locate(&goals[0]);
        let (fillings, maps) =
            walk_columns(space, &first_filling, &reorderings, split.blanks, columns, budget)?;
        let cell = |goal: &Colouring| {
            let (row, filling) = locate(goal);
            Cell { row, column: fillings.find(&filling).expect("the goals are connected") }
        };
        let goals = goals.iter().map(cell).collect();
        Ok(Some(Self { rows: row_keys.len(), columns, edges, maps, goals, split, marked, fillings }))
    }
}

/// About what the rows take beside three bits for each state.
fn row_bytes(space: &Space, split: &Split, rows: usize, columns: usize) -> usize {
    // Lists that grow hold up to twice what they need.
    let edges = 16 * space.turns.len();
    let states = 2 * (space.kernel.width + space.kernel.key_width);
    let counts_and_index = 36;
    let padding = 3 * rows * (columns.next_multiple_of(64) - columns) / 8;
    rows.saturating_mul(edges + states + split.blanks + counts_and_index).saturating_add(padding)
}

/// About what a column map takes, with its reordering.
fn bytes_per_map(split: &Split, columns: usize) -> usize {
    let index = 24;
    2 * columns + 2 * split.blanks + index
}

fn walk_rows(space: &Space, goal: &[u16], split: &Split, budget: &Budget) -> Result<FoundRows, Stop> {
    let Space { kernel, turns, .. } = space;
    // The goal's blanks are numbered from left to right.
    let mut first = split.coarse(goal);
    let first_blank = split.placed.len() as u16;
    let blanks = first.iter_mut().filter(|mark| **mark == first_blank);
    for (mark, number) in blanks.zip(first_blank..) {
        *mark = number;
    }
    let mut keys = KeySet::new(kernel.key_width);
    let mut marked = kernel.pack(&first);
    let mut targets = Vec::new();
    let mut children = Vec::new();
    let mut key = vec![0; kernel.key_width];
    split.row_key(&marked, &mut key);
    keys.insert(&key);
    let mut row = 0;
    while row < keys.len() {
        if row % ROWS_BETWEEN_CHECKS == 0 {
            budget.check()?;
        }
        children.clear();
        kernel.children(
            &marked[row * kernel.width..][..kernel.width],
            &space.shuffles,
            0..turns.len(),
            &mut children,
        );
        for child in children.chunks_exact(kernel.width) {
            split.row_key(child, &mut key);
            let (target, is_new) = keys.insert(&key);
            targets.push(target as u32);
            if is_new {
                marked.extend_from_slice(child);
            }
        }
        row += 1;
    }
    Ok(FoundRows { keys, marked, targets })
}

/// Reorders each row's blanks to run as nearly from left to right as the group allows, which leaves few
/// different reorderings. Any order that the group allows is correct, so a sample of it is enough.
/// Returns the stickers of every row's blanks.
fn tidy_blanks(
    space: &Space,
    split: &Split,
    marked: &mut [u8],
    targets: &[u32],
    budget: &Budget,
) -> Result<Vec<u8>, Stop> {
    let width = space.kernel.width;
    let turns = space.turns.len();
    let mut rng = fastrand::Rng::with_seed(0);
    let reordering = |edge: usize| {
        let child = space.after(&marked[edge / turns * width..][..width], edge % turns);
        compose(
            &inverse_of_places(&split.blank_stickers(&child), width),
            &split.blank_stickers(&marked[targets[edge] as usize * width..][..width]),
        )
    };
    let sample: Vec<Perm> =
        (0..SAMPLED_REORDERINGS).map(|_| rng.usize(..targets.len())).map(reordering).collect();
    let chain = Chain::new(&sample, &(0..split.blanks).collect::<Vec<usize>>(), &mut Effort::full(budget))?;
    let mut all_stickers = Vec::with_capacity(marked.len() / width * split.blanks);
    for (row, state) in marked.chunks_exact_mut(width).enumerate() {
        if row % ROWS_BETWEEN_CHECKS == 0 {
            budget.check()?;
        }
        let stickers = chain.least_arrangement(split.blank_stickers(state));
        for (blank, &sticker) in stickers.iter().enumerate() {
            state[usize::from(sticker)] = (split.placed.len() + blank) as u8;
        }
        all_stickers.extend(stickers.iter().map(|&sticker| sticker as u8));
    }
    Ok(all_stickers)
}

/// For each of `width` stickers, its place in `stickers`.
fn inverse_of_places(stickers: &[u16], width: usize) -> Perm {
    let others = (0..width as u16).filter(|sticker| !stickers.contains(sticker));
    inverse(&stickers.iter().copied().chain(others).collect::<Perm>())
}

/// Finds all columns, and the map that each reordering makes of them.
fn walk_columns(
    space: &Space,
    first: &[u8],
    reorderings: &KeySet,
    blanks: usize,
    columns: usize,
    budget: &Budget,
) -> Result<(KeySet, Vec<u16>), Stop> {
    let kernel = &space.kernel;
    let count = reorderings.len();
    // A filling is shuffled as if it were a state. There is a placed sticker, so its last byte is a spare 0.
    let spare = (kernel.width - 1) as u8;
    let shuffle = |at: usize| {
        reorderings.key(at)[..blanks].iter().copied().chain(std::iter::repeat(spare)).take(kernel.width)
    };
    let shuffles = Shuffles::Narrow((0..count).flat_map(shuffle).collect());
    let mut fillings = KeySet::new(first.len());
    let mut maps = vec![0; count * columns];
    let mut state = vec![0; kernel.width];
    let mut children = Vec::new();
    fillings.insert(first);
    for column in 0..columns {
        budget.check()?;
        state[..first.len()].copy_from_slice(fillings.key(column));
        children.clear();
        kernel.children(&state, &shuffles, 0..count, &mut children);
        for (map, child) in children.chunks_exact(kernel.width).enumerate() {
            let (target, _) = fillings.insert(&child[..first.len()]);
            maps[map * columns + column] = target as u16;
        }
    }
    assert_eq!(fillings.len(), columns, "the columns found are not those that the group makes");
    Ok((fillings, maps))
}
