//! The renamings of pegs and colours that leave every guess so far as it is.
//!
//! They carry the candidates onto themselves, so of the guesses that they connect only the least is tried.

use super::{Clue, Code, Game, Kind, Mode, Symbol};

/// Only so many pegs are reordered. The list of renamings grows as its factorial, and with fewer, more guesses are tried.
const MOST_PEGS: usize = 6;
const MOST_COLOURS: usize = 36;
const FREE: u8 = u8::MAX;

#[derive(Clone)]
struct Renaming {
    /// Peg `i` of the image comes from peg `pegs[i]`.
    pegs: [u8; MOST_PEGS],
    /// The image of each colour that has been guessed. The others are [`FREE`]: any may become any.
    colours: [u8; MOST_COLOURS],
}

impl Renaming {
    fn source(&self, code: &[Symbol], peg: usize) -> usize {
        code[self.pegs.get(peg).map_or(peg, |&source| source.into())].into()
    }
}

/// It is empty once only the identity is left, and for words and chosen secrets.
#[derive(Clone, Default)]
pub(crate) struct Symmetry {
    renamings: Vec<Renaming>,
    /// The colours not guessed yet, as bits.
    free: u64,
}

impl Symmetry {
    pub(crate) fn by(game: &Game, clues: &[Clue]) -> Self {
        clues.iter().fold(Self::at_start(game), |symmetry, clue| symmetry.after(&clue.symbols))
    }

    pub(crate) fn at_start(game: &Game) -> Self {
        if game.kind == Kind::Words || game.secrets() < game.guesses() || game.is_weighted() {
            return Self::default();
        }
        let mut orders = vec![[0, 1, 2, 3, 4, 5]];
        for peg in 1..game.length.min(MOST_PEGS) {
            let mut longer = Vec::new();
            for order in orders {
                for other in 0..=peg {
                    let mut swapped = order;
                    swapped.swap(peg, other);
                    longer.push(swapped);
                }
            }
            orders = longer;
        }
        let mut colours = [FREE; MOST_COLOURS];
        // Without a leading zero, the first peg and the zero are like no other.
        if let Some(zero) = game.never_first {
            orders.retain(|pegs| pegs[0] == 0);
            colours[usize::from(zero)] = zero as u8;
        }
        Self {
            renamings: orders.into_iter().map(|pegs| Renaming { pegs, colours }).collect(),
            free: alike_colours(game),
        }
    }

    pub(crate) fn after(&self, guess: &[Symbol]) -> Self {
        let narrowed = |renaming: &Renaming| {
            let mut renaming = renaming.clone();
            let mut free = self.free;
            for (peg, &wanted) in guess.iter().enumerate() {
                let image = &mut renaming.colours[renaming.source(guess, peg)];
                if *image == FREE && free >> wanted & 1 == 1 {
                    *image = wanted as u8;
                    free &= !(1 << wanted);
                }
                if Symbol::from(*image) != wanted {
                    return None;
                }
            }
            Some(renaming)
        };
        let renamings: Vec<Renaming> = self.renamings.iter().filter_map(narrowed).collect();
        if renamings.is_empty() {
            return Self::default();
        }
        let free = guess.iter().fold(self.free, |free, &colour| free & !(1 << colour));
        if renamings.len() == 1 && free.count_ones() < 2 { Self::default() } else { Self { renamings, free } }
    }

    /// About how many guesses are equal to each.
    pub(crate) fn order(&self) -> u64 {
        self.renamings.len().max(1) as u64
    }

    /// Whether no renaming makes a lesser code of `guess`.
    pub(crate) fn is_least(&self, guess: &[Symbol]) -> bool {
        self.renamings.iter().all(|renaming| {
            let mut colours = renaming.colours;
            let mut free = self.free;
            for (peg, &own) in guess.iter().enumerate() {
                let image = &mut colours[renaming.source(guess, peg)];
                if *image == FREE {
                    *image = free.trailing_zeros() as u8;
                    free &= free - 1;
                }
                if Symbol::from(*image) != own {
                    return Symbol::from(*image) > own;
                }
            }
            true
        })
    }
}

/// The colours that the rules treat alike, as bits.
fn alike_colours(game: &Game) -> u64 {
    ((1 << game.alphabet.len()) - 1) & !game.never_first.map_or(0, |zero| 1 << zero)
}

/// Those of them that no candidate has. It is 0 for words, and where earlier clues could tell them apart.
pub(crate) fn absent_colours(game: &Game, candidates: impl Iterator<Item = Code>) -> u64 {
    if game.kind == Kind::Words || game.mode != Mode::Free {
        return 0;
    }
    let colours = candidates.flat_map(|secret| game.symbols(secret));
    colours.fold(alike_colours(game), |absent, &colour| absent & !(1 << colour))
}

/// Colours that no candidate has are all alike. Whether `guess` takes the least of those that it can.
pub(crate) fn uses_least_absent(game: &Game, guess: &[Symbol], absent: u64) -> bool {
    let mut usable = absent;
    for &colour in guess.iter().filter(|&&colour| absent >> colour & 1 == 1) {
        if u32::from(colour) != usable.trailing_zeros() {
            return false;
        }
        // A code of Bulls and Cows cannot repeat a colour.
        if game.kind == Kind::Bulls {
            usable &= usable - 1;
        }
    }
    true
}
