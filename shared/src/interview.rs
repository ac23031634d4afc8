//! Which of a screen's fields and pages there are, given the answers so far.

use std::collections::{BTreeMap, BTreeSet};

use crate::draft::Draft;
use crate::screen::Screen;
use crate::widget::{Field, Inputs, Layout, LayoutStyle, Widget};

fn fields_in(layout: &Layout) -> impl Iterator<Item = &str> {
    Widget::all(layout.children.iter()).into_iter().filter_map(Widget::field).map(Field::id)
}

impl Screen {
    /// The ids of those whose `when` does not hold. A hidden field has no value for a later `when` either.
    pub fn hidden_fields(&self, draft: &Draft) -> BTreeSet<&str> {
        let inputs = Inputs { draft, has_secret: &|_| false, matcher: None, words: self.language.words() };
        let (mut earlier, mut hidden) = (BTreeMap::new(), BTreeSet::new());
        for widget in self.all_widgets() {
            if let Widget::Layout(layout @ Layout { style: LayoutStyle::When(when), .. }) = widget
                && !earlier.get(&*when.field).is_some_and(|field: &&Field| when.holds_for(&field.read(inputs).value))
            {
                hidden.extend(fields_in(layout));
            }
            earlier
                .extend(widget.field().filter(|field| !hidden.contains(field.id())).map(|field| (field.id(), field)));
        }
        hidden
    }

    fn all_pages(&self) -> impl Iterator<Item = (usize, &Layout)> {
        self.widgets.iter().filter_map(|widget| match widget {
            Widget::Layout(layout @ Layout { style: LayoutStyle::Page { index, .. }, .. }) => Some((*index, layout)),
            _ => None,
        })
    }

    /// The indices of the pages that have a field to show.
    pub fn pages(&self, draft: &Draft) -> Vec<usize> {
        if self.all_pages().next().is_none() {
            return Vec::new();
        }
        let hidden = self.hidden_fields(draft);
        self.all_pages()
            .filter(|(_, page)| fields_in(page).any(|id| !hidden.contains(id)))
            .map(|(index, _)| index)
            .collect()
    }

    /// The one in view.
    pub fn page(&self, draft: &Draft) -> Option<usize> {
        let pages = self.pages(draft);
        pages.iter().find(|page| **page >= draft.page).or(pages.last()).copied()
    }

    pub fn next_page(&self, draft: &Draft) -> Option<usize> {
        let current = self.page(draft)?;
        self.pages(draft).into_iter().find(|page| *page > current)
    }

    pub fn previous_page(&self, draft: &Draft) -> Option<usize> {
        let current = self.page(draft)?;
        self.pages(draft).into_iter().rfind(|page| *page < current)
    }

    pub fn page_of(&self, field_id: &str) -> Option<usize> {
        self.all_pages().find(|(_, page)| fields_in(page).any(|id| id == field_id)).map(|(index, _)| index)
    }
}
