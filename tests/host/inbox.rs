//! Reaching the person with no window: the link, pairing and the inbox.

use crate::support::*;

#[test]
fn with_no_display_the_command_gives_a_link_with_no_secret_and_opens_the_browser() {
    let mut machine = Machine::new().with("SSH_CONNECTION", "192.0.2.1 50000 192.0.2.2 2222").with("USER", "dev");
    let opener = machine.script("opener", r#"echo "$@" > "$HOME/opened""#);
    machine.set("BROWSER", &opener);
    let finished = machine.run(&["dialog", r#"{"type":"wait"}"#, "--no-wait"]);
    let pending = finished.json();
    let port = machine.json(&["status"])["port"].clone();
    let link = format!("http://127.0.0.1:{port}/d/{}", pending["dialogId"].as_str().unwrap());
    assert_eq!(pending["url"], link);
    assert!(finished.stderr.contains(&link), "{}", finished.stderr);
    assert!(
        finished.stderr.contains(&format!("ssh -L {port}:127.0.0.1:{port} -p 2222 dev@192.0.2.2")),
        "{}",
        finished.stderr
    );
    until("the browser", || machine.read("user/opened").trim() == link);
}

#[test]
fn under_wsl_the_windows_browser_is_opened() {
    let mut machine = Machine::new().with("WSL_DISTRO_NAME", "Debian");
    machine.script("wsl/wslview", r#"printf %s "$1" > "$HOME/opened""#);
    machine.set("PATH", &format!("{}:{}", machine.path("wsl").display(), machine.env["PATH"]));
    assert_eq!(machine.json(&["open"])["opened"], true);
    until("the browser", || machine.read("user/opened").starts_with(r"\\wsl$\Debian\"));
}

#[test]
fn a_dead_display_or_a_missing_window_program_falls_back_unless_a_window_was_demanded() {
    let mut machine = Machine::new();
    let dead = format!("{}:0", machine.path("no-such-socket").display());
    machine.set("DISPLAY", &dead);
    let request = r#"{"type":"wait"}"#;
    assert!(machine.json(&["dialog", request, "--no-wait"])["url"].is_string());
    assert_eq!(
        machine.error(&["dialog", r#"{"type":"approval"}"#, "--ui", "window"])["error"],
        "No window can be opened"
    );
    machine.json(&["stop"]);
    machine.install_alone();
    assert!(machine.json(&["dialog", request, "--no-wait"])["url"].is_string());
    assert!(
        machine.error(&["dialog", r#"{"type":"approval"}"#, "--ui", "window"]).to_string().contains("is not installed")
    );
}

#[test]
fn an_unpaired_page_shows_nothing_and_says_how_and_a_code_pairs_it_once() {
    let machine = Machine::new();
    let pending = machine.json(&["dialog", r#"{"type":"wait","title":"Private"}"#, "--no-wait"]);
    let browser = Browser::new();
    browser.go(pending["url"].as_str().unwrap());
    browser.see(".pairing", "agent-interact open");
    assert!(!browser.texts("body").to_string().contains("Private"));

    let opened = machine.run(&["open"]);
    let page = machine.read("home/pair.html");
    let code = &page.split("#pair=").nth(1).unwrap()[..14];
    assert!(!opened.stdout.contains(code) && !opened.stderr.contains(code));
    let enter = |code: &str| {
        browser.click("#code");
        browser.keys(&format!("{code}{}", key::ENTER));
    };
    enter("WRONG");
    browser.see(".field-error", "wrong, used or expired");
    enter(code);
    browser.see(".frame h1", "Private");
    browser.run("localStorage.clear()");
    browser.reload();
    enter(code);
    browser.see(".field-error", "wrong, used or expired");
}

#[test]
fn one_tab_serves_later_hosts_and_a_reload_is_no_cancel() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.json(&["stop"]);
    browser.see(".side .notice", "not running");
    let running = browser.ask(&machine, &note_form("Later"));
    let id = running.id();
    browser.keys("kept");
    until("the draft", || machine.draft(&id)["note"] == "kept");
    browser.reload();
    browser.ready(&id);
    browser.press("submitted");
    assert_eq!(outcome(&running.answer()), ("submitted", &json!({"note": "kept"})));
}

#[test]
fn the_inbox_lists_counts_searches_and_remembers() {
    let machine = Machine::new().with("CLAUDECODE", "1");
    let browser = Browser::paired(&machine);
    let first = browser.ask(&machine, &example("wait"));
    machine
        .api()
        .post("/api/dialog?wait=0", &json!({"type": "approval", "title": "Pay", "source": {"agent": "Your bank"}}));
    browser.see("title", "(2)");
    assert_eq!(browser.texts(".waiting .who"), json!(["Sent over HTTP", "Claude Code · shop"]));
    browser.press("confirmed");
    first.answer();
    // An approval does not slide under the keys that answered something else.
    browser.see(".frame .outcome", "I have signed");
    browser.see(".history .outcome", "I have signed");

    browser.click("[type=search]");
    browser.keys("security");
    until("only the past one", || browser.texts(".item .title") == json!(["Touch your security key"]));
    browser.keys("x");
    until("nothing", || !browser.has(".item"));
    browser.keys(key::ESCAPE);
    assert_eq!(machine.open_count(), 1);
}

#[test]
fn a_tab_in_the_background_raises_a_browser_notification() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    browser.see(".history + .none", "appear here");
    browser.run(
        "window.raised = []; document.hasFocus = () => false;
         window.Notification = class extends Notification { constructor(title, options) { super(title, options); raised.push([title, options.body]); } };",
    );
    browser.devtools("Browser.grantPermissions", json!({"permissions": ["notifications"]}));
    machine.post(&json!({"type": "wait", "title": "Look", "message": "<b>here</b>"}));
    until("a notification", || browser.run("return raised") == json!([["Look", "<b>here</b>"]]));
}

#[test]
fn at_phone_width_it_is_the_dialog_or_the_list_and_nothing_is_out_of_reach() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    browser.devtools(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": false}),
    );
    let running = browser.ask(&machine, &example("report"));
    let in_view = "element.getBoundingClientRect().right <= 360 && element.getBoundingClientRect().bottom <= 640";
    assert_eq!(browser.each(".frame, .button", in_view), json!([true, true, true]));
    browser.click(".back");
    browser.click(".waiting .item");
    browser.press("later");
    assert_eq!(running.answer()["action"], "later");
}
