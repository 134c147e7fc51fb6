//! The puzzles that need no file. They are ordinary definitions: the engine never learns their names.

mod cube;
mod families;
mod named_goals;
mod net;
mod polyhedra;
mod rings;
mod sign;
mod solid;

use deosil_base::wording::quoted;
use deosil_base::{Error, ErrorKind, Result, Source};

use crate::model::Puzzle;

const BUILTINS: [(&str, &str); 15] = [
    ("rings", "The lock: two rings of 8 gems that share 2 slots, in 5 colours"),
    ("rings-numbered", "The same lock, with gems 1 to 14"),
    ("hungarian-rings", "Two rings of 20 balls in 4 colours; solved when each colour is one run"),
    (
        "rings-A-B-G-H",
        "Rings of A and B numbered gems whose crossings are G and H apart, as in rings-6-7-2-3",
    ),
    ("topspin", "A loop of 20 numbers, and a turntable that reverses 4"),
    ("topspin-N-K", "A loop of N numbers, and a turntable that reverses K, as in topspin-9-4"),
    ("pancake-N", "A stack of N pancakes; P3 flips the top three"),
    ("burnt-pancake-N", "The same, with one side of each burnt"),
    ("lrx-N", "N numbers in a row; L shifts them left, and X exchanges the first two"),
    ("2x2x2", "The pocket cube, held by one corner: U, R and F"),
    ("3x3x3", "The cube, with slices, wide moves and rotations for sequences"),
    ("NxNxN", "Any cube up to 50x50x50, as in 4x4x4; 2R is the second layer and Rw the outer two"),
    ("pyraminx", "U, L, R and B, and the tips u, l, r and b"),
    ("skewb", "R, U, L and B, as in competition scrambles"),
    ("megaminx", "The twelve faces U, F, R, BR, BL, L, D, B, DL, FL, FR and DR"),
];

impl Puzzle {
    /// The name and a description of each built-in puzzle, or family of them.
    pub fn builtins() -> &'static [(&'static str, &'static str)] {
        &BUILTINS
    }

    /// A built-in puzzle, by its name in either letter case.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::NotFound`] if no puzzle or family has such a name. [`ErrorKind::Limit`] if the puzzle
    /// is too large, and [`ErrorKind::Invalid`] if the numbers in the name make no puzzle.
    pub fn builtin(name: &str) -> Result<Self> {
        let lower = name.to_ascii_lowercase();
        let numbers = |text: &str, between: char| {
            text.split(between).map(|number| number.parse().ok()).collect::<Option<Vec<usize>>>()
        };
        let native = |text: String| Self::read(&Source::new(&lower, text));
        match lower.as_str() {
            "rings" => native(include_str!("rings.toml").to_owned()),
            "rings-numbered" => native(include_str!("rings-numbered.toml").to_owned()),
            "topspin" => native(include_str!("topspin.toml").to_owned()),
            "hungarian-rings" => native(rings::hungarian()),
            "pyraminx" => polyhedra::pyraminx(),
            "skewb" => polyhedra::skewb(),
            "megaminx" => polyhedra::megaminx(),
            _ => {
                if let Some(sizes @ &[size, _] | sizes @ &[size, _, _]) = numbers(&lower, 'x').as_deref()
                    && sizes.iter().all(|&other| other == size)
                {
                    return cube::cube(size);
                }
                let (family, sizes) = lower.split_at(lower.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
                match (family, numbers(sizes, '-').as_deref()) {
                    ("rings-", Some(&[left, right, left_gap, right_gap])) => {
                        native(rings::pair([left, right], [left_gap, right_gap])?)
                    }
                    ("pancake-", Some(&[size])) => families::pancakes(&lower, size, false),
                    ("burnt-pancake-", Some(&[size])) => families::pancakes(&lower, size, true),
                    ("lrx-", Some(&[size])) => families::lrx(&lower, size),
                    ("topspin-", Some(&[size, turntable])) => families::topspin(&lower, size, turntable),
                    _ => {
                        let message = format!("there is no built-in puzzle {}", quoted(name));
                        Err(Error::of_kind(ErrorKind::NotFound, message))
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unknown_name_is_not_found() {
        for (name, kind) in [
            ("square-1", ErrorKind::NotFound),
            ("2x3x4", ErrorKind::NotFound),
            ("rings-6-7", ErrorKind::NotFound),
            ("51x51x51", ErrorKind::Limit),
            ("rings-10001-7-2-3", ErrorKind::Limit),
            ("1x1x1", ErrorKind::Invalid),
            ("rings-6-7-6-3", ErrorKind::Invalid),
        ] {
            assert_eq!(Puzzle::builtin(name).unwrap_err().kind(), kind, "{name}");
        }
    }
}
