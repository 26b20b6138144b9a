//! Carries the language server's messages over standard input and output.

use std::io::{self, BufRead, Read as _, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use scn_lsp::Server;

/// Diagnostics wait for this long a pause, so a burst of keystrokes costs one compilation.
const PAUSE: Duration = Duration::from_millis(60);

/// Many times the largest source file.
const MAX_MESSAGE: u64 = 256 << 20;

const MAX_HEADER: u64 = 1024;

/// Talks to one editor until it leaves. A thread reads ahead, so that the server can see which
/// requests have been cancelled since.
pub fn converse(server: &mut Server<'_>) -> io::Result<()> {
    let (sender, incoming) = mpsc::channel();
    let reader = thread::spawn(move || -> io::Result<()> {
        let mut input = io::stdin().lock();
        while read_body(&mut input)?.is_some_and(|body| sender.send(body).is_ok()) {}
        Ok(())
    });
    let mut output = io::stdout().lock();
    while !server.has_exited() {
        incoming.try_iter().for_each(|body| server.receive(&body));
        if !server.work() {
            match incoming.recv_timeout(if server.is_behind() { PAUSE } else { Duration::MAX }) {
                Ok(body) => server.receive(&body),
                Err(RecvTimeoutError::Timeout) => server.publish(),
                Err(RecvTimeoutError::Disconnected) => return reader.join().unwrap_or(Ok(())),
            }
        }
        for body in server.take_outgoing().iter().map(ToString::to_string) {
            write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        }
        output.flush()?;
    }
    Ok(())
}

/// `lsp_server`'s own reader gives up at a body that is no message, which deserves an answer.
fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(MAX_HEADER).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                length = value.trim().parse().ok().filter(|&length| length <= MAX_MESSAGE);
            }
            Some(_) => {}
            None => break,
        }
    }
    let length =
        length.ok_or_else(|| io::Error::other("a message has no usable Content-Length"))?;
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok((body.len() as u64 == length).then_some(body))
}
