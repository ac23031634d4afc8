//! Reviews of a page and of a picture, in a real window.

use image::{Rgb, RgbImage};

use crate::dialogs::pictures::crop_of;
use crate::support::*;

fn only_window(desktop: &Desktop) -> Window {
    let window = wait_for("a window", || desktop.windows().pop());
    desktop.focus(&window);
    desktop.wait_until_ready(&window, Input::Clicks);
    desktop.window(&window.title)
}

#[test]
fn a_click_at_phone_width_names_its_button_with_a_crop_and_a_change_of_the_source_shows() {
    let desktop = Desktop::new();
    let vite = Vite::start(&desktop);
    let running = desktop.start(&["review", "--page", &vite.url]);
    let window = only_window(&desktop);
    wait_for("the page", || desktop.patch_of(BUY_COLOUR));
    desktop.click(&window, PHONE_X, TOOLS_Y);
    let [left, top, ..] =
        wait_for("the phone's layout", || desktop.patch_of(BUY_COLOUR).filter(|patch| patch[2] == 120));
    desktop.xdotool(&format!("mousemove {} {} click 1", left + 10, top + 10));
    until("the crop", || desktop.draft(&running.id())["__comments"][0]["crop"].is_string());
    desktop.xdotool("type Narrow");
    until("the words", || desktop.draft(&running.id())["__comments"][0]["text"] == "Narrow");
    desktop.xdotool(&format!("mousemove {} {}", left + 200, top + 300));
    desktop.xdotool("key Escape");

    vite.paint([10, 160, 20]);
    until("the new colour", || {
        let pixel = &desktop.pixels()[((top + 50) * 1280 + left + 110) * 4..][..3];
        pixel[1] > 140 && pixel[2] < 40
    });
    desktop.click_last_button(&window);
    let comment = running.finish().json()["review"]["comments"][0].take();
    assert_eq!(comment["viewport"]["width"], 390);
    assert_eq!(
        [&comment["element"]["selector"], &comment["element"]["text"]],
        ["ul > li:nth-child(2) > button.buy", "Buy coffee"]
    );
    let crop = crop_of(&comment);
    assert_eq!((crop.dimensions(), crop[(34, 34)].0), ((184, 124), BUY_COLOUR));
}

#[test]
fn a_page_that_is_in_use_has_the_keys_with_no_click_in_it() {
    let desktop = Desktop::new();
    let page = "<body style='background: rgb(9 9 200)' onkeypress=\"style.background = 'rgb(9 200 9)'\">";
    desktop.write("shop/index.html", page);
    let running = desktop.start(&["review", "--page", "index.html"]);
    let window = only_window(&desktop);
    wait_for("the page", || desktop.patch_of([9, 9, 200]));
    desktop.press(&window, "F2");
    desktop.xdotool("key y");
    wait_for("the page to get the key", || desktop.patch_of([9, 200, 9]));
    assert_eq!(desktop.json(&["cancel", &running.id()])["cancelled"], true);
}

#[test]
fn a_box_at_300_percent_on_a_screen_of_scale_2_gives_exactly_its_pixels() {
    const RED: [u8; 3] = [250, 10, 10];
    let mut desktop = Desktop::new();
    desktop.machine.set("GDK_SCALE", "2");
    let is_red = |x, y| (45..62).contains(&x) && (33..44).contains(&y);
    let picture = RgbImage::from_fn(100, 80, |x, y| Rgb(if is_red(x, y) { RED } else { [240; 3] }));
    picture.save(desktop.path("shop/shot.png")).unwrap();
    let running = desktop.start(&["review", "shot.png"]);
    let window = only_window(&desktop);
    let patch_at = |zoom: f64| desktop.patch_of(RED).filter(|patch| (patch[2] as f64 - 34.0 * zoom).abs() < 5.0);
    for zoom in [1.0, 1.5, 2.0] {
        wait_for("the picture", || patch_at(zoom));
        desktop.press(&window, "plus");
    }
    let [left, top, width, height] = wait_for("300%", || patch_at(3.0));
    let (right, bottom) = (left + width, top + height);
    desktop.xdotool(&format!("mousemove {left} {top} mousedown 1 mousemove {right} {bottom} mouseup 1"));
    until("the box", || desktop.draft(&running.id())["__comments"][0].is_object());
    desktop.click(&window, -100, -76);
    let comment = running.finish().json()["review"]["comments"][0].take();
    assert_eq!(comment["region"], json!({"x": 45, "y": 33, "width": 17, "height": 11}));
    assert!(crop_of(&comment) == RgbImage::from_pixel(17, 11, Rgb(RED)));
}

/// Where the button for a phone's width is, from the window's right and top.
const PHONE_X: i32 = -540;
const TOOLS_Y: i32 = 102;
