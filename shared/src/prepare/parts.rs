//! A long text becomes HTML a part at a time, as the page comes near it. The cost is that of what the person looks at.
//!
//! A placeholder keeps the room of what is not written yet. Its `data-part` names the text by its digest, so a page
//! never gets a part of another text than the one that it shows.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{Add, AddAssign, Range};

use serde_json::{Value, json};

use crate::protocol::review::{ReviewQuery, Spot};
use crate::widget::Rendered;

/// How much work goes into a whole screen before it shows, and into each part that is asked for.
const SCREEN_WORK: usize = 12 * 1024;
const PART_WORK: usize = 4 * 1024;
/// With more to come than this many parts hold, each placeholder stands for several.
const MOST_PLACEHOLDERS: usize = 250;
/// So that all of them together stay below the 33 million pixels that a browser can scroll.
const TALLEST_PLACEHOLDER: usize = 100_000;
/// No window is this tall.
const TALL: usize = 3_000;

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    /// About how many pixels it takes.
    pub(super) height: usize,
    /// To write and draw it, in bytes of code that could be coloured in that time.
    pub(super) work: usize,
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { height: self.height + other.height, work: self.work + other.work }
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// Names one of a text's lists of items, such as its files or its hunks.
pub(super) type List = usize;

pub(super) trait LongText: Send + Sync {
    /// What tells it from another text.
    fn source(&self) -> &str;

    /// With all that the item holds. None if there is no such item.
    fn size(&self, list: List, index: usize) -> Option<Size>;

    /// Writes an item, and spends the work of it. The items that it holds go through `Html::push_items`.
    fn write(&self, list: List, index: usize, html: &mut Html<'_>);

    /// This and those below answer the `ReviewQuery` of their name. Each gives None for what is not under review.
    fn locate(&self, _spot: Spot) -> Option<Vec<(List, usize)>> {
        None
    }

    fn find(&self, _lowercase: &str) -> Option<Vec<Spot>> {
        None
    }

    fn lines(&self, _first: Spot, _last: usize) -> Option<String> {
        None
    }

    fn context(&self, _from: Spot, _end: usize) -> Option<String> {
        None
    }
}

pub(super) struct Html<'text> {
    text: &'text dyn LongText,
    digest: u64,
    written: String,
    work_left: usize,
    /// It is for a placeholder, and so has no say in the size of the window.
    pub(super) is_part: bool,
}

impl Html<'_> {
    pub(super) fn push(&mut self, html: &str) {
        self.written += html;
    }

    pub(super) fn spend(&mut self, work: usize) {
        self.work_left = self.work_left.saturating_sub(work);
    }

    /// Writes as many as there is work left for, and placeholders for the rest.
    pub(super) fn push_items(&mut self, list: List, mut items: Range<usize>) {
        let text = self.text;
        while self.work_left > 0
            && let Some(index) = items.next()
        {
            text.write(list, index, self);
        }
        self.push_placeholders(list, items);
    }

    pub(super) fn push_placeholders(&mut self, list: List, items: Range<usize>) {
        let most_work = PART_WORK.max(self.size_of(list, items.clone()).work / MOST_PLACEHOLDERS);
        let mut start = items.start;
        let mut size = Size::default();
        for index in items.clone() {
            size += self.text.size(list, index).unwrap_or_default();
            let end = index + 1;
            if size.work >= most_work || end == items.end {
                let (digest, height) = (self.digest, size.height.min(TALLEST_PLACEHOLDER));
                self.push(&format!("<div data-part={digest}.{list}.{start}.{end} style=height:{height}px></div>"));
                start = end;
                size = Size::default();
            }
        }
    }

    fn size_of(&self, list: List, items: Range<usize>) -> Size {
        items.filter_map(|index| self.text.size(list, index)).fold(Size::default(), Size::add)
    }
}

/// The long texts of one screen.
pub struct Parts {
    texts: HashMap<u64, Box<dyn LongText>>,
    work_left: usize,
}

impl Default for Parts {
    fn default() -> Self {
        Self { texts: HashMap::new(), work_left: SCREEN_WORK }
    }
}

impl Parts {
    /// Takes in a text, and adds its start to `rendered`. Its first list has `count` items, and holds all others.
    pub(super) fn add(&mut self, text: Box<dyn LongText>, count: usize, rendered: &mut Rendered) {
        let mut hasher = DefaultHasher::new();
        (self.texts.len(), count, text.source()).hash(&mut hasher);
        let digest = hasher.finish();
        let written = std::mem::take(&mut rendered.html);
        let mut html = Html { text: text.as_ref(), digest, written, work_left: self.work_left, is_part: false };
        let is_tall = html.size_of(0, 0..count).height > TALL;
        // It has no say in the size of its window, and one part fills that.
        let kept = if is_tall { self.work_left.saturating_sub(PART_WORK) } else { 0 };
        html.work_left -= kept;
        html.push_items(0, 0..count);
        rendered.is_tall |= is_tall;
        self.work_left = html.work_left + kept;
        rendered.html = html.written;
        self.texts.insert(digest, text);
    }

    /// What takes the place of the placeholder with this `data-part`. None if the screen has no such part.
    pub fn write(&self, name: &str) -> Option<String> {
        let (digest, numbers) = name.split_once('.')?;
        let numbers: Vec<usize> = numbers.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let [list, start, end] = numbers.try_into().ok()?;
        let digest = digest.parse().ok()?;
        let text = self.texts.get(&digest)?.as_ref();
        text.size(list, end.checked_sub(1)?)?;
        let mut html = Html { text, digest, written: String::new(), work_left: PART_WORK, is_part: true };
        html.push_items(list, start..end);
        Some(html.written)
    }

    /// Null if the document has no such lines.
    pub fn answer(&self, query: &ReviewQuery) -> Value {
        let answer = |digest: &u64, text: &dyn LongText| match query {
            ReviewQuery::Locate(spot) => {
                let name = |(list, index)| (format!("{digest}.{list}."), index);
                Some(json!(text.locate(*spot)?.into_iter().map(name).collect::<Vec<_>>()))
            }
            ReviewQuery::Find(words) => Some(json!(text.find(&words.to_lowercase())?)),
            ReviewQuery::Source(first, last) => Some(text.lines(*first, *last)?.into()),
            ReviewQuery::Context(from, end) => Some(text.context(*from, *end)?.into()),
        };
        self.texts.iter().find_map(|(digest, text)| answer(digest, text.as_ref())).unwrap_or_default()
    }
}
