//! The diagram program: from Mermaid on stdin to the HTML of two pictures on stdout, one for each theme.
//!
//! It is a program of its own because its library would slow every command's start, and does not end on every input.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use merman::svg::{HostTheme, HostThemeAppearance, Presentation, SvgOutputPolicy, SvgPipelinePreset, ThemeRole};
use merman::{
    Engine, MermaidConfig, OperationControl, ParseOptions, RenderOutput, RenderRequest, Renderer, SvgRequest,
};
use serde_json::json;

const TIME: Duration = Duration::from_secs(3);
/// Unoptimised, the library's calls take a lot of it.
const STACK_BYTES: usize = 64 << 20;
/// The library lays text out by Arial's widths.
const FONTS: &str = "Arial, Helvetica, sans-serif";
/// In the light theme and the dark, as in the stylesheet.
const COLOURS: [(ThemeRole, [&str; 2]); 9] = [
    (ThemeRole::Canvas, ["#ffffff", "#1b1b1f"]),
    (ThemeRole::Surface, ["#eef4ff", "#1c2740"]),
    (ThemeRole::SurfaceAlt, ["#f6f6f8", "#232328"]),
    (ThemeRole::Text, ["#18181b", "#f1f1f3"]),
    (ThemeRole::Border, ["#8fa8dc", "#5872ad"]),
    (ThemeRole::Line, ["#5f5f69", "#a5a5b0"]),
    (ThemeRole::NoteBackground, ["#fff6e0", "#332812"]),
    (ThemeRole::NoteBorder, ["#e0b95c", "#8a6a28"]),
    (ThemeRole::NoteText, ["#18181b", "#f1f1f3"]),
];

fn main() -> ExitCode {
    std::thread::spawn(|| {
        std::thread::sleep(TIME);
        std::process::exit(1);
    });
    let print = || io::stdout().write_all(in_both_themes(&io::read_to_string(io::stdin()).ok()?)?.as_bytes()).ok();
    let printed =
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(print).ok().and_then(|thread| thread.join().ok()?);
    if printed.is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn in_both_themes(source: &str) -> Option<String> {
    let source = with_tags_as_text(source);
    Some(diagram(&source, false)? + &diagram(&source, true)?)
}

/// Mermaid would take the end of `Vec<T>` for a tag, and drop it.
fn with_tags_as_text(source: &str) -> String {
    let is_tag = |(before, after): (&str, &str)| {
        let name = after.lines().next().and_then(|line| line.split_once('>')).map_or("", |(name, _)| name);
        let is_style = ["br", "b", "i"].contains(&name.trim_end_matches([' ', '/']));
        name.starts_with(|letter: char| letter.is_ascii_alphabetic()) && !is_style && !before.ends_with('<')
    };
    let escape = |(at, letter): (usize, char)| match letter {
        '<' if is_tag((&source[..at], &source[at + 1..])) => "#lt;".to_owned(),
        letter => letter.to_string(),
    };
    source.char_indices().map(escape).collect()
}

fn diagram(source: &str, is_dark: bool) -> Option<String> {
    let appearance = if is_dark { HostThemeAppearance::Dark } else { HostThemeAppearance::Light };
    let mut theme = HostTheme::new().with_appearance(appearance).try_with_font_family(FONTS).ok()?;
    for (role, colours) in COLOURS {
        theme = theme.try_with_role(role, colours[usize::from(is_dark)]).ok()?;
    }
    let presentation = Presentation::new().with_theme(theme).resolve();
    // A label in HTML is cut off where the font is wider than it was taken for.
    let config = MermaidConfig::from_value(
        json!({"htmlLabels": false, "look": "classic", "themeCSS": ".edgeLabel rect { opacity: 1; }"}),
    );
    let engine = presentation.materialize_engine(Engine::new()).with_site_config(config);
    let output = SvgOutputPolicy {
        preset: SvgPipelinePreset::ResvgSafe,
        root_background_color: Some("transparent".to_owned()),
        ..SvgOutputPolicy::default()
    };
    let request = SvgRequest {
        pipeline: Some(output.pipeline()),
        presentation: presentation.render_policy(),
        ..SvgRequest::default()
    };
    let request = RenderRequest::svg(source, OperationControl::new(), request);
    let renderer = Renderer::new().with_engine(engine).with_parse_options(ParseOptions::strict());
    let RenderOutput::Svg(Some(drawn)) = renderer.render(request).ok()? else { return None };

    let view_box = drawn.svg().split_once("viewBox=\"")?.1.split('"').next()?;
    let mut sides = view_box.split_whitespace().skip(2).map(|side| side.parse::<f32>().ok());
    let (width, height) = (sides.next()??, sides.next()??);
    let (class, svg) = (if is_dark { "dark" } else { "light" }, BASE64_STANDARD.encode(drawn.svg()));
    Some(format!(
        "<img class={class} alt=Mermaid width={width:.0} height={height:.0} style=--width:{width:.0}px src='data:image/svg+xml;base64,{svg}'>"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_diagram_is_drawn_in_both_themes() {
        for source in [
            "graph TD\n A[用户] -->|yes| B{ok?}",
            "sequenceDiagram\n A->>B: hi",
            "stateDiagram-v2\n [*] --> Done",
            "classDiagram\n A <|-- B",
            "erDiagram\n A ||--o{ B : has",
            "gantt\n dateFormat YYYY-MM-DD\n Build :2027-01-04, 5d",
            "pie\n \"A\" : 1",
            "timeline\n 2027 : Ship",
            "gitGraph\n commit",
        ] {
            assert_eq!(in_both_themes(source).unwrap_or_default().matches("<img").count(), 2, "{source}");
        }
    }

    #[test]
    fn what_looks_like_a_tag_is_shown() {
        for source in [
            "graph LR\n A[\"Vec<Order><br/>x\"]",
            "sequenceDiagram\n A->>B: Vec<Order>",
            "classDiagram\n class A {\n <<interface>>\n +all Vec<Order>\n }",
        ] {
            let html = in_both_themes(source).unwrap();
            let svg =
                BASE64_STANDARD.decode(html.split("base64,").nth(1).unwrap().split('\'').next().unwrap()).unwrap();
            let svg = String::from_utf8(svg).unwrap();
            let text: String = svg.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect();
            assert!(
                text.replace("&gt;", ">").contains("Vec&lt;Order>"),
                "{source}: {}",
                &text[text.len().saturating_sub(200)..]
            );
        }
    }

    #[test]
    fn what_is_broken_is_not_drawn_in_part() {
        for source in ["flowchart LR\n A --> [", "flowchart TD\n A --> B\n this is (not valid", "nonsense"] {
            assert_eq!(in_both_themes(source), None, "{source}");
        }
    }
}
