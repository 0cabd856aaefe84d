//! `tabiya serve`, spoken to over HTTP. The page itself is tested in `browser/`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::client::TABIYA;

pub struct Server {
    child: Child,
    host: String,
}

impl Server {
    pub fn start(flags: &[&str]) -> Self {
        let mut child = serve().args(["--port", "0"]).args(flags).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let host = address.trim().strip_prefix("http://").unwrap().to_owned();
        assert!(host.starts_with("127.0.0.1:"), "{address}");
        Self { child, host }
    }

    /// Returns the status and the unread body. Under HTTP/1.0 that comes without chunks.
    fn send(&self, line: &str, headers: &str, body: &[u8]) -> (u16, BufReader<TcpStream>) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        // Only a hang takes this long.
        stream.set_read_timeout(Some(Duration::from_mins(1))).unwrap();
        let length = body.len();
        write!(stream, "{line} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n").unwrap();
        stream.write_all(body).unwrap();
        let mut reader = BufReader::new(stream);
        let lines = reader.by_ref().lines().map(Result::unwrap);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        (head[0].split(' ').nth(1).unwrap().parse().unwrap(), reader)
    }

    fn open(&self, route: &str, body: &[u8]) -> (u16, BufReader<TcpStream>) {
        self.send(&format!("POST /api/v1/{route}"), &format!("Host: {}\r\n", self.host), body)
    }

    /// The status, and the last line of the answer.
    fn post_bytes(&self, route: &str, body: &[u8]) -> (u16, Value) {
        let (status, reader) = self.open(route, body);
        (status, serde_json::from_str(&reader.lines().last().unwrap().unwrap()).unwrap())
    }

    pub fn post(&self, route: &str, body: &Value) -> (u16, Value) {
        self.post_bytes(route, body.to_string().as_bytes())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn serve() -> Command {
    let mut command = Command::new(TABIYA);
    command.arg("serve").stdout(Stdio::piped());
    command
}

pub fn about(variant: &str, moves: &str) -> Value {
    let moves: Vec<&str> = moves.split_whitespace().collect();
    json!({ "game": { "variant": variant, "moves": moves } })
}

/// Each move with the number of the one that it follows.
fn tree(moves: &[(usize, &str)], played: usize) -> Value {
    let entry = |&(parent, uci): &(usize, &str)| json!({ "parent": parent, "uci": uci, "san": "", "number": 0, "side": "white" });
    json!({ "moves": moves.iter().map(entry).collect::<Vec<_>>(), "played": played })
}

/// Knights go out and back, and each of their moves is the second choice.
fn nested_variations(depth: usize) -> Value {
    let forks = [["a2a3", "g1f3"], ["a7a6", "g8f6"], ["a2a3", "f3g1"], ["a7a6", "f6g8"]];
    let moves = (0..depth).flat_map(|ply| forks[ply % 4].map(|uci| (2 * ply, uci)));
    tree(&moves.collect::<Vec<_>>(), 1)
}

#[test]
fn only_its_own_host_and_origin_are_served() {
    let server = Server::start(&[]);
    let own = &server.host;
    let cases = [
        (format!("Host: {own}\r\n"), 200),
        (format!("Host: {own}\r\nOrigin: http://{own}\r\n"), 200),
        ("Host: localhost:9000\r\n".to_owned(), 200),
        (String::new(), 403),
        ("Host: other.invalid\r\n".to_owned(), 403),
        ("Host: localhost.other.invalid\r\n".to_owned(), 403),
        (format!("Host: {own}\r\nOrigin: http://other.invalid\r\n"), 403),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:1\r\n"), 403),
        (format!("Host: {own}\r\nOrigin: null\r\n"), 403),
    ];
    for (headers, status) in cases {
        assert_eq!(server.send("GET /", &headers, b"").0, status, "{headers}");
        let is_refused = server.send("GET /api/v1/socket", &headers, b"").0 == 403;
        assert_eq!(is_refused, status == 403, "{headers}");
    }
}

#[test]
fn the_page_and_its_pieces_are_served_and_nothing_else() {
    let server = Server::start(&[]);
    let get = |name: &str| server.send(&format!("GET /{name}"), "Host: localhost\r\n", b"").0;
    assert_eq!(["", "main.js", "none.js", "../mod.rs"].map(get), [200, 200, 404, 404]);
    assert_eq!([get("pieces/bN.svg"), get("pieces/bX.svg")], [200, 404]);
}

#[test]
fn a_port_in_use_is_named() {
    let server = Server::start(&[]);
    let port = server.host.split(':').nth(1).unwrap();
    let output = serve().args(["--port", port]).output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains(&format!("port {port} is in use")), "{message}");
}

#[test]
fn a_position_comes_with_its_legal_drops_and_quotas() {
    let server = Server::start(&[]);
    let (_, start) = server.post("position", &about("randomopening", ""));
    assert_eq!(start["legal"].as_array().unwrap().len(), 344);
    assert_eq!(start["quotas"], Value::Null);

    let (_, later) = server.post("position", &about("equinox", "d4 Nc6"));
    assert_eq!(later["board"], json!({ "d4": "wP", "c6": "bN" }));
    assert_eq!(later["moves"][1]["uci"], "N@c6");
    assert_eq!(later["hands"]["wP"], 7);
    assert_eq!(later["quotas"]["white"][1]["left"], 1);
}

#[test]
fn a_rule_file_stands_wherever_a_variant_does() {
    let server = Server::start(&[]);
    let file = "name = 'duel'\nbase = 'equinox'\narmy = 'KP'\nplay.first = 'black'";
    let (status, refusal) = server.post_bytes("rules", file.replace("KP", "P").as_bytes());
    assert_eq!((status, &refusal["error"]["line"]), (422, &json!(3)));
    let (_, rules) = server.post_bytes("rules", file.as_bytes());
    let variant = rules["variant"].as_str().unwrap();

    let (_, start) = server.post("position", &about(file, ""));
    assert_eq!(start["variant"], variant);
    let quota = json!({ "label": "Pawns on rank 6", "left": 1, "full": 1 });
    assert_eq!(start["quotas"]["black"][0], quota);
    let game = about(variant, "Ke1 Ke8 e2 e7");
    let (_, placed) = server.post("position", &game);
    assert_eq!((&placed["turn"], &placed["last"]["from"]), (&json!("black"), &json!("bP")));

    let (_, exported) = server.post("export", &game);
    let (_, found) = server.post_bytes("import/auto", exported["pgn"].as_str().unwrap().as_bytes());
    assert_eq!(found["games"][0]["variant"], variant);
    let board = json!({ "variant": variant, "board": { "e1": "wK" }, "castling": "" });
    assert_eq!(server.post("arrange", &board).1["fen"], "8/8/8/8/8/8/8/4K3[Pkp] b - - 0 1");
}

#[test]
fn castling_with_a_rook_on_the_g_file_is_one_gesture() {
    let game = json!({ "variant": "equinox-g1", "fen": "4k3/8/8/8/8/8/8/4K1R1 w G - 0 20" });
    let (_, position) = Server::start(&[]).post("position", &json!({ "game": game }));
    let legal = position["legal"].as_array().unwrap();
    assert_eq!(legal.iter().filter(|mv| mv["from"] == "e1" && mv["to"] == "g1").count(), 1);
    // Black has a bare king, and so cannot win on time.
    assert_eq!(position["flag_fall"]["result"], "1/2-1/2");
}

#[test]
fn bad_requests_name_their_cause() {
    let server = Server::start(&[]);
    let with = |name: &str, value: Value| {
        let mut request = about("chess", "");
        request[name] = value;
        request
    };
    let cases = [
        ("position", about("equinox", "d4 d5 d3"), 422, "doubled-pawn"),
        ("position", about("chess", "e2e5"), 422, "illegal"),
        ("position", about("shogi", ""), 422, "variant"),
        ("position", about("chess", &"Nf3 Nf6 Ng1 Ng8 ".repeat(1001)), 422, "limit"),
        ("position", json!({ "game": { "variant": "chess", "fen": "8/8" } }), 422, "fen"),
        ("position", json!([]), 400, "request"),
        ("move", with("level", json!(0)), 422, "level"),
        ("analysis", about("chess", "f3 e5 g4 Qh4"), 422, "over"),
        ("why", about("chess", ""), 422, "phase"),
        ("review", about("equinox", ""), 422, "phase"),
        (
            "move",
            json!({ "game": { "variant": "equinox" }, "level": 1, "army": "K@g1" }),
            422,
            "army",
        ),
        ("army/of", with("side", json!("white")), 422, "phase"),
        ("export", with("lines", tree(&[(1, "e2e4")], 1)), 422, "syntax"),
        ("export", with("lines", tree(&[(0, "e2e4"), (0, "e7e5")], 1)), 422, "illegal"),
        ("export", with("lines", nested_variations(100)), 422, "limit"),
        ("export", with("tags", json!([["A] [B", ""]])), 422, "syntax"),
        ("export", with("tags", json!([["A.B", ""]])), 422, "syntax"),
        ("export", with("tags", json!(vec![["A", ""]; 1001])), 422, "limit"),
    ];
    for (route, request, status, code) in cases {
        let (found, reply) = server.post(route, &request);
        assert_eq!((found, reply["error"]["code"].as_str()), (status, Some(code)), "{reply}");
    }
    let (status, reply) = server.post_bytes("import/auto", &vec![b' '; (1 << 20) + 1]);
    assert_eq!((status, &reply["error"]["message"]), (413, &json!("the text is larger than 1 MB")));
}

#[test]
fn a_dead_end_names_only_its_own_cause() {
    let server = Server::start(&[]);
    let cases = [
        ("Ka1 a7 Nc3 b7 Nf3 c7 Bc2 d7 Bf2 e7 Qb1", "nothing could stand between the rooks"),
        ("Na2 a7 Na3 b7 Ba4", "a pawn would have no square within the quotas"),
    ];
    for (moves, cause) in cases {
        let message =
            server.post("position", &about("equinox", moves)).1["error"]["message"].take();
        assert!(message.as_str().unwrap().ends_with(&format!("army: {cause}")), "{message}");
    }
}

#[test]
fn a_resigned_game_survives_export_and_import() {
    let server = Server::start(&[]);
    let mut request = about("equinox", "d4 Nc6");
    request["tags"] = json!([["White", "Zoë \"Z\""], ["fen", "8/8"]]);
    request["ending"] = json!({ "result": "0-1", "reason": "White resigns" });
    let (_, exported) = server.post("export", &request);
    let (_, found) = server.post_bytes("import/auto", exported["pgn"].as_str().unwrap().as_bytes());
    let game = &found["games"][0];
    assert_eq!([&game["variant"], &game["lines"]["moves"][1]["san"]], ["equinox", "N@c6"]);
    assert_eq!(game["ending"], request["ending"]);
    assert!(game["tags"].as_array().unwrap().contains(&request["tags"][0]));
}

#[test]
fn the_deepest_tree_that_is_written_is_read_again() {
    let server = Server::start(&[]);
    let mut request = about("chess", "");
    request["lines"] = nested_variations(99);
    let (_, exported) = server.post("export", &request);
    let (_, found) = server.post_bytes("import/auto", exported["pgn"].as_str().unwrap().as_bytes());
    request["lines"] = found["games"][0]["lines"].clone();
    assert_eq!(request["lines"]["moves"].as_array().unwrap().len(), 198);
    assert_eq!(server.post("export", &request), (200, exported));
}

#[test]
fn words_of_a_variation_that_are_no_moves_are_kept_as_comments() {
    let text = b"[Event \"?\"]\n\n1. e4 (1. d4 Z0 2. c4) (so they say) e5 *";
    let (_, found) = Server::start(&[]).post_bytes("import/chess", text);
    let moves = &found["games"][0]["lines"]["moves"];
    assert_eq!([&moves[0]["comment"], &moves[1]["comment"]], ["so they say", "Z0 2. c4"]);
}

#[test]
fn a_fen_is_read_in_any_encoding_and_offers_the_variants_that_it_fits() {
    let server = Server::start(&[]);
    let fen = "\u{feff}8/8/8/8/3P4/8/8/8[KQRRBBNNPPPPPPPkqrrbbnnpppppppp] b\r\n";
    let utf16: Vec<u8> = fen.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (status, reply) = server.post_bytes("import/auto", &utf16);
    assert_eq!((status, &reply["error"]["variants"]), (422, &json!(["randomopening", "equinox"])));
    let (_, found) = server.post_bytes("import/equinox", &utf16);
    assert!(found["games"][0]["fen"].as_str().unwrap().starts_with("8/8/8/8/3P4/"));
}

#[test]
fn a_game_with_the_most_tags_is_exported_again_after_import() {
    let server = Server::start(&[]);
    let mut request = about("chess", "e4");
    request["tags"] = (0..1000).map(|number| json!([format!("T{number}"), ""])).collect();
    let (_, exported) = server.post("export", &request);
    let (_, found) = server.post_bytes("import/auto", exported["pgn"].as_str().unwrap().as_bytes());
    request["tags"] = found["games"][0]["tags"].clone();
    assert!(request["tags"].as_array().unwrap().len() > 1000);
    assert_eq!(server.post("export", &request), (200, exported));
}

#[test]
fn every_level_answers_with_a_legal_drop_and_the_best_mates() {
    let server = Server::start(&["--depth", "2"]);
    let reply = |mut request: Value, level: u32| {
        request["level"] = level.into();
        request["clock"] = json!({ "remaining": 60_000, "increment": 0 });
        server.post("move", &request).1["uci"].as_str().unwrap().to_owned()
    };
    for level in 1..=8 {
        let drop = reply(about("placement", ""), level);
        assert_eq!(server.post("position", &about("placement", &drop)).0, 200);
    }
    assert_eq!(reply(about("chess", "f3 e5 g4"), 8), "d8h4");
}

#[test]
fn a_closed_connection_ends_its_search_and_makes_room() {
    let server = Server::start(&["--searches", "1"]);
    let request = about("equinox", "").to_string();
    let (status, first) = server.open("analysis", request.as_bytes());
    assert_eq!(status, 200);
    assert_eq!(server.open("analysis", request.as_bytes()).0, 503);
    assert_eq!(server.open("position", request.as_bytes()).0, 200);
    drop(first);
    // These tries wait for less, all told, than the abandoned search would have run.
    assert!((0..40).any(|_| server.open("analysis", request.as_bytes()).0 == 200));
}

#[test]
fn analysis_heats_every_legal_drop_and_scores_for_white() {
    let server = Server::start(&["--depth", "2"]);
    let (_, drops) = server.post("analysis", &about("equinox", ""));
    let maps = drops["heat"].as_array().unwrap();
    let cells = maps.iter().flat_map(|map| map["squares"].as_array().unwrap());
    assert_eq!(cells.filter(|cell| cell["state"] == "ranked").count(), 136);
    assert_eq!(drops["depth"], 2);
    let (_, play) = server.post("analysis", &about("chess", "f3 e5 g4"));
    assert_eq!(play["lines"][0]["score"], json!({ "cp": null, "mate": -1, "share": 0.0 }));
    assert_eq!(play["lines"][0]["moves"][0]["san"], "Qh4#");
    assert_eq!(play["lines"].as_array().unwrap().len(), 3);
}
