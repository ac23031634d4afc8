//! Tells a program's options from its operands, as getopt does.

use super::command::among;
use super::word::Word;

pub struct Arguments<'words> {
    pub options: Vec<Given>,
    pub operands: Vec<&'words Word>,
}

/// One option, such as `-n` or `--lines`. Letters that were written together are one each.
pub struct Given {
    pub name: String,
    pub value: Option<Word>,
}

impl<'words> Arguments<'words> {
    /// `valued` lists the options that take a value. Any other is taken to stand alone.
    pub fn read(arguments: &'words [Word], valued: &str) -> Self {
        let mut read = Self { options: Vec::new(), operands: Vec::new() };
        let mut rest = arguments.iter();
        while let Some(word) = rest.next() {
            match word.value.as_str() {
                "--" => read.operands.extend(rest.by_ref()),
                long if long.starts_with("--") => read.options.push(match long.split_once('=') {
                    Some((name, _)) => Given { name: name.to_owned(), value: Some(word.after(name.len() + 1)) },
                    None if among(valued, long) => Given { name: long.to_owned(), value: rest.next().cloned() },
                    None => Given { name: long.to_owned(), value: None },
                }),
                short if short.len() > 1 && short.starts_with('-') => read.add_letters(word, valued, &mut rest),
                _ => read.operands.push(word),
            }
        }
        read
    }

    fn add_letters(&mut self, word: &Word, valued: &str, rest: &mut std::slice::Iter<'_, Word>) {
        for (at, letter) in word.value.char_indices().skip(1) {
            let name = format!("-{letter}");
            if among(valued, &name) {
                let attached = Some(word.after(at + letter.len_utf8())).filter(|value| *value != Word::plain(""));
                return self.options.push(Given { name, value: attached.or_else(|| rest.next().cloned()) });
            }
            self.options.push(Given { name, value: None });
        }
    }

    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|option| among(names, &option.name))
    }

    pub fn values(&self, names: &str) -> impl Iterator<Item = &Word> {
        self.options.iter().filter(move |option| among(names, &option.name)).filter_map(|option| option.value.as_ref())
    }
}
