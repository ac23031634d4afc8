//! Finds a file's format by its content, and reads its cells.

use std::borrow::Cow;

use super::column::Column;
use super::delimited::{self, Layout};
use super::infer::Origin;
use super::printed::{self, Printed};
use super::{encoding, json, workbook};
use crate::node::DataSource;
use crate::problem::quote;

const LOG_ADVICE: &str = "is a log or prose, and no table; show it with a {\"kind\": \"log\", \"file\": …} node, \
                          or for a row a line, give --separator tab (\"separator\" in JSON)";

pub(super) fn read_columns(
    bytes: Vec<u8>,
    source: &DataSource,
    notes: &mut Vec<String>,
) -> Result<(Vec<Column>, Origin), String> {
    let is_workbook = workbook::is_zip(&bytes);
    let text = match &source.sheet {
        sheet if is_workbook => Cow::Owned(workbook::to_csv(&bytes, sheet.as_deref(), notes)?),
        Some(_) => return Err("is no .xlsx workbook, and has no sheets; leave out --sheet".to_owned()),
        None => encoding::decode(&bytes, source.encoding.as_deref(), notes)?,
    };
    // C's and DOS's marks for the end of a file.
    let content = unfenced(text.trim_end_matches(['\0', '\u{1a}']));
    let is_open = source.separator.is_none() && !is_workbook;
    let is_log = is_open && printed::is_log(content, false);
    if is_open && json::is_json(content) {
        // A log's lines may begin with a time in brackets.
        return json::read(content, notes).map_err(|error| if is_log { LOG_ADVICE.to_owned() } else { error });
    }
    if is_log {
        return Err(LOG_ADVICE.to_owned());
    }
    let printed = if is_open { printed::to_csv(content, notes)? } else { None };

    let mut source = source.clone();
    if is_workbook || printed.is_some() {
        source.separator = Some(",".to_owned());
    }
    if let Some(Printed { has_header: true, .. }) = printed {
        source.header_row = Some(source.header_row.unwrap_or(1).min(1));
    }
    let content = printed.as_ref().map_or(content, |printed| &printed.csv);
    let mut layout = Layout::of(content, &source, notes)?;
    if source.separator.is_none() && layout.is_one_column && printed::is_log(content, true) {
        return Err(LOG_ADVICE.to_owned());
    }
    layout.has_ragged_rows = is_workbook;
    let stretches = delimited::read(content, &layout, notes)?;
    // The columns hold a copy of it all, and a file can be hundreds of megabytes.
    drop((printed, text));
    drop(bytes);
    let columns = stretches.join();
    if let Some(blank) = columns.iter().find(|column| is_workbook && column.is_blank() && !column.name.is_empty()) {
        let name = quote(&blank.name);
        notes.push(format!(
            "the column {name} is empty; if it has formulas, a spreadsheet program must save their results first"
        ));
    }
    Ok((columns, Origin::Separated(layout.separator)))
}

/// What a Markdown fence holds, as when a model has saved the file.
fn unfenced(text: &str) -> &str {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    match fenced.and_then(|fenced| fenced.split_once('\n')) {
        Some((_language, inside)) => inside,
        None => text,
    }
}
