//! The commands that the page can run, and how one is run on the files that its request carries.
//!
//! The server runs each in a [`worker`] process. A browser with no server runs it [`in_process`].

pub(crate) mod in_process;
pub(crate) mod protocol;
pub(crate) mod worker;

use std::time::Duration;

use clap::Parser;
use deosil::base::Stopwatch;
use deosil::base::wording::quoted;
use deosil::host::MemoryFiles;
use deosil::{Error, Result};
use parking_lot::Mutex;

use crate::commands::Commands;
use crate::flags::{Flags, bad_flag};
use protocol::{Limits, Order};

/// The commands that have a route. None of them reaches a file but through its host.
const COMMANDS: [(&str, &[&str]); 5] = [
    ("twisty", &["solve", "apply", "census", "info", "scramble", "check", "convert", "draw", "list"]),
    ("codes", &["solve", "review", "strategy", "check"]),
    ("dice", &["solve", "generate", "design", "spell"]),
    ("regions", &["solve", "count", "check", "info"]),
    ("contest", &["statement", "solve", "check"]),
];
/// The page is told of progress no more often.
const PROGRESS_GAP: Duration = Duration::from_millis(50);

/// Fails unless this command has a route.
pub(crate) fn admit(family: &str, verb: &str) -> Result<()> {
    if COMMANDS.iter().any(|(known, verbs)| *known == family && verbs.contains(&verb)) {
        return Ok(());
    }
    Err(Error::new(format!("there is no route for {}", quoted(&format!("{family} {verb}")))))
}

#[derive(Parser)]
#[command(version)]
struct Route<C: Commands> {
    #[command(subcommand)]
    command: C,
    #[command(flatten)]
    flags: Flags,
}

impl<C: Commands> Route<C> {
    /// The command of an order, held to its limits, and the only files that it may read.
    fn read(Order { command, request, limits }: Order) -> Result<(Self, MemoryFiles)> {
        admit(&command[0], &command[1])?;
        let mut files = MemoryFiles::default();
        for (name, content) in request.files {
            let bytes = content.decode().map_err(|error| {
                Error::new(format!("the file {} is not valid base64: {error}", quoted(&name)))
            })?;
            files = files.with(name, bytes);
        }
        let words = ["deosil".to_owned()].into_iter().chain(command).chain(request.arguments);
        let mut route = Self::try_parse_from(words).map_err(bad_flag)?;
        confine(&mut route.flags, limits);
        Ok((route, files))
    }
}

fn confine(flags: &mut Flags, limits: Limits) {
    flags.json = true;
    flags.cache_size = 0;
    if let (Some(time), Ok(most)) = (&mut flags.time, Duration::try_from_secs_f64(limits.seconds)) {
        *time = most.min(*time);
    }
    flags.memory = Some(flags.memory.unwrap_or(usize::MAX).min(limits.memory));
    flags.threads = Some(flags.threads.unwrap_or(usize::MAX).min(limits.threads));
}

/// Lets something happen at most once in each stretch of time.
struct Throttle {
    gap: Duration,
    since_last: Mutex<Stopwatch>,
}

impl Throttle {
    fn new(gap: Duration) -> Self {
        Self { gap, since_last: Mutex::new(Stopwatch::start()) }
    }

    fn is_due(&self) -> bool {
        let mut clock = self.since_last.lock();
        let is_due = clock.elapsed() > self.gap;
        if is_due {
            *clock = Stopwatch::start();
        }
        is_due
    }
}
