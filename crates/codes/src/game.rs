//! The rules: which codes exist, and how a guess is answered.

use deosil_base::wording::quoted;
use deosil_base::{Error, Result};

const MAX_COLOURS: usize = 10;

/// A code-breaking game.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) pegs: usize,
    pub(crate) colours: usize,
}

/// A guess and the reply that it got.
#[derive(Clone, Debug)]
pub struct Clue {
    pub(crate) guess: Vec<u8>,
    pub(crate) reply: (usize, usize),
}

impl Game {
    /// Bulls and Cows: a code is `pegs` different digits below `colours`.
    pub fn bulls(pegs: usize, colours: usize) -> Result<Self> {
        if colours > MAX_COLOURS {
            return Err(Error::new(format!("{colours} colours are beyond the limit of {MAX_COLOURS}")));
        }
        if !(1..=colours).contains(&pegs) {
            return Err(Error::new(format!("{colours} colours make no code of {pegs} different pegs")));
        }
        Ok(Self { pegs, colours })
    }

    /// The clue that `guess` had so many pegs in the right place, and so many more in a wrong one.
    pub fn clue(&self, guess: &str, right_place: usize, wrong_place: usize) -> Result<Clue> {
        if right_place.saturating_add(wrong_place) > self.pegs {
            return Err(Error::new(format!(
                "the reply {right_place},{wrong_place} to {} adds up to more than the {} pegs",
                quoted(guess),
                self.pegs
            )));
        }
        Ok(Clue { guess: self.code(guess)?, reply: (right_place, wrong_place) })
    }

    /// How many pegs of `guess` are in the right place for `secret`, and how many in a wrong one.
    pub fn reply(&self, guess: &str, secret: &str) -> Result<(usize, usize)> {
        Ok(reply(&self.code(guess)?, &self.code(secret)?))
    }

    fn code(&self, text: &str) -> Result<Vec<u8>> {
        let code: Vec<u8> = text.bytes().map(|byte| byte.wrapping_sub(b'0')).collect();
        if code.len() != self.pegs || code.iter().any(|&peg| usize::from(peg) >= self.colours) {
            let (pegs, last) = (self.pegs, self.colours - 1);
            return Err(Error::new(format!(
                "{} is not a code of {pegs} digits from 0 to {last}",
                quoted(text)
            )));
        }
        match (1..code.len()).find(|&at| code[..at].contains(&code[at])) {
            Some(at) => Err(Error::new(format!("{} repeats the digit {}", quoted(text), code[at]))),
            None => Ok(code),
        }
    }
}

pub(crate) fn reply(guess: &[u8], secret: &[u8]) -> (usize, usize) {
    let right_place = guess.iter().zip(secret).filter(|(guessed, hidden)| guessed == hidden).count();
    let shared = guess.iter().filter(|peg| secret.contains(peg)).count();
    (right_place, shared - right_place)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_and_bad_codes() {
        let game = Game::bulls(4, 10).unwrap();
        assert_eq!(game.reply("1263", "0123").unwrap(), (1, 2));
        assert!(game.clue("1123", 0, 0).unwrap_err().message().contains("repeats the digit 1"));
        assert!(game.clue("12é", 0, 0).unwrap_err().message().contains("not a code"));
        assert!(game.clue("1234", 3, 2).unwrap_err().message().contains("more than the 4 pegs"));
    }
}
