//! A small shop under a real Vite dev server.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::machine::Machine;
use super::system::node_modules;

/// Of the second Buy button, and of nothing else.
pub const BUY_COLOUR: [u8; 3] = [200, 30, 140];

const INDEX: &str = r#"<!doctype html><meta charset=utf-8><meta name=viewport content="width=device-width">
<h1>Shop</h1><a href="/about.html">About</a>
<form action="/about.html"><input name=q></form><ul></ul>
<script type=module src="/main.js"></script>"#;
const MAIN: &str = r#"import "./shop.css";
document.querySelector("ul").innerHTML = ["tea", "coffee"].map((name) => `<li><button class="buy"><b>Buy</b> ${name}</button>`).join("");
document.addEventListener("click", () => (document.title = "clicked"));
console.error("No stock for", {item: "tea"});"#;

pub struct Vite<'machine> {
    machine: &'machine Machine,
    pub url: String,
}

impl<'machine> Vite<'machine> {
    /// It ends with the machine.
    pub fn start(machine: &'machine Machine) -> Self {
        machine.write("shop/index.html", INDEX);
        machine.write("shop/about.html", "<!doctype html><h1>About us</h1>");
        machine.write("shop/main.js", MAIN);
        let mut vite = Self { machine, url: String::new() };
        vite.paint(BUY_COLOUR);
        let mut node = machine.tool("node");
        node.arg(node_modules().join("vite/bin/vite.js")).args(["--port", "0"]).env("NO_COLOR", "1");
        let mut node = node.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(node.stdout.take().unwrap()).lines().map_while(Result::ok);
        vite.url = lines.find_map(|line| Some(line.split_once("Local:")?.1.trim().to_owned())).unwrap();
        std::thread::spawn(move || {
            lines.for_each(drop);
            node.wait()
        });
        vite
    }

    /// Changes the source, so that the second button has this colour. It is 120 px wide only on a phone.
    pub fn paint(&self, [red, green, blue]: [u8; 3]) {
        let style = format!(
            "button {{ width: 300px; height: 60px; margin: 4px; border: 0 }}
             li + li button {{ background: rgb({red} {green} {blue}) }}
             @media (width: 390px) {{ button {{ width: 120px }} }}"
        );
        self.machine.write("shop/shop.css", style);
    }
}
