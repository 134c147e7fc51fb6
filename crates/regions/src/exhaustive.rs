//! Tries every division of a small map, part by part, to prove that there is none or that a cut is least.
//!
//! A part grows from one cell: each cell on its border is first taken, and then barred, so every connected set
//! comes up once. The pieces that it leaves must be large enough for the other parts.

use deosil_base::Budget;
use foldhash::HashMap;

use crate::build::GoOn;
use crate::compact::Best;
use crate::model::{Bits, Bounds, NONE, Problem};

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

    /// Offers `best` each division with a smaller cut, or just one if `wants_any`, for up to `steps` steps. It says
    /// whether it has seen them all.
    pub(crate) fn run(&mut self, best: &Best, wants_any: bool, steps: u64, go_on: GoOn<'_>) -> bool {
        let run = Run { best, wants_any, last_step: self.steps().saturating_add(steps), go_on };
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
    best: &'a Best,
    wants_any: bool,
    last_step: u64,
    go_on: GoOn<'a>,
}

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
    /// The extremes among the kinds that it may have, and among all that are left.
    own: Bounds,
    least_of_any: u64,
    /// The kind, if it grows from a pin.
    kind: Option<usize>,
}

#[derive(Clone, Copy)]
struct Growth<const W: usize> {
    cells: Bits<W>,
    border: Bits<W>,
    barred: Bits<W>,
    weight: u64,
    /// Of the earlier parts, and between `cells` and `barred`.
    cut: u64,
}

pub(crate) struct Search<'a, const W: usize> {
    problem: &'a Problem<'a>,
    around: Vec<Bits<W>>,
    kinds: Vec<Kind<W>>,
    pinned: Bits<W>,
    parts: Vec<u32>,
    /// For land and the number of unplaced parts of each kind, a cut that no division of it beats.
    floors: HashMap<(Bits<W>, Vec<u16>), u64>,
    max_floors: usize,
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
        Some(Self {
            problem,
            around: graph.all().map(|cell| set(graph.around(cell))).collect(),
            pinned: Bits::of((0..graph.cells()).filter(|&cell| problem.pin(cell as u32) != NONE)),
            parts: vec![0; graph.cells()],
            floors: HashMap::default(),
            max_floors: budget.memory().min(1 << 30)
                / budget.threads()
                / (8 * (8 * W + 64 + 2 * kinds.len())),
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
            return if run.wants_any { Err(Halt) } else { Ok(()) };
        }
        let key = (free, left);
        let is_beaten =
            self.floors.get(&key).is_some_and(|floor| floor.saturating_add(cut) >= run.best.cut());
        if is_beaten || parts_left == 0 || (free.len() as usize) < parts_left {
            return Ok(());
        }
        let open = || self.kinds.iter().filter(|kind| !kind.unplaced.is_empty());
        let least_of_any = open().map(|kind| kind.bounds.least).min().unwrap_or(0);
        let mut own =
            Bounds { least: least_of_any, most: open().map(|kind| kind.bounds.most).max().unwrap_or(0) };
        let all = open().fold(Bounds::default(), |sum, kind| sum.plus(kind.bounds, kind.unplaced.len()));
        let kind = self.kinds.iter().position(|kind| kind.pins.meets(free));
        let scarcest = |&cell: &usize| {
            (std::cmp::Reverse(self.weight(Bits::of([cell]))), (self.around[cell] & free).len())
        };
        let root =
            kind.and_then(|kind| self.kinds[kind].pins.first()).or_else(|| free.cells().min_by_key(scarcest));
        let Some(root) = root.filter(|_| all.miss(self.weight(free)) == 0) else { return Ok(()) };
        let mut barred = Bits::EMPTY;
        if let Some(kind) = kind {
            (own, barred) = (self.kinds[kind].bounds, (self.pinned & free) - self.kinds[kind].pins);
        }
        let stage = Stage { free, parts_left, own, least_of_any, kind };
        self.grow(
            &stage,
            Growth { cells: Bits::EMPTY, border: Bits::EMPTY, barred, weight: 0, cut },
            root,
            run,
        )?;
        if self.floors.len() < self.max_floors {
            let best = run.best.cut();
            self.floors.insert(key, if best == u64::MAX { best } else { best.saturating_sub(cut) });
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
        self.steps += 1;
        if self.steps > run.last_step || (self.steps.is_multiple_of(256) && !(run.go_on)()) {
            return Err(Halt);
        }
        growth.cells = growth.cells.toggled(cell);
        growth.border = ((growth.border | self.around[cell]) & stage.free) - growth.cells - growth.barred;
        growth.weight += self.problem.graph.weight(cell as u32);
        growth.cut += self.cost(cell, growth.barred);
        if growth.weight > stage.own.most || growth.cut >= run.best.cut() {
            return Ok(());
        }
        let Some(is_rest_roomy) = self.survey(stage, &growth) else { return Ok(()) };
        if is_rest_roomy && growth.weight >= stage.own.least {
            self.close(stage, &growth, run)?;
        }
        while let Some(next) = growth.border.first().filter(|_| growth.cut < run.best.cut()) {
            self.grow(stage, growth, next, run)?;
            (growth.border, growth.barred) = (growth.border.toggled(next), growth.barred.toggled(next));
            growth.cut += self.cost(next, growth.cells);
        }
        Ok(())
    }

    /// Makes the cells a part of each kind that they fit, and divides the rest.
    fn close(&mut self, stage: &Stage<W>, growth: &Growth<W>, run: &Run<'_>) -> Result<(), Halt> {
        let cut = growth.cut + growth.border.cells().map(|cell| self.cost(cell, growth.cells)).sum::<u64>();
        for at in stage.kind.map_or(0..self.kinds.len(), |kind| kind..kind + 1) {
            let kind = &mut self.kinds[at];
            if cut < run.best.cut()
                && kind.bounds.miss(growth.weight) == 0
                && kind.pins == self.pinned & growth.cells
                && let Some(part) = kind.unplaced.pop()
            {
                growth.cells.cells().for_each(|cell| self.parts[cell] = part);
                let result = self.place(stage.free - growth.cells, cut, run);
                self.kinds[at].unplaced.push(part);
                result?;
            }
        }
        Ok(())
    }

    /// Whether each piece of the other land could hold a part. `None` if no further growth can mend that.
    fn survey(&self, stage: &Stage<W>, growth: &Growth<W>) -> Option<bool> {
        let mut rest = stage.free - growth.cells;
        let (mut pieces, mut lasting_pieces, mut pockets, mut is_roomy) = (0, 0, 0, true);
        while let Some(start) = rest.first() {
            let (mut piece, mut waiting) = (Bits::of([start]), Bits::of([start]));
            while let Some(cell) = waiting.first() {
                let fresh = (self.around[cell] & rest) - piece;
                (piece, waiting) = (piece | fresh, waiting.toggled(cell) | fresh);
            }
            rest = rest - piece;
            let is_lasting = piece.meets(growth.barred) || !piece.meets(growth.border);
            (pieces, lasting_pieces) = (pieces + 1, lasting_pieces + usize::from(is_lasting));
            let weight = self.weight(piece);
            if weight < stage.least_of_any {
                (pockets, is_roomy) = (pockets + weight, false);
                if is_lasting || growth.weight + pockets > stage.own.most {
                    return None;
                }
            }
        }
        (lasting_pieces < stage.parts_left).then_some(is_roomy && pieces < stage.parts_left)
    }

    fn weight(&self, cells: Bits<W>) -> u64 {
        match self.problem.graph.has_weights() {
            true => cells.cells().map(|cell| self.problem.graph.weight(cell as u32)).sum(),
            false => cells.len().into(),
        }
    }

    /// Of the edges between `cell` and `others`.
    fn cost(&self, cell: usize, others: Bits<W>) -> u64 {
        let graph = self.problem.graph;
        match graph.has_costs() {
            true => {
                graph.links(cell as u32).filter(|link| others.has(link.0 as usize)).map(|link| link.1).sum()
            }
            false => (self.around[cell] & others).len().into(),
        }
    }
}
