//! Headless Chromium through WebDriver, as a page object for the inbox.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use fantoccini::actions::{InputSource, KeyAction, KeyActions, MouseActions, PointerAction};
use fantoccini::elements::Element;
use fantoccini::error::{CmdError, ErrorStatus};
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};

use super::machine::Machine;
use super::running::Running;
use super::system::picture_of_failure;
use super::waiting::{until, wait_for};

/// WebDriver's codes for keys.
pub mod key {
    pub const ENTER: &str = "\u{e007}";
    pub const TAB: &str = "\u{e004}";
    pub const ESCAPE: &str = "\u{e00c}";
    pub const END: &str = "\u{e010}";
    pub const DOWN: &str = "\u{e015}";
    pub const UP: &str = "\u{e013}";
    pub const F2: &str = "\u{e032}";
    pub const CONTROL: char = '\u{e009}';
    pub const CONTROL_ENTER: &str = "\u{e009}\u{e007}";
}

pub struct Browser {
    client: Client,
    runtime: tokio::runtime::Runtime,
    driver: Child,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub fn new() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("chromedriver");
        command
            .arg("--port=0")
            .env("TMPDIR", profile.path())
            .process_group(0)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut driver = command.spawn().expect("chromedriver is missing: run scripts/test");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned()))
            .unwrap();
        // A driver whose output nobody reads would block once the pipe is full.
        std::thread::spawn(move || lines.for_each(drop));

        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync \
                     --disable-component-update --disable-dev-shm-usage --no-proxy-server --window-size=1280,1100 --lang=en-US";
        let mut flags: Vec<&str> = flags.split_whitespace().collect();
        flags.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *.localhost");
        // Chromium does not start as root with its sandbox on.
        if profile.path().metadata().unwrap().uid() == 0 {
            flags.push("--no-sandbox");
        }
        let capabilities =
            json!({"acceptInsecureCerts": true, "goog:chromeOptions": {"args": flags}}).as_object().unwrap().clone();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let connect = async {
            ClientBuilder::new(HttpConnector::new())
                .capabilities(capabilities)
                .connect(&format!("http://127.0.0.1:{port}"))
                .await
        };
        Self { client: runtime.block_on(connect).unwrap(), runtime, driver, _profile: profile }
    }

    /// A browser that `open` has paired, showing the inbox.
    pub fn paired(machine: &Machine) -> Self {
        let browser = Self::new();
        browser.go(&format!("file://{}", machine.json(&["open"])["pairingFile"].as_str().unwrap()));
        browser.find(".inbox");
        until("the inbox to connect", || machine.json(&["status"])["connectedClients"].as_u64() > Some(0));
        browser
    }

    /// Opens a dialog, and returns once the page shows it and takes keys and clicks.
    pub fn ask(&self, machine: &Machine, request: &Value) -> Running {
        let running = machine.ask(request);
        self.ready(&running.id());
        running
    }

    #[track_caller]
    pub fn ready(&self, id: &str) {
        self.find(&format!(".frame[data-id='{id}'][data-armed][data-clickable]"));
    }

    pub fn go(&self, url: &str) {
        self.runtime.block_on(self.client.goto(url)).unwrap();
    }

    /// Clicks a link that opens a tab, and goes on in that tab.
    pub fn follow_to_new_tab(&self, selector: &str) {
        let tabs = || self.runtime.block_on(self.client.windows()).unwrap();
        let before = tabs();
        self.click(selector);
        let tab = wait_for("a new tab", || tabs().into_iter().find(|tab| !before.contains(tab)));
        self.runtime.block_on(self.client.switch_to_window(tab)).unwrap();
    }

    /// Goes on inside a live window's frame, once its page has loaded.
    pub fn enter_page(&self) {
        until("the agent's page", || {
            let entered = self.runtime.block_on(async {
                self.client.enter_parent_frame().await?;
                self.client.enter_frame(0).await?;
                self.client.execute("return !!window.nimble && document.readyState === 'complete'", Vec::new()).await
            });
            entered.is_ok_and(|ready| ready == true)
        });
    }

    /// Runs a function's body in the page under review. Null while that is loading.
    pub fn run_in_review(&self, script: &str) -> Value {
        self.runtime.block_on(async {
            let result = async {
                self.client.enter_frame(0).await?;
                self.client.enter_frame(0).await?;
                self.client.execute(script, Vec::new()).await
            };
            let result = result.await.unwrap_or_default();
            for _ in 0..2 {
                self.client.enter_parent_frame().await.unwrap();
            }
            result
        })
    }

    pub fn leave_page(&self) {
        self.runtime.block_on(self.client.enter_parent_frame()).unwrap();
    }

    pub fn reload(&self) {
        self.runtime.block_on(self.client.refresh()).unwrap();
    }

    /// Runs a function's body in the page, and waits for its promise if it gives one.
    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.runtime.block_on(self.client.execute(script, Vec::new())).unwrap()
    }

    /// A command of Chromium's own protocol, for what WebDriver has no word for.
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        let session = self.runtime.block_on(self.client.session_id()).unwrap().unwrap();
        let body = json!({"cmd": command, "params": parameters}).to_string();
        self.runtime.block_on(self.client.issue_cmd(Devtools { session, body })).unwrap()
    }

    /// A JavaScript expression of `element`, for each that matches. A page that is being replaced has no elements.
    #[track_caller]
    pub fn each(&self, selector: &str, expression: &str) -> Value {
        // The script's own error comes back as text. Taken for "no elements", it would pass any test of an absence.
        let script = format!(
            "try {{ return [...document.querySelectorAll({})].map(element => {expression}) }}
             catch (error) {{ return String(error) }}",
            json!(selector)
        );
        let values = self.runtime.block_on(self.client.execute(&script, Vec::new())).unwrap_or(json!([]));
        assert!(values.is_array(), "`{expression}` for {selector}: {values}");
        values
    }

    pub fn texts(&self, selector: &str) -> Value {
        self.each(selector, "element.textContent")
    }

    pub fn has(&self, selector: &str) -> bool {
        self.each(selector, "1") != json!([])
    }

    #[track_caller]
    pub fn find(&self, selector: &str) {
        until(selector, || self.has(selector));
    }

    /// Waits until what matches holds this text.
    #[track_caller]
    pub fn see(&self, selector: &str, text: &str) {
        let holds =
            || self.texts(selector).as_array().unwrap().iter().any(|shown| shown.as_str().unwrap().contains(text));
        until(&format!("{text:?} in {selector}"), holds);
    }

    /// Clicks once, as soon as the element is there and nothing covers it.
    #[track_caller]
    pub fn click(&self, selector: &str) {
        until(&format!("{selector} to be clickable"), || {
            match self.runtime.block_on(async { self.client.find(Locator::Css(selector)).await?.click().await }) {
                Ok(()) => true,
                Err(error) if no_click_was_sent(&error) => false,
                Err(error) => panic!("a click on {selector} failed: {error}"),
            }
        });
    }

    /// Clicks the button with this id.
    #[track_caller]
    pub fn press(&self, id: &str) {
        self.click(&format!("[data-clickable] [data-answers='{id}']:not([aria-disabled])"));
    }

    #[track_caller]
    pub fn fill(&self, name: &str, text: &str) {
        self.click(&format!("[name='{name}']"));
        self.keys(&format!("{}a", key::CONTROL));
        self.keys(text);
    }

    /// Types into whatever has the focus. Control, if it comes first, is held for the rest.
    pub fn keys(&self, text: &str) {
        let mut actions = KeyActions::new("keys".to_owned());
        let under_control = text.strip_prefix(key::CONTROL);
        if under_control.is_some() {
            actions = actions.then(KeyAction::Down { value: key::CONTROL });
        }
        for value in under_control.unwrap_or(text).chars() {
            actions = actions.then(KeyAction::Down { value }).then(KeyAction::Up { value });
        }
        if under_control.is_some() {
            actions = actions.then(KeyAction::Up { value: key::CONTROL });
        }
        self.runtime.block_on(self.client.perform_actions(actions)).unwrap();
    }

    /// Types as someone does who has to look for each key.
    pub fn keys_slowly(&self, text: &str, duration: std::time::Duration) {
        let strokes = |value| [KeyAction::Down { value }, KeyAction::Up { value }, KeyAction::Pause { duration }];
        let actions = text.chars().flat_map(strokes).fold(KeyActions::new("keys".to_owned()), KeyActions::then);
        self.runtime.block_on(self.client.perform_actions(actions)).unwrap();
    }

    /// Gives a file chooser a file.
    pub fn choose_file(&self, selector: &str, path: &std::path::Path) {
        self.runtime.block_on(self.element(selector).send_keys(path.to_str().unwrap())).unwrap();
    }

    /// Drags the mouse between two points, each this far from an element's centre.
    pub fn drag(&self, from: (&str, f64, f64), to: (&str, f64, f64)) {
        let actions = MouseActions::new("mouse".to_owned())
            .then(self.move_to(from))
            .then(PointerAction::Down { button: 0 })
            .then(self.move_to(to))
            .then(PointerAction::Up { button: 0 });
        self.runtime.block_on(self.client.perform_actions(actions)).unwrap();
    }

    /// Presses at one point of the tab, and lets go at another.
    pub fn drag_between(&self, from: [f64; 2], to: [f64; 2]) {
        for (kind, [x, y], buttons) in
            [("mouseMoved", from, 0), ("mousePressed", from, 1), ("mouseMoved", to, 1), ("mouseReleased", to, 0)]
        {
            let button = if kind == "mouseMoved" && buttons == 0 { "none" } else { "left" };
            let event = json!({"type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": 1});
            self.devtools("Input.dispatchMouseEvent", event);
        }
    }

    /// Left, top, width and height.
    pub fn rectangle(&self, selector: &str) -> [f64; 4] {
        let sides = "(({x, y, width, height}) => [x, y, width, height])(element.getBoundingClientRect())";
        serde_json::from_value(self.each(selector, sides)[0].take()).unwrap()
    }

    /// Moves the pointer to this far from an element's centre.
    pub fn hover(&self, selector: &str, x: f64, y: f64) {
        let actions = MouseActions::new("mouse".to_owned()).then(self.move_to((selector, x, y)));
        self.runtime.block_on(self.client.perform_actions(actions)).unwrap();
    }

    fn move_to(&self, (selector, x, y): (&str, f64, f64)) -> PointerAction {
        PointerAction::MoveToElement { element: self.element(selector), duration: None, x, y }
    }

    fn element(&self, selector: &str) -> Element {
        self.runtime.block_on(self.client.find(Locator::Css(selector))).unwrap()
    }

    /// A computed style of the first element that matches.
    pub fn style(&self, selector: &str, property: &str) -> Value {
        self.each(selector, &format!("getComputedStyle(element).getPropertyValue('{property}')"))[0].clone()
    }
}

/// WebDriver makes these checks before it sends a click, so the page has seen nothing.
fn no_click_was_sent(error: &CmdError) -> bool {
    let CmdError::Standard(error) = error else { return false };
    matches!(
        error.error,
        ErrorStatus::NoSuchElement
            | ErrorStatus::StaleElementReference
            | ErrorStatus::ElementNotInteractable
            | ErrorStatus::ElementClickIntercepted
    )
}

impl Drop for Browser {
    fn drop(&mut self) {
        if std::thread::panicking()
            && let Ok(picture) = self.runtime.block_on(self.client.screenshot())
        {
            let _ = std::fs::write(picture_of_failure("browser"), picture);
        }
        // The whole group that the driver leads, which holds the browser.
        let _ = Command::new("sh").args(["-c", &format!("kill -KILL -{}", self.driver.id())]).status();
        let _ = self.driver.wait();
    }
}

#[derive(Debug)]
struct Devtools {
    session: String,
    body: String,
}

impl fantoccini::wd::WebDriverCompatibleCommand for Devtools {
    fn endpoint(&self, base: &url::Url, _session: Option<&str>) -> Result<url::Url, url::ParseError> {
        base.join(&format!("session/{}/goog/cdp/execute", self.session))
    }

    fn method_and_body(&self, _url: &url::Url) -> (ureq::http::Method, Option<String>) {
        (ureq::http::Method::POST, Some(self.body.clone()))
    }
}
