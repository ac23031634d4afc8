//! Mermaid diagrams as pictures, which can run and load nothing, and formulas as MathML.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use merman::svg::{HostTheme, HostThemeAppearance, Presentation, SvgOutputPolicy, SvgPipelinePreset, ThemeRole};
use merman::{
    Engine, MermaidConfig, OperationControl, ParseOptions, RenderOutput, RenderRequest, Renderer, SvgRequest,
};
use serde_json::json;
use shared::prepare::Figure;

const SOURCE_BYTES: usize = 16 * 1024;
const LAYOUT_TIME: Duration = Duration::from_secs(2);
/// Both libraries recurse as deeply as their source nests. Only what is used of it takes memory.
const STACK_BYTES: usize = 256 << 20;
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

/// On a thread of its own, whose panic only leaves the figure undrawn.
pub fn draw(figure: Figure, source: &str) -> Option<String> {
    let draw = || match figure {
        _ if source.len() > SOURCE_BYTES => None,
        Figure::Mermaid => Some(diagram(source, false)? + &diagram(source, true)?),
        Figure::InlineFormula => formula(source, MathDisplay::Inline),
        Figure::BlockFormula => formula(source, MathDisplay::Block),
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, draw).ok()?.join().ok()?
    })
}

fn formula(tex: &str, display: MathDisplay) -> Option<String> {
    let converter = LatexToMathML::new(MathCoreConfig::default()).ok()?;
    Some(converter.convert_with_local_state(tex, display).ok()?.mathml)
}

fn diagram(source: &str, is_dark: bool) -> Option<String> {
    let appearance = if is_dark { HostThemeAppearance::Dark } else { HostThemeAppearance::Light };
    let mut theme = HostTheme::new().with_appearance(appearance).try_with_font_family(FONTS).ok()?;
    for (role, colours) in COLOURS {
        theme = theme.try_with_role(role, colours[usize::from(is_dark)]).ok()?;
    }
    let presentation = Presentation::new().with_theme(theme).resolve();
    // A label in HTML is cut off where the font is wider than it was taken for.
    let config = MermaidConfig::from_value(json!({"htmlLabels": false, "look": "classic"}));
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
    let request = RenderRequest::svg(source, OperationControl::new().with_deadline(LAYOUT_TIME), request);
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
            assert_eq!(draw(Figure::Mermaid, source).unwrap_or_default().matches("<img").count(), 2, "{source}");
        }
    }

    #[test]
    fn what_is_broken_or_nested_without_end_is_not_drawn() {
        for source in ["flowchart LR\n A --> [", "flowchart TD\n A --> B\n this is (not valid", "nonsense"] {
            assert_eq!(draw(Figure::Mermaid, source), None, "{source}");
        }
        assert_eq!(draw(Figure::Mermaid, &format!("flowchart LR\n{}", "subgraph a\n".repeat(1_400))), None);
        for tex in ["{".repeat(SOURCE_BYTES), "\\sqrt".repeat(3_000), "\\nosuch".to_owned()] {
            assert_eq!(draw(Figure::BlockFormula, &tex), None);
        }
    }

    #[test]
    fn a_formulas_text_stays_text() {
        let drawn = draw(Figure::InlineFormula, r"a<b \text{<img src=x>} \operatorname{<i>}").unwrap();
        assert!(drawn.starts_with("<math") && !drawn.contains("<img") && !drawn.contains("<i>"), "{drawn}");
    }
}
