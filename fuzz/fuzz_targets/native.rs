#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| deosil_fuzz::definition("a.toml", bytes));
