//! The strip of jobs.

use crate::support::*;

const HEAD: i32 = 28;
const ROW: i32 = 61;

fn job(desktop: &Desktop, name: &str, status: u8) -> Running {
    let script = format!("echo started; until [ -e ../{name} ]; do sleep 0.05; done; exit {status}");
    desktop.start(&["run", "--title", name, "--", "sh", "-c", &script])
}

#[track_caller]
fn strip_of(desktop: &Desktop, title: &str, is_right: impl Fn(&Window) -> bool) -> Window {
    wait_for("the strip", || desktop.windows().into_iter().find(|window| window.title == title && is_right(window)))
}

fn with_rows(rows: i32) -> impl Fn(&Window) -> bool {
    move |window| window.height == HEAD + rows * ROW
}

#[test]
fn jobs_share_a_strip_where_a_failure_stays_and_stop_ends_its_own_row() {
    let desktop = Desktop::new();
    let passes = job(&desktop, "passes", 0);
    let first = strip_of(&desktop, "passes", with_rows(1));
    let fails = job(&desktop, "fails", 3);
    strip_of(&desktop, "2 jobs", with_rows(2));
    let endless = job(&desktop, "endless", 0);
    let strip =
        strip_of(&desktop, "3 jobs", |strip| with_rows(3)(strip) && strip.y + strip.height == first.y + first.height);
    assert!(desktop.windows().len() == 1 && !desktop.has_focus(&strip));

    desktop.click(&strip, -40, -30);
    assert_eq!(endless.finish().code, Some(143));
    desktop.write("fails", "");
    desktop.write("passes", "");
    assert_eq!([fails.finish().code, passes.finish().code], [Some(3), Some(0)]);
    let strip = strip_of(&desktop, "fails", with_rows(1));
    desktop.click(&strip, 100, -30);
    let opened =
        strip_of(&desktop, "fails", |opened| opened.height > 300 && opened.x + opened.width == strip.x + strip.width);
    desktop.click_last_button(&opened);
    until("it to go", || desktop.open_count() == 0);
}

#[test]
fn it_folds_and_stays_where_it_was_put() {
    let desktop = Desktop::new();
    let first = job(&desktop, "first", 0);
    let strip = strip_of(&desktop, "first", with_rows(1));
    desktop.output("wmctrl", &["-ir", &strip.id, "-e", "0,200,300,-1,-1"]);
    until("the place to be saved", || desktop.path("home/strip.json").exists());
    let put = desktop.window("first");
    let is_there = |strip: &Window| (strip.x, strip.y) == (put.x, put.y);
    let _second = job(&desktop, "second", 0);
    let strip = strip_of(&desktop, "2 jobs", |strip| with_rows(2)(strip) && is_there(strip));
    desktop.click_at_once(&strip, -30, 14);
    let folded = strip_of(&desktop, "2 jobs", |strip| strip.height < ROW && is_there(strip));

    desktop.output("wmctrl", &["-ic", &folded.id]);
    until("its rows to close", || desktop.open_count() == 0);
    desktop.write("first", "");
    assert_eq!(first.finish().code, Some(0));
    desktop.json(&["stop"]);
    let _third = job(&desktop, "third", 0);
    strip_of(&desktop, "third", is_there);
}

#[test]
fn typing_at_a_row_opens_it_and_enter_sends_the_words() {
    let desktop = Desktop::new();
    let id = desktop.post(&json!({"type": "progress", "title": "Work", "percent": 5}));
    let strip = desktop.window("Work");
    desktop.focus(&strip);
    desktop.wait_until_ready(&strip, Input::Keys);
    desktop.xdotool("type --delay 40 careful");
    strip_of(&desktop, "Work", |opened| opened.height > 200);
    desktop.press(&strip, "Return");
    assert_eq!(desktop.json(&["wait", &id, "--wait", "30"])["messages"], json!(["careful"]));
}

#[test]
fn a_stop_that_has_slid_under_the_pointer_takes_no_click() {
    let desktop = Desktop::new();
    let mut stays = job(&desktop, "stays", 0);
    strip_of(&desktop, "stays", with_rows(1));
    let leaves = job(&desktop, "leaves", 0);
    let strip = strip_of(&desktop, "2 jobs", with_rows(2));
    desktop.wait_until_ready(&strip, Input::Clicks);
    desktop.xdotool(&format!("mousemove --window {} {} {}", strip.id, strip.width - 40, strip.height - 30));
    desktop.write("leaves", "");
    leaves.finish();
    let strip = strip_of(&desktop, "stays", with_rows(1));
    desktop.click(&strip, -40, -30);

    // The row opens only if it is still there, and its job with it.
    desktop.click(&strip, 100, -30);
    let opened = strip_of(&desktop, "stays", |opened| opened.height > strip.height);
    desktop.wait_until_ready(&opened, Input::Clicks);
    assert!(!stays.has_exited());
    desktop.write("stays", "");
    assert_eq!(stays.finish().code, Some(0));
}
