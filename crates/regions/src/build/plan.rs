//! A division in the making: every part is connected and holds its pins, but may have the wrong weight.

use crate::model::Problem;

pub(super) struct Plan<'a> {
    pub(super) problem: &'a Problem<'a>,
    /// The part of each cell.
    pub(super) parts: Vec<u32>,
    pub(super) members: Vec<Vec<u32>>,
    pub(super) weights: Vec<u64>,
    /// The neighbours of each part, where they are known.
    contacts: Vec<Option<Vec<u32>>>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(problem: &'a Problem<'a>, parts: Vec<u32>) -> Self {
        let mut members = vec![Vec::new(); problem.parts()];
        for cell in problem.graph.all() {
            members[parts[cell as usize] as usize].push(cell);
        }
        let weights = members.iter().map(|cells| problem.graph.weight_of(cells)).collect();
        Self { problem, parts, members, weights, contacts: vec![None; problem.parts()] }
    }

    pub(super) fn miss(&self, part: u32) -> u64 {
        self.problem.bounds[part as usize].miss(self.weights[part as usize])
    }

    pub(super) fn suits_further_weights(&self) -> bool {
        let mut parts = self.members.iter().enumerate();
        parts.all(|(part, cells)| self.problem.suits_further_weights(part, cells.iter().copied()))
    }

    pub(super) fn neighbours(&mut self, part: u32) -> Vec<u32> {
        let find = || {
            let cells = self.members[part as usize].iter().flat_map(|&cell| self.problem.graph.around(cell));
            let mut others: Vec<u32> =
                cells.map(|&cell| self.parts[cell as usize]).filter(|&other| other != part).collect();
            others.sort_unstable();
            others.dedup();
            others
        };
        self.contacts[part as usize].get_or_insert_with(find).clone()
    }

    /// Gives `part` further `cells`, which their former part must already have given up.
    pub(super) fn add(&mut self, part: u32, cells: &[u32]) {
        for &cell in cells {
            self.parts[cell as usize] = part;
            for &next in self.problem.graph.around(cell) {
                self.contacts[self.parts[next as usize] as usize] = None;
            }
        }
        self.contacts[part as usize] = None;
        self.weights[part as usize] += self.problem.graph.weight_of(cells);
        self.members[part as usize].extend(cells);
    }

    /// Has `part` give up all but its first `kept` members.
    pub(super) fn take(&mut self, part: u32, kept: usize) -> Vec<u32> {
        let cells = self.members[part as usize].split_off(kept);
        self.weights[part as usize] -= self.problem.graph.weight_of(&cells);
        self.contacts[part as usize] = None;
        cells
    }
}
