//! A census in a checkpoint: the counts so far as notes, and the search's own tables as the body.

use std::io::{ErrorKind, Read};

use deosil_base::wording::memory_size;
use deosil_base::{Budget, Error, Fingerprint, Result};
use serde::{Deserialize, Serialize};

use super::audit::wrong_content;
use super::layers::{Halt, Layers};
use crate::compile::Colouring;
use crate::group::Component;

/// Tables of this size are read under any limit, since a run may have passed a small one by as much.
const LEAST_READ_BYTES: usize = 8 << 20;

/// What is known of one component.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct Tally {
    pub(super) counts: Vec<u64>,
    pub(super) is_complete: bool,
    pub(super) farthest: Vec<Colouring>,
}

#[derive(Default, Deserialize, Serialize)]
struct Notes {
    /// The fingerprint of the components.
    components: String,
    finished: Vec<Tally>,
    present: Option<Present>,
}

/// The component whose tables are the body.
#[derive(Deserialize, Serialize)]
struct Present {
    tally: Tally,
    /// The fingerprint of the tables' layout, and the memory limit under which that was chosen.
    layout: String,
    memory: usize,
}

/// Reads and writes the budget's checkpoint. Without one, it keeps nothing.
pub(super) struct CensusCheckpoint<'a> {
    budget: &'a Budget,
    notes: Notes,
    body: Option<Box<dyn Read + Send>>,
    layout: String,
    is_resumed: bool,
}

impl<'a> CensusCheckpoint<'a> {
    pub(super) fn open(parts: &[Component], budget: &'a Budget) -> Result<Self> {
        let mut opened =
            Self { budget, notes: Notes::default(), body: None, layout: String::new(), is_resumed: false };
        let Some(checkpoint) = budget.checkpoint() else { return Ok(opened) };
        opened.notes.components = fingerprint(parts);
        if let Some(record) = checkpoint.open() {
            let notes: Notes = serde_json::from_str(&record.notes)
                .map_err(|error| Error::new(format!("the checkpoint is not that of a census: {error}")))?;
            if notes.components == opened.notes.components {
                if notes.finished.len() + usize::from(notes.present.is_some()) > parts.len() {
                    return Err(wrong_content("it has more groups of goals than the puzzle"));
                }
                opened.notes = notes;
                opened.is_resumed = true;
                opened.body = Some(record.body);
            } else if budget.check().is_ok() {
                // After a stop the components may just be unfinished, and the census ends before it saves.
                return Err(Error::new("the checkpoint groups the goals in another way than this run"));
            }
        }
        Ok(opened)
    }

    pub(super) fn is_resumed(&self) -> bool {
        self.is_resumed
    }

    pub(super) fn is_finished(&self, component: usize) -> bool {
        component < self.notes.finished.len()
    }

    pub(super) fn tally(&self, component: usize) -> Option<Tally> {
        let present = self.notes.present.as_ref().map(|present| &present.tally);
        self.notes.finished.get(component).or(present).cloned()
    }

    /// A budget that leads to the saved layout again, even if there is more memory now.
    pub(super) fn planning_budget(&self) -> Budget {
        let saved = self.notes.present.as_ref().map_or(usize::MAX, |present| present.memory);
        self.budget.clone().with_memory(saved.min(self.budget.memory()))
    }

    pub(super) fn restore(&mut self, layers: &mut dyn Layers) -> Result<(), Halt> {
        if self.budget.checkpoint().is_none() {
            return Ok(());
        }
        // A stop can cut the work on the groups short, and then these are not the tables of other runs.
        self.budget.check()?;
        let mut print = Fingerprint::of("census");
        // The tables are written in the machine's byte order.
        print.bytes(1u16.to_ne_bytes());
        layers.describe(&mut print);
        self.layout = print.finish();
        let body = self.body.take();
        let Some(present) = &self.notes.present else { return Ok(()) };
        let Some(mut body) = body else { return Ok(()) };
        let lacking_memory = || {
            let help = format!("it was made with {}; give at least that", memory_size(present.memory as f64));
            Error::limit("the checkpoint's tables are laid out for another memory limit").with_help(help)
        };
        if present.layout != self.layout {
            return Err(Halt::BadCheckpoint(lacking_memory()));
        }
        self.budget.report(|| "reading the checkpoint".to_owned());
        let most_bytes = self.budget.memory().max(LEAST_READ_BYTES);
        layers.read(&mut body, &present.tally.counts, most_bytes).map_err(|error| {
            Halt::BadCheckpoint(match error.kind() {
                ErrorKind::OutOfMemory => lacking_memory(),
                ErrorKind::InvalidData | ErrorKind::UnexpectedEof => {
                    wrong_content("its tables do not fit its counts")
                }
                _ => Error::new(format!("cannot read the checkpoint: {error}")),
            })
        })
    }

    /// A budget that also ends when the next save is due.
    pub(super) fn until_due(&self) -> Budget {
        match self.budget.checkpoint() {
            Some(checkpoint) => self.budget.clone().within(checkpoint.due_in()),
            None => self.budget.clone(),
        }
    }

    pub(super) fn save(&mut self, tally: &Tally, layers: &mut dyn Layers) {
        let memory = self.planning_budget().memory();
        self.notes.present = Some(Present { tally: tally.clone(), layout: self.layout.clone(), memory });
        self.write(Some(layers));
    }

    pub(super) fn finish(&mut self, tally: &Tally) {
        if self.budget.checkpoint().is_some() {
            self.notes.finished.push(tally.clone());
            self.notes.present = None;
            self.write(None);
        }
    }

    fn write(&self, mut layers: Option<&mut dyn Layers>) {
        if let Some(checkpoint) = self.budget.checkpoint() {
            let notes = serde_json::to_string(&self.notes).expect("plain data can be written");
            checkpoint.save(&notes, &mut |out| match &mut layers {
                Some(layers) => layers.write(out),
                None => Ok(()),
            });
        }
    }
}

fn fingerprint(parts: &[Component]) -> String {
    let mut print = Fingerprint::of("components");
    for part in parts {
        for goal in &part.goals {
            print.numbers(goal.iter().map(|&colour| colour.into()));
        }
        // An empty list marks the end of a component.
        print.numbers([]);
    }
    print.finish()
}
