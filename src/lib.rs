//! A chess engine for games that start on an empty board.
//!
//! In Random Opening Chess and Equinox chess the players take turns dropping all 32 pieces, then
//! play chess. [`rules`] knows both phases, [`notation`] and [`pgn`] read and write them, [`engine`]
//! searches them, and [`analysis`] reviews a game. Boards, squares and moves are those of
//! [`shakmaty`]; a drop is a `Move::Put`.
//!
#![doc = concat!("```\n", include_str!("../docs/rank_drops.rs"), "```")]

pub use shakmaty;

pub mod rules {
    //! The rules of every variant, over both phases of a game.
    //!
    //! ```
    //! use tabiya::rules::{Game, Rule, Variant};
    //! use tabiya::shakmaty::{Move, Role, Square};
    //!
    //! let mut game = Game::new(Variant::Equinox);
    //! assert_eq!(game.position().legal_moves().len(), 136);
    //!
    //! game.play(Move::Put { role: Role::Knight, to: Square::F3 })?;
    //! assert_eq!(game.position().check_drop(Role::King, Square::E5), Err(Rule::Zone));
    //! # Ok::<(), tabiya::rules::IllegalMove>(())
    //! ```

    pub use tabiya_rules::{
        Game, Hand, IllegalMove, MoveList, Moves, Outcome, Position, Quota, Ranks, Roles, Rule,
        RuleSet, Setup, Variant, perft,
    };
}

pub mod notation {
    //! Positions, moves and games as text.
    //!
    //! ```
    //! use tabiya::notation;
    //! use tabiya::rules::{Game, Variant};
    //!
    //! let mut game = Game::new(Variant::Equinox);
    //! notation::play_score(&mut game, "1. d4 Nc6")?;
    //! assert!(notation::fen(game.position()).starts_with("8/8/2n5/8/3P4/8/8/8["));
    //!
    //! let refusal = notation::play_score(&mut game, "2. e3 c6").unwrap_err();
    //! assert_eq!(refusal.to_string(), "2... c6: a black knight already stands on c6");
    //! # Ok::<(), notation::ScoreError>(())
    //! ```

    pub use tabiya_rules::notation::{
        FenError, MoveError, ScoreError, UnknownVariant, fen, parse_fen, parse_move, parse_uci,
        play_score, rule_file, san, uci,
    };
}

pub mod pgn {
    //! Games with their tags and notes. A [`Reader`] gives each as a [`Record`], which prints as PGN.
    //!
    #![doc = concat!("```\n", include_str!("../docs/read_pgn.rs"), "```")]

    pub use tabiya_rules::notation::pgn::{
        Annotation, Fault, ReadError, Reader, Record, Variation,
    };
}

pub mod engine {
    //! The engine behind one typed API.
    //!
    //! ```
    //! use tabiya::engine::{Control, Engine, Limits};
    //! use tabiya::rules::{Game, Variant};
    //!
    //! let (mut engine, mut game) = (Engine::new(), Game::new(Variant::Equinox));
    //! game.play_on(|game| {
    //!     let best = engine.search(game, &Limits::depth(2), &Control::new(), |_| {}).best_move();
    //!     best.filter(|mv| mv.is_put())
    //! })?;
    //! println!("{}", tabiya::notation::fen(game.position()));
    //! # Ok::<(), tabiya::rules::IllegalMove>(())
    //! ```

    pub use tabiya_engine::{
        Bound, Clock, Control, Engine, EngineError, Limits, Line, NetworkError, Networks, Options,
        Report, Score, Wdl,
    };
}

pub mod analysis {
    //! Judges every drop and move of a game, as `tabiya review` does. A [`Review`] serialises as
    //! that command's JSON.
    //!
    #![doc = concat!("```\n", include_str!("../docs/review_game.rs"), "```")]

    pub use tabiya_analysis::{
        Candidate, Cause, CauseKind, Continuation, Cost, Decision, Effort, Evaluation, Fact,
        FactKind, Finish, Judgement, Review, Tallies, Tally, Turn, Verdict, Why, review,
    };
}
