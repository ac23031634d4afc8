//! Tables that were printed to be looked at, as CSV. No program states these layouts, so they are told by their look.

mod aligned;
mod bordered;
mod lines;
mod log;

use self::lines::{Rows, SAMPLE_LINES, sample};
use super::size::check_rows;
pub(super) use log::is_log;

pub(super) struct Printed {
    pub(super) csv: String,
    /// A rule under the first row has shown that it names the columns.
    pub(super) has_header: bool,
}

/// None if the text is no such table.
pub(super) fn to_csv(text: &str, notes: &mut Vec<String>) -> Result<Option<Printed>, String> {
    let sample = sample(text);
    let read = if bordered::is_it(&sample) {
        bordered::read
    } else if aligned::is_it(&sample) {
        aligned::read
    } else {
        return Ok(None);
    };
    // A bordered table may have a rule under each row.
    check_rows((memchr::memchr_iter(b'\n', text.as_bytes()).count() / 2).saturating_sub(SAMPLE_LINES))?;
    let lines: Vec<&str> = text.lines().collect();
    let mut rows = Rows::new();
    let Some(has_header) = read(&lines, &mut rows, notes) else { return Ok(None) };
    Ok(Some(Printed { csv: rows.into_csv(), has_header }))
}
