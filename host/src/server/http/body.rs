//! Reads a request's body, of any content type, with a limit on its size and on its pauses.

use std::time::Duration;

use axum::body::{Body, BodyDataStream, Bytes, HttpBody};
use futures_util::StreamExt;
use shared::intake::IntakeError;

use crate::base::error::{Error, ErrorKind};

/// A client that sends nothing for this long, in the middle of a request, is dropped.
pub const SILENCE: Duration = Duration::from_secs(20);

pub struct LimitedBody {
    chunks: BodyDataStream,
    bytes_left: u64,
    too_large: Error,
}

impl LimitedBody {
    /// One whose `Content-Length` is past the limit is refused unread.
    pub fn new(body: Body, limit: u64, too_large: Error) -> Result<Self, Error> {
        if body.size_hint().lower() > limit {
            return Err(too_large);
        }
        Ok(Self { chunks: body.into_data_stream(), bytes_left: limit, too_large })
    }

    /// None at its end.
    pub async fn next_chunk(&mut self) -> Result<Option<Bytes>, Error> {
        let stalled = |_| Error::new(ErrorKind::Stalled, "The request stalled", "send its body without a pause");
        let Some(chunk) = tokio::time::timeout(SILENCE, self.chunks.next()).await.map_err(stalled)? else {
            return Ok(None);
        };
        let chunk =
            chunk.map_err(|error| Error::invalid("The request was cut off", format!("{error}; send it again")))?;
        self.bytes_left = self.bytes_left.checked_sub(chunk.len() as u64).ok_or_else(|| self.too_large.clone())?;
        Ok(Some(chunk))
    }
}

pub async fn read(body: Body, limit: usize) -> Result<Vec<u8>, Error> {
    let mut body = LimitedBody::new(body, limit as u64, IntakeError::TooLarge.into())?;
    let mut bytes = Vec::new();
    while let Some(chunk) = body.next_chunk().await? {
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

/// What the app asks.
pub async fn read_query<T: serde::de::DeserializeOwned>(body: Body) -> Result<T, Error> {
    let json = read(body, shared::limits::REQUEST_BYTES).await?;
    serde_json::from_slice(&json).map_err(|error| Error::invalid("Invalid query", error.to_string()))
}
