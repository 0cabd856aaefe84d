//! The protocol of XBoard and WinBoard.
//!
//! The `state` holds the game and obeys commands. Whenever it wants a search, one runs on another
//! thread while this one goes on listening.

mod clock;
mod command;
mod features;
mod highlight;
mod listener;
mod state;
mod task;

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use tabiya_engine::Report;
use tabiya_files::rule_file;
use tabiya_rules::notation::names::quoted;

use super::input::Line;
use super::options;
use super::output::send;
use super::search_thread::{SearchThread, SharedEngine};
use command::Command;
use listener::Listener;
use state::GameState;
use task::Task;

enum Event {
    Command(Command),
    Progress(Report),
    SearchEnded(Report),
}

/// Serves one client until it quits or closes stdin.
pub(super) fn serve(
    lines: impl Iterator<Item = Line> + Send + 'static,
    search_thread: SearchThread,
) {
    let (events, arrivals) = mpsc::sync_channel(0);
    let from_reader = events.clone();
    thread::spawn(move || {
        let commands = lines.map(|line| Command::parse(&line)).chain([Command::InputClosed]);
        commands.map(Event::Command).try_for_each(|event| from_reader.send(event)).is_ok()
    });
    let inbox = Inbox { postponed: VecDeque::new(), arrivals };
    let mut session = Session {
        engine: SharedEngine::default(),
        search_thread,
        state: GameState::new(),
        inbox,
        events,
    };
    while !session.state.has_quit {
        match session.state.next_task() {
            Some(task) => session.search(&task),
            None => {
                if let Event::Command(command) = session.inbox.next() {
                    session.obey(command);
                }
            }
        }
    }
}

struct Inbox {
    postponed: VecDeque<Command>,
    arrivals: Receiver<Event>,
}

impl Inbox {
    fn next(&mut self) -> Event {
        let postponed = self.postponed.pop_front().map(Event::Command);
        postponed.unwrap_or_else(|| self.arrivals.recv().expect("the session holds a sender"))
    }
}

struct Session {
    engine: SharedEngine,
    search_thread: SearchThread,
    state: GameState,
    inbox: Inbox,
    events: SyncSender<Event>,
}

impl Session {
    fn obey(&mut self, command: Command) {
        match &command {
            Command::New => self.engine.lock().new_game(),
            Command::Set { name, value } => {
                if let Err(cause) = self.set_option(name, value) {
                    send(format!("tellusererror {cause}"));
                }
            }
            _ => {}
        }
        self.state.obey(command);
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        let settings = options::with_xboard(&self.state.settings, name, value)?;
        let mut engine = self.engine.lock();
        engine.configure(settings.engine.clone()).map_err(|error| error.to_string())?;
        self.state.settings = settings;
        if name == rule_file::OPTION && !value.is_empty() {
            send(format!("feature {}", features::variants(&self.state.settings)));
        }
        // XBoard sends a default `egtpath` that seldom exists, which is not worth a dialog box.
        engine.warnings().iter().for_each(|warning| log::info!("{warning}"));
        if !engine.warnings().is_empty() {
            // Without the cause, since XBoard takes "No such file" for an engine that did not start.
            send(format!("# warning: cannot use all the Syzygy tables in {}", quoted(value)));
        }
        Ok(())
    }

    fn search(&mut self, task: &Task) {
        let Task { game, limits, options, .. } = task.clone();
        self.engine.lock().configure(options).expect("they were checked as they were set");
        let control = task.control();
        let mut listener = Listener::new(task, control.clone());
        let (engine, events) = (self.engine.clone(), self.events.clone());
        self.search_thread.run(move || {
            // The listener is there until it has heard of the end.
            let tell = |event| drop(events.send(event));
            let progress = |report: &Report| tell(Event::Progress(report.clone()));
            let report = engine.lock().search(&game, &limits, &control, progress);
            tell(Event::SearchEnded(report));
        });
        let report = listener.listen(&mut self.state, &mut self.inbox);

        let Listener { purpose, started, mut waiting, called_off_by, latest, .. } = listener;
        if let Some(count) = called_off_by {
            waiting.drain(..count).for_each(|command| self.obey(command));
        } else {
            if latest.is_none_or(|shown| shown.lines != report.lines) {
                self.state.show_thinking(&task.game, &report);
            }
            self.state.conclude(purpose, &report, started.elapsed());
        }
        waiting.append(&mut self.inbox.postponed);
        self.inbox.postponed = waiting;
    }
}
