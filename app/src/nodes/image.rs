//! A picture. One from the network is held until the person allows its site, since its address can carry anything.

use leptos::prelude::*;
use shared::node::Image;
use shared::protocol::page::BLOBS_PATH;
use shared::real::Real;
use shared::reveal::one_line;
use shared::site::Site;
use shared::words::{Words, fill};

use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::Wording;
use crate::state::Controls;

const ADDRESS_CHARACTERS: usize = 200;

pub fn image(image: Memo<Image>) -> AnyView {
    let controls = Controls::current();
    let dialog = controls.dialog;
    let wording = Wording::current();
    let failed_address = RwSignal::new(None);
    let allowed_address = RwSignal::new(None);
    let is_held = Memo::new(move |_| {
        let Image { src, upload, .. } = &*image.read();
        upload.blob.is_none()
            && allowed_address.read().as_ref() != Some(src)
            && !Site::of_url(src).is_some_and(|site| dialog.allowed_sites.read().contains(&site))
    });
    let picture = move || {
        let Image { src, upload, alt, width, height } = image.get();
        let alt = alt.map(|alt| wording.plain(&alt));
        if is_held.get() {
            return held(controls, src, alt, allowed_address);
        }
        let address = upload.blob.map_or(src, |blob| format!("{BLOBS_PATH}/{blob}"));
        if failed_address.read().as_ref() == Some(&address) {
            return missing(address, alt, dialog.words());
        }
        let source = address.clone();
        let on_error = move |_| failed_address.set(Some(address.clone()));
        view! { <img src=source alt=alt.unwrap_or_default() style=style(width, height) on:error=on_error /> }.into_any()
    };
    view! { <div class="image">{dom::live(picture)}</div> }.into_any()
}

/// An address with no plain site can be allowed only by itself, as `allowed_address`.
fn held(
    controls: Controls,
    address: String,
    alt: Option<String>,
    allowed_address: RwSignal<Option<String>>,
) -> AnyView {
    let dialog = controls.dialog;
    let words = dialog.words();
    let site = Site::of_url(&address);
    let name = site.as_ref().map_or_else(|| one_line(&address, ADDRESS_CHARACTERS), Site::to_string);
    let can_last = site.is_some() && !dialog.is_past();
    let title = address.clone();
    let allow = Callback::new(move |for_good: bool| match &site {
        _ if !dialog.is_past() && !controls.appearance.read_untracked().takes_clicks => {}
        Some(site) => dialog.allow_site(site.clone(), for_good),
        None => allowed_address.set(Some(address.clone())),
    });
    view! {
        <div class="placeholder held" title=title>
            <p>{icon(icon::PICTURE)}<span>{with_alt(&fill(words.image_held, name), alt)}</span></p>
            <button class="button allow-once" data-variant="outline" on:click=move |_| allow.run(false)>{words.load_picture}</button>
            <button class="button allow-always" data-variant="ghost" hidden=!can_last on:click=move |_| allow.run(true)>
                {words.always_allow_site}
            </button>
        </div>
    }
    .into_any()
}

fn missing(address: String, alt: Option<String>, words: &Words) -> AnyView {
    view! { <p class="placeholder" title=address>{icon(icon::PICTURE)}{with_alt(words.image_failed, alt)}</p> }
        .into_any()
}

fn with_alt(text: &str, alt: Option<String>) -> String {
    alt.map_or_else(|| text.to_owned(), |alt| format!("{text} ({alt})"))
}

/// With both sides given, the room is kept from the start, and shrinks in proportion.
fn style(width: Option<Real>, height: Option<Real>) -> String {
    match (width, height) {
        (Some(Real(width)), Some(Real(height))) => format!("width: {width}px; aspect-ratio: {width} / {height}"),
        (Some(Real(width)), None) => format!("width: {width}px"),
        (None, Some(Real(height))) => format!("height: {height}px"),
        (None, None) => String::new(),
    }
}
