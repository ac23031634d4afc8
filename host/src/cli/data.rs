//! `chart` and `table`: a data file on screen, with no row passing through the caller.

use std::io::Read;
use std::sync::Arc;

use clap::Args;
use serde::Deserialize;
use serde_json::{Value, json};
use shared::data::{Data, Frame};
use shared::limits;
use shared::node::Node;
use shared::problem::{Pointer, Refusal};

use super::Connect;
use super::shorthands::{Waiting, request};
use crate::client::upload;
use crate::failure::Failure;
use crate::log::note;

#[derive(Args)]
pub struct Table {
    /// CSV, TSV, JSON or JSON Lines; - for stdin
    file: String,
    #[arg(long)]
    title: Option<String>,
    /// Print how the file is read, and open nothing
    #[arg(long)]
    describe: bool,
    #[command(flatten)]
    waiting: Waiting,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
#[command(next_help_heading = "Where the file leaves it open")]
struct Reading {
    #[arg(long, value_name = "CHAR|tab", visible_alias = "delimiter")]
    separator: Option<String>,
    #[arg(long, value_name = "point|comma")]
    decimal: Option<String>,
    #[arg(long, value_name = "dmy|mdy|ymd")]
    date_order: Option<String>,
    /// Such as gbk or windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The line that names the columns; 0 for none
    #[arg(long, value_name = "LINE")]
    header_row: Option<u32>,
}

#[derive(Args)]
pub struct Chart {
    /// The column along the axis
    #[arg(long, value_name = "COL")]
    x: Option<String>,
    /// The columns of numbers
    #[arg(long, value_name = "COL", num_args = 1..)]
    y: Option<Vec<String>>,
    /// A series for each value of this column
    #[arg(long, value_name = "COL")]
    by: Option<String>,
    /// line, bar, area, scatter, histogram, pie, doughnut or radar
    #[arg(long = "type", value_name = "TYPE")]
    chart_type: Option<String>,
    /// What is made of rows with the same x
    #[arg(long, value_name = "sum|mean|min|max|count")]
    aggregate: Option<String>,
    #[arg(long)]
    stacked: bool,
    #[arg(long)]
    horizontal: bool,
    #[arg(long, value_name = "category|linear|log|time")]
    x_scale: Option<String>,
    #[arg(long, value_name = "linear|log")]
    y_scale: Option<String>,
    #[arg(long, value_name = "TEXT")]
    x_title: Option<String>,
    #[arg(long, value_name = "TEXT")]
    y_title: Option<String>,
    #[arg(long, value_name = "UNIT")]
    x_unit: Option<String>,
    #[arg(long, value_name = "UNIT")]
    y_unit: Option<String>,
    #[command(flatten)]
    table: Table,
}

pub fn table(table: Table, client: Connect<'_>) -> Result<Value, Failure> {
    show(table, json!({"kind": "table"}), client)
}

pub fn chart(chart: Chart, client: Connect<'_>) -> Result<Value, Failure> {
    let own = json!({
        "type": "chart", "chartType": chart.chart_type, "x": chart.x, "y": chart.y, "by": chart.by,
        "aggregate": chart.aggregate, "stacked": chart.stacked, "horizontal": chart.horizontal,
        "xAxis": {"scale": chart.x_scale, "title": chart.x_title, "unit": chart.x_unit},
        "yAxis": {"scale": chart.y_scale, "title": chart.y_title, "unit": chart.y_unit},
    });
    show(chart.table, own, client)
}

fn show(
    Table { file, title, describe, waiting, reading }: Table,
    mut own: Value,
    client: Connect<'_>,
) -> Result<Value, Failure> {
    let decimal = reading.decimal.map(|mark| mark.replace('.', "point").replace(',', "comma"));
    let source = json!({
        "file": file, "separator": reading.separator, "decimal": decimal, "dateOrder": reading.date_order,
        "encoding": reading.encoding, "headerRow": reading.header_row,
    });
    source.as_object().into_iter().flatten().for_each(|(key, value)| own[key] = value.clone());
    if own["kind"] == "table" {
        own = json!({"type": "custom", "content": [own], "meta": {"maxWidth": "2xl"}});
    }
    if describe {
        return description(&file, &request(own)?.request.to_value());
    }
    let name = std::path::Path::new(&file)
        .file_name()
        .filter(|_| file != upload::STDIN)
        .map(|name| name.to_string_lossy().into_owned());
    own["title"] = json!(title.or(name));
    waiting.ask(&client(None)?, own).map(|answer| json!(answer))
}

fn description(file: &str, request: &Value) -> Result<Value, Failure> {
    let mut node = request["content"].get(0).unwrap_or(request).clone();
    node["kind"] = if request["type"] == "chart" { "chart" } else { "table" }.into();
    let node = Node::deserialize(node).map_err(|error| Failure::local("The request cannot be read", error))?;
    let read = |source: &_| {
        let mut bytes = Vec::new();
        upload::open(file, limits::DATA_BYTES)?.read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        Frame::read(bytes, source).map(Arc::new)
    };
    let data = Data::of(&node, read)
        .transpose()
        .map_err(|(key, advice)| Refusal::at("It cannot be shown", &Pointer::root().key(key), advice))?;
    data.iter().flat_map(Data::notes).for_each(note);
    Ok(data.as_ref().map(Data::describe).unwrap_or_default())
}
