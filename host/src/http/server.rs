//! Accepts connections until the host exits. `axum::serve` would keep a silent client's for ever.

use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_io_timeout::TimeoutWriter;

use super::{App, SILENCE, router};
use crate::log::note;

/// Time for the last replies to leave. A client that is slower than that does not hold the host up.
const LAST_REPLIES: Duration = Duration::from_millis(250);
/// The pause when no connection can be accepted, as for want of file descriptors.
const CROWDED: Duration = Duration::from_millis(50);

pub async fn serve(listener: TcpListener, app: Arc<App>) {
    let board = app.hub.board.clone();
    let exit = move || {
        let mut board = board.clone();
        async move { while board.changed().await.is_ok() {} }
    };
    let (routes, mut connections, mut is_crowded) = (router(app), JoinSet::new(), false);
    loop {
        let stream = tokio::select! {
            () = exit() => break,
            Some(_) = connections.join_next() => continue,
            accepted = listener.accept() => accepted,
        };
        let was_crowded = std::mem::replace(&mut is_crowded, stream.is_err());
        let Ok((stream, _)) = stream.inspect_err(|error| {
            if !was_crowded {
                note(format_args!("connections cannot be accepted for now: {error}"));
            }
        }) else {
            tokio::time::sleep(CROWDED).await;
            continue;
        };
        // Replies are small and urgent, and Nagle's algorithm would hold each second one for 40 ms.
        let _ = stream.set_nodelay(true);
        // A client that never reads its reply would keep its connection too.
        let mut stream = Box::pin(TimeoutWriter::new(stream));
        stream.as_mut().set_timeout_pinned(Some(SILENCE));
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(SILENCE);
        let (connection, exit) = (
            builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes.clone())).with_upgrades(),
            exit(),
        );
        connections.spawn(async move {
            tokio::pin!(connection);
            tokio::select! {
                _ = &mut connection => return,
                () = exit => connection.as_mut().graceful_shutdown(),
            }
            let _ = connection.await;
        });
    }
    drop(listener);
    let _ = tokio::time::timeout(LAST_REPLIES, async { while connections.join_next().await.is_some() {} }).await;
}
