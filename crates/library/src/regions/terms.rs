//! The weights and the tolerance that an answer rests on.

use deosil_base::wording::{listed, quoted};
use deosil_regions::{Map, Tolerance};
use serde::Serialize;

/// What the parts were held to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Terms {
    /// The weights, by their names in the map. It is empty if cells were counted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub balanced_by: Vec<String>,
    /// How far a part could lie from its ideal. JSON has it as a share.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_share")]
    pub tolerance: Option<Tolerance>,
    /// The edges that were added to join islands, by the names of their cells.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<[String; 2]>,
    /// A grid without a tolerance leaves nothing to say.
    #[serde(skip)]
    is_plain: bool,
    #[serde(skip)]
    is_weighed: bool,
}

fn as_share<S: serde::Serializer>(tolerance: &Option<Tolerance>, serializer: S) -> Result<S::Ok, S::Error> {
    tolerance.map(Tolerance::share).serialize(serializer)
}

impl Terms {
    pub(super) fn new(map: &Map, tolerance: Option<Tolerance>) -> Self {
        Self {
            balanced_by: map.weight_names(),
            tolerance,
            links: map.links(),
            is_plain: map.size().is_some() && tolerance.is_none(),
            is_weighed: map.is_weighed(),
        }
    }

    /// A line, or nothing.
    pub(super) fn in_words(&self) -> String {
        if self.is_plain {
            return String::new();
        }
        let weight = match self.balanced_by.len() {
            0 if self.is_weighed => "The weights are the map's own".to_owned(),
            0 => "Each cell counts as 1".to_owned(),
            1 => format!("The weight is {}", quoted(&self.balanced_by[0])),
            _ => format!("The weights are {}", listed(self.balanced_by.iter().map(|name| quoted(name)))),
        };
        match self.tolerance {
            Some(tolerance) => format!("{weight}, and the tolerance is {tolerance}.\n"),
            None => format!("{weight}, and there is no tolerance.\n"),
        }
    }
}
