//! A sheet of an `.xlsx` workbook as CSV, so that its titles, units and totals are read like those of any other file.

use std::collections::{BTreeMap, HashMap};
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

/// With no name, it is the first sheet that shows and has a table. Each row keeps its number as a line.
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
    let mut found: Option<(&str, String)> = None;
    for name in &names {
        let text = read_sheet(&mut workbook, name)?;
        // A cover sheet has words, and no table.
        let is_table = text.lines().filter(|line| line.trim_start_matches(',').contains(',')).nth(1).is_some();
        if is_table || found.as_ref().is_none_or(|(_, best)| text.len() > best.len()) {
            found = Some((name, text));
        }
        if is_table {
            break;
        }
    }
    let (name, text) = found.filter(|(_, text)| !text.is_empty()).ok_or("has no sheet with cells")?;
    let others: Vec<String> = names.iter().filter(|other| **other != name).take(8).map(|other| quote(other)).collect();
    if !others.is_empty() {
        notes.push(format!(
            "the sheet {} was read; for {}, give --sheet (\"sheet\" in JSON)",
            quote(name),
            others.join(", ")
        ));
    }
    Ok(text)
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
    let merged = workbook.merge_cells_by_sheet_name(name).map_err(unreadable)?;
    let last_lines: HashMap<Place, u32> = merged.iter().map(|range| (range.start, range.end.0)).collect();
    let mut reader = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let format_of = |style: &calamine::Style| style.number_format.as_ref().map(|format| format.format_code.clone());
    let formats: Vec<String> = reader.styles().iter().map(|style| format_of(style).unwrap_or_default()).collect();
    let mut sheet = Sheet::default();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
        let (shown, place) =
            (cell_text(cell.get_value(), formats.get(style).map_or("", String::as_str)), cell.get_position());
        if !shown.is_empty() {
            sheet.add_repeats_before(place)?;
            // A label holds for each row that it spans. An amount is there once.
            let is_label = place.1 == 0 || !matches!(cell.get_value(), DataRef::Int(_) | DataRef::Float(_));
            sheet.add(place, shown, last_lines.get(&place).copied().filter(|_| is_label).unwrap_or(0))?;
        }
    }
    sheet.add_repeats_before((sheet.end.0.saturating_add(1), 0))?;
    Ok(sheet.text)
}

/// A cell's line and its column, from 0.
type Place = (u32, u32);

#[derive(Default)]
struct Sheet {
    text: String,
    end: Place,
    /// Where a merged cell is next to be repeated, with its text and its last line.
    repeats: BTreeMap<Place, (String, u32)>,
}

impl Sheet {
    fn add_repeats_before(&mut self, place: Place) -> Result<(), String> {
        while let Some(next) = self.repeats.first_entry().filter(|next| *next.key() < place) {
            let (place, (shown, last_line)) = next.remove_entry();
            self.add(place, shown, last_line)?;
        }
        self.repeats.remove(&place);
        Ok(())
    }

    fn add(&mut self, (line, column): Place, shown: String, last_line: u32) -> Result<(), String> {
        check_rows((line as usize).saturating_sub(SPARE_ROWS))?;
        check_size(0, column as usize + 1)?;
        if !self.text.is_empty() && (line, column) <= self.end {
            return Err(unreadable("its cells are out of order"));
        }
        let from_column = if line > self.end.0 { 0 } else { self.end.1 };
        self.text += &("\n".repeat((line - self.end.0) as usize) + &",".repeat((column - from_column) as usize));
        self.end = (line, column);
        if shown.contains([',', '"', '\n', '\r']) {
            self.text += &format!("\"{}\"", shown.replace('"', "\"\""));
        } else {
            self.text += &shown;
        }
        if line < last_line {
            self.repeats.insert((line + 1, column), (shown, last_line));
        }
        if self.text.len() as u64 > limits::DATA_BYTES { Err(too_large()) } else { Ok(()) }
    }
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
