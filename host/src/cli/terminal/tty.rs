//! The terminal itself: taking it, drawing on it, and giving it back as it was, whatever ends the program.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use crossterm::event::{DisableBracketedPaste, DisableFocusChange, EnableBracketedPaste, EnableFocusChange};
use crossterm::style::{Print, PrintStyledContent};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, queue};
use ratatui::Terminal;
use ratatui::backend::{CrosstermBackend, IntoCrossterm};

use super::text::Row;
use crate::base::platform;

/// What `restore` has to undo. It is a static, since a signal or a panic may come on any thread.
static CANVAS: Mutex<Option<Canvas>> = Mutex::new(None);

#[derive(Clone, Copy, PartialEq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

enum Canvas {
    WholeScreen(Terminal<CrosstermBackend<BufWriter<File>>>),
    /// Ratatui's inline viewport asks for the cursor's place on stdout, which belongs to the answer. So this moves
    /// only from where it is. `above` has the widths of the rows above the cursor, and then the cursor's column.
    InPlace {
        out: BufWriter<File>,
        above: Vec<usize>,
    },
}

fn canvas() -> MutexGuard<'static, Option<Canvas>> {
    CANVAS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn open() -> io::Result<BufWriter<File>> {
    Ok(BufWriter::with_capacity(1 << 16, OpenOptions::new().read(true).write(true).open(platform::TERMINAL)?))
}

/// For a text with no control character, while the terminal is not taken.
pub fn print_line(text: &str) {
    let _ = open().and_then(|mut out| writeln!(out, "{text}"));
}

pub fn restore() {
    let Some(mut taken) = canvas().take() else { return };
    if let Canvas::InPlace { out, above } = &mut taken {
        let _ = go_to_top(out, above).and_then(|()| queue!(out, Clear(ClearType::FromCursorDown)));
    }
    let is_whole = matches!(taken, Canvas::WholeScreen(_));
    drop(taken);
    let _ = open().and_then(|mut out| {
        if is_whole {
            queue!(out, terminal::LeaveAlternateScreen)?;
        }
        queue!(out, DisableFocusChange, terminal::EnableLineWrap, cursor::Show)?;
        queue!(out, DisableBracketedPaste)
    });
    let _ = terminal::disable_raw_mode();
}

/// The terminal is ours until this is dropped.
pub struct Tty {
    is_whole: bool,
    drawn: Option<(Vec<Row>, Size)>,
}

impl Tty {
    pub fn take(is_whole: bool) -> io::Result<Self> {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(|| {
            platform::before_signals_end_us(restore);
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                // If the panic is in `draw`, dropping `Tty` restores.
                if CANVAS.try_lock().is_ok() {
                    restore();
                }
                report(panic);
            }));
        });
        let tty = Self { is_whole, drawn: None };
        tty.enter()?;
        Ok(tty)
    }

    fn enter(&self) -> io::Result<()> {
        let mut canvas = canvas();
        let mut out = open()?;
        terminal::enable_raw_mode()?;
        // The old console of Windows has no such mode.
        let _ = queue!(out, EnableBracketedPaste);
        queue!(out, EnableFocusChange, terminal::DisableLineWrap)?;
        *canvas = Some(if self.is_whole {
            queue!(out, terminal::EnterAlternateScreen, Clear(ClearType::All))?;
            Canvas::WholeScreen(Terminal::new(CrosstermBackend::new(out))?)
        } else {
            Canvas::InPlace { out, above: vec![0] }
        });
        Ok(())
    }

    /// Does what Ctrl+Z does at a shell, and returns when the job goes on.
    pub fn suspend(&mut self) -> io::Result<()> {
        restore();
        platform::suspend_job();
        self.drawn = None;
        self.enter()
    }

    /// The room that there is. A terminal that does not know its size is taken for the usual one.
    pub fn size(&self) -> Size {
        let (width, height) =
            terminal::size().ok().filter(|(width, height)| width.min(height) > &0).unwrap_or((80, 24));
        // Terminals differ in what follows a letter in the last column.
        Size { width: usize::from(width) - 1, height: height.into() }
    }

    pub fn ring(&self) {
        let _ = open().and_then(|mut out| out.write_all(b"\x07"));
    }

    pub fn draw(&mut self, rows: Vec<Row>, size: Size) -> io::Result<()> {
        if self.drawn.as_ref().is_some_and(|(drawn, at)| *drawn == rows && *at == size) {
            return Ok(());
        }
        let caret = rows.iter().enumerate().find_map(|(y, row)| Some((row.caret?, y)));
        match &mut *canvas() {
            Some(Canvas::WholeScreen(screen)) => {
                screen.draw(|frame| {
                    for (row, area) in rows.iter().zip(frame.area().rows()) {
                        frame.render_widget(row.line(), area);
                    }
                    if let Some((x, y)) = caret {
                        frame.set_cursor_position((x as u16, y as u16));
                    }
                })?;
            }
            Some(Canvas::InPlace { out, above }) => draw_in_place(out, above, &rows, caret)?,
            None => {}
        }
        self.drawn = Some((rows, size));
        Ok(())
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        restore();
    }
}

/// A terminal that has been made narrower has wrapped the rows anew.
fn go_to_top(out: &mut impl Write, above: &[usize]) -> io::Result<()> {
    let width = terminal::size().map_or(0, |(width, _)| width.into());
    let width = if width == 0 { usize::MAX } else { width };
    let Some((column, rows)) = above.split_last() else { return Ok(()) };
    let count = column / width + rows.iter().map(|columns| columns.div_ceil(width).max(1)).sum::<usize>();
    if count > 0 {
        queue!(out, cursor::MoveUp(count as u16))?;
    }
    queue!(out, cursor::MoveToColumn(0))
}

fn draw_in_place(
    out: &mut impl Write,
    above: &mut Vec<usize>,
    rows: &[Row],
    caret: Option<(usize, usize)>,
) -> io::Result<()> {
    queue!(out, cursor::Hide)?;
    go_to_top(out, above)?;
    for (index, row) in rows.iter().enumerate() {
        queue!(out, Print(if index == 0 { "" } else { "\r\n" }), Clear(ClearType::CurrentLine))?;
        for span in &row.line().spans {
            queue!(out, PrintStyledContent(span.style.into_crossterm().apply(&span.content)))?;
        }
    }
    let last = rows.len().saturating_sub(1);
    queue!(out, Clear(ClearType::FromCursorDown))?;
    let (x, y) = caret.unwrap_or((0, last));
    if y < last {
        queue!(out, cursor::MoveUp((last - y) as u16))?;
    }
    queue!(out, cursor::MoveToColumn(x as u16))?;
    if caret.is_some() {
        queue!(out, cursor::Show)?;
    }
    *above = rows[..y].iter().map(|row| row.line().width()).chain([x]).collect();
    out.flush()
}
