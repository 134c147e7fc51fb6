//! `regions info`.

use std::path::PathBuf;

use deosil_base::wording::{counted, printable};
use deosil_base::{Result, Status};
use deosil_regions::{Decimal, Format};
use serde::Serialize;

use super::map::MapChoice;
use crate::context::Context;
use crate::job::Job;
use crate::report::{Outcome, Report};

/// A longer name pushes only its own row aside.
const WIDEST_NAME: usize = 40;

/// Describes a map, before it is divided.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InfoRequest {
    /// The map.
    pub map: MapChoice,
    /// Also draws it in this SVG file.
    pub output: Option<PathBuf>,
}

/// The answer to an [`InfoRequest`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct InfoReport {
    /// Always `Exact`.
    pub status: Status,
    /// The number of cells.
    pub cells: usize,
    /// The pairs of them that touch.
    pub edges: usize,
    /// The pieces that no edge joins.
    pub pieces: usize,
    /// Whether the cells are polygons, so that a division can be written as GeoJSON.
    pub polygons: bool,
    /// The fields of the first cell.
    pub fields: Vec<Field>,
}

/// Something that a map's file says about its cells.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: String,
    /// The beginning of its value in the first cell.
    pub example: String,
    /// Whether that value could be a weight.
    pub number: bool,
}

impl InfoRequest {
    /// Describes this map.
    pub fn new(map: impl Into<MapChoice>) -> Self {
        Self { map: map.into(), output: None }
    }

    /// Reads it.
    ///
    /// # Errors
    ///
    /// Those of [`MapChoice::load`], and `Io` if the picture cannot be written.
    pub fn run(&self, context: &Context) -> Result<InfoReport> {
        let job = Job::new(context);
        let map = self.map.map(&job)?;
        if let Some(output) = job.files.optional_svg(self.output.as_deref())? {
            output.commit(Format::Svg.write_within(&map, &vec![0; map.cells()], &job.allowance())?)?;
        }
        let field = |(name, example): &(String, String)| Field {
            name: name.clone(),
            example: example.clone(),
            number: example.parse::<Decimal>().is_ok(),
        };
        Ok(InfoReport {
            status: Status::Exact,
            cells: map.cells(),
            edges: map.edges(),
            pieces: map.islands(),
            polygons: map.corners().is_some(),
            fields: map.first_record().iter().map(field).collect(),
        })
    }
}

impl Report for InfoReport {
    fn outcome(&self) -> Outcome {
        Outcome::Success
    }

    fn styled_text(&self) -> String {
        let mut text = format!(
            "{} and {}, in {}.\n",
            counted(self.cells, if self.polygons { "polygon" } else { "cell" }),
            counted(self.edges, "edge"),
            counted(self.pieces, "piece")
        );
        let widest = self.fields.iter().map(|field| field.name.chars().count()).max();
        if let Some(widest) = widest {
            let width = widest.clamp("Field".len(), WIDEST_NAME);
            text += &format!("\n{:width$}  First cell\n", "Field");
            for Field { name, example, .. } in &self.fields {
                text += &format!("{:width$}  {}\n", printable(name), printable(example));
            }
        }
        text
    }
}
