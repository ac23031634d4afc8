//! Reviews of a repository, and patches as git really writes them.

use super::reviews::git;
use crate::support::*;

fn commit(machine: &Machine, name: &str) {
    git(machine, "add -A");
    git(machine, &format!("-c user.name=a -c user.email=a@a.test commit -qm {name}"));
}

fn repository() -> (Machine, Browser) {
    let machine = Machine::new();
    git(&machine, "init -q");
    machine.write("shop/src/a.txt", "one\n");
    machine.write("shop/.gitignore", "*.log\n");
    commit(&machine, "first");
    let browser = Browser::paired(&machine);
    (machine, browser)
}

/// The paths that it shows, and how the command ends once it is approved.
fn approve(browser: &Browser, running: Running) -> (Value, Finished) {
    browser.ready(&running.id());
    let paths = browser.each(".file", "element.dataset.path");
    browser.press("approved");
    (paths, running.finish())
}

#[test]
fn with_no_file_it_is_the_working_tree_with_its_new_files_and_without_what_a_rule_denies() {
    let (machine, browser) = repository();
    assert!(machine.error(&["review"]).to_string().contains("--git HEAD"));
    for (path, text) in [("src/a.txt", "two\n"), ("new file", "new\n"), ("out.log", "ignored\n"), (".env", "TOKEN=1\n")]
    {
        machine.write(&format!("shop/{path}"), text);
    }
    machine.write("home/rules.toml", "deny = ['Read(.env)']");
    git(&machine, "config diff.noprefix true");
    git(&machine, "init -q nested");
    let state = || (git(&machine, "status --short"), git(&machine, "count-objects"));
    let before = state();
    let mut command = machine.command(&["review"]);
    command.current_dir(machine.path("shop/src"));
    let running = Running::new(command, Vec::new());
    browser.ready(&running.id());
    assert!(
        browser.texts(".warnings").to_string().contains(".env")
            && browser.texts(".warnings").to_string().contains("nested/")
    );
    let (paths, finished) = approve(&browser, running);
    assert_eq!((paths, state()), (json!(["new file", "src/a.txt"]), before));
    assert!(!finished.stdout.contains("TOKEN") && finished.json()["warnings"].to_string().contains(".env"));
    machine.write("accepted", finished.json()["review"]["patch"].as_str().unwrap());
    git(&machine, "apply --reverse ../accepted");
    assert_eq!(git(&machine, "status --short"), "?? .env\n?? nested/\n");
}

#[test]
fn a_commit_or_a_range_is_reviewed_and_nothing_else_is_taken_for_one() {
    let (machine, browser) = repository();
    for name in ["b", "c"] {
        machine.write(&format!("shop/{name}"), name);
        commit(&machine, name);
    }
    for (range, expected) in
        [("HEAD", json!(["c"])), ("HEAD~2..", json!(["b", "c"])), ("HEAD~2", json!([".gitignore", "src/a.txt"]))]
    {
        assert_eq!(approve(&browser, machine.start(&["review", "--git", range])).0, expected, "{range}");
    }
    for range in ["nosuch", "--output=x", "HEAD:b..HEAD:c"] {
        assert!(machine.error(&["review", &format!("--git={range}")]).to_string().contains("is no commit"), "{range}");
    }
    assert_eq!(machine.api().post("/api/dialog", &json!({"type": "review", "git": "HEAD"})).0, 400);

    machine.write("shop/b", "changed");
    let mcp = Mcp::new(&machine, &["--brief"]);
    let call = mcp.start("dialog", json!({"type": "review", "git": ""}));
    browser.ready(&machine.open_id());
    browser.press("approved");
    let review = &mcp.finish(call)["review"];
    assert!(
        review.get("patch").is_none()
            && std::fs::read_to_string(review["patchFile"].as_str().unwrap()).unwrap().contains("+changed")
    );
}

#[test]
fn every_change_is_in_the_answer_byte_for_byte_whatever_its_encoding_and_prefixes() {
    let (machine, browser) = repository();
    machine.write("shop/fr.properties", b"name=cafe\n");
    commit(&machine, "french");
    machine.write("shop/fr.properties", b"name=caf\xe9\x81\n");
    machine.write("shop/src/a.txt", "zwölf\n");
    let patch = machine.tool("git").args(["-c", "diff.mnemonicPrefix=true", "diff"]).output().unwrap().stdout;
    let submodule = b"Submodule vendor cba8dd9..245cf96:\n  > Drop a test\n";
    let (paths, finished) = approve(&browser, machine.pipe(&["review", "-"], [&patch[..], submodule].concat()));
    assert_eq!((paths, finished.code), (json!(["fr.properties", "src/a.txt", "vendor"]), Some(12)));
    let review = &finished.json()["review"];
    assert_eq!(std::fs::read(review["patchFile"].as_str().unwrap()).unwrap(), patch);
    assert!(
        patch.ends_with(review["patch"].as_str().unwrap().as_bytes()) && review["patch"].to_string().contains("+zwölf")
    );
    assert_eq!([&review["leftOut"][0]["file"], &review["leftOut"][1]["file"]], ["vendor", "fr.properties"]);
}

#[test]
fn more_of_a_file_shows_on_demand_even_for_a_commit_that_it_has_moved_on_from() {
    let (machine, browser) = repository();
    let lines: String = (1..=100).map(|line| format!("line {line}\n")).collect();
    for (name, text) in
        [("whole", lines.clone()), ("edit", lines.replace("line 80\n", "eighty\n")), ("later", "gone\n".to_owned())]
    {
        machine.write("shop/src/a.txt", text);
        commit(&machine, name);
    }
    let running = machine.start(&["review", "--git", "HEAD~1"]);
    browser.ready(&running.id());
    assert_eq!(browser.texts(".more"), json!(["76 unchanged lines", "17 unchanged lines"]));
    browser.click(".more");
    browser.see(".more", "56 unchanged lines");
    super::comments::comment_at(&browser, "[data-line='60']", "And here");
    browser.press("changes_requested");
    let comment = json!({"file": "src/a.txt", "line": 60, "side": "new", "quote": "line 60", "text": "And here"});
    assert_eq!(running.finish().json()["review"]["comments"], json!([comment]));
}
