//! Reads KPuzzle JSON definitions and patterns. Everything in them counts from 0.

mod json;
mod writer;

use std::borrow::Cow;
use std::collections::HashSet;

use deosil_base::{Result, Source};
use json::Json;
pub(super) use writer::write;

use super::{file_stem, is_rotation, repeated_source};
use crate::model::{Draft, Label, MAX_STICKERS, Move, Piece, Puzzle, Set, State, Transform};

pub(super) fn read_definition(source: &Source) -> Result<Puzzle> {
    let root = Json { source, text: source.text() }.object()?;
    let orbits = root
        .need("orbits")
        .map_err(|error| error.with_help("a KPuzzle definition has `orbits`; a pattern is given after it"))?;
    let name = match root.get("name") {
        Some(name) => name.parse()?,
        None => file_stem(source),
    };
    let mut draft = Draft::new(&name);
    for orbit in orbits.list()? {
        let fields = orbit.object()?;
        let number = |key: &str| source.number(fields.need(key)?.text, key, 1..=MAX_STICKERS);
        let name: String = fields.need("orbitName")?.parse()?;
        draft
            .add_set(&name, number("numPieces")?, number("numOrientations")?)
            .map_err(|error| orbit.locate(error))?;
    }
    let goal = root.need("defaultPattern")?;
    draft.add_goal(pattern(&draft.puzzle.sets, goal)?).map_err(|error| goal.locate(error))?;
    for (name, value) in root.need("moves")?.object()?.fields {
        draft.add_move(&name, transform(&draft.puzzle.sets, value)?).map_err(|error| value.locate(error))?;
    }
    if let Some(moves) = root.get("derivedMoves") {
        add_derived_moves(&mut draft, moves)?;
    }
    choose_generators(&mut draft);
    draft.finish().map_err(|error| root.whole.locate(error))
}

fn add_derived_moves(draft: &mut Draft, moves: Json<'_>) -> Result<()> {
    let mut texts: Vec<(usize, Cow<'_, str>)> = Vec::new();
    for (name, value) in moves.object()?.fields {
        let index = draft.add_move(&name, draft.identity()).map_err(|error| value.locate(error))?;
        let unescaped: String = value.parse()?;
        // A sequence without escapes stays a slice of the file, so that an error in it has its place.
        let text =
            if value.text.contains('\\') { unescaped.into() } else { value.text.trim_matches('"').into() };
        texts.push((index, text));
    }
    let sequences: Vec<(usize, &str)> = texts.iter().map(|(index, text)| (*index, text.as_ref())).collect();
    draft.derive(moves.source, &sequences)
}

/// The format marks no generators, so they are all moves but rotations and duplicates.
fn choose_generators(draft: &mut Draft) {
    let mut seen: HashSet<Transform> = HashSet::new();
    let moves = &draft.puzzle.moves;
    let mut indices: Vec<usize> = (0..moves.len()).collect();
    // Rotations go first, so that one under another name is a duplicate.
    indices.sort_by_key(|&index| !is_rotation(&moves[index].name));
    for index in indices {
        let Move { name, transform, .. } = &draft.puzzle.moves[index];
        let is_first = seen.insert(transform.clone());
        seen.insert(transform.inverse());
        if is_first && !is_rotation(name) {
            draft.make_generator(index);
        }
    }
}

pub(super) fn read_pattern(puzzle: &Puzzle, source: &Source) -> Result<State> {
    let root = Json { source, text: source.text() };
    if root.object()?.get("orbits").is_some() {
        return Err(source.error("\"orbits\"", "this is a definition, where a pattern is needed"));
    }
    pattern(&puzzle.sets, root)
}

fn pattern(sets: &[Set], json: Json<'_>) -> Result<State> {
    let mut pieces = Vec::new();
    for (set, orbit) in sets.iter().zip(json.by_set(sets)?) {
        let labels = orbit.need("pieces")?.row(set, "a piece", Label::MAX_NUMBER - 1)?;
        let twists = orbit.need("orientation")?.row(set, "an orientation", set.twists - 1)?;
        let moduli = match orbit.get("orientationMod") {
            Some(row) => row.row(set, "an orientationMod", set.twists)?,
            None => vec![0; labels.len()],
        };
        for ((label, twist), modulus) in labels.into_iter().zip(twists).zip(moduli) {
            if modulus > 0 && !set.twists.is_multiple_of(modulus) {
                let message = format!(
                    "the orientationMod {modulus} does not divide the orbit's {} orientations",
                    set.twists
                );
                return Err(json.source.error(orbit.need("orientationMod")?.text, message));
            }
            pieces.push(Piece::new(
                Label::numbered(label + 1),
                twist,
                if modulus == 0 { set.twists } else { modulus },
            ));
        }
    }
    Ok(State(pieces))
}

fn transform(sets: &[Set], json: Json<'_>) -> Result<Transform> {
    let mut transform = Transform::identity(sets);
    for (set, orbit) in sets.iter().zip(json.by_set(sets)?) {
        let permutation = orbit.need("permutation")?;
        let sources = permutation.row(set, "a slot", set.slots.len() - 1)?;
        if let Some(at) = repeated_source(&sources) {
            return Err(json.source.error(
                permutation.list()?[at].text,
                format!("the permutation holds {} twice", sources[at]),
            ));
        }
        let twists = orbit.need("orientationDelta")?.row(set, "an orientationDelta", MAX_STICKERS)?;
        for (at, slot) in set.slots.clone().enumerate() {
            transform.set(slot, set.slots.start + sources[at], twists[at]);
        }
    }
    Ok(transform)
}
