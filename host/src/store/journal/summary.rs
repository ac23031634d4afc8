//! A record in a line or two, for a list.

use shared::protocol::page::Asker;
use shared::reveal::one_line;
use shared::widget::Widget;

use super::record::Record;
use crate::base::replies::{DialogSummary, WindowSummary};

const CHARACTERS: usize = 200;

impl Record {
    fn command(&self) -> Option<&str> {
        self.permission()?.input.get("command")?.as_str()
    }

    /// What tells it from another with the same title, if anything does.
    pub fn detail(&self) -> Option<String> {
        let request = self.item.request()?;
        let first_words = || {
            self.screen().all_widgets().into_iter().find_map(|widget| match widget {
                Widget::Text(text) => Some(text.value.clone()),
                Widget::Code(code) => Some(code.value.clone()),
                other => Some(other.field()?.caption().label.to_owned()).filter(|label| !label.is_empty()),
            })
        };
        let text = match self.command().or(request.message.as_deref()) {
            Some(text) => one_line(text, CHARACTERS),
            None if request.title.is_none() && self.permission().is_none() => one_line(&first_words()?, CHARACTERS),
            None => return None,
        };
        (!text.is_empty()).then_some(text)
    }

    /// Such as "Claude Code · shop". None if no agent is known to have sent it.
    pub fn whose(&self) -> Option<String> {
        let Asker::Known(source) = self.asker() else { return None };
        let names = [Some(source.agent?), source.project].into_iter().flatten().map(|name| one_line(&name, 60));
        Some(names.collect::<Vec<_>>().join(" · "))
    }

    pub fn summary(&self) -> DialogSummary {
        let title = self.title();
        let has_own_title =
            self.command().is_none() && self.item.request().is_some_and(|request| request.title.is_some());
        let subject = match self.detail() {
            Some(detail) if has_own_title => format!("{} · {detail}", one_line(&title, CHARACTERS)),
            Some(detail) => detail,
            None => one_line(&title, CHARACTERS),
        };
        DialogSummary {
            id: self.id.clone(),
            type_name: self.item.type_name().to_owned(),
            title,
            subject,
            created_at: self.created_at,
            source: self.source(),
            origin: self.origin.clone(),
        }
    }

    /// None for what is no live window.
    pub fn window_summary(&self) -> Option<WindowSummary> {
        Some(WindowSummary {
            recall_text: self.item.window()?.recall_text.clone(),
            callback_id: self.id.callback_id(),
            title: self.title(),
            created_at: self.created_at,
            expires_at: self.deadline,
            source: self.source(),
            origin: self.origin.clone(),
        })
    }
}
