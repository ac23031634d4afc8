//! The sites that a picture or a live page may reach. Any other is held until the person allows it.

use std::collections::BTreeSet;
use std::io;

use shared::item::Item;
use shared::node::{Image, Resource};
use shared::problem::{Pointer, Problem};
use shared::site::Site;

use super::state::Service;
use crate::base::caller_env::CallerEnv;
use crate::store::allowed_sites;
use crate::store::journal::Record;

impl Service {
    /// Tells the caller what will be held.
    pub(super) fn held_sites(&self, item: &Item, caller_env: &CallerEnv) -> Vec<Problem> {
        let mut addresses = addresses_in(item);
        if !addresses.is_empty() {
            let allowed = self.callers.allowed_sites(caller_env);
            addresses.retain(|(_, site)| site.as_ref().is_none_or(|site| !allowed.contains(site)));
        }
        let warning = |(at, site): (Pointer, Option<Site>)| {
            let site = site.as_ref().map_or("it", Site::as_str);
            Problem::new(&at, format!("what this loads from the network is held until the person allows {site}"))
        };
        addresses.into_iter().take(shared::limits::WARNINGS).map(warning).collect()
    }

    /// Those that the user has allowed for good. It reads the disk, if the item could reach any.
    pub fn allowed_sites(&self, record: &Record) -> BTreeSet<Site> {
        let has_page = record.item.window().is_some() || record.review().is_some_and(|review| review.page.is_some());
        let may_reach_any = has_page || !addresses_in(&record.item).is_empty();
        if may_reach_any { self.callers.allowed_sites(&record.caller_env) } else { BTreeSet::new() }
    }

    pub fn allow_for_good(&self, record: &Record, sites: &[Site]) -> io::Result<()> {
        allowed_sites::add(&self.callers.home(&record.caller_env), sites)
    }
}

/// Of a page, these are only the sites that its text names. What its scripts reach is known as they run.
fn addresses_in(item: &Item) -> Vec<(Pointer, Option<Site>)> {
    match item {
        Item::Dialog(request) | Item::Job(request) => {
            let remote = |(at, resource): (Pointer, Resource)| match resource {
                Resource::Picture(Image { src, .. }) if !src.is_empty() => Some((at.key("src"), Site::of_url(&src))),
                Resource::Picture(_) | Resource::Data(_) => None,
            };
            request.resources().into_iter().filter_map(remote).collect()
        }
        Item::Window(window) => {
            let words = window.html.split(|letter: char| letter.is_whitespace() || "\"'`()<>=".contains(letter));
            let sites: BTreeSet<Site> = words.filter_map(Site::of_url).collect();
            sites.into_iter().map(|site| (Pointer::root().key("html"), Some(site))).collect()
        }
    }
}
