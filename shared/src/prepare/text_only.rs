//! A screen for a surface that has only text. What cannot be seen there cannot be approved there.

use super::markdown::has_pictures;
use crate::screen::{Manner, Screen};
use crate::widget::{Document, Widget};

/// Of a screen that has not been prepared.
#[deny(clippy::wildcard_enum_match_arm)]
pub fn is_more_than_text(screen: &Screen) -> bool {
    screen.all_widgets().into_iter().any(|widget| match widget {
        Widget::Chart(_) | Widget::Image(_) | Widget::Visual(_) | Widget::Launch(_) => true,
        Widget::Rows(_) | Widget::Rendered(_) => true,
        Widget::Table(table) => table.source.upload.is_given(),
        Widget::Document(document) => matches!(document, Document::Markdown(source) if has_pictures(source)),
        Widget::Text(_)
        | Widget::Heading(_)
        | Widget::Divider
        | Widget::Alert(_)
        | Widget::Badge(_)
        | Widget::Code(_)
        | Widget::Pairs(_)
        | Widget::Evidence(_)
        | Widget::Progress(_)
        | Widget::Steps(_)
        | Widget::Field(_)
        | Widget::Layout(_)
        | Widget::Command(_)
        | Widget::Address(_)
        | Widget::Grant(_) => false,
    })
}

/// With only the buttons that say no, if some of it cannot be shown.
pub fn text_only(mut screen: Screen) -> Screen {
    if is_more_than_text(&screen) {
        let is_consent = screen.manner == Manner::Consent;
        screen.buttons.retain(|button| button.cancels() || button.stops_work() || (is_consent && !button.consents));
    }
    screen
}
