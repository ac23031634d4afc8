//! Who may call each route. The routes come from the OpenAPI document, so a new one is tested as it is added.

use crate::support::*;

/// The routes that take a ticket in place of the token, and the document itself.
const ALWAYS_OPEN: [&str; 4] = [
    "DELETE /api/dialog/{id}/{ticket}",
    "GET /api/dialog/{id}/{ticket}",
    "GET /api/openapi.json",
    "PATCH /api/dialog/{id}/{ticket}",
];
const OPEN_BY_DEFAULT: [&str; 4] =
    ["DELETE /api/dialog/{id}", "GET /api/dialogs", "GET /api/status", "POST /api/dialog"];

struct Route {
    method: String,
    path: String,
    is_documented_as_open: bool,
}

impl Route {
    fn name(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    /// The status of a call that is right in all else: it names a real dialog or window, and has a good body.
    fn call(&self, caller: &Api, owner: &Api) -> u16 {
        let dialog = owner.post("/api/dialog?wait=0", &json!({"type": "progress"})).1;
        let dialog_id = dialog["dialogId"].as_str().unwrap();
        let ticket = dialog["href"].as_str().unwrap().rsplit('/').next().unwrap();
        let window = owner.post("/api/window", &json!({"html": "<p>"})).1;
        let window_id = window["callback_id"].as_str().unwrap();

        let id = if self.path.starts_with("/api/window") { window_id } else { dialog_id };
        let path = self.path.replace("{id}", id).replace("{ticket}", ticket);
        let body = match (self.method.as_str(), self.path.as_str()) {
            ("GET" | "DELETE", _) => "",
            (_, "/api/dialog") => r#"{"type":"wait"}"#,
            (_, "/api/window") => r#"{"html":"<p>"}"#,
            _ => "{}",
        };
        let (status, _) = caller.call(&self.method, &format!("{path}?wait=0&name=a.txt"), body);

        owner.call("DELETE", &format!("/api/dialog/{dialog_id}"), "");
        owner.call("DELETE", &format!("/api/window/{window_id}"), "");
        status
    }
}

fn routes(api: &Api) -> Vec<Route> {
    let document = api.get("/api/openapi.json").1;
    let mut routes = Vec::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let is_documented_as_open = operation["security"] != json!([{"token": []}]);
            routes.push(Route { method: method.to_uppercase(), path: path.clone(), is_documented_as_open });
        }
    }
    routes
}

/// The routes that serve a caller with no token, in order. Every other must refuse with a 401.
fn open_routes(machine: &Machine) -> Vec<String> {
    let anonymous = machine.api();
    let trusted = machine.trusted_api();
    let mut open = Vec::new();
    for route in routes(&anonymous) {
        let served = route.call(&trusted, &trusted);
        assert!((200..300).contains(&served), "{} with the token: {served}", route.name());
        let status = route.call(&anonymous, &trusted);
        if status != 401 {
            assert_eq!(status, served, "{}", route.name());
            open.push(route.name());
        }
    }
    for undocumented in ["/api/command/wait", "/api/command/control"] {
        assert_eq!(anonymous.post(undocumented, &json!({})).0, 401, "{undocumented}");
    }
    open.sort();
    open
}

#[test]
fn every_route_needs_the_token_but_the_few_that_are_documented_as_open() {
    let machine = Machine::new();
    let mut expected = [ALWAYS_OPEN, OPEN_BY_DEFAULT].concat();
    expected.sort_unstable();
    assert_eq!(open_routes(&machine), expected);

    let mut documented: Vec<String> =
        routes(&machine.api()).iter().filter(|route| route.is_documented_as_open).map(Route::name).collect();
    documented.sort();
    assert_eq!(documented, expected);
}

#[test]
fn require_token_closes_every_route_but_those_with_a_ticket_and_the_document() {
    let machine = Machine::new().with("AGENT_INTERACT_REQUIRE_TOKEN", "true");
    assert_eq!(open_routes(&machine), ALWAYS_OPEN);
}

/// The status that `curl` gets when it is run by `nobody`. That takes root, or `sudo` with no password.
fn status_for_another_user(machine: &Machine, method: &str, path: &str, headers: &[&str]) -> String {
    let as_nobody =
        r#"if [ "$(id -u)" = 0 ]; then exec setpriv --reuid=65534 "$@"; else exec sudo -n -u nobody "$@"; fi"#;
    let url = format!("http://127.0.0.1:{}{path}", machine.json(&["status"])["port"]);
    let mut curl = machine.tool("sh");
    curl.current_dir("/").args(["-c", as_nobody, "sh", "curl", "-qs", "--noproxy", "*", "-m", "10", "-o", "/dev/null"]);
    curl.args(["-w", "%{http_code}", "-X", method, &url]).args(headers.iter().flat_map(|header| ["-H", header]));
    String::from_utf8(curl.output().unwrap().stdout).unwrap()
}

#[test]
fn another_user_of_the_machine_needs_the_token_and_gets_no_socket() {
    let machine = Machine::new();
    let id = machine.post(&json!({"type": "wait"}));
    let window = machine.live("<p>", "Live").id;
    for route in OPEN_BY_DEFAULT {
        let (method, path) = route.split_once(' ').unwrap();
        assert_eq!(status_for_another_user(&machine, method, &path.replace("{id}", &id), &[]), "401", "{route}");
    }
    let upgrade = [
        "Connection: Upgrade",
        "Upgrade: websocket",
        "Sec-WebSocket-Version: 13",
        "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==",
    ];
    for path in [shared::protocol::page::SOCKET_PATH.to_owned(), format!("/live/{window}/socket")] {
        assert_eq!(status_for_another_user(&machine, "GET", &path, &upgrade), "403", "{path}");
    }
    let token = format!("Authorization: Bearer {}", machine.read("home/token").trim());
    assert_eq!(status_for_another_user(&machine, "GET", "/api/dialogs", &[&token]), "200");
    assert_eq!(machine.api().get("/api/dialogs").1[0]["id"], id);
}
