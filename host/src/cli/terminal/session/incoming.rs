//! What comes to the terminal from the host.

use shared::answering::{Event, Front, Millis, STILL};
use shared::id::DialogId;
use shared::protocol::page::{PressResult, ShownDialog, ToHost, ToPage};

use super::{Exit, Session};
use crate::base::error::Error;
use crate::cli::terminal::dialog::Dialog;
use crate::cli::terminal::list::HISTORY_LINES;
use crate::client::{FromHost, PageSocket};

/// The inbox shows how a dialog has ended for at least this long.
const SHORTEST_NOTICE: Millis = 2_000;

impl Session {
    pub(super) fn on_host(&mut self, message: FromHost) -> Result<(), Error> {
        match message {
            FromHost::Connected(socket) => self.socket = Some(*socket),
            FromHost::Ping => self.socket.as_mut().map_or((), PageSocket::pong),
            FromHost::Message(message) => self.on_page_message(*message),
            FromHost::Failed(error) => return Err(error),
            FromHost::Lost => {
                self.socket = None;
                for dialog in &mut self.dialogs {
                    dialog.on_connection(false);
                }
            }
        }
        Ok(())
    }

    fn change(&mut self, id: &DialogId, change: impl FnOnce(&mut Dialog)) {
        if let Some(place) = self.place_of(id) {
            change(&mut self.dialogs[place]);
        }
    }

    fn is_in_front(&self, id: &DialogId) -> bool {
        matches!(&self.front, Front::Dialog(front) if front == id)
    }

    fn on_page_message(&mut self, message: ToPage) {
        match message {
            ToPage::Welcome { open, .. } => self.on_welcome(&open),
            ToPage::Show(shown) => self.on_shown(*shown),
            ToPage::Status { id, status } => {
                let mut is_back = status.deferred.is_none() && self.only.is_none();
                self.change(&id, |dialog| {
                    is_back &= std::mem::replace(&mut dialog.shown.status, status).deferred.is_some()
                });
                if is_back {
                    self.offer(&id);
                }
            }
            ToPage::Draft { id, draft } => self.change(&id, |dialog| dialog.on_draft(*draft)),
            ToPage::DraftSaved { id, result } => self.change(&id, |dialog| dialog.on_draft_saved(result)),
            ToPage::Validated { id, errors } => self.change(&id, |dialog| dialog.on_validated(errors)),
            ToPage::Pressed { id, result } => {
                let is_invalid = matches!(result, PressResult::Invalid(_));
                self.change(&id, |dialog| dialog.on_pressed(result));
                if is_invalid && self.is_in_front(&id) {
                    self.with_front(|controls, dialog, _| controls.go_to_first_error(dialog));
                }
            }
            ToPage::Closed { id } => self.on_closed(&id),
            ToPage::HistoryChanged => self.ask_for_history(),
            ToPage::History { lines, .. } => self.list.history = lines,
            ToPage::Browsers(browsers) => self.list.browsers = Some(browsers),
            _ => {}
        }
    }

    fn ask_for_history(&mut self) {
        if self.only.is_none() {
            self.send(&ToHost::History { search: String::new(), limit: HISTORY_LINES });
        }
    }

    fn on_welcome(&mut self, open: &[DialogId]) {
        for id in self.dialogs.iter().map(|dialog| dialog.shown.id.clone()).collect::<Vec<_>>() {
            self.change(&id, |dialog| dialog.on_connection(true));
            if open.contains(&id) { self.change(&id, Dialog::on_still_open) } else { self.on_closed(&id) }
        }
        if self.only.is_some() && open.is_empty() && self.dialogs.is_empty() {
            self.exit = Some(Exit::Done);
        }
        self.ask_for_history();
    }

    fn on_shown(&mut self, shown: ShownDialog) {
        let (id, now) = (shown.id.clone(), self.now());
        let Some(place) = self.place_of(&id) else {
            self.dialogs.push(Dialog::new(shown, now));
            return self.offer(&id);
        };
        let has_changed = shown.revision != self.dialogs[place].shown.revision;
        self.dialogs[place].on_shown_again(shown, now);
        if has_changed && self.is_in_front(&id) {
            self.tell(Event::Changed);
        }
    }

    /// Someone who is reading gives no sign of that, so a notice that another dialog would follow stays for longer.
    fn on_closed(&mut self, id: &DialogId) {
        let now = self.now();
        self.change(id, |dialog| dialog.on_closed(now));
        let at_least = match self.dialogs.len() {
            _ if self.only.is_some() => 0,
            ..=1 => SHORTEST_NOTICE,
            _ => STILL,
        };
        if self.is_in_front(id) {
            self.tell(Event::Ended { at_least });
        }
    }
}
