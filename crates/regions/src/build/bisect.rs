//! Recursive bisection: halves each island again and again, wherever a cut suits some of its parts. The time is about
//! the cells times the logarithm of the parts.

use fastrand::Rng;

use super::sweep::{Cut, Sweeper};
use crate::model::{GoOn, Problem};

/// After so many sweeps of a region, a poor cut is taken. More leave less to repair, and each costs a pass over the region.
const SWEEPS: usize = 4;
/// A cut may be off by the width of a part's bounds divided by this. A smaller value leaves too little to the later cuts,
/// and a larger one rejects cuts that would do.
const SLACK_DIVISOR: u64 = 4;

/// A cut whose kept side goes to the first `count` parts.
struct Split {
    cut: Cut,
    count: usize,
    /// Whether the weight is within the slack, and the parts are divided about evenly.
    is_good: bool,
}

pub(super) fn bisect(
    problem: &Problem<'_>,
    mut parts_by_island: Vec<Vec<u32>>,
    sweeper: &mut Sweeper,
    rng: &mut Rng,
    go_on: GoOn<'_>,
) -> Option<Vec<u32>> {
    let mut assignment = vec![0; problem.graph.cells()];
    let mut islands = problem.islands.clone();
    let mut waiting: Vec<(&mut [u32], &mut [u32])> = islands
        .iter_mut()
        .zip(&mut parts_by_island)
        .map(|(cells, parts)| (&mut cells[..], &mut parts[..]))
        .collect();
    while let Some((region, parts)) = waiting.pop() {
        if let [part] = *parts {
            for &cell in region.iter() {
                assignment[cell as usize] = part;
            }
            continue;
        }
        let weight = problem.graph.weight_of(region);
        for sweep in 1.. {
            if !go_on() {
                return None;
            }
            let mut source = region[rng.usize(..region.len())];
            // A sweep from the edge of the region gives short cuts, and one from anywhere gives other ones.
            if sweep % 2 == 1 {
                source = sweeper.far_cell(problem, region, source, rng);
            }
            sweeper.sweep(problem, region, &[source], None, rng);
            rng.shuffle(parts);
            let split = best_split(problem, &sweeper.cuts, parts, Cut { cells: region.len(), weight });
            if split.is_good || sweep == SWEEPS {
                let (kept, rest) = region.split_at_mut(split.cut.cells);
                let (their_parts, other_parts) = parts.split_at_mut(split.count);
                waiting.extend([(kept, their_parts), (rest, other_parts)]);
                break;
            }
        }
    }
    Some(assignment)
}

/// The cut that best suits the first few `parts`, in a region that is `whole`.
fn best_split(problem: &Problem<'_>, cuts: &[Cut], parts: &[u32], whole: Cut) -> Split {
    // Twice the middle of a part's bounds.
    let wanted =
        |&part: &u32| u128::from(problem.bounds[part as usize].least + problem.bounds[part as usize].most);
    let all_wanted: u128 = parts.iter().map(wanted).sum();
    // The anchor alone can always be cut off.
    let mut best = Split { cut: cuts[0], count: 1, is_good: false };
    let mut least_flaws = (u64::MAX, false, 0);
    let mut first_wanted = 0;
    let mut slack = u64::MAX;
    for count in 1..parts.len() {
        let bounds = problem.bounds[parts[count - 1] as usize];
        slack = slack.min((bounds.most - bounds.least) / SLACK_DIVISOR);
        first_wanted += wanted(&parts[count - 1]);
        let ideal = (first_wanted as f64 / all_wanted.max(1) as f64 * whole.weight as f64).round() as u64;
        let others = parts.len() - count;
        let imbalance = count.abs_diff(others);
        // Splits beyond about three to one make the recursion deep.
        let is_lopsided = imbalance > parts.len() / 2 + 2;
        // Only the cuts just below and above the ideal can be best.
        let at = cuts.partition_point(|cut| cut.weight < ideal);
        for &cut in &cuts[at.saturating_sub(1)..cuts.len().min(at + 1)] {
            let error = cut.weight.abs_diff(ideal).saturating_sub(slack);
            let flaws = (error, is_lopsided, imbalance);
            let has_cell_for_each_part = cut.cells >= count && whole.cells - cut.cells >= others;
            if flaws < least_flaws && has_cell_for_each_part {
                best = Split { cut, count, is_good: error == 0 && !is_lopsided };
                least_flaws = flaws;
            }
        }
    }
    best
}
