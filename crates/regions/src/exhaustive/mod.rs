//! Tries every division of a small map, part by part, to prove that there is none or that a cut is least.
//!
//! A part grows from one cell: each cell on its border is first taken, and then barred, so every connected set
//! comes up once. The pieces that it leaves must be large enough for the other parts.

mod borders;

use deosil_base::Budget;
use foldhash::HashMap;

use crate::model::{Bits, Bounds, GoOn, Incumbent, NONE, Problem};

/// It trades a prompt stop against reading the clock.
const STEPS_A_CHECK: u64 = 256;
/// About the nanoseconds from one look at `go_on` to the next.
pub(crate) const WORK_A_CHECK: f64 = 60.0 * STEPS_A_CHECK as f64;
/// The most memory for remembered bounds, over all threads. More prune further, and take longer to free after a stop.
const MOST_TABLE_BYTES: usize = 1 << 30;
/// What an entry of that table takes besides its key's contents.
const BYTES_AN_ENTRY: usize = 64;
/// The entries get one part in so many of that memory. A hash table needs much more than its entries while it grows.
const HEADROOM: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// The first division will do.
    Any,
    /// The least cut, if it is at most so much. Runs with all indices of one count see every division together.
    LeastCut { most: u64, index: usize, count: usize },
}

/// Its sets are as narrow as the map allows.
pub(crate) enum Exhaustive<'a> {
    Narrow(Search<'a, 1>),
    Middling(Search<'a, 2>),
    Wide(Search<'a, 8>),
}

impl<'a> Exhaustive<'a> {
    /// `None` for a map that is too large.
    pub(crate) fn new(problem: &'a Problem<'a>, budget: &Budget) -> Option<Self> {
        Search::new(problem, budget)
            .map(Self::Narrow)
            .or_else(|| Search::new(problem, budget).map(Self::Middling))
            .or_else(|| Search::new(problem, budget).map(Self::Wide))
    }

    /// Offers `best` each division with a smaller cut, as far as `goal` asks, for up to `steps` steps. It says
    /// whether it has seen them all.
    pub(crate) fn run(&mut self, best: &Incumbent, goal: Goal, steps: u64, go_on: GoOn<'_>) -> bool {
        let run = Run { best, goal, last_step: self.steps().saturating_add(steps), go_on };
        match self {
            Self::Narrow(search) => search.start(&run),
            Self::Middling(search) => search.start(&run),
            Self::Wide(search) => search.start(&run),
        }
    }

    pub(crate) fn steps(&self) -> u64 {
        match self {
            Self::Narrow(search) => search.steps,
            Self::Middling(search) => search.steps,
            Self::Wide(search) => search.steps,
        }
    }
}

struct Run<'a> {
    best: &'a Incumbent,
    goal: Goal,
    last_step: u64,
    go_on: GoOn<'a>,
}

impl Run<'_> {
    /// Only a cut below this is of interest.
    fn bar(&self) -> u64 {
        match self.goal {
            Goal::Any => self.best.cut(),
            Goal::LeastCut { most, .. } => self.best.cut().min(most.saturating_add(1)),
        }
    }
}

/// The steps or the time have run out, or the goal is met.
struct Halt;

/// Parts that could take one another's place.
struct Kind<const W: usize> {
    bounds: Bounds,
    pins: Bits<W>,
    unplaced: Vec<u32>,
}

/// The land that is left, and what the part that grows on it may be.
struct Stage<const W: usize> {
    free: Bits<W>,
    parts_left: usize,
    /// The extremes among the kinds that it may have.
    own: Bounds,
    /// The least that any unplaced part may weigh.
    least_of_any: u64,
    /// The kind, if it grows from a pin.
    kind: Option<usize>,
}

/// A part as far as it has grown.
#[derive(Clone, Copy)]
struct Growth<const W: usize> {
    cells: Bits<W>,
    /// The free cells beside it that it may still take.
    border: Bits<W>,
    /// The free cells that it must not take.
    barred: Bits<W>,
    weight: u64,
    /// Of the earlier parts, and between `cells` and `barred`.
    cut: u64,
}

impl<const W: usize> Growth<W> {
    fn new(barred: Bits<W>, cut: u64) -> Self {
        Self { cells: Bits::EMPTY, border: Bits::EMPTY, barred, weight: 0, cut }
    }
}

/// What a growing part leaves to the others.
#[derive(PartialEq, Eq)]
enum Rest {
    /// Each piece could hold a part.
    Usable,
    /// The pieces are too many or some too small, but the growing part may yet take those in.
    Mendable,
    Hopeless,
}

pub(crate) struct Search<'a, const W: usize> {
    problem: &'a Problem<'a>,
    around: Vec<Bits<W>>,
    kinds: Vec<Kind<W>>,
    pinned: Bits<W>,
    parts: Vec<u32>,
    /// For land and the number of unplaced parts of each kind, a cut that no division of it beats.
    lower_bounds: HashMap<(Bits<W>, Vec<u16>), u64>,
    max_lower_bounds: usize,
    steps: u64,
}

impl<'a, const W: usize> Search<'a, W> {
    fn new(problem: &'a Problem<'a>, budget: &Budget) -> Option<Self> {
        let graph = problem.graph;
        if graph.cells() > Bits::<W>::CAPACITY {
            return None;
        }
        let set = |cells: &[u32]| Bits::of(cells.iter().map(|&cell| cell as usize));
        let kind = |unplaced: Vec<u32>| {
            let part = unplaced[0] as usize;
            Kind { bounds: problem.bounds[part], pins: set(&problem.pins[part]), unplaced }
        };
        let kinds: Vec<Kind<W>> = problem.kinds().into_iter().map(kind).collect();
        let bytes_a_thread = budget.memory().min(MOST_TABLE_BYTES) / budget.threads();
        let bytes_an_entry = BYTES_AN_ENTRY + size_of::<Bits<W>>() + size_of::<u16>() * kinds.len();
        Some(Self {
            problem,
            around: graph.all().map(|cell| set(graph.around(cell))).collect(),
            pinned: Bits::of((0..graph.cells()).filter(|&cell| problem.pin(cell as u32) != NONE)),
            parts: vec![0; graph.cells()],
            lower_bounds: HashMap::default(),
            max_lower_bounds: bytes_a_thread / (HEADROOM * bytes_an_entry),
            kinds,
            steps: 0,
        })
    }

    fn start(&mut self, run: &Run<'_>) -> bool {
        self.place(Bits::of(0..self.around.len()), 0, run).is_ok()
    }

    /// Divides `free` among the unplaced parts, after a `cut` so far.
    fn place(&mut self, free: Bits<W>, cut: u64, run: &Run<'_>) -> Result<(), Halt> {
        let left: Vec<u16> = self.kinds.iter().map(|kind| kind.unplaced.len() as u16).collect();
        let parts_left: usize = left.iter().map(|&count| usize::from(count)).sum();
        if parts_left == 0 && free == Bits::EMPTY {
            run.best.offer(cut, &self.parts);
            return if run.goal == Goal::Any { Err(Halt) } else { Ok(()) };
        }
        let key = (free, left);
        let is_beaten =
            self.lower_bounds.get(&key).is_some_and(|bound| bound.saturating_add(cut) >= run.bar());
        if is_beaten || parts_left == 0 || (free.len() as usize) < parts_left {
            return Ok(());
        }
        if parts_left > 1 && run.goal != Goal::Any {
            self.place_short_border(free, parts_left, cut, run)?;
        } else {
            self.place_at_root(free, parts_left, cut, run)?;
        }
        // Of the whole map, a run may have seen only its share.
        if self.lower_bounds.len() < self.max_lower_bounds && parts_left < self.problem.parts() {
            let best = run.bar();
            self.lower_bounds.insert(key, if best == u64::MAX { best } else { best.saturating_sub(cut) });
        }
        Ok(())
    }

    /// Tries every part that holds one cell. Pinned parts go first.
    fn place_at_root(
        &mut self,
        free: Bits<W>,
        parts_left: usize,
        cut: u64,
        run: &Run<'_>,
    ) -> Result<(), Halt> {
        let kind = self.kinds.iter().position(|kind| kind.pins.meets(free));
        let Some(stage) = self.stage(free, parts_left, kind) else { return Ok(()) };
        let (root, barred) = match kind.map(|kind| self.kinds[kind].pins) {
            Some(pins) => (pins.first(), (self.pinned & free) - pins),
            None => (self.root(free), Bits::EMPTY),
        };
        root.map_or(Ok(()), |root| self.grow(&stage, Growth::new(barred, cut), root, run))
    }

    /// `None` if the unplaced parts cannot weigh as much as `free` together.
    fn stage(&self, free: Bits<W>, parts_left: usize, kind: Option<usize>) -> Option<Stage<W>> {
        let mut together = Bounds::default();
        let mut extremes = Bounds { least: u64::MAX, most: 0 };
        for kind in self.kinds.iter().filter(|kind| !kind.unplaced.is_empty()) {
            together = together.plus(kind.bounds, kind.unplaced.len());
            extremes.least = extremes.least.min(kind.bounds.least);
            extremes.most = extremes.most.max(kind.bounds.most);
        }
        let weight = self.weight(free);
        if together.miss(weight) > 0 {
            return None;
        }
        let others = Bounds::default().plus(extremes, parts_left - 1);
        let mut own = kind.map_or(extremes, |kind| self.kinds[kind].bounds);
        own.least = own.least.max(weight.saturating_sub(others.most));
        own.most = own.most.min(weight.saturating_sub(others.least));
        Some(Stage { free, parts_left, own, least_of_any: extremes.least, kind })
    }

    /// The heaviest of some cells, and of those the one with the fewest neighbours among them. Such a cell is in the
    /// fewest possible parts.
    fn root(&self, cells: Bits<W>) -> Option<usize> {
        cells.cells().min_by_key(|&cell| {
            let weight = self.problem.graph.weight(cell as u32);
            (std::cmp::Reverse(weight), (self.around[cell] & cells).len())
        })
    }

    #[inline]
    fn step(&mut self, run: &Run<'_>) -> Result<(), Halt> {
        self.steps += 1;
        if self.steps > run.last_step || (self.steps.is_multiple_of(STEPS_A_CHECK) && !(run.go_on)()) {
            return Err(Halt);
        }
        Ok(())
    }

    /// Tries every part that holds `cell` besides those of `growth`.
    fn grow(
        &mut self,
        stage: &Stage<W>,
        mut growth: Growth<W>,
        cell: usize,
        run: &Run<'_>,
    ) -> Result<(), Halt> {
        self.step(run)?;
        growth.cells = growth.cells.toggled(cell);
        growth.border = ((growth.border | self.around[cell]) & stage.free) - growth.cells - growth.barred;
        growth.weight += self.problem.graph.weight(cell as u32);
        growth.cut += self.cost(cell, growth.barred);
        if growth.weight > stage.own.most || growth.cut >= run.bar() {
            return Ok(());
        }
        let rest = self.survey(stage, &growth);
        if rest == Rest::Hopeless {
            return Ok(());
        }
        if rest == Rest::Usable && growth.weight >= stage.own.least {
            let border: u64 = growth.border.cells().map(|cell| self.cost(cell, growth.cells)).sum();
            self.close(stage, &Growth { cut: growth.cut + border, ..growth }, run)?;
        }
        while let Some(next) = growth.border.first()
            && growth.cut < run.bar()
        {
            self.grow(stage, growth, next, run)?;
            growth.border = growth.border.toggled(next);
            growth.barred = growth.barred.toggled(next);
            growth.cut += self.cost(next, growth.cells);
        }
        Ok(())
    }

    /// Makes the cells a part of each kind that they fit, and divides the rest. The cut counts all of their border.
    fn close(&mut self, stage: &Stage<W>, growth: &Growth<W>, run: &Run<'_>) -> Result<(), Halt> {
        let cut = growth.cut;
        for at in stage.kind.map_or(0..self.kinds.len(), |kind| kind..kind + 1) {
            let kind = &mut self.kinds[at];
            if cut < run.bar()
                && kind.bounds.miss(growth.weight) == 0
                && kind.pins == self.pinned & growth.cells
                && let Some(&part) = kind.unplaced.last()
                && self
                    .problem
                    .suits_further_weights(part as usize, growth.cells.cells().map(|cell| cell as u32))
            {
                kind.unplaced.pop();
                for cell in growth.cells.cells() {
                    self.parts[cell] = part;
                }
                let result = self.place(stage.free - growth.cells, cut, run);
                self.kinds[at].unplaced.push(part);
                result?;
            }
        }
        Ok(())
    }

    fn survey(&self, stage: &Stage<W>, growth: &Growth<W>) -> Rest {
        let mut rest = stage.free - growth.cells;
        let mut pieces = 0;
        // Those that the growing part can never take in whole.
        let mut lasting_pieces = 0;
        // A pocket is a piece too light for any part, so the growing one must take it in.
        let mut has_pocket = false;
        let mut weight_with_pockets = growth.weight;
        while let Some(start) = rest.first() {
            let piece = self.piece(start, rest);
            rest = rest - piece;
            let is_lasting = piece.meets(growth.barred) || !piece.meets(growth.border);
            pieces += 1;
            lasting_pieces += usize::from(is_lasting);
            let weight = self.weight(piece);
            if weight < stage.least_of_any {
                has_pocket = true;
                weight_with_pockets += weight;
                if is_lasting || weight_with_pockets > stage.own.most {
                    return Rest::Hopeless;
                }
            }
        }
        if lasting_pieces >= stage.parts_left {
            Rest::Hopeless
        } else if has_pocket || pieces >= stage.parts_left {
            Rest::Mendable
        } else {
            Rest::Usable
        }
    }

    /// The cells of `land` that are connected to `start`.
    #[inline]
    fn piece(&self, start: usize, land: Bits<W>) -> Bits<W> {
        let mut piece = Bits::of([start]);
        let mut waiting = piece;
        while let Some(cell) = waiting.first() {
            let fresh = (self.around[cell] & land) - piece;
            piece = piece | fresh;
            waiting = waiting.toggled(cell) | fresh;
        }
        piece
    }

    fn weight(&self, cells: Bits<W>) -> u64 {
        let graph = self.problem.graph;
        if !graph.has_weights() {
            return cells.len().into();
        }
        cells.cells().map(|cell| graph.weight(cell as u32)).sum()
    }

    /// Of the edges between `cell` and `others`.
    fn cost(&self, cell: usize, others: Bits<W>) -> u64 {
        let graph = self.problem.graph;
        if !graph.has_costs() {
            return (self.around[cell] & others).len().into();
        }
        graph.links(cell as u32).filter(|&(next, _)| others.has(next as usize)).map(|(_, cost)| cost).sum()
    }
}
