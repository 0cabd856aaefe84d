//! UCI, and the `place` commands that share its game.
//!
//! Commands take effect in the order given. While a search runs they wait their turn, except for
//! those that must not: `stop`, `ponderhit`, `quit` and `isready`. A search with no limit also lets
//! through those that only look, and they see the game as the commands before them will leave it.

mod command;
mod go;
mod info;
mod session;

use std::collections::VecDeque;
use std::sync::mpsc::{self, Sender};
use std::thread;

use tabiya_rules::Game;

use crate::engine_thread::{EngineThread, JobControl};
use crate::stdio::{Line, Output};
use command::Command;
use session::{Job, Session};

/// Past this many bytes of waiting commands, no more are read until some are done.
const MAX_BACKLOG_BYTES: usize = 8 << 20;
/// About what a waiting command takes besides its text.
const BYTES_PER_COMMAND: usize = 256;

enum Event {
    Line(Line),
    InputClosed,
    /// With the game as it has left it, and its last line.
    JobDone(Box<Game>, String),
}

pub fn serve(
    lines: impl Iterator<Item = Line> + Send + 'static,
    engine: EngineThread,
    out: Output,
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
        session: Session::new(engine, out),
        events,
        running: None,
        answer: None,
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
                server.jobs().filter(|job| job.is_endless()).for_each(JobControl::stop);
            }
            Event::JobDone(game, line) => server.answer = Some((game, line)),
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
    events: Sender<Event>,
    running: Option<JobControl>,
    /// What the running job has left, until the client may have it.
    answer: Option<(Box<Game>, String)>,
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
                self.jobs().for_each(JobControl::stop);
                return true;
            }
            Some(Command::Stop) => self.jobs().for_each(JobControl::stop),
            Some(Command::PonderHit) => {
                self.jobs().for_each(|job| job.control.ponder_hit());
            }
            Some(Command::IsReady) if self.jobs().any(JobControl::is_open_search) => {
                self.session.out.send("readyok");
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

    /// The running job and those that wait.
    fn jobs(&self) -> impl Iterator<Item = &JobControl> {
        let waiting = self.backlog.iter().filter_map(|(command, _)| command.job());
        self.running.iter().chain(waiting)
    }

    fn has_room(&self) -> bool {
        self.backlog_bytes < MAX_BACKLOG_BYTES
    }

    /// Whether a new command would wait for a `stop` that may never come.
    fn is_stuck(&self) -> bool {
        self.jobs().any(JobControl::is_endless)
    }

    fn catch_up(&mut self) {
        loop {
            let is_withheld = self.running.as_ref().is_some_and(JobControl::withholds_answer);
            if let Some((game, last_line)) = self.answer.take_if(|_| !is_withheld) {
                (self.session.game, self.running, self.foreseen) = (*game, None, None);
                self.session.out.send(last_line);
            }
            match &self.running {
                Some(running) if running.is_endless() => return self.look_ahead(),
                Some(_) => return,
                None => {}
            }
            let Some(command) = self.dequeue(0) else { return };
            let Some(Job { control, work }) = self.session.obey(command) else { continue };
            let (events, mut session) = (self.events.clone(), self.session.clone());
            let control = self.running.insert(control).control.clone();
            self.session.engine.run(move || {
                let last_line = work(&control, &mut session);
                // The send fails only when the process is on its way out.
                let _ = events.send(Event::JobDone(session.game.into(), last_line));
            });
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
