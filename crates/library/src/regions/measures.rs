//! What is said of a division.

use deosil_base::wording::{counted, grouped, printable};
use serde::Serialize;

/// As many as there are letters and digits to name them by.
pub(super) const MAX_SHOWN_PARTS: usize = 62;

/// The cut and the parts of a division.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// The number of edges between parts.
    pub cut: usize,
    /// The parts, in order.
    pub parts: Vec<Part>,
    /// The weight of the cut, if the map's edges have weights.
    pub cut_weight: Option<u64>,
}

/// One part of a division.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Part {
    /// Its number of cells.
    pub cells: usize,
    /// Their weight.
    pub weight: u64,
    /// How far that lies above its ideal, as a fraction of the ideal.
    pub deviation: f64,
}

impl Measures {
    pub(super) fn new(verdict: &deosil_regions::Report) -> Self {
        let part = |part: &deosil_regions::Part| Part {
            cells: part.cells,
            weight: part.weight,
            deviation: part.deviation,
        };
        Self {
            cut: verdict.cut,
            parts: verdict.parts.iter().map(part).collect(),
            cut_weight: verdict.cut_weight,
        }
    }

    pub(super) fn cut_in_words(&self) -> String {
        let edges = counted(self.cut, "edge");
        match self.cut_weight {
            Some(weight) => format!("a cut of {edges} that weigh {}", grouped(weight)),
            None => format!("a cut of {edges}"),
        }
    }

    /// A row for each part, with the columns that tell something.
    pub(super) fn table(&self, name: impl Fn(usize) -> String) -> String {
        let has_weights = self.parts.iter().any(|part| part.weight != part.cells as u64);
        let deviates = has_weights || self.parts.iter().any(|part| part.deviation != 0.0);
        let row = |name: &str, cells: &str, weight: &str, deviation: &str| {
            let weight = if has_weights { format!(" {weight:>13}") } else { String::new() };
            let deviation = if deviates { format!(" {deviation:>10}") } else { String::new() };
            format!("{:<6} {cells:>9}{weight}{deviation}\n", printable(name))
        };
        let mut text = row("Part", "Cells", "Weight", "Deviation");
        for (number, part) in self.parts.iter().enumerate().take(MAX_SHOWN_PARTS) {
            let deviation = format!("{:+.3}%", 100.0 * part.deviation);
            text += &row(&name(number), &grouped(part.cells), &grouped(part.weight), &deviation);
        }
        if self.parts.len() > MAX_SHOWN_PARTS {
            text +=
                &format!("and {} more, which --json lists\n", grouped(self.parts.len() - MAX_SHOWN_PARTS));
        }
        text
    }
}
