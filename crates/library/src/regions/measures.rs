//! What is said of a division.

use deosil_base::wording::{counted, grouped, printable};
use deosil_regions::{Decimal, Map};
use serde::Serialize;

use super::terms::Terms;

/// As many as there are letters and digits to name them by.
pub(super) const MAX_SHOWN_PARTS: usize = 62;
/// A longer name pushes only its own row aside.
const WIDEST_NAME: usize = 40;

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
    /// Their weight, in units of the map's last decimal place.
    #[serde(skip)]
    pub weight: u64,
    /// Their weight as the map writes it. JSON calls this `weight`.
    #[serde(rename = "weight")]
    pub amount: Decimal,
    /// How far that lies above its ideal, as a fraction of the ideal.
    pub deviation: f64,
    /// Each of their weights, if several are balanced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub weights: Vec<Decimal>,
    /// The deviation of each of those.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deviations: Vec<f64>,
}

impl Measures {
    pub(super) fn new(map: &Map, verdict: &deosil_regions::Report) -> Self {
        let part = |(number, part): (usize, &deosil_regions::Part)| {
            let amount = map.amount(0, part.weight);
            let further = verdict
                .further_weights
                .iter()
                .zip(1..)
                .map(|(parts, scale)| (map.amount(scale, parts[number].weight), parts[number].deviation));
            let first = (!verdict.further_weights.is_empty()).then_some((amount, part.deviation));
            let (weights, deviations) = first.into_iter().chain(further).unzip();
            Part {
                cells: part.cells,
                weight: part.weight,
                amount,
                deviation: part.deviation,
                weights,
                deviations,
            }
        };
        Self {
            cut: verdict.cut,
            parts: verdict.parts.iter().enumerate().map(part).collect(),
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
    pub(super) fn table(&self, terms: &Terms, name: impl Fn(usize) -> String) -> String {
        let has_several = terms.balanced_by.len() > 1;
        let has_weights =
            has_several || self.parts.iter().any(|part| part.amount != (part.cells as u64).into());
        let deviates = has_weights || self.parts.iter().any(|part| part.deviation != 0.0);
        let shown = &self.parts[..self.parts.len().min(MAX_SHOWN_PARTS)];
        let names: Vec<String> = (0..shown.len()).map(|part| printable(&name(part))).collect();
        let name_width = names.iter().map(|name| name.chars().count()).fold(6, usize::max).min(WIDEST_NAME);
        let amounts = shown.iter().flat_map(|part| part.weights.iter().chain([&part.amount]));
        let weight_width = amounts.map(|amount| amount.grouped().len()).fold(13, usize::max);
        let row = |name: &str, cells: &str, weights: Vec<(String, String)>| {
            let mut row = format!("{name:<name_width$} {cells:>9}");
            for (weight, deviation) in weights {
                if has_weights {
                    row += &format!(" {weight:>weight_width$}");
                }
                if deviates {
                    row += &format!(" {deviation:>10}");
                }
            }
            row + "\n"
        };
        let headings = if has_several { &terms.balanced_by[..] } else { &["Weight".to_owned()] };
        let mut text = row(
            "Part",
            "Cells",
            headings.iter().map(|own| (printable(own), "Deviation".to_owned())).collect(),
        );
        for (name, part) in names.iter().zip(shown) {
            let further = part.weights.iter().zip(&part.deviations).skip(1);
            let weights = [(&part.amount, &part.deviation)].into_iter().chain(further);
            let weights =
                weights.map(|(weight, deviation)| (weight.grouped(), format!("{:+.3}%", 100.0 * deviation)));
            text += &row(name, &grouped(part.cells), weights.collect());
        }
        if self.parts.len() > MAX_SHOWN_PARTS {
            text +=
                &format!("and {} more, which --json lists\n", grouped(self.parts.len() - MAX_SHOWN_PARTS));
        }
        text
    }
}
