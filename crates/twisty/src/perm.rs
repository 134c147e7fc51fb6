//! Permutations as lists of images.

pub(crate) type Perm = Vec<u16>;

pub(crate) fn identity(points: usize) -> Perm {
    (0..points).map(|point| point as u16).collect()
}

/// `i ↦ outer[inner[i]]`. With a state as `outer`, this makes the move `inner`.
pub(crate) fn compose(outer: &[u16], inner: &[u16]) -> Perm {
    inner.iter().map(|&point| outer[usize::from(point)]).collect()
}

pub(crate) fn inverse(perm: &[u16]) -> Perm {
    let mut inverse = vec![0; perm.len()];
    for (point, &image) in perm.iter().enumerate() {
        inverse[usize::from(image)] = point as u16;
    }
    inverse
}

/// Each cycle's least point and length, fixed points included.
pub(crate) fn cycles(perm: &[u16]) -> impl Iterator<Item = (usize, usize)> {
    let mut seen = vec![false; perm.len()];
    (0..perm.len()).filter_map(move |first| {
        let mut point = first;
        let mut length = 0;
        while !seen[point] {
            seen[point] = true;
            point = perm[point].into();
            length += 1;
        }
        (length > 0).then_some((first, length))
    })
}

pub(crate) fn cycle_lengths(perm: &[u16]) -> impl Iterator<Item = usize> {
    cycles(perm).map(|(_, length)| length)
}

pub(crate) fn is_odd(perm: &[u16]) -> bool {
    (perm.len() - cycles(perm).count()) % 2 == 1
}

/// What `perm` does to `points`, which are in rising order and which it keeps among themselves.
pub(crate) fn restricted(perm: &[u16], points: &[usize]) -> Perm {
    points
        .iter()
        .map(|&point| points.partition_point(|&other| other < usize::from(perm[point])) as u16)
        .collect()
}

/// The orbits of all points, each in rising order.
pub(crate) fn orbits(generators: &[Perm], points: usize) -> Vec<Vec<usize>> {
    let mut seen = vec![false; points];
    let mut orbits = Vec::new();
    for first in 0..points {
        if seen[first] {
            continue;
        }
        seen[first] = true;
        let mut orbit = Vec::new();
        let mut waiting = vec![first];
        while let Some(point) = waiting.pop() {
            orbit.push(point);
            for generator in generators {
                let image = usize::from(generator[point]);
                if !seen[image] {
                    seen[image] = true;
                    waiting.push(image);
                }
            }
        }
        orbit.sort_unstable();
        orbits.push(orbit);
    }
    orbits
}

/// `classes`, with as few of them merged as it takes for each pair of places to have one. The least names them.
pub(crate) fn joined(classes: &[u16], pairs: impl IntoIterator<Item = (usize, u16)>) -> Vec<u16> {
    let mut classes = classes.to_vec();
    for (first, second) in pairs {
        let (a, b) = (classes[first], classes[usize::from(second)]);
        if a == b {
            continue;
        }
        for class in &mut classes {
            *class = if *class == a.max(b) { a.min(b) } else { *class };
        }
    }
    classes
}
