//! Dates and times in their usual spellings, each by the clock that it is written in.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use crate::node::DateOrder;

pub(super) const DAY: f64 = 86_400_000.0;
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
/// A shorter or longer cell is no date.
const CELL_BYTES: RangeInclusive<usize> = 6..=48;
/// `%Y` takes fewer than four digits too, and this is what refuses them.
const YEARS: Range<i16> = 1000..3000;

/// Patterns for strptime. No two that are tried together fit the same date, so their order changes no result.
/// Those with a month's name have only hyphens, as `simplified` writes them.
const IN_ANY_ORDER: [&str; 14] = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%Y/%m", "%m-%Y", "%m/%Y", "%b-%d-%Y", "%b-%d-%y", "%d-%b-%Y",
    "%d-%b-%y", "%Y-%b-%d", "%b-%Y", "%Y-%b",
];
const DAY_FIRST: [&str; 6] = ["%d-%m-%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%y", "%d/%m/%y", "%d.%m.%y"];
const MONTH_FIRST: [&str; 6] = ["%m-%d-%Y", "%m/%d/%Y", "%m.%d.%Y", "%m-%d-%y", "%m/%d/%y", "%m.%d.%y"];
const SHORT_YEAR_FIRST: [&str; 3] = ["%y-%m-%d", "%y/%m/%d", "%y.%m.%d"];
const CLOCKS: [&str; 5] = ["%H:%M:%S%.f", "%H:%M", "%H:%M:%S%.f %p", "%H:%M %p", "%H:%M:%S,%f"];

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// The latest that a year of two digits stands for where nothing more is known, as in spreadsheets.
pub(super) const USUAL_LAST_YEAR: i16 = 2049;

/// A time as it is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stamp {
    pub(super) time: DateTime,
    pub(super) offset: Option<Offset>,
}

impl Stamp {
    pub(super) fn as_written(self) -> f64 {
        to_epoch(self.time)
    }

    /// By the clock of another zone. One with no zone of its own is taken to be in that.
    pub(super) fn in_zone(self, zone: Offset) -> f64 {
        self.as_written() + f64::from(zone.seconds() - self.offset.unwrap_or(zone).seconds()) * 1000.0
    }
}

impl From<DateTime> for Stamp {
    fn from(time: DateTime) -> Self {
        Self { time, offset: None }
    }
}

/// In ISO 8601.
impl fmt::Display for Stamp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset {
            Some(Offset::UTC) => write!(formatter, "{}Z", self.time),
            Some(offset) => write!(formatter, "{}{}", self.time, offset_text(offset)),
            None => formatter.write_str(self.time.to_string().trim_end_matches("T00:00:00")),
        }
    }
}

/// Such as `+08:00`.
pub(super) fn offset_text(offset: Offset) -> String {
    let minutes = offset.seconds().abs() / 60;
    format!("{}{:02}:{:02}", if offset.is_negative() { '-' } else { '+' }, minutes / 60, minutes % 60)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Iso,
    /// `clock` is for the cells that have a time.
    Patterns {
        date: &'static str,
        clock: &'static str,
    },
}

/// Reads the dates of one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct DateReader {
    /// For a date that is all numbers and does not begin with a year of four digits.
    pub(super) order: DateOrder,
    /// The format that is tried first. Only a cell that is spelled otherwise pays for a search.
    usual: Format,
    /// A year of two digits is this one at the latest.
    last_year: i16,
}

impl DateReader {
    pub(super) fn new(order: DateOrder) -> Self {
        Self { order, usual: Format::Iso, last_year: USUAL_LAST_YEAR }
    }

    /// A reader for cells that are mostly spelled like `example`.
    pub(super) fn for_cells_like(example: &str, order: DateOrder, last_year: i16) -> Self {
        Self { order, usual: Format::of(example, order).unwrap_or(Format::Iso), last_year }
    }

    pub(super) fn has_short_years(self) -> bool {
        matches!(self.usual, Format::Patterns { date, .. } if date.contains("%y"))
    }

    pub(super) fn read(self, cell: &str) -> Option<Stamp> {
        if !CELL_BYTES.contains(&cell.len()) {
            return None;
        }
        self.usual.read(cell, self.last_year).or_else(|| Format::of(cell, self.order)?.read(cell, self.last_year))
    }
}

impl Format {
    fn of(cell: &str, order: DateOrder) -> Option<Self> {
        if read_iso(cell).is_some() {
            return Some(Self::Iso);
        }
        let in_this_order: &[&str] = match order {
            DateOrder::Dmy => &DAY_FIRST,
            DateOrder::Mdy => &MONTH_FIRST,
            DateOrder::Ymd => &SHORT_YEAR_FIRST,
        };
        let (date, time) = split_at_time(cell);
        let date = simplified(date)?;
        Some(Self::Patterns {
            date: IN_ANY_ORDER.iter().chain(in_this_order).find(|pattern| read_date(pattern, &date).is_some())?,
            clock: CLOCKS.iter().find(|pattern| read_time(pattern, time).is_some())?,
        })
    }

    fn read(self, cell: &str, last_year: i16) -> Option<Stamp> {
        match self {
            Self::Iso => read_iso(cell),
            Self::Patterns { date: date_pattern, clock } => {
                let (date, time) = split_at_time(cell);
                let mut day = read_date(date_pattern, &simplified(date)?)?;
                if date_pattern.contains("%y") {
                    day = day.with().year(last_year - (last_year - day.year()).rem_euclid(100)).build().ok()?;
                }
                let (since_midnight, offset) = read_time(clock, time)?;
                Some(Stamp { time: DateTime::from(day).checked_add(since_midnight).ok()?, offset })
            }
        }
    }
}

fn read_iso(cell: &str) -> Option<Stamp> {
    // ISO 8601 also has `20260131` and `2026-01-31 12`, which in a file are more often a number and a code.
    let bytes = cell.as_bytes();
    if bytes.get(4) != Some(&b'-') || (bytes.len() > 10 && bytes.get(13) != Some(&b':')) {
        return None;
    }
    let pieces = Pieces::parse(cell).ok().filter(|pieces| YEARS.contains(&pieces.date().year()))?;
    let time = pieces.date().to_datetime(pieces.time().unwrap_or(Time::midnight()));
    Some(Stamp { time, offset: pieces.to_numeric_offset() })
}

/// Reads `20260131`.
pub(super) fn read_compact(cell: &str) -> Option<DateTime> {
    let date = read_date("%Y%m%d", cell).filter(|_| cell.len() == 8)?;
    Some(date.into())
}

/// A cell's date, and its time or "".
pub(super) fn split_at_time(cell: &str) -> (&str, &str) {
    let Some(colon) = cell.find(':') else { return (cell, "") };
    let date = cell[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit());
    (date.trim_end_matches([' ', 'T', ',', '_']), &cell[date.len()..])
}

/// A date without what strptime cannot pass over: `Tues, Sept. 1st 2026` becomes `Sep-1-2026`.
/// None if it has a word that no date has.
fn simplified(date: &str) -> Option<Cow<'_, str>> {
    let is_plain = date.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'/' | b'.')) && !date.ends_with('.');
    if is_plain {
        return Some(date.into());
    }
    let mut words = Vec::new();
    for word in date.split(['-', '/', '.', ' ', ',', '年', '月', '日']).filter(|word| !word.is_empty()) {
        if starts_with_digit(word) {
            words.push(["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word));
        } else if abbreviates(word, MONTHS) {
            words.push(&word[..3]);
        } else if !abbreviates(word, WEEKDAYS) {
            return None;
        }
    }
    // `2026,01` is a number, and `1st 2026` a rank.
    let is_two_numbers = words.len() == 2 && words.iter().all(|word| starts_with_digit(word));
    if is_two_numbers && !date.contains('年') { None } else { Some(words.join("-").into()) }
}

fn starts_with_digit(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
}

/// Whether a word is three or more of the first letters of one of these names.
fn abbreviates(word: &str, names: &str) -> bool {
    let starts_with_word = |name: &str| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    word.len() >= 3 && names.split_ascii_whitespace().any(starts_with_word)
}

fn read_date(pattern: &str, date: &str) -> Option<Date> {
    // `%y` takes one digit too, which would make a date of the version 3.12.1.
    let is_digits = |text: Option<&str>| text.is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
    if (pattern.starts_with("%y") && !is_digits(date.get(..2)))
        || (pattern.ends_with("%y") && !is_digits(date.get(date.len().saturating_sub(2)..)))
    {
        return None;
    }
    let parsed = BrokenDownTime::parse(pattern, date).ok()?;
    let year = parsed.year().filter(|year| YEARS.contains(year))?;
    Date::new(year, parsed.month()?, parsed.day().unwrap_or(1)).ok()
}

/// A clock time as the time since midnight, and its zone. An empty text is midnight.
fn read_time(pattern: &str, time: &str) -> Option<(SignedDuration, Option<Offset>)> {
    if time.is_empty() {
        return Some((SignedDuration::ZERO, None));
    }
    // Meter readings end a day at 24:00, which strptime does not take.
    if let Some(rest) = time.strip_prefix("24:") {
        let (clock, offset) = read_time(pattern, &format!("00:{rest}"))?;
        return Some((clock + SignedDuration::from_hours(24), offset));
    }
    let (clock, length) = BrokenDownTime::parse_prefix(pattern, time).ok()?;
    let zone = time.get(length..)?.trim_start();
    Some((since_midnight(&clock)?, if zone.is_empty() { None } else { Some(read_zone(zone)?) }))
}

/// Reads `Z`, `+02:00`, `-0500` or `GMT+8`.
fn read_zone(zone: &str) -> Option<Offset> {
    let offset = ["Z", "UTC", "GMT"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone);
    if offset.is_empty() {
        return Some(Offset::UTC);
    }
    // It is read as a clock time, since `%z` wants two digits for the hours and takes only one of the three forms.
    let digits = offset.strip_prefix(['+', '-'])?;
    let pattern = match digits.len() {
        _ if digits.contains(':') => "%H:%M",
        ..=2 => "%H",
        _ => "%H%M",
    };
    let size = since_midnight(&BrokenDownTime::parse(pattern, digits).ok()?)?;
    Offset::try_from(if offset.starts_with('-') { -size } else { size }).ok()
}

fn since_midnight(clock: &BrokenDownTime) -> Option<SignedDuration> {
    Some(clock.to_time().ok()?.duration_since(Time::midnight()))
}

/// Such as `2026-02` or `Feb 2026`.
pub(super) fn names_no_day(date: &str) -> bool {
    simplified(date).is_some_and(|date| date.split(['-', '/', '.']).count() == 2)
}

/// A date that begins with its year, or names its month, reads the same in any order.
pub(super) fn depends_on_order(cell: &str) -> bool {
    let starts_with_year = cell.bytes().take(4).all(|byte| byte.is_ascii_digit());
    let mut words = cell.split(|letter: char| !letter.is_ascii_alphabetic());
    !starts_with_year && !words.any(|word| abbreviates(word, MONTHS))
}

/// To the microsecond, which is as fine as an f64 holds today's times.
pub(super) fn from_epoch(milliseconds: f64) -> Option<DateTime> {
    Some(Offset::UTC.to_datetime(Timestamp::from_microsecond((milliseconds * 1000.0).round() as i64).ok()?))
}

pub(super) fn to_epoch(time: DateTime) -> f64 {
    time.duration_since(EPOCH).as_millis_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each spelling, with the day first where that is open, and what it is in UTC.
    const SPELLINGS: [(&str, &str); 32] = [
        ("2026-01-31", "2026-01-31T00:00:00"),
        ("2026-1-3", "2026-01-03T00:00:00"),
        ("2026/1/31", "2026-01-31T00:00:00"),
        ("2026.01.31.", "2026-01-31T00:00:00"),
        ("31.01.2026", "2026-01-31T00:00:00"),
        ("31. 1. 2026", "2026-01-31T00:00:00"),
        ("1/2/26", "2026-02-01T00:00:00"),
        ("01-02-69", "1969-02-01T00:00:00"),
        ("Jan 31, 2026", "2026-01-31T00:00:00"),
        ("Tues, Sept. 1st 2026", "2026-09-01T00:00:00"),
        ("14-FEB-26", "2026-02-14T00:00:00"),
        ("3 August 2026", "2026-08-03T00:00:00"),
        ("2026-Oct-05", "2026-10-05T00:00:00"),
        ("March 2026", "2026-03-01T00:00:00"),
        ("2026年1月31日", "2026-01-31T00:00:00"),
        ("2026年2月", "2026-02-01T00:00:00"),
        ("2026-02", "2026-02-01T00:00:00"),
        ("02/2026", "2026-02-01T00:00:00"),
        ("2026-01-31T12:30:05.25Z", "2026-01-31T12:30:05.25"),
        ("2026-01-31 12:30:05,5", "2026-01-31T12:30:05.5"),
        ("2026-01-31 12:30+02:00", "2026-01-31T10:30:00"),
        ("2026-01-31 12:30:00 -0530", "2026-01-31T18:00:00"),
        ("2026-01-31 12:30:00 UTC", "2026-01-31T12:30:00"),
        ("2026-01-31 23:59+9", "2026-01-31T14:59:00"),
        ("2026-01-31_9:05", "2026-01-31T09:05:00"),
        ("2026-01-31 24:00", "2026-02-01T00:00:00"),
        ("31.01.2026 12:30:05,5", "2026-01-31T12:30:05.5"),
        ("31/01/2026, 1:05 PM", "2026-01-31T13:05:00"),
        ("31/01/2026 12:05:09am", "2026-01-31T00:05:09"),
        ("31/01/2026 12:05 PM GMT+8", "2026-01-31T04:05:00"),
        ("Sat, 31 Jan 2026 12:30:00 GMT", "2026-01-31T12:30:00"),
        ("2026年1月31日 8:00", "2026-01-31T08:00:00"),
    ];

    #[test]
    fn every_spelling_is_read_whichever_its_column_starts_with() {
        for (first, _) in SPELLINGS {
            let reader = DateReader::for_cells_like(first, DateOrder::Dmy, USUAL_LAST_YEAR);
            for (cell, expected) in SPELLINGS {
                assert_eq!(
                    reader.read(cell).and_then(|stamp| from_epoch(stamp.in_zone(Offset::UTC))),
                    expected.parse().ok(),
                    "{cell} after {first}"
                );
            }
        }
    }

    #[test]
    fn versions_numbers_and_words_are_no_dates() {
        let cells = [
            "3.12.1",
            "1.2.300",
            "2026.01",
            "2026,01",
            "20260131",
            "2026-02-30",
            "2026-01-31 12",
            "Market 2026",
            "1st 2026",
        ];
        for order in [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd] {
            for cell in cells {
                assert_eq!(DateReader::for_cells_like("10.11.12", order, USUAL_LAST_YEAR).read(cell), None, "{cell}");
            }
        }
    }
}
