//! The XBoard protocol, spoken as XBoard speaks it.

use crate::client::{Client, count_starting};

struct XBoard(Client);

impl XBoard {
    fn start(commands: &str) -> Self {
        let mut xboard = Self(Client::start());
        xboard.send("xboard");
        xboard.ask(commands);
        xboard
    }

    /// Semicolons separate the commands.
    fn send(&mut self, commands: &str) {
        self.0.send(commands.replace("; ", "\n"));
    }

    /// Everything that the commands bring about.
    fn ask(&mut self, commands: &str) -> Vec<String> {
        self.send(&format!("{commands}; ping 7"));
        let mut lines = self.0.read_until("pong 7");
        lines.pop();
        lines
    }

    /// The first move of the next line of thinking. Its depth is open, since an analysis may get
    /// some way before the `ping` of `ask` arrives.
    fn favourite(&mut self) -> String {
        let is_thinking = |line: &str| line.starts_with(|first: char| first.is_ascii_digit());
        let line = self.0.read_while(is_thinking).pop().unwrap();
        line.split([' ', '!', '?']).nth(4).unwrap().to_owned()
    }
}

const MATE_IN_ONE: &str = "setboard 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";

#[test]
fn it_announces_its_variants_and_sets_up_their_boards() {
    let mut xboard = XBoard::start("");
    let features = xboard.ask("protover 2");
    let variants = "normal,fischerandom,randomopening,equinox,equinox-g1,placement";
    assert!(features.contains(&format!("feature variants=\"{variants}\"")), "{features:?}");
    assert_eq!(features.last().unwrap(), "feature done=1");
    let board = "8/8/8/8/8/8/8/8[KQRRBBNNPPPPPPPPkqrrbbnnpppppppp] w - - 0 1";
    let setup = format!("setup (PNBRQKpnbrqk) 8x8+6_bughouse {board}");
    assert_eq!(xboard.ask("new; variant equinox"), [setup]);
}

#[test]
fn two_engines_play_each_variant_to_an_agreed_result() {
    for variant in ["randomopening", "equinox", "equinox-g1", "placement", "normal"] {
        let opening = format!("new; variant {variant}; level 40 5 0; sd 2; force");
        let (mut mover, mut waiter) = (XBoard::start(&opening), XBoard::start(&opening));
        waiter.ask("playother");
        let mut reply = mover.ask("go");
        while let [line] = &reply[..] {
            let mv = line.strip_prefix("move ").unwrap_or_else(|| panic!("{variant}: {line}"));
            reply = waiter.ask(&format!("time 30000; otim 30000; usermove {mv}"));
            (mover, waiter) = (waiter, mover);
        }
        let [mv, result] = &reply[..] else { panic!("{variant}: {reply:?}") };
        assert!(["1-0 {", "0-1 {", "1/2-1/2 {"].iter().any(|start| result.starts_with(start)));
        assert_eq!(waiter.ask(&format!("user{mv}")), [result.as_str()]);
    }
}

#[test]
fn an_illegal_move_gets_its_reason_and_changes_nothing() {
    let mut xboard = XBoard::start("new; variant equinox; force; usermove P@d4; usermove N@c6");
    let reason = "White already has a pawn on the d-file";
    let refusal =
        [format!("Illegal move ({reason}): P@d2"), format!("tellusererror P@d2: {reason}")];
    assert_eq!(xboard.ask("usermove P@d2"), refusal);
    assert!(xboard.ask("P@e2").is_empty());
    assert_eq!(xboard.ask("new; f1c4")[0], "Illegal move (the bishop on f1 cannot reach c4): f1c4");
}

#[test]
fn a_lifted_piece_shows_its_squares() {
    let mut xboard = XBoard::start("new; variant equinox; force; P@a4");
    // Forbidden squares get a transparent mark, so that XBoard lets the engine say why.
    let mut lift = |commands: &str| xboard.ask(commands).concat().replace("TTTTTTTT", "-");
    assert_eq!(lift("lift _3"), "highlight YYYYYYYY/-/-/-/-/-/-/-");
    assert_eq!(lift("K@e8; lift j1"), "highlight -/-/-/-/1YYYYYYY/TYYYYYYY/TYYYYYYY/-");
    let board = "setboard 4k2r/6P1/8/8/8/8/5n2/4K2R w K - 0 20";
    assert_eq!(
        lift(&format!("{board}; lift g7")),
        "highlight TTTTTTMM/TTTTTT1T/-/-/-/-/-/TTTT1TT1"
    );
    assert_eq!(lift("lift e1"), "highlight -/TTTTTT1T/-/-/-/-/TTTYYRTT/TTTT1YYY");
}

#[test]
fn moves_are_taken_back() {
    let mut xboard = XBoard::start("new; variant equinox; sd 1; usermove K@e1");
    assert!(xboard.ask("remove; usermove K@d1")[0].starts_with("move "));
    assert!(xboard.ask("force; undo; undo; usermove K@c1; undo").is_empty());
    assert_eq!(xboard.ask("undo"), ["Error (too few moves to take back): undo"]);
}

#[test]
fn a_refused_position_is_never_played_on() {
    let mut xboard = XBoard::start("new; force; sd 3");
    assert!(
        xboard.ask("setboard 8/8/8/8/8/8/8/8 w")[0].starts_with("tellusererror Illegal position")
    );
    assert!(xboard.ask("usermove e2e4")[0].starts_with("Illegal move"));
    assert!(xboard.ask("go")[0].starts_with("Error"));
    assert_eq!(xboard.ask(&format!("{MATE_IN_ONE}; go")), ["move a1a8", "1-0 {White mates}"]);
}

#[test]
fn chess960_castles_by_name() {
    let fen = "2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1";
    let mut xboard = XBoard::start(&format!("new; variant fischerandom; force; setboard {fen}"));
    assert_eq!(xboard.ask("sd 3; go"), ["move O-O-O#", "1-0 {White mates}"]);
}

#[test]
fn thinking_is_posted_with_mates_in_the_protocols_form() {
    let lines = XBoard::start(&format!("new; force; post; sd 3; {MATE_IN_ONE}")).ask("go");
    let fields: Vec<&str> = lines[lines.len() - 3].split(' ').collect();
    assert_eq!((fields[1], fields[4]), ("100001", "Ra8#"));
}

#[test]
fn a_long_search_moves_at_once_when_told_and_not_at_all_when_forced() {
    let mut xboard = XBoard::start("new; variant equinox; st 3600");
    assert!(xboard.ask("go; force").is_empty());
    assert!(xboard.ask("go; ?")[0].starts_with("move "));
    assert!(xboard.ask("level 0 60 0; time -50; go")[0].starts_with("move "));
}

#[test]
fn analysis_follows_the_board_and_its_exclusions() {
    let mut xboard = XBoard::start("new; variant placement; force");
    xboard.send("analyze");
    assert!(xboard.favourite().ends_with('1'));
    xboard.send(".");
    assert!(xboard.0.read_until("stat01: ").pop().unwrap().ends_with(" 40"));
    xboard.ask("usermove K@e1");
    assert!(xboard.favourite().ends_with('8'));
    xboard.ask("exclude all; include Q@a8");
    assert_eq!(xboard.favourite(), "Q@a8");
    xboard.ask("exit");
    assert!(xboard.ask("undo").is_empty());
}

#[test]
fn analysis_and_hints_go_on_past_a_draw_that_could_be_claimed() {
    let thrice = "g1f3; g8f6; f3g1; f6g8; ".repeat(2) + "force";
    for position in [&thrice, "setboard 7k/8/8/8/8/8/8/R3K3 w - - 100 80"] {
        let mut xboard = XBoard::start(&format!("new; force; sd 2; {position}"));
        assert!(xboard.ask("hint")[0].starts_with("Hint: "));
        xboard.send("analyze");
        assert!(!xboard.favourite().is_empty());
        assert!(xboard.ask("exit; go").last().unwrap().starts_with("1/2-1/2"));
    }
}

#[test]
fn pondering_ends_in_one_move_whether_it_guessed_right_or_wrong() {
    for guesses_right in [true, false] {
        let mut xboard = XBoard::start("new; variant placement; hard; st 0.2");
        xboard.send("go");
        let guess = xboard.0.read_until("Hint: ").pop().unwrap().replace("Hint: ", "");
        let other = if guess == "N@a8" { "N@b8" } else { "N@a8" };
        let reply = xboard.ask(&format!("usermove {}", if guesses_right { &guess } else { other }));
        assert_eq!(count_starting(&reply, "move "), 1, "{reply:?}");
    }
}

#[test]
fn hints_and_draws() {
    let mut xboard = XBoard::start(&format!("new; sd 3; {MATE_IN_ONE}"));
    assert_eq!(xboard.ask("hint"), ["Hint: a1a8"]);
    xboard.ask("usermove a1b1");
    assert_eq!(xboard.ask("draw"), ["offer draw"]);
    xboard.ask("force; setboard 7k/8/8/8/8/8/8/Q3K3 w - - 0 1; go");
    assert!(xboard.ask("draw").is_empty());
}

#[test]
fn bad_commands_are_answered() {
    let mut xboard = XBoard::start("new; memory 4; cores 1; option Variety=20");
    let cases = [
        ("frobnicate", "Error (unknown command): frobnicate"),
        ("level 40", "Error (bad parameters): level 40"),
        ("sd 0", "Error (bad parameters): sd 0"),
        ("option Skill Level=99", "tellusererror the skill level must be from 0 to 20"),
        ("option Colour=red", "tellusererror unknown option 'Colour'"),
        ("variant shogi", "tellusererror unknown variant 'shogi'"),
        (&"x".repeat(10_000), "Error (line too long)"),
    ];
    for (command, reply) in cases {
        let lines = xboard.ask(command);
        assert!(lines.len() == 1 && lines[0].starts_with(reply), "{lines:?}");
    }
}

#[test]
fn closed_input_finishes_a_move_and_ends_an_analysis() {
    for (commands, moves) in [("sd 3; go", 1), ("analyze", 0), ("st 3600; go; quit", 0)] {
        let mut xboard = XBoard::start("new");
        xboard.send(commands);
        assert_eq!(count_starting(&xboard.0.finish(), "move "), moves);
    }
}
