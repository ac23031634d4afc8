//! The screens of each dialog are prepared once, for all the pages that show it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use shared::item::Item;
use shared::screen::Screen;

/// A screen as a page gets it.
#[derive(Clone)]
pub struct Prepared {
    pub screen: Screen,
    /// More effort would colour more of it.
    pub is_unfinished: bool,
}

struct CachedScreen {
    /// A patch makes a new item, and so a new entry.
    item: Weak<Item>,
    prepared: OnceLock<Prepared>,
    coloured: OnceLock<Screen>,
}

#[derive(Default)]
pub struct ScreenCache(Mutex<Vec<Arc<CachedScreen>>>);

impl ScreenCache {
    pub fn get_or_prepare(&self, item: &Arc<Item>, prepare: impl FnOnce() -> Prepared) -> Prepared {
        self.entry(Arc::downgrade(item)).prepared.get_or_init(prepare).clone()
    }

    pub fn get_or_colour(&self, item: &Arc<Item>, colour: impl FnOnce() -> Screen) -> Screen {
        self.entry(Arc::downgrade(item)).coloured.get_or_init(colour).clone()
    }

    pub fn forget_unused(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|entry| entry.item.strong_count() > 0);
    }

    fn entry(&self, item: Weak<Item>) -> Arc<CachedScreen> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = entries.iter().find(|entry| entry.item.ptr_eq(&item)) {
            return Arc::clone(entry);
        }
        Arc::clone(entries.push_mut(Arc::new(CachedScreen {
            item,
            prepared: OnceLock::new(),
            coloured: OnceLock::new(),
        })))
    }
}
