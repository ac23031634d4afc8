//! Rows as text to copy or save.

use super::column::Column;
use super::number::is_number;

/// The columns' names, and then these rows.
pub(super) fn delimited(columns: &[Column], rows: &[u32], separator: u8) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    // Writing to memory does not fail.
    let _ = writer.write_record(columns.iter().map(|column| escape_formula(&column.name)));
    for row in rows {
        let _ = writer.write_record(columns.iter().map(|column| escape_formula(column.cell(*row as usize))));
    }
    writer.into_inner().unwrap_or_default()
}

/// Text that a spreadsheet would run as a formula gets an apostrophe. A number, negative ones too, is left as it is.
fn escape_formula(cell: &str) -> String {
    let starts_formula = cell.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && cell.len() > 1;
    if starts_formula && !is_number(cell) { format!("'{cell}") } else { cell.to_owned() }
}
