//! The wall clock. Deadlines are stored, and must hold across restarts, so a monotonic one would not do.

use std::time::{SystemTime, UNIX_EPOCH};

/// Milliseconds: since the epoch, or between two moments.
pub type Millis = u64;

pub const SECOND: Millis = 1000;
pub const MINUTE: Millis = 60 * SECOND;
pub const DAY: Millis = 24 * 3600 * SECOND;

pub fn this_year() -> i16 {
    jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).year()
}

pub fn now() -> Millis {
    of(SystemTime::now())
}

pub fn of(time: SystemTime) -> Millis {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

/// Reads a number of seconds, such as `30` or `0.5`.
pub fn parse_seconds(text: &str) -> Result<Millis, String> {
    let most = shared::limits::SECONDS;
    match text.trim().parse::<f64>() {
        Ok(seconds) if (0.0..=f64::from(most)).contains(&seconds) => Ok((seconds * 1000.0).ceil() as Millis),
        _ => Err(format!("must be a number of seconds from 0 to {most}")),
    }
}

/// Reads a length of time, such as `45m` or `1h30m`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Millis, String> {
    let seconds = text.parse::<jiff::SignedDuration>().map(|duration| duration.as_secs_f64().to_string());
    parse_seconds(seconds.as_deref().unwrap_or(text))
}
