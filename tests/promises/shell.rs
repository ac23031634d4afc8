//! A reader's shell: a project with the files that the examples name, a host of its own, and a person at the screen.

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use super::person;
use crate::support::*;

/// The only real programs on the `PATH`, so that no example can install anything or start an agent.
const REAL_PROGRAMS: [&str; 13] =
    ["awk", "bash", "cat", "git", "jq", "ln", "mkdir", "mktemp", "rm", "sh", "tail", "tee", "true"];

/// The reader's own programs, each with the body of a script that takes its place.
const STAND_INS: [(&str, &str); 9] = [
    ("bin/gh", "test -n \"$(cat)\""),
    ("bin/make", "echo built"),
    ("bin/npm", "echo passed"),
    ("bin/ps", "echo '  PID  RSS COMMAND'; echo '    1  900 init'"),
    ("bin/sqlite3", "echo id,total; echo 1,9.50"),
    ("shop/delete-branches.sh", "echo deleted"),
    ("shop/drop.sh", "echo dropped"),
    ("shop/import.sh", "echo imported"),
    // The real one builds the program first.
    ("shop/scripts/run", "exec agent-interact \"$@\""),
];

const SALES: &str = "month,region,revenue\n2026-01,north,12\n2026-01,south,9\n2026-02,north,15\n2026-02,south,11\n";
const LATENCY: &str =
    "{\"time\":\"2026-01-01\",\"p50\":12,\"p99\":80}\n{\"time\":\"2026-01-02\",\"p50\":14,\"p99\":95}\n";
const FILES: [(&str, &str); 8] = [
    ("sales.csv", SALES),
    ("latency.jsonl", LATENCY),
    ("log.jsonl", LATENCY),
    ("request.json", r#"{"type":"wait","title":"Restart the router"}"#),
    ("PLAN.md", "# Plan\n\nRetry failed uploads.\n"),
    ("retry.py", "TRIES = 1\n"),
    ("delay.py", "DELAY = 1\n"),
    ("proposed.patch", "--- a/delay.py\n+++ b/delay.py\n@@ -1 +1 @@\n-DELAY = 1\n+DELAY = 2\n"),
];

/// Leaves the project with a change for `git diff` to show.
const PRELUDE: &str = "set -euo pipefail; git init -q; git add retry.py; echo 'TRIES = 3' > retry.py";

/// Does what a reader does with the word `ID`: puts in its place the id that was printed last.
const FILL_IN_ID: &str = r#"
for argument do
  shift
  if [ "$argument" = ID ]; then
    argument=$(jq -Rr 'fromjson? | objects | .callback_id // .dialogId // empty' "$PRINTED" | tail -n 1)
  fi
  set -- "$@" "$argument"
done"#;

pub struct Shell {
    machine: Machine,
}

impl Shell {
    pub fn new() -> Self {
        let mut machine = Machine::new().with("BROWSER", "true");
        for (path, body) in STAND_INS {
            machine.script(path, body);
        }
        for name in REAL_PROGRAMS {
            symlink(find_program(name), machine.path("bin").join(name)).unwrap();
        }
        let agent_interact = recorded(&format!("'{}'", machine.program.display()));
        machine.script("bin/agent-interact", &format!("{FILL_IN_ID}\n{agent_interact}"));
        machine.script("bin/curl", &recorded(&format!("'{}' --fail-with-body", find_program("curl").display())));
        for (variable, path) in [("PATH", "bin"), ("PRINTED", "printed"), ("FAILURES", "failures")] {
            machine.set(variable, &machine.path(path).display().to_string());
        }
        machine.write("shop/shot.png", PIXEL);
        let shell = Self { machine };
        for (name, text) in FILES {
            shell.save(name, text);
        }
        shell
    }

    /// Puts a file in the project.
    pub fn save(&self, name: &str, text: &str) {
        self.machine.write(&format!("shop/{name}"), text);
    }

    /// Runs `setup` and then `code`. Gives the JSON that the product printed, or else what went wrong.
    pub fn run(self, setup: &str, code: &str) -> Result<Vec<Value>, String> {
        let machine = &self.machine;
        let origin = machine.api().origin;
        let person = person::sit_down(machine, &origin);

        // The default port and `/tmp` belong to whoever runs the tests.
        let script = format!("{PRELUDE}\n{setup}\n{code}")
            .replace("http://127.0.0.1:7890", &origin)
            .replace("/tmp/", &machine.path("").display().to_string());
        // Nobody here opens the page of a review, so its server is never asked.
        assert!(
            !script.replace(&origin, "").replace("--page http://", "").contains("http://"),
            "it names another host:\n{code}"
        );
        assert!(!script.contains("https://"), "it names another host:\n{code}");
        let mut bash = machine.tool(machine.path("bin/bash"));
        bash.args(["-c", &script]);
        let finished = Running::new(bash, Vec::new()).finish();
        machine.json(&["stop"]);
        person.join().unwrap();

        let failures = machine.read("failures");
        let printed = machine.read("printed");
        if finished.code != Some(0) || !failures.is_empty() {
            return Err(format!("bash exited with {:?}\n{failures}{printed}{}", finished.code, finished.stderr));
        }
        Ok(printed.lines().filter_map(|line| serde_json::from_str(line).ok()).collect())
    }
}

/// A script that runs `command`, and records its output and any failure, which a pipe or an `&&` would hide.
fn recorded(command: &str) -> String {
    format!(r#"{{ {command} "$@" || echo "exit $? from: $0 $*" >> "$FAILURES"; }} | tee -a "$PRINTED""#)
}

fn find_program(name: &str) -> PathBuf {
    let folders = std::env::var_os("PATH").unwrap();
    let found = std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("{name} is missing: run scripts/test"))
}
