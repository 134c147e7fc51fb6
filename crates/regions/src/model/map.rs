//! The land to divide.

use std::sync::Arc;

use deosil_base::wording::{grouped, printable, quoted};
use deosil_base::{Error, Result};

use super::{Decimal, Graph, Meter, NONE, Names, Point, Shapes};

pub(crate) const MAX_CELLS: usize = 1 << 26;
/// Sums up to this are exact as JSON numbers.
pub(crate) const MAX_WEIGHT: u64 = 1 << 53;
/// So many weights can be balanced at once.
pub(crate) const MAX_WEIGHTS: usize = 16;
/// The list of an island's cells, however few they are.
const BYTES_AN_ISLAND: usize = 56;

/// Cells that touch one another: the land of a grid, numbered row by row from 0, the nodes of a graph, or polygons.
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) graph: Graph,
    pub(crate) grid: Option<Grid>,
    /// What a graph's file calls the nodes. If it is empty, they go by their numbers.
    pub(crate) names: Names,
    /// The number of the first node, if they go by their numbers.
    pub(crate) first_number: usize,
    /// The heading of the names in a table.
    pub(crate) heading: String,
    /// Where a graph's nodes lie, with north up, if its file says.
    pub(crate) points: Vec<Point>,
    pub(crate) shapes: Option<Arc<Shapes>>,
    /// What people call each cell, if its file says. Two may be alike.
    pub(crate) captions: Vec<String>,
    /// Each field that its file gives the first cell, with its value there.
    pub(crate) first_record: Vec<(String, String)>,
    /// One for each of the graph's weights, if they come from a file.
    pub(crate) scales: Vec<Scale>,
    /// The edges that were added to join islands.
    pub(crate) links: Vec<(u32, u32)>,
    pub(crate) notes: Vec<String>,
}

/// What one of a graph's weights measures.
#[derive(Clone, Debug)]
pub(crate) struct Scale {
    pub(crate) name: String,
    /// The graph counts in units of the last of so many decimal places.
    pub(crate) places: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// For each square, its cell or [`NONE`].
    squares: Vec<u32>,
    /// For each cell, its square.
    places: Vec<u32>,
}

impl Grid {
    pub(crate) fn area(width: usize, height: usize) -> Result<usize> {
        width.checked_mul(height).filter(|&area| area <= MAX_CELLS).ok_or_else(|| {
            Error::limit(format!("a map of {width}x{height} is beyond the limit of {MAX_CELLS} squares"))
        })
    }

    fn cell_at(&self, x: usize, y: usize) -> Option<u32> {
        (x < self.width && y < self.height)
            .then(|| self.squares[y * self.width + x])
            .filter(|&cell| cell != NONE)
    }

    pub(crate) fn place(&self, cell: usize) -> (usize, usize) {
        let square = self.places[cell] as usize;
        (square % self.width, square / self.width)
    }
}

impl Map {
    /// A grid on which `is_land(x, y)` says which squares are cells. They touch through their four sides.
    ///
    /// # Errors
    ///
    /// Beyond 2²⁶ squares, with the kind [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn grid(width: usize, height: usize, is_land: impl Fn(usize, usize) -> bool) -> Result<Self> {
        Self::metered_grid(width, height, is_land, &mut Meter::default())
    }

    /// The `meter` has already been told of the memory.
    pub(crate) fn metered_grid(
        width: usize,
        height: usize,
        is_land: impl Fn(usize, usize) -> bool,
        meter: &mut Meter,
    ) -> Result<Self> {
        let area = Grid::area(width, height)?;
        let mut places = Vec::new();
        let mut squares = Vec::with_capacity(area);
        for at in 0..area {
            meter.step(0)?;
            if is_land(at % width, at / width) {
                squares.push(places.len() as u32);
                places.push(at as u32);
            } else {
                squares.push(NONE);
            }
        }
        let grid = Grid { width, height, squares, places };
        let mut graph = Graph::empty();
        for cell in 0..grid.places.len() {
            meter.step(0)?;
            let (x, y) = grid.place(cell);
            let sides = [(x, y.wrapping_sub(1)), (x.wrapping_sub(1), y), (x + 1, y), (x, y + 1)];
            graph.push_row(sides.map(|(x, y)| grid.cell_at(x, y)).into_iter().flatten());
        }
        Ok(Self { grid: Some(grid), ..Self::of(graph) })
    }

    /// A graph whose nodes have these `weights`. An edge may be given twice, or from either end.
    ///
    /// # Errors
    ///
    /// If an edge names a node that there is not. Beyond 2²⁶ nodes or edges, or a total weight of 2⁵³, the kind is
    /// [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn graph(weights: Vec<u64>, edges: &[(usize, usize)]) -> Result<Self> {
        let cells = weights.len();
        if cells.max(edges.len()) > MAX_CELLS {
            return Err(Error::limit(format!("the graph is beyond the limit of {MAX_CELLS} nodes or edges")));
        }
        if weights.iter().fold(0u64, |sum, &weight| sum.saturating_add(weight)) > MAX_WEIGHT {
            return Err(Error::limit(format!(
                "the weights add up to more than the limit of {}",
                grouped(MAX_WEIGHT)
            )));
        }
        if let Some((a, b)) = edges.iter().find(|&&(a, b)| a.max(b) >= cells) {
            return Err(Error::new(format!("an edge joins {a} and {b}, but the graph has {cells} nodes")));
        }
        let pairs: Vec<_> = edges.iter().map(|&(a, b)| (a as u32, b as u32)).collect();
        Ok(Self::of(Graph::from_pairs(cells, &pairs).with_weights(weights)))
    }

    pub(crate) fn of(graph: Graph) -> Self {
        Self {
            graph,
            grid: None,
            names: Names::default(),
            first_number: 0,
            heading: "node".to_owned(),
            points: Vec::new(),
            shapes: None,
            captions: Vec::new(),
            first_record: Vec::new(),
            scales: Vec::new(),
            links: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Remarks on what its file held that is not used, or had to be guessed.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The fields that its file gives the first cell, up to 1,000, each with the first 40 characters of its value.
    pub fn first_record(&self) -> &[(String, String)] {
        &self.first_record
    }

    /// The number of pairs of cells that touch.
    pub fn edges(&self) -> usize {
        self.graph.edge_count()
    }

    /// About the memory that the map takes, with the lists of its islands.
    pub fn bytes(&self) -> usize {
        let grid =
            self.grid.as_ref().map_or(0, |grid| size_of::<u32>() * (grid.squares.len() + self.cells()));
        let least_islands = self.cells().saturating_sub(self.graph.edge_count());
        self.graph.bytes()
            + grid
            + self.names.bytes()
            + size_of_val(&self.points[..])
            + self.shapes.as_ref().map_or(0, |shapes| shapes.bytes())
            + self.captions.iter().map(|caption| size_of::<String>() + caption.len()).sum::<usize>()
            + least_islands * BYTES_AN_ISLAND
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.graph.cells()
    }

    /// The weight of all cells. It is their number, unless the map has weights. [`Map::amount`] gives its decimals.
    pub fn weight(&self) -> u64 {
        self.graph.total_on(0)
    }

    /// What the file calls each of the weights that are balanced. It is empty if none was chosen.
    pub fn weight_names(&self) -> Vec<String> {
        self.scales.iter().map(|scale| scale.name.clone()).collect()
    }

    /// Weights are whole numbers of their last decimal place. This is what so many `units` come to, of the weight that
    /// `scale` numbers from 0.
    pub fn amount(&self, scale: usize, units: u64) -> Decimal {
        Decimal::new(units, self.places(scale))
    }

    pub(crate) fn places(&self, scale: usize) -> u8 {
        self.scales.get(scale).map_or(0, |scale| scale.places)
    }

    /// So many `units` of the first weight, as a sentence has them.
    pub(crate) fn weighed(&self, units: u64) -> String {
        self.amount(0, units).grouped()
    }

    /// Whether sizes are anything but numbers of cells.
    pub fn is_weighed(&self) -> bool {
        self.graph.has_weights() || self.places(0) > 0 || self.graph.scales() > 1
    }

    /// The same with just one of its weights.
    pub(crate) fn on_scale(&self, scale: usize) -> Self {
        let weights = self.graph.all().map(|cell| self.graph.weight_on(scale, cell)).collect();
        let mut map = self.clone();
        map.graph = map.graph.with_weights(weights).with_further_weights(Vec::new());
        map.scales = Vec::from_iter(self.scales.get(scale).cloned());
        map
    }

    /// The number of its pieces that no edge joins.
    pub fn islands(&self) -> usize {
        self.graph.islands().len()
    }

    /// The names of the two cells of each edge that [`Map::join_islands`] added.
    pub fn links(&self) -> Vec<[String; 2]> {
        self.links.iter().map(|&(a, b)| [a, b].map(|cell| self.name(cell as usize))).collect()
    }

    /// The number of corners of its polygons, if it has any.
    pub fn corners(&self) -> Option<usize> {
        self.shapes.as_ref().map(|shapes| shapes.points().len())
    }

    /// The width and height of a grid.
    pub fn size(&self) -> Option<(usize, usize)> {
        self.grid.as_ref().map(|grid| (grid.width, grid.height))
    }

    /// The cell in column `x` of row `y`, unless that is sea or off the map.
    pub fn cell_at(&self, x: usize, y: usize) -> Option<usize> {
        self.grid.as_ref()?.cell_at(x, y).map(|cell| cell as usize)
    }

    /// The cell that `name` means: `x,y` on a grid, counted from 0 at the top left, or else a node's id.
    ///
    /// # Errors
    ///
    /// If no cell has that name.
    pub fn cell_named(&self, name: &str) -> Result<usize> {
        self.find(name).ok_or_else(|| self.no_cell(name))
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        match self.grid {
            Some(_) => name.split_once(',').and_then(|(x, y)| self.cell_at(number(x)?, number(y)?)),
            None if self.names.is_empty() => {
                number(name)?.checked_sub(self.first_number).filter(|&cell| cell < self.cells())
            }
            None => self.names.find(name).or_else(|| self.names.find(&name.replace(", ", ","))),
        }
    }

    /// The error for a `name` that no cell has.
    pub(crate) fn no_cell(&self, name: &str) -> Error {
        match self.grid {
            Some(_) => Error::new(format!("the map has no land at {}", quoted(name)))
                .with_help("a cell is written x,y, counted from 0 at the top left"),
            None => Error::new(format!("the graph has no node {}", quoted(name))).with_help(format!(
                "its first is called {}; --id names nodes by an attribute",
                quoted(&self.name(0))
            )),
        }
    }

    pub(crate) fn name(&self, cell: usize) -> String {
        match self.grid.as_ref().map(|grid| grid.place(cell)) {
            Some((x, y)) => format!("{x},{y}"),
            None if self.names.is_empty() => (self.first_number + cell).to_string(),
            None => self.names.get(cell).to_owned(),
        }
    }

    /// A cell as a sentence names it, such as "node 19153 (Polk)".
    ///
    /// # Panics
    ///
    /// If the map has no such cell.
    pub fn describe(&self, cell: usize) -> String {
        self.mention(cell as u32)
    }

    pub(crate) fn mention(&self, cell: u32) -> String {
        let noun = if self.grid.is_some() { "cell" } else { "node" };
        let name = self.name(cell as usize);
        match self.captions.get(cell as usize).filter(|&caption| !caption.is_empty() && *caption != name) {
            Some(caption) => format!("{noun} {} ({})", printable(&name), printable(caption)),
            None => format!("{noun} {}", printable(&name)),
        }
    }
}
