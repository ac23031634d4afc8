//! A whole dialog as rows. Only its body scrolls: its title, its warnings and its buttons stay in view.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use shared::answering::{Millis, Step};
use shared::node::{Alert, Level};
use shared::prepare;
use shared::screen::{Button, Emblem, Manner, Screen, Severity};
use shared::widget::{Layout, LayoutStyle, Widget};
use shared::words::{clock, fill, grouped};

use super::controls::{Controls, Scroll};
use super::dialog::Dialog;
use super::documents::Writer;
use super::fields::Fields;
use super::text::{self, ACCENT, BOLD, ERROR, MUTED, PLAIN, Row, Text, WARNING};
use super::tty::Size;

const TITLE_ROWS: usize = 2;
/// Of the note, or of the feedback, around its cursor.
const ENTRY_ROWS: usize = 4;
const LEAST_BODY_ROWS: usize = 2;
const LEAST_WIDTH: usize = 24;

type Block = Rc<[Row]>;

/// What the session adds to a dialog.
pub struct Around<'session> {
    /// Where a browser shows it.
    pub link: &'session str,
    pub keys: &'session str,
    /// How many other questions wait.
    pub others: usize,
}

#[derive(Default)]
pub struct Frame {
    /// The body's first row in view.
    top: usize,
    /// What `blocks` were made of. A long text is wrapped only when either changes.
    wrapped: Option<(Arc<Screen>, usize)>,
    /// By their widget's address in that screen.
    blocks: HashMap<*const Widget, Block>,
    needs_browser: bool,
}

impl Frame {
    /// None if the terminal is too small for what must be in view.
    pub fn rows(
        &mut self,
        dialog: &Dialog,
        controls: &mut Controls,
        around: Around<'_>,
        Size { width, height }: Size,
        now: Millis,
    ) -> Option<Vec<Row>> {
        if width < LEAST_WIDTH {
            return None;
        }
        let screen = &dialog.shown.screen;
        if !self.wrapped.as_ref().is_some_and(|(old, at)| Arc::ptr_eq(old, screen) && *at == width) {
            self.wrapped = Some((Arc::clone(screen), width));
            self.blocks.clear();
            self.needs_browser = prepare::is_more_than_text(screen);
        }
        let writer = Writer { words: dialog.words(), width, is_consent: screen.manner == Manner::Consent };
        let appearance = controls.appearance(dialog, now);
        let fields =
            Fields { writer, dialog, cursor: &controls.cursor, appearance: &appearance, errors: dialog.errors() };

        let mut body: Vec<Block> = screen.message.iter().map(|text| writer.paragraph(text, PLAIN).into()).collect();
        self.add_widgets(&screen.widgets, &fields, &mut body);
        let has_marks = body.iter().flat_map(|block| block.iter()).any(|row| row.has_mark);
        let mut head = vec![byline(dialog, around.others, writer, now)];
        let mut cut = pin(vec![title(screen, writer)], TITLE_ROWS, width, &mut head);
        cut.extend(pin(self.warnings(dialog, has_marks, around.link, writer), height / 3, width, &mut head));
        body.splice(..0, (!cut.is_empty()).then(|| cut.into()));
        let foot = [entries(&fields), fields.foot(around.keys)].concat();

        let total: usize = body.iter().map(|block| block.len()).sum();
        let room =
            height.checked_sub(head.len() + foot.len() + 2).filter(|room| *room >= LEAST_BODY_ROWS.min(total))?;
        let all = || body.iter().flat_map(|block| block.iter());
        for scroll in controls.scrolls.drain(..) {
            self.top = scrolled(scroll, self.top, room, all()).min(total.saturating_sub(room));
        }
        self.top = self.top.min(total.saturating_sub(room));
        let edge = |count: usize, phrase: &str| match count {
            0 => Row::default(),
            _ => writer.text().add(&fill(phrase, grouped(count)), WARNING).first_row(width),
        };
        head.push(edge(self.top, writer.words.rows_above));
        head.extend(all().skip(self.top).take(room).cloned());
        head.extend((total > 0).then(|| edge(total.saturating_sub(self.top + room), writer.words.rows_below)));
        Some([head, foot].concat())
    }

    fn add_widgets(&mut self, widgets: &[Widget], fields: &Fields<'_>, body: &mut Vec<Block>) {
        for widget in widgets {
            let block = match widget {
                Widget::Layout(layout) => {
                    self.add_layout(layout, fields, body);
                    continue;
                }
                Widget::Field(field) => fields.field(field).into(),
                _ => Rc::clone(self.blocks.entry(widget).or_insert_with(|| fields.writer.widget(widget).into())),
            };
            add_block(block, body);
        }
    }

    /// All is in one column, and nothing is shut.
    fn add_layout(&mut self, Layout { style, children }: &Layout, fields: &Fields<'_>, body: &mut Vec<Block>) {
        let (screen, draft, writer) = (&fields.dialog.shown.screen, &fields.dialog.shown.draft, fields.writer);
        let heading = |title: &str| writer.paragraph(title, BOLD.patch(ACCENT)).into();
        match style {
            LayoutStyle::Section { title: Some(title) }
            | LayoutStyle::Collapsed { title: Some(title) }
            | LayoutStyle::Disclosure { title } => add_block(heading(title), body),
            LayoutStyle::When(_) => {
                let first = Widget::all(children.iter()).into_iter().find_map(Widget::field);
                if first.is_some_and(|field| screen.hidden_fields(draft).contains(field.id())) {
                    return;
                }
            }
            LayoutStyle::Page { index, .. } if screen.page(draft) != Some(*index) => return,
            LayoutStyle::Page { index, title } => {
                let pages = screen.pages(draft);
                let place = pages.iter().take_while(|page| *page <= index).count();
                add_block(heading(&format!("{place}/{} {}", pages.len(), title.as_deref().unwrap_or_default())), body);
            }
            LayoutStyle::Previews { field_id, options } => {
                self.add_widgets(&children[..1], fields, body);
                let Some(entry) = screen.field(field_id).map(|field| field.shown(draft)) else { return };
                for (option, preview) in options.iter().zip(children[1..].chunks(1)) {
                    if writer.is_consent || entry.text() == option.id || entry.options().contains(&option.id) {
                        add_block(heading(&option.label), body);
                        self.add_widgets(preview, fields, body);
                    }
                }
                return;
            }
            _ => {}
        }
        self.add_widgets(children, fields, body);
    }

    fn warnings(&self, dialog: &Dialog, has_marks: bool, link: &str, writer: Writer) -> Vec<Text> {
        let (screen, words) = (&dialog.shown.screen, writer.words);
        let goes_back = if screen.buttons.iter().any(Button::is_bare_consent) { words.stale_goes_back } else { "" };
        let own = [
            self.needs_browser.then(|| (format!("{}\n{link}", words.needs_browser), Level::Info)),
            dialog.shown.status.stale.then(|| (format!("{} {goes_back}", words.stale), Level::Error)),
            (writer.is_consent && (has_marks || screen.hides_something()))
                .then(|| (words.hidden_characters.to_owned(), Level::Warning)),
        ];
        let own = own.into_iter().flatten().map(|(value, level)| writer.alert(&Alert { value, level }));
        own.chain(screen.warnings.iter().map(|alert| writer.alert(alert))).collect()
    }
}

fn add_block(block: Block, body: &mut Vec<Block>) {
    if !block.is_empty() {
        body.extend((!body.is_empty()).then(|| Block::from([Row::default()])));
        body.push(block);
    }
}

/// Adds texts to the head, whole if they fit in `room`. Otherwise it gets a row of each, and they are given back whole,
/// for the body.
fn pin(texts: Vec<Text>, room: usize, width: usize, head: &mut Vec<Row>) -> Vec<Row> {
    let whole: Vec<Row> = texts.iter().cloned().flat_map(|text| text.rows(width)).collect();
    if whole.len() <= room {
        head.extend(whole);
        return Vec::new();
    }
    head.extend(texts.into_iter().map(|text| text.first_row(width)));
    whole
}

fn byline(dialog: &Dialog, others: usize, writer: Writer, now: Millis) -> Row {
    let (shown, words) = (&dialog.shown, writer.words);
    let others = Some(others).filter(|count| *count > 0).map(|count| fill(words.more_waiting, count));
    let left = dialog.deadline.map(|at| fill(words.closes_in, clock(at.saturating_sub(now).div_ceil(1000))));
    let whose = Some(shown.asker.with_branch(shown.branch.as_deref(), words)).filter(|whose| !whose.is_empty());
    let parts: Vec<String> = [whose, others, left].into_iter().flatten().collect();
    Row::rule(&parts.join(" ── "), writer.width, words)
}

fn title(screen: &Screen, writer: Writer) -> Text {
    let words = writer.words;
    let (word, style) = match screen.emblem {
        Some(Emblem::Risk(Severity::Low)) => (words.risk_low, ACCENT),
        Some(Emblem::Risk(Severity::Medium)) => (words.risk_medium, WARNING),
        Some(Emblem::Risk(Severity::High)) => (words.risk_high, ERROR),
        Some(Emblem::Risk(Severity::Critical)) => (words.risk_critical, ERROR),
        Some(Emblem::Notice(level)) => text::of_level(level, words),
        Some(Emblem::Waiting | Emblem::Permission) | None => return writer.text().add(&screen.title, BOLD),
    };
    writer.text().add(word, style.patch(BOLD)).add(" · ", MUTED).add(&screen.title, BOLD)
}

fn entries(fields: &Fields<'_>) -> Vec<Row> {
    let screen = &fields.dialog.shown.screen;
    let mut rows = Vec::new();
    for widget in &screen.pinned {
        rows.extend(match widget {
            Widget::Field(field) => around_caret(fields.field(field)),
            Widget::Grant(_) if fields.appearance.step == Step::Ended => Vec::new(),
            Widget::Grant(grant) => fields.grant(grant),
            _ => fields.writer.widget(widget),
        });
    }
    if screen.takes_note {
        rows.extend(around_caret(fields.note()));
    }
    rows
}

fn around_caret(rows: Vec<Row>) -> Vec<Row> {
    let end = rows.iter().position(|row| row.caret.is_some()).map_or(rows.len(), |caret| caret + 1);
    rows.into_iter().skip(end.saturating_sub(ENTRY_ROWS)).take(ENTRY_ROWS).collect()
}

fn scrolled<'body>(scroll: Scroll, top: usize, room: usize, rows: impl Iterator<Item = &'body Row>) -> usize {
    let mut rows = rows.enumerate();
    match scroll {
        Scroll::Rows(count) => top.saturating_add_signed(count),
        Scroll::Pages(count) => top.saturating_add_signed(count * (room as isize - 1).max(1)),
        // With the label above it, and an error below.
        Scroll::ToCursor => rows.find(|(_, row)| row.caret.is_some()).map_or(top, |(at, _)| {
            let margin = usize::from(room > 2);
            top.min(at.saturating_sub(margin)).max((at + 1 + margin).saturating_sub(room))
        }),
        Scroll::Landmark { is_forward } => {
            let mut landmarks = rows.filter(|(_, row)| row.is_landmark).map(|(at, _)| at);
            if is_forward { landmarks.find(|at| *at > top) } else { landmarks.take_while(|at| *at < top).last() }
                .unwrap_or(top)
        }
    }
}
