//! Whether a deny or ask rule applies to a call. It looks through wrappers, quotes and links.

use serde_json::Value;
use shared::rule::Behavior;

use crate::active_rule::ActiveRule;
use crate::call::{ToolAction, ToolCall};
use crate::places::Places;
use crate::shell::script::{Redirect, Script};
use crate::shell::word::{self, Word};
use crate::shell::{command, programs};
use crate::text_pattern::TextPattern;
use crate::{domain_pattern, path_pattern};

/// Whether a restriction applies. What cannot be ruled out asks. The greatest of several fits counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

/// One deny or ask rule, held against one call.
pub struct Restriction<'call> {
    pub rule: &'call ActiveRule,
    pub call: &'call ToolCall<'call>,
    pub places: &'call Places<'call>,
}

impl Restriction<'_> {
    pub fn fit(&self) -> Fit {
        if let ToolAction::Shell { script, .. } = &self.call.action
            && matches!(self.rule.tool(), "Edit" | "Write" | "Read")
        {
            return self.fit_of_script_files(script);
        }
        if !self.rule.names_tool(self.call) {
            return Fit::No;
        }
        match self.rule.specifier() {
            None => Fit::Yes,
            Some(specifier) if self.names_parameter(specifier) => Fit::Yes,
            Some(specifier) => self.fit_of_action(specifier),
        }
    }

    /// Whether a specifier such as `run_in_background:true` fits a key of the input and its value.
    fn names_parameter(&self, specifier: &str) -> bool {
        let Some((key, wanted)) = specifier.split_once(':') else { return false };
        let pattern = TextPattern::new(wanted.trim());
        match self.call.input().get(key) {
            Some(Value::String(text)) => pattern.fits(text),
            Some(other) => pattern.fits(&other.to_string()),
            None => false,
        }
    }

    fn fit_of_action(&self, specifier: &str) -> Fit {
        match &self.call.action {
            ToolAction::Shell { script, .. } => fit_of_script(&TextPattern::new(specifier), script),
            ToolAction::Write(paths) => {
                paths.iter().map(|path| self.fit_of_file(path.as_deref())).max().unwrap_or(Fit::Maybe)
            }
            ToolAction::Read(path) => self.fit_of_file(path.as_deref()),
            ToolAction::Fetch(_) => match self.call.host() {
                Some(host) => domain_pattern::fits(specifier, host).into(),
                None => Fit::Maybe,
            },
            ToolAction::Consult | ToolAction::Other => match self.call.name_in_input() {
                Some(name) => TextPattern::new(specifier).fits(name).into(),
                // It is about a parameter, which did not fit.
                None if specifier.contains(':') => Fit::No,
                None => Fit::Maybe,
            },
        }
    }

    /// `path` is None if the file's name is not known.
    fn fit_of_file(&self, path: Option<&str>) -> Fit {
        if self.rule.specifier().is_none() {
            return Fit::Yes;
        }
        match path.and_then(|path| self.places.target(path)) {
            Some(target) => target.names().into_iter().any(|name| self.rule.path_fits(name, self.places)).into(),
            None => Fit::Maybe,
        }
    }

    /// A file rule against a script's redirects, and a `Read(…)` against what its programs read too.
    fn fit_of_script_files(&self, script: &Script) -> Fit {
        let mut fit = Fit::No;
        for redirect in script.redirects.iter().filter(|redirect| self.concerns(redirect)) {
            fit = fit.max(self.fit_of_file(redirect.path.as_deref()));
            if script.certain_path(redirect).is_none() {
                fit = fit.max(Fit::Maybe);
            }
        }
        if self.rule.tool() == "Read"
            && let Some(pattern) = self.rule.specifier()
        {
            for operand in script.commands().flat_map(programs::files_read) {
                fit = fit.max(self.fit_of_operand(operand, pattern, script));
            }
        }
        fit
    }

    /// What is denied for reading may not be written either.
    fn concerns(&self, redirect: &Redirect) -> bool {
        if self.rule.tool() == "Read" {
            !redirect.writes || self.rule.behavior == Behavior::Deny
        } else {
            redirect.writes
        }
    }

    fn fit_of_operand(&self, operand: &Word, pattern: &str, script: &Script) -> Fit {
        let as_far_as_known = if operand.value.is_empty() { Fit::No } else { self.fit_of_file(Some(&operand.value)) };
        if may_expand_to(operand, pattern) || !script.locates(&operand.value) {
            as_far_as_known.max(Fit::Maybe)
        } else {
            as_far_as_known
        }
    }
}

/// A variable or a list in braces may hold any path, and a glob that starts with a dot finds what others hide.
fn may_expand_to(operand: &Word, pattern: &str) -> bool {
    if !operand.is_dynamic {
        return false;
    }
    let finds_hidden_files = operand.value.rsplit('/').next().is_some_and(|name| name.starts_with('.'));
    operand.raw.contains(['$', '`', '{']) || finds_hidden_files || path_pattern::may_find(&operand.raw, pattern)
}

fn fit_of_script(pattern: &TextPattern, script: &Script) -> Fit {
    let mut fit = if script.may_hide_commands() { Fit::Maybe } else { Fit::No };
    for words in script.commands().filter(|words| !words.is_empty()) {
        // By the program's name alone too, so that `/bin/rm` is `rm`.
        let mut by_name = words.to_vec();
        by_name[0] = Word::plain(command::name(words));
        fit = fit.max(fit_of_command(pattern, words)).max(fit_of_command(pattern, &by_name));
    }
    fit
}

fn fit_of_command(pattern: &TextPattern, words: &[Word]) -> Fit {
    let spellings = [word::as_written(words), word::canonical(words), word::unquoted(words)];
    if spellings.iter().any(|text| pattern.fits(text)) {
        return Fit::Yes;
    }
    match word::known_start(words) {
        Some(start) if pattern.may_fit(&start) => Fit::Maybe,
        _ => Fit::No,
    }
}
