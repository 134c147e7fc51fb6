//! The kernel one byte at a time: the path for states wider than any vector, and the reference for the rest.

use super::signature::Signatures;
use super::{Choice, Sink};

pub(super) fn run<Index: Copy + Into<u32>>(
    state: &[u8],
    shuffles: &[Index],
    signatures: Option<&Signatures>,
    sink: &mut impl Sink,
) {
    let mut child = vec![0; state.len()];
    for shuffle in shuffles.chunks_exact(state.len()) {
        pick(state, shuffle, &mut child);
        match signatures {
            None => sink.take(&child, child.len(), &[Choice::IDENTITY]),
            Some(signatures) => {
                let (image, choice) = least_image(&child, signatures);
                sink.take(&image, image.len(), &[choice]);
            }
        }
    }
}

/// `picked[i] = from[indices[i]]`.
#[inline(always)]
pub(super) fn pick<Index: Copy + Into<u32>>(from: &[u8], indices: &[Index], picked: &mut [u8]) {
    for (byte, &source) in picked.iter_mut().zip(indices) {
        *byte = from[source.into() as usize];
    }
}

/// The order of the fields is the order in which images are preferred.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Image {
    signature: u8,
    state: Vec<u8>,
    symmetry: u8,
}

fn least_image(state: &[u8], signatures: &Signatures) -> (Vec<u8>, Choice) {
    let image = |symmetry: usize| {
        let table = &signatures.tables[symmetry / 64];
        let part = |&(key, row): &(usize, usize)| table[row + usize::from(state[key])].0[symmetry % 64];
        let (shuffle, colours) = signatures.maps_of(symmetry, state.len());
        Image {
            signature: signatures.reads.iter().map(part).fold(0, u8::wrapping_add),
            state: shuffle.iter().map(|&source| colours[usize::from(state[usize::from(source)])]).collect(),
            symmetry: symmetry as u8,
        }
    };
    let mut images: Vec<Image> = (0..signatures.symmetries).map(image).collect();
    images.sort();
    let ties = images.iter().filter(|image| image.state == images[0].state).count() as u8;
    let least = images.swap_remove(0);
    (least.state, Choice { symmetry: least.symmetry, ties })
}
