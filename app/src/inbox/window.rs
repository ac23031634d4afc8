//! The page in one of our own windows: a dialog, beside it the list of any others, and the window fitted to both.

use leptos::ev;
use leptos::prelude::*;
use shared::answering::Appearance;
use shared::id::DialogId;
use shared::protocol::page::ToHost;
use shared::protocol::window::{ORPHANED_EVENT, PageToWindow, SHOWN_EVENT};
use shared::reveal::one_line;
use web_sys::{Event, MouseEvent};

use super::state::Inbox;
use super::strip::Strip;
use super::{list, stage, sync};
use crate::dom::look::Look;
use crate::dom::{self, native_window};
use crate::frame::{Arrival, FrameOptions, Presence, frame};
use crate::state::{Connection, DialogState, Ending};

const TITLE_CHARACTERS: usize = 120;
const WHITE: [u8; 3] = [255; 3];
/// In CSS pixels. The list's are as in the stylesheet.
const INBOX_SIZE: (u32, u32) = (1100, 680);
const LIST_WIDTH: u32 = 260;
const LIST_HEAD: u32 = 56;
const LIST_ROW: u32 = 76;
const AROUND_PICTURE: (u32, u32) = (12, 56);
const MOST_ROWS: u32 = 5;

#[derive(Clone, Copy)]
struct Page {
    inbox: Inbox,
    strip: Strip,
    look: Look,
    on_screen: RwSignal<bool>,
    /// The dialog that was last drawn, and the height at which nothing of it would scroll.
    card_height: RwSignal<Option<(DialogId, u32)>>,
    /// That of the widest dialog since the list came, so that the list stays where it is.
    card_width: StoredValue<u32>,
    /// The size of a picture that is opened large.
    picture: RwSignal<Option<(u32, u32)>>,
}

pub fn page() -> AnyView {
    let inbox = Inbox::new();
    let page = Page {
        inbox,
        strip: Strip::new(inbox),
        look: Look::current(),
        on_screen: RwSignal::new(false),
        card_height: RwSignal::new(None),
        card_width: StoredValue::new(0),
        picture: RwSignal::new(None),
    };
    sync::start(inbox);
    inbox.store.connect(ToHost::Hello { secret: native_window::secret() });
    page.follow_window();

    let is_inbox = Memo::new(move |_| inbox.mode.get().is_inbox);
    let has_list = Memo::new(move |_| {
        page.rows() > 1 || (page.rows() == 1 && inbox.in_front().is_some_and(|front| front.ending.read().is_some()))
    });
    let last_fit = StoredValue::new(None);
    dom::effect(move || {
        if let Some(fit) = page.fit(has_list.get()).filter(|fit| last_fit.read_value().as_ref() != Some(fit)) {
            native_window::send(&fit);
            last_fit.set_value(Some(fit));
        }
    });
    let beside = move || match (is_inbox.get(), has_list.get()) {
        (true, _) => Some(list::side(inbox, inbox.words())),
        (false, has_list) => has_list.then(|| list::queue(inbox, inbox.words())),
    };
    let is_strip = Memo::new(move |_| inbox.mode.get().is_strip);
    let content = move || match is_strip.get() {
        true => untrack(|| page.strip.view(move |dialog| page.frame_options(dialog))),
        false => {
            let open = Callback::new(move |dialog| frame(dialog, page.frame_options(dialog)));
            (stage::stage(inbox, open), dom::live(beside)).into_any()
        }
    };
    view! {
        <main class="window" data-shown=page.on_screen data-inbox=move || is_inbox.get() data-listed=move || has_list.get()>
            {dom::live(content)}
        </main>
    }
    .into_any()
}

impl Page {
    fn rows(self) -> u32 {
        self.inbox.store.dialogs.read().len() as u32
    }

    fn follow_window(self) {
        // After a reload the window is on screen already, and says so again in reply to the first `Fit`.
        dom::on_window(ev::Custom::<Event>::new(SHOWN_EVENT), move |_| dom::set_if_changed(self.on_screen, true));
        dom::on_window(ev::Custom::<Event>::new(ORPHANED_EVENT), move |_| untrack(|| self.on_host_died()));
        dom::on_window(ev::mousedown, |_| native_window::send(&PageToWindow::Raised));
        dom::on_window(ev::contextmenu, allow_menu_only_on_text);
        let is_writing = Memo::new(move |_| {
            let is_in_use = |front: &DialogState| front.is_ready() || front.ending.read().is_some();
            self.inbox
                .in_front()
                .filter(is_in_use)
                .is_some_and(|front| front.with_context(|context| context.has_written()))
        });
        dom::effect(move || native_window::send(&PageToWindow::Writing(is_writing.get())));
    }

    /// The dialog in front stays for as long as the person types in it.
    fn on_host_died(self) {
        let front = self.inbox.in_front().filter(|front| !front.is_done());
        let is_behind = |dialog: &DialogState| !front.is_some_and(|front| dialog.has_id(&front.id.read_value()));
        for dialog in self.inbox.store.dialogs.get().into_iter().filter(is_behind).chain(front) {
            dialog.on_host_died();
        }
        if front.is_none() {
            native_window::send(&PageToWindow::Leave);
        }
    }

    fn frame_options(self, dialog: DialogState) -> FrameOptions {
        let inbox = self.inbox;
        dom::set_if_changed(inbox.language, dialog.screen.read_untracked().language);
        dom::set_if_changed(self.look.theme, dialog.theme);
        let on_dismiss = Callback::new(move |()| match dialog.ending.get_untracked() {
            Some(Ending::HostDied) => native_window::send(&PageToWindow::Leave),
            // The host takes it away, with the window if it is the last.
            _ if !inbox.mode.get_untracked().is_inbox => {
                _ = inbox.store.send(&ToHost::Dismiss { id: dialog.id.get_value() })
            }
            _ => inbox.move_on_from(dialog),
        });
        let options = stage::frame_options(inbox, dialog);
        // The keys that it finds were given to the dialog before it, however that ended.
        let arrival = match options.presence.arrival {
            Arrival::New if self.on_screen.get_untracked() => Arrival::Next,
            arrival => arrival,
        };
        FrameOptions {
            presence: Presence { on_screen: self.on_screen.into(), arrival, shortest_notice: 0, ..options.presence },
            on_dismiss,
            on_height: Some(Callback::new(move |height| {
                dom::set_if_changed(self.card_height, Some((dialog.id.get_value(), height)))
            })),
            on_appearance: Some(report_guard),
            on_enlarged: Some(Callback::new(move |size| dom::set_if_changed(self.picture, size))),
            ..options
        }
    }

    /// None while there is nothing to show.
    fn fit(self, has_list: bool) -> Option<PageToWindow> {
        let (inbox, front) = (self.inbox, self.inbox.in_front());
        self.look.changed.track();
        let (title, (width, height)) =
            if inbox.mode.get().is_inbox && inbox.store.connection.get() != Connection::Connecting {
                (format!("{} · agent-interact", inbox.words().inbox), INBOX_SIZE)
            } else if inbox.mode.get().is_strip {
                self.strip.fit()?
            } else {
                let (front, drawn) = (front?, self.card_height.get());
                let (screen, (_, height)) = (front.screen.get(), drawn.filter(|(id, _)| front.has_id(id))?);
                self.card_width.update_value(|width| *width = screen.width.max(if has_list { *width } else { 0 }));
                let list_height = LIST_HEAD + LIST_ROW * self.rows().clamp(2, MOST_ROWS);
                let size = if has_list {
                    (self.card_width.get_value() + LIST_WIDTH, height.max(list_height))
                } else {
                    (screen.width, height)
                };
                (one_line(&screen.title, TITLE_CHARACTERS), size)
            };
        let (width, height) = self.picture.get().map_or((width, height), |(across, down)| {
            (width.max(across + AROUND_PICTURE.0), height.max(down + AROUND_PICTURE.1))
        });
        let background = document().body().and_then(|body| dom::rgb(&dom::style(&body, "--surface"))).unwrap_or(WHITE);
        Some(PageToWindow::Fit { front: front.map(|front| front.id.get_value()), title, width, height, background })
    }
}

/// The browser's own menu offers Back and Reload, which mean nothing here.
fn allow_menu_only_on_text(event: MouseEvent) {
    let is_on_text = dom::is(&event_target(&event), "input, textarea") || dom::text_selection().is_some();
    if !is_on_text {
        event.prevent_default();
    }
}

fn report_guard(&Appearance { takes_keys, takes_clicks, .. }: &Appearance) {
    native_window::send(&PageToWindow::Guard { takes_keys, takes_clicks });
}
