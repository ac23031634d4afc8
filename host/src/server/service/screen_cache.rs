//! The screen of each dialog is prepared once, for all the pages that show it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use shared::item::Item;
use shared::prepare::Parts;
use shared::screen::Screen;

pub struct Prepared {
    pub screen: Arc<Screen>,
    pub parts: Parts,
}

struct CachedScreen {
    /// A patch makes a new item, and so a new entry.
    item: Weak<Item>,
    prepared: OnceLock<Arc<Prepared>>,
}

#[derive(Default)]
pub struct ScreenCache(Mutex<Vec<Arc<CachedScreen>>>);

impl ScreenCache {
    pub fn get_or_prepare(&self, item: &Arc<Item>, prepare: impl FnOnce() -> Prepared) -> Arc<Prepared> {
        Arc::clone(self.entry(Arc::downgrade(item)).prepared.get_or_init(|| Arc::new(prepare())))
    }

    pub fn forget_unused(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|entry| entry.item.strong_count() > 0);
    }

    fn entry(&self, item: Weak<Item>) -> Arc<CachedScreen> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = entries.iter().find(|entry| entry.item.ptr_eq(&item)) {
            return Arc::clone(entry);
        }
        Arc::clone(entries.push_mut(Arc::new(CachedScreen { item, prepared: OnceLock::new() })))
    }
}
