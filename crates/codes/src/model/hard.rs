//! What the hard modes oblige later guesses to be.

use super::{Clue, Game, Mode, Reply, Symbol};

/// Outside the hard modes it stays empty. All lists are in rising order, so equal obligations are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revealed {
    /// Places and their letters.
    pub(crate) greens: Vec<(u16, Symbol)>,
    /// Letters, and how often each must be used.
    pub(crate) letters: Vec<(Symbol, u16)>,
    /// In ultra-hard mode, in place of those: each guess so far, and its reply.
    pub(crate) clues: Vec<(Vec<Symbol>, Reply)>,
}

impl Revealed {
    pub(crate) fn by(game: &Game, clues: &[Clue]) -> Self {
        clues.iter().fold(Self::default(), |revealed, clue| revealed.after(game, &clue.symbols, clue.reply))
    }

    pub(crate) fn after(&self, game: &Game, guess: &[Symbol], reply: Reply) -> Self {
        let mut next = self.clone();
        match game.mode {
            Mode::Free => return next,
            Mode::Hard => {}
            Mode::Ultra => {
                next.clues.push((guess.to_vec(), reply));
                next.clues.sort_unstable();
                return next;
            }
        }
        let marks = game.marks_of(reply);
        for (at, &letter) in guess.iter().enumerate().filter(|&(at, _)| marks[at] < 2) {
            if marks[at] == 0 {
                next.greens.push((at as u16, letter));
            }
            let copies = guess.iter().zip(&marks).filter(|&(&other, &mark)| other == letter && mark < 2);
            next.letters.push((letter, copies.count() as u16));
        }
        next.greens.sort_unstable();
        next.greens.dedup();
        next.letters.sort_unstable_by_key(|&(letter, count)| (letter, std::cmp::Reverse(count)));
        next.letters.dedup_by_key(|&mut (letter, _)| letter);
        next
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.letters.is_empty() && self.clues.is_empty()
    }

    pub(crate) fn allows(&self, game: &Game, guess: &[Symbol]) -> bool {
        self.greens.iter().all(|&(at, letter)| guess[usize::from(at)] == letter)
            && self.letters.iter().all(|&(letter, count)| uses(guess, letter) >= count)
            && self.clues.iter().all(|(earlier, reply)| game.reply(earlier, guess) == *reply)
    }

    /// In words, an obligation that `guess` does not meet.
    pub(crate) fn unmet(&self, game: &Game, guess: &[Symbol]) -> Option<String> {
        if let Some((earlier, reply)) =
            self.clues.iter().find(|(earlier, reply)| game.reply(earlier, guess) != *reply)
        {
            return Some(format!("must fit the clue {}={}", game.text_of(earlier), game.reply_text(*reply)));
        }
        let name = |letter: Symbol| game.alphabet.get(usize::from(letter)).map_or("?", String::as_str);
        if let Some(&(at, letter)) =
            self.greens.iter().find(|&&(at, letter)| guess[usize::from(at)] != letter)
        {
            return Some(format!("must have `{}` as letter {}", name(letter), at + 1));
        }
        let &(letter, count) = self.letters.iter().find(|&&(letter, count)| uses(guess, letter) < count)?;
        let times = if count > 1 { format!(" {count} times") } else { String::new() };
        Some(format!("must use `{}`{times}", name(letter)))
    }
}

fn uses(guess: &[Symbol], letter: Symbol) -> u16 {
    guess.iter().filter(|&&own| own == letter).count() as u16
}
