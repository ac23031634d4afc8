//! What people ask of a table or a chart.

use serde_json::{Value, json};

use super::{ask, chart, plot, table};
use crate::protocol::data::Want;

const SALES: &str =
    "region,month,revenue\nnorth,2026-01,12\nsouth,2026-01,9\nnorth,2026-02,15\nnorth,2026-03,1\nsouth,2026-03,2\n";

#[track_caller]
fn plotted(text: &str, options: Value) -> Value {
    plot(&chart(text, options).unwrap(), Value::Null)
}

fn series(plot: &Value) -> Value {
    plot["data"]["datasets"].as_array().unwrap().iter().map(|dataset| dataset["data"].clone()).collect()
}

/// The numbers of the rows that show.
fn shown(text: &str, pointing: Value) -> Vec<u64> {
    let rows: Value =
        serde_json::from_str(&ask(&table(text).unwrap(), Want::Rows { from: 0, count: 9 }, pointing)).unwrap();
    rows["rows"].as_array().unwrap().iter().map(|row| row["number"].as_u64().unwrap()).collect()
}

#[test]
fn a_date_in_a_filter_stands_for_all_of_its_period_and_a_size_for_its_bytes() {
    let text = "at,size,bytes,age,disk_mb\n\
                2026-01-30T23:59:59+08:00,980M,5,45s,900\n\
                2026-01-31T00:00:00+08:00,1.2G,2000000000,3d4h,1100\n\
                2026-01-31T18:30:00+08:00,4.0K,7,20m,5\n\
                2026-02-01T00:00:00+08:00,1.0G,,2h,1000\n";
    for (filter, rows) in [
        ("at=2026-01-31", &[2, 3][..]),
        ("at<=2026-01-31", &[1, 2, 3]),
        ("at>2026-01-31", &[4]),
        ("at!=2026-01", &[4]),
        ("at=2026", &[1, 2, 3, 4]),
        ("at = 2026-01-31 18:30", &[3]),
        ("at>=2026-01-31t10:30z", &[3, 4]),
        ("size>1gb", &[2]),
        ("size >= 1 GB", &[2, 4]),
        ("size<1m", &[3]),
        ("bytes>1gb", &[2]),
        ("disk_mb>1gb", &[2]),
        ("age>1h", &[2, 4]),
        ("bytes=", &[4]),
        ("bytes>many", &[]),
    ] {
        assert_eq!(shown(text, json!({"filter": filter})), rows, "{filter}");
    }
    let sorted = |column: usize| shown(text, json!({"sort": {"column": column, "descending": false}}));
    assert_eq!([sorted(1), sorted(3)], [[3, 1, 4, 2], [1, 3, 4, 2]]);
    assert_eq!(shown("version\n1.10\n1.9\n", json!({"sort": {"column": 0, "descending": false}})), [2, 1]);
}

#[test]
fn dates_are_grouped_by_period_and_one_with_no_rows_shows() {
    let text = "at,ms\n2026-01-04 23:59,1\n2026-01-05 00:00,2\n2026-01-31 10:00,9\n2026-03-01 10:00,4\n";
    let months = plotted(text, json!({"every": "month"}));
    assert_eq!(
        (&months["data"]["labels"], series(&months)),
        (&json!(["2026-01", "2026-02", "2026-03"]), json!([[12, null, 4]]))
    );
    assert_eq!(months["plotted"]["caption"], "Sum by month · 4 rows");
    assert_eq!(series(&plotted(text, json!({"every": "month", "aggregate": "count"}))), json!([[3, 0, 1]]));
    assert_eq!(plotted(text, json!({"every": "week"}))["data"]["labels"][1], "2026-01-05");
    assert_eq!(plotted(text, json!({"every": "quarter"}))["data"]["labels"], json!(["2026-Q1"]));
    assert!(chart("a,n\nx,1\n", json!({"every": "day"})).err().unwrap().message.contains("dates"));
}

#[test]
fn aggregates_are_exact() {
    let text: String = (1..=100).map(|number| format!("a,{number}\nb,0.1\n")).collect();
    let of = |aggregate| series(&plotted(&format!("key,n\n{text}"), json!({"aggregate": aggregate})));
    assert_eq!(["median", "p95", "sum"].map(of), [json!([[50.5, 0.1]]), json!([[95.05, 0.1]]), json!([[5050, 10]])]);
    let means = |text| series(&plotted(text, json!({"aggregate": "mean"})));
    assert_eq!(means("k,n\na,1\na,0\na,0\n"), json!([[0.333333]]));
    assert_eq!(means("k,n\na,1.0000001\na,1.0000001\nb,1.0000002\n"), json!([[1.0000001, 1.0000002]]));
}

#[test]
fn a_stack_keeps_time_on_the_axis_and_series_share_their_points() {
    for text in [SALES.to_owned(), SALES.replace("2026-0", "M")] {
        let stack = plotted(&text, json!({"chartType": "bar", "stacked": true}));
        assert_eq!((&stack["xAxis"]["title"], series(&stack)), (&json!("month"), json!([[12, 15, 1], [9, null, 2]])));
        assert_eq!(stack["plotted"]["caption"], "5 rows");
    }
    assert_eq!(series(&plotted(SALES, json!({"by": "region"}))), json!([[12, 15, 1], [9, null, 2]]));
}

#[test]
fn a_chart_says_what_it_leaves_out_and_its_table_has_it_all() {
    let text: String = (0..5_000).map(|row| format!("{row},{}\n", row % 7)).collect();
    let long = chart(&format!("x,y\n{text}"), json!({"yAxis": {"scale": "log"}})).unwrap();
    let plotted = plot(&long, Value::Null)["plotted"].take();
    let caption = plotted["caption"].as_str().unwrap();
    assert!(caption.contains("of 5,000 points drawn") && caption.contains("715 not drawn"), "{caption}");
    let stretch: Value = serde_json::from_str(&ask(&long, Want::Points { from: 4_998, count: 9 }, json!({}))).unwrap();
    assert_eq!((&plotted["all_points"], &stretch["labels"]), (&json!(5_000), &json!(["4998", "4999"])));
    let lying = chart(&format!("x,y\n{text}"), json!({"horizontal": true})).unwrap();
    assert!(lying.notes().iter().any(|note| note.contains("--horizontal")));
}

#[test]
fn ticks_of_time_are_round_differ_and_are_no_finer_than_the_data() {
    let ticks = |from: &str, to: &str| {
        let plot = plotted(&format!("at,n\n{from},1\n{to},2\n"), json!({}));
        plot["plotted"]["ticks"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tick| tick[1].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(ticks("2026-01-02", "2026-01-04"), "2026-01-02 01-03 01-04");
    assert_eq!(ticks("2025-12", "2026-02"), "2025-12 2026-01 2026-02");
    assert_eq!(ticks("1926-03-05", "2026-03-05"), "1940 1960 1980 2000 2020");
    assert_eq!(
        ticks("2026-01-01 21:10", "2026-01-02 00:30"),
        "01-01 21:30 01-01 22:00 01-01 22:30 01-01 23:00 01-01 23:30 01-02 00:00 01-02 00:30"
    );
    assert_eq!(
        ticks("2026-01-01 12:00:01", "2026-01-01 12:00:01.0002"),
        "00:01.000000 01.000050 01.000100 01.000150 01.000200"
    );
    assert_eq!(ticks("2026-01-01", "2026-01-01"), "2026-01-01");
}

#[test]
fn only_what_adds_up_is_summed_and_sizes_can_be_charted() {
    let every = json!({"every": "month"});
    assert_eq!(series(&plotted("day,share\n2026-01-01,60%\n2026-01-02,70%\n", every.clone())), json!([[65]]));
    assert_eq!(series(&plotted("day,amount,balance\n2026-01-01,60,100\n2026-01-02,70,170\n", every)), json!([[130]]));
    let stacked = plotted("day,a,b,total\n2026-01-01,1,2,3\n2026-01-02,2,3,5\n", json!({"stacked": true}));
    assert_eq!(series(&stacked), json!([[1, 2], [2, 3]]));
    assert_eq!(series(&plotted("USER,PID,RSS\nroot,1,9\nann,2,8\n", json!({}))), json!([[9, 8]]));
    let du = plotted("512K\t./a\n1.5G\t./b c\n", json!({}));
    assert_eq!((series(&du), &du["yAxis"]["unit"]), (json!([[0.5, 1536]]), &json!("MiB")));
    assert_eq!(shown("pod,CPU(cores)\na,250m\nb,1500m\n", json!({"filter": "cpu(cores)>1"})), [2]);
    let found = ask(&table(SALES).unwrap(), Want::Rows { from: 0, count: 9 }, json!({"filter": "north revenu>1"}));
    assert!(found.contains(r#""unfit_word":"revenu>1""#), "{found}");
}
