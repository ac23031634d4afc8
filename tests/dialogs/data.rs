//! Charts and tables of files, and what the person points at in them.

use crate::support::*;

/// 50,000 readings of 1, but for one of 900 at second 31,415.
fn readings(machine: &Machine) {
    let rows = (0..50_000).map(|second| format!("{second},{}\n", if second == 31_415 { 900 } else { 1 }));
    machine.write("shop/load.csv", "second,load\n".to_owned() + &rows.collect::<String>());
}

fn orders(machine: &Machine, count: u32) {
    let rows = (1..=count).map(|row| format!("order {row};{};{},5\n", ["north", "south"][row as usize % 2], row % 97));
    machine.write("shop/orders.csv", "name;region;price\n".to_owned() + &rows.collect::<String>());
}

fn open(browser: &Browser, machine: &Machine, arguments: &[&str]) -> Running {
    let running = machine.start(arguments);
    browser.ready(&running.id());
    running
}

#[test]
fn a_spike_survives_reduction_a_brush_comes_back_bounded_and_zooming_sharpens() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    readings(&machine);
    let running = open(&browser, &machine, &["chart", "load.csv"]);
    let table = || {
        browser.click(".switch");
        browser.find(".plot table");
        let rows = browser
            .each(".plot tbody tr", "[...element.cells].map((cell) => cell.textContent)")
            .as_array()
            .unwrap()
            .clone();
        browser.click(".switch");
        rows
    };
    let whole = table();
    assert!(whole.len() < 1_500 && whole.contains(&json!(["31415", "900"])), "{}", whole.len());

    browser.drag(("canvas", 60.0, 0.0), ("canvas", 160.0, 0.0));
    browser.see(".tools .count", "selected");
    browser.click("[data-tool='Zoom in']");
    let second = |row: &Value| row[0].as_str().unwrap().parse::<u64>().unwrap();
    let zoomed = wait_for("the zoom", || Some(table()).filter(|rows| second(&rows[0]) > 0));
    assert!(
        zoomed.contains(&json!(["31415", "900"]))
            && second(&zoomed[2]) - second(&zoomed[1]) < (second(&whole[2]) - second(&whole[1])) / 4
    );
    browser.press("ok");

    let finished = running.finish();
    let selection = &finished.json()["selection"];
    let (from, to) = (second(&zoomed[0]), second(zoomed.last().unwrap()));
    assert_eq!(selection["x"], json!({"column": "second", "from": from, "to": to}));
    assert_eq!(
        (&selection["count"], &selection["runs"], &selection["rows"][0]),
        (&json!(to - from + 1), &json!([[from + 1, to + 1]]), &json!(from + 1))
    );
    assert!(
        selection["sample"][0] == json!({"second": from, "load": 1}) && finished.stdout.len() < 2_000,
        "{}",
        finished.stdout
    );
}

#[test]
fn inline_bars_are_brushed_by_label_and_a_scatter_by_box() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &example("chart-horizontal"));
    browser.drag(("canvas", 0.0, -30.0), ("canvas", 0.0, 10.0));
    browser.find(".brush");
    browser.press("ok");
    let selection = running.answer()["selection"].clone();
    assert_eq!(
        (&selection["x"]["from"], &selection["x"]["to"], &selection["rows"]),
        (&json!("Search"), &json!("Mobile apps"), &json!([2, 3]))
    );

    let running = browser.ask(&machine, &example("chart-scatter"));
    browser.drag(("canvas", 0.0, -145.0), ("canvas", 352.0, 5.0));
    browser.see(".tools .count", "2 selected");
    browser.press("ok");
    assert_eq!(running.answer()["selection"]["sample"][1], json!({"label": 2500, "Cached": null, "Cold": 160}));
}

#[test]
fn a_table_scrolls_sorts_and_gives_the_rows_that_are_picked_even_after_a_crash() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    orders(&machine, 30_000);
    let running = open(&browser, &machine, &["table", "orders.csv"]);
    browser.see(".count", "30,000 rows");
    browser.run("document.querySelector('.rows .table').scrollTop = 1e9");
    browser.see("[data-row='30000']", "order 30000");
    assert!((1..20).contains(&browser.each(".rows tbody tr", "1").as_array().unwrap().len()));

    browser.click(".rows th:last-child button");
    browser.click(".rows th:last-child button");
    browser.see(".rows tbody tr:first-child", "96,5");
    browser.click("[data-row='96'] td");
    browser.run("document.querySelector('[data-row=\"290\"] td').dispatchEvent(new MouseEvent('click', {bubbles: true, shiftKey: true}))");
    browser.see(".count", "3 selected");
    browser.click("[data-row='193'] input");
    browser.see(".count", "2 selected");
    until("the draft", || machine.draft(&running.id())["__pointing"]["rows"] == json!([96, 290]));

    machine.kill_host();
    machine.host_pid();
    browser.reload();
    browser.ready(&running.id());
    browser.find("[data-row='290'][data-picked]");
    browser.press("ok");
    let sample = json!([{"name": "order 96", "region": "north", "price": 96.5}, {"name": "order 290", "region": "north", "price": 96.5}]);
    assert_eq!(
        running.answer()["selection"],
        json!({"index": 0, "count": 2, "rows": [96, 290], "truncated": false, "sample": sample})
    );
}

#[test]
fn a_filter_is_a_selection_and_can_be_copied_and_saved_also_through_mcp() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let mcp = Mcp::new(&machine, &[]);
    browser.devtools(
        "Browser.grantPermissions",
        json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}),
    );
    browser
        .devtools("Browser.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": machine.path("saved")}));
    orders(&machine, 100);
    let call = mcp.start(
        "dialog",
        json!({"type": "custom", "title": "Orders", "content": [{"kind": "table", "file": "orders.csv"}]}),
    );
    browser.ready(&mcp.dialog_of(call));
    browser.click(".filter");
    browser.keys("SOUTH price>94");
    browser.see(".count", "1 row of 100");
    browser.click("[data-tool=Copy]");
    browser.see(".notice", "Copied");
    assert_eq!(browser.run("return navigator.clipboard.readText()"), "name\tregion\tprice\norder 95\tsouth\t95,5\n");
    browser.click("[data-tool=CSV]");
    until("the download", || {
        machine.read("saved/Orders.csv") == "\u{feff}name,region,price\norder 95,south,\"95,5\"\n"
    });
    browser.press("ok");
    let selection = mcp.finish(call)["selection"].clone();
    assert_eq!((&selection["filter"], &selection["rows"]), (&json!("SOUTH price>94"), &json!([95])));
}

#[test]
fn a_real_window_saves_a_png_and_a_csv_with_the_downloads() {
    let desktop = Desktop::new();
    let _running = desktop.pipe(&["chart", "-", "--title", "Sales"], "shop,n\n=evil(),1\nb,2\n");
    let window = desktop.window("Sales");
    desktop.click(&window, -45, 98);
    until("the CSV", || desktop.read("user/Downloads/Sales.csv") == "\u{feff}shop,n\n'=evil(),1\nb,2\n");
    desktop.click(&window, -105, 98);
    until("the PNG", || {
        std::fs::read(desktop.path("user/Downloads/Sales.png"))
            .is_ok_and(|bytes| bytes.starts_with(&PIXEL[..8]) && bytes.len() > 2_000)
    });
}

#[test]
fn a_file_that_cannot_be_shown_opens_nothing_and_says_what_to_do() {
    let machine = Machine::new();
    machine.write("shop/dates.csv", "day,n\n01/02/2026,1\n03/02/2026,2\n");
    std::fs::File::create(machine.path("shop/huge.csv")).unwrap().set_len(257 << 20).unwrap();
    let cases: [(&[&str], &str, &str); 4] = [
        (&["chart", "dates.csv"], "/x", "--date-order"),
        (&["chart", "dates.csv", "--y", "m"], "/y", "\\\"day\\\", \\\"n\\\""),
        (&["table", "huge.csv"], "/content/0/file", "over 256 MiB"),
        (&["table", "missing.csv"], "/content/0/file", "missing.csv"),
    ];
    for (arguments, path, advice) in cases {
        let error = machine.error(arguments);
        assert!(error["details"][0]["path"] == path && error.to_string().contains(advice), "{error}");
    }
    assert_eq!(machine.open_count(), 0);
    assert_eq!(
        machine.json(&["chart", "dates.csv", "--date-order", "dmy", "--describe"])["columns"][0]["max"],
        "2026-02-03"
    );
    assert!(machine.json(&["table", "dates.csv", "--no-wait"])["warnings"].to_string().contains("--date-order"));
}

#[test]
fn picked_rows_sort_by_value_and_are_forgotten_when_a_patch_replaces_them() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let table = |rows: Value| json!([{"kind": "table", "selectable": true, "columns": ["Size"], "rows": rows}]);
    let running = browser.ask(&machine, &json!({"type": "custom", "content": table(json!([["1.5 GB"], ["900 MB"]]))}));
    let id = running.id();
    browser.click(".rows th:last-child button");
    browser.see(".rows tbody tr:first-child", "900 MB");
    browser.click("[data-row='2'] td");
    browser.see(".count", "1 selected");
    machine.json(&["patch", &id, &json!({"content": table(json!([["3 kB"], ["2 kB"]]))}).to_string()]);
    browser.see(".rows tbody", "3 kB");
    browser.ready(&id);
    browser.press("ok");
    assert_eq!(running.answer()["selection"], Value::Null);
}
