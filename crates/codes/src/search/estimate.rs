//! Ranks guesses by an estimate of their totals. Nothing that is proved rests on it.

use deosil_base::Stop;
use parking_lot::Mutex;

use super::Search;
use super::node::Node;
use crate::kernel::{Planes, Tally};
use crate::model::{Code, Game, Total, absent_colours, uses_least_absent};

/// In a good tree, a guess makes about this power of the game's replies as classes of equal size, and at most so many:
/// later guesses of a game with many replies use few of them.
const BRANCHING_POWER: f32 = 0.72;
const MOST_BRANCHING: f32 = 20.0;
/// How sharply a set's total leaves `2n - 1` once it outgrows the branching.
const SHARPNESS: f32 = 2.5;
/// A guess that is estimated alone costs about as much as so many in lanes.
const LANE_GAIN: usize = 8;
/// The replies in a thread's task. Larger tasks notice a stop later, and smaller ones take the lock more often.
const REPLIES_A_TASK: usize = 1 << 20;
/// Above so many candidates, two guesses with one estimate almost surely make the same classes.
const ALIKE_ABOVE: usize = 150;

/// For each number of candidates, about the total of their best tree.
pub(super) struct Estimates(Vec<f32>);

impl Estimates {
    pub(super) fn new(game: &Game, most_candidates: usize) -> Self {
        let branching = (game.replies() as f32).powf(BRANCHING_POWER).clamp(2.0, MOST_BRANCHING);
        let total = |size: usize| {
            let size = size as f32;
            let further_levels =
                (size / (1.15 * branching)).powf(SHARPNESS).ln_1p() / SHARPNESS / branching.ln();
            (size * (2.0 + further_levels) - 1.0).max(0.0)
        };
        Self((0..=most_candidates + 1).map(total).collect())
    }

    /// Candidates that weigh so much are taken for fewer that all weigh as the heaviest does.
    fn weighted(&self, weight: Total, heaviest: Total) -> f32 {
        let size = weight as f32 / heaviest.max(1) as f32;
        let whole = (size as usize).min(self.0.len() - 2);
        heaviest as f32 * (self.0[whole] + (self.0[whole + 1] - self.0[whole]) * (size - whole as f32))
    }
}

impl Search<'_> {
    /// Up to `count` guesses, the most promising first. They are among `openers`, if there are any. The node's table has
    /// every guess in order.
    pub(super) fn shortlist(
        &self,
        node: Node<'_>,
        openers: &[Code],
        count: usize,
        estimates: &Estimates,
    ) -> Result<Vec<Code>, Stop> {
        self.budget.check()?;
        let all;
        let guesses = if openers.is_empty() {
            all = self.useful_guesses(node);
            &all
        } else {
            openers
        };
        let are_many = guesses.len() * LANE_GAIN > self.game.guesses();
        let mut ranked: Vec<(f32, Code)> = if are_many && node.table.can_count() && !self.game.is_weighted() {
            let sums = node.table.sums_over_classes(node.rows, &estimates.0, &self.budget)?;
            guesses.iter().map(|&guess| (sums[guess as usize], guess)).collect()
        } else {
            self.estimate_each(node, guesses, estimates)?
        };
        let by_promise = |a: &(f32, Code), b: &(f32, Code)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        let skips_alike = node.rows.len() > ALIKE_ABOVE && openers.is_empty();
        if !skips_alike && count < ranked.len() {
            ranked.select_nth_unstable_by(count, by_promise);
            ranked.truncate(count);
        }
        ranked.sort_unstable_by(by_promise);
        if skips_alike {
            ranked.dedup_by_key(|&mut (estimate, _)| estimate);
        }
        let guesses = ranked.into_iter().map(|(_, guess)| guess);
        let mut best: Vec<Code> =
            guesses.filter(|&guess| !openers.is_empty() || node.is_split_by(guess)).take(count).collect();
        // Where candidates weigh nothing, a guess that tells nothing can look as good as any.
        if best.is_empty() {
            best.extend(node.secrets().next());
        }
        Ok(best)
    }

    /// The allowed guesses, with one of each symmetric kind.
    fn useful_guesses(&self, node: Node<'_>) -> Vec<Code> {
        let allowed = node.allowed();
        let absent = absent_colours(self.game, node.secrets());
        let is_useful = |&guess: &Code| {
            let symbols = self.game.symbols(guess);
            allowed.as_ref().is_none_or(|allowed| allowed[guess as usize / 64] >> (guess % 64) & 1 == 1)
                && (absent == 0 || uses_least_absent(self.game, symbols, absent))
                && node.symmetry.is_least(symbols)
        };
        (0..self.game.guesses() as Code).filter(is_useful).collect()
    }

    fn estimate_each(
        &self,
        node: Node<'_>,
        guesses: &[Code],
        estimates: &Estimates,
    ) -> Result<Vec<(f32, Code)>, Stop> {
        let mut secrets: Vec<Code> = node.secrets().collect();
        self.game.likeliest_first(&mut secrets);
        let weights: Vec<Total> = secrets.iter().map(|&secret| self.game.weight(secret)).collect();
        let planes = Planes::new(self.game, &secrets);
        let ranked = Mutex::new(Vec::with_capacity(guesses.len()));
        let tasks: Vec<&[Code]> = guesses.chunks(REPLIES_A_TASK.div_ceil(secrets.len())).collect();
        self.budget.share(tasks.len(), |task| {
            let mut tally = Tally::default();
            let estimate = |&guess: &Code| {
                planes.class_weights(self.game, guess, &secrets, &weights, &mut tally);
                let classes = tally.classes.iter().filter(|class| class.reply != 0);
                (classes.map(|class| estimates.weighted(class.weight, class.first_weight)).sum(), guess)
            };
            let own: Vec<(f32, Code)> = tasks[task].iter().map(estimate).collect();
            ranked.lock().extend(own);
            self.budget.check()
        })?;
        Ok(ranked.into_inner())
    }
}
