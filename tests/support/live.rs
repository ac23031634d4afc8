//! A live window, as its agent drives it with the commands.

use serde_json::Value;

use super::browser::Browser;
use super::machine::Machine;
use super::waiting::{until, wait_for};

pub struct Live<'machine> {
    machine: &'machine Machine,
    pub id: String,
}

impl Machine {
    pub fn live(&self, html: &str, title: &str) -> Live<'_> {
        let shown = self.pipe(&["window", "show", "-", "--title", title, "--recall-text", "Recall"], html).answer();
        Live { machine: self, id: shown["callback_id"].as_str().unwrap().to_owned() }
    }

    pub fn game(&self, name: &str) -> Live<'_> {
        self.game_titled(name, name)
    }

    pub fn game_titled(&self, name: &str, title: &str) -> Live<'_> {
        self.live_from(&[&format!("path:skill://nimble-window/{name}.html"), "--title", title])
    }

    /// With these arguments of `window show`.
    pub fn live_from(&self, arguments: &[&str]) -> Live<'_> {
        let shown = self.json(&[&["window", "show"], arguments].concat());
        Live { machine: self, id: shown["callback_id"].as_str().unwrap().to_owned() }
    }
}

impl Live<'_> {
    /// Opens it from the inbox, in a tab of its own, and goes on inside its page.
    pub fn open_in(&self, browser: &Browser) {
        let port = self.machine.json(&["status"])["port"].clone();
        browser.go(&format!("http://127.0.0.1:{port}/d/{}", self.id.replace("nimble_", "d-")));
        browser.follow_to_new_tab(".launch");
        browser.enter_page();
    }

    #[track_caller]
    pub fn write(&self, message: Value) -> Value {
        self.machine.json(&["window", "write", &self.id, &message.to_string()])
    }

    /// The payloads of the next events.
    #[track_caller]
    pub fn events(&self) -> Vec<Value> {
        payloads(&self.machine.json(&["window", "wait", &self.id]))
    }

    #[track_caller]
    pub fn event(&self) -> Value {
        let [event] = self.events().try_into().unwrap();
        event
    }

    /// The next that the page has sent itself, and that is not about an error in it.
    #[track_caller]
    pub fn own_event(&self) -> Value {
        wait_for("the page's own event", || self.events().into_iter().find(|event| event["type"] != "script-error"))
    }

    pub fn unread(&self) -> Vec<Value> {
        payloads(&self.machine.json(&["window", "wait", &self.id, "--wait", "0"]))
    }

    /// What `window read`, `window summary` or `window code` prints.
    pub fn text(&self, subcommand: &str) -> String {
        self.machine.run(&["window", subcommand, &self.id]).stdout
    }

    #[track_caller]
    pub fn see_in_console(&self, text: &str) {
        until(&format!("{text:?} in the console"), || self.text("read").contains(text));
    }
}

fn payloads(reply: &Value) -> Vec<Value> {
    reply["events"].as_array().unwrap().iter().map(|event| event["payload"].clone()).collect()
}
