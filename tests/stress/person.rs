//! Answers as a paired page does, over its socket, which is far quicker than a browser.

use crate::support::*;

impl PageSocket {
    /// Submits a form of `note_form`.
    pub fn submit(&mut self, id: &Value, note: &str) -> tungstenite::Result<()> {
        let draft = json!({"fields": {"note": {"text": note}}});
        self.send(&json!({"press": {"id": id, "revision": 0, "button": "submitted", "draft": draft, "secrets": {}}}))
    }

    /// Answers the next dialogs that show, each with its own title.
    pub fn answer(&mut self, count: usize) {
        for _ in 0..count {
            let view = self.next("show").unwrap();
            self.submit(&view["id"], view["screen"]["title"].as_str().unwrap()).unwrap();
        }
    }
}
