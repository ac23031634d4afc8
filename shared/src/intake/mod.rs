//! From the bytes that a model or a shell produced to a checked request.
//!
//! A fault with one possible meaning is corrected, and reported as a warning. Any other is refused, with
//! all problems at once. The schema of the request types drives this, so a new field needs no code here.

mod json;
mod mend;
mod patch;
mod points;
mod schema;
mod shape;
mod suggest;
#[cfg(test)]
mod tests;
mod text;

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

pub use patch::{PatchError, patch};
pub use suggest::one_of;
pub use text::decode;

use crate::check::Check;
use crate::dialog::Request;
use crate::dialog::live::Show;
use crate::limits;
use crate::problem::{Pointer, Problem, Refusal};

static SCHEMA: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(Request).to_value());

#[derive(Clone, Debug, PartialEq)]
pub struct Intake {
    pub request: Request,
    pub warnings: Vec<Problem>,
}

/// Reads, mends and checks a request.
pub fn request(bytes: &[u8]) -> Result<Intake, Refusal> {
    let mut warnings = Vec::new();
    let value = object(bytes, &mut warnings)?;
    conform(value, warnings)
}

/// As `request`, for a place where the `type` goes without saying.
pub fn request_of_type(bytes: &[u8], name: &str) -> Result<Intake, Refusal> {
    let mut warnings = Vec::new();
    let mut value = object(bytes, &mut warnings)?;
    if value["type"].is_null() {
        value["type"] = name.into();
    }
    conform(value, warnings)
}

/// Reads the request for a live window.
pub fn live_window(bytes: &[u8]) -> Result<(Show, Vec<Problem>), Refusal> {
    let mut warnings = Vec::new();
    let mut value = object(bytes, &mut warnings)?;
    let mut report = shape::conform(&mut value, schemars::schema_for!(Show).as_value(), warnings);
    match Show::deserialize(&value) {
        Ok(show) if report.problems.is_empty() => return Ok((show, report.warnings)),
        Ok(_) => {}
        Err(error) => report.problems.push(Problem::general(error.to_string())),
    }
    Err(Refusal { error: "Invalid window request".to_owned(), details: report.problems })
}

/// Reads plain text, in any encoding that a request may have.
pub fn text(bytes: &[u8]) -> Result<String, Refusal> {
    let text =
        text::decode(bytes).map_err(|problem| Refusal { error: "Invalid text".to_owned(), details: vec![problem] })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// Reads an agent's message to its page: JSON if it is that, and else the text itself. Nothing is mended.
pub fn message(bytes: &[u8]) -> Result<Value, Refusal> {
    let text = text(bytes)?;
    if text.len() > limits::MESSAGE_BYTES || serde_json::from_str::<serde::de::IgnoredAny>(&text).is_err() {
        return Ok(text.trim_end_matches(['\r', '\n']).into());
    }
    payload(&text)
}

/// Reads a console's message, which must be JSON that the journal can hold.
pub fn payload(json: &str) -> Result<Value, Refusal> {
    fn depth(value: &Value) -> usize {
        let children = value
            .as_array()
            .into_iter()
            .flatten()
            .chain(value.as_object().into_iter().flat_map(|fields| fields.values()));
        1 + children.map(depth).max().unwrap_or(0)
    }
    let refuse = |cause: String| Refusal::new("The message cannot be read", cause);
    let value = serde_json::from_str(json).map_err(|error| refuse(error.to_string()))?;
    if depth(&value) > limits::JSON_DEPTH {
        Err(refuse(format!("it nests more than {} levels deep", limits::JSON_DEPTH)))
    } else {
        Ok(value)
    }
}

/// Reads a small JSON object of options as leniently as a request.
pub fn options(bytes: &[u8]) -> Result<Value, Refusal> {
    let mut value = object(bytes, &mut Vec::new())?;
    json::settle_numbers(&mut value);
    Ok(value)
}

/// The refusal of input that is past the limit in bytes.
pub fn too_large() -> Refusal {
    let mebibytes = limits::REQUEST_BYTES >> 20;
    Refusal::new("Request too large", format!("a request takes at most {mebibytes} MiB; send less"))
}

fn object(bytes: &[u8], warnings: &mut Vec<Problem>) -> Result<Value, Refusal> {
    if bytes.len() > limits::REQUEST_BYTES {
        return Err(too_large());
    }
    let invalid = |problem: Problem| Refusal { error: "Invalid JSON".to_owned(), details: vec![problem] };
    let root = Pointer::root();
    let text = text::decode(bytes).map_err(invalid)?;
    let mut value = json::parse(text::unwrap(&text, warnings), &root, warnings).map_err(invalid)?;
    while let Value::String(inner) = &value
        && inner.trim_start().starts_with(['{', '"', '`'])
    {
        warnings.push(Problem::general("the JSON was encoded as a string, and was decoded again"));
        value = json::parse(text::unwrap(inner, warnings), &root, warnings).map_err(invalid)?;
    }
    if !json::is_object(&value) {
        let found = json::describe(&value);
        let example = r#"{"type":"confirm","options":["Yes","No"]}"#;
        return Err(invalid(Problem::general(format!("must be one JSON object, such as {example}, not {found}"))));
    }
    Ok(value)
}

/// Checks a request that is JSON already.
pub fn request_from(value: Value) -> Result<Intake, Refusal> {
    conform(value, Vec::new())
}

/// Visits all that may name a file or hold a chart: a request or a patch itself, and each of its nodes.
pub fn visit<E>(
    value: &mut Value,
    at: &Pointer,
    visitor: &mut dyn FnMut(&mut Value, &Pointer) -> Result<(), E>,
) -> Result<(), E> {
    if value.is_object() {
        visitor(value, at)?;
    }
    for key in ["content", "children"] {
        for (index, node) in value.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().enumerate() {
            visit(node, &at.key(key).index(index), visitor)?;
        }
    }
    Ok(())
}

fn conform(mut value: Value, warnings: Vec<Problem>) -> Result<Intake, Refusal> {
    let Ok(()) = visit(&mut value, &Pointer::root(), &mut |chart, _| {
        points::spread(chart);
        Ok::<(), std::convert::Infallible>(())
    });
    let report = shape::conform(&mut value, &SCHEMA, warnings);
    let (mut problems, mut warnings) = (report.problems, report.warnings);
    let type_path = Pointer::root().key("type");
    let type_problem = problems.iter().any(|problem| problem.path == type_path);

    // What did not fit the schema was replaced by a stand-in, so that the deeper checks can report too.
    let request = Request::deserialize(&value);
    match &request {
        Ok(request) if !type_problem => {
            let mut check = Check::default();
            request.check(&mut check);
            check.problems.retain(|found| !report.replaced.iter().any(|place| place.holds(&found.path)));
            problems.append(&mut check.problems);
            warnings.append(&mut check.warnings);
        }
        Err(error) if problems.is_empty() => problems.push(Problem::general(error.to_string())),
        Ok(_) | Err(_) => {}
    }
    match request {
        Ok(request) if problems.is_empty() => Ok(Intake { request, warnings: shorten(warnings, limits::WARNINGS) }),
        _ => {
            let error = match value["type"].as_str() {
                _ if report.missing.contains(&type_path) => "type is required".to_owned(),
                Some("custom") if !type_problem => "Invalid custom schema".to_owned(),
                Some(name) if !type_problem => format!("Invalid {name} request"),
                _ => "Unknown type".to_owned(),
            };
            Err(Refusal { error, details: shorten(problems, limits::PROBLEMS) })
        }
    }
}

fn shorten(mut problems: Vec<Problem>, most: usize) -> Vec<Problem> {
    if problems.len() > most {
        problems.truncate(most);
        problems.push(Problem::general(format!("there are more; only the first {most} are listed")));
    }
    problems
}
