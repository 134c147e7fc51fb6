//! Stored files whose checksums are right, and whose content is not.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{CUBE, Desk};

/// Its last moves change nothing, but are too many to undo. So only the checkpoint has a solution.
const LIST: &str = "twisty solve rings-5-5-1-2 --alg (L)(R2)(L')(R)(L2)(R)(L5)20000 --slack 2";

/// A checkpoint or a cached table, without its frame.
#[derive(Clone)]
struct Stored {
    first_line: Vec<u8>,
    header: Value,
    body: Vec<u8>,
}

impl Stored {
    fn read(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap();
        let lines: Vec<&[u8]> = bytes[..bytes.len() - 12].splitn(4, |&byte| byte == b'\n').collect();
        Self {
            first_line: lines[0].to_vec(),
            header: serde_json::from_slice(lines[1]).unwrap(),
            body: lines[3].to_vec(),
        }
    }

    fn released(name: &str) -> Self {
        Self::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkpoints").join(name))
    }

    fn bytes(&self) -> Vec<u8> {
        let head = [&self.first_line, format!("\n{}\n", self.header).as_bytes()].concat();
        let checksum = format!("{:08x}\n", crc32fast::hash(&head));
        let length = (self.body.len() as u64).to_le_bytes();
        [&head, checksum.as_bytes(), &self.body, &length, &crc32fast::hash(&self.body).to_le_bytes()].concat()
    }

    /// With another value at `pointer` in the notes of the first problem.
    fn with(&self, pointer: &str, value: Value) -> Self {
        let mut changed = self.clone();
        *changed.header["notes"]["0"].pointer_mut(pointer).unwrap() = value;
        changed
    }

    /// With another word of 32 bits in the body.
    fn with_word(&self, number: usize, word: u32) -> Self {
        let mut changed = self.clone();
        changed.body[4 * number..][..4].copy_from_slice(&word.to_le_bytes());
        changed
    }

    fn word(&self, number: usize) -> usize {
        u32::from_le_bytes(self.body[4 * number..][..4].try_into().unwrap()) as usize
    }
}

impl Desk {
    fn finished(&self, line: &str) -> Stored {
        fs::write(self.path("saved"), "").unwrap();
        self.answer(&format!("{line} --checkpoint saved"));
        Stored::read(&self.path("saved"))
    }

    fn refuses(&self, line: &str, wrong: impl IntoIterator<Item = Stored>) {
        for (case, stored) in wrong.into_iter().enumerate() {
            fs::write(self.path("saved"), stored.bytes()).unwrap();
            let (code, answers, errors) = self.run(&format!("{line} --checkpoint saved --quiet"));
            assert_eq!((code, answers.len()), (2, 0), "case {case} of {line}: {errors}");
            assert!(
                errors.contains("saved ") && errors.contains("damaged"),
                "case {case} of {line}: {errors}"
            );
            assert!(fs::read(self.path("saved")).unwrap() == stored.bytes(), "case {case} of {line}");
        }
    }
}

#[test]
fn a_wrong_search_is_refused() {
    let desk = Desk::new();
    let line = "twisty solve rings-5-5-1-2 --alg (L)(R)";
    let sound = desk.finished(line);
    let unsolved = sound.with("/best", Value::Null);
    let with_bound = |stored: &Stored, length: u64| {
        stored.with("/whole/length", length.into()).with("/share/length", length.into())
    };
    let with_header = |field: &str, value: Value| {
        let mut changed = sound.clone();
        changed.header[field] = value;
        changed
    };
    let wrong = [
        sound.with("/best/moves", json!(["R", "L"])),
        sound.with("/best/moves", json!(["Q"])),
        sound.with("/impossible", json!("so it says")),
        unsolved.with("/impossible", json!("so it says")),
        with_bound(&sound, 3),
        with_bound(&unsolved, 3),
        with_bound(&unsolved, u64::MAX),
        with_bound(&sound, 3).with("/best/moves", json!(["R'", "L2", "L2"])),
        with_header("next", json!(1)),
        with_header("spent", json!(-1)),
        with_header("notes", json!({"1": {}})),
    ];
    desk.refuses(line, wrong);
}

#[test]
fn a_wrong_list_is_refused() {
    let desk = Desk::new();
    let sound = desk.finished(LIST);
    let solutions = sound.header["notes"]["0"]["list"]["solutions"].as_array().unwrap();
    let last = solutions.len() - 1;
    let wrong = [
        sound.with("/list/solutions/0/0", json!(256)),
        sound.with("/list/solutions/0/0", json!(solutions[0][0].as_u64().unwrap() ^ 1)),
        sound.with(&format!("/list/solutions/{last}"), solutions[last - 1].clone()),
        sound.with("/list/solutions", json!(solutions[..last])),
        sound.with("/list/solutions", json!([])),
        sound.with("/list/line/length", json!(99)),
        sound.with("/best", Value::Null),
    ];
    desk.refuses(LIST, wrong);
}

#[test]
fn a_wrong_census_is_refused() {
    let desk = Desk::new();
    let line = "twisty census rings-5-5-1-2 --farthest 2";
    let sound = desk.finished(line);
    let tally = &sound.header["notes"]["0"]["finished"][0];
    let count = |depth: usize| tally["counts"][depth].as_u64().unwrap();
    let wrong = [
        sound.with("/finished/0/counts", json!([])),
        sound.with("/finished/0/counts/2", json!(u64::MAX)),
        sound
            .with("/finished/0/counts/2", json!(count(2) - 1))
            .with("/finished/0/counts/3", json!(count(3) + 1)),
        sound.with("/finished/0/is_complete", json!(false)),
        sound.with("/finished/0/farthest/0", json!([])),
        sound.with("/finished/0/farthest/0/0", json!(999)),
        sound.with("/finished", json!([tally, tally])),
    ];
    desk.refuses(line, wrong);

    for (name, line) in [
        ("1-census-rows", "twisty census rings-5-6-1-2"),
        ("1-census-ranks", "twisty census rings-10-10-1-1 --goal 1,1,1,1,1,1,1,1,1,2,2,2,2,2,2,2,2,2"),
        ("1-census-states", "twisty census 3x3x3 --max-depth 6"),
    ] {
        let sound = Stored::released(name);
        let middle = sound.body.len() / 8;
        let wrong = [
            sound.with("/present/tally/counts", json!([1])),
            sound.with_word(2, !sound.word(2) as u32),
            sound.with_word(middle, u32::MAX).with_word(middle + 1, u32::MAX),
            Stored { body: sound.body[..middle].to_vec(), ..sound.clone() },
            Stored { body: vec![0xff; sound.body.len()], ..sound.clone() },
        ];
        desk.refuses(line, wrong);
    }
}

#[test]
fn a_wrong_strategy_is_refused() {
    let desk = Desk::new();
    let line = "codes strategy mastermind --pegs 3 --colours 4";
    let sound = desk.finished(line);
    let openers = sound.word(0);
    let mut hopeless = Stored { body: [&sound.body[..4 * (1 + openers)], &[0; 4]].concat(), ..sound.clone() };
    for opener in 0..openers / 3 {
        hopeless = hopeless.with_word(2 + 3 * opener, 1 << 30).with_word(3 + 3 * opener, 0);
    }
    let wrong = [
        sound.with("", json!(3)),
        sound.with_word(0, u32::MAX),
        sound.with_word(1, 64),
        sound.with_word(1, sound.word(4) as u32),
        sound.with_word(2, 1),
        sound.with_word(openers + 2, 64),
        sound.with_word(openers + 2, 63),
        hopeless,
    ];
    desk.refuses(line, wrong);

    let line = "codes strategy mastermind --pegs 3 --colours 4 --by worst";
    let sound = desk.finished(line);
    desk.refuses(line, [0, 9, 300].map(|cap| sound.with("", json!(cap))));

    let sound = Stored::released("1-strategy");
    // The first entry of the memo has its length, its bound, its guess and then its secrets.
    let entry = sound.word(0) + 2;
    let wrong =
        [(0, u32::MAX), (1, 0), (2, 5000), (3, 5000)].map(|(at, word)| sound.with_word(entry + at, word));
    desk.refuses("codes strategy mastermind", wrong);
}

#[test]
fn a_wrong_table_is_filled_again() {
    let desk = Desk::new();
    let solves = || assert_eq!(desk.answer(&format!("{CUBE} --threads 1"))["length"], 13);
    solves();
    let largest = desk.tables().into_iter().max_by_key(|table| table.metadata().unwrap().len()).unwrap();
    let sound = Stored::read(&largest);
    let with_shape = |field: &str, value: Value| {
        let mut changed = sound.clone();
        let mut notes: Value = serde_json::from_str(sound.header["notes"].as_str().unwrap()).unwrap();
        notes["shape"][field] = value;
        changed.header["notes"] = notes.to_string().into();
        changed
    };
    for wrong in [
        Stored { body: vec![0; sound.body.len()], ..sound.clone() },
        Stored { body: Vec::new(), ..with_shape("words", json!(0)) },
        with_shape("shifts", json!([0, 6, 12, 99])),
    ] {
        fs::write(&largest, wrong.bytes()).unwrap();
        solves();
        assert!(fs::read(&largest).unwrap() != wrong.bytes());
    }
}

#[test]
fn answers_that_contradict_each_other_are_not_merged() {
    let desk = Desk::new();
    fs::write(desk.path("batch"), "2 3 4 5 1 6 7 8\n2 3 4 5 1 6 7 8\n").unwrap();
    for position in ["batch", "--alg L"] {
        let sound = desk.answer(&format!("twisty solve rings-5-5-1-2 {position} --shard 1/1"));
        let mut too_high = sound.clone();
        too_high["lower_bound"] = json!(2);
        fs::write(desk.path("1"), too_high.to_string()).unwrap();
        assert!(desk.refusal("merge 1").contains("contradict"));
        let denial = json!({"status": "impossible", "name": sound["name"], "shard": sound["shard"]});
        fs::write(desk.path("1"), format!("{sound}\n{denial}\n")).unwrap();
        assert!(desk.refusal("merge 1").contains("rules out"));
    }
}
