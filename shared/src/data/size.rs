//! The limits on a table, which the readers check as it grows.

use crate::limits;
use crate::words::grouped;

/// Each cell costs memory even when it is empty, so a wide and sparse file has a limit of its own.
const CELLS: usize = limits::DATA_BYTES as usize / 2;

pub(super) fn check_rows(rows: usize) -> Result<(), String> {
    if rows > limits::DATA_ROWS {
        return Err(format!(
            "has over {} rows, which is the most; filter or sample it first",
            grouped(limits::DATA_ROWS)
        ));
    }
    Ok(())
}

pub(super) fn check_size(rows: usize, columns: usize) -> Result<(), String> {
    check_rows(rows)?;
    if columns > limits::DATA_COLUMNS || rows * columns > CELLS {
        return Err(format!("has {columns} columns, which is too many; keep those that matter"));
    }
    Ok(())
}
