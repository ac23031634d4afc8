//! Mermaid diagrams as pictures, which can run and load nothing, and formulas as MathML.

use std::io::{self, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use merman::svg::{HostTheme, HostThemeAppearance, Presentation, SvgOutputPolicy, SvgPipelinePreset, ThemeRole};
use merman::{
    Engine, MermaidConfig, OperationControl, ParseOptions, RenderOutput, RenderRequest, Renderer, SvgRequest,
};
use serde_json::json;
use shared::prepare::Figure;

use crate::base::platform;

pub const DIAGRAM_COMMAND: &str = "diagram";
const DIAGRAM_BYTES: usize = 16 * 1024;
const DIAGRAM_TIME: Duration = Duration::from_secs(3);
const FORMULA_BYTES: usize = 2_000;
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

/// Neither library is trusted to end, or to survive its input.
pub fn draw(figure: Figure, source: &str) -> Option<String> {
    match figure {
        Figure::Mermaid => (source.len() <= DIAGRAM_BYTES).then(|| in_own_process(source))?,
        Figure::InlineFormula => on_large_stack(|| formula(source, MathDisplay::Inline)),
        Figure::BlockFormula => on_large_stack(|| formula(source, MathDisplay::Block)),
    }
}

/// Its panic gives None.
fn on_large_stack(draw: impl FnOnce() -> Option<String> + Send) -> Option<String> {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, draw).ok()?.join().ok()?
    })
}

fn formula(tex: &str, display: MathDisplay) -> Option<String> {
    let converter = LatexToMathML::new(MathCoreConfig::default()).ok().filter(|_| tex.len() <= FORMULA_BYTES)?;
    // The library writes an operator's name as it is, tags and all.
    let is_plain = |after: &str| {
        let name = after.trim_start_matches('*').strip_prefix('{').and_then(|rest| rest.split_once('}'));
        name.is_some_and(|(name, _)| {
            name.replace("\\,", "").chars().all(|letter| letter.is_alphanumeric() || " -".contains(letter))
        })
    };
    let has_plain_names = tex.split("\\operatorname").skip(1).all(is_plain);
    has_plain_names.then(|| Some(converter.convert_with_local_state(tex, display).ok()?.mathml))?
}

fn in_own_process(source: &str) -> Option<String> {
    let mut command = Command::new(platform::own_program().ok()?);
    platform::detach(command.arg(DIAGRAM_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()));
    let mut child = command.spawn().ok()?;
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(source.as_bytes()));
    let output = child.wait_with_output().ok().filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}

/// `DIAGRAM_COMMAND`: from the source on stdin to the HTML on stdout. It ends by itself, whatever becomes of the host.
pub fn print_diagram() -> ExitCode {
    std::thread::spawn(|| {
        std::thread::sleep(DIAGRAM_TIME);
        std::process::exit(1);
    });
    let source = io::read_to_string(io::stdin()).unwrap_or_default();
    match on_large_stack(|| in_both_themes(&source)).map(|html| io::stdout().write_all(html.as_bytes())) {
        Some(Ok(())) => ExitCode::SUCCESS,
        Some(Err(_)) | None => ExitCode::FAILURE,
    }
}

fn in_both_themes(source: &str) -> Option<String> {
    Some(diagram(source, false)? + &diagram(source, true)?)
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
    fn what_is_broken_or_nested_without_end_is_not_drawn() {
        for source in ["flowchart LR\n A --> [", "flowchart TD\n A --> B\n this is (not valid", "nonsense"] {
            assert_eq!(in_both_themes(source), None, "{source}");
        }
        for tex in ["{".repeat(FORMULA_BYTES), "{".repeat(100_000), "\\sqrt".repeat(400), "\\nosuch".to_owned()] {
            assert_eq!(draw(Figure::BlockFormula, &tex), None);
        }
    }

    #[test]
    fn a_formulas_text_stays_text() {
        for tex in [r"a<b", r"\text{<img src=x>}", r"\operatorname{arg\,max} \mathrm{<img>}", r"\texttt{<img>}"] {
            let drawn = draw(Figure::InlineFormula, tex).unwrap();
            assert!(drawn.contains("&lt;") && !drawn.contains("<img"), "{drawn}");
        }
        for tex in [
            r"\operatorname{<img>}",
            r"\operatorname{\lt img>}",
            r"\operatorname<img>",
            r"\mathop{<img>} \mathrel{<img>} \mathbin{<} \mathord{<img>}",
            r"\begin{equation}a\tag{<img>}\end{equation}",
            r"\begin{equation}a\label{<img>}\end{equation}\eqref{<img>}",
            r"\left<img\right> \bigl<img \not<img",
        ] {
            let drawn = draw(Figure::BlockFormula, tex).unwrap_or_default();
            assert!(!drawn.contains("<img"), "{drawn}");
        }
    }
}
