//! A request's path and query parameters, with errors in our own shape.

use std::collections::HashMap;

use axum::extract::{FromRequestParts, Path, Query};
use axum::http::request::Parts;
use shared::id::DialogId;
use shared::problem::quote;

use crate::base::error::Error;
use crate::base::time::{self, Millis};

pub struct Parameters {
    path: HashMap<String, String>,
    query: HashMap<String, String>,
}

impl<S: Send + Sync> FromRequestParts<S> for Parameters {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Error> {
        let invalid = |cause: String| Error::invalid("Invalid URL", cause);
        let Path(path) = Path::from_request_parts(parts, state).await.map_err(|error| invalid(error.body_text()))?;
        let Query(query) = Query::try_from_uri(&parts.uri).map_err(|error| invalid(error.body_text()))?;
        Ok(Self { path, query })
    }
}

impl Parameters {
    pub fn segment(&self, name: &str) -> &str {
        self.path.get(name).map_or("", String::as_str)
    }

    pub fn query(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }

    pub fn dialog_id(&self) -> Result<DialogId, Error> {
        let text = self.segment("id");
        DialogId::parse(text).ok_or_else(|| Error::unknown_dialog(text))
    }

    pub fn window_id(&self) -> Result<DialogId, Error> {
        let text = self.segment("id");
        DialogId::from_callback_id(text.trim()).ok_or_else(|| Error::unknown_window(text))
    }

    /// `?wait=`.
    pub fn timeout(&self) -> Result<Option<Millis>, Error> {
        self.parsed("wait", time::parse_seconds)
    }

    pub fn count(&self, name: &str) -> Result<Option<u64>, Error> {
        self.parsed(name, |text| text.parse().map_err(|_| "must be a whole number, 0 or more".to_owned()))
    }

    fn parsed<T>(&self, name: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, Error> {
        let Some(text) = self.query.get(name) else { return Ok(None) };
        let invalid = |advice| Error::invalid("Invalid URL", format!("?{name}= {advice}, not {}", quote(text)));
        parse(text).map(Some).map_err(invalid)
    }
}
