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
    // The first rows of the chart's table, and what it says of the rest.
    let table = || {
        browser.click(".switch");
        browser.find(".plot tbody td:not(.empty)");
        let shown = (browser.texts(".plot tbody td:first-child"), browser.texts(".plot .count")[0].take());
        browser.click(".switch");
        shown
    };
    browser.see(".chart > .tools", "of 50,000 points drawn");
    let (seconds, count) = table();
    assert_eq!([&seconds[0], &seconds[199], &count], ["0", "199", "1–200 of 50,000"]);
    let reaches_top = "const canvas = document.querySelector('canvas'), left = canvas.width * 0.6;
        const {data} = canvas.getContext('2d').getImageData(left, canvas.height * 0.2, canvas.width * 0.1, 1);
        return data.some((value, index) => index % 4 == 2 && value > data[index - 2] + 80)";
    until("the spike", || browser.run(reaches_top) == true);

    browser.drag(("canvas", 60.0, 0.0), ("canvas", 160.0, 0.0));
    browser.see(".tools .count", "selected");
    browser.click("[data-tool='Zoom in']");
    until("the zoom", || !browser.texts(".chart > .tools").to_string().contains("of 50,000 points"));
    let (seconds, count) = table();
    let number =
        |text: &Value| text.as_str().unwrap().rsplit(' ').next().unwrap().replace(',', "").parse::<u64>().unwrap();
    let (from, to) = (number(&seconds[0]), number(&seconds[0]) + number(&count) - 1);
    assert!((from..to).contains(&31_415));
    browser.press("ok");

    let finished = running.finish();
    let selection = &finished.json()["selection"];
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
    assert!((20..40).contains(&browser.each(".rows tbody tr", "1").as_array().unwrap().len()));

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

#[test]
fn a_long_cell_leaves_the_layout_alone_and_its_row_opens_whole() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let long = "word ".repeat(2_000) + "end";
    machine.write(
        "shop/jobs.csv",
        format!("status,link,message\nfailed,https://ci.example.test/1,{long}\npassed,=1+1,fine\n"),
    );
    let running = open(&browser, &machine, &["table", "jobs.csv"]);
    assert_eq!(browser.each(".rows > .table", "element.scrollWidth - element.clientWidth"), json!([0]));
    assert_eq!(browser.each(".status:has(svg)", "element.dataset.tone"), json!(["error", "success"]));
    assert_eq!(browser.each(".rows a", "element.href"), json!(["https://ci.example.test/1"]));
    browser.click("[data-row='1'] button");
    browser.see(".opened:focus", &long);
    browser.keys(key::ESCAPE);
    until("the row to close", || !browser.has(".opened"));
    browser.press("ok");
    let answer = running.answer();
    assert_eq!([&answer["action"], &answer["selection"]], [&json!("ok"), &Value::Null]);
}

#[test]
fn the_file_may_come_anywhere_among_the_flags() {
    let machine = Machine::new();
    machine.write("shop/load.csv", "day,a,b\n2026-01-01,1,2\n2026-01-02,2,3\n");
    for words in
        ["--y a b load.csv --describe", "--describe --y a load.csv b", "--y a b --every day load.csv --describe"]
    {
        let arguments: Vec<&str> = ["chart"].into_iter().chain(words.split(' ')).collect();
        assert_eq!(machine.json(&arguments)["chart"]["series"], json!(["a", "b"]), "{words}");
    }
    assert!(machine.error(&["chart", "--y", "a"]).to_string().contains("name a file"));
}
