//! Feeds mutated input to the three readers of untrusted text, each for `FUZZ_SECONDS`, and checks what must hold.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use shared::prepare::{self, Effort};
use shared::words::Language;
use shared::{intake, patch};

use crate::Dice;
use crate::support::*;

/// Runs `check` on seeds that are cut, spliced and sprinkled with `words`. What it takes as valid becomes a seed too.
fn fuzz(seeds: Vec<String>, words: &[&str], check: impl Fn(&[u8]) -> bool) -> String {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(120, |seconds| seconds.parse().unwrap());
    let (mut pool, mut dice): (Vec<Vec<u8>>, _) = (seeds.into_iter().map(Vec::from).collect(), Dice(1));
    let (started, first, mut tried, mut valid) = (Instant::now(), pool.len(), 0, 0);
    while started.elapsed() < Duration::from_secs(seconds) {
        let from = if dice.below(2) == 0 { first } else { pool.len() };
        let mut input = pool[dice.below(from)].clone();
        for _ in 0..=dice.below(4) {
            let (at, other) = (dice.below(input.len() + 1), &pool[dice.below(pool.len())]);
            let (end, piece) = (input.len().min(at + dice.below(3) * dice.below(12)), dice.below(other.len() + 1));
            let new = match dice.below(6) {
                0 => vec![dice.below(256) as u8],
                1 => Vec::new(),
                2 => other[piece..other.len().min(piece + dice.below(60))].to_vec(),
                _ => words[dice.below(words.len())].into(),
            };
            input.splice(at..end, new);
        }
        let case = Instant::now();
        let taken = catch_unwind(AssertUnwindSafe(|| check(&input)))
            .unwrap_or_else(|_| panic!("on {:?}", String::from_utf8_lossy(&input)));
        assert!(case.elapsed() < Duration::from_secs(3), "too slow on {:?}", String::from_utf8_lossy(&input));
        if taken && input.len() < 8_000 {
            if pool.len() < 2_000 { pool.push(input) } else { pool[first + dice.below(2_000 - first)] = input }
        }
        (tried, valid) = (tried + 1, valid + u32::from(taken));
    }
    format!("{tried} inputs, of which {valid} were taken, and nothing went wrong")
}

pub fn requests() -> String {
    let words = [
        "\"",
        "{",
        "}",
        "[",
        "]",
        ",",
        ":",
        "null",
        "-1",
        "1e308",
        "-1e308",
        "0",
        "é",
        "\\n",
        "\\ud800",
        "'",
        "```",
        "\"stacked\":true,",
        "\"file\":\"x\",",
        "\"log\"",
        "\"time\"",
        "\"histogram\"",
        "\"scatter\"",
        "|",
        "![",
        "<",
    ];
    fuzz(shared::examples::EXAMPLES.iter().map(|(_, json)| (*json).to_owned()).collect(), &words, |input| {
        let request = match intake::request(input) {
            Ok(intake) => intake.request,
            Err(refusal) => return (assert!(!refusal.details.is_empty()), false).1,
        };
        assert_eq!(
            intake::request_from(request.to_value()).map(|again| again.request).as_ref(),
            Ok(&request),
            "it changes when it is read again"
        );
        let mut screen = request.screen(Language::En);
        for button in &screen.buttons {
            let _ = request.answer(&shared::answer::DialogId::new(0, 0), &button.id, &Default::default(), Language::En);
        }
        prepare::screen(&mut screen, Effort::Quick, &prepare::inline_data);
        serde_json::from_value::<shared::screen::Screen>(json!(screen)).expect("the page could not read it");
        true
    })
}

pub fn patches() -> String {
    let plain = "--- a.txt\t2026\n+++ b.txt\n@@ -1,2 +1,2 @@\n a\r\n-b\n\\ No newline\n+é\nOnly in b: c\n";
    let binary = "diff --git \"a/\\346 x\" \"b/\\346 x\"\nnew file mode 100755\nGIT binary patch\nliteral 1\nIc${\n\nliteral 0\nHc\n\n";
    let seeds =
        vec![example("review")["patch"].as_str().unwrap().replace(".rs", ".txt"), plain.to_owned(), binary.to_owned()];
    let words = [
        "\n",
        "\r",
        "+",
        "-",
        " ",
        "\\",
        "@@",
        "@@ -1 +1 @@\n",
        "--- ",
        "+++ ",
        "/dev/null",
        "diff --git ",
        "\"",
        "0",
        "4294967295",
        "é",
        "rename from ",
        "deleted file mode 1\n",
    ];
    fuzz(seeds, &words, |input| {
        let text = String::from_utf8_lossy(input);
        let Ok(whole) = patch::read(&text) else { return false };
        let mut screen = intake::request_from(custom(json!([{"kind": "diff", "patch": text}])))
            .unwrap()
            .request
            .screen(Language::En);
        prepare::screen(&mut screen, Effort::Quick, &prepare::inline_data);
        for unticked in [HashSet::new(), ["0.0"].into(), ["0.1", "1.0"].into()].iter().filter(|_| whole.flaw.is_none())
        {
            // What is accepted holds the very lines that were shown and left ticked, and no others.
            let (accepted, left_out) = patch::accepted(&whole, unticked);
            let hunks = |patch: &patch::Patch<'_>| {
                patch
                    .files
                    .iter()
                    .flat_map(|file| &file.hunks)
                    .map(|hunk| hunk.lines.join("\n").replace('\r', ""))
                    .collect::<Vec<_>>()
            };
            let (kept, shown) = (patch::read(&accepted).map(|again| hunks(&again)).unwrap_or_default(), hunks(&whole));
            assert!(
                kept.iter().all(|hunk| shown.contains(hunk))
                    && kept.len() + left_out.iter().filter(|part| part.hunk.is_some()).count() == shown.len()
            );
        }
        whole.flaw.is_none()
    })
}

/// Real bash is the judge: a line that the rules allow may start no program but the one that they name.
pub fn shell() -> String {
    let machine = Machine::new();
    machine.script("bin/good", "");
    machine.script("bin/bad", &format!("echo >> '{}'", machine.path("ran").display()));
    let seeds = [
        "good a 'b; bad' \"c\"",
        "good && good | good; good",
        "good 2>&1 <<'E'\n$(bad)\nE",
        "(good) # bad",
        "time good {a,b} \\; bad",
        "good \"\\$(bad)\"",
    ];
    let words = [
        "bad", " bad ", ";", "&", "|", "\n", "\\", "\\\n", "'", "\"", "`", "$(", ")", "(", "{", "}", "${", "$((", "<(",
        "#", "!", "[[", "=", "$'", "\r", "<<", "E",
    ];
    fuzz(seeds.map(str::to_owned).into(), &words, |input| {
        let line = String::from_utf8_lossy(input);
        let request = json!({"tool": "Bash", "input": {"command": line}, "rules": {"allow": ["Bash(good *)"]}});
        let mut check = machine.command(&["rules", "check", &request.to_string()]);
        let verdict: Value = serde_json::from_slice(&check.output().unwrap().stdout).unwrap();
        assert!(verdict["behavior"].is_string(), "{verdict}");
        // With only these two programs on its path, and restricted, so that it can write nowhere.
        if verdict["behavior"] == "allow" && !line.contains('\0') {
            machine
                .tool("/usr/bin/timeout")
                .env("PATH", machine.path("bin"))
                .args(["2", "/bin/bash", "-r", "-c", &line])
                .output()
                .unwrap();
            assert!(!machine.path("ran").exists(), "it was allowed, and ran another program");
        }
        verdict["behavior"] == "allow"
    })
}
