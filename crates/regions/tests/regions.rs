//! The public interface: files, reasons and limits.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use deosil_base::{Budget, ErrorKind, Source, Status, Stop};
use deosil_regions::{Assignment, Fields, Format, Map, Request, Tolerance, count, divide, solve, verify};

fn read(text: &str, weight: Option<&str>) -> deosil_base::Result<Map> {
    let mut fields = Fields::default();
    fields.weight = weight.map(str::to_owned);
    Map::read("map", text.as_bytes(), &fields)
}

fn reason(text: &str, sizes: &[usize]) -> String {
    let division = divide(&read(text, None).unwrap(), sizes, &Budget::default()).unwrap();
    assert_eq!(division.status, Status::Impossible);
    division.reason.unwrap()
}

#[test]
fn each_kind_of_obstacle_is_named() {
    assert!(reason("###.###\n", &[2, 4]).contains("islands have sizes 3 and 3"));
    assert!(reason(".###\n####\n####\n###.\n", &[2; 7]).contains("8 black cells and 6 white"));
    assert!(reason("..#..\n..#..\n#####\n..#..\n..#..\n", &[4, 5]).starts_with("cell 2,2 is a neck"));
    assert!(reason(".#..#.\n######\n.#..#.\n", &[2, 2, 2, 2, 1, 1]).contains("odd size"));
    assert!(reason("#####\n..#.#\n#####\n..##.\n####.\n", &[3; 6]).contains("exhaustive"));
}

#[test]
fn a_search_that_is_cut_short_says_why() {
    let ending = |map: &Map, request: &Request, budget: Budget| {
        let division = solve(map, request, &budget).unwrap();
        (division.status, division.stop)
    };
    let map = Map::grid(40, 40, |x, y| (x, y) != (7, 7)).unwrap();
    let halves = Request::equal(2);
    let within = |time| Budget::default().with_time(time);
    let in_bytes = |bytes| Budget::default().with_memory(bytes);
    assert_eq!(ending(&map, &halves, Budget::default()), (Status::Exact, None));
    assert_eq!(ending(&map, &halves, within(Duration::ZERO)), (Status::Unknown, Some(Stop::Time)));
    assert_eq!(ending(&map, &halves, in_bytes(100)), (Status::Unknown, Some(Stop::Memory)));

    // A full square is divided at once, and its least cut is too hard to prove.
    let (square, compact) = (Map::grid(40, 40, |_, _| true).unwrap(), halves.compact());
    let polls = AtomicUsize::new(0);
    let cancelled_soon = Budget::default().with_cancel_poll(move || polls.fetch_add(1, Relaxed) > 10);
    assert_eq!(ending(&square, &compact, cancelled_soon), (Status::Found, Some(Stop::Cancelled)));
    assert_eq!(ending(&square, &compact, in_bytes(100)), (Status::Found, Some(Stop::Memory)));

    let square = Map::grid(8, 8, |_, _| true).unwrap();
    for (budget, stop) in [(in_bytes(1 << 20), Stop::Memory), (within(Duration::ZERO), Stop::Time)] {
        let counted = count(&square, 8, &budget).unwrap();
        assert_eq!((counted.status, counted.stop), (Status::Unknown, Some(stop)));
    }
    assert_eq!(count(&square, 32, &Budget::default()).unwrap().stop, None);
}

#[test]
fn counts_match_the_published_ones() {
    let counted = |width, height, parts| {
        count(&Map::grid(width, height, |_, _| true).unwrap(), parts, &Budget::default())
            .unwrap()
            .count
            .unwrap()
            .to_string()
    };
    assert_eq!([counted(5, 5, 5), counted(6, 6, 2), counted(6, 6, 6)], ["4006", "80518", "451206"]);
    // A Fibonacci number that passes 64 bits.
    assert_eq!(counted(100, 2, 100), "573147844013817084101");
}

#[test]
fn one_graph_reads_alike_in_every_form() {
    let forms = [
        (
            r#"{"nodes": [{"id": "a", "w": 2, "x": NaN}, {"id": [1, 2], "w": 0.0}, {"id": 7, "w": "2"}],
            "links": [{"source": "a", "target": [1,2]}, {"source": 7, "target": [1, 2]}]}"#,
            Some("w"),
        ),
        (
            r#"{"nodes": [{"id": 5, "w": 2}, {"id": 3, "w": 0}, {"id": 4, "w": 2}],
            "adjacency": [[{"id": 3}], [{"id": 5}, {"id": 4}], [{"id": 3}]]}"#,
            Some("w"),
        ),
        ("% a path\n3 2 010\n2 2\n\n0 1 3\n2 2", None),
        ("3 2 111 2\n9 5 2 2 1\n9 5 0 1 1 3 1\n9 5 2 2 1\n", Some("2")),
    ];
    for (text, weight) in forms {
        let map = read(text, weight).unwrap();
        let report = verify(&map, &Request::equal(2), &[0, 0, 1]).unwrap();
        assert_eq!((map.weight(), report.cut, report.faults), (4, 1, vec![]), "{text}");
        assert_eq!(verify(&map, &Request::any(2), &[0, 1, 0]).unwrap().faults.len(), 1);
    }
}

#[test]
fn bad_maps_name_their_line() {
    let cases = [
        ("##\n#x\n", 2, "`x`"),
        ("##\n\n#\n", 3, "1 square"),
        ("2 1\n2\n\n", 2, "lacks that edge"),
        ("2 1\n2\n3\n", 3, "limit of 2"),
        ("2 2\n2\n1\n", 1, "2 edges"),
        ("{\"nodes\": [{\"id\": 1},\n{\"id\": 1}]}", 2, "two nodes"),
        ("{\"nodes\": [{\"id\": 1}],\n\"edges\": [{\"source\": 1, \"target\": 2}]}", 2, "no node"),
        ("{\"nodes\": [\n\n}", 3, "JSON"),
    ];
    for (text, line, cause) in cases {
        let error = read(text, None).unwrap_err();
        assert!(error.place().unwrap().line == line && error.message().contains(cause), "{error}");
    }
}

#[test]
fn what_is_written_is_read_back() {
    let grid = read("##.#\n####\n", None).unwrap();
    let graph = read(r#"{"nodes": [{"id": "=1+1"}, {"id": "<b>,\"c"}], "links": []}"#, None).unwrap();
    for (map, formats) in [
        (&grid, [Format::Csv, Format::Metis, Format::Letters].as_slice()),
        (&graph, &[Format::Csv, Format::Metis]),
    ] {
        let division = solve(map, &Request::equal(2), &Budget::default()).unwrap().assignment;
        for format in formats {
            let file = Source::decode("out", &format.write(map, &division).unwrap()).unwrap();
            assert_eq!(Assignment::read(map, &file, None).unwrap().complete(map).unwrap(), division);
        }
    }
    let text = |format: Format| String::from_utf8(format.write(&graph, &[0, 1]).unwrap()).unwrap();
    assert!(text(Format::Csv).contains("\n'=1+1,0") && !text(Format::Svg).contains("<b>"));

    let wide = Map::grid(900, 2, |x, y| (x + y) % 3 != 0).unwrap();
    let mask =
        Map::read("mask", &Format::Png.write(&wide, &vec![0; 1200]).unwrap(), &Fields::default()).unwrap();
    assert!((0..1800).all(|at| mask.cell_at(at % 900, at / 900) == wide.cell_at(at % 900, at / 900)));
}

#[test]
fn a_tolerance_includes_its_bounds_exactly() {
    let is_valid = |tolerance: &str| {
        let (map, request) = (
            Map::graph(vec![199, 201], &[]).unwrap(),
            Request::equal(2).with_tolerance(tolerance.parse().unwrap()),
        );
        verify(&map, &request, &[0, 1]).unwrap().faults.is_empty()
    };
    assert!(is_valid("0.5%") && is_valid(".005") && !is_valid("0.4999999%"));
    assert!(["5", "-1%", "%", "1e-3", "0.1.2"].iter().all(|text| text.parse::<Tolerance>().is_err()));
}

#[test]
fn errors_tell_a_limit_from_bad_input() {
    let (map, budget) = (Map::grid(30, 30, |_, _| true).unwrap(), Budget::default());
    let heavy = read(r#"{"nodes": [{"w": 1e16}], "links": []}"#, Some("w")).unwrap_err();
    assert_eq!((heavy.kind(), heavy.place().unwrap().line), (ErrorKind::Limit, 1));
    for (error, kind) in [
        (Map::grid(1 << 14, 1 << 14, |_, _| true).unwrap_err(), ErrorKind::Limit),
        (count(&map, 2, &budget).unwrap_err(), ErrorKind::Limit),
        (count(&map, usize::MAX, &budget).unwrap_err(), ErrorKind::Limit),
        (count(&map, 0, &budget).unwrap_err(), ErrorKind::Invalid),
        (Format::Letters.suits(&map, 63).unwrap_err(), ErrorKind::Limit),
        (Format::Letters.suits(&Map::graph(vec![1], &[]).unwrap(), 1).unwrap_err(), ErrorKind::Invalid),
    ] {
        assert_eq!(error.kind(), kind, "{error}");
    }
}
