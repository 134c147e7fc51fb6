//! Makes pieces of the stickers, and says which cannot be.

use deosil_base::wording::{counted, listed};
use deosil_base::{Error, Result};

use super::Copied;
use super::scheme::Naming;
use crate::model::{Label, Piece, State};

/// What is wrong with the stickers of a slot.
struct Fault {
    slots: Vec<usize>,
    message: String,
    help: String,
}

impl Copied<'_> {
    pub(super) fn state(&self, naming: &Naming) -> Result<State> {
        let net = self.net;
        let is_whole = |slot: usize| self.faces_in(slot, naming).count() == net.slots[slot].stickers.len();
        let (whole, open): (Vec<usize>, Vec<usize>) = (0..net.slots.len()).partition(|&slot| is_whole(slot));
        // By the home that stands for pieces which are alike: how many there are, and the slots that hold them.
        let mut stock = vec![0; net.slots.len()];
        let mut holders: Vec<Vec<usize>> = vec![Vec::new(); net.slots.len()];
        for (home, _) in (0..net.slots.len()).filter_map(|slot| net.piece(slot, net.look(slot, 0))) {
            stock[home] += 1;
        }
        let mut state = State(vec![Piece::new(Label::ANY, 0, 1); net.slots.len()]);
        let mut unreal = Vec::new();
        for slot in whole {
            match net.piece(slot, self.faces_in(slot, naming)) {
                Some((home, twist)) => {
                    holders[home].push(slot);
                    state.0[slot] = self.puzzle.home.0[home].twisted(twist);
                }
                None => unreal.push(slot),
            }
        }
        let repeated = (0..stock.len()).find(|&home| holders[home].len() > stock[home]);
        let fault = match repeated {
            _ if !unreal.is_empty() => Some(self.unreal(&unreal, naming)),
            Some(home) => Some(self.repeated(&holders[home], stock[home])),
            None => None,
        };
        if let Some(fault) = fault {
            return Err(self.error(fault));
        }
        let spare: Vec<usize> = (0..stock.len()).filter(|&home| holders[home].len() < stock[home]).collect();
        for slot in open.into_iter().filter(|&slot| self.faces_in(slot, naming).next().is_some()) {
            state.0[slot] = self.partly_open(slot, &spare, naming)?;
        }
        self.puzzle.forget_ignored_twists(&mut state);
        Ok(state)
    }

    /// What a goal asks of a slot that shows only some colours: the one piece that fits, or a twist that suits all.
    fn partly_open(&self, slot: usize, spare: &[usize], naming: &Naming) -> Result<Piece> {
        let net = self.net;
        let stickers = &net.slots[slot].stickers;
        let twists = self.puzzle.set_of(slot).twists;
        let fits = |&(home, twist): &(usize, usize)| {
            let wanted = stickers.iter().map(|&at| self.symbols.of_sticker[at].map(|symbol| naming[symbol]));
            wanted.zip(net.look(home, twist)).all(|(wanted, face)| wanted.is_none_or(|wanted| wanted == face))
        };
        let homes: Vec<usize> =
            spare.iter().copied().filter(|&home| net.kinds[home] == net.kinds[slot]).collect();
        let ways = homes.iter().flat_map(|&home| (0..twists).map(move |twist| (home, twist)));
        let ways: Vec<(usize, usize)> = ways.filter(fits).collect();
        let name = &net.slots[slot].name;
        let error = |message: String| self.source.error(self.cells[stickers[0]], message);
        match ways[..] {
            [] => Err(error(format!(
                "no piece is left that could show {} on {name}",
                listed(self.colours_in(slot))
            ))),
            [(home, twist)] => Ok(self.puzzle.home.0[home].twisted(twist)),
            [(_, twist), ..] if ways.len() == homes.len() && ways.iter().all(|way| way.1 == twist) => {
                Ok(Piece::new(Label::ANY, twist, twists))
            }
            _ => {
                Err(error(format!("some pieces would do for {name} and others not, which a goal cannot say"))
                    .with_help("give all of its colours, or leave them all open"))
            }
        }
    }

    /// A colour that appears too often is the first thing to say, and the fault then shows where to look.
    fn error(&self, fault: Fault) -> Error {
        let Fault { slots, message, help } = fault;
        let mut stickers = slots.iter().flat_map(|&slot| self.net.slots[slot].stickers.iter().copied());
        let last = self.net.slots[slots[slots.len() - 1]].stickers[0];
        let Some(error) = self.miscounted_colours() else {
            return self.source.error(self.cells[last], message).with_help(help);
        };
        let is_surplus = |&sticker: &usize| {
            let symbol = self.symbols.of_sticker[sticker];
            symbol.is_some_and(|symbol| self.symbols.colours[symbol].1 > self.net.stickers_a_face())
        };
        self.source.locate(self.cells[stickers.find(is_surplus).unwrap_or(last)], error.with_help(message))
    }

    fn colours_in(&self, slot: usize) -> Vec<&str> {
        let symbols = self.net.slots[slot].stickers.iter().filter_map(|&at| self.symbols.of_sticker[at]);
        symbols.map(|symbol| self.symbols.colours[symbol].0.name.as_str()).collect()
    }

    fn unreal(&self, slots: &[usize], naming: &Naming) -> Fault {
        let net = self.net;
        let slot = slots[0];
        let colours = self.colours_in(slot);
        let faces: Vec<usize> = self.faces_in(slot, naming).collect();
        let meet = |a: usize, b: usize| {
            (0..net.slots.len())
                .any(|home| [a, b].iter().all(|&face| net.look(home, 0).any(|own| own == face)))
        };
        let mut pairs = [(0, 1), (0, 2), (1, 2)].into_iter().filter(|&(_, second)| second < faces.len());
        let why = if let Some((first, _)) = pairs.clone().find(|&(a, b)| faces[a] == faces[b]) {
            format!("no piece has {} twice", colours[first])
        } else if let Some((a, b)) = pairs.find(|&(a, b)| !meet(faces[a], faces[b])) {
            let apart = if net.faces.len() == 6 { "are opposite colours" } else { "do not meet" };
            format!("{} and {} {apart}", colours[a], colours[b])
        } else {
            "clockwise that is a mirror image of the real piece".to_owned()
        };
        let sides = net.slots[slot].stickers.iter().map(|&at| net.faces[net.face_of(at)].on_side);
        let shown = listed(colours.iter().zip(sides).map(|(colour, side)| format!("{colour} {side}")));
        let message = format!("{} cannot exist: it has {shown}, but {why}", net.slots[slot].name);
        let help = match slots[1..] {
            [] => "look at its stickers again".to_owned(),
            [other] => format!("nor can {}; look at both again", net.slots[other].name),
            _ => format!(
                "nor can {}; see that the faces come in the order {}, and that none is copied turned or mirrored",
                counted(slots.len() - 1, "other piece"),
                listed(net.faces.iter().map(|face| face.side))
            ),
        };
        Fault { slots: vec![slot], message, help }
    }

    /// `slots` hold pieces that look alike, of which the puzzle has only `stock`.
    fn repeated(&self, slots: &[usize], stock: usize) -> Fault {
        let first = &self.net.slots[slots[0]];
        let piece = format!("the {} {}", self.colours_in(slots[0]).join("-"), first.noun);
        let times = if slots.len() == 2 { "twice".to_owned() } else { counted(slots.len(), "time") };
        let places = listed(slots.iter().map(|&slot| format!("as {}", self.net.slots[slot].name)));
        let is_wing = first.stickers.len() > self.puzzle.set_of(slots[0]).twists;
        let (message, help) = if stock > 1 {
            (
                format!("{piece} appears {times} where there are only {stock} of its kind: {places}"),
                "one of them is miscopied",
            )
        } else if is_wing {
            (
                format!("{piece} appears {times}: {places}"),
                "its twin is its mirror image, so the two colours of one of them may be the wrong way round",
            )
        } else {
            (format!("{piece} appears {times}: {places}"), "one of them is miscopied")
        };
        Fault { slots: slots.to_vec(), message, help: help.to_owned() }
    }
}
