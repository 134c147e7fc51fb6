//! Settlers' Training, without simulating it.
//!
//! The weakest soldier is the last to reach the top. Each soldier `i` places above him needs
//! `k - rank` trainings, and those below can follow only one training apart.

use deosil_base::Result;
use fastrand::Rng;

use crate::reader::Reader;

const MAX: usize = 100;

pub(crate) fn solve(reader: &mut Reader<'_>) -> Result<String> {
    let soldiers = reader.count("the number of soldiers", 1..=MAX)?;
    let top = reader.number("the top rank", 1..=MAX)?;
    let mut ranks: Vec<usize> = Vec::new();
    reader.repeat(soldiers, |reader| {
        let rank = reader.number("a rank", 1..=top)?;
        if let Some(before) = ranks.last().filter(|&&before| before > rank) {
            return Err(reader
                .source
                .error(reader.last, format!("the ranks must be sorted, but {rank} follows {before}")));
        }
        ranks.push(rank);
        Ok(())
    })?;
    let coins =
        ranks.iter().enumerate().filter(|&(_, &rank)| rank < top).map(|(i, rank)| top - rank + i).max();
    Ok(format!("{}\n", coins.unwrap_or(0)))
}

fn army(top: usize, mut ranks: Vec<usize>) -> String {
    ranks.sort_unstable();
    let ranks: Vec<String> = ranks.iter().map(usize::to_string).collect();
    format!("{} {top}\n{}\n", ranks.len(), ranks.join(" "))
}

pub(crate) fn edge_cases() -> Vec<String> {
    vec![
        army(1, vec![1]),
        army(MAX, vec![1]),
        army(MAX, vec![MAX; MAX]),
        army(MAX, vec![1; MAX]),
        army(MAX, (1..=MAX).collect()),
    ]
}

pub(crate) fn random(rng: &mut Rng) -> String {
    let top = rng.usize(1..=MAX);
    army(top, (0..rng.usize(1..=MAX)).map(|_| rng.usize(1..=top)).collect())
}
