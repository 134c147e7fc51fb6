//! Sets a search up, and runs it from its root.

use std::sync::atomic::AtomicUsize;

use deosil_base::{Budget, Result, Stop};

use super::Search;
use super::audit::{is_strategy, wrong_content};
use super::checkpoint::{CheckpointWriter, Saved};
use super::memo::Memo;
use super::node::Node;
use super::openers::OpenerBounds;
use super::plan::Point;
use super::task::{Aim, Outcome, Task};
use crate::kernel::{Capacity, Row, Table};
use crate::model::{Code, Game, Revealed, Symmetry, Total};

/// The candidates are at most as many as a [`Row`] can number.
pub(crate) fn run(game: &Game, task: &Task<'_>, budget: &Budget) -> Outcome {
    run_task(game, task, &Memo::new(budget.memory() / 2), &OpenerBounds::default(), budget)
}

/// As [`run`], but it goes on from `saved`, and keeps the budget's checkpoint up to date.
pub(crate) fn resume(game: &Game, task: &Task<'_>, mut saved: Saved, budget: &Budget) -> Result<Outcome> {
    if let Some(tree) = saved.tree {
        let least = tree.weighted_total(game);
        return Ok(Outcome { tree: (least < task.beat).then_some(tree), least, stop: None });
    }
    let is_resumed = saved.is_resumed();
    let memo = Memo::new(budget.memory() / 2);
    let is_all_read = saved.fill(&memo, game, budget)?;
    let openers = saved.openers;
    let search = || run_task(game, task, &memo, &openers, budget);
    // Saving a memo that is only partly read would lose the rest.
    let Some(checkpoint) = budget.checkpoint().filter(|_| is_all_read) else { return Ok(search()) };
    let writer = CheckpointWriter { checkpoint, game, max_guesses: task.max_guesses, openers: &openers };
    let outcome = writer.save_during(&memo, search);
    if is_resumed && !is_borne_out(&outcome, game, task) {
        return Err(wrong_content("its bounds lead to no such strategy"));
    }
    match outcome.stop {
        Some(_) => writer.save(Some(&memo), None),
        None => writer.save(None, outcome.tree.as_ref()),
    }
    Ok(outcome)
}

/// Whether the tree is what the bound promises.
fn is_borne_out(Outcome { tree, least, stop }: &Outcome, game: &Game, task: &Task<'_>) -> bool {
    let Some(tree) = tree else { return stop.is_some() || *least >= task.beat };
    let total = tree.weighted_total(game);
    let is_total_free = task.aim == Aim::Any || (stop.is_some() && total > *least);
    (is_total_free || total == *least) && is_strategy(game, task, tree)
}

fn run_task(game: &Game, task: &Task<'_>, memo: &Memo, openers: &OpenerBounds, budget: &Budget) -> Outcome {
    // The memo has the other half.
    let free_bytes = &AtomicUsize::new(budget.memory() / 2);
    let takes_any = task.aim == Aim::Any;
    let search = Search { game, budget: budget.clone(), memo, takes_any, penalty: task.penalty, free_bytes };
    let table = Table::bare(game, task.candidates.to_vec());
    let rows: Vec<Row> = (0..task.candidates.len() as Row).collect();
    let capacity = Capacity {
        branching: (game.replies() - 1).min(Row::MAX.into()) as u32,
        left: task.max_guesses.map_or(u8::MAX, |most| most.min(u8::MAX.into()) as u8),
    };
    let (revealed, symmetry) = (Revealed::by(game, task.clues), Symmetry::by(game, task.clues));
    let root = Node { table: &table, rows: &rows, capacity, revealed: &revealed, symmetry: &symmetry };
    let mut plan = Point::default();
    let ending = match task.aim {
        Aim::ProofAndPlan(first_turns) if capacity.left > 0 => {
            search.in_turns(root, task, openers, &mut plan, first_turns)
        }
        Aim::Plan(passes) if capacity.left > 0 => {
            search.plan_only(root, task, &mut plan, passes).and(Err(Stop::Bound))
        }
        _ => search.least_total(root, task, openers, None),
    };
    match ending {
        Ok(least) if least >= task.beat => Outcome { tree: None, least, stop: None },
        Err(stop) if !task.needs_tree => Outcome { tree: plan.tree(), least: 0, stop: Some(stop) },
        _ => search.on(budget.unlimited()).conclude(root, task, openers, &plan, ending),
    }
}

impl Search<'_> {
    /// The root's total if that is below `task.beat`, and otherwise a bound that is at least `task.beat`. The `favourite`
    /// is tried first.
    pub(super) fn least_total(
        &self,
        root: Node<'_>,
        task: &Task<'_>,
        openers: &OpenerBounds,
        favourite: Option<Code>,
    ) -> Result<Total, Stop> {
        // In the middle of a game, and with hardly any secrets, the quick bounds usually settle the root at once.
        let is_ordinary_node = !task.clues.is_empty() || root.rows.len() <= 2;
        if task.openers.is_empty() && is_ordinary_node {
            return Ok(self.solve(root, task.beat)?.least);
        }
        self.among_openers(root, task, openers, favourite)?;
        Ok(match openers.leader(task.beat) {
            Some(leader) => leader.total,
            None => openers.least(),
        })
    }

    /// Does `work` on the root, in a table with cells if there is room for one and it pays.
    pub(super) fn in_root_table<T>(
        &self,
        root: Node<'_>,
        task: &Task<'_>,
        mut work: impl FnMut(Node<'_>) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        // One opener never looks at its classes twice, so they are better off with tables of their own.
        if root.table.is_bare()
            && task.openers.len() != 1
            && let Some(result) = self.in_own_table(root, None, &mut work)?
        {
            return Ok(result);
        }
        work(root)
    }
}
