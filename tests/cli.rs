//! What every family shares, tried on the real binary: exit codes, JSON, files, pipes and Ctrl-C.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

const SUPERFLIP: &str = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_deosil"));
    command
        .args(arguments)
        .env("DEOSIL_CACHE_SIZE", "0")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The exit code, standard output and standard error.
fn finish(child: Child) -> (i32, String, String) {
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut child = start(arguments);
    // A refusal may come before the input is read.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    finish(child)
}

fn ask(arguments: &[&str], input: &str) -> (i32, Vec<Value>) {
    let (code, out, _) = run(&[arguments, &["--json"]].concat(), input);
    (code, out.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

#[test]
fn a_batch_answers_in_order_and_exits_with_its_highest_code() {
    let states = "2 3 4 5 1 6 7 8\n2 1 3 4 5 6 7 8\n3 1 2 4 5 6 7 8\n";
    let (code, answers) = ask(&["twisty", "solve", "rings-5-5-1-2", "-", "--max-length", "2"], states);
    let statuses: Vec<&Value> = answers.iter().map(|answer| &answer["status"]).collect();
    assert_eq!((code, json!(statuses)), (3, json!(["exact", "impossible", "unknown"])));
    assert_eq!((&answers[0]["moves"], &answers[2]["lower_bound"]), (&json!(["L"]), &json!(3)));
}

#[test]
fn bad_input_exits_2_with_the_line_and_no_output() {
    let (code, out, err) = run(&["contest", "solve", "ship", "--json"], "2\nAnn captain\nBo parrot\n");
    assert_eq!((code, out.as_str()), (2, ""));
    assert!(err.contains("standard input:3:4") && err.contains("3 | Bo parrot"), "{err}");
    for arguments in
        [["twisty", "info", "missing.tws"], ["twisty", "info", "99x99x99"], ["twisty", "list", "--memory=5"]]
    {
        assert_eq!(run(&arguments, "").0, 2, "{arguments:?}");
    }
}

#[test]
fn a_list_of_solutions_is_one_json_object() {
    for (alg, count) in [("R U R' U'", 1), ("x", 0), ("(R2 U2)3", 2)] {
        let (_, answers) =
            ask(&["twisty", "solve", "3x3x3", "--alg", alg, "--all", "--moves", "R,U", "--fixed"], "");
        assert_eq!(
            (answers[0]["solutions"].as_array().unwrap().len(), &answers[0]["count"]),
            (count, &json!(count.to_string()))
        );
    }
}

#[test]
fn scrambles_repeat_with_a_seed_and_their_saved_solutions_check() {
    let scramble =
        || run(&["twisty", "scramble", "examples/tiles.toml", "--count", "5", "--seed", "7"], "").1;
    assert_eq!(scramble(), scramble());
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("solutions.jsonl").display().to_string();
    assert_eq!(run(&["twisty", "solve", "examples/tiles.toml", "-", "--output", &saved], &scramble()).0, 0);
    let check = ["twisty", "check", "examples/tiles.toml", "-", "--solutions", &saved];
    assert_eq!(run(&check, &scramble()).0, 0);
    assert_eq!(run(&check, &scramble().lines().rev().collect::<Vec<&str>>().join("\n")).0, 1);
}

#[test]
fn generated_cases_pass_the_checker_and_are_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let generate = ["contest", "generate", "island", "--count", "3", "--output", &path("")];
    assert_eq!(run(&generate, "").0, 0);
    assert_eq!(run(&["contest", "check", "island", &path("03.in"), &path("03.out")], "").0, 0);
    assert_eq!(run(&["contest", "check", "island", &path("03.in"), &path("02.out")], "").0, 1);
    assert_eq!(run(&generate, "").0, 2);
    assert_eq!(folder.path().read_dir().unwrap().count(), 6);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = start(&["twisty", "scramble", "rings", "--count", "999999999"]);
    drop(child.stdout.take());
    assert_eq!(finish(child), (0, String::new(), String::new()));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_bound_reached() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("checkpoint");
    let limits = ["--time", "60s", "--memory", "32MiB", "--checkpoint", checkpoint.to_str().unwrap()];
    let mut child = start(&[&["twisty", "solve", "3x3x3", "-", "--json", "--optimal"], &limits[..]].concat());
    let input =
        format!("ScrambleAlg easy\nR\nEnd\nScrambleAlg hard\n{SUPERFLIP}\nEnd\nScrambleAlg late\nU\nEnd\n");
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    // A signal that came before the second search would leave nothing to print.
    while !String::from_utf8_lossy(&std::fs::read(&checkpoint).unwrap_or_default()).contains("\"next\":1") {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let (code, out, _) = finish(child);
    let answers: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [easy, hard] = &answers[..] else { panic!("{out}") };
    assert_eq!((code, &easy["status"], &hard["status"]), (130, &json!("exact"), &json!("unknown")));
    assert_eq!(hard["reason"], "the search was interrupted");
    assert!((2..=20).contains(&hard["lower_bound"].as_u64().unwrap()), "{hard}");
}

/// The commands that `--help` lists after `words`.
fn commands(words: &[&str]) -> Vec<String> {
    let help = run(&[words, &["--help"]].concat(), "").1;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect()
}

#[test]
fn every_verb_has_an_example_a_man_page_and_a_completion() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(&["man", "--output", folder.path().to_str().unwrap()], "").0, 0);
    let (completions, mut verbs) = (run(&["completions", "fish"], "").1, 0);
    for family in commands(&[]) {
        for verb in commands(&[&family]) {
            assert!(
                run(&[&family, &verb, "--help"], "").1.contains(&format!("\n  deosil {family} {verb}")),
                "{family} {verb}"
            );
            assert!(
                folder.path().join(format!("deosil-{family}-{verb}.1")).exists()
                    && completions.contains(&format!("-a \"{verb}\""))
            );
            verbs += 1;
        }
    }
    assert!(verbs > 20);
}

#[test]
fn pictures_keep_labels_as_text() {
    let puzzle = "name = \"<i>\"\ngoal = \"<b> & x y z\"\n[moves]\n\"<u>\" = \"(1 2 3)\"\nR = \"(3 4 5)\"\n";
    let (code, svg, _) = run(&["twisty", "draw", "-", "--alg", "<u>", "--solve"], puzzle);
    assert!(
        code == 0
            && svg.contains("animateTransform")
            && svg.contains("&lt;b&gt;")
            && svg.contains("1 of 1: &lt;u&gt;")
    );
    let folder = tempfile::tempdir().unwrap();
    let chart = folder.path().join("chart.svg");
    run(&["twisty", "census", "-", "--chart", chart.to_str().unwrap()], puzzle);
    let chart = std::fs::read_to_string(chart).unwrap();
    assert!(
        chart.contains("&lt;i&gt;: all 60 positions")
            && !["<b>", "<i>", "<u>"].iter().any(|tag| (svg.clone() + &chart).contains(tag))
    );
}
