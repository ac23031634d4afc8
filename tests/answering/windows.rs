//! The rules where dialogs are in windows.

use super::*;

fn is_in_front(desktop: &Desktop, id: &str) -> bool {
    let number = |id: &str| u64::from_str_radix(id.trim().rsplit("0x").next().unwrap(), 16).unwrap();
    number(&desktop.output("xprop", &["-root", "_NET_CLIENT_LIST_STACKING"])) == number(id)
}

#[test]
fn a_sentence_that_is_typed_at_an_approval_becomes_its_note() {
    let desktop = Desktop::new();
    let (running, window) = desktop.show(&json!({"type": "approval", "title": "Deploy"}));
    desktop.click(&window, 200, 30);
    desktop.wait_until_ready(&window, Input::Keys);
    desktop.output("xdotool", &["type", "Yesterday it broke"]);
    until("the note", || desktop.draft(&running.id())["__note"] == "Yesterday it broke");
    for _ in 0..2 {
        desktop.restart_guard(&window, Input::Keys, || desktop.press(&window, "ctrl+Return"));
    }
    let answer = desktop.answer_with(&window, "n", running);
    assert_eq!([&answer["action"], &answer["note"]], ["rejected", "Yesterday it broke"]);
}

#[test]
fn a_window_that_another_covers_takes_no_answer_until_it_is_brought_to_the_front() {
    let desktop = Desktop::new();
    let (mut covered, under) = desktop.show(&json!({"type": "approval", "title": "Under"}));
    desktop.focus(&under);
    desktop.wait_until_ready(&under, Input::Keys);
    let (mut on_top, over) = desktop.show_apart(&json!({"type": "approval", "title": "Over"}));
    desktop.wait_until_ready(&over, Input::Clicks);
    assert!(desktop.has_focus(&under) && !desktop.takes(&under, Input::Keys));
    // The words show that the keys before them have been dealt with.
    desktop.xdotool("key y sleep 0.6 key ctrl+Return sleep 1.1 type hm");
    until("the note", || desktop.draft(&covered.id())["__note"] == "hm");

    // The corner of its Approve shows from under the other, once that is in front.
    desktop.click_at_once(&under, 10, 10);
    desktop.wait_until_ready(&under, Input::Clicks);
    until("the other to be covered", || !desktop.takes(&over, Input::Clicks));
    desktop.click_at_once(&over, -28, -24);
    desktop.wait_until_ready(&over, Input::Clicks);
    assert!(!covered.has_exited() && !on_top.has_exited());
    assert_eq!(desktop.answer_with(&over, "y", on_top)["action"], "approved");
}

#[test]
fn a_window_that_opens_over_the_inbox_holds_its_keys_back() {
    let desktop = Desktop::new();
    let browser = Browser::paired(&desktop);
    let running = desktop.start(&["approve", "In the tab", "--ui", "browser"]);
    browser.ready(&running.id());
    let _other = desktop.show(&json!({"type": "approval", "title": "In a window"}));
    browser.find(".frame:not([data-armed])");
    browser.keys("y");
    browser.see(".key-hint", "Another window");
    browser.click(".frame h1");
    browser.press("rejected");
    assert_eq!(running.finish().code, Some(10));
}

#[test]
fn a_close_can_be_undone_and_otherwise_gives_back_what_was_typed() {
    let desktop = Desktop::new();
    let (running, window) = desktop.show(&note_form("Closed"));
    let id = running.id();
    let close = || {
        desktop.output("wmctrl", &["-ic", &window.id]);
        until("the offer to undo", || desktop.window("Closed").height > window.height);
    };
    desktop.type_note(&id, &window, "half");
    close();
    desktop.press(&window, "Return");
    until("the buttons", || desktop.window("Closed").height == window.height);
    desktop.xdotool("type -- -done");
    until("the draft", || desktop.draft(&id)["note"] == "half-done");
    close();
    let answer = running.answer();
    assert_eq!((&answer["reason"], &answer["draft"]), (&json!("user"), &json!({"data": {"note": "half-done"}})));
    until("the window to go", || desktop.windows().is_empty());
}

#[test]
fn a_window_that_is_withdrawn_stays_while_the_person_types_and_their_words_come_back() {
    let desktop = Desktop::new();
    let (running, window) = desktop.show(&note_form("Withdrawn"));
    let other = desktop.show_behind("Withdrawn", &note_form("Other"));
    desktop.type_note(&running.id(), &window, "half");
    desktop.json(&["cancel", &running.id()]);
    desktop.xdotool("type -- -done");
    desktop.xdotool("key Return");
    desktop.window("Other");
    assert_eq!((desktop.open_count(), desktop.draft(&other.id())), (1, Value::Null));
    desktop.answer_with(&window, "Escape", other);

    let (again, window) = desktop.show(&note_form("Withdrawn"));
    assert_eq!(desktop.answer_with(&window, "Return", again)["data"]["note"], "half-done");
}

#[test]
fn what_is_typed_into_a_window_whose_host_has_died_is_in_the_next() {
    let desktop = Desktop::new();
    let (running, window) = desktop.show(&note_form("Orphan"));
    desktop.type_note(&running.id(), &window, "before");
    let window = desktop.window_after_crash("Orphan", || {
        desktop.kill_host();
        desktop.xdotool("type --delay 120 -- -and-all-through-it");
    });
    assert_eq!(desktop.answer_with(&window, "Return", running)["data"]["note"], "before-and-all-through-it");
}

#[test]
fn an_enter_that_is_held_does_not_run_on_into_the_prompt_that_gets_the_focus_next() {
    let desktop = Desktop::new();
    let (mut first, under) = (desktop.ask(&bash("rm -rf a")), desktop.window("Run rm -rf a?"));
    desktop.focus(&under);
    let (second, over) = desktop
        .show_apart(&json!({"type": "permission", "title": "Over", "tool": "Read", "input": {"file_path": "/b"}}));
    desktop.focus(&over);
    desktop.wait_until_ready(&over, Input::Keys);
    desktop.xdotool("type no");
    desktop.xdotool("keydown Return sleep 1.5 keyup Return sleep 0.6 key Return");
    assert_eq!(second.answer()["action"], "deny");
    assert!(desktop.has_focus(&under) && !first.has_exited());
    desktop.xdotool("sleep 0.6");
    assert_eq!(desktop.answer_with(&under, "n", first)["action"], "deny");
}

#[test]
fn the_window_that_gets_the_focus_from_one_that_closes_comes_to_the_front() {
    let desktop = Desktop::new();
    let approval = |title: &str| desktop.show_apart(&json!({"type": "approval", "title": title}));
    let (_first, bottom) = approval("Bottom");
    desktop.focus(&bottom);
    let (_second, middle) = approval("Middle");
    let (third, top) = approval("Top");
    desktop.focus(&top);
    desktop.answer_with(&top, "n", third);
    until("the focus to go back", || desktop.has_focus(&bottom));
    until("it to be in front", || is_in_front(&desktop, &bottom.id));
    until("the other to be covered", || !desktop.takes(&middle, Input::Clicks));
}

#[test]
fn a_new_form_does_not_take_the_keys_from_a_dialog_that_is_being_written_in() {
    let desktop = Desktop::new();
    let (first, window) = desktop.show(&note_form("First"));
    desktop.type_note(&first.id(), &window, "half");
    let (second, over) = desktop.show_apart(&note_form("Second"));
    until("it to be behind", || is_in_front(&desktop, &window.id));
    desktop.xdotool("type -- -done");
    desktop.xdotool("key Return");
    assert_eq!(first.answer()["data"]["note"], "half-done");
    desktop.wait_until_ready(&over, Input::Clicks);
    assert_eq!((desktop.open_count(), desktop.draft(&second.id())), (1, Value::Null));
}

#[test]
fn a_prompt_that_is_rolled_up_takes_no_answer_though_it_has_the_focus() {
    let desktop = Desktop::new();
    let (mut running, window) = (desktop.ask(&bash("rm -rf a")), desktop.window("Run rm -rf a?"));
    desktop.click(&window, 200, 30);
    desktop.wait_until_ready(&window, Input::Keys);
    desktop.output("wmctrl", &["-ir", &window.id, "-b", "add,shaded"]);
    until("the guard", || !desktop.takes(&window, Input::Keys));
    desktop.xdotool("sleep 0.6 key Return sleep 0.6 key y sleep 1.1 type hm");
    until("the feedback", || desktop.draft(&running.id()).to_string().contains("hm"));
    assert!(!running.has_exited());
    desktop.output("wmctrl", &["-ir", &window.id, "-b", "remove,shaded"]);
    assert_eq!(desktop.answer_with(&window, "Return", running)["action"], "deny");
}

#[test]
fn every_letter_that_is_typed_into_another_program_gets_there_while_dialogs_arrive() {
    let desktop = Desktop::new();
    let editor = Running::new(desktop.other_program("Editor"), Vec::new());
    desktop.focus(&desktop.window("Editor"));
    let requests = [
        note_form("Form"),
        json!({"type": "confirm", "title": "Confirm", "options": ["a", "b"], "recommended": "a"}),
        json!({"type": "approval", "title": "Approval"}),
    ];
    let running = requests.each_ref().map(|request| desktop.ask(request));
    let mut typed = String::new();
    until("every window", || {
        let have_all_come =
            desktop.open_count() == requests.len() && desktop.windows().iter().any(|window| window.width > 700);
        desktop.xdotool("type --delay 40 yes,");
        typed += "yes,";
        have_all_come
    });
    desktop.xdotool("key Return");
    assert_eq!(editor.finish().stdout.trim(), typed);
    assert_eq!(running.map(|running| desktop.draft(&running.id())), [const { Value::Null }; 3]);
}

#[test]
fn no_key_allows_a_prompt_that_gets_the_focus_when_another_program_ends() {
    let desktop = Desktop::new();
    let editor = Running::new(desktop.other_program("Editor"), Vec::new());
    desktop.focus(&desktop.window("Editor"));
    let (mut running, window) = (desktop.ask(&bash("npm publish")), desktop.window("Run npm publish?"));
    desktop.xdotool("key Return");
    editor.finish();
    until("the focus to pass on", || desktop.has_focus(&window));
    desktop.wait_until_ready(&window, Input::Keys);
    desktop.xdotool("key Return sleep 0.6 key y sleep 0.6");
    assert!(!running.has_exited());
    desktop.xdotool("key Up sleep 0.6");
    assert_eq!(desktop.answer_with(&window, "y", running)["action"], "allow");
}

#[test]
fn a_new_window_opens_behind_a_withdrawn_one_that_is_being_written_in() {
    let desktop = Desktop::new();
    let (first, window) = desktop.show(&note_form("Withdrawn"));
    desktop.type_note(&first.id(), &window, "half");
    desktop.json(&["cancel", &first.id()]);
    let _next = desktop.show_apart(&json!({"type": "approval", "title": "Next"}));
    until("it to be behind", || is_in_front(&desktop, &window.id));
}

#[test]
fn a_form_takes_the_focus_from_a_person_who_is_still_and_the_next_follows_but_no_approval_does() {
    let desktop = Desktop::new();
    let _editor = Running::new(desktop.other_program("Editor"), Vec::new());
    let editor = desktop.window("Editor");
    desktop.focus(&editor);
    desktop.xdotool("key a sleep 5");
    let (_approval, window) = desktop.show_apart(&json!({"type": "approval", "title": "Approval"}));
    desktop.wait_until_ready(&window, Input::Clicks);
    assert!(desktop.has_focus(&editor));
    // Whoever types on at once had only paused, so their Enter sends nothing.
    let (mut first, window) = desktop.show(&note_form("First"));
    desktop.press(&window, "b Return sleep 1");
    assert!(!first.has_exited());
    assert_eq!(desktop.answer_with(&window, "ctrl+Return", first)["data"]["note"], "b");
    let (second, window) = desktop.show(&note_form("Second"));
    assert_eq!(desktop.answer_with(&window, "b Return", second)["data"]["note"], "b");
}
