//! Makes one new division from nothing, from one parent or from two.

use deosil_base::Budget;
use fastrand::Rng;

use super::Population;
use super::anneal::{Annealer, Schedule};
use super::coarsen::Level;
use super::stock::Stock;
use crate::build::{Builder, GoOn};
use crate::model::{Graph, NONE, Problem};

/// One thread's means of finding good divisions.
pub(crate) struct Explorer<'a> {
    problem: &'a Problem<'a>,
    stock: Option<Stock<'a>>,
    children: u64,
}

impl<'a> Explorer<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, budget: &Budget) -> Self {
        Self { problem, stock: Stock::new(problem, budget), children: 0 }
    }

    /// One try at a valid division, for weights that are too coarse to be repaired.
    pub(crate) fn find_any(
        &mut self,
        builder: &mut Builder<'_>,
        rng: &mut Rng,
        go_on: GoOn<'_>,
    ) -> Option<Vec<u32>> {
        self.fit_together(u64::MAX, go_on).or_else(|| {
            let start = builder.rough(rng, go_on)?;
            self.refine(start, None, builder, rng, go_on)
        })
    }

    pub(super) fn breed(
        &mut self,
        population: &Population,
        best_cut: u64,
        builder: &mut Builder<'_>,
        rng: &mut Rng,
        go_on: GoOn<'_>,
    ) -> Option<Vec<u32>> {
        if let Some(child) = self.fit_together(best_cut, go_on) {
            return Some(child);
        }
        let parent = population.pick(rng).to_vec();
        let fresh_starts = if population.is_single() { 1 } else { 12 };
        let (start, mate) = match rng.u32(..8) {
            _ if self.children <= fresh_starts => (builder.rough(rng, go_on)?, None),
            _ if population.is_single() => (parent, None),
            0 | 1 => (builder.rough(rng, go_on)?, None),
            2 | 3 => (parent, Some(population.pick(rng))),
            4 => (parent, None),
            _ => (builder.shaken(parent, rng.usize(1..=3), rng), None),
        };
        self.refine(start, mate.as_deref(), builder, rng, go_on)
    }

    /// Now and then, looks in the stock for parts that beat `best_cut` together.
    fn fit_together(&mut self, best_cut: u64, go_on: GoOn<'_>) -> Option<Vec<u32>> {
        self.children += 1;
        let is_due =
            self.children.is_multiple_of(128) || (self.children >= 16 && self.children.is_power_of_two());
        self.stock.as_mut().filter(|_| is_due)?.assemble(best_cut, go_on)
    }

    /// Anneals `start` on ever finer clusters. No cluster crosses a border of `start` or of `mate`, so the
    /// borders of both are within easy reach.
    fn refine(
        &mut self,
        start: Vec<u32>,
        mate: Option<&[u32]>,
        builder: &mut Builder<'_>,
        rng: &mut Rng,
        go_on: GoOn<'_>,
    ) -> Option<Vec<u32>> {
        let problem = self.problem;
        let mut between = |low: f64, high: f64| low * (high / low).powf(rng.f64());
        let schedule = Schedule {
            heat: [between(0.4, 1.1), 0.25],
            fine: [between(0.1, 1.0), between(1.0, 8.0)],
            sweeps: 0,
        };
        let coarsest = (problem.parts() as f64 * between(8.0, 40.0)) as usize;
        // The stock gains most from a division that is held near its weights while it is still hot.
        let schedule = if self.stock.is_some() && between(1.0, 4.0) > 2.0 {
            Schedule {
                heat: [between(0.6, 1.2), 0.5],
                fine: [between(0.7, 2.0), between(1.0, 4.0)],
                sweeps: 0,
            }
        } else {
            schedule
        };
        let total: u64 = problem.bounds.iter().map(|bounds| bounds.middle()).sum();
        let (mut parts, mut mate) = (start, mate.map(<[u32]>::to_vec));
        let mut pins = vec![problem.graph.all().map(|cell| problem.pin(cell) != NONE).collect::<Vec<bool>>()];
        let mut levels: Vec<Level> = Vec::new();
        loop {
            let fine = levels.last().map_or(problem.graph, |level| &level.graph);
            if fine.cells() <= coarsest || !go_on() {
                break;
            }
            let are_alike = |a: usize, b: usize| {
                parts[a] == parts[b] && mate.as_ref().is_none_or(|mate| mate[a] == mate[b])
            };
            let level = Level::new(fine, 3 * total / coarsest as u64, are_alike, rng);
            if level.graph.cells() * 10 > fine.cells() * 9 {
                break;
            }
            (parts, mate) = (level.gather(&parts), mate.map(|mate| level.gather(&mate)));
            pins.push(level.gather(&pins[levels.len()]));
            levels.push(level);
        }
        // Only the coarsest level starts hot: the finer ones would forget what it found.
        let mut schedule = Schedule { sweeps: sweeps(problem.graph), ..schedule };
        while let Some(level) = levels.pop() {
            let mut annealer = Annealer::new(&level.graph, &problem.bounds, &pins[levels.len() + 1], parts);
            annealer.run(Schedule { fine: [schedule.fine[0], 1.0], ..schedule }, rng, go_on, |_, _, _| {});
            parts = level.scatter(&annealer.parts);
            schedule.heat[0] = schedule.heat[0].min(0.5);
        }
        self.finish(
            Annealer::new(problem.graph, &problem.bounds, &pins[0], parts),
            schedule,
            builder,
            rng,
            go_on,
        )
    }

    /// Anneals the cells themselves, and gives the best valid division that came up.
    fn finish(
        &mut self,
        mut annealer: Annealer<'_>,
        schedule: Schedule,
        builder: &mut Builder<'_>,
        rng: &mut Rng,
        go_on: GoOn<'_>,
    ) -> Option<Vec<u32>> {
        let mut best = annealer.parts.clone();
        let mut best_cut = if annealer.miss == 0 { annealer.cut } else { u64::MAX };
        // The cells in which the present division may differ from the best.
        let (mut moved, mut has_moved) = (Vec::new(), vec![false; best.len()]);
        self.stock.iter_mut().for_each(|stock| stock.follow(&annealer.parts));
        annealer.run(schedule, rng, go_on, |now, cell, from| {
            if let Some(stock) = &mut self.stock {
                stock.note(cell, [from, now.parts[cell as usize]], &now.weights);
            }
            moved.extend((!std::mem::replace(&mut has_moved[cell as usize], true)).then_some(cell as usize));
            if now.miss == 0 && now.cut < best_cut {
                best_cut = now.cut;
                moved.drain(..).for_each(|cell| (best[cell], has_moved[cell]) = (now.parts[cell], false));
            }
        });
        let is_worth_repair = annealer.cut < best_cut && self.stock.is_none();
        let repaired = is_worth_repair.then(|| builder.repaired(annealer.parts, 1, rng, go_on)).flatten();
        repaired
            .filter(|parts| self.problem.graph.cut(parts) < best_cut)
            .or((best_cut < u64::MAX).then_some(best))
    }
}

/// Large maps get fewer tries for each cell, so that a child takes about a second at most.
fn sweeps(graph: &Graph) -> usize {
    (30_000_000 / graph.cells()).clamp(64, 2000)
}
