//! axe-core on every example of the gallery, in both themes.

use crate::support::*;

#[test]
fn no_example_has_a_serious_violation() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    browser.run(&std::fs::read_to_string(node_modules().join("axe-core/axe.min.js")).unwrap());
    browser.devtools(
        "Emulation.setEmulatedMedia",
        json!({"features": [{"name": "prefers-reduced-motion", "value": "reduce"}]}),
    );
    let mut found = Vec::new();
    for (name, _) in shared::examples::EXAMPLES.iter().filter(|(name, _)| *name != "notification") {
        let id = machine.post(&example(name));
        browser.ready(&id);
        browser.run("document.querySelector('.add-note')?.click()");
        for theme in ["light", "dark"] {
            let script = format!(
                "document.documentElement.dataset.theme = '{theme}';
                return axe.run('.frame', {{resultTypes: ['violations']}}).then(({{violations}}) => violations
                    .filter(({{impact}}) => ['serious', 'critical'].includes(impact))
                    .flatMap(({{id, nodes}}) => nodes.map((node) => `{name}, {theme}: ${{id}} at ${{node.target}}`)))"
            );
            found.extend(browser.run(&script).as_array().unwrap().clone());
        }
        machine.json(&["cancel", &id]);
    }
    assert_eq!(found, Vec::<Value>::new());
}
