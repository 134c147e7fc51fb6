//! Halves each island again and again, wherever a cut suits some of its parts. The time is about the cells times
//! the logarithm of the parts.

use fastrand::Rng;

use super::GoOn;
use super::sweep::{Cut, Sweeper};
use crate::model::Problem;

const SWEEPS: usize = 4;

/// `shares` lists the parts of each island.
pub(super) fn bisect(
    problem: &Problem<'_>,
    mut shares: Vec<Vec<u32>>,
    sweeper: &mut Sweeper,
    rng: &mut Rng,
    go_on: GoOn<'_>,
) -> Option<Vec<u32>> {
    let mut assignment = vec![0; problem.graph.cells()];
    let mut islands = problem.islands.clone();
    let mut waiting: Vec<(&mut [u32], &mut [u32])> =
        islands.iter_mut().zip(&mut shares).map(|(cells, parts)| (&mut cells[..], &mut parts[..])).collect();
    while let Some((region, parts)) = waiting.pop() {
        if let [part] = *parts {
            region.iter().for_each(|&cell| assignment[cell as usize] = part);
            continue;
        }
        let weight = problem.graph.weight_of(region);
        for sweep in 1.. {
            if !go_on() {
                return None;
            }
            let mut source = region[rng.usize(..region.len())];
            if sweep % 2 == 1 {
                source = sweeper.far_cell(problem, region, source, rng);
            }
            sweeper.sweep(problem, region, &[source], None, rng);
            rng.shuffle(parts);
            let (fits, count, cut) =
                choose(problem, &sweeper.cuts, parts, Cut { cells: region.len(), weight });
            if fits || sweep == SWEEPS {
                let ((kept, rest), (their_parts, other_parts)) =
                    (region.split_at_mut(cut.cells), parts.split_at_mut(count));
                waiting.extend([(kept, their_parts), (rest, other_parts)]);
                break;
            }
        }
    }
    Some(assignment)
}

/// The cut that best suits the first few `parts`, how many they are, and whether it suits them well.
fn choose(problem: &Problem<'_>, cuts: &[Cut], parts: &[u32], whole: Cut) -> (bool, usize, Cut) {
    let wanted =
        |&part: &u32| u128::from(problem.bounds[part as usize].least + problem.bounds[part as usize].most);
    let all_wanted: u128 = parts.iter().map(wanted).sum();
    // The anchor alone can always be cut off.
    let (mut best, mut least_flaw, mut prefix) = ((1, cuts[0]), (u64::MAX, 0), 0);
    let mut slack = u64::MAX;
    for count in 1..parts.len() {
        let bounds = problem.bounds[parts[count - 1] as usize];
        slack = slack.min((bounds.most - bounds.least) / 4);
        prefix += wanted(&parts[count - 1]);
        let ideal = (prefix as f64 / all_wanted.max(1) as f64 * whole.weight as f64).round() as u64;
        let at = cuts.partition_point(|cut| cut.weight < ideal);
        for &cut in &cuts[at.saturating_sub(1)..cuts.len().min(at + 1)] {
            let lopsidedness = count.abs_diff(parts.len() - count);
            let is_lopsided = lopsidedness > parts.len() / 2 + 2;
            let flaw =
                (2 * cut.weight.abs_diff(ideal).saturating_sub(slack) + u64::from(is_lopsided), lopsidedness);
            if flaw < least_flaw && cut.cells >= count && whole.cells - cut.cells >= parts.len() - count {
                (best, least_flaw) = ((count, cut), flaw);
            }
        }
    }
    (least_flaw.0 == 0, best.0, best.1)
}
