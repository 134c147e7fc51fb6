//! Sets a puzzle: draw dice, add words that they spell until no other dice do, and drop the needless ones.

use deosil_base::wording::{counted, listed};
use deosil_base::{Budget, Error, Result, Status, Stop};
use fastrand::Rng;

use super::DEFAULT_DICE;
use crate::check;
use crate::explain::{self, Difficulty};
use crate::model::{Letters, Puzzle, Rules, Words, members, union};
use crate::search::Graph;

/// More attempts find rarer puzzles, and take longer to give up on a list that has none.
const MOST_ATTEMPTS: usize = 3000;
/// Until so many attempts have failed, a puzzle must also be short, and need each word for more than its letters. More
/// give better puzzles, and keep a poor list waiting.
const STRICT_ATTEMPTS: usize = 300;
/// A puzzle is short if it has at most so many words for every five letters, besides those asked for. With fewer, most
/// strict attempts fail.
const WORDS_FOR_FIVE_LETTERS: usize = 3;
/// Attempts start from one of so many ways to spell the words that were asked for. More are more varied, and slower to list.
const MOST_STARTS: usize = 500;
/// The swaps of letters after which a draw of dice is given up. More rescue a draw from a poor list, and fewer leave the
/// time to a fresh one.
const MOST_SWAPS: usize = 200;

/// The answer of [`generate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// `Exact` for a puzzle that is proved to have one solution, and `Unknown` if none was found.
    pub status: Status,
    /// The puzzle, in rising order. Its words use every face, and none is needless but those asked for.
    pub words: Vec<String>,
    /// Its solution.
    pub dice: Vec<String>,
    /// What its explanation needs.
    pub difficulty: Option<Difficulty>,
    /// Why there is no puzzle.
    pub reason: Option<String>,
    /// Why the status is `Unknown`. It is [`Stop::Bound`] if every attempt was used up.
    pub stop: Option<Stop>,
}

impl Generated {
    fn without_puzzle(status: Status, reason: String, stop: Option<Stop>) -> Self {
        Self { status, words: Vec::new(), dice: Vec::new(), difficulty: None, reason: Some(reason), stop }
    }

    fn stopped(stop: Stop) -> Self {
        Self::without_puzzle(Status::Unknown, stop.to_string(), Some(stop))
    }
}

struct Setter<'a> {
    /// The words that must be used, and then all others that could be.
    pool: Puzzle,
    included: usize,
    /// Whether words should bring in letters one at a time, which makes an easy puzzle.
    is_easy: bool,
    rng: Rng,
    budget: &'a Budget,
}

/// Sets a puzzle from `words` that has all of `included`, and `difficulty` if given. There are four dice by default.
///
/// # Errors
///
/// If the `rules` are malformed or give no number of faces, an included word is too long, a word uses a letter that the
/// rules do not list, or the words have fewer letters than the dice have faces. Beyond 128 dice or different letters,
/// or 200 words in the puzzle, the kind is [`Limit`](deosil_base::ErrorKind::Limit).
pub fn generate(
    words: &Words,
    included: &Words,
    rules: &Rules,
    difficulty: Option<Difficulty>,
    budget: &Budget,
) -> Result<Generated> {
    let dice = rules.dice_or(DEFAULT_DICE)?;
    let turnovers = rules.turnovers()?;
    let faces = rules.faces()?.ok_or_else(|| Error::new("a puzzle needs a number of faces"))?;
    let repeats_a_letter = |word: &str| {
        let letters = turnovers.faces(word);
        (1..letters.len()).any(|at| letters[..at].contains(&letters[at]))
    };
    let is_usable = |word: &&String| {
        turnovers.faces(word).len() == dice && !repeats_a_letter(word) && !included.words.contains(word)
    };
    let repeating: Vec<&String> = included.words.iter().filter(|word| repeats_a_letter(word)).collect();
    let long: Vec<&String> =
        included.words.iter().filter(|word| turnovers.faces(word).len() > dice).collect();
    if !long.is_empty() {
        let mut message = format!("{} more letters than there are dice, which is {dice}", those_have(&long));
        if !repeating.is_empty() {
            message += &format!(", and {} a letter twice", those_have(&repeating));
        }
        return Err(Error::new(message)
            .with_help("a word takes one letter from each die; give --dice for longer ones"));
    }
    let usable: Vec<String> =
        included.words.iter().chain(words.words.iter().filter(is_usable)).cloned().collect();
    let pool = Puzzle::new(&usable, &rules.clone().with_dice(dice), |_, error| error)?;
    if pool.alphabet.len() < dice * faces {
        let words = counted(usable.len(), "word");
        let letters = pool.alphabet.len();
        return Err(Error::new(format!(
            "the dice have {} faces, but the {words} of {dice} different letters use only {letters} letters",
            dice * faces
        ))
        .with_help(match letters / dice {
            0 => "choose fewer dice, or a longer list".to_owned(),
            most => format!("no letter is on two dice, so choose --faces {most} or fewer"),
        }));
    }
    let mut setter = Setter {
        pool,
        included: included.words.len(),
        is_easy: difficulty == Some(Difficulty::Easy),
        rng: Rng::with_seed(budget.seed()),
        budget,
    };
    let only_included = setter.with_words(&Vec::from_iter(0..setter.included));
    let starts = match Graph::new(&only_included).first_solutions(MOST_STARTS, budget) {
        Ok(starts) if starts.is_empty() => {
            let reason = if repeating.is_empty() {
                let conflict = setter.conflict().into_iter().map(|word| &setter.pool.words[word].text);
                format!("no dice with each letter once spell {}", listed(conflict))
            } else {
                format!("{} a letter twice, but each letter is on just one die", those_have(&repeating))
            };
            return Ok(Generated::without_puzzle(Status::Impossible, reason, None));
        }
        Ok(starts) => starts,
        Err(stop) => return Ok(Generated::stopped(stop)),
    };
    for attempt in 0..MOST_ATTEMPTS {
        // A puzzle that yields to rules alone nearly always ends with a word that just shows one more letter.
        let is_strict =
            attempt < STRICT_ATTEMPTS && difficulty.is_none_or(|wanted| wanted == Difficulty::Hard);
        let start = &starts[setter.rng.usize(..starts.len())];
        let (puzzle, solution) = match budget.check().and_then(|()| setter.attempt(start, is_strict)) {
            Ok(Some(found)) => found,
            Ok(None) => continue,
            Err(stop) => return Ok(Generated::stopped(stop)),
        };
        let own = explain::difficulty(&puzzle, budget)?;
        if difficulty.is_none_or(|wanted| wanted == own) && budget.check().is_ok() {
            let dice = puzzle.written(&solution);
            assert!(check::verify(&puzzle, &dice).is_some(), "a generated puzzle failed its check");
            return Ok(Generated {
                status: Status::Exact,
                words: puzzle.words.into_iter().map(|word| word.text).collect(),
                dice,
                difficulty: Some(own),
                reason: None,
                stop: None,
            });
        }
    }
    let other = if difficulty.is_some() { "another difficulty" } else { "fewer faces" };
    let reason =
        format!("no such puzzle turned up in {MOST_ATTEMPTS} attempts; a longer list or {other} may help");
    Ok(Generated::without_puzzle(Status::Unknown, reason, Some(Stop::Bound)))
}

/// Such as "BOOK has", or "BOOK and MOON have".
fn those_have(words: &[&String]) -> String {
    format!("{} {}", listed(words), if words.len() == 1 { "has" } else { "have" })
}

fn spells(dice: &[Letters], word: Letters) -> bool {
    dice.iter().all(|die| (die & word).is_power_of_two())
}

impl Setter<'_> {
    fn with_words(&mut self, chosen: &[usize]) -> Puzzle {
        // The pool's words are set aside, so that they are not cloned.
        let all = std::mem::take(&mut self.pool.words);
        let mut puzzle = self.pool.clone();
        puzzle.words = chosen.iter().map(|&word| all[word].clone()).collect();
        puzzle.words.sort_by(|a, b| a.text.cmp(&b.text));
        self.pool.words = all;
        puzzle
    }

    fn two_solutions(&mut self, chosen: &[usize]) -> Result<Vec<Vec<Letters>>, Stop> {
        Graph::new(&self.with_words(chosen)).first_solutions(2, self.budget)
    }

    /// Included words that no dice spell together, if no dice spell them all. Unless the work is stopped, none is needless.
    fn conflict(&mut self) -> Vec<usize> {
        let mut conflict: Vec<usize> = (0..self.included).collect();
        for at in (0..conflict.len()).rev() {
            let word = conflict.remove(at);
            if !self.two_solutions(&conflict).is_ok_and(|solutions| solutions.is_empty()) {
                conflict.insert(at, word);
            }
        }
        conflict
    }

    fn letters_of(&self, chosen: &[usize]) -> Letters {
        chosen.iter().fold(0, |letters, &word| letters | self.pool.words[word].set)
    }

    /// One try at a puzzle, with its solution.
    fn attempt(
        &mut self,
        start: &[Letters],
        is_strict: bool,
    ) -> Result<Option<(Puzzle, Vec<Letters>)>, Stop> {
        let Some(dice) = self.draw_dice(start) else { return Ok(None) };
        let letters = union(&dice);
        let spelled: Vec<usize> = (self.included..self.pool.words.len())
            .filter(|&word| spells(&dice, self.pool.words[word].set))
            .collect();
        let mut chosen: Vec<usize> = (0..self.included).collect();
        while let Some(useful) = self.useful_words(&dice, letters, &spelled, &chosen)? {
            let Some(word) = self.rng.choice(useful) else { return Ok(None) };
            chosen.push(word);
        }
        let is_irredundant = self.drop_needless(&mut chosen, letters)?;
        let added_words = chosen.len() - self.included;
        let is_short = 5 * added_words <= WORDS_FOR_FIVE_LETTERS * letters.count_ones() as usize;
        if is_strict && !(is_irredundant && is_short && self.needs_each(&chosen)?) {
            return Ok(None);
        }
        Ok(Some((self.with_words(&chosen), dice)))
    }

    /// Those of the `spelled` words that could follow `chosen`, or `None` if `chosen` needs no more. They bring in the
    /// rarest missing letter, or for an easy puzzle as few letters as they can. Once none is missing, they are those
    /// that some other dice cannot spell.
    fn useful_words(
        &mut self,
        dice: &[Letters],
        letters: Letters,
        spelled: &[usize],
        chosen: &[usize],
    ) -> Result<Option<Vec<usize>>, Stop> {
        let missing = letters & !self.letters_of(chosen);
        let for_letters = if self.is_easy {
            let new_letters = |word: Letters| (word & missing).count_ones();
            let counts = spelled.iter().map(|&word| new_letters(self.pool.words[word].set));
            let fewest = counts.filter(|&count| count > 0).min();
            fewest.map(|fewest| self.those(spelled, |word| new_letters(word) == fewest))
        } else {
            members(missing)
                .map(|letter| self.those(spelled, |word| word >> letter & 1 == 1))
                .min_by_key(Vec::len)
        };
        if for_letters.is_some() {
            return Ok(for_letters);
        }
        let differs = |other: &Vec<Letters>| other.iter().any(|die| !dice.contains(die));
        let other = self.two_solutions(chosen)?.into_iter().find(differs);
        Ok(other.map(|other| self.those(spelled, |word| !spells(&other, word))))
    }

    /// Those of `words` whose letters pass `test`.
    fn those(&self, words: &[usize], test: impl Fn(Letters) -> bool) -> Vec<usize> {
        words.iter().copied().filter(|&word| test(self.pool.words[word].set)).collect()
    }

    /// Drops the words that the puzzle can do without. It says whether none stayed just for its letters.
    fn drop_needless(&mut self, chosen: &mut Vec<usize>, letters: Letters) -> Result<bool, Stop> {
        let mut is_irredundant = true;
        self.rng.shuffle(&mut chosen[self.included..]);
        for at in (self.included..chosen.len()).rev() {
            let word = chosen.remove(at);
            let is_unique = self.two_solutions(chosen)?.len() == 1;
            let is_covered = self.letters_of(chosen) == letters;
            if is_unique && !is_covered {
                is_irredundant = false;
            }
            if !is_unique || !is_covered {
                chosen.insert(at, word);
            }
        }
        Ok(is_irredundant)
    }

    /// Dropping a word can take a letter's freedom with it, so each word that stayed is tried once more.
    fn needs_each(&mut self, chosen: &[usize]) -> Result<bool, Stop> {
        let mut needs_each = true;
        for at in self.included..chosen.len() {
            let others = [&chosen[..at], &chosen[at + 1..]].concat();
            needs_each &= self.two_solutions(&others)?.len() > 1;
        }
        Ok(needs_each)
    }

    /// Fills up `start` at random, and swaps letters about until each is in some word that the dice spell.
    fn draw_dice(&mut self, start: &[Letters]) -> Option<Vec<Letters>> {
        let pinned = union(start);
        let mut free: Vec<usize> =
            (0..self.pool.alphabet.len()).filter(|letter| pinned >> letter & 1 == 0).collect();
        self.rng.shuffle(&mut free);
        let mut dice = self.filled_up(start, &free);
        let mut unused = self.unused_letters(&dice) & !pinned;
        for _ in 0..MOST_SWAPS {
            let Some(first_unused) = free.iter().position(|letter| unused >> letter & 1 == 1) else {
                return Some(dice);
            };
            let second = self.rng.usize(..free.len());
            let first = if self.rng.bool() { first_unused } else { self.rng.usize(..free.len()) };
            free.swap(first, second);
            let new_dice = self.filled_up(start, &free);
            let new_unused = self.unused_letters(&new_dice) & !pinned;
            if new_unused.count_ones() <= unused.count_ones() {
                dice = new_dice;
                unused = new_unused;
            } else {
                free.swap(first, second);
            }
        }
        None
    }

    /// The `free` letters fill the free faces of `start` in order, and the rest are on no die.
    fn filled_up(&self, start: &[Letters], free: &[usize]) -> Vec<Letters> {
        let mut dice = start.to_vec();
        dice.resize(self.pool.dice, 0);
        let mut free = free.iter();
        for die in &mut dice {
            let free_faces = self.pool.capacity() - die.count_ones() as usize;
            for letter in free.by_ref().take(free_faces) {
                *die |= 1 << letter;
            }
        }
        dice
    }

    /// The letters of `dice` that are in no word which they spell.
    fn unused_letters(&self, dice: &[Letters]) -> Letters {
        let mut unused = union(dice);
        for word in self.pool.words.iter().filter(|word| spells(dice, word.set)) {
            unused &= !word.set;
        }
        unused
    }
}
