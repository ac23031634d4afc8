//! The options that stand between `git` and its subcommand.

use super::command::{among, name};
use super::folders::Folders;
use super::word::Word;

const VALUED: &str = "-C -c --git-dir --work-tree --namespace --config-env --attr-source";
const HARMLESS_FLAGS: &str = "--no-pager -P --no-optional-locks --literal-pathspecs --no-advice";
/// How a setting starts that changes only the look of the output.
const HARMLESS_SETTINGS: [&str; 3] = ["color.", "core.quotepath=", "core.quotePath="];

pub struct Git<'words> {
    /// `git`, its subcommand, and that one's arguments.
    pub words: Vec<Word>,
    /// Those of `-C`.
    folders: Vec<&'words Word>,
    /// No option makes the subcommand do anything else.
    pub is_plain: bool,
    /// A setting may name a program, or make the subcommand an alias of another.
    pub may_run_anything: bool,
}

impl<'words> Git<'words> {
    pub fn of(words: &'words [Word]) -> Option<Self> {
        if name(words) != "git" {
            return None;
        }
        let mut git =
            Self { words: vec![words[0].clone()], folders: Vec::new(), is_plain: true, may_run_anything: false };
        let mut rest = &words[1..];
        while let [option, after @ ..] = rest
            && option.value.starts_with('-')
        {
            let value = after.first().filter(|_| among(VALUED, &option.value));
            match (option.value.as_str(), value) {
                ("-C", Some(folder)) => git.folders.push(folder),
                ("-c", Some(setting)) if is_harmless(setting) => {}
                (flag, _) => {
                    git.is_plain &= among(HARMLESS_FLAGS, flag) && !option.is_dynamic;
                    git.may_run_anything |= flag == "-c" && !value.is_some_and(names_the_author)
                        || flag.starts_with("--config-env")
                        || flag.starts_with("--exec-path=");
                }
            }
            rest = &after[usize::from(value.is_some())..];
        }
        git.words.extend_from_slice(rest);
        Some(git)
    }

    pub fn subcommand(&self) -> &str {
        self.words.get(1).map_or("", |word| &word.value)
    }

    /// Where it works, if it is started in `start`. None if it stays there.
    pub fn moved_from(&self, start: &Folders) -> Option<Folders> {
        (!self.folders.is_empty())
            .then(|| self.folders.iter().fold(start.clone(), |here, folder| here.entering(folder)))
    }
}

fn is_harmless(setting: &Word) -> bool {
    let is_harmless =
        |text: &str| text == "core.pager=cat" || HARMLESS_SETTINGS.iter().any(|key| text.starts_with(key));
    setting.literal().is_some_and(is_harmless)
}

fn names_the_author(setting: &Word) -> bool {
    ["user.name=", "user.email=", "commit.gpgsign="].iter().any(|key| setting.value.starts_with(key))
}
