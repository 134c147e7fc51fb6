//! All routes but the twisty ones, as one WebAssembly module.

use deosil_engine::Worker;
use wasm_bindgen::prelude::wasm_bindgen;

/// Runs an order, and gives the response of its route. Both are JSON.
#[wasm_bindgen]
pub fn respond(order: &str) -> String {
    deosil_command::respond_to_others(order, Worker)
}

fn main() {}
