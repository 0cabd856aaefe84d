//! Games at an arbiter whose time and disk are the test's to command.

use std::sync::{Arc, Mutex};

use serde_json::{Value, from_value, json};

use super::*;

const DAY_MS: u64 = 24 * 3_600_000;
/// Two players and a stranger.
const ANN: u8 = 1;
const BO: u8 = 2;
const CY: u8 = 3;

#[derive(Default)]
struct Disk {
    served: u64,
    games: HashMap<GameId, Vec<u8>>,
    is_full: bool,
}

impl Store for Arc<Mutex<Disk>> {
    fn load(&mut self) -> Result<(u64, Vec<(GameId, Vec<u8>)>), StoreError> {
        let disk = self.lock().unwrap();
        Ok((disk.served, disk.games.clone().into_iter().collect()))
    }

    fn write(
        &mut self,
        served: u64,
        games: &[(GameId, Option<Vec<u8>>)],
    ) -> Result<(), StoreError> {
        let mut disk = self.lock().unwrap();
        if disk.is_full {
            return Err(std::io::Error::from(std::io::ErrorKind::StorageFull).into());
        }
        disk.served = served;
        for (id, record) in games {
            disk.games.remove(id);
            disk.games.extend(record.clone().map(|record| (*id, record)));
        }
        Ok(())
    }
}

fn token(person: u8) -> Token {
    format!("{person:032x}").try_into().unwrap()
}

fn table(terms: &Value) -> Result<Table, Refusal> {
    let mut invitation = json!({
        "game": { "variant": "chess" }, "token": token(ANN), "name": "Ann", "side": "white",
        "clock": { "initial": 60_000, "increment": 2000 },
    });
    invitation.as_object_mut().unwrap().extend(terms.as_object().unwrap().clone());
    Table::new(from_value(invitation).unwrap())
}

struct Club {
    disk: Arc<Mutex<Disk>>,
    arbiter: Arbiter,
    now: Now,
    id: GameId,
}

impl Club {
    /// Ann has White, and waits for an opponent.
    fn inviting(terms: &Value) -> Self {
        let (disk, id) = (Arc::<Mutex<Disk>>::default(), GameId::random());
        let now = Now { steady: Duration::ZERO, wall: SystemTime::UNIX_EPOCH };
        let mut arbiter = Arbiter::open(Box::new(Arc::clone(&disk)), || now).unwrap();
        arbiter.settle(now, [Request::Open(id, Box::new(table(terms).unwrap()))]);
        Self { disk, arbiter, now, id }
    }

    fn playing(terms: &Value, moves: &str) -> Self {
        let mut club = Self::inviting(terms);
        club.act(BO, json!({ "join": "Bo" })).unwrap();
        for (person, uci) in [ANN, BO].into_iter().cycle().zip(moves.split_whitespace()) {
            club.play(person, uci, None).unwrap();
        }
        club
    }

    fn act(&mut self, person: u8, action: Value) -> Result<(), &'static str> {
        let request = Request::Act(self.id, token(person), from_value(action).unwrap());
        self.arbiter.settle(self.now, [request]).answers.remove(0).map_err(|it| it.code())
    }

    fn play(&mut self, person: u8, uci: &str, thought: Option<u64>) -> Result<(), &'static str> {
        let step = self.sees("step");
        self.act(person, json!({ "move": { "uci": uci, "step": step, "thought": thought } }))
    }

    fn sees(&self, field: &str) -> Value {
        json!(self.arbiter.view(self.id, self.now))[field].take()
    }

    fn wait(&mut self, ms: u64) {
        self.now.steady += Duration::from_millis(ms);
        self.now.wall += Duration::from_millis(ms);
        self.arbiter.tick(self.now);
    }

    fn restart_after(&mut self, ms: u64) {
        self.now = Now { steady: Duration::ZERO, wall: self.now.wall + Duration::from_millis(ms) };
        self.arbiter = Arbiter::open(Box::new(Arc::clone(&self.disk)), || self.now).unwrap();
    }
}

#[test]
fn the_first_to_accept_has_the_seat_and_nobody_acts_for_another() {
    let mut club = Club::inviting(&json!({}));
    assert_eq!(club.play(ANN, "e2e4", None), Err("turn"));
    let joins = [ANN, BO, BO, CY].map(|person| club.act(person, json!({ "join": " B\no " })));
    assert_eq!(joins, [Ok(()), Ok(()), Ok(()), Err("seat")]);
    assert_eq!(club.sees("names"), json!(["Ann", "B o"]));

    assert_eq!([BO, CY].map(|person| club.play(person, "e2e4", None)), [Err("turn"), Err("seat")]);
    assert_eq!(club.play(ANN, "e2e5", None), Err("illegal"));
    club.act(ANN, json!({ "offer": "draw" })).unwrap();
    assert_eq!(club.act(ANN, json!({ "accept": "draw" })), Err("offer"));
    for action in [json!("resign"), json!("swap"), json!("decline"), json!({ "accept": "draw" })] {
        assert_eq!(club.act(CY, action), Err("seat"));
    }
    let seen = json!(club.arbiter.view(club.id, club.now)).to_string();
    assert!(!seen.contains(&String::from(token(ANN))), "{seen}");
}

#[test]
fn a_move_counts_once_and_not_after_the_end() {
    let mut club = Club::playing(&json!({}), "g1f3 g8f6 f3g1 f6g8");
    assert_eq!(club.act(ANN, json!({ "move": { "uci": "g1f3", "step": 0 } })), Err("stale"));
    club.act(BO, json!("resign")).unwrap();
    assert_eq!([club.play(ANN, "e2e4", None), club.act(ANN, json!("resign"))], [Err("over"); 2]);
    assert_eq!(club.sees("ending"), json!({ "result": "1-0", "reason": "Black resigns" }));
    assert_eq!(Club::playing(&json!({}), "f2f3 e7e5 g2g4 d8h4").sees("ending")["result"], "0-1");
}

#[test]
fn lag_is_free_as_far_as_its_allowance_goes() {
    let mut club = Club::playing(&json!({}), "e2e4 e7e5");
    // The first claim is honest, and the others find 900 ms and then 200 ms of allowance.
    for (thought, moves, left) in [
        (4700, ["a2a3", "a7a6"], 57_300),
        (0, ["b2b3", "b7b6"], 55_200),
        (0, ["c2c3", "c7c6"], 52_400),
    ] {
        club.wait(5000);
        club.play(ANN, moves[0], Some(thought)).unwrap();
        assert_eq!(club.sees("left")[0], left);
        club.play(BO, moves[1], None).unwrap();
    }
}

#[test]
fn a_flag_falls_by_itself_or_on_a_late_move() {
    let [mut away, mut lagging, mut slow] =
        [(); 3].map(|()| Club::playing(&json!({}), "e2e4 e7e5"));
    for club in [&mut away, &mut lagging, &mut slow] {
        club.wait(60_500);
        assert_eq!(club.sees("ending"), Value::Null);
    }
    assert_eq!(lagging.play(ANN, "a2a3", Some(59_900)), Ok(()));
    assert_eq!(slow.play(ANN, "a2a3", Some(60_100)), Err("over"));
    away.wait(500);
    for mut club in [away, slow] {
        club.restart_after(0);
        assert_eq!(club.sees("ending")["reason"], "White ran out of time");
        assert_eq!(club.sees("left"), json!([0, 60_000]));
    }
}

#[test]
fn clocks_stand_still_while_the_server_is_down_or_its_disk_is_full() {
    let mut club = Club::playing(&json!({}), "e2e4 e7e5");
    club.wait(10_000);
    club.restart_after(DAY_MS);
    assert_eq!(club.sees("left"), json!([50_000, 60_000]));

    club.disk.lock().unwrap().is_full = true;
    assert_eq!(club.play(ANN, "a2a3", None), Err("store"));
    (0..3).for_each(|_| club.wait(60_000));
    assert_eq!(
        [club.sees("moves"), club.sees("left")],
        [json!("e2e4 e7e5"), json!([50_000, 60_000])]
    );
    club.disk.lock().unwrap().is_full = false;
    assert_eq!(club.play(ANN, "a2a3", None), Ok(()));
}

#[test]
fn a_take_back_needs_consent_and_restores_the_clocks() {
    let mut club = Club::playing(&json!({}), "e2e4 e7e5");
    let [ask, agree] = ["offer", "accept"].map(|verb| json!({ verb: "take-back" }));
    club.wait(7000);
    club.play(ANN, "a2a3", None).unwrap();
    club.act(ANN, ask.clone()).unwrap();
    club.play(BO, "a7a6", None).unwrap();
    assert_eq!(club.act(BO, agree.clone()), Err("offer"));
    club.act(ANN, ask).unwrap();
    club.act(BO, agree).unwrap();
    club.restart_after(0);
    assert_eq!(
        [club.sees("moves"), club.sees("left")],
        [json!("e2e4 e7e5"), json!([60_000, 60_000])]
    );
}

#[test]
fn an_offer_of_a_draw_stands_until_the_other_moves() {
    let mut club = Club::playing(&json!({}), "");
    club.act(ANN, json!({ "offer": "draw" })).unwrap();
    club.play(ANN, "e2e4", None).unwrap();
    assert_eq!(club.sees("offer"), json!({ "of": "draw", "by": "white" }));
    club.play(BO, "e7e5", None).unwrap();
    assert_eq!(club.act(BO, json!({ "accept": "draw" })), Err("offer"));
    for person in [ANN, BO] {
        club.act(person, json!({ "offer": "draw" })).unwrap();
    }
    assert_eq!(club.sees("ending")["result"], "1/2-1/2");
}

#[test]
fn the_pie_is_the_second_players_to_take_once() {
    let terms = json!({ "game": { "variant": "randomopening" }, "pie": true });
    assert_eq!(Club::playing(&terms, "").act(BO, json!("swap")), Err("offer"));
    assert_eq!(Club::playing(&terms, "N@f3 N@f6 P@e4").act(BO, json!("swap")), Err("offer"));
    let mut club = Club::playing(&terms, "N@f3");
    let swaps = [ANN, BO, ANN].map(|person| club.act(person, json!("swap")));
    assert_eq!(swaps, [Err("offer"), Ok(()), Err("offer")]);
    assert_eq!([BO, ANN].map(|person| club.play(person, "N@f6", None)), [Err("turn"), Ok(())]);
}

#[test]
fn a_rematch_keeps_the_opening_and_changes_the_colours_and_the_tokens() {
    let terms = json!({ "game": { "variant": "equinox", "moves": ["d4", "d5"] } });
    let mut club = Club::playing(&terms, "");
    assert_eq!(club.act(ANN, json!({ "offer": "take-back" })), Err("offer"));
    assert_eq!(club.act(ANN, json!({ "offer": "rematch" })), Err("offer"));
    club.play(ANN, "N@f3", None).unwrap();
    for action in [json!("resign"), json!({ "offer": "rematch" })] {
        club.act(ANN, action).unwrap();
    }
    club.act(BO, json!({ "accept": "rematch" })).unwrap();
    club.restart_after(0);
    let Rematch { id, tokens: [ann, bo] } =
        club.arbiter.view(club.id, club.now).unwrap().rematch.unwrap();
    club.id = id;
    assert_eq!(
        [club.sees("moves"), club.sees("names")],
        [json!("P@d4 P@d5"), json!(["Bo", "Ann"])]
    );
    assert!(club.arbiter.view(id, club.now).unwrap().tokens == [Some(bo), Some(ann)]);
    assert_eq!(club.play(BO, "N@f3", None), Err("seat"));
}

#[test]
fn games_expire_after_their_days() {
    let untimed = json!({ "clock": null });
    let cases = [
        (Club::inviting(&untimed), 7),
        (Club::playing(&untimed, "f2f3 e7e5 g2g4 d8h4"), 30),
        (Club::playing(&untimed, "e2e4"), 90),
    ];
    for (mut club, days) in cases {
        club.wait(days * DAY_MS - 1000);
        assert_eq!(club.sees("variant"), "chess");
        club.wait(1000);
        assert_eq!(club.act(ANN, json!("resign")), Err("not-found"));
        assert!(club.disk.lock().unwrap().games.is_empty());
    }
}

#[test]
fn invitations_past_a_limit_are_refused() {
    let cases = [
        (json!({ "name": "n".repeat(41) }), "limit"),
        (json!({ "clock": { "initial": 0, "increment": 0 } }), "limit"),
        (json!({ "game": { "variant": "shogi" } }), "variant"),
        (json!({ "game": { "variant": "chess", "moves": ["f3", "e5", "g4", "Qh4"] } }), "over"),
    ];
    for (terms, code) in cases {
        assert_eq!(table(&terms).err().map(|it| it.code()), Some(code));
    }
    let (mut club, table) = (Club::inviting(&json!({})), Box::new(table(&json!({})).unwrap()));
    let requests = (0..MOST_GAMES).map(|_| Request::Open(GameId::random(), table.clone()));
    let answers = club.arbiter.settle(club.now, requests).answers;
    assert!(matches!(answers[MOST_GAMES - 2..], [Ok(()), Err(Refusal::Full)]));
}

#[test]
fn one_owner_cannot_fill_the_server_by_invitations_or_rematches() {
    let mut club = Club::inviting(&json!({}));
    let open = |club: &mut Club, owner: u8| {
        let (id, mut table) = (GameId::random(), Box::new(table(&json!({})).unwrap()));
        table.owner = Some([127, 0, 0, owner].into());
        club.arbiter.settle(club.now, [Request::Open(id, table)]).answers.remove(0).map(|()| id)
    };
    let own: Vec<_> = (0..=GAMES_EACH).map_while(|_| open(&mut club, 1).ok()).collect();
    assert_eq!(own.len(), GAMES_EACH);
    open(&mut club, 2).unwrap();

    club.id = own[0];
    club.act(ANN, json!("resign")).unwrap();
    club.id = open(&mut club, 1).unwrap();
    assert!(club.arbiter.view(own[0], club.now).is_none());

    club.act(BO, json!({ "join": "Bo" })).unwrap();
    let mut tokens = [ANN, BO].map(token);
    for _ in 0..5 {
        let actions =
            [json!("resign"), json!({ "offer": "rematch" }), json!({ "accept": "rematch" })];
        for (by, action) in [0, 0, 1].into_iter().zip(actions) {
            let request = Request::Act(club.id, tokens[by], from_value(action).unwrap());
            club.arbiter.settle(club.now, [request]).answers.remove(0).unwrap();
        }
        Rematch { id: club.id, tokens } =
            club.arbiter.view(club.id, club.now).unwrap().rematch.unwrap();
    }
    // The club's first game, the other owner's, and the one that points to the last rematch.
    assert_eq!(club.disk.lock().unwrap().games.len(), GAMES_EACH + 3);
}
