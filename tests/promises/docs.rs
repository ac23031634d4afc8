//! What can be checked in the manual and the skill without running it.

use std::path::Path;

use super::manual::pages;
use crate::support::*;

#[test]
fn every_request_is_valid_as_it_stands() {
    let mut requests = 0;
    for page in pages() {
        let on_command_lines = page
            .text
            .split(" dialog '")
            .skip(1)
            .map(|rest| rest.split('\'').next().unwrap())
            .filter(|json| json.ends_with('}') && !json.contains('…'));
        for json in page.code("json").into_iter().chain(on_command_lines) {
            let value: Value =
                serde_json::from_str(json).unwrap_or_else(|error| panic!("{}: {error}\n{json}", page.name));
            // A game's messages and the lines of a listing have a `type` of their own.
            if value.get("type").is_some() && value.get("id").is_none() && !page.name.ends_with("games.md") {
                let intake = shared::intake::request(json.as_bytes())
                    .unwrap_or_else(|error| panic!("{}: {error}\n{json}", page.name));
                assert_eq!(intake.warnings, [], "{}\n{json}", page.name);
                requests += 1;
            }
        }
    }
    assert!(requests >= 25, "only {requests} requests were found");
}

/// This covers the blocks that `examples` cannot run, too.
#[test]
fn every_command_line_has_only_real_commands_and_flags() {
    let machine = Machine::new();
    let mut lines = 0;
    for page in pages() {
        for line in page.code("sh").into_iter().flat_map(str::lines).filter(|line| !line.starts_with('#')) {
            let line = line.strip_suffix(')').filter(|_| line.contains("=$(")).unwrap_or(line);
            let Some(words) = line.split_once("agent-interact ").and_then(|(_, rest)| shlex::split(rest)) else {
                continue;
            };
            let mut arguments: Vec<&str> = words
                .iter()
                .map(String::as_str)
                .take_while(|word| !["|", "&&", "||", "--", ";", "<"].contains(word) && !word.starts_with('>'))
                .collect();
            if arguments.first().is_some_and(|verb| !line.contains("cargo ") && !verb.starts_with('-')) {
                arguments.push("--help");
                let finished = machine.run(&arguments);
                assert_eq!(finished.code, Some(0), "{}: {line}\n{}", page.name, finished.stdout);
                lines += 1;
            }
        }
    }
    assert!(lines >= 25, "only {lines} command lines were found");
}

/// As GitHub names a heading.
fn anchor_of(line: &str) -> Option<String> {
    let heading = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    Some(heading.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), ""))
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    for page in pages() {
        let targets = page.text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for target in targets.filter(|target| !target.contains(':')) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            assert!(path.exists(), "{}: {target}", page.name);
            let has_heading =
                || std::fs::read_to_string(&path).unwrap().lines().filter_map(anchor_of).any(|it| it == anchor);
            assert!(anchor.is_empty() || has_heading(), "{}: {target}", page.name);
        }
    }
}

#[test]
fn the_generated_reference_is_what_the_program_says_now() {
    let machine = Machine::new();
    let generator = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/reference/generate.mjs");
    let mut node = machine.tool("node");
    node.arg(generator).arg(&machine.program).arg("--check");
    let finished = Running::new(node, Vec::new()).finish();
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
}
