//! Between an editor's addresses and a loader's names.

use std::collections::HashMap;

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

/// Some editors leave characters such as `[` unescaped, which the protocol's own types refuse.
/// Such an address is escaped on its way in, and goes out again as the editor spelt it.
#[derive(Default)]
pub struct Spellings(HashMap<String, String>);

impl Spellings {
    pub fn make_strict(&mut self, message: &mut Value) {
        const ESCAPED: &AsciiSet = &ESCAPED_IN_PATH.remove(b'%');
        each_address(message, &mut |address| {
            if address.parse::<Uri>().is_err() {
                let strict = utf8_percent_encode(address, ESCAPED).to_string();
                self.0.insert(strict.clone(), std::mem::replace(address, strict));
            }
        });
    }

    pub fn restore(&self, message: &mut Value) {
        each_address(message, &mut |address| {
            if let Some(spelt) = self.0.get(address) {
                address.clone_from(spelt);
            }
        });
    }
}

/// An address is the value of a `uri`, or a key among the `changes` of an edit.
fn each_address(value: &mut Value, change: &mut impl FnMut(&mut String)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_address(item, change)),
        Value::Object(fields) => {
            for (key, value) in fields {
                match (key.as_str(), value) {
                    ("uri", Value::String(address)) => change(address),
                    ("changes", Value::Object(files)) => {
                        for (mut address, edits) in std::mem::take(files) {
                            change(&mut address);
                            files.insert(address, edits);
                        }
                    }
                    (_, value) => each_address(value, change),
                }
            }
        }
        _ => {}
    }
}

/// A buffer that is no file is known by its whole address.
pub fn name_of(uri: &Uri) -> String {
    if !uri.scheme().is_some_and(|scheme| scheme.eq_lowercase("file")) {
        return uri.as_str().to_owned();
    }
    let path = uri.path().as_estr().decode().into_string_lossy();
    match (uri.authority().map(|host| host.as_str()), path.as_bytes()) {
        (Some(host), _) if !["", "localhost"].contains(&host) => format!("//{host}{path}"),
        // Editors differ on the case of a Windows drive.
        (_, [b'/', drive, b':', ..]) => {
            format!("{}{}", drive.to_ascii_uppercase() as char, &path[2..])
        }
        _ => path.into_owned(),
    }
}

pub fn uri_of(path: &str) -> Option<Uri> {
    let slashes = path.bytes().take(2).take_while(|&byte| byte == b'/').count();
    let scheme = ["file:///", "file://", "file:"][slashes];
    format!("{scheme}{}", utf8_percent_encode(path, ESCAPED_IN_PATH)).parse().ok()
}

/// The folder that `name` is in, with its last `/`.
pub fn folder_of(name: &str) -> &str {
    name.trim_end_matches(|c| c != '/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_survive_the_round_trip() {
        for path in ["/a b/café #1 [100%].scn", "C:/Games/raid.scn", "//club/share/raid.scn"] {
            assert_eq!(name_of(&uri_of(path).unwrap()), path);
        }
        assert_eq!(name_of(&"file:///c%3A/raid.scn".parse().unwrap()), "C:/raid.scn");
    }
}
