//! What twsearch and cubing.js make of a name, and the nearest name that they read as it is meant.

use std::collections::HashSet;

/// So much of a name is kept when it is changed, which leaves room to make it unique.
const KEPT_BYTES: usize = 90;
const DIGITS: [&str; 10] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

/// Splits `R2'` into `R` and `2'`.
pub(super) fn split_amount(name: &str) -> (&str, &str) {
    name.split_at(
        name.strip_suffix('\'').unwrap_or(name).trim_end_matches(|c: char| c.is_ascii_digit()).len(),
    )
}

/// `x`, `x2` and `x'`, the same for `y` and `z`, or capitals and underscores before a `v`.
pub(super) fn is_tws_rotation(name: &str) -> bool {
    match name.as_bytes() {
        [b'x'..=b'z'] | [b'x'..=b'z', b'2' | b'\''] => true,
        [grip @ .., b'v'] => {
            !grip.is_empty() && grip.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_')
        }
        _ => false,
    }
}

/// `x`, `y`, `z` or anything before a `v`, with any amount.
pub(super) fn is_kpuzzle_rotation(name: &str) -> bool {
    matches!(split_amount(name).0.as_bytes(), [b'x'..=b'z'] | [_, .., b'v'])
}

/// Whether cubing.js reads `name` as a move without an amount: letters and underscores, after a layer such as the `2` of
/// `2R` or the `2-3` of `2-3Rw`.
pub(super) fn is_quantum_move(name: &str) -> bool {
    let layers = name.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
    let has_good_layers = match layers.split_once('-') {
        Some((outer, inner)) => {
            plain_number(outer).zip(plain_number(inner)).is_some_and(|(outer, inner)| outer < inner)
        }
        None => layers.is_empty() || plain_number(layers).is_some(),
    };
    layers.len() < name.len() && has_good_layers
}

/// A number from 1, without a sign or leading zeros.
pub(super) fn plain_number(digits: &str) -> Option<i32> {
    digits.parse().ok().filter(|_| !digits.starts_with(['0', '+', '-']))
}

/// `name` in letters and underscores: `r10` becomes `r_one_zero`.
pub(super) fn in_letters(name: &str) -> String {
    let mut letters = String::new();
    for c in name.chars() {
        match c {
            '0'..='9' => letters.extend(["_", DIGITS[c as usize - '0' as usize]]),
            '\'' => letters += "_prime",
            _ => letters.push(if c.is_ascii_alphabetic() { c } else { '_' }),
        }
    }
    letters
}

/// `name` as one word for twsearch, which takes every byte outside ASCII for a space.
pub(super) fn as_tws_word(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_graphic() { c } else { '_' }).collect()
}

/// Gives out names that differ from each other, and from those at the start whatever their amounts.
pub(super) struct FreeNames(HashSet<String>);

impl FreeNames {
    pub(super) fn beside<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let stem = |name: &'a str| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '\'');
        Self(names.map(|name| stem(name).to_owned()).collect())
    }

    /// A name like `wanted`, which is ASCII, that is no rotation and has no amount.
    pub(super) fn take(&mut self, wanted: &str) -> String {
        let mut name = wanted[..wanted.len().min(KEPT_BYTES)].to_owned();
        if is_kpuzzle_rotation(&name) || !split_amount(&name).1.is_empty() {
            name.push('_');
        }
        let length = name.len();
        for mut tries in 0usize.. {
            if self.0.insert(name.clone()) {
                break;
            }
            name.truncate(length);
            name.push('_');
            while tries > 0 {
                name.push(char::from(b'A' + ((tries - 1) % 26) as u8));
                tries = (tries - 1) / 26;
            }
        }
        name
    }
}
