//! Reads a request: first against its schema, and then with the checks that a schema cannot express.

use std::convert::Infallible;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::conform::{Findings, conform};
use super::error::IntakeError;
use super::{line_breaks, object, points};
use crate::dialog::Request;
use crate::live::Show;
use crate::problem::{Pointer, Problem, Refusal};
use crate::{limits, pattern};

static SCHEMA: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(Request).to_value());

/// A checked request, and what was corrected in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Intake {
    pub request: Request,
    pub warnings: Vec<Problem>,
}

/// Reads, corrects and checks a request.
pub fn request(bytes: &[u8]) -> Result<Intake, IntakeError> {
    let mut warnings = Vec::new();
    let value = object::read(bytes, &mut warnings)?;
    check_value(value, warnings).map_err(IntakeError::Invalid)
}

/// As `request`, for a place where the `type` goes without saying.
pub fn request_of_type(bytes: &[u8], type_name: &str) -> Result<Intake, IntakeError> {
    let mut warnings = Vec::new();
    let mut value = object::read(bytes, &mut warnings)?;
    if value["type"].is_null() {
        value["type"] = type_name.into();
    }
    check_value(value, warnings).map_err(IntakeError::Invalid)
}

/// Checks a request that was built in code. It goes through its JSON, since the schema holds the ranges and lengths.
pub fn check(request: Request) -> Result<Intake, IntakeError> {
    check_value(request.to_value(), Vec::new()).map_err(IntakeError::Invalid)
}

/// Reads the request for a live window, and gives its warnings too.
pub fn live_window(bytes: &[u8]) -> Result<(Show, Vec<Problem>), IntakeError> {
    let mut warnings = Vec::new();
    let value = object::read(bytes, &mut warnings)?;
    deserialize(value, &Pointer::root(), warnings)
        .map_err(|problems| IntakeError::invalid("Invalid window request", problems))
}

/// Reads the name of an enum's variant as leniently as a request does. A problem points at `at`.
pub fn choice<T: DeserializeOwned + JsonSchema>(text: &str, at: &Pointer) -> Result<T, Refusal> {
    match deserialize(text.into(), at, Vec::new()) {
        Ok((choice, _warnings)) => Ok(choice),
        Err(details) => Err(Refusal { error: "Invalid request".to_owned(), details }),
    }
}

/// Reads a type that its schema describes fully. Gives it with the warnings, or else the problems.
fn deserialize<T: DeserializeOwned + JsonSchema>(
    mut value: Value,
    at: &Pointer,
    warnings: Vec<Problem>,
) -> Result<(T, Vec<Problem>), Vec<Problem>> {
    let mut findings = conform(&mut value, schemars::schema_for!(T).as_value(), at, warnings);
    match T::deserialize(&value) {
        Ok(read) if findings.problems.is_empty() => return Ok((read, findings.warnings)),
        Ok(_) => {}
        Err(error) => findings.problems.push(Problem::new(at, error.to_string())),
    }
    Err(findings.problems)
}

/// Visits all that may name a file or hold a chart: a request or a patch itself, each of its nodes, and a review's images.
pub fn visit<E>(
    value: &mut Value,
    at: &Pointer,
    visitor: &mut dyn FnMut(&mut Value, &Pointer) -> Result<(), E>,
) -> Result<(), E> {
    if value.is_object() {
        visitor(value, at)?;
    }
    for key in ["content", "children", "images"] {
        if let Some(Value::Array(nodes)) = value.get_mut(key) {
            for (index, node) in nodes.iter_mut().enumerate() {
                visit(node, &at.key(key).index(index), visitor)?;
            }
        }
    }
    Ok(())
}

/// Corrects and checks a request's JSON, which has had these `warnings` so far.
pub(super) fn check_value(mut value: Value, warnings: Vec<Problem>) -> Result<Intake, Refusal> {
    let root = Pointer::root();
    let Ok(()) = visit::<Infallible>(&mut value, &root, &mut |chart, _| {
        points::add_labels(chart);
        Ok(())
    });
    let mut findings = conform(&mut value, &SCHEMA, &root, warnings);
    let Ok(()) = visit::<Infallible>(&mut value, &root, &mut |owner, at| {
        findings.warnings.extend(line_breaks::mend(owner, at));
        Ok(())
    });
    let type_path = root.key("type");
    let has_known_type = findings.problems.iter().all(|problem| problem.path != type_path);

    // What did not fit the schema was replaced by a placeholder, so that the deeper checks can report too.
    match Request::deserialize(&value) {
        Ok(request) if has_known_type => {
            check_deeply(&request, &mut findings);
            if findings.problems.is_empty() {
                return Ok(Intake { request, warnings: shortened(findings.warnings, limits::WARNINGS) });
            }
        }
        Err(error) if findings.problems.is_empty() => findings.problems.push(Problem::general(error.to_string())),
        Ok(_) | Err(_) => {}
    }
    let error = match value["type"].as_str() {
        _ if findings.missing_tags.contains(&type_path) => "type is required".to_owned(),
        Some("custom") if has_known_type => "Invalid custom schema".to_owned(),
        Some(name) if has_known_type => format!("Invalid {name} request"),
        _ => "Unknown type".to_owned(),
    };
    Err(Refusal { error, details: shortened(findings.problems, limits::PROBLEMS) })
}

fn check_deeply(request: &Request, findings: &mut Findings) {
    let mut check = request.check();
    for (at, source) in &check.patterns {
        if let Err(error) = pattern::check(source) {
            check.problems.push(Problem::new(at, format!("is not a regular expression: {error}")));
        }
    }
    check.problems.retain(|problem| !findings.replaced.iter().any(|placeholder| placeholder.holds(&problem.path)));
    findings.problems.append(&mut check.problems);
    findings.warnings.append(&mut check.warnings);
}

fn shortened(mut problems: Vec<Problem>, most: usize) -> Vec<Problem> {
    if problems.len() > most {
        problems.truncate(most);
        problems.push(Problem::general(format!("there are more; only the first {most} are listed")));
    }
    problems
}
