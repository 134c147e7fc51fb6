//! Rights the weights of a plan without breaking any part.
//!
//! Surplus is passed along a chain of neighbouring parts to one that has room. Where narrow places block that,
//! pairs of parts are divided anew, or trade their sizes.

use fastrand::Rng;
use foldhash::{HashMap, HashMapExt};

use super::{Builder, Plan};
use crate::model::GoOn;

/// A repair is given up after so many steps without progress, for each part and each unit of effort. More rescue harder
/// plans, and fewer leave the time to fresh ones.
const STEPS_A_PART: u64 = 60;
/// Until so many passes have made no progress, weight is only passed on. Waiting longer wastes steps where that is
/// blocked, and less long tears up parts needlessly.
const PATIENT_PASSES: u32 = 3;
/// What is tried after that: each entry is as likely. Passing on is the gentlest, and dividing anew gets round the most.
const REMEDIES: [Remedy; 8] = [
    Remedy::PassOn,
    Remedy::PassOn,
    Remedy::TradeWithWrong,
    Remedy::TradeWithAny,
    Remedy::DivideAnew,
    Remedy::DivideAnew,
    Remedy::DivideAnew,
    Remedy::DivideAnew,
];
/// Once in so many times, the pair that is divided anew is a neighbour and one of its own neighbours. That makes way for
/// the wrong part, but does not mend it.
const FURTHER_ONE_IN: u32 = 3;
/// A search for a chain that takes detours passes over one neighbour in so many. Passing over more finds other chains,
/// and more often none.
const PASSED_OVER_ONE_IN: u32 = 3;
/// The sweeps for one link of a chain. More move the whole amount more often, and each costs a pass over the part.
const SWEEPS_A_LINK: usize = 4;
/// Once in so many times, a change may make the weights worse. More often undoes progress, and less often stays stuck.
const UPHILL_ONE_IN: u32 = 16;

#[derive(Clone, Copy)]
enum Remedy {
    PassOn,
    TradeWithWrong,
    TradeWithAny,
    DivideAnew,
}

impl Builder<'_> {
    pub(super) fn repair(
        &mut self,
        plan: &mut Plan<'_>,
        effort: u64,
        rng: &mut Rng,
        go_on: GoOn<'_>,
    ) -> bool {
        let count = self.problem.parts() as u32;
        let mut least_miss = u64::MAX;
        // Both count from the last progress.
        let mut steps = 0;
        let mut passes = 0;
        loop {
            let mut wrong: Vec<u32> = (0..count).filter(|&part| plan.miss(part) > 0).collect();
            if wrong.is_empty() {
                return true;
            }
            let miss = wrong.iter().map(|&part| plan.miss(part)).sum();
            if miss < least_miss {
                least_miss = miss;
                steps = 0;
                passes = 0;
            } else {
                passes += 1;
            }
            rng.shuffle(&mut wrong);
            for &part in &wrong {
                steps += 1;
                if steps > STEPS_A_PART * effort * u64::from(count) || !go_on() {
                    return false;
                }
                let remedy = if passes < PATIENT_PASSES {
                    Remedy::PassOn
                } else {
                    REMEDIES[rng.u32(..REMEDIES.len() as u32) as usize]
                };
                // An earlier step of this pass may have mended it.
                if plan.miss(part) == 0 {
                    continue;
                }
                match remedy {
                    Remedy::PassOn => self.pass_on(plan, part, rng),
                    Remedy::TradeWithWrong => trade_sizes(plan, part, wrong[rng.usize(..wrong.len())], rng),
                    Remedy::TradeWithAny => trade_sizes(plan, part, rng.u32(..count), rng),
                    Remedy::DivideAnew => self.divide_anew(plan, part, rng),
                }
            }
        }
    }

    fn divide_anew(&mut self, plan: &mut Plan<'_>, part: u32, rng: &mut Rng) {
        let Some(near) = rng.choice(plan.neighbours(part)) else { return };
        let other = if rng.u32(..FURTHER_ONE_IN) == 0 {
            rng.choice(plan.neighbours(near)).unwrap_or(part)
        } else {
            part
        };
        self.recombiner.recombine(plan, [near, other], allowance(plan, near, other, rng), rng);
    }

    /// Moves weight between a wrong part and the nearest one that can give or take it.
    fn pass_on(&mut self, plan: &mut Plan<'_>, part: u32, rng: &mut Rng) {
        let bounds = self.problem.bounds[part as usize];
        let weight = plan.weights[part as usize];
        let is_heavy = weight > bounds.most;
        let Some(mut chain) = chain_to_room(plan, part, is_heavy, rng) else { return };
        let mut amount = weight.abs_diff(bounds.middle()).min(room(plan, chain[0], is_heavy));
        if is_heavy {
            chain.reverse();
        }
        for link in chain.windows(2) {
            amount = self.hand_over(plan, link[0], link[1], amount, rng);
        }
    }

    /// Moves up to `amount` of weight from one part to its neighbour, and says how much it was.
    fn hand_over(&mut self, plan: &mut Plan<'_>, from: u32, to: u32, amount: u64, rng: &mut Rng) -> u64 {
        let mut moved = 0;
        // The first sweep starts from the whole border, later ones from one cell, and the last ones keep a random cell.
        for attempt in 0..SWEEPS_A_LINK {
            if moved >= amount {
                break;
            }
            let region = &mut plan.members[from as usize];
            let touches = |&cell: &u32| {
                self.problem.graph.around(cell).iter().any(|&next| plan.parts[next as usize] == to)
            };
            let mut border: Vec<u32> = region.iter().copied().filter(touches).collect();
            if border.is_empty() {
                break;
            }
            if attempt > 0 {
                border = vec![border[rng.usize(..border.len())]];
            }
            let anchor = match self.problem.pins[from as usize].first() {
                None if attempt > 1 => Some(region[rng.usize(..region.len())]),
                pin => pin.copied(),
            };
            self.sweeper.sweep(self.problem, region, &border, anchor, rng);
            let weight = plan.weights[from as usize];
            let cuts = &self.sweeper.cuts;
            if let Some(cut) = cuts.get(cuts.partition_point(|cut| weight - cut.weight > amount - moved)) {
                moved += weight - cut.weight;
                let cells = plan.take(from, cut.cells);
                plan.add(to, &cells);
            }
        }
        moved
    }
}

/// The weight that `part` can take if `takes`, and otherwise give.
fn room(plan: &Plan<'_>, part: u32, takes: bool) -> u64 {
    let bounds = plan.problem.bounds[part as usize];
    let weight = plan.weights[part as usize];
    if takes { bounds.most.saturating_sub(weight) } else { weight.saturating_sub(bounds.least) }
}

/// Neighbouring parts from one with room back to `part`, found breadth first. Half of the searches take detours, since the
/// shortest chain may be blocked.
fn chain_to_room(plan: &mut Plan<'_>, part: u32, is_heavy: bool, rng: &mut Rng) -> Option<Vec<u32>> {
    let mut came_from = HashMap::new();
    came_from.insert(part, part);
    let mut queue = vec![part];
    let mut done = 0;
    let takes_detours = rng.bool();
    while room(plan, queue[done], is_heavy) == 0 || (takes_detours && done + 1 < queue.len() && rng.bool()) {
        let mut neighbours = plan.neighbours(queue[done]);
        rng.shuffle(&mut neighbours);
        for next in neighbours {
            let is_passed_over = takes_detours && rng.u32(..PASSED_OVER_ONE_IN) == 0;
            if !is_passed_over && !came_from.contains_key(&next) {
                came_from.insert(next, queue[done]);
                queue.push(next);
            }
        }
        done += 1;
        if done == queue.len() {
            return None;
        }
    }
    let mut at = queue[done];
    let mut chain = vec![at];
    while at != part {
        at = came_from[&at];
        chain.push(at);
    }
    Some(chain)
}

/// How far two parts may miss their weights after a change: as far as now, and rarely up to about three times that.
fn allowance(plan: &Plan<'_>, a: u32, b: u32, rng: &mut Rng) -> u64 {
    let miss = plan.miss(a) + plan.miss(b);
    if rng.u32(..UPHILL_ONE_IN) == 0 { miss + rng.u64(..=2 * miss) + 2 } else { miss }
}

/// Swaps the cells of two parts, if each then suits its bounds about as well.
fn trade_sizes(plan: &mut Plan<'_>, a: u32, b: u32, rng: &mut Rng) {
    let problem = plan.problem;
    let miss_as = |part: u32, other: u32| problem.bounds[other as usize].miss(plan.weights[part as usize]);
    let is_free = [a, b].iter().all(|&part| problem.pins[part as usize].is_empty());
    if is_free
        && problem.bounds[a as usize] != problem.bounds[b as usize]
        && miss_as(a, b) + miss_as(b, a) <= allowance(plan, a, b, rng)
    {
        let cells_a = plan.take(a, 0);
        let cells_b = plan.take(b, 0);
        plan.add(a, &cells_b);
        plan.add(b, &cells_a);
    }
}
