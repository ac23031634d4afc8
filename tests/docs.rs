//! The requests in the manual are real ones.

use std::path::Path;

use crate::support::*;

#[test]
fn every_request_in_the_docs_is_valid_as_it_stands() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let pages = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut requests = 0;
    for page in pages.filter(|page| page.is_file()) {
        let text = std::fs::read_to_string(&page).unwrap();
        for block in text.split("```json\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            let value: Value =
                serde_json::from_str(block).unwrap_or_else(|error| panic!("{}: {error}\n{block}", page.display()));
            if value.get("type").is_some() && value.get("id").is_none() {
                let warnings = shared::intake::request(block.as_bytes()).map(|intake| intake.warnings);
                assert_eq!(warnings, Ok(Vec::new()), "{}", page.display());
                requests += 1;
            }
        }
    }
    assert!(requests >= 8, "only {requests} requests were found");
}
