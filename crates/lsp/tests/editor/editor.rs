//! A client of the real protocol, which counts lines and columns by itself.

use std::collections::{HashMap, VecDeque};

use scn_lsp::Server;
use serde_json::{Value, json};

use crate::folder::{self, Folder};

pub struct Editor {
    pub folder: &'static Folder,
    pub server: Server<'static>,
    incoming: VecDeque<Value>,
    /// The address of the folder.
    root: String,
    pub encoding: String,
    buffers: HashMap<String, String>,
    /// What the server has sent that is no answer.
    pub heard: Vec<Value>,
    counter: i64,
}

impl Editor {
    /// An editor that can do all that the server asks about.
    pub fn start(folder: Folder) -> Self {
        let (markdown, kinds) =
            (json!(["markdown"]), json!({ "valueSet": Vec::from_iter(1..=25) }));
        let mut editor = Self::new(folder);
        editor.initialize(json!({ "textDocument": {
            "hover": { "contentFormat": markdown },
            "completion": {
                "completionItem": { "documentationFormat": markdown },
                "completionItemKind": kinds,
            },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
            "codeAction": { "codeActionLiteralSupport": {}, "isPreferredSupport": true },
            "publishDiagnostics": { "relatedInformation": true },
            "rename": { "prepareSupport": true },
        } }));
        editor
    }

    pub fn new(folder: Folder) -> Self {
        let folder = Box::leak(Box::new(folder));
        Self {
            folder,
            server: Server::new(folder),
            incoming: VecDeque::new(),
            root: format!("file://{}", folder::PATH),
            encoding: "utf-16".to_owned(),
            buffers: HashMap::new(),
            heard: Vec::new(),
            counter: 0,
        }
    }

    pub fn initialize(&mut self, capabilities: Value) {
        let offer = self.ask("initialize", json!({ "capabilities": capabilities }));
        self.encoding = offer["capabilities"]["positionEncoding"].as_str().unwrap().to_owned();
        self.tell("initialized", json!({}));
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        let message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
        self.server.receive(message.to_string().as_bytes());
    }

    /// Lets the server work, and then pause, until it has said something.
    fn listen(&mut self) -> Value {
        while self.server.work() {}
        self.incoming.extend(self.server.take_outgoing());
        if self.incoming.is_empty() && self.server.is_behind() {
            self.server.publish();
            self.incoming.extend(self.server.take_outgoing());
        }
        self.incoming.pop_front().expect("the server should have more to say")
    }

    pub fn answer_to(&mut self, id: &Value) -> Value {
        loop {
            let message = self.listen();
            if message.get("method").is_none() && message["id"] == *id {
                return message;
            }
            self.heard.push(message);
        }
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.counter += 1;
        let id = json!(self.counter);
        let message = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        self.server.receive(message.to_string().as_bytes());
        self.answer_to(&id)
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let response = self.request(method, params);
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    pub fn document(&self, name: &str) -> Value {
        json!({ "uri": format!("{}{}", self.root, name.replace(' ', "%20").replace('é', "%C3%A9")) })
    }

    pub fn name_of(&self, uri: &str) -> String {
        uri.strip_prefix(&self.root).unwrap().replace("%20", " ").replace("%C3%A9", "é")
    }

    pub fn text(&self, name: &str) -> String {
        self.buffers.get(name).cloned().unwrap_or_else(|| self.folder.read(name))
    }

    /// Opens a buffer with this text, or changes it. Gives its version.
    pub fn set(&mut self, name: &str, text: &str) -> i64 {
        self.counter += 1;
        let (uri, version) = (self.document(name)["uri"].clone(), self.counter);
        if self.buffers.insert(name.to_owned(), text.to_owned()).is_some() {
            let document = json!({ "uri": uri, "version": version });
            self.tell(
                "textDocument/didChange",
                json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
            );
        } else {
            let document =
                json!({ "uri": uri, "version": version, "languageId": "scn", "text": text });
            self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        }
        version
    }

    /// The next diagnostics to be published for a file.
    pub fn published(&mut self, name: &str) -> Value {
        let uri = self.document(name)["uri"].clone();
        loop {
            let message = self.listen();
            self.heard.push(message.clone());
            if message["params"]["uri"] == uri {
                return message["params"].clone();
            }
        }
    }

    /// The diagnostics of a buffer once it has this text.
    pub fn check(&mut self, name: &str, text: &str) -> Vec<Value> {
        let version = self.set(name, text);
        let mut published = std::iter::repeat_with(|| self.published(name));
        published.find(|file| file["version"] == version).unwrap()["diagnostics"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// The cursor at the `^` of a passage of the file.
    #[track_caller]
    pub fn cursor(&self, name: &str, passage: &str) -> Value {
        let start =
            self.text(name).find(&passage.replace('^', "")).expect("the passage should be there");
        self.cursor_at(name, start + passage.find('^').unwrap())
    }

    pub fn cursor_at(&self, name: &str, offset: usize) -> Value {
        let before = self.text(name)[..offset].replace("\r\n", "\n").replace('\r', "\n");
        let (line, last) = (before.matches('\n').count(), before.rsplit('\n').next().unwrap());
        let character: usize = last.chars().map(|c| self.width(c)).sum();
        json!({ "textDocument": self.document(name), "position": { "line": line, "character": character } })
    }

    fn width(&self, c: char) -> usize {
        match self.encoding.as_str() {
            "utf-8" => c.len_utf8(),
            "utf-16" => c.len_utf16(),
            _ => 1,
        }
    }

    fn offset(&self, text: &str, position: &Value) -> usize {
        let (mut line, mut column) = (0, 0);
        for (at, c) in text.char_indices() {
            if position["line"] == line && position["character"] == column {
                return at;
            }
            column += self.width(c);
            if c == '\n' || (c == '\r' && !text[at..].starts_with("\r\n")) {
                (line, column) = (line + 1, 0);
            }
        }
        assert_eq!(*position, json!({ "line": line, "character": column }));
        text.len()
    }

    pub fn bytes(&self, text: &str, range: &Value) -> std::ops::Range<usize> {
        self.offset(text, &range["start"])..self.offset(text, &range["end"])
    }

    /// `file:line text`, with lines counted from 1.
    pub fn show(&self, location: &Value) -> String {
        let name = self.name_of(location["uri"].as_str().unwrap());
        let (text, range) = (self.text(&name), &location["range"]);
        format!(
            "{name}:{} {}",
            range["start"]["line"].as_u64().unwrap() + 1,
            &text[self.bytes(&text, range)]
        )
    }

    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let mut text = self.text(name);
        let edits = edits.as_array().unwrap().iter();
        let mut edits: Vec<_> =
            edits.map(|edit| (self.bytes(&text, &edit["range"]), &edit["newText"])).collect();
        edits.sort_by_key(|(range, _)| range.start);
        for (range, new) in edits.into_iter().rev() {
            text.replace_range(range, new.as_str().unwrap());
        }
        text
    }

    /// The new text of each file that a workspace edit changes.
    pub fn changed(&self, edit: &Value) -> HashMap<String, String> {
        let files = edit["changes"].as_object().unwrap().iter();
        files
            .map(|(uri, edits)| (self.name_of(uri), self.edited(&self.name_of(uri), edits)))
            .collect()
    }
}
