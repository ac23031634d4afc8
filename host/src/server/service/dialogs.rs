//! What a caller does with a dialog: opens it, waits on it, patches it and lists it. None of this can answer one.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use shared::answer::{Answer, Unsent};
use shared::id::DialogId;
use shared::intake::{self, Intake};
use shared::item::{Item, Listing};

use super::admission::Admitted;
use super::state::Service;
use crate::base::caller_env::CallerEnv;
use crate::base::error::{Error, ErrorKind};
use crate::base::home::{Address, Home};
use crate::base::replies::{Cancelled, DialogSummary, HistoryEntry, Origin, Patched, RunningHost};
use crate::base::wire::{self, NewItem, WaitRequest};
use crate::base::{time, tokens};
use crate::permissions::{Caller, Permissions};
use crate::server::broker::{BrokerError, Canceller, Pending, Replaced, WaitUpdate};
use crate::server::handle::{InFlight, WaitFor};
use crate::store::journal::{JournalWriter, Record, Trust};

/// A caller's wait on a dialog. Dropping it before its end tells the broker that the caller has left.
pub struct Wait {
    service: Arc<Service>,
    updates: InFlight<WaitUpdate>,
}

/// What became of a request that came as JSON.
pub enum Opened {
    /// The permission rules decided it, and nobody is asked.
    Ruled(Box<Answer>),
    Asked(Wait),
}

/// How a wait ends.
pub enum WaitEnd {
    TimedOut(Pending),
    Answer(Box<Answer>),
}

impl Wait {
    pub async fn next(&mut self) -> Result<WaitUpdate, Error> {
        match self.updates.next().await.map_err(|error| self.service.explain(error))? {
            WaitUpdate::Answer(answer) if !answer.is_answered() => {
                self.service.blocking(|service| WaitUpdate::Answer(service.with_unsent_selection(answer))).await
            }
            update => Ok(update),
        }
    }

    pub async fn end(mut self) -> Result<WaitEnd, Error> {
        loop {
            match self.next().await? {
                WaitUpdate::Waiting(_) => {}
                WaitUpdate::TimedOut(pending) => return Ok(WaitEnd::TimedOut(pending)),
                WaitUpdate::Answer(answer) => return Ok(WaitEnd::Answer(answer)),
            }
        }
    }
}

impl Service {
    /// For a command, which has read and checked its request, and has asked the permission rules itself.
    pub async fn wait_for_command(self: &Arc<Self>, request: WaitRequest) -> Result<Wait, Error> {
        let WaitRequest { id, opens, after, timeout, caller_env } = request;
        self.remember_env(&caller_env);
        let wait_for = WaitFor { after, timeout };
        match opens {
            Some(new) => self.submit(id, new, Trust::Token, caller_env, wait_for).await,
            None => Ok(self.wait(id, wait_for, Some(caller_env))),
        }
    }

    /// For a caller that sends a request's JSON as it is.
    pub async fn open(self: &Arc<Self>, json: Vec<u8>, trust: Trust, wait_for: WaitFor) -> Result<Opened, Error> {
        let id = tokens::dialog_id();
        let asked_id = id.clone();
        let (Intake { request, mut warnings }, ruled) =
            self.blocking(move |service| service.read_and_judge(&asked_id, &json, trust)).await??;
        if let Some(mut answer) = ruled {
            answer.warnings.append(&mut warnings);
            return Ok(Opened::Ruled(Box::new(answer)));
        }
        let new = NewItem::new(Item::Dialog(request), warnings);
        self.submit(id, new, trust, self.default_env(), wait_for).await.map(Opened::Asked)
    }

    /// Gives the request, ready to be shown, and the answer of the permission rules if they decide it.
    fn read_and_judge(&self, id: &DialogId, json: &[u8], trust: Trust) -> Result<(Intake, Option<Answer>), Error> {
        let mut intake = intake::request(json)?;
        if intake.request.permission().is_some() && trust == Trust::Anonymous {
            let advice =
                "a prompt can save rules, so send `Authorization: Bearer <token>`, or use `agent-interact dialog`";
            return Err(Error::new(ErrorKind::Forbidden, "A permission request needs the token", advice));
        }
        let caller = Caller { reads_files: false, takes_edits: true, takes_note: true, enforces_mode: false };
        let ruled = Permissions::new(&self.home).decide(id, &mut intake.request, caller);
        Ok((intake, ruled))
    }

    pub(super) async fn submit(
        self: &Arc<Self>,
        id: DialogId,
        NewItem { item, warnings, bound, shown_files, page_file, project, origin, gate }: NewItem,
        trust: Trust,
        caller_env: CallerEnv,
        wait_for: WaitFor,
    ) -> Result<Wait, Error> {
        let _stay = self.broker.stay();
        let admit = move |service: &Self| {
            let (item, warnings) = service.admit(item, warnings, &caller_env)?.into_parts();
            let project = project.or_else(|| item.source()?.project.clone()).or(Some(String::new()));
            let session = item.request().and_then(|request| request.permission()?.session.clone()).or(origin.session);
            let origin = Origin { session, ..origin };
            let record = Record::new(id, item, trust, caller_env, time::now());
            let mut record = Record { warnings, bound, shown_files, page_file, project, origin, gate, ..record };
            service.target_of(record.review(), record.page_file.as_ref())?;
            record.round = service.round_of(&record)?;
            // An inbox that had to wait for this screen would not hear of other dialogs meanwhile.
            if record.item.is_heavy() {
                service.prepared(&record);
            }
            Ok::<_, Error>(record)
        };
        let record = self.blocking(admit).await??;
        self.prepare_in_background(record.clone());
        Ok(Wait { service: Arc::clone(self), updates: self.broker.submit(record, wait_for) })
    }

    /// So that the screen is ready by the time that its window has started.
    fn prepare_in_background(self: &Arc<Self>, record: Record) {
        let service = Arc::clone(self);
        tokio::task::spawn_blocking(move || service.prepared(&record));
    }

    pub fn wait(self: &Arc<Self>, id: DialogId, wait_for: WaitFor, caller_env: Option<CallerEnv>) -> Wait {
        Wait { service: Arc::clone(self), updates: self.broker.wait(id, wait_for, caller_env) }
    }

    pub async fn cancel(self: &Arc<Self>, id: DialogId) -> Result<Cancelled, Error> {
        if !self.broker.cancel(id.clone(), Canceller::Caller).await? {
            return Ok(Cancelled::default());
        }
        let answer = self.blocking(move |service| service.journal.done(&id)?.answer().cloned()).await?;
        let (draft, messages) = answer.map(|answer| (answer.draft, answer.messages)).unwrap_or_default();
        Ok(Cancelled { cancelled: true, draft: draft.map(|draft| Unsent::clone(&draft)), messages })
    }

    pub async fn patch(self: &Arc<Self>, id: &DialogId, patch: Vec<u8>) -> Result<Patched, Error> {
        let patch = Arc::new(patch);
        loop {
            let record = self.broker.open_record(id.clone()).await.map_err(|error| self.explain(error))?;
            let (old, patch) = (Arc::clone(&record), Arc::clone(&patch));
            let (new, mut warnings) = self.blocking(move |service| service.patched(&old, &patch)).await??.into_parts();
            match self.broker.replace(id.clone(), Arc::clone(&record.item), new).await {
                // Another patch came first, and this one now goes on top of it.
                Err(BrokerError::Outdated) => {}
                Err(error) => return Err(self.explain(error)),
                Ok(Replaced { unsaved, messages }) => {
                    warnings.extend(unsaved);
                    return Ok(Patched { patched: true, dialog_id: id.clone(), warnings, messages });
                }
            }
        }
    }

    fn patched(&self, old: &Record, patch: &[u8]) -> Result<Admitted, Error> {
        let mut item = Item::clone(&old.item);
        let Some(request) = item.request_mut() else {
            let advice = "send it a message with `agent-interact window write`, or show a new one";
            return Err(Error::new(ErrorKind::Conflict, "A dialog of type window cannot be patched", advice));
        };
        let intake = intake::patch(request, patch)?;
        *request = intake.request;
        self.admit(item, intake.warnings, &old.caller_env)
    }

    /// Whether this is the secret part of the dialog's `href`.
    pub async fn has_ticket(self: &Arc<Self>, id: DialogId, ticket: &str) -> Result<bool, Error> {
        let record = self.blocking(move |service| service.shown_or_ended(&id)).await?;
        Ok(record.is_some_and(|record| tokens::matches(ticket, &record.ticket)))
    }

    /// What a caller is told of a dialog that is still open.
    pub fn describe_pending(&self, pending: Pending) -> wire::Pending {
        let Pending { id, in_browser, deferred, after, stays_open, gate, warnings, messages, ticket: _ } = pending;
        let url = in_browser.then(|| wire::link(self.callers.public_url().as_deref(), self.address.port, &id));
        wire::Pending { id, url, deferred, after, stays_open, gate, warnings, messages }
    }

    pub fn open_dialogs(&self) -> Vec<DialogSummary> {
        let snapshot = self.broker.snapshot();
        let dialogs = snapshot.open_records().filter(|record| record.listing() == Listing::Dialogs);
        dialogs.map(|record| record.summary()).collect()
    }

    pub fn history(&self, search: &str, limit: usize) -> Vec<HistoryEntry> {
        self.journal.history(search, limit).iter().map(Record::history_entry).collect()
    }

    pub fn status(&self) -> RunningHost {
        let dialogs =
            self.broker.snapshot().open_records().filter(|record| record.listing() == Listing::Dialogs).count();
        host_status(&self.home, &self.address, dialogs, self.pages.load(Ordering::Relaxed))
    }

    /// A dialog that the broker does not know may have a record that cannot be read.
    fn explain(&self, error: BrokerError) -> Error {
        match error {
            BrokerError::UnknownDialog(id) => JournalWriter::new(self.journal.clone()).why_unknown(&id),
            other => other.into(),
        }
    }
}

pub fn host_status(home: &Home, address: &Address, dialogs: usize, pages: usize) -> RunningHost {
    RunningHost {
        port: address.port,
        active_dialogs: dialogs,
        connected_clients: pages,
        pid: address.pid,
        version: wire::VERSION.to_owned(),
        token_file: home.token_file().to_string_lossy().into_owned(),
    }
}
