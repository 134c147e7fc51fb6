//! cubing.js's notation for the sequences of derived moves, put into cubers' notation.

use std::borrow::Cow;

use deosil_base::Result;

use crate::formats::names::{is_quantum_move, split_amount};
use crate::model::{Draft, Puzzle};

const BRACKETS: [char; 6] = ['(', ')', '[', ']', ',', ':'];

/// `alg` without comments and pauses, and with the moves of the clock, the megaminx and the Square-1 under the
/// names that a definition gives them.
pub(super) fn in_cubers_notation<'a>(draft: &Draft, alg: Cow<'a, str>) -> Result<Cow<'a, str>> {
    let mut text = String::new();
    let mut rest = alg.as_ref();
    while let Some(first) = rest.chars().next() {
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some((top, bottom, length)) = square_one_pair(rest) {
            text += &format!("({} {})", signed("U_SQ_", top), signed("D_SQ_", bottom));
            length
        } else if first.is_whitespace() || BRACKETS.contains(&first) {
            text.push(first);
            first.len_utf8()
        } else {
            let word = &rest
                [..rest.find(|c: char| c.is_whitespace() || BRACKETS.contains(&c)).unwrap_or(rest.len())];
            text += &spelled(&draft.puzzle, word);
            word.len()
        };
        draft.check_time()?;
        rest = &rest[length..];
    }
    Ok(if text == alg { alg } else { text.into() })
}

/// The amounts of a pair such as `(1, -3)` at the start of `text`, and its length.
fn square_one_pair(text: &str) -> Option<(&str, &str, usize)> {
    let (top, rest) = leading_integer(text.strip_prefix('(')?)?;
    let (bottom, rest) = leading_integer(rest.strip_prefix(',')?.trim_start())?;
    Some((top, bottom, text.len() - rest.strip_prefix(')')?.len()))
}

fn leading_integer(text: &str) -> Option<(&str, &str)> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < digits.len()).then(|| text.split_at(text.len() - rest.len()))
}

fn signed(name: &str, amount: &str) -> String {
    match amount.strip_prefix('-') {
        Some(times) => format!("{name}{times}'"),
        None => format!("{name}{amount}"),
    }
}

fn spelled<'a>(puzzle: &Puzzle, word: &'a str) -> Cow<'a, str> {
    let is_move = |name: &str| puzzle.move_by_name.contains_key(name);
    let (stem, amount) = split_amount(word);
    if let Some((base, _)) = puzzle.split_move(word) {
        // To cubing.js `U2` is `U` twice, even where a move is named `U2`.
        let is_shadowed = puzzle.moves[base].name != stem && is_move(stem) && is_quantum_move(stem);
        return if is_shadowed { format!("({stem}){amount}").into() } else { word.into() };
    }
    if is_move(&format!("{word}'")) {
        return format!("({word}')'").into();
    }
    let (dial, times) = split_amount(word.trim_end_matches(['+', '-']));
    match &word[dial.len() + times.len()..] {
        "+" => format!("{dial}_PLUS_{times}").into(),
        "-" => format!("{dial}_PLUS_{times}'").into(),
        "++" => format!("{dial}_PLUSPLUS_{times}").into(),
        "--" => format!("{dial}_PLUSPLUS_{times}'").into(),
        _ if word == "/" => "_SLASH_".into(),
        _ if word.bytes().all(|byte| byte == b'.') => "".into(),
        _ => word.into(),
    }
}
