//! A whole sphere as bytes, for a checkpoint. It may be in the middle of a layer.

use std::io::{self, Read, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Bin, LayerSize, Sphere, bin_of};
use crate::space::Space;
use crate::tables::{KeySet, hash, read_numbers, require, write_numbers};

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

    /// Becomes the sphere that [`Self::write`] wrote, whose layers must stand for `counts` states.
    pub(crate) fn read(
        &mut self,
        input: &mut dyn Read,
        space: &Space,
        counts: &[u64],
        most_bytes: usize,
    ) -> io::Result<()> {
        let [parents_done, layers] = read_numbers(input)?;
        require(layers == counts.len() as u64)?;
        self.sizes.clear();
        for &count in counts {
            let [keys, states] = read_numbers(input)?;
            require(states == count && keys <= states)?;
            self.sizes.push(LayerSize { keys: keys as usize, states });
        }
        // Threads count past the last parent.
        self.parents_done = AtomicUsize::new(parents_done.min(self.keys_at(self.depth()) as u64) as usize);
        self.frontier = OnceLock::new();
        self.bytes = AtomicUsize::new(0);
        let mut keys_by_layer = vec![0; counts.len()];
        for number in 0..self.bins.len() {
            let bin = self.read_bin(input, space, number)?;
            for (depth, keys) in keys_by_layer.iter_mut().enumerate() {
                *keys += bin.layer(depth).len();
            }
            self.bytes.fetch_add(bin.bytes(), Ordering::Relaxed);
            if self.bytes() > most_bytes {
                return Err(io::ErrorKind::OutOfMemory.into());
            }
            *self.bins[number].get_mut() = bin;
        }
        require(self.sizes.iter().map(|size| size.keys).eq(keys_by_layer))
    }

    fn read_bin(&self, input: &mut dyn Read, space: &Space, number: usize) -> io::Result<Bin> {
        let [keys, last_turns, new_states] = read_numbers(input)?;
        require(keys <= KeySet::MAX_LEN as u64 && last_turns <= keys)?;
        let mut bin = Bin {
            keys: KeySet::new(self.key_width),
            last_turns: vec![0; last_turns as usize],
            layer_ends: vec![0; self.sizes.len()],
            new_states,
        };
        input.read_exact(bytemuck::cast_slice_mut(&mut bin.layer_ends))?;
        input.read_exact(bytemuck::cast_slice_mut(&mut bin.last_turns))?;
        let outermost = bin.layer(self.depth());
        require(bin.layer_ends.is_sorted() && outermost.end as u64 <= keys)?;
        require(last_turns == keys - outermost.start as u64)?;
        let new_keys = keys - outermost.end as u64;
        require((new_keys..=new_keys * space.symmetries.len().max(1) as u64).contains(&new_states))?;
        let mut key = vec![0; self.key_width];
        for _ in 0..keys {
            input.read_exact(&mut key)?;
            let hash = hash(&key);
            require(space.layout.has_colours(|sticker| space.kernel.colour(&key, sticker)))?;
            let (_, is_new) = bin.keys.insert_hashed(&key, hash);
            require(is_new && bin_of(hash) == number)?;
        }
        Ok(bin)
    }
}
