//! What fits the clues, and if nothing does, which clue may be wrong.

use std::collections::BTreeMap;

use deosil_base::wording::counted;
use deosil_base::{Allowance, Error, Result};

use crate::model::{CODES_A_CHECK, Clue, Code, Game, Kind, Reply};

/// The clues that a code breaks are bits of one word.
const MAX_CLUES: usize = 128;

/// A clue whose removal alone leaves a candidate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suspect {
    /// The clue, counted from 1.
    pub clue: usize,
    /// Each reply that would repair it, with the number of candidates that it would leave. Those that
    /// change the fewest marks come first.
    pub repairs: Vec<(String, usize)>,
}

/// The answer of [`deduce`]. The conflict and the suspects are empty unless no secret fits.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Deduction {
    /// The listed answers that fit every clue: the likeliest first, and then in rising order.
    pub candidates: Vec<String>,
    /// Clues, counted from 1, that cannot all hold, though any fewer of them can.
    pub conflict: Vec<usize>,
    /// Each clue that could be the only mistake.
    pub suspects: Vec<Suspect>,
    /// In the same order, the other known words that fit every clue. In [`Game::known_english_words`] they may be the
    /// secret too.
    pub unlisted: Vec<String>,
}

/// Finds the candidates, or explains why there are none.
///
/// # Errors
///
/// If a clue has another length than the game's codes. With more than 128 clues, the kind is
/// [`Limit`](deosil_base::ErrorKind::Limit).
pub fn deduce(game: &Game, clues: &[Clue]) -> Result<Deduction> {
    deduce_within(game, clues, &Allowance::default())
}

/// As [`deduce`], within limits.
///
/// # Errors
///
/// The same, and [`Limit`](deosil_base::ErrorKind::Limit) beyond the `allowance`.
pub fn deduce_within(game: &Game, clues: &[Clue], allowance: &Allowance) -> Result<Deduction> {
    validate(game, clues)?;
    let candidates = texts_that_fit(game, clues, game.answers(), allowance)?;
    let words = if game.kind == Kind::Words { game.guesses() as Code } else { 0 };
    let other_words: Vec<Code> = (0..words).filter(|&code| !game.is_answer(code)).collect();
    let unlisted = texts_that_fit(game, clues, &other_words, allowance)?;
    if !candidates.is_empty() || (game.common.is_some() && !unlisted.is_empty()) {
        return Ok(Deduction { candidates, unlisted, ..Deduction::default() });
    }
    let work = "looking for the wrong clue";
    allowance.afford(work, game.secrets() * size_of::<u128>() + unlisted.len() * game.bytes_a_text())?;
    let broken_by = |&secret: &Code| {
        clues.iter().rev().fold(0, |broken: u128, clue| broken << 1 | u128::from(!fits(game, clue, secret)))
    };
    let mut broken = Vec::with_capacity(game.secrets());
    for secrets in game.secrets.chunks(CODES_A_CHECK) {
        allowance.check_time(work)?;
        broken.extend(secrets.iter().map(broken_by));
    }
    let conflict = minimal_conflict(&broken, clues.len());
    Ok(Deduction {
        candidates,
        conflict: (1..=clues.len()).filter(|clue| conflict >> (clue - 1) & 1 == 1).collect(),
        suspects: suspects(game, clues, &broken),
        unlisted,
    })
}

fn texts_that_fit(game: &Game, clues: &[Clue], codes: &[Code], allowance: &Allowance) -> Result<Vec<String>> {
    let work = format!("listing what fits among {}", counted(codes.len(), "code"));
    let bytes_a_text = game.bytes_a_text();
    let mut fitting = Vec::new();
    for codes in codes.chunks(CODES_A_CHECK) {
        allowance.check_time(&work)?;
        fitting.extend(codes.iter().filter(|&&code| clues.iter().all(|clue| fits(game, clue, code))));
        allowance.afford(&work, fitting.len() * bytes_a_text)?;
    }
    game.likeliest_first(&mut fitting);
    let mut texts = Vec::with_capacity(fitting.len());
    for codes in fitting.chunks(CODES_A_CHECK) {
        allowance.check_time(&work)?;
        texts.extend(codes.iter().map(|&code| game.text(code)));
    }
    Ok(texts)
}

/// Drops each clue without which every secret still breaks one. `broken` has the clues that each secret breaks.
fn minimal_conflict(broken: &[u128], clues: usize) -> u128 {
    let mut conflict = u128::MAX;
    for clue in (0..clues).rev() {
        let fewer = conflict & !(1 << clue);
        if broken.iter().all(|broken| broken & fewer != 0) {
            conflict = fewer;
        }
    }
    conflict
}

/// The clues that are the only one that some secret breaks.
fn suspects(game: &Game, clues: &[Clue], broken: &[u128]) -> Vec<Suspect> {
    let mut repairs_by_clue = vec![BTreeMap::new(); clues.len()];
    for (&secret, broken) in game.secrets.iter().zip(broken) {
        if broken.is_power_of_two() {
            let clue = broken.trailing_zeros() as usize;
            let reply = game.reply(&clues[clue].symbols, game.symbols(secret));
            *repairs_by_clue[clue].entry(reply).or_insert(0) += 1;
        }
    }
    let mut suspects = Vec::new();
    for (clue, repairs) in repairs_by_clue.into_iter().enumerate() {
        if repairs.is_empty() {
            continue;
        }
        let written = game.marks_of(clues[clue].reply);
        let changes =
            |reply: Reply| game.marks_of(reply).iter().zip(&written).filter(|(new, old)| new != old).count();
        let mut repairs: Vec<(Reply, usize)> = repairs.into_iter().collect();
        repairs.sort_by_cached_key(|&(reply, count)| (changes(reply), std::cmp::Reverse(count)));
        let repairs = repairs.into_iter().map(|(reply, count)| (game.reply_text(reply), count)).collect();
        suspects.push(Suspect { clue: clue + 1, repairs });
    }
    suspects
}

fn validate(game: &Game, clues: &[Clue]) -> Result<()> {
    if clues.len() > MAX_CLUES {
        return Err(Error::limit(format!("{} clues are beyond the limit of {MAX_CLUES}", clues.len())));
    }
    if clues.iter().any(|clue| clue.symbols.len() != game.length) {
        return Err(Error::new("a clue belongs to another game"));
    }
    Ok(())
}

pub(crate) fn candidates(game: &Game, clues: &[Clue]) -> Result<Vec<Code>> {
    validate(game, clues)?;
    Ok(game
        .secrets
        .iter()
        .copied()
        .filter(|&secret| clues.iter().all(|clue| fits(game, clue, secret)))
        .collect())
}

pub(crate) fn fits(game: &Game, clue: &Clue, secret: Code) -> bool {
    game.reply(&clue.symbols, game.symbols(secret)) == clue.reply
}
