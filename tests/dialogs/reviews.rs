//! `review`: comments, unticked hunks, and the patch that comes back.

use crate::support::*;

pub fn git(machine: &Machine, words: &str) -> String {
    let output = machine.tool("git").args(words.split(' ')).output().unwrap();
    assert!(output.status.success(), "git {words}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn original() -> String {
    (1..=30).map(|line| format!("line {line}\n")).collect()
}

/// A patch of two hunks, with the file back as it was.
fn two_hunks(machine: &Machine) -> String {
    machine.write("shop/a.txt", original());
    git(machine, "init -q");
    git(machine, "add a.txt");
    machine.write("shop/a.txt", original().replace("line 2\n", "first\nextra\n").replace("line 25\n", "second\n"));
    let patch = git(machine, "diff");
    machine.write("shop/a.txt", original());
    patch
}

pub fn comment(browser: &Browser, text: &str) {
    browser.click(".add-comment");
    browser.find(".comment textarea:focus");
    browser.keys(text);
}

/// The one `sh` block of a page that applies a review's patch.
fn recipe(page: &str) -> &str {
    let blocks: Vec<&str> = page
        .split("```sh\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .filter(|code| code.contains("apply"))
        .collect();
    assert_eq!(blocks.len(), 1);
    blocks[0]
}

#[test]
fn the_recipes_as_written_leave_the_tree_as_the_person_decided_also_from_a_subfolder() {
    let manual = recipe(include_str!("../../docs/review.md"));
    let skill = recipe(include_str!("../../host/skill/references/review.md"));
    let both = original().replace("line 2\n", "first\nextra\n").replace("line 25\n", "second\n");
    let second_only = original().replace("line 25\n", "second\n");
    // The manual's starts from a patch, and the skill's from a change that is in the tree.
    let cases = [
        (manual, false, "approved", &both),
        (manual, true, "approved", &second_only),
        (manual, true, "changes_requested", &original()),
        (skill, false, "approved", &both),
        (skill, true, "approved", &second_only),
        (skill, true, "changes_requested", &both),
    ];
    let mut machine = Machine::new();
    machine.set("PATH", &format!("{}:{}", machine.program.parent().unwrap().display(), machine.env["PATH"]));
    machine.set("TMPDIR", machine.path("user").to_str().unwrap());
    let browser = Browser::paired(&machine);
    for (recipe, unticks, button, expected) in cases {
        machine.write("shop/docs/proposed.patch", two_hunks(&machine));
        if recipe == skill {
            machine.write("shop/a.txt", &both);
        }
        let mut shell = machine.tool("sh");
        shell.args(["-c", recipe]).current_dir(machine.path("shop/docs"));
        let running = Running::new(shell, Vec::new());
        browser.ready(&running.id());
        if unticks {
            browser.click("[data-unit='0.0']");
        }
        browser.press(button);
        let finished = running.finish();
        assert_eq!(&machine.read("shop/a.txt"), expected, "{recipe}\n{}", finished.stderr);
    }
}

#[test]
fn comments_and_ticks_survive_a_crash_and_git_takes_the_accepted_patch() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = machine.pipe(&["review", "-"], two_hunks(&machine));
    let id = running.id();
    browser.ready(&id);
    browser.click("[data-unit='0.0']");
    browser.hover("[data-kind=removed][data-line='25']", 0.0, 0.0);
    comment(&browser, "why yn?");
    let half = browser.each("[data-line='27'] code", "element.offsetWidth / 2")[0].as_f64().unwrap();
    browser.drag(("[data-line='27'] code", 5.0 - half, 0.0), ("[data-line='28'] code", 0.0, 0.0));
    comment(&browser, "these too");
    browser.keys(key::CONTROL_ENTER);
    until("the draft", || machine.draft(&id).to_string().contains("these too"));

    machine.kill_host();
    machine.host_pid();
    browser.reload();
    browser.ready(&id);
    assert_eq!(browser.each(".comment .text", "element.value"), json!(["why yn?", "these too"]));
    assert_eq!(
        browser.each(".accept", "[element.checked, element.indeterminate]"),
        json!([[false, true], [false, false], [true, false]])
    );
    browser.press("changes_requested");

    let finished = running.finish();
    let review = &finished.json()["review"];
    assert_eq!((finished.code, outcome(&finished.json())), (Some(10), ("changes_requested", &Value::Null)));
    assert_eq!(
        review["comments"][0],
        json!({"file": "a.txt", "line": 25, "side": "old", "quote": "line 25", "text": "why yn?"})
    );
    let second = &review["comments"][1];
    assert_eq!(
        (&second["line"], &second["endLine"], &second["quote"]),
        (&json!(27), &json!(28), &json!("line 26\nline 27"))
    );
    assert_eq!(review["leftOut"], json!([{"file": "a.txt", "hunk": "@@ -1,5 +1,6 @@", "reason": "unticked"}]));
    machine.write("accepted", review["patch"].as_str().unwrap());
    git(&machine, "apply ../accepted");
    assert_eq!(machine.read("shop/a.txt"), original().replace("line 25\n", "second\n"));
}

#[test]
fn a_comment_on_markdown_has_its_file_line_and_quote() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.write("shop/docs/plan.md", example("plan")["markdown"].as_str().unwrap());
    let running = machine.start(&["review", "docs/plan.md"]);
    browser.ready(&running.id());
    browser.run("getSelection().selectAllChildren(document.querySelector('.markdown strong'))");
    browser.keys("c");
    browser.find(".comment textarea:focus");
    browser.keys("Too big");
    browser.hover("[data-line='10']", 0.0, 0.0);
    comment(&browser, "unwanted");
    browser.click("[data-line='10'] ~ .comment [data-does=remove]");
    browser.click("h1");
    browser.hover("[data-line='8']", 0.0, 0.0);
    comment(&browser, "Which flag?");
    browser.keys(key::ESCAPE);
    browser.ready(&running.id());
    browser.keys("you must not");
    browser.ready(&running.id());
    browser.keys(key::ESCAPE);
    browser.find(".body:focus");
    browser.ready(&running.id());
    browser.keys(key::ESCAPE);
    browser.press("__back");
    browser.press("approved");
    let comments = json!([
        {"file": "docs/plan.md", "line": 7, "quote": "1.2 kB", "text": "Too big"},
        {"file": "docs/plan.md", "line": 8, "quote": "Add RedisStore behind a flag", "text": "Which flag?"},
    ]);
    let answer: Value = serde_json::from_str(&running.finish().stdout).unwrap();
    assert_eq!((&answer["review"], &answer["note"]), (&json!({"comments": comments}), &json!("you must not")));
}

#[test]
fn a_review_is_done_by_keyboard_in_a_real_window() {
    let desktop = Desktop::new();
    let patch = two_hunks(&desktop);
    desktop.xdotool("mousemove 0 0");
    let running = desktop.pipe(&["review", "-", "--title", "Look"], patch.clone());
    let id = running.id();
    let window = desktop.window("Look");
    desktop.focus(&window);
    desktop.press(&window, "c");
    until("a comment on the first line", || desktop.draft(&id)["__comments"][0]["line"] == 1);
    // Leaving a comment makes keys wait again. This one stays empty, and so is not sent.
    desktop.restart_guard(&window, Input::Keys, || desktop.press(&window, "Escape"));
    desktop.press(&window, "j j c");
    until("a second comment", || desktop.draft(&id)["__comments"][1]["line"] == 2);
    desktop.xdotool("type yes");
    until("its text", || desktop.draft(&id)["__comments"][1]["text"] == "yes");
    desktop.restart_guard(&window, Input::Keys, || desktop.press(&window, "Escape"));
    desktop.press(&window, "y");
    let finished = running.finish();
    let answer: Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_eq!(finished.code, Some(12));
    let comment = json!({"file": "a.txt", "line": 2, "side": "new", "quote": "first", "text": "yes"});
    assert_eq!(
        (&answer["action"], &answer["review"]),
        (&json!("approved"), &json!({"comments": [comment], "patch": patch}))
    );
}

#[test]
fn what_cannot_be_reviewed_gets_a_clear_error() {
    let machine = Machine::new();
    let patch = two_hunks(&machine);
    let cases: [(Vec<u8>, &str); 6] = [
        (Vec::new(), "nothing came on stdin"),
        (patch[..patch.len() - 9].into(), "could not be applied"),
        (format!("\x1b[1m{patch}").into(), "--no-color"),
        (b"caf\xe9 au lait".into(), "not UTF-8 at line 1"),
        (vec![b'a'; 2 << 20], "over 1 MiB"),
        (vec![b'a'; 9 << 20], "over 8 MiB"),
    ];
    for (input, cause) in cases {
        let finished = machine.pipe(&["review", "-"], input).finish();
        assert!(
            finished.code == Some(1)
                && finished.json()["details"][0]["path"] == "/file"
                && finished.stdout.contains(cause),
            "{}",
            finished.stdout
        );
    }
    assert!(machine.error(&["review", "missing.md"]).to_string().contains("missing.md"));
    assert_eq!(machine.open_count(), 0);
}

#[test]
fn files_and_hunks_far_down_keep_their_room_and_can_be_unticked_and_commented_on() {
    let hunk = |at: usize| format!("@@ -{at},2 +{at},2 @@\n same\n-old {at}\n+new {at}\n");
    let hunks: String = (1..=100).map(|at| hunk(at * 10)).collect();
    let patch: String = ["a", "b", "c"].map(|name| format!("--- a/{name}.txt\n+++ b/{name}.txt\n{hunks}")).concat();
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &json!({"type": "review", "patch": patch}));
    let height = || browser.each(".body", "element.scrollHeight")[0].as_i64().unwrap();
    let go_to = |share: f64| browser.each(".body", &format!("element.scrollTop = element.scrollHeight * {share}"));
    let first_height = height();
    assert!(!browser.has("[data-unit='0.99'], [data-path='c.txt']") && first_height > 300 * 80);
    assert!(browser.has("[data-tall]") && browser.each(".body", "element.clientHeight")[0].as_i64() > Some(500));

    // A file's box counts for the hunks that are not drawn yet.
    browser.click("[data-path='a.txt'] > .header .accept");
    go_to(0.32);
    until("a far hunk to be unticked", || browser.has("[data-off] > .caption > [data-unit='0.99']:not(:checked)"));
    browser.keys(key::END);
    let last = "[data-path='c.txt'] [data-kind=added][data-line='1001']";
    browser.see(last, "new 1000");
    assert!((height() - first_height).abs() < first_height / 200, "{first_height} became {}", height());
    browser.click("[data-unit='2.99']");
    browser.hover(last, 0.0, 0.0);
    comment(&browser, "last");
    browser.press("changes_requested");
    let review = &running.finish().json()["review"];
    assert_eq!([&review["comments"][0]["file"], &review["comments"][0]["quote"]], ["c.txt", "new 1000"]);
    let left_out = review["leftOut"].as_array().unwrap();
    assert_eq!((left_out.len(), &left_out[100]["hunk"]), (101, &json!("@@ -1000,2 +1000,2 @@")));
}
