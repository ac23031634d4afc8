//! Charts, by the pixels that they draw.

use crate::support::*;

/// How many of the canvas's pixels have exactly this colour.
fn pixels(browser: &Browser, [red, green, blue]: [u8; 3]) -> u64 {
    let count = format!(
        "new Uint32Array(element.getContext('2d').getImageData(0, 0, element.width, element.height).data.buffer)\
         .filter(pixel => pixel === {}).length",
        u32::from_le_bytes([red, green, blue, 255])
    );
    browser.each("canvas", &count)[0].as_u64().unwrap_or(0)
}

const BLUE: [u8; 3] = [0x1a, 0x6f, 0xc4];
const ORANGE: [u8; 3] = [0xe6, 0x95, 0x00];

#[test]
fn each_type_draws_its_series_and_the_legend_toggles_them() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    for kind in ["line", "bar", "pie", "doughnut", "radar", "area", "scatter", "horizontal"] {
        let running = browser.ask(&machine, &example(&format!("chart-{kind}")));
        until(kind, || pixels(&browser, BLUE) > 50 && pixels(&browser, ORANGE) > 50);
        browser.click(".legend button");
        until(kind, || pixels(&browser, BLUE) == 0 && pixels(&browser, ORANGE) > 50);
        browser.press("ok");
        running.answer();
    }
}

#[test]
fn the_tooltip_and_the_table_give_the_values() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let _running = browser.ask(&machine, &example("chart-line"));
    browser.hover("canvas", 15.0, 0.0);
    browser.see(".tooltip p", "Thu");
    assert_eq!(browser.texts(".tooltip b"), json!(["210", "1,120"]));
    browser.click(".switch");
    browser.find(".plot table");
    assert_eq!(browser.texts(".plot tr:nth-child(5) td"), json!(["Fri", "", ""]));
}

#[test]
fn a_callers_colours_are_used_and_the_canvas_is_sharp_at_twice_the_density() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    browser.devtools(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 1280, "height": 900, "deviceScaleFactor": 2, "mobile": false}),
    );
    let datasets =
        json!([{"data": [1, 2, 3], "backgroundColor": ["rebeccapurple", "rgba(255, 0, 0, 0.2)", "no colour"]}]);
    let _running = browser.ask(
        &machine,
        &json!({"type": "chart", "chartType": "bar", "data": {"labels": ["a", "b", "c"], "datasets": datasets}}),
    );
    until("three colours", || {
        [[0x66, 0x33, 0x99], [255, 0, 0], BLUE].into_iter().all(|colour| pixels(&browser, colour) > 1000)
    });
    assert_eq!(browser.each("canvas", "element.width / element.clientWidth"), json!([2]));
}

#[test]
fn no_data_hangs_or_breaks_the_page() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let thousand: Vec<f64> = (0..1000).map(|point| f64::from(point % 37)).collect();
    let mut content = Vec::new();
    for kind in ["line", "bar", "pie", "doughnut", "radar"] {
        let low = if ["pie", "doughnut"].contains(&kind) { 1e308 } else { -1e308 };
        for data in
            [json!([]), json!([null]), json!([0, 0]), json!([7]), json!([1e308, low]), json!([5e-324]), json!(thousand)]
        {
            let labels = vec!["标签"; data.as_array().unwrap().len()];
            content.push(
                json!({"kind": "chart", "chartType": kind, "data": {"labels": labels, "datasets": [{"data": data}]}}),
            );
        }
    }
    let running = browser.ask(&machine, &custom(content.into()));
    assert_eq!(browser.texts(".plot .placeholder").as_array().unwrap().len(), 12);
    browser.press("ok");
    assert_eq!(running.answer()["action"], "ok");
}
