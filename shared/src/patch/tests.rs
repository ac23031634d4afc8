use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn git(folder: &Path, words: &str) -> String {
    let mut command = Command::new("git");
    command
        .args(words.split(' '))
        .current_dir(folder)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1");
    let output = command.output().expect("git is missing: run scripts/test");
    assert!(output.status.success(), "git {words}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Lines far enough apart to be hunks of their own. Each edit is a number of lines in place of one.
fn text(name: &str, edits: &[usize], ending: &str, has_last_ending: bool) -> String {
    let mut lines = Vec::new();
    for (at, edit) in edits.iter().copied().enumerate() {
        lines.extend((0..8).map(|line| if line == 6 { String::new() } else { format!("{name} {at} {line}") }));
        lines.extend((0..edit).map(|line| if edit == 1 { "-- old".to_owned() } else { format!("++ new {at} {line}") }));
    }
    lines.join(ending) + if has_last_ending { ending } else { "" }
}

/// The name of each part of a patch that can be unticked.
fn units(patch: &Patch<'_>) -> Vec<String> {
    let files = patch.files.iter().enumerate();
    files.flat_map(|(at, file)| (0..file.units()).map(move |hunk| unit(at, hunk))).collect()
}

/// Whether a line of a hunk adds one of the edits of `text`, and does not only move it.
fn adds_an_edit(hunk: &Hunk<'_>, line: &str) -> bool {
    line.starts_with("+++ new") && hunk.lines.iter().all(|other| other != line.replacen('+', "-", 1))
}

fn config(cases: u32) -> Config {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn git_applies_any_choice_of_hunks(
        edits in prop::collection::vec(prop::collection::vec(0..4_usize, 4), 3),
        [old_has_last_ending, new_has_last_ending, with_binary] in any::<[bool; 3]>(),
        ticks in prop::collection::vec(any::<bool>(), 40),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        let write = |name: &str, bytes: &[u8]| fs::write(root.join(name), bytes).unwrap();
        let files = [("a b.txt", "a b.txt", "\n"), ("数据.txt", "数据.txt", "\r\n"), ("from.txt", "to.txt", "\n")];
        git(root, "init -q");
        for (name, _, ending) in files {
            write(name, text(name, &[1; 4], ending, old_has_last_ending).as_bytes());
        }
        for name in ["gone", "mode", "link", "folder", "image"] {
            write(name, format!("{name}\n").as_bytes());
        }
        git(root, "add -A");
        let before = git(root, "write-tree");

        for ((old, new, ending), edits) in files.iter().zip(&edits) {
            fs::remove_file(root.join(old)).unwrap();
            write(new, text(old, edits, ending, new_has_last_ending).as_bytes());
        }
        for name in ["gone", "link", "folder"] {
            fs::remove_file(root.join(name)).unwrap();
        }
        symlink("mode", root.join("link")).unwrap();
        fs::create_dir(root.join("folder")).unwrap();
        for (name, bytes) in [("folder/new", &b"new\n"[..]), ("empty", b""), ("image", b"\0\x01")] {
            write(name, bytes);
        }
        fs::set_permissions(root.join("mode"), PermissionsExt::from_mode(0o755)).unwrap();
        git(root, "add -A");
        let whole = git(root, &format!("diff --cached {}{}", if with_binary { "--binary " } else { "" }, before.trim()));
        git(root, &format!("read-tree --reset -u {}", before.trim()));

        let patch = read(&whole).unwrap();
        prop_assert_eq!(&patch.flaw, &None);
        prop_assert!(!with_binary || accepted(&patch, &HashSet::new()).0 == whole);
        let unticked: Vec<String> = units(&patch).into_iter().zip(ticks).filter(|(_, ticked)| !ticked).map(|(unit, _)| unit).collect();
        let chosen = accepted(&patch, &unticked.iter().map(String::as_str).collect()).0;
        write(".git/chosen", chosen.as_bytes());
        git(root, "apply --allow-empty --whitespace=nowarn .git/chosen");

        for (at, file) in patch.files.iter().enumerate().filter(|(_, file)| file.path().ends_with(".txt")) {
            let now = fs::read_to_string(root.join(&file.new_path)).unwrap_or_default();
            for (number, hunk) in file.hunks.iter().enumerate() {
                for added in hunk.lines.iter().filter(|line| adds_an_edit(hunk, line)) {
                    prop_assert_eq!(now.contains(&added[1..]), !unticked.contains(&unit(at, number)), "{}", added);
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(config(2_000))]

    #[test]
    fn no_arrangement_of_a_patchs_pieces_panics(pieces in prop::collection::vec(prop_oneof![
        8 => prop::sample::select(vec![
            "diff --git a/x b/x\n", "diff --git \"a/\\346\\\" é\n", "--- a/x\n", "+++ b/x\n", "--- /dev/null\n", "+++ é\r\n", "@@ -1 +1 @@\n",
            "@@ -0,0 +1,2 @@ é\n", "@@ -4294967295,2 +1,0 @@\n", "@@\n", "+a\n", "-é\n", " b\r\n", "\n", "\\ No newline\n", "rename from \"\\3\"\n",
            "rename to y\n", "new file mode 1\n", "deleted file mode 1\n", "GIT binary patch\n", "literal 1\n", "Binary files x and y differ\n", "-- \n",
        ]).prop_map(str::to_owned),
        1 => ".{0,6}",
    ], 0..24)) {
        let text = pieces.concat();
        if let Ok(patch) = read(&text) {
            let (whole, left_out) = accepted(&patch, &HashSet::new());
            prop_assert!(patch.flaw.is_some() || !left_out.is_empty() || read(&whole).is_ok());
            accepted(&patch, &["0.0", "1.1"].into());
            #[cfg(feature = "host")]
            crate::prepare::tests::rendered(serde_json::json!({"kind": "diff", "patch": text}));
        }
    }
}

#[test]
fn names_lose_their_prefixes_dates_and_escapes() {
    let text = "message\n@@ too\nBinary files a and b differ\ndiff --git \"a/\\346\\225\\260 1\" \"b/\\346\\225\\260 1\"\nold mode 100644\nnew mode 100755\n\
        --- old.c\t2026-01-01\n+++ new.c\t2026-01-02\n@@ -1 +1 @@\n-a\n+b\n-- \n2.39\n";
    let patch = read(text).unwrap();
    assert_eq!(
        (patch.asides().collect::<Vec<_>>(), &patch.flaw),
        (vec!["message", "@@ too", "Binary files a and b differ", "-- ", "2.39"], &None)
    );
    assert_eq!(
        read(&text.replace("100755\n", "100755\nnext\n")).unwrap().files.iter().map(File::path).collect::<Vec<_>>(),
        ["数 1", "new.c"]
    );
}

#[test]
fn a_patch_that_was_converted_to_crlf_reads_as_it_was() {
    let text = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n";
    assert_eq!(accepted(&read(&text.replace('\n', "\r\n")).unwrap(), &HashSet::new()).0, text);
}

#[test]
fn what_cannot_be_applied_says_where() {
    let flaw = |hunk: &str| read(&format!("--- a/x\n+++ b/x\n{hunk}")).unwrap().flaw.unwrap();
    assert!(flaw("@@ -1,3 +1,3 @@\n-a\n+b\n").starts_with("at line 3"));
    assert!(flaw("@@ -1 +1 @@\n-a\n+b\n+c\n").contains("counts"));
    assert!(flaw("@@ -1 +1 @@\n-a\n+b\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-b\n+c\n").contains("x twice"));
    let mentions =
        read("Only in b: new.sh\ndiff --git a/x b/x\ndeleted file mode 100644\nindex 7898192..0000000\n").unwrap();
    let (text, left_out) = accepted(&mentions, &HashSet::new());
    assert_eq!((text.as_str(), left_out.iter().map(|part| part.file.as_str()).collect()), ("", vec!["x", "b/new.sh"]));
    assert!(read("diff --cc x\n").unwrap_err().contains("combined"));
    assert!(
        !looks_like_patch("From here on:\n```diff\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n```")
            && looks_like_patch(" x | 2 +-\n\ndiff --git a/x b/x\n")
    );
}
