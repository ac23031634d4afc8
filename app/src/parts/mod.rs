//! Pieces of views that more than one widget, or a widget and the frame, are made of.

mod cell;
mod disclosure;
mod file_list;
mod lazy_html;
mod messages;
mod search;
mod table;
mod tools;
mod wording;
mod zoom;

pub use cell::cell_content;
pub use disclosure::disclosure;
pub use file_list::{Chooser, file_list};
pub use lazy_html::{LazyHtml, UNDRAWN};
pub use messages::{alert_box, status_line};
pub use search::has_every_word;
pub use table::{sortable_heading, table};
pub use tools::{save_button, text_tool, tool};
pub use wording::{Wording, revealed};
pub use zoom::Zoom;
