//! One shared game: who sits at it, and what each may do.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use shakmaty::{Color, KnownOutcome};
use tabiya_board::{Ending, GameMoves, Side, flag_fall, play, uci, variant};
use tabiya_rules::Game;
use tabiya_rules::notation::{names, parse_uci};

use crate::Moment;
use crate::clocks::{Clocks, TimeControl, place};
use crate::request::{Action, GameId, Invitation, Proposal, Refusal, Token};

pub const LONGEST_NAME: usize = 40;
/// A game that gets this far is drawn.
pub const MOST_PLIES: usize = 1000;

/// How long a game is kept after its last change.
const INVITATION_DAYS: u64 = 7;
const FINISHED_DAYS: u64 = 30;
const UNFINISHED_DAYS: u64 = 90;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Player {
    token: Token,
    name: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Offer {
    of: Proposal,
    by: Side,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Pie {
    Off,
    On,
    Swapped,
}

/// The game that follows one.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rematch {
    /// Anyone may follow it there.
    pub id: GameId,
    /// The new tokens of those who were White and Black.
    pub tokens: [Token; 2],
}

/// What is stored of a game. A change to it needs a new version of the store.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    variant: String,
    fen: Option<String>,
    /// In UCI's notation, between spaces.
    moves: String,
    /// How many of them came with the invitation.
    opening: usize,
    /// Counts the changes to the position and to who plays it.
    step: u32,
    players: [Option<Player>; 2],
    clocks: Option<Clocks>,
    pie: Pie,
    offer: Option<Offer>,
    ending: Option<Ending>,
    rematch: Option<Rematch>,
    /// The date of the last change.
    touched: u64,
}

/// A shared game.
#[derive(Clone)]
pub struct Table {
    record: Record,
    game: Game,
    /// Whose share of the server it counts against. Addresses are never stored.
    pub owner: Option<IpAddr>,
}

/// A game as it stands. It serialises as what anyone may see, which `page/model.d.ts` declares.
#[derive(Serialize)]
pub struct View<'a> {
    /// White's and Black's.
    #[serde(skip)]
    pub tokens: [Option<Token>; 2],
    /// The game that has followed this one.
    #[serde(skip)]
    pub rematch: Option<Rematch>,
    variant: &'a str,
    fen: Option<&'a str>,
    moves: &'a str,
    opening: usize,
    step: u32,
    names: [Option<&'a str>; 2],
    clock: Option<TimeControl>,
    times: &'a [u64],
    left: Option<[u64; 2]>,
    running: Option<Side>,
    pie: Pie,
    may_swap: bool,
    offer: Option<Offer>,
    ending: Option<&'a Ending>,
}

impl Player {
    fn new(token: Token, name: &str) -> Result<Self, Refusal> {
        let words = name.split(|it: char| it.is_whitespace() || it.is_control());
        let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        (name.chars().count() <= LONGEST_NAME).then_some(Self { token, name }).ok_or(Refusal::Name)
    }
}

impl Record {
    fn new(game: &Game, fen: Option<String>, control: Option<TimeControl>, has_pie: bool) -> Self {
        let moves: Vec<String> = game.plies().map(|(before, mv)| uci(&before, mv)).collect();
        Self {
            variant: variant(&game.rules()),
            fen,
            moves: moves.join(" "),
            opening: moves.len(),
            step: 0,
            players: [None, None],
            clocks: control.map(Clocks::new),
            pie: if has_pie { Pie::On } else { Pie::Off },
            offer: None,
            ending: None,
            rematch: None,
            touched: 0,
        }
    }
}

impl Table {
    /// A game that waits for its second player. A rule file may take a while to check.
    pub fn new(invitation: Invitation) -> Result<Self, Refusal> {
        let Invitation { game: asked, token, name, side, clock, pie } = invitation;
        if clock.is_some_and(|control| !control.is_sensible()) {
            return Err(Refusal::Clock);
        }
        if asked.moves.len() >= MOST_PLIES {
            return Err(Refusal::TooLong);
        }
        let game = asked.replay_unfinished()?;
        let fen = asked.fen.map(|_| tabiya_rules::notation::fen(game.start()));
        let mut record = Record::new(&game, fen, clock, pie);
        record.players[place(side.into())] = Some(Player::new(token, &name)?);
        Ok(Self { record, game, owner: None })
    }

    pub(crate) fn restore(bytes: &[u8]) -> Option<Self> {
        let record: Record = serde_json::from_slice(bytes).ok()?;
        let moves = record.moves.split_whitespace().map(str::to_owned).collect();
        let stored = GameMoves { variant: record.variant.clone(), fen: record.fen.clone(), moves };
        Some(Self { game: stored.replay().ok()?, record, owner: None })
    }

    pub(crate) fn record(&self) -> &Record {
        &self.record
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(&self.record).expect("a record is plain data")
    }

    pub(crate) fn view(&self, now: Moment) -> View<'_> {
        let Record { players, clocks, .. } = &self.record;
        let left = |clocks: &Clocks| {
            [Color::White, Color::Black].map(|it| clocks.left(it, self.running(), now.served))
        };
        View {
            tokens: players.each_ref().map(|seat| Some(seat.as_ref()?.token)),
            rematch: self.record.rematch,
            variant: &self.record.variant,
            fen: self.record.fen.as_deref(),
            moves: &self.record.moves,
            opening: self.record.opening,
            step: self.record.step,
            names: players.each_ref().map(|seat| Some(seat.as_ref()?.name.as_str())),
            clock: clocks.as_ref().map(|clocks| clocks.control),
            times: clocks.as_ref().map_or(&[], |clocks| &clocks.history),
            left: clocks.as_ref().map(left),
            running: self.running().map(Side::from),
            pie: self.record.pie,
            may_swap: self.may_swap(),
            offer: self.record.offer,
            ending: self.record.ending.as_ref(),
        }
    }

    pub(crate) fn touch(&mut self, now: Moment) {
        self.record.touched = now.date;
    }

    pub(crate) fn has_expired(&self, now: Moment) -> bool {
        let days = match self.record.ending {
            _ if !self.has_started() => INVITATION_DAYS,
            Some(_) => FINISHED_DAYS,
            None => UNFINISHED_DAYS,
        };
        now.date.saturating_sub(self.record.touched) >= days * 24 * 3600
    }

    /// The date of the last change to a game that is over.
    pub(crate) fn finished(&self) -> Option<u64> {
        self.record.ending.as_ref().map(|_| self.record.touched)
    }

    pub(crate) fn is_ticking(&self) -> bool {
        self.running().is_some()
    }

    /// Whether no move that is still on its way could beat the flag.
    pub(crate) fn is_late(&self, now: Moment) -> bool {
        self.is_late_after(0, now)
    }

    pub(crate) fn flag(&mut self, now: Moment) {
        self.end(flag_fall(self.game.position()), now);
    }

    /// A refused action changes nothing, but that a flag may be seen to have fallen. An agreed
    /// rematch is returned.
    pub(crate) fn act(
        &mut self,
        token: Token,
        action: Action,
        now: Moment,
        has_room: bool,
    ) -> Result<Option<(GameId, Self)>, Refusal> {
        if self.is_late(now) {
            self.flag(now);
        }
        let holds = |color: &Color| self.player(*color).is_some_and(|it| it.token == token);
        let seat = Color::ALL.into_iter().find(holds).ok_or(Refusal::NoSeat);
        let mut rematch = None;
        match action {
            Action::Join(_) if seat.is_ok() => {}
            Action::Join(name) => self.join(Player::new(token, &name)?)?,
            Action::Move { uci, step, thought } => {
                self.make_move(seat?, &uci, step, thought.unwrap_or(u64::MAX), now)?;
            }
            Action::Swap => self.swap(seat?)?,
            Action::Resign => self.resign(seat?, now)?,
            Action::Offer(of) => {
                let color = seat?;
                // Two wishes for the same thing agree, but each take-back is of another move.
                if of != Proposal::TakeBack && self.is_offered(of, color) {
                    rematch = self.accept(of, color, now, has_room)?;
                } else {
                    self.offer(of, color)?;
                }
            }
            Action::Accept(of) => rematch = self.accept(of, seat?, now, has_room)?,
            Action::Decline => self.record.offer = seat.and(Ok(None))?,
        }
        self.touch(now);
        Ok(rematch)
    }

    fn player(&self, color: Color) -> Option<&Player> {
        self.record.players[place(color)].as_ref()
    }

    fn turn(&self) -> Color {
        self.game.position().turn()
    }

    fn has_started(&self) -> bool {
        self.record.players.iter().all(Option::is_some)
    }

    fn check_in_play(&self) -> Result<(), Refusal> {
        match self.record.ending {
            Some(_) => Err(Refusal::Over),
            None => self.has_started().then_some(()).ok_or(Refusal::NotStarted),
        }
    }

    /// The side whose clock runs.
    fn running(&self) -> Option<Color> {
        let has_started = self.record.clocks.as_ref()?.has_started(self.turn());
        (has_started && self.record.ending.is_none()).then(|| self.turn())
    }

    fn is_late_after(&self, thought: u64, now: Moment) -> bool {
        let ticking = self.record.clocks.as_ref().zip(self.running());
        ticking.is_some_and(|(clocks, mover)| clocks.is_late(mover, now.served, thought))
    }

    /// Who made each ply since the opening.
    fn movers(&self) -> impl Iterator<Item = Color> {
        self.game.plies().skip(self.record.opening).map(|(before, _)| before.turn())
    }

    /// The second player may, in place of his first move.
    fn may_swap(&self) -> bool {
        self.record.pie == Pie::On
            && self.record.ending.is_none()
            && self.game.moves().len() > self.record.opening
            && self.movers().all(|mover| mover != self.turn())
    }

    fn end(&mut self, ending: Ending, now: Moment) {
        if let Some((running, clocks)) = self.running().zip(self.record.clocks.as_mut()) {
            clocks.stop(running, now.served);
        }
        (self.record.ending, self.record.offer) = (Some(ending), None);
        self.touch(now);
    }

    fn join(&mut self, player: Player) -> Result<(), Refusal> {
        let free = self.record.players.iter_mut().find(|seat| seat.is_none());
        let free = free.ok_or(Refusal::SeatTaken)?;
        if self.record.ending.is_some() {
            return Err(Refusal::Over);
        }
        *free = Some(player);
        Ok(())
    }

    fn make_move(
        &mut self,
        mover: Color,
        token: &str,
        step: u32,
        thought: u64,
        now: Moment,
    ) -> Result<(), Refusal> {
        self.check_in_play()?;
        if step != self.record.step {
            return Err(Refusal::Stale);
        }
        if mover != self.turn() {
            return Err(Refusal::NotYourTurn);
        }
        if self.is_late_after(thought, now) {
            self.flag(now);
            return Err(Refusal::Over);
        }
        let before = self.game.position().clone();
        play(&mut self.game, token, parse_uci)?;
        let (record, plies) = (&mut self.record, self.game.moves());
        if plies.len() > 1 {
            record.moves.push(' ');
        }
        record.moves += &uci(&before, plies[plies.len() - 1]);
        record.step += 1;
        // A player's offer of a draw stands until the other moves.
        record.offer =
            record.offer.filter(|&it| it == Offer { of: Proposal::Draw, by: mover.into() });
        if let Some(clocks) = &mut record.clocks {
            clocks.press(mover, now.served, thought);
        }
        let too_long =
            || Ending::new(KnownOutcome::Draw, format!("Drawn after {MOST_PLIES} plies"));
        let ending = self.game.outcome().map(Ending::from);
        if let Some(ending) = ending.or_else(|| (plies.len() >= MOST_PLIES).then(too_long)) {
            self.end(ending, now);
        }
        Ok(())
    }

    fn swap(&mut self, color: Color) -> Result<(), Refusal> {
        if !self.may_swap() || color != self.turn() {
            return Err(Refusal::NotOnOffer);
        }
        self.record.players.reverse();
        self.record.step += 1;
        (self.record.pie, self.record.offer) = (Pie::Swapped, None);
        Ok(())
    }

    fn resign(&mut self, color: Color, now: Moment) -> Result<(), Refusal> {
        let ending = match self.check_in_play() {
            Ok(()) => {
                let result = KnownOutcome::Decisive { winner: !color };
                Ending::new(result, format!("{} resigns", names::side(color)))
            }
            Err(Refusal::NotStarted) => {
                Ending { result: "*".to_owned(), reason: "The invitation was withdrawn".to_owned() }
            }
            Err(refusal) => return Err(refusal),
        };
        self.end(ending, now);
        Ok(())
    }

    fn is_offered(&self, of: Proposal, to: Color) -> bool {
        self.record.offer == Some(Offer { of, by: (!to).into() })
    }

    fn offer(&mut self, of: Proposal, color: Color) -> Result<(), Refusal> {
        let Record { ending, rematch, .. } = &self.record;
        let is_possible = match of {
            Proposal::Rematch => self.has_started() && ending.is_some() && rematch.is_none(),
            Proposal::Draw => self.check_in_play().map(|()| true)?,
            Proposal::TakeBack => {
                self.check_in_play()?;
                self.movers().any(|mover| mover == color)
            }
        };
        is_possible.then_some(()).ok_or(Refusal::NotOnOffer)?;
        self.record.offer = Some(Offer { of, by: color.into() });
        Ok(())
    }

    fn accept(
        &mut self,
        of: Proposal,
        color: Color,
        now: Moment,
        has_room: bool,
    ) -> Result<Option<(GameId, Self)>, Refusal> {
        if !self.is_offered(of, color) {
            return Err(Refusal::NotOnOffer);
        }
        let mut rematch = None;
        match of {
            Proposal::Draw => {
                self.end(Ending::new(KnownOutcome::Draw, "Draw by agreement".to_owned()), now);
            }
            Proposal::TakeBack => self.take_back(!color, now),
            Proposal::Rematch if has_room => rematch = Some(self.rematch()),
            Proposal::Rematch => return Err(Refusal::Full),
        }
        self.record.offer = None;
        Ok(rematch)
    }

    /// Goes back to before a side's last move.
    fn take_back(&mut self, color: Color, now: Moment) {
        let movers: Vec<Color> = self.movers().collect();
        let kept = movers.iter().rposition(|&mover| mover == color).unwrap_or(movers.len());
        let (record, plies) = (&mut self.record, self.game.moves().len() - (movers.len() - kept));
        self.game.truncate(plies);
        record.moves = record.moves.split(' ').take(plies).collect::<Vec<_>>().join(" ");
        record.step += 1;
        if let Some(clocks) = &mut record.clocks {
            clocks.rewind(&movers[..kept], now.served);
        }
    }

    /// The same game from the same opening, with the colours changed and new tokens.
    fn rematch(&mut self) -> (GameId, Self) {
        let (old, mut game) = (&mut self.record, self.game.clone());
        game.truncate(old.opening);
        let control = old.clocks.as_ref().map(|clocks| clocks.control);
        let mut record = Record::new(&game, old.fen.clone(), control, old.pie != Pie::Off);
        let (id, tokens) = (GameId::random(), [Token::random(), Token::random()]);
        record.players =
            [1, 0].map(|was| Some(Player { token: tokens[was], ..old.players[was].clone()? }));
        old.rematch = Some(Rematch { id, tokens });
        (id, Self { record, game, owner: self.owner })
    }
}
