//! The routes that only our own commands use. They need the token.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::HeaderMap;
use serde::de::DeserializeOwned;
use shared::intake::Intake;
use shared::limits;

use super::{App, read_body};
use crate::broker::{Ask, Pending, Reply};
use crate::failure::Failure;
use crate::hub::Call;
use crate::journal::{Record, Trust};
use crate::pairing;
use crate::wire::{Control, Line, Vigil};

const HEARTBEAT: Duration = Duration::from_secs(10);
/// A request grows as it is normalised and its control characters are escaped.
const COMMAND_BYTES: usize = 8 * limits::REQUEST_BYTES;

async fn read<T: DeserializeOwned>(app: &App, headers: &HeaderMap, body: Body) -> Result<T, Failure> {
    app.require_token(headers)?;
    serde_json::from_slice(&read_body(headers, body, COMMAND_BYTES).await?).map_err(|error| {
        let advice = format!("{error}; if it is of another version, answer its dialogs or run `agent-interact stop`");
        Failure::new(400, "The running host does not understand this command", advice)
    })
}

/// One connection for the whole wait, so that the host knows at every moment whether a caller is there.
pub async fn vigil(State(app): State<Arc<App>>, headers: HeaderMap, body: Body) -> Result<Body, Failure> {
    let Vigil { id, request, after, patience, desk, bound, over_mcp } = read(&app, &headers, body).await?;
    app.remember(&desk);
    let ask = match request {
        Some((request, warnings)) => {
            let record = app.record(id, Intake { request, warnings }, Trust::Token, desk).await?;
            Ask::Submit { record: Box::new(Record { bound, ..record }), after, patience }
        }
        None => Ask::Wait { id, after, patience, desk: Some(Box::new(desk)) },
    };
    let call = app.hub.call(ask);
    Ok(Body::from_stream(futures_util::stream::unfold(Some(call), move |call| {
        next_line(Arc::clone(&app), call, over_mcp)
    })))
}

async fn next_line(
    app: Arc<App>,
    call: Option<Call>,
    over_mcp: bool,
) -> Option<(Result<String, Infallible>, Option<Call>)> {
    let mut call = call?;
    let Ok(reply) = tokio::time::timeout(HEARTBEAT, call.next()).await else {
        return Some((Ok("\n".to_owned()), Some(call)));
    };
    let told = |pending: Pending| {
        let id = &pending.id;
        let resume = match (over_mcp, pending.after.filter(|_| pending.stays_open)) {
            (false, None) => format!("run `agent-interact wait {id}`"),
            (false, Some(seq)) => format!("run `agent-interact wait {id} --after {seq}`"),
            (true, None) => format!("call the wait tool with id {id}"),
            (true, Some(seq)) => format!("call the wait tool with id {id} and after {seq}"),
        };
        app.pending(pending, &resume)
    };
    let (line, call) = match reply {
        Reply::Waiting(pending) => (Line::Waiting { after: pending.after, pending: told(pending) }, Some(call)),
        Reply::Pending(pending) => (Line::Answer(told(pending)), None),
        Reply::Answer(answer) => (Line::Answer(*answer), None),
        other => {
            let Failure { status, refusal } = other.into();
            (Line::Refused { status, refusal }, None)
        }
    };
    Some((Ok(serde_json::to_string(&line).ok()? + "\n"), call))
}

pub async fn control(State(app): State<Arc<App>>, headers: HeaderMap, body: Body) -> Result<Json<bool>, Failure> {
    let ask = match read(&app, &headers, body).await? {
        Control::Start { linger, desk } => {
            app.remember(&desk);
            app.hub.get_ready(&desk);
            Ask::Start { linger }
        }
        Control::Stop { only_if_idle } => Ask::Stop { only_if_idle },
        Control::ExpectInbox => Ask::ExpectInbox(pairing::CODE_LIFE),
        Control::Release(id) => Ask::Release(id),
        Control::KeepWarm(span, desk) => {
            app.hub.get_ready(&desk);
            Ask::KeepWarm(span)
        }
        Control::Expect(desk) => {
            app.hub.get_ready(&desk);
            return Ok(Json(true));
        }
    };
    match app.hub.ask(ask).await {
        Reply::Did(done) => Ok(Json(done)),
        other => Err(other.into()),
    }
}
