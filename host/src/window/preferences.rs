//! Small files of what the person has chosen. They are in the state folder, where the program runs.

use std::io::Write;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    #[serde(flatten)]
    value: T,
}

pub fn read<T: DeserializeOwned>(name: &str) -> Option<T> {
    let stored: Stored<T> = serde_json::from_slice(&std::fs::read(name).ok()?).ok()?;
    (stored.version == VERSION).then_some(stored.value)
}

pub fn write(name: &str, value: impl Serialize) {
    let save = || -> anyhow::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(".")?;
        file.write_all(&serde_json::to_vec(&Stored { version: VERSION, value })?)?;
        Ok(file.persist(name).map(drop)?)
    };
    if let Err(error) = save() {
        eprintln!("{name} could not be saved: {error}");
    }
}
