//! Addresses, and the logins that may be in them.

use crate::{Error, Fault};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use url::{Host, Url};

/// Reads an `http://` or `https://` address. The error does not repeat it, as it may hold a password.
pub fn parse_address(text: &str) -> Result<Url, Error> {
    let bad = |why: String| Error { server: "the server's address".into(), fault: Fault::BadAddress(why) };
    let url = Url::parse(text.trim()).map_err(|why| bad(why.to_string()))?;
    if is_http(&url) { Ok(url) } else { Err(bad("it must start with http:// or https://".into())) }
}

/// A service's address as people type it: with no `http://`, or with a password that has `/`, `?` or `#` in it.
pub(crate) fn parse_server(text: &str) -> Result<Url, Error> {
    const ENDS_A_LOGIN: &AsciiSet = &CONTROLS.add(b'/').add(b'\\').add(b'?').add(b'#');
    let is_scheme = |(scheme, _): &(&str, &str)| scheme.chars().all(|letter| letter.is_ascii_alphabetic());
    let (scheme, rest) = text.trim().split_once("://").filter(is_scheme).unwrap_or(("http", text.trim()));
    let query = ["?u=", "?p=", "?apiKey=", "?cookie=", "?allow-"].iter().filter_map(|key| rest.find(key)).min();
    match rest[..query.unwrap_or(rest.len())].rfind('@').map(|end| rest.split_at(end)) {
        Some((login, host)) => parse_address(&format!("{scheme}://{}{host}", utf8_percent_encode(login, ENDS_A_LOGIN))),
        None => parse_address(&format!("{scheme}://{rest}")),
    }
}

/// `path` and `query` under a server that may live in a folder.
pub(crate) fn below(base: &Url, path: &str, query: &[(&str, &str)]) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    url.set_fragment(None);
    if !query.is_empty() {
        url.query_pairs_mut().extend_pairs(query);
    }
    url
}

/// Takes a parameter out of an address.
pub(crate) fn take_parameter(url: &mut Url, name: &str) -> Option<String> {
    let (taken, kept): (Vec<_>, Vec<_>) = url.query_pairs().into_owned().partition(|(key, _)| key == name);
    url.set_query(None);
    if !kept.is_empty() {
        url.query_pairs_mut().extend_pairs(kept);
    }
    taken.into_iter().next().map(|(_, value)| value)
}

pub(crate) fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// All of an address that is safe to show.
pub(crate) fn server_name(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default();
    url.port().map_or_else(|| host.into(), |port| format!("{host}:{port}"))
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

/// Whether a secret meant for `home` may go to `other`: it is the same server, or its HTTPS side.
pub(crate) fn shares_secrets(home: &Url, other: &Url) -> bool {
    let is_upgrade = other.scheme() == "https" && home.host() == other.host() && home.port().or(other.port()).is_none();
    home.origin() == other.origin() || is_upgrade
}

/// Takes `user:password@` out of an address.
pub(crate) fn take_login(url: &mut Url) -> Option<(String, Option<String>)> {
    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let login = (decode(url.username()), url.password().map(decode));
    _ = (url.set_username(""), url.set_password(None));
    (login != (String::new(), None)).then_some(login)
}
