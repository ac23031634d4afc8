//! The routes that only our own commands use.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::routing::post;
use serde::de::DeserializeOwned;
use shared::limits;

use super::access::Routes;
use super::body;
use crate::base::error::Error;
use crate::base::wire::{CONTROL_PATH, Control, VERSION, WAIT_PATH, WaitLine};
use crate::server::broker::{Event, WaitUpdate};
use crate::server::service::{Service, Wait};
use crate::store::pairing;

const HEARTBEAT: Duration = Duration::from_secs(10);
/// A request grows as it is normalised and its control characters are escaped.
const COMMAND_BYTES: usize = 8 * limits::REQUEST_BYTES;

pub fn add(routes: &mut Routes) {
    routes.route(WAIT_PATH, post(wait));
    routes.route(CONTROL_PATH, post(control));
}

async fn read<T: DeserializeOwned + Send + 'static>(service: &Arc<Service>, body: Body) -> Result<T, Error> {
    let json = body::read(body, COMMAND_BYTES).await?;
    service.blocking(move |_| serde_json::from_slice(&json)).await?.map_err(|error| {
        let advice = format!(
            "the host is {VERSION}; run the command again, or if an MCP server sent it, restart its agent ({error})"
        );
        Error::invalid("The command is of another version than the host", advice)
    })
}

/// One connection for the whole wait, so that the host knows at every moment whether a caller is there.
async fn wait(State(service): State<Arc<Service>>, body: Body) -> Result<Body, Error> {
    let wait = service.wait_for_command(read(&service, body).await?).await?;
    let lines = futures_util::stream::unfold(Some(wait), move |wait| next_line(Arc::clone(&service), wait));
    Ok(Body::from_stream(lines))
}

/// Gives the wait back, unless the line is its last.
async fn next_line(service: Arc<Service>, wait: Option<Wait>) -> Option<(serde_json::Result<String>, Option<Wait>)> {
    let mut wait = wait?;
    let line = match tokio::time::timeout(HEARTBEAT, wait.next()).await {
        Err(_silent) => return Some((Ok("\n".to_owned()), Some(wait))),
        Ok(Ok(WaitUpdate::Waiting(pending))) => WaitLine::Waiting(service.describe_pending(pending)),
        Ok(Ok(WaitUpdate::TimedOut(pending))) => WaitLine::TimedOut(service.describe_pending(pending)),
        Ok(Ok(WaitUpdate::Answer(answer))) => {
            let gate = answer.gate;
            WaitLine::Answer(answer, gate)
        }
        Ok(Err(error)) => WaitLine::Failed(error),
    };
    let goes_on = matches!(line, WaitLine::Waiting(_));
    Some((serde_json::to_string(&line).map(|json| json + "\n"), goes_on.then_some(wait)))
}

async fn control(State(service): State<Arc<Service>>, body: Body) -> Result<Json<bool>, Error> {
    let broker = &service.broker;
    match read(&service, body).await? {
        Control::Stop { only_if_idle } => return Ok(Json(broker.stop(only_if_idle).await?)),
        Control::Release(id) => return Ok(Json(broker.release(id).await?)),
        Control::Start { linger, caller_env } => service.start(linger, caller_env).await?,
        Control::ExpectInbox => broker.expect_inbox(pairing::CODE_LIFE).await?,
        Control::ExpectDialog(caller_env) => broker.prepare_window(caller_env),
        Control::OpenInbox(caller_env) => broker.open_inbox(caller_env).await?.map_err(|cause| {
            Error::internal("No window can be opened", format!("{cause}; run `agent-interact open` to use a browser"))
        })?,
        Control::AtWork { worker, caller_env } => {
            broker.at_work(worker).await?;
            broker.prepare_window(caller_env);
        }
        Control::Rests(name) => broker.tell(Event::Rests(name)),
        Control::QuietChanged => service.follow_quiet(),
    }
    Ok(Json(true))
}
