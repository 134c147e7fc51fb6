//! A search in a checkpoint. The notes are the cap on a game's length, or `null`. The body is lists of words: the
//! openers' bounds, each game of the finished tree, an empty list, and each entry of the memo's largest sets.
//! A bound is one word, or with weights two, the lower first.
//!
//! Every bound of an opener or in the memo is true by itself, so they are saved while the search runs on. A search
//! that starts from them finds what was finished in the memo, and is soon back where it was.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, RecvTimeoutError};

use deosil_base::{Budget, Checkpoint, Result};

use super::audit::{are_openers, is_memo_entry, is_strategy, wrong_content};
use super::memo::Memo;
use super::node::Known;
use super::openers::{OpenerBound, OpenerBounds};
use super::solve::widened;
use super::task::Task;
use crate::kernel::BARRED;
use crate::model::{Game, Mode, Total};
use crate::rule::Rule;
use crate::tree::Tree;

/// Beyond this, the smallest sets are left out, as the quickest to work out again. It trades the size of the file and
/// the time of each save against the time to resume.
const MOST_MEMO_BYTES: usize = 256 << 20;
/// Reading the memo looks at the clock after so many entries.
const ENTRIES_BETWEEN_CHECKS: usize = 1 << 16;
/// A list has at most four words for each guess, and so many more for the obligations of hard mode.
const SPARE_WORDS: usize = 1 << 10;
/// The bit in the last word of a memo's bound that says that it is the total.
const EXACT: u32 = 1 << 31;
const NO_GUESS: u32 = u32::MAX;

/// What an earlier run saved.
#[derive(Default)]
pub(crate) struct Saved {
    /// The cap in its search. For the shortest longest game, all lower caps are impossible.
    pub(crate) max_guesses: Option<usize>,
    pub(super) openers: OpenerBounds,
    /// The best tree, if the search had ended.
    pub(crate) tree: Option<Tree>,
    /// The memo's entries, still to be read.
    memo: Option<BufReader<Box<dyn Read + Send>>>,
}

impl Saved {
    /// What `checkpoint` holds, if that fits `task` under an exact `rule`.
    pub(crate) fn open(
        checkpoint: Option<&dyn Checkpoint>,
        game: &Game,
        task: &Task<'_>,
        rule: Rule,
    ) -> Result<Self> {
        let Some(record) = checkpoint.and_then(Checkpoint::open) else { return Ok(Self::default()) };
        let max_guesses: Option<usize> = record.notes.parse().ok();
        let mut body = BufReader::new(record.body);
        let words = read_list(&mut body, game)?;
        let most = task.max_guesses.unwrap_or(usize::MAX).min(usize::from(u8::MAX) - 1);
        let is_cap_sound = match rule {
            Rule::Worst => max_guesses.is_some_and(|cap| (1..=most).contains(&cap)),
            _ => max_guesses == task.max_guesses,
        };
        if !is_cap_sound {
            return Err(wrong_content("its cap on the guesses is not that of this search"));
        }

        let rows = words.chunks_exact(bound_words(game) + 2);
        let rest = rows.remainder();
        let bound = |row: &[u32]| {
            let (bound, is_exact) = row[1..].split_at(bound_words(game));
            OpenerBound { opener: row[0], least: read_bound(bound), is_exact: is_exact == [1] }
        };
        let openers: Vec<OpenerBound> = rows.map(bound).collect();
        // There are none if it was stopped before it listed them.
        if !rest.is_empty() || !(openers.is_empty() || are_openers(game, task, &openers)) {
            return Err(wrong_content("its openers are not those of this search"));
        }

        let tree = read_tree(&mut body, game)?;
        if let Some(tree) = &tree {
            let least = openers.iter().map(|bound| bound.least).min();
            let is_as_proved = match rule {
                Rule::Worst => Some(tree.worst()) == max_guesses,
                _ => least.map_or(game.secrets() <= 2, |least| least == tree.weighted_total(game)),
            };
            let is_within_cap = max_guesses.is_none_or(|cap| tree.worst() <= cap);
            if !is_as_proved || !is_within_cap || !is_strategy(game, task, tree) {
                return Err(wrong_content("its tree is no strategy, or not the one that was proved"));
            }
        }
        Ok(Self { max_guesses, openers: OpenerBounds::new(openers), tree, memo: Some(body) })
    }

    pub(crate) fn is_resumed(&self) -> bool {
        self.memo.is_some()
    }

    /// Reads the memo's entries, and says whether the budget lasted for all.
    pub(super) fn fill(&mut self, memo: &Memo, game: &Game, budget: &Budget) -> Result<bool> {
        let Some(mut body) = self.memo.take() else { return Ok(true) };
        let mut count: usize = 0;
        while !body.fill_buf().is_ok_and(<[u8]>::is_empty) {
            let mut entry = read_list(&mut body, game)?;
            match read_entry(&mut entry, game) {
                Some((key, known)) if is_memo_entry(game, key, known) => memo.put(key, known),
                _ => return Err(wrong_content("it has a set or a guess that is not of this game")),
            }
            count += 1;
            if count.is_multiple_of(ENTRIES_BETWEEN_CHECKS) && budget.check().is_err() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn bound_words(game: &Game) -> usize {
    if game.is_weighted() { 2 } else { 1 }
}

fn read_bound(words: &[u32]) -> Total {
    match *words {
        [low, high] => Total::from(low) | Total::from(high) << 32,
        [bound] if bound <= BARRED => widened(bound),
        // No search writes this, and the audit refuses it.
        _ => Total::MAX,
    }
}

fn written_bound(bound: Total, game: &Game) -> Vec<u32> {
    if game.is_weighted() {
        vec![bound as u32, (bound >> 32) as u32]
    } else {
        vec![bound.min(BARRED.into()) as u32]
    }
}

/// An entry is its bound, its guess and its key.
fn read_entry<'a>(entry: &'a mut [u32], game: &Game) -> Option<(&'a [u32], Known)> {
    let (bound, [guess, key @ ..]) = entry.split_at_mut_checked(bound_words(game))? else { return None };
    let last = bound.last_mut()?;
    let is_exact = *last & EXACT != 0;
    *last &= !EXACT;
    Some((key, Known { least: read_bound(bound), is_exact, guess: (*guess != NO_GUESS).then_some(*guess) }))
}

fn written_entry(key: &[u32], known: Known, game: &Game) -> Vec<u32> {
    let mut entry = written_bound(known.least, game);
    entry[bound_words(game) - 1] |= if known.is_exact { EXACT } else { 0 };
    entry.push(known.guess.unwrap_or(NO_GUESS));
    entry.extend_from_slice(key);
    entry
}

fn read_tree(input: &mut impl Read, game: &Game) -> Result<Option<Tree>> {
    let mut games = Vec::new();
    loop {
        let guesses = read_list(input, game)?;
        if guesses.is_empty() {
            return Ok((!games.is_empty()).then(|| Tree::new(games)));
        }
        if games.len() == game.secrets() {
            return Err(wrong_content("its tree has more games than there are secrets"));
        }
        games.push(guesses);
    }
}

/// A list is its length and then its words, each of 32 bits, little-endian.
fn read_list(input: &mut impl Read, game: &Game) -> Result<Vec<u32>> {
    let mut word = || {
        let mut bytes = [0; 4];
        input.read_exact(&mut bytes).map_err(|_| wrong_content("it ends within a list"))?;
        Ok(u32::from_le_bytes(bytes))
    };
    let length = word()?;
    let for_clues = if game.mode == Mode::Ultra { (game.length + 2) * game.secrets() } else { 0 };
    if length as usize > 4 * game.guesses() + for_clues + SPARE_WORDS {
        return Err(wrong_content("it has a list that is too long for this game"));
    }
    (0..length).map(|_| word()).collect()
}

fn write_list(out: &mut dyn Write, words: &[u32]) -> io::Result<()> {
    let bytes: Vec<[u8; 4]> =
        std::iter::once(&(words.len() as u32)).chain(words).map(|word| word.to_le_bytes()).collect();
    out.write_all(bytes.as_flattened())
}

pub(super) struct CheckpointWriter<'a> {
    pub(super) checkpoint: &'a dyn Checkpoint,
    pub(super) game: &'a Game,
    pub(super) max_guesses: Option<usize>,
    pub(super) openers: &'a OpenerBounds,
}

impl CheckpointWriter<'_> {
    /// Does `work`, and meanwhile saves whenever that is due.
    pub(super) fn save_during<T>(&self, memo: &Memo, work: impl FnOnce() -> T) -> T {
        std::thread::scope(|scope| {
            // Nothing is sent. The sender is dropped when the work ends, which wakes the saving thread.
            let (_is_working, has_ended) = mpsc::channel::<()>();
            // If the system gives no thread, the saves at the end of the work must do.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                while has_ended.recv_timeout(self.checkpoint.due_in()) == Err(RecvTimeoutError::Timeout) {
                    self.save(Some(memo), None);
                }
            });
            work()
        })
    }

    pub(super) fn save(&self, memo: Option<&Memo>, tree: Option<&Tree>) {
        let words = |bound: &OpenerBound| {
            [vec![bound.opener], written_bound(bound.least, self.game), vec![bound.is_exact.into()]].concat()
        };
        let openers: Vec<u32> = self.openers.lock().iter().flat_map(words).collect();
        let notes = self.max_guesses.map_or("null".to_owned(), |most| most.to_string());
        self.checkpoint.save(&notes, &mut |out| {
            write_list(out, &openers)?;
            if let Some(tree) = tree {
                for game in &tree.games {
                    write_list(out, game)?;
                }
            }
            write_list(out, &[])?;
            if let Some(memo) = memo {
                memo.each_largest(MOST_MEMO_BYTES, |key, known| {
                    write_list(out, &written_entry(key, known, self.game))
                })?;
            }
            Ok(())
        });
    }
}
