//! The frame around every dialog: its head, its scrolling body and its buttons.

mod controls;
mod foot;
mod head;
mod keys;
mod note;

use leptos::html::{Div, Section};
use leptos::prelude::*;
use shared::screen::Manner;
use web_sys::Element;

pub use controls::Controls;
pub use head::asker_line;

use super::look::Look;
use super::sheet::Sheet;
use super::{dom, node};

/// Where a frame stands.
pub struct Setting {
    /// Whether it is on screen. The guards count from then.
    pub shown: Signal<bool>,
    /// It is the page's one dialog, so it takes the focus, and keys that are aimed at nothing.
    pub alone: bool,
    /// Hears the height at which nothing would scroll.
    pub on_height: Option<Callback<u32>>,
    /// In place of the buttons of a past dialog.
    pub epilogue: Option<AnyView>,
}

/// Whether the body has more above, and more below.
#[derive(Clone, Copy, Default, PartialEq)]
struct Overflow {
    above: bool,
    below: bool,
}

pub fn frame(sheet: Sheet, setting: Setting) -> AnyView {
    let (root, body) = (NodeRef::<Section>::new(), NodeRef::<Div>::new());
    let controls = Controls::new(sheet, root, setting.shown);
    provide_context(controls);
    if !sheet.is_past() {
        keys::listen(controls, setting.alone);
        note::take_files(controls, setting.alone);
    }
    let (title_id, screen) = (dom::unique_id(), sheet.screen.get_untracked());
    let overflow = RwSignal::new(Overflow::default());
    let on_height = setting.on_height;
    let measure = move || {
        let (Some(root), Some(body)) = (root.try_get_untracked().flatten(), body.try_get_untracked().flatten()) else {
            return;
        };
        let hidden = body.scroll_height() - body.client_height();
        let now = Overflow { above: body.scroll_top() > 0, below: hidden - body.scroll_top() > 2 };
        overflow.maybe_update(|before| std::mem::replace(before, now) != now);
        on_height.iter().for_each(|on_height| on_height.run(natural_height(&root, screen_is_toast(sheet))));
    };

    let look = expect_context::<Look>();
    // Directly, since a hidden window has no animation frames and reports no sizes.
    Effect::new(move || {
        sheet.screen.track();
        look.changed.track();
        root.track();
        measure();
    });
    Effect::new(move || {
        let Some(root) = root.get() else { return };
        let parts: Vec<_> =
            [".head", ".body", ".content", ".foot"].iter().filter_map(|part| dom::find(&root, part)).collect();
        dom::on_resize(&parts.iter().map(|part| part.as_ref()).collect::<Vec<&Element>>(), measure);
        let typing_elsewhere = document().active_element().is_some_and(|active| dom::is(&active, "input, textarea"));
        if setting.alone && !typing_elsewhere && !sheet.is_past() {
            focus_first(&root);
        }
    });
    // A failed submit takes the person to the first field that is wrong.
    Effect::new(move || {
        if sheet.refusals.get() > 0 {
            dom::after(0.0, move || {
                root.get_untracked().map(|root| {
                    dom::focus(
                        &root,
                        ".control[aria-invalid=true], input[aria-invalid=true], [aria-invalid=true] > .choice, [data-invalid] input",
                    )
                });
            });
        }
    });

    let manner = match screen.manner {
        Manner::Question => "question",
        Manner::Consent => "consent",
        Manner::Status => "status",
        Manner::Toast => "toast",
        Manner::Live => "live",
    };
    let nodes = Memo::new(move |_| sheet.screen.with(|screen| screen.nodes.clone()));
    let scrolls = move || overflow.get() != Overflow::default();
    view! {
        <section
            class="frame"
            node_ref=root
            role=if screen.manner == Manner::Consent { "alertdialog" } else { "dialog" }
            aria-labelledby=title_id.clone()
            lang=screen.language.tag()
            tabindex="-1"
            style=move || format!("--width: {}px", sheet.screen.with(|screen| screen.width))
            data-id=sheet.id.get_value().to_string()
            data-manner=manner
            data-armed=controls.armed
            data-clickable=controls.clickable
            data-saved=move || sheet.is_saved()
            data-above=move || overflow.get().above
            data-below=move || overflow.get().below
        >
            {head::head(sheet, title_id.clone())}
            <div class="body" node_ref=body tabindex=move || if scrolls() { "0" } else { "-1" } on:scroll=move |_| measure()>
                <div class="content">{head::preamble(sheet)} {node::list(nodes.into())}</div>
            </div>
            <footer class="foot">{node::list(screen.pinned.clone().into())} {screen.takes_note.then(|| note::note(controls))} {setting.epilogue.unwrap_or_else(|| foot::foot(controls))}</footer>
        </section>
    }
    .into_any()
}

fn screen_is_toast(sheet: Sheet) -> bool {
    sheet.screen.with_untracked(|screen| screen.manner == Manner::Toast)
}

/// A toast shows only so much of a long message, and the rest scrolls.
const TOAST_BODY: f64 = 170.0;

fn natural_height(root: &Element, is_toast: bool) -> u32 {
    let height = |part: &str| dom::find(root, part).map_or(0.0, |part| part.get_bounding_client_rect().height());
    let content = if is_toast { height(".content").min(TOAST_BODY) } else { height(".content") };
    (height(".head") + content + height(".foot")).ceil() as u32
}

/// The first field; else the body, where the arrows scroll. Never a button, which Enter would press.
fn focus_first(root: &Element) {
    let Some(body) = dom::find(root, ".body") else { return };
    // Options and prompts are answered by keys that a field would swallow.
    let field = dom::find(&body, ".control:not(.filter), .range, .tick input, .option input")
        .filter(|_| dom::find(root, ".choices").is_none() && !dom::is(root, "[data-manner=consent]"));
    // What stands above the field is still to be read.
    let options = web_sys::FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = field.unwrap_or(body).focus_with_options(&options);
}
