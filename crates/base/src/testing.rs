//! A cache and a checkpoint in memory, and a budget that stops, for the engines' tests. It is no part of the API.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fastrand::Rng;
use parking_lot::Mutex;

use crate::{Budget, Cache, Checkpoint, Record, Stopwatch};

type Saved = (String, Vec<u8>);

fn record((notes, body): &Saved) -> Record {
    Record::new(notes.clone(), Cursor::new(body.clone()))
}

/// More cases can be tried with DEOSIL_TEST_SEED.
pub fn rng() -> Rng {
    Rng::with_seed(std::env::var("DEOSIL_TEST_SEED").map_or(1, |seed| seed.parse().unwrap()))
}

/// A budget of one thread that is cancelled when it has been asked so many times.
pub fn stopped_after(polls: usize) -> Budget {
    let asked = AtomicUsize::new(0);
    Budget::default().with_threads(1).with_cancel_poll(move || asked.fetch_add(1, Ordering::Relaxed) >= polls)
}

/// A cache that keeps every version of each record.
#[derive(Default)]
pub struct MemoryCache {
    versions: Mutex<BTreeMap<String, Vec<Saved>>>,
    hits: AtomicUsize,
}

impl MemoryCache {
    /// Takes each record back to one of its versions, as kills would have.
    pub fn go_back(&self, rng: &mut Rng) {
        self.versions
            .lock()
            .values_mut()
            .for_each(|versions| versions.truncate(rng.usize(1..=versions.len())));
    }

    /// How often a record was found.
    pub fn hits(&self) -> usize {
        self.hits.load(Ordering::Relaxed)
    }
}

impl Cache for MemoryCache {
    fn open(&self, key: &str) -> Option<Record> {
        let found = self.versions.lock().get(key)?.last().map(record);
        self.hits.fetch_add(1, Ordering::Relaxed);
        found
    }

    fn save(&self, key: &str, _: &str, notes: &str, body: &[u8]) {
        self.versions.lock().entry(key.to_owned()).or_default().push((notes.to_owned(), body.to_vec()));
    }
}

/// A checkpoint that is soon due, and keeps every save.
#[derive(Default)]
pub struct Snapshots {
    start: Option<Saved>,
    saves: Mutex<(Vec<Saved>, Option<Stopwatch>)>,
}

impl Snapshots {
    /// What a kill at a random moment would have left.
    pub fn killed(&self, rng: &mut Rng) -> Arc<Self> {
        Arc::new(Self { start: rng.choice(&self.saves.lock().0).cloned(), ..Self::default() })
    }

    /// What the end of the run left.
    pub fn ended(&self) -> Arc<Self> {
        Arc::new(Self { start: self.saves.lock().0.last().cloned(), ..Self::default() })
    }

    /// The notes that it starts from.
    pub fn notes(&self) -> &str {
        self.start.as_ref().map_or("", |(notes, _)| notes)
    }

    /// The bytes of the body that it starts from.
    pub fn bytes(&self) -> usize {
        self.start.as_ref().map_or(0, |(_, body)| body.len())
    }
}

impl Checkpoint for Snapshots {
    fn open(&self) -> Option<Record> {
        self.start.as_ref().map(record)
    }

    fn due_in(&self) -> Duration {
        let (saves, asked) = &mut *self.saves.lock();
        // The pauses grow, so that a long or slowed run saves only some hundred times.
        let pause = Duration::from_micros(20 + saves.len().pow(2) as u64);
        pause.saturating_sub(asked.get_or_insert_with(Stopwatch::start).elapsed())
    }

    fn save(&self, notes: &str, body: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) {
        let mut bytes = Vec::new();
        body(&mut bytes).unwrap();
        let (saves, asked) = &mut *self.saves.lock();
        saves.push((notes.to_owned(), bytes));
        *asked = None;
    }
}
