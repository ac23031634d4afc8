//! What an agent's page cannot do, and the kinds of page that must work: in a real browser and a real window alike.

use std::io::Read;
use std::net::TcpListener;

use crate::support::*;

/// Runs a check once in a tab and once in a window. The check is given a way to show a page.
pub fn in_both(check: impl Fn(&Machine, &dyn Fn(&Live))) {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    check(&machine, &|live| live.open_in(&browser));
    drop(browser);
    check(&Desktop::new(), &|_| {});
}

#[test]
fn a_page_reaches_no_dialog_no_api_no_other_console_and_nothing_local() {
    in_both(|machine, show| {
        let bystander = TcpListener::bind("127.0.0.1:0").unwrap();
        let file = machine.write("shop/secret.js", "window.leaked = true");
        let approval = machine.post(&json!({"type": "approval"}));
        let other = machine.live("<p>", "Other");
        let page = format!(
            r#"<script>
            const [local, file, dialog, other] = {};
            const socket = (url) => new Promise((yes, no) => Object.assign(new WebSocket(url), {{onopen: yes, onerror: no}}));
            const element = (tag, src) => new Promise((yes, no) => document.body.append(Object.assign(document.createElement(tag), {{src, onload: yes, onerror: no}})));
            const attempts = {{
                list: () => fetch('/api/dialogs'),
                cancel: () => fetch('/api/dialog/' + dialog, {{method: 'DELETE'}}),
                open: () => fetch('/api/dialog', {{method: 'POST', mode: 'no-cors', body: '{{"type":"wait"}}'}}),
                answer: () => socket('ws://' + location.host + '/api/page'),
                console: () => socket('ws://' + location.host + '/live/' + other + '/socket'),
                local: () => fetch(local, {{mode: 'no-cors'}}),
                image: () => element('img', local),
                file: () => fetch(file),
                script: () => element('script', file),
                shell: () => parent.location.hash,
                storage: () => parent.localStorage.length,
                top: () => {{ top.location = local; return new Promise((_, no) => setTimeout(no, 200)); }},
            }};
            const outcomes = Object.entries(attempts).map(([name, attempt]) => Promise.resolve().then(attempt).then(() => [name], () => []));
            Promise.all(outcomes).then((reached) => nimble.sendMessage(true, {{reached: reached.flat(), origin, paired: localStorage.length}}));
            </script>"#,
            json!([
                format!("http://{}/", bystander.local_addr().unwrap()),
                format!("file://{}", file.display()),
                approval,
                other.id
            ])
        );
        let live = machine.live(&page, "Prisoner");
        show(&live);
        assert_eq!(live.own_event(), json!({"reached": [], "origin": "null", "paired": 0}));
        bystander.set_nonblocking(true).unwrap();
        assert!(bystander.accept().is_err());
        assert_eq!((machine.open_count(), other.text("read")), (1, String::new()));
    });
}

#[test]
fn a_page_neither_navigates_away_nor_downloads() {
    in_both(|machine, show| {
        let bystander = TcpListener::bind("127.0.0.1:0").unwrap();
        let page = r#"<script>nimble.setMessageHandler(({away}) => {
            if (!away) return nimble.sendMessage(true, 'still here');
            Object.assign(document.createElement('a'), {href: URL.createObjectURL(new Blob(['x'])), download: 'loot.bin'}).click();
            window.open(away);
            location.href = away;
        })</script>"#;
        let live = machine.live(page, "Runaway");
        show(&live);
        live.write(json!({"away": format!("http://{}/", bystander.local_addr().unwrap())}));
        live.see_in_console("open() does nothing");
        // One engine leaves the page as it is, and the other loads it again.
        live.write(json!({}));
        assert_eq!(live.event(), "still here");
        bystander.set_nonblocking(true).unwrap();
        // Chromium connects ahead of any navigation, even one that it then refuses. Nothing is sent.
        for mut early in bystander.incoming().map_while(Result::ok) {
            early.set_nonblocking(true).unwrap();
            assert_eq!(early.read(&mut [0]).unwrap_or(0), 0);
        }
        let found = machine.tool("find").arg(machine.path("")).args(["-name", "loot*"]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&found.stdout), "");
    });
}

#[test]
fn fragments_documents_and_both_kinds_of_script_work_and_errors_reach_the_console() {
    in_both(|machine, show| {
        let pages = [
            "<script>var status = document.getElementById('late'); const top = 1; nimble.sendMessage(true, status.id); return;</script><p id='late'>",
            "<button onclick='go()'></button><script>function go() { nimble.sendMessage(true, 'late') } document.querySelector('button').click()</script>",
            "<script>const nimble = window.nimble; nimble.sendMessage(true, 'late')</script>",
            "<html><meta http-equiv='Content-Security-Policy' content=\"script-src 'unsafe-inline'\"><script>nimble.sendMessage(true, 'late')</script>",
            "<p online='late'><script>nimble.sendMessage(true, document.querySelector('p').getAttribute('online'))</script>",
            "<script>const a = 1</script><script>const a = 'late'; if (!a) return; nimble.sendMessage(true, a)</script>",
            "<!DOCTYPE html><html lang='fr'><head><title>t</title></head><body class='late'><script>localStorage.setItem('k', document.body.className); addEventListener('load', () => nimble.sendMessage(true, document.documentElement.lang === 'fr' && localStorage.k))</script></body></html>",
        ];
        for page in pages {
            let live = machine.live(page, "Kinds");
            show(&live);
            assert_eq!((live.event(), live.text("read").lines().count()), (json!("late"), 1), "{page}");
            machine.json(&["window", "close", &live.id]);
        }
        let live = machine.live("<script>nimble.sendMessage(false, 'once'); JSON.parse('return')</script><script>addEventListener('load', () => nimble.sendMessage(true, 0))</script>", "Once");
        show(&live);
        assert_eq!((live.own_event(), live.text("read").matches(">once").count()), (json!(0), 1));
        let live = machine.live("<script>Promise.reject('dropped')</script>\n<script>\nmissing()</script><script>let = = </script><a id='a' onclick='absent()'></a><script>a.click()</script>",
            "Broken",
        );
        show(&live);
        for error in ["dropped", "missing", r#""line":3"#, "SyntaxError", "absent"] {
            live.see_in_console(error);
        }
        assert_eq!(live.unread().len(), 4);
    });
}

#[test]
fn a_flood_and_an_oversized_page_or_message_meet_a_stated_limit() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let too_large = machine.pipe(&["window", "show", "-"], "x".repeat((2 << 20) + 1)).finish().json();
    assert!(too_large["details"][0]["message"].as_str().unwrap().contains("2 MiB"));
    let live = machine.live("<p>", "Flood");
    assert!(machine.pipe(&["window", "write", &live.id, "-"], "x".repeat(300_000)).finish().stdout.contains("256 KiB"));
    live.open_in(&browser);
    assert!(
        browser
            .run("return nimble.sendMessage(true, '好'.repeat(100000)).catch((error) => error.message)")
            .as_str()
            .unwrap()
            .contains("256 KiB")
    );
    let burst = "return Promise.allSettled(Array.from({length: 5000}, (_, n) => nimble.sendMessage(false, n))).then((all) => all.filter((one) => one.value).length)";
    assert_eq!(browser.run(burst), 1000);
    live.see_in_console("at most 1000");
    browser.run("(async () => { for (;;) await nimble.sendMessage(false, 'x'.repeat(250000)) })()");
    assert!(live.event()["reason"].as_str().unwrap().contains("16 MiB"));
    assert!(live.write(json!("the agent can still write"))["seq"].is_number());
}

#[test]
fn an_endless_loop_freezes_no_dialog_and_its_window_still_closes() {
    let desktop = Desktop::new();
    let live = desktop.live("<script>for (;;);</script>", "Loop");
    let window = desktop.window("Agent-made page: Loop");
    let (running, dialog) = desktop.show(&example("wait"));
    assert_eq!(desktop.answer_with(&dialog, "Return", running)["action"], "confirmed");
    desktop.output("wmctrl", &["-ic", &window.id]);
    assert_eq!(live.event()["reason"], "closed_by_user");
    until("every process to go", || {
        desktop.processes("WebKit").is_empty() && desktop.processes("agent-interact").is_empty()
    });
}
