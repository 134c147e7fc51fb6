//! Stickers in reports and pictures.

use std::sync::Arc;

use deosil::host::{MemoryFiles, QuietHost};
use deosil::twisty::{ApplyRequest, DrawRequest, ScrambleRequest};
use deosil::{Context, Report};
use serde_json::Value;

fn context() -> Context {
    Context::new(Arc::new(QuietHost::new(MemoryFiles::default())))
}

fn from_state(puzzle: &str, state: &str) -> ApplyRequest {
    let mut request = ApplyRequest::new(puzzle, "");
    request.state = Some(state.to_owned());
    request
}

#[test]
fn what_is_printed_is_read_back() {
    for puzzle in ["2x2x2", "3x3x3", "9x9x9", "pyraminx", "skewb", "megaminx"] {
        let drawn = ScrambleRequest::new(puzzle).run(&context()).unwrap().remove(0);
        let state = drawn.state.unwrap();
        for text in [drawn.stickers.unwrap(), state.styled_picture()] {
            let read = from_state(puzzle, &text).run(&context()).unwrap();
            assert_eq!(read.state.state(), state.state(), "{puzzle}:\n{text}");
        }
    }
    assert!(!ApplyRequest::new("rings", "L").run(&context()).unwrap().json().contains("stickers"));
    assert!(ApplyRequest::new("10x10x10", "R").run(&context()).unwrap().text().contains("too wide"));
}

#[test]
fn a_net_has_the_persons_own_colours() {
    let faces = ["black", "red", "green", "blue", "purple", "yellow"].map(|colour| [colour; 9].join(" "));
    let report = from_state("3x3x3", &faces.join("\n")).run(&context()).unwrap();
    assert!(report.stickers.as_ref().unwrap().starts_with("UUUUUUUUURRR"));
    let text = report.text();
    assert!(text.contains("        K K K\n P P P  G G G  R R R  Y Y Y\n"), "{text}");
    assert!(text.ends_with("Hold it with black on top and green in front.\n"), "{text}");
}

#[test]
fn every_sticker_of_a_solid_is_drawn_inside_the_figure() {
    for (puzzle, stickers) in [("pyraminx", 36), ("skewb", 30), ("megaminx", 132)] {
        let report = DrawRequest::new(puzzle).run(&context()).unwrap();
        assert_eq!(report.text().matches("<polygon").count(), stickers);
        let figure = serde_json::from_str::<Value>(&report.json()).unwrap()["figure"].take();
        let points = |value: &Value| serde_json::from_value::<Vec<[f64; 2]>>(value.clone()).unwrap();
        let marks = points(&figure["marks"]);
        assert_eq!(marks.len(), stickers);
        for (at, mark) in marks.iter().enumerate() {
            assert!(
                marks[..at].iter().all(|other| (other[0] - mark[0]).hypot(other[1] - mark[1]) >= 1.0),
                "{puzzle}"
            );
            for (corner, axis) in
                points(&figure["outlines"][at]).iter().flat_map(|corner| [(corner, 0), (corner, 1)])
            {
                assert!((0.0..figure["size"][axis].as_f64().unwrap()).contains(&(mark[axis] + corner[axis])));
            }
        }
    }
}
