//! Reads the native format.

use deosil_base::wording::{listed, quoted};
use deosil_base::{Error, Result, Source};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{VERSION, cycles};
use crate::formats::{ONLY_SET, file_stem};
use crate::model::{Draft, Label, MAX_STICKERS, Puzzle, State};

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
        if error.place().is_some() { error } else { self.source.locate(self.written, error) }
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
            let at = keys
                .iter()
                .position(|known| known.eq_ignore_ascii_case(key))
                .filter(|&at| fields[at].is_none())
                .ok_or_else(|| {
                    self.source
                        .error(key, format!("the key {} has no meaning here", quoted(key)))
                        .with_help(format!("the keys are {}", listed(keys)))
                })?;
            fields[at] = Some(value);
        }
        Ok(fields)
    }

    fn need(self, field: Option<Self>, key: &str) -> Result<Self> {
        field.ok_or_else(|| self.source.error(self.written, format!("`{key}` is missing")))
    }
}

enum Effect<'a> {
    Cycles(Vec<Vec<cycles::Stop<'a>>>),
    Sequence(&'a str),
}

struct Entry<'a> {
    name: &'a str,
    effect: Effect<'a>,
    is_generator: bool,
    value: Value<'a>,
}

pub(crate) fn read(source: &Source) -> Result<Puzzle> {
    let table = DeTable::parse(source.text()).map_err(|error| {
        let at = error.span().and_then(|span| source.text().get(span)).unwrap_or_default();
        let limit = if error.message().contains("recurs") { ", which is a limit" } else { "" };
        source.error(at, format!("bad TOML at {}: {}{limit}", quoted(at), error.message()))
    })?;
    let root = DeValue::Table(table.into_inner());
    let root = Value { source, value: &root, written: source.text().trim() };
    if let Some((_, version)) = root.entries()?.into_iter().find(|(key, _)| *key == "format") {
        version
            .number("the format", VERSION)
            .map_err(|error| error.with_help("a later deosil may read this file"))?;
    }
    let [_, name, goal, sets, moves, extra_moves, blocks, illegal] =
        root.fields(["format", "name", "goal", "sets", "moves", "extra-moves", "blocks", "illegal"])?;
    let mut draft =
        Draft::new(&name.map_or_else(|| Ok(file_stem(source)), |name| name.text().map(str::to_owned))?);
    let mut entries = move_entries(root.need(moves, "[moves]")?, true)?;
    entries.extend(extra_moves.map_or(Ok(Vec::new()), |moves| move_entries(moves, false))?);
    let goals = goal.map_or(Vec::new(), Value::items);
    if let Some(empty) = goal.filter(|_| goals.is_empty()) {
        return Err(empty.expected("at least one goal"));
    }
    match sets {
        Some(sets) => sets.items().into_iter().try_for_each(|set| add_set(&mut draft, set))?,
        None => {
            let slots = goals.first().map_or(Ok(highest_slot(&entries)), |goal| {
                goal.text().map(|text| State::words(text).count())
            })?;
            let blamed = goals.first().or(entries.first().map(|entry| &entry.value)).unwrap_or(&root);
            draft.add_set(ONLY_SET, slots, 1).map_err(|error| blamed.locate(error))?;
        }
    }
    goals.into_iter().try_for_each(|goal| add_goal(&mut draft, goal).map_err(|error| goal.locate(error)))?;
    add_moves(source, &mut draft, &entries)?;
    blocks.into_iter().flat_map(Value::items).try_for_each(|block| add_block(&mut draft, block))?;
    illegal.into_iter().flat_map(Value::items).try_for_each(|rule| add_illegal(&mut draft, rule))?;
    draft.finish().map_err(|error| blocks.or(illegal).unwrap_or(root).locate(error))
}

fn move_entries(table: Value<'_>, is_generator: bool) -> Result<Vec<Entry<'_>>> {
    let entry = |(name, value)| {
        let effect = match Value::entries(value) {
            Ok(_) => Effect::Sequence(value.need(value.fields(["sequence"])?[0], "sequence")?.text()?),
            Err(_) => Effect::Cycles(cycles::parse(value.source, value.text()?)?),
        };
        Ok(Entry { name, effect, is_generator, value })
    };
    table.entries()?.into_iter().map(entry).collect()
}

fn highest_slot(entries: &[Entry<'_>]) -> usize {
    let cycles = entries
        .iter()
        .filter_map(|entry| if let Effect::Cycles(cycles) = &entry.effect { Some(cycles) } else { None });
    cycles.flatten().flatten().map(|stop| stop.slot + 1).max().unwrap_or(1)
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
        match &entry.effect {
            Effect::Sequence(text) => sequences.push((index, *text)),
            Effect::Cycles(cycles) => {
                let added = &mut draft.puzzle.moves[index];
                (added.transform, added.carried) = cycles::effect(source, &draft.puzzle.sets, cycles)?;
            }
        }
        if entry.is_generator {
            draft.make_generator(index);
        }
    }
    draft.derive(source, &sequences)
}

fn labels(draft: &Draft, list: Value<'_>) -> Result<Vec<Label>> {
    let find = |word| {
        draft
            .puzzle
            .labels
            .find(word)
            .ok_or_else(|| list.source.error(word, format!("no piece has the label {}", quoted(word))))
    };
    State::words(list.text()?).map(find).collect()
}

fn add_block(draft: &mut Draft, block: Value<'_>) -> Result<()> {
    let mut glued = Vec::new();
    for (name, list) in block.entries()? {
        let set = draft.puzzle.sets.iter().position(|set| set.name == name);
        let set = set.ok_or_else(|| block.source.error(name, format!("there is no set {}", quoted(name))))?;
        glued.extend(labels(draft, list)?.into_iter().map(|label| (set, label)));
    }
    draft.puzzle.bandages.blocks.push(glued);
    Ok(())
}

fn add_illegal(draft: &mut Draft, rule: Value<'_>) -> Result<()> {
    let [slot, list] = rule.fields(["slot", "labels"])?;
    let slot = rule.need(slot, "slot")?.number("a slot", draft.slots())? - 1;
    let labels = labels(draft, rule.need(list, "labels")?)?;
    draft.puzzle.bandages.illegal.extend(labels.into_iter().map(|label| (slot, label)));
    Ok(())
}
