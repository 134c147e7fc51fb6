//! Which cells touch, in compressed rows.

/// No cell, or no part.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    starts: Vec<u32>,
    heads: Vec<u32>,
    /// What it costs to cut each entry of `heads`. Empty if each costs 1.
    costs: Vec<u64>,
    /// Empty if each cell weighs 1.
    weights: Vec<u64>,
}

impl Graph {
    /// From each cell's neighbours, which must be mutual.
    pub(crate) fn from_rows<R: IntoIterator<Item = u32>>(rows: impl Iterator<Item = R>) -> Self {
        let mut graph = Self { starts: vec![0], ..Self::default() };
        for row in rows {
            graph.heads.extend(row);
            graph.starts.push(graph.heads.len() as u32);
        }
        graph
    }

    /// From edges with their costs, each given once. Parallel edges add up, and loops are dropped.
    pub(crate) fn from_edges(cells: usize, edges: impl IntoIterator<Item = (u32, u32, u64)>) -> Self {
        let edges = edges.into_iter().filter(|(a, b, _)| a != b);
        let mut arcs: Vec<_> = edges.flat_map(|(a, b, cost)| [(a, b, cost), (b, a, cost)]).collect();
        arcs.sort_unstable_by_key(|&(a, b, _)| u64::from(a) << 32 | u64::from(b));
        let mut graph = Self { starts: vec![0; cells + 1], ..Self::default() };
        for parallel in arcs.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            graph.starts[parallel[0].0 as usize + 1] += 1;
            graph.heads.push(parallel[0].1);
            graph.costs.push(parallel.iter().map(|arc| arc.2).sum());
        }
        for cell in 0..cells {
            graph.starts[cell + 1] += graph.starts[cell];
        }
        if graph.costs.iter().all(|&cost| cost == 1) {
            graph.costs = Vec::new();
        }
        graph
    }

    pub(crate) fn with_weights(mut self, weights: Vec<u64>) -> Self {
        self.weights = if weights.iter().all(|&weight| weight == 1) { Vec::new() } else { weights };
        self
    }

    pub(crate) fn cells(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn all(&self) -> std::ops::Range<u32> {
        0..self.cells() as u32
    }

    pub(crate) fn has_weights(&self) -> bool {
        !self.weights.is_empty()
    }

    pub(crate) fn has_costs(&self) -> bool {
        !self.costs.is_empty()
    }

    #[inline]
    pub(crate) fn weight(&self, cell: u32) -> u64 {
        self.weights.get(cell as usize).copied().unwrap_or(1)
    }

    pub(crate) fn weight_of(&self, cells: &[u32]) -> u64 {
        cells.iter().map(|&cell| self.weight(cell)).sum()
    }

    #[inline]
    pub(crate) fn around(&self, cell: u32) -> &[u32] {
        &self.heads[self.starts[cell as usize] as usize..self.starts[cell as usize + 1] as usize]
    }

    /// Each neighbour, and the cost of parting from it.
    #[inline]
    pub(crate) fn links(&self, cell: u32) -> impl Iterator<Item = (u32, u64)> {
        let costs = self.costs.get(self.starts[cell as usize] as usize..).unwrap_or(&[]);
        self.around(cell)
            .iter()
            .enumerate()
            .map(move |(at, &next)| (next, costs.get(at).copied().unwrap_or(1)))
    }

    /// Each edge once, with its cost.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (u32, u32, u64)> {
        self.all()
            .flat_map(|a| self.links(a).filter(move |link| a < link.0).map(move |(b, cost)| (a, b, cost)))
    }

    pub(crate) fn cut(&self, parts: &[u32]) -> u64 {
        self.edges().filter(|&(a, b, _)| parts[a as usize] != parts[b as usize]).map(|edge| edge.2).sum()
    }

    /// The cells of the island of `start`, nearest first. Their `distances` must be [`NONE`], and are filled in.
    pub(crate) fn measure(&self, start: u32, distances: &mut [u32]) -> Vec<u32> {
        let mut found = vec![start];
        let mut done = 0;
        distances[start as usize] = 0;
        while let Some(&cell) = found.get(done) {
            done += 1;
            for &next in self.around(cell) {
                if distances[next as usize] == NONE {
                    distances[next as usize] = distances[cell as usize] + 1;
                    found.push(next);
                }
            }
        }
        found
    }

    /// The connected components.
    pub(crate) fn islands(&self) -> Vec<Vec<u32>> {
        let mut distances = vec![NONE; self.cells()];
        let mut islands = Vec::new();
        for cell in self.all() {
            if distances[cell as usize] == NONE {
                islands.push(self.measure(cell, &mut distances));
            }
        }
        islands
    }
}

/// Disjoint sets.
#[derive(Default)]
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub(crate) fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count as u32);
    }

    #[inline]
    pub(crate) fn find(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            self.0[item as usize] = self.0[self.0[item as usize] as usize];
            item = self.0[item as usize];
        }
        item
    }

    /// Makes `root` the head of the set that `item` heads. With `item` itself, it sets `item` free.
    pub(crate) fn attach(&mut self, item: u32, root: u32) {
        self.0[item as usize] = root;
    }
}
