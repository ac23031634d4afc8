//! Cells such as `failed`, which a table shows with a colour and an icon.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Good,
    Bad,
    Doubtful,
    UnderWay,
    Off,
}

const WORDS: [(Status, &str); 5] = [
    (
        Status::Good,
        "ok,pass,passed,passing,success,succeeded,successful,done,completed,healthy,ready,active,approved,merged,成功,通过,完成,正常",
    ),
    (
        Status::Bad,
        "fail,failed,failing,failure,error,errored,fatal,critical,crashed,unhealthy,rejected,timeout,timed out,timed_out,crashloopbackoff,imagepullbackoff,oomkilled,失败,错误,异常",
    ),
    (Status::Doubtful, "warn,warning,flaky,degraded,blocked,警告"),
    (Status::UnderWay, "running,pending,queued,waiting,in progress,in_progress,进行中,运行中,等待"),
    (Status::Off, "skipped,cancelled,canceled,stopped,inactive,disabled,跳过,已取消"),
];

impl Status {
    pub fn of(cell: &str) -> Option<Self> {
        let is_among = |words: &str| words.split(',').any(|word| word.eq_ignore_ascii_case(cell.trim()));
        WORDS.iter().find(|(_, words)| is_among(words)).map(|(status, _)| *status)
    }

    /// Running is a sport too, so a column must be named for it, or hold little else.
    pub fn is_in_column<'cell>(name: &str, cells: impl Iterator<Item = &'cell str>) -> bool {
        let name = name.to_lowercase();
        let (statuses, filled) = cells
            .filter(|cell| !cell.is_empty())
            .fold((0, 0), |(statuses, filled), cell| (statuses + usize::from(Self::of(cell).is_some()), filled + 1));
        statuses * 2 > filled
            || ["status", "state", "result", "level", "状态", "结果"].iter().any(|word| name.ends_with(word))
    }
}
