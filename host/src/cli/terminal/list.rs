//! The inbox with no dialog in front: what waits and what has ended, or the paired browsers.

use crossterm::event::{KeyCode, KeyEvent};
use shared::answer::Deferral;
use shared::id::DialogId;
use shared::protocol::page::{HistoryLine, PairedBrowser};
use shared::reveal::one_line;
use shared::screen::Manner;
use shared::words::{Words, fill};

use super::dialog::Dialog;
use super::input::letter_of;
use super::text::{ACCENT, BOLD, MUTED, PLAIN, Row, Text, WARNING};
use super::tty::Size;
use crate::base::time;

pub const HISTORY_LINES: usize = 8;
const TITLE_CHARACTERS: usize = 200;

pub enum Command {
    Open(DialogId),
    ListBrowsers,
    Unpair(String),
    Quit,
}

#[derive(Default)]
pub struct List {
    pub history: Vec<HistoryLine>,
    /// While they are shown in place of the dialogs.
    pub browsers: Option<Vec<PairedBrowser>>,
    /// By its id, so that the pointer stays on it as others come and go.
    selected: Option<String>,
    is_asking_to_unpair: bool,
    /// What was typed while no dialog was there to take it.
    pub stray: String,
}

impl List {
    fn ids(&self, waiting: &[&Dialog]) -> Vec<String> {
        match &self.browsers {
            Some(browsers) => browsers.iter().map(|browser| browser.id.clone()).collect(),
            None => waiting.iter().map(|dialog| dialog.shown.id.to_string()).collect(),
        }
    }

    fn place_in(&self, ids: &[String]) -> usize {
        ids.iter().position(|id| Some(id) == self.selected.as_ref()).unwrap_or(0)
    }

    /// A letter counts only if it `is_alone`: the rest of a sentence that was meant for a dialog must not quit.
    pub fn on_key(&mut self, key: KeyEvent, is_alone: bool, waiting: &[&Dialog]) -> Option<Command> {
        let ids = self.ids(waiting);
        let place = self.place_in(&ids);
        let letter = letter_of(key).filter(|_| is_alone).map(|letter| letter.to_ascii_lowercase());
        if std::mem::take(&mut self.is_asking_to_unpair) {
            let browser = self.selected.clone().filter(|_| letter == Some('y'))?;
            return Some(Command::Unpair(browser));
        }
        match (key.code, letter) {
            (KeyCode::Char(typed), _) if !self.stray.is_empty() && !is_alone => self.stray.push(typed),
            (KeyCode::Down | KeyCode::Tab | KeyCode::Char('j'), _) => {
                self.selected = ids.get(place + 1).or(ids.last()).cloned()
            }
            (KeyCode::Up | KeyCode::BackTab | KeyCode::Char('k'), _) => {
                self.selected = ids.get(place.saturating_sub(1)).cloned()
            }
            (KeyCode::Enter, _) if self.browsers.is_some() => {
                self.selected = ids.get(place).cloned();
                self.is_asking_to_unpair = self.selected.is_some();
            }
            (KeyCode::Enter, _) => return waiting.get(place).map(|dialog| Command::Open(dialog.shown.id.clone())),
            (KeyCode::Esc, _) => {
                self.browsers = None;
                self.stray.clear();
            }
            (_, Some('b')) => return Some(Command::ListBrowsers),
            (_, Some('q')) => return Some(Command::Quit),
            _ => self.stray.extend(letter_of(key)),
        }
        None
    }

    pub fn rows(&self, waiting: &[&Dialog], is_connected: bool, words: &'static Words, size: Size) -> Vec<Row> {
        let text = || Text::new(words);
        let (title, items, empty, keys): (_, Vec<[Text; 2]>, _, _) = match &self.browsers {
            Some(all) => (
                words.browsers,
                all.iter().map(|it| browser(it, words)).collect(),
                words.no_browsers,
                words.keys_of_browsers,
            ),
            None => (
                words.inbox,
                waiting.iter().map(|it| dialog(it, words)).collect(),
                words.nothing_waits,
                words.keys_of_list,
            ),
        };
        let mut rows = vec![Row::rule(&format!("{title} · {}", items.len()), size.width, words)];
        let (place, room) = (self.place_in(&self.ids(waiting)), (size.height.saturating_sub(3) / 2).max(1));
        if items.is_empty() {
            rows.push(
                text().pad(2).add(if is_connected { empty } else { words.connecting }, PLAIN).first_row(size.width),
            );
        }
        for (index, [name, about]) in items.into_iter().enumerate().skip((place + 1).saturating_sub(room)).take(room) {
            let pointer = text().add(if index == place { "› " } else { "  " }, ACCENT);
            rows.extend([pointer.join(name), text().pad(2).join(about)].map(|line| line.first_row(size.width)));
        }
        if self.browsers.is_none() && !self.history.is_empty() && rows.len() + 5 <= size.height {
            rows.extend([Row::default(), Row::rule(words.history, size.width, words)]);
            let room = size.height - rows.len() - 2;
            rows.extend(self.history.iter().take(room).map(|line| past(line, words).first_row(size.width)));
        }
        let stray = (!self.stray.is_empty())
            .then(|| text().add(words.typed_into_nothing, WARNING).pad(1).add(&self.stray, PLAIN));
        let mut stray = stray.map(|stray| stray.rows(size.width)).unwrap_or_default();
        stray.drain(..stray.len().saturating_sub(size.height / 3));
        rows.resize(size.height.saturating_sub(1 + stray.len()), Row::default());
        rows.extend(stray);
        let (keys, style) = if self.is_asking_to_unpair { (words.unpair_question, WARNING) } else { (keys, MUTED) };
        rows.push(text().add(keys, style).first_row(size.width));
        rows
    }
}

fn ago(then: u64, words: &Words) -> String {
    words.ago(time::now().saturating_sub(then))
}

fn dialog(dialog: &Dialog, words: &'static Words) -> [Text; 2] {
    let shown = &dialog.shown;
    let gist = (shown.screen.manner == Manner::Status).then(|| shown.screen.gist());
    let deferred = shown.status.deferred.map(|it| if it == Deferral::Later { words.later } else { words.quiet });
    let about = [
        Some(shown.asker.with_branch(shown.branch.as_deref(), words)),
        Some(ago(shown.created_at, words)),
        deferred.map(str::to_owned),
        gist.as_ref().and_then(|gist| gist.percent).map(|percent| format!("{}%", percent as u8)),
        gist.map(|gist| gist.line).or(shown.detail.clone()),
    ];
    let about: Vec<String> = about.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    let style = if shown.screen.manner.asks() { BOLD } else { PLAIN };
    let title = one_line(&shown.screen.title, TITLE_CHARACTERS);
    [Text::new(words).add(&title, style), Text::new(words).add(&about.join(" · "), MUTED)]
}

fn past(line: &HistoryLine, words: &'static Words) -> Text {
    let (outcome, style) = if line.queued { (&line.message, PLAIN) } else { (&line.outcome, MUTED) };
    Text::new(words).pad(2).add(&format!("{} · {} · {outcome}", ago(line.closed_at, words), line.title), style)
}

fn browser(browser: &PairedBrowser, words: &'static Words) -> [Text; 2] {
    let name = browser.name.as_deref().unwrap_or(words.unnamed_browser);
    [Text::new(words).add(name, BOLD), Text::new(words).add(&fill(words.paired, ago(browser.paired_at, words)), MUTED)]
}
