//! Dice that spell the most words, by annealing from many starts.
//!
//! A step takes one face off a die and scores every letter in its place at once, then draws one by its score.

use deosil_base::wording::{grouped, listed};
use deosil_base::{Budget, Error, Result, Status, Stop};
use fastrand::Rng;
use parking_lot::Mutex;

use super::coverage::Coverage;
use crate::check::Dice;
use crate::model::{Letters, Puzzle, Rules, Words, members};
use crate::search::any_solution;

/// Scoring takes time in proportion to two to this power.
const MAX_DICE: usize = 10;
/// The search ends once so many runs have reached the best score, and [`LEAST_RUNS`] have been made.
const CONFIRMATIONS: usize = 6;
const LEAST_RUNS: usize = 40;
/// A run's first and last temperature, as multiples of the score's square root. Good designs take shape between these.
const HOT: f64 = 0.45;
const COLD: f64 = 0.17;
const MOST_RUNS: usize = 400;

/// The answer of [`design`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Design {
    /// `Exact` if the dice spell every word that is short enough, and otherwise `Found`.
    pub status: Status,
    /// Each die as a string of its faces. Dice may share letters.
    pub dice: Vec<String>,
    /// How many words of the list they spell.
    pub spelled: usize,
    /// How many words of the list have no more letters than there are dice.
    pub eligible: usize,
    /// Why there are no dice.
    pub reason: Option<String>,
    /// What ended the search early. It is `None` if the search ended because its runs agreed, and [`Stop::Bound`] if
    /// they never did.
    pub stop: Option<Stop>,
}

struct Annealer {
    listed: Coverage,
    required: Coverage,
    required_count: u64,
    word_count: u64,
    letters: usize,
    dice: usize,
    faces: usize,
}

struct Best {
    score: u64,
    dice: Vec<Letters>,
    confirmations: usize,
}

/// Why no further runs are made.
enum Halt {
    /// The runs agree, or the dice spell every word.
    Settled,
    Stopped(Stop),
}

/// Looks for dice that spell all of `required`, and the most of `words`. There are four dice by default.
pub fn design(words: &Words, required: &Words, rules: &Rules, budget: &Budget) -> Result<Design> {
    let dice = rules.dice_or(4)?;
    if dice > MAX_DICE {
        return Err(Error::new(format!("{dice} dice are beyond the limit of {MAX_DICE} for a design")));
    }
    let eligible: Vec<&String> = words.words.iter().filter(|word| word.chars().count() <= dice).collect();
    let all: Vec<String> = required.words.iter().chain(eligible.iter().copied()).cloned().collect();
    if all.is_empty() {
        return Err(Error::new(format!("no word of the list is short enough for {dice} dice")));
    }
    let mut puzzle =
        Puzzle::new(&all, &rules.clone().with_dice(dice).with_shared_letters(), |_, error| error)?;
    let spellings: Vec<Vec<usize>> = puzzle.words.iter().map(|word| word.letters.clone()).collect();
    let (needed, listed_words) = spellings.split_at(required.words.len());
    puzzle.words.truncate(needed.len());
    let without_dice = |status, reason, stop| {
        let reason = Some(reason);
        Ok(Design { status, dice: Vec::new(), spelled: 0, eligible: eligible.len(), reason, stop })
    };
    let start = if needed.is_empty() { Ok(Some(vec![0; dice])) } else { any_solution(&puzzle, budget) };
    let start = match start {
        Ok(Some(start)) => start,
        Ok(None) => {
            let reason = format!("no such dice spell all of {}", listed(&required.words));
            return without_dice(Status::Impossible, reason, None);
        }
        Err(stop) => return without_dice(Status::Unknown, stop.to_string(), Some(stop)),
    };
    let letters = puzzle.alphabet.len();
    let [listed, required_coverage] = [listed_words, needed].map(|words| Coverage::new(words, letters, dice));
    let annealer = Annealer {
        listed,
        required: required_coverage,
        required_count: needed.len() as u64,
        word_count: listed_words.len() as u64,
        letters,
        dice,
        faces: puzzle.capacity().min(letters),
    };
    let (best, stop) = annealer.search(start, budget);
    let written = puzzle.written(&best.dice);
    let speller = Dice::new(&written, puzzle.turnovers.clone());
    let spelled = eligible.iter().filter(|word| speller.spelling(word).is_some()).count();
    assert!(
        (best.score == 0 || best.score == spelled as u64)
            && required.words.iter().all(|word| speller.spelling(word).is_some()),
        "a design failed its check"
    );
    let spells_all = spelled == eligible.len();
    Ok(Design {
        status: if spells_all { Status::Exact } else { Status::Found },
        dice: written,
        spelled,
        eligible: eligible.len(),
        reason: None,
        stop: if spells_all { None } else { stop },
    })
}

impl Annealer {
    /// `start` spells the required words.
    fn search(&self, start: Vec<Letters>, budget: &Budget) -> (Best, Option<Stop>) {
        let best = Mutex::new(Best { score: 0, dice: start.clone(), confirmations: 0 });
        let ending = budget.share(MOST_RUNS, |run| {
            let (own, ending) = self.run(&start, run, budget);
            let mut best = best.lock();
            if own.score > best.score {
                *best = own;
                budget.report(|| format!("{} words so far", grouped(best.score)));
            } else if own.score == best.score {
                best.confirmations += 1;
            }
            let is_settled =
                best.score == self.word_count || best.confirmations >= CONFIRMATIONS && run >= LEAST_RUNS;
            if is_settled { Err(Halt::Settled) } else { ending.map_err(Halt::Stopped) }
        });
        let stop = match ending {
            Ok(()) => Some(Stop::Bound),
            Err(Halt::Stopped(stop)) => Some(stop),
            Err(Halt::Settled) => None,
        };
        (best.into_inner(), stop)
    }

    fn run(&self, start: &[Letters], run: usize, budget: &Budget) -> (Best, Result<(), Stop>) {
        let mut rng = Rng::with_seed(budget.seed().wrapping_mul(MOST_RUNS as u64).wrapping_add(run as u64));
        let mut dice = start.to_vec();
        for die in &mut dice {
            while (die.count_ones() as usize) < self.faces {
                *die |= 1 << rng.usize(..self.letters);
            }
        }
        let mut best = Best { score: 0, dice: dice.clone(), confirmations: 1 };
        let (mut sets, mut required_sets, mut counts, mut required_counts) = Default::default();
        // The first runs are short, so that even a brief search has a fair answer.
        let sweeps = ((14 * self.dice.pow(2)).min(500) * self.dice * self.faces.min(10))
            >> (2 * 2usize.saturating_sub(run));
        let mut score = 0;
        // A few last sweeps at no temperature climb to the nearest peak.
        for sweep in 0..sweeps + 4 * self.dice {
            if let Err(stop) = budget.check() {
                return (best, Err(stop));
            }
            let die = sweep % self.dice;
            let progress = (sweep as f64 / sweeps.max(1) as f64).min(1.0);
            let temperature = if sweep < sweeps {
                (score as f64 + 1.0).sqrt() * HOT * (COLD / HOT).powf(progress)
            } else {
                0.01
            };
            self.listed.by_letter(&dice, die, &mut sets);
            self.required.by_letter(&dice, die, &mut required_sets);
            for face in members(dice[die]) {
                let kept = dice[die] & !(1 << face);
                self.listed.counts(&sets, kept, &mut counts);
                self.required.counts(&required_sets, kept, &mut required_counts);
                // A required word may be lost for a while, at a price that rises as the run cools.
                let price = 8.0 * temperature + (0.3 * score as f64 + 2.0) * progress.powi(2);
                let worth = |letter: usize| counts[letter] as f64 + price * required_counts[letter] as f64;
                let choices = || (0..self.letters).filter(|letter| kept >> letter & 1 == 0);
                let top = choices().map(worth).fold(0.0, f64::max);
                // Adding this noise and taking the most draws each letter with its Boltzmann weight.
                let drawn = choices()
                    .filter(|&letter| worth(letter) > top - 10.0 * temperature)
                    .map(|letter| (worth(letter) - temperature * (-rng.f64().ln()).ln(), letter));
                let letter = drawn.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(face, |(_, letter)| letter);
                (dice[die], score) = (kept | 1 << letter, counts[letter]);
                if score > best.score && required_counts[letter] == self.required_count {
                    (best.score, best.dice) = (score, dice.clone());
                }
            }
        }
        (best, Ok(()))
    }
}
