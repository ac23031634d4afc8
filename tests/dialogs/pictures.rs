//! A review of pictures, in a browser.

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, Rgb, RgbImage, imageops};

use crate::support::*;

/// No two of its pixels are alike.
pub fn numbered(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| Rgb([x as u8, y as u8, (x / 256 * 80 + y / 256) as u8]))
}

pub fn crop_of(comment: &Value) -> RgbImage {
    image::open(comment["crop"].as_str().unwrap()).unwrap().to_rgb8()
}

fn review(machine: &Machine, browser: &Browser, names: &[&str]) -> Running {
    let running = machine.start(&[&["review"], names].concat());
    browser.ready(&running.id());
    until("the picture", || browser.rectangle(".sheet")[2] > 0.0);
    running
}

/// Between two points, in the picture's own pixels.
fn drag(browser: &Browser, from: [f64; 2], to: [f64; 2]) {
    let [left, top, width, _] = browser.rectangle(".sheet");
    let scale = width / browser.each(".sheet > img", "element.naturalWidth")[0].as_f64().unwrap();
    let [from, to] = [from, to].map(|[x, y]| [left + x * scale, top + y * scale]);
    browser.drag_between(from, to);
}

fn comments(browser: &Browser, running: Running) -> Value {
    browser.press("changes_requested");
    running.finish().json()["review"]["comments"].take()
}

#[test]
fn a_box_at_300_percent_on_a_screen_of_scale_2_gives_exactly_its_pixels() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let screen = json!({"width": 1280, "height": 900, "deviceScaleFactor": 2, "mobile": false});
    browser.devtools("Emulation.setDeviceMetricsOverride", screen);
    let picture = numbered(400, 300);
    picture.save(machine.path("shop/shot.png")).unwrap();
    let running = review(&machine, &browser, &["shot.png"]);
    for zoom in ["150%", "200%", "300%"] {
        browser.click(".zoom [title='Zoom in']");
        browser.see(".zoom", zoom);
    }
    drag(&browser, [231.0, 170.0], [170.0, 133.0]);
    browser.keys("Here");
    let comment = comments(&browser, running)[0].take();
    assert_eq!([&comment["file"], &comment["text"]], ["shot.png", "Here"]);
    assert_eq!(comment["region"], json!({"x": 170, "y": 133, "width": 61, "height": 37}));
    assert!(crop_of(&comment) == imageops::crop_imm(&picture, 170, 133, 61, 37).to_image());
}

#[test]
fn a_photo_is_marked_as_it_stands_upright_and_a_tall_screenshot_at_its_end() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    // Stored on its side, with the white quarter at the top left. Upright, that is at the top right.
    let photo = RgbImage::from_fn(400, 200, |x, y| Rgb([if x < 200 && y < 100 { 255 } else { 0 }; 3]));
    let mut encoder = JpegEncoder::new(std::fs::File::create(machine.path("shop/photo.jpg")).unwrap());
    encoder.set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".to_vec()).unwrap();
    encoder.write_image(&photo, 400, 200, image::ExtendedColorType::Rgb8).unwrap();
    let tall = numbered(300, 20_000);
    tall.save(machine.path("shop/page.png")).unwrap();

    let running = review(&machine, &browser, &["photo.jpg", "page.png"]);
    browser.see(".whereabouts", "200 × 400");
    drag(&browser, [120.0, 20.0], [180.0, 180.0]);
    browser.keys("Too bright");
    browser.click(".thumbnails > :last-child");
    browser.see(".whereabouts", "300 × 20000");
    browser.run("document.querySelector('.viewport').scrollTop = 1e6");
    drag(&browser, [10.0, 19_900.0], [110.0, 19_980.0]);
    browser.keys("The footer");
    let comments = comments(&browser, running);
    let by_name = |name| comments.as_array().unwrap().iter().find(|comment| comment["file"] == name).unwrap();
    let bright = crop_of(by_name("photo.jpg"));
    assert!(bright.dimensions() == (60, 160) && bright.pixels().all(|pixel| pixel[0] > 240));
    assert!(crop_of(by_name("page.png")) == imageops::crop_imm(&tall, 10, 19_900, 100, 80).to_image());
}

#[test]
fn keys_and_a_finger_mark_too_and_the_next_round_compares_and_has_the_earlier_pins() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    numbered(400, 300).save(machine.path("shop/shot.png")).unwrap();
    let first = review(&machine, &browser, &["shot.png"]);
    let [left, top, ..] = browser.rectangle(".sheet");
    browser.keys_slowly(key::DOWN, std::time::Duration::from_millis(600));
    browser.find(".pointed.drawn");
    browser.keys("c");
    browser.find(".comment textarea:focus");
    browser.keys("By keys");
    for (kind, points) in [("touchStart", json!([{"x": left + 30.5, "y": top + 40.5}])), ("touchEnd", json!([]))] {
        browser.devtools("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
    }
    browser.find(".comment + .comment textarea:focus");
    browser.keys("By touch");
    let sent = comments(&browser, first);
    assert_eq!([&sent[0]["text"], &sent[1]["text"]], ["By keys", "By touch"]);
    assert_eq!((&sent[0]["region"]["y"], &sent[1]["region"]), (&json!(162), &json!({"x": 30, "y": 40})));

    imageops::flip_vertical(&numbered(400, 300)).save(machine.path("shop/shot.png")).unwrap();
    let second = review(&machine, &browser, &["shot.png"]);
    assert_eq!(browser.texts(".pointed[data-state=earlier]"), json!(["1", "2"]));
    browser.click(".compare > button:last-child");
    browser.find(".before:not([hidden])");
    assert_ne!(browser.each(".before > img", "element.src"), browser.each(".sheet > img", "element.src"));
    browser.click("[data-comment=e1] [data-does=resend]");
    let again = comments(&browser, second);
    assert_eq!(again[0]["region"], sent[1]["region"]);
    assert!(crop_of(&again[0]) == imageops::flip_vertical(&crop_of(&sent[1])));

    numbered(200, 100).save(machine.path("shop/shot.png")).unwrap();
    let third = review(&machine, &browser, &["shot.png"]);
    browser.click("[data-comment=e0] [data-does=resend]");
    assert_eq!(comments(&browser, third)[0]["region"], json!({"x": 15, "y": 20}));
}

#[test]
fn over_mcp_a_crop_is_an_image() {
    let machine = Machine::new();
    let (browser, mcp) = (Browser::paired(&machine), Mcp::new(&machine, &[]));
    numbered(400, 300).save(machine.path("shop/shot.png")).unwrap();
    let call = mcp.start("dialog", json!({"type": "review", "images": ["shot.png"]}));
    browser.ready(&mcp.dialog_of(call));
    browser.see(".whereabouts", "400 × 300");
    drag(&browser, [10.0, 10.0], [50.0, 50.0]);
    browser.keys("Here");
    browser.press("changes_requested");
    let content = mcp.next(call, "result")["content"].take();
    assert_eq!(content.as_array().unwrap().last().unwrap()["mimeType"], "image/png", "{content}");
}

#[test]
fn any_picture_opens_large_and_keys_there_answer_nothing() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    numbered(700, 900).save(machine.path("shop/shot.png")).unwrap();
    let running =
        browser.ask(&machine, &json!({"type": "approval", "content": [{"kind": "image", "file": "shot.png"}]}));
    let small = browser.rectangle(".frame img")[3];
    browser.click(".frame img");
    browser.find(".enlarged[open] img");
    until("it to be larger", || browser.rectangle(".enlarged img")[3] > small);
    browser.keys(key::CONTROL_ENTER);
    browser.keys(key::ESCAPE);
    until("it to close", || !browser.has(".enlarged[open]"));
    browser.click(".frame img");
    browser.find(".enlarged[open] img");
    browser.keys("not this");
    browser.press("rejected");
    let answer = running.answer();
    assert_eq!([&answer["action"], &answer["note"]], ["rejected", "not this"]);
}

#[test]
fn what_is_no_picture_is_refused_by_name() {
    let machine = Machine::new();
    machine.write("shop/a.png", PIXEL);
    machine.write("shop/notes.png", "# Notes");
    let error = machine.error(&["review", "a.png", "notes.png"]);
    assert_eq!(error["details"][0]["path"], "/images/1", "{error}");
    numbered(400, 300).save(machine.path("shop/cut.png")).unwrap();
    machine.write("shop/cut.png", &std::fs::read(machine.path("shop/cut.png")).unwrap()[..300]);
    assert!(machine.error(&["review", "cut.png"]).to_string().contains("cut.png is damaged"));
}
