//! The named goals of the 3x3x3. Each is written for one face, and turned to the others.

use std::collections::HashMap;

use deosil_base::{Result, Source};

use crate::model::{Label, NamedGoal, Piece, Puzzle, Side, State};

const CENTRES: &str = "U D F B R L";
/// Each goal's name, its default face, and its corners and edges. Pieces with one label are alike.
const GOALS: [(&str, &str, &str); 6] = [
    ("cross", "D", "? ? ? ? ? ? ? ? | ? ? ? ? DF DR DL DB ? ? ? ?"),
    ("xcross", "D", "? ? ? ? DFR ? ? ? | ? ? ? ? DF DR DL DB FR ? ? ?"),
    ("f2l", "D", "? ? ? ? DFR DLF DRB DBL | ? ? ? ? DF DR DL DB FR FL BR BL"),
    ("oll", "D", "URF URF URF URF DFR DLF DRB DBL | UF UF UF UF DF DR DL DB FR FL BR BL"),
    ("eo", "F", "? ? ? ? ? ? ? ? | UF UF UF UF UF UF UF UF UF UF UF UF"),
    ("dr", "U", "URF URF URF URF URF URF URF URF | UF UF UF UF UF UF UF UF FR FR FR FR"),
];
/// A goal is turned to each face by the first of these that brings it there.
const ROTATIONS: [&str; 9] = ["", "z2", "x", "x'", "z", "z'", "y", "y'", "y2"];

pub(super) fn add_to(cube: &mut Puzzle) -> Result<()> {
    let mut rotations = Vec::new();
    for rotation in ROTATIONS {
        let source = Source::new("a rotation", rotation);
        rotations.push(cube.transform_of(&source, source.text())?);
    }
    for (name, default_face, pieces) in GOALS {
        let source = Source::new(name, format!("{pieces} | {CENTRES}"));
        let goal = cube.read_state(&source, source.text(), true)?;
        let mut sides: Vec<Side> = Vec::new();
        for rotation in &rotations {
            let turned = rotation.apply(&goal);
            let name = place_of(cube, &turned, default_face);
            if sides.iter().all(|side| side.name != name) {
                sides.push(Side { name, goals: vec![named_after_home(&turned, &cube.home)] });
            }
        }
        cube.add_named_goal(NamedGoal { name: name.to_owned(), sides })?;
    }
    add_xcrosses(cube)
}

/// `xcross` with each of its pairs. A side such as `D-FR` names the face, and the edge of the pair.
fn add_xcrosses(cube: &mut Puzzle) -> Result<()> {
    let xcross = cube.named_goals.iter().find(|named| named.name == "xcross").expect("it is among the goals");
    let mut sides = Vec::new();
    for rotation in cube.all_rotations()? {
        let turned = rotation.apply(&xcross.sides[0].goals[0]);
        let name = format!("{}-{}", place_of(cube, &turned, "D"), place_of(cube, &turned, "FR"));
        sides.push(Side { name, goals: vec![named_after_home(&turned, &cube.home)] });
    }
    sides.sort_by_key(|side| (!side.name.starts_with('D'), side.name != "D-FR", side.name.clone()));
    cube.add_named_goal(NamedGoal { name: "xcrosses".to_owned(), sides })
}

/// The name of the slot in which `state` has the piece with this label.
fn place_of(cube: &Puzzle, state: &State, label: &str) -> String {
    let label = cube.labels.find(label);
    let slot = state.0.iter().position(|piece| Some(piece.label) == label).expect("the goal has that piece");
    cube.labels.text(cube.home.0[slot].label)
}

/// Gives alike pieces the label of the first slot that they are in, and makes the one there untwisted.
fn named_after_home(goal: &State, home: &State) -> State {
    let mut firsts: HashMap<Label, (Label, u8)> = HashMap::new();
    let rename = |(&piece, own): (&Piece, &Piece)| {
        if piece.label == Label::ANY {
            return piece;
        }
        let &mut (label, twist) = firsts.entry(piece.label).or_insert((own.label, piece.twist));
        Piece { label, ..piece.twisted(usize::from(piece.modulus - twist)) }
    };
    State(goal.0.iter().zip(&home.0).map(rename).collect())
}
