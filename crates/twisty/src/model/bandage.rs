//! Rules by which a state forbids moves.

use deosil_base::wording::quoted;
use deosil_base::{Error, Result};

use super::{Label, Move, Puzzle, State, Transform};

/// The most labels that all blocks and illegal places may name together.
pub(super) const MAX_RULES: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bandages {
    /// Pieces glued together, each as its set and label. A move must disturb all of a block or none.
    pub(crate) blocks: Vec<Vec<(usize, Label)>>,
    /// A slot, and a label that it may never hold.
    pub(crate) illegal: Vec<(usize, Label)>,
}

impl Bandages {
    pub(crate) fn any(&self) -> bool {
        !self.blocks.is_empty() || !self.illegal.is_empty()
    }

    /// Whether a rule names `label`, in any set.
    pub(crate) fn mentions(&self, label: Label) -> bool {
        self.blocks.iter().flatten().chain(&self.illegal).any(|&(_, named)| named == label)
    }
}

impl Puzzle {
    /// Whether turning `turned` in `state` would tear a block apart.
    pub(crate) fn is_blocked(&self, state: &State, turned: &Move) -> bool {
        self.bandages.blocks.iter().any(|block| {
            let slots = |&(set, label): &(usize, Label)| {
                self.sets[set].slots.clone().filter(move |&slot| state.0[slot].label == label)
            };
            let mut disturbed = block.iter().flat_map(slots).map(|slot| turned.disturbs(slot));
            disturbed.next().is_some_and(|first| disturbed.any(|other| other != first))
        })
    }

    /// In words, a piece of `state` that lies where it never may.
    pub(crate) fn illegal_piece(&self, state: &State) -> Option<String> {
        let &(slot, label) =
            self.bandages.illegal.iter().find(|&&(slot, label)| state.0[slot].label == label)?;
        Some(self.rule_in_words(slot, label))
    }

    /// The same for the states that `step` makes from `state`, if it is taken up to `steps` times.
    pub(crate) fn illegal_piece_on_the_way(
        &self,
        state: &State,
        step: &Transform,
        steps: usize,
    ) -> Option<String> {
        for &(slot, label) in &self.bandages.illegal {
            // The pieces of the slot's cycle come by one after another.
            let mut source = slot;
            for _ in 0..steps {
                source = step.source(source);
                if state.0[source].label == label {
                    return Some(self.rule_in_words(slot, label));
                }
                if source == slot {
                    break;
                }
            }
        }
        None
    }

    fn rule_in_words(&self, slot: usize, label: Label) -> String {
        format!("{} may never hold {}", self.slots_in_words(&[slot]), quoted(&self.labels.text(label)))
    }

    pub(crate) fn check_bandages(&self) -> Result<()> {
        if self.bandages.blocks.iter().flatten().count() + self.bandages.illegal.len() > MAX_RULES {
            return Err(Error::limit(format!("the bandages go beyond the limit of {MAX_RULES} labels")));
        }
        let illegal = self.bandages.illegal.iter().map(|&(slot, label)| (self.set_of(slot), label));
        let glued = self.bandages.blocks.iter().flatten().map(|&(set, label)| (&self.sets[set], label));
        for (set, label) in glued.chain(illegal) {
            if !self.home.0[set.slots.clone()].iter().any(|piece| piece.label == label) {
                let label = quoted(&self.labels.text(label));
                let set = quoted(&set.name);
                return Err(Error::new(format!(
                    "a bandage names the label {label}, which the set {set} does not have"
                )));
            }
        }
        match self.goals.iter().find_map(|goal| self.illegal_piece(goal)) {
            Some(fault) => Err(Error::new(format!("the goal is illegal: {fault}"))),
            None => Ok(()),
        }
    }
}
