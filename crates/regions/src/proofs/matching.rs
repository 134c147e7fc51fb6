//! Parts of one or two cells are a matching, which Edmonds' method finds or refutes.
//!
//! A search that fails leaves a tree whose inner cells are a Tutte–Berge barrier: without them the map falls into
//! more pieces of odd size than they can serve.

use deosil_base::Budget;
use deosil_base::wording::{counted, grouped};

use super::some_of;
use crate::model::{Graph, Map, NONE, Problem, Sets};

pub(crate) enum Pairing {
    Found(Vec<u32>),
    Impossible(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Unseen,
    Outer,
    Inner,
    /// In the tree of a search that failed, where no later search can succeed.
    Spent,
}

struct Matching<'a> {
    graph: &'a Graph,
    mates: Vec<u32>,
    roles: Vec<Role>,
    came_from: Vec<u32>,
    blossoms: Sets,
    /// Which walk towards the root last passed each cell.
    walks: Vec<u32>,
    walk: u32,
    barrier: Vec<u32>,
}

/// `None` unless every part has one or two cells and nothing is pinned, or if the time ends.
pub(crate) fn pair_up(map: &Map, problem: &Problem<'_>, budget: &Budget) -> Option<Pairing> {
    let graph = problem.graph;
    if map.is_weighed() || problem.has_pins() || problem.extremes().most > 2 {
        return None;
    }
    let singles = 2 * problem.parts() - graph.cells();
    let mut matching = Matching::greedy(graph);
    let mut unmatched = 0;
    for root in graph.all() {
        if matching.mates[root as usize] == NONE {
            budget.check().ok()?;
            if !matching.augment(root) {
                unmatched += 1;
            }
        }
        if unmatched > singles {
            return Some(Pairing::Impossible(reason(map, &matching.barrier, unmatched, singles)));
        }
    }
    Some(Pairing::Found(division(problem, &matching.mates)))
}

fn reason(map: &Map, barrier: &[u32], unmatched: usize, singles: usize) -> String {
    let cause = match barrier.len() {
        0 => format!("the map has {} of odd size", counted(unmatched, "island")),
        count => format!(
            "without {} the map falls into {} or more pieces of odd size. Each needs a partner among those {}",
            some_of(barrier.iter().map(|&cell| map.mention(cell))),
            grouped(count + unmatched),
            grouped(count)
        ),
    };
    let left = counted(unmatched, "cell");
    format!("{cause}, so {left} cannot be paired, but the parts of size 1 number {}", grouped(singles))
}

/// Makes parts of as many pairs as are needed, and of single cells for the rest.
fn division(problem: &Problem<'_>, mates: &[u32]) -> Vec<u32> {
    // Parts that must have two cells take pairs first, then those that may.
    let mut order: Vec<u32> = (0..problem.parts() as u32).collect();
    order.sort_by_key(|&part| std::cmp::Reverse(problem.bounds[part as usize]));
    let (doubles, singles) = order.split_at(mates.len() - problem.parts());
    let mut parts = vec![NONE; mates.len()];
    let pairs = (0..).zip(mates).filter(|&(cell, &mate)| mate != NONE && cell < mate);
    for ((cell, &mate), &part) in pairs.zip(doubles) {
        parts[cell as usize] = part;
        parts[mate as usize] = part;
    }
    for (slot, &part) in parts.iter_mut().filter(|slot| **slot == NONE).zip(singles) {
        *slot = part;
    }
    parts
}

impl<'a> Matching<'a> {
    fn greedy(graph: &'a Graph) -> Self {
        let mut mates = vec![NONE; graph.cells()];
        for (a, b, _) in graph.edges() {
            if mates[a as usize] == NONE && mates[b as usize] == NONE {
                mates[a as usize] = b;
                mates[b as usize] = a;
            }
        }
        let cells = graph.cells();
        let mut blossoms = Sets::default();
        blossoms.reset(cells);
        Self {
            graph,
            mates,
            roles: vec![Role::Unseen; cells],
            came_from: vec![NONE; cells],
            blossoms,
            walks: vec![0; cells],
            walk: 0,
            barrier: Vec::new(),
        }
    }

    /// Finds `root` a mate, by swapping the edges of an alternating path.
    fn augment(&mut self, root: u32) -> bool {
        let mut outer = vec![root];
        let mut inner = Vec::new();
        let mut done = 0;
        let mut end = NONE;
        self.roles[root as usize] = Role::Outer;
        'search: while let Some(&cell) = outer.get(done) {
            done += 1;
            for &next in self.graph.around(cell) {
                match self.roles[next as usize] {
                    Role::Unseen => {
                        self.came_from[next as usize] = cell;
                        let mate = self.mates[next as usize];
                        if mate == NONE {
                            end = next;
                            break 'search;
                        }
                        self.roles[next as usize] = Role::Inner;
                        self.roles[mate as usize] = Role::Outer;
                        inner.push(next);
                        outer.push(mate);
                    }
                    Role::Outer if self.blossoms.find(cell) != self.blossoms.find(next) => {
                        let base = self.meeting_point(cell, next);
                        self.shrink(cell, next, base, &mut outer);
                        self.shrink(next, cell, base, &mut outer);
                    }
                    _ => {}
                }
            }
        }
        let is_found = end != NONE;
        if !is_found {
            self.barrier.extend(inner.iter().filter(|&&cell| self.roles[cell as usize] == Role::Inner));
        }
        while end != NONE {
            let before = self.came_from[end as usize];
            self.mates[end as usize] = before;
            end = std::mem::replace(&mut self.mates[before as usize], end);
        }
        for cell in outer.into_iter().chain(inner) {
            self.roles[cell as usize] = if is_found { Role::Unseen } else { Role::Spent };
            self.blossoms.attach(cell, cell);
        }
        is_found
    }

    /// The first blossom that the ways from `a` and `b` to the root both pass. They take steps in turn.
    fn meeting_point(&mut self, mut a: u32, mut b: u32) -> u32 {
        self.walk += 1;
        loop {
            if a != NONE {
                a = self.blossoms.find(a);
                if std::mem::replace(&mut self.walks[a as usize], self.walk) == self.walk {
                    return a;
                }
                a = self.came_from.get(self.mates[a as usize] as usize).copied().unwrap_or(NONE);
            }
            std::mem::swap(&mut a, &mut b);
        }
    }

    /// Draws the way from `cell` down to `base` into the blossom that the edge to `across` closes.
    fn shrink(&mut self, mut cell: u32, mut across: u32, base: u32, outer: &mut Vec<u32>) {
        let mut drawn = Vec::new();
        while self.blossoms.find(cell) != base {
            self.came_from[cell as usize] = across;
            across = self.mates[cell as usize];
            if std::mem::replace(&mut self.roles[across as usize], Role::Outer) == Role::Inner {
                outer.push(across);
            }
            drawn.extend([cell, across]);
            cell = self.came_from[across as usize];
        }
        for cell in drawn {
            let head = self.blossoms.find(cell);
            self.blossoms.attach(head, base);
        }
    }
}
