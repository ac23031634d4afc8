//! Real windows: many in a row or at once, under Wayland, and at twice the scale.

use std::time::{Duration, Instant};

use crate::crowds::descriptors;
use crate::person::Person;
use crate::support::*;

/// One window stays open throughout, so that its web process never ends by itself.
pub fn windows() -> String {
    let desktop = Desktop::new();
    let services = desktop.processes("");
    desktop.json(&["start", "--linger", "forever"]);
    let mut person = Person::pair(&desktop);
    let _staying = desktop.show(&note_form("staying"));
    person.next("show").unwrap();
    let mut through = |turns: std::ops::Range<u32>| {
        for title in turns.map(|turn| format!("window {turn}")) {
            let (running, _) = desktop.show(&note_form(&title));
            person.answer(1);
            assert_eq!(running.answer()["data"]["note"], title);
        }
        until("the windows to go", || desktop.windows().len() == 1);
        // The engine frees a closed page when it next collects its garbage.
        std::thread::sleep(Duration::from_secs(5));
        let own: Vec<u32> = desktop.processes("").into_iter().filter(|pid| !services.contains(pid)).collect();
        let hidden = desktop.output("xwininfo", &["-root", "-children"]).matches("gent-interact").count();
        (
            own.iter().map(|pid| mebibytes(*pid, "smaps_rollup", "Pss:")).sum::<f64>(),
            own.len(),
            own.iter().map(|pid| descriptors(*pid)).sum::<usize>(),
            hidden,
        )
    };
    let (early, late) = (through(0..40), through(40..200));
    let line = format!(
        "after 40 and 200 windows, MiB, processes, descriptors and hidden windows were {early:.0?} and {late:.0?}"
    );
    assert!(late.0 < early.0 * 1.15 && late.1 <= early.1 && late.2 <= early.2 + 8 && late.3 <= early.3, "{line}");
    line
}

/// Windows that open together load together. One that fails to is tried again, but only after a long wait.
pub fn bursts() -> String {
    let desktop = Desktop::new();
    desktop.json(&["start", "--linger", "forever"]);
    let mut person = Person::pair(&desktop);
    let slowest = (0..100).map(|round| {
        let started = Instant::now();
        let callers = ["a", "b", "c", "d"].map(|name| desktop.ask(&note_form(&format!("{name} {round}"))));
        until("four windows", || desktop.windows().len() == callers.len());
        let taken = started.elapsed();
        person.answer(callers.len());
        for running in callers {
            assert_eq!(running.answer()["action"], "submitted");
        }
        until("the windows to go", || desktop.windows().is_empty());
        taken
    });
    let slowest = slowest.max().unwrap();
    let line = format!("100 times four windows at once, of which the slowest four showed after {slowest:.1?}");
    assert!(slowest < Duration::from_secs(10), "{line}");
    line
}

/// Weston runs as a window of the X desktop, which gives it a keyboard. The dialog knows of Wayland alone.
pub fn weston() -> String {
    let mut desktop = Desktop::new();
    let runtime = tempfile::tempdir().unwrap();
    desktop.machine.set("XDG_RUNTIME_DIR", runtime.path().to_str().unwrap());
    desktop.service(
        "sh -c 'echo; exec weston --backend=x11-backend.so --use-pixman --socket=wayland-7 --width=1000 --height=800'",
    );
    let compositor =
        wait_for("Weston", || desktop.windows().pop().filter(|_| runtime.path().join("wayland-7").exists()));
    let mut command = desktop.command(&["dialog", "-", "--ui", "window"]);
    command.env_remove("DISPLAY").env("WAYLAND_DISPLAY", "wayland-7");
    let running = Running::new(command, example("confirm-many").to_string().into());
    until("its page", || desktop.json(&["status"])["connectedClients"] == 1);
    desktop.focus(&compositor);
    let answer = desktop.answer_with("key 1 Return", running);
    assert!(answer["data"].as_array().is_some_and(|picked| picked.len() == 1), "{answer}");
    "a window showed under Wayland alone, and took its answer from the keyboard".to_owned()
}

pub fn scale() -> String {
    let sizes = ["1", "2"].map(|factor| {
        let mut desktop = Desktop::new();
        desktop.machine.set("GDK_SCALE", factor);
        let (running, window) = desktop.show(&note_form("Scaled"));
        let factor: i32 = factor.parse().unwrap();
        assert_eq!(desktop.answer_with(&window.click(-50 * factor, -38 * factor), running)["action"], "submitted");
        (window.width, window.height)
    });
    assert!(sizes[1].0 == 2 * sizes[0].0 && (sizes[1].1 - 2 * sizes[0].1).abs() <= 6, "{sizes:?}");
    format!("a window of {:?} pixels has {:?} at scale 2, and its button takes a click", sizes[0], sizes[1])
}
