//! Numbers the reachable states as a table, such that a move carries each row onto a row.
//!
//! Some pieces are *placed*: a row is one way to place them, with the rest blank. Each row also fixes an
//! order of its blank stickers, by following one real path to it from the goal. A column is a way to colour
//! the blanks in that order. A move then reorders the blanks, so it permutes the columns, and few different
//! reorderings occur. Rows and columns are found by walking the moves, so the table has no holes, whatever
//! laws the puzzle has. Nothing needs to be ranked, and a move costs one small look-up.

use std::cmp::Reverse;

use deosil_base::{Budget, Stop};

use crate::compile::Colouring;
use crate::group::{Chain, Effort, Group, approximately};
use crate::kernel::Shuffles;
use crate::perm::{Perm, compose, inverse};
use crate::space::Space;
use crate::tables::KeySet;

/// Columns are numbered in 16 bits, and a row should fill at least a word.
const COLUMNS: std::ops::RangeInclusive<f64> = 24.0..=65536.0;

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
    /// The row and column of each goal.
    pub(super) goals: Vec<(usize, usize)>,
    split: Split,
    /// Each row as a state in the terms of [`Split`].
    marked: Vec<u8>,
    /// The colours of the blanks, for each column.
    fillings: KeySet,
}

/// Which colours are placed. A *marked* state shows a placed colour as its rank among them, and a blank as
/// the number of placed colours plus its own place in the order of blanks.
#[derive(Clone)]
struct Split {
    placed: Vec<u16>,
    blanks: usize,
}

impl Split {
    /// A state with every blank shown as the first.
    fn coarse(&self, state: &[u16]) -> Vec<u16> {
        state
            .iter()
            .map(|colour| {
                self.placed.iter().position(|placed| placed == colour).unwrap_or(self.placed.len()) as u16
            })
            .collect()
    }

    fn row_key(&self, marked: &[u8], key: &mut [u8]) {
        let blank = self.placed.len() as u8;
        key.iter_mut().zip(marked).for_each(|(byte, &mark)| *byte = mark.min(blank));
    }

    /// The sticker of each blank, in their order.
    fn blank_stickers(&self, marked: &[u8]) -> Vec<u16> {
        let mut stickers = vec![0; self.blanks];
        for (sticker, &mark) in marked.iter().enumerate().rev() {
            if let Some(blank) = usize::from(mark).checked_sub(self.placed.len()) {
                stickers[blank] = sticker as u16;
            }
        }
        stickers
    }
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
        let splits = splits(space, &goals[0], states, budget)?;
        // Small maps are quick to make and stay in the cache. Beyond the second size, a plainer census wins.
        for most_entries in [states / 16 + 100_000, states * space.turns.len() / 4] {
            for (split, rows) in &splits {
                let columns = states / rows;
                let padding = 3 * rows * (columns.next_multiple_of(64) - columns) / 8;
                // Growing lists hold up to twice what they need.
                let row_bytes = rows
                    * (16 * space.turns.len()
                        + 2 * (space.kernel.width + space.kernel.key_width)
                        + split.blanks
                        + 36)
                    + padding;
                let Some(map_bytes) = most_bytes.checked_sub(row_bytes).filter(|_| *rows < KeySet::MAX_LEN)
                else {
                    continue;
                };
                let most_maps = (map_bytes / (2 * columns + 2 * split.blanks + 24))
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
        let (row_keys, mut marked, targets) = walk_rows(space, &goals[0], &split, budget)?;
        let blank_stickers = tidy_blanks(space, &split, &mut marked, &targets, budget)?;
        let filling_width = split.blanks.next_multiple_of(8);
        let (mut reorderings, mut edges) = (KeySet::new(filling_width), Vec::with_capacity(targets.len()));
        let (mut children, mut reordering) = (Vec::new(), vec![0; filling_width]);
        for (state, targets) in marked.chunks_exact(kernel.width).zip(targets.chunks_exact(turns.len())) {
            if edges.len() % (256 * turns.len()) == 0 {
                budget.check()?;
            }
            children.clear();
            kernel.children(state, &space.shuffles, 0..turns.len(), &mut children);
            for (child, &row) in children.chunks_exact(kernel.width).zip(targets) {
                let stickers = &blank_stickers[row as usize * split.blanks..][..split.blanks];
                reordering.iter_mut().zip(stickers).for_each(|(blank, &sticker)| {
                    *blank = child[usize::from(sticker)] - split.placed.len() as u8
                });
                edges.push(Edge { row, map: reorderings.insert(&reordering).0 as u32 });
                if reorderings.len() > most_maps {
                    return Ok(None);
                }
            }
        }
        let locate = |goal: &Colouring| {
            let row = row_keys
                .find(&kernel.pack(&split.coarse(goal))[..kernel.key_width])
                .expect("the goals are connected");
            let mut filling: Vec<u8> = blank_stickers[row * split.blanks..][..split.blanks]
                .iter()
                .map(|&sticker| goal[usize::from(sticker)] as u8)
                .collect();
            filling.resize(filling_width, 0);
            (row, filling)
        };
        let (fillings, maps) =
            walk_columns(space, &locate(&goals[0]).1, &reorderings, split.blanks, columns, budget)?;
        let goals = goals
            .iter()
            .map(locate)
            .map(|(row, filling)| (row, fillings.find(&filling).expect("the goals are connected")))
            .collect();
        Ok(Some(Self { rows: row_keys.len(), columns, edges, maps, goals, split, marked, fillings }))
    }
}

/// Ways to choose the placed pieces, each with its number of rows, the most promising first.
fn splits(space: &Space, goal: &[u16], states: usize, budget: &Budget) -> Result<Vec<(Split, usize)>, Stop> {
    let layout = &space.layout;
    let count = |colour: u16| goal.iter().filter(|&&own| own == colour).count();
    let mut orbits: Vec<Vec<Vec<u16>>> = Vec::new();
    for orbit in layout.orbits() {
        let firsts = orbit
            .colours
            .clone()
            .map(|colour| colour as u16)
            .filter(|&colour| layout.colours_of_piece(colour).all(|other| other >= colour));
        orbits.push(firsts.map(|colour| layout.colours_of_piece(colour).collect()).collect());
    }
    // Identical pieces among the blanks make many more reorderings than columns, so they are placed first.
    orbits.sort_by_key(|kinds| Reverse((kinds.iter().map(|kind| count(kind[0])).max(), kinds.len())));
    let ideal_columns = ((states as f64).sqrt() / 2.0).min(8192.0);
    let mut splits: Vec<(Split, usize)> = Vec::new();
    for is_rarest_first in [true, false] {
        let mut placed: Vec<u16> = Vec::new();
        'pieces: for kinds in &mut orbits {
            kinds.sort_by_key(|kind| {
                if is_rarest_first { count(kind[0]) as isize } else { -(count(kind[0]) as isize) }
            });
            for (at, kind) in kinds.iter().enumerate() {
                placed.extend(kind);
                // The last kind of an orbit has no choice, unless it can twist.
                if matches!(&kinds[at + 1..], [last] if last.len() == 1) {
                    continue;
                }
                let split = Split {
                    placed: placed.clone(),
                    blanks: goal.iter().filter(|colour| !placed.contains(colour)).count(),
                };
                let Ok(group) =
                    Group::new(&layout.generators, &split.coarse(goal), &mut Effort::brief(budget))
                else {
                    return budget.check().map(|()| Vec::new());
                };
                let rows = approximately(&group.states());
                if states as f64 / rows < *COLUMNS.start() {
                    break 'pieces;
                }
                // Of splits with the same rows, the last leaves the fewest blanks.
                splits.retain(|&(_, known)| known != rows as usize);
                splits.extend(COLUMNS.contains(&(states as f64 / rows)).then_some((split, rows as usize)));
            }
        }
        if goal.len() == layout.colours.len() {
            break;
        }
    }
    let misfit = |rows: usize| ((states / rows) as f64 / ideal_columns).ln().abs();
    splits.sort_by(|a, b| misfit(a.1).total_cmp(&misfit(b.1)));
    Ok(splits)
}

/// Finds all rows: their keys, their marked states, and for each the row that each turn leads to.
fn walk_rows(
    space: &Space,
    goal: &[u16],
    split: &Split,
    budget: &Budget,
) -> Result<(KeySet, Vec<u8>, Vec<u32>), Stop> {
    let Space { kernel, turns, .. } = space;
    let mut first = split.coarse(goal);
    let first_blank = split.placed.len() as u16;
    first
        .iter_mut()
        .filter(|mark| **mark == first_blank)
        .zip(first_blank..)
        .for_each(|(mark, blank)| *mark = blank);
    let (mut keys, mut marked, mut targets) =
        (KeySet::new(kernel.key_width), kernel.pack(&first), Vec::new());
    let (mut children, mut key) = (Vec::new(), vec![0; kernel.key_width]);
    split.row_key(&marked, &mut key);
    keys.insert(&key);
    let mut row = 0;
    while row < keys.len() {
        if row % 256 == 0 {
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
            marked.extend_from_slice(if is_new { child } else { &[] });
        }
        row += 1;
    }
    Ok((keys, marked, targets))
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
    let (width, turns) = (space.kernel.width, space.turns.len());
    let mut rng = fastrand::Rng::with_seed(0);
    let reordering = |edge: usize| {
        let child = space.after(&marked[edge / turns * width..][..width], edge % turns);
        compose(
            &inverse_of_places(&split.blank_stickers(&child), width),
            &split.blank_stickers(&marked[targets[edge] as usize * width..][..width]),
        )
    };
    let sample: Vec<Perm> = (0..64).map(|_| rng.usize(..targets.len())).map(reordering).collect();
    let chain = Chain::new(&sample, &(0..split.blanks).collect::<Vec<usize>>(), &mut Effort::full(budget))?;
    let mut all_stickers = Vec::with_capacity(marked.len() / width * split.blanks);
    for (row, state) in marked.chunks_exact_mut(width).enumerate() {
        if row % 256 == 0 {
            budget.check()?;
        }
        let stickers = chain.least_arrangement(split.blank_stickers(state));
        stickers
            .iter()
            .enumerate()
            .for_each(|(blank, &sticker)| state[usize::from(sticker)] = (split.placed.len() + blank) as u8);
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
    let (kernel, count) = (&space.kernel, reorderings.len());
    // A filling is shuffled as if it were a state. There is a placed sticker, so its last byte is a spare 0.
    let spare = (kernel.width - 1) as u8;
    let shuffle = |at: usize| {
        reorderings.key(at)[..blanks].iter().copied().chain(std::iter::repeat(spare)).take(kernel.width)
    };
    let shuffles = Shuffles::Narrow((0..count).flat_map(shuffle).collect());
    let (mut fillings, mut maps) = (KeySet::new(first.len()), vec![0; count * columns]);
    let (mut state, mut children) = (vec![0; kernel.width], Vec::new());
    fillings.insert(first);
    for column in 0..columns {
        budget.check()?;
        state[..first.len()].copy_from_slice(fillings.key(column));
        children.clear();
        kernel.children(&state, &shuffles, 0..count, &mut children);
        for (map, child) in children.chunks_exact(kernel.width).enumerate() {
            maps[map * columns + column] = fillings.insert(&child[..first.len()]).0 as u16;
        }
    }
    assert_eq!(fillings.len(), columns, "the columns found are not those that the group makes");
    Ok((fillings, maps))
}
