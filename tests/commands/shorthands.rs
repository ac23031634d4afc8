//! `ask`, `approve` and `notify`, and their exit codes.

use crate::support::*;

#[test]
fn only_a_yes_exits_zero() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let cases: [(&[&str], &str, i32, &str); 7] = [
        (&["approve", "Drop it?", "--details", "DROP TABLE t"], "y", 0, "\"approved\""),
        (&["approve", "Drop it?"], "n", 10, "\"rejected\""),
        (&["approve", "Drop it?", "--severity", "critical"], key::ESCAPE, 11, "\"__cancelled\""),
        (&["ask", "Which?", "a", "no"], "2\u{e007}", 0, "\"action\":\"no\""),
        (&["ask", "Go on?"], "2\u{e007}", 10, "\"action\":\"no\""),
        (&["ask", "Which?", "a", "b", "c", "--multiple", "--plain"], "13\u{e007}", 0, "a\nc\n"),
        (&["ask", "Name?", "--text", "--plain"], "Ada\u{e007}", 0, "Ada\n"),
    ];
    for (arguments, keys, code, printed) in cases {
        let running = machine.start(arguments);
        browser.ready(&running.id());
        browser.keys(keys);
        let finished = running.finish();
        assert!(
            finished.code == Some(code) && finished.stdout.contains(printed),
            "{arguments:?}: {:?} {}",
            finished.code,
            finished.stdout
        );
    }
}

#[test]
fn a_wait_exits_as_the_command_that_it_resumes() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.write("shop/PLAN.md", "Plan");
    let cases: [(&[&str], &str, i32); 6] = [
        (&["approve", "Deploy?"], "n", 10),
        (&["approve", "Deploy?"], "y", 0),
        (&["review", "PLAN.md"], key::ESCAPE, 11),
        (&["ask", "Go on?"], "2\u{e007}", 10),
        (&["ask", "Which?", "a", "no"], "2\u{e007}", 0),
        (&["dialog", r#"{"type":"approval"}"#], "n", 0),
    ];
    for (arguments, keys, code) in cases {
        let opened = machine.run(&[arguments, &["--no-wait"]].concat());
        let id = opened.json()["dialogId"].as_str().unwrap().to_owned();
        assert_eq!(machine.run(&["wait", &id, "--wait", "0"]).code, opened.code, "{arguments:?}");
        browser.ready(&id);
        browser.keys(keys);
        assert_eq!(machine.run(&["wait", &id]).code, Some(code), "{arguments:?}");
        // The next host has only the journal to go by.
        machine.json(&["stop"]);
        assert_eq!(machine.run(&["wait", &id]).code, Some(code), "{arguments:?}");
    }
}

#[test]
fn a_yes_with_something_to_read_first_says_so_on_its_button_and_exits_12() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.write("shop/two.patch", "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n--- a/g\n+++ b/g\n@@ -1 +1 @@\n-a\n+b\n");
    let comment = || {
        browser.keys("c");
        browser.find(".comment textarea:focus");
        browser.keys("why");
    };
    type Case<'case> = ([&'case str; 2], &'case dyn Fn(), &'case str);
    let cases: [Case<'_>; 3] = [
        (["approve", "Deploy?"], &|| browser.keys("staging only"), "Approve with note"),
        (["review", "two.patch"], &|| browser.click("[data-unit='1.0']"), "Approve ticked parts"),
        (["review", "two.patch"], &comment, "Approve with comments"),
    ];
    for (arguments, qualify, label) in cases {
        let running = machine.start(&arguments);
        let id = running.id();
        browser.ready(&id);
        qualify();
        browser.see("[data-answers=approved]", label);
        browser.press("approved");
        assert_eq!([running.finish().code, machine.run(&["wait", &id]).code], [Some(12); 2]);
    }
}

#[test]
fn a_key_is_one_projects_own_and_a_replay_says_that_it_is_one() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let ask = |folder: &str| {
        std::fs::create_dir_all(machine.path(folder)).unwrap();
        let mut command = machine.command(&["ask", "Publish?", "--key", "release"]);
        command.current_dir(machine.path(folder));
        Running::new(command, Vec::new())
    };
    std::fs::create_dir(machine.path("shop/.git")).unwrap();
    let first = ask("shop");
    browser.ready(&first.id());
    browser.keys("1\u{e007}");
    let first = first.answer();
    let again = ask("shop/src").answer();
    assert_eq!(
        [&again["dialogId"], &again["replayed"], &first["replayed"]],
        [&first["dialogId"], &json!(true), &Value::Null]
    );

    // The second has the same name.
    for folder in ["blog", "clients/shop"] {
        let other = ask(folder);
        browser.ready(&other.id());
        browser.keys("2\u{e007}");
        assert_eq!(other.finish().code, Some(10));
    }
    assert_eq!(ask("shop").answer(), again);
}

#[test]
fn no_answer_exits_11_and_an_error_1() {
    let machine = Machine::new();
    assert_eq!(machine.run(&["approve", "Drop it?", "--timeout", "0.1"]).code, Some(11));
    assert_eq!(machine.run(&["ask", "Which?", "a", "b", "--no-wait"]).code, Some(11));
    assert_eq!(machine.error(&["approve", "Drop it?", "--severity", "huge"])["details"][0]["path"], "/severity");
    // With the quotes forgotten, these words are those of a hook, which would exit 0.
    assert_eq!(machine.error(&["approve", "Install", "hook", "for", "claude"])["error"], "Invalid usage");
    assert_eq!(machine.error(&["ask", "Which?", "a", "a"])["details"][0]["path"], "/options/1/id");
}

#[test]
fn notify_returns_at_once() {
    let machine = Machine::new();
    let answer = machine.json(&["notify", "Built", "in 3 s", "--level", "success", "--auto-close", "2"]);
    assert_eq!((&answer["action"], answer.get("warnings")), (&json!("queued"), None));
    assert_eq!(machine.json(&["history", "--search", "in 3 s"])[0]["title"], "Built");
}

#[test]
fn bash_completes_a_command_from_its_script() {
    let machine = Machine::new();
    let script = machine.run(&["completions", "bash"]).stdout
        + "\nCOMP_WORDS=(agent-interact unin); COMP_CWORD=1; $(complete -p agent-interact | grep -o '_agent[^ ]*') agent-interact unin agent-interact; echo $COMPREPLY";
    let output = machine.tool("bash").arg(machine.write("complete.sh", script)).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "uninstall\n", "{output:?}");
}
