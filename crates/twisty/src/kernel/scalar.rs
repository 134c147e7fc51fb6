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
        child.iter_mut().zip(shuffle).for_each(|(byte, &source)| *byte = state[source.into() as usize]);
        match signatures {
            None => sink.take(&child, child.len(), &[Choice::IDENTITY]),
            Some(signatures) => {
                let (image, choice) = least_image(&child, signatures);
                sink.take(&image, image.len(), &[choice]);
            }
        }
    }
}

fn least_image(state: &[u8], signatures: &Signatures) -> (Vec<u8>, Choice) {
    let rank = |symmetry: usize| {
        let part = |&(key, row): &(usize, usize)| {
            signatures.tables[symmetry / 64][row + usize::from(state[key])].0[symmetry % 64]
        };
        let (shuffle, colours) = signatures.maps_of(symmetry, state.len());
        let image: Vec<u8> =
            shuffle.iter().map(|&source| colours[usize::from(state[usize::from(source)])]).collect();
        (signatures.reads.iter().map(part).fold(0, u8::wrapping_add), image, symmetry as u8)
    };
    let mut images: Vec<(u8, Vec<u8>, u8)> = (0..signatures.symmetries).map(rank).collect();
    images.sort();
    let ties = images.iter().filter(|(_, image, _)| *image == images[0].1).count() as u8;
    let (_, image, symmetry) = images.swap_remove(0);
    (image, Choice { symmetry, ties })
}
