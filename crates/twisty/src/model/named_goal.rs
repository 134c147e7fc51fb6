//! Goals that a definition names, such as a cube's cross. Each may have several sides.

use std::sync::Arc;

use deosil_base::wording::{listed, quoted};
use deosil_base::{Error, Result, Source};

use super::draft::MAX_GOALS_TIMES_SLOTS;
use super::latitude::{ChosenSide, Latitude};
use super::{Puzzle, State};

/// In place of a side: whichever is nearest.
const ANY_SIDE: &str = "any";
/// Each side of `NAME:any` has a solver of its own.
const MAX_SIDES: usize = 60;
const MAX_NAMED_GOALS: usize = 1000;
/// A longer word that is no goal was more likely meant as stickers than as a name.
const LONGEST_SLIP: usize = 20;
const NAMES_SHOWN: usize = 40;

/// A goal that a definition names.
#[derive(Clone, Debug)]
pub struct NamedGoal {
    pub(crate) name: String,
    /// The first is the default. A lone one may have no name.
    pub(crate) sides: Vec<Side>,
}

#[derive(Clone, Debug)]
pub(crate) struct Side {
    pub(crate) name: String,
    /// Any one of these will do.
    pub(crate) goals: Vec<State>,
}

impl NamedGoal {
    /// What `--goal` calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What may follow its name and a colon, besides `any`. The first is the default.
    pub fn sides(&self) -> Vec<&str> {
        self.sides.iter().map(|side| side.name.as_str()).filter(|name| !name.is_empty()).collect()
    }

    /// Two sides with one goal may be named together, as in `eo:FB`.
    fn side(&self, name: &str) -> Option<&Side> {
        let find = |name: &str| self.sides.iter().find(|side| side.name.eq_ignore_ascii_case(name));
        find(name).or_else(|| {
            let (first, second) = name.split_at_checked(1)?;
            find(first).filter(|first| find(second).is_some_and(|second| second.goals == first.goals))
        })
    }
}

impl Puzzle {
    /// The goals that [`Puzzle::with_goal`] takes by name.
    pub fn named_goals(&self) -> &[NamedGoal] {
        &self.named_goals
    }

    pub(crate) fn add_named_goal(&mut self, named: NamedGoal) -> Result<()> {
        let fault = |fault: &str| format!("the named goal {} {fault}", quoted(&named.name));
        let is_word = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "-_+".contains(c));
        if named.name.is_empty()
            || !is_word(&named.name)
            || !named.sides.iter().all(|side| is_word(&side.name))
        {
            return Err(Error::new(fault("needs names of letters, digits, `-`, `_` and `+`")));
        }
        let is_taken = |at: usize| {
            let earlier = named.sides[..at].iter().map(|side| side.name.as_str());
            earlier.chain([ANY_SIDE]).any(|name| name.eq_ignore_ascii_case(&named.sides[at].name))
        };
        let all = self.named_goals.iter().chain([&named]).flat_map(|named| &named.sides);
        if named.sides.len() > MAX_SIDES
            || self.named_goals.len() == MAX_NAMED_GOALS
            || all.map(|side| side.goals.len()).sum::<usize>() * self.slots() > MAX_GOALS_TIMES_SLOTS
        {
            return Err(Error::limit(fault(&format!(
                "goes beyond the limit of {MAX_NAMED_GOALS} names, of {MAX_SIDES} sides, or of \
                 {MAX_GOALS_TIMES_SLOTS} for goals times slots"
            ))));
        }
        if self.named_goal(&named.name).is_some() || (0..named.sides.len()).any(is_taken) {
            return Err(Error::new(fault("or one of its sides has a name that is taken")));
        }
        if named.sides.is_empty() || named.sides.iter().any(|side| side.goals.is_empty()) {
            return Err(Error::new(fault("has no state")));
        }
        for side in &named.sides {
            let start = self.start_for(&side.goals)?;
            self.admit_towards(self.home.clone(), &start, &side.goals)?;
        }
        self.named_goals.push(named);
        Ok(())
    }

    fn named_goal(&self, name: &str) -> Option<&NamedGoal> {
        self.named_goals.iter().find(|named| named.name.eq_ignore_ascii_case(name))
    }

    /// The sides that `source` names, as `cross`, `cross:U` or `cross:any` do. `None` if it is no such name.
    pub(crate) fn sides_named(&self, source: &Source) -> Result<Option<Vec<ChosenSide>>> {
        let text = source.text().trim();
        let (name, side) =
            text.split_once(':').map_or((text, None), |(name, side)| (name.trim(), Some(side.trim())));
        let Some(named) = self.named_goal(name) else { return Ok(None) };
        let wanted: Vec<&Side> = match side {
            None => vec![&named.sides[0]],
            Some(side) if side.eq_ignore_ascii_case(ANY_SIDE) => named.sides.iter().collect(),
            Some(side) => named.side(side).into_iter().collect(),
        };
        if wanted.is_empty() {
            let side = side.unwrap_or_default();
            let error = source.error(side, format!("{} has no side {}", quoted(name), quoted(side)));
            return Err(error.with_help(format!(
                "its sides are {}",
                listed(named.sides().into_iter().chain([ANY_SIDE]))
            )));
        }
        let mut sides: Vec<ChosenSide> = Vec::new();
        for Side { name, goals } in wanted {
            if sides.iter().all(|side| side.puzzle.goals != *goals) {
                let name =
                    if name.is_empty() { named.name.clone() } else { format!("{}:{name}", named.name) };
                sides.push(self.chosen_side(name, goals)?);
            }
        }
        Ok(Some(sides))
    }

    /// Lists the names beside `error`, if `source` may have been meant as one.
    pub(crate) fn with_goal_names(&self, source: &Source, error: Error) -> Error {
        let text = source.text().trim();
        if text.len() > LONGEST_SLIP || text.contains(char::is_whitespace) {
            return error;
        }
        if self.named_goals.is_empty() {
            let message =
                format!("{} names no goals, and {} is too short for a state", self.name, quoted(text));
            return if self.net.is_some() { source.error(text, message) } else { error };
        }
        let names = listed(self.named_goals.iter().take(NAMES_SHOWN).map(NamedGoal::name));
        source
            .error(text, format!("there is no goal named {}", quoted(text)))
            .with_help(format!("the named goals are {names}"))
    }

    fn chosen_side(&self, name: String, goals: &[State]) -> Result<ChosenSide> {
        let mut puzzle = Self { latitude: Latitude::default(), named_goals: Vec::new(), ..self.clone() };
        puzzle.aim_at(goals.to_vec())?;
        Ok(ChosenSide { name, puzzle: Arc::new(puzzle) })
    }

    /// Gives the chosen sides the puzzle's present moves.
    pub(super) fn renew_sides(&mut self) -> Result<()> {
        let renewed =
            self.latitude.sides.iter().map(|side| self.chosen_side(side.name.clone(), &side.puzzle.goals));
        self.latitude.sides = renewed.collect::<Result<_>>()?;
        Ok(())
    }

    /// The puzzle whose states are counted: with a named goal, one that tells only as much apart as that does.
    /// `None` for several sides, which tell different pieces apart.
    pub(crate) fn as_counted(&self) -> Option<&Self> {
        match &self.latitude.sides[..] {
            [] => Some(self),
            [only] => Some(&only.puzzle),
            _ => None,
        }
    }
}
