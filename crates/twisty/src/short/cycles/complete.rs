//! Completes skeletons with insertions, as many times as the work allows, and keeps the shortest result.

use deosil_base::Stop;
use fastrand::Rng;
use parking_lot::Mutex;

use super::insert::Inserter;
use super::table::CycleTable;
use super::tiers::{PIECES_A_CYCLE, Tiers};
use crate::short::job::Job;
use crate::short::words::{Word, after};

/// The work of trying the candidates for one cycle at one insertion point.
const INSERTION_POINT_WORK: f64 = 3000.0;
/// On average over a completion, the word has grown by one mean cycle for so many pieces. More plans too many tries
/// for the work, and less too few.
const PIECES_A_GROWN_CYCLE: f64 = 6.0;
/// The most tries for each thread. It only bounds the count when the work is vast.
const MAX_TRIES: usize = 1 << 20;
/// The orbits of a tier are ordered by their cycles' length times this and a random fraction. More keeps to the order
/// by length, and less varies it from one try to the next.
const ORDER_STEADINESS: f64 = 4.0;

/// A solution that was made by insertions.
pub(in crate::short) struct Completion {
    pub(in crate::short) word: Word,
    /// The length before them. Messages call the skeleton an opening.
    pub(in crate::short) skeleton_length: usize,
}

pub(super) fn complete(job: Job<'_>, tiers: &Tiers, skeletons: &[Word], seed: u64) -> Option<Completion> {
    let Job { algebra, work, budget, .. } = job;
    let cycles: usize = tiers.tables().map(|table| table.orbit.pieces() / PIECES_A_CYCLE).sum();
    // How many insertion points each cycle can be tried at, over all tries of one thread.
    let affordable_points = work / INSERTION_POINT_WORK / (cycles + 1) as f64;
    let growth: f64 = tiers.tables().map(|table| table.turns_for_all_pieces() / PIECES_A_GROWN_CYCLE).sum();
    let points_a_try = skeletons.first()?.len() as f64 + growth + 1.0;
    let tries = if tiers.is_empty() {
        1
    } else {
        budget.threads() * ((affordable_points / points_a_try) as usize).clamp(1, MAX_TRIES)
    };

    let inserter = Inserter { algebra, span: affordable_points as usize, budget };
    let best: Mutex<Option<Completion>> = Mutex::new(None);
    // If the time ends, the best so far is still a solution.
    let _: Result<(), Stop> = budget.share(tries, |number| {
        let mut rng = Rng::with_seed(seed.wrapping_add(number as u64));
        let skeleton = &skeletons[number % skeletons.len()];
        if let Some(word) = try_once(job, tiers, &inserter, skeleton, &mut rng)? {
            let mut best = best.lock();
            if best.as_ref().is_none_or(|best| word.len() < best.word.len()) {
                *best = Some(Completion { word, skeleton_length: skeleton.len() });
            }
        }
        Ok(())
    });
    best.into_inner()
}

/// `None` if some orbit is left that 3-cycles cannot solve.
fn try_once(
    job: Job<'_>,
    tiers: &Tiers,
    inserter: &Inserter<'_>,
    skeleton: &[u16],
    rng: &mut Rng,
) -> Result<Option<Word>, Stop> {
    let board = job.board;
    let mut word = skeleton.to_vec();
    for tier in tiers.in_solving_order() {
        // The cycles of a tier leave its other orbits alone, so this holds for each in turn.
        let end = after(job.start, &board.turns, &word);
        // The longest cycles go late, when there are the most insertion points to choose from.
        let mut tables: Vec<&CycleTable> = tier.iter().map(AsRef::as_ref).collect();
        tables.sort_by_cached_key(|table| (table.mean_length * (ORDER_STEADINESS + rng.f64())) as u64);
        for table in tables {
            let colours = end[table.orbit.points.clone()].to_vec();
            let goal = &board.goal[table.orbit.points.clone()];
            if !inserter.solve_orbit(table, &mut word, colours, goal, rng)? {
                return Ok(None);
            }
        }
    }
    Ok(Some(word))
}
