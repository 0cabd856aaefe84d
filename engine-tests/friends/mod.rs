//! Shared games, spoken to as a page would. Their rules are tested in the arbiter's crate.

mod guards;
mod load;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::client::TABIYA;

const PUBLIC: &str = "https://chess.example";

/// A server that takes the test for its proxy, so that each game may have an address of its own.
struct Host {
    child: Child,
    /// The visitors' port.
    address: String,
}

impl Host {
    fn start(data: &Path) -> Self {
        Self::start_with(Command::new(TABIYA), data)
    }

    fn start_with(mut command: Command, data: &Path) -> Self {
        // With a public address the port is not printed, so a free one is found first.
        let free = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let address = free.to_string();
        command.args([
            "serve",
            "--port",
            "0",
            "--listen",
            &address,
            "--public-url",
            PUBLIC,
            "--data",
        ]);
        let mut child = command.arg(data).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().take(2);
        assert_eq!(lines.map(Result::unwrap).collect::<Vec<_>>()[0], PUBLIC);
        Self { child, address }
    }

    fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let length = body.len();
        let request = format!("{line} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn post(&self, household: usize, route: &str, body: &Value) -> (u16, Value) {
        let headers = format!("Host: chess.example\r\nX-Forwarded-For: {}\r\n", label(household));
        let (status, text) =
            self.send(&format!("POST /api/v1/{route}"), &headers, &body.to_string());
        (status, serde_json::from_str(&text).unwrap())
    }

    fn try_invite(&self, number: usize) -> (u16, Value) {
        let invitation = json!({
            "game": { "variant": "equinox" }, "token": token(number, 0), "name": "", "side": "white",
            "clock": { "initial": 3_600_000, "increment": 0 },
        });
        self.post(number, "games", &invitation)
    }

    /// White has the number's first token.
    fn invite(&self, number: usize) -> String {
        let (_, answer) = self.try_invite(number);
        answer["id"].as_str().unwrap_or_else(|| panic!("{answer}")).to_owned()
    }

    async fn connect(&self, id: &str, number: usize, origin: &str) -> tungstenite::Result<Line> {
        let mut request =
            format!("ws://{}/api/v1/games/{id}", self.address).into_client_request()?;
        request.headers_mut().insert("origin", origin.parse().unwrap());
        request.headers_mut().insert("x-forwarded-for", label(number).parse().unwrap());
        let config = WebSocketConfig::default().read_buffer_size(2048);
        let (socket, _) = connect_async_with_config(request, Some(config), true).await?;
        Ok(Line { socket, room: Value::Null })
    }

    async fn enter(&self, id: &str, number: usize, token: Option<String>) -> Line {
        let mut line = self.connect(id, number, PUBLIC).await.unwrap();
        line.say(&json!({ "token": token })).await.unwrap();
        line.hear().await.unwrap();
        line
    }

    /// Both players of a game, the second of whom takes the seat if it is still free.
    async fn seat(&self, id: &str, number: usize) -> [Line; 2] {
        let mut black = self.enter(id, number, Some(token(number, 1))).await;
        assert_eq!(black.act(json!({ "join": "" })).await.unwrap(), "done");
        [self.enter(id, number, Some(token(number, 0))).await, black]
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// What a proxy would say of a household.
fn label(household: usize) -> String {
    format!("127.1.{}.{}", household / 256, household % 256)
}

fn token(number: usize, player: usize) -> String {
    format!("{number:031x}{player}")
}

/// One connection to a game. Its methods give `None` once it has ended.
struct Line {
    socket: WebSocketStream<MaybeTlsStream<tokio::net::TcpStream>>,
    /// What it was last told of the game.
    room: Value,
}

impl Line {
    async fn say(&mut self, message: &Value) -> Option<()> {
        self.socket.send(Message::text(message.to_string())).await.ok()
    }

    async fn hear(&mut self) -> Option<Value> {
        loop {
            let Message::Text(text) = self.socket.next().await?.ok()? else { continue };
            let message: Value = serde_json::from_str(&text).unwrap();
            if !message["game"].is_object() {
                return Some(message);
            }
            self.room = message;
            return Some(Value::Null);
        }
    }

    /// `done`, or the code of the refusal.
    async fn act(&mut self, action: Value) -> Option<String> {
        self.say(&json!({ "do": action })).await?;
        loop {
            let message = self.hear().await?;
            let done = (message["done"] == true).then_some("done");
            if let Some(answer) = done.or(message["error"]["code"].as_str()) {
                return Some(answer.to_owned());
            }
        }
    }

    async fn play(&mut self, uci: &str, step: usize) -> Option<String> {
        self.act(json!({ "move": { "uci": uci, "step": step } })).await
    }

    fn moves(&self) -> Vec<&str> {
        self.room["game"]["moves"].as_str().unwrap().split_whitespace().collect()
    }
}
