//! All the work in progress, as the rows of one small window. The selected dialog is the row that is open.

use leptos::html::Div;
use leptos::prelude::*;
use shared::id::DialogId;
use shared::protocol::window::MOVED_EVENT;
use shared::reveal::one_line;
use shared::screen::NARROW;
use shared::words::fill;
use web_sys::MouseEvent;

use super::state::Inbox;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::frame::{FrameOptions, Row, frame};
use crate::state::DialogState;

/// In CSS pixels.
const WIDTH: u32 = 420;
const FOLDED_WIDTH: u32 = 240;
const TITLE_CHARACTERS: usize = 120;
/// A hand that rests on a mouse moves the pointer by less than this.
const TREMOR: i32 = 8;

/// The row that the pointer was last moved onto, and where on the screen it was then.
struct Aim {
    row: DialogId,
    at: (i32, i32),
}

#[derive(Clone, Copy)]
pub struct Strip {
    inbox: Inbox,
    is_folded: RwSignal<bool>,
    /// That at which nothing would scroll.
    height: RwSignal<u32>,
    aim: StoredValue<Option<Aim>>,
}

impl Strip {
    pub fn new(inbox: Inbox) -> Self {
        Self { inbox, is_folded: RwSignal::new(false), height: RwSignal::new(0), aim: StoredValue::new(None) }
    }

    /// Oldest first. One that has ended is among them while it is open.
    fn rows(self) -> Vec<DialogState> {
        let mut rows = self.inbox.store.dialogs.get();
        if let Some(open) =
            self.inbox.in_front().filter(|open| !rows.iter().any(|row| row.has_id(&open.id.read_value())))
        {
            rows.insert(rows.partition_point(|row| row.created_at <= open.created_at), open);
        }
        rows
    }

    fn count(self) -> String {
        let words = self.inbox.words();
        Some(self.rows().len())
            .filter(|count| *count > 1)
            .map_or(words.one_job.to_owned(), |count| fill(words.jobs, count))
    }

    /// Its window's title and size. None while it has nothing to show.
    pub fn fit(self) -> Option<(String, (u32, u32))> {
        let title = match &self.rows()[..] {
            [] => return None,
            [only] => one_line(&only.screen.read().title, TITLE_CHARACTERS),
            _ => self.count(),
        };
        let width = match self.inbox.in_front() {
            _ if self.is_folded.get() => FOLDED_WIDTH,
            Some(open) => open.screen.read().width.max(NARROW),
            None => WIDTH,
        };
        Some((title, (width, Some(self.height.get()).filter(|height| *height > 0)?)))
    }

    /// `options` are those of a dialog that has the window to itself.
    pub fn view(self, options: impl Fn(DialogState) -> FrameOptions + Clone + Send + 'static) -> AnyView {
        let (inbox, element) = (self.inbox, NodeRef::<Div>::new());
        let measure = move || {
            _ = element
                .try_get_untracked()
                .flatten()
                .map(|rows| dom::set_if_changed(self.height, rows.offset_height() as u32))
        };
        // Directly, since a hidden window reports no sizes. Another row may have come under the pointer.
        dom::effect(move || {
            _ = (self.rows(), self.is_folded.get(), element.get());
            dom::dispatch(MOVED_EVENT);
            dom::after(0.0, measure);
        });
        dom::effect(move || _ = element.get().map(|rows| dom::on_resize(&[rows.into()], measure)));
        let fold = move |click: MouseEvent| {
            if !dom::is_repeat(&click) {
                inbox.selected.set(None);
                self.is_folded.update(|is_folded| *is_folded = !*is_folded);
            }
        };
        let failures = move || {
            let count = self.rows().iter().filter(|row| row.screen.read().gist().has_failed()).count();
            (count > 0)
                .then(|| view! { <b role="status" data-tone="error">{fill(inbox.words().jobs_failed, count)}</b> })
        };
        let action = move || match self.is_folded.get() {
            true => (inbox.words().unfold, icon(icon::UP)),
            false => (inbox.words().fold, icon(icon::DOWN)),
        };
        let rows = move || if self.is_folded.get() { Vec::new() } else { self.rows() };
        view! {
            <div class="strip">
                <div node_ref=element>
                    <button class="strip-head" aria-expanded=move || (!self.is_folded.get()).to_string() on:click=fold>
                        {dom::live(move || self.count())} {dom::live(failures)} <span>{dom::live(action)}</span>
                    </button>
                    <For each=rows key=|dialog| dialog.id.get_value() children=move |dialog| self.row(dialog, options(dialog)) />
                </div>
            </div>
        }
        .into_any()
    }

    fn row(self, dialog: DialogState, mut options: FrameOptions) -> AnyView {
        let inbox = self.inbox;
        let is_open = Memo::new(move |_| inbox.selected.read().as_ref().is_some_and(|id| dialog.has_id(id)));
        let set_open = Callback::new(move |opens: bool| inbox.selected.set(opens.then(|| dialog.id.get_value())));
        options.presence.alone = Signal::derive(move || is_open.get() || self.rows().len() == 1);
        let row = Some(Row { is_open: is_open.into(), set_open });
        view! {
            <div on:mousemove=move |event| self.follow_pointer(dialog, &event) on:mousedown=move |event| self.check_aim(dialog, &event)>
                {frame(dialog, FrameOptions { row, on_height: None, ..options })}
            </div>
        }
        .into_any()
    }

    fn aim_at(self, dialog: DialogState, event: &MouseEvent) {
        self.aim.set_value(Some(Aim { row: dialog.id.get_value(), at: (event.screen_x(), event.screen_y()) }));
    }

    fn follow_pointer(self, dialog: DialogState, event: &MouseEvent) {
        let rests =
            |Aim { at: (x, y), .. }: &Aim| (event.screen_x() - x).abs().max((event.screen_y() - y).abs()) < TREMOR;
        if !self.aim.read_value().as_ref().is_some_and(rests) {
            self.aim_at(dialog, event);
        }
    }

    /// A row that has slid under a pointer at rest is not the one that the click is for, however long ago it came.
    fn check_aim(self, dialog: DialogState, event: &MouseEvent) {
        if self.aim.read_value().as_ref().is_some_and(|aim| !dialog.has_id(&aim.row)) {
            dom::dispatch(MOVED_EVENT);
        }
        self.aim_at(dialog, event);
    }
}
