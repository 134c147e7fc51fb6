//! Reads cubers' notation: `R`, `R2'`, `(R U)3`, the commutator `[A, B]` and the conjugate `[A: B]`. A `.` is a pause, and
//! `//` begins a remark.
//!
//! A sequence keeps its brackets, so it takes no more memory than its text does, and `(R U)999999999` costs little.

use std::collections::HashMap;

use deosil_base::{Allowance, Error, Result, Source};
use num_bigint::{BigInt, Sign};

use super::notation::{Token, amount, is_delimiter, splits};
use super::{Move, Puzzle, Transform};

const MAX_NESTING: usize = 100;
/// How long a sequence may be when it has to be made move by move.
const MAX_WRITTEN_OUT: u64 = 1_000_000;
const REMARK: &str = "//";
/// What a move takes.
const BYTES_A_SLOT: usize = 4;
/// About so many slots are moved between looks at the clock.
const SLOTS_BETWEEN_LOOKS: usize = 1 << 20;
/// Items of so many bytes are read between looks at the clock.
const BYTES_BETWEEN_LOOKS: usize = 1 << 16;

/// Moves of one puzzle, which are known to be well formed.
pub(crate) struct Sequence<'a> {
    puzzle: &'a Puzzle,
    source: &'a Source,
    text: &'a str,
    items: Vec<Item<'a>>,
    unlisted: HashMap<String, Unlisted>,
    allowance: &'a Allowance,
}

/// What the name of an unlisted move stands for.
enum Unlisted {
    /// A listed move, or with -1 its inverse.
    Alias(usize, i32),
    Own(Move),
}

enum Item<'a> {
    /// A power of one move, as it is written.
    Move(&'a str),
    Bracket(Box<Bracket<'a>>),
}

struct Bracket<'a> {
    shape: Shape,
    first: Vec<Item<'a>>,
    second: Vec<Item<'a>>,
    exponent: BigInt,
    /// The moves of the whole, written out. It saturates.
    length: u64,
}

#[derive(Clone, Copy)]
enum Shape {
    Repeat,
    Conjugate,
    Commutator,
}

/// Items that are made forwards, or undone.
type Part<'s, 'a> = (&'s [Item<'a>], bool);

impl<'a> Bracket<'a> {
    /// What one lap is made of: `[A: B]` is `A B A'`, and `[A, B]` is `A B A' B'`.
    fn parts(&self) -> Vec<Part<'_, 'a>> {
        let (a, b) = (&self.first[..], &self.second[..]);
        match self.shape {
            Shape::Repeat => vec![(a, false)],
            Shape::Conjugate => vec![(a, false), (b, false), (a, true)],
            Shape::Commutator => vec![(a, false), (b, false), (a, true), (b, true)],
        }
    }

    fn laps(&self) -> u64 {
        self.exponent.magnitude().try_into().unwrap_or(u64::MAX)
    }
}

fn length_of(items: &[Item<'_>]) -> u64 {
    let own = |item: &Item<'_>| match item {
        Item::Move(_) => 1,
        Item::Bracket(bracket) => bracket.length,
    };
    items.iter().map(own).fold(0, u64::saturating_add)
}

impl Puzzle {
    /// Reads `text`, which is a part of `source`. `allowance` also covers the work on the sequence.
    pub(crate) fn sequence<'a>(
        &'a self,
        source: &'a Source,
        text: &'a str,
        allowance: &'a Allowance,
    ) -> Result<Sequence<'a>> {
        let mut parser = Parser {
            puzzle: self,
            source,
            rest: text,
            allowance,
            bytes: source.text().len(),
            unlisted: HashMap::new(),
        };
        let items = parser.items(0)?;
        if let Some(stray) = parser.rest.get(..1) {
            let error = source.error(stray, format!("`{stray}` stands outside any bracket"));
            return Err(error.with_help("separate moves by spaces"));
        }
        Ok(Sequence { puzzle: self, source, text, items, unlisted: parser.unlisted, allowance })
    }

    /// The whole effect of `text`, which is a part of `source`.
    pub(crate) fn transform_of(&self, source: &Source, text: &str) -> Result<Transform> {
        self.transform_within(source, text, &Allowance::default())
    }

    pub(super) fn transform_within(
        &self,
        source: &Source,
        text: &str,
        allowance: &Allowance,
    ) -> Result<Transform> {
        self.sequence(source, text, allowance)?.transform()
    }

    /// How many moves [`Puzzle::steps`] would give, or `usize::MAX` if they are more.
    ///
    /// # Errors
    ///
    /// If `moves` are malformed or name an unknown move.
    pub fn count_steps(&self, moves: &Source) -> Result<usize> {
        let length = self.sequence(moves, moves.text(), &Allowance::default())?.length();
        Ok(length.try_into().unwrap_or(usize::MAX))
    }
}

impl<'a> Sequence<'a> {
    /// The moves, written out. It saturates.
    pub(crate) fn length(&self) -> u64 {
        length_of(&self.items)
    }

    pub(crate) fn has_brackets(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Bracket(_)))
    }

    /// The whole effect. Powers are taken by squaring.
    pub(crate) fn transform(&self) -> Result<Transform> {
        self.product(&self.items, &|token| Some(token.transform()), &mut 0)
    }

    /// What it does to a hidden core, if any of its moves turns that.
    pub(crate) fn core(&self) -> Result<Option<Transform>> {
        let turns_core = |unlisted: &Unlisted| matches!(unlisted, Unlisted::Own(own) if own.core.is_some());
        if !self.unlisted.values().any(turns_core) {
            return Ok(None);
        }
        self.product(&self.items, &|token| token.core(), &mut 0).map(Some)
    }

    fn product(
        &self,
        items: &[Item<'a>],
        effect: &dyn Fn(Token<'_>) -> Option<Transform>,
        slots_moved: &mut usize,
    ) -> Result<Transform> {
        let mut whole = Transform::identity(&self.puzzle.sets);
        for item in items {
            self.watch_clock(slots_moved)?;
            let next = match item {
                Item::Move(written) => match effect(self.token(written, false)) {
                    Some(next) => next,
                    None => continue,
                },
                Item::Bracket(bracket) => {
                    let a = self.product(&bracket.first, effect, slots_moved)?;
                    let b = self.product(&bracket.second, effect, slots_moved)?;
                    let lap = match bracket.shape {
                        Shape::Repeat => a,
                        Shape::Conjugate => a.then(&b).then(&a.inverse()),
                        Shape::Commutator => a.then(&b).then(&a.inverse()).then(&b.inverse()),
                    };
                    *slots_moved += self.puzzle.slots() * bracket.exponent.bits() as usize;
                    lap.power(&bracket.exponent)
                }
            };
            whole = whole.then(&next);
        }
        Ok(whole)
    }

    /// The sum of what each move costs, written out, or `None` if one has no cost. A move must cost as much as its inverse.
    pub(crate) fn total(&self, cost: &mut impl FnMut(&Token<'_>) -> Option<u64>) -> Option<u64> {
        self.total_of(&self.items, cost)
    }

    fn total_of(&self, items: &[Item<'a>], cost: &mut impl FnMut(&Token<'_>) -> Option<u64>) -> Option<u64> {
        let mut total = 0u64;
        for item in items {
            let own = match item {
                Item::Move(written) => cost(&self.token(written, false))?,
                Item::Bracket(bracket) => {
                    let a = self.total_of(&bracket.first, cost)?;
                    let b = self.total_of(&bracket.second, cost)?;
                    let lap = match bracket.shape {
                        Shape::Repeat => a,
                        Shape::Conjugate => a.saturating_mul(2).saturating_add(b),
                        Shape::Commutator => a.saturating_add(b).saturating_mul(2),
                    };
                    lap.saturating_mul(bracket.laps())
                }
            };
            total = total.saturating_add(own);
        }
        Some(total)
    }

    /// Fails if the moves are too many to be made one by one.
    pub(crate) fn check_length(&self) -> Result<()> {
        if self.length() > MAX_WRITTEN_OUT {
            let message = format!("written out, the sequence is beyond the limit of {MAX_WRITTEN_OUT} moves");
            return Err(self.source.locate(self.text.trim(), Error::limit(message)));
        }
        Ok(())
    }

    /// Calls `visit` with each move in turn, until that gives an inner error. The outer one is a limit.
    pub(crate) fn each_token<E>(
        &self,
        visit: impl FnMut(Token<'_>) -> Result<(), E>,
    ) -> Result<Result<(), E>> {
        self.walk_all(false, visit)
    }

    /// The same for the moves of the inverse.
    pub(crate) fn each_token_undone<E>(
        &self,
        visit: impl FnMut(Token<'_>) -> Result<(), E>,
    ) -> Result<Result<(), E>> {
        self.walk_all(true, visit)
    }

    fn walk_all<E>(
        &self,
        is_undone: bool,
        mut visit: impl FnMut(Token<'_>) -> Result<(), E>,
    ) -> Result<Result<(), E>> {
        self.check_length()?;
        let mut slots_moved = 0;
        let mut visit = |token: Token<'_>| {
            self.watch_clock(&mut slots_moved).map_err(Halt::Limit)?;
            visit(token).map_err(Halt::Visitor)
        };
        match self.walk((&self.items, is_undone), &mut visit) {
            Ok(()) => Ok(Ok(())),
            Err(Halt::Visitor(error)) => Ok(Err(error)),
            Err(Halt::Limit(error)) => Err(error),
        }
    }

    fn walk<E>(
        &self,
        (items, is_undone): Part<'_, 'a>,
        visit: &mut impl FnMut(Token<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        for at in 0..items.len() {
            match &items[if is_undone { items.len() - 1 - at } else { at }] {
                Item::Move(written) => visit(self.token(written, is_undone))?,
                Item::Bracket(bracket) => {
                    let is_lap_undone = is_undone != (bracket.exponent.sign() == Sign::Minus);
                    let mut parts = bracket.parts();
                    if is_lap_undone {
                        parts.reverse();
                    }
                    for _ in 0..bracket.laps() {
                        for &(part, is_part_undone) in &parts {
                            self.walk((part, is_part_undone != is_lap_undone), visit)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn token(&self, written: &'a str, is_undone: bool) -> Token<'_> {
        let sign = if is_undone { -1 } else { 1 };
        let listed =
            |base: usize, power| Token { turned: &self.puzzle.moves[base], base: Some(base), power, written };
        if let Some((base, power)) = self.puzzle.split_move(written) {
            return listed(base, power * sign);
        }
        let read = splits(written).find_map(|(name, power)| Some((self.unlisted.get(name)?, power * sign)));
        match read.expect("the parser has read each move") {
            (&Unlisted::Alias(base, direction), power) => listed(base, power * direction),
            (Unlisted::Own(turned), power) => Token { turned, base: None, power, written },
        }
    }

    /// Counts one move of all slots.
    fn watch_clock(&self, slots_moved: &mut usize) -> Result<()> {
        *slots_moved += self.puzzle.slots();
        if *slots_moved < SLOTS_BETWEEN_LOOKS {
            return Ok(());
        }
        *slots_moved = 0;
        self.allowance.check_time(&format!("making the moves of {}", self.source.name()))
    }
}

impl Unlisted {
    /// Under another name a chosen move is still that move, so generators are looked at first.
    fn new(puzzle: &Puzzle, made: Move) -> Self {
        let inverse = made.transform.inverse();
        let bases = puzzle.generators.iter().map(|generator| generator.base).chain(0..puzzle.moves.len());
        for base in bases.filter(|_| made.core.is_none()) {
            if puzzle.moves[base].transform == made.transform {
                return Self::Alias(base, 1);
            }
            if puzzle.moves[base].transform == inverse {
                return Self::Alias(base, -1);
            }
        }
        Self::Own(made)
    }
}

enum Halt<E> {
    Limit(Error),
    Visitor(E),
}

struct Parser<'a> {
    puzzle: &'a Puzzle,
    source: &'a Source,
    rest: &'a str,
    allowance: &'a Allowance,
    /// What the text and the items so far take.
    bytes: usize,
    unlisted: HashMap<String, Unlisted>,
}

impl<'a> Parser<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn word(&mut self) -> &'a str {
        self.take(self.rest.find(is_delimiter).unwrap_or(self.rest.len()))
    }

    /// Reads up to the end, or to punctuation that belongs to an enclosing bracket.
    fn items(&mut self, depth: usize) -> Result<Vec<Item<'a>>> {
        let mut items = Vec::new();
        loop {
            self.rest = self.rest.trim_start();
            match self.rest.chars().next() {
                None | Some(')' | ']' | ',' | ':') => return Ok(items),
                Some('(' | '[') => {
                    let bracket = self.bracket(depth + 1)?;
                    // Without its empty brackets, a walk of a sequence is no longer than its moves.
                    if bracket.length > 0 {
                        self.count_bytes(2 * size_of::<Bracket<'_>>())?;
                        items.push(Item::Bracket(Box::new(bracket)));
                    }
                }
                Some(_) => items.extend(self.move_or_filler()?.map(Item::Move)),
            }
        }
    }

    /// `None` for a pause or a remark. A move of the same spelling comes first.
    fn move_or_filler(&mut self) -> Result<Option<&'a str>> {
        let before = self.rest;
        let mut written = self.word();
        if !self.is_move(written)? {
            if written == "." {
                return Ok(None);
            }
            let remark =
                written.find(REMARK).ok_or_else(|| self.puzzle.unknown_move(self.source, written))?;
            self.rest = &before[before.find('\n').unwrap_or(before.len())..];
            written = &written[..remark];
            if written.is_empty() {
                return Ok(None);
            }
            if !self.is_move(written)? {
                return Err(self.puzzle.unknown_move(self.source, written));
            }
        }
        self.count_bytes(size_of::<Item<'_>>())?;
        Ok(Some(written))
    }

    /// An unlisted move is made when it is first met.
    fn is_move(&mut self, written: &str) -> Result<bool> {
        let puzzle = self.puzzle;
        if puzzle.split_move(written).is_some()
            || splits(written).any(|(name, _)| self.unlisted.contains_key(name))
        {
            return Ok(true);
        }
        let Some((made, _)) = puzzle.unlisted_move(written) else { return Ok(false) };
        self.allowance.check_time(&format!("reading the moves of {}", self.source.name()))?;
        self.count_bytes(puzzle.slots() * BYTES_A_SLOT)?;
        self.unlisted.insert(made.name.clone(), Unlisted::new(puzzle, made));
        Ok(true)
    }

    fn count_bytes(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        if self.bytes / BYTES_BETWEEN_LOOKS != (self.bytes - bytes) / BYTES_BETWEEN_LOOKS {
            self.allowance.check_time(&format!("reading the moves of {}", self.source.name()))?;
        }
        if self.bytes > self.allowance.bytes_left() {
            self.allowance.afford(&format!("reading the moves of {}", self.source.name()), self.bytes)?;
        }
        Ok(())
    }

    fn bracket(&mut self, depth: usize) -> Result<Bracket<'a>> {
        let open = self.take(1);
        if depth > MAX_NESTING {
            let error = Error::limit(format!("brackets are nested beyond the limit of {MAX_NESTING}"));
            return Err(self.source.locate(open, error));
        }
        let first = self.items(depth)?;
        let (mut shape, mut second) = (Shape::Repeat, Vec::new());
        if open == "[" {
            let is_commutator = self.punctuation(open, &[',', ':'])? == ",";
            shape = if is_commutator { Shape::Commutator } else { Shape::Conjugate };
            second = self.items(depth)?;
        }
        self.punctuation(open, if open == "[" { &[']'] } else { &[')'] })?;
        let before = self.rest;
        let word = self.word();
        let written = &word[..word.find(REMARK).unwrap_or(word.len())];
        self.rest = &before[written.len()..];
        let exponent = amount(written).unwrap_or_else(|| {
            // A move may follow a bracket directly, as in `(R U)F`.
            self.rest = before;
            BigInt::from(1)
        });
        let mut bracket = Bracket { shape, first, second, exponent, length: 0 };
        let lap = bracket.parts().iter().map(|(part, _)| length_of(part)).fold(0, u64::saturating_add);
        bracket.length = lap.saturating_mul(bracket.laps());
        Ok(bracket)
    }

    fn punctuation(&mut self, open: &str, wanted: &[char]) -> Result<&'a str> {
        if self.rest.starts_with(wanted) {
            return Ok(self.take(1));
        }
        let wanted: Vec<String> = wanted.iter().map(|c| format!("`{c}`")).collect();
        Err(match self.rest.get(..1) {
            Some(found) => {
                self.source.error(found, format!("expected {}, found `{found}`", wanted.join(" or ")))
            }
            None => self.source.error(open, format!("this `{open}` lacks its {}", wanted.join(" or "))),
        })
    }
}
