//! What the library promises of every request: its host, its errors and its causes of stopping.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ThreadId};
use std::time::Duration;

use deosil::codes::{GameKind, PlayRequest, Player, Side};
use deosil::host::{Disk, Files, MemoryFiles, QuietHost};
use deosil::twisty::{CensusRequest, InfoRequest, JsonWriter, Positions, SolveEvent, SolveRequest};
use deosil::{
    Context, ErrorKind, Host, Input, Outcome, Report, Result, Status, Stop, cache, contest, regions,
};
use parking_lot::Mutex;
use serde_json::Value;

const SUPERFLIP: &str = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";

fn with_host<F: Files + 'static>(files: F) -> (Arc<QuietHost<F>>, Context) {
    let host = Arc::new(QuietHost::new(files));
    (host.clone(), Context::new(host).with_memory(32 << 20))
}

fn context() -> Context {
    with_host(MemoryFiles::default()).1
}

fn endless_proof() -> SolveRequest {
    let mut request = SolveRequest::new("3x3x3", Positions::alg(SUPERFLIP));
    request.optimal = true;
    request
}

#[test]
fn requests_in_one_process_share_no_files_notes_or_cancellation() {
    let puzzle = |cycle: &str| format!("goal = \"a b c d\"\n[moves]\nR = \"({cycle})\"\n");
    let (first_host, first) = with_host(MemoryFiles::default().with("p.toml", puzzle("1 2 3")));
    let (second_host, second) = with_host(MemoryFiles::default().with("p.toml", puzzle("1 2 3 4")));
    let mut census = CensusRequest::new("p.toml");
    census.chart = Some("chart.svg".into());
    assert_eq!(census.run(&first).unwrap().states, 3);
    assert_eq!((first_host.files.written().len(), second_host.files.written().len()), (1, 0));

    thread::scope(|scope| {
        let proof = scope.spawn(|| endless_proof().run(&first).unwrap());
        first_host.cancel.cancel();
        assert_eq!(census.run(&second).unwrap().states, 4);
        let mut impossible = SolveRequest::new("3x3x3", Positions::alg("F"));
        impossible.definition.moves = Some("R,U".to_owned());
        assert_eq!(impossible.run(&second).unwrap()[0].outcome(), Outcome::Failure);
        assert!(proof.join().unwrap().iter().all(|report| report.stop == Some(Stop::Cancelled)));
    });
    assert_eq!((first_host.take_notes().len(), second_host.take_notes().len()), (0, 1));
}

/// Cancels once it has been asked often enough, and insists on being asked by one thread.
struct Impatient {
    files: MemoryFiles,
    thread: ThreadId,
    polls: AtomicUsize,
    progress: AtomicUsize,
}

impl Host for Impatient {
    fn files(&self) -> &dyn Files {
        &self.files
    }

    fn note(&self, note: &str) {
        panic!("{note}");
    }

    fn progress(&self, _: &str) {
        self.progress.fetch_add(1, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        assert_eq!(thread::current().id(), self.thread);
        self.polls.fetch_add(1, Ordering::Relaxed) > 300 && self.progress.load(Ordering::Relaxed) > 0
    }
}

#[test]
fn polling_stops_a_search_on_one_thread() {
    let host = Arc::new(Impatient {
        files: MemoryFiles::default(),
        thread: thread::current().id(),
        polls: AtomicUsize::new(0),
        progress: AtomicUsize::new(0),
    });
    let context = Context::new(host).with_threads(1).with_memory(32 << 20);
    let reports = endless_proof().run(&context).unwrap();
    assert_eq!((reports[0].status, reports[0].stop), (Status::Found, Some(Stop::Cancelled)));
}

/// Keeps the interim solutions, and has had enough after two.
#[derive(Default)]
struct Watcher {
    files: MemoryFiles,
    lines: Mutex<Vec<String>>,
}

impl Host for Watcher {
    fn files(&self) -> &dyn Files {
        &self.files
    }

    fn note(&self, _: &str) {}

    fn wants_interim_solutions(&self) -> bool {
        true
    }

    fn interim_solution(&self, line: &str) {
        self.lines.lock().push(line.to_owned());
    }

    fn is_cancelled(&self) -> bool {
        self.lines.lock().len() >= 2
    }
}

#[test]
fn a_host_sees_ever_shorter_solutions_unless_a_length_is_enough() {
    let host = Arc::new(Watcher::default());
    let context = Context::new(host.clone()).with_memory(32 << 20).with_time(Duration::from_secs(20));
    // Undoing so long a scramble is no solution to speak of.
    let mut request = SolveRequest::new("3x3x3", Positions::alg(format!("({SUPERFLIP} R F' D)11")));
    request.enough = Some(30);
    request.run(&context).unwrap();
    assert!(host.lines.lock().is_empty());

    request.enough = None;
    let moves = request.run(&context).unwrap().remove(0).moves.unwrap();
    let lines = host.lines.lock();
    // By luck, the first solution can be too short to be bettered in time.
    assert!(!lines.is_empty() && lines.is_sorted_by(|a, b| a.split(' ').count() > b.split(' ').count()));
    assert_eq!(lines[lines.len() - 1], format!("So far {} turns: {}", moves.len(), moves.join(" ")));
}

#[test]
fn a_stop_has_its_cause() {
    let late = endless_proof().run(&context().with_time(Duration::from_millis(50))).unwrap();
    assert_eq!((late[0].status, late[0].stop), (Status::Found, Some(Stop::Time)));
    let mut bounded = endless_proof();
    bounded.max_length = Some(4);
    assert_eq!(bounded.run(&context()).unwrap()[0].stop, Some(Stop::Bound));
    assert_eq!(
        CensusRequest::new("rings").run(&context().with_memory(1 << 20)).unwrap().stop,
        Some(Stop::Memory)
    );
    assert_eq!(SolveRequest::new("rings", Positions::alg("L")).run(&context()).unwrap()[0].stop, None);
}

#[test]
fn an_error_has_its_kind() {
    let kind = |puzzle: &str| InfoRequest::new(puzzle).run(&with_host(Disk::default()).1).unwrap_err().kind();
    assert_eq!([kind("nonesuch"), kind("missing.tws")], [ErrorKind::NotFound; 2]);
    assert_eq!(kind("99x99x99"), ErrorKind::Limit);
    assert_eq!(kind("./"), ErrorKind::Io);
    let error = InfoRequest::new(Input::text("goal = \"a b\"\n[moves]\nR = \"(1 1)\"\n"))
        .run(&context())
        .unwrap_err();
    assert_eq!((error.kind(), error.place().unwrap().line), (ErrorKind::Invalid, 3));
}

#[test]
fn a_streamed_list_is_the_collected_one() {
    let mut request = SolveRequest::new(
        "rings-5-5-1-2",
        Positions::Read(Input::text("2 3 4 5 1 6 7 8\n2 1 3 4 5 6 7 8\n3 1 2 4 5 6 7 8\n")),
    );
    request.slack = Some(6);
    request.max_length = Some(8);
    let context = context().with_threads(1);
    let (mut writer, mut streamed) = (JsonWriter::default(), Vec::new());
    let write = |event: SolveEvent<'_>| {
        writer.write(event, &mut streamed).unwrap();
        ControlFlow::Continue(())
    };
    request.run_each(&context, write).unwrap();
    let parse = |line: &str| serde_json::from_str::<Value>(line).unwrap();
    let streamed: Vec<Value> = str::from_utf8(&streamed).unwrap().lines().map(parse).collect();
    let collected = request.run(&context).unwrap();
    assert_eq!(streamed, collected.iter().map(|report| parse(&report.json())).collect::<Vec<_>>());
    assert_eq!(collected.iter().map(|report| report.count.unwrap().min(2)).collect::<Vec<_>>(), [2, 0, 2]);
}

#[test]
fn an_output_may_replace_another_requests_input_but_not_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let (map, context) = (folder.path().join("map.txt"), with_host(Disk::default()).1);
    std::fs::write(&map, "####\n").unwrap();
    let mut request = regions::SolveRequest::new(map.clone(), regions::Sizes::Equal(2));
    request.output.push(map.clone());
    assert!(request.run(&context).unwrap_err().message().contains("would replace an input"));
    assert_eq!(std::fs::read_to_string(&map).unwrap(), "####\n");
    request.map = "2x1".into();
    request.run(&context).unwrap();
    assert_eq!(std::fs::read_to_string(&map).unwrap().len(), 3);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_checkpoint_resumes_and_needs_a_disk() {
    let folder = tempfile::tempdir().unwrap();
    let mut request = SolveRequest::new("rings", Positions::alg("L' R L R' L"));
    request.checkpoint = Some(folder.path().join("checkpoint"));
    assert!(request.run(&context()).is_err());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let (host, context) = with_host(Disk::default());
    let first = request.run(&context).unwrap();
    let resumed = request.run(&context.with_time(Duration::ZERO)).unwrap();
    assert_eq!((resumed[0].status, &resumed[0].moves), (Status::Exact, &first[0].moves));
    assert!(host.take_notes()[0].starts_with("resuming"));
}

#[test]
fn a_cache_is_listed_and_cleared() {
    use deosil::base::Cache;
    let place = tempfile::tempdir().unwrap();
    let folder = cache::Folder::new(place.path(), 1 << 20);
    folder.save("key", "a table", "{}", &[1, 2, 3]);
    assert_eq!(cache::list(&folder).tables.unwrap()[0].title, "a table");
    assert_eq!([cache::clear(&folder).unwrap().count, cache::list(&folder).count], [1, 0]);
}

#[test]
fn generated_cases_can_stay_in_memory() {
    let (host, context) = with_host(MemoryFiles::default());
    let generate = contest::GenerateRequest::new(contest::Problem::Bulls, "cases");
    generate.run(&context).unwrap();
    assert_eq!(host.files.written().len(), 20);
    let check = |output: &str| {
        let request =
            contest::CheckRequest::new(generate.problem, Input::file("cases/07.in"), Input::file(output));
        request.run(&context).unwrap().valid
    };
    assert!(check("cases/07.out") && !check("cases/07.in"));
    assert!(generate.run(&context).is_err());
}

struct Script {
    lines: std::vec::IntoIter<&'static str>,
    heard: String,
}

impl Player for Script {
    fn hear(&mut self, text: &str) -> Result<()> {
        self.heard += text;
        Ok(())
    }

    fn type_line(&mut self) -> Result<Option<String>> {
        Ok(self.lines.next().map(str::to_owned))
    }
}

#[test]
fn a_game_needs_no_terminal() {
    let mut request = PlayRequest::new(GameKind::Mastermind, Side::Breaker);
    request.game.pegs = Some(2);
    request.secret = Some("12".to_owned());
    let mut script =
        Script { lines: vec!["33", "/undo", " ", "9", "21", "12"].into_iter(), heard: String::new() };
    let report = request.run(&context(), &mut script).unwrap();
    assert_eq!((report.won, report.review.len()), (true, 2));
    assert_eq!(report.clues, ["21=0,2", "12=2,0"]);
    assert!(
        script.heard.contains("Took back 33=0,0") && script.heard.contains("Not taken"),
        "{}",
        script.heard
    );
}
