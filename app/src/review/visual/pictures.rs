//! Pictures under review, one at a time, with the round before under a slider.

use leptos::prelude::*;
use shared::answer::Comment;
use shared::answering::{ReviewAction, Stop};
use shared::draft::DraftComment;
use shared::protocol::page::BLOBS_PATH;
use shared::reveal::one_line;
use shared::widget::Picture;
use shared::words::Words;

use super::aim::{Aim, Gesture};
use super::marks;
use super::side::Side;
use crate::dom;
use crate::parts::Zoom;
use crate::review::toolbar::keys;
use crate::state::Controls;

const NAME_CHARACTERS: usize = 200;

#[derive(Clone, Copy)]
struct Stage {
    pictures: StoredValue<Vec<Picture>>,
    index: RwSignal<usize>,
    /// How much of the round before shows, from the left, in percent.
    wipe: RwSignal<f64>,
    zoom: Zoom,
    side: Side,
    words: &'static Words,
}

pub fn stage(pictures: Vec<Picture>, side: Side) -> AnyView {
    let controls = Controls::current();
    let (pictures, words, zoom) = (StoredValue::new(pictures), controls.dialog.words(), Zoom::new());
    let stage = Stage { pictures, index: RwSignal::new(0), wipe: RwSignal::new(0.0), zoom, side, words };
    let aim = Aim::new(zoom.size.into());
    aim.listen(Callback::new(move |gesture| stage.on_gesture(gesture)));
    controls.on_review.set_value(Some(Callback::new(move |action| stage.perform(action, aim))));
    side.hint.set(words.picture_hint);
    dom::effect(move || stage.follow_comment());
    let place = move |written: &DraftComment| {
        written.comment.region.filter(|_| written.panel == Some(stage.index.get())).map(marks::rectangle_of)
    };
    let rows = [
        ("← ↑ → ↓", words.key_aim),
        ("Shift ←", words.key_box),
        ("C", words.comment),
        ("&lt; &gt;", words.next_comment),
        ("+ - 0", words.key_zoom),
        ("[ ]", words.key_picture),
        ("B", words.compare),
    ];
    view! {
        <div class="stage-tools">{dom::live(move || stage.comparison())} {zoom.buttons(words)} {keys(&rows, words)}</div>
        <div class="viewport" tabindex="0" node_ref=zoom.viewport on:wheel=move |wheel| zoom.on_wheel(&wheel)>
            <div class="sheet">{dom::live(move || stage.layers())} {aim.view()} {marks::marks(side, zoom.size.into(), Box::new(place))}</div>
        </div>
        {(pictures.read_value().len() > 1).then(|| stage.strip())}
    }
    .into_any()
}

fn address(picture: &Picture) -> String {
    format!("{BLOBS_PATH}/{}", picture.blob)
}

impl Stage {
    fn picture(self) -> Picture {
        self.pictures.read_value().get(self.index.get()).cloned().unwrap_or_default()
    }

    fn show(self, index: usize) {
        if index != self.index.get_untracked() && index < self.pictures.read_value().len() {
            self.index.set(index);
            self.zoom.step(0);
            self.zoom.pan([-1e9; 2]);
        }
    }

    fn on_gesture(self, gesture: Gesture) {
        match gesture {
            Gesture::Hover(_) => {}
            Gesture::Pan(distance, _) => self.zoom.pan(distance),
            Gesture::Pinch(by, middle) => self.zoom.set(self.zoom.factor.get_untracked() * by, Some(middle)),
            Gesture::Mark(region) => {
                // Its crop is of this round's picture, so that is what must be seen.
                self.wipe.set(0.0);
                let file = Some(untrack(|| self.picture()).name);
                self.side.add(
                    Some(self.index.get_untracked()),
                    Comment { file, region: Some(region), ..Comment::default() },
                );
            }
        }
    }

    fn perform(self, action: ReviewAction, aim: Aim) {
        match action {
            ReviewAction::Comment => aim.mark(),
            ReviewAction::Zoom(steps) => self.zoom.step(steps),
            ReviewAction::Compare => self.wipe.update(|wipe| *wipe = if *wipe > 0.0 { 0.0 } else { 100.0 }),
            ReviewAction::Next(Stop::File) => self.show(self.index.get_untracked() + 1),
            ReviewAction::Previous(Stop::File) => self.show(self.index.get_untracked().saturating_sub(1)),
            ReviewAction::Next(_) => self.side.step(true),
            ReviewAction::Previous(_) => self.side.step(false),
            ReviewAction::Find | ReviewAction::MarkViewed => {}
        }
    }

    /// Brings the mark of the comment that the person is at into view.
    fn follow_comment(self) {
        let Some(panel) = self.side.current_comment().and_then(|written| written.panel) else { return };
        self.show(panel);
        dom::after(50.0, move || {
            let badge =
                self.zoom.viewport.get_untracked().and_then(|viewport| dom::find(&viewport, "[data-current] > button"));
            badge.inspect(|badge| dom::scroll_into_view(badge));
        });
    }

    fn layers(self) -> AnyView {
        let picture = self.picture();
        let has_failed = RwSignal::new(false);
        let before = picture.before.as_deref().map(|before| {
            view! {
                <div class="before" hidden=move || self.wipe.get() == 0.0 style=move || format!("--wipe: {}%", self.wipe.get())>
                    <img src=address(before) alt=self.words.before data-turns=before.is_jpeg />
                </div>
            }
        });
        view! {
            <img src=address(&picture) alt=picture.name.clone() data-turns=picture.is_jpeg
                on:load=move |load| self.zoom.on_load(&event_target(&load)) on:error=move |_| has_failed.set(true) />
            <p class="placeholder" hidden=move || !has_failed.get()>{self.words.image_failed}</p>
            {before}
        }
        .into_any()
    }

    fn comparison(self) -> AnyView {
        let (picture, words) = (self.picture(), self.words);
        let side = move |label: &'static str, wipe: f64| {
            view! { <button class="quiet" aria-pressed=move || (self.wipe.get() == wipe).to_string() on:click=move |_| self.wipe.set(wipe)>{label}</button> }
        };
        let slider = picture.before.map(|before| match before.blob == picture.blob {
            true => view! { <span class="notice" data-tone="warning">{words.unchanged_picture}</span> }.into_any(),
            false => view! {
                <div class="compare">
                    {side(words.after, 0.0)}
                    <input type="range" aria-label=words.compare prop:value=move || self.wipe.get().to_string()
                        on:input=move |input| self.wipe.set(event_target_value(&input).parse::<u8>().map_or(0.0, f64::from)) />
                    {side(words.before, 100.0)}
                </div>
            }
            .into_any(),
        });
        let size = move || {
            let [width, height] = self.zoom.size.get();
            format!("{} × {}", width as u32, height as u32)
        };
        view! { <p class="whereabouts"><b>{one_line(&picture.name, NAME_CHARACTERS)}</b>{dom::live(size)}</p> {slider} }
            .into_any()
    }

    fn strip(self) -> AnyView {
        let thumbnail = |(index, picture): (usize, &Picture)| {
            let name = one_line(&picture.name, NAME_CHARACTERS);
            view! {
                <button title=name.clone() aria-pressed=move || (self.index.get() == index).to_string() on:click=move |_| self.show(index)>
                    <img src=address(picture) alt=name.clone() data-turns=picture.is_jpeg loading="lazy" />
                </button>
            }
        };
        let thumbnails: Vec<_> = self.pictures.read_value().iter().enumerate().map(thumbnail).collect();
        view! { <div class="thumbnails">{thumbnails}</div> }.into_any()
    }
}
