//! Screens as a page gets them. The quick one of each request is worked out once, for all who ask.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use shared::dialog::Request;
use shared::node::Node;
use shared::prepare::{self, Effort};
use shared::screen::Screen;

use super::App;
use crate::journal::Record;
use crate::live;

/// A screen, and whether more effort would colour more of it.
pub type Prepared = (Screen, bool);

type Cell = Arc<OnceLock<Prepared>>;

#[derive(Default)]
pub struct Screens(Mutex<Vec<(Weak<Request>, Cell)>>);

impl Screens {
    pub(super) fn forget_unshown(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|(request, _)| request.strong_count() > 0);
    }
}

impl App {
    pub(super) fn screen(&self, record: &Record, effort: Effort) -> Prepared {
        let mut screen = record.screen();
        let unfinished =
            prepare::screen(&mut screen, effort, &|node| Some(self.data(node)?.map_err(|(_, advice)| advice)));
        if let Some(Node::Launch(launch)) = screen.nodes.first_mut() {
            launch.href = Some(live::shell_path(record));
        }
        (screen, unfinished)
    }

    pub(super) fn quick_screen(&self, record: &Record) -> Prepared {
        let request = Arc::downgrade(&record.request);
        let mut known = self.screens.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = match known.iter().find(|(own, _)| own.ptr_eq(&request)) {
            Some((_, cell)) => Arc::clone(cell),
            None => Arc::clone(&known.push_mut((request, Arc::default())).1),
        };
        drop(known);
        cell.get_or_init(|| self.screen(record, Effort::Quick)).clone()
    }
}
