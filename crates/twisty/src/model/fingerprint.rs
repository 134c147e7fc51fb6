//! Names a puzzle or a position by its content. Checkpoints hold these names, so they must never change.

use deosil_base::Fingerprint;

use super::{Label, Position, Puzzle, State};

impl Puzzle {
    /// A name for the slots, the moves that solutions may use, the bandages and the goals. The puzzle's own
    /// name, its file and its format play no part.
    pub fn fingerprint(&self) -> String {
        let mut print = Fingerprint::of("puzzle");
        print.numbers(self.sets.iter().flat_map(|set| [set.slots.len(), set.twists]));
        for (&generator, transform) in self.generators.iter().zip(self.generator_transforms()) {
            let turned = &self.moves[generator.base];
            print.bytes(self.spell(generator, 1));
            print.numbers((0..self.slots()).flat_map(|slot| [transform.source(slot), transform.twist(slot)]));
            print.numbers((0..self.slots()).filter(|&slot| self.bandages.any() && turned.disturbs(slot)));
        }
        for rules in self.bandages.blocks.iter().chain([&self.bandages.illegal]) {
            print.numbers(rules.iter().map(|&(place, _)| place));
            for &(_, label) in rules {
                self.add_label(label, &mut print);
            }
        }
        for goal in &self.goals {
            self.add_state(goal, &mut print);
        }
        self.add_state(&self.start, &mut print);
        for side in &self.latitude.sides {
            print.bytes(side.puzzle.fingerprint());
        }
        for adjustment in self.latitude.adjustments.iter() {
            print.bytes(adjustment.moves.join(" "));
        }
        print.finish()
    }

    /// A name for a position of this puzzle, and all that its file says about it.
    pub fn position_fingerprint(&self, position: &Position) -> String {
        let mut print = Fingerprint::of("position");
        print.bytes(&position.name).bytes(position.metric.map_or(String::new(), |metric| metric.to_string()));
        print.numbers([position.wildcards]).numbers(position.slack).numbers(position.max_length);
        self.add_state(&position.state, &mut print);
        for goal in position.goals.iter().flatten() {
            self.add_state(goal, &mut print);
        }
        print.finish()
    }

    pub(crate) fn add_state(&self, state: &State, print: &mut Fingerprint) {
        for piece in &state.0 {
            self.add_label(piece.label, print);
        }
        print.numbers(state.0.iter().flat_map(|piece| [piece.twist.into(), piece.modulus.into()]));
    }

    fn add_label(&self, label: Label, print: &mut Fingerprint) {
        print.bytes(&*self.labels.text(label));
    }
}
