//! Accepts connections until the host exits. `axum::serve` would keep a silent client's for ever.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_io_timeout::TimeoutWriter;

use super::body::SILENCE;
use crate::base::log::note;
use crate::base::platform::Peer;
use crate::server::service::Service;

/// Time for the last replies to leave. A client that is slower than that does not hold the host up.
const LAST_REPLIES: Duration = Duration::from_millis(250);
/// The pause when no connection can be accepted, as for want of file descriptors.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

pub async fn serve(listener: TcpListener, router: Router, service: Arc<Service>) {
    let mut connections = JoinSet::new();
    let mut is_failing = false;
    loop {
        let accepted = tokio::select! {
            () = service.broker.exited() => break,
            Some(_) = connections.join_next() => continue,
            accepted = listener.accept() => accepted,
        };
        match accepted {
            Ok((stream, _)) => {
                is_failing = false;
                connections.spawn(serve_connection(stream, router.clone(), Arc::clone(&service)));
            }
            Err(error) => {
                if !is_failing {
                    note(format_args!("connections cannot be accepted for now: {error}"));
                }
                is_failing = true;
                tokio::time::sleep(ACCEPT_RETRY).await;
            }
        }
    }
    drop(listener);
    let _ = tokio::time::timeout(LAST_REPLIES, async { while connections.join_next().await.is_some() {} }).await;
}

async fn serve_connection(stream: TcpStream, router: Router, service: Arc<Service>) {
    // Replies are small and urgent, and Nagle's algorithm would hold each second one for 40 ms.
    let _ = stream.set_nodelay(true);
    let peer = match (stream.peer_addr(), stream.local_addr()) {
        (Ok(theirs), Ok(ours)) => Peer::at(theirs, ours),
        _ => Peer::Unknown,
    };
    let router = TowerToHyperService::new(router);
    let routes = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    // A client that never reads its reply would keep its connection too.
    let mut stream = Box::pin(TimeoutWriter::new(stream));
    stream.as_mut().set_timeout_pinned(Some(SILENCE));
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(SILENCE);
    let connection = builder.serve_connection(TokioIo::new(stream), routes).with_upgrades();
    tokio::pin!(connection);
    tokio::select! {
        _ = &mut connection => return,
        () = service.broker.exited() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
