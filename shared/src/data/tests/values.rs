//! Values stay as they are written, and only what is no data is skipped.

use serde_json::{Value, json};

use super::{chart, plot, read, table};

#[track_caller]
fn rows(text: &str) -> Value {
    read(text, json!({})).unwrap().describe()["sample"].take()
}

/// The cells of a column with this name, as a caller gets them.
#[track_caller]
fn cells(name: &str, cells: &[&str]) -> Vec<Value> {
    let text: String = cells.iter().map(|cell| format!("x,{cell}\n")).collect();
    rows(&format!("key,{name}\n{text}")).as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

#[test]
fn codes_are_text() {
    for (name, written) in [
        ("appVersion", &["1.10", "2.20"][..]),
        ("serde", &["1.10", "1.9"]),
        ("python", &["3.10", "3.12"]),
        ("runtime", &["12.22.12", "3.11.10"]),
        ("host", &["192.168.100.200", "172.217.169.110"]),
        ("commit", &["74095673", "73928e03"]),
        ("commit", &["74095673", "0e123456"]),
        ("contact", &["+14155550123", "+44 207 946 095"]),
        ("phone", &["4155550123", "4155550188"]),
    ] {
        assert_eq!(cells(name, written), written, "{name}");
    }
}

#[test]
fn figures_that_look_a_little_like_codes_are_numbers() {
    assert_eq!(cells("fee", &["1.10", "1.5"]), [1.1, 1.5]);
    assert_eq!(cells("x", &["1.10", "2.50"]), [1.1, 2.5]);
    assert_eq!(cells("change", &["+12000000", "-5"]), [12_000_000, -5]);
    assert_eq!(cells("mass", &["1e3", "2.5E+04", "12e-1"]), [1e3, 2.5e4, 1.2]);
    let timings = chart("task,python\nsort,3.10\nhash,1.25\n", json!({})).unwrap();
    assert_eq!(plot(&timings, Value::Null)["data"]["datasets"][0]["data"], json!([3.1, 1.25]));
}

#[test]
fn a_year_of_two_digits_is_in_the_century_that_its_column_allows() {
    assert_eq!(cells("born", &["25/03/61", "14/02/31", "14/02/09"]), ["1961-03-25", "1931-02-14", "2009-02-14"]);
    assert_eq!(cells("expires", &["25/03/61", "31/01/27"]), ["2061-03-25", "2027-01-31"]);
    assert!(table("when,n\n25/03/61,1\n31/01/27,2\n").unwrap().notes()[0].contains("last century"));
}

#[test]
fn a_time_keeps_its_zone_and_its_day() {
    let written = ["2026-01-31T00:00:00+08:00", "2026-02-01T00:00:00.000200001+08:00"];
    assert_eq!(cells("at", &written), written);
    for times in [written, ["2026-01-31T00:00:00+01:00", "2026-07-01T00:00:00+02:00"]] {
        let text = format!("at,n\n{},1\n{},2\n", times[0], times[1]);
        let labels = plot(&chart(&text, json!({"every": "day"})).unwrap(), Value::Null)["data"]["labels"].take();
        assert_eq!([&labels[0], labels.as_array().unwrap().last().unwrap()], times.map(|time| &time[..10]));
    }
}

#[test]
fn a_quote_that_encloses_no_cell_is_text() {
    for (text, name) in [
        ("name\tn\n\"Weird\" Al\t3\n\"Bo\"\t4\n", ["\"Weird\" Al", "\"Bo\""]),
        ("name\tn\n\"Heroes\"\t3\nLow\t4\n", ["\"Heroes\"", "Low"]),
        ("name\tn\n\"open\t3\n5\" disk\t4\n", ["\"open", "5\" disk"]),
        ("\"name\"\t\"n\"\n\"Al\"\t3\n\"Bo\"\t4\n", ["Al", "Bo"]),
        ("name\tn\n\"two\nlines\"\t3\nBo\t4\n", ["two\nlines", "Bo"]),
        ("n,name\n3,\"Weird\" Al\n4, \"Lyon, FR\"\n", ["\"Weird\" Al", "Lyon, FR"]),
    ] {
        let read: Vec<Value> = rows(text).as_array().unwrap().iter().map(|row| row["name"].clone()).collect();
        assert_eq!(read, name, "{text}");
    }
}

#[test]
fn a_total_is_known_by_its_sum_and_a_footnote_by_its_words() {
    for (text, count) in [
        ("firm,wells\nNorth,300\nSouth,200\nTotal,210\n", 3),
        ("firm,wells\nNorth,300\nTotal,300\nSouth,200\n", 3),
        ("firm,wells\nTotal,500\nNorth,300\nSouth,200\n", 2),
        ("area,item,n\nEU,a,10\nEU,b,20\nEU,Subtotal,30\nUS,a,5\nUS Total,,5\nGrand Total,,35\n", 3),
        ("地区,金额\n华北,\"1,000.50\"\n华南,2\n合计,\"1,002.50\"\n", 2),
        ("item,n\ntea,1\ncake,2\npie,3\n\"Note: counts are rounded, so\",\nthey may not add up.,\n", 3),
        ("item,n\ntea,1\ncake,2\nSource: the till, the shop, and the books\n", 2),
        ("item,n\ntea,1\ncake,2\npie,\n", 3),
        ("day,n\n2026-01-01,1\n2026-01-02,2\n\nClosing balance,7\n", 2),
    ] {
        assert_eq!(read(text, json!({})).map(|table| table.rows()), Ok(count), "{text}");
    }
}

#[test]
fn a_file_that_is_read_in_stretches_loses_no_row_and_names_the_right_line() {
    let text: String = (0..400_000).map(|row| format!("row {row},{row}\n")).collect();
    let described = read(format!("name,n\n{text}Source: us\n"), json!({})).unwrap().describe();
    assert_eq!([&described["rows"], &described["columns"][1]["max"]], [400_000, 399_999]);
    let error = read(format!("name,n\n{text}a,1,2\n{}", &text[..8_000]), json!({})).unwrap_err();
    assert!(error.starts_with("line 400002 has 3 cells"), "{error}");
}
