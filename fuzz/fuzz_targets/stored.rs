//! What one run stores for another: checkpoints, and the answers that `merge` reads.
//!
//! The first byte picks a request, or beyond those `merge`. The second says how soon the request is cancelled, and 0 is
//! never. The rest is the file. A checkpoint gets right checksums, so that its content is what is tried.

#![no_main]

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use deosil::codes::{GameKind, Rule, StrategyRequest};
use deosil::host::{Disk, Files, MemoryFiles, QuietHost};
use deosil::merge::MergeRequest;
use deosil::twisty::{CensusRequest, Positions, SolveRequest};
use deosil::{Context, Host, Input, Report, Result, Shard};

const REQUESTS: u8 = 10;
const TRAILER_BYTES: usize = 12;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [request, polls, file @ ..] = bytes else { return };
    let _ = if *request < REQUESTS { resume(*request, *polls, file) } else { merge(file) };
});

struct Impatient {
    disk: Disk,
    polls: AtomicUsize,
    most_polls: usize,
}

impl Host for Impatient {
    fn files(&self) -> &dyn Files {
        &self.disk
    }

    fn note(&self, _: &str) {}

    fn is_cancelled(&self) -> bool {
        self.most_polls > 0 && self.polls.fetch_add(1, Ordering::Relaxed) >= self.most_polls
    }
}

fn context(host: impl Host + 'static) -> Context {
    let context = Context::new(Arc::new(host)).with_threads(1).with_seed(0).with_memory(8 << 20);
    context.with_time(Duration::from_millis(300))
}

fn show(report: &impl Report) {
    assert!(!report.text().is_empty() && !report.json().is_empty());
}

fn with_right_checksums(file: &[u8]) -> Option<Vec<u8>> {
    let mut lines = file.splitn(4, |&byte| byte == b'\n');
    let head = [lines.next()?, b"\n", lines.next()?, b"\n"].concat();
    let rest = lines.nth(1)?;
    let body = &rest[..rest.len().checked_sub(TRAILER_BYTES)?];
    let checksum = format!("{:08x}\n", crc32fast::hash(&head));
    let length = (body.len() as u64).to_le_bytes();
    Some([&head, checksum.as_bytes(), body, &length, &crc32fast::hash(body).to_le_bytes()].concat())
}

/// With an empty `file`, this leaves a valid checkpoint in the folder for temporary files, which can serve as a seed.
fn resume(request: u8, polls: u8, file: &[u8]) -> Result<()> {
    let path = std::env::temp_dir().join(format!("deosil-fuzz-{}.checkpoint", std::process::id()));
    std::fs::write(&path, with_right_checksums(file).unwrap_or_default()).unwrap();
    let context = context(Impatient { disk: Disk::default(), polls: 0.into(), most_polls: polls.into() });
    match request {
        0..4 => {
            let batch = Input::text("2 3 4 5 1 6 7 8\n2 1 3 4 5 6 7 8\n3 1 2 4 5 6 7 8\n");
            let positions =
                if request == 0 { Positions::Read(batch) } else { Positions::alg("L R2 L' R L2 R") };
            let mut solve = SolveRequest::new("rings-5-5-1-2", positions);
            solve.optimal = request != 0;
            solve.slack = (request == 2).then_some(2);
            solve.shard = Shard::new(1, 2).ok().filter(|_| request == 3);
            solve.checkpoint = Some(path);
            solve.run(&context)?.iter().for_each(show);
        }
        4..7 => {
            let puzzles = ["rings-5-5-1-2", "rings-7-7-1-1", "3x3x3"];
            let mut census = CensusRequest::new(puzzles[usize::from(request - 4)]);
            census.definition.goal = (request == 5).then(|| "1,1,1,1,1,1,2,2,2,2,2,2".to_owned());
            census.max_depth = (request == 6).then_some(4);
            census.farthest = Some(2);
            census.checkpoint = Some(path);
            show(&census.run(&context)?);
        }
        _ => {
            let mut strategy = StrategyRequest::new(GameKind::Mastermind);
            strategy.game.pegs = Some(3);
            strategy.game.colours = Some(5);
            strategy.by = if request == 8 { Rule::Worst } else { Rule::Total };
            strategy.max_guesses = (request == 9).then_some(5);
            strategy.checkpoint = Some(path);
            show(&strategy.run(&context)?);
        }
    }
    Ok(())
}

fn merge(file: &[u8]) -> Result<()> {
    let mut request = MergeRequest::new([Input::file("answers")]);
    request.output = Some("out".into());
    let mut shown = 0;
    request.run_each(&context(QuietHost::new(MemoryFiles::default().with("answers", file))), |report| {
        show(&report);
        shown += 1;
        if shown < 100 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
}
