//! A command that asks in its own terminal.

use super::*;

#[test]
fn with_no_display_a_script_asks_in_place_and_stdout_has_only_the_answer() {
    let machine = server();
    let terminal = Terminal::new(&machine);
    terminal.run(
        "clear; echo before; seq -f 'branch-%g' 5000 | agent-interact ask Which --stdin --plain > picked; echo code $?",
    );
    terminal.see("[ Confirm Enter ]");
    assert!(terminal.screen().contains("before") && terminal.screen().contains("/d/d-"));
    terminal.type_text("4242");
    terminal.see("(•) branch-4242");
    terminal.key("Enter");
    terminal.see("code 0");
    assert_eq!(machine.read("shop/picked"), "branch-4242\n");
    assert!(terminal.screen().starts_with("before") && !terminal.screen().contains("Confirm"));
    terminal.assert_restored();
}

#[test]
fn keys_that_were_typed_ahead_answer_nothing() {
    let machine = server();
    let terminal = Terminal::new(&machine);
    terminal.type_text("agent-interact approve 'Drop it?' --ui terminal > answer; echo code $?\ny\n");
    terminal.see("[ Approve");
    terminal.see("[ Reject N ]");
    assert_eq!(machine.open_count(), 1);
    terminal.key("C-c");
    until("it to be withdrawn", || machine.open_count() == 0);
    terminal.assert_restored();
    assert_eq!(machine.read("shop/answer"), "");
}

#[test]
fn the_link_still_works_and_a_wait_that_runs_out_can_be_resumed_with_its_words() {
    let machine = server();
    let terminal = Terminal::new(&machine);
    terminal.run("agent-interact ask Name --text --wait 3 > pending; echo code $?");
    terminal.see("[ Cancel");
    terminal.type_text("Ada");
    terminal.see("code 11");
    let id = machine.open_id();
    terminal.run(&format!("clear; agent-interact wait {id} > answer; echo code $?"));
    terminal.see("┃ Ada");

    let browser = Browser::paired(&machine);
    browser.ready(&id);
    browser.click(".buttons > .button:last-child");
    terminal.see("code 0");
    assert!(machine.read("shop/answer").contains("Ada"));
}

#[test]
fn an_agent_s_terminal_is_not_the_person_s() {
    let machine = server().with("CLAUDECODE", "1");
    let terminal = Terminal::new(&machine);
    terminal.run("agent-interact inbox; agent-interact approve Go --ui terminal --wait 1; echo code $?");
    terminal.see("code 11");
    let screen = terminal.screen();
    assert!(screen.contains("an agent cannot answer") && screen.contains("answer it in a browser"), "{screen}");
}

#[test]
fn a_job_s_command_asks_in_place_too_and_the_rest_of_a_slow_sentence_misses_the_shell() {
    let machine = server();
    let terminal = Terminal::new(&machine);
    terminal.run("clear; agent-interact run -- sh -c 'agent-interact approve Ship > answer'; echo code $?");
    terminal.press("Approve Y", "y");
    until("the answer", || !machine.json(&["list"]).to_string().contains("approval"));
    terminal.type_text("es, later");
    terminal.see("code 0");
    let screen = terminal.screen();
    assert!(
        screen.contains("Ship · Approve\n") && screen.contains("not sent: es, later") && !screen.contains("$ es"),
        "{screen}"
    );
    terminal.assert_restored();
}
