//! The protocol of XBoard and WinBoard.
//!
//! The `state` holds the game and obeys commands. Whenever it wants a search, one runs on another
//! thread while this one goes on listening.

mod clock;
mod command;
mod replies;
mod state;
mod task;

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Instant;

use tabiya_engine::{Control, Report};
use tabiya_files::rule_file;
use tabiya_rules::notation::names::quoted;

use crate::engine_thread::EngineThread;
use crate::error::Error;
use crate::options;
use crate::stdio::{Line, Output};
use command::Command;
use state::GameState;
use task::{Reaction, SearchKind, Task};

/// With this many commands waiting for its move, the engine makes it at once.
const MOST_WAITING: usize = 1000;

enum Event {
    Command(Command),
    Progress(Report),
    SearchEnded(Report),
}

/// Serves one client until it quits or closes stdin.
pub fn serve(
    lines: impl Iterator<Item = Line> + Send + 'static,
    engine: EngineThread,
    out: Output,
) {
    let (events, arrivals) = mpsc::sync_channel(0);
    let from_reader = events.clone();
    thread::spawn(move || {
        let commands = lines.map(|line| Command::parse(&line)).chain([Command::InputClosed]);
        commands.map(Event::Command).try_for_each(|event| from_reader.send(event)).is_ok()
    });
    let (state, postponed) = (GameState::new(out), VecDeque::new());
    let mut session = Session { engine, state, postponed, arrivals, events };
    while !session.state.has_quit {
        match session.state.next_task() {
            Some(task) => session.search(&task),
            None => {
                if let Event::Command(command) = session.next_event() {
                    session.obey(command);
                }
            }
        }
    }
}

struct Session {
    engine: EngineThread,
    state: GameState,
    postponed: VecDeque<Command>,
    arrivals: Receiver<Event>,
    events: SyncSender<Event>,
}

impl Session {
    fn next_event(&mut self) -> Event {
        let postponed = self.postponed.pop_front().map(Event::Command);
        postponed.unwrap_or_else(|| self.arrivals.recv().expect("the session holds a sender"))
    }

    fn obey(&mut self, command: Command) {
        match &command {
            Command::New => self.engine.lock().new_game(),
            Command::Set(name, value) => {
                if let Err(cause) = self.set_option(name, value) {
                    self.state.out.send(format!("tellusererror {cause}"));
                }
            }
            _ => {}
        }
        self.state.obey(command);
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let settings = options::with_xboard(&self.state.settings, name, value)?;
        let mut engine = self.engine.lock();
        engine.configure(settings.engine.clone())?;
        self.state.settings = settings;
        if name == rule_file::OPTION && !value.is_empty() {
            self.state.out.send(format!("feature {}", replies::variants(&self.state.settings)));
        }
        // XBoard sends a default `egtpath` that seldom exists, which is not worth a dialog box.
        engine.warnings().iter().for_each(|warning| log::info!("{warning}"));
        if !engine.warnings().is_empty() {
            // Without the cause, since XBoard takes "No such file" for an engine that did not start.
            self.state
                .out
                .send(format!("# warning: cannot use all the Syzygy tables in {}", quoted(value)));
        }
        Ok(())
    }

    /// Runs a search, and attends to the client meanwhile.
    fn search(&mut self, task: &Task) {
        let (control, mut kind, mut started) =
            (self.start(task.clone()), task.kind, Instant::now());
        // The commands for afterwards and, if the search has become pointless, how many of those
        // lead up to the one that made it so.
        let (mut waiting, mut aborted_by) = (VecDeque::new(), None);
        let mut latest: Option<Report> = None;
        let report = loop {
            match self.next_event() {
                Event::SearchEnded(report) => break report,
                Event::Progress(_) if aborted_by.is_some() => {}
                Event::Progress(it) => self.state.show_thinking(&task.game, latest.insert(it)),
                Event::Command(command) if control.is_stopped() => waiting.push_back(command),
                Event::Command(command) => match kind.reaction(&command, self.state.position()) {
                    Reaction::Obey => self.state.obey(command),
                    Reaction::Wait => waiting.push_back(command),
                    Reaction::MoveNow => control.stop(),
                    Reaction::Status => {
                        self.state.out.send(replies::status(&task.game, latest.as_ref(), started));
                    }
                    Reaction::PonderHit => {
                        self.state.obey(command);
                        control.ponder_hit();
                        (kind, started) = (SearchKind::Move, Instant::now());
                    }
                    Reaction::Abort => {
                        control.stop();
                        waiting.push_back(command);
                        aborted_by = Some(waiting.len());
                    }
                },
            }
            if waiting.len() >= MOST_WAITING {
                control.stop();
            }
        };
        if let Some(count) = aborted_by {
            waiting.drain(..count).for_each(|command| self.obey(command));
        } else {
            if latest.is_none_or(|shown| shown.lines != report.lines) {
                self.state.show_thinking(&task.game, &report);
            }
            self.state.conclude(kind, &report, started.elapsed());
        }
        waiting.append(&mut self.postponed);
        self.postponed = waiting;
    }

    fn start(&self, Task { kind, game, limits, options }: Task) -> Control {
        self.engine.lock().configure(options).expect("they were checked as they were set");
        let ponders = matches!(kind, SearchKind::Ponder(_));
        let control = if ponders { Control::pondering() } else { Control::new() };
        let (engine, events, its_control) =
            (self.engine.clone(), self.events.clone(), control.clone());
        self.engine.run(move || {
            // The session listens until it has heard of the end.
            let tell = |event| drop(events.send(event));
            let progress = |report: &Report| tell(Event::Progress(report.clone()));
            let report = engine.lock().search(&game, &limits, &its_control, progress);
            tell(Event::SearchEnded(report));
        });
        control
    }
}
