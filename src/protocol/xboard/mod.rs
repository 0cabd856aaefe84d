//! The protocol of XBoard and WinBoard.
//!
//! The `table` holds the game and obeys commands. Whenever it wants a search, one runs on another
//! thread while this one goes on listening.

mod clock;
mod command;
mod features;
mod highlight;
mod listener;
mod table;
mod task;

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use super::input::Line;
use super::output::send;
use crate::engine::{Engine, Report, STACK_BYTES};
use command::Command;
use listener::Listener;
use table::Table;
use task::Task;

enum Event {
    Command(Command),
    Progress(Report),
    SearchEnded,
}

/// Serves one client until it quits or closes stdin.
pub(super) fn serve(lines: impl Iterator<Item = Line> + Send + 'static) {
    let (events, arrivals) = mpsc::sync_channel(0);
    let from_reader = events.clone();
    thread::spawn(move || {
        let commands = lines.map(|line| Command::parse(&line)).chain([Command::InputClosed]);
        commands.map(Event::Command).try_for_each(|event| from_reader.send(event)).is_ok()
    });
    let inbox = Inbox { postponed: VecDeque::new(), arrivals };
    let mut session = Session { engine: Engine::new(), table: Table::new(), inbox, events };
    while !session.table.has_quit {
        match session.table.next_task() {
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
    engine: Engine,
    table: Table,
    inbox: Inbox,
    events: SyncSender<Event>,
}

impl Session {
    fn obey(&mut self, command: Command) {
        match &command {
            Command::New => self.engine.new_game(),
            Command::Set { name, value } => {
                if let Err(cause) = self.set_option(name, value) {
                    send(format!("tellusererror {cause}"));
                }
            }
            _ => {}
        }
        self.table.obey(command);
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        let options = features::with_option(&self.table.options, name, value)?;
        self.engine.configure(options.clone()).map_err(|error| error.to_string())?;
        self.table.options = options;
        // XBoard sends a default `egtpath` that seldom exists, which is not worth a dialog box.
        self.engine.warnings().iter().for_each(|warning| log::info!("{warning}"));
        Ok(())
    }

    fn search(&mut self, task: &Task) {
        self.engine.configure(task.options.clone()).expect("they were checked as they were set");
        let Self { engine, table, inbox, events } = self;
        let control = task.control();
        let mut listener = Listener::new(task, &control);
        let report = thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let searcher = builder.spawn_scoped(scope, || {
                let _ended = Ended(events);
                let progress = |report: &Report| drop(events.send(Event::Progress(report.clone())));
                engine.search(&task.game, &task.limits, &control, progress)
            });
            let searcher = searcher.expect("a search needs a thread");
            listener.listen(table, inbox);
            // A client can restart an engine that has died, but would wait for ever on a silent one.
            searcher.join().unwrap_or_else(|_| std::process::abort())
        });

        let Listener { purpose, started, mut waiting, called_off_by, latest, .. } = listener;
        if let Some(count) = called_off_by {
            waiting.drain(..count).for_each(|command| self.obey(command));
        } else {
            if latest.is_none_or(|shown| shown.lines != report.lines) {
                self.table.show_thinking(&task.game, &report);
            }
            self.table.conclude(purpose, &report, started.elapsed());
        }
        waiting.append(&mut self.inbox.postponed);
        self.inbox.postponed = waiting;
    }
}

/// Tells of a search's end, even by a panic.
struct Ended<'a>(&'a SyncSender<Event>);

impl Drop for Ended<'_> {
    fn drop(&mut self) {
        // The listener is there until it has heard this.
        let _ = self.0.send(Event::SearchEnded);
    }
}
