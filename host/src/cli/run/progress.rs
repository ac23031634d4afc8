//! Which lines of a command's output plainly say how far it is. A disk that is 95% full does not.

use shared::prepare::log;

/// What bars are drawn with. `=>` is cargo's.
const BARS: [&str; 6] = ["█", "━", "###", "=>", "%|", "[  "];
const OF_PROGRESS: [&str; 14] = [
    "progress",
    "complete",
    "completed",
    "done",
    "finished",
    "step",
    "processed",
    "copied",
    "downloaded",
    "uploaded",
    "imported",
    "migrated",
    "进度",
    "完成",
];
/// These outweigh any of the above.
const OF_MEASURES: [&str; 22] = [
    "disk", "memory", "cpu", "usage", "used", "using", "full", "free", "quota", "coverage", "battery", "accuracy",
    "faster", "slower", "loss", "warning", "retry", "retrying", "attempt", "failed", "failing", "磁盘",
];

/// A figure after one of these is a target, a share or a date: `to 10%`, `with 80%`, `on 12/25`.
const PREPOSITIONS: [&str; 8] = ["to", "with", "on", "by", "for", "under", "over", "until"];

/// This sees every line, so it does the least that it can for one with no figure.
pub(super) fn percent_in(line: &[u8]) -> Option<f64> {
    let follows_digit = |at: usize| at > 0 && line[at - 1].is_ascii_digit();
    let may_be_curls = line.trim_ascii_start().first().is_some_and(u8::is_ascii_digit) && line.contains(&b':');
    if !may_be_curls && !memchr::memchr2_iter(b'%', b'/', line).any(follows_digit) {
        return None;
    }
    let text = String::from_utf8_lossy(line);
    if text.contains('\u{1b}') { in_text(&log::plain(&text)) } else { in_text(&text) }
}

fn in_text(line: &str) -> Option<f64> {
    let words = line.split(|letter: char| letter.is_whitespace() || "[]()|".contains(letter));
    let words = words.map(|word| word.trim_end_matches([':', '.', ',', ';', '…'])).filter(|word| !word.is_empty());
    let Some(figure) = words.clone().rev().find_map(percentage).or_else(|| words.clone().find_map(fraction)) else {
        return of_curl(line);
    };
    let lowercase = line.to_lowercase();
    let mut names = lowercase.split(|letter: char| !letter.is_alphabetic()).filter(|name| !name.is_empty());
    let has = |known: &[&str]| {
        names.clone().any(|name| known.iter().any(|word| name == *word || (!word.is_ascii() && name.contains(word))))
    };
    let is_in_brackets = line
        .split('[')
        .skip(1)
        .filter_map(|rest| rest.split_once(']'))
        .find_map(|(inside, _)| percentage(inside.trim()).or_else(|| fraction(inside.trim())));
    let is_drawn = BARS.iter().any(|bar| line.contains(bar)) || words.clone().any(|word| word.ends_with("B/s"));
    // A name in a bar's line, such as a test's or a crate's, may be any word.
    let is_measure =
        if is_drawn { names.clone().next().is_some_and(|name| OF_MEASURES.contains(&name)) } else { has(&OF_MEASURES) };
    let is_object = words
        .clone()
        .zip(words.clone().skip(1))
        .any(|(before, word)| PREPOSITIONS.contains(&before) && percentage(word).or(fraction(word)) == Some(figure));
    let is_worded = !is_object
        && (has(&OF_PROGRESS) || names.find(|name| *name != "remote").is_none_or(|first| first.ends_with("ing")));
    is_in_brackets.or((!is_measure && (is_drawn || is_worded)).then_some(figure))
}

/// Its meter has twelve columns and no percent sign. With no length to go by, both of its percents stay 0.
fn of_curl(line: &str) -> Option<f64> {
    let mut columns = line.split_whitespace();
    let (received, sent) = (number(columns.nth(2)?)?, number(columns.nth(1)?)?);
    let are_times = columns.by_ref().skip(3).take(3).filter(|time| time.matches(':').count() == 2).count() == 3;
    Some(received.max(sent)).filter(|percent| are_times && columns.count() == 1 && (1.0..=100.0).contains(percent))
}

/// `45%`, `45,5%` or `progress=45%`.
fn percentage(word: &str) -> Option<f64> {
    let figure = word.strip_suffix('%')?.rsplit(|letter: char| !letter.is_ascii() || ":=".contains(letter)).next()?;
    number(&figure.replace(',', ".")).filter(|percent| *percent <= 100.0)
}

/// `3/10`, as a percent.
fn fraction(word: &str) -> Option<f64> {
    // `03/04` is a date, and `1/0` is nothing.
    let (done, total) = word.split_once('/').filter(|(_, total)| !total.starts_with('0') || total.starts_with("0."))?;
    let (done, total) = (number(done)?, number(total)?);
    (done <= total && total > 0.0).then_some(100.0 * done / total)
}

/// Digits and a point only, since `parse` would also take `nan` and `-1`.
fn number(text: &str) -> Option<f64> {
    text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.').then(|| text.parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bars_of_real_programs_and_of_scripts_are_read() {
        for (line, percent) in [
            ("    Building [=============>               ] 1/2: memory(bin)   ", 50.0),
            ("    Building [                             ] 0/2: itoa   ", 0.0),
            ("     ━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━ 7.1/7.1 MB 114.7 MB/s eta 0:00:00", 100.0),
            ("tests/test_disk.py ....F......................................... [ 62%]", 62.0),
            (" 65 5859k   65 3840k    0     0  3190k      0  0:00:01  0:00:01 --:--:-- 3192k", 65.0),
            ("#################################################################         90.7%", 90.7),
            ("      3,342,336  55%    2.94MB/s    0:00:00  ", 55.0),
            ("remote: Counting objects:  15% (752/5012)        ", 15.0),
            ("Receiving objects:  12% (602/5012), 1.20 MiB | 2.00 MiB/s", 12.0),
            (" 33%|███▎      | 1/3 [00:00<00:00,  5.00it/s]", 33.0),
            ("[3/10] Linking", 30.0),
            ("Step 3/10: test", 30.0),
            ("progress=7%", 7.0),
            ("Uploading... 45,5%", 45.5),
            ("Copying 3 files, 20%, please wait", 20.0),
            ("\u{1b}[32m50%\u{1b}[0m", 50.0),
            ("Processed 5/10 files", 50.0),
            ("下载进度：45%", 45.0),
        ] {
            assert_eq!(percent_in(line.as_bytes()), Some(percent), "{line}");
        }
    }

    #[test]
    fn other_figures_are_not() {
        for line in [
            "Disk 95% full",
            "Disk [#########.] 95%",
            "Checking the disk: 95% used",
            "/dev/vda1   20G   19G  1.0G  95% /",
            "TOTAL           3      0   100%",
            "test_a.py       3      0   100%",
            "Lines        : 85.2% ( 23/27 )",
            "The bundle is 12% smaller",
            "Retrying 2/3",
            "Running with 80% of CPUs",
            "Rolling out canary to 10%",
            "Testing on 12/25",
            "3/10 tests failed",
            "added 1 package in 882ms",
            "  % Total    % Received % Xferd  Average Speed   Time    Time     Time  Current",
            "100 3840k    0 3840k    0     0  3190k      0 --:--:--  0:00:01 --:--:-- 3192k",
            "Running on 3/10/2026 in src/1/2 at a%20b, up 250%, 11/10, 1/0, 03/04, nan%",
        ] {
            assert_eq!(percent_in(line.as_bytes()), None, "{line}");
        }
    }
}
