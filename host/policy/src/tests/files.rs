use shared::rule::Behavior::{Allow, Ask, Deny};

use super::*;

fn write(rules: Value) -> impl Fn(&str) -> Value {
    move |path| json!({"tool": "file_write", "input": {"path": path, "content": ""}, "rules": rules})
}

#[test]
fn an_allow_pattern_is_read_narrowly_from_its_anchor() {
    let rules = json!({"allow": ["Edit(src/**)", "Edit(/srv/*)", "Edit(//tmp/a.txt)", "Edit(~/notes/)", "Edit(*.md)", "Edit(./x{1,2})", "Write(lib/**)"]});
    assert_all(
        Allow,
        &[
            "/proj/src/a/new.rs",
            "src/./a/../b",
            "/proj/srv/a",
            "/tmp/a.txt",
            "~/notes/a/b",
            "/proj/deep/er/a.md",
            "x{1,2}",
        ],
        write(rules.clone()),
    );
    let outside = [
        "/proj/src/../Cargo.toml",
        "/proj/vendor/src/a",
        "/proj/src2/a",
        "/srv/a",
        "/proj/srv/a/b",
        "/else/a.md",
        "x1",
        "a/x{1,2}",
        "lib/a",
        "",
        "/proj/loop/a.md",
    ];
    assert_all(Ask, &outside, write(rules));
}

#[test]
fn a_link_needs_both_its_names_allowed_and_only_one_denied() {
    assert_all(
        Ask,
        &["src/out/new.txt", "src/out/../a.txt", "src/note.txt"],
        write(json!({"allow": ["Edit(src/**)"]})),
    );
    assert_all(Allow, &["src/out/new.txt"], write(json!({"allow": ["Edit(src/**)", "Edit(~/elsewhere/**)"]})));
    let rules = json!({"allow": ["Edit"], "deny": ["Edit(~/private/**)", "Edit(src/out/**)", "Edit(~/vault/**)"]});
    assert_all(Deny, &["src/note.txt", "src/out/a", "/mnt/vault/key"], write(rules));
    let mut through_a_link = write(json!({"allow": ["Edit(src/**)"]}))("src/a.rs");
    through_a_link["cwd"] = "/shortcut".into();
    assert_eq!(verdict(through_a_link), Allow);
}

#[test]
fn a_deny_pattern_is_read_widely_and_a_read_deny_blocks_writing() {
    let rules = json!({"allow": ["Edit(**)", "Read"], "deny": ["Edit(secrets/**)", "Read(.env)", "Read(keys/**)", "Read(config/prod.yml)"]});
    assert_all(Deny, &["vendor/secrets/k", "src/../.env", "a/b/.env"], write(rules.clone()));
    assert_all(Allow, &["secrets2/k", ".envrc"], write(rules.clone()));
    let read = |tool: &str, path: &str| {
        verdict(json!({"tool": tool, "input": {"path": path}, "cwd": "/proj/src", "rules": rules}))
    };
    assert_eq!(read("Read", "/proj/config/prod.yml"), Deny);
    assert_eq!(
        [read("Read", "/proj/.env"), read("Grep", "/proj/keys"), read("Read", "/proj/secrets/k")],
        [Deny, Deny, Allow]
    );
}

#[test]
fn no_rule_lets_an_agent_rewrite_the_rules_and_no_wide_pattern_reaches_a_hook() {
    assert_all(Ask, &[".git/hooks/pre-commit", ".claude/settings.json"], write(json!({"allow": ["Edit(**)"]})));
    assert_all(Allow, &[".vscode/tasks.json"], write(json!({"allow": ["Edit(.vscode/**)"]})));
    assert_eq!(verdict(bash(&json!({"allow": ["Bash"]}), "echo > ~/.config/agent-interact/rules.toml")), Ask);
    assert_all(Ask, &["~/.config/agent-interact/rules.toml"], write(json!({"allow": ["Edit", "Write", "Edit(//**)"]})));
}

#[test]
fn a_patch_needs_every_file_that_it_touches() {
    let patch = |body: &str| {
        let command = format!("*** Begin Patch\n*** Add File: src/a.rs\n+rm -rf /\n{body}*** End Patch\n");
        json!({"tool": "apply_patch", "input": {"command": command}, "rules": {"allow": ["Edit(src/**)"], "deny": ["Edit(.env)", "Bash(rm *)"]}})
    };
    assert_all(Allow, &["", "*** Update File: src/b.rs\n@@ fn b\n a\n-b\n+c\n"], patch);
    assert_all(
        Ask,
        &["*** Delete File: b\n", "*** Update File: src/b\n*** Move to: ../b\n", "*** Rename File: b\n"],
        patch,
    );
    assert_all(Deny, &["  *** Delete File: .env\n"], patch);
}

#[test]
fn a_domain_rule_names_the_true_host() {
    let rules =
        json!({"allow": ["WebFetch(domain:Example.com)", "WebFetch(domain:*.docs.rs)", "WebFetch(domain:api.*)"]});
    let fetch = |url: &str| json!({"tool": "WebFetch", "input": {"url": url}, "rules": rules});
    assert_all(Allow, &["https://EXAMPLE.com.:8443/a", "https://a.b.docs.rs", "http://api.test"], fetch);
    let others = [
        "https://www.example.com",
        "https://example.com@evil.test",
        "https://evil.test\\@example.com",
        "https://example.com.evil.test",
        "https://docs.rs",
        "https://api.evil.test",
        "file://example.com/a",
        "example.com",
    ];
    assert_all(Ask, &others, fetch);
}

#[test]
fn an_mcp_rule_names_a_tool_or_a_whole_server_and_only_a_restriction_may_be_wider() {
    let call =
        |rules: Value| move |tool: &str| json!({"tool": tool, "input": {"subagent_type": "Plan"}, "rules": rules});
    let allowing = call(json!({"allow": ["mcp__db", "mcp__git__*", "mcp__fs__read", "mcp__*", "*", "Agent(Plan)"]}));
    assert_all(Allow, &["mcp__db__query", "mcp__git__log", "mcp__fs__read", "Agent"], &allowing);
    assert_all(Ask, &["mcp__db2__query", "mcp__fs__read_all", "WebSearch"], allowing);
    assert_all(Deny, &["mcp__db__query"], call(json!({"allow": ["mcp__db"], "deny": ["mcp__*"]})));
}

#[test]
fn a_guarded_name_on_the_way_to_the_project_opens_none_inside_it() {
    for project in ["/srv/me.github.io", "/srv/.git/work"] {
        let within = |path: &str| {
            let mut request = write(json!({"allow": [format!("Edit(/{project}/**)")]}))(path);
            request["cwd"] = project.into();
            request
        };
        assert_all(Allow, &["index.html"], within);
        assert_all(Ask, &[".git/hooks/pre-commit"], within);
    }
}

#[test]
fn a_glob_that_may_find_a_denied_file_asks() {
    let rules = json!({"allow": ["Bash(cat *)"], "deny": ["Read(*.pem)", "Read(.env)", "Read(keys/**)"]});
    let reading = |operand: &str| bash(&rules, &format!("cat {operand}"));
    assert_all(Ask, &["*.pem", "server.p*", "'server'.pe?", "*", "k*/a.txt", "{.env,a}", "server.pe[m]"], reading);
    assert_all(Allow, &["*.rs", "src/*.rs", "a?.txt"], reading);
}
