//! The stickers of a built-in solid: where they lie when it is laid flat, and which pieces they make.

use std::collections::HashMap;
use std::sync::Arc;

use super::goal::tally;
use super::{Label, Puzzle, Scheme, State};

/// One sticker of a cube's net.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Facelet {
    /// Its column, counted from 0 at the left.
    pub column: usize,
    /// Its row, counted from 0 at the top.
    pub row: usize,
    /// The face that it belongs on: `U`, `D`, `F`, `B`, `R` or `L`.
    pub face: &'static str,
}

/// One sticker of the net of a built-in cube, pyraminx, skewb or megaminx.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sticker {
    /// The face that it belongs on.
    pub face: &'static str,
    /// One or two characters that stand for its colour.
    pub text: String,
    /// The English name of its colour, if that is known.
    pub colour: Option<&'static str>,
    /// As text: its line, counted from 0.
    pub row: usize,
    /// As text: the first of its two columns, counted from 0.
    pub column: usize,
    /// In a drawing: its corners, to the right and down. Empty on a cube, whose squares [`Puzzle::net`] places.
    pub outline: Vec<[f64; 2]>,
}

#[derive(Clone, Debug)]
pub(crate) struct NetFace {
    pub(crate) name: &'static str,
    /// "top".
    pub(crate) side: &'static str,
    /// "on top".
    pub(crate) on_side: &'static str,
    /// In the usual scheme.
    pub(crate) colour: &'static str,
}

/// Where a sticker lies, as [`Sticker`] gives it.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(crate) row: usize,
    pub(crate) column: usize,
    /// On a cube, its column counted in stickers.
    pub(crate) square: usize,
    pub(crate) outline: Vec<[f64; 2]>,
}

#[derive(Clone, Debug)]
pub(crate) struct NetSlot {
    /// In the order of its twists, which is clockwise for three.
    pub(crate) stickers: Vec<usize>,
    /// "corner".
    pub(crate) noun: &'static str,
    /// "the top-front-right corner".
    pub(crate) name: String,
}

/// What tells a person how to hold the puzzle.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Grip {
    /// The stickers in the middle of the top and of the front.
    Centres([usize; 2]),
    /// The core's stickers on the first two faces.
    Core,
    /// The piece in this slot.
    Corner(usize),
}

/// Stickers are numbered face by face, and row by row.
#[derive(Clone, Debug)]
pub(crate) struct Net {
    pub(crate) faces: Vec<NetFace>,
    pub(crate) places: Vec<Place>,
    pub(crate) slots: Vec<NetSlot>,
    pub(crate) grip: Grip,
    /// The slots that hold their own pieces while the puzzle is held at home.
    pub(crate) anchors: Vec<usize>,
    /// For each face its centre, if those are no slots.
    pub(crate) core: Vec<usize>,
    pub(crate) cube_size: Option<usize>,
    /// For each slot, the first slot of its kind. Turning the whole puzzle carries slots of one kind to each other.
    pub(super) kinds: Vec<usize>,
    /// For each way to hold the puzzle, the face that comes to each face. The first is home.
    pub(super) holdings: Vec<Vec<usize>>,
    /// For a kind and the faces that a slot shows: a slot whose own piece looks so, and its twist.
    pieces: HashMap<[usize; 4], (usize, usize)>,
    homes: HashMap<Label, usize>,
}

impl Net {
    pub(crate) fn new(
        faces: Vec<NetFace>,
        places: Vec<Place>,
        slots: Vec<NetSlot>,
        grip: Grip,
        anchors: Vec<usize>,
    ) -> Self {
        Self {
            faces,
            places,
            slots,
            grip,
            anchors,
            core: Vec::new(),
            cube_size: None,
            kinds: Vec::new(),
            holdings: Vec::new(),
            pieces: HashMap::new(),
            homes: HashMap::new(),
        }
    }

    pub(super) fn stickers_a_face(&self) -> usize {
        self.places.len() / self.faces.len()
    }

    pub(super) fn face_of(&self, sticker: usize) -> usize {
        sticker / self.stickers_a_face()
    }

    /// The faces that the own piece of `home` shows when it has `twist`.
    pub(super) fn look(&self, home: usize, twist: usize) -> impl Iterator<Item = usize> {
        let own = &self.slots[home].stickers;
        (0..own.len()).map(move |at| self.face_of(own[(at + own.len() - twist) % own.len()]))
    }

    /// The home and the twist of the piece that shows `faces` in `slot`. Pieces that are alike give one home.
    pub(super) fn piece(&self, slot: usize, faces: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
        self.pieces.get(&self.key(slot, faces)).copied()
    }

    fn key(&self, slot: usize, faces: impl Iterator<Item = usize>) -> [usize; 4] {
        let mut key = [self.kinds[slot], 0, 0, 0];
        for (part, face) in key[1..].iter_mut().zip(faces) {
            *part = face;
        }
        key
    }

    /// For each sticker, the face that it belongs on. `None` if a piece does not fit its slot.
    pub(super) fn shown(&self, state: &State) -> Option<Vec<usize>> {
        let mut shown: Vec<usize> = (0..self.places.len()).map(|sticker| self.face_of(sticker)).collect();
        for (slot, piece) in self.slots.iter().zip(&state.0) {
            let &home = self.homes.get(&piece.label)?;
            if self.slots[home].stickers.len() != slot.stickers.len() {
                return None;
            }
            for (&sticker, face) in slot.stickers.iter().zip(self.look(home, piece.twist.into())) {
                shown[sticker] = face;
            }
        }
        Some(shown)
    }
}

impl Puzzle {
    pub(crate) fn with_net(mut self, mut net: Net) -> Self {
        net.homes = self.home.0.iter().map(|piece| piece.label).zip(0..).collect();
        net.kinds = self.kinds_of_slots();
        for slot in 0..self.slots() {
            for twist in 0..self.set_of(slot).twists {
                let key = net.key(slot, net.look(slot, twist));
                net.pieces.entry(key).or_insert((slot, twist));
            }
        }
        net.holdings = self.holdings_of_faces(&net);
        self.net = Some(Arc::new(net));
        self
    }

    fn kinds_of_slots(&self) -> Vec<usize> {
        let rotations = self.rotation_transforms();
        let mut kinds = vec![None; self.slots()];
        for first in 0..self.slots() {
            let mut waiting = vec![first];
            while let Some(slot) = waiting.pop() {
                if kinds[slot].is_none() {
                    kinds[slot] = Some(first);
                    waiting.extend(rotations.iter().map(|rotation| rotation.source(slot)));
                }
            }
        }
        kinds.into_iter().flatten().collect()
    }

    fn holdings_of_faces(&self, net: &Net) -> Vec<Vec<usize>> {
        let rotations = self.rotation_transforms();
        let turned = rotations.iter().filter_map(|rotation| net.shown(&rotation.apply(&self.home)));
        // The first sticker of a face is never that of a core.
        let turns: Vec<Vec<usize>> =
            turned.map(|shown| shown.into_iter().step_by(net.stickers_a_face()).collect()).collect();
        let mut holdings: Vec<Vec<usize>> = vec![(0..net.faces.len()).collect()];
        let mut done = 0;
        while done < holdings.len() {
            for turn in &turns {
                let next: Vec<usize> = turn.iter().map(|&face| holdings[done][face]).collect();
                if !holdings.contains(&next) {
                    holdings.push(next);
                }
            }
            done += 1;
        }
        holdings
    }

    /// The stickers of `state`, always in the same order, if this is a built-in cube with its own pieces.
    pub fn net(&self, state: &State) -> Option<Vec<Facelet>> {
        let net = self.net.as_deref().filter(|net| net.cube_size.is_some())?;
        let shown = net.shown(state)?;
        let facelet = |&sticker: &usize| {
            let Place { row, square, .. } = net.places[sticker];
            Facelet { column: square, row, face: net.faces[shown[sticker]].name }
        };
        Some(net.slots.iter().flat_map(|slot| &slot.stickers).map(facelet).collect())
    }

    /// `state` as its stickers, face by face and row by row, each as the name of the face that it belongs on. For a
    /// cube this is Kociemba's string. Names of several letters have spaces between them.
    ///
    /// `None` unless this is a built-in cube, pyraminx, skewb or megaminx, and `state` has its own pieces.
    pub fn stickers(&self, state: &State) -> Option<String> {
        let (net, shown) = self.real_stickers(state)?;
        let between = if net.faces.iter().any(|face| face.name.len() > 1) { " " } else { "" };
        Some(shown.into_iter().map(|face| net.faces[face].name).collect::<Vec<&str>>().join(between))
    }

    /// The same stickers in the same order, laid flat. They have the usual colours, unless
    /// [`Puzzle::with_colours_of`] or a goal gave others.
    pub fn unfolded(&self, state: &State) -> Option<Vec<Sticker>> {
        let (net, shown) = self.real_stickers(state)?;
        let scheme = self.scheme.clone().unwrap_or_else(|| Scheme::unseen(net));
        let sticker = |(place, face): (&Place, usize)| Sticker {
            face: net.faces[face].name,
            text: scheme.colours[face].text.clone(),
            colour: scheme.colours[face].looks,
            row: place.row,
            column: place.column,
            outline: place.outline.clone(),
        };
        Some(net.places.iter().zip(shown).map(sticker).collect())
    }

    /// Only if no piece is missing or has an open twist, so that stickers say just what `state` does.
    pub(super) fn real_stickers(&self, state: &State) -> Option<(&Net, Vec<usize>)> {
        let net = self.net.as_deref().filter(|_| state.0.len() == self.slots())?;
        let has_twists = state.0.iter().zip(&self.home.0).all(|(piece, own)| piece.modulus == own.modulus);
        let has_pieces = self.sets.iter().all(|set| tally(state, set) == tally(&self.home, set));
        if has_twists && has_pieces { Some((net, net.shown(state)?)) } else { None }
    }
}
