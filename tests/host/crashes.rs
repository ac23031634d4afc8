//! Whatever is killed, the dialog comes back with what was typed, and its caller gets the answer.

use crate::support::*;

#[test]
fn a_draft_survives_the_death_of_the_web_process_the_window_program_and_the_host() {
    let desktop = Desktop::new();
    let (running, mut window) = desktop.show(&note_form("Survivor"));
    desktop.type_note(&running.id(), &window, "half-done");
    for name in ["WebKitWebProcess", "agent-interact-window", "host\0--port"] {
        let victims = desktop.processes(name);
        assert_eq!(victims.len(), 1, "{name}");
        window = desktop.window_after_crash("Survivor", || kill(victims[0]));
        assert_eq!(desktop.windows().len(), 1);
    }
    assert_eq!(outcome(&desktop.answer_with(&window, "Return", running)), ("submitted", &json!({"note": "half-done"})));
}

#[test]
fn with_no_command_waiting_a_dialog_returns_at_the_next_start() {
    let desktop = Desktop::new();
    desktop.post(&json!({"type": "wait", "title": "Back"}));
    desktop.window("Back");
    desktop.kill_host();
    until("the window to go with its host", || desktop.windows().is_empty());
    assert_eq!(desktop.open_count(), 1);
    desktop.json(&["start"]);
    desktop.window("Back");
}

#[test]
fn a_page_that_dies_again_and_again_ends_in_an_error() {
    let desktop = Desktop::new();
    let mut running = desktop.ask(&json!({"type": "approval"}));
    until("the command to give up", || {
        for page in desktop.processes("WebKitWebProcess") {
            kill(page);
        }
        running.has_exited()
    });
    let finished = running.finish();
    assert_eq!(
        (finished.code, &finished.json()["error"]),
        (Some(1), &json!("The dialog's window failed again and again"))
    );
}

#[test]
fn a_tab_keeps_what_is_typed_while_there_is_no_host() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let id = machine.post(&note_form("Offline"));
    browser.ready(&id);
    browser.fill("note", "before");
    machine.kill_host();
    browser.see(".frame .notice", "Not connected");
    browser.keys(" and after");
    let waiting = machine.start(&["wait", &id]);
    until("the draft to be saved", || machine.draft(&id)["note"] == "before and after");
    browser.press("submitted");
    assert_eq!(waiting.answer()["data"]["note"], "before and after");
}

#[test]
fn a_page_that_has_hung_is_replaced() {
    let desktop = Desktop::new();
    let (running, window) = desktop.show(&note_form("Hung"));
    desktop.type_note(&running.id(), &window, "kept");
    let window = desktop.window_after_crash("Hung", || {
        desktop.output("sh", &["-c", &format!("kill -STOP {}", desktop.processes("WebKitWebProcess")[0])]);
        // WebKit finds that a page has hung only when the page does not take some input.
        desktop.xdotool("key End");
    });
    assert_eq!(desktop.answer_with(&window, "Return", running)["data"]["note"], "kept");
}
