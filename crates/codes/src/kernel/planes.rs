//! Replies for many codes at once.
//!
//! Codes are stored by place, so one vector holds the same place of 32 codes. A symbol that is not in the right
//! place is marked as present if the secret has more spare copies of it than the guess has used up further left.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x32};

use super::LANES;
use crate::model::{Code, Game, Kind, Reply, Revealed, Symbol, Total};

/// Beyond this length, a reply to a word does not fit a lane.
const LONGEST_IN_LANES: usize = 10;
/// No code has these. They stand in for symbols that are in the right place already.
const USED: [Symbol; 2] = [Symbol::MAX, Symbol::MAX - 1];

pub(crate) struct Planes {
    pub(super) level: Level,
    length: usize,
    count: usize,
    /// For each 32 codes, a vector for each place. Copies of the last code fill the last block of lanes.
    vectors: Vec<[Symbol; 32]>,
}

impl Planes {
    pub(crate) fn new(game: &Game, codes: &[Code]) -> Self {
        let mut vectors = vec![[0; 32]; codes.len().next_multiple_of(LANES) / 32 * game.length];
        for at in 0..codes.len().next_multiple_of(LANES) {
            let symbols = game.symbols(codes[at.min(codes.len() - 1)]);
            for (vector, &symbol) in vectors[at / 32 * game.length..].iter_mut().zip(symbols) {
                vector[at % 32] = symbol;
            }
        }
        Self { level: Level::new(), length: game.length, count: codes.len(), vectors }
    }

    /// Whether [`Self::replies_from`] and [`Self::replies_to`] serve this game.
    pub(crate) fn serve(game: &Game) -> bool {
        game.length <= LONGEST_IN_LANES
    }

    /// The reply that each of the codes gets from `secret`. `replies` is as long as the padded blocks.
    pub(crate) fn replies_from(&self, game: &Game, secret: &[Symbol], replies: &mut [u16]) {
        self.replies::<true>(game, secret, replies);
    }

    /// The reply that `guess` gets from each of the codes.
    pub(crate) fn replies_to(&self, game: &Game, guess: &[Symbol], replies: &mut [u16]) {
        self.replies::<false>(game, guess, replies);
    }

    fn replies<const ARE_GUESSES: bool>(&self, game: &Game, other: &[Symbol], replies: &mut [u16]) {
        let is_words = game.kind == Kind::Words;
        // With a constant length, the loops over places unroll and everything stays in registers.
        dispatch!(self.level, simd => match self.length {
            4 => replies_in::<_, ARE_GUESSES>(simd, 4, is_words, &self.vectors, other, replies),
            5 => replies_in::<_, ARE_GUESSES>(simd, 5, is_words, &self.vectors, other, replies),
            length => replies_in::<_, ARE_GUESSES>(simd, length, is_words, &self.vectors, other, replies),
        });
    }

    /// For each block of lanes, the codes that a hard mode allows, as bits.
    pub(crate) fn allowed(&self, game: &Game, codes: &[Code], revealed: &Revealed) -> Vec<u64> {
        let mut blocks = self.using_hints(revealed);
        let mut replies = Vec::new();
        for (guess, reply) in &revealed.clues {
            replies.resize(blocks.len() * LANES, 0);
            if Self::serve(game) {
                self.replies_to(game, guess, &mut replies);
            }
            for (at, &own) in replies.iter().enumerate() {
                let plain = || game.reply(guess, game.symbols(codes[at.min(codes.len() - 1)]));
                let own = if Self::serve(game) { own.into() } else { plain() };
                blocks[at / LANES] &= !(u64::from(own != *reply) << (at % LANES));
            }
        }
        blocks
    }

    fn using_hints(&self, revealed: &Revealed) -> Vec<u64> {
        let mut blocks = vec![0; self.count.div_ceil(LANES)];
        dispatch!(self.level, simd => {
            for (half, places) in self.vectors.chunks_exact(self.length).enumerate() {
                let mut allowed = u64::from(u32::MAX);
                for &(at, letter) in &revealed.greens {
                    allowed &= u16x32::from_slice(simd, &places[usize::from(at)]).simd_eq(letter).to_bitmask();
                }
                if allowed == 0 {
                    continue;
                }
                for &(letter, count) in &revealed.letters {
                    let mut uses = u16x32::splat(simd, 0);
                    for place in places {
                        uses = u16x32::from_slice(simd, place).simd_eq(letter).select(uses + 1, uses);
                    }
                    allowed &= uses.simd_ge(count).to_bitmask();
                }
                blocks[half / 2] |= allowed << (32 * (half % 2));
            }
        });
        blocks
    }

    /// The sizes of the classes into which `guess` splits the codes, and whether one is the win.
    pub(crate) fn class_sizes(&self, game: &Game, guess: Code, codes: &[Code], tally: &mut Tally) -> bool {
        let Tally { replies, counts, sizes, .. } = tally;
        sizes.clear();
        if !Self::serve(game) {
            let mut all: Vec<Reply> =
                codes.iter().map(|&secret| game.reply(game.symbols(guess), game.symbols(secret))).collect();
            all.sort_unstable();
            sizes.extend(all.chunk_by(|a, b| a == b).map(|class| class.len() as u32));
            return all.first() == Some(&0);
        }
        replies.resize(self.count.next_multiple_of(LANES), 0);
        counts.resize(game.replies() as usize, 0);
        self.replies_to(game, game.symbols(guess), replies);
        let replies = &replies[..self.count];
        for &reply in replies {
            counts[usize::from(reply)] += 1;
        }
        let has_win = counts[0] > 0;
        // Taking each count leaves them all 0 for the next guess.
        let mut take = |reply: usize| {
            let size = std::mem::take(&mut counts[reply]);
            if size > 0 {
                sizes.push(size);
            }
        };
        if game.replies() < self.count as Reply {
            for reply in 0..game.replies() as usize {
                take(reply);
            }
        } else {
            for &reply in replies {
                take(reply.into());
            }
        }
        has_win
    }

    /// The classes into which `guess` splits the codes, which have these `weights`. The win is one of them.
    pub(crate) fn class_weights(
        &self,
        game: &Game,
        guess: Code,
        codes: &[Code],
        weights: &[Total],
        tally: &mut Tally,
    ) {
        let Tally { replies, sums, classes, .. } = tally;
        classes.clear();
        if !Self::serve(game) {
            let reply = |&secret: &Code| game.reply(game.symbols(guess), game.symbols(secret));
            let mut all: Vec<(Reply, Total)> = codes.iter().map(reply).zip(weights.iter().copied()).collect();
            all.sort_by_key(|&(reply, _)| reply);
            classes.extend(all.chunk_by(|a, b| a.0 == b.0).map(|class| WeighedClass {
                reply: class[0].0,
                weight: class.iter().map(|&(_, weight)| weight).sum(),
                first_weight: class[0].1,
            }));
            return;
        }
        replies.resize(self.count.next_multiple_of(LANES), 0);
        sums.resize(game.replies() as usize, [0; 2]);
        self.replies_to(game, game.symbols(guess), replies);
        let replies = &replies[..self.count];
        // Backwards, the first weight is the last one written. One is added to it, so that 0 means no class.
        for (&reply, &weight) in replies.iter().zip(weights).rev() {
            let [sum, first] = &mut sums[usize::from(reply)];
            *sum += weight;
            *first = weight + 1;
        }
        let mut take = |reply: usize| {
            let [weight, first] = std::mem::take(&mut sums[reply]);
            if first > 0 {
                classes.push(WeighedClass { reply: reply as Reply, weight, first_weight: first - 1 });
            }
        };
        if game.replies() < self.count as Reply {
            (0..game.replies() as usize).for_each(take);
        } else {
            replies.iter().for_each(|&reply| take(reply.into()));
        }
    }
}

pub(crate) struct WeighedClass {
    pub(crate) reply: Reply,
    pub(crate) weight: Total,
    /// That of its first code alone.
    pub(crate) first_weight: Total,
}

/// The buffers and the results of [`Planes::class_sizes`] and [`Planes::class_weights`].
#[derive(Default)]
pub(crate) struct Tally {
    replies: Vec<u16>,
    counts: Vec<u32>,
    sums: Vec<[Total; 2]>,
    pub(crate) sizes: Vec<u32>,
    pub(crate) classes: Vec<WeighedClass>,
}

#[inline(always)]
fn replies_in<S: Simd, const ARE_GUESSES: bool>(
    simd: S,
    length: usize,
    is_words: bool,
    vectors: &[[Symbol; 32]],
    other: &[Symbol],
    replies: &mut [u16],
) {
    let zero = u16x32::splat(simd, 0);
    let length = length.min(LONGEST_IN_LANES);
    let other = &other[..length];
    for (places, replies) in vectors.chunks_exact(length).zip(replies.as_chunks_mut::<32>().0) {
        let mut guess = [zero; LONGEST_IN_LANES];
        let mut secret = [zero; LONGEST_IN_LANES];
        for at in 0..length {
            let many = u16x32::from_slice(simd, &places[at]);
            let one = u16x32::splat(simd, other[at]);
            let is_right = many.simd_eq(one);
            guess[at] = is_right.select(u16x32::splat(simd, USED[0]), if ARE_GUESSES { many } else { one });
            secret[at] = is_right.select(u16x32::splat(simd, USED[1]), if ARE_GUESSES { one } else { many });
        }
        let mut digits = zero;
        let mut misplaced = zero;
        let mut absent = zero;
        for at in 0..length {
            let mut spare = zero;
            let mut used = zero;
            for hidden in &secret[..length] {
                spare = hidden.simd_eq(guess[at]).select(spare + 1, spare);
            }
            for earlier in &guess[..at] {
                used = earlier.simd_eq(guess[at]).select(used + 1, used);
            }
            let is_misplaced = guess[at].simd_ne(USED[0]).select(zero + 1, zero);
            let is_absent = spare.simd_le(used).select(is_misplaced, zero);
            digits = digits + digits + digits + is_misplaced + is_absent;
            misplaced += is_misplaced;
            absent += is_absent;
        }
        *replies = if is_words { digits } else { ((misplaced * (misplaced + 1)) >> 1) + absent }.into();
    }
}
