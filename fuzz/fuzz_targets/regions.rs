#![no_main]

use deosil_base::Source;
use deosil_fuzz::budget;
use deosil_regions::{Assignment, Fields, Format, Map, Request, count, solve, verify};

// The first byte chooses the request. Then comes a map, and after a `~` someone's division of it.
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
    if let Ok(given) = Source::decode("division", files.next().unwrap_or_default())
        .and_then(|file| Assignment::read(&map, &file, Some(parts)))
    {
        if let Ok(assignment) = given.complete(&map) {
            verify(&map, &request, &assignment).unwrap().explain(&map, |part| part.to_string());
        }
        let pins = given.parts.iter().enumerate().filter_map(|(cell, part)| Some((cell, (*part)?)));
        request = pins.fold(request, |request, (cell, part)| request.with_pin(cell, part));
    }
    if map.cells() <= 2000 {
        let _ = count(&map, parts, &budget());
        let assignment =
            solve(&map, &request, &budget()).map(|division| division.assignment).unwrap_or_default();
        for format in [Format::Csv, Format::Svg, Format::Letters] {
            let _ = format.write(&map, &assignment);
        }
    }
});
