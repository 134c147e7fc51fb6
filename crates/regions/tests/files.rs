//! Tables, pins and graphs as people save them. Nothing is dropped or guessed without a note.

use deosil_base::{Allowance, Result, Source};
use deosil_regions::{Assignment, Fields, Format, Map};

fn map(text: &str) -> Map {
    Map::read("map", text.as_bytes(), &Fields::default()).unwrap()
}

fn square(side: usize) -> Map {
    Map::grid(side, side, |_, _| true).unwrap()
}

fn nodes(ids: &[&str]) -> Map {
    let nodes = Vec::from_iter(ids.iter().map(|id| format!(r#"{{"id": {id:?}}}"#)));
    map(&format!(r#"{{"nodes": [{}], "edges": []}}"#, nodes.join(",")))
}

fn division(map: &Map, text: &str) -> Result<Assignment> {
    Assignment::read(map, &Source::new("file", text), None)
}

fn pins(map: &Map, text: &str, parts: usize) -> Result<Assignment> {
    Assignment::read_pins(map, &Source::new("file", text), parts, &[], &Allowance::default())
}

fn pairs(pins: &Assignment) -> Vec<(usize, usize)> {
    pins.parts.iter().enumerate().filter_map(|(cell, part)| Some((cell, (*part)?))).collect()
}

/// An empty `word` means that there is no note.
#[track_caller]
fn assert_noted(notes: &[String], word: &str) {
    assert!(notes.concat().contains(word) && notes.is_empty() == word.is_empty(), "{word}: {notes:?}");
}

#[track_caller]
fn assert_refused(result: Result<Assignment>, line: usize, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.place().unwrap().line == line && error.message().contains(cause), "{cause}: {error}");
}

#[test]
fn pins_on_a_grid_are_found_by_their_headings() {
    for (text, note) in [
        ("x,y,part\n3,0,1\n0,3,0\n", ""),
        ("3,0,1\n0,3,0\n", ""),
        ("y,x,part\n0,3,1\n3,0,0\n", ""),
        ("Row;Col;Part\n0;3;1\n;;\n3;0;0\n", ""),
        ("part,x,y\n1,3,0\n0,0,3\n", ""),
        (",x,y,part\n0,3.0,0.0,1.0\n1,0.0,3.0,0.0\n2,1.0,1.0,\n", ""),
        ("x | y | part\n3 | 0 | 01\n0 | 3 | 00\n", ""),
        ("x  y  part\n3  0  b\n0  3  a\n", ""),
        ("x\ty\tpart\n3\t0\tB\n0\t3\tA\n", ""),
        (",,,\n,3,0,1\n,0,3,0\n", ""),
        ("name,y,x,part\n\"Lea, West\",0,3,1\nAsh,3,0,0\n", "`name`"),
        ("Capitals, 2024\n\nx;y;part\n3;0;1\n0;3;0\n", "Capitals"),
        ("Capitals\n3,0,1\n0,3,0\n", "Capitals"),
        ("Spalte,Zeile,Teil\n3,0,1\n0,3,0\n", "`Spalte` as the x"),
        ("x,y,part\n3,0,south\n0,3,north\n", "`north` is part 0"),
        ("###b\n####\n####\na###\n", ""),
    ] {
        let read = pins(&square(4), text, 2).unwrap();
        assert_eq!(pairs(&read), [(3, 1), (12, 0)], "{text}");
        assert_noted(&read.notes, note);
    }
}

#[test]
fn a_division_of_a_graph_reads_alike_in_every_table() {
    let graph = nodes(&["0", "1", "2"]);
    for (text, note) in [
        ("node,part\n0,2\n1,1\n2,2\n", ""),
        ("part,node\n2,0\n1,1\n2,2\n", ""),
        (",node,part\n0,1,1\n1,0,2\n2,2,2\n", ""),
        (",0\n0,2\n1,1\n2,2\n", "column 1 as the node"),
        ("node,0\n0,2\n1,1\n2,2\n", "`0` as the part"),
        (",GEOID,CD\n0,1,1\n1,0,2\n2,2,2\n", "`GEOID` as the node"),
        ("CD|GEOID\n02|0\n01|1\n02|2\n", "`CD` as the part"),
        ("node,name,part\n0,a,2\n1,b,1\n2,c,2\n", "`name`"),
        ("Plan 1\nid,42\nnode,part\n0,2\n1,1\n2,2\n", "2 rows"),
        ("part\n2\n1\n2\n", "heading"),
        (r#"{"0": 2.0, "1": 1, "2": 2}"#, ""),
    ] {
        let read = division(&graph, text).unwrap();
        assert_eq!(read.complete(&graph).unwrap(), [1, 0, 1], "{text}");
        assert_noted(&read.notes, note);
    }
}

#[test]
fn numbers_that_fit_a_table_and_a_list_are_read_as_their_purpose_suggests() {
    let text = "0,0,0\n0,1,1\n0,2,2\n";
    let pinned = pins(&square(3), text, 3).unwrap();
    assert_eq!(pairs(&pinned), [(0, 0), (3, 1), (6, 2)]);
    assert_noted(&pinned.notes, "taken as rows");
    let whole = division(&square(3), text).unwrap();
    assert_eq!(whole.complete(&square(3)).unwrap(), [0, 0, 0, 0, 1, 1, 0, 2, 2]);
    assert_noted(&whole.notes, "taken as a part for each cell");
    assert_eq!(pairs(&division(&nodes(&["0", "1", "2", "3"]), "3,0\n2,1\n").unwrap()), [(2, 1), (3, 0)]);
}

#[test]
fn a_part_that_does_not_exist_is_not_renumbered() {
    for (labels, line, cause) in [
        (["0", "3"], 3, "no part `3`"),
        (["-1", "0"], 2, "no part `-1`"),
        (["a", "d"], 3, "no part `d`"),
        (["0", "one"], 3, "no part `one`"),
        (["0", "b"], 2, "different ways"),
    ] {
        let text = format!("x,y,part\n0,0,{}\n1,0,{}\n", labels[0], labels[1]);
        assert_refused(pins(&square(4), &text, 3), line, cause);
    }
    assert_refused(pins(&square(4), "0,0,east\n1,0,west\n", 1), 2, "no part `west`");
}

#[test]
fn pins_for_a_division_go_by_its_labels() {
    let known = ["east", "north", "west"].map(str::to_owned);
    let read = |text| {
        Assignment::read_pins(&square(4), &Source::new("file", text), 3, &known, &Allowance::default())
    };
    assert_eq!(pairs(&read("1,0,west\n").unwrap()), [(1, 2)]);
    assert_noted(&read("1,0,2\n").unwrap().notes, "count from `east`");
    assert_refused(read("1,0,wset\n"), 1, "no part `wset`");
}

#[test]
fn no_row_vanishes_without_a_word() {
    let towns = nodes(&["Ashford", "Lea"]);
    assert_noted(&pins(&towns, "Ashfrod,north\nLea,south\n", 2).unwrap().notes, "Ashfrod");
    assert_refused(pins(&square(4), "1,O,north\n2,2,south\n", 2), 1, "1,O");
    assert_refused(pins(&square(4), "Ashfrod,north\nLea,south\n", 2), 1, "headings");
    for (text, line, cause) in [
        ("Ashfrod,north\nLea,north\n", 1, "Ashfrod"),
        ("Ashfrod,0\nLea,1\n", 1, "Ashfrod"),
        ("Ashfrod,north\n", 1, "Ashfrod"),
        ("node,part\nLea,0\nLea,1\n", 3, "twice"),
        ("{\"Lea\": 0,\n\"Lea\": 1}", 2, "twice"),
        ("[0,\n[1]]", 2, "a part's number"),
        ("node,part,note\nLea,0,\"oops\nAshford,1,\n", 2, "never closed"),
        ("node,part\nLea,0,1\n", 2, "3 fields"),
        ("Lea,0,1\n", 1, "expected the columns"),
        ("node,old,new\nLea,0,1\n", 1, "where to find the part"),
        ("node,district,region\nLea,0,1\n", 1, "could be the part"),
    ] {
        assert_refused(pins(&towns, text, 2), line, cause);
    }
}

#[test]
fn labels_stay_as_they_are_spelled() {
    for (labels, note) in [
        (["North", "north"], "`North` and `north`"),
        (["01", "1"], "`01` and `1`"),
        (["Sud.", "Süd"], "`Sud.` and `Süd`"),
        (["*", "+"], ""),
        (["v1", "v1.0"], ""),
    ] {
        let read = division(&nodes(&["a", "b"]), &format!("a,{}\nb,{}\n", labels[0], labels[1])).unwrap();
        assert_eq!(read.labels, labels);
        assert_noted(&read.notes, note);
    }
    let gapped = Assignment::read(&nodes(&["a", "b"]), &Source::new("file", "0\n3\n"), Some(2)).unwrap();
    assert_noted(&gapped.notes, "`3` is part 1");
}

#[test]
fn every_name_survives_a_table() {
    for ids in [
        ["=a", "'=a", "''=a"],
        ["'=a", "''=a", "'"],
        ["a", "a ", " a"],
        ["node", "part", ""],
        ["1", "1.0", "-1"],
        ["a;b;c", "a\tb", "a\nb"],
    ] {
        let graph = nodes(&ids);
        let table = String::from_utf8(Format::Csv.write(&graph, &[0, 1, 2]).unwrap()).unwrap();
        assert_eq!(division(&graph, &table).unwrap().complete(&graph).unwrap(), [0, 1, 2], "{table}");
    }
    // Tables of the first release have `'` before formulas only.
    let graph = nodes(&["'=a", "''=a", "=b"]);
    let stored = division(&graph, "node,part\n'=a,0\n''=a,1\n'=b,2\n").unwrap();
    assert_eq!(stored.complete(&graph).unwrap(), [0, 1, 2]);
}

#[test]
fn what_a_map_holds_and_is_not_used_has_a_note() {
    let pair = |rest: &str| format!(r#"{{"nodes": [{{"id": 0}}, {{"id": 1}}], {rest}}}"#);
    for (text, note) in [
        ("2 1 % nodes edges\n2 % first\n1%second\n".to_owned(), ""),
        ("2 1 010 2\n1 3 2\n1 3 1\n".to_owned(), "only the first"),
        ("2 1 100\n5 2\n5 1\n".to_owned(), "size"),
        ("2 1 0 2\n2\n1\n".to_owned(), "number of weights"),
        (" #\n#\n".to_owned(), "indents"),
        ("#\n\n#\n".to_owned(), "empty lines"),
        ("\n  #\n  #\n\n".to_owned(), ""),
        (pair(r#""directed": false, "links": [{"source": 0, "target": 1, "weight": 1}]"#), ""),
        (pair(r#""directed": true, "links": []"#), "directed"),
        (pair(r#""multigraph": true, "links": []"#), "parallel"),
        (pair(r#""adjacency": [[{"id": 1, "weight": 5}], []]"#), "`weight`"),
        (pair(r#""links": [], "edges": []"#), "not `edges`"),
        (r#"{"links": [], "nodes": [{"id": 7}, {"ID": 8}]}"#.to_owned(), "missing `id`"),
    ] {
        let read = map(&text);
        assert_eq!(read.cells(), 2, "{text}");
        assert_noted(read.notes(), note);
    }
}
