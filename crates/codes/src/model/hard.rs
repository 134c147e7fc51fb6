//! What hard mode obliges later guesses to use.

use super::{Clue, Game, Reply, Symbol};

/// Outside hard mode it stays empty. Both lists are in rising order, so equal obligations are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revealed {
    /// Places and their letters.
    pub(crate) greens: Vec<(u16, Symbol)>,
    /// Letters, and how often each must be used.
    pub(crate) letters: Vec<(Symbol, u16)>,
}

impl Revealed {
    pub(crate) fn by(game: &Game, clues: &[Clue]) -> Self {
        clues.iter().fold(Self::default(), |revealed, clue| revealed.after(game, &clue.symbols, clue.reply))
    }

    pub(crate) fn after(&self, game: &Game, guess: &[Symbol], reply: Reply) -> Self {
        if !game.is_hard {
            return Self::default();
        }
        let mut next = self.clone();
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
        self.letters.is_empty()
    }

    pub(crate) fn allows(&self, guess: &[Symbol]) -> bool {
        self.greens.iter().all(|&(at, letter)| guess[usize::from(at)] == letter)
            && self.letters.iter().all(|&(letter, count)| uses(guess, letter) >= count)
    }

    /// In words, an obligation that `guess` does not meet.
    pub(crate) fn unmet(&self, game: &Game, guess: &[Symbol]) -> Option<String> {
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
