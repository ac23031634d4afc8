//! `ask` and `run` in a script, at a terminal.

use crate::support::*;

/// The manual's script, with a `make` that uploads until the test lets it end.
fn deploy_script(machine: &Machine) {
    let page = include_str!("../../docs/scripts.md");
    machine.write("shop/deploy.sh", page.split("```sh\n").nth(1).unwrap().split("```").next().unwrap());
    let upload = r#"cat "${2#*=}" >../uploaded; echo "Uploading 50%"; until [ -e ../go ]; do sleep 0.05; done"#;
    machine.script("bin/make", &format!("[ $1 = build ] && exit; {upload}"));
    let git =
        "git init -qb main; git -c user.name=A -c user.email=a@example.test commit -qm. --allow-empty; git branch fix";
    assert!(machine.tool("sh").args(["-ec", git]).status().unwrap().success());
}

fn open(machine: &Machine, browser: &Browser, title: &str) {
    let id = wait_for(title, || {
        let dialogs = machine.json(&["list"]);
        Some(dialogs.as_array()?.iter().find(|dialog| dialog["title"] == title)?["id"].as_str()?.to_owned())
    });
    browser.click(&format!(".item[href$='{id}']"));
    browser.ready(&id);
}

/// Runs it up to its gate, and shows the job.
fn reach_the_gate<'machine>(machine: &'machine Machine, browser: &Browser) -> Terminal<'machine> {
    deploy_script(machine);
    let terminal = Terminal::new(machine);
    terminal.run("sh deploy.sh 2>/dev/null");
    open(machine, browser, "Deploy which branch?");
    assert_eq!(
        browser.each(".choice", "element.dataset.option + element.ariaChecked"),
        json!(["fixfalse", "maintrue"])
    );
    browser.click("[data-option=fix]");
    browser.press("confirm");
    open(machine, browser, "The token for production");
    browser.fill("answer", "hunter2");
    browser.press("submitted");
    open(machine, browser, "Deploy fix");
    browser.see(".alert", "Waiting for your answer: Put fix into production?");
    terminal
}

#[track_caller]
fn see_the_end(machine: &Machine, terminal: &Terminal<'_>, status: u8) {
    until("the prompt", || terminal.screen().trim_end().ends_with('$'));
    terminal.run("echo status $?");
    terminal.see(&format!("status {status}\n"));
    assert_eq!(machine.open_count(), 0);
    let secrets = machine.tool("grep").args(["-rl", "hunter2"]).arg(machine.path("home")).output().unwrap();
    assert_eq!(secrets.stdout, b"");
}

#[test]
fn the_deploy_script_goes_through_on_a_yes() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let terminal = reach_the_gate(&machine, &browser);
    machine.write("go", "");
    open(&machine, &browser, "Put fix into production?");
    browser.press("approved");
    terminal.see("Deployed fix");
    see_the_end(&machine, &terminal, 0);
    assert_eq!(machine.read("uploaded"), "hunter2");
}

#[test]
fn a_no_ends_it_and_is_no_failure() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let terminal = reach_the_gate(&machine, &browser);
    open(&machine, &browser, "Put fix into production?");
    browser.press("rejected");
    see_the_end(&machine, &terminal, 10);
    assert_eq!(machine.json(&["history", "--search", "You refused"])[0]["type"], "notification");
    assert!(!machine.path("uploaded").exists());
}

#[test]
fn stop_and_ctrl_c_end_it_with_its_question() {
    for is_stop in [true, false] {
        let machine = Machine::new();
        let browser = Browser::paired(&machine);
        let terminal = reach_the_gate(&machine, &browser);
        if is_stop {
            browser.press("stop")
        } else {
            terminal.key("C-c")
        }
        see_the_end(&machine, &terminal, if is_stop { 143 } else { 130 });
        assert!(!machine.path("uploaded").exists());
    }
}

#[test]
fn ctrl_c_takes_a_question_away_and_a_kill_or_a_programs_interrupt_leaves_it() {
    let machine = Machine::new().with("AGENT_INTERACT_UI", "browser").with("BROWSER", "true");
    let terminal = Terminal::new(&machine);
    terminal.run("for n in 1 2; do agent-interact ask Sure$n; done");
    terminal.see("resume with");
    terminal.key("C-c");
    see_the_end(&machine, &terminal, 130);

    for (count, signal) in [(1, "INT"), (2, "KILL")] {
        let mut setsid = machine.tool("setsid");
        setsid.arg(&machine.program).args(["ask", signal]);
        let running = Running::new(setsid, Vec::new());
        running.id();
        machine.tool("sh").args(["-c", &format!("kill -{signal} {}", running.pid())]).status().unwrap();
        assert_eq!((running.finish().code, machine.open_count()), (None, count));
    }
}

#[test]
fn a_job_that_waits_for_the_person_has_not_stalled_and_a_yes_with_a_note_is_explained() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let script = format!("'{}' approve Ship", machine.program.display());
    let running = machine.start(&["run", "--title", "Job", "--stall", "1", "--", "sh", "-c", &script]);
    open(&machine, &browser, "Job");
    browser.see(".progress .label", "0:03");
    browser.see(".alert", "Waiting for your answer: Ship");
    open(&machine, &browser, "Ship");
    browser.click(".add-note");
    browser.fill("__note", "Only to staging");
    browser.press("approved");
    assert_eq!(running.finish().code, Some(12));
    open(&machine, &browser, "Job");
    browser.see(".alert", "You approved “Ship” with remarks");
}

#[test]
fn ten_thousand_options_are_searched_by_typing() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let lines: String = (0..10_000).rev().map(|number| format!("\u{1b}[32mhost-{number}\u{1b}[m\r\n")).collect();
    let ask = |flags: &[&str]| {
        let running = machine
            .pipe(&[&["ask", "Which?", "--stdin", "--plain"], flags].concat(), format!("{lines}\n__init__.py\nhost-7"));
        browser.ready(&running.id());
        running
    };
    let one = ask(&[]);
    browser.see(".hints", "9,901 more");
    browser.keys(&format!("nothing{}", key::ENTER));
    browser.see(".field", "Choose an option.");
    browser.keys(&format!("{}host-77", "\u{e003}".repeat(7)));
    browser.find("[data-option=host-77][aria-checked=true]:first-child");
    browser.keys(&format!("{}{}", key::DOWN, key::ENTER));
    assert_eq!(one.finish().stdout, "host-7799\n");

    let several = ask(&["--multiple", "--default", "host-3"]);
    browser.keys(&format!("init{}", key::ENTER));
    assert_eq!(browser.texts(".choice[aria-checked=true]"), json!(["host-3", "__init__.py"]));
    browser.press("confirm");
    assert_eq!(several.finish().stdout, "host-3\n__init__.py\n");
}

#[test]
fn y_and_n_answer_only_alone() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    for (keys, code, printed) in [("y", 0, "yes\n"), ("N", 10, "no\n")] {
        let running = machine.start(&["ask", "Go on?", "--default", "yes", "--plain"]);
        browser.ready(&running.id());
        browser.keys(keys);
        let finished = running.finish();
        assert_eq!((finished.code, &*finished.stdout), (Some(code), printed));
    }
    let running = machine.start(&["ask", "Go on?"]);
    browser.ready(&running.id());
    browser.keys("not yet");
    browser.press("__cancelled");
    assert_eq!(running.finish().json()["note"], "not yet");
}

#[test]
fn with_plain_an_error_is_on_stderr() {
    let machine = Machine::new();
    for (flags, advice) in [
        (&["--stdin"][..], "nothing came on stdin"),
        (&["a", "b", "--default", "c"], "is not an option"),
        (&["--no-such-flag"], "--no-such-flag"),
    ] {
        let finished = machine.run(&[&["ask", "Which?", "--plain"], flags].concat());
        assert_eq!((finished.code, &*finished.stdout), (Some(1), ""));
        assert!(finished.stderr.contains(advice), "{}", finished.stderr);
    }
}
