//! The map and the wanted parts, as the command line gives them.

use std::path::PathBuf;

use clap::Args;
use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result};
use deosil_regions::{Assignment, Fields, Map, Request, Tolerance};

use crate::run::Run;
use crate::{files, flags};

#[derive(Args)]
pub(super) struct MapArgs {
    /// WxH, a text map of # and ., a PNG mask, a networkx or GerryChain JSON graph, or a METIS graph
    map: PathBuf,
    /// The nodes' attribute that is their weight, or a METIS graph's column of weights
    #[arg(long, value_name = "FIELD")]
    weight: Option<String>,
    /// The nodes' attribute that names them in tables and pins [default: id]
    #[arg(long, value_name = "FIELD")]
    id: Option<String>,
}

impl MapArgs {
    pub(super) fn read(&self, run: &Run) -> Result<Map> {
        let mut fields = Fields::default();
        (fields.weight, fields.id) = (self.weight.clone(), self.id.clone());
        fields.memory = Some(run.flags.memory.unwrap_or_else(flags::default_memory));
        self.map.to_str().and_then(|text| Map::rectangle(text, &fields)).unwrap_or_else(|| {
            let (name, bytes) = files::read_bytes(&self.map)?;
            let map = Map::read(&name, &bytes, &fields)?;
            if bytes.starts_with(b"\x89PNG") {
                run.note(&format!(
                    "the picture has {} of land: its dark pixels, or else its opaque ones",
                    counted(map.cells(), "cell")
                ));
            }
            Ok(map)
        })
    }
}

#[derive(Args)]
pub(super) struct Wanted {
    /// The size or weight of each part
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', value_parser = size, group = "shares")]
    sizes: Vec<u64>,
    /// The number of equal parts
    #[arg(long, value_name = "K", group = "shares")]
    parts: Option<usize>,
    /// How far a part may lie from its ideal, either way, such as 0.5%
    #[arg(long, value_name = "SHARE")]
    pub(super) tolerance: Option<Tolerance>,
    /// Keep a cell in a part: X,Y=PART on a grid or NAME=PART on a graph. X, Y and PART count from 0
    #[arg(long, value_name = "CELL=PART")]
    pin: Vec<String>,
    /// A CSV table or a lettered map of cells to keep in their parts
    #[arg(long, value_name = "FILE")]
    pins: Option<PathBuf>,
}

fn size(text: &str) -> Result<u64, String> {
    text.trim()
        .parse()
        .map_err(|_| "give whole numbers that add up to the map's size, such as 6,10".to_owned())
}

impl Wanted {
    /// The number of parts, if the flags say.
    pub(super) fn count(&self) -> Option<usize> {
        self.parts.or((!self.sizes.is_empty()).then_some(self.sizes.len()))
    }

    /// Where the flags do not say how many parts there are, there are `found`.
    pub(super) fn request(&self, map: &Map, found: usize) -> Result<Request> {
        let mut request = match self.count() {
            _ if !self.sizes.is_empty() => Request::sizes(self.sizes.clone()),
            None if self.tolerance.is_none() => Request::any(found),
            parts => Request::equal(parts.unwrap_or(found)),
        };
        if let Some(tolerance) = self.tolerance {
            request = request.with_tolerance(tolerance);
        }
        for pin in &self.pin {
            let parsed =
                pin.rsplit_once('=').and_then(|(cell, part)| Some((cell, part.trim().parse().ok()?)));
            let (cell, part) = parsed.ok_or_else(|| {
                Error::new(format!(
                    "the pin {} is not a cell, `=` and a part's number, such as 3,0=1",
                    quoted(pin)
                ))
            })?;
            request = request.with_pin(map.cell_named(cell)?, part);
        }
        if let Some(path) = &self.pins {
            let pins = Assignment::read(map, &files::read(path)?, Some(request.parts()))?
                .parts
                .into_iter()
                .enumerate();
            request = pins
                .filter_map(|(cell, part)| Some((cell, part?)))
                .fold(request, |request, (cell, part)| request.with_pin(cell, part));
        }
        Ok(request)
    }
}
