//! Saves a chart's picture or a table's rows in the person's download folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};
use shared::limits;
use shared::protocol::page::DOWNLOADS_PATH;

use super::api::Parameters;
use super::guard::Scope;
use super::{App, read_body};
use crate::blobs::safe_name;
use crate::failure::Failure;

pub fn routes() -> Router<Arc<App>> {
    Router::new().route(DOWNLOADS_PATH, post(download))
}

/// A window has no downloads of its own. A browser may be on another machine, and does.
async fn download(
    State(app): State<Arc<App>>,
    parameters: Parameters,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Value>, Failure> {
    let Scope::Window(_) = app.require_page(&headers)? else {
        return Err(Failure::new(403, "Only a window saves here", "use the browser's own download"));
    };
    let (name, bytes) =
        (safe_name(parameters.query("name")), read_body(&headers, body, 2 * limits::DATA_BYTES as usize).await?);
    let path = app
        .blocking(move |_| save(&name, &bytes))
        .await?
        .map_err(|error| Failure::local("The file cannot be saved", error))?;
    Ok(Json(json!({"path": path.to_string_lossy()})))
}

/// Under a name that no other file has.
fn save(name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    let folder = dirs::download_dir()
        .filter(|folder| folder.is_dir())
        .or_else(|| Some(dirs::home_dir()?.join("Downloads")))
        .ok_or(ErrorKind::NotFound)?;
    fs::create_dir_all(&folder)?;
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "txt"));
    for number in 1.. {
        let path = folder.join(if number == 1 { name.to_owned() } else { format!("{stem} ({number}).{extension}") });
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            file => return file?.write_all(bytes).map(|()| path),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}
