//! What a command's output says of its progress. Memory stays the same however much it prints.
//!
//! The output is any bytes, and a long line is cut anywhere. So lines are read lossily here, and never refused.

use std::collections::VecDeque;

use shared::node::{Step, StepStatus};
use shared::prepare::log;

use super::progress::percent_in;

const MAX_LINES: usize = 100;
const MAX_LINE_BYTES: usize = 500;
const MAX_STEPS: usize = 30;

#[derive(Clone, Copy)]
pub(super) enum Stream {
    Stdout,
    Stderr,
}

#[derive(Default)]
pub(super) struct OutputTracker {
    /// The last finished lines, of both streams.
    lines: VecDeque<Vec<u8>>,
    /// One for each `Stream`.
    open_lines: [OpenLine; 2],
    percent: Option<f64>,
    steps: Vec<String>,
    current_step: Option<usize>,
    /// The steps were all named ahead, so they say how far the work is.
    steps_are_planned: bool,
}

/// A line that no line feed has ended yet.
#[derive(Default)]
struct OpenLine {
    bytes: Vec<u8>,
    after_carriage_return: bool,
}

impl OpenLine {
    fn append(&mut self, text: &[u8]) {
        // A progress bar goes back to the start of its line, and writes over it.
        if self.after_carriage_return && !text.is_empty() {
            self.after_carriage_return = false;
            self.bytes.clear();
        }
        let room = MAX_LINE_BYTES - self.bytes.len();
        self.bytes.extend_from_slice(&text[..text.len().min(room)]);
    }
}

impl OutputTracker {
    pub fn push(&mut self, stream: Stream, mut bytes: &[u8]) {
        while let Some(end) = memchr::memchr2(b'\n', b'\r', bytes) {
            let open_line = &mut self.open_lines[stream as usize];
            open_line.append(&bytes[..end]);
            if bytes[end] == b'\r' {
                open_line.after_carriage_return = true;
                self.percent = percent_in(&open_line.bytes).or(self.percent);
            } else {
                self.finish_line(stream);
            }
            bytes = &bytes[end + 1..];
        }
        self.open_lines[stream as usize].append(bytes);
    }

    fn finish_line(&mut self, stream: Stream) {
        let line = std::mem::take(&mut self.open_lines[stream as usize]).bytes;
        if let Some(names) = line.strip_prefix(b"::steps ") {
            self.plan_steps(&plain_text(names));
        } else if let Some(name) = line.strip_prefix(b"::step ") {
            self.start_step(plain_text(name).trim());
        } else {
            // A full bar was that of a part of the work, if more follows. A planned step has its own end.
            let holds = |percent: &f64| *percent < 100.0 || self.steps_are_planned || line.is_empty();
            self.percent = percent_in(&line).or(self.percent.filter(holds));
            self.lines.push_back(line);
        }
        if self.lines.len() > MAX_LINES
            && let Some(mut oldest) = self.lines.pop_front()
        {
            // The next line takes over the buffer, so that fast output costs no allocation for each line.
            oldest.clear();
            self.open_lines[stream as usize].bytes = oldest;
        }
    }

    fn plan_steps(&mut self, names: &str) {
        let names = names.split(',').map(str::trim).filter(|name| !name.is_empty());
        self.steps = names.take(MAX_STEPS).map(str::to_owned).collect();
        self.current_step = None;
        self.steps_are_planned = true;
    }

    /// Goes on to the step of this name that lies ahead, or else to a new one.
    fn start_step(&mut self, name: &str) {
        let next = self.current_step.map_or(0, |step| step + 1);
        let index = match self.steps.iter().skip(next).position(|step| step == name) {
            Some(distance) => next + distance,
            None => {
                self.steps.insert(next, name.to_owned());
                next
            }
        };
        // Of too many steps, the oldest finished ones go.
        let surplus = self.steps.len().saturating_sub(MAX_STEPS).min(next);
        self.steps.drain(..surplus);
        self.current_step = Some(index - surplus);
        self.percent = None;
    }

    /// How far the whole job is.
    pub fn percent(&mut self) -> Option<f64> {
        // A progress bar never ends its line, so the open lines are read too.
        for open_line in &self.open_lines {
            self.percent = percent_in(&open_line.bytes).or(self.percent);
        }
        match self.current_step {
            // With planned steps, a percent in the output is of the step that is running.
            Some(step) if self.steps_are_planned => {
                Some((100.0 * step as f64 + self.percent.unwrap_or(0.0)) / self.steps.len() as f64)
            }
            Some(_) | None => self.percent,
        }
    }

    /// `current_status` is the status of the step that was reached.
    pub fn steps(&self, current_status: StepStatus) -> Vec<Step> {
        let mut steps = Vec::new();
        for (index, label) in self.steps.iter().enumerate() {
            let status = match self.current_step {
                Some(current) if index < current => StepStatus::Completed,
                Some(current) if index == current => current_status,
                Some(_) | None => StepStatus::Pending,
            };
            steps.push(Step { id: None, label: label.clone(), status });
        }
        steps
    }

    /// The last lines, with their colour codes.
    pub fn tail(&self) -> String {
        let open_lines = self.open_lines.iter().map(|line| &line.bytes).filter(|bytes| !bytes.is_empty());
        self.lines.iter().chain(open_lines).map(|line| String::from_utf8_lossy(line)).collect::<Vec<_>>().join("\n")
    }
}

/// Text without its colour codes.
fn plain_text(bytes: &[u8]) -> String {
    log::plain(&String::from_utf8_lossy(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_that_is_full_no_longer_counts_once_the_command_goes_on() {
        let mut output = OutputTracker::default();
        output.push(Stream::Stderr, b"Downloading 40%\rCompiling a\n");
        assert_eq!(output.percent(), Some(40.0));
        output.push(Stream::Stderr, b"Downloading 100%\n");
        assert_eq!(output.percent(), Some(100.0));
        output.push(Stream::Stdout, b"Unpacking\n");
        assert_eq!(output.percent(), None);
    }

    #[test]
    fn steps_bars_and_split_writes_are_followed() {
        let mut output = OutputTracker::default();
        output.push(Stream::Stdout, b"::steps A, B\n::st");
        output.push(Stream::Stderr, b"warn\r\n");
        output.push(Stream::Stdout, b"ep B\n10%\r\x1b[32m5");
        output.push(Stream::Stdout, b"0%\x1b[0m");
        assert_eq!(output.percent(), Some(75.0));
        assert_eq!(log::plain(&output.tail()), "warn\n50%");
        let step = |label: &str, status| Step { id: None, label: label.to_owned(), status };
        assert_eq!(
            output.steps(StepStatus::Running),
            [step("A", StepStatus::Completed), step("B", StepStatus::Running)]
        );
    }

    #[test]
    fn endless_output_is_kept_within_bounds() {
        let mut output = OutputTracker::default();
        for line in 0..1_000 {
            output.push(Stream::Stdout, format!("::step {line}\n{}\n", "é".repeat(line)).as_bytes());
        }
        assert!(output.tail().len() <= MAX_LINES * (MAX_LINE_BYTES + 1));
        assert_eq!(output.steps(StepStatus::Running)[MAX_STEPS - 1].label, "999");
    }
}
