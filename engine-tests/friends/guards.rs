//! What visitors cannot do, and a disk that is full.

use std::process::Command;

use serde_json::json;

use super::{Host, PUBLIC, label, token};
use crate::client::TABIYA;
use crate::serve::about;

#[tokio::test]
async fn only_a_seats_own_token_moves_or_resigns() {
    let data = tempfile::tempdir().unwrap();
    let host = Host::start(data.path());
    let (id, _other) = (host.invite(1), host.invite(2));
    for origin in ["https://other.example", "http://chess.example", "null"] {
        assert!(host.connect(&id, 1, origin).await.is_err(), "{origin}");
    }
    let [mut white, mut black] = host.seat(&id, 1).await;
    assert_eq!(black.play("P@d4", 0).await.unwrap(), "turn");
    for stranger in [None, Some(token(2, 0))] {
        let mut line = host.enter(&id, 1, stranger).await;
        assert_eq!(line.play("P@d4", 0).await.unwrap(), "seat");
        for action in [json!("resign"), json!({ "join": "" }), json!({ "offer": "draw" })] {
            assert_eq!(line.act(action).await.unwrap(), "seat");
        }
        let told = line.room.to_string();
        assert!(!told.contains(&token(1, 0)) && !told.contains(&token(1, 1)), "{told}");
    }
    assert_eq!(white.play("P@d4", 0).await.unwrap(), "done");
    assert_eq!((white.moves(), &white.room["game"]["ending"]), (vec!["P@d4"], &json!(null)));
}

#[test]
fn visitors_get_the_page_and_the_rules_but_no_search_and_no_file() {
    let data = tempfile::tempdir().unwrap();
    let host = Host::start(data.path());
    let cases = [
        ("Host: chess.example\r\n".to_owned(), 200),
        (format!("Host: {}\r\nOrigin: {PUBLIC}\r\n", host.address), 200),
        (format!("Host: {0}\r\nOrigin: http://{0}\r\n", host.address), 200),
        ("Host: other.example\r\n".to_owned(), 403),
        ("Host: chess.example\r\nOrigin: https://other.example\r\n".to_owned(), 403),
    ];
    for (headers, status) in cases {
        assert_eq!(host.send("GET /", &headers, "").0, status, "{headers}");
    }
    for path in ["../Cargo.toml", "%2e%2e/lib.rs", "games.redb"] {
        assert_eq!(host.send(&format!("GET /{path}"), "Host: localhost\r\n", "").0, 404, "{path}");
    }
    assert_eq!(host.send("GET /api/v1/socket", "Host: localhost\r\n", "").0, 405);
    let mut request = about("equinox", "d4");
    (request["level"], request["side"]) = (json!(1), json!("white"));
    assert_eq!(host.post(1, "position", &request).0, 200);
    for route in ["move", "hint", "draw", "analysis", "why", "review"] {
        assert_eq!(host.post(1, route, &request).1["error"]["code"], "search", "{route}");
    }
}

#[tokio::test]
async fn too_many_games_or_messages_and_too_long_a_message_are_refused() {
    let data = tempfile::tempdir().unwrap();
    let host = Host::start(data.path());
    let invited = (0..100).take_while(|_| host.try_invite(1).0 == 200).count();
    assert!((30..40).contains(&invited), "{invited}");

    let id = host.invite(2);
    let mut line = host.enter(&id, 2, None).await;
    assert_eq!(line.act(json!({ "join": "n".repeat(1024) })).await, None);
    let mut line = host.enter(&id, 2, None).await;
    for _ in 0..2000 {
        line.say(&json!({})).await;
    }
    // The refusal itself may be lost as the connection closes.
    assert!(line.act(json!("resign")).await.is_none_or(|code| code == "busy"));
    assert_eq!(host.enter(&id, 3, None).await.room["game"]["step"], 0);
}

#[test]
fn too_many_files_are_refused_to_that_address_alone() {
    let data = tempfile::tempdir().unwrap();
    let host = Host::start(data.path());
    let status = |household| {
        let headers = format!("Host: localhost\r\nX-Forwarded-For: {}\r\n", label(household));
        host.send("GET /", &headers, "").0
    };
    assert_eq!((0..20_000).map(|_| status(1)).find(|&status| status != 200), Some(429));
    assert_eq!(status(2), 200);
}

#[test]
fn a_folder_in_use_and_a_folder_that_is_no_site_are_named() {
    let data = tempfile::tempdir().unwrap();
    let _host = Host::start(data.path());
    for (flags, cause) in [(&[][..], "another `tabiya serve`"), (&["--site", "."], "no built site")]
    {
        let mut command = Command::new(TABIYA);
        command
            .args(["serve", "--port", "0", "--listen", "127.0.0.1:0", "--data", "."])
            .args(flags);
        let output = command.current_dir(data.path()).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && message.contains(cause), "{message}");
    }
}

/// A limit on the size of files, set while the server runs, stands for the full disk.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_refuses_the_move_and_keeps_the_game() {
    let data = tempfile::tempdir().unwrap();
    let mut shell = Command::new("sh");
    shell
        .args(["-c", r#"trap "" XFSZ; exec "$0" "$@""#, TABIYA])
        .stderr(std::process::Stdio::null());
    let host = Host::start_with(shell, data.path());
    let allow = |bytes| {
        let limit = Some((bytes, rlimit::INFINITY));
        rlimit::prlimit(host.child.id() as _, rlimit::Resource::FSIZE, limit, None).unwrap();
    };
    let id = host.invite(1);
    let [mut white, mut black] = host.seat(&id, 1).await;
    assert_eq!(white.play("P@d4", 0).await.unwrap(), "done");

    allow(0);
    for _ in 0..2 {
        assert_eq!(black.play("P@e5", 1).await.unwrap(), "store");
    }
    assert_eq!(host.try_invite(2).0, 507);
    assert_eq!(host.enter(&id, 1, None).await.moves(), ["P@d4"]);

    allow(rlimit::INFINITY);
    assert_eq!(black.play("P@d5", 1).await.unwrap(), "done");
    drop(host);
    assert_eq!(Host::start(data.path()).enter(&id, 1, None).await.moves(), ["P@d4", "P@d5"]);
}
