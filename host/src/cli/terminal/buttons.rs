//! The foot of a dialog: how its answer is getting on, its buttons, and its keys.

use ratatui::style::{Modifier, Style};
use shared::answering::{Appearance, Focus, Step, Target};
use shared::screen::{Button, Variant};
use shared::widget::Field;
use unicode_width::UnicodeWidthStr;

use super::dialog::{Dialog, Phase};
use super::fields::Fields;
use super::stops::{self, Stop};
use super::text::{ACCENT, BOLD, ERROR, MUTED, PLAIN, Row, SUCCESS, Text, WARNING};

impl Fields<'_> {
    /// `more_keys` are those of the inbox.
    pub fn foot(&self, more_keys: &str) -> Vec<Row> {
        let writer = self.writer;
        let mut rows: Vec<Row> =
            self.notices().iter().flat_map(|(text, style)| writer.paragraph(text, *style)).collect();
        let mut line = writer.text();
        for button in stops::targets(self.dialog, &self.appearance.step).iter().map(|target| self.button(target)) {
            if line.width() > 0 && line.width() + button.width() > writer.width {
                rows.extend(std::mem::replace(&mut line, writer.text()).rows(writer.width));
            }
            line = line.join(button);
        }
        if line.width() > 0 {
            rows.extend(line.rows(writer.width));
        }
        // A hint takes the place of the keys, so that nothing moves.
        rows.extend(match self.appearance.hint {
            Some(hint) => writer.paragraph(&hint.in_words(writer.words), WARNING),
            None => vec![writer.text().add(&self.keys(more_keys), MUTED).first_row(writer.width)],
        });
        rows
    }

    fn notices(&self) -> Vec<(String, Style)> {
        let (dialog, words) = (self.dialog, self.writer.words);
        let (screen, draft, status) = (&dialog.shown.screen, &dialog.shown.draft, &dialog.shown.status);
        if let Phase::Ended { has_timed_out } = dialog.phase {
            let why = if has_timed_out { words.ended_timed_out } else { words.ended_elsewhere };
            let kept = if screen.in_words(draft).is_empty() { "" } else { words.ended_kept_or_printed };
            return vec![(format!("{why} {kept}"), WARNING)];
        }
        let lines = [
            (!dialog.is_connected).then_some((words.reconnecting, WARNING)),
            status.caller_left.then_some((words.caller_left, MUTED)),
            status.are_messages_collected.map(|are_collected| match are_collected {
                true => (words.message_collected, SUCCESS),
                false => (words.message_waits, MUTED),
            }),
            match self.appearance.step {
                Step::Discard => Some((words.discard_question, WARNING.patch(BOLD))),
                Step::Deliberate(_) => Some((words.critical_question, ERROR.patch(BOLD))),
                Step::Buttons | Step::Closing | Step::Ended => None,
            },
        ];
        let left_behind =
            screen.left_behind(draft, &dialog.secrets).into_iter().map(|one| (one.in_words(words), WARNING));
        let lines = lines.into_iter().flatten().map(|(text, style)| (text.to_owned(), style));
        left_behind.chain(dialog.notice.clone()).chain(lines).collect()
    }

    /// Its key shows only while keys count.
    fn button(&self, target: &Target) -> Text {
        let Appearance { takes_keys, pressed, chosen, .. } = self.appearance;
        let (label, key, style) = self.face(target);
        let is_this = |id: &Option<String>| matches!(target, Target::Button(own) if id.as_ref() == Some(own));
        let has_focus = matches!(&self.cursor.stop, Stop::Button(focused) if focused == target);
        let is_lit = has_focus || is_this(pressed) || (is_this(chosen) && self.cursor.stop == Stop::Body);
        let style = if is_lit { style.add_modifier(Modifier::REVERSED) } else { style };
        let key = if key.is_empty() { key } else { format!(" {key}") };
        let key = if *takes_keys { key } else { " ".repeat(key.width()) };
        let text = self.writer.text().caret_if(has_focus).add("[ ", style).add(&label, style);
        text.add(&key, style.remove_modifier(Modifier::BOLD).patch(MUTED)).add(" ]", style).pad(1)
    }

    fn face(&self, target: &Target) -> (String, String, Style) {
        let (words, screen) = (self.writer.words, &self.dialog.shown.screen);
        let (label, key, style) = match (target, &self.appearance.step) {
            (Target::Button(_), Step::Deliberate(_)) => (words.really_approve, "Y", ERROR),
            (Target::Button(id), _) => {
                return screen.button(id).map(|button| face_of(button, self.dialog, &self.focus())).unwrap_or_default();
            }
            (Target::Back, Step::Discard) => (words.keep_editing, "Esc", PLAIN),
            (Target::Back, _) => (words.go_back, "Esc", PLAIN),
            (Target::Discard, _) => (words.discard, "Enter", ERROR),
            (Target::Dismiss, _) => (words.close, "Esc", PLAIN),
            (Target::Send, _) => (words.send, "Enter", ACCENT),
            (Target::PreviousPage | Target::Option(_), _) => (words.previous_page, "", PLAIN),
        };
        (label.to_owned(), key.to_owned(), style)
    }

    fn focus(&self) -> Focus {
        self.cursor.stop.focus(self.dialog)
    }

    fn keys(&self, more_keys: &str) -> String {
        let (words, screen) = (self.writer.words, &self.dialog.shown.screen);
        let is_editing = self.dialog.shown.draft.edited.is_some();
        let is_ticking = screen.choices().is_some_and(|choices| choices.multiple);
        let own = match self.focus() {
            _ if self.appearance.step != Step::Buttons => "",
            Focus::Area if is_editing => words.keys_of_editor,
            Focus::Note if !screen.takes_messages() => words.keys_of_note,
            Focus::Control if matches!(self.cursor.stop, Stop::Field(_)) => words.keys_of_control,
            Focus::Body | Focus::Option(_) if is_ticking => words.keys_of_control,
            Focus::Body if screen.field(Field::EDITOR_ID).is_some() => words.keys_of_prompt,
            _ => "",
        };
        [own, words.keys_of_dialog, more_keys]
            .into_iter()
            .filter(|keys| !keys.is_empty())
            .collect::<Vec<_>>()
            .join(" · ")
    }
}

fn face_of(button: &Button, dialog: &Dialog, focus: &Focus) -> (String, String, Style) {
    let screen = &dialog.shown.screen;
    let Some(label) = screen.label_of(button, &dialog.shown.draft) else {
        return (button.label.clone(), String::new(), MUTED.add_modifier(Modifier::CROSSED_OUT));
    };
    let key = match button.letter {
        _ if *focus == Focus::Feedback => if button.consents { "" } else { "Enter" }.to_owned(),
        Some(_) if focus.takes_text() => String::new(),
        Some(letter) => letter.to_uppercase().to_string(),
        None if button.cancels() => "Esc".to_owned(),
        None if !button.primary || (screen.takes_messages() && *focus == Focus::Note) => String::new(),
        None if screen.enter_presses && !matches!(focus, Focus::Area | Focus::Note | Focus::Button(_)) => {
            "Enter".to_owned()
        }
        None => "Ctrl+S".to_owned(),
    };
    let style = match button.variant {
        Variant::Default => ACCENT.patch(BOLD),
        Variant::Destructive => ERROR.patch(BOLD),
        Variant::Outline | Variant::Secondary | Variant::Ghost => PLAIN,
    };
    (label, key, style)
}
