//! The limits on a request. Past any of them it is refused whole.

/// Nodes directly in `content`.
pub const TOP_LEVEL_NODES: usize = 40;
/// Levels of nodes, the top level being 1.
pub const NODE_DEPTH: usize = 4;
/// Nodes, fields, steps and actions in one dialog.
pub const NODES: usize = 2_000;
/// Options in a `confirm`.
pub const OPTIONS: usize = 20_000;
/// Rows written out in one table.
pub const TABLE_ROWS: usize = 200;
/// Points written out in one chart, summed over its datasets.
pub const CHART_POINTS: usize = 1_000;
/// Bytes in a request or a patch.
pub const REQUEST_BYTES: usize = 16 * 1024 * 1024;
/// Levels of JSON brackets. It leaves room for the journal's own levels under serde_json's 128.
pub const JSON_DEPTH: usize = 64;
/// JSON keys and values in a request. Each costs far more memory than its text does.
pub const JSON_VALUES: usize = 200_000;
/// Dialogs open at once.
pub const OPEN_DIALOGS: usize = 64;
/// Problems listed for one request.
pub const PROBLEMS: usize = 100;
/// Warnings listed for one request. A table of numbers would otherwise cost a model one for each cell.
pub const WARNINGS: usize = 12;
/// Seconds in a `timeout` or any other wait: a year.
pub const SECONDS: u32 = 365 * 24 * 3600;
/// Live windows open at once. Each has a web process of its own.
pub const LIVE_WINDOWS: usize = 16;
/// Bytes of HTML in a live window.
pub const PAGE_BYTES: usize = 2 * 1024 * 1024;
/// Bytes of JSON in one message to or from a live window.
pub const MESSAGE_BYTES: usize = 256 * 1024;
/// Messages that a page has sent, and the host has not yet acknowledged.
pub const MESSAGES_IN_FLIGHT: usize = 1_000;
/// Messages in a console, from each side.
pub const CONSOLE_LINES: usize = 10_000;
/// Bytes in a console, from each side.
pub const CONSOLE_BYTES: usize = 16 * 1024 * 1024;
/// Bytes of Markdown in one node or review.
pub const MARKDOWN_BYTES: usize = 1024 * 1024;
/// Bytes of a patch, or of the two texts of a diff together.
pub const DIFF_BYTES: usize = 8 * 1024 * 1024;
/// Bytes in an image, or in a file that the person attaches.
pub const ATTACHMENT_BYTES: u64 = 25 * 1024 * 1024;
/// Pictures in one review.
pub const PICTURES: usize = 50;
/// Pixels in a picture under review.
pub const PICTURE_PIXELS: u64 = 120_000_000;
/// Console errors in the answer to a page's review.
pub const CONSOLE_ERRORS: usize = 30;
/// Sites that the person is asked about at once. More would not be read before the click.
pub const HELD_SITES: usize = 6;
/// Files in one answer's attachments, or in one field.
pub const ATTACHMENTS: usize = 20;
/// Bytes in a data file.
pub const DATA_BYTES: u64 = 256 * 1024 * 1024;
/// Bytes in one row of a CSV or TSV file.
pub const ROW_BYTES: u64 = 4 * 1024 * 1024;
/// Rows in a data file.
pub const DATA_ROWS: usize = 1_000_000;
/// Columns in a data file.
pub const DATA_COLUMNS: usize = 1_000;
/// Series in a chart of a file.
pub const SERIES: usize = 12;
/// Rows that the person can pick one by one, or copy at once.
pub const PICKED_ROWS: usize = 10_000;
