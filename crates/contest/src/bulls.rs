//! Bulls and Cows: a deduction in the codes engine.

use deosil_base::Result;
use deosil_codes::{Game, deduce};
use fastrand::Rng;

use crate::reader::Reader;

const MAX_GUESSES: usize = 10;

fn game() -> Game {
    Game::bulls(4, 10).expect("four of ten digits make a game")
}

pub(crate) fn solve(reader: &mut Reader<'_>) -> Result<String> {
    let game = game();
    let mut clues = Vec::new();
    let count = reader.count("the number of guesses", 0..=MAX_GUESSES)?;
    reader.repeat(count, |reader| {
        let guess = reader.word("a guess")?;
        let bulls = reader.number("the bulls", 0..=4)?;
        let cows = reader.number("the cows", 0..=4)?;
        reader.afford_output(guess.len())?;
        clues.push(
            game.clue(&format!("{guess}={bulls},{cows}"))
                .map_err(|error| reader.source.locate(guess, error))?,
        );
        Ok(())
    })?;
    Ok(match &deduce(&game, &clues)?.candidates[..] {
        [] => "Incorrect data\n".to_owned(),
        [code] => format!("{code}\n"),
        _ => "Need more data\n".to_owned(),
    })
}

fn code(rng: &mut Rng) -> String {
    let mut digits: Vec<char> = ('0'..='9').collect();
    rng.shuffle(&mut digits);
    digits[..4].iter().collect()
}

/// Random guesses at one secret. If `lies`, the last reply is for another secret.
fn guesses(rng: &mut Rng, count: usize, lies: bool) -> String {
    let game = game();
    let secret = code(rng);
    let mut input = format!("{count}\n");
    for number in 1..=count {
        let guess = code(rng);
        let other = code(rng);
        let hidden = if lies && number == count { &other } else { &secret };
        let clue = game.play(&[], &guess, hidden).expect("both are codes");
        input += &format!("{guess} {}\n", clue.reply().replace(',', " "));
    }
    input
}

pub(crate) fn edge_cases(rng: &mut Rng) -> Vec<String> {
    let fixed = [
        // The answer and the guess begin with 0.
        "1\n0123 4 0\n",
        "1\n1234 3 1\n",
        "1\n9876 0 0\n",
        // Only a code with a digit twice would fit.
        "2\n0123 0 0\n4567 0 0\n",
        // A win does not end the game.
        "2\n1234 4 0\n1234 0 4\n",
        // The largest code, which no guess names.
        "3\n9867 2 2\n9786 2 2\n9875 3 0\n",
        // Just two codes fit, and one of them begins with 0.
        "3\n1234 3 0\n5234 3 0\n6781 0 0\n",
    ];
    fixed.into_iter().map(str::to_owned).chain([guesses(rng, MAX_GUESSES, false)]).collect()
}

pub(crate) fn random(rng: &mut Rng) -> String {
    let count = rng.usize(1..=MAX_GUESSES);
    let lies = rng.usize(..4) == 0;
    guesses(rng, count, lies)
}
