//! Closed pipes, full disks, signals and second runs lose no work, and leave no stray file.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::Desk;

const EARLIER: &str = "an earlier result\n";
const EASY_THEN_HARD: &str =
    "ScrambleAlg easy\nR\nEnd\nScrambleAlg hard\nU R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2\nEnd\n";
const ENDLESS: &str =
    "twisty solve 3x3x3 hard --optimal --time 100s --memory 32MiB --threads 1 --cache-size 0";
const BATCH: &str = "twisty solve rings-5-5-1-2 batch";
const POSITIONS: usize = 2000;

impl Desk {
    fn with_batches() -> Self {
        let desk = Self::new();
        fs::write(desk.path("batch"), "2 3 4 5 1 6 7 8\n".repeat(POSITIONS)).unwrap();
        fs::write(desk.path("hard"), EASY_THEN_HARD).unwrap();
        desk
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Those that the commands made.
    fn files(&self) -> Vec<String> {
        let names =
            fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<String> =
            names.filter(|name| !["batch", "hard"].contains(&name.as_str())).collect();
        names.sort();
        names
    }

    /// The command, after a line of the shell.
    fn after(&self, shell: &str, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{shell}; exec \"$0\" {line} --json"), env!("CARGO_BIN_EXE_deosil")]);
        command.current_dir(&self.0).env("DEOSIL_CACHE_SIZE", "0");
        command
    }
}

/// Starts the command, and waits for its first answer.
fn started(mut command: Command) -> Child {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(child.stdout.as_mut().unwrap()).lines().next().is_some());
    child
}

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

fn wait_until(is_so: impl Fn() -> bool) {
    while !is_so() {
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_closed_pipe_does_not_cut_the_output_file() {
    let desk = Desk::with_batches();
    desk.shards(BATCH, 2);
    for (line, file) in [(BATCH, "solved"), ("merge 1 2", "merged")] {
        let mut child = started(desk.command(&format!("{line} --output {file}")));
        drop(child.stdout.take());
        assert_eq!(child.wait().unwrap().code(), Some(0));
        assert_eq!(desk.text(file).lines().count(), POSITIONS, "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn what_cannot_go_to_one_place_still_goes_to_the_other() {
    let desk = Desk::with_batches();
    let output = desk.after("exec >/dev/full", &format!("{BATCH} --output out")).output().unwrap();
    assert_eq!((output.status.code(), desk.text("out").lines().count()), (Some(2), POSITIONS));
    for (line, answers) in [
        (format!("{BATCH} --output out"), POSITIONS),
        ("codes strategy bulls --pegs 3 --output out".to_owned(), 1),
        ("twisty census rings-5-5-1-2 --chart out".to_owned(), 1),
    ] {
        fs::write(desk.path("out"), EARLIER).unwrap();
        let output = desk.after("ulimit -f 1", &line).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.lines().count()), (Some(2), answers), "{line}");
        assert_eq!((desk.text("out").as_str(), desk.files()), (EARLIER, vec!["out".to_owned()]));
    }
}

#[test]
fn an_interrupted_batch_goes_beside_an_earlier_file() {
    let desk = Desk::with_batches();
    for (name, file) in [("INT", "out.json"), ("TERM", "out.partial.json"), ("TERM", "out.partial-2.json")] {
        let child = started(desk.command(&format!("{ENDLESS} --output out.json")));
        signal(&child, name);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        assert!(desk.text(file).starts_with("{\"status\":\"exact\""));
        if file != "out.json" {
            assert!(String::from_utf8_lossy(&output.stderr).contains(file));
            assert_eq!(desk.text("out.json"), EARLIER);
        }
        fs::write(desk.path("out.json"), EARLIER).unwrap();
    }
    assert_eq!(desk.files().len(), 3);
}

#[test]
fn a_result_that_a_limit_or_a_missing_shard_cut_short_replaces_no_whole_one() {
    let desk = Desk::with_batches();
    desk.shards(BATCH, 2);
    for (whole, partial) in [
        (format!("{BATCH} --output out"), format!("{BATCH} --output out --optimal --time 0")),
        ("merge 1 2 --output out".to_owned(), "merge 1 --output out".to_owned()),
        (
            "codes strategy mastermind --output out".to_owned(),
            "codes strategy mastermind --output out --time 0".to_owned(),
        ),
        ("twisty census skewb --chart out".to_owned(), "twisty census skewb --chart out --time 0".to_owned()),
    ] {
        assert_eq!(desk.run(&whole).0, 0);
        let finished = desk.text("out");
        assert!(desk.run(&partial).2.contains("out.partial"), "{partial}");
        assert_eq!(desk.text("out"), finished, "{partial}");
        fs::remove_file(desk.path("out.partial")).unwrap();
    }
    // A whole tree replaces whatever is no better tree.
    desk.answer("codes strategy mastermind --output out --time 0");
    assert_eq!(desk.text("out").lines().count(), 1296);
}

#[test]
fn a_signal_that_ends_the_program_at_once_leaves_no_file() {
    let desk = Desk::with_batches();
    // Nobody reads its answers, so it cannot end by itself.
    let mut child = started(desk.command(&format!("{BATCH} --all --output out")));
    let mut unread = child.stdout.take().unwrap();
    wait_until(|| !desk.files().is_empty());
    while child.try_wait().unwrap().is_none() {
        signal(&child, "TERM");
        std::thread::sleep(Duration::from_millis(150));
    }
    assert_eq!(child.wait().unwrap().code(), Some(130));
    unread.read_to_end(&mut Vec::new()).unwrap();
    // The first signal may have come before the pipe was full.
    assert!(desk.files().iter().all(|name| name == "out"), "{:?}", desk.files());

    // This is more than a pipe holds, so the program is reading once it is written.
    let mut command = desk.command("twisty check rings-5-5-1-2 batch --solutions -");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(&[b'\n'; 1 << 21]).unwrap();
    signal(&child, "TERM");
    assert!(!child.wait().unwrap().success());
}

#[test]
fn a_hang_up_is_ignored_under_nohup() {
    let desk = Desk::with_batches();
    let mut child = started(desk.after("trap '' HUP", BATCH));
    signal(&child, "HUP");
    child.stdout.take().unwrap().read_to_end(&mut Vec::new()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_checkpoint_serves_one_run_at_a_time() {
    let desk = Desk::with_batches();
    let line = format!("{ENDLESS} --checkpoint saved");
    let mut first = started(desk.command(&line));
    assert!(desk.refusal(&line).contains("saved is in use by another run"));
    wait_until(|| desk.header("saved").is_some_and(|header| header["next"] == 1));
    assert!(desk.refusal(&line).contains("saved is in use by another run"));
    first.kill().and_then(|()| first.wait()).unwrap();
    assert_eq!(desk.run(&line.replace("100s", "0")).1[0]["status"], "exact");
    assert_eq!(desk.files(), ["saved"]);
}

#[test]
fn a_refused_command_makes_no_checkpoint() {
    let desk = Desk::with_batches();
    for line in [
        "codes strategy bulls --first 11",
        "codes strategy bulls --chart chart.png",
        "codes strategy bulls --memory 1MiB",
        "twisty solve skewb --alg R --output no/folder",
        "twisty solve skewb --alg R --output saved",
        "twisty census skewb --chart chart.png",
    ] {
        desk.refusal(&format!("{line} --checkpoint saved"));
        assert_eq!(desk.files(), [""; 0], "{line}");
    }
}

#[test]
fn a_batch_whose_notes_outgrow_memory_resumes() {
    let desk = Desk::new();
    fs::write(desk.path("batch"), "2 3 4 5 1 6 7 8\n3 4 5 1 2 6 7 8\n".repeat(3000)).unwrap();
    let line = format!("{BATCH} --checkpoint saved");
    let first = desk.run(&line).1;
    assert!(desk.path("saved").metadata().unwrap().len() > 1 << 20);
    for _ in 0..2 {
        assert!(desk.run(&format!("{line} --time 0")).1 == first);
    }
    assert_eq!(desk.files(), ["saved"]);
}

#[test]
fn a_relative_cache_folder_is_ignored() {
    let desk = Desk::new();
    let output =
        desk.command("cache list").env("XDG_CACHE_HOME", "here").env("HOME", desk.0.path()).output().unwrap();
    let listed: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(std::path::Path::new(listed["folder"].as_str().unwrap()).starts_with(&desk.0));
}

#[test]
fn a_worse_result_never_replaces_a_better_one() {
    let desk = Desk::new();
    fs::write(desk.path("positions"), "L R L\nR L2 R' L\nR2 L").unwrap();
    for (line, file, worse) in [
        ("twisty solve rings positions", "a.json", "--max-length 2"),
        ("twisty solve rings positions", "b.json", "--shard 1/3"),
        ("codes strategy mastermind --pegs 3", "c.tree", "--shard 1/3"),
    ] {
        desk.run(&format!("{line} --output {file}"));
        let whole = fs::read(desk.path(file)).unwrap();
        let (_, _, notes) = desk.run(&format!("{line} --output {file} {worse}"));
        assert!(notes.contains(".partial."), "{line} {worse}: {notes}");
        assert_eq!(fs::read(desk.path(file)).unwrap(), whole);
    }
    // The answers to another problem are nothing to lose.
    fs::write(desk.path("positions"), "R' L' R2 L3 R L2").unwrap();
    assert_eq!(desk.run("twisty solve rings positions --output a.json").2, "");

    let quarters = "aaaaaabbbbbb\n".repeat(6) + &"ccccccdddddd\n".repeat(6);
    fs::write(desk.path("d.txt"), &quarters).unwrap();
    let cut = desk.answer("regions solve 12x12 --parts 4 --compact --time 0s --output d.txt")["cut"].as_u64();
    assert!(cut == Some(24) || fs::read_to_string(desk.path("d.txt")).unwrap() == quarters);
}

#[test]
fn an_output_replaces_neither_standard_input_nor_another_output() {
    let desk = Desk::new();
    fs::write(desk.path("positions"), "L R L").unwrap();
    let mut command = desk.command("twisty solve rings - --output positions");
    command.stdin(fs::File::open(desk.path("positions")).unwrap());
    assert_eq!(command.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read_to_string(desk.path("positions")).unwrap(), "L R L");
    let errors = desk.refusal("codes strategy mastermind --pegs 2 --output a.svg --chart a.svg");
    assert!(errors.contains("two outputs"), "{errors}");
}

#[test]
fn a_checkpoint_of_a_fixed_cube_goes_on_so() {
    let desk = Desk::new();
    let line = "twisty solve 4x4x4 --optimal --checkpoint saved --alg (R)(2R)(2L')(L')";
    assert_eq!(desk.answer(&format!("{line} --fixed"))["length"], 4);
    let (_, answers, notes) = desk.run(line);
    assert_eq!(answers[0]["length"], 4);
    assert!(notes.contains("--fixed"), "{notes}");
    assert_eq!(desk.answer(&line.replace("saved", "new"))["length"], 0);
}
