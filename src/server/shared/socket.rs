//! One player's or spectator's connection to a game.
//!
//! The page sends `{token, do}`, either of which may be missing. It is told the whole game after
//! its first message and after each change, and then `{"done": true}` or an error for each `do`.

use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use serde::Deserialize;
use serde_json::json;
use tabiya_arbiter::{Action, GameId, Request, Token};
use tokio::sync::watch;
use tokio::time::{Instant, interval_at, timeout};

use super::hub::{Hub, Room};
use super::limits::{Cost, Guest};
use crate::site::Refusal;

pub const LARGEST_MESSAGE: usize = 1024;

/// Both ends learn by this that the other is still there. A page cannot see pings.
const HEARTBEAT: Duration = Duration::from_secs(10);
/// A connection that has neither spoken nor listened for so long is closed.
const PATIENCE: Duration = Duration::from_secs(35);

#[derive(Deserialize)]
struct Said {
    token: Option<Token>,
    #[serde(rename = "do")]
    action: Option<Action>,
}

/// Shows a player as present for as long as it lives.
struct Presence(watch::Sender<Room>, Token);

impl Presence {
    fn new(room: watch::Sender<Room>, token: Token) -> Self {
        room.send_modify(|room| room.present.push(token));
        Self(room, token)
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        self.0.send_modify(|Room { present, .. }| {
            present.iter().position(|&it| it == self.1).map(|at| present.swap_remove(at));
        });
    }
}

struct Visit {
    socket: WebSocket,
    id: GameId,
    hub: Hub,
    guest: Guest,
    room: watch::Sender<Room>,
    news: watch::Receiver<Room>,
    token: Option<Token>,
    presence: Option<Presence>,
}

/// Returns when the connection has ended, for whatever reason.
pub async fn attend(mut socket: WebSocket, id: GameId, hub: Hub, guest: Guest) {
    let Ok(Some(Ok(greeting))) = timeout(HEARTBEAT, socket.recv()).await else { return };
    match hub.enter(id).await {
        Ok((room, news)) => {
            let mut visit =
                Visit { socket, id, hub, guest, room, news, token: None, presence: None };
            visit.news.mark_changed();
            visit.run(greeting).await;
        }
        Err(refusal) => {
            _ = send(&mut socket, Refusal::from(refusal).event().to_string().into()).await;
        }
    }
}

async fn send(socket: &mut WebSocket, message: Message) -> Option<()> {
    timeout(PATIENCE, socket.send(message)).await.ok()?.ok()
}

impl Visit {
    async fn run(&mut self, greeting: Message) -> Option<()> {
        self.hear(greeting).await?;
        let mut heard = Instant::now();
        let mut beats = interval_at(heard + HEARTBEAT, HEARTBEAT);
        loop {
            tokio::select! {
                biased;
                changed = self.news.changed() => changed.ok().and(self.tell().await)?,
                message = self.socket.recv() => {
                    self.hear(message?.ok()?).await?;
                    heard = Instant::now();
                }
                _ = beats.tick() => {
                    (heard.elapsed() < PATIENCE).then_some(())?;
                    send(&mut self.socket, Message::Ping(Vec::new().into())).await?;
                    send(&mut self.socket, "{}".into()).await?;
                }
            }
        }
    }

    async fn hear(&mut self, message: Message) -> Option<()> {
        let said = self.guest.spend(Cost::Message).and_then(|()| match &message {
            Message::Text(text) => {
                Ok(serde_json::from_str(text).map_err(tabiya_board::Error::from)?)
            }
            _ => Ok(Said { token: None, action: None }),
        });
        let Said { token, action } = match said {
            Ok(said) => said,
            Err(refusal) => return self.answer(Err(refusal)).await.and(None),
        };
        if token.is_some() && token != self.token {
            (self.token, self.presence) = (token, None);
            self.news.mark_changed();
        }
        let Some(action) = action else { return Some(()) };
        let answer = self.act(action).await;
        if self.news.has_changed().ok()? {
            self.tell().await?;
        }
        self.answer(answer).await
    }

    async fn act(&mut self, action: Action) -> Result<(), Refusal> {
        let token = self.token.ok_or(tabiya_arbiter::Refusal::NoSeat)?;
        if action.opens_game() {
            self.guest.spend(Cost::Game)?;
        }
        Ok(self.hub.settle(Request::Act(self.id, token, action)).await?)
    }

    async fn answer(&mut self, answer: Result<(), Refusal>) -> Option<()> {
        let event = answer.map_or_else(|refusal| refusal.event(), |()| json!({ "done": true }));
        send(&mut self.socket, event.to_string().into()).await
    }

    async fn tell(&mut self) -> Option<()> {
        let seat_in =
            |room: &Room| room.tokens.iter().position(|it| it.is_some() && *it == self.token);
        if self.presence.is_none() && seat_in(&self.news.borrow()).is_some() {
            self.presence = self.token.map(|token| Presence::new(self.room.clone(), token));
        }
        let message = {
            let room = self.news.borrow_and_update();
            let seat = seat_in(&room);
            let side = json!(seat.map(|at| ["white", "black"][at]));
            let present =
                json!(room.tokens.map(|it| it.is_some_and(|it| room.present.contains(&it))));
            let next = room
                .rematch
                .map(|it| json!({ "id": it.id, "token": seat.map(|at| it.tokens[at]) }));
            let (game, age, next) = (&room.game, room.read.elapsed().as_millis(), json!(next));
            format!(
                r#"{{"game":{game},"age":{age},"side":{side},"present":{present},"next":{next}}}"#
            )
        };
        send(&mut self.socket, message.into()).await
    }
}
