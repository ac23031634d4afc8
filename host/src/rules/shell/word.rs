//! One word of a command, with its quotes removed as bash removes them.

/// Unquoted, these end a word or start an expansion. Inside what the grammar calls plain, they mean that it erred.
const SPECIAL: &str = " \t\n\r;&|<>()`\"'";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    pub raw: String,
    /// Its value as far as that is known.
    pub value: String,
    /// The rest of it, and how many words it becomes, is known only as it runs: a variable, or a glob.
    pub open: bool,
}

impl Word {
    pub fn plain(text: &str) -> Self {
        Self { raw: text.to_owned(), value: text.to_owned(), open: false }
    }

    /// The arguments that a program such as `xargs` adds.
    pub fn unknown() -> Self {
        Self { raw: "…".to_owned(), value: String::new(), open: true }
    }

    pub fn literal(&self) -> Option<&str> {
        (!self.open).then_some(&self.value)
    }

    /// Spelled so that one word never reads as two.
    pub fn canonical(&self) -> String {
        match self.literal() {
            None => self.raw.clone(),
            Some(value)
                if value.is_empty()
                    || value.contains(|letter: char| letter.is_whitespace() || SPECIAL.contains(letter)) =>
            {
                format!("'{}'", value.replace('\'', r"'\''"))
            }
            Some(value) => value.to_owned(),
        }
    }

    pub(super) fn push(&mut self, text: &str) {
        if !self.open {
            self.value.push_str(text);
        }
    }

    /// Adds unquoted text. Returns false if it holds what bash would not take as part of a word.
    pub(super) fn push_bare(&mut self, text: &str) -> bool {
        let mut letters = text.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => self.value.extend(letters.next().filter(|next| *next != '\n' && !self.open)),
                '*' | '?' | '$' => self.open = true,
                '[' if self.raw != "[" => self.open = true,
                '{' if self.raw.contains(',') || self.raw.contains("..") => self.open = true,
                special if SPECIAL.contains(special) => return false,
                other => self.push(other.encode_utf8(&mut [0; 4])),
            }
        }
        !text.contains("${") && !text.contains("$[")
    }

    /// Adds text from between double quotes. Returns false if it holds an expansion that the grammar missed.
    pub(super) fn push_quoted(&mut self, text: &str) -> bool {
        let mut letters = text.chars().peekable();
        while let Some(letter) = letters.next() {
            match (letter, letters.peek().copied()) {
                ('\\', Some(next @ ('$' | '`' | '"' | '\\' | '\n'))) => {
                    letters.next();
                    self.value.extend((next != '\n' && !self.open).then_some(next));
                }
                ('`' | '"', _) | ('$', Some('(' | '{' | '[')) => return false,
                ('$', Some(next)) if next.is_ascii_alphanumeric() || "_@*#?-$!".contains(next) => self.open = true,
                (other, _) => self.push(other.encode_utf8(&mut [0; 4])),
            }
        }
        true
    }

    /// Adds the inside of `$'…'`. Returns false if its quotes end elsewhere for bash.
    pub(super) fn push_ansi(&mut self, text: &str) -> bool {
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('\\') {
            self.push(before);
            let (radix, digits, most) = match after.strip_prefix('x') {
                Some(digits) => (16, digits, 2),
                None => (8, after, 3),
            };
            let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
            let Some(first) = after.chars().next().filter(|_| !before.contains('\'')) else { return false };
            let letter = match (u8::from_str_radix(&digits[..length], radix), first) {
                (Ok(code @ 1..=0x7f), _) => Some(char::from(code)),
                (_, 'n') => Some('\n'),
                (_, 't') => Some('\t'),
                (_, '\\' | '\'' | '"') => Some(first),
                _ => None,
            };
            self.open |= letter.is_none();
            self.push(&String::from_iter(letter));
            rest = if length > 0 { &digits[length..] } else { &after[first.len_utf8()..] };
        }
        self.push(rest);
        !rest.contains('\'')
    }
}

/// Words as one line, in each spelling that a rule may have been written for.
pub fn spellings(words: &[Word]) -> [String; 2] {
    [words.iter().map(|word| word.raw.clone()).collect::<Vec<_>>(), words.iter().map(Word::canonical).collect()]
        .map(|words| words.join(" "))
}
