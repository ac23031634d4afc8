//! Figures with a unit, such as `1.2G`, `512Mi`, `3d4h` or `120 ms`, as numbers that can be compared.

/// The cells by which a column's measure is judged.
const JUDGED_CELLS: usize = 2_000;
/// In seconds.
const TIMES: [(&str, f64); 13] = [
    ("ns", 1e-9),
    ("µs", 1e-6),
    ("us", 1e-6),
    ("ms", 1e-3),
    ("s", 1.0),
    ("sec", 1.0),
    ("m", 60.0),
    ("min", 60.0),
    ("h", 3_600.0),
    ("hr", 3_600.0),
    ("d", 86_400.0),
    ("w", 604_800.0),
    ("y", 31_536_000.0),
];
const PREFIXES: [char; 5] = ['k', 'm', 'g', 't', 'p'];

/// What a column's letters mean: `5m` is minutes beside `2h`, and thousandths of a core beside `2`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Time,
    /// `K` is 1,000, or in what `du` and `ls` print, 1,024. `Ki` is always the latter, and `kB` the former.
    Amount {
        is_binary: bool,
    },
}

impl Measure {
    pub const PLAIN: Self = Self::Amount { is_binary: false };

    /// None unless most of the cells are figures.
    pub fn of<'cell>(cells: impl Iterator<Item = &'cell str>) -> Option<Self> {
        let cells: Vec<&str> = cells.filter(|cell| !cell.trim().is_empty()).take(JUDGED_CELLS).collect();
        let readable = |measure: Self| cells.iter().filter(|cell| measure.read(cell).is_some()).count();
        let has =
            |letters: &[char]| cells.iter().any(|cell| cell.ends_with(letters) && Self::PLAIN.read(cell).is_some());
        let amount =
            Self::Amount { is_binary: has(&['K', 'G', 'T', 'i']) || cells.iter().any(|cell| cell.ends_with("iB")) };
        let measure = if readable(Self::Time) >= readable(amount) { Self::Time } else { amount };
        (readable(measure) * 2 > cells.len()).then_some(measure)
    }

    pub fn read(self, cell: &str) -> Option<f64> {
        let (mut value, mut rest) = leading_number(cell)?;
        if let Self::Amount { is_binary } = self {
            return Some(value * amount_factor(rest.trim(), is_binary)?);
        }
        let mut total = 0.0;
        while value != 0.0 || !rest.is_empty() {
            let (unit, after) = rest.split_at(rest.find(|letter: char| letter.is_ascii_digit()).unwrap_or(rest.len()));
            total += value * time_factor(unit.trim())?;
            (value, rest) = if after.is_empty() { (0.0, "") } else { leading_number(after)? };
        }
        Some(total)
    }

    /// What a person has typed in lower case. Their `1gb` is the column's own gigabyte, and their `5m` is no thousandth
    /// among sizes.
    pub fn read_typed(self, text: &str) -> Option<f64> {
        match self {
            Self::Time => self.read(text).or_else(|| text.parse().ok()),
            Self::Amount { is_binary: false } if text.ends_with('m') => self.read(text),
            Self::Amount { .. } => self.read(text.trim_end_matches('b').to_uppercase().replace('I', "i").as_str()),
        }
    }

    /// What a person has typed, for a column of bare numbers that may be in this unit.
    pub fn in_unit(text: &str, unit: &str) -> Option<f64> {
        let unit = unit.to_lowercase();
        match time_factor(&unit).zip(Self::Time.read(text)) {
            Some((factor, seconds)) => Some(seconds / factor),
            None => {
                let is_size = unit.len() <= 3 && unit.ends_with('b');
                let measure = Self::Amount { is_binary: is_size && unit.contains('i') };
                let one = if is_size { measure.read(&format!("1{unit}"))? } else { 1.0 };
                Some(measure.read_typed(&text.replace('m', "M"))? / one)
            }
        }
    }

    /// Of bytes or of time, in lower case.
    pub fn is_unit(word: &str) -> bool {
        time_factor(word).is_some() || word.strip_prefix(PREFIXES).is_some_and(|rest| ["b", "ib"].contains(&rest))
    }
}

/// The number at the start of a cell such as `-$1,200 k`, and what follows it.
fn leading_number(cell: &str) -> Option<(f64, &str)> {
    let cell = cell.trim();
    let (prefix, rest) = cell.split_at(cell.find(|letter: char| letter.is_ascii_digit() || letter == '.')?);
    if !prefix.chars().all(|letter| "+-−$€£¥￥~≈ ".contains(letter)) {
        return None;
    }
    let sign = if prefix.contains(['-', '−']) { -1.0 } else { 1.0 };
    if let Some(plain) = rest.parse::<f64>().ok().filter(|plain| plain.is_finite()) {
        return Some((sign * plain, ""));
    }
    let unit_start = rest.find(|letter: char| !letter.is_ascii_digit() && !",.".contains(letter));
    let (digits, unit) = rest.split_at(unit_start.unwrap_or(rest.len()));
    Some((sign * with_commas(digits)?, unit))
}

/// Reads digits in which a comma marks thousands if three digits follow it, and else a fraction.
fn with_commas(digits: &str) -> Option<f64> {
    let whole = digits.split('.').next().unwrap_or(digits);
    let marks_fraction = whole.rsplit_once(',').is_some_and(|(_, last)| last.len() != 3);
    digits.replace(',', if marks_fraction { "." } else { "" }).parse().ok()
}

fn time_factor(unit: &str) -> Option<f64> {
    TIMES.iter().find(|(name, _)| *name == unit).map(|(_, factor)| *factor)
}

/// 1 for a unit that is not known. None for text that is no unit, being long or having digits.
fn amount_factor(unit: &str, is_binary: bool) -> Option<f64> {
    if unit.chars().count() > 5 || unit.contains(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    let mut letters = unit.trim_end_matches("/s").chars();
    let power = letters.next().and_then(|first| PREFIXES.iter().position(|prefix| first.eq_ignore_ascii_case(prefix)));
    let base: f64 = match (unit, power, letters.as_str()) {
        ("m", ..) => return Some(1e-3),
        ("万", ..) => return Some(1e4),
        ("亿", ..) => return Some(1e8),
        (_, Some(_), "i" | "iB" | "ib") => 1_024.0,
        (_, Some(_), "") if is_binary => 1_024.0,
        (_, Some(_), "" | "B" | "b") => 1_000.0,
        _ => 1.0,
    };
    Some(base.powi(power.map_or(0, |power| power as i32 + 1)))
}
