#![no_main]

use deosil_base::Source;
use deosil_fuzz::budget;
use deosil_regions::{Fields, Format, Map, Request, solve};

const NAMES: [&str; 4] = ["map.geojson", "map.shp", "map.gal", "map.csv"];

// The first byte chooses the file's name and the options. Then comes a map, and after `~~~` its table of attributes.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let end = bytes.windows(3).position(|own| own == b"~~~");
    let (file, table) = end.map_or((bytes, None), |end| (&bytes[..end], Some(&bytes[end + 3..])));
    let name = NAMES[usize::from(choice & 3)];
    let mut fields = Fields::default();
    if name == "map.shp" {
        fields.sidecars.dbf = table.map(<[u8]>::to_vec);
    } else {
        fields.nodes = table.and_then(|table| Source::decode("nodes", table).ok());
    }
    fields.weight = [None, None, Some("w"), Some("w,v")][usize::from(choice >> 2 & 3)].map(str::to_owned);
    fields.id = (choice & 16 != 0).then(|| "name".to_owned());
    fields.join_islands = choice & 32 != 0;
    let Ok(map) = Map::read(name, file, &fields) else { return };
    if map.cells() > 2000 {
        return;
    }
    let stripes: Vec<usize> = (0..map.cells()).map(|cell| cell % 2).collect();
    if let Ok(written) = Format::GeoJson.write(&map, &stripes) {
        assert_eq!(Map::read("out", &written, &Fields::default()).unwrap().cells(), map.cells());
    }
    if choice & 64 != 0 {
        for format in [Format::Svg, Format::Png] {
            format.write(&map, &stripes).unwrap();
        }
    }
    if choice & 128 != 0 {
        let request = Request::equal(2).with_tolerance("30%".parse().unwrap());
        solve(&map, &request.near(stripes.into_iter().map(Some).collect()), &budget()).unwrap();
    }
});
