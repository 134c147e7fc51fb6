//! Reads the native format.

use deosil_base::wording::{listed, quoted};
use deosil_base::{Allowance, Error, Result, Source};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{VERSION, cycles, size};
use crate::formats::{ONLY_SET, file_stem, locate_if_unplaced};
use crate::model::{Derivation, Draft, Label, MAX_STICKERS, NamedGoal, Puzzle, Side, State};

/// A TOML value, and the text that it was written as.
#[derive(Clone, Copy)]
struct Value<'a> {
    source: &'a Source,
    value: &'a DeValue<'a>,
    written: &'a str,
}

impl<'a> Value<'a> {
    fn child(self, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self {
            value: value.get_ref(),
            written: self.source.text().get(value.span()).unwrap_or_default(),
            ..self
        }
    }

    fn locate(self, error: Error) -> Error {
        locate_if_unplaced(self.source, self.written, error)
    }

    fn expected(self, what: &str) -> Error {
        self.source.error(self.written, format!("expected {what}, found {}", quoted(self.written)))
    }

    /// The text of a string: a slice of the file, unless it has escapes, so that errors have their place.
    fn text(self) -> Result<&'a str> {
        let text = self.value.as_str().ok_or_else(|| self.expected("text in quotes"))?;
        Ok(self.written.find(text).map_or(text, |at| &self.written[at..at + text.len()]))
    }

    fn number(self, what: &str, most: usize) -> Result<usize> {
        self.source.number(self.written, what, 1..=most)
    }

    /// The items of a list, or the value alone.
    fn items(self) -> Vec<Self> {
        self.value.as_array().map_or(vec![self], |items| items.iter().map(|item| self.child(item)).collect())
    }

    /// The entries of a table, in the order of the file.
    fn entries(self) -> Result<Vec<(&'a str, Self)>> {
        let mut entries: Vec<_> =
            self.value.as_table().ok_or_else(|| self.expected("a table"))?.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        Ok(entries.into_iter().map(|(key, value)| (key.get_ref().as_ref(), self.child(value))).collect())
    }

    /// The values of `keys`. Any other key is a mistake, and would otherwise be lost.
    fn fields<const N: usize>(self, keys: [&str; N]) -> Result<[Option<Self>; N]> {
        let mut fields = [None; N];
        for (key, value) in self.entries()? {
            match keys.iter().position(|known| known.eq_ignore_ascii_case(key)) {
                Some(at) if fields[at].is_none() => fields[at] = Some(value),
                _ => {
                    let error =
                        self.source.error(key, format!("the key {} has no meaning here", quoted(key)));
                    return Err(error.with_help(format!("the keys are {}", listed(keys))));
                }
            }
        }
        Ok(fields)
    }

    fn need(self, field: Option<Self>, key: &str) -> Result<Self> {
        field.ok_or_else(|| self.source.error(self.written, format!("`{key}` is missing")))
    }
}

enum Effect<'a> {
    Cycles(&'a str),
    Sequence(&'a str),
}

struct Entry<'a> {
    name: &'a str,
    effect: Effect<'a>,
    is_generator: bool,
    value: Value<'a>,
}

pub(crate) fn read(source: &Source, allowance: &Allowance) -> Result<Puzzle> {
    let mut draft =
        Draft::new(&file_stem(source)).within(source, size::bytes_to_parse(source)?, allowance)?;
    let table = DeTable::parse(source.text()).map_err(|error| syntax_error(source, &error))?;
    let root = DeValue::Table(table.into_inner());
    let root = Value { source, value: &root, written: source.text().trim() };
    if let Some((_, version)) = root.entries()?.into_iter().find(|(key, _)| *key == "format") {
        version
            .number("the format", VERSION)
            .map_err(|error| error.with_help("a later deosil may read this file"))?;
    }
    let [_, name, goal, sets, moves, extra_moves, blocks, illegal, rotations, named_goals] =
        root.fields([
            "format",
            "name",
            "goal",
            "sets",
            "moves",
            "extra-moves",
            "blocks",
            "illegal",
            "rotations",
            "named-goals",
        ])?;
    if let Some(name) = name {
        draft.puzzle.name = name.text()?.to_owned();
    }
    let mut entries = move_entries(root.need(moves, "[moves]")?, true)?;
    if let Some(extra_moves) = extra_moves {
        entries.extend(move_entries(extra_moves, false)?);
    }
    let goals = goal.map_or(Vec::new(), Value::items);
    if let Some(empty) = goal
        && goals.is_empty()
    {
        return Err(empty.expected("at least one goal"));
    }
    if let Some(sets) = sets {
        for set in sets.items() {
            add_set(&mut draft, set)?;
        }
    } else {
        let slots = match goals.first() {
            Some(goal) => State::words(goal.text()?).count(),
            None => highest_slot(source, &draft, &entries)?,
        };
        let blamed = goals.first().or(entries.first().map(|entry| &entry.value)).unwrap_or(&root);
        draft.add_set(ONLY_SET, slots, 1).map_err(|error| blamed.locate(error))?;
    }
    for goal in goals {
        add_goal(&mut draft, goal).map_err(|error| goal.locate(error))?;
    }
    add_moves(source, &mut draft, &entries)?;
    for block in blocks.into_iter().flat_map(Value::items) {
        add_block(&mut draft, block)?;
    }
    for rule in illegal.into_iter().flat_map(Value::items) {
        add_illegal(&mut draft, rule)?;
    }
    let mut puzzle = draft.finish().map_err(|error| blocks.or(illegal).unwrap_or(root).locate(error))?;
    if let Some(rotations) = rotations {
        puzzle.name_rotations(source, rotations.text()?)?;
    }
    for (name, value) in named_goals.map(Value::entries).transpose()?.into_iter().flatten() {
        allowance.check_time("reading the named goals")?;
        let named = NamedGoal { name: name.to_owned(), sides: sides(&puzzle, value)? };
        puzzle.add_named_goal(named).map_err(|error| value.locate(error))?;
    }
    Ok(puzzle)
}

/// A named goal is a state, a list of states, or a table of those by side.
fn sides(puzzle: &Puzzle, value: Value<'_>) -> Result<Vec<Side>> {
    let entries = if value.value.is_table() { value.entries()? } else { vec![("", value)] };
    let mut sides = Vec::new();
    for (name, states) in entries {
        let read = |state: Value<'_>| puzzle.read_state(state.source, state.text()?, true);
        sides.push(Side {
            name: name.to_owned(),
            goals: states.items().into_iter().map(read).collect::<Result<_>>()?,
        });
    }
    Ok(sides)
}

fn syntax_error(source: &Source, error: &toml::de::Error) -> Error {
    let at = error.span().and_then(|span| source.text().get(span)).unwrap_or_default();
    let message = format!("bad TOML at {}: {}", quoted(at), error.message());
    // The parser's errors have no kind, so only their wording tells of its limit on nesting.
    if error.message().contains("recurs") {
        return source.locate(at, Error::limit(message + ", which is a limit"));
    }
    source.error(at, message)
}

fn move_entries(table: Value<'_>, is_generator: bool) -> Result<Vec<Entry<'_>>> {
    let mut entries = Vec::new();
    for (name, value) in table.entries()? {
        let effect = if value.value.is_table() {
            let [sequence] = value.fields(["sequence"])?;
            Effect::Sequence(value.need(sequence, "sequence")?.text()?)
        } else {
            Effect::Cycles(value.text()?)
        };
        entries.push(Entry { name, effect, is_generator, value });
    }
    Ok(entries)
}

fn highest_slot(source: &Source, draft: &Draft, entries: &[Entry<'_>]) -> Result<usize> {
    let mut highest = 1;
    for entry in entries {
        draft.check_time()?;
        if let Effect::Cycles(text) = entry.effect {
            highest = cycles::parse(source, text)?
                .iter()
                .flatten()
                .map(|visit| visit.slot + 1)
                .fold(highest, usize::max);
        }
    }
    Ok(highest)
}

fn add_set(draft: &mut Draft, set: Value<'_>) -> Result<()> {
    let [name, slots, twists] = set.fields(["name", "slots", "twists"])?;
    let slots = set.need(slots, "slots")?.number("the number of slots", MAX_STICKERS)?;
    let twists = twists.map_or(Ok(1), |twists| twists.number("the number of twists", MAX_STICKERS))?;
    draft.add_set(set.need(name, "name")?.text()?, slots, twists).map_err(|error| set.locate(error))
}

fn add_goal(draft: &mut Draft, goal: Value<'_>) -> Result<()> {
    let Puzzle { sets, labels, .. } = &mut draft.puzzle;
    let state = State::read(sets, goal.source, goal.text()?, |word| {
        labels.define(word).map_err(|error| goal.source.locate(word, error))
    })?;
    draft.add_goal(state)
}

fn add_moves(source: &Source, draft: &mut Draft, entries: &[Entry<'_>]) -> Result<()> {
    let mut sequences = Vec::new();
    for entry in entries {
        let index =
            draft.add_move(entry.name, draft.identity()).map_err(|error| entry.value.locate(error))?;
        match entry.effect {
            Effect::Sequence(text) => sequences.push(Derivation { index, written: text, text: text.into() }),
            Effect::Cycles(text) => {
                let cycles = cycles::parse(source, text)?;
                let added = &mut draft.puzzle.moves[index];
                (added.transform, added.carried) = cycles::effect(source, &draft.puzzle.sets, &cycles)?;
            }
        }
        if entry.is_generator {
            draft.make_generator(index);
        }
    }
    draft.derive(source, &sequences)
}

/// Gives each label of `list` to `add`.
fn add_labels(
    draft: &mut Draft,
    list: Value<'_>,
    add: impl Fn(&mut Draft, Label) -> Result<()>,
) -> Result<()> {
    for word in State::words(list.text()?) {
        let Some(label) = draft.puzzle.labels.find(word) else {
            return Err(list.source.error(word, format!("no piece has the label {}", quoted(word))));
        };
        add(draft, label).map_err(|error| list.source.locate(word, error))?;
    }
    Ok(())
}

fn add_block(draft: &mut Draft, block: Value<'_>) -> Result<()> {
    draft.add_block().map_err(|error| block.locate(error))?;
    for (name, list) in block.entries()? {
        let set = draft.puzzle.sets.iter().position(|set| set.name == name);
        let set = set.ok_or_else(|| block.source.error(name, format!("there is no set {}", quoted(name))))?;
        add_labels(draft, list, |draft, label| draft.glue(set, label))?;
    }
    Ok(())
}

fn add_illegal(draft: &mut Draft, rule: Value<'_>) -> Result<()> {
    let [slot, list] = rule.fields(["slot", "labels"])?;
    let slot = rule.need(slot, "slot")?.number("a slot", draft.slots())? - 1;
    add_labels(draft, rule.need(list, "labels")?, |draft, label| draft.add_illegal(slot, label))
}
