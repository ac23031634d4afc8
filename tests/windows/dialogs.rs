//! Real wry windows, under Xvfb and openbox.

use std::io::{ErrorKind, Read};
use std::net::TcpListener;

use crate::support::*;

#[test]
fn a_lingering_host_keeps_a_hidden_window_that_holds_nothing_of_the_last_dialog() {
    let desktop = Desktop::new();
    desktop.json(&["start", "--linger", "forever"]);
    let engine = wait_for("a web process", || desktop.processes("WebKitWebProcess").pop());
    assert!(desktop.windows().is_empty() && desktop.json(&["status"])["connectedClients"] == 0);
    for (title, typed) in [("First", "private"), ("Second", "")] {
        let (running, window) = desktop.show(&note_form(title));
        assert_eq!((window.width, desktop.windows().len()), (480, 1));
        until("the focus", || desktop.has_focus(&window));
        if !typed.is_empty() {
            desktop.type_note(&running.id(), &window, typed);
        }
        assert_eq!(desktop.answer_with(&window, "Return", running)["data"]["note"], typed);
        until("the window to go", || desktop.windows().is_empty());
        assert_eq!(desktop.processes("WebKitWebProcess"), [engine]);
    }
    kill(engine);
    let (running, window) = desktop.show(&note_form("After a crash"));
    assert_eq!(desktop.answer_with(&window, "Return", running)["action"], "submitted");
}

#[test]
fn a_confirm_shows_on_top_is_answered_by_keys_and_leaves_nothing_running() {
    let mut desktop = Desktop::new();
    // A proxy that takes connections and never answers.
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    for name in ["http_proxy", "https_proxy", "ALL_PROXY"] {
        desktop.machine.set(name, &format!("http://{}", proxy.local_addr().unwrap()));
    }
    let (running, window) = desktop.show(&example("confirm"));
    assert!(desktop.output("xprop", &["-id", &window.id, "_NET_WM_STATE"]).contains("ABOVE"));
    until("the focus", || desktop.has_focus(&window));
    assert!(window.width == 480 && (300..450).contains(&window.height), "{window:?}");
    let id = running.id();
    desktop.press(&window, "2");
    until("the draft", || desktop.draft(&id).to_string().contains("canary"));
    assert_eq!(outcome(&desktop.answer_with(&window, "Return", running)), ("canary", &Value::Null));
    until("every process to go", || {
        desktop.processes("agent-interact").is_empty() && desktop.processes("WebKit").is_empty()
    });
}

#[test]
fn a_new_window_does_not_cut_off_what_another_is_loading() {
    let mut desktop = Desktop::new();
    // The picture stays on its way, at a proxy that never answers.
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    proxy.set_nonblocking(true).unwrap();
    desktop.machine.set("https_proxy", &format!("http://{}", proxy.local_addr().unwrap()));
    let value = format!("![{}](https://pictures.test/a.png)", "picture ".repeat(60));
    let (_first, window) =
        desktop.show(&json!({"type": "custom", "title": "First", "content": [{"kind": "markdown", "value": value}]}));
    desktop.click(&window, 100, 100);
    let (mut connection, _) = wait_for("the picture's request", || proxy.accept().ok());

    let _second = desktop.show(&json!({"type": "progress", "title": "Second"}));
    connection.set_nonblocking(true).unwrap();
    let mut asked = Vec::new();
    assert_eq!(connection.read_to_end(&mut asked).map_err(|error| error.kind()), Err(ErrorKind::WouldBlock));
    assert!(asked.starts_with(b"CONNECT pictures.test:443"));
}

#[test]
fn a_web_process_that_an_open_window_keeps_alive_serves_twenty_and_no_more() {
    let desktop = Desktop::new();
    let (first, window) = desktop.show(&note_form("First"));
    let kept = desktop.processes("WebKitWebProcess");
    for turn in 2..=21 {
        let (running, _) = desktop.show(&json!({"type": "progress", "title": format!("Window {turn}")}));
        assert_eq!(desktop.processes("WebKitWebProcess").len(), if turn <= 20 { 1 } else { 2 }, "at window {turn}");
        desktop.json(&["cancel", &running.id()]);
    }
    until("the second web process to go", || desktop.processes("WebKitWebProcess") == kept);
    desktop.focus(&window);
    assert_eq!(desktop.answer_with(&window, "Return", first)["action"], "submitted");
}

#[test]
fn an_approval_takes_no_focus_and_a_critical_one_two_clicks_in_two_places() {
    let desktop = Desktop::new();
    let (_other, other) = desktop.show_apart(&note_form("Typing here"));
    until("the focus", || desktop.has_focus(&other));
    let (mut running, window) = desktop.show(&example("approval"));
    assert!(desktop.has_focus(&other));
    desktop.restart_guard(&window, Input::Clicks, || desktop.click_last_button(&window));
    until("the second step", || desktop.window(&window.title).height > window.height);
    assert!(!running.has_exited());
    desktop.click(&desktop.window(&window.title), -220, -38);
    assert_eq!(running.answer()["action"], "approved");
}

#[test]
fn someone_typing_through_its_arrival_does_not_answer() {
    let desktop = Desktop::new();
    let mut typist = desktop
        .tool("sh")
        .args(["-c", "while :; do xdotool key --delay 20 1 Return Escape ctrl+Return; done"])
        .spawn()
        .unwrap();
    let (mut running, window) = desktop.show(&example("confirm"));
    until("the focus", || desktop.has_focus(&window));
    assert!(within(std::time::Duration::from_secs(2), || running.has_exited().then_some(())).is_none());
    typist.kill().unwrap();
    typist.wait().unwrap();
    assert_eq!(desktop.answer_with(&window, "Escape", running)["reason"], "user");
}

#[test]
fn a_double_click_does_not_reach_the_approval_underneath() {
    let desktop = Desktop::new();
    let (mut approval, under) = desktop.show(&json!({"type": "approval", "title": "Under", "message": "a\nb\nc"}));
    let (wait, over) = desktop.show_apart(&json!({"type": "wait", "title": "Over", "message": "a\nb\nc"}));
    desktop.xdotool(&format!("windowmove --sync {} 100 100 windowmove --sync {} 100 100", under.id, over.id));
    desktop.wait_until_ready(&over, Input::Clicks);
    // Both clicks come from one xdotool, which keeps them a double click's 200 ms apart.
    let (x, y) = (over.width - 50, over.height - 38);
    desktop.xdotool(&format!("mousemove --window {} {x} {y} click --repeat 2 --delay 200 1", over.id));
    assert_eq!(wait.answer()["action"], "confirmed");
    assert!(!approval.has_exited());
    desktop.focus(&under);
    assert_eq!(desktop.answer_with(&under, "n", approval)["action"], "rejected");
}

#[test]
fn a_window_grows_with_a_patch_up_to_four_fifths_of_the_screen() {
    let desktop = Desktop::new();
    let (running, _) = desktop.show(&json!({"type": "custom", "title": "Work", "content": [{"kind": "divider"}]}));
    let content = json!([{"kind": "text", "value": "Step\n".repeat(90)}]);
    desktop.json(&["patch", &running.id(), &json!({"content": content}).to_string()]);
    until("the window to grow", || desktop.window("Work").height == 1024 * 4 / 5);
    desktop.click_last_button(&desktop.window("Work"));
    assert_eq!(running.answer()["action"], "ok");
}

#[test]
fn a_host_that_stays_gathers_no_window_programs_from_past_logins() {
    let mut desktop = Desktop::new();
    desktop.json(&["start", "--linger", "forever"]);
    for login in ["first", "second", "third", "fourth"] {
        desktop.machine.set("XDG_CURRENT_DESKTOP", login);
        let (running, _) = desktop.show(&example("wait"));
        desktop.json(&["cancel", &running.id()]);
        until("the window to go", || desktop.windows().is_empty());
    }
    // The last login's, and the one that held the hidden window when that login came.
    until("the idle programs to end", || desktop.processes("agent-interact-window").len() <= 2);
}

#[test]
fn the_wheel_scrolls_a_window_that_shares_a_web_process() {
    let desktop = Desktop::new();
    desktop.json(&["start", "--linger", "forever"]);
    for title in ["First", "Second"] {
        let content = json!([{"kind": "text", "value": "a\n".repeat(60)}, {"kind": "code", "value": "b\n".repeat(80)}]);
        let (running, window) = desktop.show(&json!({"type": "custom", "title": title, "content": content}));
        let (x, y) = (window.x + 200, window.y + 300);
        until("the white of the text", || desktop.brightness(x, y) == 0xff);
        desktop.wait_until_ready(&window, Input::Clicks);
        // Enough notches to pass the text, and reach the grey of the code.
        desktop.xdotool(&format!("mousemove {} {y} click --repeat 20 --delay 10 5", x + 40));
        until("the code to scroll into view", || desktop.brightness(x, y) != 0xff);
        desktop.json(&["cancel", &running.id()]);
        until("the window to go", || desktop.windows().is_empty());
    }
}

#[test]
fn a_fields_error_shows_and_the_window_grows_for_it() {
    let desktop = Desktop::new();
    let (_running, window) = desktop.show(&json!({"type": "confirm", "title": "Pick", "options": ["a", "b"]}));
    desktop.focus(&window);
    desktop.press(&window, "Return");
    until("the window to grow", || desktop.window("Pick").height > window.height + 10);
}

#[test]
fn the_theme_follows_the_desktop() {
    for (theme, dark) in [("Adwaita", false), ("Adwaita:dark", true)] {
        let mut desktop = Desktop::new();
        desktop.machine.set("GTK_THEME", theme);
        let (_running, window) = desktop.show(&example("wait"));
        let expected = if dark { 0x1b } else { 0xff };
        until(theme, || desktop.brightness(window.x + 8, window.y + 40) == expected);
    }
}

#[test]
fn one_dialogs_theme_does_not_pass_to_the_next() {
    let desktop = Desktop::new();
    desktop.json(&["start", "--linger", "forever"]);
    for (theme, expected) in [("dark", 0x1b), ("auto", 0xff)] {
        let request = json!({"type": "wait", "title": theme}).to_string();
        let running = desktop.start(&["dialog", &request, "--theme", theme]);
        let window = desktop.window(theme);
        until(theme, || desktop.brightness(window.x + 8, window.y + 40) == expected);
        desktop.json(&["cancel", &running.id()]);
    }
}

#[test]
fn a_host_that_was_started_with_no_display_still_serves_the_desktop() {
    let desktop = Desktop::new();
    assert!(desktop.command(&["start"]).env_remove("DISPLAY").output().unwrap().status.success());
    let (running, window) = desktop.show(&example("wait"));
    assert_eq!(desktop.answer_with(&window, "Return", running)["action"], "confirmed");
}

#[test]
fn answering_in_the_browser_closes_the_window_and_typing_shows_in_both() {
    let desktop = Desktop::new();
    let browser = Browser::paired(&desktop);
    let (running, window) = desktop.show(&note_form("Both"));
    desktop.type_note(&running.id(), &window, "from-window");
    until("the tab to follow", || browser.each("[name=note]", "element.value")[0] == "from-window");
    browser.press("submitted");
    assert_eq!(running.answer()["data"]["note"], "from-window");
    until("the window to close", || desktop.windows().is_empty());
}
