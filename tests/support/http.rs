//! A plain HTTP caller of a machine's host.

use serde_json::Value;

use super::machine::Machine;
use super::waiting::TIMEOUT;

#[derive(Clone)]
pub struct Api {
    pub origin: String,
    headers: Vec<(String, String)>,
}

impl Machine {
    /// Starts the host, to stay, and gives a caller with no token.
    pub fn api(&self) -> Api {
        let port = self.json(&["start", "--linger", "forever"])["port"].clone();
        Api { origin: format!("http://127.0.0.1:{port}"), headers: Vec::new() }
    }

    pub fn trusted_api(&self) -> Api {
        let api = self.api();
        let token = std::fs::read_to_string(self.json(&["status"])["tokenFile"].as_str().unwrap()).unwrap();
        api.with("authorization", &format!("Bearer {token}"))
    }
}

impl Api {
    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut api = self.clone();
        api.headers.push((name.to_owned(), value.to_owned()));
        api
    }

    /// The status and the body. `path` may be a whole URL of this host.
    pub fn call(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> (u16, Value) {
        let config =
            ureq::Agent::config_builder().proxy(None).http_status_as_error(false).timeout_global(Some(TIMEOUT));
        let url = format!("{}{}", self.origin, path.trim_start_matches(&self.origin));
        let mut request = ureq::http::Request::builder()
            .method(method)
            .uri(url)
            .header("content-type", "application/x-www-form-urlencoded");
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let mut response = ureq::Agent::from(config.build()).run(request.body(body.as_ref()).unwrap()).unwrap();
        assert!(!response.headers().contains_key("access-control-allow-origin"));
        let body = response.body_mut().read_to_vec().unwrap();
        (response.status().as_u16(), serde_json::from_slice(&body).unwrap_or_default())
    }

    pub fn get(&self, path: &str) -> (u16, Value) {
        self.call("GET", path, "")
    }

    pub fn post(&self, path: &str, body: &Value) -> (u16, Value) {
        self.call("POST", path, body.to_string())
    }
}
