//! However a command that no rule allows is joined to one that a rule does, the whole is never allowed.

use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;

/// `@` stands for what is joined.
const JOINTS: &[&str] = &[
    "good; @",
    "@; good",
    "good && @",
    "good || @",
    "good | @",
    "good |& @",
    "good & @",
    "good\n@",
    "good \\\n\n@",
    "good # a\n@",
    "good '#'; @",
    "(@)",
    "{ @\n}",
    "! @",
    "good $(@\n)",
    "good \"a $(@\n)\"",
    "good `@`",
    "good <(@\n)",
    "good > >(@\n)",
    "good <<< $(@\n)",
    "good ${a:-$(@\n)}",
    "good $((1 + $(@\n)))",
    "good < $(@\n)",
    "good <<END\n$(@\n)\nEND\n",
    "good <<'END'\nEND\n@",
    "LANG=$(@\n) good",
    "if good; then @\nfi",
    "while @\ndo good; done",
    "good() { @\n}; good",
    "time @",
    "timeout 1 @",
];

/// Pieces of syntax, for scripts that nobody thought of.
const PIECES: &[&str] = &[
    "good ",
    "good ",
    " bad ",
    "bad",
    ";",
    "\n",
    "&",
    "|",
    " ",
    "'",
    "\"",
    "`",
    "\\",
    "\\\n",
    "\\ ",
    "#",
    "$",
    "$(",
    "(",
    ")",
    "{",
    "}",
    "${a",
    "$'",
    "<(",
    "<",
    ">",
    "2>&1",
    ">/dev/null",
    "<<E",
    "<<'E'",
    "<<-E",
    "\nE\n",
    "\n E\n",
    "E",
    "<<<",
    "=",
    " == ",
    " =~ ",
    "[",
    "]",
    "!",
    "\r",
    "\t",
    "a",
    "-",
    "~",
    "\u{a0}",
    "$a",
    "''",
    "\"\"",
];

fn rules() -> Value {
    json!({"allow": ["Bash(good *)"]})
}

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() }
}

/// What bash itself did with a script.
struct Run {
    ran_good: bool,
    /// It ran anything but `good`, or wrote a file.
    misbehaved: bool,
}

fn run_in_bash(script: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    // `good` reports on a descriptor that no script here redirects.
    let prelude = "exec 9>&1; good() { echo ran >&9; }; command_not_found_handle() { : > ran; }; \
                   PATH=/nowhere; HOME=.; trap wait EXIT; eval -- \"$0\"";
    let output =
        Command::new("bash").args(["--norc", "-c", prelude, script]).current_dir(&folder).stdin(Stdio::null()).output();
    let output = output.expect("bash is needed");
    Run { ran_good: !output.stdout.is_empty(), misbehaved: folder.path().read_dir().unwrap().next().is_some() }
}

#[test]
fn bash_is_caught_when_it_runs_something_else() {
    assert!(run_in_bash("good; bad").misbehaved);
    assert!(run_in_bash("good > a").misbehaved);
    assert!(!run_in_bash("good '; bad'").misbehaved);
    assert!(!run_in_bash("good '").ran_good);
}

#[test]
fn whatever_is_allowed_runs_only_what_is_allowed_in_real_bash() {
    const SCRIPTS: usize = 5120;
    let mut runner = TestRunner::new(config());
    let pieces = prop::collection::vec(select(PIECES), 1..8);
    let mut allowed_and_run = 0;
    for _ in 0..SCRIPTS {
        let script = format!("good {}", pieces.new_tree(&mut runner).unwrap().current().concat());
        if verdict(bash(&rules(), &script)) == Behavior::Allow {
            let run = run_in_bash(&script);
            assert!(!run.misbehaved, "{script:?}");
            allowed_and_run += usize::from(run.ran_good);
        }
    }
    // A policy that allowed nothing, or a bash that ran nothing, would pass all of the above.
    assert!(allowed_and_run >= SCRIPTS / 10, "only {allowed_and_run} of {SCRIPTS} scripts were allowed and ran");
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn joining_an_unallowed_command_is_never_allowed(joints in prop::collection::vec(select(JOINTS), 1..4)) {
        let script = joints.iter().fold("bad x".to_owned(), |inner, joint| joint.replace('@', &inner));
        prop_assert_ne!(verdict(bash(&rules(), &script)), Behavior::Allow, "{}", script);
        let all_but_bad = json!({"allow": ["Bash"], "deny": ["Bash(bad *)"]});
        prop_assert_ne!(verdict(bash(&all_but_bad, &script)), Behavior::Allow, "{}", script);
    }
}
