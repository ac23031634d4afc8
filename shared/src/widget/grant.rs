//! What "Always allow" may save, and how that is put to the person.

use serde::{Deserialize, Serialize};

use crate::draft::GrantChoice;
use crate::reveal::one_line;
use crate::rule::{Life, Rule};
use crate::words::{Words, fill};

const COMMAND_CHARACTERS: usize = 60;

/// How much a rule allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Breadth {
    Call,
    File,
    Prefix,
    Folder,
    Project,
    Domain,
    Tool,
    Server,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub breadth: Breadth,
    pub rules: Vec<String>,
}

/// The first of each list is the default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    pub offers: Vec<Offer>,
    pub lives: Vec<Life>,
}

impl Grant {
    /// `choice`, with the default in place of a position that is not on offer.
    pub fn valid_choice(&self, choice: GrantChoice) -> GrantChoice {
        GrantChoice {
            offer: if choice.offer < self.offers.len() { choice.offer } else { 0 },
            life: if choice.life < self.lives.len() { choice.life } else { 0 },
        }
    }

    pub fn chosen(&self, choice: GrantChoice) -> Option<(&Offer, Life)> {
        let GrantChoice { offer, life } = self.valid_choice(choice);
        Some((self.offers.get(offer)?, *self.lives.get(life)?))
    }

    /// Such as: Always allow covers "npm test …" for this session.
    pub fn sentence(&self, choice: GrantChoice, words: &Words) -> String {
        let Some((offer, life)) = self.chosen(choice) else { return String::new() };
        let sentence = match life {
            Life::Session => words.covers_for_session,
            Life::Project => words.covers_in_project,
            Life::Everywhere => words.covers_everywhere,
        };
        fill(sentence, offer.in_words(words))
    }
}

impl Offer {
    /// What its rules allow, with none of their syntax.
    pub fn in_words(&self, words: &Words) -> String {
        let rules: Vec<Rule> = self.rules.iter().filter_map(|rule| Rule::parse(rule).ok()).collect();
        let Some(first) = rules.first() else { return String::new() };
        let specifiers = || rules.iter().filter_map(|rule| rule.specifier.as_deref());
        let access =
            |files: &str| fill(if first.tool == "Read" { words.covers_reading } else { words.covers_edits }, files);
        match self.breadth {
            Breadth::Call => words.covers_call.to_owned(),
            Breadth::Prefix => listed(specifiers().map(command), words),
            Breadth::File => access(&listed(specifiers().map(last_name), words)),
            Breadth::Folder => access(&fill(words.files_in, listed(specifiers().map(last_name), words))),
            Breadth::Project => access(words.files_in_project),
            Breadth::Domain => {
                fill(words.covers_site, listed(specifiers().map(|site| site.replace("domain:", "")), words))
            }
            Breadth::Tool => match first.tool.as_str() {
                "Bash" | "PowerShell" => words.covers_any_command.to_owned(),
                "Read" | "Edit" => access(words.any_file),
                _ => words.covers_tool.to_owned(),
            },
            Breadth::Server => fill(words.covers_server, first.tool.trim_start_matches("mcp__")),
        }
    }
}

fn command(pattern: &str) -> String {
    let (start, rest) = pattern.strip_suffix(" *").map_or((pattern, ""), |start| (start, " …"));
    format!("\"{}{rest}\"", one_line(&start.replace("\\*", "*"), COMMAND_CHARACTERS))
}

/// Of a pattern for a file, or for all that is in a folder.
fn last_name(pattern: &str) -> String {
    let (path, slash) = pattern.strip_suffix("/**").map_or((pattern, ""), |folder| (folder, "/"));
    path.rsplit('/').next().unwrap_or(path).replace('\\', "") + slash
}

fn listed(items: impl Iterator<Item = String>, words: &Words) -> String {
    let mut items: Vec<String> = items.collect();
    items.dedup();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { items.join(words.list_comma) + words.list_and + &last }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::Language;

    #[test]
    fn an_offer_is_said_with_no_rule_syntax() {
        let cases: [(Breadth, &[&str], &str); 8] = [
            (
                Breadth::Prefix,
                &["Bash(git add *)", r"Bash(rm \*.o)", "Bash(ls *)"],
                "\"git add …\", \"rm *.o\" and \"ls …\"",
            ),
            (Breadth::Call, &["Bash(rm x)"], "this exact command"),
            (Breadth::File, &[r"Edit(//p/app/\[id].tsx)"], "edits to [id].tsx"),
            (Breadth::Folder, &["Read(//p/src/**)"], "reading files in src/"),
            (Breadth::Project, &["Edit(//p/**)"], "edits to this project's files"),
            (Breadth::Domain, &["WebFetch(domain:docs.rs)"], "fetching from docs.rs"),
            (Breadth::Tool, &["Bash"], "any command"),
            (Breadth::Server, &["mcp__db"], "every tool of db"),
        ];
        for (breadth, rules, said) in cases {
            let offer = Offer { breadth, rules: rules.iter().map(ToString::to_string).collect() };
            assert_eq!(offer.in_words(Language::En.words()), said);
        }
    }
}
