//! Random small games.

use deosil_base::Source;
pub(crate) use deosil_base::testing::{Snapshots, rng};
use fastrand::Rng;

use crate::model::Game;

/// Few letters make words that are hard to tell apart. Some lengths have more replies than a byte or a lane holds.
pub(crate) fn random_words(rng: &mut Rng, answers: usize, guesses: usize) -> Game {
    let (length, letters) = ([2, 3, 3, 4, 5, 6, 11][rng.usize(..7)], rng.u8(2..8));
    let stem: Vec<char> = (0..length).map(|_| rng.char('a'..'d')).collect();
    let variety = rng.usize(2..=length);
    let mut word = || {
        stem.iter()
            .map(
                |&own| if rng.usize(..length) < variety { char::from(b'a' + rng.u8(..letters)) } else { own },
            )
            .collect::<String>()
            + "\n"
    };
    let [answers, guesses] =
        [answers, guesses].map(|count| Source::new("list", (0..count).map(|_| word()).collect::<String>()));
    let game = Game::words(&answers, Some(&guesses)).unwrap();
    if rng.bool() { game.in_hard_mode() } else { game }
}
