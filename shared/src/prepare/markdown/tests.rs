use crate::prepare::tests::{markdown, without_tags};

/// Without the source's fold, and with no line numbers.
fn html(text: &str) -> String {
    let html = markdown(text).replace("</span>", "");
    html.split("<span data-line=")
        .enumerate()
        .map(|(index, piece)| if index == 0 { piece } else { piece.split_once('>').unwrap().1 })
        .collect()
}

#[test]
fn the_signs_of_paths_globs_prices_and_variables_stay() {
    for text in [
        "Delete pkg/__init__.py and override __repr__, in src/_a and b_/c",
        r"C:\work\shop\.cache, shop\.cache, \\server\share\_x, .\.env and a\.test",
        "build/*.o and dist/*.map, src/**/*.rs and test/**/*.rs, **/*.py and **/*.md, test_*.py or x_*",
        r"Set _tmp to ${A}_${B}, with \(foo\|bar\)",
        "2*3*4 and x**2 + y**2",
        "(~/a.txt) to (~/b.txt), about ~5 or ~6",
        "It costs $5 to $9, or $5-$9, or $5 and 10$",
        "$HOME/bin:$PATH, ${A}/${B}, and $$ or $$",
    ] {
        assert_eq!(without_tags(&html(text)).trim_end(), text);
    }
}

#[test]
fn what_is_meant_as_markup_still_is() {
    for (text, expected) in [
        ("**a** *b* _c_ __d e__ ~~f~~", "<strong>a</strong> <em>b</em> <em>c</em> <strong>d e</strong> <del>f</del>"),
        (
            "**/etc/hosts** or **src/**, **yes**/**no**",
            "<strong>/etc/hosts</strong> or <strong>src/</strong>, <strong>yes</strong>/<strong>no</strong>",
        ),
        (r"snake\_case, 1\. \*a\* \[1\] C:\\work", r"snake_case, 1. *a* [1] C:\work"),
        (
            "**注意：**这一步，请先**「备份」**再**Run:**执行",
            "<strong>注意：</strong>这一步，请先<strong>「备份」</strong>再<strong>Run:</strong>执行",
        ),
        (
            "Press <kbd>Y</kbd>, a<br>b, Vec<b> or <script>",
            "Press <kbd>Y</kbd>, a<br data-quote=' ' data-line=1>b, Vec&lt;b&gt; or &lt;script&gt;",
        ),
        ("`a\\.b *c* $x$ ~d~`", "<code>a\\.b *c* $x$ ~d~</code>"),
        ("# A\n\n---\n## B\n**c**\n\n---\n", "<hr />\n<h3>B</h3>\n<p><strong>c</strong>"),
        ("---\nowner: me\n---\n# A", "</code></pre><h2>A</h2>"),
        ("> [!CAUTION]\n> Hot", "<p class=kind>Caution</p>"),
        ("1. a\n3. b\n", "<li>a</li>\n<li value=3>b"),
        ("1. a\n1. b\n", "<li>a</li>\n<li>b"),
        (
            "<details><summary>Undo</summary>\nRun **it**\n</details>\n\nAfter",
            "<details><summary><p>Undo</p>\n</summary><p>Run <strong>it</strong></p>\n</details>",
        ),
        ("![](gone.png)", "[Picture: gone.png]"),
    ] {
        assert!(html(text).contains(expected), "{text}\n{}", html(text));
    }
}

#[test]
fn no_cell_of_a_table_is_dropped() {
    let table = html(
        "| a | `b|c` |\n|---|---|\n| `ls | rm` | gone |\n| 1 | 2 | 3 | 4 |\n| $|x|$ | $P(A|B)$ |\n| x \\| y | `z \\| w` |\n\n```\n| a |\n|-|\n| b | c |\n```",
    );
    let cells: Vec<String> = table
        .split(['\n'])
        .flat_map(|row| row.split("<t").filter(|cell| cell.starts_with("d>") || cell.starts_with("h>")))
        .map(|cell| without_tags(&cell[2..]))
        .collect();
    assert_eq!(cells, ["a", "b|c", "ls | rm", "gone", "1", "2 | 3 | 4", "$|x|$", "$P(A|B)$", "x | y", "z | w"]);
    assert!(table.contains("| b | c |\n"));
}

#[test]
fn a_figure_that_is_not_drawn_shows_its_source_and_the_lines_after_it_keep_their_numbers() {
    let text = "\\(a_1 * b_2 * c\\)\n\n$$\nx\n- y\n$$\n\n```mermaid\nA --> [\n```\n\nend";
    let shown = without_tags(&html(text));
    assert!(
        ["\\(a_1 * b_2 * c\\)", "$$\nx\n- y\n$$", "A --&gt; ["].iter().all(|source| shown.contains(source)),
        "{shown}"
    );
    assert!(markdown(text).contains("data-line=12>end"));
}
