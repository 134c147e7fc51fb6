//! A validated puzzle: words, the letters to place, and the shape of the dice.

use deosil_base::wording::{counted, quoted};
use deosil_base::{Allowance, Error, Result, Source};

use super::{Rules, Turnovers, Words};

/// A set of letters or dice, as bits.
pub(crate) type Letters = u128;
pub(crate) const MAX_LETTERS: usize = Letters::BITS as usize;

pub(crate) fn members(mut set: Letters) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

pub(crate) fn union(sets: &[Letters]) -> Letters {
    sets.iter().fold(0, |union, set| union | set)
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub(crate) text: String,
    /// Each letter's face, by its place in the puzzle's alphabet.
    pub(crate) letters: Vec<usize>,
    pub(crate) set: Letters,
}

impl Word {
    pub(crate) fn repeats_a_letter(&self) -> bool {
        self.set.count_ones() as usize != self.letters.len()
    }
}

/// Words that dice must spell.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) words: Vec<Word>,
    /// In rising order.
    pub(crate) alphabet: Vec<char>,
    /// The letters to place even if no word uses them.
    pub(crate) given: Letters,
    pub(crate) dice: usize,
    pub(crate) faces: Option<usize>,
    pub(crate) is_shared: bool,
    pub(crate) turnovers: Turnovers,
    notes: Vec<String>,
}

impl Puzzle {
    /// Reads a list of words, separated by lines, spaces or commas. It may be numbered, and end in "and".
    ///
    /// # Errors
    ///
    /// As for [`Words::read_strictly`], and if the `rules` are malformed, a word has more letters than there are dice,
    /// or it uses a letter that the rules do not list. Beyond 128 dice or different letters, or 1,000 faces, the kind
    /// is [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn read(source: &Source, rules: &Rules) -> Result<Self> {
        Self::read_within(source, rules, &Allowance::default())
    }

    /// As [`Puzzle::read`], within limits. The `allowance` goes on holding the words.
    ///
    /// # Errors
    ///
    /// The same, and [`Limit`](deosil_base::ErrorKind::Limit) beyond the `allowance`.
    pub fn read_within(source: &Source, rules: &Rules, allowance: &Allowance) -> Result<Self> {
        let (list, places) = Words::read_with_places(source, false, allowance)?;
        let work = format!("a puzzle of {}", counted(list.words.len(), "word"));
        allowance.hold(&work, list.bytes_searched(usize::MAX))?;
        let Words { words, notes } = list;
        let puzzle = Self::new(&words, rules, |at, error| source.locate(places[at], error))?;
        Ok(Self { notes, ..puzzle })
    }

    /// Remarks on what was not taken as a word.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// `locate` places an error about the word with some index.
    pub(crate) fn new(
        words: &[String],
        rules: &Rules,
        locate: impl Fn(usize, Error) -> Error,
    ) -> Result<Self> {
        let dice = rules.dice_or(words.iter().map(|word| word.chars().count()).max().unwrap_or(1))?;
        let turnovers = rules.turnovers()?;
        let given = rules.letters()?.map(|letters| turnovers.faces(&letters));
        let alphabet = match &given {
            Some(given) => alphabet(given.iter().copied())?,
            None => {
                alphabet(words.iter().flat_map(|word| word.chars()).map(|letter| turnovers.face(letter)))?
            }
        };
        let word = |(at, text): (usize, &String)| {
            let fault = |fault: String| locate(at, Error::new(format!("{} {fault}", quoted(text))));
            let place = |face: char| {
                alphabet
                    .binary_search(&face)
                    .map_err(|_| fault(format!("uses {face}, which is not among the letters to place")))
            };
            let letters =
                text.chars().map(|letter| place(turnovers.face(letter))).collect::<Result<Vec<usize>>>()?;
            if letters.len() > dice {
                return Err(fault(format!(
                    "has {}, but the number of dice is {dice}",
                    counted(letters.len(), "letter")
                )));
            }
            Ok(Word {
                text: text.clone(),
                set: letters.iter().fold(0, |set, letter| set | 1 << letter),
                letters,
            })
        };
        let words = words.iter().enumerate().map(word).collect::<Result<_>>()?;
        let given = match given {
            Some(_) => (0..alphabet.len()).fold(0, |set, letter| set | 1 << letter),
            None => 0,
        };
        Ok(Self {
            words,
            alphabet,
            given,
            dice,
            faces: rules.faces()?,
            is_shared: rules.is_shared,
            turnovers,
            notes: Vec::new(),
        })
    }

    /// Every letter to place.
    pub(crate) fn letters(&self) -> Letters {
        self.words.iter().fold(self.given, |set, word| set | word.set)
    }

    /// The most letters on one die.
    pub(crate) fn capacity(&self) -> usize {
        self.faces.unwrap_or(MAX_LETTERS)
    }

    pub(crate) fn text(&self, letters: Letters) -> String {
        members(letters).map(|letter| self.alphabet[letter]).collect()
    }

    /// Each die as its faces, with `?` for a blank, in a fixed order.
    pub(crate) fn written(&self, dice: &[Letters]) -> Vec<String> {
        let mut dice = dice.to_vec();
        dice.resize(self.dice, 0);
        dice.sort_by_key(|die| std::cmp::Reverse(die.reverse_bits()));
        dice.iter()
            .map(|&die| {
                self.text(die) + &"?".repeat(self.faces.map_or(0, |faces| faces - die.count_ones() as usize))
            })
            .collect()
    }
}

/// The different `faces`, in rising order.
fn alphabet(faces: impl Iterator<Item = char>) -> Result<Vec<char>> {
    let mut alphabet = Vec::with_capacity(32);
    for face in faces {
        if alphabet.contains(&face) {
            continue;
        }
        if alphabet.len() == MAX_LETTERS {
            return Err(Error::limit(format!("the different letters are beyond the limit of {MAX_LETTERS}")));
        }
        alphabet.push(face);
    }
    alphabet.sort_unstable();
    Ok(alphabet)
}
