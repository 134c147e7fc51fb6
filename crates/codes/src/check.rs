//! Reads a tree and replays it against every secret, with the plain rules and nothing from the search.

use std::collections::HashMap;

use deosil_base::wording::{counted, quoted};
use deosil_base::{Allowance, Error, Result, Source};

use crate::model::{CODES_A_CHECK, Code, Game, Kind, Reply, Revealed, spanning};
use crate::tree::Tree;

/// A game in the tree, and a point of the tree in a hash table that is growing.
const BYTES_A_GAME: usize = 56;
const BYTES_A_POINT: usize = 100;
/// The line that is being read, for each of its bytes: a turn may have as few as two.
const BYTES_A_BYTE_OF_A_LINE: usize = 36;

/// One game of a file: its line, and each guess with the reply that the file claims, if it does.
struct Line<'a> {
    text: &'a str,
    turns: Vec<(&'a str, Option<&'a str>)>,
}

/// Reads a tree, as [`Tree::write`] or alex1770/wordle writes it.
///
/// # Errors
///
/// If it is no strategy for `game`: a line cannot be read, a guess is not allowed, two games differ after the same
/// replies, or a secret has no game or two. The error points at the line.
pub fn check(game: &Game, source: &Source) -> Result<Tree> {
    check_within(game, source, &Allowance::default())
}

/// As [`check`], within limits.
///
/// # Errors
///
/// The same. Beyond the `allowance` the kind is [`Limit`](deosil_base::ErrorKind::Limit), which says nothing of the tree.
pub fn check_within(game: &Game, source: &Source, allowance: &Allowance) -> Result<Tree> {
    let mut replayer = Replayer {
        game,
        choices: HashMap::new(),
        is_covered: vec![false; game.guesses()],
        allowance,
        work: format!("checking {}", source.name()),
        bytes: source.text().len(),
        steps: 0,
    };
    let mut games = Vec::new();
    let mut lines = source
        .text()
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .peekable();
    let is_indented = game.kind == Kind::Words
        && lines
            .peek()
            .is_some_and(|line| line.split_whitespace().nth(1).and_then(marks_and_depth).is_some());
    let mut line = Line { text: "", turns: Vec::new() };
    for text in lines {
        line.text = text;
        replayer.step(text.len() * BYTES_A_BYTE_OF_A_LINE)?;
        if is_indented {
            continue_from(source, &mut line)?;
        } else {
            line.turns = guesses_of(game, text).into_iter().map(|guess| (guess, None)).collect();
        }
        if !line.turns.is_empty() {
            games.push(replayer.replay(source, &line)?);
        }
    }
    let missing: Vec<Code> =
        game.answers().iter().copied().filter(|&secret| !replayer.is_covered[secret as usize]).collect();
    match missing.first() {
        Some(&first) => Err(source.error_at_end(format!(
            "the tree lacks {}, the first being {}",
            counted(missing.len(), "secret"),
            quoted(&game.text(first))
        ))),
        None => Ok(Tree::new(games)),
    }
}

/// The guesses of a line. Where the pegs have names, each is several words.
fn guesses_of<'a>(game: &Game, line: &'a str) -> Vec<&'a str> {
    let words = line.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.chunks(game.words_a_code()).map(|words| spanning(line, words[0], words[words.len() - 1])).collect()
}

/// A reply in the indented format, such as `BYGBB2`: its marks, and which guess it answers.
fn marks_and_depth(word: &str) -> Option<(&str, usize)> {
    let (marks, depth) = word.split_at(word.find(|c: char| !"BYG".contains(c))?);
    Some((marks, depth.parse().ok().filter(|&depth| depth > 0 && !marks.is_empty())?))
}

/// A line of the indented format leaves out what it shares with the line before, and may start with a reply.
fn continue_from<'a>(source: &Source, line: &mut Line<'a>) -> Result<()> {
    let mut guess = None;
    for word in line.text.split_whitespace() {
        match (marks_and_depth(word), guess.take()) {
            (None, None) => guess = Some(word),
            (Some((marks, depth)), own) if depth <= line.turns.len() + usize::from(own.is_some()) => {
                let own = own.unwrap_or_else(|| line.turns[depth - 1].0);
                line.turns.truncate(depth - 1);
                line.turns.push((own, Some(marks)));
            }
            _ => {
                return Err(
                    source.error(word, format!("{} is no reply to the guess before it", quoted(word)))
                );
            }
        }
    }
    match guess {
        Some(guess) => Err(source.error(guess, format!("{} lacks its reply", quoted(guess)))),
        None => Ok(()),
    }
}

struct Replayer<'a> {
    game: &'a Game,
    /// For a point of the tree and the reply there: the next point, and the guess that is made at it.
    choices: HashMap<(usize, Reply), (usize, Code)>,
    is_covered: Vec<bool>,
    allowance: &'a Allowance,
    work: String,
    /// Of the file, and the games so far.
    bytes: usize,
    steps: usize,
}

impl Replayer<'_> {
    /// Fails beyond the allowance, if `passing` bytes are needed for a moment.
    fn step(&mut self, passing: usize) -> Result<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(CODES_A_CHECK) {
            self.allowance.check_time(&self.work)?;
        }
        self.allowance.afford(&self.work, self.bytes + self.choices.len() * BYTES_A_POINT + passing)
    }

    fn replay(&mut self, source: &Source, line: &Line<'_>) -> Result<Vec<Code>> {
        let game = self.game;
        let mut guesses = Vec::with_capacity(line.turns.len());
        for &(guess, _) in &line.turns {
            self.step(0)?;
            guesses.push(game.code(guess).map_err(|error| source.locate(guess, error))?);
        }
        self.bytes += BYTES_A_GAME + size_of_val(&guesses[..]);
        let secret = guesses[guesses.len() - 1];
        let fault = |at: &str, message: String| {
            source
                .locate(at, Error::new(format!("in the game for {}, {message}", quoted(&game.text(secret)))))
        };
        if !game.is_secret(secret) {
            return Err(source.error(
                line.text,
                format!("this game ends with {}, which is not among the secrets", quoted(&game.text(secret))),
            ));
        }
        if std::mem::replace(&mut self.is_covered[secret as usize], true) {
            return Err(
                source.error(line.text, format!("this is a second game for {}", quoted(&game.text(secret))))
            );
        }
        let mut point = (0, 0);
        let mut revealed = Revealed::default();
        for (at, (&guess, &(written, claimed))) in guesses.iter().zip(&line.turns).enumerate() {
            self.step(0)?;
            let next_point = self.choices.len() + 1;
            let (own_point, chosen) = *self.choices.entry(point).or_insert((next_point, guess));
            let reply = game.reply(game.symbols(guess), game.symbols(secret));
            let message = if chosen != guess {
                format!(
                    "guess {} is {}, but after the same replies an earlier game has {}",
                    at + 1,
                    quoted(written),
                    quoted(&game.text(chosen))
                )
            } else if let Some(unmet) = revealed.unmet(game, game.symbols(guess)) {
                format!("{} breaks {}: it {unmet}", quoted(written), game.mode_name())
            } else if claimed.is_some_and(|claimed| !claimed.eq_ignore_ascii_case(&game.reply_text(reply))) {
                format!(
                    "the reply to {} is {}, and not what the file says",
                    quoted(written),
                    game.reply_text(reply)
                )
            } else if reply == 0 && at + 1 < guesses.len() {
                "the guessing goes on after the win".to_owned()
            } else {
                point = (own_point, reply);
                revealed = revealed.after(game, game.symbols(guess), reply);
                continue;
            };
            return Err(fault(written, message));
        }
        Ok(guesses)
    }
}
