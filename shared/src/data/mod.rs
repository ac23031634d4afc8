//! Data files: read as people save them, kept in the host, and given to the page a little at a time.
//!
//! A cell is kept as it was written. What is skipped or assumed on the way is told in a note, and what has two
//! meanings is an error that names the option which decides it.
//!
//! A file becomes a `DataTable` (`table`). A chart of it chooses columns (`choice`), becomes a `Figure` with every
//! point (`figure`), and is reduced to what the page draws (`plot`). `Data` answers the page's queries (`query`).

mod caption;
mod choice;
mod codes;
mod column;
mod date;
mod delimited;
mod encoding;
mod error;
mod export;
mod figure;
mod filter;
mod format;
mod guess;
mod infer;
mod json;
mod kind;
mod lenient_json;
mod names;
mod number;
mod period;
mod plot;
mod points;
mod printed;
mod query;
mod reduce;
mod selection;
mod series;
mod size;
mod table;
#[cfg(test)]
mod tests;
mod ticks;
mod totals;
mod view;
mod workbook;

pub use error::DataError;
pub use query::Data;
pub use table::DataTable;
pub use view::Cells;
