//! Chooses the rungs: ever finer ways to colour the goal, from one colour for each orbit to the goal itself.
//!
//! The best rung is what some powers of the moves can keep, as with Kociemba's subgroup of the cube, since those
//! moves then serve the next phase. Between such rungs, pieces are told apart one by one, in an order that leaves
//! the most short sequences free.

use deosil_base::Budget;
use fastrand::Rng;

use crate::group::{Chain, Effort, approximately};
use crate::perm::{Perm, compose};
use crate::short::board::Board;
use crate::short::words::{Algebra, product};

const MAX_SHORT_SEQUENCES: usize = 3000;

#[derive(Clone)]
pub(super) struct Rung {
    /// The class of each colour, named by its least colour.
    pub(super) classes: Vec<u16>,
    /// The logarithm of the number of arrangements of the classes.
    bits: f64,
    /// Whether plain moves that keep this rung can do nearly all that is left.
    is_rich: bool,
}

/// Every rung that might be used, from the coarsest to the finest.
pub(crate) struct Plan(Vec<Rung>);

impl Plan {
    pub(crate) fn new(board: &Board, algebra: &Algebra, rng: &mut Rng, budget: &Budget) -> Self {
        let widest_gap = |chain: &Vec<Rung>| {
            let rich: Vec<f64> = chain.iter().filter(|rung| rung.is_rich).map(|rung| rung.bits).collect();
            rich.windows(2).map(|pair| (pair[0] - pair[1]) as u32).max()
        };
        let chains = [false, true].map(|powers_first| subgroups(board, algebra, powers_first, rng, budget));
        let (mut subgroups, order) =
            (chains.into_iter().min_by_key(widest_gap).unwrap_or_default(), piece_order(board, algebra, rng));
        let mut rungs = Vec::from_iter(subgroups.pop());
        while let (Some(finer), Some(mut rung)) = (subgroups.pop(), rungs.last().cloned()) {
            let coarser = rung.classes.clone();
            let mut is_released = vec![false; coarser.len()];
            for piece in &order {
                board.goal[piece.clone()]
                    .iter()
                    .for_each(|&colour| is_released[usize::from(finer.classes[usize::from(colour)])] = true);
                let class = |colour: usize| {
                    if is_released[usize::from(finer.classes[colour])] {
                        (1, finer.classes[colour])
                    } else {
                        (0, coarser[colour])
                    }
                };
                let least_alike = |colour: usize| {
                    (0..colour).find(|&other| class(other) == class(colour)).unwrap_or(colour) as u16
                };
                let next = Rung::new(board, (0..coarser.len()).map(least_alike).collect());
                if next.bits > rung.bits + 0.01 && next.classes != finer.classes {
                    rung = next;
                    rungs.push(rung.clone());
                }
            }
            rungs.push(finer);
        }
        Self(rungs)
    }

    /// The fewest rungs that lists of `2^size` entries can climb. With a `daring` below 1 the steps are
    /// shorter than random lists would need, since real ones spread less evenly.
    pub(super) fn rungs(&self, size: f64, daring: f64) -> Vec<Rung> {
        let rungs = &self.0;
        let mut best: Vec<(f64, usize)> = vec![(0.0, 0)];
        for (to, upper) in rungs.iter().enumerate().skip(1) {
            // A step of `gap` bits leaves `2 * size - gap` bits of matches, which must refill the next lists.
            let reach = daring
                * match upper.is_rich {
                    _ if to + 1 == rungs.len() => 2.0 * size - 1.0,
                    true => 2.0 * size - 3.0,
                    false => 1.4 * size,
                };
            let cost = |from: usize| {
                let gap = upper.bits - rungs[from].bits;
                best[from].0
                    + if rungs[from].is_rich { 1.0 } else { 2.0 }
                    + (gap / reach).powi(2) / 8.0
                    + (gap - reach).max(0.0).powi(2)
            };
            best.extend((0..to).map(|from| (cost(from), from)).min_by(|a, b| a.0.total_cmp(&b.0)));
        }
        let downwards =
            std::iter::successors(Some(rungs.len() - 1), |&at| Some(best[at].1)).take_while(|&at| at > 0);
        let mut chosen: Vec<Rung> = downwards.map(|at| rungs[at].clone()).collect();
        chosen.reverse();
        chosen
    }
}

impl Rung {
    fn new(board: &Board, classes: Vec<u16>) -> Self {
        Self { bits: board.bits(&compose(&classes, &board.goal)), classes, is_rich: false }
    }

    /// The finest rung below this one that `perm` keeps, unless it keeps this one.
    fn coarsened(&self, board: &Board, perm: &[u16]) -> Option<Self> {
        let mut classes = self.classes.clone();
        for (point, &source) in perm.iter().enumerate() {
            let [a, b] = [point, source.into()].map(|point| classes[usize::from(board.goal[point])]);
            if a != b {
                classes.iter_mut().filter(|class| **class == a.max(b)).for_each(|class| *class = a.min(b));
            }
        }
        (classes != self.classes).then(|| Self::new(board, classes))
    }
}

/// From the goal downwards, always allowing the further power of a move that blurs the least. With `powers_first`,
/// no move is allowed before every higher power is.
fn subgroups(
    board: &Board,
    algebra: &Algebra,
    powers_first: bool,
    rng: &mut Rng,
    budget: &Budget,
) -> Vec<Rung> {
    let divisors = |axis: usize| {
        (1..algebra.axes[axis].order.min(7))
            .filter(move |power| algebra.axes[axis].order % power == 0)
            .map(move |power| (axis, power))
    };
    let mut barred: Vec<(bool, Perm)> = (0..algebra.axes.len())
        .flat_map(divisors)
        .map(|(axis, power)| {
            (
                powers_first && power > 1,
                product(&board.turns, &algebra.power(axis, power).collect::<Vec<u16>>()),
            )
        })
        .collect();
    rng.shuffle(&mut barred);
    let colours = board.goal.iter().max().map_or(0, |&last| last + 1);
    let mut rung = Rung::new(board, (0..colours).collect());
    let (all_bits, mut allowed, mut rungs) = (rung.bits, Vec::new(), Vec::new());
    loop {
        let mut options: Vec<(bool, Rung)> = Vec::new();
        let is_kept = |(is_urgent, perm): &mut (bool, Perm)| {
            rung.coarsened(board, perm).map(|option| options.push((*is_urgent, option))).is_none()
        };
        allowed.extend(barred.extract_if(.., is_kept).map(|(_, perm)| perm));
        let order = || {
            Chain::new(&allowed, &(0..board.points()).collect::<Vec<usize>>(), &mut Effort::glance(budget))
        };
        // A group too large to work out at a glance is large enough.
        rung.is_rich = options.is_empty()
            || order().map_or(true, |chain| {
                approximately(&chain.order()).log2() >= 0.85 * (all_bits - rung.bits) - 3.0
            });
        rungs.push(rung);
        match options.into_iter().max_by_key(|(is_urgent, option)| (*is_urgent, (option.bits * 100.0) as u64))
        {
            Some((_, next)) => rung = next,
            None => return rungs,
        }
    }
}

/// The points of each piece. Always the next is the one that bars the fewest short sequences that are still free.
fn piece_order(board: &Board, algebra: &Algebra, rng: &mut Rng) -> Vec<std::ops::Range<usize>> {
    let turns = 0..algebra.turns() as u16;
    let mut pairs: Vec<(u16, u16)> =
        turns.flat_map(|outer| algebra.axes.iter().map(move |axis| (outer, axis.turn))).collect();
    pairs.retain(|&(outer, inner)| !algebra.commute(outer, inner));
    rng.shuffle(&mut pairs);
    pairs.truncate(MAX_SHORT_SEQUENCES);
    let conjugates =
        pairs.iter().map(|&(outer, inner)| (1, product(&board.turns, &[outer, inner, algebra.undo(outer)])));
    let mut free: Vec<(usize, Perm)> =
        conjugates.chain(board.generators(algebra).into_iter().map(|perm| (30, perm))).collect();
    let (mut pieces, mut order): (Vec<_>, _) = (board.pieces().collect(), Vec::new());
    rng.shuffle(&mut pieces);
    let moves = |perm: &Perm, point: usize| usize::from(perm[point]) != point;
    let loss = |free: &[(usize, Perm)], point: usize| {
        free.iter().filter(|(_, perm)| moves(perm, point)).map(|(worth, _)| worth).sum::<usize>()
    };
    while let Some(next) = (0..pieces.len()).min_by_key(|&at| loss(&free, pieces[at].start)) {
        free.retain(|(_, perm)| !moves(perm, pieces[next].start));
        order.push(pieces.remove(next));
    }
    order
}
