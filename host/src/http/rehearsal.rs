//! What a spare window draws unseen, and throws away. A page's code is several times quicker the second time.

use shared::examples::EXAMPLES;
use shared::protocol::Theme;
use shared::protocol::page::View;
use shared::words::Language;
use shared::{intake, prepare};

/// Between them they have options, fields, a table and a chart.
const NAMES: [&str; 3] = ["confirm", "form", "report"];

/// No dialog has their id, so nothing can answer them.
pub(super) fn views(theme: Theme) -> impl Iterator<Item = View> {
    EXAMPLES.iter().filter(|(name, _)| NAMES.contains(name)).filter_map(move |(_, json)| {
        let mut screen = intake::request(json.as_bytes()).ok()?.request.screen(Language::default());
        prepare::screen(&mut screen, prepare::Effort::Quick, &prepare::inline_data);
        Some(View { theme, ..View::unasked(screen) })
    })
}
