//! `deosil regions`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use deosil::regions::{
    CheckRequest, CountRequest, Decimal, InfoRequest, MapChoice, Sizes, SolveRequest, Tolerance, Wanted,
};
use deosil::{Input, Result};

use crate::session::Session;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Divide a map into connected parts, or prove that it cannot be done
    #[command(after_help = "Examples:\n  deosil regions solve examples/lake.txt --sizes 18,20,30\n  \
        deosil regions solve examples/towns.json --parts 3 --weight people --tolerance 5% --compact\n  \
        deosil regions solve examples/coast.geojson --from examples/coast.csv --weight sales --tolerance 5% --join-islands")]
    Solve(Solve),
    /// Count the divisions into connected parts of equal size
    #[command(after_help = "Example:\n  deosil regions count 6x6 --parts 6")]
    Count(Count),
    /// Verify anyone's division, and say what is wrong with it
    #[command(
        after_help = "Example:\n  deosil regions check examples/towns.json examples/towns.csv --weight people"
    )]
    Check(Check),
    /// Show a map's size, and the fields that --weight and --id can name
    #[command(after_help = "Example:\n  deosil regions info examples/coast.geojson --output coast.svg")]
    Info(Info),
}

impl Verb {
    pub(crate) fn run(self, Session { context, printer, .. }: &mut Session) -> Result<()> {
        match self {
            Self::Solve(verb) => printer.kept_report(verb.request().run_keeping_report(context)?)?,
            Self::Count(verb) => printer.report(&CountRequest::new(verb.map, verb.parts).run(context)?),
            Self::Check(verb) => printer.report(&verb.request().run(context)?),
            Self::Info(verb) => printer.report(&verb.request().run(context)?),
        }
        Ok(())
    }
}

#[derive(Args)]
struct MapArgs {
    /// WxH, a text map of # and ., a PNG mask, GeoJSON, a shapefile, a CSV table of edges, or a networkx, GerryChain,
    /// METIS or GAL graph
    map: PathBuf,
    /// The nodes' attribute that is their weight, or a METIS graph's column of weights. A,B balances several at once
    #[arg(long, value_name = "FIELD")]
    weight: Option<String>,
    /// The nodes' attribute that names them in tables and pins [default: id]
    #[arg(long, value_name = "FIELD")]
    id: Option<String>,
    /// A CSV table of the nodes' attributes, whose first column names the node
    #[arg(long, value_name = "FILE")]
    nodes: Option<PathBuf>,
    /// Join each island to the nearest land, and pieces of the map that only small gaps part
    #[arg(long)]
    join_islands: bool,
}

impl From<MapArgs> for MapChoice {
    fn from(args: MapArgs) -> Self {
        let mut map = Self::from(args.map);
        map.weight = args.weight;
        map.id = args.id;
        map.nodes = args.nodes.map(Input::File);
        map.join_islands = args.join_islands;
        map
    }
}

#[derive(Args)]
struct WantedArgs {
    /// The size or weight of each part
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', value_parser = size, group = "shares")]
    sizes: Vec<Decimal>,
    /// The number of equal parts
    #[arg(long, value_name = "K", group = "shares")]
    parts: Option<usize>,
    /// How far a part may lie from its ideal, either way, such as 0.5%
    #[arg(long, value_name = "SHARE")]
    tolerance: Option<Tolerance>,
    /// Keep a cell in a part: X,Y=PART on a grid or NAME=PART on a graph. X, Y and PART count from 0
    #[arg(long, value_name = "CELL=PART")]
    pin: Vec<String>,
    /// A CSV table or a lettered map of cells to keep in their parts
    #[arg(long, value_name = "FILE")]
    pins: Option<PathBuf>,
}

fn size(text: &str) -> Result<Decimal, String> {
    text.trim().parse().map_err(|_| "give numbers that add up to the map's size, such as 6,10".to_owned())
}

impl From<WantedArgs> for Wanted {
    fn from(args: WantedArgs) -> Self {
        let mut wanted = Self::from(match args.parts {
            Some(parts) => Sizes::Equal(parts),
            None if args.sizes.is_empty() => Sizes::Unstated,
            None => Sizes::Decimals(args.sizes),
        });
        wanted.tolerance = args.tolerance;
        wanted.pin = args.pin;
        wanted.pins = args.pins.map(Input::File);
        wanted
    }
}

#[derive(Args)]
#[command(group(clap::ArgGroup::new("wanted").args(["sizes", "parts", "from"]).multiple(true).required(true)))]
pub(crate) struct Solve {
    #[command(flatten)]
    map: MapArgs,
    #[command(flatten)]
    wanted: WantedArgs,
    /// Cut as few edges as possible, until that is proved or --time (default 10s) ends
    #[arg(long)]
    compact: bool,
    /// Mend this division: keep its parts and their names, and move as few cells as possible, until that is proved or
    /// --time (default 10s) ends
    #[arg(long, value_name = "PLAN", conflicts_with = "compact")]
    from: Option<PathBuf>,
    /// Write the division as .svg, .png, .geojson, .csv, .txt (lettered) or .part (METIS). It may be given several times
    #[arg(long, value_name = "FILE")]
    output: Vec<PathBuf>,
}

impl Solve {
    fn request(self) -> SolveRequest {
        let mut request = SolveRequest::new(self.map, self.wanted);
        request.compact = self.compact;
        request.from = self.from.map(Input::File);
        request.output = self.output;
        request
    }
}

#[derive(Args)]
pub(crate) struct Count {
    #[command(flatten)]
    map: MapArgs,
    /// The number of equal parts
    #[arg(long, value_name = "K")]
    parts: usize,
}

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    map: MapArgs,
    /// The JSON of `solve`, GeoJSON with `part`, a CSV table, METIS's partition file or a lettered map
    assignment: PathBuf,
    #[command(flatten)]
    wanted: WantedArgs,
}

impl Check {
    fn request(self) -> CheckRequest {
        let mut request = CheckRequest::new(self.map, Input::File(self.assignment));
        request.wanted = self.wanted.into();
        request
    }
}

#[derive(Args)]
pub(crate) struct Info {
    #[command(flatten)]
    map: MapArgs,
    /// Also draw the map in SVG
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Info {
    fn request(self) -> InfoRequest {
        let mut request = InfoRequest::new(self.map);
        request.output = self.output;
        request
    }
}
