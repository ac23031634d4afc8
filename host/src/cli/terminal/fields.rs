//! The fields, the note and the terms of Always allow, as rows.

use shared::answer::FieldError;
use shared::answering::Appearance;
use shared::draft::Entry;
use shared::node::Choice;
use shared::widget::{Choices, Field, Grant};
use shared::words::{fill, grouped};

use super::dialog::Dialog;
use super::documents::Writer;
use super::editing::Cursor;
use super::stops::Stop;
use super::text::{ACCENT, BOLD, ERROR, MUTED, PLAIN, Row, SUCCESS, Text, WARNING};

/// A menu with more options shows only so many around its cursor.
const MENU_ROWS: usize = 7;

pub struct Fields<'frame> {
    pub writer: Writer,
    pub dialog: &'frame Dialog,
    pub cursor: &'frame Cursor,
    pub appearance: &'frame Appearance,
    pub errors: Vec<FieldError>,
}

impl Fields<'_> {
    pub fn field(&self, field: &Field) -> Vec<Row> {
        let (writer, words, caption) = (self.writer, self.writer.words, field.caption());
        let has_focus = matches!(&self.cursor.stop, Stop::Field(id) if id == field.id());
        let entry = self.dialog.entry(field);
        let line = |placeholder: &str| self.input(entry.text(), entry.text(), placeholder, has_focus);
        let control = match field {
            Field::Editor(_) if self.dialog.shown.draft.edited.is_none() => return Vec::new(),
            Field::Choices(choices) => self.choices(choices, has_focus),
            Field::Feedback(input) => line(&input.label),
            Field::Other { .. } => line(words.other_hint),
            Field::Date(_) => line("2026-01-31"),
            Field::Slider(input) => {
                let bounds = input.slider_bounds();
                [line(""), writer.paragraph(&format!("  {} – {}", bounds.min, bounds.max), MUTED)].concat()
            }
            Field::Secret(_) => {
                self.input(entry.text(), &"•".repeat(entry.text().chars().count()), words.secret_hint, has_focus)
            }
            Field::Text(_) | Field::Textarea(_) | Field::Number(_) | Field::Editor(_) => {
                line(field.placeholder().unwrap_or_default())
            }
            Field::Select(_) | Field::Radio(_) | Field::MultiSelect(_) => self.options(field, &entry, has_focus),
            Field::Checkbox(_) => {
                let mark = if entry.is_on() { "[x] " } else { "[ ] " };
                self.pointer(has_focus).add(mark, ACCENT).add(caption.label, PLAIN).rows(writer.width)
            }
            Field::File(_) => {
                let names: Vec<&str> = entry.files().iter().map(|uploaded| &*uploaded.file.name).collect();
                let text = if names.is_empty() { words.only_in_browser.to_owned() } else { names.join(", ") };
                self.pointer(has_focus).add(&text, MUTED).rows(writer.width)
            }
        };
        let has_label =
            !matches!(field, Field::Choices(_) | Field::Feedback(_) | Field::Other { .. } | Field::Checkbox(_));
        let required = if caption.required { " *" } else { "" };
        let label = has_label.then(|| writer.text().add(caption.label, BOLD).add(required, ERROR));
        let remark = field.is_remark(&self.dialog.shown.draft).then_some(words.other_as_note);
        let error = self.errors.iter().find(|error| error.field_id == field.id()).map(|error| &*error.message);
        let below = [(caption.help, MUTED), (remark, MUTED), (error, ERROR)].into_iter().filter_map(|(text, style)| {
            Some(writer.text().pad(2).add(text?, style).hanging("  ", PLAIN).rows(writer.width))
        });
        label.map(|label| label.rows(writer.width)).into_iter().chain([control]).chain(below).flatten().collect()
    }

    fn pointer(&self, has_focus: bool) -> Text {
        let text = self.writer.text().caret_if(has_focus).add(if has_focus { "› " } else { "  " }, ACCENT);
        text.hanging("      ", PLAIN)
    }

    /// `shown` has a character for each of `value`'s.
    fn input(&self, value: &str, shown: &str, placeholder: &str, has_focus: bool) -> Vec<Row> {
        let place = if has_focus { self.cursor.place_in(value) } else { usize::MAX };
        let (before, after) = shown.split_at(shown.char_indices().nth(place).map_or(shown.len(), |(at, _)| at));
        let (margin, style) = if has_focus { ("┃ ", ACCENT) } else { ("│ ", MUTED) };
        let text = self.writer.text().add(margin, style).add(before, PLAIN).caret_if(has_focus).add(after, PLAIN);
        text.add(if value.is_empty() { placeholder } else { "" }, MUTED).hanging(margin, style).rows(self.writer.width)
    }

    fn option(&self, option: &Choice, mark: &str, key: &str, has_focus: bool) -> Vec<Row> {
        let is_pressed = self.appearance.pressed.as_ref() == Some(&option.id);
        let style = if has_focus || is_pressed { BOLD } else { PLAIN };
        let mut text = self.pointer(has_focus).add(mark, ACCENT).add(key, MUTED).add(&option.label, style);
        if option.recommended {
            text = text.pad(2).add(self.writer.words.recommended, SUCCESS);
        }
        if let Some(description) = &option.description {
            text = text.add("\n", PLAIN).add(description, MUTED);
        }
        text.rows(self.writer.width)
    }

    fn options(&self, field: &Field, entry: &Entry, has_focus: bool) -> Vec<Row> {
        let options = field.options();
        let is_picked = |option: &Choice| entry.text() == option.id || entry.options().contains(&option.id);
        let middle = if has_focus { self.cursor.option } else { options.iter().position(is_picked).unwrap_or(0) };
        let count = if matches!(field, Field::Select(_)) { MENU_ROWS.min(options.len()) } else { options.len() };
        let first = middle.saturating_sub(count / 2).min(options.len() - count);
        let mut rows = Vec::new();
        for (index, option) in options.iter().enumerate().skip(first).take(count) {
            let mark = mark_of(matches!(field, Field::MultiSelect(_)), is_picked(option));
            rows.extend(self.option(option, mark, "", has_focus && index == self.cursor.option));
        }
        if count < options.len() {
            let more = fill(self.writer.words.more_by_arrows, grouped(options.len() - count));
            rows.extend(self.writer.text().pad(2).add(&more, MUTED).rows(self.writer.width));
        }
        rows
    }

    fn choices(&self, choices: &Choices, is_searching: bool) -> Vec<Row> {
        let (words, draft) = (self.writer.words, &self.dialog.shown.draft);
        let (picked, (listed, more)) = (choices.picked(draft), choices.listed(draft));
        let is_picked = |index: &usize| picked.contains(&choices.options[*index].id);
        let focused = if let Stop::Option(index) = self.cursor.stop { Some(index) } else { None };
        let mut rows = Vec::new();
        let mut window = &listed[..];
        if choices.is_long() {
            let placeholder = fill(words.search_options, grouped(choices.options.len()));
            rows = self.input(&draft.search, &draft.search, &placeholder, is_searching);
            let is_current = |index: &usize| if choices.multiple { focused == Some(*index) } else { is_picked(index) };
            let count = MENU_ROWS.min(listed.len());
            let first = listed.iter().position(is_current).unwrap_or(0).saturating_sub(count / 2);
            window = &listed[first.min(listed.len() - count)..][..count];
        }
        for index in window {
            let digit = char::from_digit(*index as u32 + 1, 10).filter(|_| !choices.is_long());
            let key = choices.letter_of(*index).map(|letter| letter.to_ascii_uppercase()).or(digit);
            let key = key.map(|key| format!("{key} ")).unwrap_or_default();
            let mark = mark_of(choices.multiple, is_picked(index));
            rows.extend(self.option(&choices.options[*index], mark, &key, focused == Some(*index)));
        }
        let labels = choices.options.iter().filter(|option| picked.contains(&option.id)).map(|option| &*option.label);
        let hints = [
            listed.is_empty().then(|| words.nothing_found.to_owned()),
            Some(more + listed.len() - window.len())
                .filter(|more| *more > 0)
                .map(|more| fill(words.more_options, grouped(more))),
            (choices.multiple && choices.is_long() && !picked.is_empty()).then(|| {
                format!("{}: {}", fill(words.options_picked, picked.len()), labels.collect::<Vec<_>>().join(", "))
            }),
        ];
        for hint in hints.into_iter().flatten() {
            rows.extend(self.writer.text().pad(2).add(&hint, MUTED).hanging("  ", PLAIN).rows(self.writer.width));
        }
        rows
    }

    /// With all else that goes with an answer, and was entered in a window or a browser.
    pub fn note(&self) -> Vec<Row> {
        let (words, draft) = (self.writer.words, &self.dialog.shown.draft);
        let placeholder =
            if self.dialog.shown.screen.takes_messages() { words.message_hint } else { words.type_a_note };
        let note = draft.note.as_deref().unwrap_or_default();
        let comments = draft.comments.iter().map(|it| format!("{}: {}", it.comment.place(), it.comment.text));
        let others = comments.chain(draft.attachments.iter().map(|uploaded| uploaded.file.name.clone()));
        let mut rows: Vec<Row> =
            others.map(|text| self.writer.text().add(&text, MUTED).first_row(self.writer.width)).collect();
        rows.extend(self.input(note, note, placeholder, self.cursor.stop == Stop::Note));
        rows
    }

    pub fn grant(&self, grant: &Grant) -> Vec<Row> {
        let (words, choice) = (self.writer.words, grant.valid_choice(self.dialog.shown.draft.grant));
        let style = if choice.offer > 0 { WARNING } else { MUTED };
        let mut rows = self.writer.paragraph(&grant.sentence(choice, words), style);
        let Some((offer, life)) = grant.chosen(choice) else { return rows };
        let (label, value, place, count) = match self.cursor.stop {
            Stop::Breadth => (words.grant_breadth, offer.rules.join(", "), choice.offer, grant.offers.len()),
            Stop::Life => (words.grant_life, life.in_words(words).to_owned(), choice.life, grant.lives.len()),
            _ => return rows,
        };
        let term = self.pointer(true).add(&format!("{label} ← {}/{count} →  ", place + 1), PLAIN).add(&value, BOLD);
        rows.extend(term.rows(self.writer.width));
        rows
    }
}

fn mark_of(is_multiple: bool, is_picked: bool) -> &'static str {
    match (is_multiple, is_picked) {
        (true, true) => "[x] ",
        (true, false) => "[ ] ",
        (false, true) => "(•) ",
        (false, false) => "( ) ",
    }
}
