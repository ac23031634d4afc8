//! What people and agents have, besides CSV and lists of JSON.

use serde_json::{Value, json};

use super::read;

/// Made with openpyxl. Its sheets are Cover, which is hidden, Orders and Staff.
const WORKBOOK: &[u8] = include_bytes!("../../../../tests/fixtures/shop.xlsx");

#[track_caller]
fn rows(text: &str) -> Value {
    read(text, json!({})).unwrap().describe()["sample"].take()
}

#[test]
fn what_databases_and_people_print_is_the_same_table() {
    for text in [
        "   city   | orders \n----------+--------\n New York |     12\n 北京     |     30\n(2 rows)\n\n",
        "+----------+--------+\n| city     | orders |\n+----------+--------+\n| New York | 12     |\n| 北京     | 30     |\n+----------+--------+\n2 rows in set (0.00 sec)\n",
        "┌──────────┬────────┐\r\n│   city   │ orders │\r\n├──────────┼────────┤\r\n│ New York │ 12     │\r\n│ 北京     │ 30     │\r\n└──────────┴────────┘\r\n",
        "city      orders\n--------  ------\nNew York  12    \n北京      30    \n",
        "# Orders\n\n| city | orders |\n|---|--:|\n| **New York** | 12 |\n| `北京` | 30 |\n| Total | 42 |\n\nAs of May.\n",
        "city | orders\n:- | -\nNew York | 12\n北京 | 30\n",
        "city       orders\nNew York   12\n北京       30\n",
        r#"{"city":{"0":"New York","1":"北京"},"orders":{"0":12,"1":30}}"#,
        r#"{"0":{"city":"New York","orders":12},"1":{"city":"北京","orders":30}}"#,
        "city,orders\n,pcs\nNew York,12\n北京,30\n",
        "Account,1\nFrom,May\nTo,June\nOwner,Us\n\ncity,orders\nNew York,12\n北京,30\nA,1\nB,2\nC,3\n",
    ] {
        let rows = rows(text);
        assert_eq!(
            [&rows[0], &rows[1]],
            [&json!({"city": "New York", "orders": 12}), &json!({"city": "北京", "orders": 30})],
            "{text}"
        );
        assert!(rows[2].is_null() || rows[2]["city"] == "A", "{text}");
    }
}

#[test]
fn a_cell_keeps_its_bars_and_its_lines() {
    assert_eq!(
        rows(" a   | n \n-----+---\n x|y | 1\n p  +| 2\n q   | \n(2 rows)\n"),
        json!([{"a": "x|y", "n": 1}, {"a": "p\nq", "n": 2}])
    );
    assert_eq!(
        rows("| a | n |\n|-|-|\n| x\\|y *.rs | 1 |\n| - | - |\n"),
        json!([{"a": "x|y *.rs", "n": 1}, {"a": "-", "n": null}])
    );
}

#[test]
fn columns_that_are_lined_up_with_spaces_are_found() {
    let processes = rows(
        "USER         PID %CPU %MEM    VSZ   RSS TTY      STAT START   TIME COMMAND\n\
         root           1  0.0  0.1 167736 12840 ?        Ss   Dec30   0:04 /sbin/init splash\n\
         www-data   20412 12.5 10.2 1459876544 812344 pts/0 Sl+ 09:14 112:07 node a.js --hosts a,b | c\n",
    );
    assert_eq!(processes[0].as_object().unwrap().len(), 11);
    assert_eq!(
        [&processes[1]["RSS"], &processes[1]["COMMAND"]],
        [&json!(812_344), &json!("node a.js --hosts a,b | c")]
    );
    let pods = rows(
        "NAME    READY   RESTARTS     NOMINATED NODE   AGE\nweb-1   1/1     3 (2d ago)   <none>           5d\ndb-0    0/1     0                             12m\n",
    );
    assert_eq!(
        pods[0],
        json!({"NAME": "web-1", "READY": "1/1", "RESTARTS": "3 (2d ago)", "NOMINATED NODE": "<none>", "AGE": "5d"})
    );
    let disks = rows(
        "Filesystem      Size  Used Avail Use% Mounted on\n/dev/sda1        98G   41G   52G  45% /\ntmpfs           1.6G  2.1M  1.6G   1% /run\n",
    );
    assert_eq!(
        disks[1],
        json!({"Filesystem": "tmpfs", "Size": "1.6G", "Used": "2.1M", "Avail": "1.6G", "Use%": 1, "Mounted on": "/run"})
    );
    assert_eq!(rows("276M\t/usr/bin\n8.0K\t/usr/etc\n")[0], json!({"column 1": "276M", "column 2": "/usr/bin"}));
    for (text, first) in [("Full name\nAl Bo\nCy Do\n", "Al Bo"), ("Phone model\nPixel 9\nNokia 3\n", "Pixel 9")] {
        assert_eq!(rows(text)[0].as_object().unwrap().values().collect::<Vec<_>>(), [first]);
    }
}

#[test]
fn pandas_dates_and_index_are_kept() {
    let rows = rows(r#"{"seen":{"tea":1767225600000,"pie":1767312000000},"n":{"tea":1,"pie":null}}"#);
    assert_eq!(rows[1], json!({"index": "pie", "seen": "2026-01-02", "n": null}));
}

#[test]
fn a_statement_is_found_below_a_summary_that_is_longer() {
    let summary =
        "Description,,Amount\nOpening,,\"1,000.00\"\nCredits,,0.00\nDebits,,-4.20\nFees,,0.00\nClosing,,995.80\n";
    for gap in ["\n", ""] {
        let text = format!("{summary}{gap}Date,Payee,Amount,Balance\n01/13/2026,BAKERY,-4.20,995.80\n");
        assert_eq!(rows(&text), json!([{"Date": "2026-01-13", "Payee": "BAKERY", "Amount": -4.2, "Balance": 995.8}]));
    }
}

#[test]
fn a_log_is_no_table() {
    for log in [
        "2026-01-31 12:00:00,123 INFO Listening, on port 80\n2026-01-31 12:00:01,007 ERROR Lost it, again\n  at main.py:3\n",
        "[2026-01-31T12:00:00Z] started worker 1\n[2026-01-31T12:00:05Z] started worker 2\n",
        "Jan 31 12:00:00 web sshd[12]: Accepted key for root\nJan 31 12:00:09 web sshd[12]: Session opened\n",
        "10.0.0.1 - - [31/Jan/2026:12:00:00 +0000] \"GET / HTTP/1.1\" 200 5\n10.0.0.2 - - [31/Jan/2026:12:00:01 +0000] \"GET /a HTTP/1.1\" 404 0\n",
        "   Compiling serde v1.0.1\n   Compiling tokio v1.40.0\n    Finished release in 3s\n",
    ] {
        assert!(read(log, json!({})).is_err_and(|advice| advice.contains("\"log\"")), "{log}");
        assert!(read(log, json!({"separator": "tab", "headerRow": 0})).is_ok());
    }
    assert_eq!(rows("2026-01-31 12:00:00,INFO,up\n2026-01-31 12:00:01,WARN,slow disk\n").as_array().unwrap().len(), 2);
}

#[test]
fn a_workbook_gives_its_first_sheet_or_the_one_that_is_named() {
    let orders = read(WORKBOOK, json!({})).unwrap();
    assert_eq!(
        orders.describe()["sample"],
        json!([
            {"day": "2026-01-13", "zip": "01234", "city": "Lyon, FR", "amount": 0.3, "share": 12.5},
            {"day": "2026-02-01T09:30:00", "zip": "90210", "city": "北京", "amount": 20, "share": null},
        ])
    );
    assert!(orders.notes[0].contains("\"Staff\"") && orders.notes[0].contains("--sheet"), "{:?}", orders.notes);
    assert_eq!(
        read(WORKBOOK, json!({"sheet": "staff"})).unwrap().describe()["sample"],
        json!([{"team": "Ops", "shift": "08:30:00"}])
    );
    assert!(read(WORKBOOK, json!({"sheet": "Staf"})).unwrap_err().contains("Staff"));
    assert!(read("a\n1\n", json!({"sheet": "Staff"})).unwrap_err().contains("no sheets"));
    for length in (4..WORKBOOK.len()).step_by(97) {
        assert!(read(&WORKBOOK[..length], json!({})).unwrap_err().contains(".xlsx"));
    }
}

#[test]
fn notes_names_and_counts_stay_where_they_are() {
    let kubectl = "NAME    RESTARTS      AGE\nweb-1   0             3d4h\nweb-2   12 (3m ago)   45m\n";
    assert_eq!(rows(kubectl)[1], json!({"NAME": "web-2", "RESTARTS": "12 (3m ago)", "AGE": "45m"}));
    assert_eq!(
        rows("  120 a.py\n   45 my b.py\n  165 total\n"),
        json!([{"column 1": 120, "column 2": "a.py"}, {"column 1": 45, "column 2": "my b.py"}])
    );
    assert_eq!(
        rows("country,pop\nFrance,68.1\nSpain,48.3\n\n* provisional\nSource: Eurostat, 2025\n")
            .as_array()
            .unwrap()
            .len(),
        2
    );
    assert_eq!(rows("student,mid,final\nAnn,absent,absent\nBob,30,31\nCy,40,41\nDi,50,51\n")[0]["student"], "Ann");
    assert_eq!(rows("country,2022,2023,2024\nFR,2010,2050,2100\nDE,1,2,3\n")[0]["2023"], 2050);
    assert_eq!(rows("icd;sum\n250.00;45,20-\n250.10;2.000,00+\n")[1], json!({"icd": "250.10", "sum": 2000}));
    for pandas in [r#"{"0":{"when":1767225600000}}"#, r#"{"columns":["when"],"index":[0],"data":[[1767225600000]]}"#] {
        assert_eq!(rows(pandas)[0]["when"], "2026-01-01");
    }
}

#[test]
fn a_cover_sheet_is_passed_over_and_a_merged_label_holds_for_its_rows() {
    let table = read(*include_bytes!("../../../../tests/fixtures/merged.xlsx"), json!({})).unwrap();
    let regions: Vec<Value> =
        table.describe()["sample"].as_array().unwrap().iter().map(|row| row["region"].clone()).collect();
    assert_eq!(regions, ["east", "east", "west", "west"]);
    assert!(table.notes[0].contains("\"Cover\"") && table.notes[1].contains("formulas"), "{:?}", table.notes);
}
