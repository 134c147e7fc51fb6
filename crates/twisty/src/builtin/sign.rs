//! SiGN notation, for the moves that are too many to list: `3R`, `3Rw`, `r`, `2-3Rw` and `Rv`.

use std::ops::Range;

use super::solid::{Face, Slab, Vector, are_neighbours, sum};

/// The faces of a puzzle whose layers lie alike under each.
pub(super) struct Layers<'a> {
    pub(super) faces: &'a [Face],
    /// How many turns make a whole circle.
    pub(super) folds: usize,
    /// The heights between the layers, from the face down.
    pub(super) cuts: &'a [f64],
}

impl Layers<'_> {
    pub(super) fn read(&self, name: &str) -> Option<Slab> {
        if let Some(grip) = name.strip_suffix('v') {
            return self.rotation(grip);
        }
        let (numbers, family) = name.split_at(name.find(char::is_alphabetic)?);
        let (face, is_wide) = match family.strip_suffix('w') {
            Some(face) => (face.to_owned(), true),
            None if !family.contains(char::is_uppercase) => (family.to_ascii_uppercase(), true),
            None => (family.to_owned(), false),
        };
        let (first, last) = match numbers.split_once('-') {
            Some((first, last)) => (layer(first)?, layer(last)?),
            None if numbers.is_empty() => (1, if is_wide { 2 } else { 1 }),
            None if is_wide => (1, layer(numbers)?),
            None => (layer(numbers)?, layer(numbers)?),
        };
        self.slab(&face, first, last)
    }

    /// The layers from `first` to `last`, counted from 1 at `face`.
    pub(super) fn slab(&self, face: &str, first: usize, last: usize) -> Option<Slab> {
        Some(Slab::new(self.axis(face)?, self.folds, self.heights(first, last)?))
    }

    /// The whole puzzle, about a face such as `U`, an edge such as `UF` or `U_F`, or a corner.
    pub(super) fn rotation(&self, grip: &str) -> Option<Slab> {
        if let Some(axis) = self.axis(grip) {
            return Some(Slab::whole(axis, self.folds));
        }
        let names: Vec<&str> = if grip.contains('_') {
            grip.split('_').collect()
        } else {
            grip.split_inclusive(|_| true).collect()
        };
        let axes: Vec<Vector> = names.iter().map(|name| self.axis(name)).collect::<Option<_>>()?;
        let meet = |at: usize| axes[..at].iter().all(|&other| are_neighbours(self.faces, axes[at], other));
        let is_grip = (2..=3).contains(&axes.len()) && (1..axes.len()).all(meet);
        is_grip.then(|| Slab::whole(sum(axes.iter().copied()), axes.len()))
    }

    fn axis(&self, face: &str) -> Option<Vector> {
        self.faces.iter().find(|(name, _)| *name == face).map(|&(_, axis)| axis)
    }

    fn heights(&self, first: usize, last: usize) -> Option<Range<f64>> {
        if first > last || last > self.cuts.len() + 1 {
            return None;
        }
        let top = if first == 1 { f64::INFINITY } else { self.cuts[first - 2] };
        Some(self.cuts.get(last - 1).copied().unwrap_or(f64::NEG_INFINITY)..top)
    }
}

fn layer(digits: &str) -> Option<usize> {
    digits.parse().ok().filter(|&layer| layer > 0 && !digits.starts_with('+'))
}
