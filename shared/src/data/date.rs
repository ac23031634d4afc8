//! Dates and times in their usual spellings, as epoch milliseconds. One with no zone is taken as it reads, in UTC.

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use crate::node::DateOrder;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

fn named(word: &str, names: &[&str]) -> Option<usize> {
    names.iter().position(|name| {
        word.len() >= 3 && name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
    })
}

/// `order` is for a date that is all numbers and does not begin with a year of four digits.
pub(super) fn read(cell: &str, order: DateOrder) -> Option<f64> {
    if !(6..=48).contains(&cell.len()) {
        return None;
    }
    let clock_at =
        cell.find(':').map(|colon| cell[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
    let (date, time) = cell.split_at(clock_at.unwrap_or(cell.len()));
    let day = read_date(date.trim_end_matches([' ', 'T', ',', '_']), order)?;
    let since = day.at(0, 0, 0, 0).duration_since(EPOCH).as_millis_f64();
    Some(since + if time.is_empty() { 0.0 } else { read_time(time)? * 1000.0 })
}

fn read_date(text: &str, order: DateOrder) -> Option<Date> {
    let (mut numbers, mut count, mut month) = ([(0_i16, 0_usize); 3], 0, None);
    for word in text.split(['-', '/', '.', ' ', ',', '年', '月', '日']).filter(|word| !word.is_empty()) {
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
        if let Ok(number) =
            digits.parse().map_err(drop).and_then(|number| if digits.len() <= 4 { Ok(number) } else { Err(()) })
        {
            *numbers.get_mut(count)? = (number, digits.len());
            count += 1;
        } else if named(word, &WEEKDAYS).is_none() && month.replace(named(word, &MONTHS)? as i16 + 1).is_some() {
            return None;
        }
    }
    let [first, second, third] = numbers;
    let ((year, digits), month, day) = match (month, count) {
        (Some(month), 1) if first.1 == 4 => (first, month, 1),
        (Some(month), 2) if first.1 == 4 => (first, month, second.0),
        (Some(month), 2) => (second, month, first.0),
        // With a point, that would be a number.
        (None, 2) if text.contains(['.', ',', ' ']) => return None,
        (None, 2) if first.1 == 4 => (first, second.0, 1),
        (None, 2) if second.1 == 4 => (second, first.0, 1),
        (None, 3) if first.1 == 4 || order == DateOrder::Ymd && third.1 != 4 => (first, second.0, third.0),
        (None, 3) if order == DateOrder::Dmy => (third, second.0, first.0),
        (None, 3) if order == DateOrder::Mdy => (third, first.0, second.0),
        _ => return None,
    };
    let year = match digits {
        4 if (1000..3000).contains(&year) => year,
        2 => year + if year < 69 { 2000 } else { 1900 },
        _ => return None,
    };
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// Seconds since midnight in UTC.
fn read_time(text: &str) -> Option<f64> {
    let (clock, rest) = text
        .split_at(text.find(|letter: char| !letter.is_ascii_digit() && !":.,".contains(letter)).unwrap_or(text.len()));
    let mut parts = clock.splitn(3, ':');
    let (hour, minute) = (parts.next()?.parse::<u8>().ok()?, parts.next()?.parse::<u8>().ok()?);
    let second =
        parts.next().map_or(Some(0.0), |text| text.parse::<f64>().or_else(|_| text.replace(',', ".").parse()).ok())?;
    let rest = rest.trim_start();
    let half = ["am", "pm"].iter().position(|half| rest.get(..2).is_some_and(|own| own.eq_ignore_ascii_case(half)));
    let (hour, zone) = half.map_or((hour, rest), |half| (hour % 12 + 12 * half as u8, rest[2..].trim_start()));
    let offset = match ["Z", "UTC", "GMT"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone) {
        "" => 0.0,
        signed => {
            let digits = signed.strip_prefix(['+', '-'])?.replace(':', "");
            let (hours, minutes) = digits.split_at_checked(digits.len().min(2))?;
            let seconds = f64::from(hours.parse::<u8>().ok()?) * 3600.0
                + if minutes.is_empty() { 0.0 } else { f64::from(minutes.parse::<u8>().ok()?) * 60.0 };
            if signed.starts_with('-') { -seconds } else { seconds }
        }
    };
    (hour <= 24 && minute < 60 && second < 61.0)
        .then(|| f64::from(hour) * 3600.0 + f64::from(minute) * 60.0 + second - offset)
}

/// Whether a cell names its zone, so that its time is in UTC and not as it reads.
pub(super) fn has_zone(cell: &str) -> bool {
    cell.split_once(':').is_some_and(|(_, rest)| rest.contains(['Z', '+', '-', 'U', 'G']))
}

pub(super) fn civil(milliseconds: f64) -> Option<DateTime> {
    Some(Offset::UTC.to_datetime(Timestamp::from_millisecond(milliseconds.round() as i64).ok()?))
}

pub(super) fn epoch(time: DateTime) -> f64 {
    SignedDuration::as_millis_f64(&time.duration_since(EPOCH))
}
