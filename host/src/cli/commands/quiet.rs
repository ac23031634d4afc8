//! `quiet`: Do Not Disturb. It starts no host.

use crate::base::error::Error;
use crate::base::replies::QuietState;
use crate::base::time::{self, Millis};
use crate::client::Client;
use crate::store::quiet::{self, NO_END};

/// The time at which the quiet is to end.
pub fn parse_end(text: &str) -> Result<Millis, String> {
    match text.to_lowercase().as_str() {
        "off" => Ok(0),
        "on" => Ok(NO_END),
        duration => time::parse_duration(duration)
            .map(|duration| time::now() + duration)
            .map_err(|_| "must be a length of time such as 90s, 45m or 2h, or on, or off".to_owned()),
    }
}

pub fn run(client: &Client, until: Option<Millis>) -> Result<QuietState, Error> {
    if let Some(until) = until {
        client.set_quiet(until)?;
    }
    let until = Some(quiet::until(&client.home)).filter(|until| *until > time::now());
    Ok(QuietState { quiet: until.is_some(), until: until.filter(|until| *until != NO_END) })
}
