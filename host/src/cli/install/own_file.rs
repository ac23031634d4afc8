//! A file among an agent's settings that is all ours. Its first line says so, and names our program.

use serde_json::json;

use super::plan::{self, Plan};
use super::registration::Registration;
use crate::base::error::{Error, ErrorKind};

const HEADER: &str = "Written by `agent-interact install`, and replaced by each `update`, for ";

/// The program that it was written for. None if there is no such file, or it is not ours.
pub(super) fn program(registration: &Registration) -> Result<Option<String>, Error> {
    let text = text_of(registration)?;
    Ok(text.lines().next().and_then(|line| serde_json::from_str(line.split_once(HEADER)?.1).ok()))
}

pub(super) fn install(registration: &Registration, our_program: &str, plan: &mut Plan) -> Result<(), Error> {
    let present = text_of(registration)?;
    if !present.trim().is_empty() && program(registration)?.is_none() {
        let advice = format!("{} is not ours; rename it; nothing was changed", registration.file.display());
        return Err(Error::new(ErrorKind::Conflict, "The name is taken", advice));
    }
    let Some(file) = registration.agent.profile().own_file(our_program, &present) else { return Ok(()) };
    plan.write(&registration.file, format!("{} {HEADER}{}\n{}", file.comment, json!(our_program), file.text).as_bytes())
}

pub(super) fn uninstall(registration: &Registration, plan: &mut Plan) -> Result<(), Error> {
    if program(registration)?.is_some() {
        plan.remove(&registration.file);
        registration.remove_empty_folders(plan);
    }
    Ok(())
}

fn text_of(registration: &Registration) -> Result<String, Error> {
    let bytes = plan::read(&registration.file)?.unwrap_or_default();
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
