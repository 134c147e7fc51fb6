//! A tree that improves pass by pass, for games that are too large to prove.
//!
//! The first pass takes the guess with the best estimate at every point, and solves small sets exactly. Each further pass
//! solves larger sets exactly, from the leaves up, and then lets rival guesses race: all are played out as in the first
//! pass, the better half as in the second, and so on. All that a pass has done is kept, so it can stop and go on.

use std::cmp::Reverse;

use deosil_base::Stop;
use parking_lot::Mutex;

use super::Search;
use super::estimate::Estimates;
use super::node::{Known, Node};
use crate::kernel::INFEASIBLE;
use crate::model::{Code, Total};
use crate::tree::Tree;

/// The first pass solves sets up to this size exactly, and each further one twice as large. With more, the first tree
/// comes later.
const FIRST_EXACT: usize = 16;
/// A set of so many candidates tries twice as many guesses in each pass. Larger sets try fewer, by this power of their
/// size: a pass costs about as much at every level of the tree, and gains most near the leaves.
const USUAL_SIZE: f64 = 100.0;
const NARROWING: f64 = 0.7;
/// A rival leaves the race once it is behind by so many guesses, times the root of the number of candidates.
const MARGIN: f64 = 0.5;
/// The rivals that a point keeps for the next pass. More give a close loser another chance, and take more memory.
const KEPT: usize = 3;
/// A shortlist is made so many times as long as is needed, which serves the next passes too.
const LISTED_AHEAD: usize = 16;

/// In this pass, sets up to so large are solved exactly.
pub(super) fn exact_up_to(pass: usize) -> usize {
    FIRST_EXACT << pass
}

/// The guesses that have been tried for so many candidates by the end of this pass.
fn width(candidates: usize, pass: usize) -> usize {
    let usual = if pass == 0 { 0 } else { 1 << pass };
    (f64::from(usual) * (USUAL_SIZE / candidates as f64).powf(NARROWING)).round().max(1.0) as usize
}

/// What is planned for one set of candidates.
#[derive(Default)]
pub(super) struct Point {
    /// The passes that it has finished.
    passes: usize,
    /// Once it is solved exactly: its total and its games. It has none if no tree can meet the cap.
    solved: Option<(Total, Vec<Vec<Code>>)>,
    /// The guesses that are in the race.
    lines: Vec<Line>,
    /// The guesses by their promise, and how many of them have joined the race.
    shortlist: Vec<Code>,
    tried: usize,
    /// Whether the shortlist has all useful guesses.
    is_all_listed: bool,
}

/// A guess, and what is planned after it.
struct Line {
    guess: Code,
    can_win: bool,
    /// The weight of the candidates, each of which takes this guess.
    weight: Total,
    /// One for each class, the largest first.
    branches: Vec<Point>,
    /// Its total after each pass.
    totals: Vec<Total>,
}

impl Line {
    /// By now, which may be in the middle of a pass.
    fn total(&self) -> Total {
        if self.totals.is_empty() {
            return INFEASIBLE;
        }
        self.branches.iter().fold(self.weight, |sum, branch| (sum + branch.total()).min(INFEASIBLE))
    }
}

impl Point {
    /// It is [`INFEASIBLE`] while there is no tree.
    pub(super) fn total(&self) -> Total {
        match &self.solved {
            Some((total, _)) => *total,
            None => self.lines.iter().map(Line::total).min().unwrap_or(INFEASIBLE),
        }
    }

    pub(super) fn passes(&self) -> usize {
        self.passes
    }

    fn best_line(&self) -> Option<&Line> {
        self.lines.iter().min_by_key(|line| line.total())
    }

    pub(super) fn guess(&self) -> Option<Code> {
        self.best_line().map(|line| line.guess)
    }

    pub(super) fn tree(&self) -> Option<Tree> {
        (self.total() < INFEASIBLE).then(|| {
            let mut games = Vec::new();
            self.add_games(&[], &mut games);
            Tree::new(games)
        })
    }

    fn add_games(&self, path: &[Code], games: &mut Vec<Vec<Code>>) {
        if let Some((_, own)) = &self.solved {
            games.extend(own.iter().map(|rest| [path, rest].concat()));
        } else if let Some(line) = self.best_line() {
            let path = [path, &[line.guess]].concat();
            for branch in &line.branches {
                branch.add_games(&path, games);
            }
            games.extend(line.can_win.then_some(path));
        }
    }
}

/// A search that works on a plan.
pub(super) struct Planner<'a> {
    pub(super) search: Search<'a>,
    pub(super) estimates: &'a Estimates,
}

impl Planner<'_> {
    /// Makes the next pass over the plan of the root, whose guess must be one of `openers` if there are any.
    pub(super) fn next_pass(&self, root: Node<'_>, plan: &mut Point, openers: &[Code]) -> Result<(), Stop> {
        self.race(root, plan, plan.passes, openers)?;
        plan.passes += 1;
        Ok(())
    }

    /// Brings `point` to the end of `pass`. The node's table has every guess in order.
    fn advance(&self, node: Node<'_>, point: &mut Point, pass: usize) -> Result<(), Stop> {
        if point.passes > pass || point.solved.is_some() {
            return Ok(());
        }
        let mut work = |node: Node<'_>| {
            // With two guesses left, one look at each guess settles the set.
            if node.rows.len() <= exact_up_to(pass) || node.capacity.left <= 2 {
                self.solve(node, point)
            } else {
                self.race(node, point, pass, &[])
            }
        };
        let needs_table = node.table.is_bare() && node.rows.len() > 2;
        if !needs_table || self.search.in_own_table(node, None, &mut work)?.is_none() {
            work(node)?;
        }
        point.passes = pass + 1;
        Ok(())
    }

    fn solve(&self, node: Node<'_>, point: &mut Point) -> Result<(), Stop> {
        let planned = point.total();
        let known = self.search.solve(node, planned)?;
        let solved = if known.least < planned {
            self.search.best_games(node, known)?
        } else {
            point.tree().map(|tree| tree.games)
        };
        let total = if solved.is_some() { known.least.min(planned) } else { INFEASIBLE };
        *point = Point { solved: Some((total, solved.unwrap_or_default())), ..Point::default() };
        Ok(())
    }

    fn race(&self, node: Node<'_>, point: &mut Point, pass: usize, openers: &[Code]) -> Result<(), Stop> {
        // The best guess so far goes first, so that a stop loses only work on rivals.
        point.lines.sort_by_cached_key(Line::total);
        if let Some(leader) = point.lines.first_mut() {
            self.play_out(node, leader, pass)?;
        }
        let width = width(node.rows.len(), pass);
        self.add_rivals(node, point, width, openers)?;
        let margin = (MARGIN * self.search.weight(node) as f64 / (node.rows.len() as f64).sqrt()) as Total;
        let mut racers = point.lines.len();
        for round in 0..=pass {
            let lines: Vec<Mutex<&mut Line>> = point.lines[..racers].iter_mut().map(Mutex::new).collect();
            self.search.budget.share(lines.len(), |at| self.play_out(node, &mut lines[at].lock(), round))?;
            drop(lines);
            point.lines[..racers].sort_by_key(|line| line.totals[round]);
            let close = point.lines[0].totals[round] + margin;
            let are_close = point.lines[..racers].partition_point(|line| line.totals[round] <= close);
            racers = are_close.min(racers.div_ceil(2));
        }
        point.lines.sort_by_cached_key(Line::total);
        point.lines.truncate(KEPT);
        self.note(node, point.lines[0].guess);
        Ok(())
    }

    /// Has `width` guesses join the race in all.
    fn add_rivals(
        &self,
        node: Node<'_>,
        point: &mut Point,
        width: usize,
        openers: &[Code],
    ) -> Result<(), Stop> {
        if point.shortlist.len() < width && !point.is_all_listed {
            let count = LISTED_AHEAD * width;
            let mut shortlist = self.search.shortlist(node, openers, count, self.estimates)?;
            point.is_all_listed = shortlist.len() < count;
            // What an earlier plan or a proof chose here is kept in the memo, and so in a checkpoint.
            let noted = self.search.quick_bound(node, &mut Vec::new()).known.guess;
            let is_fit = |guess: &Code| {
                (openers.is_empty() || openers.contains(guess))
                    && node.is_split_by(*guess)
                    && node.revealed.allows(self.search.game, self.search.game.symbols(*guess))
            };
            shortlist.splice(..0, noted.filter(is_fit));
            point.shortlist.truncate(point.tried);
            for guess in shortlist {
                if !point.shortlist.contains(&guess) {
                    point.shortlist.push(guess);
                }
            }
            self.note(node, point.guess().unwrap_or(point.shortlist[0]));
        }
        for &guess in point.shortlist.iter().take(width).skip(point.tried) {
            let can_win = node.secrets().any(|secret| secret == guess);
            let weight = self.search.weight(node);
            point.lines.push(Line { guess, can_win, weight, branches: Vec::new(), totals: Vec::new() });
            point.tried += 1;
        }
        Ok(())
    }

    /// Brings `line` to the end of `pass`.
    fn play_out(&self, node: Node<'_>, line: &mut Line, pass: usize) -> Result<(), Stop> {
        if line.totals.len() > pass {
            return Ok(());
        }
        let (mut sorted, mut spans) = (Vec::new(), Vec::new());
        node.table.split(node.rows, line.guess, &mut sorted, &mut spans);
        // The order must not depend on how a table numbers the replies.
        spans.sort_unstable_by_key(|&(start, size)| (Reverse(size), sorted[usize::from(start)]));
        line.branches.resize_with(spans.len(), Point::default);
        let symmetry = node.symmetry.after(self.search.game.symbols(line.guess));
        let after = Node { capacity: node.capacity.after_a_guess(), symmetry: &symmetry, ..node };
        while line.totals.len() <= pass {
            let (guess, own_pass) = (line.guess, line.totals.len());
            let branches: Vec<Mutex<&mut Point>> = line.branches.iter_mut().map(Mutex::new).collect();
            self.search.budget.share(spans.len(), |at| {
                let (start, size) = spans[at];
                let rows = &sorted[usize::from(start)..][..usize::from(size)];
                let revealed = self.search.revealed_after(node, guess, rows[0]);
                self.advance(Node { rows, revealed: &revealed, ..after }, &mut branches[at].lock(), own_pass)
            })?;
            drop(branches);
            line.totals.push(0);
            line.totals[own_pass] = line.total();
        }
        Ok(())
    }

    fn note(&self, node: Node<'_>, guess: Code) {
        let mut key = Vec::new();
        let least = self.search.quick_bound(node, &mut key).known.least;
        node.key(&mut key);
        self.search.memo.put(&key, Known { guess: Some(guess), ..Known::at_least(least) });
    }
}
