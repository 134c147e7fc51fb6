//! How the engines of the static page reach the Web Worker in `site/page/worker.js`.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = listener)]
extern "C" {
    fn progress(line: &str);

    #[wasm_bindgen(js_name = wantsStop)]
    fn wants_stop() -> bool;
}

/// The worker that runs the engine.
pub struct Worker;

impl deosil_command::Listener for Worker {
    fn progress(&self, line: &str) {
        progress(line);
    }

    fn wants_stop(&self) -> bool {
        wants_stop()
    }
}
