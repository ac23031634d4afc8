//! The OpenAPI description of the routes that callers use. Its schemas come from the shared types.

use serde_json::{Map, Value, json};

use crate::base::wire;

#[derive(Clone, Copy, PartialEq)]
enum Access {
    /// It needs the token only where `require_token` is on, or the caller may be another user.
    Open,
    Token,
}

#[derive(Clone, Copy, PartialEq)]
enum Body {
    None,
    Named(&'static str),
    Json,
    Text,
    Bytes,
}

const ANSWER: Body = Body::Named("Answer");

/// The method, the path with its query parameters, who may call, what is sent, what comes back, and what it does.
#[rustfmt::skip]
const ROUTES: &[(&str, &str, Access, Body, Body, &str)] = {
    use Access::{Open, Token};
    use Body::{Bytes, Json, Named, None, Text};
    &[
        ("post", "/api/dialog?wait", Open, Named("Request"), ANSWER, "Open a dialog, and wait for its answer"),
        ("get", "/api/dialog/{id}?wait&after", Token, None, ANSWER, "Wait for a dialog's answer"),
        ("patch", "/api/dialog/{id}", Token, Json, Json, "Change an open dialog, by JSON Merge Patch with lists merged by id"),
        ("delete", "/api/dialog/{id}", Open, None, Json, "Withdraw a dialog"),
        ("get", "/api/dialog/{id}/{ticket}?wait&after", Open, None, ANSWER, "Wait, through a pending answer's href"),
        ("patch", "/api/dialog/{id}/{ticket}", Open, Json, Json, "Change a dialog, through its href"),
        ("delete", "/api/dialog/{id}/{ticket}", Open, None, Json, "Withdraw a dialog, through its href"),
        ("get", "/api/dialogs", Open, None, Json, "List the open dialogs"),
        ("get", "/api/history?search&limit", Token, None, Json, "List past dialogs with their answers, newest first"),
        ("get", "/api/status", Open, None, Json, "The host's port, version and counts"),
        ("post", "/api/blobs?name", Token, Bytes, Json, "Store a file's bytes, and get the blob id that stands for it in a request"),
        ("post", "/api/window", Token, Named("Show"), Json, "Show a live window"),
        ("get", "/api/windows", Token, None, Json, "List the open live windows"),
        ("delete", "/api/window/{id}", Token, None, Json, "Close a live window"),
        ("post", "/api/window/{id}/write?wait", Token, Text, Json, "Send a message to a live window's page"),
        ("post", "/api/window/{id}/reload", Token, None, Json, "Start a live window's page again, from its file"),
        ("get", "/api/window/{id}/wait?wait&after", Token, None, Json, "Wait for the page's waking messages"),
        ("get", "/api/window/{id}/read", Token, None, Text, "A live window's whole console"),
        ("get", "/api/window/{id}/summary", Token, None, Text, "A live window's summary"),
        ("put", "/api/window/{id}/summary", Token, Text, Text, "Replace the body of a live window's summary"),
        ("get", "/api/window/{id}/code", Token, None, Text, "A live window's HTML"),
        ("get", "/api/openapi.json", Open, None, Json, "This document"),
    ]
};

impl Body {
    fn content(self) -> Value {
        match self {
            Self::Named(name) => {
                json!({"application/json": {"schema": {"$ref": format!("#/components/schemas/{name}")}}})
            }
            Self::Json => json!({"application/json": {"schema": {}}}),
            Self::Text => json!({"text/plain": {"schema": {"type": "string"}}}),
            Self::Bytes => json!({"application/octet-stream": {}}),
            Self::None => json!({}),
        }
    }
}

fn query_parameter(name: &str) -> Value {
    let (kind, description) = match name {
        "wait" => ("number", "Seconds to wait"),
        "after" => ("integer", "The seq after which to go on"),
        "limit" => ("integer", "At most this many"),
        "search" => ("string", "Words that each must hold"),
        _ => ("string", "The file's name"),
    };
    json!({"name": name, "in": "query", "description": description, "schema": {"type": kind}})
}

pub fn document() -> Value {
    let mut paths = Map::new();
    for (method, route, access, sent, returned, summary) in ROUTES {
        let (path, query) = route.split_once('?').unwrap_or((route, ""));
        let in_path = path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'));
        let in_path =
            in_path.map(|name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}}));
        let mut operation = json!({
            "summary": summary,
            "parameters": in_path.chain(query.split_terminator('&').map(query_parameter)).collect::<Value>(),
            "security": if *access == Access::Token { json!([{"token": []}]) } else { json!([{}, {"token": []}]) },
            "responses": {
                "200": {"description": "Done", "content": returned.content()},
                "default": {"description": "An error, with a JSON pointer to each fault", "content": Body::Named("Refusal").content()},
            },
        });
        if *sent != Body::None {
            operation["requestBody"] = json!({"required": true, "content": sent.content()});
        }
        if *returned == ANSWER {
            operation["responses"]["202"] =
                json!({"description": "Still open: the action is __pending", "content": ANSWER.content()});
        }
        paths.entry(path).or_insert(json!({}))[method] = operation;
    }
    let token =
        json!({"type": "http", "scheme": "bearer", "description": "From the file that /api/status names as tokenFile"});
    json!({
        "openapi": "3.1.0",
        "info": {"title": "agent-interact", "version": wire::VERSION},
        "paths": paths,
        "components": {"schemas": shared::schema::components(), "securitySchemes": {"token": token}},
    })
}
