//! A page under review, at the width of a device. The person either uses it or points at it.

use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
use shared::answer::Comment;
use shared::answering::{Event, ReviewAction, Stop};
use shared::draft::DraftComment;
use shared::mark::{PageElement, Region, Viewport};
use shared::protocol::preview::{FromPointer, Rectangle, ToPointer};
use shared::site::Site;
use shared::words::{Words, fill};
use web_sys::{MouseEvent, WheelEvent};

use super::aim::{Aim, Gesture};
use super::capture::Capture;
use super::marks;
use super::page_keys::keep_keys_from_page;
use super::page_link::PageLink;
use super::side::Side;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::tool;
use crate::review::toolbar::keys;
use crate::state::Controls;

const PHONE: u32 = 390;
const TABLET: u32 = 768;
const DESKTOP: u32 = 1_280;
/// An element's crop has this much of what is around it, since most remarks are about how it sits there.
const AROUND_ELEMENT: f64 = 32.0;

#[derive(Clone, Copy)]
struct Stage {
    controls: Controls,
    side: Side,
    link: PageLink,
    is_pointing: RwSignal<bool>,
    width: RwSignal<u32>,
    /// The page's viewport, in its own pixels.
    size: Memo<[f64; 2]>,
    /// The element under the pointer, and what it is called.
    hovered: RwSignal<Option<(Rectangle, String)>>,
    words: &'static Words,
}

pub fn stage(address: String, side: Side) -> AnyView {
    let controls = Controls::current();
    let (words, viewport, room) = (controls.dialog.words(), NodeRef::<Div>::new(), RwSignal::new([0.0; 2]));
    dom::follow_size(viewport, room);
    let is_narrow = window().inner_width().ok().and_then(|width| width.as_f64()).is_some_and(|width| width < 500.0);
    let width = RwSignal::new(if is_narrow && !dom::native_window::is_present() { PHONE } else { DESKTOP });
    let scale = Memo::new(move |_| (room.get()[0] / f64::from(width.get())).clamp(0.1, 1.0));
    let size = Memo::new(move |_| [f64::from(width.get()), (room.get()[1] / scale.get()).floor().max(1.0)]);
    let link = PageLink::new(controls.dialog);
    let stage = Stage {
        controls,
        side,
        link,
        is_pointing: RwSignal::new(true),
        width,
        size,
        hovered: RwSignal::default(),
        words,
    };
    let aim = Aim::new(size.into());
    let capture = Capture::new(side.comments);
    aim.listen(Callback::new(move |gesture| stage.on_gesture(gesture, aim)));
    link.listen(Callback::new(move |message| stage.on_message(message, aim, capture)));
    stage.follow(aim);

    let sheet = move || format!("width: {}px; height: {}px", size.get()[0] * scale.get(), size.get()[1] * scale.get());
    let frame =
        move || format!("width: {}px; height: {}px; transform: scale({})", size.get()[0], size.get()[1], scale.get());
    let on_wheel = move |wheel: WheelEvent| {
        wheel.prevent_default();
        stage.on_gesture(Gesture::Pan(dom::wheel_pixels(&wheel), dom::point_of(&wheel)), aim);
    };
    let hovered = move || {
        let (place, name) = stage.hovered.get()?;
        Some(
            view! { <div class="pointed hovered" data-low=place[1] < 24.0 style=marks::style(place, size.get())><span>{name}</span></div> },
        )
    };
    view! {
        {stage.tools(address)}
        <div class="viewport" tabindex="0" node_ref=viewport data-page data-using=move || !stage.is_pointing.get() data-bare=capture.is_under_way()>
            <div class="sheet" style=sheet on:wheel=on_wheel>
                <iframe
                    node_ref=link.outer
                    title=words.use_page
                    tabindex=move || if stage.is_pointing.get() { "-1" } else { "0" }
                    src=move || link.preview.get().map(|preview| preview.frame)
                    style=frame
                    on:load=move |_| link.on_outer_load()
                ></iframe>
                {dom::live(hovered)} {aim.view()}
                {marks::marks(side, size.into(), Box::new(move |written| stage.place_of(written)))}
            </div>
            {dom::live(move || link.trouble.get().map(|text| view! { <p class="trouble" role="status">{text}</p> }))}
            {dom::live(move || stage.held_sites())}
        </div>
    }
    .into_any()
}

impl Stage {
    fn follow(self, aim: Aim) {
        keep_keys_from_page(self.controls, self.link.outer, self.is_pointing.into());
        dom::on_window(ev::keydown, move |key| {
            if key.key() == "F2" && !key.repeat() {
                self.set_pointing(!self.is_pointing.get_untracked());
            }
        });
        self.controls.on_review.set_value(Some(Callback::new(move |action| match action {
            ReviewAction::Comment => aim.mark(),
            ReviewAction::Next(Stop::Comment) => self.side.step(true),
            ReviewAction::Previous(Stop::Comment) => self.side.step(false),
            _ => {}
        })));
        dom::effect(move || {
            self.side.hint.set(if self.is_pointing.get() { self.words.page_hint } else { self.words.using_hint })
        });
        let selectors = Memo::new(move |_| {
            self.side
                .marked()
                .into_iter()
                .filter_map(|(.., written)| Some(written.comment.element?.selector))
                .collect::<Vec<_>>()
        });
        dom::effect(move || {
            self.link.began.track();
            self.link.send(&ToPointer::Track(selectors.get()));
        });
        dom::effect(move || _ = self.side.current_comment().map(|written| untrack(|| self.reveal(&written))));
        // The offer comes where the pointer may be clicking.
        dom::effect(move || _ = (!self.link.held.read().is_empty()).then(|| self.controls.send(Event::Shifted)));
    }

    fn set_pointing(self, is_pointing: bool) {
        self.is_pointing.set(is_pointing);
        self.controls.send(Event::UsingPage(!is_pointing));
        self.hovered.set(None);
        self.give_keys();
    }

    /// To the frame's element: WebKit does not let a window of another origin have the focus before a click in it.
    fn give_keys(self) {
        match self.link.inner().filter(|_| !self.is_pointing.get_untracked()) {
            Some(page) => _ = page.focus(),
            None => _ = self.controls.focus(".visual .viewport"),
        }
    }

    fn on_gesture(self, gesture: Gesture, aim: Aim) {
        match gesture {
            Gesture::Hover(Some([x, y])) => self.link.send(&ToPointer::Find(String::new(), [x, y, 0.0, 0.0])),
            Gesture::Hover(None) => dom::set_if_changed(self.hovered, None),
            Gesture::Pinch(..) | Gesture::Pan([0.0, 0.0], _) => {}
            Gesture::Pan(distance, at) => {
                dom::set_if_changed(self.hovered, None);
                self.link.send(&ToPointer::Scroll(aim.on_sheet(at), distance));
            }
            Gesture::Mark(region) => {
                let ([right, down], [width, height]) =
                    (self.link.view.read_untracked().scroll, self.size.get_untracked());
                let comment = Comment {
                    region: Some(Region {
                        x: region.x.saturating_add(right as u32),
                        y: region.y.saturating_add(down as u32),
                        ..region
                    }),
                    url: untrack(|| self.link.url()),
                    viewport: Some(Viewport { width: width as u32, height: height as u32 }),
                    ..Comment::default()
                };
                // The box opens at once, for the words. What is there follows, if the page can say.
                self.link.send(&ToPointer::Find(self.side.add(None, comment), marks::rectangle_of(region)));
            }
        }
    }

    fn on_message(self, message: FromPointer, aim: Aim, capture: Capture) {
        match message {
            FromPointer::Point if self.link.outer.get_untracked().is_some_and(|frame| dom::has_focus(&frame)) => {
                self.set_pointing(true)
            }
            FromPointer::Found(id, element, place) if id.is_empty() => {
                let name = element.selector.rsplit(" > ").next().unwrap_or_default().to_owned();
                dom::set_if_changed(self.hovered, aim.is_over().then_some((place, name)));
            }
            FromPointer::Found(id, element, place) => self.on_found(id, element, place, aim, capture),
            _ => {}
        }
    }

    fn on_found(self, id: String, element: PageElement, [x, y, width, height]: Rectangle, aim: Aim, capture: Capture) {
        let asked = untrack(|| self.side.current_comment())
            .filter(|written| written.id == id && written.comment.element.is_none());
        let Some(region) = asked.and_then(|written| written.comment.region) else { return };
        self.side.comments.change(&id, &|comment| {
            comment.quote.clone_from(&element.text);
            comment.element = Some(element.clone());
        });
        let wanted = match region.size() {
            Some(_) => untrack(|| self.in_view(region)),
            None => {
                [x - AROUND_ELEMENT, y - AROUND_ELEMENT, width + 2.0 * AROUND_ELEMENT, height + 2.0 * AROUND_ELEMENT]
            }
        };
        let corner = [wanted[0] + wanted[2], wanted[1] + wanted[3]];
        let visible = marks::rectangle_of(Region::between([wanted[0], wanted[1]], corner, self.size.get_untracked()));
        aim.on_screen(visible).inspect(|area| capture.take(id, *area));
    }

    fn in_view(self, region: Region) -> Rectangle {
        let ([x, y, width, height], [right, down]) = (marks::rectangle_of(region), self.link.view.read().scroll);
        [x - right, y - down, width, height]
    }

    /// A pin follows its element, unless that is the whole page. A box holds only at the width that it was drawn at.
    fn place_of(self, DraftComment { comment, .. }: &DraftComment) -> Option<Rectangle> {
        let region = comment.region.filter(|_| self.is_at(comment))?;
        let is_same_width = comment.viewport?.width == self.width.get();
        let of_element = |element: &PageElement| {
            self.link
                .view
                .read()
                .places
                .iter()
                .find(|(selector, _)| *selector == element.selector)
                .map(|(_, place)| *place)
        };
        match comment.element.as_ref().filter(|element| !matches!(&*element.selector, "html" | "body")) {
            Some(element) if region.size().is_none() || !is_same_width => of_element(element),
            _ => is_same_width.then(|| self.in_view(region)),
        }
    }

    fn is_at(self, comment: &Comment) -> bool {
        let without_fragment = |url: &str| {
            url.split_once('#').filter(|(_, rest)| !rest.starts_with('/')).map_or(url, |(start, _)| start).to_owned()
        };
        comment.url.as_deref().map(without_fragment) == self.link.url().as_deref().map(without_fragment)
    }

    fn reveal(self, written: &DraftComment) {
        let is_in_view =
            self.place_of(written).is_some_and(|[_, y, _, height]| y + height >= 0.0 && y <= self.size.get()[1]);
        if let Some(element) = written.comment.element.as_ref().filter(|_| !is_in_view && self.is_at(&written.comment))
        {
            self.link.send(&ToPointer::Reveal(element.selector.clone(), written.comment.region.unwrap_or_default().y));
        }
    }

    fn tools(self, address: String) -> AnyView {
        let words = self.words;
        let choice = move |path: &'static str, label: &'static str, is_on: Signal<bool>, choose: Box<dyn Fn()>| {
            let on_click = move |_| {
                choose();
                self.give_keys();
            };
            view! { <button class="quiet" title=label aria-pressed=move || is_on.get().to_string() on:click=on_click>{icon(path)}<span>{label}</span></button> }
        };
        let mode = |path, label, mode| {
            choice(
                path,
                label,
                Signal::derive(move || self.is_pointing.get() == mode),
                Box::new(move || self.set_pointing(mode)),
            )
        };
        let device = |path, label, width| {
            choice(
                path,
                label,
                Signal::derive(move || self.width.get() == width),
                Box::new(move || self.width.set(width)),
            )
        };
        let rows = [
            ("F2", words.key_mode),
            ("← ↑ → ↓", words.key_aim),
            ("Shift ←", words.key_box),
            ("C", words.comment),
            ("&lt; &gt;", words.next_comment),
        ];
        let place = move || {
            let url = self.link.url().unwrap_or(address.clone());
            let shown =
                url.rsplit(if url.starts_with("file:") { "/" } else { "://" }).next().unwrap_or_default().to_owned();
            view! { <b title=url>{shown}</b>{format!("{} px", self.width.get())} }
        };
        view! {
            <div class="stage-tools">
                <div class="segments modes">{mode(icon::AIM, words.point, true)} {mode(icon::ARROW, words.use_page, false)}<kbd>"F2"</kbd></div>
                {tool(Some(icon::LEFT), "", Some(words.go_back.to_owned()), Box::new(move || { self.link.send(&ToPointer::Back); self.give_keys() }))}
                {tool(Some(icon::RELOAD), "", Some(words.reload.to_owned()), Box::new(move || { self.link.reload(); self.give_keys() }))}
                <p class="whereabouts">{dom::live(place)}</p>
                <div class="segments devices">
                    {device(icon::PHONE, words.phone, PHONE)} {device(icon::TABLET, words.tablet, TABLET)} {device(icon::SCREEN, words.desktop, DESKTOP)}
                </div>
                {keys(&rows, words)}
            </div>
        }
        .into_any()
    }

    fn held_sites(self) -> Option<AnyView> {
        let (words, sites) =
            (self.words, self.link.held.read().iter().map(Site::as_str).collect::<Vec<_>>().join(", "));
        let allow = move |for_good| {
            move |click: MouseEvent| {
                if self.controls.appearance.read_untracked().takes_clicks && !dom::is_repeat(&click) {
                    self.link.allow_held(for_good);
                }
            }
        };
        (!sites.is_empty()).then(|| {
            view! {
                <div class="offer">
                    <p role="status">{fill(words.page_held, &sites)}</p>
                    <button class="quiet" on:click=move |_| self.link.held.set(Vec::new())>{words.not_now}</button>
                    <button class="quiet allow-always" on:click=allow(true)>{words.always_allow_and_reload}</button>
                    <button class="button allow-once" data-variant="outline" on:click=allow(false)>{words.allow_and_reload}</button>
                </div>
            }
            .into_any()
        })
    }
}
