//! The replies of some secrets to some guesses: a row for each secret, a column for each guess, a byte each.
//!
//! Only the classes matter to a search, so where a game has more replies than a byte can hold, each column
//! numbers its own. A table that would be too large, or would have too many classes, is *bare*: it has no
//! cells, and works replies out when asked.

use std::sync::{Arc, OnceLock};

use deosil_base::{Budget, Stop};
use fearless_simd::Level;
use parking_lot::Mutex;

use super::{LANES, Planes};
use crate::model::{Code, Game, Reply};

/// The cells in a thread's task. Larger tasks notice a stop later, and smaller ones cost more to hand out.
const CELLS_A_TASK: usize = 1 << 18;
/// The rows or columns between two looks at the budget. It trades a prompt stop against reading the clock.
const LINES_A_CHECK: usize = 256;

/// A secret, by its place in a table.
pub(crate) type Row = u16;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Block(pub(super) [u8; LANES]);

/// The guesses of a table. Tables for different secrets share them.
struct Columns {
    guesses: Vec<Code>,
    planes: OnceLock<Planes>,
}

pub(crate) struct Table<'g> {
    pub(crate) game: &'g Game,
    pub(super) level: Level,
    /// In rising order.
    pub(crate) secrets: Vec<Code>,
    columns: Arc<Columns>,
    /// For each row, the column that guesses its secret.
    pub(crate) own_column: Vec<u32>,
    pub(super) blocks_per_row: usize,
    /// 0 is the winning reply. Copies of the last column fill the last block.
    pub(super) cells: Vec<Block>,
}

impl<'g> Table<'g> {
    /// A bare table of all guesses.
    pub(crate) fn bare(game: &'g Game, secrets: Vec<Code>) -> Self {
        let columns =
            Arc::new(Columns { guesses: (0..game.guesses() as Code).collect(), planes: OnceLock::new() });
        Self {
            game,
            level: Level::new(),
            own_column: secrets.clone(),
            secrets,
            columns,
            blocks_per_row: game.guesses().div_ceil(LANES),
            cells: Vec::new(),
        }
    }

    pub(crate) fn is_bare(&self) -> bool {
        self.cells.is_empty()
    }

    pub(crate) fn guesses(&self) -> &[Code] {
        &self.columns.guesses
    }

    pub(crate) fn planes(&self) -> &Planes {
        self.columns.planes.get_or_init(|| Planes::new(self.game, self.guesses()))
    }

    pub(crate) fn bytes(rows: usize, columns: usize) -> usize {
        rows.saturating_mul((columns.div_ceil(LANES) | 1) * LANES)
    }

    /// The blocks from one row to the next. It is odd, so that the rows of a block do not share a few sets of the cache.
    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        self.blocks_per_row | 1
    }

    /// Whether so many rows can have cells.
    pub(crate) fn can_fill(&self, rows: usize) -> bool {
        self.game.replies() <= 256 || rows < 256
    }

    /// A table with cells for `rows`, and for `columns` if given. Those must include each row's own.
    pub(crate) fn part(&self, rows: &[Row], columns: Option<&[u32]>, budget: &Budget) -> Result<Self, Stop> {
        let secrets: Vec<Code> = rows.iter().map(|&row| self.secrets[usize::from(row)]).collect();
        let mut own_column: Vec<u32> = rows.iter().map(|&row| self.own_column[usize::from(row)]).collect();
        let columns = match columns {
            None => self.columns.clone(),
            Some(columns) => {
                let mut new_column = vec![0; self.guesses().len()];
                for (new, &old) in (0..).zip(columns) {
                    new_column[old as usize] = new;
                }
                for column in &mut own_column {
                    *column = new_column[*column as usize];
                }
                let guesses = columns.iter().map(|&column| self.guesses()[column as usize]).collect();
                Arc::new(Columns { guesses, planes: OnceLock::new() })
            }
        };
        let mut part = Self {
            secrets,
            own_column,
            blocks_per_row: columns.guesses.len().div_ceil(LANES),
            columns,
            cells: Vec::new(),
            ..*self
        };
        part.cells = part.work_out_cells(budget)?;
        Ok(part)
    }

    fn work_out_cells(&self, budget: &Budget) -> Result<Vec<Block>, Stop> {
        let game = self.game;
        let width = self.blocks_per_row * LANES;
        let mut cells = Vec::new();
        cells.try_reserve_exact(self.secrets.len() * self.stride()).map_err(|_| Stop::Memory)?;
        for rows in self.secrets.chunks(LINES_A_CHECK) {
            // Touching gigabytes for the first time takes seconds.
            budget.check()?;
            cells.resize(cells.len() + rows.len() * self.stride(), Block([0; LANES]));
        }
        if game.replies() > 256 || !Planes::serve(game) {
            self.number_by_column(&mut cells, budget)?;
            return Ok(cells);
        }
        let rows_per_task = CELLS_A_TASK.div_ceil(width);
        let tasks: Vec<Mutex<&mut [Block]>> =
            cells.chunks_mut(rows_per_task * self.stride()).map(Mutex::new).collect();
        budget.share(tasks.len(), |task| {
            let mut rows = tasks[task].lock();
            let mut replies = vec![0; width];
            for (row, &secret) in
                rows.chunks_exact_mut(self.stride()).zip(&self.secrets[task * rows_per_task..])
            {
                self.planes().replies_from(game, game.symbols(secret), &mut replies);
                for (block, replies) in row.iter_mut().zip(replies.as_chunks::<LANES>().0) {
                    block.0 = replies.map(|reply| reply as u8);
                }
            }
            budget.check()
        })?;
        Ok(cells)
    }

    /// Each column numbers its replies from 1, in the order in which they first come up.
    fn number_by_column(&self, cells: &mut [Block], budget: &Budget) -> Result<(), Stop> {
        let game = self.game;
        let secrets = Planes::new(game, &self.secrets);
        let mut lanes = vec![0; self.secrets.len().next_multiple_of(LANES)];
        let mut number_of = vec![0u8; 1 << 16];
        let mut seen = Vec::<Reply>::new();
        for column in 0..self.blocks_per_row * LANES {
            if column % LINES_A_CHECK == 0 {
                budget.check()?;
            }
            let guess = game.symbols(self.guesses()[column.min(self.guesses().len() - 1)]);
            if Planes::serve(game) {
                secrets.replies_to(game, guess, &mut lanes);
            }
            for (row, &secret) in self.secrets.iter().enumerate() {
                let reply = if Planes::serve(game) {
                    lanes[row].into()
                } else {
                    game.reply(guess, game.symbols(secret))
                };
                // The low bits are only a hint of where to look.
                let hint = &mut number_of[reply as usize & 0xffff];
                if reply != 0 && seen.get(usize::from(*hint).wrapping_sub(1)) != Some(&reply) {
                    let known = if Planes::serve(game) {
                        None
                    } else {
                        seen.iter().position(|&other| other == reply)
                    };
                    if known.is_none() {
                        seen.push(reply);
                    }
                    *hint = known.map_or(seen.len(), |at| at + 1) as u8;
                }
                cells[row * self.stride() + column / LANES].0[column % LANES] =
                    if reply == 0 { 0 } else { *hint };
            }
            seen.clear();
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn cell(&self, row: Row, column: u32) -> u8 {
        self.cells[usize::from(row) * self.stride() + column as usize / LANES].0[column as usize % LANES]
    }

    /// The real reply, whatever the cell says.
    pub(crate) fn reply(&self, row: Row, column: u32) -> Reply {
        self.game.reply(
            self.game.symbols(self.guesses()[column as usize]),
            self.game.symbols(self.secrets[usize::from(row)]),
        )
    }

    /// Sorts `rows` into `sorted` by their reply to `column`, and lists the start and size of each class
    /// but the win. Within a class the order stays.
    pub(crate) fn split(
        &self,
        rows: &[Row],
        column: u32,
        sorted: &mut Vec<Row>,
        classes: &mut Vec<(u16, u16)>,
    ) {
        sorted.clear();
        classes.clear();
        if self.is_bare() {
            let mut replies: Vec<(Reply, Row)> = rows
                .iter()
                .map(|&row| (self.reply(row, column), row))
                .filter(|&(reply, _)| reply != 0)
                .collect();
            replies.sort_unstable();
            for class in replies.chunk_by(|a, b| a.0 == b.0) {
                classes.push((sorted.len() as u16, class.len() as u16));
                sorted.extend(class.iter().map(|&(_, row)| row));
            }
            return;
        }
        // The cells are parked behind the place of the sorted rows, to be read from the table only once.
        let mut places = [0u16; 256];
        let mut present = [0u64; 4];
        sorted.resize(2 * rows.len(), 0);
        let (front, cells) = sorted.split_at_mut(rows.len());
        for (parked, &row) in cells.iter_mut().zip(rows) {
            let cell = self.cell(row, column);
            *parked = cell.into();
            places[usize::from(cell)] += 1;
            present[usize::from(cell / 64)] |= 1 << (cell % 64);
        }
        let mut start = 0;
        for (word, mut rest) in present.into_iter().enumerate() {
            while rest != 0 {
                let cell = (64 * word + rest.trailing_zeros() as usize) % 256;
                let size = std::mem::replace(&mut places[cell], start);
                if cell != 0 {
                    classes.push((start, size));
                }
                start += size;
                rest &= rest - 1;
            }
        }
        for (&cell, &row) in cells.iter().zip(rows) {
            let place = &mut places[usize::from(cell as u8)];
            front[usize::from(*place)] = row;
            *place += 1;
        }
    }
}
