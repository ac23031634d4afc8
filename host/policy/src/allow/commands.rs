//! Whether allow rules cover a shell command: each of its parts that does something, and each file that it writes.

use shared::widget::CommandPart;

use super::{Access, AllowRules};
use crate::active_rule::ActiveRule;
use crate::call::ToolAction;
use crate::risks;
use crate::shell::command::name;
use crate::shell::files::{Certainty, Files};
use crate::shell::folders::{self, Folders};
use crate::shell::git::Git;
use crate::shell::script::{Clarity, Command, Part, Redirect, Script};
use crate::shell::word::{self, Word};
use crate::shell::wrappers::Unwrapped;
use crate::shell::{inert, programs};
use crate::text_pattern::TextPattern;
use crate::touched::{Touched, Unknown};

impl AllowRules<'_> {
    pub(super) fn covering_script(&self, text: &str, script: &Script) -> Option<Vec<String>> {
        if script.clarity == Clarity::Unreadable {
            return None;
        }
        let is_for_all = |rule: &ActiveRule| rule.names_tool(self.call) && rule.specifier().is_none();
        if let Some(rule) = self.find(is_for_all).filter(|_| !self.may_write_unseen) {
            return Some(vec![rule]);
        }
        let mut rules = match &script.start {
            Some(start) if self.needs_rule(start, script) => vec![self.covering_part(start)?],
            _ => Vec::new(),
        };
        let is_for_this =
            |rule: &ActiveRule| rule.specifier().is_some_and(|specifier| spells_exactly(specifier, text.trim()));
        if let Some(rule) = self.find(|rule| rule.names_tool(self.call) && is_for_this(rule)) {
            rules.push(rule);
            return Some(rules);
        }
        // A redirect that is not known here could be a socket, or a file that no one would let be read.
        let redirects_are_known = script.redirects.iter().all(|redirect| redirect.file.path().is_some());
        if script.clarity != Clarity::Plain || !redirects_are_known || script.parts.is_empty() || self.may_write_unseen
        {
            return None;
        }
        for part in self.parts_needing_rules(script) {
            rules.push(self.covering_part(part)?);
        }
        for redirect in script.writes() {
            rules.extend(self.covering_redirect(redirect)?);
        }
        Some(rules)
    }

    /// Whether a rule of this session spells out the whole command.
    pub fn is_vouched_for(&self) -> bool {
        let ToolAction::Shell { text, .. } = &self.call.action else { return false };
        let is_for_this = |specifier: &str| spells_exactly(specifier, text.trim());
        self.find(|rule| rule.is_confined && rule.names_tool(self.call) && rule.specifier().is_some_and(is_for_this))
            .is_some()
    }

    /// Nothing is allowed with no rule at all, so where no part does anything, each needs one.
    pub fn parts_needing_rules<'script>(&self, script: &'script Script) -> Vec<&'script Part> {
        let acting: Vec<&Part> = script.parts.iter().filter(|part| self.needs_rule(part, script)).collect();
        if acting.is_empty() { script.parts.iter().collect() } else { acting }
    }

    pub fn needs_rule(&self, part: &Part, script: &Script) -> bool {
        let Command { words, folders, .. } = &part.command;
        if folders::changes_folder(words) && words[0].value == name(words) && part.assignments.is_empty() {
            return !self.is_in_project(&folders.after(words));
        }
        !inert::is_inert(part, script.redirects.iter().any(|redirect| !redirect.writes))
    }

    fn is_in_project(&self, folders: &Folders) -> bool {
        let is_inside = |folder: &String| self.places.target(folder).is_some_and(|target| self.places.holds(&target));
        !folders.is_open && folders.known().iter().all(is_inside)
    }

    /// The rule that covers one simple command.
    pub fn covering_part(&self, part: &Part) -> Option<String> {
        let spelled = SpelledCommand::new(part, self.unwrapped(part));
        self.find(|rule| {
            let covers = |specifier: &str| {
                let pattern = TextPattern::new(specifier);
                spelled.is_covered_by(&pattern) && (pattern.is_exact() || !rule.is_confined || self.is_ordinary(part))
            };
            rule.tool() == "Bash" && rule.specifier().is_none_or(covers)
        })
    }

    /// `git -C FOLDER status` is `git status` after a `cd`.
    pub fn unwrapped(&self, part: &Part) -> Unwrapped {
        let mut unwrapped = Unwrapped::of(part);
        let stays =
            |git: &Git<'_>| git.moved_from(&part.command.folders).is_none_or(|moved| self.is_in_project(&moved));
        if let Some(words) = Git::of(&unwrapped.words).filter(|git| git.is_plain && stays(git)).map(|git| git.words) {
            unwrapped.words = words;
        }
        unwrapped
    }

    /// Whether it does only what its subcommand usually does, names nothing outside the project, and may write to nothing that is guarded.
    fn is_ordinary(&self, part: &Part) -> bool {
        let command = Command { words: Unwrapped::of(part).words, ..part.command.clone() };
        let Files { uses, folders } = Files::of(&command);
        let stays_inside = |file: Touched| {
            let is_known = match &file.unknown {
                Some(Unknown::Glob(glob)) => {
                    !glob.contains("..") && !glob.split('/').any(|name| name.starts_with('.') && name != ".")
                }
                unknown => unknown.is_none(),
            };
            is_known
                && file.targets.iter().all(|target| self.places.holds(target))
                && (!file.access.writes() || file.names().all(|name| self.guarded_names_in(name).is_empty()))
        };
        let named = uses.into_iter().filter(|file| file.certainty > Certainty::Mentioned);
        // To `git checkout`, a word that names a file means to discard its changes.
        let is_a_file = |word: &Word| {
            let paths = folders.locate(&word.value);
            paths.iter().filter_map(|path| self.places.target(path)).any(|file| self.places.files.exists(&file.real))
        };
        let discards = |git: Git<'_>| git.subcommand() == "checkout" && git.words[2..].iter().any(is_a_file);
        risks::of_command(&command.words).is_none()
            && !programs::goes_further(&command.words)
            && !Git::of(&command.words).is_some_and(discards)
            && named.map(|file| Touched::new(file, &folders, self.places)).all(stays_inside)
    }

    fn covering_redirect(&self, redirect: &Redirect) -> Option<Vec<String>> {
        let path = redirect.file.path().filter(|path| redirect.folders.locates(path))?;
        let paths = redirect.folders.locate(&path);
        Some(
            paths.iter().map(|path| self.covering_file(Access::Edit, Some(path))).collect::<Option<Vec<_>>>()?.concat(),
        )
    }

    /// Each part of a shell command that needs a rule, in the order of the text, and then each written file.
    pub fn coverage(&self) -> Vec<CommandPart> {
        let ToolAction::Shell { text, script } = &self.call.action else { return Vec::new() };
        let mut parts = self.parts_needing_rules(script);
        parts.sort_by_key(|part| part.range.start);

        let mut coverage = Vec::new();
        for part in parts {
            let text = text.get(part.range.clone()).unwrap_or_default().to_owned();
            coverage.push(CommandPart { text, rule: self.covering_part(part) });
        }
        for redirect in script.writes() {
            let rules = self.covering_redirect(redirect).unwrap_or_default();
            coverage.push(CommandPart { text: redirect.text.clone(), rule: rules.into_iter().next() });
        }
        coverage
    }
}

fn spells_exactly(specifier: &str, text: &str) -> bool {
    let pattern = TextPattern::new(specifier);
    pattern.is_exact() && pattern.fits(text)
}

/// A simple command, in each spelling that a `Bash(…)` rule may have been written for.
struct SpelledCommand {
    unwrapped: Unwrapped,
    spellings: [Spelling; 2],
}

struct Spelling {
    whole: String,
    /// Its assignments and transparent wrappers.
    lead: String,
    /// The command after those.
    bare: String,
}

impl SpelledCommand {
    fn new(part: &Part, unwrapped: Unwrapped) -> Self {
        let all_words = part.with_assignments();
        let spellers: [fn(&[Word]) -> String; 2] = [word::as_written, word::canonical];
        let spellings = spellers.map(|spell| Spelling {
            whole: spell(&all_words),
            lead: spell(&unwrapped.lead),
            bare: spell(&unwrapped.words),
        });
        Self { unwrapped, spellings }
    }

    fn is_covered_by(&self, pattern: &TextPattern) -> bool {
        if !pattern.is_exact() && programs::needs_exact_rule(&self.unwrapped.words) {
            return false;
        }
        let gets_more_arguments = self.unwrapped.words.last() == Some(&Word::unknown());
        let may_omit_lead = self.unwrapped.lead_is_harmless && !(gets_more_arguments && pattern.is_exact());
        self.spellings.iter().any(|spelling| {
            // A rule that spells out the wrapper must name the program too: `timeout *` allows nothing.
            let names_program = spelling.lead.is_empty() || pattern.head().len() > spelling.lead.len() + 1;
            (may_omit_lead && pattern.fits(&spelling.bare)) || (names_program && pattern.fits(&spelling.whole))
        })
    }
}
