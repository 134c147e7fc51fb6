#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ["a.tws", "a.def"]
    .into_iter()
    .for_each(|name| deosil_fuzz::definition(name, bytes)));
