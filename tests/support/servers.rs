//! A real https proxy and a real ntfy server, on loopback. They end with their machine.

use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use serde_json::Value;

use super::machine::Machine;
use super::system::server;
use super::waiting::until;

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn serve(machine: &Machine, name: &str, arguments: &[&str], port: u16) {
    let mut child =
        machine.tool(server(name)).args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    std::thread::spawn(move || child.wait());
    until(name, || TcpStream::connect(("127.0.0.1", port)).is_ok());
}

/// Puts Caddy before the machine's host, and gives its address. `options` are lines for its `reverse_proxy`.
pub fn https_proxy(machine: &mut Machine, options: &str) -> String {
    let (host, port) = (free_port(), free_port());
    machine.set("AGENT_INTERACT_PORT", &host.to_string());
    let address = format!("https://desk.localhost:{port}");
    let file = format!(
        "{{\nadmin off\nskip_install_trust\nauto_https disable_redirects\nservers {{\nprotocols h1 h2\n}}\n}}\n\
         {address} {{\nbind 127.0.0.1\ntls internal\nreverse_proxy 127.0.0.1:{host} {{\n{options}\n}}\n}}\n"
    );
    serve(machine, "caddy", &["run", "--config", machine.write("Caddyfile", file).to_str().unwrap()], port);
    until("its certificate", || machine.tool("curl").args(["-sk", &address]).output().unwrap().status.success());
    address
}

/// A server that takes only its token.
pub struct Ntfy {
    pub topic: String,
    pub token: String,
}

impl Ntfy {
    pub fn start(machine: &Machine, port: u16) -> Self {
        let users = machine.path("ntfy-users.db");
        let file =
            format!("listen-http: 127.0.0.1:{port}\nauth-file: {}\nauth-default-access: deny-all\n", users.display());
        let config = machine.write("ntfy.yml", file).display().to_string();
        serve(machine, "ntfy", &["serve", "--config", &config], port);
        let manage = |verb: &str, words: &[&str]| {
            let mut command = machine.tool(server("ntfy"));
            let output =
                command.args([verb, "--config", &config]).args(words).env("NTFY_PASSWORD", "x").output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
        };
        manage("user", &["add", "--role=admin", "dev"]);
        let token =
            manage("token", &["add", "dev"]).split(' ').find(|word| word.starts_with("tk_")).unwrap().to_owned();
        Self { topic: format!("http://127.0.0.1:{port}/agents"), token }
    }

    /// All that a phone would have been sent.
    pub fn events(&self, machine: &Machine) -> Vec<Value> {
        let (url, token) = (format!("{}/json?poll=1", self.topic), format!("authorization: Bearer {}", self.token));
        let output = machine.tool("curl").args(["-sf", "-H", &token, &url]).output().unwrap();
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
    }
}
