//! Turns pieces and twists into coloured stickers, so that every move is a pure shuffle.
//!
//! A slot whose piece can lie in `n` ways has `n` stickers, and twisting the piece rotates their colours.
//! Stickers that carry nothing are left out: twists that the moves cannot change or the goal ignores, and
//! orbits of identical pieces. One sticker of each slot says all about it. These *key* stickers come first,
//! so the start of a state identifies it:
//!
//! ```text
//! 3x3x3:  | 12 edges | 8 corners | 12 second stickers of edges | 16 more of corners |
//!         '--------- key --------'
//! ```

use std::ops::Range;

use num_integer::Integer;

use crate::model::{Piece, Puzzle, State, Transform};
use crate::perm::Perm;

/// A colour for each sticker. No colour occurs in two orbits.
pub(crate) type Colouring = Vec<u16>;

/// Slots that the generators carry into each other.
#[derive(Clone, Debug)]
pub(crate) struct SlotOrbit {
    pub(crate) slots: Vec<usize>,
    /// A piece that returns to its slot has gained a multiple of this twist. It divides the set's twists.
    pub(crate) twist_step: usize,
    /// For each slot, a twist that undoes what a piece gains on its way there from the first slot.
    offsets: Vec<usize>,
}

pub(crate) fn slot_orbits(puzzle: &Puzzle) -> Vec<SlotOrbit> {
    orbits_of(puzzle, &puzzle.generator_transforms())
}

fn orbits_of(puzzle: &Puzzle, generators: &[Transform]) -> Vec<SlotOrbit> {
    let mut offsets: Vec<Option<usize>> = vec![None; puzzle.slots()];
    let mut orbits = Vec::new();
    for first in 0..puzzle.slots() {
        if offsets[first].is_some() {
            continue;
        }
        let twists = puzzle.set_of(first).twists;
        let mut slots = vec![first];
        let mut twist_step = twists;
        let mut next = 0;
        offsets[first] = Some(0);
        while let Some(&slot) = slots.get(next) {
            next += 1;
            for generator in generators {
                let source = generator.source(slot);
                let offset = (offsets[slot].unwrap_or(0) + generator.twist(slot)) % twists;
                match offsets[source] {
                    Some(known) => twist_step = twist_step.gcd(&known.abs_diff(offset)),
                    None => {
                        offsets[source] = Some(offset);
                        slots.push(source);
                    }
                }
            }
        }
        slots.sort_unstable();
        orbits.push(SlotOrbit {
            offsets: slots.iter().filter_map(|&slot| offsets[slot]).collect(),
            slots,
            twist_step,
        });
    }
    orbits
}

/// An orbit of slots, with the stickers that stand for it.
#[derive(Clone, Debug)]
pub(crate) struct Orbit {
    pub(crate) slots: Vec<usize>,
    /// Empty if all pieces are alike.
    pub(crate) keys: Range<usize>,
    pub(crate) stickers: Vec<usize>,
    pub(crate) stickers_per_slot: usize,
    pub(crate) colours: Range<usize>,
    /// The twist between one sticker of a slot and the next.
    twist_step: usize,
    /// Each sticker as a slot and a twist: first one for each slot, then a second for each, and so on.
    places: Vec<(usize, usize)>,
    /// What the stickers show in every reachable state, in rising order.
    contents: Vec<Piece>,
}

impl Orbit {
    /// An orbit whose stickers and colours have no numbers yet.
    fn new(SlotOrbit { slots, twist_step, offsets }: SlotOrbit, sample: &State) -> Self {
        let modulus = slots.iter().fold(1, |all: usize, &slot| all.lcm(&sample.0[slot].modulus.into()));
        let twist_step = twist_step.gcd(&modulus);
        let mut places = Vec::new();
        for twist in (0..modulus).step_by(twist_step) {
            for (&slot, offset) in slots.iter().zip(&offsets) {
                places.push((slot, offset % twist_step + twist));
            }
        }
        let mut orbit = Self {
            slots,
            keys: 0..0,
            stickers: Vec::new(),
            stickers_per_slot: modulus / twist_step,
            colours: 0..0,
            twist_step,
            places,
            contents: Vec::new(),
        };
        orbit.contents = orbit.sorted_contents(sample);
        orbit
    }

    /// Fills this orbit's part of the shuffle of `transform`. `ranks` has each slot's place within its orbit.
    fn fill_shuffle(&self, transform: &Transform, ranks: &[usize], shuffle: &mut [u16]) {
        for (&sticker, &(slot, twist)) in self.stickers.iter().zip(&self.places) {
            let nth_of_slot = (twist + transform.twist(slot)) / self.twist_step % self.stickers_per_slot;
            let source = self.stickers[nth_of_slot * self.slots.len() + ranks[transform.source(slot)]];
            shuffle[sticker] = source as u16;
        }
    }

    fn shown(&self, state: &State) -> impl Iterator<Item = Piece> {
        self.places.iter().map(|&(slot, twist)| state.0[slot].twisted(twist))
    }

    fn sorted_contents(&self, state: &State) -> Vec<Piece> {
        let mut contents: Vec<Piece> = self.shown(state).collect();
        contents.sort_unstable();
        contents
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    all_orbits: Vec<Orbit>,
    pub(crate) keys: usize,
    pub(crate) stickers: usize,
    /// For each colour, the piece that shows it, twisted so that it does.
    pub(crate) colours: Vec<Piece>,
    /// The colour of a piece's next sticker.
    pub(crate) next_colour: Vec<u16>,
    /// For each sticker that is no key, the one before it in its slot.
    pub(crate) previous_sticker: Vec<u16>,
    /// Sticker `i` takes the colour of sticker `generator[i]`.
    pub(crate) generators: Vec<Perm>,
    sample: State,
}

impl Layout {
    /// The layout for the states that have, in each orbit, the pieces that `sample` has there.
    pub(crate) fn new(puzzle: &Puzzle, sample: &State) -> Self {
        let transforms = puzzle.generator_transforms();
        let mut all_orbits: Vec<Orbit> =
            orbits_of(puzzle, &transforms).into_iter().map(|orbit| Orbit::new(orbit, sample)).collect();

        // The key stickers and the colours are numbered first.
        let mut keys = 0;
        let mut colours = Vec::new();
        let mut next_colour = Vec::new();
        for orbit in &mut all_orbits {
            let mut own = orbit.contents.clone();
            own.dedup();
            // Bandages can hang on any piece, even one that never moves.
            if own.len() > 1 || puzzle.bandages.any() {
                orbit.keys = keys..keys + orbit.slots.len();
                orbit.colours = colours.len()..colours.len() + own.len();
                keys = orbit.keys.end;
                for piece in &own {
                    let next = own.partition_point(|&other| other < piece.twisted(orbit.twist_step));
                    next_colour.push((orbit.colours.start + next) as u16);
                }
                colours.extend(own);
            }
        }

        // The other stickers follow all keys.
        let mut stickers = keys;
        let mut previous_sticker = Vec::new();
        for orbit in all_orbits.iter_mut().filter(|orbit| !orbit.keys.is_empty()) {
            let others = orbit.places.len() - orbit.slots.len();
            orbit.stickers = orbit.keys.clone().chain(stickers..stickers + others).collect();
            previous_sticker.extend(orbit.stickers[..others].iter().map(|&sticker| sticker as u16));
            stickers += others;
        }

        let mut ranks = vec![0; puzzle.slots()];
        for orbit in &all_orbits {
            for (rank, &slot) in orbit.slots.iter().enumerate() {
                ranks[slot] = rank;
            }
        }
        let shuffle = |transform: &Transform| {
            let mut shuffle = vec![0; stickers];
            for orbit in &all_orbits {
                orbit.fill_shuffle(transform, &ranks, &mut shuffle);
            }
            shuffle
        };
        let generators = transforms.iter().map(shuffle).collect();
        Self {
            all_orbits,
            keys,
            stickers,
            colours,
            next_colour,
            previous_sticker,
            generators,
            sample: sample.clone(),
        }
    }

    /// The orbits that have stickers.
    pub(crate) fn orbits(&self) -> impl Iterator<Item = &Orbit> {
        self.all_orbits.iter().filter(|orbit| !orbit.keys.is_empty())
    }

    /// An orbit in which no moves can turn the pieces of `state` into those of the sample.
    pub(crate) fn mismatch(&self, state: &State) -> Option<&Orbit> {
        self.all_orbits.iter().find(|orbit| orbit.sorted_contents(state) != orbit.contents)
    }

    /// The stickers of a state that has no mismatch.
    pub(crate) fn encode(&self, state: &State) -> Colouring {
        let mut colouring = vec![0; self.stickers];
        for orbit in self.orbits() {
            let own = &self.colours[orbit.colours.clone()];
            for (&sticker, piece) in orbit.stickers.iter().zip(orbit.shown(state)) {
                colouring[sticker] =
                    (orbit.colours.start + own.partition_point(|&other| other < piece)) as u16;
            }
        }
        colouring
    }

    /// Stickers that depend on the layout alone, and not on the sample that it was made from. They may be no state.
    pub(crate) fn sorted(&self) -> Colouring {
        let mut colouring = vec![0; self.stickers];
        for orbit in self.orbits() {
            for (&sticker, colour) in orbit.stickers.iter().zip(orbit.colours.clone().cycle()) {
                colouring[sticker] = colour as u16;
            }
        }
        colouring
    }

    /// Whether each key sticker has a colour of its own orbit.
    pub(crate) fn has_colours(&self, colour: impl Fn(usize) -> u16) -> bool {
        self.orbits().all(|orbit| orbit.keys.clone().all(|key| orbit.colours.contains(&colour(key).into())))
    }

    /// The state with these stickers. Only the keys are read.
    pub(crate) fn decode(&self, colouring: &[u16]) -> State {
        let mut state = self.sample.clone();
        for orbit in self.orbits() {
            for (key, &(slot, twist)) in orbit.keys.clone().zip(&orbit.places) {
                let piece = self.colours[usize::from(colouring[key])];
                state.0[slot] =
                    piece.twisted(usize::from(piece.modulus) - twist % usize::from(piece.modulus));
            }
        }
        state
    }

    /// The colours of one piece, starting with `colour`.
    pub(crate) fn colours_of_piece(&self, colour: u16) -> impl Iterator<Item = u16> {
        std::iter::successors(Some(colour), move |&last| {
            Some(self.next_colour[usize::from(last)]).filter(|&next| next != colour)
        })
    }
}
