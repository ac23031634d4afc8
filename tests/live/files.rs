//! A page that is written in files, as its author works on it.

use super::isolation::in_both;
use crate::support::*;

#[test]
fn a_page_loads_the_files_beside_it_and_none_that_is_above_hidden_or_denied() {
    in_both(|machine, show| {
        machine.json(&["rules", "add", "Read(**/keys.json)", "--deny"]);
        for name in ["shop/ui/data/open.json", "shop/ui/keys.json", "shop/ui/.env", "shop/above.json"] {
            machine.write(name, "1");
        }
        machine.write("shop/ui/dot.png", PIXEL);
        machine.write("shop/ui/look.css", "p { width: 77px }");
        machine.write("shop/ui/words.js", "export const word = 'größer';");
        let script = "import {word} from './words.js';
            const paths = ['data/open.json', 'keys.json', '.env', '../above.json', '..%2fabove.json'];
            const read = await Promise.all(paths.map((path) => fetch(path).then((reply) => reply.ok, () => false)));
            await document.images[0].decode();
            nimble.sendMessage(true, [word, document.querySelector('p').offsetWidth, read]);";
        machine.write("shop/ui/main.js", script);
        machine.write(
            "shop/ui/page.html",
            "<link rel=stylesheet href=look.css><p><img src=dot.png><script type=module src=main.js></script>",
        );
        let live = machine.live_from(&["path:ui/page.html"]);
        show(&live);
        assert_eq!(live.event(), json!(["größer", 77, [true, false, false, false, false]]));
    });
}

#[test]
fn an_error_in_a_file_wakes_the_agent_which_mends_it_and_reloads() {
    in_both(|machine, show| {
        machine.write("shop/page.html", "<p><script src=main.js></script>");
        machine.write("shop/main.js", "\nmissing()");
        let live = machine.live_from(&["path:page.html"]);
        show(&live);
        let error = live.event();
        assert_eq!(
            [&error["type"], &error["file"], &error["line"]],
            [&json!("script-error"), &json!("main.js"), &json!(2)]
        );
        assert!(error["message"].as_str().unwrap().contains("missing"), "{error}");

        machine.write("shop/page.html", "<p id=new><script src=main.js></script>");
        machine.write("shop/main.js", "nimble.sendMessage(true, document.querySelector('p').id)");
        machine.json(&["window", "reload", &live.id]);
        assert_eq!(live.event(), "new");
        assert!(live.text("code").contains("id=new"));

        std::fs::remove_file(machine.path("shop/page.html")).unwrap();
        assert!(machine.error(&["window", "reload", &live.id]).to_string().contains("page.html"));
    });
}

#[test]
fn a_window_has_the_width_that_it_is_given_or_that_its_page_needs() {
    let desktop = Desktop::new();
    for (arguments, widths) in [
        (&["<p>Words wrap, and ask for no more room than there is, however long their line may be."][..], 360..362),
        (&["<canvas width=700></canvas>"], 700..760),
        (&["<p>Short", "--width", "520"], 520..522),
    ] {
        let live = desktop.live_from(arguments);
        until("its width", || desktop.windows().pop().is_some_and(|window| widths.contains(&window.width)));
        desktop.json(&["window", "close", &live.id]);
        until("it to close", || desktop.windows().is_empty());
    }
}
