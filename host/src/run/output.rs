//! What a command's output says of its progress. Memory stays the same however much it prints.

use std::collections::VecDeque;

use serde_json::{Value, json};
use shared::prepare::log;

const LINES: usize = 100;
const LINE_BYTES: usize = 500;
const STEPS: usize = 30;

#[derive(Default)]
pub struct Output {
    lines: VecDeque<Vec<u8>>,
    /// For stdout and stderr: the line that is being written, and whether a carriage return has ended it.
    open: [(Vec<u8>, bool); 2],
    percent: Option<f64>,
    steps: Vec<String>,
    /// The step that is running.
    step: Option<usize>,
    /// The steps were all named ahead, so they say how far the work is.
    planned: bool,
}

/// The last `45%` or `3/10` in a line that stands by itself, and so is no part of a date, a path or an address.
fn percent_in(line: &str) -> Option<f64> {
    let words = line
        .rsplit(|letter: char| letter.is_whitespace() || "[]()|,".contains(letter))
        .map(|word| word.trim_end_matches([':', '.', ';']));
    let number = |text: &str| {
        text.parse::<f64>().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
    };
    let percent = words.clone().find_map(|word| {
        number(word.strip_suffix('%')?.rsplit([':', '=', '：']).next()?).filter(|percent| *percent <= 100.0)
    });
    percent.or_else(|| {
        words.filter_map(|word| word.split_once('/')).find_map(|(done, all)| {
            let (done, all) = (number(done)?, number(all).filter(|_| !all.starts_with('0'))?);
            (done <= all).then(|| 100.0 * done / all)
        })
    })
}

impl Output {
    pub fn hear(&mut self, stream: usize, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let end = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
            let (line, returned) = &mut self.open[stream];
            // A progress bar goes back to the start of its line, and writes over it.
            if end > 0 && std::mem::take(returned) {
                line.clear();
            }
            line.extend_from_slice(&bytes[..end.min(LINE_BYTES - line.len())]);
            *returned |= bytes.get(end) == Some(&b'\r');
            if bytes.get(end) == Some(&b'\n') {
                let mut spare =
                    if self.lines.len() == LINES { self.lines.pop_front() } else { None }.unwrap_or_default();
                spare.clear();
                let (line, _) = std::mem::replace(&mut self.open[stream], (spare, false));
                if !self.marker(&line) {
                    self.read_percent(&line);
                    self.lines.push_back(line);
                }
            }
            bytes = bytes.get(end + 1..).unwrap_or_default();
        }
    }

    fn read_percent(&mut self, line: &[u8]) {
        if memchr::memchr2(b'%', b'/', line).is_some() {
            let text = String::from_utf8_lossy(line);
            self.percent =
                percent_in(&if text.contains('\u{1b}') { log::plain(&text).into() } else { text }).or(self.percent);
        }
    }

    /// Returns whether the line was one.
    fn marker(&mut self, line: &[u8]) -> bool {
        let text = |marker: &[u8]| line.strip_prefix(marker).map(|rest| log::plain(&String::from_utf8_lossy(rest)));
        if let Some(names) = text(b"::steps ") {
            self.steps = names
                .split(',')
                .map(|name| name.trim().to_owned())
                .filter(|name| !name.is_empty())
                .take(STEPS)
                .collect();
            (self.step, self.planned) = (None, true);
        } else if let Some(name) = text(b"::step ") {
            let (name, next) = (name.trim(), self.step.map_or(0, |step| step + 1));
            let known = self.steps.iter().skip(next).position(|own| own == name).map(|ahead| next + ahead);
            if known.is_none() {
                self.steps.insert(next, name.to_owned());
            }
            // Of very many, the oldest go.
            let gone = self.steps.drain(..self.steps.len().saturating_sub(STEPS).min(next)).count();
            (self.step, self.percent) = (Some(known.unwrap_or(next) - gone), None);
        } else {
            return false;
        }
        true
    }

    /// With planned steps, a percent in the output is of the step that is running.
    pub fn percent(&mut self) -> Option<f64> {
        self.open.clone().iter().for_each(|(line, _)| self.read_percent(line));
        let step = self.step.filter(|_| self.planned);
        step.map(|step| (100.0 * step as f64 + self.percent.unwrap_or(0.0)) / self.steps.len() as f64).or(self.percent)
    }

    /// `current` is the status of the step that was reached.
    pub fn steps(&self, current: &str) -> Value {
        let step = |(index, label): (usize, &String)| {
            let status = if Some(index) == self.step {
                current
            } else if Some(index) < self.step {
                "completed"
            } else {
                "pending"
            };
            json!({"label": label, "status": status})
        };
        self.steps.iter().enumerate().map(step).collect()
    }

    pub fn tail(&self) -> String {
        let open = self.open.iter().map(|(line, _)| line).filter(|line| !line.is_empty());
        self.lines.iter().chain(open).map(|line| String::from_utf8_lossy(line)).collect::<Vec<_>>().join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percent_is_only_what_stands_by_itself() {
        let cases = [
            ("[ 45%] Building", Some(45.0)),
            ("Receiving objects:  12.5% (1/8), done.", Some(12.5)),
            ("Step 3/10: test", Some(30.0)),
            ("progress=7%", Some(7.0)),
            ("on 3/10/2026 in src/1/2 at a%20b, up 250%, 11/10, 1/0, 03/04, nan%", None),
        ];
        cases.into_iter().for_each(|(line, percent)| assert_eq!(percent_in(line), percent, "{line}"));
    }

    #[test]
    fn steps_bars_and_split_writes_are_followed() {
        let mut output = Output::default();
        for (stream, bytes) in
            [(0, "::steps A, B\n::st"), (1, "warn\r\n"), (0, "ep B\n10%\r\u{1b}[32m5"), (0, "0%\u{1b}[0m")]
        {
            output.hear(stream, bytes.as_bytes());
        }
        assert_eq!((output.percent(), log::plain(&output.tail()).as_str()), (Some(75.0), "warn\n50%"));
        assert_eq!(
            output.steps("running"),
            json!([{"label": "A", "status": "completed"}, {"label": "B", "status": "running"}])
        );
    }

    #[test]
    fn endless_output_is_kept_within_bounds() {
        let mut output = Output::default();
        (0..1_000).for_each(|line| output.hear(0, format!("::step {line}\n{}\n", "é".repeat(line)).as_bytes()));
        assert!(
            output.tail().len() <= LINES * (LINE_BYTES + 1) && output.steps("running")[STEPS - 1]["label"] == "999"
        );
    }
}
