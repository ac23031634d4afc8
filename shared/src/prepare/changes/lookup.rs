//! Finds lines among a diff's panels, whether or not they have been written.

use super::blocks::{Block, Content};
use super::line::LineKind;
use super::panels::{BLOCKS, FILES, FOLDED_BLOCKS, HUNKS, Panel, Panels, Role};
use crate::patch::Sides;
use crate::prepare::parts::List;
use crate::protocol::review::{MOST_FOUND, Spot};

pub(super) struct FoundLine<'text> {
    pub(super) kind: LineKind,
    pub(super) numbers: Sides,
    pub(super) text: &'text str,
    /// It is a later piece of a very long line.
    pub(super) continues: bool,
    hunk: usize,
    block: usize,
    folded_block: Option<usize>,
}

impl FoundLine<'_> {
    /// None if it is not on that side.
    pub(super) fn number(&self, is_old: bool) -> Option<usize> {
        match (self.kind, is_old) {
            (LineKind::Same | LineKind::Removed, true) => Some(self.numbers.old),
            (LineKind::Same | LineKind::Added, false) => Some(self.numbers.new),
            _ => None,
        }
    }
}

impl Panels {
    /// With its place among them.
    pub(super) fn panel_of(&self, spot: Spot) -> Option<(usize, &Panel)> {
        self.files.iter().enumerate().find(|(_, panel)| spot.panel.is_some() && panel.role.number() == spot.panel)
    }

    pub(super) fn lines_of<'panels>(
        &'panels self,
        panel: &Panel,
    ) -> impl Iterator<Item = FoundLine<'panels>> + use<'panels> {
        let blocks =
            panel.hunks.clone().flat_map(|hunk| self.hunks[hunk].blocks.clone().map(move |block| (hunk, block)));
        blocks.flat_map(|(hunk, block)| {
            let parts: Vec<(&Block, Option<usize>)> = match &self.blocks.shown[block].content {
                Content::Rows(_) => vec![(&self.blocks.shown[block], None)],
                Content::Fold { blocks, .. } => {
                    blocks.clone().map(|index| (&self.blocks.folded[index], Some(index))).collect()
                }
            };
            let mut lines = Vec::new();
            for (part, folded_block) in parts {
                let Content::Rows(rows) = &part.content else { continue };
                let mut numbers = rows.numbers.unwrap_or_default();
                for line in self.text[rows.bytes.clone()].split_terminator('\n') {
                    let kind = rows.continues.unwrap_or_else(|| LineKind::of(line));
                    let continues = rows.continues.is_some();
                    let text = if continues { line } else { line.get(1..).unwrap_or_default() };
                    lines.push(FoundLine { kind, numbers, text, continues, hunk, block, folded_block });
                    numbers = kind.advance(numbers);
                }
            }
            lines
        })
    }

    fn line_at(&self, spot: Spot) -> Option<FoundLine<'_>> {
        self.lines_of(self.panel_of(spot)?.1).find(|line| line.number(spot.is_old) == Some(spot.line))
    }

    pub(super) fn has_line(&self, spot: Spot) -> bool {
        self.line_at(spot).is_some()
    }

    pub(super) fn items_around(&self, spot: Spot) -> Option<Vec<(List, usize)>> {
        let mut items = vec![(FILES, self.panel_of(spot)?.0)];
        if let Some(FoundLine { hunk, block, folded_block, .. }) = self.line_at(spot) {
            items.extend([(HUNKS, hunk), (BLOCKS, block)]);
            items.extend(folded_block.map(|index| (FOLDED_BLOCKS, index)));
        }
        Some(items)
    }

    /// In the change itself, and in its files' paths.
    pub(super) fn spots_with(&self, lowercase: &str) -> Vec<Spot> {
        let holds = |text: &str| text.to_lowercase().contains(lowercase);
        let reviewed = self.files.iter().filter(|panel| matches!(panel.role, Role::Reviewed { .. }));
        let in_panel = |panel: &Panel| {
            let whole = Spot { panel: panel.role.number(), ..Spot::default() };
            let lines = self.lines_of(panel).filter(|line| holds(line.text)).filter_map(move |line| {
                let is_old = line.kind == LineKind::Removed;
                Some(Spot { line: line.number(is_old)?, is_old, ..whole })
            });
            holds(&panel.header.path).then_some(whole).into_iter().chain(lines)
        };
        reviewed.flat_map(in_panel).take(MOST_FOUND).collect()
    }

    /// None unless the patch has all of them.
    pub(super) fn text_of(&self, first: Spot, last: usize) -> Option<String> {
        let is_wanted =
            |line: &FoundLine<'_>| line.number(first.is_old).is_some_and(|at| (first.line..=last).contains(&at));
        let mut lines: Vec<String> = Vec::new();
        for line in self.lines_of(self.panel_of(first)?.1).filter(is_wanted) {
            match lines.last_mut() {
                Some(start) if line.continues => *start += line.text,
                _ => lines.push(line.text.to_owned()),
            }
        }
        (first.line + lines.len() == last + 1).then(|| lines.join("\n"))
    }
}
