//! Converting and drawing keep to the limit on memory.

use std::sync::Arc;

use deosil::host::{MemoryFiles, QuietHost};
use deosil::twisty::{Animation, ConvertRequest, DrawRequest};
use deosil::{Context, ErrorKind};
use deosil_twisty::Format;

fn context(mebibytes: usize) -> Context {
    Context::new(Arc::new(QuietHost::new(MemoryFiles::default()))).with_memory(mebibytes << 20)
}

#[test]
fn a_text_that_does_not_fit_is_refused() {
    let mut request = ConvertRequest::new("50x50x50");
    request.to = Some(Format::KPuzzle);
    assert_eq!(request.run(&context(8)).unwrap_err().kind(), ErrorKind::Limit);
    assert!(request.run(&context(64)).unwrap().text.unwrap().ends_with("}\n"));
}

#[test]
fn an_animation_that_does_not_fit_is_refused() {
    let mut request = DrawRequest::new("3x3x3");
    request.animation = Animation::Moves("(R U)2000".to_owned());
    assert_eq!(request.run(&context(8)).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(request.run(&context(64)).unwrap().drawing.unwrap().figure.length(), 4000);
}
