//! What a key does in the field that has the focus, once `Answering` has let it be.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use shared::draft::Entry;
use shared::widget::{Field, Widget};
use tui_input::{Input, InputRequest};

use super::dialog::Dialog;
use super::input::letter_of;
use super::stops::Stop;

/// Where the focus is, and where within that.
pub struct Cursor {
    pub stop: Stop,
    /// Among a field's options.
    pub option: usize,
    editor: Input,
}

impl Cursor {
    pub fn at(stop: Stop, dialog: &Dialog) -> Self {
        let field = if let Stop::Field(id) = &stop { dialog.shown.screen.field(id) } else { None };
        let picked = |field: &Field| field.options().iter().position(|it| it.id == dialog.entry(field).text());
        Self { option: field.and_then(picked).unwrap_or(0), stop, editor: Input::default() }
    }

    /// In characters. A text that was changed by anything else has it at its end.
    pub fn place_in(&self, text: &str) -> usize {
        if self.editor.value() == text { self.editor.cursor() } else { text.chars().count() }
    }

    /// None unless the stop takes text.
    fn text(&self, dialog: &Dialog) -> Option<String> {
        let draft = &dialog.shown.draft;
        match &self.stop {
            _ if !self.stop.focus(dialog).takes_text() => None,
            Stop::Field(id) if id == Field::CHOICES_ID => Some(draft.search.clone()),
            Stop::Field(id) => Some(dialog.entry(dialog.shown.screen.field(id)?).text().to_owned()),
            _ => Some(draft.note.clone().unwrap_or_default()),
        }
    }

    fn set_text(&self, text: String, dialog: &mut Dialog) {
        let screen = dialog.screen();
        match if let Stop::Field(id) = &self.stop { screen.field(id) } else { None } {
            Some(Field::Choices(choices)) => choices.search(text, &mut dialog.shown.draft),
            Some(field) => dialog.enter(field, Entry::Text(text)),
            None => dialog.shown.draft.note = Some(text),
        }
    }

    fn has_lines(&self, dialog: &Dialog) -> bool {
        let Stop::Field(id) = &self.stop else { return self.stop == Stop::Note };
        matches!(dialog.shown.screen.field(id), Some(Field::Textarea(_) | Field::Editor(_)))
    }

    /// Returns whether the stop takes text. A secret keeps its line breaks, as a key file has them.
    pub fn paste(&mut self, pasted: &str, dialog: &mut Dialog) -> bool {
        let Some(mut text) = self.text(dialog) else { return false };
        let pasted = match &self.stop {
            _ if self.has_lines(dialog) => pasted.to_owned(),
            Stop::Field(id) if matches!(dialog.shown.screen.field(id), Some(Field::Secret(_))) => {
                let line = pasted.trim_end_matches('\n');
                if line.contains('\n') { pasted } else { line }.to_owned()
            }
            _ => pasted.trim_end_matches('\n').replace('\n', " "),
        };
        let place = self.place_in(&text);
        text.insert_str(text.char_indices().nth(place).map_or(text.len(), |(at, _)| at), &pasted);
        self.editor = Input::new(text.clone()).with_cursor(place + pasted.chars().count());
        self.set_text(text, dialog);
        true
    }

    /// Returns whether the key was the field's.
    pub fn on_key(&mut self, key: KeyEvent, dialog: &mut Dialog) -> bool {
        if let Some(text) = self.text(dialog) {
            return self.edit(text, key, dialog);
        }
        let screen = dialog.screen();
        let step = match key.code {
            KeyCode::Up | KeyCode::Left => -1,
            KeyCode::Down | KeyCode::Right => 1,
            KeyCode::Char(' ') => 0,
            _ => return false,
        };
        match &self.stop {
            Stop::Field(id) => screen.field(id).is_some_and(|field| self.operate(field, step, dialog)),
            Stop::Breadth | Stop::Life if !matches!(key.code, KeyCode::Up | KeyCode::Down) => {
                let Some(Widget::Grant(grant)) = screen.pinned.last() else { return false };
                let choice = &mut dialog.shown.draft.grant;
                *choice = grant.valid_choice(*choice);
                let (place, count) = match self.stop {
                    Stop::Breadth => (&mut choice.offer, grant.offers.len()),
                    _ => (&mut choice.life, grant.lives.len()),
                };
                // Not by Space, which may be part of a sentence, and would widen the rule unseen.
                *place = place.saturating_add_signed(step).min(count.saturating_sub(1));
                true
            }
            _ => false,
        }
    }

    /// A `step` of 0 is Space.
    fn operate(&mut self, field: &Field, step: isize, dialog: &mut Dialog) -> bool {
        let (entry, options) = (dialog.entry(field), field.options());
        let is_first_pick = matches!(&entry, Entry::Text(id) if id.is_empty());
        if !is_first_pick {
            self.option = self.option.saturating_add_signed(step);
        }
        self.option = self.option.min(options.len().saturating_sub(1));
        let next = match (entry, options.get(self.option)) {
            (Entry::Flag(is_on), _) if step == 0 => Entry::Flag(!is_on),
            (Entry::Options(mut ids), Some(option)) if step == 0 => {
                if ids.extract_if(.., |id| *id == option.id).count() == 0 {
                    ids.push(option.id.clone());
                }
                Entry::Options(ids)
            }
            (Entry::Options(_), _) => return true,
            (Entry::Text(id), Some(option)) if step == 0 && id == option.id && !field.caption().required => {
                Entry::Text(String::new())
            }
            (Entry::Text(_), Some(option)) => Entry::Text(option.id.clone()),
            _ => return false,
        };
        dialog.enter(field, next);
        true
    }

    fn edit(&mut self, text: String, key: KeyEvent, dialog: &mut Dialog) -> bool {
        if self.editor.value() != text {
            self.editor = Input::new(text.clone());
        }
        let Some(request) = self.request_of(key, self.has_lines(dialog)) else { return false };
        self.editor.handle(request);
        if self.editor.value() != text {
            self.set_text(self.editor.value().to_owned(), dialog);
        }
        true
    }

    /// The keys are those of a shell's line.
    fn request_of(&self, key: KeyEvent, has_lines: bool) -> Option<InputRequest> {
        if let Some(letter) = letter_of(key) {
            return Some(InputRequest::InsertChar(letter));
        }
        let by_word = key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT);
        let letters: Vec<char> = self.editor.value().chars().collect();
        let start_of = |at: usize| letters[..at].iter().rposition(|letter| *letter == '\n').map_or(0, |end| end + 1);
        let end_of = |at: usize| at + letters[at..].iter().take_while(|letter| **letter != '\n').count();
        let (place, start) = (self.editor.cursor(), start_of(self.editor.cursor()));
        let in_line_at = |other: usize| InputRequest::SetCursor(end_of(other).min(other + place - start));
        Some(match key.code {
            KeyCode::Enter if has_lines => InputRequest::InsertChar('\n'),
            KeyCode::Up if start > 0 => in_line_at(start_of(start - 1)),
            KeyCode::Down if end_of(place) < letters.len() => in_line_at(end_of(place) + 1),
            KeyCode::Left if by_word => InputRequest::GoToPrevWord,
            KeyCode::Right if by_word => InputRequest::GoToNextWord,
            KeyCode::Backspace if by_word => InputRequest::DeletePrevWord,
            KeyCode::Left | KeyCode::Char('b') => InputRequest::GoToPrevChar,
            KeyCode::Right | KeyCode::Char('f') => InputRequest::GoToNextChar,
            KeyCode::Home | KeyCode::Char('a') => InputRequest::SetCursor(start),
            KeyCode::End | KeyCode::Char('e') => InputRequest::SetCursor(end_of(place)),
            KeyCode::Backspace | KeyCode::Char('h') => InputRequest::DeletePrevChar,
            KeyCode::Delete | KeyCode::Char('d') => InputRequest::DeleteNextChar,
            KeyCode::Char('w') => InputRequest::DeletePrevWord,
            KeyCode::Char('u') => InputRequest::DeleteFromStart,
            KeyCode::Char('k') => InputRequest::DeleteTillEnd,
            KeyCode::Char('y') => InputRequest::Yank,
            _ => return None,
        })
    }
}
