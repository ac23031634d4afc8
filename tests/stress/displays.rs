//! Real windows: many in a row or at once, under Wayland, and at twice the scale.

use std::time::{Duration, Instant};

use crate::crowds::descriptors;
use crate::support::*;

const SCREEN_WIDTH: usize = 1280;

#[derive(Debug)]
struct Usage {
    mebibytes: f64,
    processes: usize,
    descriptors: usize,
    hidden_windows: usize,
}

/// One window stays open throughout, so that its web process never ends by itself.
pub fn windows() -> String {
    let desktop = Desktop::new();
    let services = desktop.processes("");
    desktop.json(&["start", "--linger", "forever"]);
    let (mut person, _) = PageSocket::pair(&desktop);
    let _staying = desktop.show(&json!({"type": "progress", "title": "staying"}));
    person.next("show").unwrap();
    let mut usage_after = |turns: std::ops::Range<u32>| {
        for title in turns.map(|turn| format!("window {turn}")) {
            let (running, _) = desktop.show(&note_form(&title));
            person.answer(1);
            assert_eq!(running.answer()["data"]["note"], title);
        }
        until("the windows to go", || desktop.windows().len() == 1);
        // The engine frees a closed page when it next collects its garbage.
        std::thread::sleep(Duration::from_secs(5));
        let pids: Vec<u32> = desktop.processes("").into_iter().filter(|pid| !services.contains(pid)).collect();
        Usage {
            mebibytes: pids.iter().map(|pid| mebibytes(*pid, "smaps_rollup", "Pss:")).sum(),
            processes: pids.len(),
            descriptors: pids.iter().map(|pid| descriptors(*pid)).sum(),
            hidden_windows: desktop.output("xwininfo", &["-root", "-children"]).matches("gent-interact").count(),
        }
    };
    let early = usage_after(0..40);
    let late = usage_after(40..200);
    let line = format!("after 40 windows {early:.0?}, and after 200 {late:.0?}");
    assert!(late.mebibytes < early.mebibytes * 1.15 && late.processes <= early.processes, "{line}");
    assert!(late.descriptors <= early.descriptors + 8 && late.hidden_windows <= early.hidden_windows, "{line}");
    line
}

/// Questions that come together are all in the window that the first of them opens.
pub fn bursts() -> String {
    let desktop = Desktop::new();
    desktop.json(&["start", "--linger", "forever"]);
    let (mut person, _) = PageSocket::pair(&desktop);
    let slowest = (0..100).map(|round| {
        let started = Instant::now();
        let callers = ["a", "b", "c", "d"].map(|name| desktop.ask(&note_form(&format!("{name} {round}"))));
        until("the window and its list", || matches!(&desktop.windows()[..], [window] if window.width > 700));
        let taken = started.elapsed();
        person.answer(callers.len());
        for running in callers {
            assert_eq!(running.answer()["action"], "submitted");
        }
        until("the windows to go", || desktop.windows().is_empty());
        taken
    });
    let slowest = slowest.max().unwrap();
    let line = format!("100 times four questions at once, of which the slowest four showed after {slowest:.1?}");
    assert!(slowest < Duration::from_secs(10), "{line}");
    line
}

/// Whether a prompt has the ring around its chosen button, which shows while it takes keys. A Wayland window has no
/// X11 property to say so. The button has the same colour, so this looks for lines that are two pixels thick.
fn shows_ring(desktop: &Desktop) -> bool {
    const BLUE_GREEN_RED: [u8; 3] = [0xeb, 0x63, 0x25];
    let coloured: Vec<bool> = desktop.pixels().chunks(4).map(|pixel| pixel[..3] == BLUE_GREEN_RED).collect();
    let column = |top: usize| [0, 1, 2, 3].map(|row| coloured[top + row * SCREEN_WIDTH]);
    (0..coloured.len() - 3 * SCREEN_WIDTH).filter(|top| column(*top) == [false, true, true, false]).count() > 100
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
    let prompt = json!({"type": "permission", "tool": "Bash", "input": {"command": "make"}});
    let running = Running::new(command, prompt.to_string().into());
    desktop.focus(&compositor);
    until("the prompt to take keys", || shows_ring(&desktop));
    desktop.xdotool("key y");
    assert_eq!(running.answer()["action"], "allow");
    "a window showed under Wayland alone, and took its answer from the keyboard".to_owned()
}

pub fn scale() -> String {
    let [normal, doubled] = [1, 2].map(|factor: i32| {
        let mut desktop = Desktop::new();
        desktop.machine.set("GDK_SCALE", &factor.to_string());
        let (running, window) = desktop.show(&note_form("Scaled"));
        desktop.click(&window, -50 * factor, -38 * factor);
        assert_eq!(running.answer()["action"], "submitted");
        window
    });
    assert!(
        doubled.width == 2 * normal.width && (doubled.height - 2 * normal.height).abs() <= 6,
        "{normal:?}, {doubled:?}"
    );
    format!(
        "a window of {} by {} pixels has {} by {} at scale 2, and its button takes a click",
        normal.width, normal.height, doubled.width, doubled.height
    )
}
