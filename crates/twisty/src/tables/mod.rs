//! Where sets of states are kept.

mod filter;
mod frontier;
mod hash;
mod key_set;
mod memory;
mod pages;

use std::io::{self, Read, Write};

use deosil_base::{Budget, Record, Stop};

pub(crate) use filter::{Filter, FilterView, Shape};
pub(crate) use frontier::Frontier;
pub(crate) use hash::hash;
pub(crate) use key_set::KeySet;
pub(crate) use memory::{Huge, Words, prefetch, prefetch_to_write};

/// A load looks at the clock after each so many bytes. With more, it overruns the time limit further.
const PIECE_BYTES: usize = 64 << 20;

/// Reads a record from the cache into `table`, and says whether it was sound and of just that size.
pub(crate) fn read_body(record: &mut Record, table: &mut [u8], budget: &Budget) -> Result<bool, Stop> {
    for piece in table.chunks_mut(PIECE_BYTES) {
        budget.check()?;
        if record.body.read_exact(piece).is_err() {
            return Ok(false);
        }
    }
    // The cache may find damage only on reaching the end of the body.
    Ok(matches!(record.body.read(&mut [0]), Ok(0)))
}

/// Like the tables beside them, numbers are written in the machine's byte order.
pub(crate) fn write_numbers(out: &mut dyn Write, numbers: &[u64]) -> io::Result<()> {
    out.write_all(bytemuck::cast_slice(numbers))
}

/// Fails unless what was read `is_sound`.
pub(crate) fn require(is_sound: bool) -> io::Result<()> {
    if is_sound { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
}

pub(crate) fn read_numbers<const COUNT: usize>(input: &mut dyn Read) -> io::Result<[u64; COUNT]> {
    let mut numbers = [0; COUNT];
    input.read_exact(bytemuck::cast_slice_mut(&mut numbers[..]))?;
    Ok(numbers)
}
