//! Mermaid diagrams as pictures, which can run and load nothing, and formulas as MathML.

use std::io::Write;
use std::process::{Command, Stdio};

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use shared::prepare::Figure;

use crate::base::{platform, programs};

const DIAGRAM_BYTES: usize = 16 * 1024;
const FORMULA_BYTES: usize = 2_000;
/// The library recurses as deeply as a formula nests. Only what is used of it takes memory.
const STACK_BYTES: usize = 256 << 20;

pub fn draw(figure: Figure, source: &str) -> Option<String> {
    match figure {
        Figure::Mermaid => (source.len() <= DIAGRAM_BYTES).then(|| diagram(source))?,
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
    has_plain_names.then(|| Some(converter.convert_with_local_state(&without_comments(tex), display).ok()?.mathml))?
}

/// To TeX, the rest of a line after `%` is a comment. A model means per cent.
fn without_comments(tex: &str) -> String {
    tex.replace("\\%", "%").replace('%', "\\%")
}

fn diagram(source: &str) -> Option<String> {
    let mut command = Command::new(programs::diagram().ok()?);
    platform::detach(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()));
    let mut child = command.spawn().ok()?;
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(source.as_bytes()));
    let output = child.wait_with_output().ok().filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_that_is_broken_or_nested_without_end_is_not_drawn() {
        for tex in ["{".repeat(FORMULA_BYTES), "{".repeat(100_000), "\\sqrt".repeat(400), "\\nosuch".to_owned()] {
            assert_eq!(draw(Figure::BlockFormula, &tex), None);
        }
    }

    #[test]
    fn per_cent_ends_no_formula() {
        assert!(draw(Figure::InlineFormula, r"50% + 5\% + j").unwrap().contains(">j<"));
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
