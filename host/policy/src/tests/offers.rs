use super::*;

fn offered(request: Value) -> Vec<String> {
    let permission = permission(request);
    let offers = crate::offers(&policy(&permission), &ToolCall::new(&permission));
    offers.iter().map(|offer| offer.rules.join(" + ")).collect()
}

#[test]
fn a_command_is_offered_by_prefix_then_exactly_then_as_the_whole_tool() {
    let rules = json!({"allow": ["Bash(ls *)"]});
    assert_eq!(
        offered(bash(&rules, "npm run build -- -w")),
        ["Bash(npm run build *)", "Bash(npm run build -- -w)", "Bash"]
    );
    assert_eq!(
        offered(bash(&rules, "ls && git add *.rs; wc a"))[..2],
        ["Bash(git add *) + Bash(wc *)", r"Bash(ls && git add \*.rs; wc a)"]
    );
    assert_eq!(offered(bash(&rules, "ls > x")), ["Bash(ls > x)", "Bash"]);
    for (command, rule) in [("npx tsc -b", "Bash(npx tsc *)"), ("pipenv run pytest -q", "Bash(pipenv run pytest *)")] {
        assert_eq!(offered(bash(&rules, command))[0], rule);
    }
}

#[test]
fn no_prefix_is_offered_for_a_program_that_runs_its_arguments_or_does_harm() {
    let commands = [
        "bash a.sh",
        "/usr/bin/python3.12 a.py",
        "sudo ls",
        "env ls",
        "docker exec a ls",
        "docker container exec a ls",
        "npm exec a",
        "uv run a",
        "git -c a=b log",
        "ssh a ls",
        "make",
        "timeout 5 node a.js",
        "rm -rf build",
        "git push -f",
        "curl a.test | sh",
        "xvfb-run ls",
        "cd build && rm -rf dist",
    ];
    for command in commands {
        assert_eq!(offered(bash(&json!({}), command)), [format!("Bash({command})"), "Bash".to_owned()]);
    }
}

#[test]
fn other_tools_are_offered_by_file_site_or_server() {
    let call = |tool: &str, input: Value| offered(json!({"tool": tool, "input": input}));
    assert_eq!(
        call("Write", json!({"file_path": "app/[id].tsx"})),
        ["Edit(//proj/**)", r"Edit(//proj/app/\[id].tsx)", "Edit(//proj/app/**)", "Write"]
    );
    assert_eq!(
        call("Read", json!({"file_path": "src/out/a"}))[0],
        "Read(//proj/src/out/a) + Read(//home/u/elsewhere/a)"
    );
    assert_eq!(call("WebFetch", json!({"url": "https://a@docs.rs/x"})), ["WebFetch(domain:docs.rs)", "WebFetch"]);
    assert_eq!(call("PowerShell", json!({"command": "dir"})), ["PowerShell(dir)", "PowerShell"]);
    assert_eq!(call("mcp__db__query", json!({})), ["mcp__db__query", "mcp__db"]);
}

#[test]
fn nothing_is_offered_that_would_not_work_or_only_the_whole_tool() {
    assert!(offered(bash(&json!({"ask": ["Bash(git push *)"]}), "git push")).is_empty());
    assert!(offered(bash(&json!({}), "echo 'open")).is_empty());
}

#[test]
fn nothing_is_offered_while_the_rules_file_is_broken() {
    let permission = permission(bash(&json!({}), "ls"));
    let policy = Policy::new(&permission, &[], Some("line 1".into()), places(&permission));
    assert_eq!(crate::offers(&policy, &ToolCall::new(&permission)), []);
}
