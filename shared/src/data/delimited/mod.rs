//! CSV and its kin. The layout is judged from the first rows, and then the whole file is read by it.

mod footer;
mod layout;
mod quotes;
mod read;
mod sample;
mod separator;

pub(super) use layout::Layout;
pub(super) use read::read;
