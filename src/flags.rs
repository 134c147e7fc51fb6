//! The flags that every command takes, and those that several do.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use clap::{Args, Parser};
use deosil::cache::Folder;
use deosil::{Context, Error, Host, Shard};

const MAX_THREADS: usize = Context::MAX_THREADS;
const DEFAULT_CACHE_SIZE: &str = "16GiB";

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Flags {
    /// Print one JSON object a line, one for each problem
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = threads)]
    pub(crate) threads: Option<usize>,
    /// Cap on tables, such as 512MiB [default: half of the free memory]
    #[arg(long, global = true, value_name = "SIZE", value_parser = memory)]
    pub(crate) memory: Option<usize>,
    /// Limit for each problem, such as 10s or 5min
    #[arg(long, global = true, value_parser = time)]
    pub(crate) time: Option<Duration>,
    /// Seed of random choices [default: a new one each time]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Cap on the tables that are kept on disk; 0 turns the cache off
    #[arg(long, global = true, value_name = "SIZE", value_parser = cache_size, env = "DEOSIL_CACHE_SIZE", default_value = DEFAULT_CACHE_SIZE)]
    pub(crate) cache_size: u64,
    /// Show no progress
    #[arg(long, global = true)]
    pub(crate) quiet: bool,
}

impl Flags {
    pub(crate) fn context(&self, host: Arc<dyn Host>) -> Context {
        let mut context = Context::new(host);
        if let Some(threads) = self.threads {
            context = context.with_threads(threads);
        }
        if let Some(memory) = self.memory {
            context = context.with_memory(memory);
        }
        if let Some(time) = self.time {
            context = context.with_time(time);
        }
        if let Some(seed) = self.seed {
            context = context.with_seed(seed);
        }
        if self.cache_size > 0
            && let Ok(folder) = Folder::standard(self.cache_size)
        {
            let folder = folder.with_threads(context.threads());
            context = context.with_cache(Arc::new(folder));
        }
        context
    }
}

/// The flags of every command, for a front end that has no other use for a command line.
#[derive(Parser)]
pub struct Limits {
    #[command(flatten)]
    flags: Flags,
}

impl Limits {
    /// Reads words such as `--time=10s`.
    pub fn parse(words: Vec<String>) -> deosil::Result<Self> {
        let mut limits =
            Self::try_parse_from(["deosil".to_owned()].into_iter().chain(words)).map_err(bad_flag)?;
        // Asking the system is slow beside a small request.
        limits.flags.threads.get_or_insert_with(|| Context::default().threads());
        Ok(limits)
    }

    /// The context that the command would have.
    pub fn context(&self, host: Arc<dyn Host>) -> Context {
        self.flags.context(host)
    }

    /// The command's cache.
    pub fn cache(&self) -> deosil::Result<Folder> {
        Folder::standard(self.flags.cache_size)
    }
}

/// What clap says of the fault, without its heading and its advice on usage.
pub(crate) fn bad_flag(error: clap::Error) -> Error {
    let text = error.to_string();
    Error::new(
        text.strip_prefix("error: ").and_then(|text| text.split("\n\n").next()).unwrap_or(&text).trim(),
    )
}

#[derive(Args)]
pub(crate) struct Resumable {
    /// Save progress to this file, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    pub(crate) checkpoint: Option<PathBuf>,
}

fn threads(text: &str) -> Result<usize, String> {
    text.parse()
        .ok()
        .filter(|threads| (1..=MAX_THREADS).contains(threads))
        .ok_or(format!("give a number from 1 to the limit of {MAX_THREADS}"))
}

fn memory(text: &str) -> Result<usize, String> {
    match text.parse::<ByteSize>() {
        Ok(size) if size >= ByteSize::mb(1) => {
            Ok(size.as_u64().try_into().unwrap_or(usize::MAX).min(usize::MAX / 4))
        }
        _ => Err("give a size of at least 1MiB with its unit, such as 512MiB or 2GiB".to_owned()),
    }
}

fn cache_size(text: &str) -> Result<u64, String> {
    if text.is_empty() {
        cache_size(DEFAULT_CACHE_SIZE)
    } else if text == "0" {
        Ok(0)
    } else {
        memory(text).map(|bytes| bytes as u64).map_err(|advice| advice + ", or 0")
    }
}

pub(crate) fn shard(text: &str) -> Result<Shard, String> {
    text.parse().map_err(|error: Error| error.to_string())
}

fn time(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or_else(|| "give a time such as 500ms, 10s, 5min or 2h".to_owned())
}
