//! Says why a built-in solid cannot be solved, by the least that a person must do to it by hand.
//!
//! It names places and never colours, so it holds whatever the pieces are called.

use deosil_base::wording::listed;

use crate::compile::SlotOrbit;
use crate::model::{Label, Net, Piece, Puzzle, State};

/// A piece twisted, one flipped and two swapped cover every way to assemble a cube, and a megaminx can need two swaps.
const MOST_REPAIRS: usize = 4;

#[derive(Clone, Copy)]
enum Repair {
    /// Clockwise by so many twists.
    Twist(usize, usize),
    Swap(usize, usize),
}

impl Repair {
    fn made(self, mut state: State) -> State {
        match self {
            Self::Twist(slot, by) => state.0[slot] = state.0[slot].twisted(by),
            Self::Swap(first, second) => state.0.swap(first, second),
        }
        state
    }

    /// The fault, and what to do about it.
    fn in_words(self, net: &Net) -> (String, String) {
        match self {
            Self::Twist(slot, by) => {
                let slot = &net.slots[slot];
                if slot.stickers.len() == 2 {
                    return ("one edge is flipped".to_owned(), format!("flip {}", slot.name));
                }
                let [fault, cure] =
                    if by == 1 { ["anticlockwise", "clockwise"] } else { ["clockwise", "anticlockwise"] };
                (format!("one {} is twisted {fault}", slot.noun), format!("twist {} {cure}", slot.name))
            }
            Self::Swap(first, second) => {
                let [first, second] = [first, second].map(|slot| &net.slots[slot]);
                (
                    format!("two {}s are swapped", first.noun),
                    format!("swap {} with {}", first.name, second.name),
                )
            }
        }
    }
}

/// `None` unless the puzzle has a net and its usual moves, and a few repairs make `start` solvable.
pub(super) fn repairs_in_words(
    puzzle: &Puzzle,
    orbits: &[SlotOrbit],
    start: &State,
    goal: &State,
    mut is_solvable: impl FnMut(&State) -> bool,
) -> Option<String> {
    let net = puzzle.net.as_deref().filter(|_| !puzzle.restricted)?;
    let candidates: Vec<Repair> =
        orbits.iter().flat_map(|orbit| candidates(net, &orbit.slots, start, goal)).collect();
    let repaired =
        |repairs: &[Repair]| repairs.iter().fold(start.clone(), |state, repair| repair.made(state));
    // Each choice of so many repairs, by their numbers in rising order.
    let mut choices: Vec<Vec<usize>> = vec![Vec::new()];
    for _ in 0..MOST_REPAIRS {
        let longer = |choice: &Vec<usize>| -> Vec<Vec<usize>> {
            let later = choice.last().map_or(0, |last| last + 1)..candidates.len();
            later.map(|next| [&choice[..], &[next]].concat()).collect()
        };
        choices = choices.iter().flat_map(longer).collect();
        let mut tries: Vec<Vec<Repair>> =
            choices.iter().map(|choice| choice.iter().map(|&at| candidates[at]).collect()).collect();
        tries.sort_by_cached_key(|repairs| repaired(repairs).misses(goal));
        if let Some(repairs) = tries.into_iter().find(|repairs| is_solvable(&repaired(repairs))) {
            let (faults, cures): (Vec<String>, Vec<String>) =
                repairs.iter().map(|repair| repair.in_words(net)).unzip();
            return Some(format!(
                "{}, which no moves can mend. If the puzzle really looks like this, {} by hand, and copy it again",
                listed(faults),
                listed(cures)
            ));
        }
    }
    None
}

/// One repair of each sort within an orbit. Any of a sort would do, so it is the one that puts the most pieces right.
fn candidates(net: &Net, slots: &[usize], start: &State, goal: &State) -> Vec<Repair> {
    let twists = usize::from(start.0[slots[0]].modulus);
    // Wings have no law, nor have pieces that are alike.
    if slots.len() < 2
        || slots.iter().any(|&slot| usize::from(start.0[slot].modulus) != net.slots[slot].stickers.len())
    {
        return Vec::new();
    }
    let fits = |slot: usize, piece: Piece| usize::from(piece.satisfies(goal.0[slot]));
    let gain = |&repair: &Repair| match repair {
        Repair::Twist(slot, by) => 2 + fits(slot, start.0[slot].twisted(by)) - fits(slot, start.0[slot]),
        Repair::Swap(a, b) => {
            2 + fits(a, start.0[b]) + fits(b, start.0[a]) - fits(a, start.0[a]) - fits(b, start.0[b])
        }
    };
    // Of equals, the last is taken, so going backwards favours the top and the front.
    let twist = |by: usize| slots.iter().rev().map(|&slot| Repair::Twist(slot, by)).max_by_key(gain);
    let mut repairs: Vec<Repair> = (1..twists).filter_map(twist).collect();
    let mut labels = labels_in(start, slots);
    labels.dedup();
    if labels.len() == slots.len() {
        let swaps =
            (0..slots.len()).flat_map(|a| slots[a + 1..].iter().map(move |&b| Repair::Swap(slots[a], b)));
        repairs.extend(swaps.rev().max_by_key(gain));
    }
    repairs
}

/// In order.
fn labels_in(state: &State, slots: &[usize]) -> Vec<Label> {
    let mut labels: Vec<Label> = slots.iter().map(|&slot| state.0[slot].label).collect();
    labels.sort_unstable();
    labels
}

/// Why an orbit of a solid with its usual moves does not hold what it does in `goal`.
pub(super) fn stranded_in_words(
    puzzle: &Puzzle,
    slots: &[usize],
    start: &State,
    goal: &State,
) -> Option<String> {
    let net = puzzle.net.as_deref().filter(|_| !puzzle.restricted)?;
    let (held, wanted) = (labels_in(start, slots), labels_in(goal, slots));
    let count = |labels: &[Label], label: Label| labels.iter().filter(|&&own| own == label).count();
    let is_stranger =
        |&&slot: &&usize| count(&held, start.0[slot].label) > count(&wanted, start.0[slot].label);
    let fault = match slots.iter().find(is_stranger) {
        Some(&slot) => format!(
            "{} holds a piece that no moves can take to its place, so two {}s are swapped",
            net.slots[slot].name, net.slots[slot].noun
        ),
        None => format!("{} is twisted, and no move turns it", puzzle.places_in_words(slots)),
    };
    Some(format!("{fault}, unless the puzzle is only held another way than its goal"))
}
