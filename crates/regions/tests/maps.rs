//! Polygons, lists of neighbours and tables of edges: reading them, dividing them and writing them.

use std::io::Cursor;

use deosil_base::{Allowance, Budget, Result, Source, Status};
use deosil_regions::{Assignment, Fields, Format, Map, Request, solve, verify};
use serde_json::{Value, json};
use shapefile::dbase::{FieldValue, Record, TableWriterBuilder};
use shapefile::{Point, Polygon, PolygonRing, ShapeWriter};

fn square(x: f64, y: f64, side: f64) -> Vec<[f64; 2]> {
    vec![[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]
}

fn feature(name: &str, weight: f64, polygons: &[&[Vec<[f64; 2]>]]) -> Value {
    let geometry = json!({"type": "MultiPolygon", "coordinates": polygons});
    json!({"type": "Feature", "properties": {"name": name, "w": weight}, "geometry": geometry})
}

fn collection(features: &[Value]) -> String {
    json!({"type": "FeatureCollection", "features": features}).to_string()
}

/// Squares side by side, which begin at these places.
fn strip(places: &[f64]) -> String {
    let names = ["West", "Mid", "East", "Skerry"];
    collection(&Vec::from_iter(
        names.iter().zip(places).map(|(name, &x)| feature(name, 1.5, &[&[square(x, 0.0, 1.0)]])),
    ))
}

fn fields(weight: Option<&str>, nodes: Option<&str>) -> Fields {
    let mut fields = Fields::default();
    fields.weight = weight.map(str::to_owned);
    fields.nodes = nodes.map(|text| Source::new("nodes.csv", text));
    fields
}

fn read(name: &str, text: &str, fields: &Fields) -> Result<Map> {
    Map::read(name, text.as_bytes(), fields)
}

/// The number of neighbours of each cell.
fn degrees(map: &Map) -> Vec<usize> {
    let alone = |cell| Vec::from_iter((0..map.cells()).map(|other| usize::from(other == cell)));
    (0..map.cells()).map(|cell| verify(map, &Request::any(2), &alone(cell)).unwrap().cut).collect()
}

fn total(map: &Map) -> String {
    map.amount(0, map.weight()).to_string()
}

#[test]
fn holes_and_far_pieces_have_neighbours_but_corners_have_none() {
    let text = collection(&[
        feature("ring", 1.0, &[&[square(0.0, 0.0, 3.0), square(1.0, 1.0, 1.0)]]),
        feature("enclave", 1.0, &[&[square(1.0, 1.0, 1.0)]]),
        feature("corner", 1.0, &[&[square(3.0, 3.0, 1.0)]]),
        feature("twins", 1.0, &[&[square(9.0, 9.0, 1.0)], &[square(3.0, 0.5, 1.0)]]),
    ]);
    assert_eq!(degrees(&read("map", &text, &Fields::default()).unwrap()), [2, 1, 0, 1]);
}

#[test]
fn gaps_and_islands_are_named_and_joined_on_request() {
    let apart = strip(&[0.0, 1.000_001, 2.000_002, 3.5]);
    let map = read("map", &apart, &Fields::default()).unwrap();
    assert!(
        map.notes().concat().contains("4 pieces, and small gaps or overlaps part 2 pairs"),
        "{:?}",
        map.notes()
    );

    let mut map = read("map", &strip(&[0.0, 1.0, 2.0, 3.5]), &Fields::default()).unwrap();
    assert!(map.notes().is_empty());
    let reason = solve(&map, &Request::equal(2), &Budget::default()).unwrap().reason.unwrap();
    assert!(reason.ends_with("Off the mainland lies node 3 (Skerry)"), "{reason}");
    map.join_islands(&Allowance::default()).unwrap();
    assert_eq!((map.links(), degrees(&map)), (vec![["3", "2"].map(str::to_owned)], vec![1, 2, 2, 1]));
}

#[test]
fn what_is_written_keeps_the_properties_and_the_parts_names() {
    let map = read("map", &strip(&[0.0, 1.0, 2.0]), &fields(Some("w"), None)).unwrap();
    let names = ["<b>&\"".to_owned(), "=1+1".to_owned()];
    let write = |format: Format| format.write_named(&map, &[0, 0, 1], &names, &Allowance::default()).unwrap();
    let file = write(Format::GeoJson);
    let written: Value = serde_json::from_slice(&file).unwrap();
    assert_eq!(written["features"][0]["properties"], json!({"name": "West", "w": 1.5, "part": names[0]}));
    let again = Assignment::read(&map, &Source::decode("out", &file).unwrap(), None).unwrap();
    assert_eq!((again.complete(&map).unwrap(), again.labels), (vec![0, 0, 1], names.to_vec()));

    let answer =
        Source::new("answer", r#"{"status": "exact", "assignment": [1, 1, 0], "names": ["East", "West"]}"#);
    assert_eq!(Assignment::read(&map, &answer, None).unwrap().labels, ["East", "West"]);

    let svg = String::from_utf8(write(Format::Svg)).unwrap();
    assert!(
        svg.contains("&lt;b&gt;&amp;&quot;: 2 cells, w 3</text>")
            && svg.contains(">West</text>")
            && !svg.contains("<b>")
    );
    assert!(write(Format::Csv).ends_with(b"2,'=1+1\n"));
    assert!(write(Format::Png).starts_with(b"\x89PNG"));
}

/// A ring, the enclave in it, and a square beside it.
fn shapefile() -> (Vec<u8>, Fields) {
    let points = |ring: Vec<[f64; 2]>| Vec::from_iter(ring.into_iter().map(|[x, y]| Point::new(x, y)));
    let outer = |x, y, side| PolygonRing::Outer(points(square(x, y, side)));
    let ring =
        vec![outer(0.0, 0.0, 3.0), outer(7.0, 7.0, 1.0), PolygonRing::Inner(points(square(1.0, 1.0, 1.0)))];
    let shapes = [ring, vec![outer(1.0, 1.0, 1.0)], vec![outer(3.0, 0.0, 1.0)]].map(Polygon::with_rings);
    let (mut shp, mut dbf) = (Cursor::new(Vec::new()), Cursor::new(Vec::new()));
    ShapeWriter::new(&mut shp).write_shapes(&shapes).unwrap();
    let records = [0.1, 0.2, 16_777_217.5].map(|weight| {
        let mut record = Record::default();
        record.insert("w".to_owned(), FieldValue::Numeric(Some(weight)));
        record
    });
    let table = TableWriterBuilder::new().add_numeric_field("w".try_into().unwrap(), 18, 3);
    table.build_with_dest(&mut dbf).write_records(&records).unwrap();
    let mut fields = fields(Some("w"), None);
    fields.sidecars.dbf = Some(dbf.into_inner());
    fields.sidecars.prj = Some(b"PROJCS[\"Grid\"]".to_vec());
    (shp.into_inner(), fields)
}

#[test]
fn a_shapefile_becomes_geojson_with_its_holes_and_its_projection() {
    let (shp, fields) = shapefile();
    let map = Map::read("map.shp", &shp, &fields).unwrap();
    assert_eq!((degrees(&map), total(&map)), (vec![2, 1, 1], "16777217.8".to_owned()));
    let written: Value = serde_json::from_slice(&Format::GeoJson.write(&map, &[0, 0, 1]).unwrap()).unwrap();
    let polygons = written["features"][0]["geometry"]["coordinates"].as_array().unwrap();
    assert_eq!(Vec::from_iter(polygons.iter().map(|rings| rings.as_array().unwrap().len())), [2, 1]);
    assert_eq!(written["features"][2]["properties"], json!({"w": 16_777_217.5, "part": 1}));
    assert_eq!(written["crs"]["properties"]["name"], "PROJCS[\"Grid\"]");
}

#[test]
fn a_damaged_shapefile_is_an_error_or_a_map() {
    let (shp, fields) = shapefile();
    let dbf = fields.sidecars.dbf.clone().unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for case in 0..3000 {
        let mut files = [shp.clone(), dbf.clone()];
        let file = &mut files[case % 2];
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(4..file.len());
            file[at] = [0, 1, 0x7f, 0x80, 0xff, rng.u8(..)][rng.usize(..6)];
        }
        if case % 7 == 0 {
            file.truncate(rng.usize(4..file.len()));
        }
        let mut fields = fields.clone();
        fields.sidecars.dbf = Some(files[1].clone());
        match Map::read("map.shp", &files[0], &fields) {
            Ok(map) => assert!(Format::GeoJson.write(&map, &vec![0; map.cells()]).is_ok()),
            Err(error) => {
                assert!(error.message().contains("map."), "{error}");
                refused += 1;
            }
        }
    }
    assert!(refused > 500, "{refused}");
}

#[test]
fn a_path_reads_alike_in_every_list() {
    for (name, text) in [
        ("map", "3\na 1\nb\nb 2\na c\nc 1\nb\n"),
        ("map", "0 3 towns ID\r\n1 1\r\n2\r\n2 1\r\n3\r\n3 0\r\n\r\n"),
        ("map", "from,to\na,b\nb,c\nc,b\n"),
        ("map.csv", "Roads\n\nkm;Source;Target\n4;a;b\n5;b;c\n"),
        ("map.csv", ",town,next\n0,a,b\n1,b,c\n"),
        ("map.csv", "1,2\n2.0,3\n"),
        ("map.edges", "# roads\n1 2\n2 3\n"),
        ("map.tsv", "a\tb\nb\tc\n"),
    ] {
        assert_eq!(degrees(&read(name, text, &Fields::default()).unwrap()), [1, 2, 1], "{text}");
    }
}

#[test]
fn a_table_of_nodes_gives_the_weights_however_it_writes_numbers() {
    for nodes in [
        "name,w\nb,1200.5\na,0.25\nc,3\n",
        "NAME,W\nb,1200.5\na,0.25\nc,3\nTotal,1203.75\n",
        "Sales\nname;w\nb;1.200,50\na;0,25\nc;3\n",
        ",name,w\n0,b,\"$1,200.50\"\n1,a,$0.25\n2,c,$3.00\n",
    ] {
        let map = read("map", "from,to\na,b\n", &fields(Some("w"), Some(nodes))).unwrap();
        assert_eq!((degrees(&map), total(&map)), (vec![1, 1, 0], "1203.75".to_owned()), "{nodes}");
    }
}

#[test]
fn bad_files_name_their_line_and_cause() {
    let point = r#"{"features": [
        {"properties": {}, "geometry": {"type": "Point", "coordinates": [0, 0]}}]}"#;
    for (name, text, nodes, line, cause) in [
        ("map", point, None, 2, "a Point"),
        ("map", "{\"features\": [\n{\"geometry\": null}]}", None, 2, "no polygon"),
        ("map.gal", "2\na 2\nb\nb 1\na\n", None, 3, "should have 2 neighbours"),
        ("map.gal", "2\na 1\nb\nb 1\nc\n", None, 5, "no node is called `c`"),
        ("map.csv", "from,to\na,b\na,b,c\n", None, 3, "3 fields"),
        ("map.csv", "from,to\na,b\nb,c\n", Some("id,w\na,1\nb,1\n"), 3, "no row for the node `c`"),
        ("map.csv", "from,to\na,b\n", Some("id,w\na,1\nb,\n"), 3, "`w` has no value"),
        ("map.csv", "from,to\na,b\n", Some("id;w\na;1\nb;1,234\n"), 3, "thousands or decimals"),
    ] {
        let error = read(name, text, &fields(nodes.map(|_| "w"), nodes)).unwrap_err();
        assert!(error.place().unwrap().line == line && error.message().contains(cause), "{error}");
    }
    for text in ["<kml></kml>", "Dear Sir\n", "PK\x03\x04\0\0"] {
        assert!(
            read("map", text, &Fields::default()).unwrap_err().message().contains("unknown kind of file")
        );
    }
}

#[test]
fn decimals_are_exact_and_messages_give_their_numbers() {
    let path =
        |nodes: &str, weight| read("map", "from,to\na,b\nb,c\n", &fields(weight, Some(nodes))).unwrap();
    let divided = |map: &Map, request: Request| solve(map, &request, &Budget::default()).unwrap();
    let tenths = path("id,w,v\na,0.1,1\nb,0.2,1\nc,0.3,9\n", Some("w"));
    assert_eq!(divided(&tenths, Request::equal(2)).status, Status::Exact);
    let sizes = ["0.5", "0.1"].map(|size| size.parse().unwrap());
    assert_eq!(divided(&tenths, Request::decimal_sizes(sizes.to_vec())).assignment, [1, 0, 0]);

    let both = path("id,w,v\na,0.1,1\nb,0.2,1\nc,0.3,9\n", Some("w,v"));
    assert!(
        divided(&both, Request::equal(2))
            .reason
            .unwrap()
            .starts_with("by the weight `v`, node c alone weighs 9")
    );
    let report = verify(&both, &Request::equal(2), &[0, 0, 1]).unwrap();
    assert_eq!(
        report.explain(&both, |part| part.to_string())[0],
        "part 0 has weight `v` of 2, but needs 5 to 6"
    );

    let tight = Request::equal(4).with_tolerance("0.5%".parse().unwrap());
    let reason = divided(&Map::grid(9, 11, |_, _| true).unwrap(), tight).reason.unwrap();
    assert!(reason.starts_with("99 cells in 4 parts is 24.75 each"), "{reason}");
    assert!(
        path("id,w\na,1234.5678901234567\nb,0.30000000000000004\nc,1\n", Some("w"))
            .notes()
            .concat()
            .contains("rounded")
    );
}

#[test]
fn tables_that_could_be_misread_are_refused_with_their_cause() {
    let edges = "from,to\na,b\nb,c\n";
    for (map, nodes, cause) in [
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", None, "a matrix"),
        ("Town,Next,Other\na,b,c\nb,a,c\nc,a,b\n", None, "a row of neighbours"),
        ("id,Neighbour1,Neighbour2\n1,2,3\n2,1,3\n3,1,2\n", None, "a row of neighbours"),
        (edges, Some("name;w\na;1.200\nb;800\nc;5\n"), "thousands or decimals"),
        (edges, Some("name,w\na,1,200\nb,1,800\nc,1,000\n"), "has 3 fields"),
    ] {
        let error = read("map.csv", map, &fields(nodes.and(Some("w")), nodes)).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}
