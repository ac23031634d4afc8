//! The host's life: it takes the lock and a port, serves until the broker says to exit, and goes.

use std::fs::File;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, mpsc};

use crate::blobs::Blobs;
use crate::broker::{Ask, Broker};
use crate::desk::Desk;
use crate::failure::Failure;
use crate::home::{Address, Home};
use crate::hub::{self, Parts};
use crate::journal::Journal;
use crate::pairing::Pairing;
use crate::present::Presenter;
use crate::remind::Reminder;
use crate::settings::Settings;
use crate::{http, secret, time, wire};

/// A host that has its lock and its port, and is not serving yet.
pub struct Host {
    lock: File,
    listener: TcpListener,
    address: Address,
    token: String,
    home: Home,
    settings: Settings,
}

impl Host {
    /// None if another host has the lock.
    pub fn claim(home: Home, settings: Settings) -> Result<Option<Self>, Failure> {
        let unwritable = |error: io::Error| {
            let advice = format!("{}: {error}; make it writable, or set AGENT_INTERACT_HOME", home.state.display());
            Failure::local("The state folder cannot be written", advice)
        };
        let Some(lock) = home.lock().map_err(unwritable)? else { return Ok(None) };
        let token = home.ensure_token().map_err(unwritable)?;
        // The last port comes before a free one, because a paired browser knows the host by its port.
        let ports = [Some(settings.port), home.address().map(|last| last.port)].into_iter().flatten();
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let no_port = |error: io::Error| Failure::local("The host cannot listen on 127.0.0.1", error);
        let listener = ports
            .filter(|port| *port != 0)
            .find_map(|port| bind(port).ok())
            .map_or_else(|| bind(0), Ok)
            .map_err(no_port)?;
        listener.set_nonblocking(true).map_err(no_port)?;
        let port = listener.local_addr().map_err(no_port)?.port();
        let address = Address { version: 1, port, pid: std::process::id(), instance: secret::new() };
        home.publish(&address).map_err(unwritable)?;
        Ok(Some(Self { lock, listener, address, token, home, settings }))
    }

    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Serves until the host is idle or stopped. `first` is asked of the broker before anything else.
    pub fn serve(self, first: Option<Ask>) -> io::Result<()> {
        let Self { lock, listener, address, token, home, settings } = self;
        let (port, desk) = (address.port, Desk::current(&settings));
        let journal = Journal::new(&home, settings.history);
        let jobs = mpsc::channel();
        let presenter = Presenter::new(wire::origin(port), home.state.clone(), jobs.0.clone());
        let windows = presenter.passes();
        let reminder =
            settings.remind_command.clone().map(|command| Reminder { command, folder: home.config.clone(), port });
        let broker = Broker::new(settings.linger, reminder.is_some().then_some(settings.remind_after), time::now());
        let parts =
            Parts { broker, home: home.clone(), journal: journal.clone(), presenter, reminder, desk: desk.clone() };
        let (hub, worker) = hub::start(parts, jobs);
        if let Some(ask) = first {
            hub.get_ready(&desk);
            drop(hub.call(ask));
        }

        let (pairing, desk, pages) = (Pairing::new(&home), Mutex::new(desk), Default::default());
        let app = Arc::new(http::App {
            hub,
            journal,
            pairing,
            windows,
            consoles: Default::default(),
            blobs: Blobs::new(&home),
            screens: Default::default(),
            loaded: Default::default(),
            home,
            settings,
            address,
            token,
            desk,
            pages,
        });
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            tokio::spawn(Arc::clone(&app).tidy_up());
            let listener = tokio::net::TcpListener::from_std(listener)?;
            http::serve(listener, app).await;
            io::Result::Ok(())
        })?;
        runtime.shutdown_background();
        let ended = worker.join().map_err(|_| io::Error::other("the broker failed"));
        drop(lock);
        ended
    }
}
