//! The rules: which codes exist, and how a guess is answered.

use std::collections::BTreeMap;

use deosil_base::Fingerprint;

use super::letters::split;
use super::pegs::DIGITS;
use super::weights::Weights;

/// A colour or letter, by its place in the game's alphabet.
pub(crate) type Symbol = u16;
/// A code, by its place among the game's guesses. They are in rising order.
pub(crate) type Code = u32;
/// A reply as a number. The winning one is 0.
pub(crate) type Reply = u64;
/// Guesses added up over secrets, each as often as it weighs.
pub(crate) type Total = u64;

pub(super) const MAX_CODES: usize = 2_000_000;
/// A reply to a word has one base-3 digit for each letter.
pub(super) const MAX_LENGTH: usize = 40;
/// No code is written so long, whatever its accents. Such text is refused before it is taken apart.
pub(super) const MAX_CODE_BYTES: usize = 4096;
/// It trades a prompt refusal against reading the clock.
pub(crate) const CODES_A_CHECK: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Bulls,
    Mastermind,
    Words,
}

/// What earlier clues ask of a guess. Fingerprints hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Free = 0,
    Hard = 1,
    Ultra = 2,
}

/// A code-breaking game.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) kind: Kind,
    pub(crate) length: usize,
    /// For words, in rising order.
    pub(crate) alphabet: Vec<String>,
    /// Whether some peg is more than one sign, so that commas join a code.
    pub(crate) has_names: bool,
    /// The symbols of all guesses, end to end.
    pub(super) symbols: Vec<Symbol>,
    /// In rising order. Every secret is a guess.
    pub(crate) secrets: Vec<Code>,
    /// If only some of the secrets are listed as answers, those. The others are rarer words.
    pub(crate) common: Option<Vec<Code>>,
    pub(super) weights: Option<Weights>,
    pub(crate) mode: Mode,
    /// The zero, where no code starts with it.
    pub(super) never_first: Option<Symbol>,
    pub(super) folds_accents: bool,
    /// The words that are listed with accents that their symbols lack.
    pub(super) spellings: BTreeMap<Code, String>,
    pub(super) notes: Vec<String>,
}

impl Game {
    /// A game that has no codes yet.
    pub(super) fn empty(kind: Kind, length: usize, alphabet: Vec<String>) -> Self {
        Self {
            kind,
            length,
            has_names: kind != Kind::Words && alphabet.iter().any(|symbol| split(symbol).count() > 1),
            alphabet,
            symbols: Vec::new(),
            secrets: Vec::new(),
            common: None,
            weights: None,
            mode: Mode::Free,
            never_first: None,
            folds_accents: false,
            spellings: BTreeMap::new(),
            notes: Vec::new(),
        }
    }

    /// Hard mode, for a game of words: greens stay in place, and revealed letters are used as often as revealed.
    #[must_use]
    pub fn in_hard_mode(self) -> Self {
        if self.kind == Kind::Words { Self { mode: Mode::Hard, ..self } } else { self }
    }

    /// Ultra-hard mode, for any game: every guess must fit all earlier clues.
    #[must_use]
    pub fn in_ultra_mode(self) -> Self {
        Self { mode: Mode::Ultra, ..self }
    }

    /// What was assumed or left out while its lists were read, for the user to hear.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The number of possible secrets.
    pub fn secrets(&self) -> usize {
        self.secrets.len()
    }

    /// The number of allowed guesses.
    pub fn guesses(&self) -> usize {
        self.symbols.len() / self.length
    }

    /// About the memory that the game takes, with the copy of its codes that a search lays out for vectors.
    pub fn bytes(&self) -> usize {
        let weights = self.weights.as_ref().map_or(0, |weights| size_of_val(&weights.units[..]));
        let spellings = 2 * self.spellings.len() * self.bytes_a_text();
        2 * (size_of_val(&self.symbols[..]) + self.guesses() * size_of::<Code>()) + weights + spellings
    }

    /// About the memory that a code takes as text, in a list such as [`Deduction::candidates`](crate::Deduction::candidates).
    pub fn bytes_a_text(&self) -> usize {
        let longest_letter =
            self.alphabet.iter().map(String::len).max().unwrap_or(0) + usize::from(self.has_names);
        // The allocator adds a word, rounds up, and gives no less than four words.
        size_of::<String>() + (self.length * longest_letter + 8).next_multiple_of(16).max(32)
    }

    /// A name for the rules, the secrets and the guesses. Checkpoints hold it, so it never changes.
    pub fn fingerprint(&self) -> String {
        let mut print = Fingerprint::of("game");
        print.numbers([self.kind as usize, self.length, self.mode as usize]).bytes(self.alphabet.join(" "));
        print.numbers(self.symbols.iter().map(|&symbol| symbol.into()));
        print.numbers(self.secrets.iter().map(|&secret| secret as usize));
        if let Some(Weights { units, decimals }) = &self.weights {
            print.numbers([*decimals as usize]);
            print.bytes(units.iter().flat_map(|unit| unit.to_le_bytes()).collect::<Vec<u8>>());
        }
        print.finish()
    }

    /// A listed answer drawn at random, each as often as it weighs.
    pub fn random_secret(&self, seed: u64) -> String {
        let mut rng = fastrand::Rng::with_seed(seed);
        let answers = self.answers();
        if !self.is_weighted() || self.common.is_some() {
            return self.text(answers[rng.usize(..answers.len())]);
        }
        let drawn = rng.u64(..self.total_weight());
        let mut so_far = 0;
        let secret = answers.iter().find(|&&secret| {
            so_far += self.weight(secret);
            so_far > drawn
        });
        self.text(*secret.unwrap_or(&answers[0]))
    }

    pub(crate) fn symbols(&self, code: Code) -> &[Symbol] {
        &self.symbols[code as usize * self.length..][..self.length]
    }

    pub(crate) fn is_secret(&self, code: Code) -> bool {
        self.secrets.binary_search(&code).is_ok()
    }

    /// The secrets that are listed as answers, in rising order.
    pub(crate) fn answers(&self) -> &[Code] {
        self.common.as_ref().unwrap_or(&self.secrets)
    }

    pub(crate) fn is_answer(&self, code: Code) -> bool {
        self.answers().binary_search(&code).is_ok()
    }

    pub(crate) fn find(&self, symbols: &[Symbol]) -> Option<Code> {
        let mut low = 0;
        let mut high = self.guesses() as Code;
        while low < high {
            let middle = low.midpoint(high);
            if self.symbols(middle) < symbols {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        ((low as usize) < self.guesses() && self.symbols(low) == symbols).then_some(low)
    }

    /// For each symbol of `guess`: 0 if it is in the right place, 1 if it matches a symbol of `secret` that
    /// nothing further left has taken, and otherwise 2.
    fn marks(guess: &[Symbol], secret: &[Symbol]) -> impl Iterator<Item = u8> {
        let mut taken =
            (0..guess.len()).fold(0u64, |taken, at| taken | u64::from(guess[at] == secret[at]) << at);
        guess.iter().zip(secret).map(move |(own, facing)| {
            if own == facing {
                return 0;
            }
            match (0..secret.len()).find(|&at| secret[at] == *own && taken >> at & 1 == 0) {
                Some(at) => {
                    taken |= 1 << at;
                    1
                }
                None => 2,
            }
        })
    }

    pub(crate) fn reply(&self, guess: &[Symbol], secret: &[Symbol]) -> Reply {
        if self.kind == Kind::Words {
            return self.reply_from_marks(Self::marks(guess, secret));
        }
        // Pegs need only the numbers of the marks, which are quicker to count than to place.
        let mut spare = [0u8; DIGITS.len()];
        for &colour in secret {
            spare[usize::from(colour)] += 1;
        }
        let mut absent = 0;
        for &colour in guess {
            match spare.get_mut(usize::from(colour)) {
                Some(copies @ 1..) => *copies -= 1,
                _ => absent += 1,
            }
        }
        peg_reply(guess.iter().zip(secret).filter(|(own, facing)| own != facing).count() as Reply, absent)
    }

    /// For words, the marks as a number in base 3. For pegs, `(m, b)` numbered along a triangle, where `m` pegs
    /// are not in the right place and `b` of those in no place.
    pub(super) fn reply_from_marks(&self, marks: impl Iterator<Item = u8>) -> Reply {
        if self.kind == Kind::Words {
            return marks.fold(0, |reply, mark| 3 * reply + Reply::from(mark));
        }
        let mut misplaced = 0;
        let mut absent = 0;
        for mark in marks {
            misplaced += Reply::from(mark > 0);
            absent += Reply::from(mark == 2);
        }
        peg_reply(misplaced, absent)
    }

    /// The marks that a reply stands for. Those of pegs come in rising order.
    pub(crate) fn marks_of(&self, reply: Reply) -> Vec<u8> {
        if self.kind == Kind::Words {
            return (0..self.length as u32)
                .rev()
                .map(|power| (reply / Reply::pow(3, power) % 3) as u8)
                .collect();
        }
        let misplaced = ((8 * reply + 1).isqrt() - 1) / 2;
        let absent = reply - misplaced * (misplaced + 1) / 2;
        (0..self.length as Reply)
            .rev()
            .map(|from_end| u8::from(from_end < misplaced) + u8::from(from_end < absent))
            .collect()
    }

    /// Every reply is below this.
    pub(crate) fn replies(&self) -> Reply {
        let length = self.length as Reply;
        if self.kind == Kind::Words { Reply::pow(3, length as u32) } else { (length + 1) * (length + 2) / 2 }
    }
}

fn peg_reply(misplaced: Reply, absent: Reply) -> Reply {
    misplaced * (misplaced + 1) / 2 + absent
}
