//! The files that a command is given. A program that is not known here may read or write whatever it is told of.

use super::command::{among, has_option, name};
use super::folders::Folders;
use super::git::Git;
use super::inert::only_edits_its_input;
use super::options::Arguments;
use super::programs::{FIND_WRITES, SHELLS, is_interpreter};
use super::script::Command;
use super::search::Search;
use super::word::Word;
use super::wrappers::Wrapper;

const NO_FILES: &str = "echo printf true false : cd pushd popd pwd sleep exit set export unset which type kill tr eval";
const LISTERS: &str = "ls stat test [ du tree dirname basename realpath readlink";
const READERS: &str = "cat head tail less more nl tac cut sort base64 xxd od hexdump strings source . diff cmp comm paste wc \
                       file bat md5sum sha1sum sha256sum shasum rev fold column";
const WRITERS: &str = "rm rmdir unlink shred truncate tee touch mkdir chmod chown chgrp";
const COPIERS: &str = "cp scp rsync install ln";
const ARCHIVERS: &str = "tar zip 7z gzip bzip2 xz zstd";
const SENDERS: &str = "curl wget dd openssl gpg";
const SEARCHERS: &str = "grep egrep fgrep rg ag ack";
const SEARCH_VALUED: &str = "-e -f -m -A -B -C -d -g -t -T --regexp --file --max-count --include --exclude --exclude-dir \
                             --glob --iglob --type --type-not --max-depth --context --directories";
const GIT_READERS: &str = "show diff log blame cat-file add commit status ls-files archive";
/// Options whose value is prose.
const MESSAGES: &str = "-m --message --title --body --grep";
const OUTPUTS: &str =
    "--output --output-file --output-document --output-directory --out-file --outfile --out-dir --log-file";
const PATCH_HEADERS: [&str; 9] = [
    "--- ",
    "+++ ",
    "rename from ",
    "rename to ",
    "copy to ",
    "*** Add File: ",
    "*** Update File: ",
    "*** Delete File: ",
    "*** Move to: ",
];
/// Programs whose `-o` names a file, and no format.
const WRITE_WITH_O: &str = "sort curl wget tree go cc gcc g++ clang rustc pandoc";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Only its name and size are looked at.
    List,
    Read,
    Write,
    ReadAndWrite,
}

/// How sure it is that a word names a file which the program opens.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// It stands in code, or is a piece of an argument.
    Mentioned,
    /// It is an argument of a program that is not known.
    Given,
    /// The program opens files, and this may be one.
    Likely,
    Certain,
}

pub struct FileUse {
    pub word: Word,
    pub access: Access,
    pub certainty: Certainty,
    /// Set if it may be a folder, all of which is meant.
    pub search: Option<Search>,
}

pub struct Files {
    pub uses: Vec<FileUse>,
    /// What their names start from.
    pub folders: Folders,
}

impl Access {
    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::ReadAndWrite)
    }

    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::ReadAndWrite)
    }
}

/// The words of a text that might be names, of files or of programs.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let ends_a_name = |letter: char| letter.is_whitespace() || "=:@,;'\"`()[]{}<>|&!\\".contains(letter);
    text.split(ends_a_name).filter(|name| !name.is_empty())
}

/// The files that its options tell it to write, as a redirect would.
pub fn outputs(words: &[Word]) -> Vec<Word> {
    let program = name(words);
    let takes_o = among(WRITE_WITH_O, program);
    let names = format!("{OUTPUTS} {} {}", if takes_o { "-o" } else { "" }, if program == "wget" { "-O" } else { "" });
    if among(NO_FILES, program) || words.is_empty() {
        return Vec::new();
    }
    // Elsewhere, `--output json` is a format.
    let is_file = |value: &&Word| {
        let looks_like_one = value.is_dynamic || (value.value.contains(['/', '.']) && !value.value.contains('='));
        !among("- /dev/null /dev/stdout", &value.value) && (takes_o || program == "git" || looks_like_one)
    };
    Arguments::read(&words[1..], &format!("{names} {MESSAGES}")).values(&names).filter(is_file).cloned().collect()
}

impl Files {
    pub fn of(Command { words, folders, is_piped_into, .. }: &Command) -> Self {
        let mut files = Self { uses: Vec::new(), folders: folders.clone() };
        match (Git::of(words), words.get(1..)) {
            (Some(git), _) => {
                files.folders = git.moved_from(folders).unwrap_or(files.folders);
                files.add_git(&git);
            }
            (None, Some(arguments)) => files.add_program(words, arguments, *is_piped_into),
            (None, None) => {}
        }
        files
    }

    /// Those that a program's own code names.
    pub fn in_code(code: &str, folders: &Folders) -> Self {
        let mut files = Self { uses: Vec::new(), folders: folders.clone() };
        files.add_mentions(code, Access::ReadAndWrite);
        files
    }

    /// Those that a patch's headers name, with and without a first folder such as `a/`.
    pub fn in_patch(patch: &str, folders: &Folders) -> Self {
        let named =
            patch.lines().filter_map(|line| PATCH_HEADERS.iter().find_map(|header| line.trim().strip_prefix(header)));
        let paths = named.filter_map(|rest| rest.split('\t').next()).map(|path| path.trim().trim_matches('"'));
        let spellings = paths.flat_map(|path| [Some(path), path.split_once('/').map(|(_, rest)| rest)]).flatten();
        let mut files = Self { uses: Vec::new(), folders: folders.clone() };
        files.add(&spellings.map(Word::plain).collect::<Vec<_>>(), Access::Write, Certainty::Likely, None);
        files
    }

    fn add_program(&mut self, words: &[Word], arguments: &[Word], is_piped_into: bool) {
        let plain = Arguments::read(arguments, "");
        let whole_folders = plain.has("-r -R -a --recursive --archive").then(Search::everything);
        match name(words) {
            program if among(NO_FILES, program) => {}
            program if among(LISTERS, program) => self.add(plain.operands, Access::List, Certainty::Certain, None),
            program if among(SEARCHERS, program) => self.add_search(program, arguments, is_piped_into),
            program if among(READERS, program) => {
                self.add_option_values(&plain, Access::Read);
                self.add(plain.operands, Access::Read, Certainty::Certain, whole_folders.filter(|_| program == "diff"));
            }
            program if among(WRITERS, program) => {
                self.add(plain.operands, Access::Write, Certainty::Certain, whole_folders);
            }
            program if among(COPIERS, program) || program == "mv" => self.add_copy(program, arguments, whole_folders),
            program if among(ARCHIVERS, program) => {
                let arguments = Arguments::read(arguments, "--exclude -f");
                self.add_option_values(&arguments, Access::ReadAndWrite);
                let search = Search {
                    excluded: arguments.values("--exclude").map(Word::unquoted).collect(),
                    ..Search::everything()
                };
                self.add(arguments.operands, Access::ReadAndWrite, Certainty::Likely, Some(search));
            }
            "sed" | "awk" | "gawk" | "jq" | "yq" => self.add_with_script(name(words), arguments),
            "find" => {
                let starts = arguments.iter().take_while(|word| !word.value.starts_with(['-', '(', '!']));
                let access = if has_option(words, FIND_WRITES) { Access::Write } else { Access::List };
                self.add(starts, access, Certainty::Likely, Some(Search::everything()));
                self.add_arguments(arguments.iter().filter(|_| access.writes()), access, Certainty::Given);
            }
            program if is_interpreter(program) || among(SENDERS, program) => {
                self.add_arguments(arguments, Access::ReadAndWrite, Certainty::Likely);
            }
            // What these run is looked at by itself.
            program if among(SHELLS, program) && plain.has("-c") => {}
            _ => {
                let own = Wrapper::of(words).map_or(words.len(), |wrapper| wrapper.words_in(words).count);
                self.add_arguments(&words[1..own], Access::ReadAndWrite, Certainty::Given);
            }
        }
    }

    fn add_git(&mut self, git: &Git<'_>) {
        let arguments = git.words.get(2..).unwrap_or_default();
        match git.subcommand() {
            "grep" => self.add_search("git", arguments, false),
            "check-ignore" => {}
            "show" | "cat-file" => self.add_arguments(arguments, Access::Read, Certainty::Likely),
            reader if among(GIT_READERS, reader) => self.add_arguments(arguments, Access::Read, Certainty::Given),
            _ => self.add_arguments(arguments, Access::ReadAndWrite, Certainty::Given),
        }
    }

    fn add_search(&mut self, program: &str, arguments: &[Word], is_piped_into: bool) {
        let arguments = Arguments::read(arguments, SEARCH_VALUED);
        self.add(arguments.values("-f --file"), Access::Read, Certainty::Certain, None);
        let is_grep = program.ends_with("grep");
        let recurses = !is_grep || arguments.has("-r -R -d --recursive --dereference-recursive --directories");
        let search = recurses.then(|| Search::by_options(program, &arguments));
        let patterns = usize::from(!arguments.has("-e -f --regexp --file"));
        let mut operands: Vec<&Word> = arguments.operands.iter().skip(patterns).copied().collect();
        let here = Word::plain(".");
        if recurses && operands.is_empty() && (is_grep || !is_piped_into) {
            operands.push(&here);
        }
        self.add(operands, Access::Read, Certainty::Certain, search);
    }

    fn add_copy(&mut self, program: &str, arguments: &[Word], whole_folders: Option<Search>) {
        let arguments = Arguments::read(arguments, "-t --target-directory --exclude");
        let mut sources = arguments.operands.clone();
        let Some(destination) = arguments.values("-t --target-directory").next().or_else(|| sources.pop()) else {
            return;
        };
        self.add([destination], Access::Write, Certainty::Certain, None);
        // The destination may be a folder, in which each keeps its name.
        let inside =
            |source: &&Word| Some(destination.joined(source.literal()?.trim_end_matches('/').rsplit('/').next()?));
        self.add(&sources.iter().filter_map(inside).collect::<Vec<_>>(), Access::Write, Certainty::Given, None);
        // What is moved or linked can then be read and written under another name.
        let renames = among("mv ln", program);
        let excluded = arguments.values("--exclude").map(Word::unquoted).collect();
        let search = (renames || whole_folders.is_some()).then(|| Search { excluded, ..Search::everything() });
        self.add(sources, if renames { Access::ReadAndWrite } else { Access::Read }, Certainty::Certain, search);
    }

    /// For a program whose first operand is a script, unless an option gives that.
    fn add_with_script(&mut self, program: &str, arguments: &[Word]) {
        let arguments =
            Arguments::read(arguments, if program == "sed" { "-e -f --expression --file" } else { "-f -F -v" });
        let mut scripts: Vec<&Word> = arguments.values("-e --expression").collect();
        self.add(arguments.values("-f --file"), Access::Read, Certainty::Certain, None);
        let in_operand = usize::from(scripts.is_empty() && !arguments.has("-f --file")).min(arguments.operands.len());
        let (script, files) = arguments.operands.split_at(in_operand);
        scripts.extend(script);
        for script in scripts
            .into_iter()
            .filter(|script| program.ends_with("awk") || program == "sed" && !only_edits_its_input(&script.value))
        {
            self.add_mentions(&script.value, Access::ReadAndWrite);
        }
        let access = if arguments.has("-i --in-place --inplace") { Access::ReadAndWrite } else { Access::Read };
        self.add(files.iter().copied(), access, Certainty::Certain, None);
    }

    fn add_option_values(&mut self, arguments: &Arguments<'_>, access: Access) {
        let named = arguments.options.iter().filter(|option| option.name != "--exclude");
        self.add(named.filter_map(|option| option.value.as_ref()), access, Certainty::Given, None);
    }

    /// Each argument but a message, whole and in its pieces, as in `--config=FILE`, `-fFILE` and `HEAD:FILE`.
    fn add_arguments<'words>(
        &mut self,
        arguments: impl IntoIterator<Item = &'words Word>,
        access: Access,
        certainty: Certainty,
    ) {
        let mut is_message = false;
        for word in arguments {
            let (option, value) = word.value.split_once('=').unwrap_or((&word.value, ""));
            // `python -m` names a module, and its like take no file either.
            let starts_message = among(MESSAGES, option) || option == "-am";
            if std::mem::replace(&mut is_message, starts_message && value.is_empty() && !word.is_dynamic)
                || starts_message
            {
                continue;
            }
            let attached = match option.strip_prefix('-') {
                _ if word.value.contains('=') && !option.contains([' ', '/']) => word.after(option.len() + 1),
                Some(short) if !short.starts_with('-') && word.value.is_char_boundary(2) => word.after(2),
                _ => word.clone(),
            };
            self.add([&attached], access, certainty, None);
            self.add_mentions(&word.unquoted(), access);
        }
    }

    fn add_mentions(&mut self, text: &str, access: Access) {
        let names: Vec<Word> = names_in(text).map(Word::mentioned).collect();
        self.add(&names, access, Certainty::Mentioned, None);
    }

    fn add<'words>(
        &mut self,
        words: impl IntoIterator<Item = &'words Word>,
        access: Access,
        certainty: Certainty,
        search: Option<Search>,
    ) {
        let named = words
            .into_iter()
            .filter(|word| word.is_dynamic || !among("- /dev/null", &word.value) && !word.value.is_empty());
        self.uses.extend(named.map(|word| FileUse { word: word.clone(), access, certainty, search: search.clone() }));
    }
}
