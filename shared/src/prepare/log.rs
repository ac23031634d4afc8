//! A terminal's output as HTML: its colours are kept, and all else that it would do to a terminal is dropped.

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};

use super::markup::escape;
use crate::node::Rendered;

/// Only the end of a longer log is shown.
const BYTES: usize = 256 * 1024;

/// Stretches of text, each with its colour from 0 to 7, and whether it is bold.
#[derive(Default)]
struct Screen {
    runs: Vec<(String, Option<u16>, bool)>,
    colour: Option<u16>,
    bold: bool,
    /// A carriage return has come, so what is printed next takes the place of the line.
    returned: bool,
}

impl Screen {
    fn clear_line(&mut self) {
        while self.runs.pop_if(|(text, ..)| !text.contains('\n')).is_some() {}
        if let Some((text, ..)) = self.runs.last_mut() {
            text.truncate(text.rfind('\n').map_or(0, |end| end + 1));
        }
    }
}

impl Perform for Screen {
    fn print(&mut self, letter: char) {
        if std::mem::take(&mut self.returned) && letter != '\n' {
            self.clear_line();
        }
        match self.runs.last_mut() {
            Some((text, colour, bold)) if (*colour, *bold) == (self.colour, self.bold) => text.push(letter),
            _ => self.runs.push((letter.into(), self.colour, self.bold)),
        }
    }

    fn execute(&mut self, byte: u8) {
        self.returned |= byte == b'\r';
        if matches!(byte, b'\n' | b'\t') {
            self.print(byte.into());
        }
    }

    fn csi_dispatch(&mut self, parameters: &Params, _: &[u8], _: bool, action: u8) {
        let mut codes = parameters.iter().flatten().copied().filter(|_| action == b'm');
        while let Some(code) = codes.next() {
            match code {
                0 => (self.colour, self.bold) = (None, false),
                1 | 22 => self.bold = code == 1,
                30..=37 | 90..=97 => self.colour = Some(code % 10),
                39 => self.colour = None,
                // One of 256 colours, or of all: the nearest of the eight.
                38 | 48 => {
                    let channels = match (codes.next(), codes.next()) {
                        (Some(5), Some(index @ 0..16)) => [index & 1, index & 2, index & 4].map(|bit| bit > 0),
                        (Some(5), Some(index @ 16..232)) => [36, 6, 1].map(|place| (index - 16) / place % 6 > 2),
                        (Some(2), red) => [red, codes.next(), codes.next()].map(|part| part > Some(140)),
                        _ => [false; 3],
                    };
                    if code == 38 {
                        self.colour = Some(channels.iter().rev().fold(0, |bits, on| bits << 1 | u16::from(*on)));
                    }
                }
                _ => {}
            }
        }
    }
}

fn read(text: &str) -> Screen {
    let (mut parser, mut screen) = (Parser::<DefaultCharAccumulator>::new(), Screen::default());
    text.bytes().for_each(|byte| parser.advance(&mut screen, byte));
    screen
}

/// The text alone.
pub fn plain(text: &str) -> String {
    read(text).runs.into_iter().map(|(text, ..)| text).collect()
}

pub(super) fn render(log: &str) -> Rendered {
    let run = |(text, colour, bold): &(String, Option<u16>, bool)| {
        let colour = colour.map(|colour| format!(" data-colour={colour}")).unwrap_or_default();
        format!("<{0}{colour}>{1}</{0}>", if *bold { "b" } else { "span" }, escape(text))
    };
    let lines: String =
        read(&log[log.ceil_char_boundary(log.len().saturating_sub(BYTES))..]).runs.iter().map(run).collect();
    Rendered { html: format!("<div class='panel log' tabindex=0><pre>{lines}</pre></div>"), ..Rendered::default() }
}
