//! A sheet of an `.xlsx` workbook as CSV, so that its titles, units and totals are read like those of any other file.

use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::size::{check_rows, check_size};
use super::ticks::round_to_digits;
use crate::limits;
use crate::problem::quote;
use crate::suggest::one_of;

/// The XML of a sheet is several times its text.
const UNPACKED_BYTES: u64 = 4 * limits::DATA_BYTES;
/// As many as a spreadsheet shows.
const DIGITS: usize = 15;
/// Titles and notes may stand around the last row that the limit allows.
const SPARE_ROWS: usize = 100;

type Workbook<'bytes> = Xlsx<Cursor<&'bytes [u8]>>;

pub(super) fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// With no name, it is the first sheet that shows and has cells. Each row keeps its number as a line.
pub(super) fn to_csv(bytes: &[u8], name: Option<&str>, notes: &mut Vec<String>) -> Result<String, String> {
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let sheets = sheets.filter(|sheet| name.is_some() || sheet.visible == SheetVisible::Visible);
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    if let Some(name) = name {
        let found = names.iter().find(|known| known.trim().to_lowercase() == name.trim().to_lowercase());
        let found = found.ok_or_else(|| format!("has no sheet {}; {}", quote(name), one_of(name, &names)))?;
        return read_sheet(&mut workbook, found);
    }
    for (index, name) in names.iter().enumerate() {
        let text = read_sheet(&mut workbook, name)?;
        if !text.is_empty() {
            let others: Vec<String> = names[index + 1..].iter().take(8).map(|other| quote(other)).collect();
            if !others.is_empty() {
                let (name, others) = (quote(name), others.join(", "));
                notes.push(format!("the sheet {name} was read; for {others}, give --sheet (\"sheet\" in JSON)"));
            }
            return Ok(text);
        }
    }
    Err("has no sheet with cells".to_owned())
}

fn unreadable(error: impl std::fmt::Display) -> String {
    format!("is no .xlsx workbook that can be read ({error}); save it as .xlsx or CSV")
}

fn check_unpacked_size(bytes: &[u8]) -> Result<(), String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sizes = (0..archive.len()).filter_map(|index| Some(archive.by_index_raw(index).ok()?.size()));
    if sizes.fold(0, u64::saturating_add) > UNPACKED_BYTES { Err(too_large()) } else { Ok(()) }
}

fn too_large() -> String {
    format!("holds over {} MiB of cells, which is the most; give a part of it", limits::DATA_BYTES >> 20)
}

fn read_sheet(workbook: &mut Workbook<'_>, name: &str) -> Result<String, String> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let format_of = |style: &calamine::Style| style.number_format.as_ref().map(|format| format.format_code.clone());
    let formats: Vec<String> = reader.styles().iter().map(|style| format_of(style).unwrap_or_default()).collect();
    let mut text = String::new();
    let (mut line, mut column) = (0, 0);
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
        let shown = cell_text(cell.get_value(), formats.get(style).map_or("", String::as_str));
        let (its_line, its_column) = cell.get_position();
        if shown.is_empty() {
            continue;
        }
        check_rows((its_line as usize).saturating_sub(SPARE_ROWS))?;
        check_size(0, its_column as usize + 1)?;
        if !text.is_empty() && (its_line, its_column) <= (line, column) {
            return Err(unreadable("its cells are out of order"));
        }
        if its_line > line {
            text += &"\n".repeat((its_line - line) as usize);
            (line, column) = (its_line, 0);
        }
        text += &",".repeat((its_column - column) as usize);
        column = its_column;
        if shown.contains([',', '"', '\n', '\r']) {
            text += &format!("\"{}\"", shown.replace('"', "\"\""));
        } else {
            text += &shown;
        }
        if text.len() as u64 > limits::DATA_BYTES {
            return Err(too_large());
        }
    }
    Ok(text)
}

/// Of a number's format, only what changes its meaning is kept: a percentage, and the leading zeros of a code.
fn cell_text(value: &DataRef<'_>, format: &str) -> String {
    let number = |number: f64| match format {
        _ if format.ends_with('%') && !format.ends_with("\\%") => {
            format!("{}%", round_to_digits(number * 100.0, DIGITS))
        }
        _ if format.len() > 1 && format.bytes().all(|byte| byte == b'0') => {
            format!("{number:00$.0}", format.len().min(DIGITS))
        }
        _ => round_to_digits(number, DIGITS).to_string(),
    };
    match value {
        DataRef::Int(whole) => number(*whole as f64),
        DataRef::Float(float) => number(*float),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::DateTime(time) => time_text(*time),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

fn time_text(time: ExcelDateTime) -> String {
    if time.is_duration() || time.as_f64() < 1.0 {
        let seconds = (time.as_f64().abs() * 86_400.0).round() as u64;
        let sign = if time.as_f64() < 0.0 { "-" } else { "" };
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3_600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, millisecond) = time.to_ymd_hms_milli();
    let text = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{millisecond:03}");
    text.trim_end_matches(".000").trim_end_matches(" 00:00:00").to_owned()
}
