//! One phase: its moves, the order in which they may follow each other, and its tables.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use deosil_base::{Budget, Stop};

use crate::compile::{Context, Turns};
use crate::projection::{COORDINATES, Filling, Frame, MoveSet, Shape, Table, Values, members, set_of};
use crate::short::words::Word;

/// Tables of up to so many bytes are built at once. More delays the first solution, and fewer slows the search until
/// the larger ones have paid.
const FIRST_TABLE_BYTES: usize = 1 << 20;
/// The most that one of those may take in fact, whatever the budget's memory, if symmetries divide it less than expected.
const FIRST_TABLE_MEMORY: usize = 32 << 20;
/// A puzzle whose canonical sequences have more contexts is declined.
const MAX_CONTEXTS: usize = 1 << 12;
/// The coordinates that a table may combine.
const COMBINATIONS: [&[usize]; 7] = [&[0, 1, 2], &[0, 1], &[0, 2], &[1, 2], &[0], &[1], &[2]];

pub(super) struct Phase {
    /// The turns of each move.
    pub(super) words: Vec<Word>,
    pub(super) frame: Frame,
    pub(super) order: Order,
    /// For each cost up to that of the dearest move, the moves that cost no more.
    affordable: Vec<MoveSet>,
    /// Each coordinate is in at least one. The largest is first, since it rules out the most.
    pub(super) tables: Vec<Table>,
    /// The tables that may follow, with the smallest first.
    pub(super) larger: Vec<Shape>,
}

/// Which moves keep a sequence canonical. Contexts are numbered, and that of the empty sequence is 0.
pub(super) struct Order {
    allowed: Vec<MoveSet>,
    /// For each context, the context after each move.
    next: Vec<u16>,
    moves: usize,
}

impl Order {
    pub(super) fn new(turns: &Turns, words: &[Word]) -> Option<Self> {
        let mut order = Self { allowed: Vec::new(), next: Vec::new(), moves: words.len() };
        let mut contexts = vec![Context::START];
        let mut numbers = BTreeMap::from([(Context::START, 0)]);
        while let Some(&context) = contexts.get(order.allowed.len()) {
            let mut allowed = 0;
            for (number, word) in words.iter().enumerate() {
                let after = word.iter().try_fold(context, |context, &turn| turns.next(context, turn.into()));
                allowed |= MoveSet::from(after.is_some()) << number;
                let after = after.unwrap_or(Context::START);
                order.next.push(*numbers.entry(after).or_insert_with(|| {
                    contexts.push(after);
                    contexts.len() as u16 - 1
                }));
            }
            order.allowed.push(allowed);
            if contexts.len() > MAX_CONTEXTS {
                return None;
            }
        }
        Some(order)
    }

    #[inline]
    pub(super) fn allowed(&self, context: usize) -> MoveSet {
        self.allowed[context]
    }

    #[inline]
    pub(super) fn next(&self, context: usize, number: usize) -> usize {
        self.next[context * self.moves + number].into()
    }

    /// The moves that may follow, each with the context after it.
    pub(super) fn following(&self, context: usize) -> impl Iterator<Item = (usize, usize)> {
        members(self.allowed(context)).map(move |number| (number, self.next(context, number)))
    }
}

impl Phase {
    /// A phase with its small tables.
    pub(super) fn new(words: Vec<Word>, frame: Frame, order: Order, budget: &Budget) -> Result<Self, Stop> {
        let sizes = frame.sizes();
        let is_used = |coordinates: &&[usize]| coordinates.iter().all(|&at| at == 0 || sizes[at] > 1);
        let shapes: Vec<Shape> =
            COMBINATIONS.into_iter().filter(is_used).filter_map(|used| Shape::new(&frame, used)).collect();
        let dearest = words.iter().map(Vec::len).max().unwrap_or(0);
        let within = |cost: usize| set_of((0..words.len()).filter(|&number| words[number].len() <= cost));
        let affordable = (0..=dearest).map(within).collect();
        let mut phase = Self { words, frame, order, affordable, tables: Vec::new(), larger: Vec::new() };
        // Waking threads for each layer would take longer than these tables do.
        let budget = budget.clone().with_threads(1);
        for shape in shapes {
            let is_single = (0..COORDINATES).filter(|&coordinate| shape.has(coordinate)).count() == 1;
            if phase.tables.iter().any(|table| table.shape.covers(&shape)) {
                continue;
            }
            if shape.bytes() > FIRST_TABLE_BYTES && !is_single {
                phase.larger.push(shape);
                continue;
            }
            match Filling::new(&phase.frame, &shape, FIRST_TABLE_MEMORY) {
                Err(Stop::Memory) if !is_single => phase.larger.push(shape),
                filling => match filling?.run(&budget, |_| {}) {
                    ControlFlow::Break(table) => phase.add(table),
                    ControlFlow::Continue(_) => return Err(budget.check().err().unwrap_or(Stop::Time)),
                },
            }
        }
        phase.larger.sort_by_key(Shape::bytes);
        Ok(phase)
    }

    /// Takes a table, in place of all that it makes needless.
    pub(super) fn add(&mut self, table: Table) {
        self.tables.retain(|known| !table.shape.covers(&known.shape));
        self.larger.retain(|shape| !table.shape.covers(shape));
        self.tables.push(table);
        self.tables.sort_by_key(|table| std::cmp::Reverse(table.bytes()));
    }

    pub(super) fn large_bytes(&self) -> usize {
        self.tables.iter().filter(|table| table.shape.bytes() > FIRST_TABLE_BYTES).map(Table::bytes).sum()
    }

    /// The moves that cost at most so much.
    #[inline]
    pub(super) fn affordable(&self, cost: u8) -> MoveSet {
        self.affordable[usize::from(cost).min(self.affordable.len() - 1)]
    }

    /// No way to the end of the phase costs less.
    #[inline]
    pub(super) fn bound(&self, values: Values) -> usize {
        self.tables.iter().map(|table| table.distance(values)).max().unwrap_or(0)
    }

    /// The turns of some moves.
    pub(super) fn spell(&self, moves: &[u8]) -> Word {
        moves.iter().flat_map(|&number| &self.words[usize::from(number)]).copied().collect()
    }
}
