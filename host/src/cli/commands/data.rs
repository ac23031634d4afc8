//! `chart` and `table`: a data file on screen, with no row passing through the caller.

use std::io::Read;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use serde_json::Value;
use shared::data::{Data, DataTable};
use shared::dialog::chart::ChartDialog;
use shared::dialog::custom::{Custom, MaxWidth, Meta};
use shared::dialog::{Dialog, Request};
use shared::node::{self, Axis, Columns, DataNode, DataSource, Names, Node, Upload};
use shared::problem::{Pointer, Refusal};
use shared::{intake, limits};

use super::flags::{DialogFlags, FlagTarget};
use crate::base::error::Error;
use crate::base::log::note;
use crate::base::time;
use crate::cli::connector::Connector;
use crate::cli::output::Output;
use crate::client::{Connect, Readable, upload};

#[derive(Args)]
pub struct Table {
    /// CSV, TSV, JSON, .xlsx, or what a database or `ps` prints; - for stdin
    file: Option<String>,
    /// The dialog's title
    #[arg(long)]
    title: Option<String>,
    /// Print how the file is read, and open nothing
    #[arg(long)]
    describe: bool,
    #[command(flatten)]
    flags: DialogFlags,
    #[command(flatten)]
    format: FormatFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Where the file leaves it open")]
struct FormatFlags {
    /// Of a workbook; by default the first
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    #[arg(long, value_name = "CHAR|tab", visible_alias = "delimiter")]
    separator: Option<String>,
    /// What separates a number's fraction
    #[arg(long, value_name = "point|comma")]
    decimal: Option<String>,
    /// The order of day, month and year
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
    // Its help lists the types in the schema, and is added by `cli::help`.
    #[arg(long = "type", value_name = "TYPE")]
    chart_type: Option<String>,
    /// What is made of rows with the same x
    #[arg(long, value_name = "sum|mean|median|p95|min|max|count")]
    aggregate: Option<String>,
    /// Groups the dates of x
    #[arg(long, value_name = "minute|hour|day|week|month|quarter|year")]
    every: Option<String>,
    /// Put the series on top of each other
    #[arg(long)]
    stacked: bool,
    /// Have the bars run across
    #[arg(long)]
    horizontal: bool,
    /// The scale of the x axis
    #[arg(long, value_name = "category|linear|log|time")]
    x_scale: Option<String>,
    /// The scale of the y axis
    #[arg(long, value_name = "linear|log")]
    y_scale: Option<String>,
    /// The title of the x axis
    #[arg(long, value_name = "TEXT")]
    x_title: Option<String>,
    /// The title of the y axis
    #[arg(long, value_name = "TEXT")]
    y_title: Option<String>,
    /// The unit of the x values
    #[arg(long, value_name = "UNIT")]
    x_unit: Option<String>,
    /// The unit of the y values
    #[arg(long, value_name = "UNIT")]
    y_unit: Option<String>,
    #[command(flatten)]
    table: Table,
}

pub fn table(table: Table, connector: &Connector, output: Output) -> Result<ExitCode, Error> {
    let target = FlagTarget { summary: "Invalid custom schema", at: Pointer::root().key("content").index(0) };
    let node = node::Table { source: table.data_source(&target)?, ..node::Table::default() };
    table.show_or_describe(DataNode::Table(node), connector, output)
}

pub fn chart(mut chart: Chart, connector: &Connector, output: Output) -> Result<ExitCode, Error> {
    // `--y` takes every word up to the next flag.
    if chart.table.file.is_none() {
        chart.table.file = chart.y.as_mut().and_then(take_file);
    }
    let target = FlagTarget::root("Invalid chart request");
    let node = node::Chart {
        chart_type: target.choice("chartType", chart.chart_type.as_deref())?.unwrap_or_default(),
        columns: Columns {
            x: chart.x,
            y: chart.y.map(Names::Many),
            by: chart.by,
            aggregate: target.choice("aggregate", chart.aggregate.as_deref())?,
            every: target.choice("every", chart.every.as_deref())?,
        },
        stacked: chart.stacked,
        horizontal: chart.horizontal,
        x_axis: Axis {
            title: chart.x_title,
            unit: chart.x_unit,
            scale: target.below("xAxis").choice("scale", chart.x_scale.as_deref())?,
        },
        y_axis: Axis {
            title: chart.y_title,
            unit: chart.y_unit,
            scale: target.below("yAxis").choice("scale", chart.y_scale.as_deref())?,
        },
        source: chart.table.data_source(&target)?,
        ..node::Chart::default()
    };
    chart.table.show_or_describe(DataNode::Chart(Box::new(node)), connector, output)
}

/// The word that names a file, or else the last of several.
fn take_file(words: &mut Vec<String>) -> Option<String> {
    let named = words.iter().rposition(|word| word == upload::STDIN || Path::new(word).is_file());
    (words.len() > 1).then(|| words.remove(named.unwrap_or(words.len() - 1)))
}

impl Table {
    fn file(&self) -> Result<&str, Error> {
        self.file.as_deref().ok_or_else(|| Error::invalid("Invalid usage", "name a file, or - for stdin"))
    }

    fn data_source(&self, target: &FlagTarget) -> Result<DataSource, Error> {
        let format = &self.format;
        let decimal = match format.decimal.as_deref() {
            Some(".") => Some("point"),
            Some(",") => Some("comma"),
            name => name,
        };
        Ok(DataSource {
            upload: Upload { file: Some(self.file()?.to_owned()), blob: None },
            sheet: format.sheet.clone(),
            separator: format.separator.clone(),
            decimal: target.choice("decimal", decimal)?,
            date_order: target.choice("dateOrder", format.date_order.as_deref())?,
            encoding: format.encoding.clone(),
            header_row: format.header_row,
        })
    }

    fn show_or_describe(self, node: DataNode, connector: &Connector, output: Output) -> Result<ExitCode, Error> {
        let request = request_showing(node.clone());
        if self.describe {
            // Flags that could not be shown together are refused here too.
            intake::check(request)?;
            return Ok(output.json(&describe(self.file()?, &node, connector)?));
        }
        let title = self.title.clone().or(file_name(self.file()?));
        Ok(output.json(&self.flags.ask(&connector.client()?, title, request)?))
    }
}

fn request_showing(node: DataNode) -> Request {
    match node {
        DataNode::Chart(chart) => Request::new(Dialog::Chart(ChartDialog { chart, actions: Vec::new() })),
        DataNode::Table(table) => {
            let meta = Meta { max_width: Some(MaxWidth::Xxl), scroll: None };
            let dialog = Dialog::Custom(Custom { meta: Some(meta), ..Custom::default() });
            Request { content: Some(vec![Node::Table(table)]), ..Request::new(dialog) }
        }
    }
}

fn file_name(path: &str) -> Option<String> {
    if path == upload::STDIN {
        return None;
    }
    Some(Path::new(path).file_name()?.to_string_lossy().into_owned())
}

/// Reads the file here, so that no host is started.
fn describe(path: &str, node: &DataNode, connector: &Connector) -> Result<Value, Error> {
    let readable = upload::readable(path, connector)?;
    let data = Data::of(node, |source| read_file(path, readable.as_ref(), source))
        .map_err(|error| Refusal::at("It cannot be shown", &Pointer::root().key(error.key), error.message))?;
    for remark in data.notes() {
        note(remark);
    }
    Ok(data.describe())
}

fn read_file(path: &str, readable: Option<&Readable>, source: &DataSource) -> Result<Arc<DataTable>, String> {
    let mut bytes = Vec::new();
    upload::open(path, readable, limits::DATA_BYTES)?.read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    DataTable::read(bytes, source, time::this_year()).map(Arc::new)
}
