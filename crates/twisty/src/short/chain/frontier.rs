//! Keeps the most promising of the steps that lead to one depth.

/// A move from a node of an earlier layer, or a start.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub(super) from: u32,
    pub(super) score: u16,
    /// [`Step::START`] for a start.
    pub(super) by: u8,
}

impl Step {
    pub(super) const START: u8 = u8::MAX;
}

pub(super) struct Frontier {
    steps: Vec<Step>,
    most: usize,
    /// A step needs a lower score than this.
    pub(super) bar: u16,
}

impl Frontier {
    pub(super) fn new(most: usize) -> Self {
        Self { steps: Vec::new(), most, bar: u16::MAX }
    }

    #[inline]
    pub(super) fn offer(&mut self, step: Step) {
        if step.score >= self.bar {
            return;
        }
        self.steps.push(step);
        if self.steps.len() == 2 * self.most {
            let places = self.places();
            let worst = places.partition_point(|&place| place < self.most) - 1;
            let mut ties = self.most - places[worst];
            self.bar = worst as u16;
            self.steps.retain(|step| {
                let is_tie = step.score == self.bar && ties > 0;
                ties -= usize::from(is_tie);
                step.score < self.bar || is_tie
            });
        }
    }

    /// For each score, how many steps have a lower one.
    fn places(&self) -> Vec<usize> {
        let worst = self.steps.iter().map(|step| step.score).max().unwrap_or(0);
        let mut places = vec![0; usize::from(worst) + 1];
        self.steps.iter().for_each(|step| places[usize::from(step.score)] += 1);
        let mut total = 0;
        for place in &mut places {
            total += std::mem::replace(place, total);
        }
        places
    }

    /// Moves the steps to `sorted`, the best first, and begins anew.
    pub(super) fn drain(&mut self, sorted: &mut Vec<Step>) {
        let mut places = self.places();
        sorted.resize(self.steps.len(), Step::default());
        for step in self.steps.drain(..) {
            let place = &mut places[usize::from(step.score)];
            sorted[*place] = step;
            *place += 1;
        }
        sorted.truncate(self.most);
        self.bar = u16::MAX;
    }
}
