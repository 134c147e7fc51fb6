//! Simulated annealing of the dice's faces, from many starts.
//!
//! A step takes one face off a die, scores every letter in its place at once, and draws one by its Boltzmann weight: a
//! heat bath. A sweep does that for each face of one die. The score is the number of listed words that are spelled.

use deosil_base::wording::grouped;
use deosil_base::{Budget, Stop};
use fastrand::Rng;
use parking_lot::Mutex;

use super::coverage::Coverage;
use crate::model::{Letters, Puzzle, members};

/// The search ends once so many runs have reached the best score, and [`LEAST_RUNS`] have been made. Higher values of
/// either take longer, and lower ones settle for a local peak more often.
const CONFIRMATIONS: usize = 6;
const LEAST_RUNS: usize = 40;
/// It ends here even if the runs never agree. It also spaces the runs' seeds, so changing it changes every design.
const MOST_RUNS: usize = 400;

/// A run's first and last temperature, as multiples of the score's square root. Hotter, the dice are all but random, and
/// colder, they hardly change: good designs take shape between these.
const HOT: f64 = 0.45;
const COLD: f64 = 0.17;
/// The temperature of the last sweeps, which climb to the nearest peak. It is just enough to break ties.
const FROZEN: f64 = 0.01;
/// So many of those sweeps for each die. Fewer may stop short of the peak, and more only stay on it.
const CLIMBING_SWEEPS: usize = 4;

/// A die gets so many sweeps for each face, times the square of the number of dice. Longer runs end higher, and fewer of
/// them fit in the time.
const SWEEPS_FACTOR: usize = 14;
/// Caps on that product and on the faces that count, so that a run of many or large dice still ends soon.
const MOST_SWEEPS_A_FACE: usize = 500;
const MOST_FACES_COUNTED: usize = 10;
/// So many first runs are short, each a quarter of the next, so that even a brief search has a fair answer.
const SHORT_RUNS: usize = 2;

/// A required word may be lost for a while, at a price in listed words. That is so many temperatures, and by the end of
/// a run also a part of the score and a few words more. Too high a price pins the dice to their start, and with too low
/// a price a run never wins the word back.
const PRICE_IN_TEMPERATURES: f64 = 8.0;
const FINAL_PRICE_OF_SCORE: f64 = 0.3;
const FINAL_PRICE_IN_WORDS: f64 = 2.0;

/// A letter so many temperatures below the best is not drawn. More spend two logarithms on letters that almost never win,
/// and fewer skew the draw.
const HOPELESS: f64 = 10.0;

pub(super) struct Annealer {
    listed: Coverage,
    listed_count: u64,
    required: Coverage,
    required_count: u64,
    letters: usize,
    dice: usize,
    faces: usize,
}

/// The best dice so far that spell every required word.
pub(super) struct Best {
    /// It is 0 if they have not been scored.
    pub(super) score: u64,
    pub(super) dice: Vec<Letters>,
    /// The runs that have reached this score.
    confirmations: usize,
}

/// Why no further runs are made.
enum Halt {
    /// The runs agree, or the dice spell every word.
    Settled,
    Stopped(Stop),
}

impl Annealer {
    /// `puzzle` gives the alphabet and the shape of the dice.
    pub(super) fn new(puzzle: &Puzzle, listed: &[Vec<usize>], required: &[Vec<usize>]) -> Self {
        let letters = puzzle.alphabet.len();
        Self {
            listed: Coverage::new(listed, letters, puzzle.dice),
            listed_count: listed.len() as u64,
            required: Coverage::new(required, letters, puzzle.dice),
            required_count: required.len() as u64,
            letters,
            dice: puzzle.dice,
            faces: puzzle.capacity().min(letters),
        }
    }

    /// `start` spells the required words. There is no stop if the runs came to agree.
    pub(super) fn search(&self, start: &[Letters], budget: &Budget) -> (Best, Option<Stop>) {
        let best = Mutex::new(Best { score: 0, dice: start.to_vec(), confirmations: 0 });
        let ending = budget.share(MOST_RUNS, |run| {
            let (own, ending) = self.run(start, run, budget);
            let mut best = best.lock();
            if own.score > best.score {
                *best = own;
                budget.report(|| format!("{} words so far", grouped(best.score)));
            } else if own.score == best.score {
                best.confirmations += 1;
            }
            let is_confirmed = best.confirmations >= CONFIRMATIONS && run >= LEAST_RUNS;
            if is_confirmed || best.score == self.listed_count {
                return Err(Halt::Settled);
            }
            ending.map_err(Halt::Stopped)
        });
        let stop = match ending {
            Ok(()) => Some(Stop::Bound),
            Err(Halt::Stopped(stop)) => Some(stop),
            Err(Halt::Settled) => None,
        };
        (best.into_inner(), stop)
    }

    /// The sweeps in which a run cools from [`HOT`] to [`COLD`].
    fn cooling_sweeps(&self, run: usize) -> usize {
        let for_each_face = (SWEEPS_FACTOR * self.dice.pow(2)).min(MOST_SWEEPS_A_FACE);
        let full = for_each_face * self.dice * self.faces.min(MOST_FACES_COUNTED);
        full >> (2 * SHORT_RUNS.saturating_sub(run))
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
        let mut listed_sets = Vec::new();
        let mut listed_counts = Vec::new();
        let mut required_sets = Vec::new();
        let mut required_counts = Vec::new();
        let cooling = self.cooling_sweeps(run);
        let mut score = 0;
        for sweep in 0..cooling + CLIMBING_SWEEPS * self.dice {
            if let Err(stop) = budget.check() {
                return (best, Err(stop));
            }
            let die = sweep % self.dice;
            let progress = (sweep as f64 / cooling.max(1) as f64).min(1.0);
            let temperature = if sweep < cooling {
                (score as f64 + 1.0).sqrt() * HOT * (COLD / HOT).powf(progress)
            } else {
                FROZEN
            };
            self.listed.by_letter(&dice, die, &mut listed_sets);
            self.required.by_letter(&dice, die, &mut required_sets);
            for face in members(dice[die]) {
                let kept = dice[die] & !(1 << face);
                self.listed.counts(&listed_sets, kept, &mut listed_counts);
                self.required.counts(&required_sets, kept, &mut required_counts);
                let final_price = FINAL_PRICE_OF_SCORE * score as f64 + FINAL_PRICE_IN_WORDS;
                let price = PRICE_IN_TEMPERATURES * temperature + final_price * progress.powi(2);
                let worth =
                    |letter: usize| listed_counts[letter] as f64 + price * required_counts[letter] as f64;
                let letter = self.draw_letter(kept, worth, temperature, &mut rng).unwrap_or(face);
                dice[die] = kept | 1 << letter;
                score = listed_counts[letter];
                if score > best.score && required_counts[letter] == self.required_count {
                    best.score = score;
                    best.dice.clone_from(&dice);
                }
            }
        }
        (best, Ok(()))
    }

    /// A letter that is not in `kept`. Adding Gumbel noise and taking the most draws each with its Boltzmann weight.
    #[inline]
    fn draw_letter(
        &self,
        kept: Letters,
        worth: impl Fn(usize) -> f64,
        temperature: f64,
        rng: &mut Rng,
    ) -> Option<usize> {
        let choices = || (0..self.letters).filter(|letter| kept >> letter & 1 == 0);
        let hopeless = choices().map(&worth).fold(0.0, f64::max) - HOPELESS * temperature;
        let mut drawn = None;
        let mut most = f64::NEG_INFINITY;
        for letter in choices().filter(|&letter| worth(letter) > hopeless) {
            let noise = -(-rng.f64().ln()).ln();
            let noisy_worth = worth(letter) + temperature * noise;
            if noisy_worth >= most {
                most = noisy_worth;
                drawn = Some(letter);
            }
        }
        drawn
    }
}
