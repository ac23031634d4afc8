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
