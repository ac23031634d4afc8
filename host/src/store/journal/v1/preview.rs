//! A permission prompt's preview, which is stored in its request as `case`.

use serde::{Deserialize, Serialize};
use shared::dialog::permission::{Preview, Risk, Subject};
use shared::rule::Life;
use shared::widget::{Address, Breadth, Command, CommandPart, FileAction, FileCaveat, FileChange, Grant, Offer};

use super::lines::{self, StoredLine, StoredStretch};
use crate::store::mirror::{convert_all, stored_enum};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredPreview {
    subject: StoredSubject,
    #[serde(skip_serializing_if = "Option::is_none")]
    gist: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_at_project_top: bool,
    shown: Vec<String>,
    risks: Vec<StoredRisk>,
    editable: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    allow_drops_feedback: bool,
    grant: Option<StoredGrant>,
    asked_by: Vec<String>,
    trouble: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum StoredSubject {
    Other,
    Shell { text: String, parts: Vec<StoredPart> },
    Files(Vec<StoredChange>),
    Fetch { before: String, host: String, after: String },
    Plan(String),
}

#[derive(Serialize, Deserialize)]
struct StoredPart {
    text: String,
    rule: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredChange {
    path: String,
    action: StoredAction,
    leads_to: Option<String>,
    moves_to: Option<String>,
    bytes: Option<u64>,
    caveat: Option<StoredCaveat>,
    #[serde(default, skip_serializing)]
    lines: Vec<StoredLine>,
    stretches: Option<Vec<StoredStretch>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum StoredRisk {
    DownloadRuns,
    Sudo,
    Deletes,
    ForcedPush,
    WritesOutside(String),
    Unsandboxed,
    MayBeUnsandboxed,
    DisguisedHost,
    NotUnderstood,
}

#[derive(Serialize, Deserialize)]
struct StoredGrant {
    offers: Vec<StoredOffer>,
    lives: Vec<StoredLife>,
}

#[derive(Serialize, Deserialize)]
struct StoredOffer {
    breadth: StoredBreadth,
    rules: Vec<String>,
}

stored_enum!(StoredAction for FileAction {
    Read = "read", Edit = "edit", Create = "create", Overwrite = "overwrite", Delete = "delete",
});
stored_enum!(StoredCaveat for FileCaveat {
    NotRead = "notRead", TextNotFound = "textNotFound", TextNotUnique = "textNotUnique",
});
stored_enum!(StoredBreadth for Breadth {
    Call = "call", File = "file", Prefix = "prefix", Folder = "folder", Project = "project",
    Domain = "domain", Tool = "tool", Server = "server",
});
stored_enum!(StoredLife for Life { Session = "session", Project = "project", Everywhere = "everywhere" });

impl From<Preview> for StoredPreview {
    fn from(preview: Preview) -> Self {
        let Preview {
            subject,
            gist,
            is_at_project_top,
            shown,
            risks,
            editable,
            allow_drops_feedback,
            grant,
            asked_by,
            rules_error,
        } = preview;
        let grant = grant.map(Into::into);
        Self {
            subject: subject.into(),
            gist,
            is_at_project_top,
            shown,
            risks: convert_all(risks),
            editable,
            allow_drops_feedback,
            grant,
            asked_by,
            trouble: rules_error,
        }
    }
}

impl From<StoredPreview> for Preview {
    fn from(stored: StoredPreview) -> Self {
        let StoredPreview {
            subject,
            gist,
            is_at_project_top,
            shown,
            risks,
            editable,
            allow_drops_feedback,
            grant,
            asked_by,
            trouble,
        } = stored;
        let grant = grant.map(Into::into);
        Self {
            subject: subject.into(),
            gist,
            is_at_project_top,
            shown,
            risks: convert_all(risks),
            editable,
            allow_drops_feedback,
            grant,
            asked_by,
            rules_error: trouble,
        }
    }
}

impl From<Subject> for StoredSubject {
    fn from(subject: Subject) -> Self {
        let stored_part = |CommandPart { text, rule }| StoredPart { text, rule };
        match subject {
            Subject::Other => Self::Other,
            Subject::Shell(Command { text, parts, .. }) => {
                Self::Shell { text, parts: parts.into_iter().map(stored_part).collect() }
            }
            Subject::Files(files) => Self::Files(convert_all(files)),
            Subject::Fetch(Address { before, host, after }) => Self::Fetch { before, host, after },
            Subject::Plan(plan) => Self::Plan(plan),
        }
    }
}

impl From<StoredSubject> for Subject {
    fn from(stored: StoredSubject) -> Self {
        let part = |StoredPart { text, rule }| CommandPart { text, rule };
        match stored {
            StoredSubject::Other => Self::Other,
            StoredSubject::Shell { text, parts } => Self::Shell(Command {
                text,
                rendered: Default::default(),
                parts: parts.into_iter().map(part).collect(),
            }),
            StoredSubject::Files(files) => Self::Files(convert_all(files)),
            StoredSubject::Fetch { before, host, after } => Self::Fetch(Address { before, host, after }),
            StoredSubject::Plan(plan) => Self::Plan(plan),
        }
    }
}

impl From<FileChange> for StoredChange {
    fn from(FileChange { path, action, leads_to, moves_to, bytes, caveat, lines }: FileChange) -> Self {
        let stretches = Some(convert_all(lines));
        Self {
            path,
            action: action.into(),
            leads_to,
            moves_to,
            bytes,
            caveat: caveat.map(Into::into),
            lines: Vec::new(),
            stretches,
        }
    }
}

impl From<StoredChange> for FileChange {
    fn from(StoredChange { path, action, leads_to, moves_to, bytes, caveat, lines, stretches }: StoredChange) -> Self {
        let lines = stretches.map_or_else(|| lines::into_stretches(&lines), convert_all);
        Self { path, action: action.into(), leads_to, moves_to, bytes, caveat: caveat.map(Into::into), lines }
    }
}

impl From<Risk> for StoredRisk {
    fn from(risk: Risk) -> Self {
        match risk {
            Risk::DownloadRuns => Self::DownloadRuns,
            Risk::Sudo => Self::Sudo,
            Risk::Deletes => Self::Deletes,
            Risk::ForcedPush => Self::ForcedPush,
            Risk::WritesOutside(paths) => Self::WritesOutside(paths),
            Risk::Unsandboxed => Self::Unsandboxed,
            Risk::MayBeUnsandboxed => Self::MayBeUnsandboxed,
            Risk::DisguisedHost => Self::DisguisedHost,
            Risk::NotUnderstood => Self::NotUnderstood,
        }
    }
}

impl From<StoredRisk> for Risk {
    fn from(stored: StoredRisk) -> Self {
        match stored {
            StoredRisk::DownloadRuns => Self::DownloadRuns,
            StoredRisk::Sudo => Self::Sudo,
            StoredRisk::Deletes => Self::Deletes,
            StoredRisk::ForcedPush => Self::ForcedPush,
            StoredRisk::WritesOutside(paths) => Self::WritesOutside(paths),
            StoredRisk::Unsandboxed => Self::Unsandboxed,
            StoredRisk::MayBeUnsandboxed => Self::MayBeUnsandboxed,
            StoredRisk::DisguisedHost => Self::DisguisedHost,
            StoredRisk::NotUnderstood => Self::NotUnderstood,
        }
    }
}

impl From<Grant> for StoredGrant {
    fn from(Grant { offers, lives }: Grant) -> Self {
        let stored_offer = |Offer { breadth, rules }| StoredOffer { breadth: breadth.into(), rules };
        Self { offers: offers.into_iter().map(stored_offer).collect(), lives: convert_all(lives) }
    }
}

impl From<StoredGrant> for Grant {
    fn from(StoredGrant { offers, lives }: StoredGrant) -> Self {
        let offer = |StoredOffer { breadth, rules }| Offer { breadth: breadth.into(), rules };
        Self { offers: offers.into_iter().map(offer).collect(), lives: convert_all(lives) }
    }
}
