//! Dice that spell the most words.

use deosil_base::wording::listed;
use deosil_base::{Budget, Error, Result, Status, Stop};

use super::DEFAULT_DICE;
use super::anneal::Annealer;
use crate::check::Dice;
use crate::model::{Puzzle, Rules, Words};
use crate::search::any_solution;

/// Scoring takes time in proportion to two to this power.
const MAX_DICE: usize = 10;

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

/// Looks for dice that spell all of `required`, and the most of `words`. There are four dice by default.
///
/// # Errors
///
/// If the `rules` are malformed, no word is short enough, a required word is too long, or a word uses a letter that the
/// rules do not list. Beyond 10 dice, 1,000 faces or 128 different letters, the kind is
/// [`Limit`](deosil_base::ErrorKind::Limit).
pub fn design(words: &Words, required: &Words, rules: &Rules, budget: &Budget) -> Result<Design> {
    let dice = rules.dice_or(DEFAULT_DICE)?;
    if dice > MAX_DICE {
        return Err(Error::limit(format!("{dice} dice are beyond the limit of {MAX_DICE} for a design")));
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
    let (best, stop) = Annealer::new(&puzzle, listed_words, needed).search(&start, budget);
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
