//! The method of last resort, which needs nothing but time: Minkwitz's stabiliser chain with short words.
//!
//! For each point, a table has a word for each place that it can be sent to while the points before stay put.
//! Words are sifted through the table, and a shorter one always takes the place of a longer.

use deosil_base::{Budget, Stop};
use fastrand::Rng;

use super::board::Board;
use super::words::{Algebra, Word, product};
use crate::group::{Effort, Group};
use crate::perm::{Perm, compose, inverse};

#[derive(Clone)]
struct Element {
    perm: Perm,
    word: Word,
}

pub(super) struct Table {
    /// For each point, the elements by where they send it.
    levels: Vec<Vec<Option<Element>>>,
    /// The longest word that is kept. It grows as the table proves hard to fill.
    limit: usize,
    bytes: usize,
    group: Option<Group>,
}

impl Table {
    pub(super) fn new(board: &Board) -> Self {
        Self { levels: vec![Vec::new(); board.points()], limit: 20, bytes: 0, group: None }
    }

    /// Fills the table until it solves `start`, or for about `work` nanoseconds.
    pub(super) fn solve(
        &mut self,
        board: &Board,
        algebra: &Algebra,
        start: &[u16],
        work: f64,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Word>, Stop> {
        let mut effort = Effort::full(budget);
        let group = match &self.group {
            Some(group) => group,
            None => self.group.insert(Group::new(&board.generators(algebra), &board.goal, &mut effort)?),
        };
        let Some(wanted) = group.element(start, &mut effort)? else { return Ok(None) };
        let mut spent = 0;
        while (spent as f64) < work {
            if let Some(word) = self.express(algebra, wanted.clone()) {
                return Ok(Some(word));
            }
            let known: Vec<(usize, usize)> = self.places().collect();
            for _ in 0..200 + 2 * known.len() {
                budget.check().and(if self.bytes > budget.memory() { Err(Stop::Memory) } else { Ok(()) })?;
                let (element, level) = match known.len() {
                    count if count == 0 || rng.u32(..4) == 0 => {
                        let word = algebra.tidy(
                            (0..rng.usize(1..=self.limit.ilog2() as usize * 2))
                                .map(|_| rng.u16(..algebra.turns() as u16))
                                .collect::<Word>(),
                        );
                        (Element { perm: product(&board.turns, &word), word }, 0)
                    }
                    count => {
                        // The product of two keeps the points that both keep.
                        let first = rng.usize(..count);
                        let (a, b) = (
                            known[first],
                            known[rng.usize(known.partition_point(|place| place.0 < known[first].0)..count)],
                        );
                        let [Some(one), Some(other)] =
                            [b, a].map(|(level, image)| self.levels[level][image].as_ref())
                        else {
                            continue;
                        };
                        (
                            Element {
                                perm: compose(&one.perm, &other.perm),
                                word: algebra.tidy([&one.word[..], &other.word].concat()),
                            },
                            a.0,
                        )
                    }
                };
                spent += self.sift(algebra, element, level);
            }
            if self.places().count() < known.len() + 1 + known.len() / 100 {
                self.limit = (self.limit * 5 / 4).min(1 << 17);
            }
        }
        Ok(None)
    }

    fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        let filled = self.levels.iter().enumerate().flat_map(|(level, elements)| {
            elements.iter().enumerate().map(move |(image, element)| element.as_ref().map(|_| (level, image)))
        });
        filled.flatten()
    }

    /// Gives the work that it took.
    fn sift(&mut self, algebra: &Algebra, mut element: Element, first: usize) -> usize {
        let (points, mut work) = (self.levels.len(), 200);
        for level in first..points {
            let image = usize::from(element.perm[level]);
            if element.word.len() > self.limit {
                break;
            } else if image == level {
                continue;
            }
            work += 100 + 2 * points + 10 * element.word.len();
            if self.levels[level].is_empty() {
                self.levels[level].resize(points, None);
                self.bytes += points * size_of::<Element>();
            }
            let Some(known) = &mut self.levels[level][image] else {
                self.bytes += 2 * (points + element.word.len());
                self.levels[level][image] = Some(element);
                break;
            };
            if element.word.len() < known.word.len() {
                std::mem::swap(known, &mut element);
            }
            element.perm = compose(&inverse(&known.perm), &element.perm);
            element.word = algebra.tidy(algebra.inverse(&known.word).into_iter().chain(element.word));
        }
        work
    }

    fn express(&self, algebra: &Algebra, mut perm: Perm) -> Option<Word> {
        let mut word = Vec::new();
        for (level, elements) in self.levels.iter().enumerate() {
            if usize::from(perm[level]) != level {
                let known = elements.get(usize::from(perm[level]))?.as_ref()?;
                perm = compose(&inverse(&known.perm), &perm);
                word.extend(&known.word);
            }
        }
        Some(algebra.tidy(word))
    }
}
