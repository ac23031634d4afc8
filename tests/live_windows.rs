//! Live windows as real wry windows.

use crate::support::*;

const OBEY: &str = "<script>nimble.setMessageHandler((code) => nimble.sendMessage(true, eval(code) ?? null))</script>";

fn ask(live: &Live, code: &str) -> Value {
    live.write(json!(code));
    live.event()
}

#[test]
fn a_game_is_played_by_keyboard_through_a_killed_host_beside_a_second_copy() {
    let desktop = Desktop::new();
    let second = desktop.game("tictactoe");
    let first_window = desktop.window("Agent-made page: tictactoe");
    let game = desktop.json(&["window", "show", "path:skill://nimble-window/tictactoe.html", "--title", "Mine"]);
    let id = game["callback_id"].as_str().unwrap();
    let window = desktop.window("Agent-made page: Mine");
    assert!(desktop.output("xprop", &["-id", &window.id, "_NET_WM_STATE"]).contains("ABOVE"));
    assert!(window.width == 360 && window.x != first_window.x && !desktop.has_focus(&window), "{window:?}");
    let console = || desktop.run(&["window", "read", id]).stdout;
    for column in 0..3 {
        desktop.focus(&desktop.window(&window.title));
        desktop.persist(&format!("key {}", column + 1), || console().contains(&format!("\"last_move\":[0,{column}]")));
        if column == 0 {
            let pages = desktop.processes("WebKitWebProcess");
            desktop.kill_host();
            until("the windows to go", || {
                desktop.processes("WebKitWebProcess").iter().all(|page| !pages.contains(page))
            });
        }
        if column < 2 {
            desktop.json(&["window", "write", id, &json!({"type": "move", "pos": [1, column]}).to_string()]);
        }
    }
    until("the end", || console().contains(r#""winner":"user","board":[["X","X","X"],["O","O",""],["","",""]]"#));
    assert_eq!((console().lines().count(), second.text("read")), (6, String::new()));
}

#[test]
fn a_window_fits_its_page_and_is_resized_scaled_moved_and_made_fullscreen() {
    let desktop = Desktop::new();
    let live = desktop.live(&format!("<div style='height: 100px'></div>{OBEY}"), "Shape");
    let title = "Agent-made page: Shape";
    let becomes = |width: i32, height: i32| {
        until(&format!("{width} by {height}"), || {
            Some(desktop.window(title)).is_some_and(|window| (window.width, window.height) == (width, height))
        });
    };
    becomes(360, 132);
    ask(&live, "document.title = 'Approval needed'; document.querySelector('div').style.height = '200px'");
    becomes(360, 232);
    ask(&live, "nimble.resize('400px', 300)");
    becomes(400, 300);
    live.write(json!({"type": "command", "command": "set-scale", "args": {"scale": 1.5}}));
    becomes(600, 450);
    live.write(json!({"type": "command", "command": "set-coord", "args": {"x": 0, "y": 1}}));
    until("the corner", || Some(desktop.window(title)).is_some_and(|window| window.x < 10 && window.y > 500));
    until("the page to know", || {
        let config = ask(&live, "nimble.getConfig()");
        config["width"] == 400
            && config["scale"] == 1.5
            && config["coord"]["x"].as_f64() < Some(0.05)
            && config["coord"]["y"].as_f64() > Some(0.9)
    });
    ask(&live, "nimble.setFullscreen(true)");
    // The system's title bar stays, whatever the page sends on the window's own channel.
    until("the whole screen but the bar", || {
        Some(desktop.window(title)).is_some_and(|window| window.width > 1270 && (950..1024).contains(&window.height))
    });
    ask(&live, r#"webkit.messageHandlers.ipc.postMessage('{"crashed":"forged"}'), window.same = true"#);
    assert_eq!(ask(&live, "window.same"), true);
    desktop.focus(&desktop.window(title));
    desktop.persist("key Escape", || desktop.window(title).width == 600);
}

#[test]
fn a_page_that_is_sized_by_its_window_neither_grows_for_ever_nor_collapses() {
    let desktop = Desktop::new();
    for style in ["height: 100vh", "height: 150vh", "position: fixed; inset: 0"] {
        let script = "<script>setTimeout(() => nimble.sendMessage(true, innerHeight), 1500)</script>";
        let height = desktop.live(&format!("<div style='{style}'></div>{script}"), "Tall").event();
        // It takes one step before the chase is noticed.
        assert!((240..400).contains(&height.as_u64().unwrap()), "{style}: {height}");
    }
}

#[test]
fn a_click_passes_through_a_marked_element_to_the_window_behind_and_nowhere_else() {
    let desktop = Desktop::new();
    let page = |class: &str| {
        format!(
            "<body style='margin: 0' onclick='nimble.sendMessage(true, event.clientY)'><div style='height: 100px'></div>\
             <div style='height: 200px' class='{class}'><button style='width: 100%; height: 100px'></button></div>"
        )
    };
    let [behind, front] = [("", "Behind"), ("nimble-pass-through", "Front")].map(|(class, title)| {
        let live = desktop.live(&page(class), title);
        desktop.window(&format!("Agent-made page: {title}"));
        live.write(json!({"type": "command", "command": "set-coord", "args": {"x": 0, "y": 0}}));
        until("the corner", || desktop.window(&format!("Agent-made page: {title}")).x < 10);
        live
    });
    let window = desktop.window("Agent-made page: Front");
    desktop.focus(&window);
    for y in [50, 150] {
        desktop.xdotool(&window.click(100, y));
        assert!(front.event().is_number());
    }
    desktop.xdotool(&window.click(100, 250));
    assert!(behind.event().as_u64() > Some(200));
    assert_eq!(front.unread(), [] as [Value; 0]);
}

#[test]
fn a_dialog_loads_no_graphics_driver_and_a_live_window_beside_it_has_webgl() {
    let desktop = Desktop::new();
    let (_running, _) = desktop.show(&example("chart-line"));
    // Later versions of WebKit are left with the system's drivers.
    let is_spared =
        desktop.tool("pkg-config").args(["--max-version=2.50.99", "webkit2gtk-4.1"]).status().unwrap().success();
    let processes = [desktop.processes("WebKitWebProcess"), desktop.processes("agent-interact-window")].concat();
    assert_eq!(processes.len(), 2);
    for maps in processes.iter().map(|pid| std::fs::read_to_string(format!("/proc/{pid}/maps")).unwrap()) {
        assert_eq!(maps.contains("null-egl") && !maps.contains("libLLVM"), is_spared);
    }
    let live = desktop.live(OBEY, "GL");
    assert_eq!(ask(&live, "!!document.createElement('canvas').getContext('webgl')"), true);
}
