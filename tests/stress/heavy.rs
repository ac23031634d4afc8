//! Each heaviest request, beside a person who types into a form and a caller with small dialogs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::support::*;

const USUAL_ROUNDS: usize = 40;
/// The heavy request is watched for this long after its window shows.
const SETTLING: Duration = Duration::from_secs(1);

pub fn requests() -> String {
    let mut report = String::new();
    let mut is_met = true;
    for (name, request) in HEAVY_REQUESTS {
        let Cost { megabytes, slowing, slowest, growth } = cost_of(request);
        is_met &= slowing <= 2.0 && growth <= 10.0;
        report += &format!(
            "\n  {name}, {megabytes:.1} MiB: a round trip {slowing:.2} of its usual time, the slowest {slowest:.0} ms, \
             the host's peak {growth:.1} of the request"
        );
    }
    assert!(is_met, "{report}");
    report
}

struct Cost {
    megabytes: f64,
    /// The median time of a small dialog, against the usual.
    slowing: f64,
    slowest: f64,
    /// What the host's peak grows by, against the request.
    growth: f64,
}

fn cost_of(request: fn(f64) -> Value) -> Cost {
    let desktop = Desktop::new();
    desktop.json(&["start", "--linger", "10"]);
    let open = |request: &mut Value, title: &str| {
        request["title"] = title.into();
        desktop.ask(request)
    };
    let close = |running: Running, title: &str| {
        desktop.output("wmctrl", &["-ic", &desktop.window(title).id]);
        assert_eq!(running.answer()["action"], "__cancelled");
    };
    // The grammars are loaded once for all dialogs.
    close(open(&mut request(0.002), "Light"), "Light");
    let (form, window) = desktop.show(&note_form("Typing"));
    desktop.type_note(&form.id(), &window, "start");
    let mut heavy = request(1.0);
    let megabytes = heavy.to_string().len() as f64 / f64::from(1 << 20);

    let is_done = AtomicBool::new(false);
    let (cost, typed) = std::thread::scope(|scope| {
        let typist = scope.spawn(|| type_until(&desktop, &is_done));
        let mut person = PageSocket::pair(&desktop).0;
        let mut usual: Vec<f64> = (0..USUAL_ROUNDS).map(|_| round_trip(&desktop, &mut person)).collect();
        let host = desktop.host_pid();
        std::fs::write(format!("/proc/{host}/clear_refs"), "5").unwrap();
        let before = mebibytes(host, "status", "VmHWM:");

        let running = open(&mut heavy, "Heavy");
        let shown = scope.spawn(|| {
            desktop.window("Heavy");
            std::thread::sleep(SETTLING);
        });
        let mut beside = Vec::new();
        while !shown.is_finished() {
            beside.push(round_trip(&desktop, &mut person));
        }
        is_done.store(true, Ordering::Relaxed);
        let typed = typist.join().unwrap();
        close(running, "Heavy");
        let growth = (mebibytes(host, "status", "VmHWM:") - before) / megabytes;
        let slowing = median(&mut beside) / median(&mut usual);
        (Cost { megabytes, slowing, slowest: beside[beside.len() - 1], growth }, typed)
    });
    until("every key", || desktop.draft(&form.id())["note"] == format!("start{typed}"));
    cost
}

/// Sorts the times.
fn median(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn type_until(desktop: &Desktop, is_done: &AtomicBool) -> String {
    let mut typed = String::new();
    while !is_done.load(Ordering::Relaxed) {
        desktop.xdotool("type --delay 200 word,");
        typed += "word,";
    }
    typed
}

/// From a command's start to its exit, in milliseconds. The inbox answers as soon as it is told of the dialog.
fn round_trip(desktop: &Desktop, person: &mut PageSocket) -> f64 {
    let started = Instant::now();
    let mut command = desktop.command(&["dialog", &note_form("Small").to_string(), "--ui", "browser"]);
    let caller = command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::null()).spawn().unwrap();
    let shown = std::iter::from_fn(|| person.next("show")).find(|shown| shown["screen"]["title"] == "Small").unwrap();
    person.submit(&shown["id"], "answered").unwrap();
    let output = caller.wait_with_output().unwrap();
    let elapsed = started.elapsed();
    assert!(String::from_utf8_lossy(&output.stdout).contains("answered"));
    elapsed.as_secs_f64() * 1000.0
}
