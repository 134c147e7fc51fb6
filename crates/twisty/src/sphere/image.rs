//! A whole sphere as bytes, for a checkpoint. It may be in the middle of a layer.

use std::io::{self, Read, Write};
use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use super::{Bin, Sphere};
use crate::tables::{KeySet, read_numbers, write_numbers};

impl Sphere {
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write_numbers(out, &[self.parents_done.load(Ordering::Relaxed) as u64, self.sizes.len() as u64])?;
        self.sizes.iter().try_for_each(|&(keys, states)| write_numbers(out, &[keys as u64, states]))?;
        (0..self.bins.len()).map(|bin| self.lock(bin)).try_for_each(|bin| {
            write_numbers(out, &[bin.keys.len() as u64, bin.last_turns.len() as u64, bin.new_states])?;
            out.write_all(bytemuck::cast_slice(&bin.layer_ends))?;
            out.write_all(bytemuck::cast_slice(&bin.last_turns))?;
            bin.keys.chunks().try_for_each(|keys| out.write_all(keys))
        })
    }

    /// Becomes the sphere that [`Self::write`] wrote.
    pub(crate) fn read(&mut self, input: &mut dyn Read) -> io::Result<()> {
        let [parents_done, layers] = read_numbers(input)?;
        let size = |_| read_numbers(input).map(|[keys, states]| (keys as usize, states));
        self.sizes = (0..layers).map(size).collect::<io::Result<_>>()?;
        (self.parents_done, self.frontier, self.bytes) =
            ((parents_done as usize).into(), OnceLock::new(), 0.into());
        let mut key = vec![0; self.key_width];
        for at in 0..self.bins.len() {
            let [keys, last_turns, new_states] = read_numbers(input)?;
            let mut bin = Bin {
                keys: KeySet::new(self.key_width),
                last_turns: vec![0; last_turns as usize],
                layer_ends: vec![0; self.sizes.len()],
                new_states,
            };
            input.read_exact(bytemuck::cast_slice_mut(&mut bin.layer_ends))?;
            input.read_exact(bytemuck::cast_slice_mut(&mut bin.last_turns))?;
            for _ in 0..keys {
                input.read_exact(&mut key)?;
                bin.keys.insert(&key);
            }
            self.bytes.fetch_add(bin.bytes(), Ordering::Relaxed);
            *self.lock(at) = bin;
        }
        Ok(())
    }
}
