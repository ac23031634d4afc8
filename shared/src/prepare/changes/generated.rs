//! Which files a program wrote. A review folds those.

use super::rounds::numbered;
use crate::patch::File;

const NAMES: [&str; 6] =
    ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "packages.lock.json", "go.sum", "Package.resolved"];
const ENDINGS: [&str; 10] =
    [".lock", ".lockfile", ".lock.hcl", ".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", "_pb2.py", ".g.dart"];
/// A mark counts in so many of a file's first lines.
const HEAD_LINES: usize = 5;

pub(super) fn is_generated(file: &File<'_>) -> bool {
    let name = file.path().rsplit('/').next().unwrap_or_default();
    let is_mark =
        |line: &str| line.contains("@generated") || (line.contains("generated") && line.contains("DO NOT EDIT"));
    let mut head = numbered(file).take_while(|(_, numbers, _)| numbers.new <= HEAD_LINES);
    NAMES.contains(&name) || ENDINGS.iter().any(|ending| name.ends_with(ending)) || head.any(|(.., line)| is_mark(line))
}
