//! Adds to `allowed_sites` in the user's settings, and leaves the rest of that file as it is.

use std::io;

use shared::site::Site;
use toml_edit::{Array, value};

use crate::base::home::Home;
use crate::base::settings::{ALLOWED_SITES, sites_in};
use crate::base::toml;

pub fn add(home: &Home, sites: &[Site]) -> io::Result<()> {
    let path = home.settings_file();
    let broken = |error: String| io::Error::other(format!("{}: {error}", path.display()));
    let mut document = toml::read(&path).map_err(broken)?.unwrap_or_default();
    let entry = document.entry(ALLOWED_SITES).or_insert(value(Array::new()));
    if let Some(text) = entry.as_str() {
        *entry = value(sites_in(text).map_err(broken)?.iter().map(Site::as_str).collect::<Array>());
    }
    let list = entry.as_array_mut().ok_or_else(|| broken(format!("{ALLOWED_SITES} must be a list")))?;
    for site in sites {
        if !list.iter().any(|listed| listed.as_str() == Some(site.as_str())) {
            list.push(site.as_str());
        }
    }
    toml::replace(&path, &document)
}
