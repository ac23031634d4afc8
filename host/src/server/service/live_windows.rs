//! What an agent does with a live window. The broker keeps one as it does a dialog; here is its console.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use shared::id::DialogId;
use shared::intake::{self, WindowCommand};
use shared::item::Item;
use shared::limits;
use shared::problem::Problem;

use super::admission::Admitted;
use super::dialogs::WaitEnd;
use super::state::Service;
use crate::base::error::{Error, ErrorKind};
use crate::base::replies::{ShownWindow, WindowEvents, WindowSummary};
use crate::base::time::Millis;
use crate::base::tokens;
use crate::base::wire::NewItem;
use crate::permissions::Permissions;
use crate::preview::folder;
use crate::server::broker::Canceller;
use crate::server::handle::WaitFor;
use crate::store::blobs;
use crate::store::console::{Author, Window};
use crate::store::journal::{Record, Trust};

/// How long `set-coord` waits for a window that is still opening.
const OPENING: Duration = Duration::from_secs(8);
const NO_WAIT: WaitFor = WaitFor { after: None, timeout: Some(0) };

impl Service {
    pub async fn show_window(self: &Arc<Self>, json: &[u8]) -> Result<ShownWindow, Error> {
        let (show, warnings) = intake::live_window(json)?;
        let new = NewItem::new(Item::Window(show.into()), warnings);
        let wait = self.submit(tokens::dialog_id(), new, Trust::Token, self.default_env(), NO_WAIT).await?;
        Ok(match wait.end().await? {
            WaitEnd::TimedOut(pending) => self.describe_pending(pending).into_answer("").into(),
            WaitEnd::Answer(answer) => (*answer).into(),
        })
    }

    pub fn open_windows(&self) -> Vec<WindowSummary> {
        self.broker.snapshot().open_records().filter_map(|record| record.window_summary()).collect()
    }

    pub fn is_open(&self, id: &DialogId) -> bool {
        self.shown(id).is_some_and(|record| record.is_open())
    }

    /// One that is open, or has ended.
    pub fn window(&self, id: &DialogId) -> Result<Window, Error> {
        let record = self.shown_or_ended(id).filter(|record| record.item.window().is_some());
        let record = record.ok_or_else(|| Error::unknown_window(&id.callback_id()))?;
        Ok(Window { record, console: self.consoles.of(id, &self.journal, |other| self.is_open(other))? })
    }

    /// Gives the message's number. With a `key`, sending it again adds nothing.
    pub async fn write(self: &Arc<Self>, window: &Window, message: Value, key: Option<&str>) -> Result<u64, Error> {
        let id = &window.record.id;
        let command = WindowCommand::of(&message)?;
        if command == Some(WindowCommand::Move) && window.record.is_open() {
            self.require_movable(window).await?;
        }
        // No await lies between this look and the line, so no line can come after the event of the closing.
        self.require_open(id)?;
        let seq = window.console.append(Author::Agent, message, false, key.map(|key| format!("agent {key}")))?;
        if command == Some(WindowCommand::Close) {
            // This fails only as the host exits, which closes the window too.
            let _ = self.broker.cancel(id.clone(), Canceller::Caller).await;
        }
        Ok(seq)
    }

    fn require_open(&self, id: &DialogId) -> Result<(), Error> {
        let advice = "`window wait` and `window read` still give what it sent; show a new one to go on";
        if self.is_open(id) { Ok(()) } else { Err(Error::new(ErrorKind::Conflict, "The window has closed", advice)) }
    }

    /// Starts the page again, from its file if it has one. Gives the warnings.
    pub async fn reload(self: &Arc<Self>, window: &Window) -> Result<Vec<Problem>, Error> {
        let record = Arc::clone(&window.record);
        self.require_open(&record.id)?;
        let (id, old) = (record.id.clone(), Arc::clone(&record.item));
        let (new, warnings) = self.blocking(move |service| service.read_again(&record)).await??.into_parts();
        self.broker.replace(id, old, new).await?;
        window.console.state.send_modify(|state| state.reloads += 1);
        Ok(warnings)
    }

    fn read_again(&self, record: &Record) -> Result<Admitted, Error> {
        let mut item = Item::clone(&record.item);
        if let (Item::Window(window), Some(file)) = (&mut item, &record.page_file) {
            let permissions = Permissions::new(&self.callers.home(&record.caller_env));
            let name = file.path.file_name().unwrap_or_default().to_string_lossy();
            let read =
                folder::find(file, &name, &permissions).and_then(|path| blobs::read(&path, limits::PAGE_BYTES as u64));
            let unreadable = |cause| {
                Error::invalid(
                    "The page cannot be read",
                    format!("{}: {cause}; the window stays as it is", file.path.display()),
                )
            };
            window.html = intake::text(&read.map_err(unreadable)?)?;
        }
        self.admit(item, Vec::new(), &record.caller_env)
    }

    async fn require_movable(self: &Arc<Self>, window: &Window) -> Result<(), Error> {
        let placed = self.wait(window.record.id.clone(), NO_WAIT, None).end().await;
        let has_window = matches!(placed, Ok(WaitEnd::TimedOut(pending)) if !pending.in_browser);
        let mut console = window.console.state.subscribe();
        if has_window {
            let _ = tokio::time::timeout(OPENING, console.wait_for(|state| state.viewer.is_some())).await;
        }
        if console.borrow().viewer.is_some_and(|viewer| viewer.movable) {
            return Ok(());
        }
        let advice = "a browser's tab cannot be moved, nor a window under Wayland, nor one that is not on screen; \
            it stays where it is";
        Err(Error::new(ErrorKind::Conflict, "set-coord cannot be done here", advice))
    }

    /// Waits for the waking messages after number `after`, or else after the cursor. It does not move the cursor.
    pub async fn peek_events(
        &self,
        window: &Window,
        after: Option<u64>,
        timeout: Option<Millis>,
    ) -> Result<WindowEvents, Error> {
        let after = after.unwrap_or(window.console.state.borrow().cursor);
        let timeout = timeout.map_or(Duration::MAX, Duration::from_millis);
        let _ = tokio::time::timeout(timeout, self.until_woken(window, after)).await;
        Ok(self.window(&window.record.id)?.events_after(after))
    }

    /// As `peek_events`, and notes that they have been read.
    pub async fn take_events(
        &self,
        window: &Window,
        after: Option<u64>,
        timeout: Option<Millis>,
    ) -> Result<WindowEvents, Error> {
        let after = after.unwrap_or(window.console.state.borrow().cursor);
        let taken = self.peek_events(window, Some(after), timeout).await?;
        if !taken.events.is_empty() {
            // If this fails, the events come again, which loses nothing.
            let _ = window.console.move_cursor(after, taken.next);
        }
        Ok(taken)
    }

    async fn until_woken(&self, window: &Window, after: u64) {
        let mut console = window.console.state.subscribe();
        let mut snapshots = self.broker.snapshots();
        while self.is_open(&window.record.id) && !console.borrow_and_update().after(after).iter().any(|line| line.wakes)
        {
            tokio::select! {
                _ = console.changed() => {}
                changed = snapshots.changed() => if changed.is_err() { return },
            }
        }
    }
}
