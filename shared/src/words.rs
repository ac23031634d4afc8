//! The built-in words, in English and Chinese.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    En,
    Zh,
}

impl Language {
    /// For a locale such as `zh_CN.UTF-8` or `en-GB`.
    pub fn of_locale(locale: &str) -> Self {
        if locale.to_ascii_lowercase().starts_with("zh") { Self::Zh } else { Self::En }
    }

    /// The language that a text's script points to, if it has any letters.
    pub fn of_text(text: &str) -> Option<Self> {
        let has = |from: char, to: char| text.chars().any(|letter| (from..=to).contains(&letter));
        // Japanese and Korean use Han characters too, and their readers are better served by English.
        let other_cjk = has('\u{3041}', '\u{30fa}') || has('\u{ac00}', '\u{d7a3}');
        if has('\u{3400}', '\u{9fff}') && !other_cjk {
            return Some(Self::Zh);
        }
        text.chars().any(char::is_alphabetic).then_some(Self::En)
    }

    /// For HTML's `lang`, which also picks the right forms of Han characters.
    pub fn tag(self) -> &'static str {
        match self {
            Self::En => "en",
            Self::Zh => "zh-Hans",
        }
    }

    pub fn words(self) -> &'static Words {
        match self {
            Self::En => &ENGLISH,
            Self::Zh => &CHINESE,
        }
    }
}

/// Puts `value` in place of a phrase's `{}`.
pub fn fill(phrase: &str, value: impl ToString) -> String {
    phrase.replacen("{}", &value.to_string(), 1)
}

impl Words {
    pub fn count_of_rows(&self, count: usize) -> String {
        if count == 1 { self.one_row.to_owned() } else { fill(self.rows, grouped(count)) }
    }

    /// Such as "5 min ago".
    pub fn ago(&self, milliseconds: u64) -> String {
        const HOUR: u64 = 60;
        const DAY: u64 = 24 * HOUR;
        match milliseconds / 60_000 {
            0 => self.just_now.to_owned(),
            minutes @ 1..HOUR => fill(self.minutes_ago, minutes),
            minutes @ HOUR..DAY => fill(self.hours_ago, minutes / HOUR),
            minutes => fill(self.days_ago, minutes / DAY),
        }
    }
}

/// Seconds as `4:05` or `1:04:05`.
pub fn clock(seconds: u64) -> String {
    match seconds {
        3600.. => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
        _ => format!("{}:{:02}", seconds / 60, seconds % 60),
    }
}

/// A number with commas between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let mut number = number.to_string();
    let first_digit = usize::from(number.starts_with('-'));
    let mut at = number.find('.').unwrap_or(number.len());
    while at > first_digit + 3 {
        at -= 3;
        number.insert(at, ',');
    }
    number
}

macro_rules! words {
    ($($name:ident: $english:literal, $chinese:literal;)*) => {
        pub struct Words {
            $(pub $name: &'static str,)*
        }
        static ENGLISH: Words = Words { $($name: $english,)* };
        static CHINESE: Words = Words { $($name: $chinese,)* };
    };
}

words! {
    ok: "OK", "确定";
    yes: "Yes", "是";
    no: "No", "否";
    cancel: "Cancel", "取消";
    confirm: "Confirm", "确认";
    done: "Done", "已完成";
    submit: "Submit", "提交";
    approve: "Approve", "批准";
    yes_with_note: "{} with note", "{}（附备注）";
    yes_with_comments: "{} with comments", "{}（附评论）";
    yes_in_part: "{} ticked parts", "{}勾选的部分";
    reject: "Reject", "拒绝";
    close: "Close", "关闭";

    title_confirm: "Choose an option", "请选择";
    title_wait: "Waiting for you", "等待你的操作";
    title_chart: "Chart", "图表";
    title_notification: "Notification", "通知";
    title_form: "Fill in the details", "请填写";
    title_approval: "Approval needed", "需要审批";
    title_progress: "In progress", "进行中";
    title_custom: "A message from your agent", "来自 Agent 的消息";

    risk_low: "Low risk", "低风险";
    risk_medium: "Medium risk", "中风险";
    risk_high: "High risk", "高风险";
    risk_critical: "Critical", "极高风险";
    info: "Note", "提示";
    success: "Success", "成功";
    warning: "Warning", "警告";
    error: "Error", "错误";
    step_pending: "Pending", "等待中";
    step_running: "Running", "进行中";
    step_completed: "Done", "已完成";
    step_failed: "Failed", "失败";

    required: "Required", "必填";
    fill_this_in: "Fill in this field.", "请填写此项。";
    tick_this: "Tick this box to continue.", "请勾选此项后继续。";
    choose_one: "Choose an option.", "请选择一项。";
    choose_any: "Choose one or more.", "可选择一项或多项。";
    options_picked: "{} picked", "已选 {} 项";
    search_options: "Search {} options", "搜索 {} 个选项";
    more_options: "{} more. Type to find them.", "另有 {} 个，输入即可查找。";
    not_a_number: "Enter a number, such as 42 or 3.5.", "请输入数字，例如 42 或 3.5。";
    number_too_long: "This number has too many digits to be kept exactly.", "数字位数过多，无法精确保存。";
    select: "Select…", "请选择…";

    wrong_form: "This is not in the form that is asked for.", "格式不符合要求。";
    must_match: "This must match {}", "内容须匹配 {}";
    at_least: "Enter {} or more.", "不能小于 {}。";
    at_most: "Enter {} or less.", "不能大于 {}。";
    in_steps: "Enter a value in steps of {}.", "请按 {} 的步长输入。";
    not_a_date: "Enter a date, such as 2026-01-31.", "请输入日期，例如 2026-01-31。";
    short_year: "Write the year in full, such as 2026.", "请填写完整的年份，例如 2026。";
    no_such_date: "Finish this date, or clear it. It must be a day of the calendar.", "请填写完整且真实存在的日期，或将其清空。";
    pick_or_clear: "Pick one of the matches, or clear the search.", "请从结果中选择一项，或清空搜索。";
    not_before: "Choose {} or later.", "不能早于 {}。";
    not_after: "Choose {} or earlier.", "不能晚于 {}。";
    choose_a_file: "Choose a file.", "请选择文件。";
    choose_file: "Choose a file, or drop it here", "选择文件，或拖放到此处";
    remove: "Remove", "移除";
    uploading: "Attaching…", "正在添加附件…";
    not_attached: "{} was not attached:", "未能添加 {}：";
    too_large: "a file takes at most {} MiB.", "单个文件不能超过 {} MiB。";
    too_many_files: "at most {} files can be.", "最多只能添加 {} 个文件。";
    unreadable: "it could not be read or sent.", "文件无法读取或发送。";
    secret_hint: "The agent gets a private file that expires, not the text.", "Agent 只会得到一个会过期的私有文件，而不是文本。";
    secret_lines: "{} lines were pasted, and keep their line breaks.", "已粘贴 {} 行，换行会被保留。";
    recommended: "Recommended", "推荐";
    note: "Note", "备注";
    add_note: "Add a note or a file", "添加备注或附件";
    note_hint: "Anything to add? Paste or drop files here too.", "还有补充吗？也可在此粘贴或拖入文件。";
    attach: "Attach", "附件";
    title_review: "Review this", "请审阅";
    title_review_of: "Review {}", "审阅 {}";
    title_changes: "Review these changes", "请审阅这些修改";
    request_changes: "Request changes", "要求修改";
    comment: "Comment", "评论";
    title_pictures: "Review {} pictures", "审阅 {} 张图片";
    picture_hint: "Click for a pin, or drag for a box. Then say what should change.", "单击添加标记，或拖出方框，然后写下应如何修改。";
    page_hint: "Click an element, or drag for a box. Then say what should change.", "单击元素，或拖出方框，然后写下应如何修改。";
    using_hint: "You are using the page. Switch to Point to comment.", "正在操作页面。切换到“指点”即可评论。";
    point: "Point", "指点";
    use_page: "Use", "操作";
    phone: "Phone", "手机";
    tablet: "Tablet", "平板";
    desktop: "Desktop", "桌面";
    reload: "Reload", "重新加载";
    zoom_to_fit: "Fit", "适应窗口";
    actual_size: "Actual size", "实际大小";
    before: "Before", "修改前";
    after: "After", "修改后";
    compare: "Before and after", "前后对比";
    unchanged_picture: "Same as in the last round", "与上一轮相同";
    key_mode: "Point at the page, or use it", "指点或操作页面";
    key_aim: "Move the pointer", "移动指针";
    key_box: "Draw a box", "画方框";
    key_picture: "Last and next picture", "上一张、下一张图片";
    key_zoom: "Zoom", "缩放";
    console_errors: "Console errors, sent with your answer: {}", "控制台错误，将随答复发送：{}";
    page_loading: "Loading the page…", "正在加载页面…";
    page_down: "Nothing answers at {}.", "{} 没有响应。";
    page_down_hint: "The page shows here as soon as its server runs.", "服务器启动后，页面会自动显示在这里。";
    page_status: "The server answered {}, with no page.", "服务器返回 {}，没有页面。";
    page_outside: "Not followed, since it leaves this page: {}", "该地址不属于此页面，未打开：{}";
    page_lost: "This is no page that can be pointed at. Reload goes back to the last one.",
        "无法在此内容上指点。重新加载可回到上一个页面。";
    page_unreachable: "This browser cannot reach the page. Forward port {} as well, or review it on that machine.",
        "此浏览器无法访问该页面。请同时转发端口 {}，或在那台机器上审阅。";
    page_ended: "The page is served only while its review is open.", "页面仅在审阅进行期间提供。";
    comment_hint: "What should change here?", "这里应如何修改？";
    review_hint: "Select text or point at a line to comment.", "选中文字或指向某行即可评论。";
    title_working_tree: "Review the uncommitted changes", "请审阅未提交的修改";
    not_reviewed: "A rule for Read keeps these changed files out of this review: {}", "读取规则使这些已修改的文件未列入本次审阅：{}";
    suggest: "Suggest", "建议修改";
    suggestion: "In place of these lines", "将这些行替换为";
    no_suggestion: "Drop the suggestion", "撤销建议";
    round: "Round {}", "第 {} 轮";
    show_edits: "Show what has changed", "显示变化";
    since_round: "Changed since round {}", "自第 {} 轮以来的变化";
    edited_since: "Changed since the last round", "自上一轮以来有变化";
    same_as_round: "Nothing has changed since round {}.", "自第 {} 轮以来没有变化。";
    whole_change: "The whole change", "全部修改";
    left_the_change: "No longer part of the change", "已不在本次修改中";
    was_removed: "Removed", "已删除";
    symbolic_link: "Symbolic link", "符号链接";
    nested_not_reviewed: "These new folders are repositories of their own, and are not in this review: {}", "这些新目录是独立的仓库，未列入本次审阅：{}";
    resolve: "Resolve", "已解决";
    reopen: "Reopen", "重新打开";
    send_again: "Send again", "再次发送";
    earlier_open: "{} from the last round, not sent again", "上一轮的 {} 条，不会再次发送";
    next_comment: "Next comment", "下一条评论";
    viewed: "Viewed", "已看";
    count_viewed: "{} viewed", "已看 {}";
    lines_of_file: "The lines of {}", "{} 的内容";
    generated: "Generated", "自动生成";
    not_utf8: "Not UTF-8", "非 UTF-8";
    submodule: "A submodule, whose commits are listed at the top", "子模块，其提交列在顶部";
    file_changed: "The file has changed since the patch was made.", "补丁生成后，该文件已有变化。";
    find: "Find", "查找";
    outline: "Contents", "目录";
    filter_outline: "Filter", "筛选";
    keys: "Keys", "快捷键";
    key_line: "Line", "行";
    key_hunk: "Change", "修改处";
    key_file: "File or heading", "文件或标题";
    tip: "Tip", "提示";
    important: "Important", "重要";
    caution: "Caution", "当心";
    diagram_failed: "This diagram could not be drawn, so here is its source.", "无法绘制此图，以下是其源文本。";
    picture_at: "[Picture: {}]", "[图片：{}]";
    side_by_side: "Side by side", "并排显示";
    accept_part: "Accept {}", "接受 {}";
    files: "{} files", "{} 个文件";
    unchanged_lines: "{} unchanged lines", "{} 行未修改";
    no_changes: "No changes", "没有修改";
    no_line_end: "No line end at the end of the file", "文件末尾没有换行";
    binary_file: "Binary file", "二进制文件";
    no_lines: "No lines change", "内容没有变化";
    file_rename: "Renamed", "重命名";
    file_copy: "Copied", "复制";
    load_image: "Load the image from {}", "从 {} 加载图片";
    source: "Source", "源文本";
    task_done: "Done", "已完成";
    task_open: "Not done", "未完成";
    copy: "Copy", "复制";
    copied: "Copied", "已复制";
    copy_failed: "Could not copy", "复制失败";
    image_held: "This picture would be fetched from {}.", "此图片需从 {} 获取。";
    load_picture: "Allow", "允许";
    always_allow_site: "Always allow this site", "始终允许此网站";
    site_not_saved: "The site is allowed for now, but could not be saved: {}", "已暂时允许该网站，但未能保存：{}";
    image_failed: "The image could not be loaded.", "图片加载失败。";
    no_data: "No data", "暂无数据";
    rows: "{} rows", "{} 行";
    one_row: "1 row", "1 行";
    of_rows: "of {}", "共 {}";
    rows_selected: "{} selected", "已选 {} 行";
    rows_selected_anywhere: "{} selected, shown or not", "已选 {} 行（含未显示的）";
    unfit_filter: "“{}” names no column, or no value that it could hold", "“{}”中的列名或取值无法识别";
    filter: "Filter: words, or price>10", "筛选：关键词，或 价格>10";
    row: "Row {}", "第 {} 行";
    too_many_rows: "At most {} rows can be picked, so this range was not. Use the filter: all that passes it is selected.",
        "最多只能勾选 {} 行，此范围未被选中。请改用筛选：所有符合条件的行都会被选中。";
    clear: "Clear", "清除";
    zoom_in: "Zoom in", "放大";
    zoom_out: "Zoom out", "缩小";
    show_whole_chart: "Show all", "显示全部";
    brush_hint: "Drag to select", "拖动以选择";
    saved_to: "Saved as {}", "已保存到 {}";
    save_as: "Save as {}", "另存为 {}";
    data_failed: "The data could not be fetched.", "无法获取数据。";
    count: "Count", "数量";
    sum_by: "Sum by {}", "按{}求和";
    mean_by: "Mean by {}", "按{}求平均值";
    min_by: "Least by {}", "按{}取最小值";
    max_by: "Greatest by {}", "按{}取最大值";
    count_by: "Count by {}", "按{}计数";
    median_by: "Median by {}", "按{}取中位数";
    p95_by: "95th percentile by {}", "按{}取第 95 百分位数";
    minute: "minute", "分钟";
    hour: "hour", "小时";
    day: "day", "日";
    week: "week", "周";
    month: "month", "月";
    quarter: "quarter", "季度";
    year: "year", "年";
    points_drawn: "{} of {} points drawn, with every peak", "绘制了 {} 个点（共 {} 个），峰值均已保留";
    not_drawn: "{} not drawn: no place on the axis", "{} 个在坐标轴上没有位置，未绘制";
    gaps_stack_as_zero: "Missing values stack as 0", "缺失值按 0 堆叠";
    other_slices: "Other (sum of {})", "其他（{} 项合计）";
    total: "Total", "合计";
    all_zero: "All values are 0", "所有值均为 0";
    points_shown: "{} of {}", "{}，共 {}";
    earlier_points: "Earlier", "上一页";
    later_points: "Further", "下一页";
    open_row: "Read row {}", "查看第 {} 行";
    cell_cut: "[Cut here. Copy and CSV have it whole.]", "[此处截断。复制或另存为 CSV 可得到完整内容。]";
    hide: "Hide", "隐藏";
    stop: "Stop", "停止";
    stopping: "Stopping…", "正在停止…";
    stalled: "No output for {}.", "已有 {} 没有输出。";
    job_waits: "Waiting for your answer: {}", "正在等待你的答复：{}";
    job_refused: "You refused “{}”.", "你拒绝了“{}”。";
    job_unanswered: "“{}” got no answer.", "“{}”未得到答复。";
    job_qualified: "You approved “{}” with remarks, and the command stopped there.", "你批准了“{}”并附有意见，命令因此停止。";
    jobs: "{} jobs", "{} 个任务";
    one_job: "1 job", "1 个任务";
    jobs_failed: "{} failed", "{} 个失败";
    rows_moved: "The rows had moved. Click again if you mean this one.", "行的位置变了。若确是此行，请再点一次。";
    message_unsent: "Your message has not been sent.", "你的留言尚未发送。";
    fold: "Fold", "收起";
    unfold: "Show", "展开";
    send: "Send", "发送";
    message: "Message", "留言";
    message_hint: "Tell the agent something while it works. Enter sends it.", "在 Agent 工作时给它留言，按回车发送。";
    message_waits: "Sent. The agent gets it when it next reports.", "已发送。Agent 下次汇报时会收到。";
    message_collected: "The agent has got your message.", "Agent 已收到你的留言。";
    finished_in: "Finished in {}", "已完成，用时 {}";
    failed_after: "Failed after {}", "运行 {} 后失败";
    exit_status: "exit status {}", "退出码 {}";
    series: "Series {}", "系列 {}";
    show_table: "Table", "表格";
    show_chart: "Chart", "图表";
    label: "Label", "名称";

    over_http: "Sent over HTTP", "通过 HTTP 发送";
    turn_done: "{} has finished", "{} 已完成";
    later: "Later", "稍后";
    later_hint: "Put this off for {} minutes (Alt+L)", "推迟 {} 分钟（Alt+L）";
    quiet: "Quiet", "勿扰";
    quiet_hint: "Hold all windows and sounds back for {} minutes", "{} 分钟内不弹窗、不发声";
    end_quiet: "End quiet", "结束勿扰";
    next_page: "Next", "下一步";
    previous_page: "Back", "上一步";
    more_waiting: "{} more waiting", "还有 {} 个在等待";
    closes_in: "Closes unanswered in {}", "{} 后未答复将关闭";
    caller_left: "The agent has stopped waiting. Your answer is kept for it to collect.",
        "Agent 已停止等待。你的答复会被保存，供它稍后读取。";
    hidden_characters: "This holds invisible characters or long blank runs. They are marked below.",
        "内容含有不可见字符或大段空白，已在下方标出。";
    blanks: "{} blanks", "{} 个空白";
    log_cut: "{} earlier bytes are not shown", "前面的 {} 字节未显示";
    line_breaks: "{} line breaks", "{} 个换行";
    changed: "The choices have changed. Look again before you answer.", "选项已更改，请重新查看后再答复。";
    stale: "A file has changed since this was shown. What you see here is out of date.",
        "文件在显示之后已被修改，此处的内容已不是最新的。";
    stale_goes_back: "Allow sends this call back, for the agent to read the file again.",
        "选择“允许”会退回此调用，让 Agent 重新读取文件。";
    left_behind: "Not sent with {}:", "选择“{}”时不会发送：";
    too_soon: "That came too soon to count. Try again.", "操作过快，未生效。请再试一次。";
    covered_by_another: "Another window is in front. Click this one first.", "有其他窗口在前面，请先点击此窗口。";
    not_alone: "Press {} alone, with no Enter or other key.", "请单独按 {} 键，不要连按 Enter 或其他键。";
    left_too_soon: "{} did not count: you left the window at once.", "{} 键未生效：按下后窗口立即失去了焦点。";
    enter_is_no_yes: "That key does not say yes over your words. Press Y or N.", "已有留言时，此键不会表示同意。请按 Y 或 N。";
    not_turned_to: "That key may have been meant for something else. Click here, or press an arrow.", "此按键可能并非针对本请求。请先点击此处或按方向键。";
    keys_are_for_page: "No key answers while you use the page. Press F2, or click a button.", "操作页面时按键不会作答。请按 F2，或点击按钮。";
    enter_is_not_aimed: "That Enter may have been meant for something else. Press Y or N.", "此回车可能并非针对本请求。请按 Y 或 N。";
    closing: "Closing. What you entered is kept.", "即将关闭。已输入的内容会保留。";
    undo: "Undo", "撤销";
    close_now: "Close now", "立即关闭";
    ended_timed_out: "This timed out before you answered.", "你尚未答复，此对话框已超时。";
    ended_elsewhere: "This was withdrawn, or answered elsewhere.", "此对话框已被撤回，或已在别处答复。";
    ended_kept: "What you wrote is kept in the history.", "你写的内容已保存在历史中。";
    ended_not_kept: "Copy what you wrote before you close this.", "关闭前请先复制你写的内容。";
    host_died: "The host has stopped. Keep typing: this comes back with your text after a pause.",
        "服务已停止。可以继续输入：稍作停顿后，此对话框会带着你的内容重新打开。";
    copy_entered: "Copy what I wrote", "复制我写的内容";
    not_submitted: "What you had entered was not submitted.", "你当时输入的内容没有提交。";
    entered_later: "The agent got only what you had entered before it ended.", "Agent 只收到了对话框结束之前输入的内容。";
    submissions: "Sent while it was open", "打开期间已发送";
    sent: "Sent.", "已发送。";
    not_saved: "This could not be saved to disk, and would not survive a crash: {}",
        "无法写入磁盘，程序崩溃时将会丢失：{}";
    not_sent: "Your answer was not sent: {}", "答复未能发送：{}";
    reconnecting: "Not connected. What you typed is kept, and this page reconnects by itself.",
        "连接已断开。已输入的内容会保留，页面将自动重连。";
    discard_question: "Discard what you typed?", "放弃已输入的内容？";
    discard: "Discard", "放弃";
    keep_editing: "Keep editing", "继续编辑";
    critical_question: "This is marked critical. Do you really approve it?", "此操作风险极高，确定要批准吗？";
    really_approve: "Yes, approve", "确定批准";
    go_back: "Go back", "返回";
    crashed: "This page has failed. Reload it: what you typed is kept.", "页面出错了。请刷新，已输入的内容不会丢失。";

    other: "Other", "其他";
    other_hint: "Or write your own answer", "或输入你自己的答案";
    other_as_note: "This goes as a note with the option that you picked.", "这段文字会作为备注，随所选项一起发送。";
    title_permission: "Allow {}?", "允许使用 {}？";
    title_run: "Run {}?", "运行 {}？";
    title_read: "Read {}?", "读取 {}？";
    title_search: "Search {}?", "搜索 {}？";
    title_edit: "Edit {}?", "修改 {}？";
    title_create: "Create {}?", "新建 {}？";
    title_overwrite: "Overwrite {}?", "覆盖 {}？";
    title_delete: "Delete {}?", "删除 {}？";
    title_fetch: "Fetch {}?", "获取 {}？";
    title_use: "Use {}?", "使用 {}？";
    title_plan: "Approve this plan?", "批准此计划？";
    allow: "Allow", "允许";
    deny: "Deny", "拒绝";
    always_allow: "Always allow", "始终允许";
    allow_with_edits: "Allow with edits", "修改后允许";
    deny_with_feedback: "Reject with feedback", "拒绝并反馈";
    approve_plan: "Approve plan", "批准计划";
    keep_planning: "Keep planning", "继续规划";
    send_back: "Send back", "退回修改";
    edit: "Edit", "修改";
    undo_edits: "Undo edits", "撤销修改";
    allow_instead: "Allow this instead", "改为允许以下内容";
    feedback: "Or tell the agent what to do instead", "或告诉 Agent 应该怎么做";
    your_feedback: "Your feedback", "你的反馈";
    your_edit: "Your edit", "你的修改";
    folder: "Folder", "目录";
    subagent: "Sub-agent", "子 Agent";
    starts_in: "Starts in", "起始目录";
    time_limit: "Time limit", "时限";
    runs: "Runs", "运行方式";
    in_background: "in the background", "后台运行";
    replaces: "Replaces", "替换";
    every_match: "every match", "所有匹配项";
    looks_for: "Looks for", "查找";
    from_line: "From line", "起始行";
    line_count: "Lines", "行数";
    asked_by: "A rule of yours calls for this question", "你的规则要求先询问";
    partly_covered: "Your rules already allow some of this", "你的规则已允许其中一部分";
    forbidden: "A deny rule forbids this: {}", "拒绝规则禁止此操作：{}";
    rules_broken: "The rules file is broken, so nothing is allowed without asking. {}",
        "规则文件有误，所有操作都需要确认。{}";
    risk_download_runs: "This runs something that it downloads.", "此命令会执行从网络下载的内容。";
    risk_sudo: "This runs with another user's rights, such as root's.", "此命令会以其他用户（如 root）的权限运行。";
    risk_deletes: "This deletes files or discards changes.", "此操作会删除文件或丢弃修改。";
    risk_forced_push: "This push is forced or deletes a branch, which can lose others' commits.", "这是强制推送或删除远程分支，可能丢失他人的提交。";
    risk_writes_outside: "This writes outside the project: {}", "此操作会写入项目之外：{}";
    risk_unsandboxed: "This runs outside the agent's sandbox.", "此命令会在 Agent 的沙箱之外运行。";
    risk_may_be_unsandboxed: "Allowing this also lets it leave the agent's sandbox, if it asks to.", "允许后，若此命令请求离开 Agent 的沙箱，也会一并放行。";
    risk_disguised_host: "What stands before the @ is not the site. The real host is marked.",
        "@ 之前的内容不是网站地址，真正的主机已标出。";
    risk_not_understood: "Part of what this does is known only as it runs.",
        "部分内容要到运行时才能确定。";
    covered: "Allowed by {}", "已由 {} 允许";
    not_covered: "No rule", "无规则";
    file_read: "Read", "读取";
    file_edit: "Changes", "修改";
    file_create: "New file", "新建";
    file_overwrite: "Overwrite", "覆盖";
    file_delete: "Delete", "删除";
    bytes: "{} bytes", "{} 字节";
    leads_to: "A link leads this to", "符号链接实际指向";
    moves_to: "Moves to", "移动到";
    not_read: "The file's present content could not be read, so it is not compared.", "无法读取文件现有内容，未作对比。";
    text_not_found: "The text to replace is not in the file.", "文件中找不到要替换的文本。";
    text_not_unique: "The text to replace is in the file more than once. The first is shown.",
        "要替换的文本在文件中出现多次，此处显示第一处。";
    grant_breadth: "What the rule allows", "规则范围";
    grant_life: "How long the rule lasts", "规则有效期";
    grant_change: "Change", "更改";
    covers_for_session: "Always allow covers {}, for this session.", "“始终允许”将在本次会话中放行{}。";
    covers_in_project: "Always allow covers {}, in this project from now on.", "“始终允许”今后将在此项目中放行{}。";
    covers_everywhere: "Always allow covers {}, in every project from now on.", "“始终允许”今后将在所有项目中放行{}。";
    covers_call: "this exact command", "与此完全相同的命令";
    covers_any_command: "any command", "任何命令";
    covers_edits: "edits to {}", "对{}的修改";
    covers_reading: "reading {}", "对{}的读取";
    covers_site: "fetching from {}", "对 {} 的访问";
    covers_tool: "every use of this tool", "此工具的所有调用";
    covers_server: "every tool of {}", "{} 的所有工具";
    files_in: "files in {}", " {} 中文件";
    files_in_project: "this project's files", "此项目文件";
    any_file: "any file", "任何文件";
    list_comma: ", ", "、";
    list_and: " and ", "和";
    life_session: "in this session", "本次会话";
    life_project: "in this project", "此项目";
    life_everywhere: "everywhere", "所有项目";
    title_add_rule: "Always allow this?", "始终允许此操作？";
    add_rule_in: "From now on, agents in {} may do this without asking.", "今后 {} 中的 Agent 无需询问即可执行此操作。";
    add_rule_everywhere: "From now on, agents in every project may do this without asking.", "今后所有项目中的 Agent 无需询问即可执行此操作。";
    add_rule_note: "With a note, nothing is saved, and the note goes to whoever asked.", "若填写备注，则不保存规则，备注会发给请求方。";
    rules: "Rules", "规则";
    no_rules: "No rules are saved. Always allow saves one.", "尚无规则。选择“始终允许”即可保存。";
    revoke: "Revoke", "撤销";
    ask: "Ask", "询问";

    title_live: "Live window", "灵动窗口";
    by_agent: "Agent-made page", "Agent 编写的页面";
    live_hint: "An agent wrote this page. Nothing that you do in it approves anything.",
        "此页面由 Agent 编写，在其中的任何操作都不代表批准。";
    open_in_tab: "Open in a new tab", "在新标签页中打开";
    live_closed: "This window has closed.", "此窗口已关闭。";
    live_elsewhere: "This page is open in another window or tab.", "此页面已在其他窗口或标签页中打开。";
    page_held: "This page wants to reach {}.", "此页面请求访问 {}。";
    allow_and_reload: "Allow and reload", "允许并重新加载";
    always_allow_and_reload: "Always allow and reload", "始终允许并重新加载";
    not_now: "Not now", "暂不";
    bring_here: "Bring it here", "在此处打开";

    inbox: "Inbox", "收件箱";
    waiting: "Waiting", "待处理";
    history: "History", "历史";
    search: "Search", "搜索";
    show_more: "Show more", "显示更多";
    nothing_waits: "Nothing is waiting for you", "没有待处理的事项";
    nothing_waits_hint: "Keep this tab open, and your agents' questions appear here.",
        "保持此标签页打开，Agent 的问题会显示在这里。";
    pick_one: "Pick a question from the list", "请从列表中选择一项";
    nothing_found: "Nothing found", "没有结果";
    no_history: "Answered dialogs appear here.", "已答复的对话框会显示在这里。";
    not_found: "This dialog is no longer on record", "找不到此对话框的记录";
    notify_me: "Notify me", "开启通知";
    connecting: "Connecting…", "正在连接…";
    host_resting: "The host is not running. This tab reconnects when an agent next asks.",
        "服务未运行。Agent 下次提问时，此标签页会自动重连。";
    just_now: "just now", "刚刚";
    minutes_ago: "{} min ago", "{} 分钟前";
    hours_ago: "{} h ago", "{} 小时前";
    days_ago: "{} d ago", "{} 天前";
    answer: "Answer", "答复";
    was_cancelled: "Cancelled", "已取消";
    was_withdrawn: "Withdrawn", "已撤回";
    was_timed_out: "Timed out", "已超时";
    was_shut_down: "Stopped", "已停止";
    was_failed: "Could not be shown", "无法显示";
    was_approved: "Approved", "已批准";
    was_rejected: "Rejected", "已拒绝";
    was_submitted: "Submitted", "已提交";
    picture: "Picture", "图片";
    not_in_terminal: "[{}: not shown in a terminal]", "[{}：终端中无法显示]";
    needs_browser: "A terminal cannot show all of this. Answer it in a paired browser:", "终端无法完整显示此内容，请在已配对的浏览器中答复：";
    only_in_browser: "That takes a window or a browser.", "此操作需要在窗口或浏览器中进行。";
    too_small: "Make the terminal larger to see and answer this.", "请放大终端，以便查看和答复。";
    rows_above: "↑ {} more above (PgUp)", "↑ 上方还有 {} 行（PgUp）";
    rows_below: "↓ {} more below (PgDn)", "↓ 下方还有 {} 行（PgDn）";
    more_by_arrows: "{} more, by ↑ and ↓", "还有 {} 项，用 ↑ ↓ 查看";
    type_a_note: "Type to add a note", "直接输入即可添加备注";
    ended_kept_or_printed: "What you wrote is kept in the history, or else printed here at the end.", "你写的内容会保存在历史记录中；若无法保存，则在退出时打印。";
    entered_before: "This holds what you had entered before.", "这里保留了你之前输入的内容。";
    typed_after_answer: "Your letter had answered by then, so this was not sent:", "该字母已完成答复，以下内容未发送：";
    typed_into_nothing: "No dialog was open, so this was not sent (Esc clears):", "当时没有打开的对话框，以下内容未发送（Esc 清除）：";
    keys_of_dialog: "Tab moves", "Tab 切换";
    keys_of_inbox: "Ctrl+N next · Ctrl+L list", "Ctrl+N 下一个 · Ctrl+L 列表";
    keys_of_prompt: "E edits", "E 编辑";
    keys_of_control: "↑↓ and Space pick", "↑↓ 和空格选择";
    keys_of_editor: "Esc leaves the box · Ctrl+R undoes", "Esc 离开输入框 · Ctrl+R 撤销修改";
    keys_of_note: "Enter leaves the note · Alt+Enter breaks a line", "回车离开备注 · Alt+回车换行";
    keys_of_list: "↑↓ and Enter open · B paired browsers · Q quits", "↑↓ 和回车打开 · B 已配对的浏览器 · Q 退出";
    keys_of_browsers: "↑↓ and Enter unpair · Esc goes back", "↑↓ 和回车取消配对 · Esc 返回";
    browsers: "Paired browsers", "已配对的浏览器";
    no_browsers: "None is paired. `agent-interact open` pairs one.", "尚无配对。运行 `agent-interact open` 进行配对。";
    unnamed_browser: "A browser", "某个浏览器";
    this_browser: "This one", "当前";
    paired: "Paired {}", "配对于{}";
    unpair: "Unpair", "取消配对";
    unpair_this: "Lock me out", "确认取消本机配对";
    unpair_question: "Press Y to unpair it.", "按 Y 取消配对。";
    pair_title: "Pair this browser", "配对此浏览器";
    pair_how: "Only a paired browser can see and answer dialogs. On the machine where the agent runs, run:",
        "只有已配对的浏览器才能查看和答复对话框。请在运行 Agent 的机器上执行：";
    pair_code: "Then enter the code that it shows", "然后输入它显示的配对码";
    pair: "Pair", "配对";
    pair_failed: "That code is wrong, used or expired. Run the command again for a new one.",
        "配对码错误、已使用或已过期。请重新执行命令获取新的配对码。";
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_script_of_a_text_names_its_language() {
        assert_eq!(Language::of_text("API 性能分析"), Some(Language::Zh));
        assert_eq!(Language::of_text("Deploy?"), Some(Language::En));
        assert_eq!(Language::of_text("本番に反映しますか"), Some(Language::En));
        assert_eq!(Language::of_text("1 + 2 = ?"), None);
    }
}
