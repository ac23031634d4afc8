//! How large the person wants every window's page.

use serde::{Deserialize, Serialize};

use crate::preferences;

const FILE_NAME: &str = "zoom.json";
const PERCENTS: [u32; 10] = [70, 80, 90, USUAL, 110, 125, 150, 175, 200, 250];
const USUAL: u32 = 100;

#[derive(Serialize, Deserialize)]
struct StoredZoom {
    percent: u32,
}

fn percent() -> u32 {
    let stored = preferences::read(FILE_NAME).map(|StoredZoom { percent }| percent);
    stored.filter(|percent| PERCENTS.contains(percent)).unwrap_or(USUAL)
}

pub fn factor() -> f64 {
    f64::from(percent()) / 100.0
}

/// So many steps larger, or with 0, the usual size. Returns the new factor, which holds even if it cannot be saved.
pub fn change(steps: i8) -> f64 {
    let present = percent();
    let place = PERCENTS.partition_point(|known| *known < present).saturating_add_signed(steps.into());
    let percent = if steps == 0 { USUAL } else { PERCENTS[place.min(PERCENTS.len() - 1)] };
    preferences::write(FILE_NAME, StoredZoom { percent });
    f64::from(percent) / 100.0
}
