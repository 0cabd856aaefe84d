//! The server killed in the middle of games, and under load. The full sizes want an idle machine:
//!
//!     cargo test --release --test engine friends::load -- --ignored --nocapture --test-threads 1

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::json;
use shakmaty::CastlingMode;
use tabiya_rules::{Game, Variant, notation};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::{sleep, sleep_until};

use super::{Host, Line, label, token};

fn in_uci(game: &Game) -> Vec<String> {
    game.moves().iter().map(|&mv| notation::uci(mv, CastlingMode::Standard)).collect()
}

/// Random moves of Equinox that leave the game unfinished.
fn score(rng: &mut fastrand::Rng, plies: usize) -> Vec<String> {
    loop {
        let mut game = Game::new(Variant::Equinox);
        game.play_on(|it| {
            rng.choice(it.position().legal_moves()).filter(|_| it.moves().len() < plies)
        })
        .unwrap();
        if game.outcome().is_none() {
            return in_uci(&game);
        }
    }
}

struct Played {
    id: String,
    number: usize,
    score: Vec<String>,
    acknowledged: usize,
    /// The two clocks together, at the last acknowledgement, and when its move was sent.
    left: u64,
    sent: Instant,
}

fn time_left(line: &Line) -> u64 {
    line.room["game"]["left"].as_array().unwrap().iter().map(|ms| ms.as_u64().unwrap()).sum()
}

impl Played {
    async fn play_until_cut(&mut self, mut lines: [Line; 2]) -> Option<()> {
        for (step, uci) in self.score.iter().enumerate().skip(self.acknowledged) {
            let sent = Instant::now();
            assert_eq!(lines[step % 2].play(uci, step).await?, "done");
            (self.acknowledged, self.left, self.sent) =
                (step + 1, time_left(&lines[step % 2]), sent);
        }
        Some(())
    }
}

async fn survives_kills(kills: usize) {
    const GAMES: usize = 8;
    const PLIES: usize = 120;
    const DOWN: Duration = Duration::from_millis(300);
    let (data, mut rng) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(34));
    let mut games: Vec<Played> = Vec::new();
    let (mut killed, mut moves) = (Instant::now(), 0);
    for kill in 0..=kills {
        let started = Instant::now();
        let host = Host::start(data.path());
        for game in &mut games {
            let line = host.enter(&game.id, game.number, None).await;
            let kept = line.moves();
            assert!(
                (0..=1).contains(&(kept.len() as i64 - game.acknowledged as i64)),
                "kill {kill}"
            );
            assert_eq!(kept, game.score[..kept.len()]);
            let (charged, up) = (
                game.left.saturating_sub(time_left(&line)),
                killed - game.sent + started.elapsed(),
            );
            assert!(u128::from(charged) <= up.as_millis() + 2, "{charged} ms charged in {up:?}");
        }
        games.retain(|game| game.acknowledged < PLIES - 1);
        for number in kill * GAMES + games.len()..(kill + 1) * GAMES {
            let (id, score) = (host.invite(number), score(&mut rng, PLIES));
            games.push(Played { id, number, score, acknowledged: 0, left: 0, sent: started });
        }
        let mut tables = Vec::new();
        for game in &mut games {
            game.sent = Instant::now();
            let lines = host.seat(&game.id, game.number).await;
            (game.acknowledged, game.left) = (lines[0].moves().len(), time_left(&lines[0]));
            tables.push(lines);
        }
        let total = |games: &[Played]| games.iter().map(|it| it.acknowledged).sum::<usize>();
        let (before, life) = (total(&games), Duration::from_micros(rng.u64(..400_000)));
        let playing = games.iter_mut().zip(tables).map(|(game, lines)| game.play_until_cut(lines));
        tokio::join!(join_all(playing), async {
            sleep(life).await;
            drop(host);
            killed = Instant::now();
        });
        moves += total(&games) - before;
        sleep(DOWN).await;
    }
    println!("{kills} kills, among {moves} acknowledged moves, lost none");
}

#[tokio::test]
async fn a_killed_server_loses_no_move_and_charges_no_clock() {
    survives_kills(3).await;
}

#[tokio::test]
#[ignore = "slow"]
async fn a_hundred_kills() {
    survives_kills(100).await;
}

/// The connection on which a page asks for the position after each move.
struct Asker(BufReader<TcpStream>, usize);

impl Asker {
    async fn position(&mut self, moves: &[String]) {
        let body = json!({ "game": { "variant": "equinox", "moves": moves } }).to_string();
        let (from, length) = (label(self.1), body.len());
        let request = format!(
            "POST /api/v1/position HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: {from}\r\n\
             Content-Length: {length}\r\n\r\n{body}"
        );
        self.0.write_all(request.as_bytes()).await.unwrap();
        let mut head = String::new();
        while self.0.read_line(&mut head).await.unwrap() > 2 {}
        assert!(head.starts_with("HTTP/1.1 200"), "{head}");
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        self.0.read_exact(&mut vec![0; length.unwrap().parse().unwrap()]).await.unwrap();
    }
}

/// From each move's sending until both players have its position. A late move is timed from when
/// it was due.
async fn relay(
    mut lines: [Line; 2],
    mut askers: Vec<Asker>,
    score: Vec<String>,
    start: tokio::time::Instant,
) -> Vec<Duration> {
    let mut times = Vec::new();
    for (step, uci) in score.iter().enumerate() {
        let due = start + Duration::from_secs(step as u64);
        sleep_until(due).await;
        lines[step % 2]
            .say(&json!({ "do": { "move": { "uci": uci, "step": step } } }))
            .await
            .unwrap();
        let opponent = &mut lines[1 - step % 2];
        while opponent.room["game"]["step"] != step + 1 {
            let message = opponent.hear().await.unwrap();
            assert!(message["error"].is_null(), "{message}");
        }
        join_all(askers.iter_mut().map(|asker| asker.position(&score[..=step]))).await;
        times.push(due.elapsed());
    }
    // Else the others' last moves would be timed while thousands of connections close.
    sleep(Duration::from_secs(1)).await;
    times
}

/// Each game has a move a second, and every tenth a spectator who reads nothing. Gives the 99th
/// percentile of the relay, and on Linux the server's greatest memory in megabytes.
async fn benchmark(games: usize, plies: usize) -> (Duration, Option<u64>) {
    rlimit::increase_nofile_limit(5 * games as u64 + 100).unwrap();
    // A temporary folder may be in memory, where writes cost nothing.
    let data = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (host, mut rng) = (Host::start(data.path()), fastrand::Rng::with_seed(34));
    let ids: Vec<String> = (0..games).map(|number| host.invite(number)).collect();
    let scores: Vec<_> = (0..games).map(|_| score(&mut rng, plies)).collect();
    let (mut tables, mut spectators) = (Vec::new(), Vec::new());
    for first in (0..games).step_by(50) {
        let some = first..games.min(first + 50);
        tables.extend(join_all(some.clone().map(|at| host.seat(&ids[at], at))).await);
        spectators
            .extend(join_all(some.step_by(10).map(|at| host.enter(&ids[at], at, None))).await);
    }
    let mut askers = Vec::new();
    for page in 0..2 * games {
        let stream = TcpStream::connect(&host.address).await.unwrap();
        askers.push(Asker(BufReader::new(stream), games - 1 - page / 2));
    }
    let start = tokio::time::Instant::now() + Duration::from_millis(200);
    let relays = tables.into_iter().zip(scores).map(|(lines, score)| {
        let start = start + Duration::from_micros(rng.u64(..1_000_000));
        tokio::spawn(relay(lines, askers.split_off(askers.len() - 2), score, start))
    });
    let mut times: Vec<_> = join_all(relays).await.into_iter().flat_map(Result::unwrap).collect();
    times.sort();
    assert_eq!(times.len(), games * plies);
    let status = std::fs::read_to_string(format!("/proc/{}/status", host.child.id()));
    let megabytes = status.ok().and_then(|status| {
        let (_, rest) = status.split_once("VmHWM:")?;
        Some(rest.split_whitespace().next()?.parse::<u64>().ok()? / 1000)
    });
    let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100]);
    println!("{games} games: median {median:.1?}, 99th percentile {slow:.1?}, {megabytes:?} MB");
    (slow, megabytes)
}

#[tokio::test]
async fn every_move_of_many_games_is_relayed() {
    benchmark(40, 2).await;
}

#[tokio::test]
#[ignore = "slow"]
async fn two_thousand_games() {
    let (slow, megabytes) = benchmark(2000, 60).await;
    assert!(slow < Duration::from_millis(50) && megabytes < Some(300));
}

/// Quiet moves of chess, with just enough of the pawns' to keep the game going.
fn long_opening(plies: usize) -> Vec<String> {
    let (mut game, mut rng) = (Game::new(Variant::Chess), fastrand::Rng::with_seed(1));
    while game.moves().len() < plies {
        let (mut next, mv) = (game.clone(), rng.choice(game.position().legal_moves()).unwrap());
        next.play(mv).unwrap();
        let is_due = game.position().halfmove_clock() > 60 || game.position().is_check();
        if next.outcome().is_none() && (is_due || !mv.is_zeroing()) {
            game = next;
        }
    }
    in_uci(&game)
}

/// Each change sends him 5 kB, and all of them are more than the system's buffers hold.
#[tokio::test]
async fn a_spectator_who_reads_nothing_holds_up_nobody() {
    const HOUSEHOLDS: usize = 10;
    const OFFERS: usize = 120;
    let data = tempfile::tempdir().unwrap();
    let host = Host::start(data.path());
    let game = json!({ "variant": "chess", "moves": long_opening(990) });
    let invitation = json!({ "game": game, "token": token(1, 0), "name": "", "side": "white" });
    let id = host.post(1, "games", &invitation).1["id"].as_str().unwrap().to_owned();
    drop(host.seat(&id, 1).await);
    let mut spectator = host.enter(&id, 1, None).await;
    for household in 1..=HOUSEHOLDS {
        let mut white = host.enter(&id, household, Some(token(1, 0))).await;
        for action in [json!({ "offer": "draw" }), json!("decline")].iter().cycle().take(OFFERS) {
            assert_eq!(white.act(action.clone()).await.unwrap(), "done");
        }
    }
    host.enter(&id, 0, Some(token(1, 0))).await.act(json!("resign")).await.unwrap();
    let mut told = 0;
    while spectator.room["game"]["ending"].is_null() && spectator.hear().await.is_some() {
        told += 1;
    }
    assert!(told < HOUSEHOLDS * OFFERS, "he was never behind: {told}");
}
