//! A terminal's output as HTML: its colours are kept, and all else that it would do to a terminal is dropped.

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};

use super::markup::{Reveal, Writer};
use crate::widget::Rendered;
use crate::words::{Words, fill};

/// Only the end of a longer log is shown.
const SHOWN_BYTES: usize = 256 * 1024;
/// Few lines are longer.
const LINE_BYTES: usize = 1_000;

/// The text alone.
pub fn plain(log: &str) -> String {
    read(log, Terminal::default()).into_iter().map(|run| run.text).collect()
}

/// As much of its end as would be shown, from the start of a line, under one that says what is left out.
pub(crate) fn end_of(log: &str, words: &Words) -> String {
    if log.len() <= SHOWN_BYTES {
        return log.to_owned();
    }
    let cut = log.ceil_char_boundary(log.len() - SHOWN_BYTES + LINE_BYTES);
    let start = log[cut..].find('\n').filter(|at| *at < LINE_BYTES).map_or(cut, |at| cut + at + 1);
    format!("[{}]\n{}", fill(words.log_cut, start), &log[start..])
}

pub(super) fn render(log: &str, writer: Writer) -> Rendered {
    let start = log.ceil_char_boundary(log.len().saturating_sub(SHOWN_BYTES));
    let runs =
        read(&log[start..], Terminal { keeps_overwritten: writer.reveal != Reveal::Nothing, ..Terminal::default() });
    let mut html = "<div class='panel log' tabindex=0><pre>".to_owned();
    if start > 0 {
        html += &format!("<mark class=hidden-mark>{}</mark>\n", fill(writer.words.log_cut, start));
    }
    html.extend(runs.iter().map(|run| run.to_html(writer)));
    html += "</pre></div>";
    let is_cut_from_consent = start > 0 && writer.reveal != Reveal::Nothing;
    let hides_something = is_cut_from_consent || runs.iter().any(|run| writer.marks(&run.text));
    Rendered { html, hides_something, ..Rendered::default() }
}

fn read(log: &str, mut terminal: Terminal) -> Vec<Run> {
    let mut parser = Parser::<DefaultCharAccumulator>::new();
    for byte in log.bytes() {
        parser.advance(&mut terminal, byte);
    }
    terminal.runs
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Style {
    /// From 0 to 7, with a bit each for red, green and blue.
    colour: Option<u16>,
    is_bold: bool,
}

/// A stretch of text in one style.
struct Run {
    text: String,
    style: Style,
}

impl Run {
    fn to_html(&self, writer: Writer) -> String {
        let tag = if self.style.is_bold { "b" } else { "span" };
        let colour = self.style.colour.map(|colour| format!(" data-colour={colour}")).unwrap_or_default();
        format!("<{tag}{colour}>{}</{tag}>", writer.text(&self.text))
    }
}

#[derive(Default)]
struct Terminal {
    runs: Vec<Run>,
    style: Style,
    /// What is printed next takes the place of the line.
    is_after_carriage_return: bool,
    /// Such a line stays, with its carriage return, since the log is to be approved.
    keeps_overwritten: bool,
}

impl Terminal {
    fn clear_line(&mut self) {
        while let Some(run) = self.runs.last_mut() {
            if let Some(line_feed) = run.text.rfind('\n') {
                run.text.truncate(line_feed + 1);
                return;
            }
            self.runs.pop();
        }
    }
}

impl Perform for Terminal {
    fn print(&mut self, letter: char) {
        let overwrites = std::mem::take(&mut self.is_after_carriage_return) && letter != '\n';
        if overwrites && self.keeps_overwritten {
            self.print('\r');
        } else if overwrites {
            self.clear_line();
        }
        match self.runs.last_mut() {
            Some(run) if run.style == self.style => run.text.push(letter),
            _ => self.runs.push(Run { text: letter.into(), style: self.style }),
        }
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\r' => self.is_after_carriage_return = true,
            b'\n' | b'\t' => self.print(byte.into()),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, parameters: &Params, _: &[u8], _: bool, action: u8) {
        // Only `m` sets a style.
        if action != b'm' {
            return;
        }
        let mut codes = parameters.iter().flatten().copied();
        while let Some(code) = codes.next() {
            match code {
                0 => self.style = Style::default(),
                1 => self.style.is_bold = true,
                22 => self.style.is_bold = false,
                30..=37 | 90..=97 => self.style.colour = Some(code % 10),
                38 => self.style.colour = Some(read_extended_colour(&mut codes)),
                39 => self.style.colour = None,
                // A background is not shown, but its numbers must not be taken for codes.
                48 => {
                    read_extended_colour(&mut codes);
                }
                _ => {}
            }
        }
    }
}

/// Reads one of 256 colours (`5;n`) or of all (`2;r;g;b`), as the nearest of the eight.
fn read_extended_colour(codes: &mut impl Iterator<Item = u16>) -> u16 {
    let [red, green, blue] = match (codes.next(), codes.next()) {
        (Some(5), Some(basic @ 0..16)) => return basic % 8,
        // A cube with six levels of each channel.
        (Some(5), Some(index @ 16..232)) => [36, 6, 1].map(|place| (index - 16) / place % 6 > 2),
        (Some(2), red) => [red, codes.next(), codes.next()].map(|level| level.is_some_and(|level| level > 140)),
        _ => [false; 3],
    };
    u16::from(red) + 2 * u16::from(green) + 4 * u16::from(blue)
}
