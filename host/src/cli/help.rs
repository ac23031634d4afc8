//! The parts of the help that list dialog types, node kinds, field types and chart types.
//!
//! The lists come from the schema, which takes time to build. So they are not in the grammar that every command
//! parses, and are added only when help or completions are asked for.

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use shared::{intake, schema};

use super::grammar::Cli;
use crate::base::error::Error;

const WIDTH: usize = 116;
/// The column at which a type's keys start.
const INDENT: usize = 16;

const DIALOG_INTRO: &str = "Every type takes title, message, content (nodes), timeout (seconds) and key. Beyond those:";
/// Each dialog type's main keys. A type that is missing here is listed too, with a pointer to its schema.
const KEYS: [(&str, &str); 10] = [
    ("confirm", r#"options: ["a", {"id","label","description"}], recommended, allowMultiple, allowOther"#),
    ("wait", "confirmText, cancelText"),
    ("form", r#"fields: [{"id","label","required","default","help","type": FIELD_TYPES}]"#),
    ("approval", "severity: low|medium|high|critical, details, approveText, rejectText"),
    ("notification", "level: info|success|warning|error, autoClose"),
    ("progress", r#"percent, steps: [{"id","label","status": pending|running|completed|failed}], actions"#),
    ("chart", r#"chartType: CHART_TYPES, actions, and data: {"labels","datasets": [{"label","data"}]} or file"#),
    ("review", "markdown, patch, file, git, images or page"),
    ("custom", r#"content: [{"kind": NODE_KINDS, ...}], actions: [{"id","label"}]"#),
    ("permission", "tool, input, reason, cwd, session, mode, subagent, rules; only data.allowed:true allows"),
];
const DIALOG_OUTRO: &str = r#"The answer is {"dialogId","action","data","valid","errors"}, with the person's note if they wrote one.
`agent-interact schema TYPE` gives every key. The dialog outlives this command: if it is killed, `agent-interact wait ID` still gets the answer."#;

/// Prints the help that this process's arguments ask for.
pub fn print() {
    if let Err(help) = command_with_full_help().try_get_matches() {
        let _ = help.print();
    }
}

pub fn completion_script(shell: Shell) -> Result<String, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command_with_full_help(), "agent-interact", &mut script);
    Ok(intake::text(&script)?)
}

fn command_with_full_help() -> Command {
    Cli::command()
        .mut_subcommand("dialog", |dialog| dialog.after_help(dialog_help(&schema::dialog_types())))
        .mut_subcommand("chart", |chart| chart.mut_arg("chart_type", |flag| flag.help(chart_type_help())))
}

fn chart_type_help() -> String {
    let mut types = schema::chart_types();
    let last = types.pop().unwrap_or_default();
    format!("{} or {last}", types.join(", "))
}

fn dialog_help(dialog_types: &[String]) -> String {
    let field_types = schema::field_types().join("|");
    let chart_types = schema::chart_types().join("|");
    let node_kinds = schema::node_kinds().join("|");

    let mut rows = String::new();
    for (name, keys) in KEYS {
        let keys = keys.replace("FIELD_TYPES", &field_types);
        let keys = keys.replace("CHART_TYPES", &chart_types);
        rows += &row(name, &keys.replace("NODE_KINDS", &node_kinds));
    }
    for name in dialog_types {
        if !KEYS.iter().any(|(described, _)| described == name) {
            rows += &row(name, &format!("see `agent-interact schema {name}`"));
        }
    }
    format!("{DIALOG_INTRO}\n{rows}\n{DIALOG_OUTRO}")
}

/// A type and its keys, in lines that break after a space or a `|`.
fn row(name: &str, keys: &str) -> String {
    let mut finished_lines = String::new();
    let mut line = format!("{:INDENT$}", format!("  {name} "));
    for piece in keys.split_inclusive([' ', '|']) {
        if line.len() + piece.len() > WIDTH {
            finished_lines += &format!("{}\n", line.trim_end());
            line = " ".repeat(INDENT);
        }
        line += piece;
    }
    format!("{finished_lines}{line}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words_in_help_of(subcommand: &str) -> Vec<String> {
        let help = command_with_full_help().find_subcommand_mut(subcommand).unwrap().render_help().to_string();
        help.split(|letter: char| !letter.is_alphanumeric()).map(str::to_owned).collect()
    }

    #[test]
    fn the_help_names_every_kind_in_the_schema() {
        let words = words_in_help_of("dialog");
        for name in
            [schema::dialog_types(), schema::node_kinds(), schema::field_types(), schema::chart_types()].concat()
        {
            assert!(words.contains(&name), "{name}");
        }
        let words = words_in_help_of("chart");
        for name in schema::chart_types() {
            assert!(words.contains(&name), "{name}");
        }
    }

    #[test]
    fn the_help_describes_only_real_types_and_lists_a_new_one() {
        let types = schema::dialog_types();
        for (name, _) in KEYS {
            assert!(types.iter().any(|known| known == name), "{name}");
        }
        assert!(dialog_help(&["survey".to_owned()]).contains("\n  survey        see `agent-interact schema survey`\n"));
    }
}
