//! What a column's name says of its cells.

/// Of the column that holds the keys of JSON's rows.
pub(super) const INDEX: &str = "index";

/// Names that end like those of dates, and are lengths of time or other words.
const NOT_DATES: &str =
    "update candidate mandate validate 响应时间 等待时间 运行时间 持续时间 执行时间 加载时间 处理时间 平均时间";
const IDS: [&str; 10] = ["id", "index", "#", "no", "no.", "row", "column 1", "unnamed: 0", "序号", "编号"];

/// In lower case. `appVersion` and `app_version` each have two.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// Chinese has no spaces, so there a word may be anywhere in another.
fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| word == listed || (!listed.is_ascii() && word.contains(listed)))
}

fn has_word(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| is_among(word, list))
}

fn ends_in_word(name: &str, list: &str) -> bool {
    words(name).last().is_some_and(|word| is_among(word, list))
}

pub(super) fn is_of_dates(name: &str) -> bool {
    let name = name.to_lowercase();
    let has_the_word = ["date", "日期", "时间"].iter().any(|word| name.starts_with(word) || name.ends_with(word));
    (name == "day" || has_the_word) && !NOT_DATES.split(' ').any(|word| name.ends_with(word))
}

/// Of dates, or of anything else that time is counted in.
pub(super) fn is_of_time(name: &str) -> bool {
    is_of_dates(name)
        || ends_in_word(name, "at time timestamp datum tag hour day week month quarter year period 年 月 周 季")
}

pub(super) fn is_of_the_past(name: &str) -> bool {
    has_word(name, "birth birthday birthdate born dob geburtsdatum geboren naissance 出生 生日")
}

pub(super) fn is_of_the_future(name: &str) -> bool {
    has_word(name, "due expires expiry expiration maturity matures until renewal retirement deadline 到期 截止")
}

/// Or of other codes with dots, whose last zeros count.
pub(super) fn is_of_versions(name: &str) -> bool {
    ends_in_word(name, "version ver semver 版本 code icd sku")
}

/// Such a column may as well hold how long each of them took.
pub(super) fn may_be_of_versions(name: &str) -> bool {
    has_word(
        name,
        "release tag rev revision firmware section chapter clause python ruby php go rust node kernel ios macos",
    )
}

pub(super) fn is_of_amounts(name: &str) -> bool {
    has_word(name, "price cost amount total value rate score revenue sales balance fee weight mean ratio 价 额")
}

/// Figures that hold at a moment, or are ratios already, and so make no sense added up.
pub(super) fn is_of_levels(name: &str) -> bool {
    has_word(
        name,
        "balance saldo rate ratio temperature temp latency mean average avg median p50 p90 p95 p99 余额 率 温度 平均",
    )
}

pub(super) fn is_of_totals(name: &str) -> bool {
    matches!(&words(name)[..], [word] if is_among(word, "total sum 合计 总计"))
}

pub(super) fn is_of_sizes(name: &str) -> bool {
    has_word(name, "size used avail available mem memory disk bytes 大小") || name == "column 1"
}

pub(super) fn is_of_processors(name: &str) -> bool {
    ends_in_word(name, "cpu cores")
}

pub(super) fn is_of_phones(name: &str) -> bool {
    ends_in_word(name, "phone telephone tel fax msisdn 电话 手机号") || words(name) == ["phone", "number"]
}

pub(super) fn is_of_ids(name: &str) -> bool {
    IDS.contains(&name.to_lowercase().as_str()) || ends_in_word(name, "id pid ppid uid gid")
}

/// What follows in a name such as `size_mb` or `Memory (GiB)`.
pub(super) fn last_word(name: &str) -> String {
    words(name).pop().unwrap_or_default()
}
