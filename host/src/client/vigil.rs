//! Waits for an answer, through any number of hosts.

use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

use shared::answer::{Answer, DialogId};
use shared::dialog::Request;
use shared::intake::Intake;
use ureq::http::Method;

use super::{Client, Link, Trouble, read_json};
use crate::failure::Failure;
use crate::permit::{self, Caller, Gate};
use crate::time::Millis;
use crate::wire::{self, Line, Vigil};
use crate::{desk, secret};

/// A host may take this much longer than the caller's patience before it counts as hung.
const SLACK: Duration = Duration::from_secs(10);
/// A dialog that takes its host down with it must not be restored for ever.
const LOSSES_A_MINUTE: usize = 60;

/// What happens while a command waits.
pub enum Progress<'news> {
    /// The dialog is open and stored. This comes again if it moves to the browser.
    Open(&'news Answer),
    Heartbeat(&'news DialogId, Duration),
}

impl Client {
    /// Opens a dialog, and waits up to `patience` for its first answer.
    pub fn dialog(
        &self,
        Intake { mut request, warnings }: Intake,
        patience: Option<Millis>,
        progress: impl FnMut(Progress<'_>),
    ) -> Result<Answer, Failure> {
        let id = secret::dialog_id();
        self.upload_files(&mut request)?;
        if let Some(mut answer) = self.settle(&id, &mut request) {
            answer.warnings.extend(warnings);
            return Ok(answer);
        }
        self.keep_vigil(Vigil { request: Some((request, warnings)), patience, ..self.vigil(id) }, progress)
    }

    /// Says where a request comes from, and gives its answer if the rules decide it. That starts no host.
    pub fn settle(&self, id: &DialogId, request: &mut Request) -> Option<Answer> {
        permit::fill_cwd(request);
        desk::fill_source(request);
        request.permission()?;
        Gate::new(&self.home).settle(id, request, Caller { reads_files: true, takes_edits: true })
    }

    /// Opens a dialog that closes if this process dies.
    pub fn bound_dialog(
        &self,
        Intake { request, warnings }: Intake,
        progress: impl FnMut(Progress<'_>),
    ) -> Result<Answer, Failure> {
        self.keep_vigil(
            Vigil { request: Some((request, warnings)), bound: true, ..self.vigil(secret::dialog_id()) },
            progress,
        )
    }

    pub fn wait(
        &self,
        id: DialogId,
        after: Option<u64>,
        patience: Option<Millis>,
        progress: impl FnMut(Progress<'_>),
    ) -> Result<Answer, Failure> {
        self.keep_vigil(Vigil { after, patience, ..self.vigil(id) }, progress)
    }

    fn vigil(&self, id: DialogId) -> Vigil {
        Vigil {
            id,
            request: None,
            after: None,
            patience: None,
            desk: self.desk(),
            bound: false,
            over_mcp: self.over_mcp,
        }
    }

    fn keep_vigil(&self, mut vigil: Vigil, mut progress: impl FnMut(Progress<'_>)) -> Result<Answer, Failure> {
        let (started, patience) = (Instant::now(), vigil.patience);
        let mut losses: Vec<Instant> = Vec::new();
        loop {
            let answer = self.with_host(|link| {
                vigil.patience =
                    patience.map(|patience| patience.saturating_sub(started.elapsed().as_millis() as Millis));
                self.listen(link, &mut vigil, started, &mut progress)
            })?;
            if let Some(answer) = answer {
                return Ok(answer);
            }
            losses.retain(|loss| loss.elapsed().as_secs() < 60);
            losses.push(Instant::now());
            if losses.len() >= LOSSES_A_MINUTE {
                return Err(self.unreachable(&format!("it died again and again while {} was open", vigil.id)));
            }
        }
    }

    /// None if the host went away after it had taken the dialog.
    fn listen(
        &self,
        link: &Link,
        vigil: &mut Vigil,
        started: Instant,
        progress: &mut impl FnMut(Progress<'_>),
    ) -> Result<Option<Answer>, Trouble> {
        let body = serde_json::to_vec(&vigil).map_err(|error| Failure::local("The request cannot be sent", error))?;
        let limit = vigil.patience.map(|patience| Duration::from_millis(patience) + SLACK);
        let response = self.send(link, Method::POST, wire::VIGIL_PATH, &body[..], limit)?;
        if !response.status().is_success() {
            return read_json(response).map(|_| None);
        }
        let mut taken = false;
        for line in BufReader::new(response.into_body().into_reader()).lines().map_while(Result::ok) {
            match serde_json::from_str(&line) {
                Ok(Line::Answer(answer)) => return Ok(Some(answer)),
                Ok(Line::Refused { status, refusal }) => match Trouble::from(Failure { status, refusal }) {
                    Trouble::Lost(_) => break,
                    refused @ Trouble::Final(_) => return Err(refused),
                },
                Ok(Line::Waiting { pending, after }) => {
                    // A later host is asked for this very dialog. The request stays, in case the disk lost it.
                    (vigil.id, vigil.after, taken) = (pending.dialog_id.clone(), after, true);
                    progress(Progress::Open(&pending));
                }
                Err(_) => progress(Progress::Heartbeat(&vigil.id, started.elapsed())),
            }
        }
        if taken { Ok(None) } else { Err(Trouble::Lost("the host hung up".to_owned())) }
    }
}
