//! What a spare window draws once, unseen. The first dialog of a page otherwise waits for the engine to compile the
//! app and look up its fonts, and the first command for the shell's grammar.

use std::sync::{Arc, LazyLock};

use shared::screen::Screen;
use shared::words::Language;
use shared::{intake, prepare};

const SAMPLE: &str = r#"{"type": "approval", "title": "Sample", "message": "Sample", "details": {"a": "b"}, "content": [
    {"kind": "markdown", "value": "A **b** `c`"},
    {"kind": "code", "language": "sh", "value": "cd \"$A\" && ls -l --all 'b' | wc > c"},
    {"kind": "radio", "id": "a", "label": "Sample", "options": [{"id": "a", "label": "Sample", "description": "Sample"}]},
    {"kind": "input", "id": "b", "label": "Sample"}
]}"#;

pub static SAMPLE_SCREEN: LazyLock<Option<Arc<Screen>>> = LazyLock::new(|| {
    let mut screen = intake::request(SAMPLE.as_bytes()).ok()?.request.screen(Language::default());
    prepare::screen(&mut screen, prepare::Sources::default());
    Some(Arc::new(screen))
});

#[test]
fn the_sample_is_a_valid_request() {
    assert_eq!(SAMPLE_SCREEN.as_ref().unwrap().fields().len(), 2);
}
