//! Reads messages on a thread of their own, so that the server can see what is waiting.

use std::io::{self, BufRead, Read as _, Write};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// Many times the largest source file.
const MAX_MESSAGE: u64 = 256 << 20;

const MAX_HEADER: u64 = 1024;

pub enum Incoming {
    Message(Message),
    /// The answer to a body that is no message. The stream is still in step.
    Malformed(Value),
    /// Nothing more can be read.
    Broken(io::Error),
}

/// `lsp_server`'s own reader stops at the first bad body, and this one carries on.
pub fn listen(mut input: impl BufRead + Send + 'static) -> Receiver<Incoming> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        while let Some(body) = read_body(&mut input).transpose() {
            let is_broken = body.is_err();
            if sender.send(body.map_or_else(Incoming::Broken, |body| decode(&body))).is_err()
                || is_broken
            {
                break;
            }
        }
    });
    receiver
}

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

fn decode(body: &[u8]) -> Incoming {
    let refusal = |id: &Value, code: ErrorCode, message: String| {
        let error = json!({ "code": code as i32, "message": message });
        Incoming::Malformed(json!({ "jsonrpc": "2.0", "id": id, "error": error }))
    };
    let value: Value = match serde_json::from_slice(body) {
        Ok(value) => value,
        Err(why) => {
            return refusal(
                &Value::Null,
                ErrorCode::ParseError,
                format!("this is not JSON: {why}"),
            );
        }
    };
    let id = value.get("id").cloned().unwrap_or_default();
    match serde_json::from_value(value) {
        Ok(Message::Notification(_)) if !id.is_null() => {
            refusal(&id, ErrorCode::InvalidRequest, "an id is a whole number or a string".into())
        }
        Ok(message) => Incoming::Message(message),
        Err(_) => refusal(&id, ErrorCode::InvalidRequest, "this is not a request".into()),
    }
}

pub fn write_json(output: &mut impl Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
