//! Feeds mutated input to the three readers of untrusted text, each for `FUZZ_SECONDS`, and checks what must hold.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use shared::dialog::Press;
use shared::id::DialogId;
use shared::prepare;
use shared::words::Language;
use shared::{intake, patch, pattern};

use crate::Dice;
use crate::support::*;

const POOL_SIZE: usize = 2_000;

/// Replaces a few bytes with a random byte, nothing, a piece of another input, or one of `words`.
fn mutate(input: &mut Vec<u8>, pool: &[Vec<u8>], words: &[&str], dice: &mut Dice) {
    let start = dice.below(input.len() + 1);
    let other = &pool[dice.below(pool.len())];
    let end = input.len().min(start + dice.below(3) * dice.below(12));
    let piece = dice.below(other.len() + 1);
    let replacement = match dice.below(6) {
        0 => vec![dice.below(256) as u8],
        1 => Vec::new(),
        2 => other[piece..other.len().min(piece + dice.below(60))].to_vec(),
        _ => words[dice.below(words.len())].into(),
    };
    input.splice(start..end, replacement);
}

/// Runs `check` on seeds that are cut, spliced and sprinkled with `words`. What it takes as valid becomes a seed too.
fn fuzz(seeds: Vec<String>, words: &[&str], check: impl Fn(&[u8]) -> bool) -> String {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(120, |seconds| seconds.parse().unwrap());
    let seed_count = seeds.len();
    let mut pool: Vec<Vec<u8>> = seeds.into_iter().map(Vec::from).collect();
    let mut dice = Dice(1);
    let mut tried = 0;
    let mut valid = 0;
    let started = Instant::now();
    while started.elapsed() < Duration::from_secs(seconds) {
        let candidates = if dice.below(2) == 0 { seed_count } else { pool.len() };
        let mut input = pool[dice.below(candidates)].clone();
        for _ in 0..=dice.below(4) {
            mutate(&mut input, &pool, words, &mut dice);
        }
        let case = Instant::now();
        let taken = catch_unwind(AssertUnwindSafe(|| check(&input)))
            .unwrap_or_else(|_| panic!("on {:?}", String::from_utf8_lossy(&input)));
        assert!(case.elapsed() < Duration::from_secs(3), "too slow on {:?}", String::from_utf8_lossy(&input));
        if taken && input.len() < 8_000 {
            if pool.len() < POOL_SIZE {
                pool.push(input);
            } else {
                pool[seed_count + dice.below(POOL_SIZE - seed_count)] = input;
            }
        }
        tried += 1;
        valid += u32::from(taken);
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
            Err(error) => {
                assert!(!error.into_refusal().details.is_empty());
                return false;
            }
        };
        assert_eq!(
            intake::request(request.to_value().to_string().as_bytes()).map(|again| again.request).as_ref(),
            Ok(&request),
            "it changes when it is read again"
        );
        let mut screen = request.screen(Language::En);
        for button in &screen.buttons {
            let press = Press { button: button.id.clone(), ..Press::default() };
            let _ = request.answer(&DialogId::new(0, 0), &press, Language::En, &pattern::matches);
        }
        prepare::screen(&mut screen, prepare::Sources::default());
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
        let mut screen = intake::request(custom(json!([{"kind": "diff", "patch": text}])).to_string().as_bytes())
            .unwrap()
            .request
            .screen(Language::En);
        prepare::screen(&mut screen, prepare::Sources::default());
        if whole.flaw.is_some() {
            return false;
        }
        for unticked in &[HashSet::new(), ["0.0"].into(), ["0.1", "1.0"].into()] {
            // What is accepted holds the very lines that were shown and left ticked, and no others.
            let (accepted, left_out) = patch::accepted(&whole, unticked);
            let hunks = |patch: &patch::Patch<'_>| {
                patch
                    .files
                    .iter()
                    .flat_map(|file| &file.hunks)
                    .map(|hunk| hunk.lines.iter().collect::<Vec<_>>().join("\n").replace('\r', ""))
                    .collect::<Vec<_>>()
            };
            let kept = patch::read(&accepted).map(|again| hunks(&again)).unwrap_or_default();
            let shown = hunks(&whole);
            assert!(
                kept.iter().all(|hunk| shown.contains(hunk))
                    && kept.len() + left_out.iter().filter(|part| part.hunk.is_some()).count() == shown.len()
            );
        }
        true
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
