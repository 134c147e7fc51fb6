//! Where sets of states are kept.

mod filter;
mod frontier;
mod hash;
mod key_set;
mod memory;

use std::io::{self, Read, Write};

pub(crate) use filter::{Filter, FilterView, Shape};
pub(crate) use frontier::Frontier;
pub(crate) use hash::hash;
pub(crate) use key_set::KeySet;
pub(crate) use memory::{Huge, Words, prefetch, prefetch_to_write};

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
