//! Starts `scn serve` and talks to it as a browser does. The benchmark uses this too.

use std::io::{self, BufRead as _, BufReader, Read as _, Write as _};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

/// Only a failing test waits so long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A running server, which is killed when this is dropped.
pub struct Served {
    child: Child,
    pub links: Value,
}

impl Served {
    pub fn start(mut command: Command) -> Self {
        command.arg("--json").stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, mut line) = (command.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        match serde_json::from_str(&line) {
            Ok(links) => Self { child, links },
            Err(_) => panic!("{line}{}", Self { child, links: Value::Null }.kill()),
        }
    }

    /// A seat's, or "spectator", "referee" or "host".
    pub fn link(&self, name: &str) -> Link {
        Link::new(self.links["seats"].get(name).unwrap_or(&self.links[name]))
    }

    pub fn seats(&self) -> Vec<&str> {
        self.links["seats"].as_object().unwrap().keys().map(String::as_str).collect()
    }

    /// Gives what it said on standard error.
    pub fn kill(mut self) -> String {
        self.child.kill().unwrap();
        io::read_to_string(self.child.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub socket: String,
    pub path: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}{}", self.head, self.body);
        serde_json::from_str(&self.body).unwrap()
    }
}

impl Link {
    pub fn new(url: &Value) -> Self {
        let url = url.as_str().unwrap().strip_prefix("http://").unwrap();
        let (socket, path) = url.split_at(url.find('/').unwrap());
        assert!(socket.starts_with("127.0.0.1:"), "{socket}");
        Self { socket: socket.to_owned(), path: path.to_owned() }
    }

    /// In HTTP/1.0 a body runs to the end of the connection, so there are no chunks to undo.
    fn send(&self, route: &str, headers: &str, body: &str) -> io::Result<(String, Events)> {
        let mut stream = TcpStream::connect(&self.socket)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        let method = if body.is_empty() { "GET" } else { "POST" };
        let host = if headers.contains("Host:") { "" } else { "Host: localhost\r\n" };
        let (path, length) = (&self.path, body.len());
        let request = format!(
            "{method} {path}{route} HTTP/1.0\r\n{host}{headers}Content-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes())?;
        let (mut reader, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") {
            if reader.read_line(&mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        Ok((head, Events { reader, state: json!({ "log": [] }) }))
    }

    /// With no body it is a GET. Each header ends with its line end.
    pub fn request(&self, route: &str, headers: &str, body: &str) -> io::Result<Reply> {
        let (head, mut rest) = self.send(route, headers, body)?;
        let mut body = String::new();
        rest.reader.read_to_string(&mut body)?;
        Ok(Reply { status: head[9..12].parse().unwrap(), head, body })
    }

    pub fn post(&self, route: &str, body: Value) -> Reply {
        self.request(route, "", &body.to_string()).unwrap()
    }

    /// It has read the first event. A refusal is an error that holds the reply's head.
    pub fn follow(&self) -> io::Result<(Events, String)> {
        let (head, mut events) = self.send("/events", "", "")?;
        let first = head.contains("text/event-stream").then(|| events.next_line()).flatten();
        let first = first.ok_or_else(|| io::Error::other(head))?;
        events.take_in(&first);
        Ok((events, first))
    }

    /// What a page that is opened now would hold.
    pub fn state(&self) -> Value {
        self.follow().unwrap().0.state
    }
}

/// The command that answers a state's decision.
pub fn choosing(state: &Value, choice: &Value) -> Value {
    json!({ "do": "choose", "ticket": state["ticket"], "choice": choice })
}

pub struct Events {
    reader: BufReader<TcpStream>,
    /// The sum of the events taken in, with `log` as a list of lines.
    pub state: Value,
}

impl Events {
    /// The next event as it was sent, or none when the server has hung up.
    pub fn next_line(&mut self) -> Option<String> {
        let mut lines = self.reader.by_ref().lines().map_while(Result::ok);
        // Heartbeats would keep a test that waits in vain from ever ending.
        lines.by_ref().take(20).find(|line| !line.is_empty() && line != ":")
    }

    pub fn take_in(&mut self, line: &str) {
        let event: Value = serde_json::from_str(line.strip_prefix("data: ").unwrap()).unwrap();
        for (key, value) in event.as_object().unwrap() {
            match self.state[key].as_array_mut().filter(|_| key == "log") {
                Some(log) => {
                    log.truncate(value["keep"].as_u64().unwrap() as usize);
                    log.extend_from_slice(value["lines"].as_array().unwrap());
                }
                None if key == "messages" && event["messages_kept"] != 0 => {
                    let said = self.state[key].as_array_mut().unwrap();
                    assert_eq!(event["messages_kept"], said.len());
                    said.extend_from_slice(value.as_array().unwrap());
                }
                None if key == "messages_kept" => {}
                None => self.state[key] = value.clone(),
            }
        }
    }

    /// Reads on until the state is as wanted, and gives the events that took.
    #[track_caller]
    pub fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> String {
        let mut read = String::new();
        while !is_wanted(&self.state) {
            let line = self.next_line().expect("the server should have more to say");
            self.take_in(&line);
            read += &(line + "\n");
        }
        read
    }
}
