//! The families of Cayley graphs that researchers study.

use deosil_base::{Error, Result};

use crate::model::{Draft, Puzzle, Transform};

/// Each size of flip is a move, and a definition has at most so many.
const MAX_PANCAKES: usize = 1000;
const MAX_LOOP: usize = 10_000;

/// `Pk` flips the top `k` pancakes. A burnt one has two sides.
pub(super) fn pancakes(name: &str, size: usize, are_burnt: bool) -> Result<Puzzle> {
    let least = if are_burnt { 1 } else { 2 };
    let mut draft = one_set(name, "pancakes", size, least..=MAX_PANCAKES, 1 + usize::from(are_burnt))?;
    for count in least..=size {
        add_generator(&mut draft, &format!("P{count}"), flip(count))?;
    }
    draft.finish()
}

/// `L` shifts all to the left, `R` is its inverse, and `X` exchanges the first two.
pub(super) fn lrx(name: &str, size: usize) -> Result<Puzzle> {
    let mut draft = one_set(name, "pieces", size, 2..=MAX_LOOP, 1)?;
    add_generator(&mut draft, "L", shift(size, 1))?;
    add_generator(&mut draft, "X", flip(2))?;
    let mut right = draft.identity();
    shift(size, size - 1)(&mut right);
    draft.add_move("R", right)?;
    draft.finish()
}

/// `R` slides the loop, and `F` reverses the first `turntable` pieces.
pub(super) fn topspin(name: &str, size: usize, turntable: usize) -> Result<Puzzle> {
    let mut draft = one_set(name, "pieces", size, 2..=MAX_LOOP, 1)?;
    if !(2..=size).contains(&turntable) {
        return Err(Error::new(format!("the turntable of {name} must hold from 2 to {size} pieces")));
    }
    add_generator(&mut draft, "R", shift(size, size - 1))?;
    add_generator(&mut draft, "F", flip(turntable))?;
    draft.finish()
}

fn one_set(
    name: &str,
    set: &str,
    size: usize,
    sizes: std::ops::RangeInclusive<usize>,
    twists: usize,
) -> Result<Draft> {
    if !sizes.contains(&size) {
        let message =
            format!("the size of {name} is outside the limits of {} and {}", sizes.start(), sizes.end());
        return Err(if size > *sizes.end() { Error::limit(message) } else { Error::new(message) });
    }
    let mut draft = Draft::new(name);
    draft.add_set(set, size, twists)?;
    Ok(draft)
}

fn add_generator(draft: &mut Draft, name: &str, fill: impl Fn(&mut Transform)) -> Result<()> {
    let mut transform = draft.identity();
    fill(&mut transform);
    let index = draft.add_move(name, transform)?;
    draft.make_generator(index);
    Ok(())
}

/// Reverses the first `count` pieces, and turns each over if it has sides.
fn flip(count: usize) -> impl Fn(&mut Transform) {
    move |transform| (0..count).for_each(|slot| transform.set(slot, count - 1 - slot, 1))
}

/// Each slot takes the piece that lies `by` further on.
fn shift(size: usize, by: usize) -> impl Fn(&mut Transform) {
    move |transform| (0..size).for_each(|slot| transform.set(slot, (slot + by) % size, 0))
}
