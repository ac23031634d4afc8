//! Whether a deny or ask rule applies to a call. It looks through wrappers, quotes and links.

use shared::rule::Behavior;

use super::call::Deed;
use super::command_rule::Pattern;
use super::judge::{Judge, Ruling, domain_fits, redirect_path};
use super::path_rule;
use super::shell::{self, Clarity, Script, Word, programs};

/// Whether a restriction applies. What cannot be ruled out asks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

impl Judge<'_> {
    pub(super) fn restricts(&self, ruling: &Ruling) -> Fit {
        let by_file = |path: Option<&str>| match (
            ruling.rule.specifier.as_deref(),
            path.and_then(|path| self.places.target(path)),
        ) {
            (None, _) => Fit::Yes,
            (Some(_), None) => Fit::Maybe,
            (Some(pattern), Some(target)) => {
                target.forms().iter().any(|path| self.path_fits(ruling, pattern, path)).into()
            }
        };
        if let (Deed::Shell { script, .. }, "Edit" | "Write" | "Read") = (&self.call.deed, ruling.rule.tool.as_str()) {
            let is_read = ruling.rule.tool == "Read";
            let concerned = script.redirects.iter().filter(|redirect| {
                if redirect.writes { !is_read || ruling.behavior == Behavior::Deny } else { is_read }
            });
            let read =
                script.commands().flat_map(programs::files_read).filter(|_| is_read && ruling.rule.specifier.is_some());
            let redirected = concerned.map(|redirect| {
                by_file(redirect.path.as_deref()).max(by_file(redirect_path(script, redirect)).min(Fit::Maybe))
            });
            let of_operand = |word: &Word| {
                // A variable or a list in braces may hold any path, and a glob that starts with a dot finds what others hide.
                let veiled = word.open
                    && (word.raw.contains(['$', '`', '{'])
                        || word.value.rsplit('/').next().is_some_and(|name| name.starts_with('.'))
                        || ruling
                            .rule
                            .specifier
                            .as_deref()
                            .is_some_and(|pattern| path_rule::may_find(&word.raw, pattern)));
                let adrift = !script.stays_put() && !word.value.starts_with(['/', '~']);
                let known = if word.value.is_empty() { Fit::No } else { by_file(Some(&word.value)) };
                known.max(if veiled || adrift { Fit::Maybe } else { Fit::No })
            };
            return redirected.chain(read.map(of_operand)).max().unwrap_or(Fit::No);
        }
        let Some(specifier) = ruling.rule.specifier.as_deref().filter(|_| self.names_tool(ruling)) else {
            return self.names_tool(ruling).into();
        };
        let parameter =
            specifier.split_once(':').and_then(|(key, value)| Some((self.call.input.get(key)?, value.trim())));
        let by_parameter = parameter.map(|(given, value)| {
            Pattern::new(value).fits(&given.as_str().map_or_else(|| given.to_string(), str::to_owned))
        });
        let by_deed = match &self.call.deed {
            Deed::Shell { script, .. } => restricts_script(&Pattern::new(specifier), script),
            Deed::Write(paths) => paths.iter().map(|path| by_file(path.as_deref())).max().unwrap_or(Fit::Maybe),
            Deed::Read(path) => by_file(path.as_deref()),
            Deed::Fetch(_) => self.call.host().map_or(Fit::Maybe, |host| domain_fits(specifier, host).into()),
            Deed::Consult | Deed::Other => match self.name_in_input() {
                Some(name) => Pattern::new(specifier).fits(name).into(),
                None if specifier.contains(':') => Fit::No,
                None => Fit::Maybe,
            },
        };
        by_deed.max(by_parameter.unwrap_or(false).into())
    }
}

fn restricts_script(pattern: &Pattern, script: &Script) -> Fit {
    let of_command = |words: &[Word]| {
        // By the program's own name too, so that `/bin/rm` is `rm`.
        let by_name: Vec<Word> =
            [Word::plain(programs::name(words))].into_iter().chain(words.iter().skip(1).cloned()).collect();
        let forms = [words, &by_name];
        let values =
            |words: &[Word]| words.iter().map(|word| word.literal().unwrap_or(&word.raw)).collect::<Vec<_>>().join(" ");
        if forms
            .iter()
            .flat_map(|words| shell::spellings(words).into_iter().chain([values(words)]))
            .any(|text| pattern.fits(&text))
        {
            return Fit::Yes;
        }
        let known_start = |words: &[Word]| {
            Some(
                words[..=words.iter().position(|word| word.open)?]
                    .iter()
                    .map(|word| word.value.as_str())
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        };
        if forms.into_iter().filter_map(known_start).any(|start| pattern.may_fit(&start)) {
            Fit::Maybe
        } else {
            Fit::No
        }
    };
    let unseen = script.runs_unknown || script.clarity >= Clarity::Opaque;
    script
        .commands()
        .filter(|words| !words.is_empty())
        .map(of_command)
        .chain(unseen.then_some(Fit::Maybe))
        .max()
        .unwrap_or(Fit::No)
}
