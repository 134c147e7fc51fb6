//! The method of last resort, which needs nothing but time: Minkwitz's stabiliser chain with short words.
//!
//! For each point, a table has a word for each place that it can be sent to while the points before stay put.
//! Words are sifted through the table, and a shorter one always takes the place of a longer.

use deosil_base::Stop;
use fastrand::Rng;

use super::element::Element;
use super::job::Job;
use super::words::{Algebra, Word};
use crate::board::Board;
use crate::group::{Effort, Group};
use crate::perm::{Perm, compose, inverse};

/// The first limit on the length of a word. More fills the table sooner, and less fills it with shorter words.
const FIRST_LIMIT: usize = 20;
/// A batch that adds no more than one entry in so many has stalled, and the limit grows by one part in
/// [`LIMIT_GROWTH_PARTS`]. More of either gives shorter words, and takes more batches to fill the table.
const STALL_PARTS: usize = 100;
const LIMIT_GROWTH_PARTS: usize = 4;
/// More lets a harder group be solved, with words that take more memory and are of less use.
const MAX_LIMIT: usize = 1 << 17;

/// A batch sifts so many words, and so many more for each entry. Larger batches go on after the position could be
/// solved. Smaller ones stall by chance, and so raise the limit too soon.
const LEAST_BATCH: usize = 200;
const BATCH_PER_ENTRY: usize = 2;
/// One word in so many is random, and the others are products of entries. Random words bring in what the table does
/// not generate yet, but only products are short enough to reach its deep levels.
const RANDOM_ONE_IN: u32 = 4;
/// The longest random word, as a multiple of the limit's logarithm. Longer ones vary more, and pass the limit sooner.
const RANDOM_LENGTH_FACTOR: usize = 2;

/// The work of making a word. Then that of a level that it passes: once, for each point and for each turn.
const WORD_WORK: usize = 200;
const LEVEL_WORK: usize = 100;
const POINT_WORK: usize = 2;
const TURN_WORK: usize = 10;

/// Where an element stands in the table. It fixes the points before `level`, and sends that one to `image`.
#[derive(Clone, Copy)]
struct Place {
    level: usize,
    image: usize,
}

pub(super) struct WordTable {
    /// For each point, the coset representatives by where they send it. A level is empty until it gets its first.
    levels: Vec<Vec<Option<Element>>>,
    /// The longest word that is kept. It grows as the table proves hard to fill.
    limit: usize,
    bytes: usize,
    group: Option<Group>,
}

impl WordTable {
    pub(super) fn new(board: &Board) -> Self {
        Self { levels: vec![Vec::new(); board.points()], limit: FIRST_LIMIT, bytes: 0, group: None }
    }

    /// Fills the table until it solves the job's start, or the work is spent.
    pub(super) fn solve(&mut self, job: Job<'_>, rng: &mut Rng) -> Result<Option<Word>, Stop> {
        let Job { board, algebra, start, work, budget } = job;
        let mut effort = Effort::full(budget);
        let group = match &self.group {
            Some(group) => group,
            None => {
                self.group.insert(Group::new(&algebra.generators(&board.turns), &board.goal, &mut effort)?)
            }
        };
        let Some(wanted) = group.element(start, &mut effort)? else { return Ok(None) };
        let mut spent = 0;
        while (spent as f64) < work {
            if let Some(word) = self.factorise(algebra, wanted.clone()) {
                return Ok(Some(word));
            }
            spent += self.sift_batch(job, rng)?;
        }
        Ok(None)
    }

    /// Sifts some new words, and raises the limit if that adds too little. It gives the work that it took.
    fn sift_batch(&mut self, job: Job<'_>, rng: &mut Rng) -> Result<u64, Stop> {
        let Job { board, algebra, budget, .. } = job;
        let filled = self.filled_places();
        let mut spent = 0;
        for _ in 0..LEAST_BATCH + BATCH_PER_ENTRY * filled.len() {
            budget.check()?;
            if self.bytes > budget.memory() {
                return Err(Stop::Memory);
            }
            if filled.is_empty() || rng.u32(..RANDOM_ONE_IN) == 0 {
                let longest = RANDOM_LENGTH_FACTOR * self.limit.ilog2() as usize;
                spent += self.sift(algebra, Element::random(algebra, &board.turns, longest, rng), 0);
                continue;
            }
            // The product of two entries fixes the points that both fix.
            let upper = filled[rng.usize(..filled.len())];
            let first_as_deep = filled.partition_point(|place| place.level < upper.level);
            let lower = filled[rng.usize(first_as_deep..filled.len())];
            if let (Some(first), Some(second)) = (self.get(lower), self.get(upper)) {
                spent += self.sift(algebra, first.then(second, algebra), upper.level);
            }
        }
        if self.filled_places().len() <= filled.len() + filled.len() / STALL_PARTS {
            self.limit = (self.limit + self.limit / LIMIT_GROWTH_PARTS).min(MAX_LIMIT);
        }
        Ok(spent)
    }

    fn get(&self, Place { level, image }: Place) -> Option<&Element> {
        self.levels[level].get(image)?.as_ref()
    }

    /// In rising order of level.
    fn filled_places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for (level, elements) in self.levels.iter().enumerate() {
            for (image, element) in elements.iter().enumerate() {
                if element.is_some() {
                    places.push(Place { level, image });
                }
            }
        }
        places
    }

    /// Divides `element` by an entry of each level in turn, until it finds an empty place or grows too long. It
    /// gives the work that it took.
    fn sift(&mut self, algebra: &Algebra, mut element: Element, first_level: usize) -> u64 {
        let points = self.levels.len();
        let mut work = WORD_WORK as u64;
        for level in first_level..points {
            if element.word.len() > self.limit {
                break;
            }
            let image = usize::from(element.perm[level]);
            if image == level {
                continue;
            }
            work += (LEVEL_WORK + POINT_WORK * points + TURN_WORK * element.word.len()) as u64;
            if self.levels[level].is_empty() {
                self.levels[level].resize(points, None);
                self.bytes += points * size_of::<Element>();
            }
            let Some(known) = &mut self.levels[level][image] else {
                self.bytes += size_of::<u16>() * (points + element.word.len());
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

    /// A word for `perm`, if the table has every entry that it needs.
    fn factorise(&self, algebra: &Algebra, mut perm: Perm) -> Option<Word> {
        let mut word = Vec::new();
        for level in 0..self.levels.len() {
            let image = usize::from(perm[level]);
            if image != level {
                let known = self.get(Place { level, image })?;
                perm = compose(&inverse(&known.perm), &perm);
                word.extend(&known.word);
            }
        }
        Some(algebra.tidy(word))
    }
}
