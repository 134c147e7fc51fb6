//! Holds one position's progress for all threads, checks each solution that enters it, and saves it.
//!
//! The progress goes to the checkpoint. Shards also post their solutions in the cache, for each other to find.

use deosil_base::{Budget, Checkpoint, Error, ErrorKind, Fingerprint, Result, Source};
use parking_lot::{Mutex, MutexGuard};

use super::progress::{Progress, SavedPhase, Solution, wrong_content};
use super::request::SolveOptions;
use crate::model::{Position, Puzzle};
use crate::space::Space;

pub(crate) struct Recorder<'a> {
    puzzle: &'a Puzzle,
    position: &'a Position,
    options: SolveOptions,
    budget: &'a Budget,
    checkpoint: Option<&'a dyn Checkpoint>,
    progress: Mutex<Progress>,
    is_resumed: bool,
    /// Why the checkpoint says that there is no solution. It enters the progress after the audit.
    saved_impossible: Option<String>,
    /// The key in the cache under which the shards of this position post their solutions.
    post_key: Option<String>,
}

impl<'a> Recorder<'a> {
    /// Knows nothing yet, and saves nothing.
    pub(super) fn blank(
        puzzle: &'a Puzzle,
        position: &'a Position,
        options: SolveOptions,
        budget: &'a Budget,
    ) -> Self {
        Self {
            puzzle,
            position,
            options,
            budget,
            checkpoint: None,
            progress: Mutex::default(),
            is_resumed: false,
            saved_impossible: None,
            post_key: None,
        }
    }

    /// Starts from the budget's checkpoint and the position's known solution, where there are any.
    pub(crate) fn open(
        puzzle: &'a Puzzle,
        position: &'a Position,
        options: SolveOptions,
        budget: &'a Budget,
    ) -> Result<Self> {
        let mut recorder =
            Self { checkpoint: budget.checkpoint(), ..Self::blank(puzzle, position, options, budget) };
        if options.shard.is_some() && !options.is_repeatable {
            let mut print = Fingerprint::of("solution");
            print.bytes(puzzle.fingerprint()).bytes(puzzle.position_fingerprint(position));
            recorder.post_key = Some(print.bytes(options.metric.to_string()).finish());
        }
        if let Some(saved) = recorder.checkpoint.and_then(Checkpoint::open) {
            recorder.resume(&saved.notes)?;
        }
        if let Some(moves) = &position.known_solution
            && let Some(known) = recorder.verified(moves)
        {
            // A search up to the limit can prove a solution of one move more shortest, but cannot list it.
            let excess = if options.slack.is_none() { 1 } else { 0 };
            recorder.keep(known, excess);
        }
        let progress = recorder.progress.get_mut();
        progress.check_bounds()?;
        recorder.saved_impossible = progress.impossible.take();
        Ok(recorder)
    }

    fn resume(&mut self, notes: &str) -> Result<()> {
        let mut progress: Progress = serde_json::from_str(notes)
            .map_err(|error| Error::new(format!("the checkpoint is not that of a search: {error}")))?;
        // The checkpoint's own solution stays, even if this run would not look so far.
        if let Some(saved) = progress.best.take() {
            let text = Source::new("moves", saved.moves.join(" "));
            match self.puzzle.plain_solution(self.position, &text, self.options.metric) {
                Ok(moves) => {
                    let in_phases = saved.phases.iter().map(|phase| phase.0).fold(0, usize::saturating_add);
                    let phases = if in_phases == moves.len() { saved.phases } else { Vec::new() };
                    progress.best = Some(Solution { moves, phases });
                }
                // One that is too long to replay is found again.
                Err(error) if error.kind() == ErrorKind::Limit => {}
                Err(_) => return Err(wrong_content("its solution does not solve the position")),
            }
        }
        self.progress = Mutex::new(progress);
        self.is_resumed = true;
        Ok(())
    }

    pub(super) fn is_resumed(&self) -> bool {
        self.is_resumed
    }

    pub(super) fn claims_impossible(&self) -> bool {
        self.saved_impossible.is_some()
    }

    /// Takes the checkpoint's word, if that is that there is no solution.
    pub(super) fn accept_impossible(&self) {
        self.progress().impossible.clone_from(&self.saved_impossible);
    }

    pub(crate) fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock()
    }

    /// Spells a solution, and has the plain model replay it.
    pub(crate) fn checked(&self, space: &Space, turns: &[u16]) -> Vec<String> {
        let spell = |&turn: &u16| {
            let turn = &space.turns.all[usize::from(turn)];
            self.puzzle.spell(self.puzzle.generators[turn.generator], turn.power)
        };
        let moves: Vec<String> = turns.iter().map(spell).collect();
        let replay =
            self.puzzle.check(self.position, &Source::new("solution", moves.join(" ")), self.options.metric);
        assert!(
            replay.as_ref().is_ok_and(|replay| replay.fault.is_none()),
            "the solution {moves:?} failed its check: {replay:?}"
        );
        moves
    }

    /// Takes a solution that this run has found.
    pub(crate) fn found(&self, space: &Space, turns: &[u16], phases: Vec<SavedPhase>) {
        let moves = self.checked(space, turns);
        let text = moves.join(" ");
        // Another shard may have posted a shorter one, which must not be replaced.
        self.read_posted();
        let is_best = self.keep(Solution { moves, phases }, 0);
        if is_best
            && let Some(key) = &self.post_key
            && let Some(cache) = self.budget.cache()
        {
            let title = format!("{}: a solution, for the other shards", self.puzzle.name());
            cache.save(key, &title, &serde_json::Value::from(text).to_string(), &[]);
        }
    }

    /// Moves from elsewhere, if they prove to be a solution.
    fn verified(&self, moves: &str) -> Option<Solution> {
        let moves =
            self.puzzle.plain_solution(self.position, &Source::new("moves", moves), self.options.metric);
        Some(Solution { moves: moves.ok()?, phases: Vec::new() })
    }

    /// Keeps a solution that is the best so far, and at most `excess` beyond the limit on the length.
    fn keep(&self, solution: Solution, excess: usize) -> bool {
        let length = solution.moves.len();
        let is_within_limit =
            self.options.max_length.is_none_or(|most| length <= most.saturating_add(excess));
        let mut progress = self.progress();
        let is_kept = is_within_limit && progress.is_beaten_by(length);
        if is_kept {
            progress.best = Some(solution);
        }
        is_kept
    }

    /// Takes over another shard's solution, if it is better.
    fn read_posted(&self) {
        let Some(key) = &self.post_key else { return };
        let Some(posted) = self.budget.cache().and_then(|cache| cache.open(key)) else { return };
        let Ok(moves) = serde_json::from_str::<String>(&posted.notes) else { return };
        let is_better = self.progress().is_beaten_by(moves.split(' ').count());
        if is_better && let Some(solution) = self.verified(&moves) {
            self.keep(solution, 0);
        }
    }

    /// To be called every moment or so: it hears from other shards, and saves if that is due.
    pub(super) fn sync(&self) {
        self.read_posted();
        if self.checkpoint.is_some_and(|checkpoint| checkpoint.due_in().is_zero()) {
            self.save();
        }
    }

    pub(crate) fn save(&self) {
        if let Some(checkpoint) = self.checkpoint {
            // Holding the lock keeps the saves of two threads in order.
            let progress = self.progress();
            let notes = serde_json::to_string(&*progress).expect("plain data can be written");
            checkpoint.save(&notes, &mut |_| Ok(()));
        }
    }
}
