//! One word of a command, with its quotes removed as bash removes them.

/// Unquoted, these end a word or start an expansion. Inside what the grammar calls plain, they mean that it erred.
const SPECIAL: &str = " \t\n\r;&|<>()`\"'";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    /// As written.
    pub raw: String,
    /// Its value as far as that is known.
    pub value: String,
    /// The rest of it, and how many words it becomes, is known only as it runs: a variable, or a glob.
    pub is_dynamic: bool,
}

impl Word {
    pub fn plain(text: &str) -> Self {
        Self { raw: text.to_owned(), value: text.to_owned(), is_dynamic: false }
    }

    /// The arguments that a program such as `xargs` adds.
    pub fn unknown() -> Self {
        Self { raw: "…".to_owned(), value: String::new(), is_dynamic: true }
    }

    /// Its value, if all of that is known.
    pub fn literal(&self) -> Option<&str> {
        if self.is_dynamic { None } else { Some(&self.value) }
    }

    /// A name that stands in code, where a variable is not known either.
    pub fn mentioned(text: &str) -> Self {
        match text.find('$') {
            Some(at) => Self { raw: text.to_owned(), value: text[..at].to_owned(), is_dynamic: true },
            None => Self::plain(text),
        }
    }

    /// Without the first `bytes` of its value, as the value of `--output=FILE` is.
    pub fn after(&self, bytes: usize) -> Self {
        let (start, value) = self.value.split_at(bytes);
        if !self.is_dynamic {
            return Self::plain(value);
        }
        let text = self.unquoted();
        Self { raw: text.strip_prefix(start).unwrap_or(&text).to_owned(), value: value.to_owned(), is_dynamic: true }
    }

    /// The file of this name in the folder that it names.
    pub fn joined(&self, name: &str) -> Self {
        let mut joined = Self { raw: format!("{}/{name}", self.raw), ..self.clone() };
        joined.push(&format!("/{name}"));
        joined
    }

    /// Its value, with its variables and wildcards as they were written.
    pub fn unquoted(&self) -> String {
        self.literal().map_or_else(|| self.raw.replace(['"', '\'', '\\'], ""), str::to_owned)
    }

    /// Whether only wildcards keep it from being known.
    pub fn is_glob(&self) -> bool {
        self.is_dynamic && !self.raw.contains(['$', '`', '{', '…', '('])
    }

    /// The file that it names, if that is known. Only an unquoted `~` is the home folder.
    pub fn path(&self) -> Option<String> {
        let path = self.literal()?;
        match self.raw.strip_prefix('~') {
            Some(rest) => (rest.is_empty() || rest.starts_with('/')).then(|| path.to_owned()),
            None if path.starts_with('~') => Some(format!("./{path}")),
            None => Some(path.to_owned()),
        }
    }

    /// As `path`, and with `$HOME` and `$PWD` taken to be what they usually are. It is for restrictions alone.
    pub fn likely_path(&self) -> Option<String> {
        let text = self.unquoted();
        let usual = [("$HOME", "~"), ("${HOME}", "~"), ("$PWD", "."), ("${PWD}", "."), ("$(pwd)", ".")];
        self.path().or_else(|| {
            let (rest, folder) =
                usual.into_iter().find_map(|(name, folder)| Some((text.strip_prefix(name)?, folder)))?;
            let is_known = (rest.is_empty() || rest.starts_with('/')) && !rest.contains(['$', '`', '{', '*', '?', '[']);
            is_known.then(|| format!("{folder}{rest}"))
        })
    }

    /// Spelled so that one word never reads as two.
    fn canonical(&self) -> String {
        let Some(value) = self.literal() else { return self.raw.clone() };
        let needs_quotes =
            value.is_empty() || value.contains(|letter: char| letter.is_whitespace() || SPECIAL.contains(letter));
        if needs_quotes { format!("'{}'", value.replace('\'', r"'\''")) } else { value.to_owned() }
    }

    /// Adds to the value, unless that has already stopped being known.
    pub(super) fn push(&mut self, text: &str) {
        if !self.is_dynamic {
            self.value.push_str(text);
        }
    }

    fn push_letter(&mut self, letter: char) {
        self.push(letter.encode_utf8(&mut [0; 4]));
    }

    /// Adds the letter after a backslash. With a line break, the two are nothing at all.
    fn push_escaped(&mut self, letter: char) {
        if letter != '\n' {
            self.push_letter(letter);
        }
    }

    /// Adds unquoted text. Returns false if it holds what bash would not take as part of a word.
    #[must_use]
    pub(super) fn push_bare(&mut self, text: &str) -> bool {
        let mut letters = text.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => {
                    if let Some(escaped) = letters.next() {
                        self.push_escaped(escaped);
                    }
                }
                '*' | '?' | '$' => self.is_dynamic = true,
                // Alone, it is the program `[`.
                '[' if self.raw != "[" => self.is_dynamic = true,
                '{' if self.raw.contains(',') || self.raw.contains("..") => self.is_dynamic = true,
                special if SPECIAL.contains(special) => return false,
                other => self.push_letter(other),
            }
        }
        !text.contains("${") && !text.contains("$[")
    }

    /// Adds text from between double quotes. Returns false if it holds an expansion that the grammar missed.
    #[must_use]
    pub(super) fn push_quoted(&mut self, text: &str) -> bool {
        let mut letters = text.chars().peekable();
        while let Some(letter) = letters.next() {
            match (letter, letters.peek().copied()) {
                ('\\', Some(escaped @ ('$' | '`' | '"' | '\\' | '\n'))) => {
                    letters.next();
                    self.push_escaped(escaped);
                }
                ('`' | '"', _) | ('$', Some('(' | '{' | '[')) => return false,
                ('$', Some(next)) if next.is_ascii_alphanumeric() || "_@*#?-$!".contains(next) => {
                    self.is_dynamic = true;
                }
                (other, _) => self.push_letter(other),
            }
        }
        true
    }

    /// Adds the inside of `$'…'`. Returns false if its quotes end elsewhere for bash.
    #[must_use]
    pub(super) fn push_ansi(&mut self, text: &str) -> bool {
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('\\') {
            self.push(before);
            if before.contains('\'') {
                return false;
            }
            let Some(escape) = AnsiEscape::read(after) else { return false };
            match escape.letter {
                Some(letter) => self.push_letter(letter),
                None => self.is_dynamic = true,
            }
            rest = escape.rest;
        }
        self.push(rest);
        !rest.contains('\'')
    }
}

/// One backslash escape in `$'…'`.
struct AnsiEscape<'text> {
    /// None if it is not one of those that are known here.
    letter: Option<char>,
    /// The text after it.
    rest: &'text str,
}

impl<'text> AnsiEscape<'text> {
    /// Reads from just after the backslash. None if nothing follows that.
    fn read(text: &'text str) -> Option<Self> {
        let by_code = match text.strip_prefix('x') {
            Some(digits) => Self::read_code(digits, 16, 2),
            None => Self::read_code(text, 8, 3),
        };
        if by_code.is_some() {
            return by_code;
        }
        let mut letters = text.chars();
        let letter = match letters.next()? {
            'n' => Some('\n'),
            't' => Some('\t'),
            itself @ ('\\' | '\'' | '"') => Some(itself),
            _ => None,
        };
        Some(Self { letter, rest: letters.as_str() })
    }

    /// None if `text` starts with no digit.
    fn read_code(text: &'text str, radix: u32, max_digits: usize) -> Option<Self> {
        let length = text.chars().take(max_digits).take_while(|digit| digit.is_digit(radix)).count();
        if length == 0 {
            return None;
        }
        let (digits, rest) = text.split_at(length);
        let letter = match u8::from_str_radix(digits, radix) {
            Ok(code @ 1..=0x7f) => Some(char::from(code)),
            _ => None,
        };
        Some(Self { letter, rest })
    }
}

/// The words as one line, each as it was written.
pub fn as_written(words: &[Word]) -> String {
    words.iter().map(|word| word.raw.as_str()).collect::<Vec<_>>().join(" ")
}

/// The words as one line, with quotes only where they are needed.
pub fn canonical(words: &[Word]) -> String {
    words.iter().map(Word::canonical).collect::<Vec<_>>().join(" ")
}

/// The words as one line, with no quotes. One word may then read as two, so this is for restrictions alone.
pub fn unquoted(words: &[Word]) -> String {
    words.iter().map(|word| word.literal().unwrap_or(&word.raw)).collect::<Vec<_>>().join(" ")
}

/// The unquoted line up to the point where it stops being known. None if all of it is known.
pub fn known_start(words: &[Word]) -> Option<String> {
    let first_dynamic = words.iter().position(|word| word.is_dynamic)?;
    Some(words[..=first_dynamic].iter().map(|word| word.value.as_str()).collect::<Vec<_>>().join(" "))
}
