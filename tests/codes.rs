//! Code-breaking as people play it, on the real binary.

use std::process::Command;

use serde_json::{Value, json};

/// The exit code, and the answer or else the error.
fn ask(line: &str) -> (i32, Value) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_deosil"));
    let output = command.arg("codes").args(line.split(' ')).arg("--json").output().unwrap();
    let answer = serde_json::from_slice(&output.stdout);
    (output.status.code().unwrap(), answer.unwrap_or_else(|_| json!(String::from_utf8_lossy(&output.stderr))))
}

#[test]
fn a_rarer_word_is_advised_when_no_common_one_fits() {
    let (code, answer) = ask("solve words crane=bbgbg slate=bbggg abate=gbggg --time 1min");
    assert_eq!((code, &answer["status"], &answer["count"]), (0, &json!("exact"), &json!("0")));
    assert_eq!((&answer["next"], &answer["unlisted"]), (&json!("agate"), &json!(["agate", "amate"])));
    assert!(answer["basis"].as_str().unwrap().contains("these 2 rarer words"));
}

#[test]
fn the_last_guess_is_one_that_can_win() {
    let clues = "solve words light=bgggg curry=bbbbb spoon=bbbbb buddy=bbbbb --time 1min";
    let is_candidate = |answer: &Value| answer["next"].as_str().unwrap().ends_with("ight");
    let (probe, last) =
        (ask(&format!("{clues} --max-guesses 6")).1, ask(&format!("{clues} --max-guesses 5")).1);
    assert!(!is_candidate(&probe) && probe["win_chance"].as_f64().unwrap() > 0.9, "{probe}");
    assert!(is_candidate(&last) && last["win_chance"].as_f64().unwrap() < 0.25, "{last}");
}

#[test]
fn a_review_says_what_each_guess_left_and_what_was_best() {
    let game = "mastermind --pegs 2 --symbols red,green,blue --time 1min";
    let (_, answer) = ask(&format!("review {game} red,red blue,blue --secret red,green"));
    let rows = answer["review"].as_array().unwrap();
    assert_eq!(
        (&answer["status"], &rows[0]["left"], &rows[1]["left"]),
        (&json!("exact"), &json!(4), &json!(2))
    );
    assert_eq!((&rows[0]["best"], &rows[0]["best_expected"]), (&json!("red,green"), &json!(21.0 / 9.0)));
    assert!(rows[0]["expected"].as_f64() > rows[0]["best_expected"].as_f64());
    for (guesses, part) in [
        ("rg rg rb --secret rg", "after the win"),
        ("rr=0,0 rg", "gives red,red=1,0"),
        ("rr bb rg --ultra", "must fit the clue red,red=1,0"),
    ] {
        let (code, error) = ask(&format!("review {game} {guesses}"));
        assert!(code == 2 && error.to_string().contains(part), "{error}");
    }
}
