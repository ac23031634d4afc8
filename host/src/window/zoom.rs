//! How large the person wants every window's page. It is kept in the state folder, where the program runs.

use std::io::Write;

use serde::{Deserialize, Serialize};

const FILE_NAME: &str = "zoom.json";
const VERSION: u32 = 1;
const PERCENTS: [u32; 10] = [70, 80, 90, USUAL, 110, 125, 150, 175, 200, 250];
const USUAL: u32 = 100;

#[derive(Serialize, Deserialize)]
struct StoredZoom {
    version: u32,
    percent: u32,
}

fn percent() -> u32 {
    let stored = serde_json::from_slice(&std::fs::read(FILE_NAME).unwrap_or_default()).ok();
    let is_known = |stored: &StoredZoom| stored.version == VERSION && PERCENTS.contains(&stored.percent);
    stored.filter(is_known).map_or(USUAL, |stored| stored.percent)
}

pub fn factor() -> f64 {
    f64::from(percent()) / 100.0
}

/// So many steps larger, or with 0, the usual size. Returns the new factor, which holds even if it cannot be saved.
pub fn change(steps: i8) -> f64 {
    let present = percent();
    let place = PERCENTS.partition_point(|known| *known < present).saturating_add_signed(steps.into());
    let percent = if steps == 0 { USUAL } else { PERCENTS[place.min(PERCENTS.len() - 1)] };
    if let Err(error) = save(&StoredZoom { version: VERSION, percent }) {
        eprintln!("the zoom could not be saved: {error}");
    }
    f64::from(percent) / 100.0
}

fn save(zoom: &StoredZoom) -> anyhow::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(".")?;
    file.write_all(&serde_json::to_vec(zoom)?)?;
    file.persist(FILE_NAME)?;
    Ok(())
}
