//! The cache, checkpoints and shards, on the real binary and real files.

#[cfg(unix)]
mod lost_work;
mod wrong_content;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const CUBE: &str =
    "twisty solve 3x3x3 --optimal --memory 64MiB --alg (R)(U)(F')(D2)(L)(B')(R2)(U')(F)(D')(L2)(B)(U2)";

/// A working folder, which also holds the cache.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deosil"));
        command.args(line.split(' ')).arg("--json").current_dir(&self.0);
        command.env("XDG_CACHE_HOME", self.0.path()).env_remove("DEOSIL_CACHE_SIZE");
        command
    }

    /// The exit code, the answers and standard error.
    fn run(&self, line: &str) -> (i32, Vec<Value>, String) {
        let output = self.command(line).output().unwrap();
        let answers =
            str::from_utf8(&output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap());
        (output.status.code().unwrap(), answers.collect(), String::from_utf8(output.stderr).unwrap())
    }

    fn answer(&self, line: &str) -> Value {
        let (_, mut answers, errors) = self.run(line);
        answers.pop().unwrap_or_else(|| panic!("{line}: {errors}"))
    }

    fn refusal(&self, line: &str) -> String {
        let (code, answers, errors) = self.run(line);
        assert_eq!((code, answers.len()), (2, 0), "{line}");
        errors
    }

    /// Writes each shard's answers to a file named by its number.
    fn shards(&self, line: &str, count: usize) {
        for index in 1..=count {
            let output = self.command(&format!("{line} --shard {index}/{count}")).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            fs::write(self.path(&index.to_string()), output.stdout).unwrap();
        }
    }

    fn header(&self, checkpoint: &str) -> Option<Value> {
        serde_json::from_slice(fs::read(self.path(checkpoint)).ok()?.split(|&byte| byte == b'\n').nth(1)?)
            .ok()
    }

    /// Kills the command once it has saved some work to `saved`.
    fn kill(&self, line: &str) {
        let mut child =
            self.command(&format!("{line} --checkpoint saved")).stdout(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none()
            && self.header("saved").is_none_or(|header| header["notes"] == json!({}))
        {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }

    fn tables(&self) -> Vec<PathBuf> {
        let listed = self.answer("cache list");
        listed["tables"]
            .as_array()
            .unwrap()
            .iter()
            .map(|table| table["file"].as_str().unwrap().into())
            .collect()
    }
}

#[cfg(unix)]
#[test]
fn the_cache_is_used_but_never_trusted() {
    let desk = Desk::new();
    let solves = |extra: &str| assert_eq!(desk.answer(&format!("{CUBE} --threads 1{extra}"))["length"], 13);
    // Two processes fill one folder at once.
    std::thread::scope(|scope| drop([0, 1].map(|_| scope.spawn(|| solves("")))));
    let largest = desk.tables().into_iter().max_by_key(|table| table.metadata().unwrap().len()).unwrap();
    let whole = fs::read(&largest).unwrap();
    let place = |path: &Path| std::os::unix::fs::MetadataExt::ino(&path.metadata().unwrap());
    let first_place = place(&largest);
    solves("");
    assert_eq!(place(&largest), first_place, "a sound table was filled again");
    // An emptied table would hide every solution.
    let mut emptied = whole.clone();
    emptied[1000..whole.len() - 12].fill(0);
    for damaged in [&emptied[..], &whole[..whole.len() / 2]] {
        fs::write(&largest, damaged).unwrap();
        solves("");
        let now = fs::read(&largest).unwrap();
        assert!(now.len() == whole.len() && now != damaged, "it was not rebuilt");
    }
    assert_eq!(desk.answer("cache clear")["status"], "exact");
    solves(" --cache-size 0");
    assert_eq!(desk.tables().len(), 0);
    solves(" --cache-size 1MiB");
    assert!(desk.answer("cache list")["bytes"].as_u64() <= Some(1 << 20));
    // A file in the folder's place makes every write fail, even for root.
    fs::remove_dir_all(desk.path("deosil")).ok();
    fs::write(desk.path("deosil"), "").unwrap();
    solves("");
}

#[test]
fn a_killed_run_resumes_to_the_same_answer() {
    for (line, fields) in [
        (&*format!("{CUBE} --cache-size 0"), &["status", "length", "moves"][..]),
        ("twisty census rings --farthest 2", &["status", "counts", "farthest"]),
        ("codes strategy mastermind --colours 7", &["status", "total", "first"]),
    ] {
        let desk = Desk::new();
        desk.kill(&format!("{line} --threads 1"));
        let (expected, resumed) = (desk.answer(line), desk.answer(&format!("{line} --checkpoint saved")));
        fields.iter().for_each(|&field| assert_eq!(resumed[field], expected[field], "{line}"));
        assert_eq!(desk.answer(&format!("{line} --checkpoint saved")), resumed);
    }
}

#[test]
fn a_checkpoint_keeps_a_batch_and_lets_a_bound_be_raised() {
    let desk = Desk::new();
    fs::write(desk.path("batch"), "ScrambleAlg near\nR U\nEnd\nScrambleAlg far\nR U F D L B\nEnd\n").unwrap();
    let lines =
        |extra: &str| desk.run(&format!("twisty solve 3x3x3 batch --optimal --checkpoint saved {extra}")).1;
    lines("--max-length 4");
    let stopped = lines("--time 0");
    assert_eq!([&stopped[0]["status"], &stopped[1]["lower_bound"]], [&json!("exact"), &json!(5)]);
    assert_eq!(lines("--quiet")[1]["length"], 6);
}

#[test]
fn shards_draw_the_same_random_positions() {
    let desk = Desk::new();
    fs::write(desk.path("batch"), "RandomScramble one\nEnd\nRandomScramble two\nEnd\n").unwrap();
    desk.shards("twisty solve skewb batch", 2);
    assert_eq!(desk.run("merge 1 2").0, 0);
}

#[test]
fn a_wrong_checkpoint_is_refused_and_left_alone() {
    let desk = Desk::new();
    desk.answer("twisty census skewb --checkpoint saved");
    let whole = fs::read(desk.path("saved")).unwrap();
    for other in [
        "twisty census 2x2x2",
        "twisty census skewb --moves R,U",
        "twisty solve skewb --alg R",
        "codes strategy bulls",
    ] {
        let refusal = desk.refusal(&format!("{other} --checkpoint saved"));
        assert!(
            refusal.contains("saved is the checkpoint of another problem: `twisty census` of skewb"),
            "{refusal}"
        );
    }
    let newer = [b"deosil checkpoint 2", &whole[19..]].concat();
    for (content, fault) in
        [(&whole[..whole.len() - 1], "damaged"), (&newer, "version 2"), (b"my notes", "not a checkpoint")]
    {
        fs::write(desk.path("saved"), content).unwrap();
        assert!(desk.refusal("twisty census skewb --checkpoint saved").contains(fault));
        assert_eq!(fs::read(desk.path("saved")).unwrap(), content);
    }
    assert!(desk.refusal("twisty census skewb --checkpoint no/folder").contains("cannot write"));
    assert!(
        desk.refusal("twisty solve skewb --alg R --checkpoint same --output same").contains("would replace")
    );
}

/// These files are never made again. If a change fails here, it needs a migration.
#[test]
fn checkpoints_of_version_1_resume_where_they_stopped() {
    let desk = Desk::new();
    let resume = |name: &str, line: &str| {
        fs::copy(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkpoints").join(name),
            desk.path("saved"),
        )
        .unwrap();
        let before = desk.header("saved").unwrap();
        (
            desk.answer(&format!("{line} --checkpoint saved")),
            before["notes"] == desk.header("saved").unwrap()["notes"],
        )
    };
    // These moves change nothing, but are too many to undo, so the search has no solution to begin with.
    let cube = format!("{CUBE}(R4)20000");
    let (stopped, is_kept) = resume("1-solve", &format!("{cube} --time 0"));
    assert_eq!((&stopped["lower_bound"], is_kept), (&json!(13), true));
    assert_eq!(resume("1-solve", &cube).0["length"], 13);
    assert_eq!(resume("1-solve", CUBE).0["length"], 13);
    for (name, line) in [
        ("1-census-rows", "twisty census rings-5-6-1-2"),
        ("1-census-ranks", "twisty census rings-10-10-1-1 --goal 1,1,1,1,1,1,1,1,1,2,2,2,2,2,2,2,2,2"),
        ("1-census-states", "twisty census 3x3x3 --max-depth 6"),
    ] {
        assert!(
            resume(name, &format!("{line} --time 0")).0["counts"].as_array().unwrap().len() > 2,
            "{name}"
        );
        assert_eq!(resume(name, line).0, desk.answer(line));
    }
    assert_eq!(resume("1-strategy", "codes strategy mastermind").0["total"], 5625);
}

#[test]
fn a_divided_search_is_exact_only_with_every_shard_finished() {
    let desk = Desk::new();
    let weights: String =
        (0..60).map(|at| format!("{}{}{},0.{:02}\n", at % 5, at / 5 % 4, at / 20, at * at % 97)).collect();
    fs::write(desk.path("weights"), weights).unwrap();
    for (line, field) in [
        (CUBE, "length"),
        ("codes strategy mastermind --pegs 3 --symbols 01234 --answers weights", "weighted_lower_bound"),
        ("codes strategy mastermind", "total"),
        ("codes strategy bulls --pegs 3 --by worst", "worst"),
    ] {
        desk.shards(line, 3);
        let (merged, whole) = (desk.answer("merge 3 1 2 1"), desk.answer(line));
        ["status", "lower_bound", field]
            .iter()
            .for_each(|field| assert_eq!(merged[field], whole[field], "{line}"));
        let partial = desk.answer("merge 1 3");
        assert_eq!((&partial["status"], &partial["missing"]), (&json!("found"), &json!([2])));
        let (code, stopped, _) = desk.run(&format!("{line} --shard 2/3 --time 0"));
        fs::write(desk.path("stopped"), format!("{}\n{{\"status\":\"fou", stopped[0])).unwrap();
        let partial = desk.answer("merge 1 stopped 3");
        assert_eq!((code, &partial["status"], &partial["unfinished"]), (3, &json!("found"), &json!([2])));
        assert_eq!(desk.answer("merge 1 stopped 3 2")["status"], "exact");
    }
    for (other, fault) in [
        ("codes strategy bulls --pegs 3 --shard 2/3", "another problem"),
        ("codes strategy bulls --pegs 3 --by worst --shard 2/2", "one of 2 shards"),
        ("codes strategy bulls --pegs 3 --by worst", "not the answer of a shard"),
    ] {
        fs::write(desk.path("other"), desk.answer(other).to_string()).unwrap();
        let refusal = desk.refusal("merge 1 other 3");
        assert!(refusal.contains(fault) && refusal.contains("other:1"), "{refusal}");
    }
}

#[test]
fn merge_reads_indented_answers_and_refuses_broken_ones() {
    let desk = Desk::new();
    let mut answer = desk.answer("codes strategy bulls --pegs 2 --shard 1/1");
    fs::write(desk.path("1"), format!("{{\"status\":\n{{\"sta{answer}\n{answer:#}\n")).unwrap();
    let (_, merged, note) = desk.run("merge 1");
    assert!(merged[0]["status"] == "exact" && note.contains("1:1 is cut short"), "{note}");
    answer["total"] = Value::Null;
    fs::write(desk.path("1"), answer.to_string()).unwrap();
    assert!(desk.refusal("merge 1").contains("lacks a field"));
}

#[test]
fn a_bound_that_is_too_low_is_never_taken_for_a_proof() {
    let desk = Desk::new();
    desk.shards(&format!("{CUBE} --upper-bound 11"), 2);
    let (code, merged, _) = desk.run("merge 1 2");
    assert_eq!((code, &merged[0]["status"], &merged[0]["lower_bound"]), (3, &json!("unknown"), &json!(12)));
    desk.shards("codes strategy mastermind --upper-bound 5600", 2);
    assert_eq!(desk.answer("merge 1 2")["status"], "impossible");
    fs::write(
        desk.path("1"),
        desk.answer("codes strategy mastermind --shard 1/2 --upper-bound 100").to_string(),
    )
    .unwrap();
    fs::write(desk.path("2"), desk.answer("codes strategy mastermind --shard 2/2").to_string()).unwrap();
    assert_eq!(desk.answer("merge 1 2")["status"], "found");
}

#[test]
fn a_divided_batch_merges_in_order() {
    let desk = Desk::new();
    fs::write(desk.path("batch"), "2 3 4 5 1 6 7 8\n2 1 3 4 5 6 7 8\n3 1 2 4 5 6 7 8\n1 2 3 4 5 6 7 8\n")
        .unwrap();
    let line = "twisty solve rings-5-5-1-2 batch --seed 1 --threads 1";
    desk.shards(line, 3);
    let brief = |(code, answers, _): (i32, Vec<Value>, String)| {
        (
            code,
            answers
                .iter()
                .map(|answer| json!([answer["name"], answer["status"], answer["length"]]))
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(brief(desk.run("merge 3 2 1 --output solutions")), brief(desk.run(line)));
    assert_eq!(fs::read_to_string(desk.path("solutions")).unwrap().lines().count(), 4);
    let (code, partial, note) = desk.run("merge 2 3");
    assert_eq!((code, &partial[3]["status"], &partial[3]["missing"]), (3, &json!("unknown"), &json!([1])));
    assert!(note.contains("shard 1 of 3 is missing"));
}
