//! A heavy request costs what is looked at, and harms no other. `scripts/stress heavy` has these at their full size.

use crate::support::*;

fn heavy(name: &str, share: f64) -> Value {
    let (_, request) = HEAVY_REQUESTS.iter().find(|(known, _)| *known == name).unwrap();
    request(share)
}

#[test]
fn a_page_draws_only_what_is_near_the_screen_and_reaches_the_end() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    for (name, request) in HEAVY_REQUESTS {
        let running = browser.ask(&machine, &request(if name.contains("Markdown") { 0.25 } else { 0.05 }));
        until(name, || {
            browser.run("document.querySelector('.body').scrollTop = 1e9");
            !browser.has("[data-near], :is(.markdown, code, .file, .hunk:last-child > .diff) > [data-part]:last-child:not(details *)")
        });
        let longest = "Math.max(...[...element.childNodes].map((node) => node.data?.length ?? 0), 0)";
        let lengths = browser.each(".body *", longest);
        assert!(lengths.as_array().unwrap().iter().all(|length| length.as_u64() <= Some(16 << 10)), "{name}");
        assert!(browser.has("[data-part]:not(details *), .evidence .chunk"), "{name}");
        machine.json(&["cancel", &running.id()]);
        browser.press("__dismiss");
    }
}

#[test]
fn the_rest_of_a_long_text_comes_after_a_crash_and_in_the_history() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let code: String = (1..=9_000).map(|line| format!("let v{line} = 1;\n")).collect();
    let running = browser.ask(&machine, &custom(json!([{"kind": "code", "language": "rust", "value": code}])));
    let see_the_end = || {
        browser.find("[data-part]");
        browser.run("document.querySelector('.body').scrollTop = 1e9");
        browser.see("code > .chunk:last-child", "let v9000 = 1;");
        browser.find("code > .chunk:last-child .token-keyword");
    };
    machine.kill_host();
    see_the_end();
    browser.ready(&running.id());
    browser.keys(key::ESCAPE);
    browser.find(".frame .outcome");
    see_the_end();
}

#[test]
fn a_heavy_window_has_a_web_process_of_its_own_which_ends_with_it() {
    let desktop = Desktop::new();
    let (form, window) = desktop.show(&note_form("Typing"));
    desktop.type_note(&form.id(), &window, "start");
    let pages = || desktop.processes("WebKitWebProcess").len();
    let mut request = heavy("a patch of one line", 0.1);
    request["title"] = "Heavy".into();
    let review = desktop.ask(&request);
    desktop.xdotool("type --delay 80 -- -and-all-the-rest");
    desktop.window("Heavy");
    let _later = desktop.show(&json!({"type": "progress", "title": "Later"}));
    assert_eq!(pages(), 2);
    desktop.json(&["cancel", &review.id()]);
    until("its process to end", || pages() == 1);
    desktop.focus(&window);
    assert_eq!(desktop.answer_with(&window, "Return", form)["data"]["note"], "start-and-all-the-rest");
}

#[test]
fn short_lines_cost_the_host_at_most_ten_times_their_request() {
    for name in ["a patch of short lines", "a Write of short lines"] {
        let machine = Machine::new();
        let (mut page, _) = PageSocket::pair(&machine);
        let mut peak_with = |request: &Value| {
            machine.post(request);
            page.next("show").unwrap();
            mebibytes(machine.host_pid(), "status", "VmHWM:")
        };
        let request = heavy(name, 0.25);
        let before = peak_with(&heavy(name, 0.002));
        let growth = (peak_with(&request) - before) * f64::from(1 << 20) / request.to_string().len() as f64;
        assert!(growth <= 10.0, "{name}: {growth}");
    }
}
