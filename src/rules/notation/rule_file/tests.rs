use shakmaty::{Move, Role, Square};

use super::*;
use crate::notation::pgn::{Reader, Record};
use crate::notation::play_score;
use crate::{Game, Variant};

const HEAD: &str = "name = 'mine'\nbase = 'equinox'\n";

fn mine(rest: &str) -> RuleSet {
    parse(format!("{HEAD}{rest}")).unwrap()
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    let quota = |men: &str, ranks: &str, most: i32| {
        format!("[[quotas]]\nmen = '{men}'\nranks = {ranks}\nmost = {most}\n")
    };
    for (rest, line, cause) in [
        ("colour = 1", 3, "unknown key 'colour'"),
        ("future = 1\nversion = 2", 4, "of version 2"),
        ("version = '1'", 3, "'version' takes the number 1, not the text '1'"),
        ("NAME = 'other'", 3, "comes twice"),
        ("army = KQ", 3, "not TOML"),
        ("army = 'QRR'", 3, "needs its king"),
        ("army = 'KKQ'", 3, "1 king at most"),
        ("[black]\narmy = 'QQ'", 4, "Black has none"),
        ("army = 'KPPPPPPPPP'", 3, "8 pawns at most"),
        ("start = '8/8/8/8/8/8/8/N7'", 3, "16 men at most, and White has 17 with those that start"),
        ("start = '8/8/8/8/8/8/8/8 w - - 0 1'", 3, "the first field of a FEN alone"),
        ("start = '8/8/8/8/8/8/8'", 3, "the first field of a FEN alone"),
        ("army = 'K'\nstart = '8/8/8/8/8/8/8/P7'", 4, "never start on the first or last"),
        ("army = ''\nstart = 'k7/8/8/8/8/8/8/K7'", 4, "nothing to drop"),
        ("army = 'Q'\nstart = 'k7/2N5/8/8/8/8/8/K7'", 4, "Black's king starts under attack"),
        ("army = 'KP'\nstart = '8/8/8/8/PPP5/8/8/8'", 4, "no army can be finished by White"),
        ("order = 'WW'", 3, "both W and B"),
        ("order = 'white'", 3, "both W and B"),
        (&format!("order = '{}'", "WB".repeat(17)), 3, "up to 32 letters"),
        ("[white]\norder = 'BW'", 4, "above the first heading"),
        ("[white]\nking = [1]", 4, "the keys are army, zones and quotas"),
        ("[zones]\nking = [\n'e9']", 5, "squares such as"),
        ("[zones]\nking = [e1]", 4, r#"squares as "c3""#),
        ("[zones]\npawn = ['a1']", 4, "never go on the first or last"),
        ("[black.zones]\nking = ['e1']\nqueen = ['e1']", 4, "no army can be finished by Black"),
        ("[white.zones]\nknight = ['c5']", 4, "both use c5"),
        ("army = 'KBBB'\nallow.same-colour-bishops = false", 4, "a third bishop needs"),
        ("army = 'KRRRRR'", 3, "4 rooks of a hand apart at most"),
        ("[[quotas]]\nmen = 'N'\nranks = [1]\nleast = 3", 3, "no army can be finished"),
        ("[[quotas]]\nmen = 'N'\nranks = [1]\nleast = 2\nmost = 1", 6, "from 0 to 1, not 2"),
        (
            "quotas = [{men = 'N', ranks = [1], least = 1}]\nplay.look-ahead = false",
            4,
            "needs look-ahead",
        ),
        ("army = 'KD'", 3, "letters K, Q, R, B, N and P"),
        ("first = 'black'", 3, "move it under [play]"),
        ("Queen = [1]", 3, "move it under [zones]"),
        ("[zones]\npawn = [2-4]", 4, "as in [2, 3, 4]"),
        ("[zones]\nqueen = [1 2]", 4, "'queen' takes a list of ranks with commas"),
        ("[zones]\nqueen = [\n1\n2]", 6, "'queen' takes a list of ranks with commas"),
        ("zones.Queen = 1, 2", 3, "'queen' takes a list of ranks with commas"),
        ("[allow]\ndoubled-pawns = yes", 4, "'doubled-pawns' takes true or false"),
        ("[[quotas]]\nmost = two", 4, "'most' takes a whole number"),
        ("[play]\nlook-ahead = true\nfirst = black", 5, "must be quoted"),
        ("army = 'KRRPPPPqbn'", 3, "letters of one case"),
        (&quota("Pn", "[2]", 1), 4, "letters of one case"),
        ("zones = 4", 3, "takes a table"),
        ("[zones]\nqueen = 2", 4, "a list of ranks"),
        ("[zones]\nqueen = [\n1,\n0]", 6, "ranks from 1 to 8, not 0"),
        ("[zones]\npawn = [1, 2]", 4, "never go on the first or last"),
        ("[zones]\nking = [1]\nqueen = [1, 5]", 5, "both use ranks 4 and 5"),
        ("[zones]\nqueen = []\nking = [2]", 4, "no army can be finished"),
        ("[zones]\npawn = [4]", 4, "the quotas of equinox hold unless"),
        ("[allow]\ndoubled-pawns = 'yes'", 4, "true or false"),
        ("[play]\nfirst = 'red'", 4, r#""white" or "black""#),
        ("[play]\nquotas = []", 4, "above the first heading"),
        ("\n[[quotas]]\nmen = 'P'\nranks = [2]", 4, "'most' is missing"),
        (&quota("P", "[2]", -1), 6, "from 0 to 255, not -1"),
        (&(quota("P", "[2]", 4) + &quota("P", "[3, 4]", 3) + &quota("N", "[1]", 1)), 7, "no army"),
        (&quota("P", "[2]", 8).repeat(17), 67, "16 quotas at most"),
        (&format!("a = {}", "[".repeat(60_000)), 3, "not TOML"),
        (&"#".repeat(LARGEST_FILE), 3, "64 KiB at most"),
    ] {
        let error = parse(format!("{HEAD}{rest}")).unwrap_err();
        assert!(error.line() == line && error.cause().contains(cause), "{rest:.80}: {error}");
    }
    for (text, cause) in [
        ("", "'name' is missing"),
        ("name = 'x'", "'base' is missing"),
        ("name = 'x'\nbase = 'chess'", "takes randomopening"),
        ("name = 'Equinox Chess'\nbase = 'equinox'", "a built-in game's"),
        ("name = \"a\\nb\"\nbase = 'equinox'", "line break"),
        ("name = 'x'\nbase = 'placement'\narmy = 'KPP'", "all eight pawns"),
    ] {
        assert!(parse(text).unwrap_err().cause().contains(cause), "{text}");
    }
}

#[test]
fn castling_is_told_of_only_if_king_and_rook_may_stand_on_the_first_rank() {
    for (zone, castles) in [("king = [1, 2]", true), ("king = [2]", false), ("rook = [2]", false)] {
        let told = sentences(&mine(&format!("army = 'KR'\nzones.{zone}"))).concat();
        assert_eq!(told.contains("may castle"), castles, "{told}");
    }
}

#[test]
fn an_army_that_cannot_be_finished_is_told_what_it_lacks() {
    for (rest, lack) in [
        ("zones.king = []", "1 king to drop, and room for 0"),
        ("zones.rook = ['a1']", "2 rooks to drop, and room for 1"),
        ("quotas = [{men = 'N', ranks = [1], least = 3}]", "3 knights on rank 1, and has only 2"),
    ] {
        let error = parse(format!("{HEAD}{rest}")).unwrap_err();
        assert!(error.cause().ends_with(lack), "{error}");
    }
}

#[test]
fn a_file_with_a_least_quota_is_not_told_to_do_without_look_ahead() {
    let text = "name = 'x'\nbase = 'randomopening'\nplay.look-ahead = true\n";
    assert!(parse(text).unwrap_err().cause().contains("look-ahead = false"));
    let error = parse(format!("{text}quotas = [{{men = 'N', ranks = [1], least = 1}}]"));
    assert!(error.unwrap_err().cause().ends_with("narrow the zones"));
}

#[test]
fn a_puzzle_of_quotas_is_given_up_on() {
    let quota =
        |rank| format!("[[quotas]]\nmen = 'KQRBNP'\nranks = [{rank}]\nmost = {}\n", 2 - rank / 8);
    let head = "name = 'x'\nbase = 'randomopening'\nzones.pawn = [2, 3, 4, 5, 6, 7]\n";
    let error = parse(head.to_owned() + &(1..=8).map(quota).collect::<String>()).unwrap_err();
    assert!(error.cause().starts_with("no army can be finished"), "{error}");
}

#[test]
fn zones_must_hold_both_armies_at_once() {
    let shared = |army| {
        let zones = "zones = { king = [1], queen = [4, 5], knight = [4, 5], pawn = [4, 5] }";
        parse(format!("name = 'x'\nbase = 'randomopening'\narmy = '{army}'\n{zones}"))
    };
    assert!(shared("KQNNPPPPP").is_ok());
    let error = shared("KQNNPPPPPP").unwrap_err().to_string();
    assert!(error.starts_with("line 4: the two armies cannot both be finished"), "{error}");
}

#[test]
fn a_file_reads_alike_however_it_is_saved() {
    let clean = text(&mine("army = 'KQRPPP'\nplay.first = 'black'"));
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shouted =
        clean.replace("first = \"black\"", "FIRST = \"Black\"").replace("[zones]", "[Zones]");
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for bytes in [utf16, shouted.into(), windows.into(), clean.replace("KQRPPP", "ppp rqk").into()]
    {
        assert_eq!(parse(&bytes), parse(&clean));
    }
}

#[test]
fn the_fingerprint_is_fixed_and_knows_the_rules_alone() {
    assert_eq!(RuleSet::from(Variant::Equinox).fingerprint(), 0xf0d7_12b3_342c_05b6);
    let [one, other] = ["{men = 'P', ranks = [4], most = 1}", "{men = 'P', ranks = [3], most = 1}"];
    let forwards = mine(&format!("quotas = [{one}, {other}]"));
    let renamed = format!(
        "name = 'b'\nbase = 'equinox-g1'\nplay.castling = 'corners'\nquotas = [{other}, {one}]"
    );
    assert_eq!(parse(&renamed).unwrap().fingerprint(), forwards.fingerprint());

    let changes = [
        "",
        "army = 'K'",
        "zones.king = [2]",
        "quotas = []",
        "allow.doubled-pawns = true",
        "play.first = 'black'",
        "play.castling = 'any'",
        "order = 'BW'",
        "order = 'WBBW'",
        "white.army = 'K'",
        "black.army = 'K'",
        "zones.king = ['e1']",
        "zones.king = ['d1']",
        "black.quotas = []",
        "quotas = [{men = 'N', ranks = [1], least = 1}]",
        "quotas = [{men = 'N', ranks = [1], least = 2}]",
        "army = 'K'\nstart = '8/8/8/8/8/8/P7/8'",
        "army = 'K'\nstart = '8/p7/8/8/8/8/8/8'",
    ];
    let distinct: std::collections::HashSet<u64> = changes.map(|it| mine(it).fingerprint()).into();
    assert_eq!(distinct.len(), changes.len());
    assert_eq!(mine("order = 'WBWB'").fingerprint(), mine("").fingerprint());
}

#[test]
fn placement_is_an_ordinary_start() {
    let placement = text(&Variant::Placement.into());
    assert!(placement.contains("start = \"8/pppppppp/8/8/8/8/PPPPPPPP/8\""), "{placement}");
    let of_equinox = placement.replacen("placement", "x", 1).replace("placement", "equinox");
    assert_eq!(
        parse(of_equinox).unwrap().fingerprint(),
        RuleSet::from(Variant::Placement).fingerprint()
    );
}

#[test]
fn what_the_release_stored_under_a_files_rules_is_still_found() {
    let keys =
        "army = 'KRBNPPPPPPPP'\nzones = {pawn = [2, 3], knight = [1, 3]}\nplay.first = 'black'";
    let rules = parse(format!("name = 'x'\nbase = 'placement'\n{keys}")).unwrap();
    assert_eq!(rules.fingerprint(), 0x460f_ef22_a3f3_8f50);
    assert_eq!(stored_text(&rules), include_str!("released.toml"));
}

#[test]
fn a_side_that_drops_twice_running_gets_a_new_move_number() {
    let mut game = Game::new(mine("order = 'WBBW'\nwhite.army = 'KNN'\nblack.army = 'KRNNB'"));
    let score = "1. K@e1 K@e8 2... R@a8 3. N@a1 4. N@b1 N@b8 5... N@c8 6... B@d8 7. Nc3";
    play_score(&mut game, score).unwrap();
    assert!(Record::new(game.clone()).to_string().contains(score));
    let mut bare = Game::new(game.rules());
    play_score(&mut bare, &score.replace("...", ".")).unwrap();
    assert_eq!(bare, game);
}

#[test]
fn unequal_sides_are_told_apart_in_sentences_and_refusals() {
    let least = "[[white.quotas]]\nmen = 'N'\nranks = [1]\nleast = 2";
    let keys = "army = 'KNNN'\nstart = '8/8/8/8/8/8/7P/8'\nblack.zones.knight = [1, 'c3', 'f3']";
    let mut game = Game::new(mine(&format!("{keys}\n{least}")));
    let told = sentences(&game.rules()).join(" ");
    for sentence in [
        "The board starts with a white pawn on h2.",
        "A king goes on rank 1.",
        "A white knight goes on ranks 1 to 4.",
        "A black knight goes on rank 1, and on c3 and f3.",
        "White must end with at least 2 knights on rank 1.",
    ] {
        assert!(told.contains(sentence), "{told}");
    }
    let refusal =
        |game: &Game, drop| play_score(&mut game.clone(), drop).unwrap_err().cause().to_string();
    play_score(&mut game, "Nf3").unwrap();
    assert_eq!(refusal(&game, "Nd6"), "a black knight goes on rank 8, and on c6 and f6");
    play_score(&mut game, "Nf6").unwrap();
    assert_eq!(refusal(&game, "Nc3"), "White must end with at least 2 knights on rank 1");
}

#[test]
fn pgn_carries_the_rules_and_numbers_blacks_second_turn() {
    let mut game = Game::new(mine("army = 'KR'\nquotas = []\n[play]\nfirst = 'black'"));
    play_score(&mut game, "1. Ke1 Ke8 2. Rh1 Ra8 3... O-O-O 4. O-O").unwrap();
    let written = Record::new(game.clone()).to_string();
    let tag = "[VariantRules \"{version=1, base='equinox', army='KR', quotas=[], play={first='black'}}\"]";
    assert!(written.contains(tag), "{written}");
    assert!(written.contains("2. R@h1 R@a8 3... O-O-O 4. O-O *"), "{written}");
    let read = |text: &str, known| Reader::new(text.as_bytes(), known).next().unwrap();
    assert_eq!(read(&written, Some(mine(""))).unwrap().game, game);

    let by_name = written.replace(tag, "[Annotator \"?\"]");
    assert_eq!(read(&by_name, Some(game.rules())).unwrap().game, game);
    assert_eq!(read(&by_name, None).unwrap_err().fault.code(), "variant");
    let error = read(&written.replace("'KR'", "'R'"), None).unwrap_err().to_string();
    assert!(
        error.contains("line 9: the VariantRules tag is wrong: an army needs its king"),
        "{error}"
    );
}

#[test]
fn a_refusal_tells_the_files_own_rule() {
    let quota = "[[quotas]]\nmen = 'BN'\nranks = [1, 2, 4]\nmost = 1";
    let mut game = Game::new(mine(&format!("allow.attacking-drops = false\n{quota}")));
    play_score(&mut game, "1. Nb1 Nb8 2. e4").unwrap();
    let refusal = |drop| play_score(&mut game.clone(), drop).unwrap_err().cause().to_string();
    assert_eq!(refusal("Bc8"), "Black may have at most 1 bishop or knight on ranks 5, 7 and 8");
    assert_eq!(refusal("d5"), "a pawn on d5 would attack one of White's men");
    assert!(game.position().is_legal(Move::Put { role: Role::Pawn, to: Square::E5 }));
}
