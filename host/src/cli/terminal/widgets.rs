//! The widgets that only show something, as rows.

use shared::node::{Alert, BadgeVariant, Level, Pair, Pairs, Step, StepStatus, Table};
use shared::widget::{Address, Command, Progress, Widget};
use shared::words::fill;

use super::documents::Writer;
use super::text::{self, ACCENT, BOLD, ERROR, MUTED, PLAIN, Row, SUCCESS, Text, WARNING};

const BAR_COLUMNS: usize = 30;
const COLUMN_GAP: usize = 2;

#[deny(clippy::wildcard_enum_match_arm)]
impl Writer {
    /// What holds a value, or other widgets, has no rows here.
    pub fn widget(self, widget: &Widget) -> Vec<Row> {
        let words = self.words;
        let missing = |what: &str| self.paragraph(&fill(words.not_in_terminal, what), WARNING);
        match widget {
            Widget::Text(text) => self.paragraph(&text.value, PLAIN),
            Widget::Heading(heading) => self.paragraph(&heading.value, BOLD),
            Widget::Divider => vec![Row::rule("", self.width, words)],
            Widget::Alert(alert) => self.alert(alert).rows(self.width),
            Widget::Badge(badge) => {
                let style = match badge.variant {
                    BadgeVariant::Default => PLAIN,
                    BadgeVariant::Success => SUCCESS,
                    BadgeVariant::Warning => WARNING,
                    BadgeVariant::Error => ERROR,
                };
                self.paragraph(&format!("[{}]", badge.value), style)
            }
            Widget::Code(code) => self.code(&code.value, PLAIN),
            Widget::Pairs(pairs) | Widget::Evidence(pairs) => self.pairs(pairs),
            Widget::Progress(progress) => self.progress(progress),
            Widget::Steps(steps) => steps.iter().flat_map(|step| self.step(step)).collect(),
            Widget::Table(table) if !table.source.upload.is_given() => self.table(table),
            Widget::Document(document) => self.document(document),
            Widget::Command(command) => self.command(command),
            Widget::Address(Address { before, host, after }) => {
                self.text().add(before, MUTED).add(host, BOLD).add(after, PLAIN).gutter().rows(self.width)
            }
            Widget::Table(_) | Widget::Rows(_) => missing(words.show_table),
            Widget::Chart(_) => missing(words.show_chart),
            Widget::Image(_) | Widget::Visual(_) | Widget::Rendered(_) => missing(words.picture),
            Widget::Launch(_) => missing(words.title_live),
            Widget::Field(_) | Widget::Layout(_) | Widget::Grant(_) => Vec::new(),
        }
    }

    pub fn alert(self, Alert { value, level }: &Alert) -> Text {
        let (word, style) = text::of_level(*level, self.words);
        // In what is to be approved, it tells of a danger and not of a failure.
        let word = if self.is_consent && *level == Level::Error { self.words.caution } else { word };
        self.text().add(&format!("{word}: "), style.patch(BOLD)).add(value, style).hanging("  ", PLAIN)
    }

    fn pairs(self, Pairs { items }: &Pairs) -> Vec<Row> {
        let keys: Vec<Text> = items.iter().map(|pair| self.text().add(&pair.key, MUTED)).collect();
        let widest = keys.iter().map(Text::width).filter(|width| *width <= self.width / 3).max().unwrap_or(0);
        let rows_of = |(key, value): (Text, &String)| {
            let gap = if widest == 0 && key.width() == 0 { 0 } else { widest.saturating_sub(key.width()) + COLUMN_GAP };
            // So that a line of one value never passes for the next pair.
            key.pad(gap).add(value, PLAIN).hanging("  │ ", MUTED).rows(self.width)
        };
        keys.into_iter().zip(items.iter().map(|pair| &pair.value)).flat_map(rows_of).collect()
    }

    fn progress(self, Progress { percent, label, .. }: &Progress) -> Vec<Row> {
        let columns = BAR_COLUMNS.min(self.width / 2);
        let filled = percent.map_or(0, |percent| (percent.0.clamp(0.0, 100.0) / 100.0 * columns as f64) as usize);
        let figure = percent.map(|percent| format!(" {}%", percent.0 as u8)).unwrap_or_default();
        let bar = self.text().add(&"█".repeat(filled), ACCENT).add(&"░".repeat(columns - filled), MUTED);
        bar.add(&figure, PLAIN).pad(1).add(label.as_deref().unwrap_or_default(), PLAIN).rows(self.width)
    }

    fn step(self, Step { label, status, .. }: &Step) -> Vec<Row> {
        let (sign, style) = match status {
            StepStatus::Pending => ("· ", MUTED),
            StepStatus::Running => ("▸ ", ACCENT),
            StepStatus::Completed => ("✓ ", SUCCESS),
            StepStatus::Failed => ("✗ ", ERROR),
        };
        self.text().add(sign, style).add(label, PLAIN).hanging("  ", PLAIN).rows(self.width)
    }

    fn command(self, Command { text, parts, .. }: &Command) -> Vec<Row> {
        let mut rows = self.code(text, BOLD);
        for (part, rule) in parts.iter().filter_map(|part| Some((&part.text, part.rule.as_ref()?))) {
            let line =
                self.text().add("✓ ", SUCCESS).add(part, MUTED).pad(2).add(&fill(self.words.covered, rule), MUTED);
            rows.extend(line.hanging("  ", PLAIN).rows(self.width));
        }
        rows
    }

    /// One that is too wide has each of its rows as a list, since no cell is cut.
    fn table(self, Table { columns, rows, .. }: &Table) -> Vec<Row> {
        let cells = |row: &Vec<String>, style| row.iter().map(|cell| self.text().add(cell, style)).collect();
        let grid: Vec<Vec<Text>> =
            [cells(columns, BOLD)].into_iter().chain(rows.iter().map(|row| cells(row, PLAIN))).collect();
        let width_of =
            |column: usize| grid.iter().filter_map(|row| row.get(column)).map(Text::width).max().unwrap_or(0);
        let widths: Vec<usize> = (0..columns.len()).map(|column| width_of(column) + COLUMN_GAP).collect();
        let fits = widths.iter().sum::<usize>() <= self.width && grid.iter().flatten().all(Text::has_one_line);
        if fits || rows.is_empty() {
            let in_line = |line: Text, (cell, width): (Text, &usize)| {
                let gap = width.saturating_sub(cell.width());
                line.join(cell).pad(gap)
            };
            return grid
                .into_iter()
                .flat_map(|row| row.into_iter().zip(&widths).fold(self.text(), in_line).rows(self.width))
                .collect();
        }
        let as_list = |(index, row): (usize, &Vec<String>)| {
            let pair = |(key, value): (&String, &String)| Pair { key: key.clone(), value: value.clone() };
            let pairs = Pairs { items: columns.iter().zip(row).map(pair).collect() };
            [vec![Row::rule(&fill(self.words.row, index + 1), self.width, self.words)], self.pairs(&pairs)].concat()
        };
        rows.iter().enumerate().flat_map(as_list).collect()
    }
}
