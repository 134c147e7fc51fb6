#![no_main]

use deosil_base::{Allowance, Source};
use deosil_fuzz::budget;
use deosil_regions::{Assignment, Fields, Format, Map, Request, count, solve, verify};

// The first byte chooses the request. Then comes a map, and after a `~` someone's division of it, or pins.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let mut files = bytes.splitn(2, |&byte| byte == b'~');
    let mut fields = Fields::default();
    fields.weight = (choice & 8 != 0).then(|| "w".to_owned());
    let Ok(map) = Map::read("map", files.next().unwrap_or_default(), &fields) else { return };
    let parts = usize::from(choice & 7) + 1;
    let mut request = Request::equal(parts);
    if choice & 16 != 0 {
        request = request.with_tolerance("30%".parse().unwrap()).compact();
    }
    if let Ok(file) = Source::decode("division", files.next().unwrap_or_default()) {
        let given = Assignment::read(&map, &file, (choice & 32 == 0).then_some(parts));
        if let Ok(given) = &given {
            assert!(given.parts.iter().flatten().all(|&part| part < given.labels.len()));
            if let Ok(assignment) = given.complete(&map) {
                verify(&map, &request, &assignment).unwrap().explain(&map, |part| part.to_string());
            }
        }
        let known = given.ok().filter(|_| choice & 64 != 0).map(|given| given.labels).unwrap_or_default();
        if let Ok(pinned) = Assignment::read_pins(&map, &file, parts, &known, &Allowance::default()) {
            for (cell, part) in
                pinned.parts.into_iter().enumerate().filter_map(|(cell, part)| Some((cell, part?)))
            {
                assert!(part < parts);
                request = request.with_pin(cell, part);
            }
        }
    }
    if map.cells() > 2000 {
        return;
    }
    // What is written is read back, whatever the nodes are called.
    let stripes: Vec<usize> = (0..map.cells()).map(|cell| cell % parts).collect();
    for format in [Format::Csv, Format::Metis, Format::Letters, Format::Svg] {
        if let Ok(file) = format.write(&map, &stripes)
            && format != Format::Svg
            // Text intake changes or refuses these.
            && !String::from_utf8_lossy(&file).contains(['\r', '\0', '\u{feff}'])
        {
            let read = Assignment::read(&map, &Source::decode("out", &file).unwrap(), None).unwrap();
            assert_eq!(read.complete(&map).unwrap(), stripes);
        }
    }
    if choice & 128 == 0 {
        let _ = count(&map, parts, &budget());
        let _ = solve(&map, &request, &budget());
    }
});
