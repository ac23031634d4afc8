//! Whether a deny or ask rule applies to a call. It looks through wrappers, quotes, links and the order of words.

mod commands;
mod files;
mod fit;
mod own_files;

use serde_json::Value;

pub use self::fit::Fit;
pub use self::own_files::{may_write_unseen, writes_own_files};
use crate::active_rule::ActiveRule;
use crate::call::{ToolAction, ToolCall};
use crate::domain_pattern;
use crate::places::Places;
use crate::text_pattern::TextPattern;
use crate::touched::Touched;

/// One deny or ask rule, held against one call.
pub struct Restriction<'call> {
    pub rule: &'call ActiveRule,
    pub call: &'call ToolCall<'call>,
    pub touched: &'call [Touched],
    pub places: &'call Places<'call>,
}

impl Restriction<'_> {
    pub fn fit(&self) -> Fit {
        // What holds for one shell holds for any.
        let through_script = match (self.call.script(), self.rule.tool(), self.rule.specifier()) {
            (Some(_), "Edit" | "Write" | "Read", _) => self.fit_of_files(),
            (Some(script), "Bash" | "PowerShell", Some(specifier)) => commands::fit(specifier, script),
            (Some(_), "Bash", None) => Fit::Yes,
            _ => Fit::No,
        };
        through_script.max(match self.rule.specifier() {
            _ if !self.rule.names_tool(self.call) => Fit::No,
            None => Fit::Yes,
            Some(specifier) if self.names_parameter(specifier) => Fit::Yes,
            Some(specifier) => self.fit_of_action(specifier),
        })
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
            ToolAction::Shell { .. } => Fit::No,
            ToolAction::Write(_) | ToolAction::Read(_) => self.fit_of_files(),
            ToolAction::Fetch(_) => match self.call.host() {
                Some(host) => domain_pattern::fits_widely(specifier, host).into(),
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
}
