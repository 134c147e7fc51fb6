//! A whole sphere as bytes, for a checkpoint. It may be in the middle of a layer.

use std::io::{self, Read, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Bin, LayerSize, Sphere};
use crate::tables::{KeySet, read_numbers, write_numbers};

impl Sphere {
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write_numbers(out, &[self.parents_done.load(Ordering::Relaxed) as u64, self.sizes.len() as u64])?;
        for size in &self.sizes {
            write_numbers(out, &[size.keys as u64, size.states])?;
        }
        for bin in &self.bins {
            let bin = bin.lock();
            write_numbers(out, &[bin.keys.len() as u64, bin.last_turns.len() as u64, bin.new_states])?;
            out.write_all(bytemuck::cast_slice(&bin.layer_ends))?;
            out.write_all(bytemuck::cast_slice(&bin.last_turns))?;
            for keys in bin.keys.chunks() {
                out.write_all(keys)?;
            }
        }
        Ok(())
    }

    /// Becomes the sphere that [`Self::write`] wrote.
    pub(crate) fn read(&mut self, input: &mut dyn Read) -> io::Result<()> {
        let [parents_done, layers] = read_numbers(input)?;
        self.sizes.clear();
        for _ in 0..layers {
            let [keys, states] = read_numbers(input)?;
            self.sizes.push(LayerSize { keys: keys as usize, states });
        }
        self.parents_done = AtomicUsize::new(parents_done as usize);
        self.frontier = OnceLock::new();
        self.bytes = AtomicUsize::new(0);
        let mut key = vec![0; self.key_width];
        for slot in &mut self.bins {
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
            *slot.get_mut() = bin;
        }
        Ok(())
    }
}
