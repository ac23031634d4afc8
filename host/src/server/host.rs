//! The host's life: it takes the lock and a port, serves until the broker says to exit, and goes.

use std::fs::File;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use super::callers::Callers;
use super::service::{self, Service};
use super::surface::{Pushes, WindowSecrets};
use super::{effects, http};
use crate::base::error::Error;
use crate::base::home::{Address, Home};
use crate::base::replies::RunningHost;
use crate::base::settings::{Linger, Settings};
use crate::base::{platform, tokens};
use crate::store::journal::Journal;

/// A host that has its lock and its port, and is not serving yet.
pub struct Host {
    lock: File,
    listener: TcpListener,
    address: Address,
    token: String,
    home: Home,
    settings: Settings,
}

pub enum Start {
    /// A command has spawned it, and is about to call.
    ByCommand,
    /// By `start --foreground`, which it obeys itself.
    Foreground { linger: Option<Linger> },
}

impl Host {
    /// None if another host has the lock.
    pub fn claim(home: Home, settings: Settings) -> Result<Option<Self>, Error> {
        let unwritable = |error: io::Error| {
            let advice = format!("{}: {error}; make it writable, or set AGENT_INTERACT_HOME", home.state.display());
            Error::internal("The state folder cannot be written", advice)
        };
        let no_port = |error: io::Error| Error::internal("The host cannot listen on 127.0.0.1", error);
        let Some(lock) = home.lock().map_err(unwritable)? else { return Ok(None) };
        let token = home.ensure_token().map_err(unwritable)?;
        let listener = listen(settings.port, home.address().map(|last| last.port)).map_err(no_port)?;
        let port = listener.local_addr().map_err(no_port)?.port();
        let address = Address { version: 1, port, pid: std::process::id(), instance: tokens::new() };
        home.publish(&address).map_err(unwritable)?;
        Ok(Some(Self { lock, listener, address, token, home, settings }))
    }

    pub fn status(&self) -> RunningHost {
        let dialogs = Journal::new(&self.home, self.settings.history).dialog_summaries().len();
        service::host_status(&self.home, &self.address, dialogs, 0)
    }

    /// Serves until the host is idle or stopped.
    pub fn serve(self, start: Start) -> io::Result<()> {
        let Self { lock, listener, address, token, home, settings } = self;
        platform::return_large_buffers();
        let window_secrets = WindowSecrets::default();
        let callers = Callers::new(&home, &settings);
        let (broker, broker_thread) =
            effects::start(&home, &settings, callers.clone(), &address, window_secrets.clone());
        let service = Arc::new(Service::new(broker, window_secrets, home, settings, callers, address, token));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            if let Start::Foreground { linger } = start {
                // This fails only if the host is exiting already, and then there is nothing to serve.
                let _ = service.start(linger, service.default_env()).await;
            }
            tokio::spawn(Arc::clone(&service).free_memory_as_dialogs_end());
            tokio::spawn(Arc::clone(&service).watch_shown_files());
            http::serve(tokio::net::TcpListener::from_std(listener)?, service).await;
            io::Result::Ok(())
        })?;
        runtime.shutdown_background();
        let ended = broker_thread.join().map_err(|_| io::Error::other("the broker failed"));
        drop(lock);
        ended.map(Pushes::finish)
    }
}

/// The last port comes before a free one, because a paired browser knows the host by its port.
fn listen(wanted: u16, last: Option<u16>) -> io::Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let known = [Some(wanted), last].into_iter().flatten().filter(|port| *port != 0).find_map(|port| bind(port).ok());
    let listener = known.map_or_else(|| bind(0), Ok)?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}
