//! A long change: how soon it shows, how soon it takes an answer, and how it scrolls.

use std::fmt::Write;

use wait_timeout::ChildExt;

use crate::Report;
use crate::pixels::{cold_runs, confirm};
use crate::screen::{MARK, Screen};
use crate::support::waiting::TIMEOUT;
use crate::support::*;

const RUNS: usize = 11;

/// 500 lines of Rust in each file, with a change in every ten. The mark is in the last line of the first hunk.
fn long_patch(files: usize) -> String {
    let mut text = String::new();
    for (file, hunk) in (0..files).flat_map(|file| (0..50).map(move |hunk| (file, hunk))) {
        if hunk == 0 {
            writeln!(text, "diff --git a/src/m{file}.rs b/src/m{file}.rs\n--- a/src/m{file}.rs\n+++ b/src/m{file}.rs")
                .unwrap();
        }
        writeln!(text, "@@ -{0},8 +{0},8 @@", hunk * 20 + 1).unwrap();
        for (line, sign) in "   --++   ".chars().enumerate() {
            let call = if sign == '+' { "checked_add" } else { "add" };
            let mark = if (file, hunk, line) == (0, 0, 9) { MARK } else { "" };
            writeln!(text, "{sign}    let total_{line} = items[{hunk}].{call}(\"price\", {line}.5)?; // {mark}")
                .unwrap();
        }
    }
    text
}

pub fn review(report: &mut Report) {
    let screen = Screen::new();
    screen.desktop.write("shop/long.patch", long_patch(20));
    let review = |screen: &Screen| screen.desktop.command(&["review", "long.patch", "--brief"]);
    let [small, diff] = cold_runs(&screen, RUNS, [&confirm, &review]);
    report.figure("cold, a confirm", small.time, "ms");
    report.goal("cold, a diff of 10,000 lines", diff.time, "ms", (small.time, "a confirm"), 1.5);

    // The screen rests for 0.7 s after the pixels, so the key comes within about a second of them.
    let (mut child, _) = screen.time(review(&screen));
    screen.desktop.click_at_once(&screen.desktop.window("Review these changes"), 400, 40);
    screen.desktop.xdotool("sleep 0.2 key ctrl+Return");
    assert!(child.wait_timeout(TIMEOUT).unwrap().expect("the key was ignored").success());
    screen.end_programs();
    scrolling(report);
}

/// The time between frames, in Chromium, where a script can watch it.
fn scrolling(report: &mut Report) {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.write("shop/longer.patch", long_patch(200));
    let running = machine.start(&["review", "longer.patch"]);
    browser.ready(&running.id());
    let script = "const body = document.querySelector('.body'), gaps = [], frame = () => new Promise(requestAnimationFrame);
        return (async () => {
            for (let before = await frame(); gaps.length < 400; body.scrollTop += 120) gaps.push(-before + (before = await frame()));
            return gaps.sort((a, b) => a - b)[380];
        })()";
    let gap = browser.run(script).as_f64().unwrap();
    report.goal("scrolling 100,000 lines, 95% of frames within", gap, "ms", (16.7, "a frame"), 2.1);
}
