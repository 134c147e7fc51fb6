//! The cycles in the cache. Finding them is what takes long, so only their words are stored. They are replayed before
//! their tables are built again.

use deosil_base::{Fingerprint, Stop};
use serde::{Deserialize, Serialize};

use super::table::CycleTable;
use super::tiers::{Tiers, build_tables};
use crate::board::{Board, Orbit};
use crate::perm::Perm;
use crate::short::job::Job;
use crate::short::words::{Word, product};

/// It must change whenever the meaning of the notes does.
const KIND: &str = "3-cycles 1";
/// So many words of an orbit are replayed on the whole puzzle. More delay each load, and the race replays every solution.
const TRIED_WORDS: usize = 8;

#[derive(Deserialize, Serialize)]
struct Notes {
    /// The work of the attempt that last looked for them.
    searched: f64,
    /// As [`Tiers`] has them: the number of each orbit, with its cycles.
    tiers: Vec<Vec<(usize, Vec<Word>)>>,
}

/// Keeps `tiers` in the budget's cache, if there is one. `title` names the puzzle, for people.
pub(super) fn save(tiers: &Tiers, searched: f64, title: &str, job: Job<'_>) {
    let Some(cache) = job.budget.cache() else { return };
    let cycles = |table: &CycleTable| (table.orbit_number, table.found().to_vec());
    let tiers = tiers.0.iter().map(|tier| tier.iter().map(|table| cycles(table)).collect()).collect();
    if let Ok(body) = serde_json::to_vec(&Notes { searched, tiers }) {
        cache.save(&key(job), &format!("{title}: 3-cycles"), "{}", &body);
    }
}

/// The tiers from the budget's cache with the work that found them, unless they are missing, damaged or too large.
pub(super) fn load(job: Job<'_>) -> Result<Option<(Tiers, f64)>, Stop> {
    let Job { board, budget, .. } = job;
    let notes = budget.cache().and_then(|cache| cache.open(&key(job))).and_then(|mut record| {
        let mut body = Vec::new();
        record.body.read_to_end(&mut body).ok()?;
        serde_json::from_slice::<Notes>(&body).ok()
    });
    let Some(Notes { searched, tiers: stored }) = notes else { return Ok(None) };
    let mut tiers = Tiers::default();
    let mut room = budget.memory();
    for tier in stored {
        let is_later = tiers.is_cycled(board);
        let (orbits, cycles): (Vec<usize>, Vec<Vec<Word>>) = tier.into_iter().unzip();
        if orbits.is_empty() || !orbits.is_sorted_by(|a, b| a < b) {
            return Ok(None);
        }
        for (&number, words) in orbits.iter().zip(&cycles) {
            budget.check()?;
            let Some(orbit) = board.orbits.get(number).filter(|_| !is_later[number]) else { return Ok(None) };
            let Some(left) = room.checked_sub(CycleTable::bytes(orbit)) else { return Ok(None) };
            room = left;
            if !CycleTable::can_take(words) || !are_cycles(board, orbit, &is_later, words) {
                return Ok(None);
            }
        }
        let tier = build_tables(job, &orbits, &cycles)?;
        if tier.len() < orbits.len() {
            return Ok(None);
        }
        tiers.0.push(tier);
    }
    Ok(Some((tiers, searched)))
}

/// Whether each of `words` cycles three pieces of `orbit`, and some that are tried change nothing else but the orbits that
/// are solved later.
fn are_cycles(board: &Board, orbit: &Orbit, is_later: &[bool], words: &[Word]) -> bool {
    let turns: Vec<Perm> = board.turns.iter().map(|turn| orbit.local(turn)).collect();
    let is_cycle = |word: &Word| {
        let perm = product(&turns, word);
        let after = |point: usize| usize::from(perm[point]);
        let moved = || (0..perm.len()).filter(|&point| after(point) != point);
        let goes_round = |point| {
            after(point) / orbit.twists != point / orbit.twists && after(after(after(point))) == point
        };
        moved().count() == 3 * orbit.twists && moved().all(goes_round)
    };
    let is_pure = |word: &Word| {
        let perm = product(&board.turns, word);
        let points = board.orbits_except(is_later).flat_map(|orbit| orbit.points.clone());
        points.filter(|&point| usize::from(perm[point]) != point).count() == 3 * orbit.twists
    };
    words.iter().flatten().all(|&turn| usize::from(turn) < turns.len())
        && words.iter().all(is_cycle)
        && words.iter().step_by(1 + words.len() / TRIED_WORDS).all(is_pure)
}

/// Names all that the cycles and their lengths depend on.
fn key(Job { board, algebra, .. }: Job<'_>) -> String {
    let mut print = Fingerprint::of(KIND);
    for turn in &board.turns {
        print.bytes(bytemuck::cast_slice::<u16, u8>(turn));
    }
    print.numbers(algebra.all_turns().map(|turn| algebra.axis_of(turn)));
    print.numbers(board.orbits.iter().flat_map(|orbit| [orbit.points.end, orbit.twists]));
    print.numbers(board.goal.iter().map(|&colour| colour.into()));
    print.finish()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use deosil_base::{Budget, Cache};

    use super::*;
    use crate::short::cycles::CycleSolver;
    use crate::short::tests::random_cases;
    use crate::testing::MemoryCache;

    #[test]
    fn cycles_load_as_they_were_saved_and_damaged_ones_do_no_harm() {
        let (mut saved, mut refused) = (0, 0);
        random_cases(80, 10, |case, rng| {
            let cache = Arc::new(MemoryCache::default());
            let budget = Budget::default().with_threads(1).with_cache(cache.clone());
            let job = case.job(2e6, &budget);
            let tiers = Tiers::default().improved(job, rng).unwrap();
            if tiers.is_empty() {
                return;
            }
            saved += 1;
            save(&tiers, 1e9, "test", job);
            let (loaded, searched) = load(job).unwrap().unwrap();
            assert_eq!((loaded.cost(job.board), searched), (tiers.cost(job.board), 1e9));
            assert!(load(case.job(2e6, &budget.clone().with_memory(0))).unwrap().is_none());

            let mut notes: Notes = serde_json::from_reader(cache.open(&key(job)).unwrap().body).unwrap();
            let tier = rng.usize(..notes.tiers.len());
            let (orbit, words) = &mut notes.tiers[tier][0];
            match rng.usize(..5) {
                0 => *orbit += 1,
                1 => words[0].clear(),
                2 => words[0][0] = rng.u16(..=job.board.turns.len() as u16),
                3 => words.truncate(1),
                _ => notes.tiers.reverse(),
            }
            cache.save(&key(job), "test", "{}", &serde_json::to_vec(&notes).unwrap());
            refused += usize::from(load(job).unwrap().is_none());
            if let Some(completion) = CycleSolver::default().solve(job, Some("test"), rng).unwrap() {
                case.assert_solved_by(&completion.word);
            }
        });
        assert!(saved >= 10 && refused >= 3, "only {saved} were saved, and {refused} refused");
    }
}
