//! Which dialog a new request belongs to: an earlier one that it repeats, or its own.

use shared::item::Listing;
use shared::limits;
use shared::screen::Manner;

use super::dialog::Dialog;
use super::error::BrokerError;
use crate::base::time::Millis;
use crate::store::journal::{End, Outcome, Record};

pub fn admit<'all>(
    dialogs: &'all mut Vec<Dialog>,
    record: &Record,
    now: Millis,
) -> Result<&'all mut Dialog, BrokerError> {
    if let Some(index) = find_duplicate(dialogs, record)? {
        dialogs[index].offer_env(&record.caller_env);
        return Ok(&mut dialogs[index]);
    }
    let listing = record.listing();
    let most = match listing {
        Listing::Dialogs => limits::OPEN_DIALOGS,
        Listing::Windows => limits::LIVE_WINDOWS,
    };
    if dialogs.iter().filter(|dialog| dialog.needs_host() && dialog.record.listing() == listing).count() >= most {
        return Err(BrokerError::TooMany(listing));
    }
    Ok(dialogs.push_mut(Dialog::fresh(record.clone(), now)))
}

fn find_duplicate(dialogs: &[Dialog], record: &Record) -> Result<Option<usize>, BrokerError> {
    // A command chooses its dialog's id, so that sending it again after a lost reply opens no second one.
    if let Some(index) = dialogs.iter().position(|dialog| dialog.record.id == record.id) {
        return Ok(Some(index));
    }
    if record.scoped_key().is_none() {
        return Ok(dialogs.iter().position(|dialog| is_resumed_by(dialog, record)));
    }
    let keyed = dialogs.iter().enumerate().filter(|(_, dialog)| dialog.record.has_key_of(record));
    let Some((index, latest)) = keyed.max_by_key(|(_, dialog)| (dialog.is_open(), dialog.record.created_at)) else {
        return Ok(None);
    };
    // A dialog that could not be shown has asked nobody, and leaves its key free.
    if matches!(latest.record.end, Some(End { outcome: Outcome::Error(_), .. })) {
        return Ok(None);
    }
    if latest.record.fingerprint != record.fingerprint {
        return Err(BrokerError::KeyInUse(latest.record.id.clone()));
    }
    let consent_is_spent = latest.manner() == Manner::Consent && latest.record.end_was_delivered();
    Ok((!consent_is_spent).then_some(index))
}

/// With no key, the same request from the same asker takes over a dialog that nobody waits on.
fn is_resumed_by(dialog: &Dialog, record: &Record) -> bool {
    let is_same = dialog.record.fingerprint == record.fingerprint
        && dialog.record.asker() == record.asker()
        && dialog.record.is_of_project_of(record);
    is_same && dialog.is_open() && !dialog.has_waiters() && dialog.record.can_be_resumed() && record.can_be_resumed()
}
