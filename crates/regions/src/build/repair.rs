//! Rights the weights of a plan without breaking any part.
//!
//! Surplus is passed along a chain of neighbouring parts to one that has room. Where necks block that, pairs of
//! parts are divided anew, or trade their sizes.

use fastrand::Rng;
use foldhash::{HashMap, HashMapExt};

use super::{Builder, GoOn, Plan};

const STEPS_A_PART: u64 = 60;

impl Builder<'_> {
    pub(super) fn repair(
        &mut self,
        plan: &mut Plan<'_>,
        effort: u64,
        rng: &mut Rng,
        go_on: GoOn<'_>,
    ) -> bool {
        let count = self.problem.parts() as u32;
        let (mut steps, mut least_miss, mut stalls) = (0, u64::MAX, 0);
        loop {
            let mut wrong: Vec<u32> = (0..count).filter(|&part| plan.miss(part) > 0).collect();
            if wrong.is_empty() {
                return true;
            }
            let miss = wrong.iter().map(|&part| plan.miss(part)).sum();
            (steps, stalls) = if miss < least_miss { (0, 0) } else { (steps, stalls + 1) };
            least_miss = least_miss.min(miss);
            rng.shuffle(&mut wrong);
            for &part in &wrong {
                steps += 1;
                if steps > STEPS_A_PART * effort * u64::from(count) || !go_on() {
                    return false;
                }
                match if stalls < 3 { 0 } else { rng.u32(..8) } {
                    _ if plan.miss(part) == 0 => {}
                    0 | 1 => self.pass_on(plan, part, rng),
                    2 => trade_sizes(plan, part, wrong[rng.usize(..wrong.len())], rng),
                    3 => trade_sizes(plan, part, rng.u32(..count), rng),
                    _ => self.divide_anew(plan, part, rng),
                }
            }
        }
    }

    fn divide_anew(&mut self, plan: &mut Plan<'_>, part: u32, rng: &mut Rng) {
        let Some(near) = rng.choice(plan.neighbours(part)) else { return };
        let other = if rng.u32(..3) == 0 { rng.choice(plan.neighbours(near)).unwrap_or(part) } else { part };
        self.recombiner.recombine(plan, [near, other], allowance(plan, near, other, rng), rng);
    }

    /// Moves weight between a wrong part and the nearest one that can give or take it.
    fn pass_on(&mut self, plan: &mut Plan<'_>, part: u32, rng: &mut Rng) {
        let (bounds, weight) = (self.problem.bounds[part as usize], plan.weights[part as usize]);
        let is_heavy = weight > bounds.most;
        let room = |plan: &Plan<'_>, other: u32| {
            let (bounds, weight) = (plan.problem.bounds[other as usize], plan.weights[other as usize]);
            if is_heavy { bounds.most.saturating_sub(weight) } else { weight.saturating_sub(bounds.least) }
        };
        let (mut came_from, mut queue, mut done) = (HashMap::new(), vec![part], 0);
        came_from.insert(part, part);
        let is_choosy = rng.bool();
        while room(plan, queue[done]) == 0 || (is_choosy && done + 1 < queue.len() && rng.bool()) {
            let mut neighbours = plan.neighbours(queue[done]);
            rng.shuffle(&mut neighbours);
            for next in neighbours {
                let is_passed_over = is_choosy && rng.u32(..3) == 0;
                if !is_passed_over && !came_from.contains_key(&next) {
                    came_from.insert(next, queue[done]);
                    queue.push(next);
                }
            }
            done += 1;
            if done == queue.len() {
                return;
            }
        }
        let mut chain: Vec<u32> =
            std::iter::successors(Some(queue[done]), |at| (*at != part).then(|| came_from[at])).collect();
        let mut amount = weight.abs_diff(bounds.middle()).min(room(plan, chain[0]));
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
        for attempt in 0..4 {
            let region = &mut plan.members[from as usize];
            let touches = |&cell: &u32| {
                self.problem.graph.around(cell).iter().any(|&next| plan.parts[next as usize] == to)
            };
            let mut border: Vec<u32> =
                if moved < amount { region.iter().copied().filter(touches).collect() } else { break };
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
            let (weight, cuts) = (plan.weights[from as usize], &self.sweeper.cuts);
            if let Some(cut) = cuts.get(cuts.partition_point(|cut| weight - cut.weight > amount - moved)) {
                moved += weight - cut.weight;
                let cells = plan.take(from, cut.cells);
                plan.add(to, &cells);
            }
        }
        moved
    }
}

/// How far two parts may miss their weights after a change: as far as now, and rarely further.
fn allowance(plan: &Plan<'_>, a: u32, b: u32, rng: &mut Rng) -> u64 {
    let miss = plan.miss(a) + plan.miss(b);
    if rng.u32(..16) == 0 { miss + rng.u64(..=2 * miss) + 2 } else { miss }
}

fn trade_sizes(plan: &mut Plan<'_>, a: u32, b: u32, rng: &mut Rng) {
    let problem = plan.problem;
    let miss_as = |part: u32, other: u32| problem.bounds[other as usize].miss(plan.weights[part as usize]);
    let is_free = [a, b].iter().all(|&part| problem.pins[part as usize].is_empty());
    if is_free
        && problem.bounds[a as usize] != problem.bounds[b as usize]
        && miss_as(a, b) + miss_as(b, a) <= allowance(plan, a, b, rng)
    {
        let (cells_a, cells_b) = (plan.take(a, 0), plan.take(b, 0));
        plan.add(a, &cells_b);
        plan.add(b, &cells_a);
    }
}
