//! Where the server listens, and the names by which it may be called.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::str::FromStr;

use axum::http::Uri;
use axum::http::uri::Authority;
use scn_diagnostic::{Code, Diagnostic};

use crate::{Environment, Problem};

/// The address by which players reach the server, such as that of a reverse proxy.
#[derive(Clone, Debug)]
pub struct PublicUrl {
    /// As a browser writes it in `Origin`.
    origin: String,
    host: String,
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let advice = "write a scheme and a host with no path, as in https://games.example.org";
        let uri: Uri = text.to_ascii_lowercase().parse().map_err(|_| advice)?;
        let (scheme, usual_port) = match uri.scheme_str() {
            Some("http") => ("http", 80),
            Some("https") => ("https", 443),
            _ => return Err(advice),
        };
        let is_bare = uri.path() == "/" && uri.query().is_none() && !text.contains('@');
        let host = uri.host().filter(|host| is_bare && !host.is_empty()).ok_or(advice)?;
        let port = uri.port_u16().filter(|&port| port != usual_port);
        let port = port.map(|port| format!(":{port}")).unwrap_or_default();
        Ok(Self { origin: format!("{scheme}://{host}{port}"), host: host.to_owned() })
    }
}

/// `wanted` must be had. The port that a saved game had `before` is only tried.
pub fn bind(
    ip: IpAddr,
    wanted: Option<u16>,
    before: Option<u16>,
    environment: &dyn Environment,
) -> Result<TcpListener, Problem> {
    if let (None, Some(port)) = (wanted, before) {
        match TcpListener::bind((ip, port)) {
            Ok(listener) => return Ok(listener),
            Err(_) => {
                environment.tell(&format!("Port {port} is taken, so the links have a new one."))
            }
        }
    }
    let socket = SocketAddr::new(ip, wanted.unwrap_or(0));
    TcpListener::bind(socket).map_err(|error| {
        let hint = match error.kind() {
            ErrorKind::AddrNotAvailable => "`--listen` takes an address of this computer",
            _ => "choose another `--port`, or leave it out to get one that is free",
        };
        let message = format!("cannot listen on {socket}: {error}");
        Diagnostic::error(Code::Unwritable, message).hint(hint).into()
    })
}

pub struct Address {
    socket: SocketAddr,
    url: Option<PublicUrl>,
}

impl Address {
    pub fn of(listener: &TcpListener, url: Option<PublicUrl>) -> Result<Self, Problem> {
        Ok(Self { socket: listener.local_addr().map_err(Problem::cannot_serve)?, url })
    }

    pub fn port(&self) -> u16 {
        self.socket.port()
    }

    /// What every link starts with.
    pub fn base(&self) -> String {
        match &self.url {
            Some(url) => url.origin.clone(),
            None if self.socket.ip().is_unspecified() => {
                format!("http://{}:{}", address_on_network(), self.port())
            }
            None => format!("http://{}", self.socket),
        }
    }

    /// Another site can point its own name at this computer, so only known names will do. An
    /// address in numbers is nobody else's to point. Any port will do, since tunnels change it.
    pub fn answers_to(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host().to_ascii_lowercase();
        let is_known = name == "localhost" || self.url.as_ref().is_some_and(|url| url.host == name);
        let is_ours = |ip: IpAddr| ip.is_loopback() || !self.socket.ip().is_loopback();
        !host.contains('@')
            && (is_known || name.trim_matches(['[', ']']).parse().is_ok_and(is_ours))
    }

    /// Whether a request for `host` comes from one of this server's own pages.
    pub fn is_own_origin(&self, origin: &str, host: &str) -> bool {
        origin.strip_prefix("http://").is_some_and(|rest| rest.eq_ignore_ascii_case(host))
            || self.url.as_ref().is_some_and(|url| url.origin == origin)
    }
}

/// A guess, in which a home network's address comes before a virtual one's.
fn address_on_network() -> Ipv4Addr {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let addresses = interfaces.iter().filter_map(|interface| match interface.ip() {
        IpAddr::V4(ip) if !ip.is_loopback() && !ip.is_link_local() => Some(ip),
        _ => None,
    });
    let rank = |ip: &Ipv4Addr| (!ip.is_private(), ip.octets()[0] != 192, ip.octets()[0] != 10);
    addresses.min_by_key(rank).unwrap_or(Ipv4Addr::LOCALHOST)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(socket: &str, url: Option<&str>) -> Address {
        Address { socket: socket.parse().unwrap(), url: url.map(|url| url.parse().unwrap()) }
    }

    #[test]
    fn a_network_address_is_a_host_only_when_listening_on_the_network() {
        let (private, open) = (address("127.0.0.1:80", None), address("0.0.0.0:80", None));
        for host in ["localhost", "LOCALHOST:9000", "127.0.0.1:80", "[::1]:80"] {
            assert!(private.answers_to(host) && open.answers_to(host), "{host}");
        }
        for host in ["192.0.2.7:80", "[2001:db8::7]:80"] {
            assert!(!private.answers_to(host) && open.answers_to(host), "{host}");
        }
        for host in ["", "other.example", "localhost.other.example", "a@localhost", "127.0.0.1.x"] {
            assert!(!private.answers_to(host) && !open.answers_to(host), "{host}");
        }
    }

    #[test]
    fn a_public_url_is_an_origin_as_browsers_write_it() {
        let base = |url| address("127.0.0.1:80", Some(url)).base();
        assert_eq!(base("HTTPS://Games.Example:443/"), "https://games.example");
        assert_eq!(base("http://games.example:8080"), "http://games.example:8080");
        for url in ["games.example", "ftp://games.example", "https://games.example/scn", ""] {
            assert!(url.parse::<PublicUrl>().is_err(), "{url}");
        }
    }
}
