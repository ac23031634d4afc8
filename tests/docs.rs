//! The examples in the manual and the skill are real ones.

use std::path::{Path, PathBuf};

use crate::support::*;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let entries = [".", "docs", "host/skill", "host/skill/references"]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(root.join(folder)).unwrap());
    let paths =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|own| own == "md"));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'text>(text: &'text str, language: &str) -> Vec<&'text str> {
    text.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("\n```").next().unwrap()).collect()
}

#[test]
fn every_request_is_valid_as_it_stands() {
    let mut requests = 0;
    for (page, text) in pages() {
        let on_command_lines = text
            .split(" dialog '")
            .skip(1)
            .map(|rest| rest.split('\'').next().unwrap())
            .filter(|json| json.ends_with("}") && !json.contains('…'));
        for json in blocks(&text, "json").into_iter().chain(on_command_lines) {
            let value: Value =
                serde_json::from_str(json).unwrap_or_else(|error| panic!("{}: {error}\n{json}", page.display()));
            // A game's messages and the lines of a listing have a `type` of their own.
            if value.get("type").is_some() && value.get("id").is_none() && !page.ends_with("games.md") {
                let warnings = shared::intake::request(json.as_bytes()).map(|intake| intake.warnings);
                assert_eq!(warnings, Ok(Vec::new()), "{}\n{json}", page.display());
                requests += 1;
            }
        }
    }
    assert!(requests >= 25, "only {requests} requests were found");
}

#[test]
fn every_command_line_has_only_real_commands_and_flags() {
    let machine = Machine::new();
    let mut lines = 0;
    for (page, text) in pages() {
        for line in blocks(&text, "sh").into_iter().flat_map(str::lines).filter(|line| !line.starts_with('#')) {
            let Some(words) = line.split_once("agent-interact ").and_then(|(_, rest)| shlex::split(rest)) else {
                continue;
            };
            let own = words
                .iter()
                .map(String::as_str)
                .take_while(|word| !["|", "&&", "||", ">", "--", ";", "<"].contains(word));
            let own: Vec<&str> = own.collect();
            if own.first().is_some_and(|verb| !line.contains("cargo ") && !verb.starts_with('-')) {
                let finished = machine.run(&[&own[..], &["--help"]].concat());
                assert_eq!(finished.code, Some(0), "{}: {line}\n{}", page.display(), finished.stdout);
                lines += 1;
            }
        }
    }
    assert!(lines >= 25, "only {lines} command lines were found");
}

#[test]
fn every_link_leads_to_a_file() {
    for (page, text) in pages() {
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.is_empty() && !target.contains(':')) {
            assert!(page.with_file_name(target).exists(), "{}: {target}", page.display());
        }
    }
}
