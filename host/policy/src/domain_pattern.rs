//! The patterns of `WebFetch(domain:…)`.

use crate::text_pattern::TextPattern;

/// `*` is any host. `*.example.com` is any subdomain, and not the apex. Any other wildcard stays inside one label.
pub fn fits(specifier: &str, host: &str) -> bool {
    let Some(pattern) = specifier.strip_prefix("domain:") else { return false };
    let pattern = pattern.trim().trim_end_matches('.').to_lowercase();
    if pattern == "*" {
        return true;
    }
    let parent_domain = pattern.strip_prefix("*.");
    let name = as_in_a_url(parent_domain.unwrap_or(&pattern));

    let wanted: Vec<&str> = name.rsplit('.').collect();
    let labels: Vec<&str> = host.rsplit('.').collect();
    let depth_fits = if parent_domain.is_some() { labels.len() > wanted.len() } else { labels.len() == wanted.len() };
    depth_fits && wanted.iter().zip(labels).all(|(wanted, label)| TextPattern::new(wanted).fits(label))
}

/// For a restriction, which is taken as it was meant where it names an address or a bare host.
pub fn fits_widely(specifier: &str, host: &str) -> bool {
    let named = specifier.strip_prefix("domain:").unwrap_or(specifier);
    let named = named.split_once("://").map_or(named, |(_, rest)| rest);
    fits(&format!("domain:{}", named.split('/').next().unwrap_or(named)), host)
}

/// The call's host comes from a parsed URL, so a rule's must be spelled the same way, in Punycode for one.
fn as_in_a_url(name: &str) -> String {
    match url::Host::parse(name) {
        Ok(host) => host.to_string(),
        Err(_) => name.to_owned(),
    }
}
