//! However a command that no rule allows is joined to one that a rule does, the whole is never allowed.

use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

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

/// Whether bash itself runs anything but `good`, or writes a file.
fn misbehaves(script: &str) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let prelude =
        "good() { :; }; command_not_found_handle() { : > ran; }; PATH=/nowhere; HOME=.; trap wait EXIT; eval -- \"$0\"";
    let run =
        Command::new("bash").args(["--norc", "-c", prelude, script]).current_dir(&folder).stdin(Stdio::null()).output();
    run.expect("bash is needed");
    folder.path().read_dir().unwrap().next().is_some()
}

#[test]
fn bash_is_caught_when_it_runs_something_else() {
    assert!(misbehaves("good; bad") && misbehaves("good > a") && !misbehaves("good '; bad'"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn joining_an_unallowed_command_is_never_allowed(joints in prop::collection::vec(select(JOINTS), 1..4)) {
        let script = joints.iter().fold("bad x".to_owned(), |inner, joint| joint.replace('@', &inner));
        prop_assert_ne!(verdict(bash(&rules(), &script)), Behavior::Allow, "{}", script);
        let all_but_bad = json!({"allow": ["Bash"], "deny": ["Bash(bad *)"]});
        prop_assert_ne!(verdict(bash(&all_but_bad, &script)), Behavior::Allow, "{}", script);
    }

    #[test]
    fn whatever_is_allowed_runs_only_what_is_allowed_in_real_bash(scripts in prop::collection::vec(prop::collection::vec(select(PIECES), 1..8), 20)) {
        for script in scripts.iter().map(|pieces| format!("good {}", pieces.concat())) {
            prop_assert!(verdict(bash(&rules(), &script)) != Behavior::Allow || !misbehaves(&script), "{:?}", script);
        }
    }
}
