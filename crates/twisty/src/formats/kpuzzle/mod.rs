//! Reads KPuzzle JSON definitions and patterns, as cubing.js and twips do. Everything in them counts from 0.

mod alg;
mod json;
mod orbits;
mod writer;

use std::borrow::Cow;
use std::collections::HashMap;

use deosil_base::wording::{listed, quoted};
use deosil_base::{Allowance, Result, Source};
use json::Json;
use orbits::Orbits;
pub(super) use writer::write;

use super::file_stem;
use super::names::{is_kpuzzle_rotation, is_quantum_move, is_tws_rotation, split_amount};
use crate::model::{Derivation, Draft, MAX_STICKERS, Move, Puzzle, State, Transform};

/// The text of a derived move is copied, and grows when `/` is spelled `_SLASH_`.
const COPIES_OF_A_SEQUENCE: usize = 5;

pub(super) fn read_definition(source: &Source, allowance: &Allowance) -> Result<Puzzle> {
    // Keys and names are copied.
    let reader_bytes = 2 * source.text().len();
    let mut draft = Draft::new(&file_stem(source)).within(source, reader_bytes, allowance)?;
    let root = Json { source, text: source.text() }.object()?;
    let declared = root
        .need("orbits")
        .map_err(|error| error.with_help("a KPuzzle definition has `orbits`; a pattern is given after it"))?;
    if let Some(name) = root.get("name") {
        draft.puzzle.name = name.parse()?;
    }
    for orbit in declared.list()? {
        let fields = orbit.object()?;
        let name: String = fields.need("orbitName")?.parse()?;
        let slots = fields.need("numPieces")?.number("numPieces", 0..=MAX_STICKERS)?;
        let twists = fields.need("numOrientations")?.number("numOrientations", 1..=MAX_STICKERS)?;
        if slots > 0 {
            draft.add_set(&name, slots, twists).map_err(|error| orbit.locate(error))?;
        }
    }
    let sets = draft.puzzle.sets.clone();
    let mut orbits = Orbits::new(&sets);
    let goal = root.need("defaultPattern")?;
    draft.add_goal(orbits.pattern(goal)?).map_err(|error| goal.locate(error))?;
    for (name, value) in root.need("moves")?.object()?.fields {
        draft.add_move(&name, orbits.transform(value)?).map_err(|error| value.locate(error))?;
    }
    draft.puzzle.notes.extend(orbits.note());
    if let Some(moves) = root.get("derivedMoves") {
        draft = draft.within(source, reader_bytes + COPIES_OF_A_SEQUENCE * moves.text.len(), allowance)?;
        add_derived_moves(&mut draft, moves)?;
    }
    note_shadowed_moves(&mut draft);
    choose_generators(&mut draft);
    draft.finish().map_err(|error| root.whole.locate(error))
}

fn add_derived_moves(draft: &mut Draft, moves: Json<'_>) -> Result<()> {
    let mut derived = Vec::new();
    let mut overruled = Vec::new();
    for (name, value) in moves.object()?.fields {
        if draft.puzzle.move_by_name.contains_key(&name) {
            overruled.push(quoted(&name));
        } else {
            derived
                .push((draft.add_move(&name, draft.identity()).map_err(|error| value.locate(error))?, value));
        }
    }
    if !overruled.is_empty() {
        draft.note(format!("`derivedMoves` is passed over for what `moves` defines: {}", listed(overruled)));
    }
    let mut sequences = Vec::new();
    for (index, value) in derived {
        let unescaped: String = value.parse()?;
        // A sequence without escapes stays a slice of the file, so that an error in it has its place.
        let written = value.text.trim_matches('"');
        let text: Cow<'_, str> = if written == unescaped { written.into() } else { unescaped.into() };
        sequences.push(Derivation { index, written, text: alg::in_cubers_notation(draft, text)? });
    }
    draft.derive(moves.source, &sequences)
}

/// Beside a move `U`, cubing.js never looks up a move named `U2`.
fn note_shadowed_moves(draft: &mut Draft) {
    let puzzle = &draft.puzzle;
    let is_shadowed = |known: &&Move| {
        let (stem, amount) = split_amount(&known.name);
        if amount.is_empty() || !is_quantum_move(stem) || !puzzle.move_by_name.contains_key(stem) {
            return false;
        }
        let power = Source::new("", format!("({stem}){amount}"));
        puzzle.transform_of(&power, power.text()).is_ok_and(|transform| transform != known.transform)
    };
    let shadowed: Vec<String> =
        puzzle.moves.iter().filter(is_shadowed).map(|known| quoted(&known.name)).collect();
    if !shadowed.is_empty() {
        draft.note(format!(
            "read as moves of their own, though cubing.js takes them for powers: {}",
            listed(shadowed)
        ));
    }
}

/// The format marks no generators, so they are all moves but rotations and duplicates.
fn choose_generators(draft: &mut Draft) {
    let moves = &draft.puzzle.moves;
    let mut indices: Vec<usize> = (0..moves.len()).collect();
    // Rotations go first, so that one under another name is a duplicate.
    indices.sort_by_key(|&index| !is_kpuzzle_rotation(&moves[index].name));
    let mut first_names: HashMap<&Transform, &str> = HashMap::new();
    let mut generators = Vec::new();
    let mut rotations = Vec::new();
    let mut unusual_rotations = Vec::new();
    for index in indices {
        let Move { name, transform, .. } = &moves[index];
        let twin = first_names.get(transform).or_else(|| first_names.get(&transform.inverse())).copied();
        if is_kpuzzle_rotation(name) || twin.is_some_and(is_kpuzzle_rotation) {
            rotations.push(name.clone());
            if !is_tws_rotation(name) {
                unusual_rotations.push(quoted(name));
            }
        } else if twin.is_none() {
            generators.push(index);
        }
        if twin.is_none() {
            first_names.insert(transform, name);
        }
    }
    draft.puzzle.rotations = rotations;
    for index in generators {
        draft.make_generator(index);
    }
    if !unusual_rotations.is_empty() {
        let names = listed(unusual_rotations);
        draft.note(format!(
            "taken for rotations, and so left out of solutions unless --moves lists them: {names}"
        ));
    }
}

pub(super) fn read_pattern(puzzle: &Puzzle, source: &Source) -> Result<State> {
    Orbits::new(&puzzle.sets).pattern(pattern_in(source)?)
}

pub(super) fn note_on_pattern(puzzle: &Puzzle, source: &Source) -> Option<String> {
    let mut orbits = Orbits::new(&puzzle.sets);
    orbits.pattern(pattern_in(source).ok()?).ok()?;
    orbits.note()
}

fn pattern_in(source: &Source) -> Result<Json<'_>> {
    let root = Json { source, text: source.text() }.object()?;
    if root.get("orbits").is_some_and(|orbits| orbits.text.starts_with('[')) {
        return Err(source.error("\"orbits\"", "this is a definition, where a pattern is needed"));
    }
    // cubing.js wraps a pattern when it turns one into JSON.
    Ok(root.get("patternData").unwrap_or(root.whole))
}
