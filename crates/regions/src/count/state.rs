//! What a division looks like on the frontier: the part of each slot, which slots are already joined into one
//! piece, and the size of each part.
//!
//! A key numbers pieces and parts as they first appear, so states that differ only in names are equal. For each
//! slot it has one code: an earlier piece, a new piece of an earlier part, or a new part with its size.

use super::frontier::{SLOTS, Step};

const UNNAMED: u8 = u8::MAX;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Key([u64; 2]);

impl Key {
    /// Sixteen bits that depend on the whole key.
    pub(super) fn mixed(self) -> usize {
        ((self.0[0] ^ self.0[1].rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    /// For each slot.
    pieces: [u8; SLOTS],
    /// For each piece.
    parts: [u8; SLOTS],
    /// For each part.
    sizes: [u16; SLOTS],
    piece_count: usize,
    part_count: usize,
}

pub(super) struct Rules {
    size: u16,
    parts: usize,
    size_bits: u32,
    /// Whether the slots lie in a row on a plane, so that paths between them cannot cross.
    is_planar: bool,
}

/// Before slot `n` there are at most `n` pieces and `n` parts, so its code is at most `2n`.
fn code_bits(slot: usize) -> u32 {
    usize::BITS - (2 * slot).leading_zeros()
}

impl Rules {
    pub(super) fn new(size: usize, parts: usize, is_planar: bool) -> Self {
        Self { size: size as u16, parts, size_bits: usize::BITS - (size - 1).leading_zeros(), is_planar }
    }

    pub(super) fn fits_key(&self, width: usize) -> bool {
        (0..width).map(code_bits).sum::<u32>() + self.size_bits * width.min(self.parts) as u32 <= u128::BITS
    }

    /// Shows `found` the state after each way to place the cell of `step`, when `placed` cells have gone before.
    pub(super) fn successors<E>(
        &self,
        key: Key,
        step: &Step,
        placed: usize,
        mut found: impl FnMut(Key) -> Result<(), E>,
    ) -> Result<(), E> {
        let state = self.decode(key, step.width);
        let open_cells: usize = state.sizes[..state.part_count].iter().map(|&size| usize::from(size)).sum();
        let finished_parts = (placed - open_cells) / usize::from(self.size);
        let may_open = finished_parts + state.part_count < self.parts;
        for part in
            (0..state.part_count + usize::from(may_open)).filter(|&part| state.sizes[part] < self.size)
        {
            // The cell starts a new piece, which takes in the pieces of its part that it touches.
            let piece = state.piece_count as u8;
            let mut next = state;
            next.pieces[step.width] = piece;
            next.parts[state.piece_count] = part as u8;
            next.sizes[part] += 1;
            for joined in step.touched.iter().map(|&slot| state.pieces[slot]) {
                if usize::from(state.parts[usize::from(joined)]) == part {
                    next.pieces = next.pieces.map(|other| if other == joined { piece } else { other });
                }
            }
            if let Some(key) = self.encode(&next, step) {
                found(key)?;
            }
        }
        Ok(())
    }

    fn decode(&self, key: Key, width: usize) -> State {
        let mut bits = u128::from(key.0[0]) | u128::from(key.0[1]) << 64;
        let mut read = |count: u32| {
            let value = bits as usize & ((1 << count) - 1);
            bits >>= count;
            value
        };
        let mut state = State::default();
        for slot in 0..width {
            let code = read(code_bits(slot));
            state.pieces[slot] = code.min(state.piece_count) as u8;
            if let Some(part) = code.checked_sub(state.piece_count) {
                state.parts[state.piece_count] = part as u8;
                state.piece_count += 1;
                if part == state.part_count {
                    state.sizes[part] = read(self.size_bits) as u16 + 1;
                    state.part_count += 1;
                }
            }
        }
        state
    }

    /// The key on the next frontier, unless the state has no future.
    fn encode(&self, state: &State, step: &Step) -> Option<Key> {
        let mut piece_names = [UNNAMED; SLOTS];
        let mut part_names = [UNNAMED; SLOTS];
        let mut pieces = 0;
        let mut parts = 0;
        // The parts that are in several pieces, as bits.
        let mut split_parts = 0u32;
        let mut bits = 0u128;
        let mut used = 0;
        let mut write = |value: u16, count: u32| {
            bits |= u128::from(value).wrapping_shl(used);
            used += count;
        };
        for (slot, &old) in step.kept.iter().enumerate() {
            let piece = usize::from(state.pieces[old]);
            let part = usize::from(state.parts[piece]);
            if piece_names[piece] != UNNAMED {
                write(piece_names[piece].into(), code_bits(slot));
                continue;
            }
            write((pieces + part_names[part].min(parts)).into(), code_bits(slot));
            piece_names[piece] = pieces;
            pieces += 1;
            if part_names[part] == UNNAMED {
                write(state.sizes[part] - 1, self.size_bits);
                part_names[part] = parts;
                parts += 1;
            } else {
                split_parts |= 1 << part;
            }
        }
        // A piece that leaves the frontier must be the whole of its part.
        for slot in step.touched.iter().copied().chain([step.width]) {
            let piece = state.pieces[slot];
            let part = state.parts[usize::from(piece)];
            let is_sibling = |&other: &u8| other != piece && state.parts[usize::from(other)] == part;
            if piece_names[usize::from(piece)] == UNNAMED
                && (state.sizes[usize::from(part)] < self.size
                    || state.pieces[..=step.width].iter().any(is_sibling))
            {
                return None;
            }
        }
        if split_parts != 0 && !self.can_join_up(state, step, split_parts) {
            return None;
        }
        Some(Key([bits as u64, (bits >> 64) as u64]))
    }

    /// Whether the parts that are in pieces may still join up within their size, and without crossing.
    fn can_join_up(&self, state: &State, step: &Step, mut split_parts: u32) -> bool {
        let piece_at = |slot: usize| state.pieces[step.kept[slot]];
        let slots_where = |holds: &dyn Fn(u8) -> bool| {
            (0..step.kept.len()).fold(0u32, |set, slot| set | u32::from(holds(piece_at(slot))) << slot)
        };
        let mut bridges = [Bridge::default(); SLOTS];
        let mut count = 0;
        while split_parts != 0 {
            let part = split_parts.trailing_zeros() as u8;
            split_parts &= split_parts - 1;
            let whole = slots_where(&|piece| state.parts[usize::from(piece)] == part);
            let room = self.size - state.sizes[usize::from(part)];
            let of_other_parts = count;
            let mut left = whole;
            while left != 0 {
                let piece = piece_at(left.trailing_zeros() as usize);
                let own = slots_where(&|other| other == piece);
                left &= !own;
                let bridge = Bridge { from: own, to: whole & !own };
                if !slots(bridge.from).any(|a| slots(bridge.to).any(|b| step.gaps[a][b] <= room)) {
                    return false;
                }
                if self.is_planar && bridges[..of_other_parts].iter().any(|&other| bridge.must_cross(other)) {
                    return false;
                }
                bridges[count] = bridge;
                count += 1;
            }
        }
        true
    }
}

fn slots(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if set == 0 {
            return None;
        }
        let slot = set.trailing_zeros() as usize;
        set &= set - 1;
        Some(slot)
    })
}

/// A path that is still needed, from a slot of one piece to a slot of the rest of its part. Both are sets of bits.
#[derive(Clone, Copy, Default)]
struct Bridge {
    from: u32,
    to: u32,
}

impl Bridge {
    /// Whether, whichever slots this joins, one end of `other` lies wholly between them and the other wholly outside.
    fn must_cross(self, other: Self) -> bool {
        slots(self.from).all(|a| {
            slots(self.to).all(|b| {
                let between = (1u32 << a.max(b)) - (1 << a.min(b));
                (other.from & !between == 0 && other.to & between == 0)
                    || (other.to & !between == 0 && other.from & between == 0)
            })
        })
    }
}
