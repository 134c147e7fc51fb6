//! The rules that a person uses, from the simplest up. Each makes one step, if it can.

use deosil_base::wording::{counted, listed};

use super::board::Board;
use super::{Claim, Difficulty, dice_in_words};
use crate::model::{Letters, MAX_LETTERS, members};

/// It is given the dice that each open letter could still be on.
type Rule = fn(&mut Board<'_>, &[Letters]) -> Option<()>;

pub(super) fn apply_simplest(board: &mut Board<'_>) -> bool {
    let mut options = vec![0; board.puzzle.alphabet.len()];
    for letter in board.open_letters() {
        options[letter] = board.options(letter);
    }
    let rules: [Rule; 5] =
        [last_die, last_letter_of_a_word, last_letters_of_a_die, taken_by_a_word, taken_by_a_pair];
    for rule in rules {
        if rule(board, &options).is_some() {
            return true;
        }
    }
    false
}

fn all_dice(board: &Board<'_>) -> Letters {
    Letters::MAX >> (MAX_LETTERS - board.dice.len())
}

/// The open letters among `letters` that could be on `die`.
fn takers(letters: Letters, die: usize, options: &[Letters]) -> Letters {
    members(letters)
        .filter(|&letter| options[letter] >> die & 1 == 1)
        .fold(0, |takers, letter| takers | 1 << letter)
}

/// Each word that uses every die, with each die that none of its letters is known to be on.
fn vacancies<'a>(board: &'a Board<'_>) -> impl Iterator<Item = (usize, Letters, usize)> + 'a {
    let whole =
        board.puzzle.words.iter().enumerate().filter(|(_, word)| word.letters.len() == board.dice.len());
    whole.flat_map(move |(at, word)| {
        (0..board.dice.len())
            .filter(move |&die| board.dice[die] & word.set == 0)
            .map(move |die| (at, word.set, die))
    })
}

/// A letter has one die left, or none.
fn last_die(board: &mut Board<'_>, options: &[Letters]) -> Option<()> {
    let letter = board
        .open_letters()
        .filter(|&letter| options[letter].count_ones() < 2)
        .min_by_key(|&letter| options[letter] != 0)?;
    let mut words = Vec::new();
    let mut why = board.why_not(letter, all_dice(board) & !options[letter], &mut words);
    if why.is_empty() {
        why = "There is only one".to_owned();
    }
    match members(options[letter]).next() {
        Some(die) => board.place(
            1 << letter,
            die,
            format!("{why}, so {} is on die {}.", board.name(letter), die + 1),
            &words,
            Difficulty::Easy,
        ),
        None => board.note(
            format!("{why}, so no die is left for {}.", board.name(letter)),
            &words,
            Claim::Contradiction,
            Difficulty::Easy,
        ),
    }
    Some(())
}

/// A word needs a letter from some die, and only one of its letters can be there, or none.
fn last_letter_of_a_word(board: &mut Board<'_>, options: &[Letters]) -> Option<()> {
    let fitting =
        vacancies(board).map(|(word, letters, die)| (word, letters, die, takers(letters, die, options)));
    let (word, letters, die, taker) =
        fitting.filter(|(.., takers)| takers.count_ones() < 2).min_by_key(|(.., takers)| *takers != 0)?;
    let mut words = vec![word];
    let others = board.open_letters().filter(|&letter| (letters & !taker) >> letter & 1 == 1);
    let why = listed(others.map(|letter| board.why_not(letter, 1 << die, &mut words)));
    let start = format!("{} needs a letter from die {}. But {why}", board.puzzle.words[word].text, die + 1);
    match taker {
        0 => {
            board.note(format!("{start}, so it has none."), &words, Claim::Contradiction, Difficulty::Medium)
        }
        _ => board.place(
            taker,
            die,
            format!("{start}, so {} is on die {}.", board.names(taker), die + 1),
            &words,
            Difficulty::Medium,
        ),
    }
    Some(())
}

/// The other dice have so little room that a die must take every letter that it can, or more.
fn last_letters_of_a_die(board: &mut Board<'_>, options: &[Letters]) -> Option<()> {
    let open = board.open_letters().fold(0, |open: Letters, letter| open | 1 << letter);
    let room: usize = (0..board.dice.len()).map(|die| board.room(die)).sum();
    let needs = |die: usize| (open.count_ones() as usize).saturating_sub(room - board.room(die));
    let die = (0..board.dice.len())
        .find(|&die| needs(die) > 0 && needs(die) >= takers(open, die, options).count_ones() as usize)?;
    let takers = takers(open, die, options);
    let mut words = Vec::new();
    // The step lists the words that bar the other letters, but does not say how.
    for letter in members(open & !takers) {
        board.why_not(letter, 1 << die, &mut words);
    }
    let start = format!(
        "Die {} still needs {}, and {} can go there",
        die + 1,
        counted(needs(die), "letter"),
        if takers == 0 { "none".to_owned() } else { format!("only {}", board.names(takers)) }
    );
    let clash = members(takers).find_map(|letter| {
        board.word_with(1 << letter | 1 << members(board.partners[letter] & takers).next()?)
    });
    match clash {
        _ if needs(die) > takers.count_ones() as usize => board.note(
            format!("{start}, which is impossible."),
            &words,
            Claim::Contradiction,
            Difficulty::Medium,
        ),
        Some(word) => board.note(
            format!("{start}, but two of them meet in {}.", board.puzzle.words[word].text),
            &[&words[..], &[word]].concat(),
            Claim::Contradiction,
            Difficulty::Medium,
        ),
        None => board.place(
            takers,
            die,
            format!("{start}. Put {} there.", if takers.is_power_of_two() { "it" } else { "them" }),
            &words,
            Difficulty::Medium,
        ),
    }
    Some(())
}

/// In words, how `letter` meets each of `others`.
fn meetings(board: &Board<'_>, letter: usize, others: Letters, words: &mut Vec<usize>) -> String {
    let meetings: Vec<(usize, usize)> = members(others)
        .filter_map(|other| Some((other, board.word_with(1 << letter | 1 << other)?)))
        .collect();
    words.extend(meetings.iter().map(|&(_, word)| word));
    format!(
        "{} meets {}",
        board.name(letter),
        listed(meetings.iter().map(|&(other, word)| format!(
            "{} in {}",
            board.name(other),
            board.puzzle.words[word].text
        )))
    )
}

/// One of a few letters of a word is on a die, so a letter that meets them all is not.
fn taken_by_a_word(board: &mut Board<'_>, options: &[Letters]) -> Option<()> {
    let excluded = vacancies(board).flat_map(|(word, letters, die)| {
        let holders = takers(letters, die, options);
        let partners = &board.partners;
        board
            .open_letters()
            .filter(move |&letter| options[letter] >> die & 1 == 1 && partners[letter] & holders == holders)
            .map(move |letter| (letter, word, holders, die))
    });
    let (letter, word, holders, die) = excluded
        .min_by_key(|&(letter, _, holders, _)| (options[letter].count_ones(), holders.count_ones()))?;
    // The same letters often hold a second die too, and one step can say both.
    let is_held = |&(other, letters, die): &(usize, Letters, usize)| {
        other == word && options[letter] >> die & 1 == 1 && takers(letters, die, options) == holders
    };
    let dice = vacancies(board).filter(is_held).fold(1 << die, |dice: Letters, (.., die)| dice | 1 << die);
    let mut words = vec![word];
    let text = &board.puzzle.words[word].text;
    let meetings = meetings(board, letter, holders, &mut words);
    let text = format!(
        "In {text}, only {} can come from {}. {meetings}, so it is not there.",
        board.names(holders),
        dice_in_words(dice, "and")
    );
    board.rule_out(letter, dice, text, &words, Difficulty::Medium);
    Some(())
}

/// Two letters that meet have the same two dice left, so a letter that meets both is on neither.
fn taken_by_a_pair(board: &mut Board<'_>, options: &[Letters]) -> Option<()> {
    let (letter, pair, dice) = pair_and_third(board, options)?;
    let mut words = vec![board.word_with(pair)?];
    let start = format!(
        "{} meet in {}, and have only {} left",
        board.names(pair),
        board.puzzle.words[words[0]].text,
        dice_in_words(dice, "and")
    );
    let text = format!("{start}. {}, so it is on neither.", meetings(board, letter, pair, &mut words));
    board.rule_out(letter, dice, text, &words, Difficulty::Medium);
    Some(())
}

/// For [`taken_by_a_pair`]: the third letter, the pair, and the pair's two dice.
fn pair_and_third(board: &Board<'_>, options: &[Letters]) -> Option<(usize, Letters, Letters)> {
    for first in board.open_letters().filter(|&first| options[first].count_ones() == 2) {
        let dice = options[first];
        for second in members(board.partners[first]).filter(|&second| options[second] == dice) {
            let meet_both = board.partners[first] & board.partners[second];
            if let Some(third) = members(meet_both).find(|&third| options[third] & dice != 0) {
                return Some((third, 1 << first | 1 << second, dice));
            }
        }
    }
    None
}
