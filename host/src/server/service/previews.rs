//! The origins of the pages under review. Each is opened when the person first looks, and goes with its review.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::sync::{Arc, MutexGuard, PoisonError};

use shared::dialog::review::Review;
use shared::id::DialogId;
use shared::problem::{Pointer, Refusal};
use tokio::net::TcpListener;

use super::state::Service;
use crate::base::error::Error;
use crate::base::page_file::PageFile;
use crate::permissions::Permissions;
use crate::preview::{PageOrigin, Server, Target, is_address};
use crate::store::journal::Record;

impl Service {
    /// None if it reviews no page.
    pub(super) fn target_of(
        &self,
        review: Option<&Review>,
        file: Option<&PageFile>,
    ) -> Result<Option<Target>, Refusal> {
        let Some(page) = review.and_then(|review| review.page.as_deref()) else { return Ok(None) };
        let refusal = |advice: &str| Refusal::at("The page cannot be reviewed", &Pointer::root().key("page"), advice);
        if let Some(file) = file {
            return Ok(Some(Target::File(file.clone())));
        }
        if !is_address(page) {
            return Err(refusal("the host opens no path; serve the file on localhost, and give its address"));
        }
        match Server::parse(page).map_err(|advice| refusal(&advice))? {
            server if server.port() == self.address.port => {
                Err(refusal("is agent-interact itself; give the port of your own server"))
            }
            server => Ok(Some(Target::Server(server))),
        }
    }

    fn origins(&self) -> MutexGuard<'_, BTreeMap<DialogId, Arc<PageOrigin>>> {
        self.page_origins.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn find_origin(&self, is_it: impl Fn(&PageOrigin) -> bool) -> Option<Arc<PageOrigin>> {
        self.origins().values().find(|origin| is_it(origin)).cloned()
    }

    /// With the listener of one that is new, which is to be served until `close_origin_at_end` returns.
    pub fn open_origin(&self, record: &Record) -> Result<(Arc<PageOrigin>, Option<TcpListener>), Error> {
        let mut origins = self.origins();
        if let Some(origin) = origins.get(&record.id) {
            return Ok((Arc::clone(origin), None));
        }
        let target = self.target_of(record.review(), record.page_file.as_ref())?;
        let target = target.ok_or_else(|| Error::unknown_dialog(record.id.as_str()))?;
        let listen = || {
            let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            listener.set_nonblocking(true)?;
            std::io::Result::Ok((listener.local_addr()?.port(), TcpListener::from_std(listener)?))
        };
        let (port, listener) = listen().map_err(|error| Error::internal("The page gets no port", error))?;
        let permissions = Permissions::new(&self.callers.home(&record.caller_env));
        let origin = Arc::new(PageOrigin::new(target, port, permissions, record.language.words()));
        origins.insert(record.id.clone(), Arc::clone(&origin));
        Ok((origin, Some(listener)))
    }

    pub async fn close_origin_at_end(&self, id: &DialogId) {
        let mut snapshots = self.broker.snapshots();
        let _ = snapshots.wait_for(|snapshot| snapshot.open_records().all(|record| record.id != *id)).await;
        self.origins().remove(id);
    }
}
