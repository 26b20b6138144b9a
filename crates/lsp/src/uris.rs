//! Between an editor's addresses and a loader's names.

use std::fmt::Write as _;

use lsp_types::Uri;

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
    let mut uri = String::from(["file:///", "file://", "file:"][slashes]);
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~:".contains(&byte) {
            uri.push(byte as char);
        } else {
            write!(uri, "%{byte:02X}").ok()?;
        }
    }
    uri.parse().ok()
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
