//! Live windows as real wry windows.

use crate::support::*;

const OBEY: &str = "<script>nimble.setMessageHandler((code) => nimble.sendMessage(true, eval(code) ?? null))</script>";

fn ask(live: &Live, code: &str) -> Value {
    live.write(json!(code));
    live.event()
}

/// Returns once the game has taken every move so far, and waits for the person's. It says so in refusing a move.
fn wait_for_turn(game: &Live) {
    game.write(json!({"type": "move", "pos": [9, 9]}));
    let refusal = game.event();
    assert_eq!([&refusal["type"], &refusal["turn"]], ["invalid_move", "user"]);
}

#[test]
fn a_game_is_played_by_keyboard_through_a_killed_host_beside_a_second_copy() {
    let desktop = Desktop::new();
    let other_game = desktop.game("tictactoe");
    let other_window = desktop.window("Agent-made page: tictactoe");
    let game = desktop.game_titled("tictactoe", "Mine");
    let window = desktop.window("Agent-made page: Mine");
    assert!(desktop.output("xprop", &["-id", &window.id, "_NET_WM_STATE"]).contains("ABOVE"));
    assert!(window.width == 360 && window.x != other_window.x && !desktop.has_focus(&window), "{window:?}");
    for column in 0..3 {
        desktop.focus(&desktop.window(&window.title));
        wait_for_turn(&game);
        desktop.xdotool(&format!("key {}", column + 1));
        assert_eq!(game.event()["last_move"], json!([0, column]));
        if column == 0 {
            let pages = desktop.processes("WebKitWebProcess");
            desktop.kill_host();
            until("the windows to go", || {
                desktop.processes("WebKitWebProcess").iter().all(|page| !pages.contains(page))
            });
        }
        if column < 2 {
            game.write(json!({"type": "move", "pos": [1, column]}));
        }
    }
    game.see_in_console(r#""winner":"user","board":[["X","X","X"],["O","O",""],["","",""]]"#);
    // Five moves, the end, and three refused moves with their refusals.
    assert_eq!((game.text("read").lines().count(), other_game.text("read")), (12, String::new()));
}

#[test]
fn a_window_fits_its_page_and_is_resized_scaled_moved_and_made_fullscreen() {
    let desktop = Desktop::new();
    let live = desktop.live(&format!("<div style='height: 100px'></div>{OBEY}"), "Shape");
    let title = "Agent-made page: Shape";
    let becomes = |width: i32, height: i32| {
        until(&format!("{width} by {height}"), || {
            let window = desktop.window(title);
            (window.width, window.height) == (width, height)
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
    until("the corner", || {
        let window = desktop.window(title);
        window.x < 10 && window.y > 500
    });
    until("the page to know", || {
        let config = ask(&live, "nimble.getConfig()");
        config["width"] == 400
            && config["scale"] == 1.5
            && config["coord"]["x"].as_f64().is_some_and(|x| x < 0.05)
            && config["coord"]["y"].as_f64().is_some_and(|y| y > 0.9)
    });
    ask(&live, "nimble.setFullscreen(true)");
    // The system's title bar stays, whatever the page sends on the window's own channel.
    until("the whole screen but the bar", || {
        let window = desktop.window(title);
        window.width > 1270 && (950..1024).contains(&window.height)
    });
    ask(&live, r#"webkit.messageHandlers.ipc.postMessage('{"crashed":"forged"}'), window.same = true"#);
    assert_eq!(ask(&live, "window.same"), true);
    desktop.focus(&desktop.window(title));
    until("the page to have the focus", || ask(&live, "document.hasFocus()") == true);
    desktop.xdotool("key Escape");
    until("fullscreen to end", || desktop.window(title).width == 600);
}

#[test]
fn a_page_that_is_sized_by_its_window_neither_grows_for_ever_nor_collapses() {
    let desktop = Desktop::new();
    // A window starts at 240 px, and takes one step before the chase is noticed. The margins add 32 px.
    for (style, expected) in [("height: 100vh", 272), ("height: 150vh", 392), ("position: fixed; inset: 0", 240)] {
        let script = "<script>setTimeout(() => nimble.sendMessage(true, innerHeight), 1500)</script>";
        let height = desktop.live(&format!("<div style='{style}'></div>{script}"), "Tall").event();
        assert_eq!(height, expected, "{style}");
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
        desktop.click_at_once(&window, 100, y);
        assert_eq!(front.event(), y);
    }
    desktop.click_at_once(&window, 100, 250);
    assert_eq!(behind.event(), 250);
    assert_eq!(front.unread(), [] as [Value; 0]);
}

#[test]
fn a_live_window_beside_a_dialog_has_webgl() {
    let desktop = Desktop::new();
    let (_running, _) = desktop.show(&example("chart-line"));
    let live = desktop.live(OBEY, "GL");
    assert_eq!(ask(&live, "!!document.createElement('canvas').getContext('webgl')"), true);
}
