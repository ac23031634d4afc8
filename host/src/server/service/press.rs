//! A press on its way to the broker: deny rules get their last word, a selection is worked out, and secrets go
//! into files.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use serde_json::Value;
use shared::answer::{Answer, FieldError};
use shared::dialog::Press;
use shared::dialog::permission::Decision;
use shared::draft::{Draft, Secrets};
use shared::id::DialogId;
use shared::pattern;
use shared::protocol::page::PressResult;
use shared::screen::Screen;
use shared::widget::{Field, Inputs};

use super::state::Service;
use crate::base::error::Error;
use crate::base::time::Millis;
use crate::permissions::Permissions;
use crate::store::journal::Record;
use crate::store::secret_files::SecretFiles;

impl Service {
    pub async fn press(
        self: &Arc<Self>,
        id: DialogId,
        revision: u64,
        button: String,
        draft: Draft,
        secrets: Secrets,
    ) -> Result<PressResult, Error> {
        let Some(record) = self.shown(&id) else { return Ok(PressResult::TooLate) };
        let press = Press { button, draft, ..Press::default() };
        let press = match self.blocking(move |service| service.complete(&record, press, &secrets)).await? {
            Ok(press) => press,
            Err(refused) => return Ok(refused),
        };
        let secret_files = press.secret_files.clone();
        let result = self.broker.press(id, revision, press).await;
        if !matches!(result, Ok(PressResult::Taken | PressResult::TakenUnsaved(_))) {
            remove_files(&secret_files);
        }
        Ok(result?)
    }

    /// The page knows of its secrets itself.
    pub async fn validate(self: &Arc<Self>, id: &DialogId, draft: Draft) -> Result<Vec<FieldError>, Error> {
        let Some(record) = self.shown(id) else { return Ok(Vec::new()) };
        let words = record.language.words();
        self.blocking(move |_| {
            record.screen().errors(Inputs {
                draft: &draft,
                has_secret: &|_| true,
                matcher: Some(&pattern::matches),
                words,
            })
        })
        .await
    }

    fn complete(&self, record: &Record, mut press: Press, secrets: &Secrets) -> Result<Press, PressResult> {
        let screen = record.screen();
        press.selection = self.selection(&screen, &press.draft);
        record.match_patterns(&mut press);
        // Before the press, which the broker then refuses: the person has not been told yet.
        self.look_at_files(record);
        if let Some(rules) = self.denying_rules(record, &press) {
            return Err(PressResult::Forbidden(rules));
        }
        self.store_crops(record, &mut press);
        let life = self.callers.settings(&record.caller_env).secret_life;
        let stored = self.store_accepted_patch(record, &mut press);
        if let Err(error) = stored.and_then(|()| self.store_secrets(&screen, secrets, life, &mut press)) {
            remove_files(&press.secret_files);
            return Err(PressResult::Failed(error.to_string()));
        }
        Ok(press)
    }

    /// The deny rules against what this press would allow.
    fn denying_rules(&self, record: &Record, press: &Press) -> Option<Vec<String>> {
        let mut permission = record.permission()?.clone();
        let answer = record.answer_to(press).ok()?;
        let Decision::Allow { input: edited, .. } = Decision::of(&answer)? else { return None };
        permission.input = edited.unwrap_or(permission.input);
        Permissions::new(&self.callers.home(&record.caller_env)).denying_rules(&permission)
    }

    /// The broker, which gives a dialog's `draft`, has none of its data.
    pub(super) fn with_unsent_selection(&self, mut answer: Box<Answer>) -> Box<Answer> {
        let pointed_at = self.shown_or_ended(&answer.dialog_id).filter(|record| record.unsent.pointing.is_some());
        if let Some(selection) = pointed_at.and_then(|record| self.selection(&record.screen(), &record.unsent)) {
            answer.draft_mut().selection = Some(selection);
        }
        answer
    }

    fn selection(&self, screen: &Screen, draft: &Draft) -> Option<Value> {
        let pointing = draft.pointing.as_ref()?;
        self.data.of(screen.data_nodes().get(pointing.slot)?).ok()?.selection(pointing)
    }

    fn store_secrets(&self, screen: &Screen, secrets: &Secrets, life: Millis, press: &mut Press) -> io::Result<()> {
        let Some(button) = screen.button(&press.button) else { return Ok(()) };
        for field in screen.fields() {
            if matches!(field, Field::Secret(_))
                && secrets.has(field.id())
                && screen.sends(button, field)
                && !screen.hidden_fields(&press.draft).contains(field.id())
            {
                let path = SecretFiles::new(&self.home).store(secrets.get(field.id()), life)?;
                press.secret_files.insert(field.id().to_owned(), path.to_string_lossy().into_owned());
            }
        }
        Ok(())
    }
}

/// One that cannot be removed now goes when it expires.
fn remove_files(secret_files: &BTreeMap<String, String>) {
    for path in secret_files.values() {
        let _ = std::fs::remove_file(path);
    }
}
