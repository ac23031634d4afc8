mod formats;
mod questions;
mod values;

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::{Cells, Data, DataError, DataTable};
use crate::node::{Chart, DataNode};
use crate::protocol::data::{Query, Want};
use crate::widget::Rows;
use crate::words::Language;

const YEAR: i16 = 2026;
const CLEAN: &str =
    "day,city,sales,share\n2026-01-13,Zürich,1234.5,12.5\n2026-02-01,北京,-20,\n2026-02-14,\"Lyon, FR\",3000000,0.25\n";

fn read(bytes: impl Into<Vec<u8>>, options: Value) -> Result<DataTable, String> {
    DataTable::read(bytes.into(), &serde_json::from_value(options).unwrap(), YEAR)
}

fn data(text: &str, node: DataNode) -> Result<Data, DataError> {
    Data::of(&node, |source| DataTable::read(text.into(), source, YEAR).map(Arc::new))
}

fn chart(text: &str, mut options: Value) -> Result<Data, DataError> {
    options["blob"] = "b-0".into();
    data(text, DataNode::Chart(serde_json::from_value(options).unwrap()))
}

fn table(text: &str) -> Result<Data, DataError> {
    data(text, DataNode::Table(serde_json::from_value(json!({"blob": "b-0"})).unwrap()))
}

/// Why a file makes no chart by itself.
fn error(text: &str) -> String {
    chart(text, json!({})).err().unwrap().message
}

fn ask(data: &Data, want: Want, pointing: Value) -> String {
    let query: Query = serde_json::from_value(json!({"id": "d-1", "want": want, "pointing": pointing})).unwrap();
    String::from_utf8(data.answer(&query, Language::En.words(), Cells::Plain)).unwrap()
}

fn plot(data: &Data, range: Value) -> Value {
    serde_json::from_str(&ask(data, Want::Plot { pixels: 100 }, json!({"x": range}))).unwrap()
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().into_iter().flatten().map(|value| value.as_f64().unwrap()).collect()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let expected = read(CLEAN, json!({})).unwrap().describe();
    assert_eq!(expected["sample"][1], json!({"day": "2026-02-01", "city": "北京", "sales": -20, "share": null}));
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 12] = [
        utf16,
        encoding_rs::GBK.encode(CLEAN).0.into(),
        format!("\u{feff}Sales report,,,\r\nExported 2026-03-01\r\n\r\n{}\r\n,,,\r\nSource: the till\r\n", CLEAN.replace('\n', "\r\n")).into(),
        "sep=;\nday;city;sales;share\n13.01.2026;Zürich;1.234,5;12,5 %\n01.02.2026;北京;−20;n/a\n\n14.02.2026;Lyon, FR;3 000 000;0,25%\n".into(),
        "day\tcity\tsales\tshare\t\r1/13/2026\tZürich\t$1,234.50\t12.5\t\r2/1/2026\t北京\t($20)\t-\t\r2/14/2026\tLyon, FR\t$3,000,000\t.25\t\r".into(),
        "day | city | sales | share\nJan 13, 2026 | Zürich | 1'234.5 | 12.5\n2026年2月1日 | 北京 | -20\n14-Feb-26 | Lyon, FR | 3E+06 | 0.25".into(),
        r#"{"day":"2026-01-13","city":"Z\u00fcrich","sales":1234.5,"share":12.5}
           {"sales":-20,"city":"北京","day":"2026-02-01"}
           {"day":"2026-02-14 00:00","city":"Lyon, FR","sales":"3000000","share":0.25}"#.into(),
        "day,city,sales,share\n-,,$,-\n46035,Zürich\0\0,1234.5,12.5\n46054,北京,-20,#DIV/0!\n46067,\"Lyon, FR\",3000000,0.25\nTotal,,3001214.5,\n".into(),
        "When,,Money,\nday,city,sales,share\n20260113,Zürich,1234.5,12.5\n20260201,北京,-20,inf\n20260214,\"Lyon, FR\",3000000,0.25".into(),
        r#"```json
           // saved by hand
           [["day","city","sales","share"],["2026-01-13","Zürich",1234.5,12.5],["2026-02-01","北京",-20,NaN],["2026-02-14","Lyon, FR",3e6,0.25],]
           ```"#.into(),
        r#"{"data":[["day","city","sales","share"],["2026/1/13","Zürich",1234.5,12.5],["2026/2/1","北京",-20,null],["2026/2/14","Lyon, FR",3e6,0.25]]}"#.into(),
        r#"{"day":["2026-01-13","2026-02-01","2026-02-14"],"city":["Zürich","北京","Lyon, FR"],"sales":[1234.5,-20,3000000],"share":[12.5,null,0.25]}"#.into(),
    ];
    for (index, variant) in variants.into_iter().enumerate() {
        let options = if index == 1 { json!({"encoding": "gbk"}) } else { json!({}) };
        assert_eq!(read(variant, options).map(|table| table.describe()), Ok(expected.clone()), "variant {index}");
    }
    let chinese = read(encoding_rs::GBK.encode("城市,销售额\n北京,1\n上海,2\n").0, json!({})).unwrap();
    assert!(chinese.describe()["sample"][1]["城市"] == "上海" && chinese.notes[0].contains("GBK"));
}

#[test]
fn what_has_two_meanings_names_the_flag_that_decides_it() {
    let dates = "day,n\n01/02/2026,1\n03/02/2026,2\n";
    assert!(error(dates).contains("\"01/02/2026\" at row 1 may be more than one date; give --date-order"));
    assert_eq!(chart(dates, json!({"dateOrder": "dmy"})).unwrap().describe()["sample"][1]["day"], "2026-02-03");
    let numbers = "name;n\na;1.234\nb;12\n";
    assert!(error(numbers).contains("--decimal"));
    assert_eq!(chart(numbers, json!({"decimal": "comma"})).unwrap().describe()["sample"][0]["n"], 1234);
    assert!(table(numbers).unwrap().notes()[0].contains("--decimal"), "a table shows the cells as they are");
}

#[test]
fn nothing_is_dropped_or_retyped_silently() {
    assert!(error("a,n\nx,1\ny,2\nz,l3\n").contains("row 3 has \"l3\""));
    assert!(error("a,n\nx,1\ny,2,3\nz,4\n").contains("line 3 has 3 cells"));
    assert!(error("a,n\nx,1\n\"y,2\nz,4\n").contains("never closed"));
    assert!(error("a,n\n").contains("no rows"));
    assert!(error("[{\"a\":1},").contains("not valid JSON"));
    assert!(error("PK\u{3}\u{4}").contains("CSV"));
    let codes = read("zip,id\n01234,12345678901234567890\n99999,12345678901234567891\n", json!({})).unwrap();
    assert_eq!(codes.describe()["sample"][0], json!({"zip": "01234", "id": "12345678901234567890"}));
    let headless = read("1,5\n2,6\n", json!({})).unwrap();
    assert!(headless.rows() == 2 && headless.notes[0].contains("--header-row"));
    assert_eq!(read("region,2025,2026\nnorth,5,6\n", json!({})).unwrap().rows(), 1);
    let rows = |count: usize| read("n\n".to_owned() + &"1\n".repeat(count), json!({})).map(|table| table.rows());
    assert!(rows(1_100_000).unwrap_err().contains("1,000,000 rows"));
}

#[test]
fn with_no_flags_the_chart_fits_the_columns() {
    let cases = [
        ("id,day,a,b,huge\n1,2026-01-01,1,2,9000\n2,2026-01-02,2,3,9000\n", "line", json!("day"), json!(["a", "b"])),
        ("day,shop,n\n2026-01-01,x,1\n2026-01-01,y,2\n2026-01-02,x,3\n", "line", json!("day"), json!(["x", "y"])),
        ("shop,n\nx,1\ny,2\nx,3\n", "bar", json!("shop"), json!(["n"])),
        ("height,weight\n170,60\n160,50\n180,90\n", "scatter", json!("height"), json!(["weight"])),
        ("loss,step\n2.5,1\n1.9,2\n1.4,3\n", "line", json!("step"), json!(["loss"])),
        ("ms\n1\n5\n2\n", "histogram", Value::Null, json!(["ms"])),
    ];
    for (text, kind, x, series) in cases {
        let picked = &chart(text, json!({})).unwrap().describe()["chart"];
        assert_eq!((&picked["type"], &picked["x"], &picked["series"]), (&json!(kind), &x, &series));
    }
    let summed = chart("shop,n\nx,1\ny,2\nx,3\n", json!({})).unwrap();
    assert!(
        plot(&summed, Value::Null)["data"]["datasets"][0]["data"] == json!([4, 2])
            && summed.notes()[0].contains("summed")
    );
    assert_eq!(
        plot(&chart("ms\n1\n5\n2\n2\n", json!({})).unwrap(), Value::Null)["data"]["datasets"][0]["data"],
        json!([1, 2, 0, 0, 1])
    );
    assert_eq!(chart(CLEAN, json!({"y": "sals"})).err().unwrap().key, "y");
}

#[test]
fn a_table_filters_sorts_and_saves_formulas_as_text() {
    let table = table("name,unit price\nv10,-5\n=cmd|x,\nV9,12\n@a,30\n").unwrap();
    let saved = |pointing: Value| ask(&table, Want::Csv, pointing);
    assert_eq!(
        saved(json!({"sort": {"column": 1, "descending": true}})),
        "\u{feff}name,unit price\n'@a,30\nV9,12\nv10,-5\n'=cmd|x,\n"
    );
    assert_eq!(
        saved(json!({"sort": {"column": 0, "descending": false}, "filter": "v"})),
        "\u{feff}name,unit price\nV9,12\nv10,-5\n"
    );
    assert_eq!(saved(json!({"filter": "unit_price>=12 name!=v9"})), "\u{feff}name,unit price\n'@a,30\n");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_reducer_keeps_every_pixels_extremes_and_invents_nothing(
        points in prop::collection::vec((0..5_000_u32, -1e6..1e6_f64), 2..700),
        zoom in prop::option::of((0.0..2_500.0, 2_500.0..5_000.0)),
    ) {
        let text: String = points.iter().map(|(x, y)| format!("{x},{y:?}\n")).collect();
        let plot = plot(&chart(&format!("x,y\n{text}"), json!({"chartType": "line", "x": "x", "decimal": "point"})).unwrap(), json!(zoom));
        let kept: Vec<(f64, f64)> = numbers(&plot["plotted"]["positions"]).into_iter().zip(numbers(&plot["data"]["datasets"][0]["data"])).collect();
        let (from, to) = zoom.unwrap_or((0.0, 5_000.0));
        let inside: Vec<(f64, f64)> = points.iter().map(|(x, y)| (f64::from(*x), *y)).filter(|(x, _)| (from..=to).contains(x)).collect();
        prop_assert!(kept.len() <= 2 * 101 + 2 && kept.is_sorted_by_key(|(x, _)| *x) && kept.iter().all(|point| inside.contains(point)));
        let pixel = numbers(&plot["plotted"]["span"]).windows(2).map(|span| (span[1] - span[0]) / 100.0).sum::<f64>();
        for (x, y) in inside {
            let near = || kept.iter().filter(|(kept_x, _)| (kept_x - x).abs() <= pixel);
            prop_assert!(near().any(|(_, kept_y)| *kept_y >= y) && near().any(|(_, kept_y)| *kept_y <= y), "({}, {}) is lost", x, y);
        }
    }

    #[test]
    fn no_file_and_no_options_panic(
        cells in prop::collection::vec(prop::sample::select(vec![
            ",", ",", ",", "\n", "\n", "\r", ";", "\"", "1", "0", "-2.5", "1e308", "-1e308", "5e-324", "a", "é", "%", "2026-01-31", " 23:59+9", "1/2/03", "[", "{", "]", ":", "NaN",
            "|", "--", "+", "  ", "\t", "Total", "京", "\n-|-\n",
        ]), 0..40),
        kind in prop::sample::select(vec!["line", "bar", "area", "scatter", "histogram", "pie", "radar", "unnamed"]),
        scale in prop::option::of(prop::sample::select(vec!["log", "time", "category", "linear"])),
        header in prop::option::of(0..3_u32),
    ) {
        let text = cells.concat();
        let options = json!({"chartType": kind, "xAxis": {"scale": scale}, "headerRow": header, "stacked": cells.len() % 2 == 0, "every": (cells.len() % 5 == 0 && scale.is_none() && kind != "histogram").then_some("month")});
        for data in [chart(&text, options), table(&text)].into_iter().flatten() {
            let pointing = json!({"x": [0, 1e12], "filter": "a column_1>1", "sort": {"column": 0, "descending": true}});
            let asked = if cells.len() % 3 == 0 { json!({}) } else { pointing.clone() };
            let plot = ask(&data, Want::Plot { pixels: 1 }, asked.clone());
            prop_assert!(serde_json::from_str::<Option<Chart>>(&plot).is_ok(), "{}", plot);
            let rows = ask(&data, Want::Rows { from: 1, count: 9 }, asked);
            prop_assert!(serde_json::from_str::<Rows>(&rows).is_ok(), "{}", rows);
            data.describe();
            data.selection(&serde_json::from_value(pointing).unwrap());
        }
    }
}

#[test]
fn numbers_stay_numbers_under_a_name_that_only_looks_like_a_dates() {
    let table = read("Update,响应时间,OrderDate\n46035,46035,46035\n46036,46036,46036\n", json!({})).unwrap();
    assert_eq!(table.describe()["sample"][0], json!({"Update": 46035, "响应时间": 46035, "OrderDate": "2026-01-13"}));
    let datasets = json!([{"label": "Date", "data": [30000, 45000]}]);
    let chart = json!({"chartType": "scatter", "data": {"labels": ["1", "2"], "datasets": datasets}});
    let inline = Data::of(&DataNode::Chart(serde_json::from_value(chart).unwrap()), |_| unreachable!()).unwrap();
    assert!(plot(&inline, Value::Null).to_string().contains("45000"));
}

#[test]
fn a_header_far_down_is_found() {
    let text = "skipped\n".repeat(100_000) + "a,b\n1,2\n";
    assert_eq!(read(text, json!({"headerRow": 100_001})).unwrap().describe()["sample"], json!([{"a": 1, "b": 2}]));
}

#[test]
fn a_file_that_is_no_text_is_refused_with_its_cause() {
    let cause = |bytes: &[u8]| read(bytes, json!({})).unwrap_err();
    assert!(cause(b"\x1f\x8b\x08\0").contains("gunzip"));
    assert!(cause(b"\x7fELF\x02\x01\x01\0").contains("binary"));
    assert!(cause(b"\xef\xbb\xbfa\n\xff").contains("is not valid UTF-8"));
    let unmarked: Vec<u8> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(cause(&unmarked).contains("UTF-16 with no byte order mark") && cause(&unmarked).contains("utf-16le"));
    assert_eq!(read(unmarked, json!({"encoding": "utf-16le"})).unwrap().rows(), 3);
}

#[test]
fn a_row_past_its_limit_is_refused_and_a_file_of_many_long_rows_is_not() {
    let most = crate::limits::ROW_BYTES as usize;
    for text in [",".repeat(most) + "a", "a,b\n1,\"".to_owned() + &"x\n".repeat(most) + "\""] {
        assert!(read(text, json!({})).err().unwrap().contains("is over 4 MiB"));
    }
    let long_rows = "a,b\n".to_owned() + &format!("1,{}\n", "x".repeat(most / 2)).repeat(3);
    assert!(read(long_rows, json!({})).is_ok());
}
