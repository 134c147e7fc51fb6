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
    /// Where several weights are balanced at once, each after the first.
    further_weights: Vec<Vec<u64>>,
}

impl Graph {
    /// A graph without cells, to which [`Graph::push_row`] adds them.
    pub(crate) fn empty() -> Self {
        Self { starts: vec![0], ..Self::default() }
    }

    /// Adds a cell with these neighbours, which must in the end be mutual.
    pub(crate) fn push_row(&mut self, neighbours: impl IntoIterator<Item = u32>) {
        self.heads.extend(neighbours);
        self.starts.push(self.heads.len() as u32);
    }

    /// From edges that cost 1 each, however often and from whichever end they are given. Loops are dropped.
    pub(crate) fn from_pairs(cells: usize, pairs: &[(u32, u32)]) -> Self {
        let arcs = || pairs.iter().filter(|(a, b)| a != b).flat_map(|&(a, b)| [(a, b), (b, a)]);
        // Each row is filled from its end, which leaves its start here.
        let mut starts = vec![0; cells + 1];
        arcs().for_each(|(a, _)| starts[a as usize] += 1);
        for cell in 0..cells {
            starts[cell + 1] += starts[cell];
        }
        let mut heads = vec![0; starts[cells] as usize];
        arcs().for_each(|(a, b)| {
            starts[a as usize] -= 1;
            heads[starts[a as usize] as usize] = b;
        });
        let mut kept = 0;
        for cell in 0..cells {
            let row = starts[cell] as usize..starts[cell + 1] as usize;
            heads[row.clone()].sort_unstable();
            let start = kept;
            starts[cell] = start as u32;
            for at in row {
                if kept == start || heads[kept - 1] != heads[at] {
                    heads[kept] = heads[at];
                    kept += 1;
                }
            }
        }
        starts[cells] = kept as u32;
        heads.truncate(kept);
        heads.shrink_to_fit();
        Self { starts, heads, ..Self::default() }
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

    pub(crate) fn with_further_weights(mut self, weights: Vec<Vec<u64>>) -> Self {
        self.further_weights = weights;
        self
    }

    /// The same with more edges, which cost 1 each.
    pub(crate) fn with_links(self, links: &[(u32, u32)]) -> Self {
        let edges = self.edges().chain(links.iter().map(|&(a, b)| (a, b, 1)));
        let linked = Self::from_edges(self.cells(), edges);
        Self { weights: self.weights, further_weights: self.further_weights, ..linked }
    }

    /// Takes a cost for each neighbour of each row in turn, or none at all.
    pub(crate) fn with_costs(mut self, costs: Vec<u64>) -> Self {
        self.costs = if costs.iter().all(|&cost| cost == 1) { Vec::new() } else { costs };
        self
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<u32>() * (self.starts.len() + self.heads.len())
            + size_of::<u64>()
                * (self.costs.len() + self.weights.len() + self.further_weights.len() * self.cells())
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.heads.len() / 2
    }

    /// The cost of the edge from `a` to `b`, if there is one. The row of `a` must be in rising order.
    pub(crate) fn cost(&self, a: u32, b: u32) -> Option<u64> {
        let at = self.starts[a as usize] as usize + self.around(a).binary_search(&b).ok()?;
        Some(self.costs.get(at).copied().unwrap_or(1))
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

    pub(crate) fn further_weights(&self) -> &[Vec<u64>] {
        &self.further_weights
    }

    /// The number of weights that each cell has.
    pub(crate) fn scales(&self) -> usize {
        1 + self.further_weights.len()
    }

    /// One of the weights of `cell`, counted from 0.
    #[inline]
    pub(crate) fn weight_on(&self, scale: usize, cell: u32) -> u64 {
        if scale == 0 { self.weight(cell) } else { self.further_weights[scale - 1][cell as usize] }
    }

    pub(crate) fn total_on(&self, scale: usize) -> u64 {
        self.all().map(|cell| self.weight_on(scale, cell)).sum()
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
