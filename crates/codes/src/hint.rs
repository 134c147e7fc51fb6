//! Chooses the next guess in the time that there is: proved best, else played out, else greedy.

use std::time::Duration;

use deosil_base::{Budget, Stop};

use crate::greedy::{self, Position};
use crate::kernel::{INFEASIBLE, Planes, Row, Table};
use crate::model::{Clue, Code, Game, Revealed, Symmetry, Total};
use crate::rule::Rule;
use crate::search::{self, Aim, Task};
use crate::tree::Tree;

/// With more candidates, a proof is not even begun. A larger value only makes the caller wait out its
/// patience, and a smaller one gives up proofs.
const MOST_FOR_PROOF: usize = 6000;
/// The passes of a plan that stands in for it.
const PASSES: usize = 2;
/// A plan is begun only if there is a second for so many candidates times guesses. Otherwise it would not be ready.
const PLANNED_A_SECOND: f64 = 1e8;
/// With more candidates times guesses, a greedy guess is not played out. It trades a quick answer against knowing the
/// expected number of guesses.
const MOST_PLAYED_OUT: u64 = 200_000_000;
/// With more, only a sample of the guesses is looked at. It trades a quick answer against a better guess.
const MOST_COMPARED: u64 = 3_000_000_000;
/// Without vector lanes, a reply takes about so many times as long.
const SCALAR_SLOWDOWN: u64 = 100;
const GREEDY: Rule = Rule::Entropy;

/// A point in a game at which a guess is wanted.
pub(crate) struct Question<'a> {
    pub(crate) game: &'a Game,
    pub(crate) clues: &'a [Clue],
    /// There is at least one.
    pub(crate) candidates: &'a [Code],
    pub(crate) forced: Option<Code>,
    /// The guesses that may still be made. It is not 0.
    pub(crate) left: Option<usize>,
}

pub(crate) struct Hint {
    pub(crate) guess: Code,
    /// The games from here on, without those that are lost.
    pub(crate) tree: Option<Tree>,
    pub(crate) rule: Option<Rule>,
    pub(crate) is_sampled: bool,
    pub(crate) stop: Option<Stop>,
}

impl Hint {
    /// The tree has a game.
    pub(crate) fn of_tree(tree: Tree, rule: Option<Rule>, stop: Option<Stop>) -> Self {
        Self { guess: tree.games[0][0], tree: Some(tree), rule, is_sampled: false, stop }
    }
}

impl Question<'_> {
    pub(crate) fn answer(&self, patience: Duration, budget: &Budget) -> Hint {
        if self.left == Some(1) {
            return self.last_guess();
        }
        let patient = budget.clone().within(patience);
        let (revealed, symmetry) = (Revealed::by(self.game, self.clues), Symmetry::by(self.game, self.clues));
        let position = Position { candidates: self.candidates, revealed: &revealed, symmetry: &symmetry };
        let greedy = || self.greedy_hint(&position, budget);
        // A search of many candidates may end with nothing, and leave too little time for a fair guess.
        let early = (self.work() as f64 > PLANNED_A_SECOND * patience.as_secs_f64() / 10.0).then(greedy);
        let stop = match self.search(&patient) {
            Ok(hint) => return hint,
            Err(stop) => stop,
        };
        let mut hint = early.unwrap_or_else(greedy);
        let mut tree_stop = None;
        // A search that has had its time and has no tree shows that this would take long too. With weights, the
        // rule passes over likely answers near the end, so its average would say little of the guess.
        let has_had_time = stop == Stop::Time && !patience.is_zero();
        if self.work() <= MOST_PLAYED_OUT && !has_had_time && !self.game.is_weighted() {
            let tree;
            (tree, tree_stop) = greedy::tree(self.game, &position, hint.guess, GREEDY, budget);
            hint.tree = tree.filter(|_| tree_stop.is_none()).map(|tree| self.in_time(tree));
        }
        Hint { stop: hint.stop.or(tree_stop).or(Some(stop)), ..hint }
    }

    /// Nothing beats the likeliest candidate.
    fn last_guess(&self) -> Hint {
        let guess = self.forced.unwrap_or_else(|| self.game.likeliest(self.candidates));
        let games = self.candidates.contains(&guess).then(|| vec![guess]).into_iter().collect();
        Hint { guess, tree: Some(Tree::new(games)), rule: Some(Rule::Total), is_sampled: false, stop: None }
    }

    fn in_time(&self, mut tree: Tree) -> Tree {
        tree.games.retain(|guesses| self.left.is_none_or(|left| guesses.len() <= left));
        tree
    }

    /// The replies of all candidates to all guesses, as so many that are worked out in lanes.
    fn work(&self) -> u64 {
        let cost_of_reply = if Planes::serve(self.game) { 1 } else { SCALAR_SLOWDOWN };
        Table::bytes(self.candidates.len(), self.game.guesses()) as u64 * cost_of_reply
    }

    fn greedy_hint(&self, position: &Position<'_>, budget: &Budget) -> Hint {
        let hint = |guess, is_sampled, stop| Hint { guess, tree: None, rule: Some(GREEDY), is_sampled, stop };
        if let Some(guess) = self.forced {
            return hint(guess, false, None);
        }
        let needs_sample = self.work() / position.symmetry.order() > MOST_COMPARED;
        let one_in = if needs_sample { self.work().div_ceil(MOST_COMPARED) as usize } else { 1 };
        // A sample seldom holds the least guess of a symmetric kind.
        let symmetry = if needs_sample { &Symmetry::default() } else { position.symmetry };
        let (guess, stop) =
            greedy::choose(self.game, &Position { symmetry, ..*position }, GREEDY, one_in, budget);
        hint(guess, one_in > 1 || stop.is_some(), stop)
    }

    /// The best hint, or a good one with its tree.
    fn search(&self, budget: &Budget) -> Result<Hint, Stop> {
        let count = self.candidates.len();
        let seconds = budget.time_left().map_or(f64::INFINITY, |left| left.as_secs_f64());
        let is_provable = count <= MOST_FOR_PROOF;
        if count > Row::MAX.into() || (!is_provable && self.work() as f64 > PLANNED_A_SECOND * seconds) {
            return Err(Stop::Bound);
        }
        // Tables get half of the memory. One or two candidates need none.
        if count > 2 && Table::bytes(count, self.game.guesses()) > budget.memory() / 2 {
            return Err(if is_provable { Stop::Memory } else { Stop::Bound });
        }
        let aim = if is_provable { Aim::ANYTIME } else { Aim::Plan(PASSES) };
        let task = Task {
            max_guesses: self.left,
            aim,
            ..Task::new(self.clues, self.candidates, self.forced.as_slice())
        };
        let (penalty, is_penalty_enough) = self.penalty();
        // Without weights, a search that must win every game is much quicker. It usually can.
        let mut task = Task { penalty: penalty.filter(|_| self.game.is_weighted()), ..task };
        let first_try = if task.penalty == penalty {
            Duration::MAX
        } else {
            budget.time_left().map_or(Duration::MAX, |left| left / 3 * 2)
        };
        let mut outcome = search::run(self.game, &task, &budget.clone().within(first_try));
        if outcome.tree.is_none() && task.penalty != penalty {
            task.penalty = penalty;
            outcome = search::run(self.game, &task, budget);
        }
        let tree = outcome.tree.ok_or(outcome.stop.unwrap_or(Stop::Bound))?;
        let wins_all = tree.games.len() == count;
        Ok(match outcome.stop {
            None if wins_all => Hint::of_tree(self.shortened(tree, &task, budget), Some(Rule::Total), None),
            None if is_penalty_enough => Hint::of_tree(tree, Some(Rule::Total), None),
            stop => Hint::of_tree(tree, Some(Rule::Lookahead), stop.or(Some(Stop::Bound))),
        })
    }

    /// The penalty for a lost game if the guesses are limited, and whether it outweighs all that sooner wins can gain.
    fn penalty(&self) -> (Option<Total>, bool) {
        let Some(left) = self.left.filter(|&left| left < self.candidates.len().min(u8::MAX.into())) else {
            return (None, true);
        };
        let weight = self.game.weight_of(self.candidates).max(1);
        let (enough, most) = (weight * left as Total + 1, INFEASIBLE / 2 / weight);
        (Some(enough.min(most)), enough <= most)
    }

    /// Of the trees with the total of `tree`, which is the least, that with the shortest longest game that can be found in time.
    fn shortened(&self, mut tree: Tree, task: &Task<'_>, budget: &Budget) -> Tree {
        let beat = tree.weighted_total(self.game) + 1;
        while tree.worst() > 2 {
            let task =
                Task { max_guesses: Some(tree.worst() - 1), penalty: None, aim: Aim::Proof, beat, ..*task };
            match search::run(self.game, &task, budget).tree {
                Some(shorter) if shorter.worst() < tree.worst() => tree = shorter,
                _ => break,
            }
        }
        tree
    }
}
