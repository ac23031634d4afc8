//! The built-in games, each played to its end in a real browser against the commands.

use crate::support::*;

fn place(browser: &Browser, row: usize, column: usize) {
    browser.see("#status", "Your turn");
    browser.click(&format!(".cell[data-row='{row}'][data-col='{column}']"));
}

fn reply(live: &Live, row: i32, column: i32) {
    live.write(json!({"type": "move", "pos": [row, column]}));
}

#[test]
fn tic_tac_toe_refuses_bad_moves_ends_and_restarts() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let live = machine.game("tictactoe");
    live.open_in(&browser);
    reply(&live, 0, 0);
    assert_eq!(live.event()["reason"], "not your turn");
    place(&browser, 0, 0);
    let board = json!([["X", "", ""], ["", "", ""], ["", "", ""]]);
    assert_eq!(live.event(), json!({"game": "tictactoe", "board": board, "last_move": [0, 0], "turn": "agent"}));
    browser.keys("9");
    reply(&live, 0, 0);
    assert_eq!(
        live.event(),
        json!({"game": "tictactoe", "type": "invalid_move", "reason": "cell occupied", "board": board, "turn": "agent"})
    );
    reply(&live, 3, 0);
    assert_eq!(live.event()["reason"], "out of bounds");

    for (column, user) in [(0, "2"), (1, "7")] {
        reply(&live, 1, column);
        browser.see("#status", "Your turn");
        browser.keys(user);
        assert_eq!(live.event()["turn"], "agent");
    }
    reply(&live, 1, 2);
    live.see_in_console(
        r#"{"game":"tictactoe","type":"game_over","winner":"agent","board":[["X","X",""],["O","O","O"],["X","",""]]}"#,
    );
    assert_eq!(live.unread(), [] as [Value; 0]);
    browser.click("#restart");
    assert_eq!(
        live.event(),
        json!({"game": "tictactoe", "type": "restart", "board": [["", "", ""], ["", "", ""], ["", "", ""]], "turn": "user"})
    );
}

#[test]
fn gomoku_is_won_on_a_diagonal_across_a_reload() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let live = machine.game("gomoku");
    live.open_in(&browser);
    for stone in 0..5 {
        place(&browser, 10 + stone, 4 - stone);
        let event = live.event();
        assert_eq!(
            (event["board"].as_array().unwrap().len(), &event["board"][10 + stone][4 - stone]),
            (15, &json!("B"))
        );
        assert_eq!(event["board"].to_string().matches('W').count(), stone);
        if stone < 4 {
            reply(&live, 0, stone as i32);
        }
        if stone == 2 {
            browser.reload();
            browser.enter_page();
        }
    }
    live.see_in_console(r#""type":"game_over","winner":"user""#);
    browser.see("#status", "You win");
}

#[test]
fn wordle_scores_repeated_letters_and_speaks_its_whole_protocol() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let live = machine.game("wordle");
    live.open_in(&browser);
    live.write(json!({"type": "set-word", "word": "long one"}));
    let error = live.event();
    assert_eq!([&error["type"], &error["got"]], ["error", "long one"]);
    live.write(json!({"type": "set-word", "word": "abbey", "hint": "<b>A house</b>"}));
    browser.see("body", "<b>A house</b>");
    browser.click("#status");
    browser.keys(&format!("bob{0}by{0}", key::ENTER));
    let result = json!(["present", "absent", "correct", "absent", "correct"]);
    let board = json!([{"guess": "BOBBY", "result": result}]);
    let expected = json!({"game": "wordle", "type": "guess", "guess": "BOBBY", "result": result, "solved": false, "finished": false, "attempts_used": 1, "attempts_left": 5, "board": board});
    assert_eq!(live.event(), expected);
    browser.keys(&format!("abbey{}", key::ENTER));
    let last = live.event();
    assert_eq!([&last["solved"], &last["finished"]], [true, true]);

    browser.click("#restart");
    assert_eq!(live.event(), json!({"game": "wordle", "type": "restart_request"}));
    live.write(json!({"type": "set-word", "word": "CRANE"}));
    live.write(json!({"type": "reveal"}));
    live.see_in_console(r#"{"game":"wordle","type":"revealed","answer":"CRANE","attempts_used":0,"board":[]}"#);
}
