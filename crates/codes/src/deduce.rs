//! Deduction: try every code against every clue.

use crate::game::reply;
use crate::{Clue, Game};

impl Game {
    /// The codes that fit every clue, in rising order.
    pub fn candidates(&self, clues: &[Clue]) -> Vec<String> {
        let mut candidates = Vec::new();
        self.each_code(&mut Vec::new(), &mut |code| {
            if clues.iter().all(|clue| reply(&clue.guess, code) == clue.reply) {
                candidates.push(code.iter().map(|peg| char::from(b'0' + peg)).collect());
            }
        });
        candidates
    }

    fn each_code(&self, start: &mut Vec<u8>, visit: &mut impl FnMut(&[u8])) {
        if start.len() == self.pegs {
            return visit(start);
        }
        for peg in 0..self.colours as u8 {
            if !start.contains(&peg) {
                start.push(peg);
                self.each_code(start, visit);
                start.pop();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clues_narrow_the_candidates() {
        let game = Game::bulls(4, 10).unwrap();
        let count = |right, wrong| game.candidates(&[game.clue("0123", right, wrong).unwrap()]).len();
        assert_eq!(game.candidates(&[]).len(), 5040);
        assert_eq!([count(0, 0), count(0, 1), count(0, 4), count(3, 1), count(4, 0)], [360, 1440, 9, 0, 1]);
    }
}
