//! Commands that do nothing by themselves, and so need no rule. An option that is not listed here makes one need it.

use super::command::{among, name};
use super::options::Arguments;
use super::script::Part;
use super::word::Word;

/// A program that prints some of what is piped into it.
struct Filter {
    names: &'static str,
    flags: &'static str,
    valued: &'static str,
    /// How many of its operands say what to do. Any further one is a file.
    operands: usize,
    /// Whether such an operand opens no file, and runs nothing.
    is_safe: fn(&str) -> bool,
}

const DIGITS: &str = "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9";

const FILTERS: &[Filter] = &[
    Filter::new("head tail", "-q", "-n -c --lines --bytes"),
    Filter::new("cat", "-n -b -s -v -e -t -A -E -T", ""),
    Filter::new("wc", "-l -w -c -m -L --lines --words --bytes", ""),
    Filter::new("sort", "-n -r -u -h -V -f -g -b -s --reverse --unique --numeric-sort", "-k -t"),
    Filter::new("uniq", "-c -d -u -i --count", "-f -s -w"),
    Filter::new("cut", "-s --complement", "-d -f -c -b"),
    Filter::new("nl tac rev tee", "", ""),
    Filter::new("column", "-t", "-s"),
    Filter::new("fold", "-s", "-w"),
    Filter::new("tr", "-d -s -c", "").taking(2, |_| true),
    Filter::new(
        "grep egrep fgrep rg",
        "-i -v -c -n -o -q -s -w -x -a -h -E -F -P --color --line-buffered --ignore-case --invert-match --count",
        "-e -m -A -B -C --max-count",
    )
    .taking(1, |_| true),
    Filter::new("sed", "-n -E -r", "").taking(1, only_edits_its_input),
    Filter::new("awk", "", "-F").taking(1, |program| lacks(program, "system getline ENVIRON ARGV SYMTAB > | @")),
    Filter::new("jq", "-r -c -e -s -S -j -M -C -R --raw-output --compact-output", "")
        .taking(1, |program| lacks(program, "env ENV import include modulemeta")),
];

impl Filter {
    const fn new(names: &'static str, flags: &'static str, valued: &'static str) -> Self {
        Self { names, flags, valued, operands: 0, is_safe: |_| false }
    }

    const fn taking(self, operands: usize, is_safe: fn(&str) -> bool) -> Self {
        Self { operands, is_safe, ..self }
    }

    fn reads_only_its_input(&self, arguments: &[Word]) -> bool {
        let arguments = Arguments::read(arguments, self.valued);
        let is_known = |name: &str| [self.flags, self.valued, DIGITS].iter().any(|list| among(list, name));
        // grep's `-e` gives the pattern in place of an operand.
        let operands = if arguments.values("-e").next().is_some() { 0 } else { self.operands };
        arguments.options.iter().all(|option| is_known(&option.name))
            && arguments.operands.len() <= operands
            && arguments.operands.iter().all(|operand| (self.is_safe)(&operand.value))
    }
}

fn lacks(text: &str, words: &str) -> bool {
    words.split(' ').all(|word| !text.contains(word))
}

/// Whether a script for sed only prints, deletes and substitutes. Other commands read, write and run.
pub fn only_edits_its_input(script: &str) -> bool {
    let mut rest = script;
    while !rest.is_empty() {
        rest = rest.trim_start_matches(|letter: char| letter.is_ascii_digit() || ",$;! pdq".contains(letter));
        let after = match rest.chars().take(2).collect::<Vec<_>>()[..] {
            [] => Some(""),
            ['/', ..] => after_delimited(&rest[1..], '/'),
            ['s', mark @ ('/' | '|' | '#' | ',' | ':')] => after_delimited(&rest[2..], mark)
                .and_then(|replacement| after_delimited(replacement, mark))
                .map(|flags| flags.trim_start_matches(['g', 'I'])),
            _ => None,
        };
        let Some(after) = after else { return false };
        rest = after;
    }
    true
}

/// What follows the next `mark`. None where a sed might take another one for the end, as within brackets.
fn after_delimited(text: &str, mark: char) -> Option<&str> {
    let (inside, after) = text.split_once(mark)?;
    let is_balanced = inside.matches('[').count() == inside.matches(']').count() && lacks(inside, "[] [^] ][");
    let closes_last = inside.rfind('[') <= inside.rfind(']');
    (is_balanced && closes_last && !inside.ends_with('\\') && !inside.contains('\n')).then_some(after)
}

/// Whether a word shows nothing of the machine, but for the last command's exit status.
fn is_only_text(word: &Word) -> bool {
    let text = word.raw.replace("$?", "");
    let is_quoted = text.starts_with('"') && text.ends_with('"') && text.matches('"').count() == 2;
    !word.is_dynamic
        || !text.contains(if is_quoted { &['$', '`'][..] } else { &['$', '`', '*', '?', '[', '{', '('][..] })
}

/// `may_read_a_file`: the script has a redirect that reads one, which any filter may be given.
pub fn is_inert(part: &Part, may_read_a_file: bool) -> bool {
    let words = &part.command.words;
    let program = name(words);
    if !part.assignments.is_empty() || words.first().is_none_or(|first| first.value != program) {
        return false;
    }
    let arguments = &words[1..];
    let are_literal = arguments.iter().all(|word| !word.is_dynamic);
    let all_are = |test: fn(&str) -> bool| are_literal && arguments.iter().all(|word| test(&word.value));
    match program {
        "true" | "false" | "pwd" | ":" => arguments.is_empty(),
        "sleep" | "exit" => all_are(|value| value.parse::<f32>().is_ok()),
        "set" => {
            !arguments.is_empty() && all_are(|value| among("-e -u -x -eu -ex -eux -eo -euo -euxo -o pipefail", value))
        }
        "echo" => arguments.iter().all(is_only_text),
        // `%n` assigns to a variable, and zsh evaluates what a number's format is given.
        "printf" => {
            let is_format = |format: &str| !format.starts_with('-') && !format.replace("%s", "").contains('%');
            arguments.first().and_then(Word::literal).is_some_and(is_format) && arguments.iter().all(is_only_text)
        }
        _ => {
            let has_input = !part.fed_by.is_empty() || program == "cat";
            let filter = FILTERS.iter().find(|filter| among(filter.names, program));
            has_input
                && !may_read_a_file
                && are_literal
                && filter.is_some_and(|filter| filter.reads_only_its_input(arguments))
        }
    }
}
