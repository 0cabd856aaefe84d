//! UCI, and the `place` commands that share its game.
//!
//! Commands take effect in the order given. While a search runs they wait their turn, except for
//! those that must not: `stop`, `ponderhit`, `quit` and `isready`. A search with no limit also lets
//! through those that only look, and they see the game as the commands before them will leave it.

mod command;
pub mod genfens;
mod info;
mod job;
mod session;

use std::collections::VecDeque;
use std::sync::mpsc::{self, Sender};
use std::thread;

use super::input::Line;
use super::output::send;
use super::search_thread::SearchThread;
use command::Command;
use job::{Answer, Running};
use session::Session;

/// Past this many bytes of waiting commands, no more are read until some are done.
const MAX_BACKLOG_BYTES: usize = 8 << 20;
/// About what a waiting command takes besides its text.
const BYTES_PER_COMMAND: usize = 256;

enum Event {
    Line(Line),
    InputClosed,
    JobDone(Box<Answer>),
}

pub(super) fn serve(
    lines: impl Iterator<Item = Line> + Send + 'static,
    search_thread: SearchThread,
) {
    let (events, inbox) = mpsc::channel();
    let (read_on, may_read_on) = mpsc::channel();
    let from_reader = events.clone();
    thread::spawn(move || {
        for line in lines {
            if from_reader.send(Event::Line(line)).is_err() || may_read_on.recv().is_err() {
                return;
            }
        }
        // If nobody listens, the process is on its way out.
        let _ = from_reader.send(Event::InputClosed);
    });

    let mut server = Server {
        session: Session::new(),
        search_thread,
        events,
        running: None,
        backlog: VecDeque::new(),
        backlog_bytes: 0,
        foreseen: None,
    };
    let (mut is_closing, mut reader_waits) = (false, false);
    for event in inbox {
        match event {
            Event::Line(line) => {
                is_closing = server.receive(&line);
                reader_waits = !is_closing;
            }
            Event::InputClosed => {
                is_closing = true;
                server.tickets().filter(|ticket| ticket.is_endless()).for_each(job::Ticket::stop);
            }
            Event::JobDone(answer) => {
                if let Some(running) = &mut server.running {
                    running.answer = Some(*answer);
                }
            }
        }
        server.catch_up();
        if is_closing && server.running.is_none() {
            return;
        }
        if reader_waits && (server.has_room() || server.is_stuck()) {
            reader_waits = read_on.send(()).is_err();
        }
    }
}

struct Server {
    session: Session,
    search_thread: SearchThread,
    events: Sender<Event>,
    running: Option<Running>,
    /// Each waiting command, with its size.
    backlog: VecDeque<(Command, usize)>,
    backlog_bytes: usize,
    /// During a search with no limit, the session as it will be after so many waiting commands.
    foreseen: Option<(Session, usize)>,
}

impl Server {
    /// Returns whether the client has quit.
    fn receive(&mut self, line: &Line) -> bool {
        match Command::parse(line) {
            None => {}
            Some(Command::Quit) => {
                self.tickets().for_each(job::Ticket::stop);
                return true;
            }
            Some(Command::Stop) => self.tickets().for_each(job::Ticket::stop),
            Some(Command::PonderHit) => {
                self.tickets().for_each(|ticket| ticket.control.ponder_hit());
            }
            Some(Command::IsReady) if self.tickets().any(job::Ticket::is_open_search) => {
                send("readyok");
            }
            Some(command) if self.is_stuck() && !self.has_room() => {
                self.session.answer_during_search(command);
            }
            Some(command) => {
                let size = line.text.len() + BYTES_PER_COMMAND;
                self.backlog.push_back((command, size));
                self.backlog_bytes += size;
            }
        }
        false
    }

    /// The running job's ticket and those of the jobs that wait.
    fn tickets(&self) -> impl Iterator<Item = &job::Ticket> {
        let waiting = self.backlog.iter().filter_map(|(command, _)| command.ticket());
        self.running.iter().map(|running| &running.ticket).chain(waiting)
    }

    fn has_room(&self) -> bool {
        self.backlog_bytes < MAX_BACKLOG_BYTES
    }

    /// Whether a new command would wait for a `stop` that may never come.
    fn is_stuck(&self) -> bool {
        self.tickets().any(job::Ticket::is_endless)
    }

    fn catch_up(&mut self) {
        loop {
            if let Some(answer) = self.running.as_mut().and_then(Running::take_answer) {
                (self.running, self.foreseen) = (None, None);
                self.session.conclude(answer);
            }
            match &self.running {
                Some(running) if running.ticket.is_endless() => return self.look_ahead(),
                Some(_) => return,
                None => {}
            }
            let Some(command) = self.dequeue(0) else { return };
            let events = self.events.clone();
            // The send fails only when the process is on its way out.
            let on_done = move |answer| drop(events.send(Event::JobDone(Box::new(answer))));
            self.running =
                self.session.obey(command).map(|job| job.start(&self.search_thread, on_done));
        }
    }

    /// Answers the waiting commands that must not wait for a `stop`.
    fn look_ahead(&mut self) {
        let (mut session, mut seen) =
            self.foreseen.take().unwrap_or_else(|| (self.session.clone(), 0));
        while let Some((command, _)) = self.backlog.get(seen) {
            if !command.is_prompt() {
                session.foresee(command);
                seen += 1;
            } else if let Some(command) = self.dequeue(seen) {
                session.answer_during_search(command);
            }
        }
        self.foreseen = Some((session, seen));
    }

    fn dequeue(&mut self, index: usize) -> Option<Command> {
        let (command, size) = self.backlog.remove(index)?;
        self.backlog_bytes -= size;
        Some(command)
    }
}
